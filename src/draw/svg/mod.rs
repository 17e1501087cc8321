//! A scene as an SVG document.

mod cells;
mod page;
mod pen;
mod seams;
mod walks;

use super::layout::{CELL, Extent, GraphLayout, Layout, Tiles, Unfolding};
use super::view::{Survey, View};
use crate::walker::Scene;
use crate::world::CellId;
use page::Sheet;

/// Labels are written on cells of at least so many pixels.
const LEGIBLE: f64 = 10.0;
/// Signs on a large cell grow only so far.
const LARGEST_SCALE: f64 = 1.5;
/// What it takes to draw a cell, and to work out the sign of a seam.
const CELL_BYTES: usize = 512;
const SEAM_BYTES: usize = 8192;
/// Even a run that used up its memory gets a small picture.
const LEAST_ROOM: usize = 1 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Style {
    /// Neighbours in a row can be filled as one rectangle.
    Squares,
    Outlines,
    Graph,
}

struct Illustration<'d> {
    page: Sheet,
    view: View<'d>,
    layout: &'d dyn Layout,
    extent: Extent,
    style: Style,
}

/// With less than `room` bytes for all of the world, it draws the surroundings of the walk.
/// Nothing if even that does not fit.
pub(crate) fn svg(scene: &Scene, room: usize) -> Option<String> {
    let (view, room) = (&Survey::new(scene), room.max(LEAST_ROOM));
    let most_cells = room / CELL_BYTES;
    if let Some(tiles) = Tiles::new(view) {
        let style = if tiles.are_squares {
            Style::Squares
        } else {
            Style::Outlines
        };
        return Illustration::new(view, &tiles, tiles.extent(most_cells), style).finish(room);
    }
    if let Some(unfolding) = Unfolding::round_walk(view) {
        return Illustration::new(view, &unfolding, unfolding.extent(), Style::Outlines)
            .finish(room);
    }
    let cells = view.terrain().mapped_numbers();
    let graph = (cells <= most_cells).then(|| GraphLayout::new(view))?;
    Illustration::new(view, &graph, graph.extent(), Style::Graph).finish(room)
}

impl<'d> Illustration<'d> {
    fn new(
        view: View<'d>,
        layout: &'d dyn Layout,
        mut extent: Extent,
        style: Style,
    ) -> Illustration<'d> {
        let pixel = Sheet::pixel_for(extent.frame);
        let for_signs = if extent.is_cropped { 0.0 } else { 0.65 * CELL };
        let for_small_cells = if pixel > CELL / 12.0 {
            24.0 * pixel
        } else {
            0.0
        };
        let frame = extent.frame.grown(f64::max(for_signs, for_small_cells));
        if extent.is_sketch {
            extent.frame = frame;
        }
        Illustration {
            page: Sheet::new(frame, pixel, &view.caption()),
            view,
            layout,
            extent,
            style,
        }
    }

    fn finish(mut self, room: usize) -> Option<String> {
        self.floor();
        self.shades();
        self.marks_and_walls();
        self.borders();
        seams::draw(
            &mut self.page,
            self.view,
            self.layout,
            &self.extent.cells,
            room / SEAM_BYTES,
        );
        self.walks();
        self.labels();
        Some(self.page.finish()).filter(|text| text.len() <= room)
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
