//! A copy of the cells that a search has reached, which outlives the search.

use crate::walker::SearchView;
use crate::world::{CellId, CellLog, SparseMap};

pub(super) struct RecordedSearch {
    /// The search's own list, which identifies it.
    source: CellLog,
    cells: CellLog,
    costs: Vec<i64>,
    /// For each cell, its position plus one.
    positions: SparseMap<u32>,
}

impl RecordedSearch {
    pub const CELL_BYTES: usize = 2 * size_of::<CellId>() + size_of::<i64>() + size_of::<u32>();

    pub fn new(search: &dyn SearchView) -> RecordedSearch {
        RecordedSearch {
            source: search.reached().clone(),
            cells: CellLog::default(),
            costs: Vec::new(),
            positions: SparseMap::default(),
        }
    }

    pub fn bytes(&self) -> usize {
        self.costs.len() * RecordedSearch::CELL_BYTES
    }

    pub fn is_of(&self, search: &dyn SearchView) -> bool {
        self.source.is_identical(search.reached())
    }

    /// Copies the newly reached cells, and returns their number.
    pub fn update(&mut self, search: &dyn SearchView) -> usize {
        let new = &search.reached().cells()[self.costs.len()..];
        for &cell in new {
            self.cells.push(cell);
            self.costs.push(search.cost_of(cell).unwrap_or(0));
            self.positions.set(cell.index(), self.costs.len() as u32);
        }
        new.len()
    }
}

impl SearchView for RecordedSearch {
    fn reached(&self) -> &CellLog {
        &self.cells
    }

    fn cost_of(&self, cell: CellId) -> Option<i64> {
        let position = self.positions.get(cell.index()).checked_sub(1)?;
        Some(self.costs[position as usize])
    }
}
