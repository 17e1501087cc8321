//! An append-only list of cells, such as those that a search has reached.

use super::{CellId, SparseMap};
use std::cell::{Ref, RefCell};
use std::rc::Rc;

/// Clones share their cells. The log only grows, so a list value can be a slice of it.
#[derive(Clone, Default)]
pub(crate) struct CellLog(Rc<RefCell<Log>>);

#[derive(Clone, Default)]
struct Log {
    cells: Vec<CellId>,
    /// Built on the first call to `find`.
    positions: Option<Box<PositionIndex>>,
}

/// An index of the log, which is extended on demand.
#[derive(Clone, Default)]
struct PositionIndex {
    /// For each cell, its first position plus one.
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

    /// The cells, for arbitrary changes. They are copied if they are shared.
    pub fn to_mut(&mut self) -> &mut Vec<CellId> {
        let log = Rc::make_mut(&mut self.0).get_mut();
        log.positions = None;
        &mut log.cells
    }

    /// The first position of `cell` at or after `start`, and the number of cells examined. If the
    /// log has no duplicates, each cell is examined only once over all calls.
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
