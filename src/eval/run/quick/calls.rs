//! What ops do with calls.

use super::core::{Core, Next};
use crate::eval::code::{Call, Operand, Routine};

/// To save more than this for a call, the machine asks for room.
const MOST_SAVED_BYTES: usize = 4096;

/// Whether an op can begin `call` of `routine`.
#[inline]
pub(super) fn fits(call: &Call, routine: &Routine) -> bool {
    routine.parameters.len() == call.arguments.len() && routine.bytes() <= MOST_SAVED_BYTES
}

/// Whether it has more registers than its frame holds.
pub(super) fn is_large(routine: &Routine) -> bool {
    routine.chunks.len() > 1 || !routine.slots.is_empty()
}

impl Core<'_> {
    #[inline]
    pub fn call(&mut self, call: &Call) -> Option<Next> {
        let body = self.runtime.calls.functions[call.function.index()]?;
        let routine = self.code.routine(body);
        if !fits(call, routine) || self.runtime.calls.is_full() {
            return None;
        }
        self.spend()?;
        let dead = self.runtime.dead_slots(self.code, self.address);
        let calls = &mut self.runtime.calls;
        calls.enter(call, self.address, body, routine, dead, &mut self.registers);
        Some(Next::At(routine.entry as u32))
    }

    /// The arguments are the op's words, and go to the start of the chunk `b`. The result is a word too.
    #[inline(always)]
    pub fn call_with_words(&mut self) -> Option<Next> {
        self.runtime
            .budget
            .has(1)
            .filter(|()| !self.runtime.calls.is_full())?;
        let frame = self.runtime.calls.push_frame()?;
        (frame.from, frame.body) = (self.address as u32, self.op.body);
        frame.result = Operand::Number(self.op.to.into());
        frame.chunk = *self.registers.chunk(self.op.b.into());
        let arguments = self.op.words.map(|word| self.registers.word(word.into()));
        self.registers.chunk(self.op.b.into())[..arguments.len()].copy_from_slice(&arguments);
        self.runtime.budget.spend(1);
        self.goto_if(true)
    }

    /// The same, of a routine that [is large](is_large).
    #[inline]
    pub fn call_large_with_words(&mut self) -> Option<Next> {
        let (entry, routine) = (self.call_with_words()?, self.code.routine(self.op.body));
        self.registers
            .clear_all(self.runtime.dead_slots(self.code, self.address));
        self.runtime
            .calls
            .save(&routine.chunks[1..], &routine.slots, &mut self.registers);
        Some(entry)
    }

    /// Returns `word` from the routine whose first chunk is `b`, to a call that wants a word.
    #[inline(always)]
    pub fn return_word(&mut self, word: i64) -> Option<Next> {
        let frame = self.runtime.calls.innermost()?;
        let (to, after) = (frame.result.word()?, frame.from + 1);
        *self.registers.chunk(self.op.b.into()) = frame.chunk;
        self.runtime.calls.pop_frame();
        self.registers.set(to, word);
        Some(Next::At(after))
    }

    #[inline]
    pub fn return_word_from_large(&mut self, word: i64) -> Option<Next> {
        let calls = &mut self.runtime.calls;
        let frame = calls.innermost().filter(|it| it.result.word().is_some())?;
        let routine = self.code.routine(frame.body);
        calls.restore(&routine.chunks[1..], &routine.slots, &mut self.registers);
        self.return_word(word)
    }
}
