//! Answers routes from the input. Each starts from the state that the world file left.

use super::snapshot::Bindings;
use super::{Evaluator, answer};
use crate::eval::builtins::facts;
use crate::eval::vm::StartingWorld;
use crate::report::diagnostic::Fallible;
use crate::report::source::{FileId, Source, Span};

/// The state that each route starts from.
pub(super) struct RouteStart {
    world: StartingWorld,
    bindings: Bindings,
}

impl Evaluator {
    /// Makes every later route start from a reset world, with the current variables, functions and
    /// walkers.
    pub fn prepare_for_routes(&mut self) -> Fallible {
        self.track_answers();
        let bindings = self.bindings();
        self.quietly(Self::restart)?;
        self.route_start = Some(RouteStart {
            world: self.starting_world(),
            bindings,
        });
        Ok(())
    }

    /// Stores line `number` of `stream`, replacing the previous one, so that a diagnostic can point
    /// at it.
    pub fn keep_line(&mut self, text: &str, stream: &str, number: usize) -> FileId {
        let line = Source::line(stream, number, text);
        self.runtime.sources.replace(self.runtime.line, line);
        self.runtime.line
    }

    /// Checks a route without following it. `keep` stores the line if an error must point at it.
    pub fn check_route(&mut self, route: &str, keep: impl FnOnce(&mut Self) -> FileId) -> Fallible {
        let selection = self.runtime.state.selection.clone();
        let command_set = &selection.command_set;
        if let Err(invalid) = command_set.check(route) {
            let at = Span::new(keep(self), invalid.bytes.clone());
            return Err(command_set.explain(route, &invalid, at, &selection.name));
        }
        let Some((bytes, mut problem)) = command_set.find_ambiguity(route, Span::default()) else {
            return Ok(());
        };
        problem.labels[0].span = Span::new(keep(self), bytes);
        Err(problem)
    }

    /// Follows `route` on a reset world. A route with an invalid command leaves the previous walk
    /// unchanged.
    pub fn answer_route(&mut self, route: &str, stream: &str, number: usize) -> Fallible<String> {
        self.check_route(route, |this| this.keep_line(route, stream, number))?;
        if self.runtime.options.trace {
            self.keep_line(route, stream, number);
        }
        let Some(origin) = self.route_start.take() else {
            return self.answer();
        };
        self.restore_bindings(&origin.bindings);
        let span = Span::new(self.runtime.line, 0..route.len());
        let answered = self.run_limited(|vm| {
            vm.begin_route(&origin.world, span)?;
            vm.follow_line(route, span)?;
            facts::steps(vm.runtime, span)?;
            answer(vm, span)
        });
        self.route_start = Some(origin);
        answered.inspect_err(|_| _ = self.keep_line(route, stream, number))
    }

    /// Continues the current walk along the route that is the whole of `file`.
    pub fn follow(&mut self, file: FileId) -> Fallible {
        let text = self.sources().get(file).shared_text();
        let route = (*text).as_ref();
        self.check_route(route, |_| file)?;
        let span = Span::new(file, 0..route.len());
        self.run_limited(|vm| {
            vm.follow_line(route, span)?;
            Ok(facts::steps(vm.runtime, span).map(drop)?)
        })
    }
}
