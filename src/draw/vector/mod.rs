//! A scene as figures: for an SVG document, or for a window that follows a run.

mod cells;
mod figures;
mod palette;
mod pen;
mod raster;
mod seams;
mod svg;
mod viewport;
mod walks;
mod world_layout;

pub(crate) use svg::svg;
pub(crate) use viewport::Viewport;
pub(crate) use world_layout::WorldLayout;

use super::layout::{CELL, Layout, Tiles, VisibleArea};
use super::view::View;
use crate::world::CellId;
use figures::FigureList;
use palette::Palette;

/// Cells of at least so many pixels are drawn one by one, with what is written on them.
const MIN_OUTLINE_PIXELS: f64 = 10.0;
/// Signs on a large cell grow only so far.
const MAX_MARKER_SCALE: f64 = 1.5;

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
    figures: FigureList,
    view: View<'d>,
    layout: &'d dyn Layout,
    extent: &'d VisibleArea,
    style: Style,
    palette: &'static Palette,
    medium: Medium,
}

impl Illustration<'_> {
    fn cells(&mut self) {
        self.floor();
        self.search_costs();
        self.marks_and_walls();
    }

    /// What is drawn over the paths.
    fn overlays(&mut self) {
        self.walkers();
        self.labels();
    }

    fn is_legible(&self) -> bool {
        CELL / self.figures.pixel >= MIN_OUTLINE_PIXELS
    }

    /// How large the signs on `cell` are, beside those on a typical one.
    fn scale(&self, cell: CellId) -> f64 {
        self.layout.scale(cell).min(MAX_MARKER_SCALE)
    }

    fn is_visible(&self, cell: CellId) -> bool {
        self.layout.scale(cell) > 0.0
            && self
                .extent
                .frame
                .grown(2.0 * CELL)
                .contains(self.layout.centre(cell))
    }
}
