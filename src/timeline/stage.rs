//! A stage of a timeline: everything that happens in one world, from its selection to the next.

use super::cells::CellHistory;
use super::history::History;
use super::search::RecordedSearch;
use super::walkers::{Facts, WalkerHistory};
use crate::eval::{Action, Probe, SelectionId};
use crate::walker::{Scene, SearchView};
use crate::world::CellId;

/// The memory that a world uses regardless of its size.
const BASE_BYTES: usize = 4096;

/// How many cells of the search with this index have been reached.
#[derive(Clone, Copy, PartialEq)]
struct SearchProgress {
    search: usize,
    cells: usize,
}

pub(crate) struct Stage {
    /// The stage's first moment.
    pub first: usize,
    pub selected: SelectionId,
    name: String,
    cells: CellHistory,
    /// Indexed by the walker's slot.
    walkers: Vec<WalkerHistory>,
    current_slot: History<usize>,
    slots: History<Vec<usize>>,
    searches: Vec<RecordedSearch>,
    search_progress: History<Option<SearchProgress>>,
    bytes: usize,
}

impl Stage {
    pub(super) fn new(first: usize, probe: &Probe) -> Stage {
        let Scene { name, map, .. } = probe.scene();
        Stage {
            first,
            selected: probe.selection_id(),
            name: name.to_owned(),
            cells: CellHistory::new(map.clone()),
            walkers: Vec::new(),
            current_slot: History::default(),
            slots: History::default(),
            searches: Vec::new(),
            search_progress: History::default(),
            bytes: BASE_BYTES + map.bytes(),
        }
    }

    pub(super) fn is_current(&self, probe: &Probe) -> bool {
        probe.is_selected(&self.selected)
    }

    /// Records a moment, and returns whether a cell's label changed.
    pub(super) fn record(&mut self, moment: usize, probe: &Probe) -> bool {
        let scene = probe.scene();
        self.record_walkers(moment, probe);
        let search = scene.search.filter(|_| scene.reached_shown > 0);
        let shading = search.map(|search| self.record_search(search));
        self.bytes += self.search_progress.set(moment, shading);
        match probe.action {
            Action::Change(cell, _) => self.cells.record(moment, cell, scene.map),
            Action::Swap(a, b) => {
                let has_relabelled = self.cells.record(moment, a, scene.map);
                self.cells.record(moment, b, scene.map) || has_relabelled
            }
            _ => false,
        }
    }

    fn record_walkers(&mut self, moment: usize, probe: &Probe) {
        self.bytes += self.current_slot.set(moment, probe.slot());
        let known = self.slots.latest();
        if !known.is_some_and(|known| probe.slots().eq(known.iter().copied())) {
            let slots: Vec<usize> = probe.slots().collect();
            self.bytes += size_of_val(&slots[..]) + self.slots.set(moment, slots);
        }
        for slot in probe.slots() {
            while self.walkers.len() <= slot {
                self.walkers.push(WalkerHistory::default());
                self.bytes += size_of::<WalkerHistory>();
            }
            self.bytes += self.walkers[slot].record(moment, probe.walk_in(slot));
        }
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

    /// The scene at a moment. The id of each walk is the slot of its walker.
    pub(super) fn scene(&mut self, moment: usize) -> Scene<'_> {
        self.cells.seek(moment);
        let slots = self.slots.at(moment).map_or(&[][..], Vec::as_slice);
        for &slot in slots {
            self.walkers[slot].seek(moment);
            self.walkers[slot].walk.walk_id = slot as u64;
        }
        let current = self.slot_at(moment);
        let others = slots.iter().filter(|&&slot| slot != current);
        let shading = self.search_progress.at(moment).copied().flatten();
        Scene {
            name: &self.name,
            map: &self.cells.map,
            walk: &self.walkers[current].walk,
            others: others.map(|&slot| &self.walkers[slot].walk).collect(),
            search: shading.map(|shading| &self.searches[shading.search] as &dyn SearchView),
            reached_shown: shading.map_or(0, |shading| shading.cells),
        }
    }

    /// The facts of the current walk.
    pub fn facts(&self, moment: usize) -> Option<Facts<'_>> {
        self.walkers[self.slot_at(moment)].facts(moment)
    }

    /// Every cell that anything happens on, at any moment. Cells may be repeated.
    pub fn notable_cells(&self) -> Vec<CellId> {
        let walked = self.walkers.iter().flat_map(WalkerHistory::cells);
        let mut cells: Vec<CellId> = walked.chain(self.cells.changed_cells()).collect();
        for search in &self.searches {
            cells.extend(search.reached().cells().iter());
        }
        cells.extend(self.cells.map.changed());
        cells
    }

    pub(super) fn bytes(&self) -> usize {
        self.bytes + self.cells.bytes()
    }
}
