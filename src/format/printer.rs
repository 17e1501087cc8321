//! Prints the tokens of a valid script with normalised whitespace and indentation. Brackets that
//! open on the same line share one level of indentation.

use crate::syntax::common_indent;
use crate::syntax::keyword::Keyword;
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

/// Computes the indentation of each line.
struct Indenter {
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
