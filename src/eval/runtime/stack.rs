//! The VM's stack, which frames are windows into.

use crate::eval::code::Scalar;
use crate::value::Value;
use std::cell::{Cell, OnceCell};

/// The number of words that a frame can address. A 16-bit index then needs no bounds check.
const WINDOW: usize = 1 << 16;

#[derive(Clone, Copy)]
pub(crate) struct Window<'w>(pub &'w [Cell<i64>; WINDOW]);

impl Window<'_> {
    pub fn scalar(self, scalar: Scalar) -> i64 {
        let word = self.0[usize::from(scalar.word.0)].get();
        word.wrapping_add(scalar.constant.into())
    }
}

/// The words are `Cell`s so that the VM can hold a window beside the whole buffer. A borrowed
/// buffer cannot be reallocated, so growing copies it to a `larger` one.
pub(super) struct WordBuffer {
    pub words: Vec<Cell<i64>>,
    larger: OnceCell<Box<WordBuffer>>,
}

impl WordBuffer {
    /// The pages of a zeroed allocation take no memory until they are written.
    fn new(len: usize) -> WordBuffer {
        WordBuffer {
            words: vec![0; len].into_iter().map(Cell::new).collect(),
            larger: OnceCell::new(),
        }
    }

    pub fn doubled(&self) -> &WordBuffer {
        let mut larger = WordBuffer::new(2 * self.words.len());
        larger.words[..self.words.len()].clone_from_slice(&self.words);
        self.larger.get_or_init(|| Box::new(larger))
    }

    /// The window that starts at `base`, or `None` if the buffer is too short.
    pub fn window(&self, base: u32) -> Option<Window<'_>> {
        let words = self.words.get(base as usize..base as usize + WINDOW)?;
        words.first_chunk().map(Window)
    }
}

pub(crate) struct Stack {
    pub(super) words: WordBuffer,
    /// The static slots, and then those of the frames.
    pub values: Vec<Value>,
    pub(super) statics: usize,
}

impl Default for Stack {
    fn default() -> Stack {
        Stack {
            words: WordBuffer::new(WINDOW + (1 << 12)),
            values: Vec::new(),
            statics: 0,
        }
    }
}

impl Stack {
    /// Adds static slots. No code may be running.
    pub fn add_statics(&mut self, values: Vec<Value>) {
        self.values.truncate(self.statics);
        self.values.extend(values);
        self.statics = self.values.len();
    }

    /// Drops the buffers that an earlier run outgrew.
    pub(super) fn compact(&mut self) {
        while let Some(larger) = self.words.larger.take() {
            self.words = *larger;
        }
    }
}
