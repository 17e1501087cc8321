//! Layouts: where the cells of a world lie on the page. Vector and text pictures share them.

mod graph;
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

/// The width of a typical cell, in page units.
pub(super) const CELL: f64 = 8.0;

pub(super) trait Layout {
    fn centre(&self, cell: CellId) -> Vec2;

    /// The corners, clockwise. On a tiling, side n runs from corner n to the next.
    fn outline(&self, cell: CellId) -> Vec<Vec2>;

    /// The two ends of a side, clockwise.
    fn ends(&self, side: SideOf) -> [Vec2; 2];

    /// The midpoint of a side, which a path goes through.
    fn side_midpoint(&self, side: SideOf) -> Vec2 {
        let [from, to] = self.ends(side);
        (from + to) * 0.5
    }

    /// The unit vector from the centre of a cell towards one of its sides.
    fn direction(&self, side: SideOf) -> Vec2 {
        (self.side_midpoint(side) - self.centre(side.0)).unit()
    }

    fn border(&self, view: View, side: SideOf) -> Border {
        view.border(side)
    }

    /// The one of `cells` that contains `point`, and its outline.
    fn cell_at(&self, cells: &[CellId], point: Vec2) -> Option<(CellId, Vec<Vec2>)> {
        let mut outlines = cells.iter().map(|&cell| (cell, self.outline(cell)));
        outlines.find(|(_, outline)| point.is_inside(outline))
    }

    /// The width of `cell` in [`CELL`]s, or 0 if it is not laid out.
    fn scale(&self, _cell: CellId) -> f64 {
        1.0
    }

    /// The radius of the Poincaré disc, if the layout is one. Sides are then arcs.
    fn disc_radius(&self) -> Option<f64> {
        None
    }
}

/// The part of a world that is on the page.
pub(super) struct VisibleArea {
    pub frame: Bounds,
    /// The cells whose floor is drawn, in reading order.
    pub cells: Vec<CellId>,
    /// Whether the world continues past the frame.
    pub is_cropped: bool,
    /// Whether the frame has too many cells to draw individually, so that it is filled as floor.
    pub is_floor_only: bool,
}
