//! Chooses the quick form of each instruction.

use super::reflex::is_reflex;
use super::{Address, Op, Spot};
use crate::check::builtins::{Fact, Property, Query, Role};
use crate::check::tree::{Expr, ExprKind};
use crate::eval::code::{Code, Coded, Instruction, Label, Operand, Slot, Word};
use crate::syntax::ast::{Arithmetic, Comparison};
use crate::value::Kinds;

/// Whether `items` is a list that an op can fill in place.
pub(in crate::eval) fn is_neighbourhood(items: &Expr) -> bool {
    matches!(&items.kind, ExprKind::Builtin(builtin, _) if matches!(builtin.query(), Some(Query::Around | Query::Touching)))
}

fn word(operand: Operand) -> Option<Word> {
    match operand {
        Operand::Number(word) | Operand::Truth(word) | Operand::Cell(word) => Some(word),
        _ => None,
    }
}

fn number(operand: Operand) -> Option<Word> {
    if let Operand::Number(word) = operand {
        Some(word)
    } else {
        None
    }
}

fn spot(operand: Operand) -> Option<Spot> {
    match operand {
        Operand::Cell(word) => Some(Spot(word.0)),
        Operand::Here => Some(Spot::HERE),
        Operand::Ahead => Some(Spot::AHEAD),
        _ => None,
    }
}

/// With whether it is a temporary.
fn slot(operand: Operand) -> Option<(Slot, bool)> {
    match operand {
        Operand::Value(slot) => Some((slot, false)),
        Operand::Temporary(slot) => Some((slot, true)),
        _ => None,
    }
}

fn variable(operand: Operand) -> Option<Slot> {
    if let Operand::Value(slot) = operand {
        Some(slot)
    } else {
        None
    }
}

fn kind(operand: Operand) -> Option<Kinds> {
    match operand {
        Operand::Number(_) => Some(Kinds::NUMBER),
        Operand::Truth(_) => Some(Kinds::TRUTH),
        Operand::Cell(_) | Operand::Here | Operand::Ahead => Some(Kinds::CELL),
        Operand::Value(_) | Operand::Temporary(_) => None,
    }
}

/// Where a jump to `label` comes to rest.
fn target(code: &Code, label: Label) -> Address {
    let address = code.address(label);
    match code.instructions.get(address) {
        Some(Instruction::Jump(further)) => Address(code.address(*further) as u32),
        _ => Address(address as u32),
    }
}

pub(in crate::eval) fn form(code: &Code, address: usize) -> Op {
    let instruction = &code.instructions[address];
    if let Instruction::Round {
        left,
        body,
        assigns: false,
    } = *instruction
    {
        let first = code.address(body);
        let is_loop = |at: usize| matches!(code.instructions[at], Instruction::Round { .. });
        let ops = (first..address).map(|at| {
            if is_loop(at) {
                Op::General
            } else {
                form(code, at)
            }
        });
        if is_reflex(ops, first, address - 1) {
            return Op::Reflex(left, Address(first as u32));
        }
    }
    (steering(code, address)
        .or_else(|| control(code, instruction))
        .or_else(|| calculation(code, instruction))
        .or_else(|| looking(instruction)))
    .or_else(|| walking(code, instruction, address))
    .unwrap_or(Op::General)
}

/// A comparison that only chooses between a turn to the right and one to the left.
fn steering(code: &Code, address: usize) -> Option<Op> {
    use Instruction as I;
    let [
        I::JumpIfHolds {
            a,
            comparison,
            b,
            to,
        },
        first,
        I::Jump(end),
        second,
    ] = code.instructions.get(address..address + 4)?
    else {
        return None;
    };
    if code.address(*to) != address + 3 || code.address(*end) != address + 4 {
        return None;
    }
    let comparison = match (
        walking(code, first, address + 1)?,
        walking(code, second, address + 3)?,
    ) {
        (Op::Left, Op::Right) => *comparison,
        (Op::Right, Op::Left) => comparison.negated(),
        _ => return None,
    };
    Some(Op::Steer(
        number(*a)?,
        comparison,
        number(*b)?,
        target(code, *end),
    ))
}

