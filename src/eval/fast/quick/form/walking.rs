//! The forms of steps, turns and the moves of a search.

use super::{Chooser, Form, cell, number};
use crate::eval::code::{Instruction as I, Operand, RegionKind};
use crate::eval::fast::quick::ops::Op;
use crate::eval::fast::quick::{Address, Register, ShortWord};
use crate::syntax::ast::Comparison;

impl Chooser<'_> {
    pub(super) fn walking(&self, instruction: &I) -> Option<Form> {
        let next = self.code.instructions.get(self.address + 1);
        Some(match *instruction {
            I::Travel {
                steps,
                backwards: false,
            } => {
                let form = match (self.constant(steps), self.end_of_move()) {
                    (Some(1), Some(end)) => Op::ForwardInMove(end).alone(),
                    (Some(1), None) => Op::Forward().alone(),
                    _ => Op::Travel().of(number(steps)?),
                };
                form.to(ShortWord::HERE)
            }
            I::Travel {
                steps,
                backwards: true,
            } if self.constant(steps) == Some(1) => Op::Back().to(ShortWord::HERE),
            I::Leap(to, _) => Op::Leap().of(cell(to)?).to(ShortWord::HERE),
            I::EnterWith(walker) => Op::EnterWith(Register::of(walker)?).to(ShortWord::HERE),
            I::LeaveWith => Op::LeaveWith().to(ShortWord::HERE),
            I::Turn {
                turns, leftwards, ..
            } => match (self.constant(turns), leftwards) {
                (Some(1), false) => Op::Right().alone(),
                (Some(1), true) => Op::Left().alone(),
                _ => Op::Turn(leftwards).of(number(turns)?),
            },
            I::Face(side @ Operand::Number(_), _) => Op::Face().of(number(side)?),
            I::Face(direction, _) => Op::FaceTowards(Register::of(direction)?).alone(),
            I::Pay(amount) => Op::Pay().of(number(amount)?),
            I::BeginMove if matches!(next, Some(I::EndMove(carried)) if carried.is_empty()) => {
                Op::Offer(Address(self.address as u32 + 2)).alone()
            }
            I::BeginMove => Op::BeginMove().alone(),
            I::EndMove(ref carried) => match carried[..] {
                [] => Op::EndMove(None).to(ShortWord::HERE),
                [only] => Op::EndMove(Some(Register::of(only)?)).to(ShortWord::HERE),
                _ => return None,
            },
            _ => return None,
        })
    }

    /// A comparison that only chooses between a turn to the right and one to the left.
    pub(super) fn steering(&self) -> Option<Form> {
        let all = self.code.instructions.get(self.address..self.address + 4)?;
        let [test, first, I::Jump(end), second] = all else {
            return None;
        };
        let &I::JumpIfHolds {
            a,
            comparison,
            b,
            to,
        } = test
        else {
            return None;
        };
        if [to, *end].map(|label| self.code.address(label)) != [self.address + 3, self.address + 4]
        {
            return None;
        }
        let right = match (self.walking(first)?.op, self.walking(second)?.op) {
            (Op::Left(), Op::Right()) => true,
            (Op::Right(), Op::Left()) => false,
            _ => return None,
        };
        let (a, b, end) = (number(a)?, number(b)?, self.target(*end));
        Some(match comparison {
            Comparison::Equal => Op::SteerIfEqual(b, right, end).of(a),
            Comparison::Unequal => Op::SteerIfEqual(b, !right, end).of(a),
            Comparison::Less => Op::SteerIfLess(b, right, end).of(a),
            Comparison::AtLeast => Op::SteerIfLess(b, !right, end).of(a),
            Comparison::Greater => Op::SteerIfLess(a, right, end).of(b),
            Comparison::AtMost => Op::SteerIfLess(a, !right, end).of(b),
        })
    }

    /// The end of the `move` that a bump here would drop.
    fn end_of_move(&self) -> Option<Address> {
        let mut region = self.code.region(self.code.locations[self.address].region?);
        while let RegionKind::Loop { .. } | RegionKind::Inlined { .. } = region.kind {
            region = self.code.region(region.outer?);
        }
        match region.kind {
            RegionKind::Move(end) => Some(self.target(end)),
            _ => None,
        }
    }
}
