//! A region of a periodic tiling: a map, a blank rectangle or the whole infinite tiling.

use super::explored::ExploredCells;
use super::{Area, CellId, Crossing, Grid, Label, Labels, Place, RowCol, Side, Tiling};
use rustc_hash::FxHashMap;

pub(crate) const MAX_CELLS: usize = 16_000_000;
/// Gaps inside rows also use ids, so they need a limit of their own.
pub(super) const MAX_SLOTS: usize = 4 * MAX_CELLS;

/// What lies past the edge of a map.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Edge {
    #[default]
    Fall,
    Block,
    Open,
    Wrap,
    Cube,
}

/// How rows and columns correspond to the tiling.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum RowLayout {
    /// A row is a row of periods, with a column for each tile.
    Direct,
    /// Hexagons as they are drawn in text, two columns apart. The sum of a cell's row and column
    /// has this parity.
    Spaced(i64),
    /// Hexagons in a rectangle, with odd rows half a cell to the right.
    Staggered,
}

/// One row of a map. Its cells and gaps have consecutive ids.
#[derive(Clone, Copy)]
struct Row {
    first: u32,
    col: u32,
    len: u32,
}

enum Rows {
    Rectangular { width: u32, height: u32 },
    Ragged(Vec<Row>),
}

pub(crate) struct Patch {
    pub(super) tiling: Tiling,
    layout: RowLayout,
    rows: Rows,
    pub(super) slots: u32,
    /// The width of the longest row.
    pub(super) width: u32,
    /// Whether each id is a gap. Empty if there are no gaps.
    gaps: Vec<bool>,
    pub(super) edge: Edge,
    /// The cells outside the map, if the patch is infinite.
    pub(super) explored: Option<ExploredCells>,
    wrapped: FxHashMap<(CellId, Side), Crossing>,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum MapError {
    TooLarge,
    /// A hexagon is in a column between those of its row.
    OffGrid,
}

impl Patch {
    pub fn infinite(tiling: Tiling, edge: Edge) -> Patch {
        let rows = Rows::Rectangular {
            width: 0,
            height: 0,
        };
        let explored = Some(ExploredCells::default());
        Patch {
            tiling,
            layout: RowLayout::Direct,
            rows,
            slots: 0,
            width: 0,
            gaps: Vec::new(),
            edge,
            explored,
            wrapped: FxHashMap::default(),
        }
    }

    /// A rectangle of periods, or `None` if it has too many cells.
    pub fn rectangle(tiling: Tiling, width: u64, height: u64, edge: Edge) -> Option<Patch> {
        let width = width.checked_mul(tiling.tiles().into())?;
        let slots = width
            .checked_mul(height)
            .filter(|&cells| cells <= MAX_CELLS as u64)? as u32;
        let layout = if tiling.is_hexagons() {
            RowLayout::Staggered
        } else {
            RowLayout::Direct
        };
        let rows = Rows::Rectangular {
            width: width as u32,
            height: height as u32,
        };
        let explored = (edge == Edge::Open).then(ExploredCells::default);
        Some(Patch {
            layout,
            rows,
            slots,
            width: width as u32,
            explored,
            ..Patch::infinite(tiling, edge)
        })
    }

    pub(super) fn height(&self) -> i64 {
        match &self.rows {
            Rows::Rectangular { height, .. } => i64::from(*height),
            Rows::Ragged(rows) => rows.len() as i64,
        }
    }

    fn row(&self, row: i64) -> Option<Row> {
        let row = u32::try_from(row).ok()?;
        match self.rows {
            Rows::Rectangular { width, height } => (row < height).then(|| Row {
                first: row * width,
                col: 0,
                len: width,
            }),
            Rows::Ragged(ref rows) => rows.get(row as usize).copied(),
        }
    }

    pub(super) fn is_mapped(&self, cell: CellId) -> bool {
        cell.0 < self.slots && self.gaps.get(cell.index()) != Some(&true)
    }

