//! Expressions, from the loosest operator to the tightest.

use super::ast::{Arithmetic, Clause, Comparison, Expr, ExprKind};
use super::keyword::{Keyword, is_reserved};
use super::notes::Wanted;
use super::parser::{Brackets, Miss, Parsed, Parser, Spacing, mistake};
use super::slips::{GROUP, fixed};
use super::token::{TokenKind, at_end_of_statement, skip_lines};
use super::{habits, problem};
use nom::branch::alt;
use nom::bytes::complete::tag;
use nom::combinator::{not, opt, value};
use nom::multi::many0;
use nom::sequence::terminated;
use nom::{Err, Parser as _};

const VALUE: &str = "write a number, a \"text\", a [list] or a name here";
const COMMAS: &str = "put a comma between two items, and close the bracket after the last";
const COMPREHENSION: &str =
    "write `[e for x in xs]`; beside other items it needs brackets of its own";
const IF: &str = "as a value, `if` is written `if condition { a } else { b }`";

/// What stands between the brackets of a list or a call.
enum Bracketed<'s> {
    Listed(Vec<Expr<'s>>),
    Computed(Expr<'s>),
}

type Rule<'s> = fn(&Parser<'s>, &'s str) -> Parsed<'s, Expr<'s>>;

impl<'s> Parser<'s> {
    pub fn expression(&self, input: &'s str) -> Parsed<'s, Expr<'s>> {
        self.logic(input, Keyword::Or, Self::conjunction, ExprKind::Any)
    }

    /// An expression that a block follows.
    pub fn condition(&self, input: &'s str) -> Parsed<'s, Expr<'s>> {
        let (rest, condition) = self.expression(input)?;
        let next = self.skip(rest);
        if next.starts_with('=') && habits::sign(next).is_none() {
            let error = self.expected(rest, "`==`", "`=` assigns; to compare, write `==`");
            return fixed(error, self.head(next, 1), "==".to_owned());
        }
        Ok((rest, condition))
    }

    fn conjunction(&self, input: &'s str) -> Parsed<'s, Expr<'s>> {
        self.logic(input, Keyword::And, Self::negation, ExprKind::All)
    }

    fn logic(
        &self,
        input: &'s str,
        word: Keyword,
        operand: Rule<'s>,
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

    /// An operator at the end of a line continues on the next, unless a statement begins there.
    fn operand_after(&self, input: &'s str, operand: Rule<'s>) -> Parsed<'s, Expr<'s>> {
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
                value(Comparison::Unequal, tag("!=")),
                value(Comparison::AtMost, tag("<=")),
                value(Comparison::AtLeast, tag(">=")),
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
            return mistake(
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

    /// One of `symbols`, unless it is the start of a foreign one such as `//`.
    fn operator<T>(
        &self,
        input: &'s str,
        mut symbols: impl nom::Parser<&'s str, Output = T, Error = Miss<'s>>,
    ) -> Parsed<'s, T> {
        let start = self.skip(input);
        let parsed = symbols.parse(start)?;
        let foreign = habits::sign(start).is_some_and(|(written, _)| {
            written != "--" || at_end_of_statement(&start[written.len()..])
        });
        if foreign {
            return Err(Err::Error(Miss::NoMatch));
        }
        self.note(TokenKind::Operator, self.span(start, parsed.0));
        Ok(parsed)
    }

    fn range(&self, input: &'s str) -> Parsed<'s, Expr<'s>> {
        let (rest, from) = self.sum(input)?;
        let Ok((rest, _)) = terminated(self.symbol(".."), not(self.symbol("]"))).parse(rest) else {
            return Ok((rest, from));
        };
        if rest.starts_with(['=', '.']) {
            return self.expected(
                rest,
                "a value",
                "a range stops before its end; to include it, write `a..b + 1`",
            );
        }
        let (rest, to) = self.sum(rest)?;
        self.node(input, rest, ExprKind::Range(Box::new(from), Box::new(to)))
    }

    fn sum(&self, input: &'s str) -> Parsed<'s, Expr<'s>> {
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
        self.chain(input, &operators, Self::signed)
    }

    fn chain(
        &self,
        input: &'s str,
        operators: &[(&'static str, Arithmetic)],
        operand: Rule<'s>,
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

    fn signed(&self, input: &'s str) -> Parsed<'s, Expr<'s>> {
        let start = self.skip(input);
        match start.strip_prefix('-') {
            Some(rest) if !self.skip(rest).starts_with(|c: char| c.is_ascii_digit()) => {
                self.note(TokenKind::Prefix, self.head(start, 1));
                let (rest, operand) = self.nested(self.head(start, 1), || self.signed(rest))?;
                self.node(input, rest, ExprKind::Negate(Box::new(operand)))
            }
            _ => self.postfix(input),
        }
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
            let help = "a field of a cell follows the dot, as in `here.x`; numbers are whole";
            self.want(&input[1..], Wanted::Field);
            let (rest, field) =
                self.require(&input[1..], |input| self.word(input), "a field", help)?;
            self.note(TokenKind::Field, field.span);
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
        self.nested(self.head(rest, 1), || self.suffixes(start, rest, node))
    }

    fn index(&self, input: &'s str, of: Expr<'s>) -> Parsed<'s, ExprKind<'s>> {
        let of = Box::new(of);
        if let Ok((rest, _)) = self.symbol("..")(input) {
            let (rest, to) = self.sum(rest)?;
            return Ok((rest, ExprKind::Slice(of, None, Some(Box::new(to)))));
        }
        let (rest, index) = self.expression(input)?;
        // A range in brackets of its own starts before its first end. It is a value, and no slice.
        Ok(match (self.symbol("..")(rest), index) {
            (Ok((rest, _)), from) => (rest, ExprKind::Slice(of, Some(Box::new(from)), None)),
            (
                _,
                Expr {
                    kind: ExprKind::Range(from, to),
                    span,
                },
            ) if span.start == from.span.start => (rest, ExprKind::Slice(of, Some(from), Some(to))),
            (_, index) => (rest, ExprKind::Index(of, Box::new(index))),
        })
    }

    fn atom(&self, input: &'s str) -> Parsed<'s, Expr<'s>> {
        let start = self.skip(input);
        let (rest, kind) = match start.chars().next() {
            Some('0'..='9' | '-') => {
                self.require(start, |input| self.number(input), "a value", VALUE)?
            }
            Some('"') => self.text(start)?,
            Some('[') => match self.list(start, Brackets::LIST)? {
                (rest, Bracketed::Listed(items)) => (rest, ExprKind::List(items)),
                (rest, Bracketed::Computed(list)) => (rest, list.kind),
            },
            Some('{')
                if self.text[..self.offset(start)]
                    .trim_end()
                    .ends_with(['=', '(', '[', ',']) =>
            {
                let problem = problem::habit(self.head(start, 1), "{…}", habits::TABLE);
                let empty = start.starts_with("{}").then(|| "table()".to_owned());
                return mistake(&start[1..], problem.with_fix(self.head(start, 2), empty));
            }
            Some('(') => self.bracketed(start, Brackets::GROUP, GROUP, |inside| {
                let (rest, inner) = self.expression(inside)?;
                if self.skip(rest).starts_with(',') {
                    return self.tuple(start, rest);
                }
                Ok((rest, inner.kind))
            })?,
            _ => self.require(input, |input| self.worded(input), "a value", VALUE)?,
        };
        self.node(input, rest, kind)
    }

    fn worded(&self, input: &'s str) -> Parsed<'s, ExprKind<'s>> {
        self.want(input, Wanted::Value);
        let (rest, name) = self.word(input)?;
        let spaced = self.spacing.get() == Spacing::Statement && self.skip(rest).starts_with('(');
        match Keyword::of(name.text) {
            Some(Keyword::True) => Ok((rest, ExprKind::Truth(true))),
            Some(Keyword::False) => Ok((rest, ExprKind::Truth(false))),
            Some(Keyword::If) => self.choice(input),
            Some(Keyword::Left | Keyword::Right | Keyword::Back | Keyword::Forward) => {
                let help = "the cells around are `ahead`, `behind`, `beside(-1)` and `beside(1)`; \
                            a direction is a compass name or a side number";
                self.expected(input, "a value", help)
            }
            _ if is_reserved(name.text) => Err(Err::Error(Miss::NoMatch)),
            _ if spaced || rest.starts_with('(') => {
                let (rest, arguments) = self.arguments(rest)?;
                Ok((rest, ExprKind::Call(Box::new(name), arguments)))
            }
            _ => Ok((rest, ExprKind::Name(name))),
        }
    }

    fn arguments(&self, input: &'s str) -> Parsed<'s, Vec<Expr<'s>>> {
        Ok(match self.list(input, Brackets::CALL)? {
            (rest, Bracketed::Listed(arguments)) => (rest, arguments),
            (rest, Bracketed::Computed(list)) => (rest, vec![list]),
        })
    }

    fn list(&self, input: &'s str, brackets: Brackets) -> Parsed<'s, Bracketed<'s>> {
        self.bracketed(input, brackets, COMMAS, |inside| {
            let (rest, mut items) = self.separated(inside, |item| self.expression(item))?;
            if self.keyword(Keyword::For)(rest).is_err() {
                return Ok((rest, Bracketed::Listed(items)));
            }
            let (Some(item), None) = (items.pop(), items.pop()) else {
                return self.expected(rest, &format!("`{}`", brackets.1), COMPREHENSION);
            };
            let (rest, clauses) = self.clauses(rest, Vec::new())?;
            let (rest, list) = self.node(
                inside,
                rest,
                ExprKind::Comprehension(Box::new(item), clauses),
            )?;
            Ok((rest, Bracketed::Computed(list)))
        })
    }

    /// Each clause is a block round those after it, so it counts as a level of nesting.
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

    fn choice(&self, mut input: &'s str) -> Parsed<'s, ExprKind<'s>> {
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
            // The condition ends at its `{`, so nothing is juxtaposed with it.
            let spacing = match self.spacing.get() {
                Spacing::Juxtaposed => Spacing::Statement,
                other => other,
            };
            let (rest, condition) = self.nested(self.span(self.skip(input), rest), || {
                self.spaced(spacing, || self.condition(rest))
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

    fn node(&self, from: &'s str, rest: &'s str, kind: ExprKind<'s>) -> Parsed<'s, Expr<'s>> {
        Ok((
            rest,
            Expr {
                kind,
                span: self.span(self.skip(from), rest),
            },
        ))
    }
}
