//! The messages for run-time errors and warnings, including those about building a world.

use crate::report::diagnostic::problems;

/// How to write a map so that every character is a cell, whatever it looks like.
const ROWS_AS_LISTS: &str = r#"[chars(line) for line in split(TEXT, "\n")]"#;

problems! {
    Error "unknown-direction" no_such_side(side, last) "this cell has no side {side}", "no such side",
        "its sides run clockwise from 0 to {last}";
    Error "misplaced" ended_in_setting() "a setting was cut short by the end of the walk", "while working this out",
        "the functions that a setting calls should neither move nor `stop`";
    Error "overflow" too_many_steps() "the walk has more steps than fit in 64 bits", "`steps` overflows here",
        "a walk can take up to 9_223_372_036_854_775_807 steps";
    Error "overflow" coordinate_overflow() "the walker's coordinates no longer fit in 64 bits", "this move overflows them",
        "`x` and `y` go up to 9_223_372_036_854_775_807 each way";
    Error "overflow" too_many_ways() "there are more cheapest ways than fit in 64 bits", "too many to count",
        "`c.best` still says which cells lie on one";
    Error "endless-ways" infinite_ways() "the cheapest ways are endless, because moves that cost 0 lead round in a circle",
        "cannot be counted", "let each move that can be undone cost something; `c.best` still works";
    Error "no-route" no_route(what, world) "the commands of `{world}` cannot say the way: they have none for {what}",
        "no route", "give the world a `key` for it and press that in the `move`, or read `visited` or `trail`";
    Error "no-coordinates" no_coordinates(field, world) "the cells of `{world}` have no `.{field}`", "no coordinates",
        "tell them apart by their `.label`, or with `==`";
    Error "no-coordinates" no_dimensions(name, world) "`{world}` has no `{name}`", "no rows and columns",
        "only a world with a `map`, a `maze` or a `size` has a width and a height";
    Error "bad-argument" mirror_needs_square(world) "a mirror needs a square, and this cell of `{world}` is none", "no square",
        "turn with `left` and `right`, or `face` a side";
    Error "assert" assertion(values) "the assertion does not hold{values}", "this is false",
        "mend the script, or its input, so that this is true";
    Error "assert" assertion_cut_short() "the walk ended before this assertion had a value", "never decided",
        "let the function give its moves a walk of their own, with `walk {{ … }}`, and return after it";
    Error "fail" failure(message) "{message}", "here",
        "the script stopped itself with `fail`; mend what its message names";

    Error "unknown-label" unknown_label(label) "no cell is labelled {label}", "not on the map",
        "use a label of the map, or name the cell with `cell(row, col)`";
    Error "unknown-label" unknown_node(label) "there is no node {label}", "unknown node",
        "add `node {label} to \"…\"`, or say `oneway` if no side leads back from it";
    Error "shared-label" shared_label(label, count) "{count} cells are labelled {label}", "which one?",
        "write `find({label})` for the first, or `cell(row, col)`";
    Error "misread" word_or_characters(word, spaced) "{word} could be one label, which this map lacks, or a label for each character",
        "one label, or several?", "write `[{word}]` for one label, or `{spaced}` for several";
    Error "said-twice" duplicate_node(node) "this world says node {node} twice", "said again",
        "list all its neighbours in one `node`, in clockwise order: `node {node} to \"B C D\"`";
    Error "bad-start" start_in_wall(cell) "the walk would start in a wall, on {cell}", "a wall",
        "start on an open cell";
    Error "bad-start" no_open_cell(world) "`{world}` has no open cell to move on", "a move in a wall",
        "each cell of its map is one of its `walls`; check those, and the map";
    Error "bad-start" no_start() "this search has no start", "empty", "name at least one, or test the `len` first";
    Error "bad-map" empty_map() "this map has no cells", "empty",
        "draw a character for each cell; if the map comes from `input`, give the script its input";
    Error "bad-map" empty_size(width, height) "a map cannot be {width} by {height}", "no cells",
        "the width and the height must be 1 or more";
    Error "bad-map" tab_in_map() "a tab in a map could be any number of columns", "a tab",
        "if tabs separate the cells, as in a spreadsheet, write `map [split(line, \"\\t\") for line in split(TEXT, \"\\n\")]; floor \".\"`, which keeps empty cells and rows; if they indent, use spaces";
    Error "bad-map" tab_in_maze() "a tab in a maze could be any number of columns", "a tab", "put spaces in its place";
    Error "bad-map" invisible_in_map(code, name, help) "a map cannot hold the invisible character {code}, {name}",
        "it would be a cell", "{help}";
    Error "bad-map" off_grid() "this hexagon stands between two places of its row", "off the grid",
        "put a space between the cells of a row, and shift each row by one column";
    Error "bad-map" short_row(length, width) "this row has {length}, and the longest has {width}", "too short",
        "`rectangle` asks for rows of one length; to fill up the short ones, say `floor \".\"` in its place";
    Error "bad-map" gap_in_rectangle() "this map has a gap", "no cell",
        "`rectangle` asks for a cell in each place; to make cells of spaces, say `floor \".\"` in its place";
    Error "bad-map" no_edge_to_join(world) "{world} has no rim to join", "needs a rim", "give the world a `map` or a `size`";
    Error "bad-map" misplaced_labels(why) "these labels have no cells to go on: {why}", "not for this world",
        "`labels` is for a solid or a `size`";
    Error "bad-map" label_count(labels, cells) "{labels} for {cells}", "{labels}",
        "give one character, or one item of a list, for each cell";
    Error "bad-maze" malformed_maze(what, label, help) "this maze is out of line: {what}", "{label}", "{help}";
    Error "map-size" too_many_cells(max) "a map can have at most {max} cells", "too large",
        "leave out `size` and `map` for an endless world, which keeps only the cells that are met";
    Error "bad-net" not_a_cube_net(why) "the map does not fold into a cube: {why}", "needs a net",
        "draw six equal squares, joined side to side, that fold into a cube";
    Error "bad-glue" unequal_runs(first, second) "cannot glue {first} to {second}", "{first}",
        "sides are joined first to first, so give both runs the same number of cells, and at least one";
    Error "bad-glue" glued_twice(side, cell) "side {side} of {cell} is glued twice", "glued again",
        "a side leads to one other side only; take the cell out of one run";
    Error "bad-graph" one_way(from, to) "`{from}` leads to `{to}`, but `{to}` does not lead back", "a one-way road",
        "add `{from}` to the neighbours of `{to}`, once for each road between them, or say `oneway`";
    Error "bad-graph" lone_node() "this node has no neighbours", "empty", "name at least one: `node \"A\" to \"B\"`";
    Error "bad-graph" node_name() "the name of a node must be one word", "not one word",
        "write it without spaces, which separate the neighbours";
    Error "bad-tiling" invalid_regular(what, given, max) "a regular world cannot have {given} {what}", "out of range",
        "both numbers of `regular` must be from 3 to {max}";
    Error "bad-tiling" no_rows(p, q, setting) "`regular {p}, {q}` has no rows and columns for a `{setting}`", "not on this world",
        "only the three flat tilings have them; a solid takes `labels`";
    Error "bad-tiling" invalid_point(found, max) "expected a pair of numbers, found {found}", "in this",
        "write each as `[x, y]`, with whole numbers up to {max}";
    Error "bad-tiling" incomplete_tiling(said, missing) "a tiling with a `{said}` needs a `{missing}`", "no `{missing}`",
        "write `tile [[x, y], …]` for each polygon, and one `period [x, y], [x, y]`";
    Error "bad-tiling" not_a_polygon() "this tile is no polygon", "no polygon",
        "list three or more corners in order round the tile, so that its sides neither cross nor touch";
    Error "bad-tiling" parallel_periods() "these periods lie on one line", "parallel",
        "give two shifts in different directions, such as `[1, 0], [0, 1]`";
    Error "bad-tiling" overlap(other) "this tile overlaps {other}", "overlaps",
        "tiles may share sides and corners only; check the corners, or make the periods longer";
    Error "bad-tiling" corner_on_side(x, y) "a corner of another tile lies inside a side of this one, at [{x}, {y}]",
        "meets half a side", "add `[{x}, {y}]` to its corners, so that each side has one neighbour";
    Error "bad-tiling" complex_tiling() "this tiling is too intricate to work out", "too many tiles may touch",
        "use fewer corners, or periods closer to the size of the tiles";
    Error "bad-key" empty_key() "a key needs some text", "empty",
        "write the command between the quotes: `key \"M\" {{ … }}`";
    Error "bad-key" arrow_count(arrows, sides) "{arrows} for cells of {sides} sides", "{arrows}",
        "give one key for each side, clockwise from side 0, with spaces between: `arrows \"^ > v <\"`";

    Error "misread" spaces_as_floor() "a space in a map is no cell, so a walker would fall into it", "the void, not floor",
        "draw the floor with a character, or say `floor \".\"` to label it; if holes are meant, say `edge fall`, or write `map {ROWS_AS_LISTS}`";
    Error "misread" row_ends_early() "this row ends before the wall does, since spaces at the end of a line are dropped",
        "the void comes next", "complete the row, or say `floor \".\"` if it ended in spaces; if the void is meant, say `edge fall`, or write `map {ROWS_AS_LISTS}`";
    Error "misread" header_as_cells(what, slice) "this line looks like a {what}, but would be read as a row of cells", "not like the map",
        "delete it from the input, or write `map lines(TEXT)[{slice}]`; if it is a row of cells, write `map {ROWS_AS_LISTS}`";
    Error "misread" code_as_cells(fix) "this map is written as in a program, so its brackets, quotes and commas would be cells",
        "a cell", "{fix}; if they are cells, write `map {ROWS_AS_LISTS}`";
    Error "misread" spaces_between_cells() "a space in a map is no cell, so these cells would not touch", "the void",
        "delete the spaces, or write `map [words(line) for line in lines(TEXT)]`, or `like hex` for hexagons; if holes are meant, say `edge fall`, or write `map {ROWS_AS_LISTS}`";
    Error "misread" floor_between_cells() "the spaces between these cells would be cells of `floor`", "a way between the cells",
        "delete the spaces, or write `map [words(line) for line in lines(TEXT)]`; if they are floor, write `map {ROWS_AS_LISTS}`";
    Error "misread" separators_as_cells(separator) "each `{separator}` of this map would be a cell of its own", "a cell",
        "delete them, or write `map [split(line, \"{separator}\") for line in lines(TEXT)]`; if they are cells, write `map {ROWS_AS_LISTS}`";
    Error "misread" padded_label(label, bare) "this cell would be labelled {label}, which is not {bare}", "the whole label",
        "trim it in the input, or split at all that stands between the cells, as in `split(line, \", \")`; if the label is meant, list it in `walls`, or `replace` its padding with a character such as `_`";
    Error "misread" glyph_as_wall(sign) "between two posts anything but spaces is a wall, so this {sign} would be one", "a wall",
        "if the way is open, blank it out, or write `maze replace(TEXT, {sign}, \" \")`; if a wall is meant, draw it as the rim is drawn";
    Error "misread" two_mazes() "a second maze seems to begin here, but both would be read as one", "another top wall",
        "keep one maze in the input, or read each of `paragraphs(TEXT)`; if this is one maze, give its cells with `size w, h` beside `maze`";
    Error "misread" hexagons_as_maze(evidence) "these cells seem to be hexagons, but a `maze` would be read as squares", "{evidence}",
        "for hexagons, draw a `map` under `like hex`, and add each `wall`; if squares are meant, give their number with `size w, h` beside `maze`";
    Error "misread" map_in_frame() "this frame would be read as one cell, with all that it holds as its label", "one label",
        "if each character is a cell, delete the frame and read the rest with `map` and `walls`; if one cell is meant, say `size 1, 1` beside `maze`";
    Error "misread" too_few_posts(coarse, fine) "this maze has too few posts to show the size of its cells", "one cell, or more?",
        "draw a post at each corner of a cell, or say the size beside `maze`: `size {fine}`, or `size {coarse}` if such long cells are meant";
    Error "bad-maze" maze_size_mismatch(width, height, drawn) "this maze cannot be divided into {width} by {height} cells", "another size",
        "its posts and walls show `size {drawn}`; `size` can only divide those cells evenly";

    Error "max-steps" too_much_work(limit) "gave up after {limit} steps, turns, loop rounds and calls",
        "the limit was reached here",
        "if it does end, allow more with `--max-steps N`, or lift the limit with `--max-steps 0`";
    Error "call-depth" too_deep(depth) "calls are nested more than {depth} deep", "one call too many",
        "give the recursion a case that returns without a call, or write it as a loop";
    Error "interrupted" interrupted() "interrupted", "it was here", "all is as it was before this line";

    Warning "cut-short" cut_short() "the walk ended, which cut this `for` short", "left early",
        "give each round its own walk: `for … {{ walk {{ … }} }}`";
    Warning "cut-short" lost_value() "the walk ended inside this call, so the statement that needs its value was dropped",
        "gave no value", "let the function give its moves a walk of their own, with `walk {{ … }}`, and return after it";
    Warning "ignored" map_is_squares() "a map is drawn on squares or hexagons, so this one is squares", "not on this tiling",
        "use `size` for a piece of any other tiling";
    Warning "ignored" floor_without_map(shape) "`floor` labels the spaces of a `map` or a `maze`, and `{shape}` has none",
        "no effect", "name the cells of a `size` with `labels`";
    Warning "ignored" mirrored_ignored() "by the order of its cells this seam does not mirror, so `mirrored` is ignored",
        "does not mirror", "to mirror it, reverse one run, as with `reverse(…)`";
    Warning "misread" point_north_of_map() "this cell is nowhere, since `y` grows northwards and the map lies south of `y` = 0",
        "north of the map", "to count rows from the top, write `cell(y, x)`; if it may be off the map, test its `.open` first";
    Warning "misread" compared_with_failed_find(label) "no cell is labelled {label}, so this is nowhere, and equals the void past the rim",
        "found nothing", "check the map for {label}; if it may be missing, test `find({label}).open` first";
}
