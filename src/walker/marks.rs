//! The marks of all cells. Most marks are small, so they are stored in 16 bits to keep a large map
//! in the processor's cache.

use super::cell_map::CellMap;
use crate::world::CellId;

/// A placeholder for a mark that is stored in `wide`.
const WIDE: i16 = i16::MIN;

#[derive(Clone)]
pub(super) struct Marks {
    /// Zero exactly when the mark is zero.
    pub narrow: CellMap<i16>,
    wide: CellMap<i64>,
}

fn narrowed(mark: i64) -> i16 {
    i16::try_from(mark).unwrap_or(WIDE)
}

impl Marks {
    pub fn new(cells: usize) -> Marks {
        Marks {
            narrow: CellMap::new(cells),
            wide: CellMap::new(cells),
        }
    }

    pub fn get(&self, cell: CellId) -> i64 {
        self.get_small(cell)
            .unwrap_or_else(|| self.wide.get(cell.index()))
    }

    pub fn get_small(&self, cell: CellId) -> Option<i64> {
        let mark = self.narrow.get(cell.index());
        (mark != WIDE).then_some(mark.into())
    }

    #[inline(always)]
    pub fn set(&mut self, cell: CellId, mark: i64) {
        self.narrow.set(cell.index(), narrowed(mark));
        if narrowed(mark) == WIDE {
            self.wide.set(cell.index(), mark);
        }
    }

    /// The fast path of `set`, for a small mark in a block that is already tracked.
    pub fn try_set(&mut self, cell: CellId, mark: i64) -> Option<()> {
        let mark = i16::try_from(mark).ok().filter(|&mark| mark != WIDE)?;
        self.narrow
            .try_get_mut(cell.index())
            .map(|slot| *slot = mark)
    }

    /// The marks that do not fit in 16 bits.
    pub fn wide(&self) -> impl Iterator<Item = (CellId, i64)> {
        let cells = self.wide.written().map(|number| CellId(number as u32));
        cells
            .filter(|&cell| self.get_small(cell).is_none())
            .map(|cell| (cell, self.get(cell)))
    }

    pub fn clear(&mut self) {
        self.narrow.clear();
        self.wide.clear();
    }

    pub fn bytes(&self) -> usize {
        self.narrow.bytes() + self.wide.bytes()
    }
}
