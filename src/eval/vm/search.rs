//! Implements `explore`: starting a search, the loop that expands each state, moves, and walking
//! the path found.

use super::Vm;
use super::unwinding::{EarlyExit, Flow};
use crate::check::{self, Effects};
use crate::eval::builtins::cells;
use crate::eval::code::{Operand, SearchCode, Word};
use crate::eval::problem;
use crate::eval::runtime::{Action, ActiveSearch, CarriedValues, FoundPath};
use crate::report::source::Span;
use crate::syntax::ast::Event;
use crate::syntax::keyword::Keyword;
use crate::value::{self, Value};
use crate::walker::{
    BreadthFirst, Dijkstra, FoundMove, HistoryEvent, MapState, Pose, Search, SearchOutputs, State,
    StepKind, Tracking,
};
use crate::world::Side;
use std::rc::Rc;

/// Trying this many sides of a cell is one extra unit of work.
const SIDES_PER_WORK_UNIT: u32 = 16;

impl Vm<'_> {
    pub(super) fn check_not_searching(&self, word: Keyword, at: Span) -> Flow {
        if self.runtime.is_searching() {
            return Err(check::problem::walk_inside_search(at, word).into());
        }
        Ok(())
    }

    /// The start poses: every combination of a `from` cell and a `facing` direction.
    fn starts(&mut self, explore: &SearchCode) -> Flow<Vec<Pose>> {
        let [from, facing] = self.take_start(&explore.start);
        let start = self.runtime.state.selection.start;
        let mut poses = vec![start];
        if let Some((cells, at)) = from {
            poses.clear();
            for cell in cells::resolve_cells(self.runtime, &cells, "start on", at)? {
                poses.push(cells::start_pose(self.map(), cell, start.side, at)?);
            }
            if poses.is_empty() {
                return Err(problem::no_start(at).into());
            }
        }
        let Some((directions, at)) = facing else {
            return Ok(poses);
        };
        let directions = match directions {
            Value::List(_) | Value::Table(_) => self.runtime.context(at).items(&directions)?,
            single => vec![single].into(),
        };
        let bytes = directions.bytes().saturating_mul(poses.len());
        self.runtime.context(at).reserve(bytes)?;
        let mut pairs = Vec::new();
        for pose in poses {
            for direction in directions.iter() {
                let side = cells::direction(self.runtime, &direction, pose.cell, at)?;
                pairs.push(Pose { side, ..pose });
            }
        }
        if pairs.is_empty() {
            return Err(problem::no_start(at).into());
        }
        Ok(pairs)
    }

    #[inline(never)]
    pub(super) fn explore(&mut self, explore: &SearchCode, at: Span) -> Flow {
        self.check_not_searching(Keyword::Explore, at)?;
        let starts = self.starts(explore)?;
        cells::check_not_walled_in(self.runtime, starts[0].cell, at)?;
        let outputs = self.required_outputs();
        let start_work = self.runtime.budget.spent();
        let begun = self.begin_search(explore, &starts, outputs, at);
        let flow = begun.and_then(|()| self.nested(at, |vm| vm.run_search(explore, at)));
        if let Err(EarlyExit::Failed(mut problem)) = flow {
            let searching = self.runtime.state.walkers.current.searching.take();
            let is_large = searching.is_some_and(|searching| searching.search.states() > 1000);
            self.runtime.restart_walk(starts[0]);
            if self.runtime.budget.blames(start_work) || problem.code == "max-memory" && is_large {
                problem.blame(at, "this search was still running");
                problem.help = format!(
                    "in an infinite world, bound it with `where`, or with an `until` that is \
                     certain to become true; {}",
                    problem.help
                );
            }
            return Err(problem.into());
        }
        self.walk_found_path(explore, outputs, at)
    }

    /// Which results of a search the scripts can read.
    fn required_outputs(&self) -> SearchOutputs {
        let reads = self.runtime.tracked_effects();
        let reads_path = Effects::PATH | Effects::TRAIL | Effects::VISITS | Effects::PICTURE;
        SearchOutputs {
            reached: reads.intersects(Effects::REACHED | Effects::PICTURE),
            costs: reads.intersects(Effects::COSTS | Effects::PICTURE),
            steps: reads.contains(Effects::STEPS),
            way: reads.intersects(reads_path) || self.runtime.options.trace,
            ways: reads.contains(Effects::ALL_PATHS),
        }
    }

    /// Whether every move is certain to be a single step of cost 1, so that breadth-first search
    /// applies.
    fn is_unit_cost(&self, explore: &SearchCode) -> bool {
        let filter = self.effects_of(explore.filter_summary);
        explore.block.is_none()
            && explore.carried.is_empty()
            && self.runtime.state.selection.rule(Event::Enter).is_none()
            && !filter.intersects(Effects::WALKING | Effects::RANDOM | Effects::OTHER)
    }

    /// Puts the current walker into a search, and adds the start states.
    fn begin_search(
        &mut self,
        explore: &SearchCode,
        starts: &[Pose],
        outputs: SearchOutputs,
        at: Span,
    ) -> Flow {
        let is_breadth_first =
            self.runtime.options.optimise && !outputs.ways && self.is_unit_cost(explore);
        let has_rule = self.runtime.state.selection.rule(Event::Enter).is_some();
        self.runtime.restart_walk(starts[0]);
        let walk = self.runtime.walk_mut();
        walk.tracking &= Tracking::CHANGES;
        walk.tracking.set(Tracking::RULES, has_rule);
        walk.tracking
            .set(Tracking::HISTORY, outputs.way && !is_breadth_first);

        let mut carried = (!explore.carried.is_empty()).then(CarriedValues::new);
        if let Some(known) = &mut carried {
            let mut context = self.runtime.context(at);
            known.intern(&explore.carried, &self.registers, &mut context)?;
        }
        let state = &mut self.runtime.state;
        state.search = None;
        let search = if is_breadth_first {
            self.runtime.optimisations.breadth_first_searches += 1;
            Search::BreadthFirst(Box::new(BreadthFirst::new(outputs, starts, &state.map)))
        } else {
            let (by_pose, carries) = (explore.block.is_some(), !explore.carried.is_empty());
            let mut search = Dijkstra::new(outputs, by_pose, carries, &state.map);
            for &start in starts {
                search.relax(start, 0, 0, &state.walkers.current.walk);
            }
            Search::Dijkstra(Box::new(search))
        };
        state.walkers.current.searching = Some(Box::new(ActiveSearch {
            search,
            checkpoints: Vec::new(),
            carried,
        }));
        Ok(())
    }

    fn run_search(&mut self, explore: &SearchCode, at: Span) -> Flow {
        while let Some(state) = self.next_state() {
            self.runtime.charge(1, at)?;
            self.load_state(state, &explore.carried);
            self.report(Action::Expand, at)?;
            if let Some(until) = explore.until {
                if self.condition(until)? {
                    if let Some(searching) = self.runtime.searching() {
                        searching.search.mark_goal();
                    }
                    continue;
                }
                if explore.conditions_have_effects {
                    self.load_state(state, &explore.carried);
                }
            }
            match explore.block {
                Some(block) => _ = self.runs_to_end(block)?,
                None => self.try_each_side(explore, state, at)?,
            }
        }
        Ok(())
    }

    fn next_state(&mut self) -> Option<State> {
        let state = &mut self.runtime.state;
        let searching = state.walkers.current.searching.as_mut()?;
        searching.search.next_state(&state.map)
    }

    /// Puts the walker and the `carried` variables into `state`.
    #[inline(always)]
    fn load_state(&mut self, state: State, carried: &[Operand]) {
        let walk = self.runtime.walk_mut();
        walk.load_search_state(state.pose, state.steps, state.cost);
        if !carried.is_empty() {
            self.restore_carried(state.carried, carried);
        }
    }

    #[inline(always)]
    fn runs_to_end(&mut self, entry: usize) -> Flow<bool> {
        match self.run(entry) {
            Err(EarlyExit::Ended) => Ok(false),
            flow => flow.map(|_| true),
        }
    }

    #[inline(always)]
    fn condition(&mut self, (entry, result): (usize, Word)) -> Flow<bool> {
        Ok(self.runs_to_end(entry)? && self.registers.word(result) != 0)
    }

    /// The current search and the map, if the search is breadth first.
    fn breadth_first(&mut self) -> Option<(&mut BreadthFirst, &mut MapState)> {
        let state = &mut self.runtime.state;
        match &mut state.walkers.current.searching.as_mut()?.search {
            Search::BreadthFirst(search) => Some((search, &mut state.map)),
            Search::Dijkstra(_) => None,
        }
    }

    /// Expands a state of a search without a block: tries each side that has an open cell behind
    /// it.
    fn try_each_side(&mut self, explore: &SearchCode, state: State, at: Span) -> Flow {
        let pose = state.pose;
        self.runtime
            .charge((pose.sides / SIDES_PER_WORK_UNIT).into(), at)?;
        if let (None, Some((search, map))) = (explore.filter, self.breadth_first()) {
            search.expand(pose, map);
            return Ok(());
        }
        let is_allowed = |vm: &mut Self| explore.filter.map_or(Ok(true), |it| vm.condition(it));
        for side in (0..pose.sides).map(Side) {
            let Some(to) = self.runtime.state.map.open_step(Pose { side, ..pose }) else {
                continue;
            };
            if self.breadth_first().is_some() {
                self.runtime.walk_mut().pose.side = side;
                if let (true, Some((search, map))) = (is_allowed(self)?, self.breadth_first()) {
                    search.discover(side, to, map);
                }
                continue;
            }
            // Treat the step as a move, because `where` and the rules may have effects.
            self.runtime.state.walkers.current.begin_move();
            if side != pose.side {
                self.runtime.walk_mut().face(side);
            }
            match is_allowed(self)?.then(|| self.step(StepKind::Forward, at)) {
                Some(Ok(_)) => {}
                None | Some(Err(EarlyExit::Ended)) => self.runtime.walk_mut().end(),
                Some(Err(failure)) => return Err(failure),
            }
            self.end_move(&explore.carried, at)?;
            self.restore_carried(state.carried, &explore.carried);
        }
        Ok(())
    }

    /// Ends the search, and makes the path that it found the current walk.
    fn walk_found_path(&mut self, explore: &SearchCode, outputs: SearchOutputs, at: Span) -> Flow {
        let state = &mut self.runtime.state;
        let Some(searching) = &state.walkers.current.searching else {
            return Ok(());
        };
        let has_goal = explore.until.is_some();
        let outcome = searching.search.outcome(has_goal, &mut state.map);
        let moves = match self.runtime.options.trace {
            true => searching.search.found_moves(has_goal, &outcome),
            false => Vec::new(),
        };
        let (start, events, end) = (outcome.start, outcome.events, outcome.end);
        let Some(searching) = state.walkers.current.searching.take() else {
            return Ok(());
        };
        // Store the search first, so that the reached cells are visible while the path is walked.
        let (search, mut carried) = (Rc::new(searching.search), searching.carried);
        self.runtime.state.search = Some(search.clone());

        self.runtime.restart_walk(start);
        let mut enter_state = |vm: &mut Self, id, cost| {
            vm.runtime.walk_mut().cost = cost;
            if let Some(known) = &mut carried {
                known.restore(id, &explore.carried, &mut vm.registers);
            }
        };
        enter_state(self, 0, 0);
        self.stand_at_start(at)?;
        self.walk_events(&events, &moves, &mut enter_state, at)?;
        enter_state(self, end.carried, end.cost);
        let walk = self.runtime.walk_mut();
        walk.move_to(end.pose, if outputs.way { 0 } else { end.steps });
        if has_goal && !search.has_goal() {
            walk.cost = -1;
        }

        let found = Rc::new(FoundPath {
            start,
            events,
            ways: search.ways(),
            route: Default::default(),
        });
        self.runtime.state.walkers.current.found = Some(found);
        Ok(self.report(Action::Found, at)?)
    }

    /// Walks the `events` of a path. At the end of each of the `moves`, which only a trace needs,
    /// it calls `enter_state` with the id of the carried values and the cost.
    fn walk_events(
        &mut self,
        events: &[HistoryEvent],
        moves: &[FoundMove],
        enter_state: &mut impl FnMut(&mut Self, u32, i64),
        at: Span,
    ) -> Flow {
        let mut moves = moves.iter().peekable();
        for done in 0..=events.len() {
            let mut action = None;
            if let Some(&event) = events[..done].last() {
                let (walk, map) = self.runtime.walk_and_map();
                walk.replay(map, event);
                match event {
                    HistoryEvent::Turn(_) => action = Some(Action::Face),
                    HistoryEvent::Step(kind, _) => {
                        self.charge_for_label(at)?;
                        action = Some(Action::Step(kind));
                    }
                    _ => {}
                }
                self.runtime.charge(1, at)?;
            }
            while let Some(found) = moves.next_if(|found| found.events == done) {
                enter_state(self, found.carried, found.cost);
                self.trace(action.take().unwrap_or(Action::Move), at)?;
            }
            if let Some(action) = action {
                self.trace(action, at)?;
            }
        }
        Ok(())
    }

    /// The id of the current values of the carried `variables`.
    fn intern_carried(&mut self, variables: &[Operand], at: Span) -> Flow<u32> {
        // Take the table out temporarily, because interning borrows the runtime.
        let searching = self.runtime.searching();
        let Some(mut known) = searching.and_then(|searching| searching.carried.take()) else {
            return Ok(0);
        };
        let number = known.intern(variables, &self.registers, &mut self.runtime.context(at));
        if let Some(searching) = self.runtime.searching() {
            searching.carried = Some(known);
        }
        Ok(number?)
    }

    /// Assigns the values with this id to the carried `variables`.
    fn restore_carried(&mut self, number: u32, variables: &[Operand]) {
        if let Some(searching) = self.runtime.searching()
            && let Some(known) = &mut searching.carried
        {
            known.restore(number, variables, &mut self.registers);
        }
    }

    /// Adds the state after a move to the search, unless the move was discarded, and restores the
    /// walker.
    #[inline(always)]
    pub(super) fn end_move(&mut self, variables: &[Operand], at: Span) -> Flow {
        let mut carried = 0;
        if !variables.is_empty() && !self.runtime.walk().has_ended() {
            carried = self.intern_carried(variables, at)?;
        }
        self.add_move_result(carried, at)?;
        self.runtime.state.walkers.current.undo_move();
        Ok(())
    }

    #[inline(always)]
    pub(super) fn add_move_result(&mut self, carried: u32, at: Span) -> Flow {
        let walker = &mut *self.runtime.state.walkers.current;
        let offered = walker.add_move_result(carried);
        offered.ok_or_else(|| cost_overflow(walker.walk.cost, walker.walk.paid.unwrap_or(1), at))
    }

    pub(super) fn pay(&mut self, amount: i64, at: Span) -> Flow {
        if amount < 0 {
            return Err(check::problem::negative_cost(at, amount).into());
        }
        let walker = &mut self.runtime.state.walkers.current;
        let so_far = walker.walk.paid.unwrap_or(walker.walk.cost);
        walker
            .pay(amount)
            .ok_or_else(|| cost_overflow(so_far, amount, at))
    }
}

fn cost_overflow(so_far: i64, more: i64, at: Span) -> EarlyExit {
    value::problem::overflow(at, format_args!("the cost {so_far} + {more}")).into()
}
