//! A snapshot of the labels, walls and marks of a map. Cycle detection uses it to test whether the
//! map returns to the same state.

use super::MapState;
use super::cell_map::{BLOCK, CellMap};
use crate::world::CellId;

/// Looking up one cell takes as long as comparing this many bytes.
const BYTES_PER_LOOKUP: usize = 128;

/// A copy of the written blocks of a [`CellMap`]. The map only gains blocks until it is cleared.
struct Blocks<T> {
    items: Vec<T>,
    /// The block that differed last time. It is compared first, because it usually still differs.
    last_mismatch: usize,
}

impl<T: Copy + Default + Eq> Blocks<T> {
    fn of(cells: &CellMap<T>) -> Blocks<T> {
        let mut items = Vec::with_capacity(cells.written_count() * BLOCK);
        for index in 0..cells.written_count() {
            items.extend_from_slice(cells.written_block(index));
        }
        Blocks {
            items,
            last_mismatch: 0,
        }
    }

    fn matches(&mut self, cells: &CellMap<T>, compared: &mut usize) -> bool {
        let blank = [T::default(); BLOCK];
        let mut places = (self.last_mismatch..cells.written_count()).chain(0..self.last_mismatch);
        let differing = places.find(|&index| {
            *compared += size_of_val(&blank);
            let earlier = self.items.get(index * BLOCK..(index + 1) * BLOCK);
            cells.written_block(index) != earlier.unwrap_or(&blank)
        });
        self.last_mismatch = differing.unwrap_or(0);
        differing.is_none()
    }
}

pub(crate) struct MapSnapshot {
    labels: Blocks<u32>,
    small_marks: Blocks<i16>,
    wide_marks: Vec<(CellId, i64)>,
    toggled_walls: Vec<CellId>,
}

impl MapSnapshot {
    pub fn of(map: &MapState) -> MapSnapshot {
        MapSnapshot {
            labels: Blocks::of(&map.relabelled),
            small_marks: Blocks::of(&map.marks.narrow),
            wide_marks: map.marks.wide().collect(),
            toggled_walls: map.toggled_walls().collect(),
        }
    }

    /// Whether every cell is as it was. The map must not have been reset since. Adds the number of
    /// bytes compared to `compared`.
    pub fn matches(&mut self, map: &MapState, compared: &mut usize) -> bool {
        let are_blocks_alike = self.toggled_walls.len() == map.toggled.len()
            && self.small_marks.matches(&map.marks.narrow, compared)
            && self.labels.matches(&map.relabelled, compared);
        let mut looked = |is_same: bool| {
            *compared += BYTES_PER_LOOKUP;
            is_same
        };
        are_blocks_alike
            && self
                .wide_marks
                .iter()
                .all(|&(cell, mark)| looked(map.mark(cell) == mark))
            && self
                .toggled_walls
                .iter()
                .all(|cell| looked(map.toggled.contains(cell)))
    }
}
