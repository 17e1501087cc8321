//! The tree of a script. Chains of operators and of `else if` are flat, so that its depth is
//! bounded by the limit on nesting.

use crate::report::diagnostic::Diagnostics;
use crate::report::source::{Anchor, Span};
use crate::route::Numbers;
use rustc_hash::FxHashSet;

pub(crate) struct Script<'s> {
    pub statements: Vec<Statement<'s>>,
    pub errors: Diagnostics,
    /// Names that a broken statement may have meant to define.
    pub doubtful: FxHashSet<&'s str>,
    /// The text ends inside a bracket, so more of it could mend it.
    pub unfinished: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Name<'s> {
    pub text: &'s str,
    pub span: Span,
}

pub(crate) type Block<'s> = Vec<Statement<'s>>;
pub(crate) type Child<'s> = Box<Expr<'s>>;

pub(crate) struct Statement<'s> {
    pub kind: StatementKind<'s>,
    /// For a statement with a block, only what stands before the block.
    pub span: Span,
}

pub(crate) enum StatementKind<'s> {
    Move(Motion, Option<Child<'s>>),
    Face(Child<'s>),
    Follow(Child<'s>),
    Route,
    Repeat(Child<'s>, Block<'s>),
    While(Child<'s>, Block<'s>),
    For(Box<(Name<'s>, Expr<'s>)>, Block<'s>),
    If(Vec<(Expr<'s>, Block<'s>)>, Option<Box<Block<'s>>>),
    Break,
    Let(Name<'s>, Child<'s>),
    Assign(Child<'s>, Option<Arithmetic>, Child<'s>),
    Def(Box<Function<'s>>),
    Return(Option<Child<'s>>),
    Call(Child<'s>),
    Select(Name<'s>),
    Define(Box<(Name<'s>, Vec<Setting<'s>>)>),
    Walk(Box<Start<'s>>, Block<'s>),
    Stop,
    Note(Child<'s>),
    Print(Vec<Expr<'s>>),
    Show,
    Assert(Child<'s>),
    Fail(Child<'s>, Option<Child<'s>>),
    /// A word that begins no statement. Names are needed to say what it should have been.
    Unknown(Name<'s>),
    /// What could be saved of a statement with a syntax error.
    Broken(Block<'s>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Motion {
    Forward,
    Back,
    Left,
    Right,
}

pub(crate) struct Function<'s> {
    pub name: Name<'s>,
    pub parameters: Vec<Name<'s>>,
    pub body: Block<'s>,
}

pub(crate) struct Start<'s> {
    pub cell: Option<Expr<'s>>,
    pub facing: Option<Expr<'s>>,
}

pub(crate) struct Expr<'s> {
    pub kind: ExprKind<'s>,
    pub span: Span,
}

pub(crate) enum ExprKind<'s> {
    Number(i64),
    Truth(bool),
    Text(Box<Literal>),
    Template(Vec<Expr<'s>>),
    List(Vec<Expr<'s>>),
    Name(&'s str),
    Call(Box<Name<'s>>, Vec<Expr<'s>>),
    Field(Child<'s>, Box<Name<'s>>),
    Index(Child<'s>, Child<'s>),
    Slice(Child<'s>, Option<Child<'s>>, Option<Child<'s>>),
    Negate(Child<'s>),
    Not(Child<'s>),
    Chain(Child<'s>, Vec<(Arithmetic, Expr<'s>)>),
    Range(Child<'s>, Child<'s>),
    Compare(Child<'s>, Comparison, Child<'s>),
    All(Vec<Expr<'s>>),
    Any(Vec<Expr<'s>>),
    If(Vec<(Expr<'s>, Expr<'s>)>, Child<'s>),
}

/// Text after escapes and indentation are dealt with, and where its pieces stand in the script.
#[derive(Default)]
pub(crate) struct Literal {
    pub text: String,
    pub anchors: Vec<Anchor>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

impl Arithmetic {
    pub fn symbol(self) -> &'static str {
        ["+", "-", "*", "/", "%"][self as usize]
    }
}

/// The bits say whether it holds when the left side is greater, equal and less.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Comparison {
    Equal = 0b010,
    Unequal = 0b101,
    Less = 0b001,
    AtMost = 0b011,
    Greater = 0b100,
    AtLeast = 0b110,
}

pub(crate) struct Setting<'s> {
    pub keyword: Name<'s>,
    pub kind: SettingKind<'s>,
    pub span: Span,
}

pub(crate) enum SettingKind<'s> {
    Like(Name<'s>),
    Map(Expr<'s>),
    Size(Expr<'s>, Expr<'s>),
    Walls(Expr<'s>),
    Wall(Sides<'s>),
    Edge(Name<'s>),
    Glue {
        from: Sides<'s>,
        to: Sides<'s>,
        mirrored: bool,
    },
    Node(Expr<'s>, Expr<'s>),
    Tile(Expr<'s>),
    Period(Expr<'s>, Expr<'s>),
    Start(Start<'s>),
    Key(Expr<'s>, Block<'s>),
    Arrows(Expr<'s>),
    Numbers(Numbers),
    NoKeys,
    Rule(Event, Block<'s>),
    Answer(Expr<'s>),
    /// A setting with a syntax error.
    Broken,
}

/// One side of each of some cells.
pub(crate) struct Sides<'s> {
    pub cells: Expr<'s>,
    pub side: Expr<'s>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Event {
    Fall,
    Bump,
    Enter,
    Revisit,
}

impl Event {
    pub const ALL: [Event; 4] = [Event::Fall, Event::Bump, Event::Enter, Event::Revisit];
    pub const NAMES: [&str; 4] = ["fall", "bump", "enter", "revisit"];
}
