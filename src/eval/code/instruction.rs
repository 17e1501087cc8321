//! The instructions of the register machine.

use super::SummaryId;
use super::operand::{Gathered, NumbersAhead, Operand, Operands, RayAhead, Slot, Word};
use crate::check::builtins::{Builtin, Fact, Query};
use crate::check::definition::Setting;
use crate::check::fields::Field;
use crate::check::{BodyId, FunctionId, Summary, VariableId, WorldId};
use crate::report::source::Span;
use crate::syntax::ast::{Arithmetic, Comparison, Motion, RangeEnd};
use crate::value::Kinds;

/// A place in the code that can be named before it is reached.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Landing(pub u32);

/// A result goes to the first register, and the operands stand in the order that a script writes
/// them. Large parts are boxed, since a long script has millions of instructions.
pub(crate) enum Instruction {
    Copy(Operand, Operand),
    /// Fails unless a value is of these kinds, and may copy it.
    Expect(Option<Operand>, Operand, Kinds),
    /// Fails if the variable has no value yet.
    Defined(Slot, VariableId),
    /// Fails if the call of this function left no value here.
    Returned(Slot, FunctionId),
    Clear(Slot),

    Goto(Landing),
    /// Goes there if the condition is that.
    GotoIf(Operand, bool, Landing),
    GotoIfHolds(Operand, Comparison, Operand, Landing),
    GotoIfKind(Slot, Kinds, Landing),
    GotoIfSearching(Landing),
    /// Goes there if that code can change something.
    GotoIfChanging(SummaryId, Landing),
    /// Notes the work so far, to tell later whether the loop did most of it, and goes to its test.
    EnterLoop(Word, Landing),
    /// Each of these six begins a round, which is a unit of work, or else goes on after the loop.
    Loop(Landing),
    /// With the rounds that are left, and whether the body assigns a variable from outside it.
    Round(Word, bool, Landing),
    NextNumber(Operand, NumbersAhead, Landing),
    /// With the items and the next index.
    NextItem(Operand, Slot, Word, Landing),
    NextGathered(Word, Gathered, Landing),
    NextOnRay(Operand, RayAhead, Landing),
    /// Begins a ray from a cell, in a direction.
    Cast(RayAhead, Operand, Operand),
    /// Begins to go through a range.
    Bounds(NumbersAhead, Operand, Operand, RangeEnd),
    /// Finds the cells `around` a cell, or `touching` it.
    Gather(Gathered, Query, Operand),
    /// The count of a `repeat`, or the length of what a `for` goes through.
    Rounds(Word, Operand),
    /// Begins to go through a list or a text, with the word for the next index.
    Items(Slot, Word, Operand),
    BeginSkipping(Box<SkippingLoop>),
    /// Begins a round that the counter was not dealt, if there is one.
    Skip(Box<SkippingLoop>, Landing),

