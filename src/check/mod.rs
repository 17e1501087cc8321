//! Turns the AST into a resolved tree, with kinds and effects. It runs nothing.

pub(crate) mod builtins;
pub(crate) mod definition;
mod effects;
pub(crate) mod fields;
mod fold;
mod inference;
mod inferred_type;
mod lost_changes;
pub(crate) mod name_index;
mod names;
pub(crate) mod problem;
mod program;
mod resolve;
mod routes;
pub(crate) mod tree;

pub(crate) use effects::{EffectSummary, Effects};
pub(crate) use fold::compare;
pub(crate) use inference::arithmetic_types;
pub(crate) use names::{BUILT_IN_WORLDS, DEFAULT_WORLD, Names, NamesCheckpoint, unknown_built_in};
pub(crate) use program::{Program, Storage, Variable};
pub(crate) use resolve::{Resolver, compass_point, is_degrees};
pub(crate) use routes::command_set;
pub(crate) use tree::{BodyId, FunctionId, VariableId, WorldId};

use crate::report::diagnostic::Diagnostics;
use crate::route::CommandSet;
use crate::value::Value;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum UnitKind {
    /// All the code there will be.
    Script,
    /// Nothing will run, so what is sure to fail is an error now.
    Check,
    /// A world file, whose definitions a script may go on to use.
    WorldFile,
    /// An entry of the REPL. All the entries mean what they would as one script.
    ReplEntry,
}

impl UnitKind {
    fn is_closed(self) -> bool {
        matches!(self, UnitKind::Script | UnitKind::Check)
    }
}

/// The world that is selected when the code starts.
pub(crate) struct CurrentWorld<'w> {
    pub name: &'w str,
    pub command_set: &'w CommandSet,
    /// A world that is written in Rust may name its sides as it likes.
    pub is_external: bool,
}

/// A value for a top-level `let`, from outside the script.
#[derive(Clone)]
pub(crate) struct Override {
    pub name: String,
    pub value: Value,
    pub is_used: bool,
}

/// A script, a world file or an entry of the REPL, resolved.
pub(crate) struct Unit {
    /// In the order of their numbers.
    pub bodies: Vec<tree::Body>,
    pub main: BodyId,
    /// No code comes after it.
    pub is_last: bool,
    /// The first definition of each name, which holds from the start.
    pub hoisted: Vec<(FunctionId, BodyId)>,
    pub info: UnitInfo,
}

/// What a unit is like, for whoever runs it.
#[derive(Default)]
pub(crate) struct UnitInfo {
    /// Of a lone expression.
    pub span: crate::report::source::Span,
    /// It holds only definitions.
    pub is_world_file: bool,
    /// It has a `print`, a `show` or an `assert`.
    pub has_output: bool,
    /// It has nothing else, and sets nothing off.
    pub is_output_only: bool,
    /// It ends in a `world`, and this is its first statement that no world file has.
    pub first_non_definition: Option<crate::report::source::Span>,
    /// Of the code that can run.
    pub effects: Effects,
    /// It has a move, a turn or a route of its own.
    pub moves: bool,
    /// It calls a function, or runs code of the world.
    pub runs_code: bool,
    /// Only a check goes on in spite of errors.
    pub errors: Diagnostics,
    pub warnings: Diagnostics,
    pub worlds: Vec<WorldId>,
    pub index: Option<name_index::NameIndex>,
    /// The top-level variables whose value is known without running.
    pub constants: Vec<(VariableId, Value)>,
}
