//! All of a large map as pixels. A pixel is a cell, and thin walls get pixels of their own between.

use super::canvas::Canvas;
use super::chart::{CellShape, Chart};
use super::{dots, letters};
use crate::draw::Screen;
use crate::draw::layout::{Bounds, Spot};
use crate::draw::view::Border;
use crate::world::{CellId, Label, Side};

/// The way to each side of a square.
const SIDES: [Spot; 4] = [
    Spot { x: 0.0, y: -1.0 },
    Spot { x: 1.0, y: 0.0 },
    Spot { x: 0.0, y: 1.0 },
    Spot { x: -1.0, y: 0.0 },
];

pub(super) struct Overview<'c> {
    pub chart: &'c Chart<'c>,
    frame: Bounds,
    has_thin_walls: bool,
    /// The open and the solid label that most cells of the map bear, which say the least.
    usual_labels: [Option<Label>; 2],
    /// Most marks lie on the way. So they are what the walk has drawn, and the way must not hide
    /// them.
    pub is_way_painted: bool,
}

/// With a character for each cell if that fits, or else in dots.
pub(super) fn draw(chart: &Chart, bounds: Bounds, screen: Screen) -> Canvas {
    let columns = screen.columns.saturating_sub(1);
    let room = Spot {
        x: columns.clamp(4, Screen::MOST_COLUMNS) as f64,
        y: screen.lines.clamp(2, Screen::MOST_LINES) as f64,
    };
    let overview = Overview::new(chart, bounds);
    letters::draw(&overview, room).unwrap_or_else(|| dots::draw(&overview, room))
}

impl<'c> Overview<'c> {
    fn new(chart: &'c Chart<'c>, bounds: Bounds) -> Overview<'c> {
        let (view, labels) = (chart.view, chart.view.map.labels());
        let has_thin_walls = chart.shape == CellShape::Squares && view.terrain().has_thin_walls();
        let usual = |is_solid| {
            let of_kind = labels
                .all()
                .filter(|(it, _)| labels.is_solid(*it) == is_solid);
            let usual = of_kind.max_by_key(|(_, bearers)| bearers.count);
            usual.map(|(label, _)| label)
        };
        let votes = view
            .map
            .marked()
            .map(|cell| if view.is_on_path(cell) { 1 } else { -1 });
        Overview {
            chart,
            frame: bounds.grown(if has_thin_walls { 0.5 } else { 0.0 }),
            has_thin_walls,
            usual_labels: [false, true].map(usual),
            is_way_painted: votes.take(1000).sum::<i64>() > 0,
        }
    }

    /// From the first pixel to `spot`. It is a half in a shifted row of hexagons.
    pub fn pixel(&self, spot: Spot) -> Spot {
        (spot - self.frame.low) * if self.has_thin_walls { 2.0 } else { 1.0 }
    }

    /// In pixels.
    pub fn size(&self) -> Spot {
        self.pixel(self.frame.high) + Spot { x: 1.0, y: 1.0 }
    }

    /// The middle of each side of `cell` that has a pixel and `is_wanted`, and the way to it.
    fn sides(
        &self,
        cell: CellId,
        is_wanted: impl Fn(Side) -> bool,
    ) -> impl Iterator<Item = (Spot, Spot)> {
        let sides = (0..).map(Side).zip(SIDES);
        sides
            .filter(move |&(side, _)| self.has_thin_walls && is_wanted(side))
            .map(move |(_, way)| (self.chart.spot(cell) + way * 0.5, way))
    }

    /// With the posts at their ends.
    pub fn thin_walls(&self, cell: CellId) -> impl Iterator<Item = Spot> {
        let is_wall = move |side| self.chart.view.border((cell, side)) == Border::Wall;
        let with_posts =
            |(middle, way): (Spot, Spot)| [-0.5, 0.0, 0.5].map(|it| middle + way.turned() * it);
        self.sides(cell, is_wall).flat_map(with_posts)
    }

    /// Where the way passes between thin walls, and in which direction.
    pub fn doors(&self, cell: CellId) -> impl Iterator<Item = (Spot, Spot)> {
        self.sides(cell, move |side| self.chart.view.is_crossed((cell, side)))
    }

    pub fn has_usual_label(&self, cell: CellId) -> bool {
        let label = self.chart.view.map.label_id(cell);
        label == Some(Label::NONE) || self.usual_labels.contains(&label)
    }
}
