//! Draws the walks of a picture: their paths, their starts and their walkers.

use super::figures::{Colour, Pen};
use super::palette::MarkerColours;
use super::{Illustration, Medium, Style};
use crate::draw::layout::{CELL, Vec2};
use crate::walker::{PathSegment, Walk};
use crate::world::{CellId, SideOf};
use std::collections::{BTreeMap, BTreeSet};

impl Illustration<'_> {
    pub(super) fn visited(&self) -> Vec<CellId> {
        let starts = self.view.walks().map(|walk| walk.start.cell);
        let segments = self.view.walks().flat_map(|walk| &walk.path.segments);
        let cells = starts.chain(segments.map(|stride| stride.to.0));
        let seen: BTreeSet<_> = cells.filter(|&cell| self.is_visible(cell)).collect();
        seen.into_iter().collect()
    }

    /// The colour of the other walker at `index`, or of the current one. In a viewport the colour
    /// follows the walk's id, so that it does not change with the current walker.
    pub(super) fn colour(&self, index: Option<usize>, walk: &Walk) -> Colour {
        let index = match self.medium {
            Medium::Document => index,
            Medium::Window => (walk.walk_id as usize).checked_sub(1),
        };
        let others = &self.palette.others;
        index.map_or(self.palette.passed.stroke, |index| {
            others[index % others.len()]
        })
    }

    pub(super) fn paths(&mut self) {
        let view = self.view;
        // Marks are more informative than the path that made them, so the path must not hide them.
        let has_marks = view.map.marked().next().is_some();
        let width = if has_marks {
            0.09 * CELL
        } else {
            self.figures.size(0.16, 1.5)
        };
        for (index, walk) in view.others.iter().enumerate() {
            self.path(walk, self.colour(Some(index), walk), 0.7 * width);
        }
        self.path(view.walk, self.colour(None, view.walk), width);
    }

    pub(super) fn walkers(&mut self) {
        let (view, palette) = (self.view, self.palette);
        if self.is_legible() {
            // A label needs a background to be readable over the path, but the dot of an empty
            // floor does not.
            for cell in self.visited() {
                if !matches!(&*view.label(cell), "" | ".") {
                    self.ring("passed", cell, 0.26 * CELL, palette.passed);
                }
            }
        }
        let radius = self.figures.size(0.3, 6.0) * 1.15;
        self.ring("start", view.walk.start.cell, radius, palette.start);
        for (index, walk) in view.others.iter().enumerate() {
            let (fill, stroke) = (palette.inside_others, self.colour(Some(index), walk));
            self.walker(walk, MarkerColours { fill, stroke });
        }
        self.walker(view.walk, palette.end);
    }

    fn ring(
        &mut self,
        class: &'static str,
        cell: CellId,
        radius: f64,
        MarkerColours { fill, stroke }: MarkerColours,
    ) {
        let (centre, radius) = (self.layout.centre(cell), radius * self.scale(cell));
        if radius > 0.0 {
            self.figures
                .disc(class, centre, radius, fill, stroke, radius / 5.0);
        }
    }

    fn path(&mut self, walk: &Walk, colour: Colour, width: f64) {
        // Group the segments by cell size, in sixteenths, so that the path narrows with the cells.
        let (mut pens, mut jumps) = (BTreeMap::<u32, Pen>::new(), Pen::default());
        for stride in &walk.path.segments {
            let scale = self.scale(stride.from.0).min(self.scale(stride.to.0));
            if scale > 0.0 && stride.kind != crate::walker::SegmentKind::Step {
                jumps.line([stride.from.0, stride.to.0].map(|cell| self.layout.centre(cell)));
            } else if scale > 0.0 && self.may_be_visible(stride) {
                self.segment(
                    pens.entry((16.0 * scale).ceil() as u32).or_default(),
                    stride,
                );
            }
        }
        if let Some(side) = walk.fall.map(|side| (walk.pose.cell, side)) {
            pens.entry(16)
                .or_default()
                .line([self.layout.centre(side.0), self.just_outside(side)]);
        }
        for (sixteenths, pen) in pens {
            self.figures.path(
                "path",
                pen,
                "none",
                colour,
                width * f64::from(sixteenths) / 16.0,
            );
        }
        self.figures.dashes("jump", jumps, colour, 0.5 * width);
    }

    fn may_be_visible(&self, stride: &PathSegment) -> bool {
        self.style == Style::Graph || self.is_visible(stride.from.0) || self.is_visible(stride.to.0)
    }

    fn segment(&self, pen: &mut Pen, &PathSegment { from, to, .. }: &PathSegment) {
        let layout = self.layout;
        let (start, end) = (layout.centre(from.0), layout.centre(to.0));
        let leaving = layout.side_midpoint(from);
        let entering = if self.view.topology().is_one_way(from.0, from.1) {
            leaving
        } else {
            layout.side_midpoint(to)
        };
        if self.style == Style::Graph {
            pen.line([start, leaving, entering, end]);
        } else if (leaving - entering).length() > 0.01 {
            pen.line([start, leaving]);
            pen.line([entering, end]);
        } else if layout.disc_radius().is_some() {
            pen.curve([start, leaving, end]);
        } else if ((start + end) * 0.5 - leaving).length() > 0.01 {
            pen.line([start, leaving, end]);
        } else {
            pen.line([start, end]);
        }
    }

    /// A point a little outside `side`.
    fn just_outside(&self, side: SideOf) -> Vec2 {
        let midpoint = self.layout.side_midpoint(side);
        midpoint + (midpoint - self.layout.centre(side.0)).unit() * (0.3 * CELL)
    }

    fn walker(&mut self, walk: &Walk, colours: MarkerColours) {
        let colour = colours.stroke;
        let (cell, radius) = (walk.pose.cell, self.figures.size(0.3, 6.0));
        let centre = self.layout.centre(cell);
        let along = (self.layout.side_midpoint((cell, walk.pose.side)) - centre).unit()
            * (radius * self.scale(cell));
        let mut arrowhead = Pen::default();
        arrowhead.shape(&[
            centre + along * 1.7,
            centre + (along + along.perpendicular()) * 0.7,
            centre + (along - along.perpendicular()) * 0.7,
        ]);
        self.figures.path("facing", arrowhead, colour, "none", 0.0);
        self.ring("end", cell, radius * 0.92, colours);
        if let Some(side) = walk.fall {
            let (at, mut cross) = (
                self.just_outside((cell, side)) + along * 0.25,
                Pen::default(),
            );
            for arm in [1.0, -1.0].map(|y| Vec2 { x: 1.0, y } * (radius * 0.4)) {
                cross.line([at - arm, at + arm]);
            }
            self.figures
                .path("fall", cross, "none", colour, radius * 0.28);
        }
    }
}
