//! Implements starting walks, creating and entering walkers, and reading their facts.

use super::Vm;
use super::unwinding::Flow;
use crate::check::builtins::{Fact, WorldFunction};
use crate::eval::builtins::{cells, facts, fields};
use crate::eval::code::{Operand, Spanned, StartOperands};
use crate::eval::runtime::Action;
use crate::report::diagnostic::Fallible;
use crate::report::source::Span;
use crate::syntax::keyword::Keyword;
use crate::value::{Cell, Environment, TypeSet, Value, random};

impl Vm<'_> {
    pub(super) fn take_start(&mut self, start: &StartOperands) -> [Option<(Value, Span)>; 2] {
        [start.from, start.facing]
            .map(|half| half.map(|Spanned(operand, span)| (self.registers.take(&operand), span)))
    }

    /// Implements the statement `walk`.
    pub(super) fn walk_from(&mut self, start: &StartOperands, at: Span) -> Flow {
        let [from, facing] = self.take_start(start);
        self.check_not_searching(Keyword::Walk, at)?;
        let pose = cells::walk_start_pose(self.runtime, from, facing)?;
        self.begin_walk(pose, at)
    }

    /// Makes `walker` the current one. The caller must leave it again.
    pub(super) fn enter_walker(&mut self, walker: &Operand, at: Span) -> Fallible {
        match self.registers.take(walker) {
            Value::Walker(walker) => {
                self.runtime.check_walker(&walker, at)?;
                self.runtime.state.walkers.enter(walker);
                Ok(())
            }
            other => Err(self.runtime.context(at).mismatch(&other, TypeSet::WALKER)),
        }
    }

    fn new_walker(&mut self, start: [Option<Value>; 2], at: Span) -> Flow<Value> {
        let [from, facing] = start.map(|half| Some((half?, at)));
        let pose = cells::walk_start_pose(self.runtime, from, facing)?;
        self.runtime.charge(1, at)?;
        // A debugger keeps walkers alive, so cycle detection cannot tell whether this one dies.
        self.runtime.visible_effects += u64::from(self.runtime.options.debugs);
        let state = &mut self.runtime.state;
        let walker = state.walkers.add(state.epoch);
        state.walkers.enter(walker.clone());
        let flow = self.begin_walk(pose, at);
        self.runtime.state.walkers.leave();
        flow.map(|()| Value::Walker(walker))
    }

    /// Calls a world function that [has side effects](WorldFunction::has_side_effects).
    pub(super) fn call_action(
        &mut self,
        function: WorldFunction,
        arguments: &[Operand],
        at: Span,
    ) -> Flow<Value> {
        let [a, b] = [0, 1].map(|index| Some(self.registers.take(arguments.get(index)?)));
        Ok(match (function, a, b) {
            (WorldFunction::Reflect, Some(mirror), _) => {
                self.check_walking()?;
                let side = cells::reflected(self.runtime, &mirror.to_str(), at)?;
                self.face(side, Action::Reflect, at)?;
                Value::Unset
            }
            (WorldFunction::Swap, Some(a), Some(b)) => {
                let [a, b] = [a, b]
                    .map(|cell| cells::require_cell(self.runtime, Cell(cell.int()), "swap", at));
                let (a, b) = (a?, b?);
                fields::swap(self.runtime, a, b);
                self.report(Action::Swap(a, b), at)?;
                Value::Unset
            }
            (WorldFunction::Random, Some(of), _) => self.runtime.draw(random::random, &of, at)?,
            (WorldFunction::Shuffle, Some(of), _) => self.runtime.draw(random::shuffle, &of, at)?,
            (_, from, facing) => self.new_walker([from, facing], at)?,
        })
    }

    pub fn fact(&mut self, fact: Fact, at: Span) -> Fallible<Value> {
        let selection = (fact == Fact::Answer).then(|| self.runtime.state.selection.clone());
        let Some(answer) = selection.as_ref().and_then(|world| world.answer.as_ref()) else {
            return facts::read(self.runtime, fact, at);
        };
        facts::check_readable(self.runtime, fact, at)?;
        self.call_handler(answer, None, at, Vm::evaluate)
            .map_err(|exit| exit.in_setting(at))
    }

    /// Reads a fact of a walker, or else of the current walk.
    pub(super) fn fact_of(
        &mut self,
        walker: Option<&Operand>,
        fact: Fact,
        at: Span,
    ) -> Fallible<Value> {
        let Some(walker) = walker else {
            return self.fact(fact, at);
        };
        self.enter_walker(walker, at)?;
        let value = self.fact(fact, at);
        self.runtime.state.walkers.leave();
        value
    }
}
