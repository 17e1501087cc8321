//! A unit of compilation: what the checker is told about it, and what it returns.

use super::name_index::NameIndex;
use super::tree::Body;
use super::{BodyId, Effects, FunctionId, VariableId, WorldId};
use crate::report::diagnostic::Diagnostics;
use crate::report::source::Span;
use crate::route::CommandSet;
use crate::value::Value;

/// Why a unit is being compiled.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum UnitKind {
    /// A whole program. No more code will follow.
    Script,
    /// A script for `walk check`. It will not run, so an operation that is certain to fail is
    /// reported now.
    Check,
    /// A world file, whose definitions a later script may use.
    WorldFile,
    /// An entry in the REPL. Together the entries behave as one script.
    ReplEntry,
}

impl UnitKind {
    /// Whether no more code will follow the unit.
    pub(super) fn is_closed(self) -> bool {
        matches!(self, UnitKind::Script | UnitKind::Check)
    }
}

/// The world that is selected when the code starts.
pub(crate) struct CurrentWorld<'w> {
    pub name: &'w str,
    pub command_set: &'w CommandSet,
    /// Whether the world is written in Rust, and so may have any names for its sides.
    pub is_external: bool,
}

/// A value from `--let` that replaces the initial value of a top-level `let`.
#[derive(Clone)]
pub(crate) struct Override {
    pub name: String,
    pub value: Value,
    pub is_used: bool,
}

/// A unit of compilation after checking: a script, a world file or a REPL entry.
pub(crate) struct Unit {
    /// In the order of their ids.
    pub bodies: Vec<Body>,
    pub main: BodyId,
    /// Whether no more code will follow.
    pub is_last: bool,
    /// The first definition of each function, which is in effect from the start.
    pub hoisted: Vec<(FunctionId, BodyId)>,
    pub info: UnitInfo,
}

/// What the caller needs to know about a unit in order to run it.
#[derive(Default)]
pub(crate) struct UnitInfo {
    /// The span of the expression, if the unit is a single expression.
    pub span: Span,
    /// Whether it contains only definitions.
    pub is_world_file: bool,
    /// Whether it contains `print`, `show` or `assert`.
    pub has_output: bool,
    /// Whether it contains nothing else, and calls no other code.
    pub is_output_only: bool,
    /// Whether it contains `fail`.
    pub has_fail: bool,
    /// If it ends in a `world` statement, its first statement that a world file cannot contain.
    pub first_non_definition: Option<Span>,
    /// The effects of all the code that can run.
    pub effects: Effects,
    /// Whether it directly contains a move, a turn or a route.
    pub moves: bool,
    /// Whether it calls a function, or runs a key, rule or answer.
    pub runs_code: bool,
    /// Empty except for [`UnitKind::Check`], which continues after errors.
    pub errors: Diagnostics,
    pub warnings: Diagnostics,
    pub worlds: Vec<WorldId>,
    pub index: Option<NameIndex>,
    /// The top-level variables whose values are known at compile time.
    pub constants: Vec<(VariableId, Value)>,
}
