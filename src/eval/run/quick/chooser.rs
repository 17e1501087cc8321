//! Chooses the op of each instruction.

use super::choice::{Choice, are_words, cell, number, op, reading_slot};
use super::opcodes::Opcode as O;
use super::{calls, reflex, value_choices};
use crate::check::builtins::{Fact, Query, Role};
use crate::check::fields::{Field, Property};
use crate::eval::code::{
    Call, Code, Coded, Instruction as I, Landing, NumbersAhead, Operand, RegionKind, Word,
};
use crate::syntax::ast::{Arithmetic, Comparison, Motion};
use crate::value::Kinds;

/// The choices for the instructions from `first` on.
pub(super) fn from(code: &Code, first: usize) -> impl Iterator<Item = Choice> {
    let mut is_landing = vec![false; code.instructions.len()];
    for &address in &code.addresses {
        is_landing[address as usize] = true;
    }
    let mut given = None;
    (first..code.instructions.len()).map(move |address| {
        let at_hand = given.filter(|_| !is_landing[address]);
        let chooser = Chooser {
            code,
            address,
            at_hand,
        };
        let mut choice = chooser.choose();
        choice.loads &= at_hand != Some(choice.fields.a.into());
        given = choice.output;
        choice
    })
}

struct Chooser<'c> {
    code: &'c Code,
    address: usize,
    /// What the op before gives, which is quicker to take as `a`.
    at_hand: Option<Word>,
}

