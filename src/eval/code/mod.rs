//! Code for a register machine. Each body has registers of its own for the whole run, so a variable
//! is one index, and a call saves them only when it is recursive.
//!
//! An [`Instruction`] takes values of any kind, and is the one meaning of what it does. Where its
//! operands are unboxed it also has a [quick form](super::fast::quick), which does the usual case
//! or leaves it to the instruction.

mod assignment;
mod builder;
mod calls;
mod expression;
mod loops;
mod search;
mod statement;

pub(super) use statement::generate;

use super::fast::quick::Step;
use crate::check::builtins::{Builtin, Fact, Field, Query};
use crate::check::definition::Setting;
use crate::check::{BodyId, FunctionId, Summary, VariableId, WorldId};
use crate::report::source::Span;
use crate::syntax::ast::{Arithmetic, Comparison};
use crate::value::{Kinds, Value};
use rustc_hash::FxHashMap;

/// A register for a number, a condition or a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Word(pub u32);

/// A register for any value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Slot(pub u32);

/// A place in the code that can be named before it is reached.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Label(u32);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Operand {
    Number(Word),
    Truth(Word),
    Cell(Word),
    Value(Slot),
    /// It is emptied when it is read, so that it keeps no list from being changed in place.
    Temporary(Slot),
    /// It is read only when the instruction runs.
    Here,
}

pub(super) type Operands = Box<[Operand]>;

/// Large parts are boxed, since a long script has millions of instructions.
pub(super) enum Instruction {
    Copy {
        to: Operand,
        from: Operand,
    },
    /// Fails unless `from` is of these kinds, and copies it if there is a `to`.
    Expect {
        to: Option<Operand>,
        from: Operand,
        kinds: Kinds,
    },
    /// Fails if the variable has no value yet.
    Defined(Slot, VariableId),
    /// Fails if the call of this function left no value here.
    Returned(Slot, FunctionId),
    Clear(Slot),

    Jump(Label),
    JumpIf {
        test: Operand,
        is: bool,
        to: Label,
    },
    JumpIfHolds {
        a: Operand,
        comparison: Comparison,
        b: Operand,
        to: Label,
    },
    JumpIfSet(Slot, Label),
    JumpIfSearching(Label),
    /// Notes the work so far, to tell later whether the loop did most of it.
    EnterLoop {
        began: Word,
        test: Label,
    },
    /// Each of these five begins a round, which is a unit of work, or else goes on after the loop.
    Loop(Label),
    Round {
        left: Word,
        body: Label,
        /// Whether the body assigns a variable from outside it.
        assigns: bool,
    },
    NextNumber {
        to: Operand,
        next: Word,
        end: Word,
        body: Label,
    },
    NextItem {
        to: Operand,
        items: Slot,
        next: Word,
        body: Label,
    },
    NextGathered {
        to: Word,
        from: Gathered,
        body: Label,
    },
    /// Finds the cells `around` a cell, or `touching` it.
    Gather {
        to: Gathered,
        query: Query,
        cell: Operand,
    },
    /// The count of a `repeat`, or the length of what a `for` goes through.
    Rounds {
        to: Word,
        of: Operand,
    },
    /// Puts a list or a text in `to`, to go through.
    Items {
        to: Slot,
        of: Operand,
    },
    BeginSkipping(SkippingLoop),
    Skip(SkippingLoop, Label),

