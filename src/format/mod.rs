//! The formatter. It sets the white space between the parser's own tokens, and keeps each line.

mod indentation;
mod printer;
mod problem;

use crate::report::diagnostic::Problem;
use crate::report::source::{BYTE_ORDER_MARK, FileId, line_break, tidy};
use crate::syntax::token::{Token, TokenKind};
use crate::syntax::{on_deep_stack, parse_with_notes};

#[derive(Debug)]
pub(crate) enum Unformatted {
    /// The checker says why, because what an unknown statement should be depends on the names.
    DoesNotParse,
    Refused(Problem),
}

/// `saved` in the one style, with its own sort of line break.
pub(crate) fn format(saved: &str) -> Result<String, Unformatted> {
    let text = tidy(saved);
    let (script, notes) = parse_with_notes(&text, FileId::default(), None);
    if !script.is_understood() {
        return Err(Unformatted::DoesNotParse);
    }
    let mut formatted = printer::print(&text, &notes.tokens).replace('\n', line_break(saved));
    if saved.starts_with(BYTE_ORDER_MARK) {
        formatted.insert(0, BYTE_ORDER_MARK);
    }
    if !says_the_same(&text, &tidy(&formatted)) {
        return Err(Unformatted::Refused(problem::would_change(None)));
    }
    Ok(formatted)
}

/// Whether both have the same tree and the same tokens. The tree has no comments, and no routes.
pub(crate) fn says_the_same(text: &str, other: &str) -> bool {
    let (script, notes) = parse_with_notes(text, FileId::default(), None);
    let (other_script, other_notes) = parse_with_notes(other, FileId::default(), None);
    other_script.is_understood()
        && on_deep_stack(|| script.statements == other_script.statements)
        && pieces(text, &notes.tokens).eq(pieces(other, &other_notes.tokens))
}

/// A long text is left out, because its indentation may change. The tree has its value.
fn pieces<'t>(text: &'t str, tokens: &[Token]) -> impl Iterator<Item = (TokenKind, &'t str)> {
    let kept = tokens
        .iter()
        .filter(|token| token.kind != TokenKind::LongText);
    kept.map(|token| (token.kind, &text[token.span.bytes()]))
}
