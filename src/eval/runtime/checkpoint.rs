//! A checkpoint for cycle detection: a copy of the state that a loop can change. If a later
//! iteration ends in the same state, the iterations in between will only repeat.

use super::{Registers, Runtime, Sample};
use crate::check::Effects;
use crate::eval::code::Operand;
use crate::value::{self, StrictEquality, Value};
use crate::walker::{MapSnapshot, Search, TooManySteps, Translation, WalkSnapshot};
use std::rc::Rc;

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
        let mut can_nest = false;
        for &variable in &loop_effects.variables {
            match &*registers.peek(&variable) {
                Value::Str(text) => bytes += text.bytes().len(),
                other => can_nest |= other.can_nest(),
            }
        }
        if can_nest {
            bytes += value::allocated_bytes().saturating_sub(runtime.uncounted_bytes);
        }
        if loop_effects.effects.contains(Effects::WRITE_MAP) {
            bytes += runtime.state.map.mutable_bytes();
        }
        if loop_effects.effects.contains(Effects::OTHER) {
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
        let walkers = &runtime.state.walkers;
        let are_alike = self.walkers.iter().all(|(slot, earlier)| {
            *cost += 8;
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
        are_alike && slots(runtime, self.effects).eq(self.walkers.iter().map(|(slot, _)| *slot))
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
