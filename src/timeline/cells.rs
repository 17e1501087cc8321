//! A copy of the map that can be moved back and forth through the changes to its cells.

use crate::walker::MapState;
use crate::world::{CellId, Label};
use rustc_hash::FxHashSet;
use std::ops::RangeInclusive;

/// Everything that a script can assign on a cell.
#[derive(Clone, Copy, PartialEq, Eq)]
struct CellState {
    label: Label,
    mark: i64,
    is_wall: bool,
}

#[derive(Clone, Copy)]
struct CellChange {
    moment: usize,
    cell: CellId,
    before: CellState,
    after: CellState,
}

pub(super) struct CellHistory {
    pub map: MapState,
    changes: Vec<CellChange>,
    /// How many of the changes are currently applied to the map.
    applied: usize,
    label_bytes: usize,
}

fn cell_state(map: &MapState, cell: CellId, label: Label) -> CellState {
    CellState {
        label,
        mark: map.mark(cell),
        is_wall: map.is_wall(cell),
    }
}

impl CellHistory {
    pub fn new(map: MapState) -> CellHistory {
        CellHistory {
            map,
            changes: Vec::new(),
            applied: 0,
            label_bytes: 0,
        }
    }

    /// Records the state of `cell` on the `real` map.
    pub fn record(&mut self, moment: usize, cell: CellId, real: &MapState) {
        self.seek(moment);
        let old = self.map.label_id(cell).unwrap_or(Label::NONE);
        let new = self.map.intern(&real.label(cell));
        let (before, after) = (
            cell_state(&self.map, cell, old),
            cell_state(real, cell, new),
        );
        if before != after {
            self.changes.push(CellChange {
                moment,
                cell,
                before,
                after,
            });
        }
        if old != new {
            self.label_bytes += real.label(cell).len();
        }
    }

    pub fn seek(&mut self, moment: usize) {
        let wanted = self
            .changes
            .partition_point(|change| change.moment <= moment);
        while self.applied < wanted {
            let CellChange { cell, after, .. } = self.changes[self.applied];
            self.write(cell, after);
            self.applied += 1;
        }
        while self.applied > wanted {
            self.applied -= 1;
            let CellChange { cell, before, .. } = self.changes[self.applied];
            self.write(cell, before);
        }
    }

    fn write(&mut self, cell: CellId, state: CellState) {
        if self.map.label_id(cell) != Some(state.label) {
            self.map.relabel(cell, state.label);
        }
        if self.map.is_wall(cell) != state.is_wall {
            self.map.toggle_wall(cell);
        }
        self.map.set_mark(cell, state.mark);
    }

    /// The moment and the cell of each change in these moments.
    pub fn changes(&self, moments: RangeInclusive<usize>) -> impl Iterator<Item = (usize, CellId)> {
        let first = self
            .changes
            .partition_point(|it| it.moment < *moments.start());
        let changes = self.changes[first..].iter().map(|it| (it.moment, it.cell));
        changes.take_while(move |(moment, _)| moments.contains(moment))
    }

    /// Gives each moment its entry in `numbers`, and combines the changes to a cell that then share one.
    pub fn merge_moments(&mut self, numbers: &[u32]) {
        self.seek(usize::MAX);
        for change in &mut self.changes {
            change.moment = numbers[change.moment] as usize;
        }
        for moment in self.changes.chunk_by_mut(|a, b| a.moment == b.moment) {
            moment.sort_by_key(|change| change.cell);
        }
        self.changes.dedup_by(|later, earlier| {
            let is_same = (later.moment, later.cell) == (earlier.moment, earlier.cell);
            if is_same {
                earlier.after = later.after;
            }
            is_same
        });
        self.changes.retain(|change| change.before != change.after);
        self.applied = self.changes.len();
    }

    /// The size of the changes other than the first to each cell.
    pub fn repeated_bytes(&self) -> usize {
        let cells: FxHashSet<CellId> = self.changes.iter().map(|change| change.cell).collect();
        (self.changes.len() - cells.len()) * size_of::<CellChange>()
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.changes[..]) + self.label_bytes
    }
}
