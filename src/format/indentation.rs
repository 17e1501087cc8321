//! Computes the indentation of each line for the formatter. Brackets that open on the same line
//! share one level.

use crate::syntax::keyword::Keyword;
use crate::syntax::token::TokenKind;

/// An open bracket, or the script itself.
#[derive(Clone, Copy)]
struct Level {
    /// Whether it contains statements or settings, rather than the items of a list.
    is_block: bool,
    /// The depth of its closing bracket, of the lines inside it, and of its latest statement.
    outer: usize,
    inner: usize,
    statement: usize,
}

pub(super) struct Indenter {
    level: Level,
    enclosing: Vec<Level>,
    /// The depth of the current line.
    pub depth: usize,
    /// Whether the last token needs more after it, so that a new line continues the statement.
    is_continued: bool,
}

impl Indenter {
    pub fn new() -> Indenter {
        Indenter {
            level: Level {
                is_block: true,
                outer: 0,
                inner: 0,
                statement: 0,
            },
            enclosing: Vec::new(),
            depth: 0,
            is_continued: false,
        }
    }

    pub fn begin_line(&mut self, first: TokenKind) {
        self.depth = if first == TokenKind::Closer {
            self.level.outer
        } else if self.is_continued && self.level.is_block {
            self.level.statement + 1
        } else {
            self.level.statement = self.level.inner;
            self.level.inner
        };
    }

    pub fn advance(&mut self, kind: TokenKind, piece: &str) {
        match kind {
            TokenKind::Comment => return,
            TokenKind::Opener | TokenKind::SuffixOpener => self.open(piece == "{"),
            TokenKind::Closer => self.level = self.enclosing.pop().unwrap_or(self.level),
            _ => {}
        }
        let joins = matches!(
            Keyword::of(piece),
            Some(Keyword::And | Keyword::Or | Keyword::In)
        );
        self.is_continued = match kind {
            TokenKind::Operator => true,
            TokenKind::Separator => piece == ",",
            TokenKind::Keyword => joins,
            _ => false,
        };
    }

    fn open(&mut self, is_block: bool) {
        // A block lines up with the start of its statement, even if it opens on a continuation
        // line.
        let outer = if is_block {
            self.level.statement
        } else {
            self.depth
        };
        self.enclosing.push(self.level);
        self.level = Level {
            is_block,
            outer,
            inner: outer + 1,
            statement: outer,
        };
    }
}
