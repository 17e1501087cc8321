//! The messages for errors with files, streams and arguments.

use crate::report::diagnostic::{Problem, problems};
use crate::session::problem::reason;
use std::io::{Error, ErrorKind};

problems! {
    Error "cannot-write" cannot_write(name, why) "cannot write `{name}`: {why}", "",
        "check that its folder exists, that you may write there and that the disk has room";
    Error "file-exists" file_exists(name, help) "`{name}` exists already, and is left as it is", "", "{help}";
    Error "cannot-format" not_a_script(name) "`{name}` is not a script, so it is left as it is", "",
        "a script's name ends in `.walk`, or its first line starts with `#!`; to format any other, give it to `walk fmt -`";
    Error "unknown-name" unknown_let(name) "`--let` names `{name}`, which no top-level `let` declares", "",
        "write `let {name} = …` in the script, outside any block";
    Error "too-large" long_line(limit) "this line is longer than {limit}", "it starts here",
        "put each route on a line of its own; for one long route, write `follow input` in a script";
    Error "no-input" no_input(usage) "there is no `input`, because standard input holds {usage}", "",
        "name a file for it with `--input FILE`";
    Error "unknown-example" unknown_example(name) "there is no example `{name}`", "", "`walk examples` lists them";
    Error "no-world-file" no_world_file(name) "`{name}` is a script, not a world file", "",
        "a world file holds only `world`, `def` and `let`; run a script with `walk {name}`";
    Warning "ignored" almost_world_file() "standard input is not read as routes, because this script is no world file",
        "a world file has no such statement", "keep to `world`, `def` and `let`; or end the script with `follow input`";
    Warning "ignored" no_routes_left() "the world read all of standard input as its `input`, so no routes are left", "",
        "add a statement that walks, or name the routes: `walk --world FILE routes.txt < input.txt`";
}

/// The code for a closed output pipe, which ends the run without a message.
pub(super) const CLOSED: &str = "closed";

pub(super) fn write_error(name: &str, error: &Error) -> Problem {
    let mut problem = cannot_write(None, name, reason(error));
    if error.kind() == ErrorKind::BrokenPipe {
        problem.code = CLOSED;
    }
    problem
}
