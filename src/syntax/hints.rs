//! Syntax errors for code that is written as in another language, each with a quick fix. The
//! `foreign` module has the tables of operators and words.

use super::ast::{Expr, Name};
use super::keyword::Keyword;
use super::parser::{ParseFailure, Parsed, Parser, syntax_error};
use super::token::{at_end_of_statement, closing_quote, first_word, foreign_string, skip_blanks};
use super::{foreign, problem};
use crate::report::diagnostic::Problem;
use crate::report::source::Span;
use nom::multi::separated_list1;
use nom::{Err, Parser as _};

const QUOTES: &str = "strings use straight double quotes: \"like this\"";
pub(super) const PATTERN: &str = "to destructure a list, put the names in brackets: `[a, b]`";
pub(super) const GROUP: &str =
    "parentheses group a single value; `print a, b` needs none, and a list is written `[a, b]`";

/// Adds a quick fix to the error in `parsed`.
pub(super) fn with_quick_fix<T>(
    parsed: Parsed<'_, T>,
    span: Span,
    text: impl Into<Option<String>>,
) -> Parsed<'_, T> {
    match parsed {
        Err(Err::Failure(ParseFailure::Recoverable { problem, rest })) => {
            syntax_error(rest, problem.with_fix(span, text))
        }
        other => other,
    }
}

/// The error for a word from another language that is used without arguments.
pub(crate) fn foreign_word(Name { text, span }: Name) -> Option<Problem> {
    let hint = foreign::word(text)?;
    Some(problem::foreign_syntax(span, text, hint.help).with_fix(span, hint.replacement(&[])))
}

impl<'s> Parser<'s> {
    /// The error for the foreign quote, operator or word that `input` starts with.
    pub fn foreign_syntax(&self, input: &'s str) -> Option<Problem> {
        self.foreign_quote(input)
            .or_else(|| self.foreign_operator(input))
            .or_else(|| {
                let text = first_word(input);
                let span = self.span_of_first(input, text.len());
                foreign_word(Name { text, span })
            })
    }

    fn foreign_quote(&self, input: &'s str) -> Option<Problem> {
        let opener = input.chars().next()?;
        let closer = closing_quote(opener)?;
        let problem =
            problem::foreign_syntax(self.span_of_first(input, opener.len_utf8()), opener, QUOTES);
        let Some(quoted) = foreign_string(input) else {
            return Some(problem);
        };
        let inside = &quoted[opener.len_utf8()..quoted.len() - closer.len_utf8()];
        let escaped = inside
            .replace("\\'", "'")
            .replace("\\\"", "\"")
            .replace('"', "\\\"");
        let plain = format!("\"{}\"", escaped.replace('{', "\\{"));
        Some(problem.with_fix(self.span_of_first(input, quoted.len()), plain))
    }

    fn foreign_operator(&self, input: &'s str) -> Option<Problem> {
        let (sign, hint) = foreign::operator(input)?;
        let span = self.span_of_first(input, sign.len());
        let before = &self.text[..self.offset(input)];
        let line_so_far = before.trim_end_matches([' ', '\t']);
        let begins_line = line_so_far.is_empty() || line_so_far.ends_with('\n');
        let mut problem = problem::foreign_syntax(span, sign, hint.help);
        // `//` at the start of a line is a comment, not a division.
        for mut replacement in hint
            .replacements
            .iter()
            .copied()
            .filter(|&replacement| !begins_line || replacement != "/")
        {
            if before.ends_with([' ', '\n', '(', '[']) {
                replacement = replacement.trim_start();
            }
            if input[sign.len()..].starts_with([' ', '\n']) {
                replacement = replacement.trim_end();
            }
            problem = problem.with_fix(span, replacement.to_owned());
        }
        Some(problem)
    }

