//! Following a route: its commands, and the keys that they press.

use super::early_exit::{EarlyExit, Flow};
use super::state::Vm;
use crate::eval::code::Operand;
use crate::eval::problem;
use crate::eval::runtime::{Action, KeyAction, Selection};
use crate::report::source::Span;
use crate::route::{Command, Dialect};
use crate::walker::Moment;

/// Carries out commands in the current world, which is that of `selection`.
pub(crate) struct Follower<'f, 'm> {
    pub vm: &'f mut Vm<'m>,
    pub selection: &'f Selection,
}

impl Vm<'_> {
    /// The statement `follow`. In the body of a key, the commands are the standard ones.
    pub(super) fn follow(&mut self, route: &Operand, in_key: bool, at: Span) -> Flow {
        let route = self.registers.take(route).to_text();
        let selection = self.runtime.state.selection.clone();
        let dialect = if in_key {
            selection.dialect.inside_keys()
        } else {
            &selection.dialect
        };
        let origin = |bytes| route.part(&route.as_str()[bytes]).span();
        self.runtime.site(at).scan(route.bytes().len())?;
        if let Err(stray) = dialect.check(route.as_str()) {
            let problem = dialect.explain(route.as_str(), &stray, at, &selection.name);
            return Err(problem.caused_by(origin(stray.bytes)).into());
        }
        if let Some((bytes, problem)) = dialect.misreading(route.as_str(), at) {
            return Err(problem.caused_by(origin(bytes)).into());
        }
        let span = route.span().unwrap_or(at);
        let mut flow = Follower {
            vm: self,
            selection: &selection,
        }
        .follow(route.as_str(), dialect, span);
        if let Err(EarlyExit::Failed(problem)) = &mut flow
            && span.file != at.file
        {
            problem.chain.push(at, "the route");
        }
        flow
    }

    /// Follows a route of the current world that has been checked, and stands at `span`.
    pub fn follow_line(&mut self, route: &str, span: Span) -> Flow {
        let selection = self.runtime.state.selection.clone();
        let mut follower = Follower {
            vm: self,
            selection: &selection,
        };
        match follower.follow(route, &selection.dialect, span) {
            Err(EarlyExit::Ended) => Ok(()),
            flow => flow,
        }
    }
}

impl Follower<'_, '_> {
    fn follow(&mut self, route: &str, dialect: &Dialect, span: Span) -> Flow {
        let is_verbatim = span.bytes().len() == route.len();
        let start = span.start as usize;
        for (command, bytes) in dialect.commands(route).map_while(Result::ok) {
            let at = if is_verbatim {
                Span::new(span.file, start + bytes.start..start + bytes.end)
            } else {
                span
            };
            self.command(command, at)?;
            if self.vm.runtime.walk().has_ended() {
                break;
            }
        }
        Ok(())
    }

    pub fn command(&mut self, command: Command, at: Span) -> Flow {
        let vm = &mut *self.vm;
        match command {
            Command::Forward(steps) => vm.travel(false, steps.unsigned_abs(), at),
            Command::Back => vm.travel(true, 1, at),
            Command::Left => vm.turn(-1, at),
            Command::Right => vm.turn(1, at),
            Command::Key(id, number) => {
                vm.check_walking()?;
                let walk = vm.runtime.walk_mut();
                walk.remember(Moment::Begun(Some(command)));
                self.press(&self.selection.keys[id.0 as usize], number, at)?;
                self.vm.runtime.walk_mut().remember(Moment::Done);
                Ok(())
            }
        }
    }

    fn press(&mut self, key: &KeyAction, number: Option<i64>, at: Span) -> Flow {
        let sides = self.vm.runtime.walk().pose.sides;
        match *key {
            KeyAction::Code(ref handler, _) => self.vm.react(handler, number, at, |_| false),
            KeyAction::Arrow { side, .. } if side.0 >= sides => {
                Err(problem::no_such_side(at, side.0, sides - 1).into())
            }
            KeyAction::Arrow { side, .. } => {
                self.vm.face(side, Action::Face, at)?;
                self.vm
                    .travel(false, number.map_or(1, i64::unsigned_abs), at)
            }
        }
    }
}
