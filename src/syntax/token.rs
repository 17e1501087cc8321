//! Words and white space.

use crate::report::text::narrow;
use nom::bytes::complete::take_while;
use nom::character::complete::satisfy;
use nom::combinator::recognize;
use nom::error::ParseError;
use nom::{IResult, Parser};

/// The words that begin a statement.
pub(crate) const STATEMENTS: &[&str] = &[
    "forward", "back", "left", "right", "face", "follow", "repeat", "while", "for", "if", "break", "let", "def",
    "return", "world", "walk", "stop", "note", "print", "show", "assert", "fail",
];
/// The other words that cannot be names.
pub(crate) const RESERVED: &[&str] = &["else", "and", "or", "not", "true", "false"];
/// The words that begin a setting of a world.
pub(crate) const SETTINGS: &[&str] = &[
    "like", "map", "size", "walls", "wall", "edge", "glue", "node", "tile", "period", "start", "key", "arrows",
    "numbers", "keys", "on", "answer",
];
pub(crate) const EDGES: [&str; 5] = ["fall", "block", "open", "wrap", "cube"];
/// Words that mean something only inside a statement or a setting, and are names elsewhere.
pub(crate) const JOINERS: &[&str] = &["in", "from", "facing", "at", "to", "mirrored", "decimal", "digits", "none"];

pub(crate) fn is_reserved(word: &str) -> bool {
    STATEMENTS.contains(&word) || RESERVED.contains(&word)
}

pub(crate) fn is_word_character(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

pub(super) fn word<'s, E: ParseError<&'s str>>(input: &'s str) -> IResult<&'s str, &'s str, E> {
    recognize((satisfy(|c| c.is_alphabetic() || c == '_'), take_while(is_word_character))).parse(input)
}

/// The word that `input` starts with, or nothing.
pub(crate) fn first_word(input: &str) -> &str {
    word::<()>(input).map_or("", |(_, word)| word)
}

/// Skips spaces and a comment, up to the end of the line.
pub(super) fn skip_blanks(input: &str) -> &str {
    let rest = input.trim_start_matches(|c: char| c != '\n' && c.is_whitespace());
    if rest.starts_with('#') { rest.trim_start_matches(|c| c != '\n') } else { rest }
}

/// Skips spaces, comments and the ends of lines.
pub(super) fn skip_lines(input: &str) -> &str {
    let mut rest = skip_blanks(input);
    while let Some(next) = rest.strip_prefix('\n') {
        rest = skip_blanks(next);
    }
    rest
}

pub(super) fn at_end_of_statement(input: &str) -> bool {
    matches!(skip_blanks(input).chars().next(), None | Some('\n' | ';' | '}'))
}

pub(crate) fn begins_route(input: &str) -> bool {
    input.chars().next().is_some_and(|c| narrow(c).is_ascii_digit() || c.is_uppercase())
}
