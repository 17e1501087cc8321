//! Matching signs on the two ends of each seam: a colour, a letter, and arrows that meet when it is glued.

use super::layout::{CELL, Layout};
use super::page::Page;
use super::pen::{Pen, Spot};
use crate::draw::scene::{Border, Scene};
use crate::world::{CellId, SideOf};
use rustc_hash::{FxHashMap, FxHashSet};

const COLOURS: [&str; 8] = ["#7c3aed", "#0891b2", "#db2777", "#65a30d", "#2563eb", "#b45309", "#0f766e", "#a21caf"];

/// Two sides that are joined.
struct Pair {
    sides: [SideOf; 2],
    /// The first end of one side meets the first end of the other.
    ends: [[Spot; 2]; 2],
}

impl Pair {
    /// The two places that are one point once the sides are joined.
    fn corner(&self, end: usize) -> [[i64; 2]; 2] {
        self.ends.map(|ends| (ends[end] * 0.1).rounded())
    }
}

/// The joined sides of `cells`, gathered into unbroken runs.
fn runs(scene: Scene, layout: &dyn Layout, cells: &[CellId]) -> Vec<Vec<Pair>> {
    let (mut runs, mut seen, mut by_corner) = (Vec::<Vec<Pair>>::new(), FxHashSet::default(), FxHashMap::default());
    for from in cells.iter().flat_map(|&cell| scene.sides(cell)) {
        let Border::Seam { to, mirrored } = scene.border(from) else { continue };
        if seen.contains(&from) {
            continue;
        }
        seen.insert(to);
        let mut pair = Pair { sides: [from, to], ends: [from, to].map(|side| layout.ends(side)) };
        if !mirrored {
            pair.ends[1].reverse();
        }
        // A pair goes on from a run if, turned one of four ways, it starts where that ends or the reverse.
        let touched = (0..4).find_map(|way| {
            pair.ends.iter_mut().for_each(|ends| ends.reverse());
            if way % 2 == 0 {
                pair.sides.reverse();
                pair.ends.reverse();
            }
            (0..2).find_map(|end| by_corner.get(&(pair.corner(end), 1 - end)).copied())
        });
        let run = touched.unwrap_or_else(|| {
            runs.push(Vec::new());
            runs.len() - 1
        });
        by_corner.extend((0..2).map(|end| ((pair.corner(end), end), run)));
        runs[run].push(pair);
    }
    runs
}

/// A, B, … Z, AA, AB, …
fn letter(nth: usize) -> String {
    let last = char::from(b'A' + (nth % 26) as u8);
    if nth < 26 { last.into() } else { format!("{}{last}", letter(nth / 26 - 1)) }
}

pub(super) fn draw(page: &mut Page, scene: Scene, layout: &dyn Layout, cells: &[CellId]) {
    let (head, size) = (page.size(0.11, 5.0), page.size(0.34, 14.0));
    for (nth, run) in runs(scene, layout, cells).iter().enumerate() {
        let (colour, mut pen) = (COLOURS[nth % COLOURS.len()], Pen::default());
        // Where cells are small, only some of them get an arrow.
        let spacing = (6.0 * head / CELL).ceil() as usize;
        for (place, pair) in run.iter().enumerate() {
            for [from, to] in pair.ends {
                pen.line([from, to]);
                let (along, tip) = ((to - from).unit() * head, from + (to - from) * 0.85);
                if place % spacing == 0 {
                    pen.line([tip - along + along.turned(), tip, tip - along - along.turned()]);
                }
            }
        }
        page.path("seam", &pen, "none", colour, page.size(0.06, 2.0));
        let beside = |side| {
            let [from, to] = layout.ends(side);
            (from + (to - from) * 0.4 - (to - from).unit().turned() * (0.85 * size), letter(nth))
        };
        page.texts("seam-sign", size, colour, run[run.len() / 2].sides.map(beside));
    }
}
