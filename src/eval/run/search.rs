//! `explore` and its moves.

use super::early_exit::{EarlyExit, Flow};
use super::machine::Machine;
use crate::check::{self, Effects};
use crate::eval::builtins::cells;
use crate::eval::code::{Landing, Operand, SearchCode, Word};
use crate::eval::problem;
use crate::eval::runtime::{Combinations, Found, Searching};
use crate::report::source::Span;
use crate::syntax::ast::Event;
use crate::syntax::keyword::Keyword;
use crate::value::{self, Kinds};
use crate::walker::{
    Dijkstra, Flood, Ground, Keep, Moment, Pose, Search, SearchEnd, State, Watch, Way,
};
use crate::world::Side;
use std::rc::Rc;

/// Trying so many sides of a cell is one more unit of work.
const SIDES_A_UNIT: u32 = 16;

/// One `explore` that is going on.
struct Exploration<'e, 'm> {
    machine: &'e mut Machine<'m>,
    explore: &'e SearchCode,
    at: Span,
}

impl Exploration<'_, '_> {
    /// Gives each state its turn.
    fn run(&mut self) -> Flow {
        while let Some(state) = self.next_turn() {
            self.machine.runtime.charge(1, self.at)?;
            self.assume(state);
            if let Some(until) = self.explore.until {
                if self.holds(until)? {
                    if let Some(searching) = self.machine.searching() {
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

    #[inline]
    fn next_turn(&mut self) -> Option<State> {
        let state = &mut self.machine.runtime.state;
        let searching = state.walkers.current.searching.as_mut()?;
        searching.search.next_turn(&state.ground)
    }

    /// Puts the walker and the carried variables into `state`.
    #[inline]
    fn assume(&mut self, state: State) {
        let walk = self.machine.runtime.walk_mut();
        walk.assume(state.pose, state.steps, state.cost);
        if !self.explore.carried.is_empty() {
            self.machine.unload(state.carried, &self.explore.carried);
        }
    }

    /// Says whether the code ran to its end.
    #[inline(always)]
    fn run_code(&mut self, entry: Landing) -> Flow<bool> {
        let from = self.machine.starting_at(self.machine.code.address(entry));
        match self.machine.run(from) {
            Ok(_) => Ok(true),
            Err(EarlyExit::Ended) => Ok(false),
            Err(failure) => Err(failure),
        }
    }

    #[inline(always)]
    fn holds(&mut self, (entry, result): (Landing, Word)) -> Flow<bool> {
        Ok(self.run_code(entry)? && self.machine.registers.word(result) != 0)
    }

    /// The search if it is a flood, and its ground.
    #[inline]
    fn flood(&mut self) -> Option<(&mut Flood, &mut Ground)> {
        let state = &mut self.machine.runtime.state;
        match &mut state.walkers.current.searching.as_mut()?.search {
            Search::Flood(flood) => Some((flood, &mut state.ground)),
            Search::Dijkstra(_) => None,
        }
    }

    /// Tries each side that has an open cell behind it.
    #[inline]
    fn spread(&mut self, state: State) -> Flow {
        if state.pose.sides >= SIDES_A_UNIT {
            self.machine
                .runtime
                .charge((state.pose.sides / SIDES_A_UNIT).into(), self.at)?;
        }
        if self.explore.filter.is_none()
            && let Some((flood, ground)) = self.flood()
        {
            flood.spread(state.pose, ground);
            return Ok(());
        }
        for side in (0..state.pose.sides).map(Side) {
            let ground = &mut self.machine.runtime.state.ground;
            let Some(to) = ground.open_step(Pose { side, ..state.pose }) else {
                continue;
            };
            if self.flood().is_none() {
                self.try_step(state, side)?;
                continue;
            }
            self.machine.runtime.walk_mut().pose.side = side;
            if self.is_allowed()?
                && let Some((flood, ground)) = self.flood()
            {
                flood.offer(side, to, ground);
            }
        }
        Ok(())
    }

    #[inline]
    fn is_allowed(&mut self) -> Flow<bool> {
        self.explore
            .filter
            .map_or(Ok(true), |filter| self.holds(filter))
    }

    /// The step across `side` as a move, with all that `where` and the rules may do.
    fn try_step(&mut self, state: State, side: Side) -> Flow {
        self.machine.runtime.state.walkers.current.begin_move();
        if side != state.pose.side {
            self.machine.runtime.walk_mut().face(side);
        }
        let stepped = if self.is_allowed()? {
            self.machine.step(Way::Forward, self.at)
        } else {
            Err(EarlyExit::Ended)
        };
        match stepped {
            Ok(_) => {}
            Err(EarlyExit::Ended) => self.machine.runtime.walk_mut().end(),
            Err(failure) => return Err(failure),
        }
        self.machine.end_move(&self.explore.carried, self.at)?;
        self.machine.unload(state.carried, &self.explore.carried);
        Ok(())
    }
}

impl Machine<'_> {
    pub(super) fn check_not_searching(&self, word: Keyword, at: Span) -> Flow {
        if self.runtime.is_searching() {
            Err(check::problem::walk_inside_search(at, word).into())
        } else {
            Ok(())
        }
    }

    fn searching(&mut self) -> Option<&mut Searching> {
        self.runtime.state.walkers.current.searching.as_deref_mut()
    }

    /// Every pair of a cell and a direction.
    fn starts(&mut self, explore: &SearchCode) -> Flow<Vec<Pose>> {
        let [from, facing] = self.take_start(&explore.start);
        let start = self.runtime.state.selection.start;
        let mut poses = vec![start];
        if let Some((cells, at)) = from {
            let cells = cells::several(self.runtime, &cells, "start on", at)?;
            poses = cells
                .into_iter()
                .map(|cell| cells::stand(&self.runtime.state.ground, cell, start.side, at))
                .collect::<Result<_, _>>()?;
            if poses.is_empty() {
                return Err(problem::no_start(at).into());
            }
        }
        let Some((directions, at)) = facing else {
            return Ok(poses);
        };
        let is_several = directions.kind().intersects(Kinds::COLLECTION);
        let directions = if is_several {
            self.runtime.site(at).items(&directions)?
        } else {
            vec![directions].into()
        };
        self.runtime
            .site(at)
            .reserve(directions.bytes().saturating_mul(poses.len()))?;
        let mut pairs = Vec::new();
        for pose in poses {
            for direction in directions.iter() {
                pairs.push(Pose {
                    side: cells::direction(self.runtime, &direction, pose.cell, at)?,
                    ..pose
                });
            }
        }
        if pairs.is_empty() {
            Err(problem::no_start(at).into())
        } else {
            Ok(pairs)
        }
    }

    #[inline(never)]
    pub(super) fn explore(&mut self, explore: &SearchCode, at: Span) -> Flow {
        self.check_not_searching(Keyword::Explore, at)?;
        let starts = self.starts(explore)?;
        let keep = self.worth_keeping();
        let began = self.runtime.budget.spent();
        let flow = self
            .begin_search(explore, &starts, keep, at)
            .and_then(|()| {
                self.nested(|machine| {
                    Exploration {
                        machine,
                        explore,
                        at,
                    }
                    .run()
                })
            });
        if let Err(EarlyExit::Failed(mut problem)) = flow {
            let is_large = self
                .searching()
                .is_some_and(|searching| searching.search.states() > 1000);
            self.runtime.state.walkers.current.searching = None;
            self.runtime.restart_walk(starts[0]);
            if self.runtime.budget.blames(began) || problem.code == "max-memory" && is_large {
                problem.blame(at, "this search was still running");
                problem.help = format!(
                    "on an endless world, bound it with `where` or an `until` that must hold; {}",
                    problem.help
                );
            }
            return Err(problem.into());
        }
        self.walk_the_way(explore, keep, at)
    }

    /// What the scripts can read of a search.
    fn worth_keeping(&self) -> Keep {
        let reads = self.runtime.reads();
        let of_the_way = Effects::WAY | Effects::TRAIL | Effects::VISITS | Effects::PICTURE;
        Keep {
            reached: reads.intersects(Effects::REACHED | Effects::PICTURE),
            costs: reads.intersects(Effects::COSTS | Effects::PICTURE),
            steps: reads.contains(Effects::STEPS),
            way: reads.intersects(of_the_way) || self.runtime.options.trace,
            ways: reads.contains(Effects::WAYS),
        }
    }

    /// Whether each move of `explore` is sure to be one step at cost 1, and no more.
    fn only_steps(&self, explore: &SearchCode) -> bool {
        let filter = self.program.effects(&explore.filter_summary);
        explore.block.is_none()
            && explore.carried.is_empty()
            && self.runtime.state.selection.rule(Event::Enter).is_none()
            && !filter.intersects(Effects::WALKING | Effects::OTHER)
    }

    /// Makes the current walker search, and offers the starts.
    fn begin_search(
        &mut self,
        explore: &SearchCode,
        starts: &[Pose],
        keep: Keep,
        at: Span,
    ) -> Flow {
        let floods = self.runtime.options.short_cuts && !keep.ways && self.only_steps(explore);
        let has_rule = self.runtime.state.selection.rule(Event::Enter).is_some();
        self.runtime.restart_walk(starts[0]);
        let walk = self.runtime.walk_mut();
        walk.watch = Watch::empty();
        walk.watch.set(Watch::RULES, has_rule);
        walk.watch.set(Watch::HISTORY, keep.way && !floods);

        let mut carried = (!explore.carried.is_empty()).then(Combinations::default);
        if let Some(known) = &mut carried {
            known.number(
                &explore.carried,
                &self.registers,
                &mut self.runtime.site(at),
            )?;
        }
        let state = &mut self.runtime.state;
        state.search = None;
        let search = if floods {
            self.runtime.short_cuts.floods += 1;
            Search::Flood(Box::new(Flood::new(keep, starts, &state.ground)))
        } else {
            let (by_pose, carries) = (explore.block.is_some(), !explore.carried.is_empty());
            let mut search = Dijkstra::new(keep, by_pose, carries, &state.ground);
            for &start in starts {
                search.offer(start, 0, 0, &state.walkers.current.walk);
            }
            Search::Dijkstra(Box::new(search))
        };
        let searching = Searching {
            search,
            checkpoints: Vec::new(),
            carried,
        };
        state.walkers.current.searching = Some(Box::new(searching));
        Ok(())
    }

    /// Ends the search, and makes the way that it found the current walk.
    fn walk_the_way(&mut self, explore: &SearchCode, keep: Keep, at: Span) -> Flow {
        let state = &mut self.runtime.state;
        let Some(searching) = &state.walkers.current.searching else {
            return Ok(());
        };
        let SearchEnd {
            start,
            moments,
            end,
        } = searching
            .search
            .outcome(explore.until.is_some(), &mut state.ground);
        self.unload(end.carried, &explore.carried);
        let Some(searching) = self.runtime.state.walkers.current.searching.take() else {
            return Ok(());
        };
        let search = searching.search;

        self.runtime.restart_walk(start);
        self.stand_at_start(at)?;
        for &moment in &moments {
            let state = &mut self.runtime.state;
            state.walkers.current.walk.retrace(&state.ground, &[moment]);
            match moment {
                Moment::Turn(_) => self.trace("face", at)?,
                Moment::Step(way, _) => {
                    self.bill_label(at)?;
                    self.trace(way.name(), at)?;
                }
                _ => {}
            }
            self.runtime.charge(1, at)?;
        }
        let walk = self.runtime.walk_mut();
        walk.move_to(end.pose, if keep.way { 0 } else { end.steps });
        walk.cost = if explore.until.is_some() && !search.has_goal() {
            -1
        } else {
            end.cost
        };

        let found = Rc::new(Found {
            start,
            moments,
            ways: search.ways(),
            route: Default::default(),
        });
        self.runtime.state.walkers.current.found = Some(found);
        self.runtime.state.search = Some(Rc::new(search));
        Ok(())
    }

    /// The number of the values that the carried `variables` have now.
    fn load(&mut self, variables: &[Operand], at: Span) -> Flow<u32> {
        // They are taken out while the runtime is lent to them.
        let Some(mut known) = self
            .searching()
            .and_then(|searching| searching.carried.take())
        else {
            return Ok(0);
        };
        let number = known.number(variables, &self.registers, &mut self.runtime.site(at));
        if let Some(searching) = self.searching() {
            searching.carried = Some(known);
        }
        Ok(number?)
    }

    /// Gives the carried `variables` the values with this number.
    fn unload(&mut self, number: u32, variables: &[Operand]) {
        if let Some(searching) = &self.runtime.state.walkers.current.searching
            && let Some(known) = &searching.carried
        {
            known.restore(number, variables, &mut self.registers);
        }
    }

    /// Offers the state that the move has led to, unless it was dropped, and puts the walker back.
    pub(super) fn end_move(&mut self, variables: &[Operand], at: Span) -> Flow {
        let carried = if variables.is_empty() || self.runtime.walk().has_ended() {
            0
        } else {
            self.load(variables, at)?
        };
        let traveller = &mut *self.runtime.state.walkers.current;
        if traveller.offer(carried).is_none() {
            let sum = format_args!(
                "the cost {} + {}",
                traveller.walk.cost,
                traveller.walk.paid.unwrap_or(1)
            );
            return Err(value::problem::overflow(at, sum).into());
        }
        traveller.take_back();
        Ok(())
    }

    pub(super) fn pay(&mut self, amount: Operand, at: Span) -> Flow {
        let amount = self.registers.take_number(amount);
        if amount < 0 {
            return Err(check::problem::negative_cost(at, amount).into());
        }
        let traveller = &mut self.runtime.state.walkers.current;
        let so_far = traveller.walk.paid.unwrap_or(traveller.walk.cost);
        Ok(traveller.pay(amount).ok_or_else(|| {
            value::problem::overflow(at, format_args!("the cost {so_far} + {amount}"))
        })?)
    }
}
