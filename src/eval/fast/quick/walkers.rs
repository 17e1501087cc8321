//! What ops do with other walkers.

use super::{Core, Register};
use crate::check::builtins::Fact;
use crate::value::{Cell, Value, Walker};

impl<const THOROUGH: bool> Core<'_, THOROUGH> {
    /// Nothing if it is stale.
    #[inline(always)]
    fn walker(&self, register: Register) -> Option<&Walker> {
        match self.boxed(register)? {
            Value::Walker(walker) if walker.epoch == self.runtime.state.epoch => Some(walker),
            _ => None,
        }
    }

    #[inline(always)]
    pub(super) fn enter_walker(&mut self, register: Register) -> Option<Cell> {
        let walker = self.walker(register)?.clone();
        self.runtime.state.walkers.enter(walker);
        self.consume(register)?;
        Some(self.here())
    }

    #[inline(always)]
    pub(super) fn leave_walker(&mut self) -> Cell {
        self.runtime.state.walkers.leave();
        self.here()
    }

    #[inline(always)]
    pub(super) fn walker_fact(&mut self, register: Register, fact: Fact) -> Option<i64> {
        let traveller = self.runtime.state.walkers.get(*self.walker(register)?.slot);
        if traveller.searching.is_some() {
            return None;
        }
        let walk = &traveller.walk;
        let word = match fact {
            Fact::Here => self.runtime.cell(walk.pose.cell).0,
            Fact::Facing => walk.pose.side.0.into(),
            Fact::Mark => walk.mark,
            Fact::Ended => walk.has_ended().into(),
            Fact::Fell => walk.fall.is_some().into(),
            Fact::Steps => walk.steps.try_into().ok()?,
            _ => return None,
        };
        self.consume(register)?;
        Some(word)
    }
}
