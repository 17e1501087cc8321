//! Follows a route: runs its commands, and the keys that they stand for.

use super::Vm;
use super::unwinding::{EarlyExit, Flow};
use crate::eval::code::Operand;
use crate::eval::problem;
use crate::eval::runtime::{Action, KeyAction, SelectedWorld};
use crate::report::source::Span;
use crate::route::{Command, CommandSet};
use crate::walker::HistoryEvent;

impl Vm<'_> {
    /// Implements `follow`. In the body of a key, routes use the standard commands.
    pub(super) fn follow(&mut self, route: &Operand, in_key: bool, at: Span) -> Flow {
        let route = self.registers.take(route).to_str();
        let world = self.runtime.state.selection.clone();
        let mut command_set = &world.command_set;
        if in_key {
            command_set = command_set.inside_keys();
        }
        let origin = |bytes| route.substring(&route.as_str()[bytes]).span();
        self.runtime.context(at).charge_scan(route.bytes().len())?;
        if let Err(invalid) = command_set.check(route.as_str()) {
            let problem = command_set.explain(route.as_str(), &invalid, at, &world.name);
            return Err(problem.caused_by(origin(invalid.bytes)).into());
        }
        if let Some((bytes, problem)) = command_set.find_ambiguity(route.as_str(), at) {
            return Err(problem.caused_by(origin(bytes)).into());
        }
        let span = route.span().unwrap_or(at);
        let mut flow = self.commands(&world, command_set, route.as_str(), span);
        if let (Err(EarlyExit::Failed(problem)), true) = (&mut flow, span.file != at.file) {
            problem.call_stack.push(at, "the route");
        }
        flow
    }

    /// Follows a route that has been checked against the current world. `span` is its source.
    pub fn follow_line(&mut self, route: &str, span: Span) -> Flow {
        let world = self.runtime.state.selection.clone();
        match self.commands(&world, &world.command_set, route, span) {
            Err(EarlyExit::Ended) => Ok(()),
            flow => flow,
        }
    }

    fn commands(
        &mut self,
        world: &SelectedWorld,
        command_set: &CommandSet,
        route: &str,
        span: Span,
    ) -> Flow {
        let is_verbatim = span.bytes().len() == route.len();
        let start = span.start as usize;
        for (command, bytes) in command_set.commands(route).map_while(Result::ok) {
            let own = Span::new(span.file, start + bytes.start..start + bytes.end);
            self.command(world, command, if is_verbatim { own } else { span })?;
            if self.runtime.walk().has_ended() {
                break;
            }
        }
        Ok(())
    }

    /// Runs one command. `world` must be the current one.
    #[inline(always)]
    pub fn command(&mut self, world: &SelectedWorld, command: Command, at: Span) -> Flow {
        match command {
            Command::Forward(steps) => self.travel(false, steps.unsigned_abs(), at),
            Command::Back => self.travel(true, 1, at),
            Command::Left => self.turn(-1, at),
            Command::Right => self.turn(1, at),
            Command::Key(id, number) => {
                self.check_walking()?;
                let walk = self.runtime.walk_mut();
                walk.record(HistoryEvent::Begin(Some(command)));
                self.run_key(&world.keys[id.0 as usize], number, at)?;
                self.runtime.walk_mut().record(HistoryEvent::End);
                Ok(())
            }
        }
    }

    fn run_key(&mut self, key: &KeyAction, number: Option<i64>, at: Span) -> Flow {
        let sides = self.pose().sides;
        match *key {
            KeyAction::Code(ref handler, _) => self.run_handler(handler, number, at, |_| false),
            KeyAction::Arrow { side, .. } if side.0 >= sides => {
                Err(problem::no_such_side(at, side.0, sides - 1).into())
            }
            KeyAction::Arrow { side, .. } => {
                self.face(side, Action::Face, at)?;
                self.travel(false, number.map_or(1, i64::unsigned_abs), at)
            }
        }
    }
}
