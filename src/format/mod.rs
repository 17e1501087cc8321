//! The formatter behind `walk fmt` and the language server. It normalises the whitespace between
//! tokens, and never joins or splits lines.

mod printer;
mod problem;
mod range;

pub(crate) use range::format_range;

use crate::report::diagnostic::Problem;
use crate::report::source::{BYTE_ORDER_MARK, FileId, line_break, normalise};
use crate::syntax::ast::Script;
use crate::syntax::token::{Token, TokenKind};
use crate::syntax::{on_deep_stack, parse_with_tokens};

#[derive(Debug)]
pub(crate) enum FormatError {
    /// The script has errors. The caller gets them from the checker, which can suggest names for an
    /// unknown statement.
    DoesNotParse,
    Refused(Problem),
}

/// Formats the contents of a file, and keeps its style of line break.
pub(crate) fn format(saved: &str) -> Result<String, FormatError> {
    let text = normalise(saved);
    let original = ParsedText::new(&text);
    if !original.script.is_fully_parsed() {
        return Err(FormatError::DoesNotParse);
    }
    let mut formatted = printer::print(&text, &original.tokens).replace('\n', line_break(saved));
    if saved.starts_with(BYTE_ORDER_MARK) {
        formatted.insert(0, BYTE_ORDER_MARK);
    }
    if !original.is_equivalent_to(&normalise(&formatted)) {
        return Err(FormatError::Refused(problem::would_change(None)));
    }
    Ok(formatted)
}

pub(crate) struct ParsedText<'t> {
    text: &'t str,
    script: Script<'t>,
    tokens: Vec<Token>,
}

impl<'t> ParsedText<'t> {
    pub fn new(text: &'t str) -> ParsedText<'t> {
        let (script, notes) = parse_with_tokens(text, FileId::default(), None);
        ParsedText {
            text,
            script,
            tokens: notes.tokens,
        }
    }

    /// Whether both have the same AST and the same tokens. The tokens are needed because the AST
    /// omits comments and the text of routes.
    pub fn is_equivalent_to(&self, other: &str) -> bool {
        let other = ParsedText::new(other);
        other.script.is_fully_parsed()
            && on_deep_stack(|| self.script.statements == other.script.statements)
            && self.pieces().eq(other.pieces())
    }

    /// The tokens to compare. Multi-line strings are left out, because their indentation may change
    /// and the AST has their values.
    fn pieces(&self) -> impl Iterator<Item = (TokenKind, &str)> {
        let kept = self
            .tokens
            .iter()
            .filter(|token| token.kind != TokenKind::MultilineStr);
        kept.map(|token| (token.kind, &self.text[token.span.bytes()]))
    }
}
