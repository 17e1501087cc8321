//! The forms of instructions on values in slots.

use super::{Chooser, Form, cell, number, slot, variable, word};
use crate::eval::code::{Coded, Instruction as I, Operand, Store};
use crate::eval::fast::quick::ops::Op;
use crate::eval::fast::quick::{Register, ShortWord, short, short_slot};
use crate::value::Kinds;

impl Chooser<'_> {
    /// For what is left when operands are not all numbers or all cells.
    pub(super) fn on_boxed(&self, instruction: &I) -> Option<Form> {
        Some(match *instruction {
            I::Copy { to, from } => Op::CopyValue(Register::of(to)?, Register::of(from)?).alone(),
            I::Arithmetic { to, a, operator, b } => Op::Calculate(
                Register::of(to)?,
                Register::of(a)?,
                operator,
                Register::of(b)?,
            )
            .alone(),
            I::Compare {
                to,
                a,
                comparison,
                b,
            } => Op::Holds(Register::of(a)?, comparison, Register::of(b)?).to(word(to)?),
            I::JumpIfHolds {
                a,
                comparison,
                b,
                to,
            } => Op::IfHolds(
                Register::of(a)?,
                comparison,
                Register::of(b)?,
                self.target(to),
            )
            .alone(),
            I::Index { to, of, index } => {
                Op::Item(Register::of(to)?, Register::of(of)?, Register::of(index)?).alone()
            }
            I::List { to, .. } => Op::List(variable(to)?, self.own_address()).alone(),
            I::Items { to, of } => {
                Op::CopyList(Register::Value(short_slot(to)?), Register::of(of)?, None).alone()
            }
            I::Parts { to, whole, count } => {
                let count = Some(count.try_into().ok()?);
                Op::CopyList(Register::of(to)?, Register::of(whole)?, count).alone()
            }
            _ => return None,
        })
    }
}

pub(super) fn on_values(instruction: &I) -> Option<Form> {
    Some(match *instruction {
        I::Expect {
            to: Some(to),
            from,
            kinds,
        } => match unboxed(to) {
            Some((to, kind)) if kinds.contains(kind) => Op::Unbox(slot(from)?, kind).to(to),
            _ => return None,
        },
        I::Expect {
            to: None,
            from,
            kinds,
        } => Op::Expect(slot(from)?, kinds).alone(),
        I::Defined(slot, _) | I::Returned(slot, _) => {
            Op::Expect(short_slot(slot)?, Kinds::ANY).alone()
        }
        I::Clear(slot) => Op::Clear(short_slot(slot)?).alone(),
        I::Index { to, of, index } => Op::ItemWord(variable(of)?).of(number(index)?).to(word(to)?),
        I::Store(ref store) => storing(store)?,
        I::Append { to, list, item } if to == list => {
            Op::Append(variable(list)?, Register::of(item)?).alone()
        }
        I::Contains { to, item, whole } => {
            Op::Contains(Register::of(whole)?, Register::of(item)?).to(word(to)?)
        }
        I::Code { to, of } => {
            let form = match of {
                Coded::Character(text, index) => {
                    Op::CharacterCode(variable(text)?).of(number(index)?)
                }
                Coded::Text(text) => Op::TextCode(Register::of(text)?).alone(),
                Coded::Label(owner) => Op::LabelCode().of(cell(owner)?),
            };
            form.to(short(to)?)
        }
        _ => return None,
    })
}

fn storing(store: &Store) -> Option<Form> {
    let (whole, value) = (variable(store.whole)?, Register::of(store.value)?);
    match (&store.path[..], store.old) {
        (&[index], None) => {
            Some(Op::Store(whole, Register::of(index)?, store.operator, value).alone())
        }
        (&[row, index], None) => Some(
            Op::StoreInRow(whole, Register::of(index)?, store.operator, value).of(number(row)?),
        ),
        _ => None,
    }
}

/// The word of an operand that is unboxed, and its kind.
fn unboxed(operand: Operand) -> Option<(ShortWord, Kinds)> {
    match Register::of(operand)? {
        Register::Number(word) => Some((word, Kinds::NUMBER)),
        Register::Truth(word) => Some((word, Kinds::TRUTH)),
        Register::Cell(word) => Some((word, Kinds::CELL)),
        Register::Value(_) | Register::Temporary(_) => None,
    }
}
