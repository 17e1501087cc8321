//! The messages that only the playground needs.

use crate::report::diagnostic::problems;

problems! {
    Error "repl" no_files(name) "the playground cannot read the file `{name}`", "", "drop the file on the script, or paste its text here";
    Error "repl" interrupted_run() "no script can reproduce this state, because the run ended in the middle of a statement", "",
        "make the script run to its end, and then enter the console's entries again";
    Warning "ignored" no_routes_left() "the world read all of the input as its `input`, so no routes are left", "",
        "add a statement that walks, such as `explore` or a route";
}