impl Chooser<'_> {
    fn choose(&self) -> Choice {
        let instruction = &self.code.instructions[self.address];
        let choice = self
            .on_words(instruction)
            .or_else(|| value_choices::special(instruction, self.code, self.address))
            .or_else(|| value_choices::general(instruction))
            .or_else(|| self.on_anything(instruction));
        let choice = choice.unwrap_or(op(O::General));
        match instruction.branch() {
            Some(landing) if choice.fields.target == 0 => choice.target(self.code.address(landing)),
            _ => choice,
        }
    }

    /// The op for operands that are unboxed, or are of one form otherwise.
    fn on_words(&self, instruction: &I) -> Option<Choice> {
        Some(match *instruction {
            I::Copy(to, from) => op(O::Copy).a(from.word()?).gives(to.word()?),
            I::Expect(Some(to), from, kinds) if kinds.contains(to.kinds()) => op(O::Unbox)
                .slot(from.slot()?)
                .kinds(to.kinds())
                .gives(to.word()?),
            I::GotoIf(test, true, _) => op(O::IfTrue).a(test.word()?),
            I::GotoIf(test, false, _) => op(O::IfFalse).a(test.word()?),
            I::GotoIfHolds(a, comparison, b, to) => self
                .steering(a, comparison, b, to)
                .or_else(|| branching(a, comparison, b))?,
            I::NextNumber(to, NumbersAhead { next, end }, _) => {
                op(O::NextNumber).a(end).b(next).writes(number(to)?)
            }
            I::Bounds(numbers, from, to, _) => op(O::Bounds)
                .a(number(from)?)
                .b(number(to)?)
                .gives(numbers.end),
            I::NextItem(to, items, next, _) => {
                op(O::NextWord).slot(items).b(next).writes(to.word()?)
            }
            I::NextOnRay(to, ray, _) => {
                op(O::NextOnRay).a(ray.cell).b(ray.course).writes(cell(to)?)
            }
            I::Cast(_, from, _) => op(O::Cast).a(cell(from)?),
            I::Gather(to, Query::Around, of) => op(O::Around).a(cell(of)?).gives(to.count),
            I::Gather(to, _, of) => op(O::Touching).a(cell(of)?).gives(to.count),
            I::Rounds(to, of) => self
                .entering()
                .unwrap_or(op(O::Rounds).gives(to))
                .a(number(of)?),
            I::Arithmetic(to, a, operator, b) => {
                self.arithmetic(a, operator, b)?.gives(number(to)?)
            }
            I::Negate(to, of) => op(O::Negate).a(number(of)?).gives(to.word()?),
            I::Not(to, test) => op(O::Not).a(test.word()?).gives(to.word()?),
            I::Compare(to, a, comparison, b) => comparing(a, comparison, b)?.gives(to.word()?),
            I::Code(to, Coded::Label(of)) => op(O::LabelCode).a(cell(of)?).gives(to),
            I::LabelNumber(to, of) => op(O::LabelNumber).a(cell(of)?).gives(to.word()?),
            I::Pure(to, ref call) => self.pure(call.0.role()?, &call.1)?.gives(to.word()?),
            I::Query(to, query, ref arguments) => asking(query, arguments, to.word()?)?,
            I::Fact(to, fact) => op(reading(fact)).gives(to.word()?),
            I::Field(to, owner, field) => reading_field(to, cell(owner)?, field.of_cell?)?,
            I::SetField(owner, field, value) => writing_field(cell(owner)?, field, value)?,
            I::Travel(steps, motion) => self.step(steps, motion)?.gives(Word::HERE),
            I::Turn(turns, motion, _) => op(self.turning(turns, motion)).b(number(turns)?),
            I::Face(side, _) => op(O::Face).a(number(side)?),
            I::Jump(to, _) => op(O::Jump).a(cell(to)?).gives(Word::HERE),
            I::Call(ref call) => self.calling(call)?,
            I::Return(value) => self.returning(value?.word()?)?,
            I::Pay(amount) => op(O::Pay).a(number(amount)?),
            _ => return None,
        })
    }

    /// The op for any other operands.
    fn on_anything(&self, instruction: &I) -> Option<Choice> {
        Some(match *instruction {
            I::Expect(None, from, kinds) => op(O::Expect).slot(from.slot()?).kinds(kinds),
            I::Defined(slot, _) | I::Returned(slot, _) => {
                op(O::Expect).slot(slot).kinds(Kinds::ANY)
            }
            I::Clear(slot) => op(O::Clear).slot(slot),
            I::Goto(_) => op(O::Goto),
            I::GotoIfHolds(..) => op(O::IfHolds),
            I::GotoIfKind(slot, kinds, _) => op(O::IfKind).slot(slot).kinds(kinds),
            I::GotoIfSearching(_) => op(O::IfSearching),
            I::EnterLoop(began, _) => op(O::EnterLoop).writes(began),
            I::Loop(_) => op(O::Loop),
            I::Round(left, false, body) if self.is_reflex(body) => op(O::Reflex).b(left),
            I::Round(left, ..) => op(O::Round).b(left),
            I::NextItem(to, items, next, body) => {
                let unpacking = match &self.code.instructions[self.code.address(body)] {
                    I::Unpack(whole, parts) if *whole == to.last_use() => {
                        op(O::NextParts).words(parts)
                    }
                    _ => None,
                };
                let choice = unpacking.unwrap_or(op(O::NextItem));
                choice.slot(items).b(next).other(to.slot()?)
            }
            I::NextGathered(to, from, _) => op(O::NextGathered).b(from.count).writes(to),
            I::Items(to, next, of) => reading_slot(of, [O::Items, O::LastItems])?
                .other(to)
                .gives(next),
            I::BeginSkipping(_) => op(O::BeginSkipping),
            I::Skip(ref counted, _) => {
                let words = [counted.glances, counted.witness, counted.expected];
                op(O::Glance)
                    .a(counted.left)
                    .words(&words.map(Operand::Number))?
            }
            I::Query(_, query, _) if !query.acts() => op(O::Ask),
            I::Field(to, ..) => op(O::OfWalker).gives(to.word()?),
            I::Call(_) => op(O::Call),
            I::Return(_) => op(O::Return),
            I::Exit(_) => op(O::Exit),
            I::Face(..) => op(O::FaceTowards),
            I::BeginMove if self.is_empty_move() => op(O::Offer).target(self.address + 2),
            I::BeginMove => op(O::BeginMove),
            // An `Offer` goes on after it, so that op must not count on its result.
            I::EndMove(_) => op(O::EndMove).writes(Word::HERE),
            I::EnterWith(walker) => op(O::EnterWith).reads_other(walker)?.gives(Word::HERE),
            I::LeaveWith => op(O::LeaveWith).gives(Word::HERE),
            _ => return None,
        })
    }

    fn is_empty_move(&self) -> bool {
        matches!(&self.code.instructions[self.address + 1], I::EndMove(carried) if carried.is_empty())
    }

    /// One op for the count of a loop that can skip, and for the two instructions after it.
    fn entering(&self) -> Option<Choice> {
        let [_, I::BeginSkipping(counted), I::EnterLoop(began, test), ..] =
            &self.code.instructions[self.address..]
        else {
            return None;
        };
        let [counter, others @ ..] = counted.first_words();
        let choice = op(O::EnterSkipping)
            .b(counter)
            .words(&others.map(Operand::Number))?;
        Some(choice.writes(*began).target(self.code.address(*test)))
    }

    fn calling(&self, call: &Call) -> Option<Choice> {
        let routine = self.code.routine(call.body?);
        let opcode = if calls::is_large(routine) || self.code.dead_slots_at(self.address).is_some()
        {
            O::CallLargeWithWords
        } else {
            O::CallWithWords
        };
        let mut choice = op(opcode).words(&call.arguments)?.b(routine.chunks[0]);
        choice.fields.body = call.body?;
        let applies = calls::fits(call, routine) && are_words(&routine.parameters);
        applies.then_some(choice.writes(call.to.word()?).target(routine.entry))
    }

    fn returning(&self, value: Word) -> Option<Choice> {
        let routine = self.code.routine_at(self.address);
        let opcode = if calls::is_large(routine) {
            O::ReturnWordFromLarge
        } else {
            O::ReturnWord
        };
        Some(op(opcode).a(value).b(*routine.chunks.first()?))
    }

    fn is_reflex(&self, body: Landing) -> bool {
        let first = self.code.address(body);
        let ops = (first..self.address).map(|address| {
            let choice = match self.code.instructions[address] {
                I::Round(..) => op(O::General),
                _ => Chooser { address, ..*self }.choose(),
            };
            (choice.opcode, choice.fields)
        });
        reflex::is_reflex(ops, first)
    }

    fn arithmetic(&self, a: Operand, operator: Arithmetic, b: Operand) -> Option<Choice> {
        let divisor = self.code.constant(b).and_then(|b| u64::try_from(b).ok());
        let is_power_of_two = divisor.is_some_and(u64::is_power_of_two);
        let choice = match (operator, divisor) {
            (Arithmetic::Add, _) => return self.symmetric(O::Add, a, b),
            (Arithmetic::Multiply, _) => return self.symmetric(O::Multiply, a, b),
            (Arithmetic::Subtract, _) => op(O::Subtract),
            (Arithmetic::Divide, _) if is_power_of_two => op(O::Shift),
            (Arithmetic::Divide, _) => op(O::Divide),
            (Arithmetic::Remainder, _) if is_power_of_two => op(O::Mask),
            (Arithmetic::Remainder, Some(divisor @ 1..=0xffff_ffff)) => {
                let mut choice = op(O::RemainderBy);
                choice.fields.inverse = u64::MAX / divisor + 1;
                choice
            }
            (Arithmetic::Remainder, _) => op(O::Remainder),
        };
        Some(choice.a(number(a)?).b(number(b)?))
    }

    /// An op on two numbers whose order does not matter.
    fn symmetric(&self, opcode: O, a: Operand, b: Operand) -> Option<Choice> {
        let (a, b) = (number(a)?, number(b)?);
        if Some(b) == self.at_hand {
            return Some(op(opcode).a(b).b(a));
        }
        Some(op(opcode).a(a).b(b))
    }

    fn pure(&self, role: Role, arguments: &[Operand]) -> Option<Choice> {
        match (role, arguments) {
            (Role::Len, &[of]) => reading_slot(of, [O::Len, O::LastLen]),
            (Role::Sign, &[of]) => Some(op(O::Sign).a(number(of)?)),
            (Role::Abs, &[of]) => Some(op(O::Abs).a(number(of)?)),
            (Role::Min, &[a, b]) => self.symmetric(O::Min, a, b),
            (Role::Max, &[a, b]) => self.symmetric(O::Max, a, b),
            _ => None,
        }
    }

    fn step(&self, steps: Operand, motion: Motion) -> Option<Choice> {
        match (self.code.constant(steps), motion) {
            (Some(1), Motion::Forward) => {
                Some(op(O::Forward).target(self.end_of_move().unwrap_or(0)))
            }
            (Some(1), _) => Some(op(O::Back)),
            _ => None,
        }
    }

    /// The end of the `move` that a bump here would drop.
    fn end_of_move(&self) -> Option<usize> {
        let mut kinds = self.code.regions_at(self.address).map(|region| region.kind);
        match kinds
            .find(|kind| !matches!(kind, RegionKind::Loop { .. } | RegionKind::Inlined(..)))?
        {
            RegionKind::Move(end) => Some(self.code.address(end)),
            _ => None,
        }
    }

    fn turning(&self, turns: Operand, motion: Motion) -> O {
        match (self.code.constant(turns), motion) {
            (Some(1), Motion::Right) => O::Right,
            (Some(1), _) => O::Left,
            _ => O::Turn,
        }
    }

    /// A test of equality that only chooses between a turn to the right and one to the left.
    fn steering(
        &self,
        a: Operand,
        comparison: Comparison,
        b: Operand,
        to: Landing,
    ) -> Option<Choice> {
        let [_, first, I::Goto(end), second, ..] = &self.code.instructions[self.address..] else {
            return None;
        };
        let landings = [to, *end].map(|landing| self.code.address(landing));
        if !comparison.is_equality() || landings != [self.address + 3, self.address + 4] {
            return None;
        }
        let [first, second] = [first, second].map(|arm| match *arm {
            I::Turn(turns, motion, _) => self.turning(turns, motion),
            _ => O::General,
        });
        let opcode = match (first, second, comparison == Comparison::Equal) {
            (O::Left, O::Right, true) | (O::Right, O::Left, false) => O::SteerRight,
            (O::Left, O::Right, false) | (O::Right, O::Left, true) => O::SteerLeft,
            _ => return None,
        };
        let choice = op(opcode).target(self.code.address(*end));
        Some(choice.a(number(a)?).b(number(b)?))
    }
}