    /// The error for `x := 1`, `x /= 2` or any other foreign operator after `target`.
    pub fn foreign_assignment<T>(&self, target: Span, input: &'s str, help: &str) -> Parsed<'s, T> {
        let error = self.expected(input, "`=`", help);
        let name = &self.text[target.bytes()];
        match skip_blanks(input).split_at_checked(2) {
            Some((":=", rest)) => with_quick_fix(
                error,
                target.to(self.span_of_first(rest, 0)),
                format!("let {name} ="),
            ),
            Some((sign @ ("/=" | "%="), rest)) if let Ok((_, value)) = self.expression(rest) => {
                let (operator, written) = (&sign[..1], &self.text[value.span.bytes()]);
                let fixed = if written.chars().all(char::is_alphanumeric) {
                    format!("{name} = {name} {operator} {written}")
                } else {
                    format!("{name} = {name} {operator} ({written})")
                };
                with_quick_fix(error, target.to(value.span), fixed)
            }
            _ => error,
        }
    }

    /// The error for `a, b = b, a`, if `input` starts with that.
    pub fn bare_list_assignment(&self, input: &'s str) -> Option<(&'s str, Problem)> {
        let listed = |input, item: fn(&Self, &'s str) -> Parsed<'s, Expr<'s>>| {
            let mut items = separated_list1(self.symbol(","), |input| item(self, input));
            let (rest, items) = items.parse(input).ok()?;
            let written = &self.text[items.first()?.span.to(items.last()?.span).bytes()];
            let is_list = items.len() > 1;
            Some((
                rest,
                if is_list {
                    format!("[{written}]")
                } else {
                    written.to_owned()
                },
            ))
        };
        let (after_targets, targets) = listed(input, Self::postfix)?;
        let (rest, _) = self.symbol("=")(after_targets).ok()?;
        let (rest, values) = listed(rest, Self::expression)?;
        let fixed = format!("{targets} = {values}");
        let problem = problem::missing_list_brackets(self.span(input, after_targets), &fixed);
        Some((rest, problem.with_fix(self.span(input, rest), fixed)))
    }

    /// The error for `let a, b` and `for a, b`. The pattern is at `start`, and its first comma at
    /// `input`.
    pub fn bare_pattern<T>(&self, start: &'s str, input: &'s str, what: &str) -> Parsed<'s, T> {
        let (start, error) = (self.skip(start), self.expected(input, what, PATTERN));
        match separated_list1(self.symbol(","), |input| self.word(input)).parse(start) {
            Ok((rest, _)) => {
                let names = self.span(start, rest);
                with_quick_fix(error, names, format!("[{}]", &self.text[names.bytes()]))
            }
            Err(_) => error,
        }
    }

    /// The error for `(a, b)`, which opens at `start` and has its first comma at `input`.
    pub fn tuple<T>(&self, start: &'s str, input: &'s str) -> Parsed<'s, T> {
        let error = self.expected(input, "`)`", GROUP);
        let others = |input| self.separated(input, |item| self.expression(item));
        let Ok((rest, _)) = (self.symbol(","), others, self.symbol(")")).parse(input) else {
            return error;
        };
        let span = self.span(start, rest);
        let items = &start[1..span.bytes().len() - 1];
        let before = &self.text[..self.offset(start)];
        let is_printed = before.trim_end().ends_with(Keyword::Print.text());
        if is_printed && at_end_of_statement(rest) {
            let space = if before.ends_with(' ') { "" } else { " " };
            with_quick_fix(error, span, format!("{space}{}", items.trim()))
        } else {
            with_quick_fix(error, span, format!("[{items}]"))
        }
    }

    /// The error for a Python-style block whose colon is at `input`. The block is the rest of the
    /// line, or else the lines that are indented further.
    pub fn colon_block<T>(&self, input: &'s str, help: &str) -> Parsed<'s, T> {
        let error = self.expected(input, "`{`", help);
        // The fix is as long as the block, so skip it for an error that will only be counted.
        if self.errors.borrow().is_full() {
            return error;
        }
        let after = &skip_blanks(input)[1..];
        let margin = self.indentation(input);
        let mut lines = after.split('\n');
        let first = lines.next().unwrap_or_default();
        let mut length = first.len();
        let fixed = if skip_blanks(first).is_empty() {
            let is_inside =
                |line: &&str| line.is_empty() || line.len() - line.trim_start().len() > margin;
            length += lines
                .take_while(is_inside)
                .map(|line| line.len() + 1)
                .sum::<usize>();
            length = after[..length].trim_end().len();
            format!(" {{{}\n{:margin$}}}", &after[..length], "")
        } else if first.contains('#') {
            format!(" {{{first}\n{:margin$}}}", "")
        } else {
            format!(" {{ {} }}", first.trim())
        };
        with_quick_fix(error, self.span(input, &after[length..]), fixed)
    }
}
