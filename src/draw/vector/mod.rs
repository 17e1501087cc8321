//! Vector pictures of a scene. They are built as a list of figures, which become an SVG document or
//! are painted by the playground.

mod cells;
mod dots;
mod figures;
mod fills;
mod label_colours;
mod labels;
mod lanes;
mod markers;
mod page;
mod palette;
mod paths;
mod pen;
mod raster;
mod seams;
mod svg;
mod viewport;

pub(crate) use svg::{check_svg_name, svg};
pub(crate) use viewport::{Viewport, ViewportPicture, WorldLayout};

use super::layout::{CELL, Layout, Tiles, VisibleArea};
use super::view::View;
use crate::world::CellId;
use figures::{Figure, FigureList};
use label_colours::LabelColours;
use lanes::Lanes;
use palette::Palette;
use rustc_hash::FxHashSet;

/// Cells of at least this many pixels are drawn individually.
const MIN_OUTLINE_PIXELS: f64 = 10.0;
/// On cells of at least this many pixels, a label is easy to read and fits beside a path.
const MIN_ROOMY_PIXELS: f64 = 21.0;
/// Markers on a large cell grow only up to this factor.
const MAX_MARKER_SCALE: f64 = 1.5;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Style {
    /// Squares, which can be merged into one bar for each run in a row.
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

/// The parts of a picture. An animation adds its frames to those that change.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Layer {
    Floor,
    Fills,
    FixedWalls,
    Borders,
    /// The pale lines that set the paths off from the cells.
    Casings,
    Paths,
    /// The discs behind the labels on a path.
    Backings,
    Starts,
    Walkers,
    FixedLabels,
    ChangingLabels,
    Landmarks,
}

/// What is drawn, and how.
#[derive(Clone, Copy)]
struct Subject<'d> {
    view: View<'d>,
    layout: &'d dyn Layout,
    extent: &'d VisibleArea,
    style: Style,
    palette: &'static Palette,
    medium: Medium,
    /// The size of a pixel on the reader's screen, in page units.
    pixel: f64,
    /// The size of the smallest thing that is drawn.
    detail: f64,
}

impl Subject<'_> {
    fn is_legible(&self) -> bool {
        CELL / self.detail >= MIN_OUTLINE_PIXELS
    }

    fn is_roomy(&self) -> bool {
        CELL / self.detail >= MIN_ROOMY_PIXELS
    }

    /// A length of `cells` cell widths, but at least `pixels` pixels.
    fn size(&self, cells: f64, pixels: f64) -> f64 {
        (cells * CELL).max(pixels * self.pixel)
    }

    /// The size of the markers on `cell`, relative to those on a typical cell.
    fn scale(&self, cell: CellId) -> f64 {
        self.layout.scale(cell).min(MAX_MARKER_SCALE)
    }

    fn is_visible(&self, cell: CellId) -> bool {
        let frame = self.extent.frame.grown(2.0 * CELL);
        self.layout.scale(cell) > 0.0 && frame.contains(self.layout.centre(cell))
    }
}

/// A picture that is being drawn.
struct Illustration<'d> {
    subject: Subject<'d>,
    figures: FigureList,
    label_colours: LabelColours,
    lanes: Lanes,
    has_marks: bool,
    /// The cells that change in an animation.
    changing: FxHashSet<CellId>,
}

impl<'d> std::ops::Deref for Illustration<'d> {
    type Target = Subject<'d>;

    fn deref(&self) -> &Subject<'d> {
        &self.subject
    }
}

impl<'d> Illustration<'d> {
    fn new(subject: Subject<'d>, changing: FxHashSet<CellId>) -> Illustration<'d> {
        Illustration {
            figures: FigureList::default(),
            label_colours: LabelColours::new(&subject),
            lanes: Lanes::new(&subject),
            has_marks: subject.view.map.marked().next().is_some(),
            changing,
            subject,
        }
    }

    /// The layers from the bottom up. Small labels go under the paths, which they would clutter.
    fn layers(&self) -> Vec<Layer> {
        use Layer::*;
        let (labels, walks) = (
            &[FixedLabels, ChangingLabels][..],
            &[Casings, Paths, Backings, Starts, Walkers][..],
        );
        let top = match self.is_roomy() {
            true => [walks, labels].concat(),
            false => [labels, walks, &[Landmarks]].concat(),
        };
        [&[Floor, Fills, FixedWalls, Borders], &top[..]].concat()
    }

    /// Draws one layer of the scene. Only the `bordered` cells get borders.
    fn layer(&mut self, layer: Layer, bordered: &[CellId]) -> Vec<Figure> {
        match layer {
            Layer::Floor => self.floor(),
            Layer::Fills => self.fills(),
            Layer::FixedWalls => self.fixed_walls(),
            Layer::Borders => self.borders(bordered),
            Layer::Casings | Layer::Paths | Layer::Backings => self.whole_paths(layer),
            Layer::Starts => self.starts(),
            Layer::Walkers => self.walkers(),
            Layer::FixedLabels => self.labels(false),
            Layer::ChangingLabels => self.labels(true),
            Layer::Landmarks => self.landmarks(),
        }
        self.figures.take()
    }
}
