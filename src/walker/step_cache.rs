//! Caches where each step leads, so that the topology is asked only once.

use super::Pose;
use crate::world::{CellId, Side};

/// With more cells than this, steps are rarely repeated, and the cache would be larger than the
/// world.
pub(super) const DEFAULT_CACHED_CELLS: usize = 1 << 19;
const MAX_PACKED_CELLS: usize = 1 << 24;
const MAX_PACKED_SIDES: u32 = 15;

/// For each side of each cell, the pose after `forward`, packed into one word: cell, number of
/// sides, side.
///
/// Zero means that the topology must be asked: the step is not cached yet, meets a thin wall or the
/// void, mirrors the walker, or is too large to pack.
#[derive(Default)]
pub(super) struct StepCache {
    words: Vec<u32>,
    /// The number of words for each cell.
    stride: u32,
    max_cells: usize,
}

impl StepCache {
    pub fn new(max_cells: usize, max_sides: u32) -> StepCache {
        StepCache {
            words: Vec::new(),
            stride: max_sides.min(MAX_PACKED_SIDES),
            max_cells: max_cells.min(MAX_PACKED_CELLS),
        }
    }

    fn slot(&self, from: Pose) -> usize {
        from.cell.index() * self.stride as usize + from.side.0 as usize
    }

    pub fn get(&self, from: Pose) -> Option<Pose> {
        let word = *self.words.get(self.slot(from))?;
        let is_known = word != 0 && from.sides <= self.stride;
        is_known.then_some(Pose {
            cell: CellId(word >> 8),
            sides: (word >> 4) & 15,
            side: Side(word & 15),
            ..from
        })
    }

    pub fn insert(&mut self, from: Pose, to: Pose) {
        let fits = from.cell.index() < self.max_cells && to.cell.index() < MAX_PACKED_CELLS;
        if fits && from.sides.max(to.sides) <= self.stride && from.mirrored == to.mirrored {
            let slot = self.slot(from);
            if slot >= self.words.len() {
                self.words.resize(slot + 256, 0);
            }
            self.words[slot] = to.cell.0 << 8 | to.sides << 4 | to.side.0;
        }
    }

    pub fn clear(&mut self) {
        self.words = Vec::new();
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.words[..])
    }
}

/// A clone starts empty, because cell ids may be reassigned before it is used.
impl Clone for StepCache {
    fn clone(&self) -> StepCache {
        StepCache {
            words: Vec::new(),
            ..*self
        }
    }
}
