//! The wording of mistakes in routes.

use crate::report::diagnostic::problems;

problems! {
    Error "big-number" big_number() "this number is too large", "over 64 bits",
        "whole numbers go up to 9_223_372_036_854_775_807";
    Error "unknown-command" unknown_command(command, world, commands) "`{command}` is no command in `{world}`",
        "unknown command", "the commands here are {commands}";
    Error "zero-move" zero_move(world) "`0` is no move in `{world}`", "a move of no steps",
        "in this world each digit 1-9 is its own move, so `10` is `1`, then `0`; write `55` for ten steps";
}
