//! Arithmetic and comparisons. Where one side is known to be a number, no value is made at all.

use super::Compiler;
use super::operand::Operand;
use crate::eval::machine::{Flow, Machine};
use crate::eval::problem;
use crate::eval::value::{Kinds, Value};
use crate::syntax::ast::{Arithmetic, Comparison, Expr};
use crate::syntax::source::Span;
use std::cmp::Ordering;

const ADDABLE: Kinds = Kinds::NUMBER.union(Kinds::SEQUENCE);
const ORDERED: Kinds = Kinds::NUMBER.union(Kinds::TEXT);

impl Comparison {
    /// Whether it holds when the left side is less, equal and greater.
    fn table(self) -> [bool; 3] {
        match self {
            Comparison::Equal => [false, true, false],
            Comparison::Unequal => [true, false, true],
            Comparison::Less => [true, false, false],
            Comparison::AtMost => [true, true, false],
            Comparison::Greater => [false, false, true],
            Comparison::AtLeast => [false, true, true],
        }
    }

    pub(super) fn holds(self, ordering: Ordering) -> bool {
        self.table()[(ordering as i8 + 1) as usize]
    }

    pub(super) fn is_equality(self) -> bool {
        matches!(self, Comparison::Equal | Comparison::Unequal)
    }
}

impl Compiler<'_> {
    pub(super) fn chain(&mut self, first: &Expr, links: &[(Arithmetic, Expr)], span: Span) -> Operand {
        let first = self.expression(first);
        let links: Vec<_> = links.iter().map(|(operator, operand)| (*operator, self.expression(operand))).collect();
        self.arithmetic(first, links, span)
    }

    /// The kinds that a sum of these operands can have. Reports it if there are none.
    pub(super) fn sum_kinds<'o>(&mut self, first: &Operand, rest: impl Iterator<Item = &'o Operand>) -> Option<Kinds> {
        let (mut kinds, mut last) = (first.kinds & ADDABLE, first);
        for operand in rest {
            if !kinds.intersects(operand.kinds) {
                let [a, b] = [last, operand].map(|operand| self.describe(operand));
                let problem = problem::cannot_join(first.span.to(operand.span), &a, &b, last.kinds | operand.kinds);
                self.report(|_| problem);
                return None;
            }
            if !operand.kinds.contains(kinds) {
                (kinds, last) = (kinds & operand.kinds, operand);
            }
        }
        Some(kinds)
    }

    pub(super) fn arithmetic(&mut self, first: Operand, links: Vec<(Arithmetic, Operand)>, span: Span) -> Operand {
        if links.iter().all(|(operator, _)| *operator == Arithmetic::Add) {
            let Some(kinds) = self.sum_kinds(&first, links.iter().map(|(_, operand)| operand)) else {
                return self.stand_in(span);
            };
            if kinds != Kinds::NUMBER {
                return Operand::of(kinds, span, move |m| {
                    let mut sum = first.value(m)?;
                    for (_, operand) in &links {
                        let more = operand.value(m)?;
                        m.add(&mut sum, &more, span.to(operand.span))?;
                    }
                    Ok(sum)
                });
            }
        }
        let first = self.require(first, Kinds::NUMBER);
        let links = links.into_iter().map(|(operator, operand)| (operator, self.require(operand, Kinds::NUMBER)));
        // A closure for each operator, so that the choice is made once.
        macro_rules! binary {
            ($second:ident, $operator:ident) => {
                Operand::of_number(span, move |m| {
                    let (a, b) = (first.number(m)?, $second.number(m)?);
                    m.calculate(a, Arithmetic::$operator, b, span)
                })
            };
        }
        match <[_; 1]>::try_from(links.collect::<Vec<_>>()) {
            Ok([(Arithmetic::Add, second)]) => binary!(second, Add),
            Ok([(Arithmetic::Subtract, second)]) => binary!(second, Subtract),
            Ok([(Arithmetic::Multiply, second)]) => binary!(second, Multiply),
            Ok([(Arithmetic::Divide, second)]) => binary!(second, Divide),
            Ok([(Arithmetic::Remainder, second)]) => binary!(second, Remainder),
            Err(links) => Operand::of_number(span, move |m| {
                links.iter().try_fold(first.number(m)?, |a, (operator, operand)| {
                    let b = operand.number(m)?;
                    m.calculate(a, *operator, b, span.to(operand.span))
                })
            }),
        }
    }

    /// Reports a comparison that can never work, and says whether this one can.
    pub(super) fn comparable(&mut self, left: &Operand, comparison: Comparison, right: &Operand, span: Span) -> bool {
        let shared = left.kinds & right.kinds;
        if comparison.is_equality() && shared.is_empty() {
            let warning = problem::never_equal(span, self.describe(left), self.describe(right));
            self.warnings.report(|| warning);
        } else if !comparison.is_equality() && !shared.intersects(ORDERED) {
            self.report(|c| problem::cannot_order(span, c.describe(left), c.describe(right)));
            return false;
        }
        true
    }

    pub(super) fn comparison(&mut self, left: Operand, comparison: Comparison, right: Operand, span: Span) -> Operand {
        if !self.comparable(&left, comparison, &right, span) {
            return self.stand_in(span);
        }
        let table = comparison.table();
        let holds = move |a: i64, b: i64| table[(a.cmp(&b) as i8 + 1) as usize];
        if (left.kinds, right.kinds) == (Kinds::NUMBER, Kinds::NUMBER) {
            return Operand::of_truth(span, move |m| Ok(holds(left.number(m)?, right.number(m)?)));
        }
        Operand::of_truth(span, move |m| {
            if let (Some(a), Some(b)) = (left.plain_number(m), right.plain_number(m)) {
                return Ok(holds(a, b));
            }
            match (left.value(m)?, right.value(m)?) {
                (Value::Number(a), Value::Number(b)) => Ok(holds(a, b)),
                (a, b) => m.compare(&a, comparison, &b, span),
            }
        })
    }
}

impl Machine {
    #[inline]
    pub(super) fn compare(&mut self, a: &Value, comparison: Comparison, b: &Value, at: Span) -> Flow<bool> {
        match comparison.is_equality() {
            true => Ok(self.equal(a, b, at)? == (comparison == Comparison::Equal)),
            false => Ok(comparison.holds(self.order(a, b, at)?)),
        }
    }
}