    pub(super) fn cells(&self) -> impl Iterator<Item = CellId> {
        (0..self.slots)
            .map(CellId)
            .filter(|&cell| self.is_mapped(cell))
    }

    pub(super) fn cells_of_row(&self, row: i64) -> impl DoubleEndedIterator<Item = CellId> {
        let slots = self
            .row(row)
            .map_or(0..0, |row| row.first..row.first + row.len);
        slots.map(CellId).filter(|&cell| self.is_mapped(cell))
    }

    pub(super) fn mapped(&self, at: RowCol) -> Option<CellId> {
        let row = self.row(at.row)?;
        let offset = u32::try_from(at.col)
            .ok()?
            .checked_sub(row.col)
            .filter(|&offset| offset < row.len)?;
        Some(CellId(row.first + offset)).filter(|&cell| self.is_mapped(cell))
    }

    pub(super) fn row_col(&self, cell: CellId) -> Option<RowCol> {
        let (row, col) = match &self.rows {
            _ if cell.0 >= self.slots => return self.row_col_of(self.place(cell)?),
            Rows::Rectangular { width, .. } => (cell.0 / width, cell.0 % width),
            Rows::Ragged(rows) => {
                let row = rows.partition_point(|row| row.first <= cell.0) - 1;
                (row as u32, rows[row].col + cell.0 - rows[row].first)
            }
        };
        Some(RowCol {
            row: row.into(),
            col: col.into(),
        })
    }

    pub(super) fn place(&self, cell: CellId) -> Option<Place> {
        match cell.0.checked_sub(self.slots) {
            Some(number) => self.explored.as_ref()?.place(number),
            None => self.place_of(self.row_col(cell)?),
        }
    }

    pub(super) fn tile(&self, cell: CellId) -> u32 {
        if self.tiling.tiles() == 1 {
            0
        } else {
            self.place(cell).map_or(0, |place| place.tile)
        }
    }

    pub(super) fn place_of(&self, RowCol { row, col }: RowCol) -> Option<Place> {
        let tiles = i64::from(self.tiling.tiles());
        let (x, tile) = match self.layout {
            RowLayout::Direct if tiles == 1 => (col, 0),
            RowLayout::Direct => (col.div_euclid(tiles), col.rem_euclid(tiles)),
            RowLayout::Spaced(parity) => (
                col.checked_add(row)?
                    .checked_sub(parity)
                    .filter(|twice| twice % 2 == 0)?
                    / 2,
                0,
            ),
            RowLayout::Staggered => (col.checked_add(row.checked_add(1)? >> 1)?, 0),
        };
        Some(Place {
            x,
            y: row.checked_neg()?,
            tile: tile as u32,
        })
    }

    fn row_col_of(&self, Place { x, y, tile }: Place) -> Option<RowCol> {
        let row = y.checked_neg()?;
        let col = match self.layout {
            RowLayout::Direct => x
                .checked_mul(self.tiling.tiles().into())?
                .checked_add(tile.into())?,
            RowLayout::Spaced(parity) => x.checked_mul(2)?.checked_add(y)?.checked_add(parity)?,
            RowLayout::Staggered => x.checked_sub(row.checked_add(1)? >> 1)?,
        };
        Some(RowCol { row, col })
    }

    pub(super) fn at_place(&mut self, place: Place) -> Option<CellId> {
        let mapped = if self.slots == 0 {
            None
        } else {
            self.row_col_of(place).and_then(|at| self.mapped(at))
        };
        if mapped.is_some() {
            return mapped;
        }
        Some(CellId(
            self.slots + self.explored.as_mut()?.id_of(place.shifted(0, 0)?)?,
        ))
    }

    /// The bounding box of the map.
    pub(super) fn area(&self) -> Option<Area> {
        let ends = (0..self.height()).flat_map(|row| {
            let mut cells = self.cells_of_row(row);
            [cells.next(), cells.next_back()]
        });
        let mut places = ends.flatten().filter_map(|cell| self.place(cell));
        let first = Area::of(places.next()?);
        Some(places.fold(first, Area::with))
    }

