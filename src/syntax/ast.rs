//! The abstract syntax tree (AST) that the parser builds and the checker reads.
//!
//! Chains of operators and of `else if` are stored flat, so the depth of the tree is bounded by the
//! nesting limit.

use super::keyword::Keyword;
use crate::report::diagnostic::Diagnostics;
use crate::report::source::{Anchor, Span};
use rustc_hash::FxHashSet;
use std::ops::Bound;

pub(crate) struct Script<'s> {
    pub statements: Vec<Statement<'s>>,
    pub errors: Diagnostics,
    /// Names that a statement with a syntax error may have defined. They are not reported as
    /// unknown.
    pub maybe_defined: FxHashSet<&'s str>,
    /// Words that occur in statements with syntax errors. They are not reported as unused.
    pub maybe_used: FxHashSet<&'s str>,
    /// The outermost `{` that is never closed.
    pub unclosed_block: Option<Span>,
    /// The source ends inside a bracket, after an operator or before a block, so more lines could
    /// complete it.
    pub unfinished: bool,
}

impl Script<'_> {
    /// Whether there was no syntax error and no unknown statement.
    pub fn is_fully_parsed(&self) -> bool {
        self.errors.is_empty() && self.maybe_used.is_empty()
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Name<'s> {
    pub text: &'s str,
    pub span: Span,
}

pub(crate) type Block<'s> = Vec<Statement<'s>>;
pub(crate) type Subexpression<'s> = Box<Expr<'s>>;

pub(crate) struct Statement<'s> {
    pub kind: StatementKind<'s>,
    /// For a statement with a block, this covers only the part before the block.
    pub span: Span,
    pub full_span: Span,
}

