//! The messages for files that cannot be read.

use crate::report::diagnostic::{Problem, problems};
use std::io::{Error, ErrorKind};

problems! {
    Error "too-large" too_large(name, limit) "`{name}` is larger than {limit}", "",
        "the limits are 16 MiB for a script, 64 MiB for a line of routes and 256 MiB for `input`";
    Error "cannot-read" cannot_read(name, why) "cannot read `{name}`: {why}", "", "check the path and its permissions";
    Error "encoding" not_utf8(name, byte) "`{name}` is not UTF-8 text", "this is the byte {byte}",
        "Walk reads only text, not an image or other binary data; if it is text, save it as UTF-8, or as UTF-16 with a byte-order mark";
    Error "encoding" zero_byte(name) "`{name}` is not UTF-8 text: it contains a zero byte", "a zero byte",
        "Walk reads only text, not an image or other binary data; if it is UTF-16 without a byte-order mark, save it as UTF-8";
}

pub(crate) fn read_error(name: &str, error: &Error) -> Problem {
    cannot_read(None, name, reason(error))
}

pub(crate) fn reason(error: &Error) -> String {
    match error.kind() {
        ErrorKind::NotFound => "there is no such file or folder".into(),
        ErrorKind::IsADirectory => "it is a folder".into(),
        _ => error
            .to_string()
            .to_lowercase()
            .split(" (os error")
            .next()
            .unwrap_or_default()
            .into(),
    }
}
