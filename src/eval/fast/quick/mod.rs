//! The quick forms of instructions. An op does the usual case whole, or does nothing and leaves the
//! instruction at its address to the machine. So no op has a meaning of its own, and none makes an
//! error.
//!
//! [`ops`] lists them, [`form`] picks one for each instruction, and [`thread`] runs them
//! through their [`handlers`].

mod calls;
mod cells;
mod form;
mod handlers;
mod loops;
mod ops;
mod reflex;
mod thread;
mod values;
mod walkers;
mod walking;

pub(in crate::eval) use thread::{Step, run, thread, travel_under_rule};

use crate::eval::code::{Code, Operand, Slot, Word};
use crate::eval::registers::QUICK_WORDS;
use crate::eval::runtime::Runtime;
use crate::value::Value;

/// The place of an op in the code.
#[derive(Clone, Copy)]
struct Address(u32);

/// One of the first words, which need no check of bounds.
#[derive(Clone, Copy, PartialEq, Eq)]
struct ShortWord(u16);

impl ShortWord {
    /// While ops run, it holds the cell `here`.
    const HERE: ShortWord = ShortWord(0);
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct ShortSlot(u16);

/// As an [`Operand`], in a quarter of an op.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Register {
    Number(ShortWord),
    Truth(ShortWord),
    Cell(ShortWord),
    Value(ShortSlot),
    Temporary(ShortSlot),
}

impl Register {
    #[inline(always)]
    fn word(self) -> Option<ShortWord> {
        match self {
            Register::Number(word) | Register::Truth(word) | Register::Cell(word) => Some(word),
            Register::Value(_) | Register::Temporary(_) => None,
        }
    }

    /// Nothing if it is out of reach.
    #[inline(always)]
    fn of(operand: Operand) -> Option<Register> {
        Some(match operand {
            Operand::Number(word) => Register::Number(short(word)?),
            Operand::Truth(word) => Register::Truth(short(word)?),
            Operand::Cell(word) => Register::Cell(short(word)?),
            Operand::Here => Register::Cell(ShortWord::HERE),
            Operand::Value(slot) => Register::Value(short_slot(slot)?),
            Operand::Temporary(slot) => Register::Temporary(short_slot(slot)?),
        })
    }
}

fn short(word: Word) -> Option<ShortWord> {
    word.0.try_into().ok().map(ShortWord)
}

fn short_slot(slot: Slot) -> Option<ShortSlot> {
    slot.0.try_into().ok().map(ShortSlot)
}

/// How an op has ended, if it applied.
enum Next {
    Following,
    /// The same, with the result for its output.
    Gives(i64),
    At(Address),
}

type Words = [i64; QUICK_WORDS];

/// All that an op acts on. Its methods are always inlined, or it would have to pass through memory.
/// Unless it is `THOROUGH` they leave out the rarer cases, whose calls would slow the usual one.
struct Core<'c, const THOROUGH: bool> {
    code: &'c Code,
    words: &'c mut Words,
    values: &'c mut [Value],
    runtime: &'c mut Runtime,
}

impl<const THOROUGH: bool> Core<'_, THOROUGH> {
    #[inline(always)]
    fn word(&self, word: ShortWord) -> i64 {
        self.words[usize::from(word.0)]
    }

    #[inline(always)]
    fn set(&mut self, word: ShortWord, value: i64) {
        self.words[usize::from(word.0)] = value;
    }

    /// Takes work, if the slice has so much left. Nothing after this may fail.
    #[inline(always)]
    fn spend(&mut self, work: i64) -> Option<()> {
        let fuel = &mut self.runtime.budget.fuel;
        (*fuel >= work).then(|| *fuel -= work)
    }

    /// Only a thorough core goes on after this.
    #[inline(always)]
    fn rarely(&self) -> Option<()> {
        THOROUGH.then_some(())
    }
}
