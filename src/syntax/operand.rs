//! Parses the operands of expressions: literals, names, calls, lists and `if`, with any indexes and
//! fields that follow them.

use super::ast::{Clause, Expr, ExprKind, RangeEnd};
use super::hints::GROUP;
use super::keyword::{Keyword, is_reserved};
use super::parser::{Brackets, ParseFailure, Parsed, Parser, Spacing, syntax_error};
use super::token::{TokenKind, skip_lines};
use super::token_log::Expected;
use super::{foreign, problem};
use nom::branch::alt;
use nom::combinator::{opt, value};
use nom::{Err, Parser as _};

const VALUE: &str = "write an integer, a \"string\", a [list] or a name here";
const COMMAS: &str = "separate items with commas, and close the bracket after the last";
const COMPREHENSION: &str =
    "write `[e for x in xs]`; next to other items, a comprehension needs its own brackets";
const IF: &str = "an `if` expression is written `if condition { a } else { b }`";

/// The contents of the brackets of a list or a call.
enum Bracketed<'s> {
    Items(Vec<Expr<'s>>),
    Comprehension(Expr<'s>),
}

impl<'s> Parser<'s> {
    pub fn postfix(&self, input: &'s str) -> Parsed<'s, Expr<'s>> {
        let (rest, atom) = self.atom(input)?;
        self.suffixes(input, rest, atom)
    }

    fn suffixes(&self, start: &'s str, input: &'s str, of: Expr<'s>) -> Parsed<'s, Expr<'s>> {
        let (rest, kind) = if input.starts_with('[') {
            self.bracketed(
                input,
                Brackets::INDEX,
                "write `xs[i]` or `xs[a..b]`",
                |inside| self.index(inside, of),
            )?
        } else if input.starts_with('.') && !input.starts_with("..") {
            let help = "a field name follows the dot, as in `here.x`; Walk has no fractions";
            self.log_expected(&input[1..], Expected::Field);
            let (rest, field) =
                self.require(&input[1..], |input| self.word(input), "a field", help)?;
            self.log_token(TokenKind::Field, field.span);
            if rest.starts_with('(') {
                let (rest, mut arguments) = self.arguments(rest)?;
                arguments.insert(0, of);
                (rest, ExprKind::Method(Box::new(field), arguments))
            } else {
                (rest, ExprKind::Field(Box::new(of), Box::new(field)))
            }
        } else {
            return Ok((input, of));
        };
        let (rest, node) = self.node(start, rest, kind)?;
        if !rest.starts_with(['[', '.']) {
            return Ok((rest, node));
        }
        self.nested(self.span_of_first(rest, 1), || {
            self.suffixes(start, rest, node)
        })
    }

    fn index(&self, input: &'s str, of: Expr<'s>) -> Parsed<'s, ExprKind<'s>> {
        let of = Box::new(of);
        let open_ended = value(RangeEnd::Excluded, self.symbol(".."));
        if let Ok((rest, end)) = alt((|input| self.range_operator(input), open_ended)).parse(input)
        {
            let (rest, to) = self.sum(rest)?;
            return Ok((rest, ExprKind::Slice(of, None, Some(Box::new(to)), end)));
        }
        let (rest, index) = self.expression(input)?;
        // In `t[(a..b)]` the range's span starts at the parenthesis. That is a key, not a slice.
        Ok(match (self.symbol("..")(rest), index) {
            (Ok((rest, _)), from) => (
                rest,
                ExprKind::Slice(of, Some(Box::new(from)), None, RangeEnd::Excluded),
            ),
            (
                _,
                Expr {
                    kind: ExprKind::Range(from, to, end),
                    span,
                },
            ) if span.start == from.span.start => {
                (rest, ExprKind::Slice(of, Some(from), Some(to), end))
            }
            (_, index) => (rest, ExprKind::Index(of, Box::new(index))),
        })
    }

    fn atom(&self, input: &'s str) -> Parsed<'s, Expr<'s>> {
        let start = self.skip(input);
        let (rest, kind) = match start.chars().next() {
            Some('0'..='9' | '-') => {
                self.require(start, |input| self.number(input), "a value", VALUE)?
            }
            Some('"') => self.string(start)?,
            Some('[') => match self.list(start, Brackets::LIST)? {
                (rest, Bracketed::Items(items)) => (rest, ExprKind::List(items)),
                (rest, Bracketed::Comprehension(list)) => (rest, list.kind),
            },
            Some('{')
                if self.text[..self.offset(start)]
                    .trim_end()
                    .ends_with(['=', '(', '[', ',']) =>
            {
                let problem =
                    problem::foreign_syntax(self.span_of_first(start, 1), "{…}", foreign::TABLE);
                let empty = start.starts_with("{}").then(|| "table()".to_owned());
                return syntax_error(
                    &start[1..],
                    problem.with_fix(self.span_of_first(start, 2), empty),
                );
            }
            Some('(') => self.bracketed(start, Brackets::GROUP, GROUP, |inside| {
                let (rest, inner) = self.expression(inside)?;
                if self.skip(rest).starts_with(',') {
                    return self.tuple(start, rest);
                }
                Ok((rest, inner.kind))
            })?,
            _ => self.require(input, |input| self.word_expression(input), "a value", VALUE)?,
        };
        self.node(input, rest, kind)
    }

    fn word_expression(&self, input: &'s str) -> Parsed<'s, ExprKind<'s>> {
        self.log_expected(input, Expected::Value);
        let (rest, name) = self.word(input)?;
        let spaced = self.spacing.get() == Spacing::Statement && self.skip(rest).starts_with('(');
        match Keyword::of(name.text) {
            Some(Keyword::True) => Ok((rest, ExprKind::Bool(true))),
            Some(Keyword::False) => Ok((rest, ExprKind::Bool(false))),
            Some(Keyword::If) => self.if_expression(input),
            Some(Keyword::Left | Keyword::Right | Keyword::Back | Keyword::Forward) => {
                let help = "the neighbouring cells are `ahead`, `behind`, `beside(-1)` and `beside(1)`; \
                 a direction is a compass name or a side number";
                self.expected(input, "a value", help)
            }
            _ if is_reserved(name.text) => Err(Err::Error(ParseFailure::NoMatch)),
            _ if spaced || rest.starts_with('(') => {
                let (rest, arguments) = self.arguments(rest)?;
                Ok((rest, ExprKind::Call(Box::new(name), arguments)))
            }
            _ => Ok((rest, ExprKind::Name(name))),
        }
    }

    fn arguments(&self, input: &'s str) -> Parsed<'s, Vec<Expr<'s>>> {
        Ok(match self.list(input, Brackets::CALL)? {
            (rest, Bracketed::Items(arguments)) => (rest, arguments),
            (rest, Bracketed::Comprehension(list)) => (rest, vec![list]),
        })
    }

    fn list(&self, input: &'s str, brackets: Brackets) -> Parsed<'s, Bracketed<'s>> {
        self.bracketed(input, brackets, COMMAS, |inside| {
            let (rest, mut items) = self.separated(inside, |item| self.expression(item))?;
            if self.keyword(Keyword::For)(rest).is_err() {
                return Ok((rest, Bracketed::Items(items)));
            }
            let (Some(item), None) = (items.pop(), items.pop()) else {
                return self.expected(rest, &format!("`{}`", brackets.1), COMPREHENSION);
            };
            let (rest, clauses) = self.clauses(rest, Vec::new())?;
            if self.skip(rest).starts_with(',') {
                return self.expected(rest, &format!("`{}`", brackets.1), COMPREHENSION);
            }
            let (rest, list) = self.node(
                inside,
                rest,
                ExprKind::Comprehension(Box::new(item), clauses),
            )?;
            Ok((rest, Bracketed::Comprehension(list)))
        })
    }

    /// Parses the clauses of a comprehension. Each encloses those after it, so it counts as a
    /// nesting level.
    fn clauses(&self, input: &'s str, mut clauses: Vec<Clause<'s>>) -> Parsed<'s, Vec<Clause<'s>>> {
        let (rest, clause) = if let Ok((rest, _)) = self.keyword(Keyword::For)(input) {
            let (rest, (pattern, items)) = self.loop_head(rest)?;
            (rest, Clause::For(pattern, items))
        } else if let Ok((rest, _)) = self.keyword(Keyword::If)(input) {
            let (rest, condition) = self.condition(rest)?;
            (rest, Clause::If(condition))
        } else {
            return Ok((input, clauses));
        };
        clauses.push(clause);
        self.nested(self.span(self.skip(input), rest), || {
            self.clauses(rest, clauses)
        })
    }

    fn if_expression(&self, mut input: &'s str) -> Parsed<'s, ExprKind<'s>> {
        let branch = |input| {
            let braced = |input| {
                self.bracketed(input, Brackets::BRANCH, IF, |inside| {
                    self.expression(inside)
                })
            };
            self.require(input, braced, "`{`", IF)
        };
        let mut arms = Vec::new();
        while let (rest, Some(_)) = opt(self.keyword(Keyword::If)).parse(input)? {
            // The condition ends at `{`, so no second expression can follow it.
            let spacing = match self.spacing.get() {
                Spacing::Juxtaposed => Spacing::Statement,
                other => other,
            };
            let (rest, condition) = self.nested(self.span(self.skip(input), rest), || {
                self.with_spacing(spacing, || self.condition(rest))
            })?;
            let (rest, then) = branch(rest)?;
            arms.push((condition, then));
            (input, _) = self.require(
                rest,
                |rest| self.keyword(Keyword::Else)(skip_lines(rest)),
                "`else`",
                IF,
            )?;
        }
        let (rest, otherwise) = branch(input)?;
        Ok((rest, ExprKind::If(arms, Box::new(otherwise))))
    }
}
