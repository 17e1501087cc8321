//! The resolved tree: names are numbers, constants are folded, and comprehensions and patterns are
//! loops and assignments. Where a kind is not sure, an [`ExprKind::TypeCheck`] checks it.

use super::builtins::{Builtin, Fact, WorldFunction};
use super::definition::Setting;
use super::fields::Field;
use crate::report::source::Span;
use crate::syntax::ast::{Arithmetic, Comparison, Motion, RangeEnd};
use crate::value::operators::{self, Operator};
use crate::value::{TypeSet, Value};
use std::cell::Cell;

macro_rules! identifiers {
    ($($(#[$about:meta])* $name:ident;)*) => {$(
        $(#[$about])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub(crate) struct $name(pub u32);

        impl $name {
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

identifiers! {
    VariableId;
    /// The name of a function, which a `def` binds to a body.
    FunctionId;
    BodyId;
    WorldId;
}

/// Code that is run as a whole: a script, a function, a key, a rule, an answer or a setting.
pub(crate) struct Body {
    pub id: BodyId,
    /// How a chain of calls names it.
    pub title: String,
    pub is_function: bool,
    /// For a key, a rule or an answer: its number if it has one, then the variables that it
    /// captured.
    pub parameters: Vec<VariableId>,
    /// Stands for what it returns.
    pub result: VariableId,
    pub block: Block,
}

#[derive(Default)]
pub(crate) struct Block {
    pub locals: Vec<VariableId>,
    pub statements: Vec<Statement>,
}

pub(crate) struct Statement {
    pub kind: StatementKind,
    pub span: Span,
}

pub(crate) enum StatementKind {
    /// With whether a large count may have been meant as degrees.
    Move(Motion, Option<Box<Expr>>, bool),
    Face(Box<Expr>),
    /// In the body of a key, the commands are the standard ones.
    Follow {
        route: Box<Expr>,
        in_key: bool,
    },
    Jump(Box<Expr>),
    Repeat(Box<Expr>, Box<Block>),
    While(Box<Expr>, Box<Block>),
    /// The variable is left out if nothing uses it.
    For(Option<VariableId>, Box<Expr>, Box<Block>),
    If(Vec<(Expr, Block)>, Option<Box<Block>>),
    Block(Box<Block>),
    Break,
    Continue,
    /// Leaves the comprehension that it stands in, unless making an item can change something.
    EarlyExit,
    Return(Option<Box<Expr>>),
    Assign(Box<Target>, Option<Arithmetic>, Box<Expr>),
    /// Gives each of some new locals an item of a list or a text, which must have so many.
    Unpack(Box<Expr>, Vec<VariableId>),
    DefineFunction(FunctionId, BodyId),
    Evaluate(Box<Expr>),
    /// With the list of the values that the world captured, if it is defined in a block.
    SelectWorld(WorldId, Option<Box<Expr>>),
    Walk(Box<Start>, Box<Block>),
    Explore(Box<Explore>),
    SearchMove(Box<Block>),
    Pay(Box<Expr>),
    With(Box<Expr>, Box<Block>),
    Stop,
    Note(Box<Expr>),
    Print(Vec<Expr>),
    Show,
    Assert(Box<Expr>),
    Fail(Box<Expr>, Option<Box<Expr>>),
    /// Hands a setting with these values to the world that is being built.
    Setting(Box<Setting>, Vec<Expr>),
    /// An error was reported for it.
    Invalid,
}

pub(crate) enum Target {
    Variable(VariableId),
    /// The variable as it is read, and an index for each level.
    Item(Expr, Vec<Expr>),
    Field(Expr, &'static Field),
}

pub(crate) struct Start {
    pub from: Option<Expr>,
    pub facing: Option<Expr>,
}

pub(crate) struct Explore {
    pub start: Start,
    /// Each is a variable, as it is read.
    pub carried: Vec<Expr>,
    pub until: Option<Expr>,
    pub filter: Option<Expr>,
    pub block: Option<Block>,
}

pub(crate) struct Expr {
    pub kind: ExprKind,
    pub span: Span,
    /// At first with each variable and call taken for anything; then as
    /// [inferred](super::inference).
    pub types: Cell<TypeSet>,
    /// It can run a function, a rule or an answer, which can assign variables and move the walker.
    pub runs_code: bool,
}

/// A call of a function of the script.
pub(crate) struct Call {
    pub function: FunctionId,
    pub arguments: Vec<Expr>,
    pub needs_value: bool,
}

pub(crate) enum ExprKind {
    Constant(Value),
    Variable(VariableId),
    /// A top-level variable that means this built-in until its `let` has run.
    VariableOr(VariableId, Box<Expr>),
    Fact(Fact),
    Call(Call),
    Builtin(&'static Builtin, Vec<Expr>),
    Field(Box<Expr>, &'static Field),
    Index(Box<Expr>, Box<Expr>),
    Slice(Box<Expr>, Option<Box<Expr>>, Option<Box<Expr>>, RangeEnd),
    Range(Box<Expr>, Box<Expr>, RangeEnd),
    List(Vec<Expr>),
    Interpolated(Vec<Expr>),
    Negate(Box<Expr>),
    Not(Box<Expr>),
    Chain(Box<Expr>, Vec<(Arithmetic, Expr)>),
    Compare(Box<Expr>, Comparison, Box<Expr>),
    Contains(Box<Expr>, Box<Expr>),
    /// `or` if an operand that is true decides, and `and` if one that is false does.
    Logic(bool, Vec<Expr>),
    If(Vec<(Expr, Expr)>, Box<Expr>),
    TypeCheck(Box<Expr>, TypeSet),
    /// 1 or 0 for a condition.
    BoolToInt(Box<Expr>),
    /// The value of this local of the block once the block has run. Its last statement is the
    /// outermost `for`.
    Comprehension(Box<Block>, VariableId),
    /// An error was reported for it.
    Invalid,
}

pub(crate) fn operator(arithmetic: Arithmetic) -> Operator {
    match arithmetic {
        Arithmetic::Add => operators::add,
        Arithmetic::Subtract => operators::subtract,
        Arithmetic::Multiply => operators::multiply,
        Arithmetic::Divide => operators::divide,
        Arithmetic::Remainder => operators::remainder,
    }
}

/// What an [`operator`] makes of two numbers, unless that is an error.
pub(crate) fn integer_operation(arithmetic: Arithmetic, a: i64, b: i64) -> Option<i64> {
    match arithmetic {
        Arithmetic::Add => a.checked_add(b),
        Arithmetic::Subtract => a.checked_sub(b),
        Arithmetic::Multiply => a.checked_mul(b),
        Arithmetic::Divide => operators::quotient(a, b),
        Arithmetic::Remainder => operators::modulo(a, b),
    }
}

/// A part of a statement or of an expression.
#[derive(Clone, Copy)]
pub(crate) enum Child<'t> {
    Expr(&'t Expr),
    Block(&'t Block),
}

impl From<Vec<Statement>> for Block {
    fn from(statements: Vec<Statement>) -> Block {
        Block {
            locals: Vec::new(),
            statements,
        }
    }
}

impl Statement {
    pub fn assign(
        variable: VariableId,
        operator: Option<Arithmetic>,
        value: Expr,
        span: Span,
    ) -> Statement {
        Statement {
            kind: StatementKind::Assign(
                Box::new(Target::Variable(variable)),
                operator,
                Box::new(value),
            ),
            span,
        }
    }

    pub fn children(&self) -> Vec<Child<'_>> {
        use StatementKind as Kind;
        let (values, blocks): (Vec<&Expr>, Vec<&Block>) = match &self.kind {
            Kind::Break
            | Kind::Continue
            | Kind::EarlyExit
            | Kind::DefineFunction(..)
            | Kind::Stop
            | Kind::Show
            | Kind::Invalid => return Vec::new(),
            Kind::Move(_, value, _) | Kind::Return(value) | Kind::SelectWorld(_, value) => {
                (value.as_deref().into_iter().collect(), vec![])
            }
            Kind::Face(value)
            | Kind::Follow { route: value, .. }
            | Kind::Jump(value)
            | Kind::Evaluate(value)
            | Kind::Unpack(value, _)
            | Kind::Pay(value)
            | Kind::Note(value)
            | Kind::Assert(value) => (vec![value], vec![]),
            Kind::Repeat(value, block)
            | Kind::While(value, block)
            | Kind::For(_, value, block)
            | Kind::With(value, block) => (vec![value], vec![block]),
            Kind::If(arms, otherwise) => {
                let blocks = arms
                    .iter()
                    .map(|(_, block)| block)
                    .chain(otherwise.as_deref());
                (
                    arms.iter().map(|(test, _)| test).collect(),
                    blocks.collect(),
                )
            }
            Kind::Block(block) | Kind::SearchMove(block) => (vec![], vec![block]),
            Kind::Assign(target, _, value) => match &**target {
                Target::Variable(_) => (vec![value], vec![]),
                Target::Item(variable, path) => {
                    (path.iter().chain([variable, value]).collect(), vec![])
                }
                Target::Field(owner, _) => (vec![owner, value], vec![]),
            },
            Kind::Walk(start, block) => (
                start.from.iter().chain(&start.facing).collect(),
                vec![block],
            ),
            Kind::Explore(explore) => {
                let Explore {
                    start,
                    carried,
                    until,
                    filter,
                    block,
                } = &**explore;
                let clauses = [&start.from, &start.facing, until, filter]
                    .into_iter()
                    .flatten();
                (clauses.chain(carried).collect(), block.iter().collect())
            }
            Kind::Print(values) | Kind::Setting(_, values) => (values.iter().collect(), vec![]),
            Kind::Fail(message, place) => (
                place.as_deref().into_iter().chain([&**message]).collect(),
                vec![],
            ),
        };
        values
            .into_iter()
            .map(Child::Expr)
            .chain(blocks.into_iter().map(Child::Block))
            .collect()
    }
}

impl ExprKind {
    pub fn children(&self) -> Vec<Child<'_>> {
        let operands: Vec<&Expr> = match self {
            Self::Constant(_) | Self::Variable(_) | Self::Fact(_) | Self::Invalid => {
                return Vec::new();
            }
            Self::Comprehension(block, _) => return vec![Child::Block(block)],
            Self::VariableOr(_, only)
            | Self::Field(only, _)
            | Self::Negate(only)
            | Self::Not(only)
            | Self::TypeCheck(only, _)
            | Self::BoolToInt(only) => vec![only],
            Self::Index(a, b)
            | Self::Range(a, b, _)
            | Self::Compare(a, _, b)
            | Self::Contains(a, b) => vec![a, b],
            Self::Call(Call { arguments: all, .. })
            | Self::Builtin(_, all)
            | Self::List(all)
            | Self::Interpolated(all)
            | Self::Logic(_, all) => all.iter().collect(),
            Self::Slice(of, from, to, _) => [Some(of), from.as_ref(), to.as_ref()]
                .into_iter()
                .flatten()
                .map(|part| &**part)
                .collect(),
            Self::Chain(first, links) => [&**first]
                .into_iter()
                .chain(links.iter().map(|(_, operand)| operand))
                .collect(),
            Self::If(arms, otherwise) => arms
                .iter()
                .flat_map(|(test, then)| [test, then])
                .chain([&**otherwise])
                .collect(),
        };
        operands.into_iter().map(Child::Expr).collect()
    }
}

impl Child<'_> {
    pub fn runs_code(self) -> bool {
        match self {
            Child::Expr(expr) => expr.runs_code,
            Child::Block(block) => block
                .statements
                .iter()
                .flat_map(Statement::children)
                .any(Child::runs_code),
        }
    }
}

impl Expr {
    pub fn new(kind: ExprKind, span: Span) -> Expr {
        let runs_code = match &kind {
            ExprKind::Call(_) | ExprKind::Fact(Fact::Answer) => true,
            ExprKind::Field(_, field) if field.of_walker == Some(Fact::Answer) => true,
            ExprKind::Builtin(builtin, _) if builtin.runs_code() => true,
            other => other.children().into_iter().any(Child::runs_code),
        };
        let types = Cell::new(super::inference::apparent_types(&kind));
        Expr {
            kind,
            span,
            types,
            runs_code,
        }
    }

    pub fn types(&self) -> TypeSet {
        self.types.get()
    }

    pub fn constant(&self) -> Option<&Value> {
        if let ExprKind::Constant(value) = &self.kind {
            Some(value)
        } else {
            None
        }
    }

    /// Without the check of its kind.
    pub fn without_type_check(&self) -> &Expr {
        if let ExprKind::TypeCheck(inner, _) = &self.kind {
            inner.without_type_check()
        } else {
            self
        }
    }

    /// The arguments, if it is a call of this built-in.
    pub fn arguments_of(&self, query: WorldFunction) -> Option<&[Expr]> {
        match &self.kind {
            ExprKind::Builtin(builtin, arguments) if builtin.world_function() == Some(query) => {
                Some(arguments)
            }
            _ => None,
        }
    }

    pub fn variable(&self) -> Option<VariableId> {
        if let ExprKind::Variable(variable) = self.without_type_check().kind {
            Some(variable)
        } else {
            None
        }
    }
}
