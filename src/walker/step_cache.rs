//! The memo of where a step leads, so that the terrain is asked once.

use super::Pose;
use crate::world::{CellId, Side};

/// Beyond so many cells, steps are seldom taken twice, and the memo would outweigh the world.
pub(super) const DEFAULT_CACHED_CELLS: usize = 1 << 19;
const MAX_PACKED_CELLS: usize = 1 << 24;
const MAX_PACKED_SIDES: u32 = 15;

/// For each side of each cell, the pose after `forward`, in one word: cell, sides, side.
///
/// Zero means "ask the terrain": not yet known, a thin wall, the void, a mirror, or too large to
/// pack.
#[derive(Default)]
pub(super) struct StepCache {
    words: Vec<u32>,
    /// Words for each cell.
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

/// A copy starts empty, because cells may be numbered anew before it is used.
impl Clone for StepCache {
    fn clone(&self) -> StepCache {
        StepCache {
            words: Vec::new(),
            ..*self
        }
    }
}
