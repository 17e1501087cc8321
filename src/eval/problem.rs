//! The wording of mistakes in names, values and worlds.

use super::value::Kinds;
use crate::report::diagnostic::{Problem, problems};
use crate::report::source::Span;

problems! {
    Error "unknown-name" unknown_name(name) "`{name}` is not defined", "unknown name",
        "declare it first, as in `let {name} = 0`, or put it in quotes if it is text";
    Error "unknown-name" before_let(name) "`{name}` is used before its `let`", "no value yet",
        "move `let {name} = …` above this";
    Error "unknown-name" out_of_reach(name) "`{name}` belongs to the block around this function", "out of reach",
        "a function sees its own names and the top-level ones; pass `{name}` as an argument";
    Error "unknown-name" unknown_function(name) "there is no function `{name}`", "unknown function",
        "define it with `def {name}() {{ … }}`";
    Error "unknown-statement" unknown_statement(word) "`{word}` is no statement", "unknown word",
        "a statement starts with a keyword such as `forward`, a call, an assignment or a route such as `5R1`";
    Error "unknown-field" unknown_field(name, fields) "a cell has no field `{name}`", "unknown field",
        "the fields are {fields}";
    Error "unknown-world" unknown_world(name, worlds) "there is no world `{name}`", "unknown world",
        "the worlds are {worlds}";
    Error "unknown-direction" unknown_direction(name, choices) "{name} is no direction here", "unknown direction",
        "write {choices}";
    Error "unknown-direction" no_such_side(side, last) "this cell has no side {side}", "no such side",
        "its sides run clockwise from 0 to {last}";
    Error "call" not_called(name, usage) "`{name}` is a function, and is not called", "no brackets",
        "write `{usage}`";
    Error "call" not_a_function(name) "`{name}` is not a function", "cannot be called", "write `{name}` without brackets";
    Error "call" argument_count(name, wanted, given, usage) "`{name}` takes {wanted}, but is given {given}",
        "called with {given}", "write `{usage}`";
    Error "call" twice_a_parameter(name) "two parameters are called `{name}`", "the second", "give each its own name";
    Error "no-value" no_result(name) "`{name}` gave no value", "a value is needed here",
        "end each way through `{name}` with `return value`";
    Error "read-only" read_only(what, help) "{what} cannot be assigned", "read-only", "{help}";
    Error "misplaced" misplaced(what, place, help) "{what} stands outside {place}", "not allowed here", "{help}";
    Error "misplaced" select_inside_world() "a key, a rule or a setting cannot select a world", "selected here",
        "select it in the script; for a fresh walk in the same world, write `walk {{ … }}`";
    Error "misplaced" ended_in_setting() "a setting was cut short by the end of the walk", "while working this out",
        "the functions that a setting calls should neither move nor `stop`";
    Error "type" wrong_kind(wanted, found, help) "expected {wanted}, found {found}", "this is {found}", "{help}";
    Error "type" unjoinable(first, second, help) "cannot add {first} and {second}", "these do not add up", "{help}";
    Error "type" cannot_order(first, second) "cannot put {first} and {second} in order", "compared here",
        "only two numbers, or two texts, have an order; `int(t)` makes a number of a text";
    Error "overflow" overflow(sum) "{sum} does not fit in 64 bits", "overflows",
        "whole numbers lie between -9_223_372_036_854_775_808 and 9_223_372_036_854_775_807";
    Error "overflow" too_many_steps() "the walk has more steps than fit in 64 bits", "`steps` overflows here",
        "a walk can take up to 9_223_372_036_854_775_807 steps";
    Error "overflow" beyond_numbers() "the walker's coordinates no longer fit in 64 bits", "this move overflows them",
        "`x` and `y` go up to 9_223_372_036_854_775_807 each way";
    Error "divide-by-zero" divide_by_zero(sum) "{sum} divides by zero", "the divisor is 0",
        "test the divisor first: `if n != 0 {{ … }}`";
    Error "out-of-range" out_of_range(index, value, length, help) "{index} is out of range for {value}",
        "the length is {length}", "{help}";
    Error "bad-argument" chunk_size(size) "cannot cut chunks of {size}", "the size is {size}", "the size must be 1 or more";
    Error "bad-argument" nothing_to_compare() "an empty list has no least or greatest item", "the list is empty",
        "check its `len` first";
    Error "negative-repeat" negative_repeat(count) "cannot repeat {count} times", "the count is {count}",
        "the count must be 0 or more; `max(n, 0)` makes sure of it";
    Error "not-a-number" no_number(text) "{text} is no whole number", "no number",
        "`int` reads digits with an optional sign; `numbers(t)` picks the numbers out of any text";
    Error "nowhere" nowhere(purpose) "there is no cell here to {purpose}", "this is nowhere",
        "it lies off the map or behind a wall, or `find` found nothing; test `.open` first";
    Error "stale-cell" stale_cell() "this cell belongs to an earlier selection of a world", "a stale cell",
        "`world` makes a fresh map; keep the `.row` and `.col`, or look the cell up again";
    Error "no-coordinates" no_coordinates(field, world) "the cells of `{world}` have no `.{field}`", "no coordinates",
        "the cells of a graph are told apart by their `.label`";
    Error "assert" assertion(values) "the assertion does not hold{values}", "this is false",
        "mend the script, or its input, so that this is true";
    Error "fail" failure(message) "{message}", "here",
        "the script stopped itself with `fail`; mend what its message names";

    Error "unknown-label" unknown_label(label) "no cell is labelled {label}", "not on the map",
        "use a label of the map, or name the cell with `cell(row, col)`";
    Error "unknown-label" unknown_node(label) "there is no node {label}", "unknown node", "add `node {label} to \"…\"`";
    Error "shared-label" shared_label(label, count) "{count} cells are labelled {label}", "which one?",
        "write `find({label})` for the first, or `cell(row, col)`";
    Error "bad-start" start_in_wall(cell) "the walk would start in a wall, on {cell}", "a wall",
        "start on an open cell";
    Error "bad-map" empty_map() "this map has no cells", "empty",
        "draw a character for each cell; if the map comes from `input`, give the script its input";
    Error "bad-map" empty_size(width, height) "a map cannot be {width} by {height}", "no cells",
        "the width and the height must be 1 or more";
    Error "bad-map" tab_in_map() "a tab in a map could be any number of columns", "a tab", "put spaces in its place";
    Error "bad-map" off_grid() "this hexagon stands between two places of its row", "off the grid",
        "put a space between the cells of a row, and shift each row by one column";
    Error "bad-map" no_rim() "an endless world has no rim to join", "needs a rim", "give the world a `map` or a `size`";
    Error "map-size" too_many_cells(most) "a map can have at most {most} cells", "too large",
        "leave out `size` and `map` for an endless world, which keeps only the cells that are met";
    Error "bad-net" no_net(why) "the map does not fold into a cube: {why}", "needs a net",
        "draw six equal squares, joined side to side, that fold into a cube";
    Error "bad-glue" unequal_runs(first, second) "cannot glue {first} to {second}", "{first}",
        "sides are joined first to first, so give both runs the same number of cells, and at least one";
    Error "bad-glue" glued_twice(side, cell) "side {side} of {cell} is glued twice", "glued again",
        "a side leads to one other side only; take the cell out of one run";
    Error "bad-graph" one_way(from, to) "`{from}` leads to `{to}`, but `{to}` does not lead back", "a one-way road",
        "add `{from}` to the neighbours of `{to}`, once for each road between them";
    Error "bad-graph" lone_node() "this node has no neighbours", "empty", "name at least one: `node \"A\" to \"B\"`";
    Error "bad-graph" node_name() "the name of a node must be one word", "not one word",
        "write it without spaces, which separate the neighbours";
    Error "bad-tiling" no_point(found, most) "expected a pair of numbers, found {found}", "in this",
        "write each as `[x, y]`, with whole numbers up to {most}";
    Error "bad-tiling" half_a_tiling(said, missing) "a tiling with a `{said}` needs a `{missing}`", "no `{missing}`",
        "write `tile [[x, y], …]` for each polygon, and one `period [x, y], [x, y]`";
    Error "bad-tiling" no_polygon() "this tile is no polygon", "no polygon",
        "list three or more corners in order round the tile, so that its sides neither cross nor touch";
    Error "bad-tiling" parallel_periods() "these periods lie on one line", "parallel",
        "give two shifts in different directions, such as `[1, 0], [0, 1]`";
    Error "bad-tiling" overlap(other) "this tile overlaps {other}", "overlaps",
        "tiles may share sides and corners only; check the corners, or make the periods longer";
    Error "bad-tiling" corner_on_side(x, y) "a corner of another tile lies inside a side of this one, at [{x}, {y}]",
        "meets half a side", "add `[{x}, {y}]` to its corners, so that each side has one neighbour";
    Error "bad-tiling" intricate_tiling() "this tiling is too intricate to work out", "too many tiles may touch",
        "use fewer corners, or periods closer to the size of the tiles";
    Error "bad-key" empty_key() "a key needs some text", "empty", "write the command between the quotes: `key \"M\" {{ … }}`";
    Error "bad-key" arrow_count(arrows, sides) "{arrows} for cells of {sides} sides", "{arrows}",
        "give one key for each side, clockwise from side 0, with spaces between: `arrows \"^ > v <\"`";
    Error "said-twice" said_twice(what) "this world says {what} twice", "said again", "keep one of the two";
    Error "said-twice" two_shapes(second, first) "this world has both `{first}` and `{second}`", "a second shape",
        "`map`, `size` and `node` each say which cells there are; keep one kind";
    Error "like-cycle" like_cycle(name) "`{name}` is like itself", "this leads back to `{name}`",
        "make one of these worlds stand on its own, or be `like` a built-in one";

    Error "max-steps" too_much_work(limit) "gave up after {limit} steps, turns, loop rounds and calls",
        "the limit was reached here", "if it does end, allow more with `--max-steps N`, or lift the limit with `--max-steps 0`";
    Error "max-memory" too_much_memory(limit) "gave up: this needs more than {limit} of memory", "the limit was reached here",
        "values, the trail and explored cells all count; allow more with `--max-memory SIZE`";
    Error "call-depth" too_deep(depth) "calls are nested more than {depth} deep", "one call too many",
        "give the recursion a case that returns without a call, or write it as a loop";
    Error "interrupted" interrupted() "interrupted", "it was here", "all is as it was before this line";

    Warning "unused" unused(name) "`{name}` is never used", "not used", "remove it, or call it `_{name}` to keep it";
    Warning "unreachable" unreachable_code(word) "this never runs", "after `{word}`", "remove it, or move it above the `{word}`";
    Warning "never-equal" never_equal(first, second) "{first} never equals {second}", "these differ in kind",
        "labels and words are text: compare with \"1\", not 1, or use `int(t)`";
    Warning "cut-short" cut_short() "the walk ended, which cut this `for` short", "left early",
        "give each round its own walk: `for … {{ walk {{ … }} }}`";
    Warning "ignored" map_is_squares() "a map is drawn on squares or hexagons, so this one is squares", "not on this tiling",
        "use `size` for a piece of any other tiling";
    Warning "ignored" order_wins() "by the order of its cells this seam does not mirror, so `mirrored` is ignored",
        "does not mirror", "to mirror it, reverse one run, as with `reverse(…)`";
}

