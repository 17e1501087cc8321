//! A stage of a timeline: everything that happens in one world, from its selection to the next.

use super::cells::CellHistory;
use super::history::History;
use super::search::RecordedSearch;
use super::walkers::{WalkFacts, WalkerHistory};
use crate::eval::{Action, Probe, SelectionId};
use crate::walker::{MapState, Scene, SearchView};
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
            bytes: BASE_BYTES + map.bytes(),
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
        let search = probe.search().filter(|it| !it.reached().cells().is_empty());
        let shading = search.map(|search| self.record_search(search));
        self.bytes += self.search_progress.set(moment, shading);
        let (_, map) = probe.world();
        match probe.action {
            Action::Change(cell, _) => self.cells.record(moment, cell, map),
            Action::Swap(a, b) => {
                self.cells.record(moment, a, map);
                self.cells.record(moment, b, map);
            }
            _ => {}
        }
        if self.bytes() != bytes {
            self.bytes += self.versions.push(moment, moment);
        }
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
        self.cells.seek(moment);
        let current = self.slot_at(moment);
        let mut slots = slots.unwrap_or_else(|| (0..self.walkers.len()).collect());
        slots.extend([0, current]);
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
