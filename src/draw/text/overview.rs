//! An overview of a whole large map as pixels. Each cell is a pixel, and thin walls get pixels
//! between them.

use super::canvas::Canvas;
use super::chart::{CellShape, Chart};
use super::{compact, dots};
use crate::draw::Screen;
use crate::draw::layout::{Bounds, Vec2};
use crate::draw::view::Border;
use crate::world::{CellId, Label, Side};

/// The direction of each side of a square.
const SIDES: [Vec2; 4] = [
    Vec2 { x: 0.0, y: -1.0 },
    Vec2 { x: 1.0, y: 0.0 },
    Vec2 { x: 0.0, y: 1.0 },
    Vec2 { x: -1.0, y: 0.0 },
];

pub(super) struct Overview<'c> {
    pub chart: &'c Chart<'c>,
    frame: Bounds,
    has_thin_walls: bool,
    /// The most common open label and the most common wall label, which are the least informative.
    usual_labels: [Option<Label>; 2],
    /// Whether most marks are on the path. They are then what the walk has drawn, and the path must
    /// not hide them.
    pub is_path_marked: bool,
}

/// Draws one character for each cell if that fits, and otherwise dots.
pub(super) fn draw(chart: &Chart, bounds: Bounds, screen: Screen) -> Canvas {
    let columns = screen.columns.saturating_sub(1);
    let available = Vec2 {
        x: columns.clamp(4, Screen::MAX_COLUMNS) as f64,
        y: screen.lines.clamp(2, Screen::MAX_LINES) as f64,
    };
    let overview = Overview::new(chart, bounds);
    compact::draw(&overview, available).unwrap_or_else(|| dots::draw(&overview, available))
}

impl<'c> Overview<'c> {
    fn new(chart: &'c Chart<'c>, bounds: Bounds) -> Overview<'c> {
        let (view, labels) = (chart.view, chart.view.map.labels());
        let has_thin_walls = chart.shape == CellShape::Squares && view.topology().has_thin_walls();
        let usual = |is_solid| {
            let of_kind = labels
                .all()
                .filter(|(it, _)| labels.is_solid(*it) == is_solid);
            let usual = of_kind.max_by_key(|(_, usage)| usage.count);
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
            is_path_marked: votes.take(1000).sum::<i64>() > 0,
        }
    }

    /// The pixel coordinates of `point`. In a shifted row of hexagons, `x` is not an integer.
    pub fn pixel(&self, point: Vec2) -> Vec2 {
        (point - self.frame.low) * if self.has_thin_walls { 2.0 } else { 1.0 }
    }

    /// The size in pixels.
    pub fn size(&self) -> Vec2 {
        self.pixel(self.frame.high) + Vec2 { x: 1.0, y: 1.0 }
    }

    /// The midpoint and the direction of each side of `cell` that has a pixel and `is_wanted`.
    fn sides(
        &self,
        cell: CellId,
        is_wanted: impl Fn(Side) -> bool,
    ) -> impl Iterator<Item = (Vec2, Vec2)> {
        let sides = (0..).map(Side).zip(SIDES);
        sides
            .filter(move |&(side, _)| self.has_thin_walls && is_wanted(side))
            .map(move |(_, direction)| (self.chart.position(cell) + direction * 0.5, direction))
    }

    /// The pixels of the thin walls of `cell`, including the posts at their ends.
    pub fn thin_walls(&self, cell: CellId) -> impl Iterator<Item = Vec2> {
        let is_wall = move |side| self.chart.view.border((cell, side)) == Border::Wall;
        let with_posts = |(middle, direction): (Vec2, Vec2)| {
            [-0.5, 0.0, 0.5].map(|it| middle + direction.perpendicular() * it)
        };
        self.sides(cell, is_wall).flat_map(with_posts)
    }

    /// Where the path passes between thin walls, and in which direction.
    pub fn passages(&self, cell: CellId) -> impl Iterator<Item = (Vec2, Vec2)> {
        self.sides(cell, move |side| self.chart.view.is_crossed((cell, side)))
    }

    pub fn has_usual_label(&self, cell: CellId) -> bool {
        let label = self.chart.view.map.label_id(cell);
        label == Some(Label::NONE) || self.usual_labels.contains(&label)
    }
}
