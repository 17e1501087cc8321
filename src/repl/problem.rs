//! The messages for errors in REPL commands.

use crate::report::diagnostic::problems;

problems! {
    Error "repl" unknown_repl_command(command) "there is no command `{command}`", "unknown command", "`:help` lists them";
    Error "repl" world_out_of_scope(name) "the world `{name}` was defined in a block that has ended", "cannot select it again",
        "run that block again, or begin a fresh walk on this map with `walk {{}}`";
    Error "repl" repl_usage(usage) "this command is written `{usage}`", "here", "`:help` lists the commands";
    Error "repl" unknown_topic(name) "there is no help on `{name}`", "unknown", "`:help` lists the keywords and built-ins";
}
