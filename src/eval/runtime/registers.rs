//! The registers of the running code, and the call stack.
//!
//! A frame is a window into the stack. A caller puts the arguments in its first free registers,
//! where the callee's window will start, and finds the result there. So a call saves no registers.

use super::stack::{Stack, Window, WordBuffer};
use crate::eval::code::{Global, Operand, RegisterCount, Scalar, Slot, Word};
use crate::value::{Cell, TypeSet, Value};
use std::mem::ManuallyDrop;
use std::ops::{Deref, Range};

pub(crate) const MAX_DEPTH: usize = 100_000;

/// A suspended frame that is waiting for a function, a key, a rule or a setting.
#[derive(Clone, Copy)]
pub(crate) struct Caller {
    pub base: RegisterCount,
    /// The address of the call.
    pub address: u32,
    /// Whether the dead slots of this frame, and of all frames further out, have been cleared.
    pub dead_slots_cleared: bool,
    /// Whether a moment has been reported during the call.
    is_reported: bool,
}

pub(crate) struct Registers<'r> {
    pub window: Window<'r>,
    buffer: &'r WordBuffer,
    pub values: &'r mut Vec<Value>,
    /// Where the current frame starts in the stack.
    pub base: RegisterCount,
    /// Outermost first.
    pub callers: Vec<Caller>,
}

/// A borrowed view of an operand's value. A scalar is boxed on the fly, and needs no drop.
pub(crate) enum Peek<'r> {
    Scalar(ManuallyDrop<Value>),
    Slot(&'r Value),
}

impl Deref for Peek<'_> {
    type Target = Value;

    #[inline(always)]
    fn deref(&self) -> &Value {
        match self {
            Peek::Scalar(value) => value,
            Peek::Slot(value) => value,
        }
    }
}

impl<'r> Registers<'r> {
    /// Starts in the script's frame, which has this `size`.
    pub fn new(stack: &'r mut Stack, size: RegisterCount) -> Registers<'r> {
        stack.compact();
        let len = stack.values.len().max(stack.statics + size.slots as usize);
        stack.values.resize_with(len, Value::default);
        let slots = stack.statics as u32;
        let base = RegisterCount { words: 0, slots };
        Registers {
            window: Window(&stack.words.words.as_chunks().0[0]),
            buffer: &stack.words,
            values: &mut stack.values,
            base,
            callers: Vec::new(),
        }
    }

    /// Enters a frame that starts at `offset` in the current one. Returns `None` if the stack must
    /// grow first.
    #[inline(always)]
    pub fn push_frame(&mut self, address: u32, offset: RegisterCount, slots: u32) -> Option<()> {
        let (base, depth) = (self.base + offset, self.callers.len());
        let has_slots = (base.slots + slots) as usize <= self.values.len();
        (has_slots && depth != self.callers.capacity()).then_some(())?;
        let window = self.buffer.window(base.words)?;
        self.callers.push(Caller {
            base: self.base,
            address,
            dead_slots_cleared: false,
            is_reported: false,
        });
        (self.base, self.window) = (base, window);
        window.0[0].set(0);
        Some(())
    }

    /// Grows the stack to fit such a frame, and returns the total size of the frames.
    pub fn grow(&mut self, offset: RegisterCount, size: RegisterCount) -> usize {
        let RegisterCount { words, slots } = self.base + offset + size;
        if self.buffer.window(words).is_none() {
            self.buffer = self.buffer.doubled();
            self.window = self.buffer.window(self.base.words).unwrap_or(self.window);
        }
        let len = self.values.len().max(slots as usize);
        self.values.resize_with(len, Value::default);
        let depth = self.callers.len();
        // Cap the capacity at the depth limit, so that a call needs only one check for both.
        self.callers
            .reserve_exact((depth + 1).next_power_of_two().min(MAX_DEPTH) - depth);
        let slots = slots - self.script_base().slots;
        words as usize * size_of::<i64>() + slots as usize * size_of::<Value>()
    }

    /// Returns to the caller, and gives the address of its call. The slots must have been cleared.
    #[inline(always)]
    pub fn pop_frame(&mut self) -> Option<u32> {
        let Caller { base, address, .. } = self.callers.pop()?;
        (self.window, self.base) = (self.buffer.window(base.words)?, base);
        Some(address)
    }

    pub fn clear_slots(&mut self, slots: Range<u32>) {
        slots.for_each(|index| self.clear(Slot::local(index)));
    }

    fn script_base(&self) -> RegisterCount {
        self.callers.first().map_or(self.base, |it| it.base)
    }

    /// Reads a register of the frame at `depth`, whichever frame is current.
    pub fn peek_in_frame(&self, depth: usize, operand: Operand) -> Peek<'_> {
        let Some(Caller { base, .. }) = self.callers.get(depth) else {
            return self.peek(&operand);
        };
        match operand {
            Operand::Unboxed(types, scalar) => {
                let word = &self.buffer.words[base.words as usize + usize::from(scalar.word.0)];
                Peek::Scalar(ManuallyDrop::new(Value::from_scalar(word.get(), types)))
            }
            Operand::Value(slot) => Peek::Slot(&self.values[slot.index_from(*base)]),
            _ => self.peek(&operand),
        }
    }

