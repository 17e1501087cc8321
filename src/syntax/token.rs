//! Token kinds, and the lexical helpers for words, whitespace and quotes.

use super::keyword::is_reserved;
use crate::report::source::Span;
use crate::report::text::from_full_width;
use nom::bytes::complete::take_while;
use nom::character::complete::satisfy;
use nom::combinator::recognize;
use nom::error::ParseError;
use nom::{IResult, Parser};

/// Opening and closing quotes of other languages.
const QUOTES: [(char, char); 10] = [
    ('\'', '\''),
    ('`', '`'),
    ('‘', '’'),
    ('’', '’'),
    ('“', '”'),
    ('”', '”'),
    ('„', '“'),
    ('«', '»'),
    ('»', '«'),
    ('「', '」'),
];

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

/// The word that `input` starts with, or an empty string.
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

/// Skips spaces, comments and line breaks.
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
        .is_some_and(|c| from_full_width(c).is_ascii_digit() || c.is_uppercase())
}

pub(crate) const TRIPLE_QUOTE: &str = "\"\"\"";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TokenKind {
    Comment,
    /// A string literal, or the part of one between its escapes and interpolations.
    Str,
    Escape,
    /// The `{` of an interpolation.
    InterpolationStart,
    InterpolationEnd,
    /// A string in triple quotes.
    MultilineStr,
    Number,
    Route,
    Keyword,
    Name,
    Field,
    /// A binary operator, or a symbol that Walk does not have.
    Operator,
    /// A unary minus.
    Prefix,
    /// The dot before a field, or those of a range.
    Dots,
    /// `,` or `;`.
    Separator,
    Opener,
    /// The opening bracket of a call or an index, which attaches to the expression before it.
    SuffixOpener,
    Closer,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token {
    pub kind: TokenKind,
    pub span: Span,
}

impl TokenKind {
    /// The kind of a punctuation token, from its first character.
    pub(super) fn of(first: char) -> TokenKind {
        match first {
            '(' | '[' | '{' => TokenKind::Opener,
            ')' | ']' | '}' => TokenKind::Closer,
            ',' | ';' => TokenKind::Separator,
            '.' => TokenKind::Dots,
            _ => TokenKind::Operator,
        }
    }

    pub(super) fn of_word(word: &str) -> TokenKind {
        if is_reserved(word) {
            TokenKind::Keyword
        } else {
            TokenKind::Name
        }
    }
}

/// Scans the first token of `text` without any context. This is used for what the parser skips:
/// comments, and the rest of an invalid statement.
pub(super) fn scan_token(text: &str) -> Option<(TokenKind, &str)> {
    let first = text.chars().next()?;
    let word = &text[..text.len() - text.trim_start_matches(is_word_character).len()];
    let up_to = |end: &str| text.find(end).unwrap_or(text.len());
    let (kind, length) = match first {
        _ if first == '#' || text.starts_with("//") => (TokenKind::Comment, up_to("\n")),
        _ if text.starts_with("/*") => (TokenKind::Comment, text.len().min(up_to("*/") + 2)),
        _ if text.starts_with(TRIPLE_QUOTE) => (TokenKind::MultilineStr, quoted_length(text)),
        '"' => (TokenKind::Str, quoted_length(text)),
        _ if let Some(quoted) = foreign_string(text) => (TokenKind::Str, quoted.len()),
        _ if word.is_empty() => (TokenKind::of(first), first.len_utf8()),
        _ if first_word(word).is_empty() => (TokenKind::Number, word.len()),
        _ => (TokenKind::of_word(word), word.len()),
    };
    Some((kind, &text[..length]))
}

/// Scans all the tokens of `text`, with their offsets.
pub(crate) fn scan_tokens(text: &str) -> impl Iterator<Item = (usize, TokenKind, &str)> {
    let mut rest = text;
    std::iter::from_fn(move || {
        let start = rest.trim_start();
        let (kind, piece) = scan_token(start)?;
        rest = &start[piece.len()..];
        Some((text.len() - start.len(), kind, piece))
    })
}

/// The closing quote that matches the foreign quote `opener`.
pub(super) fn closing_quote(opener: char) -> Option<char> {
    let pair = QUOTES.iter().find(|pair| pair.0 == opener);
    pair.map(|pair| pair.1)
}

/// The string in foreign quotes that `input` starts with, if it closes nearby. A lone quote is more
/// likely a typo, and should not hide the rest of its line.
pub(super) fn foreign_string(input: &str) -> Option<&str> {
    const NEARBY: usize = 500;
    let opener = input.chars().next()?;
    let closer = closing_quote(opener)?;
    let quoted = &input[..quoted_length(&input[..input.floor_char_boundary(NEARBY)])];
    quoted[opener.len_utf8()..]
        .ends_with(closer)
        .then_some(quoted)
}

/// The length of the quoted string at the start of `input`. An unclosed single-line string ends
/// with its line.
pub(super) fn quoted_length(input: &str) -> usize {
    if let Some(inside) = input.strip_prefix(TRIPLE_QUOTE) {
        let end = inside.find(TRIPLE_QUOTE);
        return end.map_or(input.len(), |end| end + 2 * TRIPLE_QUOTE.len());
    }
    let mut chars = input.char_indices();
    let opener = chars.next().map(|(_, opener)| opener);
    let closer = opener.and_then(closing_quote).unwrap_or('"');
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
