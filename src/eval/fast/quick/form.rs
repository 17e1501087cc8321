//! Chooses the quick form of each instruction.

use super::ops::Op;
use super::{Address, Register, ShortSlot, ShortWord, reflex, short, short_slot};
use crate::check::builtins::{Fact, Property, Query, Role};
use crate::eval::code::{
    Code, Coded, Gathered, Instruction as I, Label, Operand, RegionKind, Store, Word,
};
use crate::syntax::ast::{Arithmetic, Comparison};
use crate::value::Kinds;

/// An op, with the word that it is handed and the word that gets what it gives.
#[derive(Clone, Copy)]
pub(super) struct Form {
    pub op: Op,
    pub input: Option<ShortWord>,
    pub output: Option<ShortWord>,
}

impl Form {
    pub const GENERAL: Form = Op::General().alone();

    /// Whether `next` can be handed what this has at hand.
    pub fn feeds(self, next: Form) -> bool {
        next.input.is_none() || next.input == self.output
    }

    fn to(self, output: ShortWord) -> Form {
        Form {
            output: Some(output),
            ..self
        }
    }
}

impl Op {
    const fn alone(self) -> Form {
        Form {
            op: self,
            input: None,
            output: None,
        }
    }

    fn of(self, input: ShortWord) -> Form {
        Form {
            input: Some(input),
            ..self.alone()
        }
    }

    fn to(self, output: ShortWord) -> Form {
        self.alone().to(output)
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

fn word(operand: Operand) -> Option<ShortWord> {
    Register::of(operand)?.word()
}

fn number(operand: Operand) -> Option<ShortWord> {
    match Register::of(operand)? {
        Register::Number(word) => Some(word),
        _ => None,
    }
}

fn cell(operand: Operand) -> Option<ShortWord> {
    match Register::of(operand)? {
        Register::Cell(word) => Some(word),
        _ => None,
    }
}

fn slot(operand: Operand) -> Option<ShortSlot> {
    match operand {
        Operand::Value(slot) | Operand::Temporary(slot) => short_slot(slot),
        _ => None,
    }
}

/// A slot that keeps its value when it is read.
fn variable(operand: Operand) -> Option<ShortSlot> {
    match operand {
        Operand::Value(slot) => short_slot(slot),
        _ => None,
    }
}

fn are_in_reach(operands: &[Operand]) -> bool {
    operands
        .iter()
        .all(|&operand| Register::of(operand).is_some())
}

/// The first of its words, if ops can reach them all.
fn count_of(gathered: Gathered) -> Option<ShortWord> {
    short(Word(gathered.count.0 + Gathered::MOST as u32))?;
    short(gathered.count)
}

/// `at_hand` is the output of the op before, which is quicker to take as the input.
pub(super) fn form(code: &Code, address: usize, at_hand: Option<ShortWord>) -> Form {
    let chooser = Chooser {
        code,
        address,
        at_hand,
    };
    let instruction = &code.instructions[address];
    (chooser.steering())
        .or_else(|| chooser.control(instruction))
        .or_else(|| chooser.on_words(instruction))
        .or_else(|| on_values(instruction))
        .or_else(|| chooser.on_boxed(instruction))
        .or_else(|| on_cells(instruction))
        .or_else(|| chooser.walking(instruction))
        .unwrap_or(Form::GENERAL)
}

struct Chooser<'c> {
    code: &'c Code,
    address: usize,
    at_hand: Option<ShortWord>,
}

impl Chooser<'_> {
    fn own_address(&self) -> Address {
        Address(self.address as u32)
    }

    /// Where a jump to `label` comes to rest.
    fn target(&self, label: Label) -> Address {
        let address = self.code.address(label);
        match self.code.instructions.get(address) {
            Some(I::Jump(further)) => Address(self.code.address(*further) as u32),
            _ => Address(address as u32),
        }
    }

