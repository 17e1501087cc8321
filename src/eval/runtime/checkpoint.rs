//! A copy of the state that a loop can change. Once a later iteration ends in it again, those between
//! can only repeat themselves.

use super::{Registers, Runtime, Sample};
use crate::check::Effects;
use crate::eval::code::Operand;
use crate::value::{self, StrictEquality, Value};
use crate::walker::{MapSnapshot, Search, TooManySteps, Translation, WalkSnapshot};
use std::rc::Rc;

/// So many bytes of cells are compared for one unit of cost.
const BYTES_COMPARED_PER_COST: usize = 32;

/// What the iterations of a loop do, with all that they set off.
#[derive(Default)]
pub(crate) struct Footprint {
    pub effects: Effects,
    /// While no walker falls, they do not look at their surroundings.
    pub is_blind: bool,
    /// The variables from outside that they can assign.
    pub variables: Vec<Operand>,
}

pub(crate) struct Checkpoint {
    effects: Effects,
    variables: Vec<(Operand, Value)>,
    /// With their slots. The first is the current one.
    walkers: Vec<(usize, WalkSnapshot)>,
    cells: Option<MapSnapshot>,
    search: Option<Rc<Search>>,
    lasting_acts: u64,
    looks_at_self: u64,
    drift: Option<Translation>,
    /// Without the values, which count themselves.
    pub bytes: usize,
}

/// How the state compares with a checkpoint.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Likeness {
    Same,
    /// It is the same but for a shift across an endless tiling.
    Shifted,
    Different,
}

fn slots(runtime: &Runtime, effects: Effects) -> impl Iterator<Item = usize> {
    let (walkers, current) = (&runtime.state.walkers, runtime.state.walkers.current_slot());
    let others = effects.contains(Effects::OTHER).then(|| walkers.held());
    let others = others.into_iter().flatten();
    std::iter::once(current).chain(others.filter(move |&slot| slot != current))
}

impl Checkpoint {
    /// The most bytes that one would come to take: a value is copied when the loop first changes it.
    pub fn size(footprint: &Footprint, registers: &Registers, runtime: &Runtime) -> usize {
        let mut bytes = footprint.variables.len() * size_of::<(Operand, Value)>();
        let mut can_nest = false;
        for &variable in &footprint.variables {
            match &*registers.peek(&variable) {
                Value::Str(text) => bytes += text.bytes().len(),
                other => can_nest |= other.can_nest(),
            }
        }
        if can_nest {
            bytes += value::allocated_bytes().saturating_sub(runtime.uncounted_bytes);
        }
        if footprint.effects.contains(Effects::WRITE_MAP) {
            bytes += runtime.state.ground.mutable_bytes();
        }
        if footprint.effects.contains(Effects::OTHER) {
            bytes += runtime.state.walkers.max_count() * size_of::<WalkSnapshot>();
        }
        bytes
    }

    pub fn new(footprint: &Footprint, registers: &Registers, runtime: &Runtime) -> Checkpoint {
        let (state, effects) = (&runtime.state, footprint.effects);
        let standing = |slot| (slot, WalkSnapshot::of(&state.walkers.get(slot).walk));
        let walkers: Vec<_> = slots(runtime, effects).map(standing).collect();
        let writes = effects.contains(Effects::WRITE_MAP);
        let cells = writes.then(|| MapSnapshot::of(&state.ground));
        let cell_bytes = usize::from(writes) * state.ground.mutable_bytes();
        let copy = |at: &Operand| (*at, registers.get(at));
        let reads_search = effects.intersects(Effects::SEARCH_RESULTS);
        Checkpoint {
            effects,
            variables: footprint.variables.iter().map(copy).collect(),
            bytes: size_of_val(&walkers[..]) + cell_bytes,
            walkers,
            cells,
            search: state.search.clone().filter(|_| reads_search),
            lasting_acts: runtime.lasting_acts,
            looks_at_self: runtime.looks_at_self,
            drift: Translation::from(runtime.walk(), &state.ground).filter(|_| footprint.is_blind),
        }
    }

