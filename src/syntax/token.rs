//! Words and white space.

use super::keyword::WordClass;
use crate::report::text::narrow;
use nom::bytes::complete::take_while;
use nom::character::complete::satisfy;
use nom::combinator::recognize;
use nom::error::ParseError;
use nom::{IResult, Parser};

pub(crate) fn is_word_character(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

pub(super) fn word<'s, E: ParseError<&'s str>>(input: &'s str) -> IResult<&'s str, &'s str, E> {
    recognize((
        satisfy(|c| c.is_alphabetic() || c == '_'),
        take_while(is_word_character),
    ))
    .parse(input)
}

/// The word that `input` starts with, or nothing.
pub(crate) fn first_word(input: &str) -> &str {
    word::<()>(input).map_or("", |(_, word)| word)
}

/// Skips spaces and a comment, up to the end of the line.
pub(super) fn skip_blanks(input: &str) -> &str {
    let rest = input.trim_start_matches(|c: char| c != '\n' && c.is_whitespace());
    if rest.starts_with('#') {
        rest.trim_start_matches(|c| c != '\n')
    } else {
        rest
    }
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
    matches!(
        skip_blanks(input).chars().next(),
        None | Some('\n' | ';' | '}')
    )
}

pub(crate) fn begins_route(input: &str) -> bool {
    input
        .chars()
        .next()
        .is_some_and(|c| narrow(c).is_ascii_digit() || c.is_uppercase())
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Token {
    Comment,
    Text,
    Number,
    Keyword,
    Name,
    Opener,
    Closer,
    Other,
}

/// Cuts any text into tokens, for highlighting. It need not parse.
pub(crate) fn tokens(text: &str) -> impl Iterator<Item = (Token, &str)> {
    let mut rest = text;
    let mut begins_statement = true;
    std::iter::from_fn(move || {
        let (token, length) = first_token(rest, begins_statement)?;
        let (piece, after) = rest.split_at(length);
        begins_statement =
            matches!(piece, "\n" | ";" | "{") || begins_statement && piece.trim().is_empty();
        rest = after;
        Some((token, piece))
    })
}

fn first_token(text: &str, begins_statement: bool) -> Option<(Token, usize)> {
    let first = text.chars().next()?;
    let after_word = text.trim_start_matches(is_word_character);
    let word = &text[..text.len() - after_word.len()];
    let is_used_as_name = after_word.starts_with(['(', '[', '.'])
        || skip_blanks(after_word).starts_with(['=', '+', '*']);
    let is_keyword = match WordClass::of(word) {
        Some(WordClass::Statement | WordClass::Reserved) => true,
        Some(WordClass::Setting | WordClass::UnreservedStatement) => {
            begins_statement && !is_used_as_name
        }
        Some(WordClass::Joiner) => !begins_statement && !is_used_as_name,
        Some(WordClass::Choice) | None => false,
    };
    Some(match first {
        '#' => (Token::Comment, text.find('\n').unwrap_or(text.len())),
        '"' => (Token::Text, quoted_length(text)),
        '(' | '[' | '{' => (Token::Opener, 1),
        ')' | ']' | '}' => (Token::Closer, 1),
        '0'..='9' => (Token::Number, word.len()),
        _ if word.is_empty() => (Token::Other, first.len_utf8()),
        _ if is_keyword => (Token::Keyword, word.len()),
        _ => (Token::Name, word.len()),
    })
}

/// The length of the text that starts here, in any kind of quotes; at most the rest of its line.
pub(super) fn quoted_length(input: &str) -> usize {
    if let Some(inside) = input.strip_prefix("\"\"\"") {
        return inside.find("\"\"\"").map_or(input.len(), |end| end + 6);
    }
    let mut chars = input.char_indices();
    let closer = match chars.next() {
        Some((_, '“')) => '”',
        Some((_, '‘')) => '’',
        Some((_, '\'')) => '\'',
        _ => '"',
    };
    let mut escaped = false;
    for (at, c) in chars {
        if c == '\n' {
            return at;
        }
        if c == closer && !escaped {
            return at + c.len_utf8();
        }
        escaped = c == '\\' && !escaped;
    }
    input.len()
}
