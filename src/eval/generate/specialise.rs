//! The peephole pass, which replaces generic opcodes with specialised ones where the types of their
//! operands allow.

use crate::check::builtins::{Fact, Intrinsic, WorldFunction};
use crate::check::fields::CellProperty;
use crate::eval::code::{
    Instruction as I, Label, LoopTarget, Operand, Scalar, Slot, TupleItems, Word,
};
use crate::syntax::ast::{Arithmetic, Comparison, Motion};
use crate::value::{Tuple, TypeSet};

fn of_type(operand: Operand, types: TypeSet) -> Option<Scalar> {
    operand.scalar().filter(|_| operand.types() == types)
}

fn integer(operand: Operand) -> Option<Scalar> {
    of_type(operand, TypeSet::INT)
}

fn words(operands: &[Operand]) -> Option<Box<[Word]>> {
    operands.iter().map(Operand::word).collect()
}

fn cell(operand: Operand) -> Option<Scalar> {
    of_type(operand, TypeSet::CELL)
}

/// The operand's slot, unless it is a temporary.
fn variable(operand: Operand) -> Option<Slot> {
    operand
        .slot()
        .filter(|_| operand == operand.non_consuming())
}

/// Two integers or two booleans. Cells cannot be compared as plain words, because they can be
/// stale.
fn comparable(a: Operand, comparison: Comparison, b: Operand) -> Option<(Scalar, Scalar)> {
    let booleans = of_type(a, TypeSet::BOOL).zip(of_type(b, TypeSet::BOOL));
    let integers = integer(a).zip(integer(b));
    integers.or(booleans.filter(|_| comparison.is_equality()))
}

/// Rewrites the function that starts at `entry`, which must be the last in `code`.
pub(super) fn specialise(code: &mut [I], entry: usize, table_candidates: &[(usize, Word)]) {
    for address in entry..code.len() - 1 {
        if let Some(better) = fused(code, address).or_else(|| specialised(&code[address])) {
            code[address] = better;
        }
    }
    for &(address, start_work) in table_candidates {
        if let I::Repeat(body @ LoopTarget(Label(start)), counter) = code[address]
            && has_transition_table(&code[start as usize..address], start as usize)
        {
            code[address - 1] = I::LearnAndForward();
            code[address] = I::RepeatByTable(body, counter, start_work);
        }
    }
}

/// The specialised form of an instruction, if there is one.
fn specialised(instruction: &I) -> Option<I> {
    Some(match *instruction {
        I::Copy(Operand::Global(_, to), from) => I::StoreGlobal(from.scalar()?, to),
        I::Copy(to, Operand::Global(_, from)) => I::LoadGlobal(to.word()?, from),
        I::Copy(to, Operand::Unboxed(_, from)) => I::CopyScalar(to.word()?, from),
        I::Copy(to, from) => I::Unbox(to.word()?, from.slot()?),
        I::JumpIf(to, a, comparison, b) => jump(to, a, comparison, b)?,
        I::Compare(to, a, comparison, b) => {
            let (a, b) = comparable(a, comparison, b)?;
            I::CompareScalars(to.word()?, a, comparison, b)
        }
        I::Arithmetic(a, operator, b, to) => {
            arithmetic(to.word()?, integer(a)?, operator, integer(b)?)
        }
        I::CallBuiltin(to, builtin, ref arguments) => {
            call(to.word()?, builtin.intrinsic()?, arguments)?
        }
        I::Index(to, of, index) => I::ItemScalar(to.word()?, variable(of)?, index),
        I::NextItem(body, items, index, item) => I::NextScalar(body, items, index, item.word()?),
        I::CharacterCode(to, of, index) => I::CharacterAt(to, variable(of)?, integer(index)?),
        I::Unpack(whole, ref parts) => I::UnpackScalars(whole, words(parts)?),
        I::List(to, ref items) if items.len() <= Tuple::MAX_LEN => {
            let (mut scalars, len, mut cells) = ([0.into(); Tuple::MAX_LEN], items.len() as u8, 0);
            for (index, &item) in items.iter().enumerate() {
                scalars[index] = integer(item).or(cell(item))?;
                cells |= u8::from(cell(item).is_some()) << index;
            }
            let items = TupleItems {
                scalars,
                len,
                cells,
            };
            I::Tuple(to, items)
        }
        I::Fact(to, Fact::Here) => I::Here(to.word()?),
        I::Fact(to, Fact::Facing) => I::Facing(to.word()?),
        I::Fact(to, Fact::Ahead) => I::Ahead(to.word()?),
        I::Fact(to, Fact::Behind) => I::Behind(to.word()?),
        I::Fact(to, fact) => I::ScalarFact(to.word()?, fact),
        I::Field(to, owner, field) => match field.of_cell? {
            CellProperty::Mark => I::Mark(to.word()?, cell(owner)?),
            CellProperty::Label => I::LabelString(to, cell(owner)?),
            property => I::Property(to.word()?, cell(owner)?, property),
        },
        I::SetField(owner, field, mark) if field.of_cell == Some(CellProperty::Mark) => {
            I::SetMark(cell(owner)?, integer(mark)?)
        }
        I::Query(to, query, ref arguments) => match (query, &arguments[..]) {
            (WorldFunction::Beside, &[turns]) => I::Beside(to.word()?, integer(turns)?),
            (WorldFunction::Cell, &[row, col]) => {
                I::CellAt(to.word()?, integer(row)?, integer(col)?)
            }
            (WorldFunction::Next, &[of, direction]) => {
                I::Neighbour(to.word()?, cell(of)?, direction)
            }
            _ => return None,
        },
        I::Face(direction) => I::FaceSide(integer(direction.0)?, direction.1),
        I::Travel(steps, Motion::Forward) if steps == 1.into() => I::Forward(),
        I::Turn(turns, motion, _) if turns == 1.into() => I::TurnOnce(motion == Motion::Right),
        _ => return None,
    })
}

