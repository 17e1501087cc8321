//! The messages for worlds that have no table or no test routes.

use crate::report::diagnostic::problems;

problems! {
    Error "no-table" no_table(world, why) "`{world}` has no finite table, because {why}", "",
        "only a finite world or a plain periodic tiling has one; `walk cases` still covers the cells near the start";
    Error "no-cases" no_commands(world) "there is no command to make a route from in `{world}`", "",
        "give the world a `key`, and name at least one command in any `--commands`";
    Error "too-large" too_many_cells(world, limit) "`{world}` has over {limit} open cells, too many for complete cases", "",
        "a cell with n sides, over 8, counts as n * n / 64 cells; use a smaller world, or `walk cases --random N`";
    Error "max-memory" routes_too_large(limit) "the test routes exceed the memory limit of {limit}", "",
        "use a smaller world or fewer routes, or raise the limit with `--max-memory SIZE`";
}
