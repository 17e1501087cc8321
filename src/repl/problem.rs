//! The messages for errors in REPL commands.

use crate::report::diagnostic::problems;

problems! {
    Error "repl" unknown_repl_command(command) "unknown command `{command}`", "unknown command", "`:help` lists the commands";
    Error "repl" world_out_of_scope(name) "the world `{name}` was defined in a block that has ended", "cannot select it again",
        "run that block again, or start a new walk on this map with `walk {{}}`";
    Error "repl" repl_usage(usage) "usage: `{usage}`", "here", "`:help` lists the commands";
    Error "repl" unknown_topic(name) "no help for `{name}`", "unknown", "`:help` lists the keywords and built-ins";
}
