//! The messages for the errors and warnings that the checker finds.

use crate::report::diagnostic::problems;

problems! {
    Error "unknown-name" unknown_name(name) "`{name}` is not defined", "unknown name",
        "declare it first, as in `let {name} = 0`, or put it in quotes if it is text";
    Error "unknown-name" before_let(name) "`{name}` is used before its `let`", "no value yet",
        "move `let {name} = …` above this";
    Error "unknown-name" outer_local_in_function(name) "`{name}` belongs to the block around this function", "out of reach",
        "a function sees its own names and the top-level ones; pass `{name}` as an argument";
    Error "unknown-name" unknown_function(name) "there is no function `{name}`", "unknown function",
        "define it with `def {name}() {{ … }}`";
    Error "unknown-statement" unknown_statement(word) "`{word}` is no statement", "unknown word",
        "a statement starts with a keyword such as `forward`, a call, an assignment or a route such as `5R1`";
    Error "unknown-field" unknown_field(owner, name, fields) "{owner} has no field `{name}`", "unknown field",
        "the fields are {fields}";
    Error "unknown-world" unknown_world(name, worlds) "there is no world `{name}`", "unknown world",
        "the worlds are {worlds}";
    Error "unknown-direction" unknown_direction(name, choices) "{name} is no direction here", "unknown direction",
        "write {choices}";
    Error "call" not_called(name, usage) "`{name}` is a function, and is not called", "no brackets",
        "write `{usage}`";
    Error "call" function_as_value(name, usage) "`{name}` is a function, and functions are not values", "not called",
        "a function cannot be passed or stored; call it where its result is needed, as in `{usage}`";
    Error "call" variable_called(name) "`{name}` is a variable, and functions are not values", "cannot be called",
        "a variable never holds a function; call one by the name in its `def`, or pass a value and choose the function with `if`";
    Error "call" not_a_function(name) "`{name}` is not a function", "cannot be called",
        "write `{name}` without brackets";
    Error "call" argument_count(name, wanted, given, usage) "`{name}` takes {wanted}, but is given {given}",
        "called with {given}", "write `{usage}`";
    Error "call" duplicate_parameter(name) "two parameters are called `{name}`", "the second",
        "give each its own name";
    Error "no-value" no_result(name, help) "`{name}` gave no value", "a value is needed here", "{help}";
    Error "wrong-length" length_mismatch(wanted, value, given) "expected {wanted}, but {value} has {given}",
        "the length is {given}", "give a name for each item, and `_` for one that is not needed";
    Error "read-only" read_only(what, help) "{what} cannot be assigned", "read-only", "{help}";
    Error "misplaced" misplaced(what, place, help) "{what} stands outside {place}", "not allowed here", "{help}";
    Error "misplaced" leaves_search(what) "{what} cannot leave an `explore` or a `move`", "not allowed here",
        "`stop` drops a move, or ends this run of the block; `until` says where the search ends";
    Error "misplaced" select_inside_world() "a key, a rule or a setting cannot select a world", "selected here",
        "select it in the script; for a fresh walk in the same world, write `walk {{ … }}`";
    Error "misplaced" select_inside(what) "a world cannot be selected inside {what}", "selected here",
        "select it before, because its walkers and states belong to one world";
    Error "misplaced" walk_inside_search(what) "`{what}` cannot replace the walk that is being searched", "inside a search",
        "give it a walker of its own: `with walker(here) {{ … }}`";
    Error "in-search" fact_inside_search(name) "`{name}` has no value inside a search", "read during `explore`",
        "a state has only `here`, `facing`, `cost` and the variables of `carrying`; read this after the search";
    Error "negative-cost" negative_cost(amount) "cannot pay {amount}", "the amount is {amount}",
        "a cost must be 0 or more; to find the most of something, pay what is missed of it";
    Error "bad-argument" invalid_mirror(text) "{text} is no mirror", "unknown mirror", "write \"/\" or \"\\\\\"";
    Error "bad-key" invalid_standard_command(text) "`{text}` is no standard command", "cannot be kept",
        "name some of `L`, `R`, `F` and `B`; `numbers decimal` keeps the numbers";
    Error "said-twice" duplicate_setting(what) "this world says {what} twice", "said again", "keep one of the two";
    Error "said-twice" conflicting_settings(second, first) "this world has both `{first}` and `{second}`", "a second shape",
        "`{first}` and `{second}` each say which cells there are; keep one kind";
    Error "like-cycle" like_cycle(name) "`{name}` is like itself", "this leads back to `{name}`",
        "make one of these worlds stand on its own, or be `like` a built-in one";

    Warning "unused" unused(name) "`{name}` is never used", "not used", "remove it, or call it `_{name}` to keep it";
    Warning "unreachable" unreachable_code(word) "this never runs", "after `{word}`",
        "remove it, or move it above the `{word}`";
    Warning "lost-change" lost_in_argument(name) "this changes only the function's own copy of `{name}`", "never read",
        "lists and tables are values, so `return {name}` and assign the result, as in `xs = f(xs)`; or change a top-level variable";
    Warning "lost-change" lost_in_item(name) "this changes only `{name}`, which is a copy of the item", "never read",
        "lists and tables are values, so change the item through the whole: `for i in 0..len(xs) {{ xs[i][0] = … }}`";
    Warning "lost-change" lost_in_copy(name) "this changes only `{name}`, which is a copy", "never read",
        "lists and tables are values, so assign it back, as in `xs[i] = {name}`, or change `xs[i][j]` itself";
    Warning "lost-change" lost_to_loop(name) "the `for` does not go on with what is added to `{name}`", "added too late",
        "for a queue, write `while len({name}) > 0 {{ let x = {name}[0]; {name} = {name}[1..]; … }}`; if this is meant, go through `{name}[0..]`";
    Warning "never-equal" never_equal(first, second) "{first} never equals {second}", "these differ in kind",
        "compare two values of the same kind";
    Warning "misread" degrees(count) "turns count sides, not degrees, so this is {count} turns", "{count} turns",
        "on squares a right angle is one turn, so divide degrees by 90; if so many are meant, write `{count} % here.sides`";
}
