//! Chooses the ops of the instructions on lists, texts and tables.

use super::choice::{Choice, cell, number, op, reading_slot, variable};
use super::opcodes::Opcode as O;
use crate::eval::code::{Code, Coded, Instruction as I, Operand, Store};
use crate::syntax::ast::Arithmetic;
use crate::value::Kinds;

/// An op for just such operands as those of the `instruction` at `address`.
pub(super) fn special(instruction: &I, code: &Code, address: usize) -> Option<Choice> {
    Some(match *instruction {
        I::Index(to, of, index) => {
            inner(code, address, to, of, index).or_else(|| indexing(to, of, index))?
        }
        I::Store(ref store) => storing_word(store)?,
        I::Append(to, list, item) if to == list => op(O::AppendWord)
            .slot(variable(list)?)
            .a(item.word()?)
            .kinds(item.kinds()),
        I::Unpack(whole, ref parts) => {
            reading_slot(whole, [O::UnpackWords, O::LastUnpackWords])?.words(parts)?
        }
        I::Contains(to, item, whole) => keyed(O::HasEntry, item)
            .or(op(O::HasKey).reads_other(item))?
            .slot(variable(whole)?)
            .gives(to.word()?),
        I::Code(to, Coded::Character(text, index)) => {
            reading_slot(text, [O::CharacterCode, O::LastCharacterCode])?
                .a(number(index)?)
                .gives(to)
        }
        I::Code(to, Coded::Letter(of)) => {
            reading_slot(of, [O::LetterCode, O::LastLetterCode])?.gives(to)
        }
        I::List(to, ref items) if items.iter().all(|item| item.kinds() != Kinds::TRUTH) => {
            op(O::Tuple).words(items)?.other(to.slot()?)
        }
        _ => return None,
    })
}

/// An op for any operands.
pub(super) fn general(instruction: &I) -> Option<Choice> {
    Some(match *instruction {
        I::Copy(to, from) => copying(to, from).unwrap_or(op(O::CopyValue)),
        I::Unpack(..) => op(O::Unpack),
        I::Arithmetic(..) => op(O::OnNumbers),
        I::Append(to, list, _) if to == list => op(O::Append).slot(list.slot()?),
        I::Append(..) => op(O::AppendAnyhow),
        I::Compare(to, ..) => op(O::Holds).gives(to.word()?),
        I::Contains(to, _, whole) => op(O::Contains).slot(whole.slot()?).gives(to.word()?),
        I::Index(..) => op(O::Index),
        I::Slice(..) => op(O::Slice),
        I::List(..) => op(O::List),
        I::Template(..) => op(O::Template),
        I::Store(_) => op(O::Store),
        I::Pure(..) => op(O::Pure),
        _ => return None,
    })
}

/// One op for both indexes of `rows[a][b]`.
fn inner(code: &Code, address: usize, row: Operand, rows: Operand, a: Operand) -> Option<Choice> {
    let (opcode, to, of, b) = match code.instructions[address + 1] {
        I::Index(to, of, b) => (O::InnerWord, to.word()?, of, b),
        I::Code(to, Coded::Character(of, b)) => (O::InnerCode, to, of, b),
        _ => return None,
    };
    let choice = op(opcode).slot(variable(rows)?).a(number(a)?).b(number(b)?);
    (of == row && variable(row).is_none()).then(|| choice.writes(to).target(address + 2))
}

fn copying(to: Operand, from: Operand) -> Option<Choice> {
    let choice = match from.word() {
        Some(word) => op(O::Boxed).a(word).kinds(from.kinds()),
        None => reading_slot(from, [O::Share, O::Move])?,
    };
    Some(choice.other(to.slot()?))
}

fn indexing(to: Operand, of: Operand, index: Operand) -> Option<Choice> {
    let Some(key) = index.word() else {
        return Some(
            op(O::KeyedWord)
                .slot(variable(of)?)
                .reads_other(index)?
                .gives(to.word()?),
        );
    };
    let choice = match (to.word(), number(index)) {
        (Some(to), Some(_)) => reading_slot(of, [O::ItemWord, O::LastItemWord])?.gives(to),
        (Some(to), None) => keyed(O::EntryWord, index)?.slot(variable(of)?).gives(to),
        (None, Some(_)) => op(O::Item).slot(variable(of)?).other(to.slot()?),
        (None, None) => keyed(O::Entry, index)?
            .slot(variable(of)?)
            .other(to.slot()?),
    };
    Some(choice.a(key))
}

/// An op on a table, whose key is a number or a cell.
fn keyed(opcode: O, key: Operand) -> Option<Choice> {
    Some(op(opcode).words(&[key])?.a(number(key).or(cell(key))?))
}

fn storing_word(store: &Store) -> Option<Choice> {
    let is_key = |key: &Operand| key.kinds() != Kinds::TRUTH;
    if store.old.is_some() || store.path.len() > 2 || !store.path.iter().all(is_key) {
        return None;
    }
    let opcodes = match (store.operator, store.value) {
        (None, _) => [O::StoreWord, O::StoreKeyed],
        (Some(Arithmetic::Add), Operand::Number(_)) => [O::AddToItem, O::AddKeyed],
        _ => return None,
    };
    let value = store.value.word()?;
    let choice = match (&store.path[..], store.operator) {
        (&[key], _) if key.slot().is_some() => op(opcodes[1]).reads_other(key)?.a(value),
        (&[key @ Operand::Number(index)], None) => op(O::SetItemWord).a(index).words(&[key])?,
        (path, _) => op(opcodes[0]).words(path)?,
    };
    Some(
        choice
            .b(value)
            .slot(variable(store.whole)?)
            .kinds(store.value.kinds()),
    )
}
