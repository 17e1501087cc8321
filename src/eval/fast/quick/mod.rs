//! The quick forms of instructions, for operands whose kinds are known. An op does the usual case
//! whole, or does nothing and leaves the instruction at its address to the machine. So no op has a
//! meaning of its own, and none makes an error.

mod form;
mod reflex;
mod run;
mod thread;

pub(in crate::eval) use form::{form, is_neighbourhood};
pub(in crate::eval) use thread::{Step, run, thread, travel_under_rule};

use crate::eval::code::{Slot, Word};
use crate::syntax::ast::Comparison;
use crate::value::Kinds;

/// The place of an op in the code.
#[derive(Clone, Copy)]
pub(in crate::eval) struct Address(u32);

/// A cell: the word that holds it, or one of two that need none.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::eval) struct Spot(u32);

impl Spot {
    const HERE: Spot = Spot(u32::MAX);
    const AHEAD: Spot = Spot(u32::MAX - 1);
}

/// Where an op has a result, that is its first register. A `bool` beside a slot says that it is a
/// temporary.
#[derive(Clone, Copy)]
pub(in crate::eval) enum Op {
    General,
    Exit,

    Jump(Address),
    IfTrue(Word, Address),
    IfFalse(Word, Address),
    IfEqual(Word, Word, Address),
    IfUnequal(Word, Word, Address),
    IfLess(Word, Word, Address),
    IfAtMost(Word, Word, Address),
    /// Jumps if whether they are the same cell is as the `bool` says.
    IfSameCell(Spot, Spot, bool, Address),
    IfSearching(Address),
    /// Goes on if the word is 0.
    Zero(Word),
    Spend,
    EnterLoop(Word, Address),
    Loop(Address),
    Round(Word, Address),
    /// The same, of a loop that is a [`reflex`].
    Reflex(Word, Address),
    /// The variable, the next number and the end.
    NextNumber(Word, Word, Word, Address),
    /// The variable, the list and the next index.
    NextWord(Word, Slot, Word, Address),
    /// The same, where the items are cells.
    NextCell(Word, Slot, Word, Address),
    NextValue(Slot, Slot, Word, Address),
    Rounds(Word, Word),
    /// A loop that is too short to skip.
    FewRounds(Word, Word),

    Copy(Word, Word),
    CopyCell(Word, Spot),
    CopyValue(Slot, Slot, bool),
    BoxNumber(Slot, Word),
    Unbox(Word, Slot, Kinds),
    Expect(Slot, Kinds),
    Clear(Slot),

    Add(Word, Word, Word),
    Subtract(Word, Word, Word),
    Multiply(Word, Word, Word),
    Divide(Word, Word, Word),
    Remainder(Word, Word, Word),
    /// The remainder by a constant, with 2^64 divided by it and rounded up, which saves dividing.
    RemainderBy(Word, Word, u32, u64),
    /// The remainder by a power of two.
    Mask(Word, Word, u32),
    Min(Word, Word, Word),
    Max(Word, Word, Word),
    Abs(Word, Word),
    Negate(Word, Word),
    Not(Word, Word),
    Equal(Word, Word, Word),
    Compare(Word, Word, Comparison, Word),
    SameCell(Word, Spot, Spot, bool),

    Len(Word, Slot),
    ItemWord(Word, Slot, Word, bool),
    ItemValue(Slot, Slot, Word),
    SetItem(Slot, Word, Word),
    CharacterCode(Word, Slot, Word),
    TextCode(Word, Slot, bool),

    Facing(Word),
    Steps(Word),
    Cost(Word),
    Looped(Word),
    Fell(Word),
    MarkHere(Word),
    Mark(Word, Spot),
    SetMarkHere(Word),
    SetMark(Spot, Word),
    /// Whether it is as solid as the `bool` says.
    Wall(Word, Spot, bool),
    Visited(Word, Spot),
    Row(Word, Spot),
    Col(Word, Spot),
    X(Word, Spot),
    Y(Word, Spot),
    LabelCode(Word, Spot),
    LabelNumber(Word, Spot),
    SetLabel(Spot, Slot, bool),
    Around(Slot, Spot),
    Touching(Slot, Spot),

    Forward,
    Right,
    Left,
    /// With whether it is to the left.
    Turn(Word, bool),
    /// All of `if … { right } else { left }`, with no branch to mispredict: right if the comparison holds.
    Steer(Word, Comparison, Word, Address),
    Face(Word),
    Pay(Word),
    BeginMove,
    EndMove,
    /// A `move` with nothing in it, and what follows its end.
    Offer(Address),
}
