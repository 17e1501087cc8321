//! Parses expressions: first the operators, from the lowest precedence to the highest, and then
//! their operands.

use super::ast::{Arithmetic, Clause, Comparison, Expr, ExprKind, RangeEnd};
use super::hints::{self, GROUP, with_quick_fix};
use super::keyword::{Keyword, is_reserved};
use super::parser::{Brackets, ParseFailure, Parsed, Parser, Spacing, syntax_error};
use super::problem;
use super::token::{TokenKind, at_end_of_statement, skip_lines};
use super::token_log::Expected;
use nom::branch::alt;
use nom::bytes::complete::tag;
use nom::combinator::{not, opt, value};
use nom::multi::many0;
use nom::sequence::terminated;
use nom::{Err, Parser as _};

type ExprParser<'s> = fn(&Parser<'s>, &'s str) -> Parsed<'s, Expr<'s>>;

impl<'s> Parser<'s> {
    pub fn expression(&self, input: &'s str) -> Parsed<'s, Expr<'s>> {
        self.logical_chain(input, Keyword::Or, Self::conjunction, ExprKind::Or)
    }

    /// Parses an expression that is followed by a block, and catches `=` written for `==`.
    pub fn condition(&self, input: &'s str) -> Parsed<'s, Expr<'s>> {
        let (rest, condition) = self.expression(input)?;
        let next = self.skip(rest);
        if next.starts_with('=') && hints::operator(next).is_none() {
            let error = self.expected(rest, "`==`", "`=` assigns; to compare, write `==`");
            return with_quick_fix(error, self.span_of_first(next, 1), "==".to_owned());
        }
        Ok((rest, condition))
    }

    fn conjunction(&self, input: &'s str) -> Parsed<'s, Expr<'s>> {
        self.logical_chain(input, Keyword::And, Self::negation, ExprKind::And)
    }

    fn logical_chain(
        &self,
        input: &'s str,
        word: Keyword,
        operand: ExprParser<'s>,
        node: fn(Vec<Expr<'s>>) -> ExprKind<'s>,
    ) -> Parsed<'s, Expr<'s>> {
        let (rest, first) = operand(self, input)?;
        if self.keyword(word)(rest).is_err() {
            return Ok((rest, first));
        }
        let next = |input| self.operand_after(self.keyword(word)(input)?.0, operand);
        let (rest, mut operands) = many0(next).parse(rest)?;
        operands.insert(0, first);
        self.node(input, rest, node(operands))
    }

    /// Parses the right operand of an operator. It may be on the next line, unless a statement
    /// starts there.
    fn operand_after(&self, input: &'s str, operand: ExprParser<'s>) -> Parsed<'s, Expr<'s>> {
        let next = skip_lines(input);
        let statement = self.word(next).is_ok_and(|(_, word)| {
            is_reserved(word.text)
                && !matches!(
                    Keyword::of(word.text),
                    Some(Keyword::If | Keyword::Not | Keyword::True | Keyword::False)
                )
        });
        if next.is_empty() {
            self.unfinished.set(true);
        }
        operand(
            self,
            if statement || at_end_of_statement(next) {
                input
            } else {
                next
            },
        )
    }

    fn negation(&self, input: &'s str) -> Parsed<'s, Expr<'s>> {
        let Ok((rest, _)) = self.keyword(Keyword::Not)(input) else {
            return self.comparison(input);
        };
        let (rest, operand) =
            self.nested(self.span(self.skip(input), rest), || self.negation(rest))?;
        self.node(input, rest, ExprKind::Not(Box::new(operand)))
    }

    fn comparison(&self, input: &'s str) -> Parsed<'s, Expr<'s>> {
        let operator = |input| {
            let symbols = (
                value(Comparison::Equal, tag("==")),
                value(Comparison::NotEqual, tag("!=")),
                value(Comparison::LessOrEqual, tag("<=")),
                value(Comparison::GreaterOrEqual, tag(">=")),
                value(Comparison::Less, tag("<")),
                value(Comparison::Greater, tag(">")),
            );
            self.operator(input, alt(symbols))
        };
        let (rest, left) = self.range(input)?;
        if let Ok((rest, (negation, _))) =
            (opt(self.keyword(Keyword::Not)), self.keyword(Keyword::In)).parse(rest)
            && self.spacing.get() != Spacing::Juxtaposed
        {
            let (rest, whole) = self.operand_after(rest, Self::range)?;
            let (rest, contains) = self.node(
                input,
                rest,
                ExprKind::Contains(Box::new(left), Box::new(whole)),
            )?;
            return match negation {
                Some(_) => self.node(input, rest, ExprKind::Not(Box::new(contains))),
                None => Ok((rest, contains)),
            };
        }
        let Ok((rest, comparison)) = operator(rest) else {
            return Ok((rest, left));
        };
        let (rest, right) = self.operand_after(rest, Self::range)?;
        if let Ok((after, _)) = operator(rest) {
            return syntax_error(
                rest,
                problem::chained_comparison(self.span(self.skip(rest), after)),
            );
        }
        self.node(
            input,
            rest,
            ExprKind::Compare(Box::new(left), comparison, Box::new(right)),
        )
    }

    /// Parses one of `symbols`, unless it is the start of an operator from another language, such
    /// as `//`.
    fn operator<T>(
        &self,
        input: &'s str,
        mut symbols: impl nom::Parser<&'s str, Output = T, Error = ParseFailure<'s>>,
    ) -> Parsed<'s, T> {
        let start = self.skip(input);
        let parsed = symbols.parse(start)?;
        let foreign = hints::operator(start).is_some_and(|(written, _)| {
            written != "--" || at_end_of_statement(&start[written.len()..])
        });
        if foreign {
            return Err(Err::Error(ParseFailure::NoMatch));
        }
        self.log_token(TokenKind::Operator, self.span(start, parsed.0));
        Ok(parsed)
    }

