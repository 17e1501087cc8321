//! The calls that are going on, and the stack that recursion saves registers on.

use crate::check::BodyId;
use crate::eval::code::{Call, Code, Operand, Registers, Routine, Slot};
use crate::value::Value;
use std::mem::take;

pub(crate) const MOST_DEPTH: usize = 100_000;

/// A call of a function that has not returned.
#[derive(Clone, Copy)]
pub(crate) struct Frame {
    /// The address of the call.
    pub from: usize,
    pub body: BodyId,
    result: Operand,
}

#[derive(Default)]
pub(crate) struct Calls {
    /// The body that each function name is bound to.
    pub functions: Vec<Option<BodyId>>,
    /// The native stack that has been added for keys, rules and searches that run one another.
    pub native_bytes: usize,
    frames: Vec<Frame>,
    /// For each body, how many calls of it are going on.
    activations: Vec<u32>,
    /// Keys and rules count too, though they have no frame.
    depth: usize,
    /// Room for the arguments of a call that is about to begin.
    word_arguments: Vec<i64>,
    value_arguments: Vec<Value>,
    saved_words: Vec<i64>,
    saved_values: Vec<Value>,
}

impl Calls {
    pub fn make_room_for(&mut self, functions: usize, bodies: usize) {
        self.functions.resize(functions, None);
        self.activations.resize(bodies, 0);
    }

    #[inline]
    pub fn frames(&self) -> usize {
        self.frames.len()
    }

    /// The address of the outermost call.
    pub fn first_caller(&self) -> Option<usize> {
        Some(self.frames.first()?.from)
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

    /// Begins the `call` at the address `from`. The `dead` slots are emptied once its arguments are
    /// taken, so that the function may be the only one to hold them.
    #[inline(always)]
    pub fn enter(
        &mut self,
        call: &Call,
        from: usize,
        body: BodyId,
        routine: &Routine,
        dead: &[Slot],
        registers: &mut Registers,
    ) {
        // In a recursion the arguments may be in the registers of the parameters.
        for (parameter, &argument) in routine.parameters.iter().zip(&call.arguments) {
            match (parameter.word(), argument.word()) {
                (Some(_), Some(word)) => self.word_arguments.push(registers.word(word)),
                (Some(_), None) => self.word_arguments.push(registers.take_number(argument)),
                (None, _) => self.value_arguments.push(registers.take(argument)),
            }
        }
        registers.clear_all(dead);
        self.activate(body, routine, registers);
        self.frames.push(Frame {
            from,
            body,
            result: call.to,
        });
        for &parameter in routine.parameters.iter().rev() {
            match parameter.word() {
                Some(word) => registers.set(word, self.word_arguments.pop().unwrap_or(0)),
                None => registers.put(parameter, self.value_arguments.pop().unwrap_or_default()),
            }
        }
    }

    /// Ends the innermost call with `value`, and gives the address after it.
    #[inline(always)]
    pub fn give_back(
        &mut self,
        value: Option<Operand>,
        code: &Code,
        registers: &mut Registers,
    ) -> Option<usize> {
        let Frame { from, result, .. } = *self.frames.last()?;
        if let (Some(to), Some(word)) = (result.word(), value.and_then(Operand::word)) {
            let word = registers.word(word);
            self.leave(code, registers);
            registers.set(to, word);
        } else {
            let value = value.map_or(Value::Unset, |value| registers.take(value));
            self.leave(code, registers);
            registers.put(result, value);
        }
        Some(from + 1)
    }

    /// Ends the innermost call with no value.
    #[inline(always)]
    pub fn leave(&mut self, code: &Code, registers: &mut Registers) -> Option<Frame> {
        let frame = self.frames.pop()?;
        self.deactivate(frame.body, code.routine(frame.body), registers);
        Some(frame)
    }

    /// Frees the registers of a routine for one more call of it.
    #[inline(always)]
    pub fn activate(&mut self, body: BodyId, routine: &Routine, registers: &mut Registers) {
        self.depth += 1;
        self.activations[body.index()] += 1;
        if self.activations[body.index()] > 1 {
            self.saved_words
                .extend(routine.words.iter().map(|&word| registers.word(word)));
            for &slot in &routine.slots {
                self.saved_values.push(take(registers.slot_mut(slot)));
            }
        }
    }

    /// Gives them back to the call before, or else empties them.
    #[inline(always)]
    pub fn deactivate(&mut self, body: BodyId, routine: &Routine, registers: &mut Registers) {
        self.depth -= 1;
        self.activations[body.index()] -= 1;
        if self.activations[body.index()] == 0 {
            return registers.clear_all(&routine.slots);
        }
        let kept = self.saved_words.len() - routine.words.len();
        for (&word, &saved) in routine.words.iter().zip(&self.saved_words[kept..]) {
            registers.set(word, saved);
        }
        self.saved_words.truncate(kept);
        for &slot in routine.slots.iter().rev() {
            registers
                .slot_mut(slot)
                .assign(self.saved_values.pop().unwrap_or_default());
        }
    }

    pub fn saved_values(&self) -> &[Value] {
        &self.saved_values
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.saved_words[..]) + size_of_val(&self.saved_values[..]) + self.native_bytes
    }
}
