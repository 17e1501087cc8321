//! The checker: turns an AST into a resolved tree, annotated with types and effects. It runs no
//! code.
//!
//! The entry point is `resolve::Resolver`. It resolves names and folds constants in one pass, and
//! then runs type inference, effect analysis and the lints.

pub(crate) mod builtins;
pub(crate) mod definition;
mod effect_analysis;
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
mod symbols;
pub(crate) mod tree;
mod unit;

pub(crate) use effect_analysis::EffectSummary;
pub(crate) use effects::Effects;
pub(crate) use fold::compare;
pub(crate) use inference::arithmetic_types;
pub(crate) use names::{BUILT_IN_WORLDS, DEFAULT_WORLD, Names, NamesCheckpoint, unknown_built_in};
pub(crate) use program::Program;
pub(crate) use resolve::{Resolver, compass_point, is_degrees};
pub(crate) use routes::command_set;
pub(crate) use symbols::{BodyId, FunctionId, Storage, Variable, VariableId, WorldId};
pub(crate) use unit::{CurrentWorld, Override, Unit, UnitInfo, UnitKind};
