//! What an op is given.

use crate::check::BodyId;
use crate::eval::code::{Code, Registers, Slot, Word};
use crate::eval::run::calculation::Calculation;
use crate::eval::runtime::Runtime;
use crate::report::diagnostic::Fallible;
use crate::value::Kinds;

/// One of the quick words.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct ShortWord(u16);

impl ShortWord {
    #[inline]
    pub fn index(self) -> usize {
        self.0.into()
    }
}

impl From<Word> for ShortWord {
    fn from(word: Word) -> ShortWord {
        ShortWord(word.0 as u16)
    }
}

impl From<ShortWord> for Word {
    #[inline]
    fn from(word: ShortWord) -> Word {
        Word(word.0.into())
    }
}

/// The operands of an op. Each uses those that it needs, and finds any others in its instruction.
#[derive(Clone, Copy, Default)]
pub(super) struct OpFields {
    /// The op is handed the number in this word.
    pub a: ShortWord,
    pub b: ShortWord,
    /// It gets what the op gives.
    pub to: ShortWord,
    pub kinds: Kinds,
    pub slot: Slot,
    /// A second slot: where a value goes, or else what is read, perhaps for the last time.
    pub other: Slot,
    pub empties_other: bool,
    /// The address that the op may go on at.
    pub target: u32,
    /// Some more words: the items of a list or the arguments of a call.
    pub words: [ShortWord; 4],
    /// How many of them there are, and a bit for each that holds a cell.
    pub count: u8,
    pub cells: u8,
    pub body: BodyId,
    /// 2^64 divided by the constant in `b`, rounded up.
    pub inverse: u64,
}

/// How an op has ended, if it applied.
pub(super) enum Next {
    Following,
    /// The same, with a result for its word `to`.
    Gives(i64),
    At(u32),
    /// It has done the next instruction too, which has this result, and goes on at its target.
    GivesAt(i64),
}

/// All that an op acts on.
pub(super) struct Core<'c> {
    pub code: &'c Code,
    pub address: usize,
    pub op: &'c OpFields,
    pub registers: Registers<'c>,
    pub runtime: &'c mut Runtime,
}

impl Core<'_> {
    #[inline]
    pub fn b(&self) -> i64 {
        self.registers.word(self.op.b.into())
    }

    /// Takes a unit of work, if there is one at hand. Nothing after this may fail.
    #[inline]
    pub fn spend(&mut self) -> Option<()> {
        self.runtime.budget.try_spend(1)
    }

    /// Does the instruction as the machine would. An error is left for the machine to raise.
    #[inline(always)]
    pub fn calculate<T>(
        &mut self,
        work: impl FnOnce(&mut Calculation) -> Fallible<T>,
    ) -> Option<T> {
        if self.runtime.raised.is_some() {
            return None;
        }
        let result = work(&mut Calculation {
            code: self.code,
            address: self.address,
            registers: self.registers.reborrow(),
            runtime: self.runtime,
        });
        result
            .map_err(|problem| self.runtime.raised = Some(problem))
            .ok()
    }

    #[inline]
    pub fn goto_if(&self, holds: bool) -> Option<Next> {
        Some(if holds {
            Next::At(self.op.target)
        } else {
            Next::Following
        })
    }

    /// Notes the work so far in the word `to`, and goes to the loop's test.
    #[inline]
    pub fn enter_loop(&mut self) -> Option<Next> {
        let spent = self.runtime.budget.spent();
        self.registers.set(self.op.to.into(), spent as i64);
        self.goto_if(true)
    }

    /// Begins the round that `next` says there is, or goes on after the loop.
    #[inline]
    pub fn round(&mut self, next: impl FnOnce(&mut Registers, &OpFields) -> bool) -> Option<Next> {
        self.runtime.budget.has(1)?;
        if !next(&mut self.registers, self.op) {
            return Some(Next::Following);
        }
        self.runtime.budget.spend(1);
        Some(Next::At(self.op.target))
    }

    /// Begins one of the rounds that are `left`, if a glance shows that it is no use to compare the
    /// state. The op's words are those of a [`SkippingLoop`](crate::eval::code::SkippingLoop).
    #[inline]
    pub fn glance(&mut self, left: i64) -> Option<Next> {
        if left == 0 {
            return Some(Next::Following);
        }
        let [glances, witness, expected, _] =
            self.op.words.map(|word| self.registers.word(word.into()));
        let differs = self.registers.word(Word(u32::from(witness as u16))) != expected;
        (glances > 0 && differs).then_some(())?;
        self.spend()?;
        self.registers.set(self.op.a.into(), left.wrapping_sub(1));
        self.registers.set(self.op.words[0].into(), glances - 1);
        self.goto_if(true)
    }

    /// As [`Core::round`], for one whose variable is the word `to`.
    #[inline]
    pub fn round_with(
        &mut self,
        next: impl FnOnce(&mut Registers, &OpFields) -> Option<i64>,
    ) -> Option<Next> {
        self.round(|registers, op| {
            let word = next(registers, op);
            word.map(|word| registers.set(op.to.into(), word)).is_some()
        })
    }
}