    fn constant(&self, operand: Operand) -> Option<i64> {
        match operand {
            Operand::Number(word) => self.code.constant(word),
            _ => None,
        }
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

    /// A comparison that only chooses between a turn to the right and one to the left.
    fn steering(&self) -> Option<Form> {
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

    /// Whether the loop from `first` up to here is a [`reflex`].
    fn is_reflex(&self, first: usize) -> bool {
        let op_at = |address| match self.code.instructions[address] {
            I::Round { .. } => Op::General(),
            _ => form(self.code, address, None).op,
        };
        reflex::is_reflex((first..self.address).map(op_at), first, self.address - 1)
    }

    fn control(&self, instruction: &I) -> Option<Form> {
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

    fn on_words(&self, instruction: &I) -> Option<Form> {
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

    /// For what is left when operands are not all numbers or all cells.
    fn on_boxed(&self, instruction: &I) -> Option<Form> {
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

    fn walking(&self, instruction: &I) -> Option<Form> {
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

fn on_values(instruction: &I) -> Option<Form> {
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

fn on_cells(instruction: &I) -> Option<Form> {
    Some(match *instruction {
        I::Fact { to, fact } => reading(fact)?.to(word(to)?),
        I::Field {
            to,
            owner: owner @ (Operand::Value(_) | Operand::Temporary(_)),
            field,
        } => Op::OfWalker(Register::of(owner)?, field.of_walker?).to(word(to)?),
        I::Field { to, owner, field } => match field.of_cell? {
            Property::Mark if owner == Operand::Here => Op::MarkHere().to(word(to)?),
            Property::Label => Op::LabelText(slot(to)?).of(cell(owner)?),
            property => measuring(property)?.of(cell(owner)?).to(word(to)?),
        },
        I::SetField {
            owner,
            field,
            value,
        } => match field.of_cell? {
            Property::Mark if owner == Operand::Here => Op::SetMarkHere().of(number(value)?),
            Property::Mark => Op::SetMark(cell(owner)?).of(number(value)?),
            Property::Label => Op::SetLabel(Register::of(value)?).of(cell(owner)?),
            _ => return None,
        },
        I::Gather {
            to,
            query,
            cell: of,
        } => {
            let op = if query == Query::Around {
                Op::Around
            } else {
                Op::Touching
            };
            op(count_of(to)?).of(cell(of)?).to(short(to.count)?)
        }
        I::LabelNumber { to, cell: owner } => Op::LabelNumber().of(cell(owner)?).to(word(to)?),
        I::Query {
            to,
            query,
            ref arguments,
        } => match (query, &arguments[..]) {
            (Query::Reflect, &[mirror]) if word(to).is_some() => {
                Op::Reflect(Register::of(mirror)?).alone()
            }
            (Query::Beside, &[turns]) => Op::Beside().of(number(turns)?).to(word(to)?),
            (Query::Cell, &[row, col]) => Op::CellAt(number(col)?).of(number(row)?).to(word(to)?),
            (Query::Next, &[of, way]) => Op::Neighbour(Register::of(way)?)
                .of(cell(of)?)
                .to(word(to)?),
            _ => return None,
        },
        _ => return None,
    })
}

fn reading(fact: Fact) -> Option<Op> {
    Some(match fact {
        Fact::Ahead => Op::Ahead(),
        Fact::Behind => Op::Behind(),
        Fact::Facing => Op::Facing(),
        Fact::Steps => Op::Steps(),
        Fact::Cost => Op::Cost(),
        Fact::Looped => Op::Looped(),
        Fact::Fell => Op::Fell(),
        Fact::Ended => Op::Ended(),
        _ => return None,
    })
}

fn measuring(property: Property) -> Option<Op> {
    Some(match property {
        Property::Mark => Op::Mark(),
        Property::Open => Op::Open(),
        Property::Wall => Op::Wall(),
        Property::Visited => Op::Visited(),
        Property::First => Op::First(),
        Property::Cost => Op::CellCost(),
        Property::Row => Op::Row(),
        Property::Col => Op::Col(),
        Property::X => Op::X(),
        Property::Y => Op::Y(),
        _ => return None,
    })
}
