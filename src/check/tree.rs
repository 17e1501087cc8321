//! The resolved tree, which the checker produces and the code generator consumes.
//!
//! Names have become ids, constants are folded, and comprehensions and patterns are lowered to
//! loops and assignments. Where a type is not certain, an [`ExprKind::TypeCheck`] checks it at run
//! time.

use super::builtins::{Builtin, Fact, WorldFunction};
use super::definition::Setting;
use super::fields::Field;
use super::{BodyId, FunctionId, VariableId, WorldId};
use crate::report::source::Span;
use crate::syntax::ast::{Arithmetic, Comparison, Motion, RangeEnd};
use crate::value::operators::{self, Operator};
use crate::value::{TypeSet, Value};
use std::cell::Cell;

/// A separately callable piece of code: a script, a function, a key, a rule, an answer or a
/// setting.
pub(crate) struct Body {
    pub id: BodyId,
    /// Its name in a call stack.
    pub title: String,
    pub is_function: bool,
    /// For a key, a rule or an answer: the key's number if it takes one, and then the captured
    /// variables.
    pub parameters: Vec<VariableId>,
    /// A variable that stands for the returned value during inference.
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
    /// The flag says whether a large count may have been meant as degrees.
    Move(Motion, Option<Box<Expr>>, bool),
    Face(Box<Expr>),
    /// In the body of a key, routes use the standard commands.
    Follow {
        route: Box<Expr>,
        in_key: bool,
    },
    Jump(Box<Expr>),
    Repeat(Box<Expr>, Box<Block>),
    While(Box<Expr>, Box<Block>),
    /// The variable is `None` if it is unused.
    For(Option<VariableId>, Box<Expr>, Box<Block>),
    If(Vec<(Expr, Block)>, Option<Box<Block>>),
    Block(Box<Block>),
    Break,
    Continue,
    /// Exits the enclosing comprehension, unless evaluating its items has side effects.
    EarlyExit,
    Return(Option<Box<Expr>>),
    Assign(Box<Target>, Option<Arithmetic>, Box<Expr>),
    /// Assigns the items of a list or a string to new locals. The lengths must match.
    Unpack(Box<Expr>, Vec<VariableId>),
    DefineFunction(FunctionId, BodyId),
    Evaluate(Box<Expr>),
    /// For a world defined in a block, the expression is the list of its captured values.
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
    /// Passes a setting with these values to the world that is being built.
    Setting(Box<Setting>, Vec<Expr>),
    /// A statement for which an error was reported.
    Invalid,
}

pub(crate) enum Target {
    Variable(VariableId),
    /// The variable, and one index for each level.
    Item(Expr, Vec<Expr>),
    Field(Expr, &'static Field),
}

pub(crate) struct Start {
    pub from: Option<Expr>,
    pub facing: Option<Expr>,
}

pub(crate) struct Explore {
    pub start: Start,
    /// Each is a variable expression.
    pub carried: Vec<Expr>,
    pub until: Option<Expr>,
    pub filter: Option<Expr>,
    pub block: Option<Block>,
}

pub(crate) struct Expr {
    pub kind: ExprKind,
    pub span: Span,
    /// At first the apparent types, and later the [inferred](super::inference) ones.
    pub types: Cell<TypeSet>,
    /// Whether it can run a function, a rule or an answer, which can assign variables and move the
    /// walker. Drawing a random number counts too, since it also changes the state.
    pub runs_code: bool,
}

/// A call to a user function.
pub(crate) struct Call {
    pub function: FunctionId,
    pub arguments: Vec<Expr>,
    pub needs_value: bool,
}

pub(crate) enum ExprKind {
    Constant(Value),
    Variable(VariableId),
    /// A top-level variable that evaluates to this built-in until its `let` has run.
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
    /// `or` if the flag is true, and `and` if it is false. The flag is the value that
    /// short-circuits.
    Logic(bool, Vec<Expr>),
    If(Vec<(Expr, Expr)>, Box<Expr>),
    TypeCheck(Box<Expr>, TypeSet),
    /// Converts a boolean to 1 or 0.
    BoolToInt(Box<Expr>),
    /// Runs the block, and evaluates to this local of it. The block's last statement is the
    /// outermost `for`.
    Comprehension(Box<Block>, VariableId),
    /// An expression for which an error was reported.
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

/// Applies an [`operator`] to two integers. Returns `None` for overflow or division by zero.
pub(crate) fn integer_operation(arithmetic: Arithmetic, a: i64, b: i64) -> Option<i64> {
    match arithmetic {
        Arithmetic::Add => a.checked_add(b),
        Arithmetic::Subtract => a.checked_sub(b),
        Arithmetic::Multiply => a.checked_mul(b),
        Arithmetic::Divide => operators::quotient(a, b),
        Arithmetic::Remainder => operators::modulo(a, b),
    }
}

/// A child of a statement or of an expression.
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

    /// The expression without any run-time type check around it.
    pub fn without_type_check(&self) -> &Expr {
        if let ExprKind::TypeCheck(inner, _) = &self.kind {
            inner.without_type_check()
        } else {
            self
        }
    }

    /// The arguments, if this is a call to the given built-in.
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
