//! Marks the two halves of each seam with the same colour and sign, and with arrows that line up when
//! it is glued. A seam that mirrors the walker is drawn as a twisted cord.

use super::Illustration;
use super::figures::Colour;
use super::pen::Pen;
use crate::draw::layout::{CELL, Layout, Vec2};
use crate::draw::view::{Border, View};
use crate::world::{CellId, SideOf};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::VecDeque;

/// With more sides than this, seams are only coloured.
const MAX_SIGNED_SIDES: usize = 10_000;
/// The signs are regular polygons and stars, which no label looks like. Each entry is the number of
/// corners, how far every second one is from the centre, and a rotation in turns.
const SIGNS: [(u32, f64, f64); 7] = [
    (10, 0.5, 0.0),
    (4, 1.0, 0.125),
    (4, 0.7, 0.0),
    (8, 0.42, 0.125),
    (5, 1.0, 0.0),
    (12, 0.58, 0.0),
    (8, 0.42, 0.0),
];

/// Two sides that are joined.
#[derive(Clone, Copy)]
struct Pair {
    sides: [SideOf; 2],
    /// The first end of one side meets the first end of the other.
    ends: [[Vec2; 2]; 2],
    is_mirrored: bool,
}

/// Two points that coincide once the sides are joined.
type Corner = [[i64; 2]; 2];

impl Pair {
    fn corner(&self, end: usize) -> Corner {
        self.ends.map(|ends| (ends[end] * 0.1).rounded())
    }

    /// The same pair with either side first, and in either direction.
    fn variants(self) -> [Pair; 4] {
        let swapped = Pair {
            sides: [self.sides[1], self.sides[0]],
            ends: [self.ends[1], self.ends[0]],
            ..self
        };
        let reversed = |pair: Pair| Pair {
            ends: pair.ends.map(|[from, to]| [to, from]),
            ..pair
        };
        [self, swapped, reversed(self), reversed(swapped)]
    }
}

/// The seams of these sides, grouped into contiguous runs.
fn runs(view: View, layout: &dyn Layout, sides: &[SideOf]) -> Vec<VecDeque<Pair>> {
    let (mut pairs, mut at_corner) = (
        Vec::new(),
        FxHashMap::<(usize, Corner), Vec<Pair>>::default(),
    );
    for &from in sides {
        let Border::Seam { to, mirrored } = layout.border(view, from) else {
            continue;
        };
        let mut pair = Pair {
            sides: [from, to],
            ends: [from, to].map(|side| layout.ends(side)),
            is_mirrored: mirrored,
        };
        if !mirrored {
            pair.ends[1].reverse();
        }
        pairs.push(pair);
        for (end, variant) in pair
            .variants()
            .into_iter()
            .flat_map(|variant| [(0, variant), (1, variant)])
        {
            at_corner
                .entry((end, variant.corner(end)))
                .or_default()
                .push(variant);
        }
    }
    let mut taken = FxHashSet::default();
    let mut take = |pair: &&Pair| taken.insert(pair.sides[0].min(pair.sides[1]));
    let mut runs = Vec::new();
    for first in &pairs {
        if !take(&first) {
            continue;
        }
        let mut run = VecDeque::from([*first]);
        for (end, push) in [VecDeque::push_front, VecDeque::push_back]
            .into_iter()
            .enumerate()
        {
            let mut last = first;
            while let Some(next) = at_corner[&(1 - end, last.corner(end))]
                .iter()
                .find(&mut take)
            {
                push(&mut run, *next);
                last = next;
            }
        }
        runs.push(run);
    }
    runs
}

/// Draws two strands that cross `twists` times along a side.
fn twisted_cord(pen: &mut Pen, [from, to]: [Vec2; 2], twists: u32, width: f64) {
    let (along, across) = (
        (to - from) * (1.0 / f64::from(twists)),
        (to - from).unit().perpendicular(),
    );
    for strand in [width, -width] {
        for twist in 0..twists {
            let start = from + along * f64::from(twist);
            let bulge = across * if twist % 2 == 0 { strand } else { -strand };
            let [first, second] = [0.3, 0.7].map(|share| start + along * share + bulge);
            pen.cubic([start, first, second, start + along]);
        }
    }
}

