//! Brent's cycle detection, for the iterations of a loop and the steps of a long move.
//!
//! The run is divided into phases of growing length. Each begins by copying the state to a
//! [`Checkpoint`], and compares the state with it at a fixed interval. If the run has entered a
//! cycle, some multiple of the interval is a multiple of its length, and a long enough phase finds it.
//!
//! Copying and comparing have a *cost*, in units of about a nanosecond. A phase may cost a small
//! share of what the loop itself does, so a large state gets a later checkpoint and a longer interval.
//!
//! A debugger runs a script many times and must get the same moments each time, although in some
//! runs it retains values and walkers. That changes the work, the memory and the number of walkers,
//! so under a debugger no decision here depends on those.

use super::{Registers, Runtime};
use crate::check::Effects;
use crate::eval::code::{LoopId, Operand};
use crate::eval::problem;
use crate::report::diagnostic::Fallible;
use crate::report::source::Span;
use crate::value::{self, StrictEquality, Value};
use crate::walker::{MapSnapshot, Search, TooManySteps, Translation, WalkSnapshot};
use std::rc::Rc;

/// A phase may cost one unit for every this many that the loop itself takes.
const OVERHEAD_RATIO: u64 = 32;
/// The cost of an iteration, on top of the work that is charged for it.
const ITERATION_COST: u64 = 3;
/// The minimum costs of a checkpoint and of a comparison.
const COPY_COST: u64 = 128;
const COMPARISON_COST: u64 = 16;
const BYTES_COPIED_PER_COST: usize = 8;
/// This much cost counts as one unit of work for `--max-steps`, the same rate as for any other
/// copy.
const COST_PER_WORK: u64 = 128;
const MAX_ALLOWANCE: u64 = 1 << 18;

/// What earlier runs of a loop have shown about whether cycle detection pays.
#[derive(Clone, Copy)]
pub(crate) struct LoopProfile {
    /// The extra cost that detection may use, so that a short cycle is found quickly. Skipping
    /// refills it, so it runs out only in a loop where detection does not pay.
    allowance: u64,
    /// The number of iterations before detection starts, which is also the shortest phase.
    pub warm_up: u64,
}

impl LoopProfile {
    pub const NEW: LoopProfile = LoopProfile {
        allowance: MAX_ALLOWANCE,
        warm_up: 1,
    };
    /// The state of a long move is only a pose, which is cheap enough to compare after every step.
    pub const FOR_MOVE: LoopProfile = LoopProfile {
        allowance: u64::MAX,
        warm_up: 128,
    };
}

/// How a loop continues after a sample.
pub(crate) struct Plan {
    pub skipped: u64,
    /// The iterations to run before the next sample.
    pub batch: u64,
}

/// The cycle detector for one run of a loop.
#[derive(Default)]
pub(crate) struct CycleDetector {
    loop_effects: LoopEffects,
    /// The iterations remaining and the work spent at the start, or at the last skip.
    initial_remaining: u64,
    initial_work: u64,
    phase: Phase,
}

#[derive(Default)]
struct Phase {
    /// Counted in iterations since detection started.
    start: u64,
    end: u64,
    interval: u64,
    /// `None` if the phase could not afford a checkpoint, or has used up its budget.
    checkpoint: Option<Checkpoint>,
    budget: u64,
    comparisons: u64,
    cost: u64,
}

/// The state of a loop between two iterations.
pub(crate) struct Sample<'s, 'r> {
    pub remaining: u64,
    pub profile: &'s mut LoopProfile,
    pub registers: &'s Registers<'r>,
    pub runtime: &'s mut Runtime,
    pub at: Span,
}

impl Sample<'_, '_> {
    fn charge(&mut self, cost: u64) -> Fallible {
        self.profile.allowance = self.profile.allowance.saturating_sub(cost);
        self.runtime.charge(cost / COST_PER_WORK, self.at)
    }
}

/// A measure of the time that the run has taken.
fn elapsed(runtime: &Runtime) -> u64 {
    match runtime.options.debugs {
        true => runtime.clock.moments,
        false => runtime.budget.spent(),
    }
}

impl CycleDetector {
    pub fn new(loop_effects: LoopEffects, left: u64, runtime: &Runtime) -> CycleDetector {
        CycleDetector {
            loop_effects,
            initial_remaining: left,
            initial_work: elapsed(runtime),
            phase: Phase::default(),
        }
    }

