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
use fills::FixedWalls;
use label_colours::LabelColours;
use lanes::Lanes;
use rustc_hash::FxHashSet;
use std::cell::OnceCell;
use subject::{MIN_LARGE_CELL_PIXELS, MIN_OUTLINE_PIXELS, Medium, Style, Subject};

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
    /// The discs behind the labels on a path, and those that number its crossings of seams.
    PathDiscs,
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
    /// Found on first use, because a rasterised viewport does not need them.
    fixed_walls: OnceCell<FixedWalls>,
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
            fixed_walls: OnceCell::new(),
            changing,
            subject,
        }
    }

    /// The layers from the bottom up. Small labels go under the paths, which they would clutter.
    fn layer_order(&self) -> Vec<Layer> {
        use Layer::*;
        let (labels, walks) = (
            &[FixedLabels, ChangingLabels][..],
            &[Casings, Paths, PathDiscs, Starts, Walkers][..],
        );
        let top = match self.has_large_cells() {
            true => [walks, labels].concat(),
            false => [labels, walks, &[Landmarks]].concat(),
        };
        [&[Floor, Fills, FixedWalls, Borders], &top[..]].concat()
    }

    /// Draws the layers from the bottom up, apart from the `omitted` ones. Only the `bordered` cells get
    /// borders.
    fn draw(&mut self, bordered: &[CellId], omitted: &[Layer]) -> Vec<(Layer, Vec<Figure>)> {
        let (paths, mut layers) = (self.whole_paths(), Vec::new());
        for layer in self.layer_order() {
            match layer {
                _ if omitted.contains(&layer) => continue,
                Layer::Floor => self.floor(),
                Layer::Fills => self.fills(),
                Layer::FixedWalls => self.draw_fixed_walls(),
                Layer::Borders => self.borders(bordered),
                Layer::Casings | Layer::Paths | Layer::PathDiscs => self.draw_paths(layer, &paths),
                Layer::Starts => self.starts(),
                Layer::Walkers => self.walkers(),
                Layer::FixedLabels => self.labels(false),
                Layer::ChangingLabels => self.labels(true),
                Layer::Landmarks => self.landmarks(),
            }
            layers.push((layer, self.figures.take()));
        }
        layers
    }
}
