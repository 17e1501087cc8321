//! The parser's entry points, its state and its basic combinators. The other modules of `syntax`
//! add the methods for each part of the grammar.

use super::ast::{Expr, Name, Script};
use super::keyword::{Keyword, is_reserved};
use super::problem;
use super::token::{TokenKind, first_word, is_word_character, skip_blanks, skip_lines, word};
use super::token_log::{Expected, TokenLog};
use crate::report::diagnostic::{Diagnostics, Problem};
use crate::report::source::{FileId, Span, shorten};
use crate::report::text::quote_token;
use nom::bytes::complete::tag;
use nom::combinator::verify;
use nom::error::{ErrorKind, ParseError};
use nom::{Err, IResult, Parser as _};
use rustc_hash::FxHashSet;
use std::cell::{Cell, RefCell};

const MAX_NESTING: usize = 200;
/// The native stack size needed to parse, check and compile a script that is nested to the limit.
const STACK_FOR_MAX_NESTING: usize = 4 << 20;

/// An opening and a closing bracket, and the token kind of the opening one.
#[derive(Clone, Copy)]
pub(super) struct Brackets(&'static str, pub &'static str, TokenKind);

impl Brackets {
    pub const GROUP: Brackets = Brackets("(", ")", TokenKind::Opener);
    pub const LIST: Brackets = Brackets("[", "]", TokenKind::Opener);
    pub const BRANCH: Brackets = Brackets("{", "}", TokenKind::Opener);
    pub const CALL: Brackets = Brackets("(", ")", TokenKind::SuffixOpener);
    pub const INDEX: Brackets = Brackets("[", "]", TokenKind::SuffixOpener);
}

pub(super) enum ParseFailure<'s> {
    /// This alternative does not match, but another may.
    NoMatch,
    /// The statement has an error at `rest`. Parsing resumes at the next statement.
    Recoverable { problem: Problem, rest: &'s str },
    /// Parsing cannot resume after this error.
    Fatal(Problem),
}

impl<'s> ParseError<&'s str> for ParseFailure<'s> {
    fn from_error_kind(_: &'s str, _: ErrorKind) -> Self {
        ParseFailure::NoMatch
    }

    fn append(_: &'s str, _: ErrorKind, other: Self) -> Self {
        other
    }
}

pub(super) type Parsed<'s, T> = IResult<&'s str, T, ParseFailure<'s>>;

pub(super) fn syntax_error<T>(rest: &str, problem: Problem) -> Parsed<'_, T> {
    Err(Err::Failure(ParseFailure::Recoverable { problem, rest }))
}

/// How whitespace is treated at the current position.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Spacing {
    /// A line break ends the statement.
    #[default]
    Statement,
    /// A line break is ordinary whitespace.
    Brackets,
    /// Two expressions stand side by side, as in `wall CELLS SIDE`, so `a (b)` is not a call.
    Juxtaposed,
}

#[derive(Default)]
pub(super) struct Parser<'s> {
    pub text: &'s str,
    file: FileId,
    depth: Cell<usize>,
    pub spacing: Cell<Spacing>,
    /// This and the next four become the fields of the same names in `ast::Script`, which explains
    /// them.
    pub errors: RefCell<Diagnostics>,
    pub maybe_defined: RefCell<FxHashSet<&'s str>>,
    pub maybe_used: RefCell<FxHashSet<&'s str>>,
    pub unclosed_block: Cell<Option<Span>>,
    pub unfinished: Cell<bool>,
    /// Whether a fatal error made the parser skip the rest of the source.
    pub is_aborted: Cell<bool>,
    pub token_log: Option<RefCell<TokenLog>>,
    /// The first `{` whose `}` is indented less than it is. If a `}` is missing, this is probably
    /// the block that lacks it.
    pub misaligned: Cell<Option<Span>>,
}

/// Runs `work` with enough stack to recurse through any AST.
pub(crate) fn on_deep_stack<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(STACK_FOR_MAX_NESTING, 2 * STACK_FOR_MAX_NESTING, work)
}

/// Parses a script. Statements with errors are skipped, and the errors are returned in the
/// `Script`.
pub(crate) fn parse_script(text: &str, file: FileId) -> Script<'_> {
    let parser = Parser {
        text,
        file,
        ..Parser::default()
    };
    parser.script()
}