impl Illustration<'_> {
    pub(super) fn seams(&mut self, cells: &[CellId]) {
        let (view, layout, colours) = (self.view, self.layout, &self.palette.seams);
        let sides = cells.iter().flat_map(|&cell| view.sides(cell));
        let sides = sides.filter(|&side| matches!(layout.border(view, side), Border::Seam { .. }));
        let sides: Vec<_> = sides.collect();
        if sides.len() > MAX_SIGNED_SIDES {
            let mut pen = Pen::default();
            sides.iter().for_each(|&side| pen.line(layout.ends(side)));
            return self
                .figures
                .lines("seam", pen, colours[0], self.size(0.06, 2.0));
        }
        let runs = runs(view, layout, &sides);
        // Each round of filled and hollow signs starts with another colour.
        let colour = |number: usize| colours[(number + number / (2 * SIGNS.len())) % colours.len()];
        for (number, run) in runs.iter().enumerate() {
            self.seam(run, colour(number));
        }
        for (number, run) in runs.iter().enumerate() {
            self.seam_signs(run, number, colour(number));
        }
    }

    fn seam(&mut self, run: &VecDeque<Pair>, colour: Colour) {
        let (head, is_twisted) = (self.size(0.09, 6.0), run[0].is_mirrored);
        // Where cells are small, several of them share an arrow or a twist.
        let stretches: Vec<_> = (0..run.len())
            .step_by((if is_twisted { 16.0 } else { 9.0 } * head / CELL).ceil() as usize)
            .collect();
        let (mut line, mut arrows) = (Pen::default(), Pen::default());
        for half in 0..2 {
            for (index, &first) in stretches.iter().enumerate() {
                let next = stretches.get(index + 1).copied().unwrap_or(run.len());
                let sides = run.range(first..next).map(|pair| pair.ends[half]);
                let [from, to] = run[next - 1].ends[half];
                if is_twisted {
                    let ends = [run[first].ends[half][0], to];
                    let twists = ((ends[1] - ends[0]).length() / (3.2 * head))
                        .round()
                        .max(1.0);
                    twisted_cord(&mut line, ends, twists as u32, 1.1 * head);
                } else {
                    sides.for_each(|ends| line.line(ends));
                }
                let along = (to - from).unit() * if is_twisted { 1.3 * head } else { head };
                let (tip, back) = (to - along * 0.3, to - along * 2.1);
                arrows.shape(&[
                    tip,
                    back + along.perpendicular() * 0.85,
                    back - along.perpendicular() * 0.85,
                ]);
            }
        }
        let (class, width) = match is_twisted {
            true => ("twist", self.size(0.025, 2.0)),
            false => ("seam", self.size(0.04, 2.5)),
        };
        self.figures.lines(class, line, colour, width);
        self.figures.path("seam", arrows, colour, "none", 0.0);
    }

    /// Draws the same sign on both halves of a seam: at a corner between two of its sides, or else
    /// near the start of its only one, so that a path does not cross it.
    fn seam_signs(&mut self, run: &VecDeque<Pair>, number: usize, colour: Colour) {
        let (corners, dent, turns) = SIGNS[number % SIGNS.len()];
        let radius = self.size(0.13, 10.0) * if dent < 1.0 { 1.2 } else { 0.9 };
        let is_hollow = number / SIGNS.len() % 2 == 1;
        for [from, to] in run[run.len() / 2].ends {
            let centre = from + (to - from) * if run.len() == 1 { 0.24 } else { 0.0 };
            let corner = |index: u32| {
                let direction = Vec2::on_circle(turns + f64::from(index) / f64::from(corners));
                centre + direction * (radius * if index % 2 == 1 { dent } else { 1.0 })
            };
            let (mut pen, paper) = (Pen::default(), self.palette.paper);
            pen.shape(&(0..corners).map(corner).collect::<Vec<_>>());
            (self.figures).path("casing", pen.clone(), paper, paper, 0.6 * radius);
            let fill = if is_hollow { paper } else { colour };
            (self.figures).path("seam-sign", pen, fill, colour, 0.22 * radius);
        }
    }
}
