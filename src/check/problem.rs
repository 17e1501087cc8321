//! The messages for the errors and warnings that the checker finds.

use crate::report::diagnostic::problems;

problems! {
    Error "unknown-name" unknown_name(name) "`{name}` is not defined", "unknown name",
        "declare it first, as in `let {name} = 0`, or put it in quotes if it is a string";
    Error "unknown-name" before_let(name) "`{name}` is used before its `let`", "not declared yet",
        "move `let {name} = …` above this";
    Error "unknown-name" outer_local_in_function(name) "a function cannot use the outer local variable `{name}`", "not in scope",
        "a function can use only its own variables and top-level ones; pass `{name}` as an argument";
    Error "unknown-name" unknown_function(name) "unknown function `{name}`", "unknown function",
        "define it with `def {name}() {{ … }}`";
    Error "unknown-statement" unknown_statement(word) "unknown statement `{word}`", "not a statement",
        "a statement is a keyword such as `forward`, a call, an assignment or a route such as `5R1`";
    Error "unknown-field" unknown_field(owner, name, fields) "{owner} has no field `{name}`", "unknown field",
        "the fields are {fields}";
    Error "unknown-world" unknown_world(name, worlds) "unknown world `{name}`", "unknown world",
        "the available worlds are {worlds}";
    Error "unknown-direction" unknown_direction(name, choices) "{name} is not a direction here", "unknown direction",
        "write {choices}";
    Error "call" not_called(name, usage) "function `{name}` is not called", "missing parentheses",
        "write `{usage}`";
    Error "call" function_as_value(name, usage) "`{name}` is a function, and functions are not values", "not called",
        "a function cannot be passed or stored; call it where its result is needed, as in `{usage}`";
    Error "call" variable_called(name) "`{name}` is a variable, and functions are not values", "cannot be called",
        "call a function by the name in its `def`, or pass a value and choose the function with `if`";
    Error "call" not_a_function(name) "`{name}` is not a function", "cannot be called",
        "write `{name}` without parentheses";
    Error "call" argument_count(name, wanted, given, usage) "`{name}` takes {wanted}, but was given {given}",
        "called with {given}", "write `{usage}`";
    Error "call" duplicate_parameter(name) "duplicate parameter `{name}`", "declared again here",
        "give each parameter a different name";
    Error "no-value" no_result(name, help) "`{name}` returned no value", "a value is needed here", "{help}";
    Error "wrong-length" length_mismatch(wanted, value, given) "expected {wanted}, but {value} has {given}",
        "the length is {given}", "give a name for each item, with `_` for those you do not need";
    Error "read-only" read_only(what, help) "cannot assign to {what}", "read-only", "{help}";
    Error "misplaced" misplaced(what, place, help) "{what} outside {place}", "not allowed here", "{help}";
    Error "misplaced" leaves_search(what) "{what} cannot leave an `explore` or a `move`", "not allowed here",
        "`stop` discards a move, or ends this run of the block; `until` sets where the search ends";
    Error "misplaced" select_inside_world() "a key, a rule or a setting cannot select a world", "selected here",
        "select it in the script; to start a new walk in the same world, write `walk {{ … }}`";
    Error "misplaced" select_inside(what) "cannot select a world inside {what}", "selected here",
        "select the world first, because walkers and search states belong to one world";
    Error "misplaced" walk_inside_search(what) "`{what}` cannot replace the current walk during a search", "inside a search",
        "give it a walker of its own: `with walker(here) {{ … }}`";
    Error "in-search" fact_inside_search(name) "`{name}` is not available inside a search", "read during `explore`",
        "a state has only `here`, `facing`, `cost` and the variables of `carrying`; read this after the search";
    Error "negative-cost" negative_cost(amount) "cannot pay {amount}", "the amount is {amount}",
        "a cost must be 0 or more; to maximise something, pay the amount that a move misses out on";
    Error "bad-argument" invalid_mirror(text) "{text} is not a mirror", "unknown mirror", "write \"/\" or \"\\\\\"";
    Error "bad-key" invalid_standard_command(text) "`{text}` is not a standard command", "unknown command",
        "list some of `L`, `R`, `F` and `B`; `numbers decimal` keeps numbers";
    Error "said-twice" duplicate_setting(what) "{what} is set twice in this world", "set again here", "remove one of them";
    Error "said-twice" conflicting_settings(second, first) "this world has both `{first}` and `{second}`", "conflicting setting",
        "`{first}` and `{second}` both define the cells; keep only one";
    Error "like-cycle" like_cycle(name) "`{name}` inherits from itself", "this leads back to `{name}`",
        "remove `like` from one of these worlds, or make it `like` a built-in one";

    Warning "unused" unused(name) "`{name}` is never used", "not used", "remove it, or rename it to `_{name}`";
    Warning "unreachable" unreachable_code(word) "unreachable code", "after `{word}`",
        "remove it, or move it above the `{word}`";
    Warning "lost-change" lost_in_argument(name) "this changes only the function's copy of `{name}`", "never read",
        "lists and tables are values, so `return {name}` and assign the result, as in `xs = f(xs)`; or change a top-level variable";
    Warning "lost-change" lost_in_item(name) "this changes only `{name}`, which is a copy of the item", "never read",
        "lists and tables are values, so assign through an index: `for i in 0..len(xs) {{ xs[i][0] = … }}`";
    Warning "lost-change" lost_in_copy(name) "this changes only `{name}`, which is a copy", "never read",
        "lists and tables are values, so assign it back, as in `xs[i] = {name}`, or change `xs[i][j]` itself";
    Warning "lost-change" lost_to_loop(name) "the `for` loop will not visit the items added to `{name}`", "added during the loop",
        "for a queue, write `while len({name}) > 0 {{ let x = {name}[0]; {name} = {name}[1..]; … }}`; if this is intended, iterate over `{name}[0..]`";
    Warning "misread" comprehension_as_default() "this makes an empty table, with the list as its default", "becomes the default value",
        "`tally(…)` makes a table with these items as its keys; if the default is what you mean, put the list in brackets";
    Warning "never-equal" never_equal(first, second) "{first} never equals {second}", "different types",
        "compare two values of the same type";
    Warning "misread" degrees(count) "turns count sides, not degrees, so this is {count} turns", "{count} turns",
        "on squares a right angle is one turn, so divide degrees by 90; if you do mean this many turns, write `{count} % here.sides`";
}
