//! Works out which global variables a call, a key or a rule may read. Liveness analysis and
//! in-place updates depend on it.

use crate::check::{BodyId, Effects, FunctionId, Program, Storage, VariableId};
use rustc_hash::FxHashSet;
use std::cell::LazyCell;

/// Code with these effects can run the settings, keys, rules or answer of a world.
const RUNS_WORLD_CODE: Effects = Effects::MOVE
    .union(Effects::ROUTE)
    .union(Effects::ANSWER)
    .union(Effects::OTHER);
/// A call that reaches more uses and calls than this is assumed to read everything that any
/// function can.
const MAX_REACH: usize = 1024;

pub(super) struct CalleeAnalysis<'p> {
    pub program: &'p Program,
    used_by_worlds: FxHashSet<VariableId>,
    used_by_functions: FxHashSet<VariableId>,
    /// Whether no function or world will be defined before the current code has run for the last
    /// time.
    pub are_final: bool,
}

impl<'p> CalleeAnalysis<'p> {
    pub fn new(program: &'p Program) -> CalleeAnalysis<'p> {
        let mut bodies: Vec<_> = (0..program.bodies.len() as u32).map(BodyId).collect();
        bodies.retain(|body| program.bodies[body.index()].is_world_code);
        let used_by_worlds = program.globals_used(&bodies, usize::MAX);
        CalleeAnalysis {
            program,
            used_by_worlds: used_by_worlds.unwrap_or_default(),
            used_by_functions: program.globals_of_functions(),
            are_final: false,
        }
    }

    pub fn world_may_read(&self, variable: VariableId) -> bool {
        !self.are_final || self.used_by_worlds.contains(&variable)
    }

    pub fn any_may_read(&self, variable: VariableId) -> bool {
        self.world_may_read(variable) || self.used_by_functions.contains(&variable)
    }

    /// Returns a predicate for whether a call to `function` may read a global variable.
    pub fn may_read(&self, function: FunctionId) -> impl Fn(VariableId) -> bool {
        let function = &self.program.functions[function.index()];
        let runs_world_code = !self.are_final || function.effects.intersects(RUNS_WORLD_CODE);
        let used = LazyCell::new(|| self.program.globals_used(&function.bodies, MAX_REACH));
        move |variable| match &*used {
            Some(used) => {
                used.contains(&variable) || runs_world_code && self.world_may_read(variable)
            }
            None => self.any_may_read(variable),
        }
    }

    /// Whether the end of the walk can interrupt a call.
    pub fn may_be_interrupted(&self, function: FunctionId) -> bool {
        let effects = self.program.functions[function.index()].effects;
        !self.are_final || effects.intersects(Effects::WALKING)
    }

    /// Whether a call is certain to return or fail without reading `variable`.
    pub fn cannot_observe(&self, function: FunctionId, variable: VariableId) -> bool {
        let is_local = self.program.variables[variable.index()].storage == Storage::Local;
        let effects = self.program.functions[function.index()].effects;
        let is_seen =
            || effects.contains(Effects::PICTURE) || !is_local && self.may_read(function)(variable);
        !self.may_be_interrupted(function) && !is_seen()
    }
}
