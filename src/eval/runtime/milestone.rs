//! A copy of the state that a loop can change. Once a later round ends in it again, the rounds between
//! can only repeat themselves.

use super::Runtime;
use crate::check::Effects;
use crate::eval::code::{Operand, Registers, Word};
use crate::value::{self, Value, are_identical};
use crate::walker::{Drift, Pose, Search, Standing, TooManySteps, WrittenCells};
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// So many bytes are copied, or compared, in the time of a unit of work.
const COPIED_A_UNIT: usize = 8;
const COMPARED_A_UNIT: usize = 32;

/// What the rounds of a loop do, with all that they set off.
#[derive(Default)]
pub(crate) struct Footprint {
    pub effects: Effects,
    /// While no walker falls, they do not look at their surroundings.
    pub is_blind: bool,
    /// The variables from outside that they can assign.
    pub variables: Vec<Operand>,
}

pub(crate) struct Milestone {
    effects: Effects,
    variables: Vec<(Operand, Value)>,
    /// With their slots. The first is the current one.
    walkers: Vec<(usize, Standing)>,
    cells: Option<WrittenCells>,
    search: Option<Rc<Search>>,
    lasting_acts: u64,
    looks_at_self: u64,
    drift: Option<Drift>,
    /// Without the values, which count themselves.
    bytes: usize,
}

/// How a round has ended, beside a milestone.
pub(crate) enum Likeness {
    Same,
    /// It is the same but for a shift across an endless tiling.
    Shifted,
    /// With a word that differs, and what it held. No round is the same while it does.
    Different(Option<(Word, i64)>),
}

fn slots(runtime: &Runtime, effects: Effects) -> impl Iterator<Item = usize> {
    let (walkers, current) = (&runtime.state.walkers, runtime.state.walkers.current_slot());
    let others = effects.contains(Effects::OTHER).then(|| walkers.held());
    let others = others
        .into_iter()
        .flatten()
        .filter(move |&slot| slot != current);
    [current].into_iter().chain(others)
}

impl Milestone {
    /// The most bytes that one would come to take: a value is copied when the loop first changes it.
    pub fn size(footprint: &Footprint, registers: &Registers, runtime: &Runtime) -> usize {
        let mut bytes = footprint.variables.len() * size_of::<(Operand, Value)>();
        let mut can_nest = false;
        for &variable in &footprint.variables {
            match &*registers.peek(variable) {
                Value::Text(text) => bytes += text.bytes().len(),
                other => can_nest |= other.can_nest(),
            }
        }
        if can_nest {
            bytes += value::held().saturating_sub(runtime.uncounted_bytes);
        }
        if footprint.effects.contains(Effects::WRITE) {
            bytes += runtime.state.ground.written_bytes();
        }
        bytes + slots(runtime, footprint.effects).count() * size_of::<Standing>()
    }

    pub fn work_to_copy(bytes: usize) -> u64 {
        (bytes / COPIED_A_UNIT) as u64
    }

    pub fn new(footprint: &Footprint, registers: &Registers, runtime: &Runtime) -> Milestone {
        let (state, effects) = (&runtime.state, footprint.effects);
        let standing = |slot| (slot, Standing::of(&state.walkers.get(slot).walk));
        let walkers: Vec<_> = slots(runtime, effects).map(standing).collect();
        let cells = effects
            .contains(Effects::WRITE)
            .then(|| WrittenCells::on(&state.ground));
        let reads_search = effects.intersects(Effects::OF_A_SEARCH);
        Milestone {
            effects,
            variables: footprint
                .variables
                .iter()
                .map(|&at| (at, registers.get(at)))
                .collect(),
            bytes: size_of_val(&walkers[..])
                + cells.as_ref().map_or(0, |_| state.ground.written_bytes()),
            walkers,
            cells,
            search: state.search.clone().filter(|_| reads_search),
            lasting_acts: runtime.lasting_acts,
            looks_at_self: runtime.looks_at_self,
            drift: Drift::from(runtime.walk(), &state.ground).filter(|_| footprint.is_blind),
        }
    }

    /// Whether something has been done since that no round can undo, so that none will end in it.
    pub fn is_lost(&self, runtime: &Runtime) -> bool {
        runtime.lasting_acts != self.lasting_acts
    }

    /// Whether a round that leaves the walker in this pose can have come round.
    #[inline]
    pub fn is_worth_comparing(&self, pose: Pose) -> bool {
        self.drift.is_some() || pose == self.walkers[0].1.pose
    }

