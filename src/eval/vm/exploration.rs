//! The loop of a search, which gives each state its turn.

use super::early_exit::{EarlyExit, Flow};
use super::state::Vm;
use crate::eval::code::{SearchCode, Word};
use crate::eval::runtime::Action;
use crate::report::source::Span;
use crate::walker::{Flood, Ground, Pose, Search, State, Way};
use crate::world::Side;

/// Trying so many sides of a cell is one more unit of work.
const SIDES_A_UNIT: u32 = 16;

/// One `explore` that is going on.
struct Exploration<'e, 'm> {
    vm: &'e mut Vm<'m>,
    explore: &'e SearchCode,
    at: Span,
}

pub(super) fn run(vm: &mut Vm, explore: &SearchCode, at: Span) -> Flow {
    let mut exploration = Exploration { vm, explore, at };
    exploration.run()
}

impl Exploration<'_, '_> {
    fn run(&mut self) -> Flow {
        let is_traced = self.vm.runtime.options.trace;
        while let Some(state) = self.next_turn() {
            self.vm.runtime.charge(1, self.at)?;
            self.assume(state);
            if is_traced {
                self.vm.report(Action::Reach, self.at)?;
            }
            if let Some(until) = self.explore.until {
                if self.holds(until)? {
                    if let Some(searching) = self.vm.runtime.searching() {
                        searching.search.note_goal();
                    }
                    continue;
                }
                if self.explore.conditions_act {
                    self.assume(state);
                }
            }
            match self.explore.block {
                Some(block) => _ = self.run_code(block)?,
                None => self.spread(state)?,
            }
        }
        Ok(())
    }

    fn next_turn(&mut self) -> Option<State> {
        let state = &mut self.vm.runtime.state;
        let searching = state.walkers.current.searching.as_mut()?;
        searching.search.next_turn(&state.ground)
    }

    /// Puts the walker and the carried variables into `state`.
    fn assume(&mut self, state: State) {
        let walk = self.vm.runtime.walk_mut();
        walk.assume(state.pose, state.steps, state.cost);
        if !self.explore.carried.is_empty() {
            self.vm.unload(state.carried, &self.explore.carried);
        }
    }

    /// Says whether the code ran to its end.
    #[inline(always)]
    fn run_code(&mut self, entry: usize) -> Flow<bool> {
        match self.vm.run(entry) {
            Ok(_) => Ok(true),
            Err(EarlyExit::Ended) => Ok(false),
            Err(failure) => Err(failure),
        }
    }

    #[inline(always)]
    fn holds(&mut self, (entry, result): (usize, Word)) -> Flow<bool> {
        Ok(self.run_code(entry)? && self.vm.registers.word(result) != 0)
    }

    /// The search if it is a flood, and its ground.
    fn flood(&mut self) -> Option<(&mut Flood, &mut Ground)> {
        let state = &mut self.vm.runtime.state;
        match &mut state.walkers.current.searching.as_mut()?.search {
            Search::Flood(flood) => Some((flood, &mut state.ground)),
            Search::Dijkstra(_) => None,
        }
    }

    /// Tries each side that has an open cell behind it.
    fn spread(&mut self, state: State) -> Flow {
        if state.pose.sides >= SIDES_A_UNIT {
            let work = state.pose.sides / SIDES_A_UNIT;
            self.vm.runtime.charge(work.into(), self.at)?;
        }
        if self.explore.filter.is_none()
            && let Some((flood, ground)) = self.flood()
        {
            flood.spread(state.pose, ground);
            return Ok(());
        }
        for side in (0..state.pose.sides).map(Side) {
            let ground = &mut self.vm.runtime.state.ground;
            let Some(to) = ground.open_step(Pose { side, ..state.pose }) else {
                continue;
            };
            if self.flood().is_none() {
                self.try_step(state, side)?;
                continue;
            }
            self.vm.runtime.walk_mut().pose.side = side;
            if self.is_allowed()?
                && let Some((flood, ground)) = self.flood()
            {
                flood.offer(side, to, ground);
            }
        }
        Ok(())
    }

    fn is_allowed(&mut self) -> Flow<bool> {
        self.explore
            .filter
            .map_or(Ok(true), |filter| self.holds(filter))
    }

    /// The step across `side` as a move, with all that `where` and the rules may do.
    fn try_step(&mut self, state: State, side: Side) -> Flow {
        self.vm.runtime.state.walkers.current.begin_move();
        if side != state.pose.side {
            self.vm.runtime.walk_mut().face(side);
        }
        let stepped = if self.is_allowed()? {
            self.vm.step(Way::Forward, self.at)
        } else {
            Err(EarlyExit::Ended)
        };
        match stepped {
            Ok(_) => {}
            Err(EarlyExit::Ended) => self.vm.runtime.walk_mut().end(),
            Err(failure) => return Err(failure),
        }
        self.vm.end_move(&self.explore.carried, self.at)?;
        self.vm.unload(state.carried, &self.explore.carried);
        Ok(())
    }
}