fn jump(to: Label, a: Operand, comparison: Comparison, b: Operand) -> Option<I> {
    if let (Some(a), Some(b), true) = (cell(a), cell(b), comparison.is_equality()) {
        return Some(I::JumpIfSameCell(to, a, b, comparison == Comparison::Equal));
    }
    let (a, b) = comparable(a, comparison, b)?;
    Some(match comparison {
        Comparison::Equal => I::JumpIfEqual(to, a, b),
        Comparison::NotEqual => I::JumpIfNotEqual(to, a, b),
        Comparison::Less => I::JumpIfLess(to, a, b),
        Comparison::LessOrEqual => I::JumpIfLessOrEqual(to, a, b),
        Comparison::Greater => I::JumpIfLess(to, b, a),
        Comparison::GreaterOrEqual => I::JumpIfLessOrEqual(to, b, a),
    })
}

fn arithmetic(to: Word, a: Scalar, operator: Arithmetic, b: Scalar) -> I {
    match operator {
        Arithmetic::Add => I::Add(to, a, b),
        Arithmetic::Subtract => I::Subtract(to, a, b),
        Arithmetic::Multiply => I::Multiply(to, a, b),
        Arithmetic::Divide => I::Divide(to, a, b),
        Arithmetic::Remainder => I::Remainder(to, a, b),
    }
}

fn call(to: Word, intrinsic: Intrinsic, arguments: &[Operand]) -> Option<I> {
    Some(match (intrinsic, arguments) {
        (Intrinsic::Len, &[of]) => I::Len(to, of),
        (Intrinsic::Sign, &[of]) => I::Sign(to, integer(of)?),
        (Intrinsic::Abs, &[of]) => I::Abs(to, integer(of)?),
        (Intrinsic::Min, &[a, b]) => I::Min(to, integer(a)?, integer(b)?),
        (Intrinsic::Max, &[a, b]) => I::Max(to, integer(a)?, integer(b)?),
        _ => return None,
    })
}

/// A superinstruction that also does the work of the next instruction in the common case. The next
/// one stays in place for the other cases.
fn fused(code: &[I], address: usize) -> Option<I> {
    match code[address] {
        I::Index(line @ Operand::Temporary(slot), rows, row) => {
            let (to, of, col) = match code[address + 1] {
                I::Index(to, of, col) => (to.word()?, of, col),
                I::CharacterCode(to, of, col) => (to, of, col),
                _ => return None,
            };
            let (past, rows) = (Label(address as u32 + 2), variable(rows)?);
            let (row, col) = (integer(row)?, integer(col)?);
            (of == line).then_some(I::GridItem(past, rows, row, col, slot, to))
        }
        I::JumpIf(otherwise, a, comparison, b) if comparison.is_equality() => {
            let turn_at = |offset| match specialised(code.get(address + offset)?)? {
                I::TurnOnce(is_right) => Some(is_right),
                _ => None,
            };
            let (first, second, past) = (turn_at(1)?, turn_at(3)?, Label(address as u32 + 4));
            let is_if_else =
                otherwise.0 + 1 == past.0 && matches!(code[address + 2], I::Jump(to) if to == past);
            let (a, b, jumps) = (integer(a)?, integer(b)?, comparison == Comparison::Equal);
            let turn = I::TurnIfEqual(a, b, first != jumps, jumps, past);
            (is_if_else && first != second).then_some(turn)
        }
        I::NextItem(body, items, index, item) => match &code[body.0.0 as usize] {
            I::UnpackScalars(Operand::Temporary(slot), parts) if Some(*slot) == item.slot() => {
                Some(I::NextParts(items, index, parts.clone(), *slot, body))
            }
            _ => None,
        },
        _ => None,
    }
}

/// Whether a loop's `body`, which starts at `start`, can use a transition table: it branches only
/// on the current cell's mark, changes only that mark and the facing, and ends with a step. It must
/// assign no outer variable.
fn has_transition_table(body: &[I], start: usize) -> bool {
    let [others @ .., I::Forward()] = body else {
        return false;
    };
    let is_allowed = |(address, instruction): (usize, &I)| {
        let ahead = address + 1..start + body.len();
        let is_mark_or_turn = matches!(
            instruction,
            I::MarkHere(_) | I::SetMarkHere(_) | I::Turn(..) | I::TurnOnce(_) | I::TurnIfEqual(..)
        );
        let stays = |to: Label| ahead.contains(&(to.0 as usize));
        (is_mark_or_turn || instruction.flags().pure) && instruction.target().is_none_or(stays)
    };
    (start..).zip(others).all(is_allowed) && others.iter().any(|it| matches!(it, I::SetMarkHere(_)))
}
