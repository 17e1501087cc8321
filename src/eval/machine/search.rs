//! `explore` with its moves, and the walkers of `with`.

use super::{Exit, Flow, Machine, blame};
use crate::check::{self, Effects};
use crate::eval::builtins::cells;
use crate::eval::code::{Explore, Label, Word};
use crate::eval::problem;
use crate::eval::walkers::{Found, Searching, Traveller};
use crate::report::source::Span;
use crate::syntax::ast::Event;
use crate::value::{self, Context, Kinds, Table, Value};
use crate::walker::{Explorer, Ground, Keep, Moment, Pose, Search, State, Watch, Way};
use crate::world::Side;
use std::rc::Rc;

/// One `explore` that is going on: the callback of its search.
struct Exploration<'e, 'm> {
    machine: &'e mut Machine<'m>,
    explore: &'e Explore,
    /// Each step needs nothing but the ground.
    is_plain: bool,
    at: Span,
}

impl Explorer for Exploration<'_, '_> {
    type Error = Exit;

    #[inline]
    fn parts(&mut self) -> Flow<(&mut Search, &Ground)> {
        let state = &mut self.machine.runtime.state;
        let searching = state
            .walkers
            .current
            .searching
            .as_mut()
            .ok_or(Exit::Ended)?;
        Ok((&mut searching.search, &state.ground))
    }

    #[inline]
    fn visit(&mut self, state: State) -> Flow<bool> {
        self.machine.runtime.charge(1, self.at)?;
        self.assume(state);
        if let Some(until) = self.explore.until {
            if self.holds(until)? {
                return Ok(true);
            }
            if self.explore.conditions_act {
                self.assume(state);
            }
        }
        match self.explore.block {
            Some(block) => self.run(block).map(drop)?,
            None if self.is_plain => self.spread_plainly(state)?,
            None => self.spread(state)?,
        }
        Ok(false)
    }
}

impl Exploration<'_, '_> {
    /// Puts the walker and the carried variables into `state`.
    #[inline]
    fn assume(&mut self, state: State) {
        let walk = self.machine.runtime.walk_mut();
        walk.assume(state.pose, state.steps, state.cost);
        if !self.explore.carried.is_empty() {
            self.machine.unload(state.carried);
        }
    }

    /// Says whether the code ran to its end.
    #[inline]
    fn run(&mut self, entry: Label) -> Flow<bool> {
        match self.machine.run(self.machine.code.address(entry)) {
            Ok(_) => Ok(true),
            Err(Exit::Ended) => Ok(false),
            Err(failure) => Err(failure),
        }
    }

    #[inline]
    fn holds(&mut self, (entry, result): (Label, Word)) -> Flow<bool> {
        Ok(self.run(entry)? && *self.machine.registers.word(result) != 0)
    }

    #[inline]
    fn spread_plainly(&mut self, state: State) -> Flow {
        let ground = &mut self.machine.runtime.state.ground;
        let Traveller {
            walk,
            searching: Some(searching),
            ..
        } = &mut *self.machine.runtime.state.walkers.current
        else {
            return Ok(());
        };
        walk.steps += 1;
        for side in (0..state.pose.sides).map(Side) {
            if let Ok(to) = ground.step(Pose { side, ..state.pose }) {
                searching.search.offer_step(to, &state, walk, ground);
            }
        }
        Ok(())
    }

    fn spread(&mut self, state: State) -> Flow {
        for side in (0..state.pose.sides).map(Side) {
            let ground = &mut self.machine.runtime.state.ground;
            if !ground
                .step(Pose { side, ..state.pose })
                .is_ok_and(|to| !ground.is_wall(to.cell))
            {
                continue;
            }
            self.machine.begin_move();
            if side != state.pose.side {
                self.machine.runtime.walk_mut().face(side);
            }
            let is_allowed = self
                .explore
                .filter
                .map_or(Ok(true), |filter| self.holds(filter))?;
            match if is_allowed {
                self.machine.step(Way::Forward, self.at)
            } else {
                Err(Exit::Ended)
            } {
                Ok(_) => {}
                Err(Exit::Ended) => self.machine.runtime.walk_mut().end(),
                Err(failure) => return Err(failure),
            }
            self.machine.end_move(self.at)?;
        }
        Ok(())
    }
}

