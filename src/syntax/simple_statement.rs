//! Parses the statements that do not start with a reserved word: calls, assignments and bare
//! routes.

use super::ast::{Arithmetic, ExprKind, StatementKind};
use super::keyword::WordClass;
use super::parser::{ParseFailure, Parsed, Parser, syntax_error};
use super::token::{TokenKind, begins_route, first_word, skip_blanks};
use super::{foreign, problem};
use nom::branch::alt;
use nom::bytes::complete::{tag, take_till};
use nom::combinator::{not, value};
use nom::sequence::terminated;
use nom::{Err, Parser as _};

const STATEMENT: &str = "a statement starts with a keyword, a name or a route such as `5R1`";

impl<'s> Parser<'s> {
    pub fn simple_statement(&self, input: &'s str) -> Parsed<'s, StatementKind<'s>> {
        let Ok((after_name, name)) = self.word(input) else {
            return match input.chars().next() {
                _ if begins_route(input) => self.route(input),
                Some('[' | '(') => self.bracketed_assignment(input),
                Some('"' | '-') if foreign::operator(input).is_none() => self.unused_value(input),
                Some(closer @ (')' | ']')) => syntax_error(
                    input,
                    problem::unmatched_closer(self.span_of_first(input, 1), closer),
                ),
                _ => self.expected(input, "a statement", STATEMENT),
            };
        };
        if let Some(statement) = self.unreserved_statement(input, name, after_name) {
            return statement;
        }
        let (rest, target) = match self.postfix(input) {
            Err(Err::Failure(ParseFailure::Recoverable { .. }))
                if begins_route(input) && !after_name.starts_with('(') =>
            {
                return self.route(input);
            }
            parsed => parsed?,
        };
        if let Ok((rest, operator)) = self.assignment_operator(rest) {
            let (rest, value) = self.boxed_expression(rest)?;
            return Ok((
                rest,
                StatementKind::Assign(Box::new(target), operator, value),
            ));
        }
        let next = skip_blanks(rest);
        let operator_follows =
            next.starts_with(['+', '*', '/', '%', '<', '>', '=', '!']) || next.starts_with("- ");
        match target.kind {
            ExprKind::Call(..) if !operator_follows => {
                Ok((rest, StatementKind::Call(Box::new(target))))
            }
            _ if begins_route(input) && !after_name.starts_with('(') => self.route(input),
            ExprKind::Method(..) if !operator_follows => {
                Ok((rest, StatementKind::Call(Box::new(target))))
            }
            _ if foreign::operator(next).is_some() => {
                self.foreign_assignment(target.span, rest, STATEMENT)
            }
            _ if next.starts_with(',')
                && let Some((rest, problem)) = self.bare_list_assignment(input) =>
            {
                syntax_error(rest, problem)
            }
            ExprKind::Name(_) if !operator_follows => self.unknown(input, name),
            _ => self.unused_value(input),
        }
    }

    /// Parses `[a, b] = xs` or `(here).mark = 1`.
    fn bracketed_assignment(&self, input: &'s str) -> Parsed<'s, StatementKind<'s>> {
        let (rest, targets) = self.postfix(input)?;
        let Ok((rest, operator)) = self.assignment_operator(rest) else {
            return self.unused_value(input);
        };
        let (rest, value) = self.boxed_expression(rest)?;
        Ok((
            rest,
            StatementKind::Assign(Box::new(targets), operator, value),
        ))
    }

    pub fn assignment_operator(&self, input: &'s str) -> Parsed<'s, Option<Arithmetic>> {
        alt((
            value(Some(Arithmetic::Add), self.symbol("+=")),
            value(Some(Arithmetic::Subtract), self.symbol("-=")),
            value(Some(Arithmetic::Multiply), self.symbol("*=")),
            value(None, terminated(self.symbol("="), not(tag("=")))),
        ))
        .parse(input)
    }

    fn route(&self, input: &'s str) -> Parsed<'s, StatementKind<'s>> {
        let (rest, route) =
            take_till(|c| matches!(c, '\n' | ';' | '{' | '}' | '#')).parse(input)?;
        let (word, lower) = (first_word(input), first_word(input).to_lowercase());
        if rest.starts_with('{') && WordClass::Statement.contains(&lower) {
            let advice = format_args!("keywords are lower case: write `{lower}`");
            let span = self.span_of_first(input, word.len());
            let problem = problem::foreign_syntax(span, word, advice);
            return syntax_error(input, problem.with_fix(span, lower));
        }
        let length = route.trim_end().len();
        self.log_token(TokenKind::Route, self.span_of_first(input, length));
        Ok((&input[length..], StatementKind::Route))
    }

    pub fn unused_value(&self, input: &'s str) -> Parsed<'s, StatementKind<'s>> {
        let (rest, value) = self.expression(input)?;
        let problem = problem::unused_value(value.span);
        syntax_error(
            rest,
            problem.with_fix(value.span.prefix(0), "print ".to_owned()),
        )
    }
}