    Arithmetic(Operand, Operand, Arithmetic, Operand),
    /// `list + [item]`.
    Append(Operand, Operand, Operand),
    Negate(Operand, Operand),
    Not(Operand, Operand),
    Compare(Operand, Operand, Comparison, Operand),
    Contains(Operand, Operand, Operand),
    Index(Operand, Operand, Operand),
    /// Of a whole, from an index, and perhaps up to another.
    Slice(Operand, Operand, Operand, Option<Operand>, RangeEnd),
    Range(Operand, Operand, Operand, RangeEnd),
    List(Operand, Operands),
    Template(Operand, Box<[(Operand, Span)]>),
    /// Gives each register an item of a list or a text, which must have so many.
    Unpack(Operand, Operands),
    Store(Box<Store>),
    /// The number of a label or of a character of a text, so that comparing it needs no text.
    Code(Word, Coded),
    /// `int(cell.label)`.
    LabelNumber(Operand, Operand),
    Pure(Operand, Box<(&'static Builtin, Operands)>),

    Query(Operand, Query, Operands),
    Fact(Operand, Fact),
    Field(Operand, Operand, &'static Field),
    SetField(Operand, &'static Field, Operand),

    Call(Call),
    Return(Option<Operand>),
    /// Hands control back to the Rust code that began to run here.
    Exit(Option<Operand>),
    Define(FunctionId, BodyId),

    Travel(Operand, Motion),
    /// With where the count stands, if it may have been meant as degrees.
    Turn(Operand, Motion, Option<Span>),
    Face(Operand, Span),
    /// With whether it stands in a key.
    Follow(Operand, bool),
    Jump(Operand, Span),
    Stop,
    Select(WorldId, Option<Operand>),
    BeginWalk(Box<StartOperands>),
    Explore(Box<SearchCode>),
    BeginMove,
    /// With the variables that its search carries.
    EndMove(Operands),
    Pay(Operand),
    EnterWith(Operand),
    LeaveWith,

    Note(Operand),
    Print(Box<[(Operand, Span)]>),
    Show,
    /// An assertion is false; with both sides, if it is a comparison.
    Refute(Option<[Operand; 2]>),
    Fail(Operand, Option<Operand>),
    Set(Box<Setting>, Box<[(Operand, Span)]>),
}

pub(crate) struct Call {
    pub to: Operand,
    pub function: FunctionId,
    /// What the function is sure to be bound to.
    pub body: Option<BodyId>,
    pub arguments: Operands,
    pub needs_value: bool,
}

#[derive(Clone, Copy)]
pub(crate) enum Coded {
    Label(Operand),
    Character(Operand, Operand),
    /// Any value, which only matters if it is a text of one character.
    Letter(Operand),
}

/// `whole[i][j] = value`, or with an operator.
pub(crate) struct Store {
    pub whole: Operand,
    pub path: Operands,
    pub operator: Option<Arithmetic>,
    /// The item as it was before the value was worked out, if that could change it.
    pub old: Option<Operand>,
    pub value: Operand,
    /// Set on the store that empties an item ahead of its assignment. A bad index is reported by
    /// the assignment itself, after the value has been evaluated.
    pub ignores_errors: bool,
}

pub(crate) struct StartOperands {
    pub from: Option<(Operand, Span)>,
    pub facing: Option<(Operand, Span)>,
}

/// Code that a search runs, up to an [`Instruction::Exit`]. A condition leaves its result in a
/// word.
pub(crate) struct SearchCode {
    pub start: StartOperands,
    pub carried: Operands,
    pub until: Option<(Landing, Word)>,
    pub filter: Option<(Landing, Word)>,
    pub filter_summary: Summary,
    pub block: Option<Landing>,
    /// A condition can move the walker, or assign what is carried.
    pub conditions_act: bool,
}

/// The registers of a counted loop that may come round to an earlier state. Its `counter` is dealt only
/// the rounds that are run unwatched.
#[derive(Clone, Copy)]
pub(crate) struct SkippingLoop {
    /// Its place among all such loops.
    pub number: u32,
    pub body: SummaryId,
    pub counter: Word,
    /// How many more rounds it runs before it is next looked at, in this run of it or in later ones.
    pub rest: Word,
    /// The rounds beyond those in `counter`.
    pub left: Word,
    /// Up to so many of them need no more than a glance: they differ from the milestone, if the word
    /// whose number is in `witness` does not hold what is `expected`.
    pub glances: Word,
    pub witness: Word,
    pub expected: Word,
    /// Tells this run of the loop from any other, once it has been looked at.
    pub ticket: Word,
}

impl SkippingLoop {
    /// Fewer are quicker run than watched.
    pub const FEWEST_ROUNDS: u64 = 16;

    /// Those that a run begins with.
    pub fn first_words(&self) -> [Word; 5] {
        [
            self.counter,
            self.rest,
            self.left,
            self.glances,
            self.ticket,
        ]
    }
}
