//! The operands of instructions. There are two register files: words for unboxed scalars, and slots
//! for any value.

use crate::value::TypeSet;

/// A register of the current frame that holds an integer, a boolean or a cell, unboxed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Word(pub u16);

impl Word {
    /// The first word of a frame is always 0, until the function returns a scalar in it.
    pub const ZERO: Word = Word(0);
}

/// A word of the script's frame, as seen from another frame.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Global(pub Word);

/// An unboxed input: the sum of a word and a constant. One of the two is zero, so an opcode needs
/// neither a branch nor a second variant to accept a constant.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Scalar {
    pub word: Word,
    pub constant: i32,
}

impl From<Word> for Scalar {
    fn from(word: Word) -> Scalar {
        Scalar { word, constant: 0 }
    }
}

impl From<i32> for Scalar {
    fn from(constant: i32) -> Scalar {
        let word = Word::ZERO;
        Scalar { word, constant }
    }
}

/// A register that holds any value.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Slot {
    pub index: u32,
    /// Whether it belongs to the current frame. Any other slot is static: a constant or a top-level
    /// variable.
    pub is_local: bool,
}

impl Slot {
    pub fn local(index: u32) -> Slot {
        let is_local = true;
        Slot { index, is_local }
    }

    /// The slot's index in the whole stack, if the current frame starts at `base`.
    pub fn index_from(self, base: RegisterCount) -> usize {
        (self.index + if self.is_local { base.slots } else { 0 }) as usize
    }
}

/// A number of words and of slots: the size of a frame, or a position in the stack.
#[derive(Clone, Copy, Default)]
pub(crate) struct RegisterCount {
    pub words: u32,
    pub slots: u32,
}

impl RegisterCount {
    pub fn max(self, other: RegisterCount) -> RegisterCount {
        RegisterCount {
            words: self.words.max(other.words),
            slots: self.slots.max(other.slots),
        }
    }
}

impl std::ops::Add for RegisterCount {
    type Output = RegisterCount;

    fn add(self, other: RegisterCount) -> RegisterCount {
        let (words, slots) = (self.words + other.words, self.slots + other.slots);
        RegisterCount { words, slots }
    }
}

/// Any register or constant, for the generic opcodes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Operand {
    /// An unboxed scalar, with its type.
    Unboxed(TypeSet, Scalar),
    Global(TypeSet, Global),
    Value(Slot),
    /// Reading a temporary moves the value out, so that it does not prevent a list from being
    /// changed in place.
    Temporary(Slot),
}

pub(crate) type Operands = Box<[Operand]>;

impl Operand {
    pub fn integer(scalar: impl Into<Scalar>) -> Operand {
        Operand::Unboxed(TypeSet::INT, scalar.into())
    }

    pub fn scalar(&self) -> Option<Scalar> {
        match *self {
            Operand::Unboxed(_, scalar) => Some(scalar),
            _ => None,
        }
    }

    pub fn word(&self) -> Option<Word> {
        Some(self.scalar()?.word).filter(|&word| word != Word::ZERO)
    }

    pub fn slot(&self) -> Option<Slot> {
        match *self {
            Operand::Value(slot) | Operand::Temporary(slot) => Some(slot),
            _ => None,
        }
    }

    /// The types that the operand can have.
    pub fn types(self) -> TypeSet {
        match self {
            Operand::Unboxed(types, _) | Operand::Global(types, _) => types,
            Operand::Value(_) | Operand::Temporary(_) => TypeSet::ANY,
        }
    }

    /// The same register, read by moving its value out.
    pub fn last_use(self) -> Operand {
        self.slot().map_or(self, Operand::Temporary)
    }

    /// The same register, read by copying its value.
    pub fn non_consuming(self) -> Operand {
        self.slot().map_or(self, Operand::Value)
    }
}
