//! What the crate asks of a world beyond the public trait, which stays small because it is for good.

use super::{CellId, Labels, Lattice, Side, Tiling, World};

/// A cell of a tiling: which tile, in which period.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Place {
    pub x: i64,
    pub y: i64,
    pub tile: u32,
}

impl Place {
    /// Nothing where a coordinate would leave the range in which it can be negated.
    pub fn shifted(self, dx: i128, dy: i128) -> Option<Place> {
        let add = |a: i64, b: i128| i64::try_from(b.checked_add(a.into())?).ok().filter(|&sum| sum != i64::MIN);
        Some(Place { x: add(self.x, dx)?, y: add(self.y, dy)?, ..self })
    }
}

/// Ordered as it is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct RowCol {
    pub row: i64,
    pub col: i64,
}

/// A rectangle of periods, with both ends included.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Area {
    pub x: [i64; 2],
    pub y: [i64; 2],
}

impl Area {
    pub fn of(place: Place) -> Area {
        Area { x: [place.x; 2], y: [place.y; 2] }
    }

    pub fn with(self, Place { x, y, .. }: Place) -> Area {
        Area { x: [self.x[0].min(x), self.x[1].max(x)], y: [self.y[0].min(y), self.y[1].max(y)] }
    }
}

/// A world whose cells have small, dense numbers.
pub(crate) trait Terrain: World {
    fn labels(&self) -> &Labels;

    fn row_col(&self, cell: CellId) -> Option<RowCol>;

    fn at_row_col(&mut self, at: RowCol) -> Option<CellId>;

    fn place(&self, cell: CellId) -> Option<Place>;

    fn at_place(&mut self, place: Place) -> Option<CellId>;

    /// The mapped cells of one row, or of one column, in reading order.
    fn line(&self, row: Option<i64>, col: Option<i64>) -> Vec<CellId> {
        self.cells().into_iter().filter(|&cell| self.is_on_line(cell, row, col)).collect()
    }

    /// With neither a row nor a column, every cell is.
    fn is_on_line(&self, cell: CellId, row: Option<i64>, col: Option<i64>) -> bool {
        let fits = |at: RowCol| row.is_none_or(|row| row == at.row) && col.is_none_or(|col| col == at.col);
        row.or(col).is_none() || self.row_col(cell).is_some_and(fits)
    }

    /// The cells beyond the map that are `wanted`, in reading order if the world has one.
    fn beyond(&self, wanted: &dyn Fn(CellId) -> bool) -> Vec<CellId>;

    /// Whether `cell` is among [`World::cells`].
    fn is_mapped(&self, cell: CellId) -> bool;

    fn is_endless(&self) -> bool;

    /// The numbers below this belong to the map, its gaps included.
    fn mapped_numbers(&self) -> usize;

    fn most_sides(&self) -> u32;

    /// Whether the void behind this side is only the end of the coordinates.
    fn is_horizon(&self, _cell: CellId, _side: Side) -> bool {
        false
    }

    fn tiling(&self) -> Option<&Tiling> {
        None
    }

    /// A cursor on `cell`, if the world is a lattice with no map and no seam.
    fn lattice(&mut self, _cell: CellId) -> Option<Lattice<'_>> {
        None
    }

    /// Outside these areas, an endless tiling is the same in every period.
    fn irregular(&self) -> &[Area] {
        &[]
    }

    /// How many cells beyond the map have been given a number.
    fn explored(&self) -> usize {
        0
    }

    /// Takes back the numbers given since [`Terrain::explored`] was `keep`.
    fn forget(&mut self, _keep: usize) {}

    /// The memory that exploring has taken.
    fn bytes(&self) -> usize;
}
