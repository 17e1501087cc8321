//! The instructions of the register vm.

use super::operand::{Extent, NumbersAhead, Operand, Operands, RayAhead, Scalar, Slot, Word};
use super::{LoopId, SummaryId};
use crate::check::builtins::{Builtin, Fact, Query};
use crate::check::definition::Setting;
use crate::check::fields::Field;
use crate::check::{BodyId, FunctionId, Summary, VariableId, WorldId};
use crate::report::source::Span;
use crate::syntax::ast::{Arithmetic, Comparison, Motion, RangeEnd};
use crate::value::Kinds;

/// A place in the code that can be named before it is reached.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Label(pub u32);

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

    Goto(Label),
    /// Goes there if the condition is that.
    GotoIf(Operand, bool, Label),
    GotoIfHolds(Operand, Comparison, Operand, Label),
    GotoIfKind(Slot, Kinds, Label),
    GotoIfSearching(Label),
    /// Goes there if that code can change something.
    GotoIfChanging(SummaryId, Label),
    /// Notes the work so far, to tell later whether the loop did most of it, and goes to its test.
    EnterLoop(Word, Label),
    /// Each of these six begins a round, which is a unit of work, or else goes on after the loop.
    Loop(Label),
    /// With the rounds that are left.
    Round(Word, Label),
    NextNumber(Operand, NumbersAhead, Label),
    /// With the items and the next index.
    NextItem(Operand, Slot, Word, Label),
    NextOnRay(Operand, RayAhead, Label),
    /// Begins a ray from a cell, in a direction.
    Cast(RayAhead, Operand, Operand),
    /// Begins to go through a range.
    Bounds(NumbersAhead, Operand, Operand, RangeEnd),
    /// The count of a `repeat`, or the length of what a `for` goes through.
    Rounds(Word, Operand),
    /// Begins to go through a list or a text, with the word for the next index.
    Items(Slot, Word, Operand),
    FirstBatch(BatchedLoop),
    NextBatch(BatchedLoop, Label),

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

    /// With where the callee's frame begins.
    Call(BodyId, Extent, Box<CallSite>),
    CallByName(Extent, Box<CallSite>),
    ReturnScalar(Scalar),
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

/// What a call needs only when it fails, and what analyses need of it.
pub(crate) struct CallSite {
    pub function: FunctionId,
    pub needs_value: bool,
    /// The registers that become the callee's parameters.
    pub arguments: Operands,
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
    pub until: Option<(Label, Word)>,
    pub filter: Option<(Label, Word)>,
    pub filter_summary: Summary,
    pub block: Option<Label>,
    /// A condition can move the walker, or assign what is carried.
    pub conditions_act: bool,
}

/// A counted loop that may be skipped. It runs in batches, between which the cycle detector samples it.
#[derive(Clone, Copy)]
pub(crate) struct BatchedLoop {
    pub id: LoopId,
    /// The iterations that are left in this batch, and those after it.
    pub counter: Word,
    pub left: Word,
    /// The work that had been spent when the loop was entered.
    pub began: Word,
}

impl BatchedLoop {
    /// A shorter loop is quicker to run than to sample.
    pub const MIN_ITERATIONS: u64 = 16;
}
