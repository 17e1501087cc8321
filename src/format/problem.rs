//! The formatter's error message.

use crate::report::diagnostic::problems;

problems! {
    Error "cannot-format" would_change() "formatting would change what this script says, so it is left as it is", "",
        "this is a fault of the formatter, not of the script";
}