/// Like [`parse_script`], but also returns the tokens and what the grammar expects at `caret`.
pub(crate) fn parse_with_tokens(
    text: &str,
    file: FileId,
    caret: Option<usize>,
) -> (Script<'_>, TokenLog) {
    let parser = Parser {
        text,
        file,
        token_log: Some(TokenLog::new(caret).into()),
        ..Parser::default()
    };
    let script = on_deep_stack(|| parser.script());
    let mut notes = parser.token_log.unwrap_or_default().into_inner();
    notes.fill_gaps(text, file);
    (script, notes)
}

/// Whether more lines could complete `text`, as a script or as an expression.
pub(crate) fn is_unfinished(text: &str) -> bool {
    let as_expression = Parser {
        text,
        ..Parser::default()
    };
    // An `if` without `else` is a complete statement, although it is not a complete expression.
    let lacks_operand = first_word(text) != Keyword::If.text()
        && as_expression.expression(skip_lines(text)).is_err()
        && as_expression.unfinished.get();
    lacks_operand || parse_script(text, FileId::default()).unfinished
}

/// Whether `text` is a script or an expression without a syntax error.
pub(crate) fn is_well_formed(text: &str) -> bool {
    parse_script(text, FileId::default()).errors.is_empty()
        || parse_expression(text, FileId::default()).is_some()
}

/// Parses `text` as a single expression.
pub(crate) fn parse_expression(text: &str, file: FileId) -> Option<Expr<'_>> {
    let parser = Parser {
        text,
        file,
        ..Parser::default()
    };
    let (rest, expression) = parser.expression(skip_lines(text)).ok()?;
    skip_lines(rest).is_empty().then_some(expression)
}

