//! The cells that a walk has visited, for `visited`, `revisited`, `looped` and related facts.

use super::Pose;
use super::cell_map::CellMap;
use crate::world::{CellId, CellLog, SideOf};
use rustc_hash::{FxHashMap, FxHashSet};

/// The index becomes an array once the walk has visited one in this many of the ids up to its
/// latest cell.
const DENSE_SHARE: usize = 16;

#[derive(Clone, Copy)]
struct Visit {
    cell: CellId,
    /// A bit for each side that the walker faced on entering.
    facings: u32,
    first: u64,
}

/// Maps a cell to its position in the order of visits. The sparse form keeps many short walks on a
/// large map small.
#[derive(Clone)]
enum Index {
    Sparse(FxHashMap<CellId, u32>),
    /// An entry is valid only if the visit that it points to has the same cell, so a new walk need
    /// not clear it.
    Dense(CellMap<u32>),
}

pub(crate) struct Visits {
    visits: Vec<Visit>,
    index: Index,
    /// The facings whose side number is too large for a bit.
    wide: FxHashSet<SideOf>,
    /// The cells of `visits`, extended on demand.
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

    /// Records a visit, and returns whether the cell had been visited before.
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

    /// The visited cells, in the order of their first visits.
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
