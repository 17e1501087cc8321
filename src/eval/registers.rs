//! The registers of the machine.

use super::code::{Operand, Slot, Word};
use crate::value::{Cell, Value};

/// Quick ops name a word in 16 bits, and so need no check of bounds.
pub(super) const QUICK_WORDS: usize = 1 << 16;

pub(super) struct Registers {
    /// At least [`QUICK_WORDS`]. Those that are never written take no memory.
    pub words: Vec<i64>,
    words_in_use: usize,
    pub values: Vec<Value>,
}

impl Default for Registers {
    fn default() -> Registers {
        Registers {
            words: vec![0; QUICK_WORDS],
            // Quick ops keep `here` in the first.
            words_in_use: 1,
            values: Vec::new(),
        }
    }
}

impl Registers {
    pub fn add_word(&mut self, word: i64) -> Word {
        self.words_in_use += 1;
        self.words
            .resize(self.words.len().max(self.words_in_use), 0);
        self.words[self.words_in_use - 1] = word;
        Word(self.words_in_use as u32 - 1)
    }

    pub fn add_slot(&mut self, value: Value) -> Slot {
        self.values.push(value);
        Slot(self.values.len() as u32 - 1)
    }

    #[inline]
    pub fn word(&mut self, word: Word) -> &mut i64 {
        &mut self.words[word.0 as usize]
    }

    #[inline]
    pub fn slot(&mut self, slot: Slot) -> &mut Value {
        &mut self.values[slot.0 as usize]
    }

    /// The value in a register. `here` is in none.
    #[inline(always)]
    pub fn get(&self, operand: Operand) -> Value {
        match operand {
            Operand::Number(word) => Value::Number(self.words[word.0 as usize]),
            Operand::Truth(word) => Value::Truth(self.words[word.0 as usize] != 0),
            Operand::Cell(word) => Value::Cell(Cell(self.words[word.0 as usize])),
            Operand::Value(slot) | Operand::Temporary(slot) => self.values[slot.0 as usize].clone(),
            Operand::Here => Value::Unset,
        }
    }

    #[inline(always)]
    pub fn put(&mut self, to: Operand, value: Value) {
        match to {
            Operand::Number(word) | Operand::Truth(word) | Operand::Cell(word) => {
                *self.word(word) = value.into_number()
            }
            Operand::Value(slot) | Operand::Temporary(slot) => self.slot(slot).assign(value),
            Operand::Here => {}
        }
    }

    /// Lets go of the value in a register that is about to be written, so that a copy of it can be
    /// changed in place.
    #[inline]
    pub fn vacate(&mut self, operand: Operand) {
        if let Operand::Value(slot) = operand {
            *self.slot(slot) = Value::Unset;
        }
    }
}
