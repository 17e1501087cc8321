//! The messages for run-time errors and warnings, including those about building a world.

use crate::report::diagnostic::problems;

/// How to write a map so that every character is a cell, whatever it looks like.
const ROWS_AS_LISTS: &str = r#"[chars(line) for line in split(TEXT, "\n")]"#;

problems! {
    Error "unknown-direction" no_such_side(side, last) "this cell has no side {side}", "no such side",
        "its sides are numbered clockwise from 0 to {last}";
    Error "misplaced" ended_in_setting() "the walk ended while a setting was being evaluated", "while evaluating this",
        "a function that a setting calls should not move or `stop`";
    Error "overflow" too_many_steps() "the number of steps does not fit in 64 bits", "`steps` overflows here",
        "a walk can take up to 9_223_372_036_854_775_807 steps";
    Error "overflow" coordinate_overflow() "the walker's coordinates do not fit in 64 bits", "overflows in this move",
        "`x` and `y` can be up to 9_223_372_036_854_775_807 in either direction";
    Error "overflow" too_many_ways() "the number of cheapest paths does not fit in 64 bits", "too many to count",
        "`c.best` still shows which cells are on one";
    Error "endless-ways" infinite_ways() "there are infinitely many cheapest paths, because moves that cost 0 form a cycle",
        "cannot be counted", "give a cost to each move that can be undone; `c.best` still works";
    Error "no-route" no_route(what, world) "the path cannot be written as a route in `{world}`: there is no command for {what}",
        "no route", "add a `key` for it and use that in the `move`, or read `visited` or `trail` instead";
    Error "no-coordinates" no_coordinates(field, world) "the cells of `{world}` have no `.{field}`", "no coordinates",
        "identify cells by their `.label`, or compare them with `==`";
    Error "no-coordinates" no_dimensions(name, world) "`{world}` has no `{name}`", "no rows and columns",
        "only a world with a `map`, a `maze` or a `size` has a width and a height";
    Error "bad-argument" mirror_needs_square(world) "`reflect` needs a square, and this cell of `{world}` is not one", "not a square",
        "turn with `left` and `right`, or `face` a side";
    Error "assert" assertion(values) "assertion failed{values}", "this is false",
        "fix the script or its input so that this is true";
    Error "assert" assertion_cut_short() "the walk ended before this assertion was evaluated", "never evaluated",
        "put the function's moves in `walk {{ … }}`, and return after that block";
    Error "fail" failure(message) "{message}", "here",
        "the script stopped itself with `fail`; fix what its message describes";

    Error "unknown-label" unknown_label(label) "no cell is labelled {label}", "not on the map",
        "use a label that is on the map, or give the cell as `cell(row, col)`";
    Error "unknown-label" unknown_node(label) "unknown node {label}", "unknown node",
        "add `node {label} to \"…\"`, or add `oneway` if no side leads back from it";
    Error "shared-label" shared_label(label, count) "{count} cells are labelled {label}", "ambiguous label",
        "write `find({label})` for the first, or `cell(row, col)`";
    Error "misread" word_or_characters(word, spaced) "{word} could be one label, which is not on this map, or one label for each character",
        "one label, or several?", "write `[{word}]` for one label, or `{spaced}` for several";
    Error "said-twice" duplicate_node(node) "node {node} is defined twice", "defined again here",
        "list all its neighbours in one `node`, in clockwise order: `node {node} to \"B C D\"`";
    Error "bad-start" start_in_wall(cell) "the walk would start in a wall, on {cell}", "a wall",
        "start on an open cell";
    Error "bad-start" no_open_cell(world) "`{world}` has no open cell to move on", "the walker is in a wall",
        "every cell of the map is listed in `walls`; check that setting and the map";
    Error "bad-start" no_start() "this search has no start", "empty", "give at least one, or check the `len` first";
    Error "bad-map" empty_map() "this map has no cells", "empty",
        "draw a character for each cell; if the map comes from `input`, give the script some input";
    Error "bad-map" empty_size(width, height) "a map cannot be {width} by {height}", "no cells",
        "the width and the height must be 1 or more";
    Error "bad-map" tab_in_map() "a tab in a map could be any number of columns", "a tab",
        "if tabs separate the cells, as in a spreadsheet, write `map [split(line, \"\\t\") for line in split(TEXT, \"\\n\")]; floor \".\"`, which keeps empty cells and rows; if they indent, use spaces";
    Error "bad-map" tab_in_maze() "a tab in a maze could be any number of columns", "a tab", "replace it with spaces";
    Error "bad-map" invisible_in_map(code, name, help) "a map cannot contain the invisible character {code}, {name}",
        "it would be a cell", "{help}";
    Error "bad-map" off_grid() "this hexagon is between two columns of its row", "off the grid",
        "put a space between the cells of a row, and shift each row by one column";
    Error "bad-map" short_row(length, width) "this row has {length}, and the longest has {width}", "too short",
        "`rectangle` requires rows of equal length; to pad short rows, use `floor \".\"` instead";
    Error "bad-map" gap_in_rectangle() "this map has a gap", "no cell",
        "`rectangle` requires a cell in every position; to turn spaces into cells, use `floor \".\"` instead";
    Error "bad-map" no_edge_to_join(world) "{world} has no edges to join", "needs edges", "give the world a `map` or a `size`";
    Error "bad-map" misplaced_labels(why) "`labels` cannot be used here: {why}", "not allowed in this world",
        "`labels` is for a solid, a `size`, or tiles without a `period`";
    Error "bad-map" label_count(labels, cells) "{labels} for {cells}", "{labels}",
        "give one character, or one item of a list, for each cell";
    Error "bad-maze" malformed_maze(what, label, help) "malformed maze: {what}", "{label}", "{help}";
    Error "map-size" too_many_cells(max) "a map can have at most {max} cells", "too large",
        "omit `size` and `map` for an infinite world, which stores only the cells that are reached";
    Error "bad-net" not_a_cube_net(why) "the map does not fold into a cube: {why}", "needs the net of a cube",
        "draw six equal squares, joined side to side, that fold into a cube";
    Error "bad-glue" unequal_runs(first, second) "cannot glue {first} to {second}", "{first}",
        "sides are joined in order, so give both halves the same number of cells, and at least one";
    Error "bad-glue" glued_twice(side, cell) "side {side} of {cell} is glued twice", "glued again",
        "a side can lead to only one other side; remove the cell from one of the seams";
    Error "bad-graph" one_way(from, to) "`{from}` leads to `{to}`, but `{to}` does not lead back", "no link back",
        "add `{from}` to the neighbours of `{to}`, once for each link between them, or add `oneway`";
    Error "bad-graph" lone_node() "this node has no neighbours", "empty", "list at least one: `node \"A\" to \"B\"`";
    Error "bad-graph" node_name() "the name of a node must be one word", "not one word",
        "write it without spaces, because spaces separate the neighbours";
    Error "bad-tiling" invalid_regular(what, given, max) "a regular world cannot have {given} {what}", "out of range",
        "both numbers of `regular` must be from 3 to {max}";
    Error "bad-tiling" no_rows(p, q, setting) "`regular {p}, {q}` has no rows and columns for a `{setting}`", "not allowed in this world",
        "only the three flat tilings have them; for a solid, use `labels`";
    Error "bad-tiling" invalid_point(found, max) "expected a pair of integers, found {found}", "in this value",
        "write each as `[x, y]`, with integers up to {max}";
    Error "bad-tiling" period_without_tiles() "a tiling with a `period` needs a `tile`", "missing `tile`",
        "write `tile [[x, y], …]` for each polygon of one period";
    Error "bad-tiling" needs_period(setting) "{setting} needs a tiling that repeats", "there is no `period`",
        "add `period [x, y], [x, y]`; without it, the world is just its tiles, which `labels` can name and `glue` can join";
    Error "bad-argument" no_such_tile(tile, tiles) "there is no tile {tile}", "a period has {tiles}", "tiles are numbered from 0";
    Error "bad-tiling" not_a_polygon() "this tile is not a simple polygon", "not a polygon",
        "list three or more corners in order around the tile, so that its sides neither cross nor touch";
    Error "bad-tiling" parallel_periods() "these periods are parallel", "parallel",
        "give two translations in different directions, such as `[1, 0], [0, 1]`";
    Error "bad-tiling" overlap(other) "this tile overlaps {other}", "overlaps",
        "tiles may share sides and corners only; check the corners, or make the periods longer";
    Error "bad-tiling" corner_on_side(x, y) "a corner of another tile lies inside a side of this one, at [{x}, {y}]",
        "touches the middle of a side", "add `[{x}, {y}]` to its corners, so that each side has one neighbour";
    Error "bad-tiling" complex_tiling() "this tiling is too complex", "too many tiles may touch",
        "use fewer corners, or periods closer to the size of the tiles";
    Error "bad-key" empty_key() "a key cannot be empty", "empty",
        "write the command between the quotes: `key \"M\" {{ … }}`";
    Error "bad-key" arrow_count(arrows, sides) "{arrows} for cells with {sides} sides", "{arrows}",
        "give one key for each side, clockwise from side 0 and separated by spaces: `arrows \"^ > v <\"`";

    Error "misread" spaces_as_floor() "a space in a map is not a cell, so a walker would fall into it", "the void, not floor",
        "draw the floor with a character, or add `floor \".\"`; if the holes are intended, add `edge fall`, or write `map {ROWS_AS_LISTS}`";
    Error "misread" row_ends_early() "this row ends before the wall does, because trailing spaces are dropped",
        "the void comes next", "complete the row, or add `floor \".\"` if it ended in spaces; if the void is intended, add `edge fall`, or write `map {ROWS_AS_LISTS}`";
    Error "misread" header_as_cells(what, slice) "this line looks like a {what}, but would be read as a row of cells", "unlike the rest of the map",
        "delete it from the input, or write `map lines(TEXT)[{slice}]`; if it is a row of cells, write `map {ROWS_AS_LISTS}`";
    Error "misread" code_as_cells(fix) "this map looks like source code, so its brackets, quotes and commas would be cells",
        "a cell", "{fix}; if they are cells, write `map {ROWS_AS_LISTS}`";
    Error "misread" spaces_between_cells() "a space in a map is not a cell, so these cells would not touch", "the void",
        "delete the spaces, or write `map [words(line) for line in lines(TEXT)]`, or `like hex` for hexagons; if the holes are intended, add `edge fall`, or write `map {ROWS_AS_LISTS}`";
    Error "misread" floor_between_cells() "the spaces between these cells would become `floor` cells", "an extra cell",
        "delete the spaces, or write `map [words(line) for line in lines(TEXT)]`; if they are floor, write `map {ROWS_AS_LISTS}`";
    Error "misread" separators_as_cells(separator) "each `{separator}` in this map would be a cell", "a cell",
        "delete them, or write `map [split(line, \"{separator}\") for line in lines(TEXT)]`; if they are cells, write `map {ROWS_AS_LISTS}`";
    Error "misread" padded_label(label, bare) "this cell would be labelled {label}, which is not {bare}", "the whole label",
        "trim it in the input, or split on the whole separator, as in `split(line, \", \")`; if the label is intended, list it in `walls`, or `replace` its padding with a character such as `_`";
    Error "misread" glyph_as_wall(sign) "anything but a space between two posts is a wall, so this {sign} would be one", "a wall",
        "if the passage is open, blank it out, or write `maze replace(TEXT, {sign}, \" \")`; if it is a wall, draw it like the outer wall";
    Error "misread" two_mazes() "a second maze seems to start here, but both would be read as one", "another top wall",
        "keep one maze in the input, or read each of `paragraphs(TEXT)`; if this is one maze, add `size w, h` with its number of cells";
    Error "misread" hexagons_as_maze(evidence) "these cells seem to be hexagons, but a `maze` would be read as squares", "{evidence}",
        "for hexagons, use a `map` with `like hex`, and add each `wall`; if they are squares, add `size w, h` with their number";
    Error "misread" map_in_frame() "this frame would be read as one cell, with all its contents as the label", "one label",
        "if each character is a cell, delete the frame and use `map` and `walls`; if it is one cell, add `size 1, 1`";
    Error "misread" too_few_posts(coarse, fine) "this maze has too few posts to show the size of its cells", "one cell, or more?",
        "draw a post at each corner of a cell, or add the size: `size {fine}`, or `size {coarse}` if the cells really are this long";
    Error "bad-maze" maze_size_mismatch(width, height, drawn) "this maze cannot be divided into {width} by {height} cells", "size mismatch",
        "its posts and walls show `size {drawn}`; `size` can only divide those cells evenly";

    Error "max-steps" too_much_work(limit) "limit of {limit} steps, turns, loop iterations and calls exceeded",
        "the limit was reached here",
        "if the script does terminate, raise the limit with `--max-steps N`, or remove it with `--max-steps 0`";
    Error "call-depth" too_deep(depth) "calls are nested more than {depth} deep", "one call too many",
        "give the recursion a base case, or write it as a loop";
    Error "interrupted" interrupted() "interrupted", "stopped here", "the state is as it was before this line";

    Warning "cut-short" cut_short() "the walk ended, so this `for` loop stopped early", "stopped early",
        "give each iteration its own walk: `for … {{ walk {{ … }} }}`";
    Warning "cut-short" lost_value() "the walk ended inside this call, so the statement that needs its value was skipped",
        "returned no value", "put the function's moves in `walk {{ … }}`, and return after that block";
    Warning "ignored" map_is_squares() "a map must be on squares or hexagons, so this one uses squares", "the tiling is ignored",
        "use `size` for a part of any other tiling";
    Warning "ignored" floor_without_map(shape) "`floor` labels the spaces of a `map` or a `maze`, and `{shape}` has none",
        "no effect", "use `labels` to label the cells of a `size`";
    Warning "ignored" mirrored_ignored() "`mirrored` is ignored, because the order of the cells makes this seam unmirrored",
        "does not mirror", "to mirror it, reverse one half, for example with `reverse(…)`";
    Warning "misread" point_north_of_map() "this cell is nowhere, because `y` increases northwards and the map lies south of `y` = 0",
        "north of the map", "to count rows from the top, write `cell(y, x)`; if it may be off the map, test its `.open` first";
    Warning "misread" compared_with_failed_find(label) "no cell is labelled {label}, so this is nowhere, which equals the void past the edge",
        "found nothing", "check the map for {label}; if it may be missing, test `find({label}).open` first";
}
