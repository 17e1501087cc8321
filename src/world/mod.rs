//! The shapes of worlds: which cells exist, and what lies behind their sides. This layer knows
//! nothing about the language.
//!
//! The rest of the crate sees a world through the `Topology` trait. `Board` implements it for
//! worlds that are defined in Walk, and `ExternalWorld` for implementations of the public `World`
//! trait.

mod board;
mod cell_log;
mod corners;
mod cube;
mod distance;
mod explored;
mod external;
mod graph;
mod grid;
mod labels;
mod maze;
mod patch;
mod regular;
mod seam_direction;
mod sparse_map;
mod tiling;
mod topology;

pub(crate) use board::{Board, SideOf};
pub(crate) use cell_log::CellLog;
pub(crate) use corners::{diagonal, touching};
pub(crate) use cube::NetError;
pub(crate) use distance::Distances;
pub(crate) use explored::{PAGE_SIZE, PAGE_WIDTH, page_slot, slot_offset};
pub(crate) use external::ExternalWorld;
pub(crate) use graph::{Graph, MissingReverseEdge, Node};
pub(crate) use grid::Grid;
pub(crate) use labels::{Label, Labels};
pub(crate) use maze::{Maze, MazeError, Snippet};
pub(crate) use patch::{Edge, MAX_CELLS, MapBuilder, MapError, Patch, RowLayout};
pub(crate) use regular::{Curvature, MAX_ORDER, Regular};
pub(crate) use seam_direction::runs_rightwards;
pub(crate) use sparse_map::SparseMap;
pub(crate) use tiling::{COMPASS, MAX_COORDINATE, Point, Tiling, TilingError};
pub(crate) use topology::{Area, Line, Place, RowCol, Topology, mapped_cells};

/// A cell of a [`World`]. Each world decides what the number means.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct CellId(pub u32);

/// A side of a cell. Sides are numbered clockwise from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Side(pub u32);

/// What lies behind a side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Crossing {
    /// Another cell, or the same one.
    Neighbour {
        /// The cell entered.
        cell: CellId,
        /// The side that it is entered by. Crossing that side must lead back.
        side: Side,
        /// Whether the seam swaps left and right.
        mirrored: bool,
    },
    /// The walker bumps and stays.
    Wall,
    /// The walker falls and the walk ends.
    Void,
}

/// A set of cells to walk on. Only [`sides`](World::sides) and [`cross`](World::cross) are
/// required.
///
/// Results are cached, so a method must always return the same result for the same arguments.
pub trait World {
    /// How many sides `cell` has: at least one.
    fn sides(&self, cell: CellId) -> u32;

    /// What lies behind `side` of `cell`. An infinite world can create its cells here.
    fn cross(&mut self, cell: CellId, side: Side) -> Crossing;

    /// Where a walk begins, and the side that it faces.
    fn start(&self) -> (CellId, Side) {
        (CellId(0), Side(0))
    }

    /// What `cell` adds to the trail.
    fn label(&self, _cell: CellId) -> &str {
        ""
    }

    /// The `x` and `y` of `cell`.
    fn position(&self, _cell: CellId) -> Option<(i64, i64)> {
        None
    }

    /// The compass name of a side, such as `"north"` or `"southwest"`.
    fn heading(&self, _cell: CellId, _side: Side) -> Option<&'static str> {
        None
    }

    /// Every cell in reading order, if the world is finite. Scripts need it for `cells` and `find`.
    fn cells(&self) -> Vec<CellId> {
        Vec::new()
    }
}

impl CellId {
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

impl Side {
    /// The opposite side in a cell with this many sides. With an odd number of sides, it is the
    /// same side.
    pub(crate) fn flipped(self, sides: u32) -> Side {
        match sides / 2 {
            _ if sides % 2 == 1 => self,
            half if self.0 < half => Side(self.0 + half),
            half => Side(self.0 - half),
        }
    }
}
