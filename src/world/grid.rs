//! A rectangle of squares, on which most steps are a sum.

use super::{CellId, RowCol, Side};
use fixedbitset::FixedBitSet;

#[derive(Default)]
pub(crate) struct Grid {
    width: u32,
    offsets: [u32; 4],
    /// For each cell, a bit for each side that does not simply lead to the next cell.
    irregular: Vec<u8>,
    /// The cells that have no such side. Bits keep a large map in the processor's cache.
    plain: FixedBitSet,
}

impl Grid {
    pub(super) fn new(width: u32, height: u32) -> Grid {
        let offsets = [width.wrapping_neg(), 1, width, 1_u32.wrapping_neg()];
        let cells = width as usize * height as usize;
        let mut grid = Grid {
            width,
            offsets,
            irregular: vec![0; cells],
            plain: FixedBitSet::with_capacity(cells),
        };
        grid.plain.insert_range(..);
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
        if let Some(sides) = self.irregular.get_mut(cell.index()) {
            *sides |= 1 << side.0;
            self.plain.remove(cell.index());
        }
    }

    /// `gaps` says of each number whether it is no cell.
    pub(super) fn exclude_gaps(&mut self, gaps: &[bool]) {
        for (number, _) in (0_u32..).zip(gaps).filter(|(_, is_gap)| !**is_gap) {
            for side in (0..4).map(Side) {
                let next = number.wrapping_add(self.offsets[side.0 as usize]);
                if gaps.get(next as usize) == Some(&true) {
                    self.exclude(CellId(number), side);
                }
            }
        }
    }

    /// The cell behind `side`, where the walker then faces the same way.
    #[inline]
    pub fn step(&self, cell: CellId, side: Side) -> Option<CellId> {
        let side = side.0 % 4;
        let is_plain =
            self.plain.contains(cell.index()) || self.irregular.get(cell.index())? >> side & 1 == 0;
        is_plain.then(|| CellId(cell.0.wrapping_add(self.offsets[side as usize])))
    }

    /// The eight cells round `cell`, clockwise from the north, if no rim, gap or seam is near.
    #[inline]
    pub fn ring(&self, cell: CellId) -> Option<[CellId; 8]> {
        let is_plain = |number: u32| self.plain.contains(number as usize);
        let [north, south] = [
            cell.0.wrapping_sub(self.width),
            cell.0.wrapping_add(self.width),
        ];
        if !(is_plain(cell.0) && is_plain(north) && is_plain(south)) {
            return None;
        }
        Some(
            [
                north,
                north + 1,
                cell.0 + 1,
                south + 1,
                south,
                south - 1,
                cell.0 - 1,
                north - 1,
            ]
            .map(CellId),
        )
    }

    #[inline]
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
