//! A copy of all that was written on a ground, to tell whether it is ever the same again.

use super::Ground;
use super::cell_map::{BLOCK, CellMap};
use crate::world::CellId;

/// Looking a cell up takes as long as comparing so many bytes.
const BYTES_A_LOOK: usize = 128;

/// The written blocks of a [`CellMap`], which only gains more while it is not cleared.
struct Blocks<T> {
    items: Vec<T>,
    /// The one that differed last, and mostly still does.
    suspect: usize,
}

impl<T: Copy + Default + Eq> Blocks<T> {
    fn of(map: &CellMap<T>) -> Blocks<T> {
        let mut items = Vec::with_capacity(map.written_count() * BLOCK);
        for place in 0..map.written_count() {
            items.extend_from_slice(map.written_block(place));
        }
        Blocks { items, suspect: 0 }
    }

    fn are_those_of(&mut self, map: &CellMap<T>, compared: &mut usize) -> bool {
        let blank = [T::default(); BLOCK];
        let mut places = (self.suspect..map.written_count()).chain(0..self.suspect);
        let differing = places.find(|&place| {
            *compared += size_of_val(&blank);
            let earlier = self.items.get(place * BLOCK..(place + 1) * BLOCK);
            map.written_block(place) != earlier.unwrap_or(&blank)
        });
        self.suspect = differing.unwrap_or(0);
        differing.is_none()
    }
}

pub(crate) struct WrittenCells {
    labels: Blocks<u32>,
    small_marks: Blocks<i16>,
    wide_marks: Vec<(CellId, i64)>,
    toggled_walls: Vec<CellId>,
}

impl WrittenCells {
    pub fn on(ground: &Ground) -> WrittenCells {
        WrittenCells {
            labels: Blocks::of(&ground.relabelled),
            small_marks: Blocks::of(&ground.marks.narrow),
            wide_marks: ground.marks.wide().collect(),
            toggled_walls: ground.toggled_walls().collect(),
        }
    }

    /// Whether each cell is as it was, with no reset since. Adds the bytes that it has `compared`.
    pub fn is_on(&mut self, ground: &Ground, compared: &mut usize) -> bool {
        let are_blocks_alike = self.toggled_walls.len() == ground.toggled.len()
            && self
                .small_marks
                .are_those_of(&ground.marks.narrow, compared)
            && self.labels.are_those_of(&ground.relabelled, compared);
        let mut looked = |is_same: bool| {
            *compared += BYTES_A_LOOK;
            is_same
        };
        are_blocks_alike
            && self
                .wide_marks
                .iter()
                .all(|&(cell, mark)| looked(ground.mark(cell) == mark))
            && self
                .toggled_walls
                .iter()
                .all(|cell| looked(ground.toggled.contains(cell)))
    }
}