    /// Notes that a moment is being reported. Returns how many of the outermost frames have been
    /// suspended since the previous one.
    pub fn note_report(&mut self) -> usize {
        let mut suspended = self.callers.len();
        while suspended > 0 && !self.callers[suspended - 1].is_reported {
            suspended -= 1;
            self.callers[suspended].is_reported = true;
        }
        suspended
    }

    #[inline(always)]
    pub fn word(&self, word: Word) -> i64 {
        self.window.0[usize::from(word.0)].get()
    }

    #[inline(always)]
    pub fn set(&mut self, word: Word, value: i64) {
        self.window.0[usize::from(word.0)].set(value);
    }

    #[inline(always)]
    pub fn scalar(&self, scalar: Scalar) -> i64 {
        self.window.scalar(scalar)
    }

    #[inline(always)]
    pub fn global(&self, Global(word): Global) -> &std::cell::Cell<i64> {
        &self.buffer.words[usize::from(word.0)]
    }

    #[inline(always)]
    pub fn slot(&self, slot: Slot) -> &Value {
        &self.values[slot.index_from(self.base)]
    }

    #[inline(always)]
    pub fn slot_mut(&mut self, slot: Slot) -> &mut Value {
        &mut self.values[slot.index_from(self.base)]
    }

    #[inline(always)]
    pub fn clear(&mut self, slot: Slot) {
        self.slot_mut(slot).assign(Value::Unset);
    }

    /// A clone of the operand's value.
    #[inline(always)]
    pub fn get(&self, operand: &Operand) -> Value {
        match *operand {
            Operand::Unboxed(types, scalar) => Value::from_scalar(self.scalar(scalar), types),
            Operand::Global(types, word) => Value::from_scalar(self.global(word).get(), types),
            Operand::Value(slot) | Operand::Temporary(slot) => self.slot(slot).clone(),
        }
    }

    #[inline(always)]
    pub fn peek(&self, operand: &Operand) -> Peek<'_> {
        match operand.slot() {
            Some(slot) => Peek::Slot(self.slot(slot)),
            None => Peek::Scalar(ManuallyDrop::new(self.get(operand))),
        }
    }

    #[inline(always)]
    pub fn take(&mut self, operand: &Operand) -> Value {
        match *operand {
            Operand::Temporary(slot) => std::mem::take(self.slot_mut(slot)),
            _ => self.get(operand),
        }
    }

    /// Like [`Registers::peek`], but `look` is compiled separately for integers and for cells, so
    /// that a hash or a comparison in it need not test the type.
    #[inline(always)]
    pub fn with_value<T>(&self, operand: &Operand, look: impl FnOnce(&Value) -> T) -> T {
        match *operand {
            // In the playground, code size matters more.
            _ if cfg!(target_family = "wasm") => look(&self.peek(operand)),
            Operand::Unboxed(TypeSet::INT, it) => {
                look(&ManuallyDrop::new(Value::Int(self.scalar(it))))
            }
            Operand::Unboxed(TypeSet::CELL, it) => {
                look(&ManuallyDrop::new(Value::Cell(Cell(self.scalar(it)))))
            }
            _ => look(&self.peek(operand)),
        }
    }

    /// Passes the value to `look` by reference, and then clears the operand if it is a temporary.
    #[inline(always)]
    pub fn inspect<T>(&mut self, operand: &Operand, look: impl FnOnce(&Value) -> T) -> T {
        let result = look(&self.peek(operand));
        self.consume(operand);
        result
    }

    /// The operand's value, if it is an integer. An integer owns nothing, so a temporary need not
    /// be cleared.
    #[inline(always)]
    pub fn integer(&self, operand: &Operand) -> Option<i64> {
        match *operand {
            Operand::Unboxed(TypeSet::INT, scalar) => Some(self.scalar(scalar)),
            _ => self.try_slot(operand.slot()?)?.as_int(),
        }
    }

    /// Like [`Registers::slot`], for a fast block: it cannot panic, so the handler needs no stack
    /// frame.
    #[inline(always)]
    pub fn try_slot(&self, slot: Slot) -> Option<&Value> {
        self.values.get(slot.index_from(self.base))
    }

    /// Clears a temporary that has been read by reference.
    #[inline(always)]
    pub fn consume(&mut self, operand: &Operand) {
        if let Operand::Temporary(slot) = *operand {
            self.clear(slot);
        }
    }

    #[inline(always)]
    pub fn put(&mut self, to: &Operand, value: Value) {
        debug_assert!((to.types() | TypeSet::NOTHING).contains(value.value_type()));
        match *to {
            Operand::Unboxed(_, scalar) => self.set(scalar.word, value.into_int()),
            Operand::Global(_, word) => self.global(word).set(value.into_int()),
            Operand::Value(slot) | Operand::Temporary(slot) => self.slot_mut(slot).assign(value),
        }
    }

    /// Decrements a loop counter. Returns false if it was already zero.
    #[inline(always)]
    pub fn count_down(&mut self, remaining: Word) -> bool {
        let iterations = self.word(remaining);
        if iterations != 0 {
            self.set(remaining, iterations.wrapping_sub(1));
        }
        iterations != 0
    }
}
