//! Where a walker stands, and the memo of where a step takes it.

use crate::world::{CellId, Side};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Pose {
    pub cell: CellId,
    pub side: Side,
    /// How many sides the cell has.
    pub sides: u32,
    pub mirrored: bool,
}

impl Pose {
    /// The side `turns` to the walker's right.
    #[inline(always)]
    pub fn beside(self, turns: i64) -> Side {
        let clockwise = match (turns, self.mirrored) {
            (1, false) | (-1, true) => 1,
            (-1, false) | (1, true) => self.sides - 1,
            (_, false) => turns.rem_euclid(self.sides.into()) as u32,
            (_, true) => self.sides - turns.rem_euclid(self.sides.into()) as u32,
        };
        self.clockwise(clockwise)
    }

    /// `turns` must be at most the number of sides.
    #[inline(always)]
    pub fn clockwise(self, turns: u32) -> Side {
        let side = self.side.0 + turns;
        Side(side.min(side.wrapping_sub(self.sides)))
    }

    #[inline]
    pub fn flipped(self) -> Pose {
        Pose { side: self.side.flipped(self.sides), ..self }
    }
}

/// For each side of each cell, the pose after `forward`, in one word: cell, sides, side.
///
/// Zero means "ask the world": not yet known, a wall, the void, a mirror, or too large to pack.
#[derive(Default)]
pub(super) struct Links {
    words: Vec<u32>,
    /// Words for each cell.
    stride: usize,
    /// Words that the map was given at the start, which cost nothing until they are written.
    reserved: usize,
    last_cell: CellId,
}

impl Links {
    pub fn new(cells: usize, most_sides: u32) -> Links {
        let stride = most_sides.min(15) as usize;
        let reserved = (cells * stride).min(1 << 27);
        Links { words: vec![0; reserved], stride, reserved, last_cell: CellId(0) }
    }

    #[inline(always)]
    pub fn get(&self, from: Pose) -> Option<Pose> {
        let word = *self.words.get(from.cell.index() * self.stride + from.side.0 as usize)?;
        let known = word != 0 && from.sides as usize <= self.stride;
        known.then_some(Pose { cell: CellId(word >> 8), sides: word >> 4 & 15, side: Side(word & 15), ..from })
    }

    pub fn remember(&mut self, from: Pose, to: Pose) {
        let fits = from.cell.max(to.cell).0 < 1 << 24 && from.sides as usize <= self.stride && to.sides < 16;
        if fits && from.mirrored == to.mirrored {
            let at = from.cell.index() * self.stride + from.side.0 as usize;
            if at >= self.words.len() {
                self.words.resize(at + 1024, 0);
            }
            self.last_cell = self.last_cell.max(to.cell);
            self.words[at] = to.cell.0 << 8 | to.sides << 4 | to.side.0;
        }
    }

    /// No step that is remembered leads to a cell beyond this.
    pub fn last_cell(&self) -> CellId {
        self.last_cell
    }

    pub fn forget(&mut self, cell: CellId, side: Side) {
        if let Some(word) = self.words.get_mut(cell.index() * self.stride + side.0 as usize) {
            *word = 0;
        }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.words[self.reserved..])
    }
}
