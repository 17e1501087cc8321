//! Arithmetic and comparisons. Where one side is known to be a number, no value is made at all.

use super::Compiler;
use super::operand::Operand;
use crate::eval::machine::{Flow, Machine};
use crate::eval::problem;
use crate::eval::value::{Kinds, Value};
use crate::report::source::Span;
use crate::syntax::ast::{Arithmetic, Comparison, Expr};
use std::cmp::Ordering;

const ADDABLE: Kinds = Kinds::NUMBER.union(Kinds::SEQUENCE);
/// Comparing with a text shorter than this is not worth counting as work.
const SHORT_TEXT: usize = 64;
const ORDERED: Kinds = Kinds::NUMBER.union(Kinds::TEXT);

impl Comparison {
    /// Without a branch, which a walk's data would make hard to predict.
    #[inline(always)]
    pub(super) fn holds(self, ordering: Ordering) -> bool {
        self as u8 >> (ordering as i8 + 1) & 1 == 1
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
                match $second.constant() {
                    Some(&Value::Number(b)) => Operand::of_number(span, move |m| {
                        first.number(m).and_then(|a| m.calculate(a, Arithmetic::$operator, b, span))
                    }),
                    _ => Operand::of_number(span, move |m| {
                        let (a, b) = (first.number(m)?, $second.number(m)?);
                        m.calculate(a, Arithmetic::$operator, b, span)
                    }),
                }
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
        let (constant, test) = (right.constant().cloned(), Test { left, comparison, right, span });
        match constant {
            Some(Value::Number(b)) => Operand::of_truth(span, move |m| match test.left.sure_number(m) {
                Some(a) => Ok(comparison.holds(a?.cmp(&b))),
                None => test.holds(m),
            }),
            Some(Value::Text(b)) if comparison.is_equality() && b.as_str().len() < SHORT_TEXT => {
                Operand::of_truth(span, move |m| {
                    let is_equal = matches!(test.left.value(m)?, Value::Text(a) if a.bytes().iter().eq(b.bytes()));
                    Ok(is_equal == (comparison == Comparison::Equal))
                })
            }
            _ => Operand::of_truth(span, move |m| test.holds(m)),
        }
    }
}

/// A comparison, with its two sides.
pub(in crate::eval) struct Test {
    pub left: Operand,
    pub comparison: Comparison,
    pub right: Operand,
    pub span: Span,
}

impl Test {
    #[inline(always)]
    pub fn holds(&self, m: &mut Machine) -> Flow<bool> {
        match (self.left.peek(m), self.right.peek(m)) {
            (Some(Value::Number(a)), Some(Value::Number(b))) => Ok(self.comparison.holds(a.cmp(b))),
            _ => self.holds_once_run(m),
        }
    }

    #[inline(never)]
    fn holds_once_run(&self, m: &mut Machine) -> Flow<bool> {
        let Some(a) = self.left.sure_number(m).transpose()? else {
            return self.left.value(m).and_then(|a| self.holds_for(m, &a));
        };
        match self.right.sure_number(m) {
            Some(b) => Ok(self.comparison.holds(a.cmp(&b?))),
            None => self.holds_for(m, &Value::Number(a)),
        }
    }

    #[inline(never)]
    fn holds_for(&self, m: &mut Machine, a: &Value) -> Flow<bool> {
        self.right.value(m).and_then(|b| m.compare(a, self.comparison, &b, self.span))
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
