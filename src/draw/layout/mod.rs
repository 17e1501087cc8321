//! Where the cells of a world lie on the page.

mod embedding;
mod graph;
mod isometry;
mod tiles;
mod unfolding;
mod vec2;

pub(super) use graph::GraphLayout;
pub(super) use tiles::{MAX_OUTLINED, Tiles};
pub(crate) use unfolding::DiscPosition;
pub(super) use unfolding::Unfolding;
pub(super) use vec2::Bounds;
pub(crate) use vec2::Vec2;

use super::view::{Border, View};
use crate::world::{CellId, SideOf};

/// The width of a typical cell, in the units of the page.
pub(super) const CELL: f64 = 8.0;

pub(super) trait Layout {
    fn centre(&self, cell: CellId) -> Vec2;

    /// Clockwise. On a tiling, side n runs from corner n to the next.
    fn outline(&self, cell: CellId) -> Vec<Vec2>;

    /// The two ends of a side, clockwise.
    fn ends(&self, side: SideOf) -> [Vec2; 2];

    /// The middle of a side, which a path goes through.
    fn side_midpoint(&self, side: SideOf) -> Vec2 {
        let [from, to] = self.ends(side);
        (from + to) * 0.5
    }

    fn border(&self, view: View, side: SideOf) -> Border {
        view.border(side)
    }

    /// The one of `cells` that `spot` lies in, and its outline.
    fn cell_at(&self, cells: &[CellId], point: Vec2) -> Option<(CellId, Vec<Vec2>)> {
        let mut outlines = cells.iter().map(|&cell| (cell, self.outline(cell)));
        outlines.find(|(_, outline)| point.lies_in(outline))
    }

    /// The width of `cell` in [`CELL`]s; 0 if it has no place.
    fn scale(&self, _cell: CellId) -> f64 {
        1.0
    }

    /// The radius of the Poincaré disc, in which sides are arcs.
    fn disc_radius(&self) -> Option<f64> {
        None
    }
}

/// What is on the page.
pub(super) struct VisibleArea {
    pub frame: Bounds,
    /// The cells whose floor is drawn, in reading order.
    pub cells: Vec<CellId>,
    /// The world goes on past the frame.
    pub is_cropped: bool,
    /// There are too many cells in the frame to draw them, so it is all floor.
    pub is_sketch: bool,
}
