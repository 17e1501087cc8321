//! The fast path for a rectangle of squares, where most steps just add an offset to the cell's id.

use super::{CellId, RowCol, Side};
use std::rc::Rc;

/// The flag for an id that is a gap rather than a cell. The lower bits are for the four sides.
const GAP: u8 = 1 << 4;

#[derive(Clone, Default)]
pub(crate) struct Grid {
    width: u32,
    offsets: [u32; 4],
    /// For each cell, a bit for each side that does not lead straight to the adjacent cell.
    irregular: Rc<[u8]>,
}

impl Grid {
    pub(super) fn new(width: u32, height: u32) -> Grid {
        let mut grid = Grid {
            width,
            offsets: [width.wrapping_neg(), 1, width, 1_u32.wrapping_neg()],
            irregular: std::iter::repeat_n(0, width as usize * height as usize).collect(),
        };
        for col in 0..width {
            grid.exclude(CellId(col), Side(0));
            grid.exclude(CellId((height - 1) * width + col), Side(2));
        }
        for row in 0..height {
            grid.exclude(CellId(row * width + width - 1), Side(1));
            grid.exclude(CellId(row * width), Side(3));
        }
        grid
    }

    pub(super) fn exclude(&mut self, cell: CellId, side: Side) {
        if let Some(sides) = Rc::make_mut(&mut self.irregular).get_mut(cell.index()) {
            *sides |= 1 << side.0;
        }
    }

    /// Excludes the ids for which `gaps` is true, and the sides that lead to them.
    pub(super) fn exclude_gaps(&mut self, gaps: &[bool]) {
        let irregular = Rc::make_mut(&mut self.irregular);
        for ((number, &is_gap), sides) in (0_u32..).zip(gaps).zip(irregular) {
            if is_gap {
                *sides |= GAP;
            }
            for (side, offset) in self.offsets.into_iter().enumerate() {
                if is_gap || gaps.get(number.wrapping_add(offset) as usize) == Some(&true) {
                    *sides |= 1 << side;
                }
            }
        }
    }

    fn is_interior(&self, number: u32) -> bool {
        self.irregular.get(number as usize) == Some(&0)
    }

    /// The cell behind `side`, if the step is regular. The walker then faces the same way.
    pub fn step(&self, cell: CellId, side: Side) -> Option<CellId> {
        let side = side.0 % 4;
        let is_plain = u32::from(*self.irregular.get(cell.index())?) >> side & 1 == 0;
        is_plain.then(|| CellId(cell.0.wrapping_add(self.offsets[side as usize])))
    }

    /// The cells behind the four sides of `cell`, if none of the sides is an edge, a gap or a seam.
    pub fn around(&self, cell: CellId) -> Option<[CellId; 4]> {
        let behind = |offset| CellId(cell.0.wrapping_add(offset));
        self.is_interior(cell.0).then(|| self.offsets.map(behind))
    }

    /// The eight cells around `cell`, clockwise from north, if no edge, gap or seam is near.
    pub fn ring(&self, cell: CellId) -> Option<[CellId; 8]> {
        let [north, east, south, west] = self.around(cell)?.map(|cell| cell.0);
        if !self.is_interior(north) || !self.is_interior(south) {
            return None;
        }
        let [northeast, northwest] = [north + 1, north - 1];
        let [southeast, southwest] = [south + 1, south - 1];
        let ring = [
            north, northeast, east, southeast, south, southwest, west, northwest,
        ];
        Some(ring.map(CellId))
    }

    /// The cell at a row and a column, or `None` in a gap or outside the rectangle.
    pub fn at(&self, RowCol { row, col }: RowCol) -> Option<CellId> {
        let col = u32::try_from(col).ok().filter(|&col| col < self.width)?;
        let number = u32::try_from(row)
            .ok()?
            .checked_mul(self.width)?
            .checked_add(col)?;
        (self.irregular.get(number as usize)? & GAP == 0).then_some(CellId(number))
    }

    pub fn row_col(&self, cell: CellId) -> Option<RowCol> {
        if cell.index() >= self.irregular.len() {
            return None;
        }
        Some(RowCol {
            row: cell.0.checked_div(self.width)?.into(),
            col: cell.0.checked_rem(self.width)?.into(),
        })
    }
}