    /// Compares the state after the iterations that are `done`, and adds to the cost in `identity`.
    pub fn compare(
        &mut self,
        sample: &Sample,
        done: u64,
        identity: &mut StrictEquality,
    ) -> Likeness {
        let (registers, runtime) = (sample.registers, &*sample.runtime);
        if runtime.looks_at_self != self.looks_at_self {
            self.drift = None;
        }
        let (walk, earlier) = (runtime.walk(), &self.walkers[0].1);
        let likeness = match self.drift {
            _ if runtime.lasting_acts != self.lasting_acts => return Likeness::Different,
            _ if walk.pose == earlier.pose => Likeness::Same,
            Some(drift) if drift.can_skip(earlier, walk, &runtime.state.ground, done) => {
                Likeness::Shifted
            }
            _ => return Likeness::Different,
        };
        let mut variables = self.variables.iter();
        let is_same = variables.all(|(at, earlier)| identity.equal(earlier, &registers.peek(at)))
            && self.has_same_walkers(runtime, &mut identity.cost)
            && self.has_same_cells(runtime, &mut identity.cost)
            && self.has_same_search(runtime, &mut identity.cost);
        if !is_same {
            return Likeness::Different;
        }
        likeness
    }

    fn has_same_walkers(&self, runtime: &Runtime, cost: &mut u64) -> bool {
        let walkers = &runtime.state.walkers;
        let are_alike = self.walkers.iter().all(|(slot, earlier)| {
            *cost += 8;
            let (traveller, is_current) = (walkers.get(*slot), *slot == walkers.current_slot());
            let walk = &traveller.walk;
            // The moves of a search are the way that it will find.
            let has_longer_way =
                traveller.searching.is_some() && walk.history.len() != earlier.history_len;
            (is_current || walk.pose == earlier.pose)
                && earlier.matches(walk)
                && (walk.cost == earlier.cost || !self.effects.contains(Effects::READ_COST))
                && !has_longer_way
        });
        are_alike && slots(runtime, self.effects).eq(self.walkers.iter().map(|(slot, _)| *slot))
    }

    fn has_same_cells(&mut self, runtime: &Runtime, cost: &mut u64) -> bool {
        let mut compared = 0;
        let (ground, cells) = (&runtime.state.ground, self.cells.as_mut());
        let is_same = cells.is_none_or(|cells| cells.matches(ground, &mut compared));
        *cost += (compared / BYTES_COMPARED_PER_COST) as u64;
        is_same
    }

    /// An iteration may read the search of the one before.
    fn has_same_search(&self, runtime: &Runtime, cost: &mut u64) -> bool {
        match (&self.search, &runtime.state.search) {
            _ if !self.effects.intersects(Effects::SEARCH_RESULTS) => true,
            (Some(earlier), Some(now)) if Rc::ptr_eq(earlier, now) => true,
            (Some(earlier), Some(now))
                if !self.effects.intersects(Effects::PATH | Effects::ALL_PATHS) =>
            {
                let terrain = runtime.state.ground.topology();
                let numbers = terrain.map_id_count() + terrain.explored();
                *cost += 2 * numbers as u64;
                // A world that is written in Rust does not tell how many cells it has numbered.
                runtime.state.selection.world.is_some() && now.has_same_costs_as(earlier, numbers)
            }
            (earlier, now) => earlier.is_none() && now.is_none(),
        }
    }

    /// Repeats the iterations since the checkpoint, up to the `most` times, and says how often. They have ended with
    /// this `likeness`.
    pub fn repeat(
        &mut self,
        likeness: Likeness,
        most: u64,
        runtime: &mut Runtime,
    ) -> Result<u64, TooManySteps> {
        let walkers = &runtime.state.walkers;
        let affordable = |(slot, it): &(_, WalkSnapshot)| it.max_repeats(&walkers.get(*slot).walk);
        let mut times = self.walkers.iter().map(affordable).fold(most, u64::min);
        if let (Likeness::Shifted, Some(drift)) = (likeness, self.drift.take()) {
            let (walk, ground) = runtime.afoot();
            let earlier = &self.walkers[0].1;
            times = drift.skip(earlier, walk, ground, times).unwrap_or(0);
        }
        if times > 0 {
            for (slot, earlier) in &self.walkers {
                earlier.repeat(runtime.state.walkers.walk_mut(*slot), times)?;
            }
        }
        Ok(times)
    }
}
