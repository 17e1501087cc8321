//! The forms of sums and comparisons on what is unboxed.

use super::{Chooser, Form, cell, number, variable, word};
use crate::check::builtins::Role;
use crate::eval::code::{Instruction as I, Operand};
use crate::eval::fast::quick::ops::Op;
use crate::eval::fast::quick::{Address, ShortWord};
use crate::syntax::ast::{Arithmetic, Comparison};

impl Chooser<'_> {
    pub(super) fn on_words(&self, instruction: &I) -> Option<Form> {
        Some(match *instruction {
            I::Copy { to, from } => Op::Copy().of(word(from)?).to(word(to)?),
            I::Arithmetic { to, a, operator, b } => {
                self.arithmetic(a, operator, b)?.to(number(to)?)
            }
            I::Negate { to, number: of } => Op::Negate().of(number(of)?).to(word(to)?),
            I::Not { to, test } => Op::Not().of(word(test)?).to(word(to)?),
            I::Compare {
                to,
                a,
                comparison,
                b,
            } => comparing(a, comparison, b)?.to(word(to)?),
            I::JumpIfHolds {
                a,
                comparison,
                b,
                to,
            } => branching(a, comparison, b, self.target(to))?,
            I::Pure { to, ref call } => {
                let (builtin, arguments) = &**call;
                let form = match (builtin.role()?, &arguments[..]) {
                    (Role::Len, &[of]) => Op::Len(variable(of)?).alone(),
                    (Role::Abs, &[of]) => Op::Abs().of(number(of)?),
                    (Role::Min, &[a, b]) => self.symmetric(Op::Min, a, b)?,
                    (Role::Max, &[a, b]) => self.symmetric(Op::Max, a, b)?,
                    _ => return None,
                };
                form.to(word(to)?)
            }
            _ => return None,
        })
    }

    fn arithmetic(&self, a: Operand, operator: Arithmetic, b: Operand) -> Option<Form> {
        let divisor = self.constant(b).filter(|&divisor| divisor > 0);
        let op = match (operator, divisor.map(i64::unsigned_abs)) {
            (Arithmetic::Add, _) => return self.symmetric(Op::Add, a, b),
            (Arithmetic::Multiply, _) => return self.symmetric(Op::Multiply, a, b),
            (Arithmetic::Subtract, _) => Op::Subtract(number(b)?),
            (Arithmetic::Divide, Some(power)) if power.is_power_of_two() => {
                Op::Shift(power.ilog2() as u8)
            }
            (Arithmetic::Divide, _) => Op::Divide(number(b)?),
            (Arithmetic::Remainder, Some(power)) if power.is_power_of_two() => {
                Op::Mask(power as i64 - 1)
            }
            (Arithmetic::Remainder, Some(divisor)) if let Ok(small) = u32::try_from(divisor) => {
                Op::RemainderBy(small, u64::MAX / divisor + 1)
            }
            (Arithmetic::Remainder, _) => Op::Remainder(number(b)?),
        };
        Some(op.of(number(a)?))
    }

    /// An op on two numbers whose order does not matter.
    fn symmetric(&self, op: fn(ShortWord) -> Op, a: Operand, b: Operand) -> Option<Form> {
        let (a, b) = (number(a)?, number(b)?);
        Some(if Some(b) == self.at_hand {
            op(a).of(b)
        } else {
            op(b).of(a)
        })
    }
}

fn comparing(a: Operand, comparison: Comparison, b: Operand) -> Option<Form> {
    let is_equal = comparison == Comparison::Equal;
    Some(match cell(a) {
        Some(a) if comparison.is_equality() => Op::SameCell(cell(b)?, is_equal).of(a),
        _ if is_equal => Op::Equal(number(b)?).of(number(a)?),
        _ => Op::Compare(comparison, number(b)?).of(number(a)?),
    })
}

fn branching(a: Operand, comparison: Comparison, b: Operand, to: Address) -> Option<Form> {
    if comparison.is_equality()
        && let Some(a) = cell(a)
    {
        return Some(Op::IfSameCell(cell(b)?, comparison == Comparison::Equal, to).of(a));
    }
    let op = match comparison {
        Comparison::Equal => Op::IfEqual,
        Comparison::Unequal => Op::IfUnequal,
        Comparison::Less => Op::IfLess,
        Comparison::AtMost => Op::IfAtMost,
        Comparison::Greater => Op::IfGreater,
        Comparison::AtLeast => Op::IfAtLeast,
    };
    Some(op(number(b)?, to).of(number(a)?))
}
