//! Draws cells that are too small to outline as dots of a grid, merged into horizontal bars.

use super::pen::Pen;
use super::{Style, Subject};
use crate::draw::layout::{CELL, Vec2};
use rustc_hash::FxHashSet;

/// Tiles other than squares keep their outlines down to this many pixels.
const MIN_TILE_PIXELS: f64 = 4.0;

/// A row and a column.
pub(super) type Dot = (i32, i32);
pub(super) type DotSet = FxHashSet<Dot>;

#[derive(Clone, Copy)]
pub(super) struct DotGrid {
    /// A corner of a dot, and its width.
    corner: Vec2,
    pub pitch: f64,
    /// How far from its centre a cell covers dots.
    reach: f64,
}

impl DotGrid {
    /// Returns `None` unless cells are drawn as dots. A square is then one dot, or part of one.
    pub fn new(subject: &Subject) -> Option<DotGrid> {
        let (view, detail) = (subject.view, subject.detail);
        let is_tiny = CELL / detail < MIN_TILE_PIXELS && view.topology().tiling().is_some();
        let (pitch, reach) = match subject.style {
            Style::Squares if !subject.has_outlines() => (CELL * (detail / CELL).ceil(), 0.0),
            Style::Outlines if is_tiny => (detail.max(CELL / 2.0).ceil(), 0.3 * CELL),
            _ => return None,
        };
        let Vec2 { x, y } = subject.layout.centre(view.walk.start.cell);
        let [x, y] = [x, y].map(|middle| (middle - CELL / 2.0).rem_euclid(CELL));
        Some(DotGrid {
            corner: Vec2 { x, y },
            pitch,
            reach,
        })
    }

    pub fn dot_at(&self, point: Vec2) -> Dot {
        let Vec2 { x, y } = (point - self.corner) * (1.0 / self.pitch);
        (y.floor() as i32, x.floor() as i32)
    }

    pub fn centre(&self, (row, column): Dot) -> Vec2 {
        let [x, y] = [column, row].map(|index| f64::from(index) + 0.5);
        self.corner + Vec2 { x, y } * self.pitch
    }

    /// Whether the cell at `point` is the one that stands for all the cells of its dot.
    pub fn is_sample(&self, point: Vec2) -> bool {
        let half = Vec2 { x: 0.5, y: 0.5 } * self.pitch;
        let Vec2 { x, y } = point - self.centre(self.dot_at(point)) + half;
        x.max(y) < CELL
    }

    /// The dots of the cell whose centre is `point`.
    pub fn dots(&self, point: Vec2) -> impl Iterator<Item = Dot> + use<> {
        let reach = Vec2 { x: 1.0, y: 1.0 } * self.reach;
        let ((top, left), (bottom, right)) =
            (self.dot_at(point - reach), self.dot_at(point + reach));
        (top..=bottom).flat_map(move |row| (left..=right).map(move |column| (row, column)))
    }

    /// Lines of one dot's width through the cells at these points. A bar continues across `covered`
    /// dots, which makes a search around walls much shorter to write.
    pub fn bars(&self, points: impl Iterator<Item = Vec2>, covered: Option<&DotSet>) -> Pen {
        let mut dots: Vec<Dot> = points.flat_map(|point| self.dots(point)).collect();
        dots.sort_unstable();
        let are_joined = |&(row, left): &Dot, &(other_row, right): &Dot| {
            let is_covered = |column| covered.is_some_and(|it| it.contains(&(row, column)));
            row == other_row && (left..right).skip(1).all(is_covered)
        };
        let (mut pen, half) = (Pen::default(), Vec2 { x: 0.5, y: 0.0 } * self.pitch);
        for bar in dots.chunk_by(are_joined) {
            pen.line([
                self.centre(bar[0]) - half,
                self.centre(bar[bar.len() - 1]) + half,
            ]);
        }
        pen
    }
}
