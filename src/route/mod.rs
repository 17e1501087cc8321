//! Reads, writes and searches for routes, which are command strings such as `5R1R2L1`.
//!
//! The commands depend on the world, so the entry point is a world's `CommandSet`. The checker and
//! the VM both use it.

mod command_set;
mod problem;
mod reader;
mod search;
mod writer;

pub(crate) use command_set::{ByteClass, CommandSet, Key, StandardCommands};
pub(crate) use reader::is_number;
pub(crate) use search::{Move, NodeId, Route, RouteSearch, Run};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Numbers {
    Decimal,
    /// Each digit is a separate move.
    Digits,
}

/// The index of a key in its `CommandSet`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct KeyId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Command {
    Forward(i64),
    Back,
    Left,
    Right,
    /// A key, and the number after it if it takes one.
    Key(KeyId, Option<i64>),
}

/// Whether a line is only whitespace or a comment.
pub(crate) fn is_blank(line: &str, command_set: &CommandSet) -> bool {
    let line = line.trim_start();
    line.is_empty()
        || line.starts_with('#')
            && !line.contains('\n')
            && command_set.commands(line).next().is_none()
}

/// The keys listed in an `arrows` setting: its words, or the characters of a single word.
pub(crate) fn arrow_keys(text: &str) -> Vec<&str> {
    match text.split_whitespace().collect::<Vec<_>>()[..] {
        [word] => crate::report::text::graphemes(word).collect(),
        ref words => words.to_vec(),
    }
}
