//! The messages for pictures that cannot be made.

use crate::report::diagnostic::problems;

problems! {
    Error "cannot-write" not_svg(name, format) "cannot write `{name}`: pictures are SVG, not {format}", "",
        "use a name that ends in `.svg`, and convert the file, as with `rsvg-convert walk.svg -o walk.png`";
    Error "max-memory" large_picture(limit) "the picture needs more than the memory limit of {limit}", "",
        "draw a shorter walk or a smaller world, or raise the limit with `--max-memory SIZE`";
    Error "max-steps" slow_picture(limit) "the picture needs more than the limit of {limit} steps", "",
        "without a picture, Walk skips some iterations of this run; raise the limit with `--max-steps N`";
}
