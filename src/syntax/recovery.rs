//! Going on after a syntax error, so that one run finds the others and adds no noise.

use super::ast::{Block, Name, StatementKind};
use super::keyword::{Keyword, WordClass};
use super::parser::{Miss, Parsed, Parser, mistake};
use super::problem;
use super::token::{
    at_end_of_statement, first_word, is_word_character, quoted_length, skip_blanks, skip_lines,
};
use crate::report::source::Span;
use nom::Err;

const ONE_A_LINE: &str = "put each statement on a line of its own, or a `;` between two";

/// Whether the braces after `word` hold statements, which are worth checking even under a broken
/// first line. Some such words come from other languages.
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

impl<'s> Parser<'s> {
    /// Statements or settings, up to a `}` or the end. One that is wrong is recorded and skipped.
    pub fn sequence<T>(
        &self,
        mut input: &'s str,
        item: fn(&Self, &'s str) -> Parsed<'s, T>,
        broken: fn(Block<'s>, Span) -> T,
    ) -> Parsed<'s, Vec<T>> {
        let mut items = Vec::new();
        loop {
            input = skip_lines(input);
            if let Some(rest) = input.strip_prefix(';') {
                input = rest;
                continue;
            }
            if input.is_empty() || input.starts_with('}') {
                items.shrink_to_fit();
                return Ok((input, items));
            }
            let ended = item(self, input).and_then(|(rest, parsed)| {
                items.push(parsed);
                match skip_blanks(rest).chars().next() {
                    _ if at_end_of_statement(rest) => Ok((rest, ())),
                    Some(closer @ (')' | ']')) => mistake(
                        rest,
                        problem::unopened(self.head(skip_blanks(rest), 1), closer),
                    ),
                    _ => self.expected(rest, "the end of the statement", ONE_A_LINE),
                }
            });
            input = match ended {
                Ok((rest, ())) => rest,
                Err(Err::Failure(Miss::Mistake { problem, rest })) => {
                    self.errors.borrow_mut().report(|| problem);
                    let (rest, blocks) = self.skip_statement(input, rest)?;
                    items.push(broken(blocks, self.head(input, 0)));
                    rest
                }
                Err(fatal) => return Err(fatal),
            };
        }
    }

    pub fn unknown(&self, input: &'s str, name: Name<'s>) -> Parsed<'s, StatementKind<'s>> {
        let (rest, _) = self.skip_statement(input, input)?;
        Ok((rest, StatementKind::Unknown(name)))
    }

    /// Skips the statement at `start`, which was understood up to `wrong`.
    fn skip_statement(&self, start: &'s str, wrong: &'s str) -> Parsed<'s, Block<'s>> {
        let holds_statements = heads_a_block(first_word(start));
        let (mut braces, mut brackets) = (0_usize, 0_usize);
        let mut saved = Vec::new();
        let mut rest = start;
        loop {
            rest = skip_blanks(rest);
            let past = rest.len() <= wrong.len() && braces == 0;
            let Some(next) = rest.chars().next() else {
                return Ok((rest, saved));
            };
            let word = first_word(rest);
            let mut length = next.len_utf8();
            match next {
                '{' if past && holds_statements => {
                    let (after, block) = self.block(rest)?;
                    saved.extend(block);
                    length = rest.len() - after.len();
                }
                '}' if past => return Ok((rest, saved)),
                ';' if past && (brackets == 0 || !holds_statements) => return Ok((rest, saved)),
                '\n' if past && !self.continues(start, rest, brackets) => return Ok((rest, saved)),
                '\n' => length = rest.len() - skip_lines(rest).len(),
                '{' => braces += 1,
                '}' => braces = braces.saturating_sub(1),
                '(' | '[' => brackets += 1,
                ')' | ']' => brackets = brackets.saturating_sub(1),
                '"' | '\'' | '“' | '‘' => length = quoted_length(rest),
                '/' if rest.starts_with("//") => length = rest.find('\n').unwrap_or(rest.len()),
                '/' if rest.starts_with("/*") => {
                    length = rest.find("*/").map_or(rest.len(), |end| end + 2)
                }
                _ if !word.is_empty() => {
                    if braces == 0 && rest.len() < start.len() {
                        self.doubtful.borrow_mut().insert(word);
                    }
                    length = word.len();
                }
                _ => {
                    length =
                        length.max(rest.len() - rest.trim_start_matches(is_word_character).len())
                }
            }
            rest = &rest[length..];
        }
    }

    /// Whether the line after `end` still belongs to the broken statement at `start`.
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
                && !WordClass::Statement.holds(word)
                && self.indentation(next) > self.indentation(start)
            || open_brackets > 0 && next.starts_with([')', ']'])
    }

    /// The indentation of the line that `rest` is in. Only its neighbourhood is searched, so that
    /// a script on one long line stays linear.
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