    Arithmetic {
        to: Operand,
        a: Operand,
        operator: Arithmetic,
        b: Operand,
    },
    Append {
        to: Operand,
        list: Operand,
        item: Operand,
    },
    Negate {
        to: Operand,
        number: Operand,
    },
    Not {
        to: Operand,
        test: Operand,
    },
    Compare {
        to: Operand,
        a: Operand,
        comparison: Comparison,
        b: Operand,
    },
    Contains {
        to: Operand,
        item: Operand,
        whole: Operand,
    },
    Index {
        to: Operand,
        of: Operand,
        index: Operand,
    },
    Slice {
        to: Operand,
        of: Operand,
        bounds: Box<(Operand, Option<Operand>)>,
    },
    Range {
        to: Operand,
        from: Operand,
        end: Operand,
    },
    List {
        to: Operand,
        items: Operands,
    },
    Template {
        to: Operand,
        parts: Box<[(Operand, Span)]>,
    },
    Parts {
        to: Operand,
        whole: Operand,
        count: usize,
    },
    Store(Box<Store>),
    /// The number of a label or of a text of one character, so that comparing it needs no text.
    Code {
        to: Word,
        of: Coded,
    },
    /// `int(cell.label)`.
    LabelNumber {
        to: Operand,
        cell: Operand,
    },
    Pure {
        to: Operand,
        call: Box<(&'static Builtin, Operands)>,
    },

    Query {
        to: Operand,
        query: Query,
        arguments: Operands,
    },
    Fact {
        to: Operand,
        fact: Fact,
    },
    Field {
        to: Operand,
        owner: Operand,
        field: &'static Field,
    },
    SetField {
        owner: Operand,
        field: &'static Field,
        value: Operand,
    },

    Call {
        to: Operand,
        function: FunctionId,
        arguments: Operands,
        needs_value: bool,
    },
    Return(Option<Operand>),
    /// Hands control back to the Rust code that began to run here.
    Exit(Option<Operand>),
    Define(FunctionId, BodyId),

    Travel {
        steps: Operand,
        backwards: bool,
    },
    /// With where the count stands, if it may have been meant as degrees.
    Turn {
        turns: Operand,
        leftwards: bool,
        doubted: Option<Span>,
    },
    Face(Operand, Span),
    Follow {
        route: Operand,
        in_key: bool,
    },
    Leap(Operand, Span),
    Stop,
    Select(WorldId, Option<Operand>),
    BeginWalk(Box<Start>),
    Explore(Box<Explore>),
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

#[derive(Clone, Copy)]
pub(super) enum Coded {
    Label(Operand),
    Character(Operand, Operand),
    Text(Operand),
}

/// `whole[i][j] = value`, or with an operator.
pub(super) struct Store {
    pub whole: Operand,
    pub path: Operands,
    pub operator: Option<Arithmetic>,
    /// The item as it was before the value was worked out, if that could change it.
    pub old: Option<Operand>,
    pub value: Operand,
}

/// The neighbours that a `for` has yet to go through. If they are few they need no list: so many
/// words after `count` hold them, the last one first. If `count` is negative, `list` holds them.
#[derive(Clone, Copy)]
pub(super) struct Gathered {
    pub count: Word,
    pub list: Slot,
}

impl Gathered {
    pub const MOST: usize = 16;
}

pub(super) struct Start {
    pub from: Option<(Operand, Span)>,
    pub facing: Option<(Operand, Span)>,
}

/// Code that a search runs, up to an [`Instruction::Exit`]. A condition leaves its result in a
/// word.
pub(super) struct Explore {
    pub start: Start,
    pub carried: Operands,
    pub until: Option<(Label, Word)>,
    pub filter: Option<(Label, Word)>,
    pub filter_summary: Summary,
    pub block: Option<Label>,
    /// A condition can move the walker, or assign what is carried.
    pub conditions_act: bool,
}

/// A counted loop that may only move and turn. While it skips, it is let run one round at a time.
#[derive(Clone, Copy)]
pub(super) struct SkippingLoop {
    /// Its place in [`Code::loops`].
    pub number: u32,
    pub counter: Word,
    /// The rounds beyond those in `counter`.
    pub left: Word,
    /// Tells this run of the loop from one that a recursion began.
    pub ticket: Word,
}

/// A stretch of code that has something to do when it is left by an error or by the end of the
/// walk.
#[derive(Clone, Copy)]
pub(super) struct Region {
    pub kind: RegionKind,
    pub span: Span,
    pub outer: Option<RegionId>,
}

#[derive(Clone, Copy)]
pub(super) struct RegionId(std::num::NonZeroU32);

#[derive(Clone, Copy)]
pub(super) enum RegionKind {
    /// These four go on at their label when the walk ends.
    TopLevel(Label),
    Walk(Label),
    With(Label),
    Move(Label),
    Loop {
        began: Word,
        is_for: bool,
    },
    Inlined {
        function: FunctionId,
        needs_value: bool,
    },
    Assert,
}

#[derive(Clone, Copy)]
pub(super) struct Location {
    pub span: Span,
    pub region: Option<RegionId>,
}

/// A body as code.
#[derive(Default)]
pub(super) struct Routine {
    pub entry: usize,
    pub title: String,
    pub parameters: Vec<Operand>,
    /// In rising order.
    pub words: Vec<Word>,
    pub slots: Vec<Slot>,
}

impl Routine {
    #[inline]
    pub fn clear(&self, values: &mut [Value]) {
        for slot in &self.slots {
            values[slot.0 as usize].assign(Value::Unset);
        }
    }
}

#[derive(Default)]
pub(super) struct Code {
    pub instructions: Vec<Instruction>,
    /// For each instruction, its quick form and where it comes from.
    pub steps: Vec<Step>,
    pub locations: Vec<Location>,
    pub routines: Vec<Routine>,
    /// What the body of each [`SkippingLoop`] does.
    pub loops: Vec<Summary>,
    /// The top-level variables.
    pub globals: Vec<Operand>,
    variables: Vec<Option<Operand>>,
    regions: Vec<Region>,
    addresses: Vec<u32>,
    constants: FxHashMap<i64, Word>,
    numbers: FxHashMap<Word, i64>,
}

impl Code {
    #[inline]
    pub fn address(&self, label: Label) -> usize {
        self.addresses[label.0 as usize] as usize
    }

    pub fn region(&self, id: RegionId) -> Region {
        self.regions[id.0.get() as usize - 1]
    }

    /// The register of a variable that is no local.
    pub fn register(&self, variable: VariableId) -> Option<Operand> {
        *self.variables.get(variable.index())?
    }

    /// The number in `word`, if it never changes.
    pub fn constant(&self, word: Word) -> Option<i64> {
        self.numbers.get(&word).copied()
    }
}
