//! The cells that a walk has been on.

use super::Pose;
use super::cell_map::CellMap;
use crate::world::{CellId, CellLog, SideOf};
use rustc_hash::{FxHashMap, FxHashSet};

/// A walk that has visited this share of all numbers up to its latest cell is better kept in an
/// array.
const DENSE_SHARE: usize = 16;

#[derive(Clone, Copy)]
struct Visit {
    cell: CellId,
    /// A bit for each side that the walker faced on entering.
    facings: u32,
    first: u64,
}

/// From a cell to its place in the order of visits. Many short walks on a large map need little
/// memory each.
#[derive(Clone)]
enum Index {
    Sparse(FxHashMap<CellId, u32>),
    /// An entry is good only if the visit that it leads to has its cell, so a fresh walk need not
    /// clear it.
    Dense(CellMap<u32>),
}

pub(crate) struct Visits {
    visits: Vec<Visit>,
    index: Index,
    /// The facings that have no bit.
    wide: FxHashSet<SideOf>,
    /// The cells of `visits`, as far as they have been asked for.
    log: Option<CellLog>,
    pub revisited: bool,
    pub looped: bool,
}

impl Default for Visits {
    fn default() -> Visits {
        let index = Index::Sparse(FxHashMap::default());
        Visits {
            visits: Vec::new(),
            index,
            wide: FxHashSet::default(),
            log: None,
            revisited: false,
            looped: false,
        }
    }
}

impl Clone for Visits {
    fn clone(&self) -> Visits {
        Visits {
            visits: self.visits.clone(),
            index: self.index.clone(),
            wide: self.wide.clone(),
            log: None,
            ..*self
        }
    }
}

impl Visits {
    pub(super) fn restart(&mut self) {
        if let Index::Sparse(positions) = &mut self.index {
            for visit in &self.visits {
                positions.remove(&visit.cell);
            }
        }
        self.visits.clear();
        self.wide.clear();
        self.log = None;
        self.revisited = false;
        self.looped = false;
    }

    fn position(&self, cell: CellId) -> Option<usize> {
        let place = match &self.index {
            Index::Sparse(positions) => *positions.get(&cell)?,
            Index::Dense(positions) => positions.get(cell.index()),
        };
        (self.visits.get(place as usize)?.cell == cell).then_some(place as usize)
    }

    /// Says whether the cell had been visited before.
    pub(super) fn enter(&mut self, Pose { cell, side, .. }: Pose, step: u64) -> bool {
        let bit = 1_u32.checked_shl(side.0).unwrap_or(0);
        if bit == 0 {
            self.looped |= !self.wide.insert((cell, side));
        }
        if let Some(place) = self.position(cell) {
            let visit = &mut self.visits[place];
            self.revisited = true;
            self.looped |= visit.facings & bit != 0;
            visit.facings |= bit;
            return true;
        }
        let place = self.visits.len() as u32;
        self.visits.push(Visit {
            cell,
            facings: bit,
            first: step,
        });
        match &mut self.index {
            Index::Dense(positions) => positions.set(cell.index(), place),
            Index::Sparse(positions)
                if positions.len() * DENSE_SHARE <= cell.index() || positions.len() < 8 =>
            {
                positions.insert(cell, place);
            }
            Index::Sparse(_) => self.make_dense(),
        }
        false
    }

    #[cold]
    fn make_dense(&mut self) {
        let mut positions = CellMap::default();
        for (place, visit) in (0..).zip(&self.visits) {
            positions.set(visit.cell.index(), place);
        }
        self.index = Index::Dense(positions);
    }

    /// The step of the first visit.
    pub fn first(&self, cell: CellId) -> Option<u64> {
        self.position(cell).map(|place| self.visits[place].first)
    }

    pub fn distinct(&self) -> usize {
        self.visits.len()
    }

    /// In the order of their first visits.
    pub fn cells(&mut self) -> CellLog {
        let log = self.log.get_or_insert_default();
        let known = log.cells().len();
        for visit in &self.visits[known..] {
            log.push(visit.cell);
        }
        log.clone()
    }

    pub(super) fn bytes(&self) -> usize {
        let index = match &self.index {
            Index::Sparse(positions) => positions.capacity() * size_of::<(CellId, u32)>(),
            Index::Dense(positions) => positions.bytes(),
        };
        size_of_val(&self.visits[..])
            + index
            + self.log.as_ref().map_or(0, CellLog::bytes)
            + self.wide.capacity() * size_of::<SideOf>()
    }
}
