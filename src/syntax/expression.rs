//! Parses the operators of expressions, from the lowest precedence to the highest. The `operand`
//! module parses their operands.

use super::ast::{Arithmetic, Comparison, Expr, ExprKind, RangeEnd};
use super::hints::with_quick_fix;
use super::keyword::{Keyword, is_reserved};
use super::parser::{ParseFailure, Parsed, Parser, Spacing, syntax_error};
use super::token::{TokenKind, at_end_of_statement, skip_lines};
use super::{foreign, problem};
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
        if next.starts_with('=') && foreign::operator(next).is_none() {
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
        let foreign = foreign::operator(start).is_some_and(|(written, _)| {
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
}
