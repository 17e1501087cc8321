//! Where the cells of a world lie on the page.

use super::pen::{Frame, Spot};
use crate::world::{CellId, SideOf};

/// The width of a typical cell, in the units of the page.
pub(super) const CELL: f64 = 8.0;

pub(super) trait Layout {
    fn centre(&self, cell: CellId) -> Spot;

    /// Clockwise. On a tiling, side n runs from corner n to the next.
    fn outline(&self, cell: CellId) -> Vec<Spot>;

    /// The two ends of a side, clockwise. A path goes through the middle of it.
    fn ends(&self, side: SideOf) -> [Spot; 2];

    fn door(&self, side: SideOf) -> Spot {
        let [from, to] = self.ends(side);
        (from + to) * 0.5
    }
}

/// What is on the page.
pub(super) struct Extent {
    pub frame: Frame,
    /// The cells whose floor is drawn, in reading order.
    pub cells: Vec<CellId>,
    /// The world goes on past the frame.
    pub is_cropped: bool,
    /// There are too many cells in the frame to draw them, so it is all floor.
    pub is_sketch: bool,
}
