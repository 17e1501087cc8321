//! The `Topology` trait, through which the rest of the crate sees a world. The public `World` trait
//! is smaller, because it can never change.

use super::{CellId, Crossing, Grid, Regular, Side, Tiling};
use std::cmp::Ordering;
use std::ops::Deref;

/// The coordinates of a cell in a periodic tiling: a period, and a tile within it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Place {
    pub x: i64,
    pub y: i64,
    pub tile: u32,
}

impl Place {
    /// Returns `None` if a coordinate would overflow, or could no longer be negated.
    pub fn shifted(self, dx: i128, dy: i128) -> Option<Place> {
        let add = |a: i64, b: i128| {
            i64::try_from(b.checked_add(a.into())?)
                .ok()
                .filter(|&sum| sum != i64::MIN)
        };
        Some(Place {
            x: add(self.x, dx)?,
            y: add(self.y, dy)?,
            ..self
        })
    }
}

/// A row and a column, ordered in reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct RowCol {
    pub row: i64,
    pub col: i64,
}

/// A row or a column, by its number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Line {
    Row(i64),
    Column(i64),
}

impl Line {
    pub fn contains(self, at: RowCol) -> bool {
        self == Line::Row(at.row) || self == Line::Column(at.col)
    }
}

/// A rectangle of periods, with both ends included.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Area {
    pub x: [i64; 2],
    pub y: [i64; 2],
}

impl Area {
    pub fn of(place: Place) -> Area {
        Area {
            x: [place.x; 2],
            y: [place.y; 2],
        }
    }

    pub fn with(self, place: Place) -> Area {
        self.union(Area::of(place))
    }

    /// The smallest area that contains both.
    pub fn union(self, Area { x, y }: Area) -> Area {
        Area {
            x: [self.x[0].min(x[0]), self.x[1].max(x[1])],
            y: [self.y[0].min(y[0]), self.y[1].max(y[1])],
        }
    }
}

/// The fixed structure of a world, with small, dense cell ids. Its results never change: `&mut`
/// only lets an infinite world assign ids to cells as they are reached.
pub(crate) trait Topology {
    fn sides(&self, cell: CellId) -> u32;

    fn cross(&mut self, cell: CellId, side: Side) -> Crossing;

    /// Like [`Topology::cross`], but ignores thin walls.
    fn cross_unwalled(&mut self, cell: CellId, side: Side) -> Crossing {
        self.cross(cell, side)
    }

    fn has_thin_walls(&self) -> bool {
        false
    }

    /// Whether this side is one-way: it need not lead back, and a walker that crosses it arrives
    /// facing side 0.
    fn is_one_way(&self, _cell: CellId, _side: Side) -> bool {
        false
    }

    /// Whether every crossing is known to have a way back.
    fn is_symmetric(&self) -> bool {
        false
    }

    fn heading(&self, cell: CellId, side: Side) -> Option<&'static str>;

    fn side_named(&self, cell: CellId, name: &str) -> Option<Side> {
        (0..self.sides(cell))
            .map(Side)
            .find(|&side| self.heading(cell, side) == Some(name))
    }

    /// The label of a cell, in a world that reveals labels only as cells are reached.
    fn lazy_label(&self, _cell: CellId) -> Option<&str> {
        None
    }

    fn row_col(&self, cell: CellId) -> Option<RowCol>;

    fn at_row_col(&mut self, at: RowCol) -> Option<CellId>;

    fn place(&self, cell: CellId) -> Option<Place>;

    fn at_place(&mut self, place: Place) -> Option<CellId>;

    /// The ids below this belong to the map, including its gaps. Higher ids are cells outside it.
    fn map_id_count(&self) -> usize;

    fn is_mapped(&self, cell: CellId) -> bool;

    fn is_infinite(&self) -> bool;

    /// The mapped cells, in reading order.
    fn cells(&self) -> Vec<CellId> {
        mapped_cells(self).collect()
    }

    /// The mapped cells of one line, in reading order.
    fn line(&self, line: Line) -> Vec<CellId>;

    /// The row and the column just past the map.
    fn far_corner(&self) -> Option<RowCol>;

    /// Compares cells in the order of the built-in `cells`.
    fn compare(&self, a: CellId, b: CellId) -> Ordering;

    fn sort(&self, cells: &mut Vec<CellId>) {
        cells.sort_unstable_by(|&a, &b| self.compare(a, b));
    }

    fn max_sides(&self) -> u32;

    /// Whether the void behind this side is only where the coordinates overflow.
    fn is_coordinate_limit(&self, _cell: CellId, _side: Side) -> bool {
        false
    }

    fn tiling(&self) -> Option<&Tiling> {
        None
    }

    fn regular(&self) -> Option<&Regular> {
        None
    }

    /// The most cells that can meet at a corner, or 0 if cells have no corners.
    fn max_cells_at_corner(&self) -> usize;

    /// The distance between two cells, ignoring walls, if it can be computed without searching the
    /// whole world and within `room` bytes.
    fn direct_distance(&mut self, _a: CellId, _b: CellId, _room: usize) -> Option<u128> {
        None
    }

    fn grid(&self) -> Option<Grid> {
        None
    }

    /// Outside these areas, an infinite tiling is the same in every period.
    fn irregular(&self) -> &[Area] {
        &[]
    }

    /// How many cells outside the map have been given an id.
    fn explored(&self) -> usize {
        0
    }

    /// Frees the ids that were assigned since [`Topology::explored`] returned `keep`.
    fn truncate_explored(&mut self, _keep: usize) {}

    fn bytes(&self) -> usize;
}

/// Like [`Topology::cells`], but lazy, for callers that may stop early on a large map.
pub(crate) fn mapped_cells(topology: impl Deref<Target: Topology>) -> impl Iterator<Item = CellId> {
    let ids = (0..topology.map_id_count() as u32).map(CellId);
    ids.filter(move |&cell| topology.is_mapped(cell))
}
