//! The messages for errors in routes.

use crate::report::diagnostic::problems;

problems! {
    Error "big-number" big_number() "this number is too large", "over 64 bits",
        "whole numbers go up to 9_223_372_036_854_775_807";
    Error "unknown-command" unknown_command(command, world, commands) "{command} is no command in `{world}`",
        "unknown command", "the commands here are {commands}";
    Error "zero-move" zero_move(world) "`0` is no move in `{world}`", "a move of no steps",
        "in this world each digit 1-9 is its own move, so `10` is `1`, then `0`; write `55` for ten steps";
    Error "missing-number" missing_number(key) "a number must follow `{key}`", "no number after this",
        "this key takes a number, as in `{key}2`";

    Error "misread" grouped_number(text) "`{text}` would be read as two numbers", "two moves",
        "write one number without separators; if two moves are meant, put a comma and a space between them";
    Error "misread" uncounted_arrow(text) "`{text}` would take a step for the arrow, and then as many as the number says",
        "one step more than the number",
        "if the number counts the arrow's steps, write `arrows \"…\" counted`, or repeat the arrow in the route; if the extra step is meant, add `numbers decimal`";
    Error "misread" wrong_case(written, meaning, arrow) "`{written}` {meaning}, and is not the arrow `{arrow}`",
        "a standard command",
        "write `{arrow}` for the arrow; if the standard command is meant, add `keys \"L R F B\"; numbers decimal` to the world";
}
