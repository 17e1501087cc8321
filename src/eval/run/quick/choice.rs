//! An op that has been chosen for an instruction, and how its fields are filled in.

use super::core::OpFields;
use super::opcodes::Opcode as O;
use crate::eval::code::{Operand, Slot, Word};
use crate::value::Kinds;

#[derive(Clone, Copy)]
pub(super) struct Choice {
    pub opcode: O,
    pub fields: OpFields,
    /// It takes a number that the op before does not give.
    pub loads: bool,
    pub output: Option<Word>,
}

pub(super) fn op(opcode: O) -> Choice {
    Choice {
        opcode,
        fields: OpFields::default(),
        loads: false,
        output: None,
    }
}

impl Choice {
    pub fn a(mut self, word: Word) -> Choice {
        (self.loads, self.fields.a) = (true, word.into());
        self
    }

    pub fn b(mut self, word: Word) -> Choice {
        self.fields.b = word.into();
        self
    }

    pub fn gives(mut self, word: Word) -> Choice {
        self.output = Some(word);
        self.writes(word)
    }

    /// The next op does not take what it writes.
    pub fn writes(mut self, word: Word) -> Choice {
        self.fields.to = word.into();
        self
    }

    pub fn slot(mut self, slot: Slot) -> Choice {
        self.fields.slot = slot;
        self
    }

    pub fn other(mut self, slot: Slot) -> Choice {
        self.fields.other = slot;
        self
    }

    /// Nothing unless it is in a slot.
    pub fn reads_other(mut self, operand: Operand) -> Option<Choice> {
        self.fields.empties_other = variable(operand).is_none();
        Some(self.other(operand.slot()?))
    }

    /// Nothing unless they are few enough, and all words.
    pub fn words(mut self, operands: &[Operand]) -> Option<Choice> {
        for (nth, &operand) in operands.iter().enumerate() {
            *self.fields.words.get_mut(nth)? = operand.word()?.into();
            self.fields.cells |= u8::from(cell(operand).is_some()) << nth;
            self.fields.count += 1;
        }
        Some(self)
    }

    pub fn kinds(mut self, kinds: Kinds) -> Choice {
        self.fields.kinds = kinds;
        self
    }

    pub fn target(mut self, address: usize) -> Choice {
        self.fields.target = address as u32;
        self
    }
}

pub(super) fn number(operand: Operand) -> Option<Word> {
    operand.word().filter(|_| operand.kinds() == Kinds::NUMBER)
}

pub(super) fn cell(operand: Operand) -> Option<Word> {
    operand.word().filter(|_| operand.kinds() == Kinds::CELL)
}

/// A slot that keeps its value when it is read.
pub(super) fn variable(operand: Operand) -> Option<Slot> {
    operand.slot().filter(|_| operand == operand.lasting())
}

pub(super) fn are_words(operands: &[Operand]) -> bool {
    operands.iter().all(|operand| operand.word().is_some())
}

/// The first of `opcodes` if the slot keeps its value, and else the second.
pub(super) fn reading_slot(operand: Operand, opcodes: [O; 2]) -> Option<Choice> {
    let is_last = variable(operand).is_none();
    Some(op(opcodes[usize::from(is_last)]).slot(operand.slot()?))
}
