//! Vector pictures of a scene. They are built as a list of figures, which become an SVG document or
//! are painted by the playground.

mod animation;
mod cells;
mod dots;
mod figures;
mod fills;
mod keyframes;
mod label_colours;
mod labels;
mod lanes;
mod markers;
mod page;
mod palette;
mod paths;
mod pen;
mod playback;
mod raster;
mod seams;
mod subject;
mod svg;
mod viewport;

pub(crate) use animation::animated_svg;
pub(crate) use svg::{check_svg_name, svg};
pub(crate) use viewport::{Viewport, ViewportPicture, WorldLayout};

use crate::world::CellId;
use dots::DotGrid;
use figures::{Figure, FigureList};
use label_colours::LabelColours;
use lanes::Lanes;
use rustc_hash::FxHashSet;
use subject::{MIN_OUTLINE_PIXELS, MIN_ROOMY_PIXELS, Medium, Style, Subject};

/// The parts of a picture. An animation adds its frames to those that change.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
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

/// A picture that is being drawn.
struct Illustration<'d> {
    subject: Subject<'d>,
    figures: FigureList,
    label_colours: LabelColours,
    lanes: Lanes,
    /// Set if cells are drawn as dots.
    dot_grid: Option<DotGrid>,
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
            dot_grid: DotGrid::new(&subject),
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
