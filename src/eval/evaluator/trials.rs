//! Lets a caller find out what a world's commands do, by trying them one at a time.

use super::{Compiled, Evaluator};
use crate::check::Effects;
use crate::eval::runtime::KeyAction;
use crate::eval::vm::EarlyExit;
use crate::report::diagnostic::Fallible;
use crate::route::Command;
use crate::walker::{MapState, Pose, Walk};

/// Code with more uses of variables and calls than this is assumed to share a variable.
const MAX_USES_EXAMINED: usize = 1000;

impl Evaluator {
    /// Runs `trial` without tracing it, and undoes all that it changed.
    pub fn then_restore<T>(&mut self, trial: impl FnOnce(&mut Self) -> T) -> T {
        let before = self.snapshot();
        let trace = std::mem::take(&mut self.runtime.options.trace);
        let result = trial(self);
        self.runtime.options.trace = trace;
        self.restore(before);
        result
    }

    /// Starts a new walk at `pose`. The world is not reset, and no rule runs.
    pub fn restart_at(&mut self, pose: Pose) {
        self.runtime.restart_walk(pose);
    }

    /// Starts a walk as a route would. The world is reset but never rebuilt, so its poses stay
    /// valid.
    pub fn restart_route(&mut self) -> Fallible {
        let Some(origin) = self.route_start.take() else {
            return Ok(());
        };
        self.restore_bindings(&origin.bindings);
        let at = self.world_span();
        let begun = self.run_limited(|vm| vm.begin_route_in_place(&origin.world, at));
        self.route_start = Some(origin);
        begun
    }

    /// Continues the current walk with one command, which may take this much `work`.
    pub fn run_command(&mut self, command: Command, work: u64) -> Fallible<&Walk> {
        let (selection, at) = (self.runtime.state.selection.clone(), self.world_span());
        self.run_with_limit(Some(work), |vm| match vm.command(&selection, command, at) {
            Err(EarlyExit::Ended) => Ok(()),
            flow => flow,
        })?;
        Ok(self.runtime.walk())
    }

    /// Runs one command on a new walk from `pose`. Returns `None` if it fails or warns.
    pub fn try_command(&mut self, pose: Pose, command: Command, work: u64) -> Option<&Walk> {
        self.restart_at(pose);
        self.runtime.warnings_are_errors = true;
        let has_run = self.run_command(command, work).is_ok();
        self.runtime.warnings_are_errors = false;
        has_run.then(|| self.runtime.walk())
    }

    /// The answer of the current walk, which may take this much `work`.
    pub fn answer_within(&mut self, work: u64) -> Fallible<String> {
        let at = self.world_span();
        self.run_with_limit(Some(work), |vm| super::answer(vm, at))
    }

    /// The work that the last command, route or answer took.
    pub fn work_spent(&self) -> u64 {
        self.runtime.budget.spent()
    }

    pub fn walk(&self) -> &Walk {
        self.runtime.walk()
    }

    pub fn map(&self) -> &MapState {
        &self.runtime.state.map
    }

    pub fn map_mut(&mut self) -> &mut MapState {
        &mut self.runtime.state.map
    }

    /// Whether the keys and rules only move, turn, read the map and add notes. What a command does
    /// then depends only on the pose.
    pub fn has_stateless_commands(&self) -> bool {
        let effects = self.runtime.state.selection.effects.get();
        Effects::POSE_FUNCTION.contains(effects.keys | effects.rules)
    }

    /// Whether `unit` neither involves the walk or the map, nor shares a variable with the world's
    /// keys and rules. It may still select a world.
    pub fn is_independent_of_walk(&self, unit: &Compiled) -> bool {
        let handlers = self.runtime.state.selection.handlers();
        let handlers: Vec<_> = handlers.map(|handler| handler.body).collect();
        let used = |bodies: &[_]| self.program.globals_used(bodies, MAX_USES_EXAMINED);
        // Printing and defining a function have the first two effects.
        (Effects::OTHER | Effects::HIDDEN | Effects::ASSIGN).contains(unit.info.effects)
            && (used(&handlers).zip(used(&[unit.main]))).is_some_and(|(a, b)| a.is_disjoint(&b))
    }

    pub fn answers_with_trail(&self) -> bool {
        let state = &self.runtime.state;
        state.selection.answers_with_trail(&state.map)
    }

    /// The compass name that an `arrows` key steps towards, or the standard command that another
    /// key is equivalent to.
    pub fn meaning(&self, command: Command) -> Option<&'static str> {
        let state = &self.runtime.state;
        let (selection, topology) = (&state.selection, state.map.topology());
        match command {
            Command::Forward(_) => Some("forward"),
            Command::Back => Some("back"),
            Command::Left => Some("left"),
            Command::Right => Some("right"),
            Command::Key(id, _) => match selection.keys[id.0 as usize] {
                KeyAction::Code(_, means) => self.meaning(means?),
                KeyAction::Arrow { side, .. } => topology.heading(selection.start.cell, side),
            },
        }
    }
}