impl<'s> Parser<'s> {
    fn script(&self) -> Script<'s> {
        Script {
            statements: self.top_level(),
            errors: self.errors.take(),
            maybe_defined: self.maybe_defined.take(),
            maybe_used: self.maybe_used.take(),
            unclosed_block: self.unclosed_block.get(),
            unfinished: self.unfinished.get(),
        }
    }

    pub fn offset(&self, rest: &str) -> usize {
        self.text.len() - rest.len()
    }

    pub fn span(&self, from: &str, to: &str) -> Span {
        Span::new(self.file, self.offset(from)..self.offset(to))
    }

    /// The span of the first `length` bytes of `rest`.
    pub fn span_of_first(&self, rest: &str, length: usize) -> Span {
        Span::new(self.file, self.offset(rest)..self.offset(rest) + length)
    }

    pub fn skip(&self, input: &'s str) -> &'s str {
        if self.spacing.get() == Spacing::Brackets {
            skip_lines(input)
        } else {
            skip_blanks(input)
        }
    }

    pub fn symbol(&self, symbol: &'static str) -> impl Fn(&'s str) -> Parsed<'s, &'s str> {
        move |input| {
            let start = self.skip(input);
            let parsed = tag(symbol).parse(start)?;
            if let Some(first) = symbol.chars().next() {
                self.log_token(
                    TokenKind::of(first),
                    self.span_of_first(start, symbol.len()),
                );
            }
            Ok(parsed)
        }
    }

    pub fn keyword(&self, keyword: Keyword) -> impl Fn(&'s str) -> Parsed<'s, &'s str> {
        move |input| {
            let start = self.skip(input);
            self.log_expected(start, Expected::Keyword(keyword));
            let (rest, found) = verify(word, |found: &str| found == keyword.text()).parse(start)?;
            self.log_token(TokenKind::Keyword, self.span(start, rest));
            Ok((rest, found))
        }
    }

    pub fn word(&self, input: &'s str) -> Parsed<'s, Name<'s>> {
        let start = self.skip(input);
        let (rest, text) = word(start)?;
        let span = self.span(start, rest);
        self.log_token(TokenKind::of_word(text), span);
        Ok((rest, Name { text, span }))
    }

    /// Parses a name, which must not be a reserved word.
    pub fn name(&self, input: &'s str, expected: Expected, help: &str) -> Parsed<'s, Name<'s>> {
        self.log_expected(input, expected);
        let (rest, name) = self.require(input, |input| self.word(input), "a name", help)?;
        if is_reserved(name.text) {
            return syntax_error(rest, problem::reserved(name.span, name.text));
        }
        Ok((rest, name))
    }

    /// Runs `parser`, and reports "expected `what`" if it does not match. This is like nom's `cut`.
    pub fn require<T>(
        &self,
        input: &'s str,
        mut parser: impl nom::Parser<&'s str, Output = T, Error = ParseFailure<'s>>,
        what: &str,
        help: &str,
    ) -> Parsed<'s, T> {
        match parser.parse(input) {
            Err(Err::Error(_)) => self.expected(input, what, help),
            parsed => parsed,
        }
    }

    pub fn expected<T>(&self, input: &'s str, what: &str, help: &str) -> Parsed<'s, T> {
        let rest = self.skip(input);
        if let Some(problem) = self.foreign_syntax(rest) {
            return syntax_error(rest, problem);
        }
        let (span, found) = match rest.chars().next() {
            None | Some('\n') => {
                self.unfinished
                    .set(self.unfinished.get() || rest.is_empty() && self.depth.get() > 0);
                let before = self.text[..self.offset(input)].trim_end();
                let last = before.floor_char_boundary(before.len().saturating_sub(1));
                (
                    Span::new(self.file, last..before.len()),
                    "the end of the line".to_owned(),
                )
            }
            Some(first) => {
                let length = rest.len() - rest.trim_start_matches(is_word_character).len();
                let token = &rest[..length.max(first.len_utf8())];
                (
                    self.span_of_first(rest, token.len()),
                    quote_token(&shorten(token, 40)),
                )
            }
        };
        syntax_error(input, problem::expected(span, what, found, help))
    }

    pub fn with_spacing<T>(&self, spacing: Spacing, parser: impl FnOnce() -> T) -> T {
        let outer = self.spacing.replace(spacing);
        let parsed = parser();
        self.spacing.set(outer);
        parsed
    }

    /// Runs `parser` one nesting level deeper. All recursion goes through here, so that it is
    /// bounded.
    pub fn nested<T>(&self, opener: Span, parser: impl FnOnce() -> Parsed<'s, T>) -> Parsed<'s, T> {
        if self.depth.get() == MAX_NESTING {
            return Err(Err::Failure(ParseFailure::Fatal(problem::too_nested(
                opener,
                MAX_NESTING,
            ))));
        }
        self.depth.set(self.depth.get() + 1);
        let parsed = parser();
        self.depth.set(self.depth.get() - 1);
        parsed
    }

    /// Runs `parser` between a pair of brackets, where line breaks are allowed.
    pub fn bracketed<T>(
        &self,
        input: &'s str,
        Brackets(opener, closer, kind): Brackets,
        help: &str,
        parser: impl FnOnce(&'s str) -> Parsed<'s, T>,
    ) -> Parsed<'s, T> {
        let (inside, _) = self.symbol(opener)(input)?;
        let opened = self.span_of_first(self.skip(input), 1);
        self.log_token(kind, opened);
        let unclosed = |rest| {
            self.unfinished
                .set(self.unfinished.get() || skip_lines(rest).is_empty());
            syntax_error(rest, problem::unclosed(opened, opener, closer))
        };
        if skip_lines(inside).is_empty() {
            return unclosed(inside);
        }
        self.nested(opened, || {
            self.with_spacing(Spacing::Brackets, || {
                let (rest, parsed) = parser(inside)?;
                match self.symbol(closer)(rest) {
                    Ok((rest, _)) => Ok((rest, parsed)),
                    Err(_)
                        if matches!(skip_blanks(rest).chars().next(), None | Some('\n' | ';')) =>
                    {
                        unclosed(rest)
                    }
                    Err(_) => self.expected(rest, &format!("`{closer}`"), help),
                }
            })
        })
    }

    /// Parses comma-separated items up to a closing bracket. A trailing comma is allowed.
    pub fn separated<T>(
        &self,
        mut rest: &'s str,
        item: impl Fn(&'s str) -> Parsed<'s, T>,
    ) -> Parsed<'s, Vec<T>> {
        let mut items = Vec::new();
        while !matches!(self.skip(rest).chars().next(), None | Some(')' | ']')) {
            let (after, parsed) = item(rest)?;
            items.push(parsed);
            match self.symbol(",")(after) {
                Ok((next, _)) => rest = next,
                Err(_) => return Ok((after, items)),
            }
        }
        Ok((rest, items))
    }
}
