//! A stage of a timeline: everything that happens in one world, from its selection to the next.

use super::cells::CellHistory;
use super::history::History;
use super::search::RecordedSearch;
use super::walkers::{WalkFacts, WalkerHistory};
use crate::draw::WalkProgress;
use crate::eval::{Action, Probe, SelectionId};
use crate::walker::{MapState, Scene, SearchView};
use crate::world::CellId;
use std::ops::RangeInclusive;

/// The memory that a world uses regardless of its size.
const BASE_BYTES: usize = 4096;

/// How many cells of the search with this index have been reached.
#[derive(Clone, Copy, PartialEq)]
struct SearchProgress {
    search: usize,
    cells: usize,
}

pub(crate) struct Stage {
    /// The index of the stage's first moment in the timeline. The methods also take such indexes.
    pub first: usize,
    pub selected: SelectionId,
    pub name: String,
    cells: CellHistory,
    /// Indexed by the walker's slot.
    walkers: Vec<WalkerHistory>,
    current_slot: History<usize>,
    searches: Vec<RecordedSearch>,
    search_progress: History<Option<SearchProgress>>,
    /// The last moment that changed the scene.
    versions: History<usize>,
    /// The size of the map at first, and of all else but the changes to its cells.
    map_bytes: usize,
    bytes: usize,
}

impl Stage {
    /// Starts a stage with its first moment.
    pub(super) fn new(first: usize, probe: &Probe) -> Stage {
        let (name, map) = probe.world();
        let mut stage = Stage {
            first,
            selected: probe.selection_id(),
            name: name.to_owned(),
            cells: CellHistory::new(map.clone()),
            walkers: Vec::new(),
            current_slot: History::default(),
            searches: Vec::new(),
            search_progress: History::default(),
            versions: History::default(),
            map_bytes: BASE_BYTES + map.bytes(),
            bytes: 0,
        };
        stage.record(first, probe);
        stage
    }

    pub(super) fn is_current(&self, probe: &Probe) -> bool {
        probe.is_selected(&self.selected)
    }

    pub(super) fn record(&mut self, moment: usize, probe: &Probe) {
        let bytes = self.bytes();
        self.record_walkers(moment, probe);
        match probe.action {
            Action::Change(cell, _) => self.record_parts(moment, probe, &[cell], &[]),
            Action::Swap(a, b) => self.record_parts(moment, probe, &[a, b], &[]),
            _ => self.record_parts(moment, probe, &[], &[]),
        };
        if self.bytes() != bytes {
            self.bytes += self.versions.push(moment, moment);
        }
    }

    /// Records the search, these cells and the walkers in these slots. Returns whether any has changed.
    pub(super) fn record_parts(
        &mut self,
        moment: usize,
        probe: &Probe,
        cells: &[CellId],
        slots: &[usize],
    ) -> bool {
        let bytes = self.bytes();
        for &slot in slots {
            self.record_walker(moment, slot, probe);
        }
        let search = probe.search().filter(|it| !it.reached().cells().is_empty());
        let shading = search.map(|search| self.record_search(search));
        self.bytes += self.search_progress.set(moment, shading);
        for &cell in cells {
            self.cells.record(moment, cell, probe.world().1);
        }
        self.bytes() != bytes
    }

    pub(super) fn version(&self, moment: usize) -> Option<usize> {
        self.versions.at(moment).copied()
    }

    /// A walker changes only while it is the current one, or when iterations are skipped.
    fn record_walkers(&mut self, moment: usize, probe: &Probe) {
        let current = probe.slot();
        match self.current_slot.latest() {
            Some(&previous) if probe.action != Action::Skip && !probe.action.is_final() => {
                if previous != current {
                    self.record_walker(moment, previous, probe);
                }
                self.record_walker(moment, current, probe);
            }
            _ => (probe.slots()).for_each(|slot| self.record_walker(moment, slot, probe)),
        }
        self.bytes += self.current_slot.set(moment, current);
    }

    fn record_walker(&mut self, moment: usize, slot: usize, probe: &Probe) {
        while self.walkers.len() <= slot {
            self.walkers.push(WalkerHistory::default());
            self.bytes += size_of::<WalkerHistory>();
        }
        self.bytes += self.walkers[slot].record(moment, probe.walk_in(slot));
    }

    fn record_search(&mut self, search: &dyn SearchView) -> SearchProgress {
        // With nested searches by several walkers, any recent search may be the one that continues.
        let mut recent = (0..self.searches.len()).rev().take(self.walkers.len() + 1);
        let known = recent.find(|&number| self.searches[number].is_of(search));
        let number = known.unwrap_or(self.searches.len());
        if known.is_none() {
            self.searches.push(RecordedSearch::new(search));
            self.bytes += BASE_BYTES;
        }
        self.bytes += self.searches[number].update(search) * RecordedSearch::CELL_BYTES;
        SearchProgress {
            search: number,
            cells: search.reached().cells().len(),
        }
    }

    fn slot_at(&self, moment: usize) -> usize {
        self.current_slot.at(moment).copied().unwrap_or(0)
    }

    pub(super) fn has_other_walkers(&self) -> bool {
        self.walkers.len() > 1
    }

    /// The map, as it was at the moment that was sought last.
    pub fn map(&self) -> &MapState {
        &self.cells.map
    }

    pub(super) fn seek_map(&mut self, moment: usize) {
        self.cells.seek(moment);
    }

