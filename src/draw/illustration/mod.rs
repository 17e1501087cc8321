//! A scene as figures: for an SVG document, or for a window that follows a run.

mod atlas;
mod cells;
mod palette;
mod pen;
mod raster;
mod seams;
mod sheet;
mod svg;
mod walks;
mod window;

pub(crate) use atlas::Atlas;
pub(crate) use svg::svg;
pub(crate) use window::Viewport;

use super::layout::{CELL, Extent, Layout, Tiles};
use super::view::View;
use crate::world::CellId;
use palette::Palette;
use sheet::Sheet;

/// Cells of at least so many pixels are drawn one by one, with what is written on them.
const LEGIBLE: f64 = 10.0;
/// Signs on a large cell grow only so far.
const LARGEST_SCALE: f64 = 1.5;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Style {
    /// Neighbours in a row can be filled as one rectangle.
    Squares,
    Outlines,
    Graph,
}

impl Style {
    fn of(tiles: &Tiles) -> Style {
        if tiles.are_squares {
            Style::Squares
        } else {
            Style::Outlines
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Medium {
    /// It is drawn once, and its reader may enlarge it.
    Document,
    /// It is drawn anew for each moment and each zoom.
    Window,
}

struct Illustration<'d> {
    page: Sheet,
    view: View<'d>,
    layout: &'d dyn Layout,
    extent: &'d Extent,
    style: Style,
    palette: &'static Palette,
    medium: Medium,
}

impl Illustration<'_> {
    fn cells(&mut self) {
        self.floor();
        self.shades();
        self.marks_and_walls();
    }

    /// What is drawn over the paths.
    fn signs(&mut self) {
        self.walkers();
        self.labels();
    }

    fn is_legible(&self) -> bool {
        CELL / self.page.pixel >= LEGIBLE
    }

    /// How large the signs on `cell` are, beside those on a typical one.
    fn scale(&self, cell: CellId) -> f64 {
        self.layout.scale(cell).min(LARGEST_SCALE)
    }

    fn is_seen(&self, cell: CellId) -> bool {
        self.layout.scale(cell) > 0.0
            && self
                .extent
                .frame
                .grown(2.0 * CELL)
                .holds(self.layout.centre(cell))
    }
}
