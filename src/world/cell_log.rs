//! Cells in the order that they came, such as those that a search has reached.

use super::{CellId, SparseMap};
use std::cell::{Ref, RefCell};
use std::rc::Rc;

/// Copies share their cells. It only grows, so a list can be a stretch of it.
#[derive(Clone, Default)]
pub(crate) struct CellLog(Rc<RefCell<Log>>);

#[derive(Clone, Default)]
struct Log {
    cells: Vec<CellId>,
    /// Made when a cell is first looked for.
    positions: Option<Box<PositionIndex>>,
}

/// An index of the cells, as far as they have been looked through.
#[derive(Clone, Default)]
struct PositionIndex {
    /// For each cell, its first place plus one.
    first: SparseMap<u32>,
    indexed: usize,
    has_repeats: bool,
}

impl From<Vec<CellId>> for CellLog {
    fn from(cells: Vec<CellId>) -> CellLog {
        CellLog(Rc::new(RefCell::new(Log {
            cells,
            positions: None,
        })))
    }
}

impl CellLog {
    pub fn cells(&self) -> Ref<'_, [CellId]> {
        Ref::map(self.0.borrow(), |log| &log.cells[..])
    }

    pub fn push(&self, cell: CellId) {
        self.0.borrow_mut().cells.push(cell);
    }

    pub fn is_identical(&self, other: &CellLog) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }

    pub fn is_shared(&self) -> bool {
        Rc::strong_count(&self.0) > 1
    }

    /// The cells, to be changed in any way. If they are shared, they are copied.
    pub fn to_mut(&mut self) -> &mut Vec<CellId> {
        let log = Rc::make_mut(&mut self.0).get_mut();
        log.positions = None;
        &mut log.cells
    }

    /// The first place of `cell` from `start` on, and how many cells had to be looked at. Unless
    /// one of them comes twice, none is ever looked at again.
    pub fn find(&self, cell: CellId, start: usize) -> (Option<usize>, usize) {
        let Log { cells, positions } = &mut *self.0.borrow_mut();
        let places = positions.get_or_insert_default();
        let before = places.indexed;
        let first =
            |places: &PositionIndex| (places.first.get(cell.index()) as usize).checked_sub(1);
        while places.indexed < cells.len() && first(places).is_none_or(|position| position < start)
        {
            places.add(cells[places.indexed]);
        }
        match first(places) {
            Some(position) if position < start && places.has_repeats => (
                (start..cells.len()).find(|&position| cells[position] == cell),
                cells.len(),
            ),
            position => (
                position.filter(|&position| position >= start),
                places.indexed - before,
            ),
        }
    }

    pub fn bytes(&self) -> usize {
        let Log { cells, positions } = &*self.0.borrow();
        size_of_val(&cells[..]) + positions.as_ref().map_or(0, |places| places.first.bytes())
    }
}

impl PositionIndex {
    fn add(&mut self, cell: CellId) {
        self.indexed += 1;
        if self.first.get(cell.index()) == 0 {
            self.first.set(cell.index(), self.indexed as u32);
        } else {
            self.has_repeats = true;
        }
    }
}