    /// Compares the state with the checkpoint, and skips the iterations that can only repeat.
    pub fn sample(&mut self, mut sample: Sample) -> Fallible<Plan> {
        let done = self.initial_remaining - sample.remaining;
        let spent = elapsed(sample.runtime);
        let work = spent.saturating_sub(self.initial_work);
        let loop_cost = work.saturating_add(done.saturating_mul(ITERATION_COST));
        if let Some(plan) = self.skip(done, &mut sample)? {
            let saved = plan.skipped.saturating_mul(loop_cost / done);
            let allowance = sample.profile.allowance;
            let refilled = allowance.saturating_add(saved).min(MAX_ALLOWANCE);
            sample.profile.allowance = allowance.max(refilled);
            sample.profile.warm_up = 1;
            let footprint = std::mem::take(&mut self.loop_effects);
            *self = CycleDetector::new(footprint, sample.remaining - plan.skipped, sample.runtime);
            return Ok(plan);
        }
        if done >= self.phase.end {
            self.begin_phase(done, loop_cost, &mut sample)?;
        }
        // Do not count detection as the loop's own work. The loop will also copy the values that
        // the checkpoint shares, which costs about as much again.
        self.initial_work += 2 * (elapsed(sample.runtime) - spent);
        let batch = match self.phase.checkpoint {
            Some(_) => self.phase.interval,
            None => self.phase.end - done,
        };
        Ok(Plan { skipped: 0, batch })
    }

    /// Skips iterations if the state has recurred, or if the walker has been translated and can be
    /// translated further.
    fn skip(&mut self, done: u64, sample: &mut Sample) -> Fallible<Option<Plan>> {
        let phase = &mut self.phase;
        let Some(checkpoint) = &mut phase.checkpoint else {
            return Ok(None);
        };
        let (cost, max_cost) = (COMPARISON_COST, phase.budget - phase.cost);
        let mut equality = StrictEquality { cost, max_cost };
        let state_match = checkpoint.compare(sample, done, &mut equality);
        sample.charge(equality.cost)?;
        phase.comparisons += 1;
        phase.cost += equality.cost;
        if state_match != StateMatch::Different {
            let period = done - phase.start;
            let times = checkpoint.repeat(state_match, sample.remaining / period, sample.runtime);
            let skipped = times.map_err(|_| problem::too_many_steps(sample.at))? * period;
            // After a cycle, less than one period remains. A translation may resume after its
            // obstacle.
            if state_match == StateMatch::Same || skipped > 0 {
                let batch = if state_match == StateMatch::Same {
                    u64::MAX
                } else {
                    1
                };
                return Ok(Some(Plan { skipped, batch }));
            }
        }
        if phase.cost > phase.budget {
            phase.checkpoint = None;
        }
        Ok(None)
    }

    /// Starts a phase. It lasts half as long as all earlier ones together, so that a state which
    /// has settled is noticed soon. Its interval is what its budget allows, given the cost of the
    /// last phase's comparisons.
    fn begin_phase(&mut self, done: u64, loop_cost: u64, sample: &mut Sample) -> Fallible {
        let bytes = Checkpoint::size(&self.loop_effects, sample.registers, sample.runtime);
        let copy_cost = COPY_COST + (bytes / BYTES_COPIED_PER_COST) as u64;
        let profile = &mut *sample.profile;
        if profile.allowance < copy_cost && done > 0 {
            profile.warm_up = (OVERHEAD_RATIO * COPY_COST / (loop_cost / done)).max(1);
        }
        let length = done / 2 + profile.warm_up;
        let budget = profile
            .allowance
            .saturating_add(loop_cost / 2 / OVERHEAD_RATIO);
        let mean_cost = self.phase.cost.checked_div(self.phase.comparisons);
        let mean_cost = mean_cost.unwrap_or(COMPARISON_COST);
        self.phase = Phase {
            start: done,
            end: done + length,
            interval: length.saturating_mul(mean_cost).div_ceil(budget.max(1)),
            // Comparisons may turn out to cost more than the mean.
            budget: budget.saturating_mul(2),
            ..Phase::default()
        };
        // A large checkpoint must not be what pushes the run over its memory limit.
        let fits = || {
            bytes < 1 << 18
                || sample.runtime.options.debugs
                || sample
                    .runtime
                    .free_memory()
                    .is_some_and(|room| bytes <= room / 2)
        };
        if copy_cost.max(mean_cost) <= budget && fits() {
            sample.charge(copy_cost)?;
            let checkpoint = Checkpoint::new(&self.loop_effects, sample.registers, sample.runtime);
            self.phase.checkpoint = Some(checkpoint);
        }
        Ok(())
    }

    fn bytes(&self) -> usize {
        self.phase.checkpoint.as_ref().map_or(0, |it| it.bytes)
    }
}

/// The detector of each loop, with the id of the run that it belongs to.
#[derive(Default)]
pub(crate) struct Detectors {
    by_loop: Vec<Option<(i64, Box<CycleDetector>)>>,
    pub bytes: usize,
}

impl Detectors {
    /// Removes a loop's detector, and returns it if it belongs to this `run`. Any other run has
    /// ended, or is an outer one in a recursion.
    pub fn take(&mut self, id: LoopId, run: i64) -> Option<Box<CycleDetector>> {
        let (owner, detector) = self.by_loop.get_mut(id.index())?.take()?;
        self.bytes -= detector.bytes();
        (owner == run).then_some(detector)
    }

