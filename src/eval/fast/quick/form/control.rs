//! The forms of jumps, calls and loops.

use super::{Chooser, Form, are_in_reach, count_of, form, number, slot, word};
use crate::eval::code::Instruction as I;
use crate::eval::fast::quick::ops::Op;
use crate::eval::fast::quick::{Address, Register, reflex, short, short_slot};

impl Chooser<'_> {
    /// Whether the loop from `first` up to here is a [`reflex`].
    fn is_reflex(&self, first: usize) -> bool {
        let op_at = |address| match self.code.instructions[address] {
            I::Round { .. } => Op::General(),
            _ => form(self.code, address, None).op,
        };
        reflex::is_reflex((first..self.address).map(op_at), first, self.address - 1)
    }

    pub(super) fn control(&self, instruction: &I) -> Option<Form> {
        Some(match *instruction {
            I::Exit(None) => Op::Exit().alone(),
            I::Jump(to) => Op::Jump(self.target(to)).alone(),
            I::JumpIf { test, is: true, to } => Op::IfTrue(self.target(to)).of(word(test)?),
            I::JumpIf {
                test,
                is: false,
                to,
            } => Op::IfFalse(self.target(to)).of(word(test)?),
            I::JumpIfSearching(to) => Op::IfSearching(self.target(to)).alone(),

            I::Call { ref arguments, .. } if are_in_reach(arguments) => {
                Op::Call(self.own_address()).alone()
            }
            I::Return(None) => Op::Return(None).alone(),
            I::Return(Some(value)) => Op::Return(Some(Register::of(value)?)).alone(),

            I::EnterLoop { began, test } => Op::EnterLoop(short(began)?, self.target(test)).alone(),
            I::Loop(body) => Op::Loop(self.target(body)).alone(),
            I::Round {
                left,
                body,
                assigns,
            } => {
                let first = self.code.address(body);
                if !assigns && self.is_reflex(first) {
                    Op::Reflex(short(left)?, Address(first as u32)).alone()
                } else {
                    Op::Round(short(left)?, self.target(body)).alone()
                }
            }
            I::NextNumber {
                to,
                next,
                end,
                body,
            } => {
                let next = short(next)?;
                Op::NextNumber(number(to)?, next, short(end)?, self.target(body)).alone()
            }
            I::NextItem {
                to,
                items,
                next,
                body,
            } => {
                let (items, next, body) = (short_slot(items)?, short(next)?, self.target(body));
                match word(to) {
                    Some(to) => Op::NextWord(to, items, next, body).alone(),
                    None => Op::NextValue(slot(to)?, items, next, body).alone(),
                }
            }
            I::NextGathered { to, from, body } => {
                Op::NextGathered(short(to)?, count_of(from)?, self.target(body)).alone()
            }
            I::Rounds { to, of } => Op::Rounds().of(number(of)?).to(short(to)?),
            I::BeginSkipping(counted) => Op::FewRounds()
                .of(short(counted.counter)?)
                .to(short(counted.left)?),
            I::Skip(counted, _) => Op::Zero().of(short(counted.left)?),
            _ => return None,
        })
    }
}