fn comparing(a: Operand, comparison: Comparison, b: Operand) -> Option<Choice> {
    let (opcode, a, b) = match comparison {
        Comparison::Equal if let Some(a) = cell(a) => {
            return Some(op(O::SameCell).a(a).b(cell(b)?));
        }
        Comparison::Equal => (O::Equal, a, b),
        Comparison::Unequal => (O::Unequal, a, b),
        Comparison::Less => (O::Less, a, b),
        Comparison::AtMost => (O::AtMost, a, b),
        Comparison::Greater => (O::Less, b, a),
        Comparison::AtLeast => (O::AtMost, b, a),
    };
    Some(op(opcode).a(number(a)?).b(number(b)?))
}

fn branching(a: Operand, comparison: Comparison, b: Operand) -> Option<Choice> {
    let opcode = match (comparison, cell(a).zip(cell(b))) {
        (Comparison::Equal, Some((a, b))) => return Some(op(O::IfSameCell).a(a).b(b)),
        (Comparison::Unequal, Some((a, b))) => return Some(op(O::IfOtherCell).a(a).b(b)),
        (Comparison::Equal, _) => O::IfEqual,
        (Comparison::Unequal, _) => O::IfUnequal,
        (Comparison::Less, _) => O::IfLess,
        (Comparison::AtMost, _) => O::IfAtMost,
        (Comparison::Greater, _) => O::IfGreater,
        (Comparison::AtLeast, _) => O::IfAtLeast,
    };
    Some(op(opcode).a(number(a)?).b(number(b)?))
}