/// A value of the wrong kind, with the help that fits.
pub(super) fn mismatch(at: Span, found: &str, kind: Kinds, wanted: Kinds) -> Problem {
    let help = match (wanted, kind) {
        (Kinds::TRUTH, Kinds::CELL) => "ask something of the cell, as in `ahead.open`".into(),
        (Kinds::TRUTH, _) => "a condition is true or false; compare, as in `n != 0`".into(),
        (Kinds::NUMBER, Kinds::TEXT) => "`int(t)` makes a number of a text".into(),
        (Kinds::TEXT, Kinds::NUMBER) => "a text stands in quotes, and \"{n}\" makes one of a number".into(),
        (Kinds::TEXT, Kinds::LIST) => "take one item, as in `xs[0]`, or each with `for x in xs`".into(),
        (Kinds::SEQUENCE, Kinds::NUMBER) => "a list of the numbers below n is `0..n`".into(),
        (Kinds::CELL, _) => {
            "only cells have fields; cells come from `here`, `ahead`, `cell(row, col)` and `find`".into()
        }
        _ => format!("write {} here", wanted.describe()),
    };
    wrong_kind(at, wanted.describe(), found, help)
}

pub(super) fn cannot_join(at: Span, first: &str, second: &str, kinds: Kinds) -> Problem {
    let help = match kinds {
        _ if kinds.contains(Kinds::LIST) => "a list is joined to a list: `xs + [x]`",
        _ if kinds.contains(Kinds::TEXT) => "put values into a text with braces, as in \"a {n}\", or use `int(t)`",
        _ => "`+` adds two numbers, or joins two texts or two lists",
    };
    unjoinable(at, first, second, help)
}
