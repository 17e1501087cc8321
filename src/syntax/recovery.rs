//! Error recovery. After a syntax error the parser skips to the next statement, so that one run
//! reports every error without follow-on errors.

use super::ast::{Block, Name, StatementKind};
use super::keyword::{Keyword, WordClass};
use super::parser::{ParseFailure, Parsed, Parser, syntax_error};
use super::problem;
use super::token::{
    TokenKind, at_end_of_statement, first_word, is_word_character, scan_token, skip_blanks,
    skip_lines,
};
use crate::report::diagnostic::Problem;
use crate::report::source::Span;
use nom::Err;

const ONE_PER_LINE: &str = "put each statement on its own line, or separate statements with `;`";

/// Whether the braces after `word` contain statements, which are worth checking even if the line
/// before them has an error. Some of these words come from other languages.
fn heads_a_block(word: &str) -> bool {
    use Keyword::{Def, Else, Explore, For, If, Move, Repeat, Walk, While, With};
    match Keyword::of(word) {
        Some(keyword) => matches!(
            keyword,
            If | Else | While | Repeat | For | Def | Walk | Explore | Move | With
        ),
        None => matches!(word, "elif" | "fn" | "function"),
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| !is_word_character(c))
}

impl<'s> Parser<'s> {
    /// Parses statements or settings up to a `}` or the end of the source. One with an error is
    /// reported and skipped.
    pub fn sequence<T>(
        &self,
        mut input: &'s str,
        item: fn(&Self, &'s str) -> Parsed<'s, T>,
        invalid: fn(Block<'s>, Span) -> T,
    ) -> (&'s str, Vec<T>) {
        let mut items = Vec::new();
        loop {
            input = skip_lines(input);
            if let Some(rest) = input.strip_prefix(';') {
                input = rest;
                continue;
            }
            if input.is_empty() || input.starts_with('}') {
                items.shrink_to_fit();
                return (input, items);
            }
            let ended = item(self, input).and_then(|(rest, parsed)| {
                items.push(parsed);
                match skip_blanks(rest).chars().next() {
                    _ if at_end_of_statement(rest) => Ok((rest, ())),
                    Some(closer @ (')' | ']')) => syntax_error(
                        rest,
                        problem::unmatched_closer(self.span_of_first(skip_blanks(rest), 1), closer),
                    ),
                    _ => self.expected(rest, "the end of the statement", ONE_PER_LINE),
                }
            });
            let (rest, recovered) = match ended {
                Ok((rest, ())) => {
                    input = rest;
                    continue;
                }
                Err(Err::Failure(ParseFailure::Recoverable { problem, rest })) => {
                    self.errors.borrow_mut().report(|| problem);
                    self.skip_statement(input, rest)
                }
                Err(Err::Failure(ParseFailure::Fatal(problem))) => {
                    (self.give_up(input, problem), Vec::new())
                }
                // Not expected, because every item parser reports its own errors. Skipping keeps
                // the loop from stalling.
                Err(_) => self.skip_statement(input, input),
            };
            items.push(invalid(recovered, self.span(input, rest)));
            input = rest;
        }
    }

    pub fn unknown(&self, input: &'s str, name: Name<'s>) -> Parsed<'s, StatementKind<'s>> {
        let (rest, _) = self.skip_statement(input, input);
        Ok((rest, StatementKind::Unknown(name)))
    }

    /// Skips everything from `start` on. Earlier code may depend on any word in the skipped part,
    /// so all are recorded.
    fn give_up(&self, start: &'s str, problem: Problem) -> &'s str {
        self.errors.borrow_mut().report(|| problem);
        self.is_aborted.set(true);
        self.maybe_defined.borrow_mut().extend(words(start));
        self.maybe_used.borrow_mut().extend(words(start));
        &start[start.len()..]
    }

    /// Skips the statement at `start`, whose error is at `error_at`. Returns the statements
    /// recovered from its blocks.
    fn skip_statement(&self, start: &'s str, error_at: &'s str) -> (&'s str, Block<'s>) {
        let has_statements = heads_a_block(first_word(start));
        let (mut braces, mut brackets) = (0_usize, 0_usize);
        let mut recovered = Vec::new();
        let mut rest = start;
        loop {
            rest = skip_blanks(rest);
            let past = rest.len() <= error_at.len() && braces == 0;
            let Some((kind, piece)) = scan_token(rest) else {
                return (rest, recovered);
            };
            let mut length = piece.len();
            match piece {
                "{" if past
                    && has_statements
                    && let Ok((after, block)) = self.block(rest) =>
                {
                    recovered.extend(block);
                    length = rest.len() - after.len();
                }
                "}" if past => return (rest, recovered),
                ";" if past && (brackets == 0 || !has_statements) => return (rest, recovered),
                "\n" if past && !self.continues(start, rest, brackets) => return (rest, recovered),
                "\n" => length = rest.len() - skip_lines(rest).len(),
                "{" => braces += 1,
                "}" => braces = braces.saturating_sub(1),
                "(" | "[" => brackets += 1,
                ")" | "]" => brackets = brackets.saturating_sub(1),
                _ => self.maybe_used.borrow_mut().extend(words(piece)),
            }
            if kind == TokenKind::Name && braces == 0 && rest.len() < start.len() {
                self.maybe_defined.borrow_mut().insert(piece);
            }
            rest = &rest[length..];
        }
    }

    /// Whether the line after `end` still belongs to the invalid statement at `start`.
    fn continues(&self, start: &'s str, end: &'s str, open_brackets: usize) -> bool {
        let next = skip_lines(end);
        let word = first_word(next);
        let first_line = start.split('\n').next().unwrap_or_default();
        let indented_block =
            first_line.ends_with(':') && self.indentation(next) > self.indentation(start);
        indented_block
            || matches!(word, "else" | "elif")
            || next.starts_with('{')
            || open_brackets > 0
                && !WordClass::Statement.contains(word)
                && self.indentation(next) > self.indentation(start)
            || open_brackets > 0 && next.starts_with([')', ']'])
    }

    /// The indentation of the line that contains `rest`. Only nearby bytes are searched, so that
    /// parsing one very long line takes linear time.
    pub fn indentation(&self, rest: &'s str) -> usize {
        let before = &self.text.as_bytes()[..self.offset(rest)];
        let near = &before[before.len().saturating_sub(200)..];
        let line = near
            .rsplit(|&byte| byte == b'\n')
            .next()
            .unwrap_or_default();
        line.iter()
            .take_while(|byte| byte.is_ascii_whitespace())
            .count()
    }
}
