//! The messages for errors with files, streams and arguments.

use crate::report::diagnostic::{Problem, problems};
use crate::session::problem::reason;
use std::io::{Error, ErrorKind};

problems! {
    Error "cannot-write" cannot_write(name, why) "cannot write `{name}`: {why}", "",
        "check that its folder exists, that you have write permission and that the disk has space";
    Error "file-exists" file_exists(name, help) "`{name}` already exists, so it was not overwritten", "", "{help}";
    Error "cannot-format" not_a_script(name) "`{name}` is not a script, so it was not formatted", "",
        "a script's name ends in `.walk`, or its first line starts with `#!`; to format any other file, pipe it to `walk fmt -`";
    Error "unknown-name" unknown_let(name) "`--let` sets `{name}`, but there is no top-level `let` with that name", "",
        "write `let {name} = …` in the script, outside any block";
    Error "too-large" long_line(limit) "this line is longer than {limit}", "it starts here",
        "put each route on its own line; for one long route, write `follow input` in a script";
    Error "no-input" no_input(usage) "`input` is not available, because standard input is {usage}", "",
        "read it from a file with `--input FILE`";
    Error "unknown-example" unknown_example(name) "unknown example `{name}`", "", "`walk examples` lists them";
    Error "no-world-file" no_world_file(name) "`{name}` is a script, not a world file", "",
        "a world file contains only `world`, `def` and `let`; run a script with `walk {name}`";
    Error "cannot-run" cannot_run(name, why) "cannot run `{name}`: {why}", "",
        "the command runs without a shell, so give a program and then its arguments, as in `-- python3 solver.py` or `-- ./solver`";
    Error "no-cases" too_few_routes(found, wanted) "only {found} of {wanted} different routes were found", "",
        "the other routes that were tried end in an error; ask for fewer";
    Warning "ignored" almost_world_file() "standard input is not read as routes, because this script is not a world file",
        "not allowed in a world file", "use only `world`, `def` and `let`, or end the script with `follow input`";
    Warning "ignored" no_routes_left() "the world read all of standard input as its `input`, so no routes are left", "",
        "add a statement that walks, or put the routes in a file: `walk --world FILE routes.txt < input.txt`";
}

/// The code for a closed output pipe, which ends the run without a message.
pub(super) const CLOSED: &str = "closed";
pub(super) const CANNOT_RUN: &str = "cannot-run";

pub(super) fn write_error(name: &str, error: &Error) -> Problem {
    let mut problem = cannot_write(None, name, reason(error));
    if error.kind() == ErrorKind::BrokenPipe {
        problem.code = CLOSED;
    }
    problem
}