    /// Compares the state after so many `rounds` in full, and adds to the `work` that this takes. It
    /// gives up once that passes the `most`.
    pub fn compare(
        &mut self,
        registers: &Registers,
        runtime: &Runtime,
        rounds: u64,
        work: &mut u64,
        most: u64,
    ) -> Likeness {
        *work += self.variables.len() as u64;
        for (variable, earlier) in &self.variables {
            if let Some(word) = variable
                .word()
                .filter(|&it| registers.word(it) != earlier.number())
            {
                return Likeness::Different(Some((word, earlier.number())));
            }
        }
        if runtime.looks_at_self != self.looks_at_self {
            self.drift = None;
        }
        let (walk, earlier) = (runtime.walk(), &self.walkers[0].1);
        let likeness = match self.drift {
            _ if walk.pose == earlier.pose => Likeness::Same,
            Some(drift) if drift.is_due(earlier, walk, &runtime.state.ground, rounds) => {
                Likeness::Shifted
            }
            Some(_) => return Likeness::Different(None),
            None if walk.pose.cell == earlier.pose.cell => return Likeness::Different(None),
            None => {
                return Likeness::Different(Some((Word::HERE, runtime.cell(earlier.pose.cell).0)));
            }
        };
        let is_same = self.has_same_walkers(runtime, work)
            && self
                .variables
                .iter()
                .all(|(at, earlier)| are_identical(earlier, &registers.peek(*at), work, most))
            && self.has_same_cells(runtime, work)
            && self.has_same_search(runtime, work);
        if is_same {
            likeness
        } else {
            Likeness::Different(None)
        }
    }

    fn has_same_walkers(&self, runtime: &Runtime, work: &mut u64) -> bool {
        let walkers = &runtime.state.walkers;
        let are_alike = self.walkers.iter().all(|(slot, earlier)| {
            *work += 8;
            let (traveller, is_current) = (walkers.get(*slot), *slot == walkers.current_slot());
            let walk = &traveller.walk;
            // The moves of a search are the way that it will find.
            let has_longer_way =
                traveller.searching.is_some() && walk.history.len() != earlier.moments;
            (is_current || walk.pose == earlier.pose)
                && earlier.is_like(walk)
                && (walk.cost == earlier.cost || !self.effects.contains(Effects::PAID))
                && !has_longer_way
        });
        are_alike && slots(runtime, self.effects).eq(self.walkers.iter().map(|(slot, _)| *slot))
    }

    fn has_same_cells(&mut self, runtime: &Runtime, work: &mut u64) -> bool {
        let mut compared = 0;
        let ground = &runtime.state.ground;
        let is_same = self
            .cells
            .as_mut()
            .is_none_or(|cells| cells.is_on(ground, &mut compared));
        *work += (compared / COMPARED_A_UNIT) as u64;
        is_same
    }

    /// A round may read the search of the round before.
    fn has_same_search(&self, runtime: &Runtime, work: &mut u64) -> bool {
        match (&self.search, &runtime.state.search) {
            _ if !self.effects.intersects(Effects::OF_A_SEARCH) => true,
            (Some(earlier), Some(now)) if Rc::ptr_eq(earlier, now) => true,
            (Some(earlier), Some(now))
                if !self.effects.intersects(Effects::WAY | Effects::WAYS) =>
            {
                let terrain = runtime.state.ground.terrain();
                let numbers = terrain.mapped_numbers() + terrain.explored();
                *work += 2 * numbers as u64;
                // A world that is written in Rust does not tell how many cells it has numbered.
                runtime.state.selection.world.is_some() && now.has_reached_as(earlier, numbers)
            }
            (earlier, now) => earlier.is_none() && now.is_none(),
        }
    }

    /// Does the rounds since again, up to the `most` times, and says how often. They have ended with
    /// this `likeness`.
    pub fn repeat(
        &mut self,
        likeness: &Likeness,
        most: u64,
        runtime: &mut Runtime,
    ) -> Result<u64, TooManySteps> {
        let walkers = &runtime.state.walkers;
        let affordable = self
            .walkers
            .iter()
            .map(|(slot, earlier)| earlier.affordable_repeats(&walkers.get(*slot).walk));
        let mut times = affordable.fold(most, u64::min);
        if let (Likeness::Shifted, Some(drift)) = (likeness, self.drift.take()) {
            let (walk, ground) = runtime.afoot();
            times = drift
                .go_on(&self.walkers[0].1, walk, ground, times)
                .unwrap_or(0);
        }
        if times > 0 {
            for (slot, earlier) in &self.walkers {
                earlier.repeat(runtime.state.walkers.walk_mut(*slot), times)?;
            }
        }
        Ok(times)
    }
}

/// Those of the loops that are being watched, by the number of the loop.
#[derive(Default)]
pub(crate) struct Milestones {
    kept: FxHashMap<u32, Box<Milestone>>,
    bytes: usize,
}

impl Milestones {
    pub fn take(&mut self, number: u32) -> Option<Box<Milestone>> {
        self.kept
            .remove(&number)
            .inspect(|it| self.bytes -= it.bytes)
    }

    /// That of this loop must have been taken.
    pub fn keep(&mut self, number: u32, milestone: Box<Milestone>) {
        self.bytes += milestone.bytes;
        self.kept.insert(number, milestone);
    }

    pub fn clear(&mut self) {
        self.kept.clear();
        self.bytes = 0;
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }
}
