//! What scripts write on a world: marks and walls.

use crate::world::{CellId, Labels};
use rustc_hash::FxHashSet;

/// Up to this many writes are undone one by one, so that a short route on a large map stays cheap.
const FEW_WRITES: usize = 1024;

#[derive(Clone, Default)]
pub(crate) struct Marks {
    by_cell: Vec<i64>,
    written: Vec<CellId>,
}

impl Marks {
    #[inline(always)]
    pub fn get(&self, cell: CellId) -> i64 {
        self.by_cell.get(cell.index()).copied().unwrap_or(0)
    }

    #[inline(always)]
    pub fn set(&mut self, cell: CellId, mark: i64) {
        match self.by_cell.get_mut(cell.index()) {
            Some(slot) if self.written.len() == FEW_WRITES => *slot = mark,
            _ => self.set_and_note(cell, mark),
        }
    }

    #[inline(never)]
    fn set_and_note(&mut self, cell: CellId, mark: i64) {
        self.cover(cell);
        self.by_cell[cell.index()] = mark;
        if self.written.len() < FEW_WRITES {
            self.written.push(cell);
        }
    }

    fn cover(&mut self, cell: CellId) {
        if cell.index() >= self.by_cell.len() {
            self.by_cell.resize(cell.index() + 256, 0);
        }
    }

    /// The marks by cell, at least up to `cell`, for a loop that writes many.
    pub(super) fn open(&mut self, cell: CellId) -> &mut [i64] {
        self.cover(cell);
        self.written.resize(FEW_WRITES, cell);
        &mut self.by_cell
    }

    pub fn marked(&self) -> impl Iterator<Item = CellId> {
        (0..).map(CellId).zip(&self.by_cell).filter(|(_, mark)| **mark != 0).map(|(cell, _)| cell)
    }

    pub(super) fn clear(&mut self) {
        if self.written.len() == FEW_WRITES {
            *self = Marks::default();
        }
        for cell in self.written.drain(..) {
            self.by_cell[cell.index()] = 0;
        }
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.by_cell[..])
    }
}

/// The cells whose `.wall` is no longer what their label says.
#[derive(Clone, Default)]
pub(crate) struct Walls(FxHashSet<CellId>);

impl Walls {
    #[inline]
    pub fn is_wall(&self, cell: CellId, labels: &Labels) -> bool {
        labels.is_solid(cell) != self.0.contains(&cell)
    }

    pub fn toggle(&mut self, cell: CellId) {
        if !self.0.remove(&cell) {
            self.0.insert(cell);
        }
    }

    pub fn changed(&self) -> impl Iterator<Item = CellId> {
        self.0.iter().copied()
    }

    pub(super) fn bytes(&self) -> usize {
        self.0.capacity() * (size_of::<CellId>() + 1)
    }
}
