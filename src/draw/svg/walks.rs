//! The walks of a drawing: their paths, their starts and their walkers.

use super::pen::Pen;
use super::{Illustration, Style};
use crate::draw::layout::{CELL, Spot};
use crate::walker::{Stride, Walk};
use crate::world::{CellId, SideOf};
use std::collections::{BTreeMap, BTreeSet};

const PATH: &str = "#f59e0b";
const START: &str = "#16a34a";
const END: &str = "#dc2626";
/// For the other walkers and their paths, in turn.
const OTHERS: [&str; 6] = [
    "#2563eb", "#9333ea", "#0d9488", "#db2777", "#65a30d", "#92400e",
];

impl Illustration<'_> {
    pub(super) fn visited(&self) -> Vec<CellId> {
        let of_walk = |walk: &Walk| {
            walk.path
                .strides
                .iter()
                .map(|stride| stride.to.0)
                .chain([walk.start.cell])
                .collect::<Vec<_>>()
        };
        let cells: BTreeSet<_> = self.view.walks().flat_map(of_walk).collect();
        cells
            .into_iter()
            .filter(|&cell| self.is_seen(cell))
            .collect()
    }

    pub(super) fn walks(&mut self) {
        let view = self.view;
        let others = || view.others.iter().zip(OTHERS.into_iter().cycle());
        // Marks tell more than the path that made them, so it must not hide them.
        let has_marks = view.ground.marked().next().is_some();
        let width = if has_marks {
            0.09 * CELL
        } else {
            self.page.size(0.16, 1.5)
        };
        others().for_each(|(walk, colour)| self.path(walk, colour, 0.7 * width));
        self.path(view.walk, PATH, width);
        if self.is_legible() {
            // A label needs a ground to be read on; the dot of an empty floor does not.
            for cell in self
                .visited()
                .into_iter()
                .filter(|&cell| !matches!(&*view.label(cell), "" | "."))
            {
                self.ring("passed", cell, 0.26 * CELL, "#fffbeb", PATH);
            }
        }
        self.ring(
            "start",
            view.walk.start.cell,
            self.page.size(0.3, 6.0) * 1.15,
            "#dcfce7",
            START,
        );
        others().for_each(|(walk, colour)| self.walker(walk, "#fff", colour));
        self.walker(view.walk, "#fee2e2", END);
    }

    fn ring(&mut self, class: &str, cell: CellId, radius: f64, fill: &str, stroke: &str) {
        let radius = radius * self.scale(cell);
        if radius > 0.0 {
            self.page.disc(
                class,
                self.layout.centre(cell),
                radius,
                fill,
                stroke,
                radius / 5.0,
            );
        }
    }

    fn path(&mut self, walk: &Walk, colour: &str, width: f64) {
        // By the size of the cells in sixteenths, so that a path narrows with them.
        let (mut pens, mut jumps) = (BTreeMap::<u32, Pen>::new(), Pen::default());
        for stride in &walk.path.strides {
            let scale = self.scale(stride.from.0).min(self.scale(stride.to.0));
            if scale > 0.0 && stride.is_jump {
                jumps.line([stride.from.0, stride.to.0].map(|cell| self.layout.centre(cell)));
            } else if scale > 0.0 {
                self.stride(
                    pens.entry((16.0 * scale).ceil() as u32).or_default(),
                    stride,
                );
            }
        }
        if let Some(side) = walk.fall.map(|side| (walk.pose.cell, side)) {
            pens.entry(16)
                .or_default()
                .line([self.layout.centre(side.0), self.past(side)]);
        }
        for (sixteenths, pen) in pens {
            self.page.path(
                "path",
                &pen,
                "none",
                colour,
                width * f64::from(sixteenths) / 16.0,
            );
        }
        self.page.dashes("jump", &jumps, colour, 0.5 * width);
    }

    fn stride(&self, pen: &mut Pen, &Stride { from, to, .. }: &Stride) {
        let layout = self.layout;
        let (start, end) = (layout.centre(from.0), layout.centre(to.0));
        let leaving = layout.door(from);
        let entering = if self.view.terrain().is_one_way(from.0, from.1) {
            leaving
        } else {
            layout.door(to)
        };
        if self.style == Style::Graph {
            pen.line([start, leaving, entering, end]);
        } else if (leaving - entering).length() > 0.01 {
            pen.line([start, leaving]);
            pen.line([entering, end]);
        } else if layout.horizon().is_some() {
            pen.curve([start, leaving, end]);
        } else if ((start + end) * 0.5 - leaving).length() > 0.01 {
            pen.line([start, leaving, end]);
        } else {
            pen.line([start, end]);
        }
    }

    /// A little way outside `side`.
    fn past(&self, side: SideOf) -> Spot {
        let door = self.layout.door(side);
        door + (door - self.layout.centre(side.0)).unit() * (0.3 * CELL)
    }

    fn walker(&mut self, walk: &Walk, fill: &str, colour: &str) {
        let (cell, radius) = (walk.pose.cell, self.page.size(0.3, 6.0));
        let centre = self.layout.centre(cell);
        let along = (self.layout.door((cell, walk.pose.side)) - centre).unit()
            * (radius * self.scale(cell));
        let mut nose = Pen::default();
        nose.shape(&[
            centre + along * 1.7,
            centre + (along + along.turned()) * 0.7,
            centre + (along - along.turned()) * 0.7,
        ]);
        self.page.path("facing", &nose, colour, "none", 0.0);
        self.ring("end", cell, radius * 0.92, fill, colour);
        if let Some(side) = walk.fall {
            let (at, mut cross) = (self.past((cell, side)) + along * 0.25, Pen::default());
            for arm in [1.0, -1.0].map(|y| Spot { x: 1.0, y } * (radius * 0.4)) {
                cross.line([at - arm, at + arm]);
            }
            self.page
                .path("fall", &cross, "none", colour, radius * 0.28);
        }
    }
}
