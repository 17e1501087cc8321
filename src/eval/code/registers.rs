//! The registers, and how the vm and the quick ops read and write them.

use super::operand::{Operand, Slot, Word};
use crate::value::{Cell, Kinds, Value, indexing};
use std::mem::ManuallyDrop;
use std::ops::Deref;

/// Quick ops name a word in 16 bits, and so need no check of bounds.
pub(crate) const QUICK_WORDS: usize = 1 << 16;

/// A body gets its words so many in a row, which a call saves at once.
pub(crate) type Chunk = [i64; 8];

/// It grows while code is generated.
pub(crate) struct RegisterFile {
    /// At least [`QUICK_WORDS`]. Those that are never written take no memory.
    words: Vec<i64>,
    words_in_use: usize,
    pub values: Vec<Value>,
}

impl Default for RegisterFile {
    fn default() -> RegisterFile {
        RegisterFile {
            words: vec![0; QUICK_WORDS],
            words_in_use: Word::HERE.0 as usize + 1,
            values: Vec::new(),
        }
    }
}

impl RegisterFile {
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

    pub fn are_words_quick(&self) -> bool {
        self.words_in_use <= QUICK_WORDS
    }

    pub fn registers(&mut self) -> Registers<'_> {
        Registers {
            words: &mut self.words,
            values: &mut self.values,
        }
    }
}

/// The value of an operand, which stays where it is. That of a word needs no drop.
pub(crate) enum Peek<'r> {
    Word(ManuallyDrop<Value>),
    Slot(&'r Value),
}

impl Deref for Peek<'_> {
    type Target = Value;

    #[inline(always)]
    fn deref(&self) -> &Value {
        match self {
            Peek::Word(value) => value,
            Peek::Slot(value) => value,
        }
    }
}

/// The registers while code runs.
pub(crate) struct Registers<'r> {
    pub words: &'r mut [i64],
    pub values: &'r mut [Value],
}

impl Registers<'_> {
    #[inline(always)]
    pub fn reborrow(&mut self) -> Registers<'_> {
        Registers {
            words: self.words,
            values: self.values,
        }
    }

    #[inline(always)]
    pub fn chunk(&mut self, first: Word) -> &mut Chunk {
        &mut self.words[first.0 as usize..].as_chunks_mut().0[0]
    }

    #[inline]
    pub fn word(&self, word: Word) -> i64 {
        self.words[word.0 as usize]
    }

    #[inline]
    pub fn set(&mut self, word: Word, value: i64) {
        self.words[word.0 as usize] = value;
    }

    #[inline]
    pub fn slot(&self, slot: Slot) -> &Value {
        &self.values[slot.0 as usize]
    }

    #[inline]
    pub fn slot_mut(&mut self, slot: Slot) -> &mut Value {
        &mut self.values[slot.0 as usize]
    }

    #[inline]
    pub fn clear(&mut self, slot: Slot) {
        self.slot_mut(slot).assign(Value::Unset);
    }

    #[inline]
    pub fn clear_all(&mut self, slots: &[Slot]) {
        for &slot in slots {
            self.clear(slot);
        }
    }

    /// A copy of the value, which stays where it is.
    #[inline(always)]
    pub fn get(&self, operand: Operand) -> Value {
        match operand {
            Operand::Number(word) => Value::Number(self.word(word)),
            Operand::Truth(word) => Value::Truth(self.word(word) != 0),
            Operand::Cell(word) => Value::Cell(Cell(self.word(word))),
            Operand::Value(slot) | Operand::Temporary(slot) => self.slot(slot).clone(),
        }
    }

    #[inline(always)]
    pub fn peek(&self, operand: Operand) -> Peek<'_> {
        match operand.slot() {
            Some(slot) => Peek::Slot(self.slot(slot)),
            None => Peek::Word(ManuallyDrop::new(self.get(operand))),
        }
    }

    #[inline(always)]
    pub fn take(&mut self, operand: Operand) -> Value {
        match operand {
            Operand::Temporary(slot) => std::mem::take(self.slot_mut(slot)),
            _ => self.get(operand),
        }
    }

    /// A number holds nothing, so a temporary need not be emptied of it.
    #[inline]
    pub fn number(&self, operand: Operand) -> i64 {
        self.peek(operand).number()
    }

    /// Empties a temporary that has been read in its place.
    #[inline]
    pub fn consume(&mut self, operand: Operand) {
        if let Operand::Temporary(slot) = operand {
            self.clear(slot);
        }
    }

    #[inline(always)]
    pub fn put(&mut self, to: Operand, value: Value) {
        debug_assert!((to.kinds() | Kinds::NOTHING).contains(value.kind()));
        match to {
            Operand::Number(word) | Operand::Truth(word) | Operand::Cell(word) => {
                self.set(word, value.into_number())
            }
            Operand::Value(slot) | Operand::Temporary(slot) => self.slot_mut(slot).assign(value),
        }
    }

    #[inline]
    pub fn copy(&mut self, to: Operand, from: Operand) {
        let value = self.take(from);
        self.put(to, value);
    }

    /// Lets go of the value in a register that is about to be written, so that a copy of it can be
    /// changed in place.
    #[inline]
    pub fn vacate(&mut self, operand: Operand) {
        if let Operand::Value(slot) = operand {
            self.clear(slot);
        }
    }

    /// Takes one of the rounds that are `left`, if there is one. Each `next_` does so in its way.
    #[inline]
    pub fn next_round(&mut self, left: Word) -> bool {
        let rounds = self.word(left);
        if rounds != 0 {
            self.set(left, rounds.wrapping_sub(1));
        }
        rounds != 0
    }

    #[inline]
    pub fn next_number(&mut self, next: Word, end: i64) -> Option<i64> {
        let number = Some(self.word(next)).filter(|&number| number != end)?;
        self.set(next, number.wrapping_add(1));
        Some(number)
    }

    /// `items` holds a list or a text.
    #[inline(always)]
    pub fn next_item(&mut self, items: Slot, next: Word) -> Option<Value> {
        let index = self.word(next) as u64;
        if index >= self.slot(items).len()? {
            return None;
        }
        self.set(next, (index + 1) as i64);
        Some(indexing::item(self.slot(items), index))
    }

    /// As [`Registers::next_item`], if the items are numbers, conditions or cells.
    #[inline(always)]
    pub fn next_word(&mut self, items: Slot, next: Word) -> Option<i64> {
        let (index, Value::List(items)) = (self.word(next), self.slot(items)) else {
            return None;
        };
        let item = items.word_at(index as u64)?;
        self.set(next, index.wrapping_add(1));
        Some(item)
    }

    /// The cells of a [`Gathered`](super::Gathered) that are in words.
    #[inline]
    pub fn next_gathered(&mut self, count: Word) -> Option<i64> {
        let left = Some(self.word(count)).filter(|&left| left > 0)?;
        self.set(count, left - 1);
        Some(self.word(Word(count.0 + left as u32)))
    }
}
