//! Vector pictures of a scene. They are built as a list of figures, which become an SVG document or
//! are painted by the playground.

mod cells;
mod figures;
mod palette;
mod raster;
mod seams;
mod svg;
mod viewport;
mod walks;

pub(crate) use svg::{check_svg_name, svg};
pub(crate) use viewport::{Viewport, ViewportPicture, WorldLayout};

use super::layout::{CELL, Layout, Tiles, VisibleArea};
use super::view::View;
use crate::world::CellId;
use figures::FigureList;
use palette::Palette;

/// Cells of at least this many pixels are drawn individually, with their labels.
const MIN_OUTLINE_PIXELS: f64 = 10.0;
/// Markers on a large cell grow only up to this factor.
const MAX_MARKER_SCALE: f64 = 1.5;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Style {
    /// Squares, which can be merged into one rectangle for each run in a row.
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

/// Where a vector picture will be shown.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Medium {
    /// An SVG file, which is drawn once and may be enlarged by its reader.
    Document,
    /// A viewport, which is redrawn for each moment and zoom level.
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

    /// Draws what goes on top of the paths.
    fn overlays(&mut self) {
        self.walkers();
        self.labels();
    }

    fn is_legible(&self) -> bool {
        CELL / self.figures.pixel >= MIN_OUTLINE_PIXELS
    }

    /// The size of the markers on `cell`, relative to those on a typical cell.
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
