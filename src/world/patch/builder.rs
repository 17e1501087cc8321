//! Builds the `Patch` and the labels for a `map` setting.

use super::{Edge, MAX_CELLS, MAX_SLOTS, MapError, Patch, Row, RowLayout, Rows};
use crate::world::explored::ExploredCells;
use crate::world::{CellId, Label, Labels, Tiling};

/// Accepts the cells of a map in reading order.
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

    pub fn add(&mut self, row: usize, col: usize, label: &str) -> Result<(), MapError> {
        if let RowLayout::Spaced(parity) = &mut self.layout {
            let own = ((row + col) % 2) as i64;
            if self.cells > 0 && own != *parity {
                return Err(MapError::OffGrid);
            }
            *parity = own;
        }
        self.cells += 1;
        if self.cells > MAX_CELLS || row >= MAX_CELLS {
            return Err(MapError::TooLarge);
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
        if self.gaps.len() + skipped >= MAX_SLOTS {
            return Err(MapError::TooLarge);
        }
        current.len += skipped as u32 + 1;
        for label in std::iter::repeat_n("", skipped).chain([label]) {
            self.gaps.push(label.is_empty());
            self.labels.push(label);
        }
        Ok(())
    }

    /// The fast path: adds a whole row of ASCII squares without gaps. Returns false if the row does
    /// not qualify.
    pub fn try_add_ascii_row(&mut self, row: usize, labels: &[u8]) -> bool {
        let is_plain = labels
            .iter()
            .fold(true, |all, code| all & code.is_ascii_graphic());
        let fits =
            self.cells + labels.len() <= MAX_CELLS && self.gaps.len() + labels.len() < MAX_SLOTS;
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

    /// Whether a cell is allowed at this position.
    fn is_on_grid(&self, row: usize, col: usize) -> bool {
        match self.layout {
            RowLayout::Spaced(parity) => ((row + col) % 2) as i64 == parity,
            RowLayout::Direct | RowLayout::Staggered => true,
        }
    }

    /// The id of the cell or gap at this position, or `None` before or after the cells of its row.
    fn slot(&self, row: usize, col: usize) -> Option<CellId> {
        let row = self.rows.get(row)?;
        let offset = (col as u32)
            .checked_sub(row.col)
            .filter(|&offset| offset < row.len)?;
        Some(CellId(row.first + offset))
    }

    fn cell(&self, row: usize, col: usize) -> Option<CellId> {
        self.slot(row, col).filter(|slot| !self.gaps[slot.index()])
    }

    /// The length of a row, up to its last cell.
    pub fn length_of(&self, row: usize) -> usize {
        let Row { col, len, .. } = self.rows[row];
        if len > 0 { (col + len) as usize } else { 0 }
    }

    /// The first of the longest rows, and its length.
    pub fn longest_row(&self) -> (usize, usize) {
        let rows = (0..self.rows.len())
            .rev()
            .map(|row| (row, self.length_of(row)));
        rows.max_by_key(|&(_, length)| length).unwrap_or_default()
    }

    /// The row and column of the first cell that is missing from the map's rectangle.
    pub fn first_gap(&self) -> Option<(usize, usize)> {
        let (_, width) = self.longest_row();
        if self.cells == width.saturating_mul(self.rows.len()) {
            return None;
        }
        let mut places = (0..self.rows.len()).flat_map(|row| (0..width).map(move |col| (row, col)));
        places.find(|&(row, col)| self.is_on_grid(row, col) && self.cell(row, col).is_none())
    }

    /// Makes the map a rectangle by adding cells labelled `floor`.
    pub fn fill_floor(&mut self, width: u32, height: usize, floor: &str) {
        if self.cells < width as usize * height {
            self.pad(width, height, Some(floor));
        }
    }

    /// Pads each row to `width`, with `floor` cells or else with gaps.
    fn pad(&mut self, width: u32, height: usize, floor: Option<&str>) {
        // The labels keep their ids.
        let mut labels = self.labels.without_cells();
        let floor = floor.map(|floor| labels.intern(floor));
        let (mut rows, mut gaps) = (Vec::new(), Vec::new());
        for row in 0..height {
            rows.push(Row {
                first: gaps.len() as u32,
                col: 0,
                len: width,
            });
            for col in 0..width as usize {
                let drawn = self.cell(row, col).map(|cell| self.labels.of(cell));
                let label = drawn.or(floor.filter(|_| self.is_on_grid(row, col)));
                match label {
                    Some(label) => labels.push_label(label),
                    None if self.slot(row, col).is_some() => labels.push_label(Label::NONE),
                    None => labels.push_padding(),
                }
                gaps.push(label.is_none());
            }
        }
        self.cells = gaps.iter().filter(|&&is_gap| !is_gap).count();
        (self.rows, self.labels, self.gaps) = (rows, labels, gaps);
    }

    fn is_rectangular(&self, width: u32) -> bool {
        self.rows.iter().all(|row| row.col == 0 && row.len == width)
    }

    pub fn finish(mut self, tiling: Tiling, edge: Edge) -> (Patch, Labels) {
        let width = self.longest_row().1 as u32;
        // A rectangle of squares has a fast path for steps, which is worth up to twice as many ids.
        let is_compact =
            (width as usize).saturating_mul(self.rows.len()) <= MAX_CELLS.min(2 * self.gaps.len());
        if tiling.is_squares() && is_compact && !self.is_rectangular(width) {
            self.pad(width, self.rows.len(), None);
        }
        let rows = if self.is_rectangular(width) {
            Rows::Rectangular {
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
        let explored = (edge == Edge::Open).then(ExploredCells::default);
        (
            Patch {
                layout: self.layout,
                rows,
                slots,
                width,
                gaps,
                explored,
                ..Patch::infinite(tiling, edge)
            },
            self.labels,
        )
    }
}
