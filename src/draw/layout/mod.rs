//! Where the cells of a world lie on the page.

mod embedding;
mod graph;
mod isometry;
mod spot;
mod tiles;
mod unfolding;

pub(super) use graph::GraphLayout;
pub(super) use spot::Bounds;
pub(crate) use spot::Spot;
pub(super) use tiles::{MOST_OUTLINED, Tiles};
pub(crate) use unfolding::DiscPosition;
pub(super) use unfolding::Unfolding;

use super::view::{Border, View};
use crate::world::{CellId, SideOf};

/// The width of a typical cell, in the units of the page.
pub(super) const CELL: f64 = 8.0;

pub(super) trait Layout {
    fn centre(&self, cell: CellId) -> Spot;

    /// Clockwise. On a tiling, side n runs from corner n to the next.
    fn outline(&self, cell: CellId) -> Vec<Spot>;

    /// The two ends of a side, clockwise.
    fn ends(&self, side: SideOf) -> [Spot; 2];

    /// The middle of a side, which a path goes through.
    fn door(&self, side: SideOf) -> Spot {
        let [from, to] = self.ends(side);
        (from + to) * 0.5
    }

    fn border(&self, view: View, side: SideOf) -> Border {
        view.border(side)
    }

    /// The one of `cells` that `spot` lies in, and its outline.
    fn cell_at(&self, cells: &[CellId], spot: Spot) -> Option<(CellId, Vec<Spot>)> {
        let mut outlines = cells.iter().map(|&cell| (cell, self.outline(cell)));
        outlines.find(|(_, outline)| spot.lies_in(outline))
    }

    /// The width of `cell` in [`CELL`]s; 0 if it has no place.
    fn scale(&self, _cell: CellId) -> f64 {
        1.0
    }

    /// The radius of the Poincaré disc, in which sides are arcs.
    fn horizon(&self) -> Option<f64> {
        None
    }
}

/// What is on the page.
pub(super) struct Extent {
    pub frame: Bounds,
    /// The cells whose floor is drawn, in reading order.
    pub cells: Vec<CellId>,
    /// The world goes on past the frame.
    pub is_cropped: bool,
    /// There are too many cells in the frame to draw them, so it is all floor.
    pub is_sketch: bool,
}