#[derive(PartialEq)]
pub(crate) enum StatementKind<'s> {
    Move(Motion, Option<Subexpression<'s>>),
    Face(Subexpression<'s>),
    Follow(Subexpression<'s>),
    Route,
    Repeat(Subexpression<'s>, Block<'s>),
    While(Subexpression<'s>, Block<'s>),
    For(Box<(Pattern<'s>, Expr<'s>)>, Block<'s>),
    If(Vec<(Expr<'s>, Block<'s>)>, Option<Box<Block<'s>>>),
    Break,
    Continue,
    Let(Box<Pattern<'s>>, Subexpression<'s>),
    Assign(Subexpression<'s>, Option<Arithmetic>, Subexpression<'s>),
    Def(Box<Function<'s>>),
    Return(Option<Subexpression<'s>>),
    Call(Subexpression<'s>),
    SelectWorld(Name<'s>),
    DefineWorld(Box<(Name<'s>, Vec<Setting<'s>>)>),
    Walk(Box<Start<'s>>, Block<'s>),
    Jump(Subexpression<'s>),
    Explore(Box<Explore<'s>>),
    /// `move { … }` in a search.
    SearchMove(Block<'s>),
    Pay(Subexpression<'s>),
    With(Subexpression<'s>, Block<'s>),
    Stop,
    Note(Subexpression<'s>),
    Print(Vec<Expr<'s>>),
    Show,
    Assert(Subexpression<'s>),
    Fail(Subexpression<'s>, Option<Subexpression<'s>>),
    /// A word that is not a statement. The checker reports it, because it knows which names to
    /// suggest.
    Unknown(Name<'s>),
    /// A statement with a syntax error, with the statements recovered from its blocks.
    Invalid(Block<'s>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Motion {
    Forward,
    Back,
    Left,
    Right,
}

/// The target of a `let` or a `for`.
pub(crate) enum Pattern<'s> {
    Name(Name<'s>),
    List(Vec<Pattern<'s>>, Span),
}

impl<'s> Pattern<'s> {
    pub fn names(&self) -> Vec<Name<'s>> {
        match self {
            Pattern::Name(name) => vec![*name],
            Pattern::List(parts, _) => parts.iter().flat_map(Pattern::names).collect(),
        }
    }
}

#[derive(Default, PartialEq)]
pub(crate) struct Explore<'s> {
    pub from: Option<Expr<'s>>,
    pub facing: Option<Expr<'s>>,
    pub carrying: Vec<Name<'s>>,
    pub until: Option<Expr<'s>>,
    /// The condition after `where`.
    pub filter: Option<Expr<'s>>,
    pub block: Option<Block<'s>>,
}

/// A `for` or an `if` of a comprehension.
#[derive(PartialEq)]
pub(crate) enum Clause<'s> {
    For(Pattern<'s>, Expr<'s>),
    If(Expr<'s>),
}

#[derive(PartialEq)]
pub(crate) struct Function<'s> {
    pub name: Name<'s>,
    pub parameters: Vec<Name<'s>>,
    pub body: Block<'s>,
}

#[derive(PartialEq)]
pub(crate) struct Start<'s> {
    pub cell: Option<Expr<'s>>,
    pub facing: Option<Expr<'s>>,
}

pub(crate) struct Expr<'s> {
    pub kind: ExprKind<'s>,
    pub span: Span,
}

#[derive(PartialEq)]
pub(crate) enum ExprKind<'s> {
    Int(i64),
    Bool(bool),
    Str(Box<StringLiteral>),
    Interpolated(Vec<Expr<'s>>),
    List(Vec<Expr<'s>>),
    Comprehension(Subexpression<'s>, Vec<Clause<'s>>),
    Name(Name<'s>),
    Call(Box<Name<'s>>, Vec<Expr<'s>>),
    /// `x.f(y)`, with `x` as the first argument. Walk has no methods, so the checker reports this,
    /// with a fix that depends on `f`.
    Method(Box<Name<'s>>, Vec<Expr<'s>>),
    Field(Subexpression<'s>, Box<Name<'s>>),
    Index(Subexpression<'s>, Subexpression<'s>),
    Slice(
        Subexpression<'s>,
        Option<Subexpression<'s>>,
        Option<Subexpression<'s>>,
        RangeEnd,
    ),
    Negate(Subexpression<'s>),
    Not(Subexpression<'s>),
    Chain(Subexpression<'s>, Vec<(Arithmetic, Expr<'s>)>),
    Range(Subexpression<'s>, Subexpression<'s>, RangeEnd),
    Compare(Subexpression<'s>, Comparison, Subexpression<'s>),
    /// `item in collection`.
    Contains(Subexpression<'s>, Subexpression<'s>),
    And(Vec<Expr<'s>>),
    Or(Vec<Expr<'s>>),
    If(Vec<(Expr<'s>, Expr<'s>)>, Subexpression<'s>),
}

/// The value of a string literal, after escapes and indentation are processed, and the source
/// position of each piece.
#[derive(Default)]
pub(crate) struct StringLiteral {
    pub text: String,
    pub anchors: Vec<Anchor>,
}

/// `..` or `..=`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RangeEnd {
    Excluded,
    Included,
}

impl RangeEnd {
    pub fn at(self, end: Option<i64>) -> Bound<i64> {
        match (self, end) {
            (_, None) => Bound::Unbounded,
            (RangeEnd::Excluded, Some(end)) => Bound::Excluded(end),
            (RangeEnd::Included, Some(end)) => Bound::Included(end),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

/// The three bits are the result when the left operand is greater, equal and less.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Comparison {
    Equal = 0b010,
    NotEqual = 0b101,
    Less = 0b001,
    LessOrEqual = 0b011,
    Greater = 0b100,
    GreaterOrEqual = 0b110,
}

impl Comparison {
    /// Avoids a branch, which would be hard to predict.
    pub fn is_true_for(self, ordering: std::cmp::Ordering) -> bool {
        (self as u8 >> (ordering as i8 + 1)) & 1 == 1
    }

    pub fn is_equality(self) -> bool {
        matches!(self, Comparison::Equal | Comparison::NotEqual)
    }

    pub fn negated(self) -> Comparison {
        match self {
            Comparison::Equal => Comparison::NotEqual,
            Comparison::NotEqual => Comparison::Equal,
            Comparison::Less => Comparison::GreaterOrEqual,
            Comparison::LessOrEqual => Comparison::Greater,
            Comparison::Greater => Comparison::LessOrEqual,
            Comparison::GreaterOrEqual => Comparison::Less,
        }
    }
}

pub(crate) struct Setting<'s> {
    pub kind: SettingKind<'s>,
    pub span: Span,
}

#[derive(PartialEq)]
pub(crate) enum SettingKind<'s> {
    Like(Name<'s>),
    Map(Expr<'s>),
    Size(Expr<'s>, Expr<'s>),
    Maze(Expr<'s>),
    Floor(Expr<'s>),
    Rectangle,
    Regular(Expr<'s>, Expr<'s>),
    Labels(Expr<'s>),
    Walls(Expr<'s>),
    Wall(Sides<'s>),
    Edge(Keyword),
    Glue {
        from: Sides<'s>,
        to: Sides<'s>,
        mirrored: bool,
    },
    Node {
        name: Expr<'s>,
        neighbours: Expr<'s>,
        one_way: bool,
    },
    Tile(Expr<'s>),
    Period(Expr<'s>, Expr<'s>),
    Start(Start<'s>),
    Key {
        text: Expr<'s>,
        number: Option<Name<'s>>,
        body: Block<'s>,
    },
    Arrows {
        keys: Expr<'s>,
        counted: bool,
    },
    Numbers {
        digits: bool,
    },
    /// The standard commands to keep, or `None` for `keys none`.
    Keys(Option<Expr<'s>>),
    Rule(Event, Block<'s>),
    Answer(Expr<'s>),
    Let(Pattern<'s>, Expr<'s>),
    For(Pattern<'s>, Expr<'s>, Vec<Setting<'s>>),
    If(Vec<(Expr<'s>, Vec<Setting<'s>>)>, Option<Vec<Setting<'s>>>),
    /// A setting with a syntax error.
    Invalid,
}

/// One side of each cell in a list, as in `wall CELLS SIDE`.
#[derive(PartialEq)]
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

    pub fn keyword(self) -> Keyword {
        match self {
            Event::Fall => Keyword::Fall,
            Event::Bump => Keyword::Bump,
            Event::Enter => Keyword::Enter,
            Event::Revisit => Keyword::Revisit,
        }
    }
}

/// Implements equality of nodes so that it ignores spans. The formatter uses it to check its
/// output.
macro_rules! equal_by {
    ($($node:ty: $field:ident),*) => {
        $(impl PartialEq for $node {
            fn eq(&self, other: &Self) -> bool {
                self.$field == other.$field
            }
        })*
    };
}

equal_by!(Name<'_>: text, StringLiteral: text, Expr<'_>: kind, Statement<'_>: kind, Setting<'_>: kind);

impl PartialEq for Pattern<'_> {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Pattern::Name(name), Pattern::Name(other)) => name == other,
            (Pattern::List(parts, _), Pattern::List(others, _)) => parts == others,
            _ => false,
        }
    }
}
