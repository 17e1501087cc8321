//! Marks the two halves of each seam with a matching colour, a letter, and arrows that line up when
//! it is glued.

use super::figures::{Colour, FigureList, Pen};
use crate::draw::layout::{CELL, Layout, Vec2};
use crate::draw::view::{Border, View};
use crate::world::{CellId, SideOf};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::VecDeque;

const MAX_LABELLED_SIDES: usize = 40_000;

/// Two sides that are joined.
#[derive(Clone, Copy)]
struct Pair {
    sides: [SideOf; 2],
    /// The first end of one side meets the first end of the other.
    ends: [[Vec2; 2]; 2],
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
        };
        let reversed = |pair: Pair| Pair {
            ends: pair.ends.map(|[from, to]| [to, from]),
            ..pair
        };
        [self, swapped, reversed(self), reversed(swapped)]
    }
}

/// The joined sides of `cells`, grouped into contiguous runs.
fn runs(view: View, layout: &dyn Layout, cells: &[CellId]) -> Vec<VecDeque<Pair>> {
    let (mut pairs, mut at_corner) = (
        Vec::new(),
        FxHashMap::<(usize, Corner), Vec<Pair>>::default(),
    );
    for from in cells.iter().flat_map(|&cell| view.sides(cell)) {
        let Border::Seam { to, mirrored } = layout.border(view, from) else {
            continue;
        };
        let mut pair = Pair {
            sides: [from, to],
            ends: [from, to].map(|side| layout.ends(side)),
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

/// A, B, … Z, AA, AB, …
fn letter(index: usize) -> String {
    let last = char::from(b'A' + (index % 26) as u8);
    if index < 26 {
        last.into()
    } else {
        format!("{}{last}", letter(index / 26 - 1))
    }
}

/// Draws the seams. With more than `max` sides they are only coloured, because letters would be
/// unreadable.
pub(super) fn draw(
    figures: &mut FigureList,
    view: View,
    layout: &dyn Layout,
    cells: &[CellId],
    colours: &[Colour],
    max: usize,
) {
    let sides = || {
        cells
            .iter()
            .flat_map(|&cell| view.sides(cell))
            .filter(|&side| matches!(layout.border(view, side), Border::Seam { .. }))
    };
    if sides().nth(max.min(MAX_LABELLED_SIDES)).is_some() {
        let mut pen = Pen::default();
        sides().for_each(|side| pen.line(layout.ends(side)));
        return figures.path("seam", pen, "none", colours[0], figures.size(0.06, 2.0));
    }
    let (head, size) = (figures.size(0.11, 5.0), figures.size(0.34, 14.0));
    for (nth, run) in runs(view, layout, cells).iter().enumerate() {
        let (colour, mut pen) = (colours[nth % colours.len()], Pen::default());
        // Where cells are small, only some of them get an arrow.
        let spacing = (6.0 * head / CELL).ceil() as usize;
        for (index, pair) in run.iter().enumerate() {
            for [from, to] in pair.ends {
                pen.line([from, to]);
                let (along, tip) = ((to - from).unit() * head, from + (to - from) * 0.85);
                if index % spacing == 0 {
                    pen.arrowhead(tip, along);
                }
            }
        }
        figures.path("seam", pen, "none", colour, figures.size(0.06, 2.0));
        let beside = |side| {
            let [from, to] = layout.ends(side);
            (
                from + (to - from) * 0.4 - (to - from).unit().perpendicular() * (0.85 * size),
                letter(nth),
                1.0,
            )
        };
        figures.texts(
            "seam-sign",
            size,
            colour,
            run[run.len() / 2].sides.map(beside),
        );
    }
}
