//! The calls that are going on, and the stacks that they save registers on.

use crate::check::BodyId;
use crate::eval::code::{Call, Chunk, Code, Function, Operand, Registers, Slot, Word};
use crate::value::Value;
use std::mem::take;

pub(crate) const MAX_DEPTH: usize = 100_000;

/// A call of a function that has not returned.
#[derive(Clone, Copy)]
pub(crate) struct Frame {
    /// The address of the call.
    pub from: u32,
    pub body: BodyId,
    /// If it is a word, its kind does not matter.
    pub result: Operand,
    /// What the first chunk of the function held. Most have no other.
    pub chunk: Chunk,
}

#[derive(Default)]
pub(crate) struct Calls {
    /// The body that each function name is bound to.
    pub functions: Vec<Option<BodyId>>,
    /// The native stack that has been added for keys, rules and searches that run one another.
    pub native_bytes: usize,
    /// The first `depth` are in use. The others are room, which an op fills in place.
    frames: Vec<Frame>,
    depth: usize,
    /// The keys and rules that are running, which have no frame.
    handlers: usize,
    /// Room for the arguments of a call that is about to begin.
    arguments: Vec<Value>,
    saved_words: Vec<Chunk>,
    /// Only the slots that held something, and for each call how many those are.
    saved_values: Vec<(Slot, Value)>,
    saved_counts: Vec<u32>,
}

impl Calls {
    /// The address of the outermost call.
    pub fn first_caller(&self) -> Option<usize> {
        Some(self.frames[..self.depth].first()?.from as usize)
    }

    #[inline]
    pub fn is_full(&self) -> bool {
        self.depth + self.handlers >= MAX_DEPTH
    }

    /// How many calls of functions are going on.
    #[inline]
    pub fn depth(&self) -> usize {
        self.depth
    }

    /// A frame to fill in, if there is room for one.
    #[inline(always)]
    pub fn push_frame(&mut self) -> Option<&mut Frame> {
        let frame = self.frames.get_mut(self.depth)?;
        self.depth += 1;
        Some(frame)
    }

    #[inline(always)]
    pub fn innermost(&self) -> Option<&Frame> {
        self.frames.get(self.depth.wrapping_sub(1))
    }

    #[inline(always)]
    pub fn pop_frame(&mut self) {
        self.depth -= 1;
    }

    /// Begins the `call` at the address `from`. The `dead` slots are emptied once its arguments are
    /// taken, so that the function may be the only one to hold them.
    #[inline(always)]
    pub fn enter(
        &mut self,
        call: &Call,
        from: usize,
        body: BodyId,
        routine: &Function,
        dead: &[Slot],
        registers: &mut Registers,
    ) {
        // In a recursion the arguments may be in slots that are about to be saved.
        for &argument in call.arguments.iter().rev() {
            if argument.slot().is_some() {
                self.arguments.push(registers.take(argument));
            }
        }
        registers.clear_all(dead);
        let frame = Frame {
            from: from as u32,
            body,
            result: call.to,
            chunk: *registers.chunk(routine.chunks[0]),
        };
        match self.frames.get_mut(self.depth) {
            Some(room) => *room = frame,
            None => self.frames.push(frame),
        }
        self.depth += 1;
        self.save(&routine.chunks[1..], &routine.slots, registers);
        for (&parameter, &argument) in routine.parameters.iter().zip(&call.arguments) {
            match (parameter.word(), argument.word()) {
                (Some(to), Some(from)) => registers.set(to, registers.word(from)),
                (None, Some(_)) => registers.put(parameter, registers.get(argument)),
                (_, None) => registers.put(parameter, self.arguments.pop().unwrap_or_default()),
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
        let result = self.innermost()?.result;
        let value = value.map_or(Value::Unset, |value| registers.take(value));
        let from = self.leave(code, registers)?;
        match result.word() {
            Some(word) => registers.set(word, value.into_number()),
            None => registers.put(result, value),
        }
        Some(from + 1)
    }

    /// Ends the innermost call with no value, and gives its address.
    #[inline(always)]
    pub fn leave(&mut self, code: &Code, registers: &mut Registers) -> Option<usize> {
        let frame = self.innermost()?;
        let (from, routine) = (frame.from, code.routine(frame.body));
        *registers.chunk(routine.chunks[0]) = frame.chunk;
        self.pop_frame();
        self.restore(&routine.chunks[1..], &routine.slots, registers);
        Some(from as usize)
    }

    #[inline]
    pub fn enter_handler(&mut self, routine: &Function, registers: &mut Registers) {
        // Only another handler can be this one.
        if self.handlers > 0 {
            self.save(&routine.chunks, &routine.slots, registers);
        }
        self.handlers += 1;
    }

    #[inline]
    pub fn leave_handler(&mut self, routine: &Function, registers: &mut Registers) {
        self.handlers -= 1;
        if self.handlers > 0 {
            self.restore(&routine.chunks, &routine.slots, registers);
        } else {
            registers.clear_all(&routine.slots);
        }
    }

    /// Frees the registers of a routine for one more call of it.
    #[inline(always)]
    pub fn save(&mut self, chunks: &[Word], slots: &[Slot], registers: &mut Registers) {
        for &first in chunks {
            self.saved_words.push(*registers.chunk(first));
        }
        if slots.is_empty() {
            return;
        }
        let before = self.saved_values.len();
        for &slot in slots {
            let value = registers.slot_mut(slot);
            if !matches!(value, Value::Unset) {
                self.saved_values.push((slot, take(value)));
            }
        }
        self.saved_counts
            .push((self.saved_values.len() - before) as u32);
    }

    /// Gives them back to the call before, or else empties them.
    #[inline(always)]
    pub fn restore(&mut self, chunks: &[Word], slots: &[Slot], registers: &mut Registers) {
        for &first in chunks.iter().rev() {
            *registers.chunk(first) = self.saved_words.pop().unwrap_or_default();
        }
        if slots.is_empty() {
            return;
        }
        registers.clear_all(slots);
        for _ in 0..self.saved_counts.pop().unwrap_or(0) {
            if let Some((slot, value)) = self.saved_values.pop() {
                registers.slot_mut(slot).assign(value);
            }
        }
    }

    pub fn saved_values(&self) -> impl Iterator<Item = &Value> {
        self.saved_values.iter().map(|(_, value)| value)
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.saved_words[..]) + size_of_val(&self.saved_values[..]) + self.native_bytes
    }
}
