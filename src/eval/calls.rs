//! The calls that are going on, and the stack that recursion saves registers on.

use super::code::{Operand, Routine};
use crate::check::BodyId;
use crate::value::Value;
use std::mem::take;

pub(super) const MOST_DEPTH: usize = 100_000;

/// A call of a function that has not returned.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    /// The address of the call.
    pub from: usize,
    pub body: BodyId,
    pub result: Operand,
}

#[derive(Default)]
pub(super) struct Calls {
    /// The body that each function name is bound to.
    pub functions: Vec<Option<BodyId>>,
    pub frames: Vec<Frame>,
    /// Room for the arguments of a call that is about to begin.
    pub arguments: Vec<Value>,
    /// For each body, how many calls of it are going on.
    activations: Vec<u32>,
    /// Keys and rules count too, though they have no frame.
    depth: usize,
    saved_words: Vec<i64>,
    saved_values: Vec<Value>,
}

impl Calls {
    pub fn make_room_for(&mut self, functions: usize, bodies: usize) {
        self.functions.resize(functions, None);
        self.activations.resize(bodies, 0);
    }

    #[inline]
    pub fn is_full(&self) -> bool {
        self.depth == MOST_DEPTH
    }

    /// What [`Calls::activate`] would add to the stack.
    #[inline]
    pub fn bytes_to_save(&self, body: BodyId, routine: &Routine) -> usize {
        if self.activations[body.index()] == 0 {
            return 0;
        }
        routine.words.len() * size_of::<i64>() + routine.slots.len() * size_of::<Value>()
    }

    /// Begins a call of a function.
    #[inline(always)]
    pub fn enter(&mut self, frame: Frame, routine: &Routine, words: &[i64], values: &mut [Value]) {
        self.activate(frame.body, routine, words, values);
        self.frames.push(frame);
    }

    /// Ends the innermost one, whose routine this is.
    #[inline(always)]
    pub fn leave(&mut self, routine: &Routine, words: &mut [i64], values: &mut [Value]) {
        if let Some(frame) = self.frames.pop() {
            self.deactivate(frame.body, routine, words, values);
        }
    }

    /// Frees the registers of a routine for one more call of it.
    #[inline(always)]
    pub fn activate(
        &mut self,
        body: BodyId,
        routine: &Routine,
        words: &[i64],
        values: &mut [Value],
    ) {
        self.depth += 1;
        self.activations[body.index()] += 1;
        if self.activations[body.index()] > 1 {
            let own_words = routine.words.iter().map(|word| words[word.0 as usize]);
            self.saved_words.extend(own_words);
            for slot in &routine.slots {
                self.saved_values.push(take(&mut values[slot.0 as usize]));
            }
        }
    }

    /// Gives them back to the call before, or else empties them.
    #[inline(always)]
    pub fn deactivate(
        &mut self,
        body: BodyId,
        routine: &Routine,
        words: &mut [i64],
        values: &mut [Value],
    ) {
        self.depth -= 1;
        self.activations[body.index()] -= 1;
        if self.activations[body.index()] == 0 {
            return routine.clear(values);
        }
        let kept = self.saved_words.len() - routine.words.len();
        for (word, &saved) in routine.words.iter().zip(&self.saved_words[kept..]) {
            words[word.0 as usize] = saved;
        }
        self.saved_words.truncate(kept);
        for slot in routine.slots.iter().rev() {
            values[slot.0 as usize].assign(self.saved_values.pop().unwrap_or_default());
        }
    }

    pub fn saved_values(&self) -> &[Value] {
        &self.saved_values
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.saved_words[..]) + size_of_val(&self.saved_values[..])
    }
}
