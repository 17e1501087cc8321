//! The parser's optional token log, which the editor features and the formatter use.
//!
//! Walk has no separate lexer, because the meaning of a word depends on its position. Instead the
//! parser can record each token that it accepts, and what it expected at the caret.

use super::keyword::Keyword;
use super::parser::Parser;
use super::token::{Token, TokenKind, scan_tokens};
use crate::report::source::{FileId, Span};

/// Something that the grammar allows at a position.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Expected {
    Keyword(Keyword),
    Statement,
    Setting,
    Value,
    Variable,
    Field,
    World,
    /// A name that is being declared.
    NewName,
}

#[derive(Default)]
pub(crate) struct TokenLog {
    /// The tokens in source order. Only whitespace lies between them.
    pub tokens: Vec<Token>,
    /// The start of the word that is being typed.
    caret: Option<usize>,
    pub expected: Vec<Expected>,
}

impl TokenLog {
    pub(super) fn new(caret: Option<usize>) -> TokenLog {
        TokenLog {
            caret,
            ..TokenLog::default()
        }
    }

    /// Adds tokens for the parts of `text` that the parser skipped.
    pub(super) fn fill_gaps(&mut self, text: &str, file: FileId) {
        let mut parsed = std::mem::take(&mut self.tokens).into_iter();
        let mut start = 0;
        loop {
            let next = parsed.next();
            let end = next.map_or(text.len(), |token| token.span.bytes().start);
            for (offset, kind, piece) in scan_tokens(&text[start..end]) {
                let span = Span::new(file, start + offset..start + offset + piece.len());
                self.tokens.push(Token { kind, span });
            }
            let Some(token) = next else { return };
            self.tokens.push(token);
            start = token.span.bytes().end;
        }
    }
}

impl<'s> Parser<'s> {
    /// Records a token. If the parser has backtracked, this replaces the tokens that it overlaps.
    pub fn log_token(&self, kind: TokenKind, span: Span) {
        let Some(notes) = self.token_log.as_ref().filter(|_| span.start < span.end) else {
            return;
        };
        let tokens = &mut notes.borrow_mut().tokens;
        while tokens.pop_if(|last| last.span.end > span.start).is_some() {}
        tokens.push(Token { kind, span });
    }

    /// Records the part of `span` that follows the last token.
    pub fn log_remainder(&self, kind: TokenKind, span: Span) {
        let last = |notes: &TokenLog| notes.tokens.last().map_or(0, |last| last.span.end);
        let logged_end = self
            .token_log
            .as_ref()
            .map_or(0, |notes| last(&notes.borrow()));
        let start = span.start.max(logged_end);
        self.log_token(kind, Span { start, ..span });
    }

    /// Records what the parser is about to look for, if `input` is at the caret.
    pub fn log_expected(&self, input: &'s str, wanted: Expected) {
        let Some(notes) = &self.token_log else { return };
        let mut notes = notes.borrow_mut();
        if notes
            .caret
            .is_some_and(|caret| caret == self.offset(self.skip(input)))
        {
            notes.expected.push(wanted);
        }
    }
}