    fn range(&self, input: &'s str) -> Parsed<'s, Expr<'s>> {
        let (rest, from) = self.sum(input)?;
        let Ok((rest, end)) = self.range_operator(rest) else {
            return Ok((rest, from));
        };
        if rest.starts_with('.') {
            let help = "`a..b` excludes b, and `a..=b` includes it";
            return self.expected(rest, "a value", help);
        }
        let (rest, to) = self.sum(rest)?;
        let range = ExprKind::Range(Box::new(from), Box::new(to), end);
        self.node(input, rest, range)
    }

    /// Parses the `..` or `..=` of a range that has an upper bound.
    pub fn range_operator(&self, input: &'s str) -> Parsed<'s, RangeEnd> {
        let excluded = terminated(self.symbol(".."), not(self.symbol("]")));
        alt((
            value(RangeEnd::Included, self.symbol("..=")),
            value(RangeEnd::Excluded, excluded),
        ))
        .parse(input)
    }

    pub fn sum(&self, input: &'s str) -> Parsed<'s, Expr<'s>> {
        self.chain(
            input,
            &[("+", Arithmetic::Add), ("-", Arithmetic::Subtract)],
            Self::product,
        )
    }

    fn product(&self, input: &'s str) -> Parsed<'s, Expr<'s>> {
        let operators = [
            ("*", Arithmetic::Multiply),
            ("/", Arithmetic::Divide),
            ("%", Arithmetic::Remainder),
        ];
        self.chain(input, &operators, Self::unary)
    }

    fn chain(
        &self,
        input: &'s str,
        operators: &[(&'static str, Arithmetic)],
        operand: ExprParser<'s>,
    ) -> Parsed<'s, Expr<'s>> {
        let (mut rest, first) = operand(self, input)?;
        let mut links = Vec::new();
        while let Some((after, operator)) = operators.iter().find_map(|&(symbol, operator)| {
            self.operator(
                rest,
                value(operator, terminated(tag(symbol), not(tag("=")))),
            )
            .ok()
        }) {
            let (after, next) = self.operand_after(after, operand)?;
            links.push((operator, next));
            rest = after;
        }
        if links.is_empty() {
            return Ok((rest, first));
        }
        links.shrink_to_fit();
        self.node(input, rest, ExprKind::Chain(Box::new(first), links))
    }

    fn unary(&self, input: &'s str) -> Parsed<'s, Expr<'s>> {
        let start = self.skip(input);
        match start.strip_prefix('-') {
            Some(rest) if !self.skip(rest).starts_with(|c: char| c.is_ascii_digit()) => {
                self.log_token(TokenKind::Prefix, self.span_of_first(start, 1));
                let (rest, operand) =
                    self.nested(self.span_of_first(start, 1), || self.unary(rest))?;
                self.node(input, rest, ExprKind::Negate(Box::new(operand)))
            }
            _ => self.postfix(input),
        }
    }

    pub fn node(&self, from: &'s str, rest: &'s str, kind: ExprKind<'s>) -> Parsed<'s, Expr<'s>> {
        Ok((
            rest,
            Expr {
                kind,
                span: self.span(self.skip(from), rest),
            },
        ))
    }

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
                    problem::foreign_syntax(self.span_of_first(start, 1), "{…}", hints::TABLE);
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
