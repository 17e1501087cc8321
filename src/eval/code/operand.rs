//! Where an instruction finds a value, or puts one.

use crate::value::Kinds;

/// A register for a number, a condition or a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Word(pub u32);

impl Word {
    /// It holds the cell `here` whenever an instruction begins.
    pub const HERE: Word = Word(0);
}

/// A register for any value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Slot(pub u32);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Operand {
    Number(Word),
    Truth(Word),
    Cell(Word),
    Value(Slot),
    /// It is emptied when it is read, so that it keeps no list from being changed in place.
    Temporary(Slot),
}

pub(crate) type Operands = Box<[Operand]>;

impl Operand {
    pub const HERE: Operand = Operand::Cell(Word::HERE);

    #[inline]
    pub fn word(self) -> Option<Word> {
        match self {
            Operand::Number(word) | Operand::Truth(word) | Operand::Cell(word) => Some(word),
            Operand::Value(_) | Operand::Temporary(_) => None,
        }
    }

    #[inline]
    pub fn slot(self) -> Option<Slot> {
        match self {
            Operand::Number(_) | Operand::Truth(_) | Operand::Cell(_) => None,
            Operand::Value(slot) | Operand::Temporary(slot) => Some(slot),
        }
    }

    /// What it can hold.
    pub fn kinds(self) -> Kinds {
        match self {
            Operand::Number(_) => Kinds::NUMBER,
            Operand::Truth(_) => Kinds::TRUTH,
            Operand::Cell(_) => Kinds::CELL,
            Operand::Value(_) | Operand::Temporary(_) => Kinds::ANY,
        }
    }

    /// The same register, which nothing reads after this.
    pub fn last_use(self) -> Operand {
        self.slot().map_or(self, Operand::Temporary)
    }

    /// The same register, which keeps its value when it is read.
    pub fn lasting(self) -> Operand {
        self.slot().map_or(self, Operand::Value)
    }
}

/// The numbers that a `for` has yet to go through. Past the largest, both words wrap round.
#[derive(Clone, Copy)]
pub(crate) struct NumbersAhead {
    pub next: Word,
    pub end: Word,
}

/// The neighbours that a `for` has yet to go through. If they are few they need no list: so many
/// words after `count` hold them, the last one first. If `count` is negative, `list` holds them.
#[derive(Clone, Copy)]
pub(crate) struct Gathered {
    pub count: Word,
    pub list: Slot,
}

impl Gathered {
    pub const MOST: usize = 16;

    /// How far `list` has been gone through.
    pub fn index(self) -> Word {
        Word(self.count.0 + 1)
    }
}

/// What is left of a ray that a `for` goes through.
#[derive(Clone, Copy)]
pub(crate) struct RayAhead {
    /// The cell that it has come to, or nowhere.
    pub cell: Word,
    /// The rest of the [`Ray`](crate::walker::Ray).
    pub course: Word,
    /// Where it has been, if it could go round without coming home.
    pub passed: Slot,
}