fn control(code: &Code, instruction: &Instruction) -> Option<Op> {
    use Instruction as I;
    Some(match *instruction {
        I::Exit(None) => Op::Exit,
        I::Jump(to) => Op::Jump(target(code, to)),
        I::JumpIf { test, is: true, to } => Op::IfTrue(word(test)?, target(code, to)),
        I::JumpIf {
            test,
            is: false,
            to,
        } => Op::IfFalse(word(test)?, target(code, to)),
        I::JumpIfHolds {
            a,
            comparison,
            b,
            to,
        } if comparison.is_equality() && spot(a).is_some() => Op::IfSameCell(
            spot(a)?,
            spot(b)?,
            comparison == Comparison::Equal,
            target(code, to),
        ),
        I::JumpIfHolds {
            a,
            comparison,
            b,
            to,
        } => {
            let (a, b, to) = (number(a)?, number(b)?, target(code, to));
            match comparison {
                Comparison::Equal => Op::IfEqual(a, b, to),
                Comparison::Unequal => Op::IfUnequal(a, b, to),
                Comparison::Less => Op::IfLess(a, b, to),
                Comparison::AtMost => Op::IfAtMost(a, b, to),
                Comparison::Greater => Op::IfLess(b, a, to),
                Comparison::AtLeast => Op::IfAtMost(b, a, to),
            }
        }
        I::JumpIfSearching(to) => Op::IfSearching(target(code, to)),
        I::Spend => Op::Spend,
        I::EnterLoop { began, test } => Op::EnterLoop(began, target(code, test)),
        I::Loop(body) => Op::Loop(target(code, body)),
        I::Round { left, body, .. } => Op::Round(left, target(code, body)),
        I::NextNumber {
            to,
            next,
            end,
            body,
        } => Op::NextNumber(number(to)?, next, end, target(code, body)),
        I::NextItem {
            to: Operand::Value(to),
            items,
            next,
            body,
        } => Op::NextValue(to, items, next, target(code, body)),
        I::NextItem {
            to: Operand::Cell(to),
            items,
            next,
            body,
        } => Op::NextCell(to, items, next, target(code, body)),
        I::NextItem {
            to,
            items,
            next,
            body,
        } => Op::NextWord(word(to)?, items, next, target(code, body)),
        I::Rounds { to, of } => Op::Rounds(to, number(of)?),
        I::BeginSkipping(counted) => Op::FewRounds(counted.counter, counted.left),
        I::Skip(counted, _) => Op::Zero(counted.left),
        _ => return None,
    })
}

fn copy(to: Operand, from: Operand) -> Option<Op> {
    Some(match (word(to), from) {
        (Some(to), Operand::Here | Operand::Ahead) => Op::CopyCell(to, spot(from)?),
        (Some(word_to), Operand::Value(from) | Operand::Temporary(from)) => {
            Op::Unbox(word_to, from, kind(to)?)
        }
        (Some(to), _) => Op::Copy(to, word(from)?),
        (None, Operand::Number(from)) => Op::BoxNumber(slot(to)?.0, from),
        (None, _) => Op::CopyValue(slot(to)?.0, slot(from)?.0, slot(from)?.1),
    })
}

fn calculation(code: &Code, instruction: &Instruction) -> Option<Op> {
    use Instruction as I;
    Some(match *instruction {
        I::Copy { to, from } => copy(to, from)?,
        I::Expect {
            to: Some(to),
            from,
            kinds,
        } if kinds.contains(kind(to)?) => Op::Unbox(word(to)?, slot(from)?.0, kind(to)?),
        I::Expect {
            to: None,
            from,
            kinds,
        } => Op::Expect(slot(from)?.0, kinds),
        I::Defined(slot, _) | I::Returned(slot, _) => Op::Expect(slot, Kinds::ANY),
        I::Clear(slot) => Op::Clear(slot),
        I::Arithmetic { to, a, operator, b } => {
            let (to, a, b) = (number(to)?, number(a)?, number(b)?);
            let divisor = code
                .constant(b)
                .and_then(|divisor| u32::try_from(divisor).ok())
                .filter(|&divisor| divisor > 0);
            match (operator, divisor) {
                (Arithmetic::Add, _) => Op::Add(to, a, b),
                (Arithmetic::Subtract, _) => Op::Subtract(to, a, b),
                (Arithmetic::Multiply, _) => Op::Multiply(to, a, b),
                (Arithmetic::Divide, _) => Op::Divide(to, a, b),
                (Arithmetic::Remainder, Some(power)) if power.is_power_of_two() => {
                    Op::Mask(to, a, power - 1)
                }
                (Arithmetic::Remainder, Some(divisor)) => {
                    Op::RemainderBy(to, a, divisor, u64::MAX / u64::from(divisor) + 1)
                }
                (Arithmetic::Remainder, None) => Op::Remainder(to, a, b),
            }
        }
        I::Negate {
            to,
            number: operand,
        } => Op::Negate(word(to)?, number(operand)?),
        I::Not { to, test } => Op::Not(word(to)?, word(test)?),
        I::Compare {
            to,
            a,
            comparison,
            b,
        } if comparison.is_equality() && spot(a).is_some() => Op::SameCell(
            word(to)?,
            spot(a)?,
            spot(b)?,
            comparison == Comparison::Equal,
        ),
        I::Compare {
            to,
            a,
            comparison: Comparison::Equal,
            b,
        } => Op::Equal(word(to)?, number(a)?, number(b)?),
        I::Compare {
            to,
            a,
            comparison,
            b,
        } => Op::Compare(word(to)?, number(a)?, comparison, number(b)?),
        I::Index { to, of, index } => match word(to) {
            Some(to) => Op::ItemWord(to, slot(of)?.0, number(index)?, slot(of)?.1),
            None => Op::ItemValue(slot(to)?.0, variable(of)?, number(index)?),
        },
        I::Store(ref store) if let ([index], None) = (&store.path[..], store.operator) => {
            Op::SetItem(
                variable(store.whole)?,
                number(*index)?,
                number(store.value)?,
            )
        }
        I::Code {
            to,
            of: Coded::Character(text, index),
        } => Op::CharacterCode(to, variable(text)?, number(index)?),
        I::Code {
            to,
            of: Coded::Text(text),
        } => Op::TextCode(to, slot(text)?.0, slot(text)?.1),
        I::Pure {
            to,
            builtin,
            ref arguments,
        } => match (builtin.role()?, &arguments[..]) {
            (Role::Len, &[of]) => Op::Len(word(to)?, variable(of)?),
            (Role::Abs, &[of]) => Op::Abs(word(to)?, number(of)?),
            (Role::Min, &[a, b]) => Op::Min(word(to)?, number(a)?, number(b)?),
            (Role::Max, &[a, b]) => Op::Max(word(to)?, number(a)?, number(b)?),
            _ => return None,
        },
        _ => return None,
    })
}

