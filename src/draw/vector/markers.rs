//! Draws where each walk starts and where its walker is: a ring, with a point for its facing.

use super::figures::Colour;
use super::palette::MarkerColours;
use super::pen::Pen;
use super::{Illustration, Medium};
use crate::draw::layout::Vec2;
use crate::walker::{Pose, Walk};
use crate::world::{CellId, Side};
use std::collections::{BTreeMap, BTreeSet};

/// Where a marker is, and how large.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Placement {
    pub centre: Vec2,
    /// A unit vector.
    pub facing: Vec2,
    pub scale: f64,
}

impl Illustration<'_> {
    /// The colour of the walk with this number. In a viewport it follows the walk's id, so that it
    /// does not change with the current walker.
    pub(super) fn walk_colour(&self, number: usize, walk: &Walk) -> Colour {
        self.palette.walker(match self.medium {
            Medium::Document => number,
            Medium::Window => walk.walk_id as usize,
        })
    }

    /// Returns `None` if the cell is not laid out.
    pub(super) fn placement(&self, Pose { cell, side, .. }: Pose) -> Option<Placement> {
        let centre = self.layout.centre(cell);
        self.is_visible(cell).then(|| Placement {
            centre,
            facing: self.layout.direction((cell, side)),
            scale: if self.has_outlines() {
                self.scale(cell)
            } else {
                1.0
            },
        })
    }

    fn marker_radius(&self) -> f64 {
        self.size(0.25, if self.has_large_cells() { 8.5 } else { 9.0 })
    }

    /// A ring at a junction is hollow, so that it hides no turn.
    fn marker_fill(&self, pose: Pose, fill: Colour) -> Colour {
        if self.lanes.is_junction(pose.cell) {
            "none"
        } else {
            fill
        }
    }

    pub(super) fn starts(&mut self) {
        if self.is_crowded() {
            return;
        }
        self.drawn_walks()
            .for_each(|(number, walk)| self.start(number, walk));
    }

    pub(super) fn start(&mut self, number: usize, walk: &Walk) {
        let (stroke, size) = match number {
            0 => (self.palette.start.stroke, 1.2),
            _ if walk.path.segments.is_empty() => return,
            _ => (self.walk_colour(number, walk), 0.62),
        };
        let fill = self.marker_fill(walk.start, self.palette.start.fill);
        if let Some(at) = self.placement(walk.start) {
            let scale = at.scale * size;
            let colours = MarkerColours { fill, stroke };
            self.marker(
                ["start", "start-facing"],
                Placement { scale, ..at },
                colours,
            );
        }
    }

    /// Draws a dot for each walker, given its number and its cell.
    pub(super) fn crowd(&mut self, walkers: impl Iterator<Item = (usize, CellId)>) {
        let (mut by_colour, grid) = (BTreeMap::<Colour, BTreeSet<_>>::new(), self.dot_grid);
        for (number, cell) in walkers.filter(|(_, cell)| self.is_visible(*cell)) {
            let centre = self.layout.centre(cell);
            let Vec2 { x, y } = grid.map_or(centre, |grid| grid.centre(grid.dot_at(centre)));
            let spots = by_colour.entry(self.palette.walker(number)).or_default();
            spots.insert([y, x].map(|it| it.round() as i32));
        }
        for (colour, spots) in by_colour {
            let mut pen = Pen::default();
            for [y, x] in spots.into_iter().map(|spot| spot.map(f64::from)) {
                pen.dot(Vec2 { x, y });
            }
            self.figures.lines("end", pen, colour, self.size(0.6, 4.0));
        }
    }

    pub(super) fn walkers(&mut self) {
        if self.is_crowded() {
            return self.crowd(
                self.drawn_walks()
                    .map(|(number, walk)| (number, walk.pose.cell)),
            );
        }
        for (number, walk) in self.drawn_walks() {
            let Some(at) = self.placement(walk.pose) else {
                continue;
            };
            let stroke = self.walk_colour(number, walk);
            if let Some(side) = walk.fall {
                self.fall(walk.pose, side, at, stroke);
            }
            let fill = self.marker_fill(walk.pose, self.palette.paper);
            self.walker(at, MarkerColours { fill, stroke });
        }
    }

    pub(super) fn walker(&mut self, at: Placement, colours: MarkerColours) {
        self.marker(["end", "facing"], at, colours);
    }

    fn marker(&mut self, [ring, point]: [&'static str; 2], at: Placement, colours: MarkerColours) {
        let radius = self.marker_radius() * at.scale;
        let (along, across) = (at.facing * radius, at.facing.perpendicular() * radius);
        let (base, mut pen) = (at.centre + along * 0.86, Pen::default());
        pen.shape(&[
            at.centre + along * 1.75,
            base + across * 0.62,
            at.centre + along,
            base - across * 0.62,
        ]);
        let (paper, MarkerColours { fill, stroke }) = (self.palette.paper, colours);
        self.figures
            .path("casing", pen.clone(), paper, paper, radius / 4.0);
        self.figures.path(point, pen, stroke, "none", 0.0);
        (self.figures).disc(ring, at.centre, radius, fill, stroke, radius / 4.5);
    }

    /// Draws a line out through `side`, to a cross.
    pub(super) fn fall(&mut self, pose: Pose, side: Side, at: Placement, colour: Colour) {
        let (radius, side) = (self.marker_radius() * at.scale, (pose.cell, side));
        let depth = (self.layout.side_midpoint(side) - at.centre).length();
        let outwards = self.layout.direction(side);
        let end = at.centre + outwards * (depth + 1.2 * radius).max(2.6 * radius);
        let mut pen = Pen::default();
        pen.line([at.centre + outwards * radius, end]);
        for arm in
            [1.0, -1.0].map(|turn| (outwards + outwards.perpendicular() * turn) * (0.45 * radius))
        {
            pen.line([end - arm, end + arm]);
        }
        self.figures.lines("fall", pen, colour, radius * 0.28);
    }
}