    /// Stores a detector. The loop's previous one must have been taken.
    pub fn keep(&mut self, id: LoopId, run: i64, detector: Box<CycleDetector>) {
        if self.by_loop.len() <= id.index() {
            self.by_loop.resize_with(id.index() + 1, || None);
        }
        self.bytes += detector.bytes();
        self.by_loop[id.index()] = Some((run, detector));
    }
}

/// Under a debugger the size of a value is estimated from its length. A longer list is likely to be
/// a range, which takes no memory.
const MAX_COUNTED_ITEMS: u64 = 1 << 17;
/// Comparing this many bytes of cells is one unit of cost.
const BYTES_COMPARED_PER_COST: usize = 32;

/// What the iterations of a loop do, including all the code that they run.
#[derive(Default)]
pub(crate) struct LoopEffects {
    pub effects: Effects,
    /// Whether they do not read the map or the position, as long as no walker falls.
    pub is_position_independent: bool,
    /// The outer variables that they can assign.
    pub variables: Vec<Operand>,
}

/// A copy of the state that a loop can change. If a later iteration ends in the same state, the
/// iterations in between will only repeat.
pub(crate) struct Checkpoint {
    effects: Effects,
    variables: Vec<(Operand, Value)>,
    /// The walkers with their slots, starting with the current one.
    walkers: Vec<(usize, WalkSnapshot)>,
    cells: Option<MapSnapshot>,
    search: Option<Rc<Search>>,
    visible_effects: u64,
    self_reads: u64,
    translation: Option<Translation>,
    /// The checkpoint's size, excluding values, which are counted separately.
    pub bytes: usize,
}

/// How the state compares with a checkpoint.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum StateMatch {
    Same,
    /// It is the same apart from a translation across an infinite tiling.
    Translated,
    Different,
}

fn slots(runtime: &Runtime, effects: Effects) -> impl Iterator<Item = usize> {
    let (walkers, current) = (&runtime.state.walkers, runtime.state.walkers.current_slot());
    let others = effects
        .contains(Effects::OTHER)
        .then(|| walkers.live_slots());
    let others = others.into_iter().flatten();
    std::iter::once(current).chain(others.filter(move |&slot| slot != current))
}

impl Checkpoint {
    /// An upper bound on the memory that a checkpoint would need. A value is copied when the loop
    /// first changes it.
    pub fn size(loop_effects: &LoopEffects, registers: &Registers, runtime: &Runtime) -> usize {
        let mut bytes = loop_effects.variables.len() * size_of::<(Operand, Value)>();
        let (debugs, mut can_nest) = (runtime.options.debugs, false);
        for &variable in &loop_effects.variables {
            match &*registers.peek(&variable) {
                Value::Str(text) => bytes += text.bytes().len(),
                other if debugs => {
                    let items = other.len().unwrap_or(0).min(MAX_COUNTED_ITEMS) as usize;
                    bytes = bytes.saturating_add(items * size_of::<Value>());
                }
                other => can_nest |= other.can_nest(),
            }
        }
        if can_nest {
            bytes += value::allocated_bytes().saturating_sub(runtime.uncounted_bytes);
        }
        if loop_effects.effects.contains(Effects::WRITE_MAP) {
            bytes += runtime.state.map.mutable_bytes();
        }
        if loop_effects.effects.contains(Effects::OTHER) && !debugs {
            bytes += runtime.state.walkers.max_count() * size_of::<WalkSnapshot>();
        }
        bytes
    }

    pub fn new(loop_effects: &LoopEffects, registers: &Registers, runtime: &Runtime) -> Checkpoint {
        let (state, effects) = (&runtime.state, loop_effects.effects);
        let snapshot = |slot| (slot, WalkSnapshot::of(&state.walkers.get(slot).walk));
        let walkers: Vec<_> = slots(runtime, effects).map(snapshot).collect();
        let writes = effects.contains(Effects::WRITE_MAP);
        let cells = writes.then(|| MapSnapshot::of(&state.map));
        let cell_bytes = usize::from(writes) * state.map.mutable_bytes();
        let copy = |at: &Operand| (*at, registers.get(at));
        let reads_search = effects.intersects(Effects::SEARCH_RESULTS);
        Checkpoint {
            effects,
            variables: loop_effects.variables.iter().map(copy).collect(),
            bytes: size_of_val(&walkers[..]) + cell_bytes,
            walkers,
            cells,
            search: state.search.clone().filter(|_| reads_search),
            visible_effects: runtime.visible_effects,
            self_reads: runtime.self_reads,
            translation: Translation::from(runtime.walk(), &state.map)
                .filter(|_| loop_effects.is_position_independent),
        }
    }