fn asking(query: Query, arguments: &[Operand], to: Word) -> Option<Choice> {
    Some(match (query, arguments) {
        (Query::Beside, &[turns]) => op(O::Beside).a(number(turns)?).gives(to),
        (Query::Cell, &[row, col]) => op(O::CellAt).a(number(row)?).b(number(col)?).gives(to),
        (Query::Swap, &[a, b]) => op(O::Swap).a(cell(a)?).b(cell(b)?),
        (Query::Point, &[x, y]) => op(O::Point).a(number(x)?).b(number(y)?).gives(to),
        (Query::Next, &[of, _]) => op(O::Neighbour).a(cell(of)?).gives(to),
        _ => return None,
    })
}

fn reading(fact: Fact) -> O {
    match fact {
        Fact::Ahead => O::Ahead,
        Fact::Behind => O::Behind,
        Fact::Width => O::Width,
        Fact::Height => O::Height,
        Fact::Facing => O::Facing,
        Fact::Steps => O::Steps,
        _ => O::Fact,
    }
}

fn reading_field(to: Operand, cell: Word, property: Property) -> Option<Choice> {
    let choice = match property {
        Property::Label => return Some(op(O::LabelText).a(cell).slot(to.slot()?)),
        Property::Mark if cell == Word::HERE => op(O::MarkHere),
        Property::Mark => op(O::Mark).a(cell),
        Property::Open => op(O::Open).a(cell),
        Property::Wall => op(O::Wall).a(cell),
        Property::Row => op(O::Row).a(cell),
        Property::Col => op(O::Col).a(cell),
        Property::X => op(O::X).a(cell),
        Property::Y => op(O::Y).a(cell),
        _ => op(O::Field),
    };
    Some(choice.gives(to.word()?))
}

fn writing_field(cell: Word, field: &Field, value: Operand) -> Option<Choice> {
    match field.of_cell? {
        Property::Mark if cell == Word::HERE => Some(op(O::SetMarkHere).a(number(value)?).b(cell)),
        Property::Mark => Some(op(O::SetMark).a(number(value)?).b(cell)),
        Property::Label => Some(op(O::SetLabel).a(cell)),
        _ => None,
    }
}
