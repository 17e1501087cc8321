//! Builds the patch of a map, cell by cell.

use super::{Edge, MOST_CELLS, MOST_SLOTS, MapFlaw, Patch, Row, RowLayout, Rows};
use crate::world::explored::Explored;
use crate::world::{CellId, Labels, Tiling};

/// Takes the cells of a map in reading order.
pub(crate) struct MapBuilder {
    rows: Vec<Row>,
    gaps: Vec<bool>,
    labels: Labels,
    cells: usize,
    layout: RowLayout,
}

impl MapBuilder {
    pub fn new(layout: RowLayout) -> Self {
        Self {
            rows: Vec::new(),
            gaps: Vec::new(),
            labels: Labels::default(),
            cells: 0,
            layout,
        }
    }

    pub fn add(&mut self, row: usize, col: usize, label: &str) -> Result<(), MapFlaw> {
        if let RowLayout::Spaced(parity) = &mut self.layout {
            let own = ((row + col) % 2) as i64;
            if self.cells > 0 && own != *parity {
                return Err(MapFlaw::OffGrid);
            }
            *parity = own;
        }
        self.cells += 1;
        if self.cells > MOST_CELLS || row >= MOST_CELLS {
            return Err(MapFlaw::TooLarge);
        }
        if row >= self.rows.len() {
            self.rows.resize(
                row + 1,
                Row {
                    first: self.gaps.len() as u32,
                    col: col as u32,
                    len: 0,
                },
            );
        }
        let current = &mut self.rows[row];
        let skipped = col - (current.col + current.len) as usize;
        if self.gaps.len() + skipped >= MOST_SLOTS {
            return Err(MapFlaw::TooLarge);
        }
        current.len += skipped as u32 + 1;
        for label in std::iter::repeat_n("", skipped).chain([label]) {
            self.gaps.push(label.is_empty());
            self.labels.push(label);
        }
        Ok(())
    }

    /// Adds a whole row at once if it is squares without a gap, in plain ASCII, and says whether it
    /// was.
    pub fn add_plain_row(&mut self, row: usize, labels: &[u8]) -> bool {
        let is_plain = labels
            .iter()
            .fold(true, |all, code| all & code.is_ascii_graphic());
        let fits =
            self.cells + labels.len() <= MOST_CELLS && self.gaps.len() + labels.len() < MOST_SLOTS;
        if !(is_plain
            && fits
            && self.layout == RowLayout::Direct
            && row == self.rows.len()
            && !labels.is_empty())
        {
            return false;
        }
        self.rows.push(Row {
            first: self.gaps.len() as u32,
            col: 0,
            len: labels.len() as u32,
        });
        self.gaps.resize(self.gaps.len() + labels.len(), false);
        self.labels.push_ascii(labels);
        self.cells += labels.len();
        true
    }

    pub fn bytes(&self) -> usize {
        self.labels.bytes() + self.gaps.len() + size_of_val(&self.rows[..])
    }

    pub fn is_empty(&self) -> bool {
        self.cells == 0
    }

    /// Fills each row up to `width` with gaps.
    fn pad(&mut self, width: u32) {
        let (mut labels, mut gaps) = (Labels::default(), Vec::new());
        for row in &mut self.rows {
            let first = gaps.len() as u32;
            for col in 0..width {
                if (row.col..row.col + row.len).contains(&col) {
                    let cell = CellId(row.first + col - row.col);
                    labels.push(self.labels.text(self.labels.of(cell)));
                    gaps.push(self.gaps[cell.index()]);
                } else {
                    labels.push_margin();
                    gaps.push(true);
                }
            }
            *row = Row {
                first,
                col: 0,
                len: width,
            };
        }
        (self.labels, self.gaps) = (labels, gaps);
    }

    fn is_even(&self, width: u32) -> bool {
        self.rows.iter().all(|row| row.col == 0 && row.len == width)
    }

    pub fn finish(mut self, tiling: Tiling, edge: Edge) -> (Patch, Labels) {
        let width = self
            .rows
            .iter()
            .map(|row| if row.len > 0 { row.col + row.len } else { 0 })
            .max()
            .unwrap_or(0);
        // Steps in a rectangle of squares are sums, which is worth twice the numbers.
        let is_compact =
            (width as usize).saturating_mul(self.rows.len()) <= MOST_CELLS.min(2 * self.gaps.len());
        if tiling.is_squares() && is_compact && !self.is_even(width) {
            self.pad(width);
        }
        let rows = if self.is_even(width) {
            Rows::Even {
                width,
                height: self.rows.len() as u32,
            }
        } else {
            Rows::Ragged(self.rows)
        };
        let slots = self.gaps.len() as u32;
        let gaps = if self.cells == self.gaps.len() {
            Vec::new()
        } else {
            self.gaps
        };
        let beyond = (edge == Edge::Open).then(Explored::default);
        (
            Patch {
                layout: self.layout,
                rows,
                slots,
                width,
                gaps,
                beyond,
                ..Patch::endless(tiling, edge)
            },
            self.labels,
        )
    }
}