    /// Compares the state after `done` iterations with the checkpoint, and adds the cost to
    /// `equality`.
    pub fn compare(
        &mut self,
        sample: &Sample,
        done: u64,
        equality: &mut StrictEquality,
    ) -> StateMatch {
        let (registers, runtime) = (sample.registers, &*sample.runtime);
        if runtime.self_reads != self.self_reads {
            self.translation = None;
        }
        let (walk, earlier) = (runtime.walk(), &self.walkers[0].1);
        let state_match = match self.translation {
            _ if runtime.visible_effects != self.visible_effects => return StateMatch::Different,
            _ if walk.pose == earlier.pose => StateMatch::Same,
            Some(drift) if drift.can_skip(earlier, walk, &runtime.state.map, done) => {
                StateMatch::Translated
            }
            _ => return StateMatch::Different,
        };
        let mut variables = self.variables.iter();
        let is_same = variables.all(|(at, earlier)| equality.equal(earlier, &registers.peek(at)))
            && self.has_same_walkers(runtime, &mut equality.cost)
            && self.has_same_cells(runtime, &mut equality.cost)
            && self.has_same_search(runtime, &mut equality.cost);
        if !is_same {
            return StateMatch::Different;
        }
        state_match
    }

    fn has_same_walkers(&self, runtime: &Runtime, cost: &mut u64) -> bool {
        let (walkers, debugs) = (&runtime.state.walkers, runtime.options.debugs);
        let are_alike = self.walkers.iter().all(|(slot, earlier)| {
            *cost += if debugs { 0 } else { 8 };
            let (walker, is_current) = (walkers.get(*slot), *slot == walkers.current_slot());
            let walk = &walker.walk;
            // The moves in a search become the path that it finds, so they cannot be skipped.
            let has_longer_path =
                walker.searching.is_some() && walk.history.len() != earlier.history_len;
            (is_current || walk.pose == earlier.pose)
                && earlier.matches(walk)
                && (walk.cost == earlier.cost || !self.effects.contains(Effects::READ_COST))
                && !has_longer_path
        });
        let earlier_slots = self.walkers.iter().map(|(slot, _)| *slot);
        are_alike && (debugs || slots(runtime, self.effects).eq(earlier_slots))
    }

    fn has_same_cells(&mut self, runtime: &Runtime, cost: &mut u64) -> bool {
        let mut compared = 0;
        let (map, cells) = (&runtime.state.map, self.cells.as_mut());
        let is_same = cells.is_none_or(|cells| cells.matches(map, &mut compared));
        *cost += (compared / BYTES_COMPARED_PER_COST) as u64;
        is_same
    }

    /// Compares the last search, because an iteration may read the results of the previous one.
    fn has_same_search(&self, runtime: &Runtime, cost: &mut u64) -> bool {
        match (&self.search, &runtime.state.search) {
            _ if !self.effects.intersects(Effects::SEARCH_RESULTS) => true,
            (Some(earlier), Some(now)) if Rc::ptr_eq(earlier, now) => true,
            (Some(earlier), Some(now))
                if !self.effects.intersects(Effects::PATH | Effects::ALL_PATHS) =>
            {
                let topology = runtime.state.map.topology();
                let numbers = topology.map_id_count() + topology.explored();
                *cost += 2 * numbers as u64;
                // A world that is written in Rust does not report how many cell ids it has used.
                runtime.state.selection.world.is_some() && now.has_same_costs_as(earlier, numbers)
            }
            (earlier, now) => earlier.is_none() && now.is_none(),
        }
    }

    /// Applies the effect of repeating the iterations since the checkpoint up to `max` times, and
    /// returns the number of repetitions.
    pub fn repeat(
        &mut self,
        state_match: StateMatch,
        max: u64,
        runtime: &mut Runtime,
    ) -> Result<u64, TooManySteps> {
        let walkers = &runtime.state.walkers;
        let affordable = |(slot, it): &(_, WalkSnapshot)| it.max_repeats(&walkers.get(*slot).walk);
        let mut times = self.walkers.iter().map(affordable).fold(max, u64::min);
        let is_drawn =
            |(slot, it): &(_, WalkSnapshot)| it.is_worth_drawing(&walkers.get(*slot).walk, times);
        if self.walkers.iter().any(is_drawn) {
            return Ok(0);
        }
        if let (StateMatch::Translated, Some(drift)) = (state_match, self.translation.take()) {
            let (walk, map) = runtime.walk_and_map();
            let earlier = &self.walkers[0].1;
            times = drift.skip(earlier, walk, map, times).unwrap_or(0);
        }
        if times > 0 {
            for (slot, earlier) in &self.walkers {
                earlier.repeat(runtime.state.walkers.walk_mut(*slot), times)?;
            }
        }
        Ok(times)
    }
}
