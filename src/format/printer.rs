//! Prints the tokens of a valid script with normalised whitespace between them.

use super::indentation::Indenter;
use crate::syntax::common_indent;
use crate::syntax::token::{TRIPLE_QUOTE, Token, TokenKind};

const INDENT: &str = "  ";

pub(super) fn print(text: &str, tokens: &[Token]) -> String {
    let mut printed = String::with_capacity(text.len());
    let mut indenter = Indenter::new();
    let mut open_interpolations = 0_usize;
    let mut previous: Option<Token> = None;
    for &token in tokens {
        let piece = &text[token.span.bytes()];
        if let Some(previous) = previous {
            let gap = &text[previous.span.bytes().end..token.span.bytes().start];
            let breaks = gap.matches('\n').count();
            if open_interpolations > 0 || is_same_string(previous.kind, token.kind) {
                printed.push_str(gap);
            } else if breaks > 0 {
                indenter.begin_line(token.kind);
                printed.extend(["\n".repeat(breaks.min(2)), INDENT.repeat(indenter.depth)]);
            } else if token.kind == TokenKind::Comment && !gap.is_empty() {
                // Keep the gap, because the author may have aligned the comment with others.
                printed.push_str(gap);
            } else if has_space(
                &text[previous.span.bytes()],
                previous.kind,
                piece,
                token.kind,
            ) {
                printed.push(' ');
            }
        }
        match token.kind {
            TokenKind::InterpolationStart => open_interpolations += 1,
            TokenKind::InterpolationEnd => {
                open_interpolations = open_interpolations.saturating_sub(1)
            }
            _ => {}
        }
        if token.kind == TokenKind::MultilineStr && open_interpolations == 0 {
            print_multiline_string(&mut printed, piece, indenter.depth + 1);
        } else {
            printed.push_str(piece);
        }
        indenter.advance(token.kind, piece);
        previous = Some(token);
    }
    if previous.is_some() {
        printed.push('\n');
    }
    printed
}

/// Whether two adjacent tokens are parts of the same string literal.
fn is_same_string(left: TokenKind, right: TokenKind) -> bool {
    matches!(left, TokenKind::Escape | TokenKind::InterpolationEnd)
        || matches!(right, TokenKind::Escape | TokenKind::InterpolationStart)
}

fn has_space(left: &str, left_kind: TokenKind, right: &str, right_kind: TokenKind) -> bool {
    use TokenKind::{Closer, Comment, Dots, Opener, Prefix, Separator, SuffixOpener};
    match (left_kind, right_kind) {
        (_, Comment) => true,
        (Opener, Closer)
        | (_, Separator | SuffixOpener | Dots)
        | (Prefix | Dots | SuffixOpener, _) => false,
        (Opener, _) => left == "{",
        (_, Closer) => right == "}",
        _ => true,
    }
}

/// Re-indents all lines but the first by the same amount, which preserves the string's value.
fn print_multiline_string(printed: &mut String, piece: &str, depth: usize) {
    let body = piece.strip_suffix(TRIPLE_QUOTE).unwrap_or(piece);
    let margin = common_indent(body);
    let mut lines = body.split('\n').peekable();
    printed.extend(lines.next());
    while let Some(line) = lines.next() {
        printed.push('\n');
        let is_blank = line.trim().is_empty();
        if !is_blank || lines.peek().is_none() {
            printed.push_str(&INDENT.repeat(depth));
        }
        if !is_blank {
            printed.extend(line.chars().skip(margin));
        }
    }
    printed.push_str(TRIPLE_QUOTE);
}