    /// The scene at a moment, with the script's own walker and those in `slots`, or else with all of
    /// them. The id of each walk is the slot of its walker.
    pub(super) fn scene(&mut self, moment: usize, slots: Option<Vec<usize>>) -> Scene<'_> {
        let mut slots = slots.unwrap_or_else(|| (0..self.walkers.len()).collect());
        slots.push(0);
        self.scene_around(moment, self.slot_at(moment), slots)
    }

    /// The scene with the walkers in `slots`, in which the one in `current` is the current one.
    pub(super) fn scene_around(
        &mut self,
        moment: usize,
        current: usize,
        mut slots: Vec<usize>,
    ) -> Scene<'_> {
        self.cells.seek(moment);
        slots.push(current);
        slots.sort_unstable();
        slots.dedup();
        slots.retain(|&slot| {
            let Some(walker) = self.walkers.get_mut(slot) else {
                return false;
            };
            walker.walk.walk_id = slot as u64;
            walker.seek(moment).is_some()
        });
        let others = slots.iter().filter(|&&slot| slot != current);
        let shading = self.search_progress.at(moment).copied().flatten();
        Scene {
            name: &self.name,
            map: &self.cells.map,
            walk: &self.walkers[current].walk,
            is_start_implied: self.selected.implies_start(&self.walkers[current].walk),
            others: others.map(|&slot| &self.walkers[slot].walk).collect(),
            search: shading.map(|shading| &self.searches[shading.search] as &dyn SearchView),
            reached_shown: shading.map_or(0, |shading| shading.cells),
        }
    }

    /// The facts of the walker in `slot`, or else of the current one.
    pub(super) fn facts(&self, moment: usize, slot: Option<usize>) -> Option<WalkFacts<'_>> {
        let slot = slot.unwrap_or(self.slot_at(moment));
        self.walkers.get(slot)?.facts(moment)
    }

    /// How many cells the search has reached, if there is one.
    pub(super) fn reached(&self, moment: usize) -> Option<usize> {
        Some((*self.search_progress.at(moment)?)?.cells)
    }

    /// Every cell that anything happens on, at any moment. Cells may be repeated.
    pub fn notable_cells(&self) -> Vec<CellId> {
        let walked = self.walkers.iter().flat_map(WalkerHistory::cells);
        let mut cells: Vec<CellId> = walked.chain(self.changed_cells(0..=usize::MAX)).collect();
        for search in &self.searches {
            cells.extend(search.reached().cells().iter());
        }
        cells.extend(self.cells.map.changed());
        cells
    }

    pub(super) fn changed_cells(
        &self,
        moments: RangeInclusive<usize>,
    ) -> impl Iterator<Item = CellId> {
        self.cells.changes(moments).map(|(_, cell)| cell)
    }

    pub(super) fn bytes(&self) -> usize {
        self.map_bytes + self.bytes + self.cells.bytes()
    }
}

/// An animation condenses its stage.
impl Stage {
    /// Drops all but the last walk of each walker, and all searches but the one that is shown.
    pub(super) fn forget_earlier_walks(&mut self) {
        self.walkers
            .iter_mut()
            .for_each(WalkerHistory::forget_earlier_walks);
        let shown = self
            .search_progress
            .latest()
            .copied()
            .flatten()
            .map(|it| it.search);
        self.searches = Vec::from_iter(shown.map(|index| self.searches.swap_remove(index)));
        self.search_progress.retain(|progress| {
            (progress.as_mut()).is_some_and(|it| Some(std::mem::take(&mut it.search)) == shown)
        });
    }

    /// Drops the walkers that are not in these slots.
    pub(super) fn keep_walkers(&mut self, slots: &[usize]) {
        let mut all = std::mem::take(&mut self.walkers);
        self.walkers.resize_with(all.len(), Default::default);
        for &slot in slots {
            self.walkers[slot] = std::mem::take(&mut all[slot]);
        }
    }

    pub(super) fn stand_at_start(&mut self, slot: usize) {
        self.walkers[slot].stand_at_start();
    }

    pub(super) fn progress(&self, moment: usize, slot: usize) -> Option<WalkProgress> {
        self.walkers[slot].progress(moment)
    }

    /// The moments at which something changes, some of them repeatedly.
    pub(super) fn used_moments(&self) -> impl Iterator<Item = usize> {
        let walkers = self.walkers.iter().flat_map(|it| it.snapshots.moments());
        let cells = self.cells.changes(0..=usize::MAX).map(|(moment, _)| moment);
        walkers.chain(cells).chain(self.search_progress.moments())
    }

    /// Gives each moment its entry in `numbers`, which must not decrease.
    pub(super) fn merge_moments(&mut self, numbers: &[u32]) {
        self.cells.merge_moments(numbers);
        self.search_progress.merge_moments(numbers);
        self.bytes = self.searches.iter().map(RecordedSearch::bytes).sum();
        for walker in &mut self.walkers {
            walker.snapshots.merge_moments(numbers);
            self.bytes += size_of_val(walker) + walker.walk_bytes() + walker.snapshots.bytes();
        }
    }

    /// The memory that merging moments can reduce.
    pub(super) fn moment_bytes(&self) -> usize {
        let snapshots: usize = self.walkers.iter().map(|it| it.snapshots.bytes()).sum();
        snapshots + self.cells.repeated_bytes()
    }
}
