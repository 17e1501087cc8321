//! What a vector picture shows, and at what scale.

use super::palette::Palette;
use crate::draw::layout::{CELL, Layout, Tiles, VisibleArea};
use crate::draw::view::View;
use crate::walker::{PathSegment, SegmentKind, Walk};
use crate::world::CellId;

/// Cells of at least this many pixels are drawn individually.
pub(super) const MIN_OUTLINE_PIXELS: f64 = 10.0;
/// On cells of at least this many pixels, a label is easy to read and fits beside a path.
pub(super) const MIN_LARGE_CELL_PIXELS: f64 = 21.0;
/// Markers on a large cell grow only up to this factor.
const MAX_MARKER_SCALE: f64 = 1.5;
/// In a document, more walkers than this are a crowd: they are dots, and their paths only fill cells.
const MAX_SINGLE_WALKERS: usize = 100;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Style {
    /// Squares, which can be merged into one bar for each run in a row.
    Squares,
    Outlines,
    Graph,
}

impl Style {
    pub fn of(tiles: &Tiles) -> Style {
        if tiles.are_squares {
            Style::Squares
        } else {
            Style::Outlines
        }
    }
}

/// Where a vector picture will be shown.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Medium {
    /// An SVG file, which is drawn once and may be enlarged by its reader.
    Document,
    /// A viewport, which is redrawn for each moment and zoom level.
    Window,
}

#[derive(Clone, Copy)]
pub(super) struct Subject<'d> {
    pub view: View<'d>,
    pub layout: &'d dyn Layout,
    pub extent: &'d VisibleArea,
    pub style: Style,
    pub palette: &'static Palette,
    pub medium: Medium,
    /// The size of a pixel on the reader's screen, in page units.
    pub pixel: f64,
    /// The size of the smallest thing that is drawn.
    pub detail: f64,
}

impl<'d> Subject<'d> {
    pub fn has_outlines(&self) -> bool {
        CELL / self.detail >= MIN_OUTLINE_PIXELS
    }

    pub fn has_large_cells(&self) -> bool {
        CELL / self.detail >= MIN_LARGE_CELL_PIXELS
    }

    pub fn is_crowded(&self) -> bool {
        self.medium == Medium::Document && self.view.others.len() > MAX_SINGLE_WALKERS
    }

    /// A length of `cells` cell widths, but at least `pixels` pixels.
    pub fn size(&self, cells: f64, pixels: f64) -> f64 {
        (cells * CELL).max(pixels * self.pixel)
    }

    /// The size of the markers on `cell`, relative to those on a typical cell.
    pub fn scale(&self, cell: CellId) -> f64 {
        self.layout.scale(cell).min(MAX_MARKER_SCALE)
    }

    pub fn is_visible(&self, cell: CellId) -> bool {
        let frame = self.extent.frame.grown(2.0 * CELL);
        self.layout.scale(cell) > 0.0 && frame.contains(self.layout.centre(cell))
    }

    /// Whether some of `segment` may be in the frame. A document of a tiling frames all its paths.
    pub fn is_drawn(&self, &PathSegment { from, to, kind }: &PathSegment) -> bool {
        let is_short_step = self.style != Style::Graph && kind == SegmentKind::Step;
        let may_be_outside = self.medium == Medium::Window && is_short_step;
        self.layout.scale(from.0).min(self.layout.scale(to.0)) > 0.0
            && (!may_be_outside || self.is_visible(from.0) || self.is_visible(to.0))
    }

    /// The walks with their numbers, the current one last so that it is drawn on top.
    pub fn drawn_walks(&self) -> impl Iterator<Item = (usize, &'d Walk)> + use<'d> {
        let is_hidden = self.medium == Medium::Document && self.view.hides_idle_walker();
        let own = Some((0, self.view.walk)).filter(|_| !is_hidden);
        (1..).zip(self.view.others.iter().copied()).chain(own)
    }
}