fn looking(instruction: &Instruction) -> Option<Op> {
    use Instruction as I;
    Some(match *instruction {
        I::Fact { to, fact } => match fact {
            Fact::Facing => Op::Facing(word(to)?),
            Fact::Steps => Op::Steps(word(to)?),
            Fact::Cost => Op::Cost(word(to)?),
            Fact::Looped => Op::Looped(word(to)?),
            Fact::Fell => Op::Fell(word(to)?),
            _ => return None,
        },
        I::Field { to, owner, field } => {
            let (to, cell) = (word(to)?, spot(owner)?);
            match field.of_cell? {
                Property::Mark if cell == Spot::HERE => Op::MarkHere(to),
                Property::Mark => Op::Mark(to, cell),
                Property::Open => Op::Wall(to, cell, false),
                Property::Wall => Op::Wall(to, cell, true),
                Property::Visited => Op::Visited(to, cell),
                Property::Row => Op::Row(to, cell),
                Property::Col => Op::Col(to, cell),
                Property::X => Op::X(to, cell),
                Property::Y => Op::Y(to, cell),
                _ => return None,
            }
        }
        I::SetField {
            owner,
            field,
            value,
        } => match field.of_cell? {
            Property::Mark if owner == Operand::Here => Op::SetMarkHere(number(value)?),
            Property::Mark => Op::SetMark(spot(owner)?, number(value)?),
            Property::Label => Op::SetLabel(spot(owner)?, slot(value)?.0, slot(value)?.1),
            _ => return None,
        },
        I::Code {
            to,
            of: Coded::Label(cell),
        } => Op::LabelCode(to, spot(cell)?),
        I::LabelNumber { to, cell } => Op::LabelNumber(word(to)?, spot(cell)?),
        I::Query {
            to,
            query: Query::Around,
            ref arguments,
        } => Op::Around(variable(to)?, spot(*arguments.first()?)?),
        I::Query {
            to,
            query: Query::Touching,
            ref arguments,
        } => Op::Touching(variable(to)?, spot(*arguments.first()?)?),
        _ => return None,
    })
}

fn walking(code: &Code, instruction: &Instruction, address: usize) -> Option<Op> {
    let next = code.instructions.get(address + 1);
    use Instruction as I;
    Some(match *instruction {
        I::Travel {
            steps,
            backwards: false,
        } if code.constant(number(steps)?) == Some(1) => Op::Forward,
        I::Turn {
            turns, leftwards, ..
        } => match (code.constant(number(turns)?), leftwards) {
            (Some(1), false) => Op::Right,
            (Some(1), true) => Op::Left,
            _ => Op::Turn(number(turns)?, leftwards),
        },
        I::Face(side, _) => Op::Face(number(side)?),
        I::Pay(amount) => Op::Pay(number(amount)?),
        I::BeginMove { carries: false } if matches!(next, Some(I::EndMove { .. })) => {
            Op::Offer(Address(address as u32 + 2))
        }
        I::BeginMove { carries: false } => Op::BeginMove,
        I::EndMove { carries: false } => Op::EndMove,
        _ => return None,
    })
}