impl Machine<'_> {
    pub(super) fn check_not_searching(&self, word: &str, at: Span) -> Flow {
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
    fn starts(&mut self, explore: &Explore) -> Flow<Vec<Pose>> {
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
    pub(super) fn explore(&mut self, explore: &Explore, at: Span) -> Flow {
        self.check_not_searching("explore", at)?;
        let starts = self.starts(explore)?;
        let reads = self.runtime.reads();
        let keep = Keep {
            costs: reads.intersects(Effects::COSTS | Effects::PICTURE),
            steps: reads.contains(Effects::STEPS),
            way: reads
                .intersects(Effects::WAY | Effects::TRAIL | Effects::VISITS | Effects::PICTURE)
                || self.runtime.options.trace,
            ways: reads.contains(Effects::WAYS),
        };
        let has_rule = self.runtime.state.selection.rule(Event::Enter).is_some();
        self.runtime.restart_walk(starts[0]);
        let walk = self.runtime.walk_mut();
        walk.watch = Watch::empty();
        walk.watch.set(Watch::RULES, has_rule);
        walk.watch.set(Watch::HISTORY, keep.way);

        let state = &mut self.runtime.state;
        let earlier = state
            .search
            .take()
            .and_then(|(search, _)| Rc::into_inner(search));
        let search = Search::new(
            keep,
            explore.block.is_some(),
            !explore.carried.is_empty(),
            &state.ground,
            earlier,
        );
        let carried = Rc::from(&explore.carried[..]);
        let searching = Searching {
            search,
            checkpoints: Vec::new(),
            saved: Vec::new(),
            carried,
            combinations: Some(Table::new(None)),
        };
        state.walkers.current.searching = Some(Box::new(searching));

        let began = self.runtime.budget.spent();
        let is_plain = explore.filter.is_none()
            && !has_rule
            && !keep.way
            && !keep.ways
            && self.runtime.options.short_cuts;
        let flow = self.offer_starts(&starts, at).and_then(|()| {
            self.nested(|machine| {
                Search::run(&mut Exploration {
                    machine,
                    explore,
                    is_plain,
                    at,
                })
            })
        });
        if let Err(Exit::Failed(mut problem)) = flow {
            let is_large = self
                .searching()
                .is_some_and(|searching| searching.search.states() > 1000);
            self.runtime.state.walkers.current.searching = None;
            self.runtime.restart_walk(starts[0]);
            if self.runtime.budget.blames(began) || problem.code == "max-memory" && is_large {
                blame(&mut problem, at, "this search was still running");
                problem.help = format!(
                    "on an endless world, bound it with `where` or an `until` that must hold; {}",
                    problem.help
                );
            }
            return Err(problem.into());
        }
        self.walk_the_way(explore, keep, at)
    }

    fn offer_starts(&mut self, starts: &[Pose], at: Span) -> Flow {
        let carried = self.load(at)?;
        if let Traveller {
            walk,
            searching: Some(searching),
            ..
        } = &mut *self.runtime.state.walkers.current
        {
            starts
                .iter()
                .for_each(|&pose| searching.search.offer(pose, carried, 0, walk));
        }
        Ok(())
    }

    /// Ends the search, and makes the way that it found the current walk.
    fn walk_the_way(&mut self, explore: &Explore, keep: Keep, at: Span) -> Flow {
        let state = &mut self.runtime.state;
        let Some(searching) = &state.walkers.current.searching else {
            return Ok(());
        };
        let (start, moments, end) = searching.search.way(explore.until.is_some(), &state.ground);
        self.unload(end.carried);
        let Some(searching) = self.runtime.state.walkers.current.searching.take() else {
            return Ok(());
        };
        let search = searching.search;

        self.runtime.restart_walk(start);
        let state = &mut self.runtime.state;
        state.walkers.current.walk.arrive(&state.ground);
        self.trace("start", at)?;
        for &moment in &moments {
            let state = &mut self.runtime.state;
            state.walkers.current.walk.retrace(&state.ground, &[moment]);
            match moment {
                Moment::Turn(_) => self.trace("face", at)?,
                Moment::Step(way, _) => self.trace(way.name(), at)?,
                _ => {}
            }
            self.runtime.charge(1, at)?;
        }
        let walk = self.runtime.walk_mut();
        walk.pose = end.pose;
        walk.steps = if keep.way { walk.steps } else { end.steps };
        walk.cost = if explore.until.is_some() && !search.has_goal() {
            -1
        } else {
            end.cost
        };

        let ways = if keep.ways { search.ways() } else { Ok(0) };
        let found = Rc::new(Found {
            start,
            moments,
            ways,
            route: Default::default(),
        });
        self.runtime.state.walkers.current.found = Some(found.clone());
        self.runtime.state.search = Some((Rc::new(search), found));
        Ok(())
    }

    /// The number of the values that the carried variables have now.
    fn load(&mut self, at: Span) -> Flow<u32> {
        let Some(searching) = self
            .runtime
            .state
            .walkers
            .current
            .searching
            .as_mut()
            .filter(|searching| !searching.carried.is_empty())
        else {
            return Ok(0);
        };
        let combination = match searching.carried[..] {
            [only] => self.registers.get(only),
            ref several => {
                Value::list(several.iter().map(|&variable| self.registers.get(variable)))
            }
        };
        let mut known = searching.combinations.take();
        let number = known.as_mut().map_or(Ok(0), |known| {
            known
                .entry(&combination, &mut self.runtime.site(at))
                .map(|(place, _)| place as u32)
        });
        if let Some(searching) = self.searching() {
            searching.combinations = known;
        }
        Ok(number?)
    }

    /// Gives the carried variables the values with this number.
    fn unload(&mut self, number: u32) {
        let Some(Searching {
            carried,
            combinations: Some(combinations),
            ..
        }) = self.runtime.state.walkers.current.searching.as_deref()
        else {
            return;
        };
        match carried[..] {
            [] => {}
            [only] => self
                .registers
                .put(only, combinations.key_at(number as usize).clone()),
            ref several => {
                for (nth, &variable) in (0..).zip(several) {
                    self.registers.put(
                        variable,
                        value::operators::item(combinations.key_at(number as usize), nth),
                    );
                }
            }
        }
    }

    pub(super) fn begin_move(&mut self) {
        if let Traveller {
            walk,
            searching: Some(searching),
            ..
        } = &mut *self.runtime.state.walkers.current
        {
            searching.checkpoints.push(walk.checkpoint());
            searching.saved.extend(
                searching
                    .carried
                    .iter()
                    .map(|&variable| self.registers.get(variable)),
            );
        }
    }

    /// Offers the state that the move has led to, unless it was dropped, and puts all back as it
    /// was before.
    pub(super) fn end_move(&mut self, at: Span) -> Flow {
        let carried = if self.runtime.walk().has_ended() {
            0
        } else {
            self.load(at)?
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
        if let Some(searching) = &mut traveller.searching {
            for &variable in searching.carried.iter().rev() {
                self.registers
                    .put(variable, searching.saved.pop().unwrap_or_default());
            }
        }
        Ok(())
    }

    pub(super) fn pay(&mut self, amount: i64, at: Span) -> Flow {
        if amount < 0 {
            return Err(check::problem::negative_cost(at, amount).into());
        }
        let traveller = &mut self.runtime.state.walkers.current;
        let so_far = traveller.walk.paid.unwrap_or(traveller.walk.cost);
        Ok(traveller.pay(amount).ok_or_else(|| {
            value::problem::overflow(at, format_args!("the cost {so_far} + {amount}"))
        })?)
    }

    /// Makes `walker` the current one. The caller must leave it again.
    pub(super) fn enter_walker(&mut self, walker: &Value, at: Span) -> Flow {
        let Value::Walker(walker) = walker else {
            return Err(self.runtime.site(at).mismatch(walker, Kinds::WALKER).into());
        };
        self.runtime.walker_pose(walker, at)?;
        self.runtime.state.walkers.enter(walker.clone());
        Ok(())
    }

    pub(super) fn new_walker(&mut self, arguments: &[Value], at: Span) -> Flow<Value> {
        let [from, facing] =
            [0, 1].map(|nth| arguments.get(nth).map(|argument| (argument.clone(), at)));
        let pose = cells::chosen_pose(self.runtime, from, facing)?;
        self.runtime.charge(1, at)?;
        let state = &mut self.runtime.state;
        let walker = state.walkers.add(state.epoch);
        state.walkers.enter(walker.clone());
        let flow = self.begin_walk(pose, at);
        self.runtime.state.walkers.leave();
        flow.map(|()| Value::Walker(walker))
    }
}