    pub(super) fn grid(&self) -> Option<Grid> {
        let Rows::Rectangular {
            width: width @ 1..,
            height,
        } = self.rows
        else {
            return None;
        };
        if !self.tiling.is_squares() {
            return None;
        }
        let mut grid = Grid::new(width, height);
        grid.exclude_gaps(&self.gaps);
        Some(grid)
    }

    /// The distance in steps on squares or hexagons, ignoring gaps.
    pub(super) fn distance(&self, a: CellId, b: CellId) -> Option<u128> {
        let (a, b) = (self.place(a)?, self.place(b)?);
        let (dx, dy) = (
            i128::from(a.x) - i128::from(b.x),
            i128::from(a.y) - i128::from(b.y),
        );
        let [across, down, slanted] = [dx, dy, dx + dy].map(i128::unsigned_abs);
        if self.edge == Edge::Wrap {
            let is_torus = self.tiling.is_squares()
                && matches!(self.rows, Rows::Rectangular { .. })
                && self.gaps.is_empty();
            let shorter = |steps: u128, period: u128| steps.min(period - steps);
            is_torus
                .then(|| shorter(across, self.width.into()) + shorter(down, self.height() as u128))
        } else if self.tiling.is_squares() {
            Some(across + down)
        } else {
            self.tiling
                .is_hexagons()
                .then(|| across.max(down).max(slanted))
        }
    }

    pub(super) fn bytes(&self) -> usize {
        let rows = if let Rows::Ragged(rows) = &self.rows {
            size_of_val(&rows[..])
        } else {
            0
        };
        let wrapped = self.wrapped.capacity() * size_of::<((CellId, Side), Crossing)>();
        rows + wrapped + self.gaps.len() + self.explored.as_ref().map_or(0, ExploredCells::bytes)
    }

    /// The cell that touches `side` in the plane, ignoring the edge setting.
    fn adjacent(&mut self, cell: CellId, side: Side) -> Option<(CellId, Side)> {
        let (place, side) = self.tiling.neighbour(self.place(cell)?, side)?;
        Some((self.at_place(place)?, side))
    }

    pub(super) fn cross(&mut self, cell: CellId, side: Side) -> Crossing {
        match (self.adjacent(cell, side), self.edge) {
            (Some((cell, side)), _) => Crossing::Neighbour {
                cell,
                side,
                mirrored: false,
            },
            (None, Edge::Block) => Crossing::Wall,
            (None, Edge::Wrap) => self.wrapped.get(&(cell, side)).copied().unwrap_or_else(|| {
                let far = self.far_end(cell, side);
                let crossing = far.map_or(Crossing::Void, |(cell, side)| Crossing::Neighbour {
                    cell,
                    side,
                    mirrored: false,
                });
                *self.wrapped.entry((cell, side)).or_insert(crossing)
            }),
            (None, Edge::Fall | Edge::Open | Edge::Cube) => Crossing::Void,
        }
    }

    /// Where a step off the edge arrives under `edge wrap`.
    fn far_end(&mut self, mut cell: CellId, side: Side) -> Option<(CellId, Side)> {
        if self.tiling.is_squares() || self.tiling.is_hexagons() {
            let backwards = side.flipped(self.tiling.sides(0));
            while let Some((previous, _)) = self.adjacent(cell, backwards) {
                cell = previous;
            }
            return Some((cell, backwards));
        }
        // Other tilings have no straight lines of cells, so they wrap by whole periods.
        let (place, side) = self.tiling.neighbour(self.place(cell)?, side)?;
        let at = self.row_col_of(place)?;
        let width = self.row(0)?.len.into();
        Some((
            self.mapped(RowCol {
                row: at.row.rem_euclid(self.height()),
                col: at.col.rem_euclid(width),
            })?,
            side,
        ))
    }
}

/// Builds the `Patch` and the labels for a `map` setting, from its cells in reading order.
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
