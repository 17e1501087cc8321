//! The formatter's error message.

use crate::report::diagnostic::problems;

problems! {
    Error "cannot-format" would_change() "formatting would change the meaning of this script, so it was left unchanged", "",
        "this is a bug in the formatter, not in the script";
}
