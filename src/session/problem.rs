//! The wording of what is refused before it is read.

use crate::report::diagnostic::problems;

problems! {
    Error "too-large" too_large(name, limit) "`{name}` is larger than {limit}", "",
        "a script can have 16 MiB, a line of routes 64 MiB, and `input` 256 MiB";
}
