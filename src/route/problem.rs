//! The messages for errors in routes.

use crate::report::diagnostic::problems;

problems! {
    Error "big-number" big_number() "integer is too large", "over 64 bits",
        "the largest integer is 9_223_372_036_854_775_807";
    Error "unknown-command" unknown_command(command, world, commands) "{command} is not a command in `{world}`",
        "unknown command", "the available commands are {commands}";
    Error "zero-move" zero_move(world) "`0` is not a valid move in `{world}`", "a move of zero steps",
        "in this world each digit 1-9 is a separate move, so `10` is `1`, then `0`; write `55` for ten steps";
    Error "missing-number" missing_number(key) "expected a number after `{key}`", "missing number",
        "this key takes a number, as in `{key}2`";

    Error "misread" grouped_number(text) "`{text}` would be read as two numbers", "two moves",
        "write the number without separators; for two moves, put a comma and a space between them";
    Error "misread" uncounted_arrow(text) "`{text}` would take one step for the arrow, and then more for the number",
        "one step more than the number",
        "if the number is the arrow's step count, write `arrows \"…\" counted`, or repeat the arrow in the route; if the extra step is intended, add `numbers decimal`";
    Error "misread" wrong_case(written, meaning, arrow) "`{written}` {meaning}, and is not the arrow `{arrow}`",
        "a standard command",
        "write `{arrow}` for the arrow; for the standard command, add `keys \"L R F B\"; numbers decimal` to the world";
}
