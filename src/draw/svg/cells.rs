//! The cells of a drawing, and what is on them.

use super::pen::Pen;
use super::{Illustration, LEGIBLE, Style};
use crate::draw::layout::{Bounds, CELL, MOST_OUTLINED, Spot};
use crate::draw::view::Border;
use crate::world::{CellId, Crossing, SideOf};
use std::collections::BTreeMap;

const FLOOR: &str = "#f8f6f1";
const GRID: &str = "#c4beae";
const RIM: &str = "#8a8577";
const INK: &str = "#1f2937";
const WALL: &str = "#4b5563";
const VISITED: &str = "#fdeec4";
/// By the mark, from 1 on, and then round again.
const MARKS: [&str; 10] = [
    "#5b8def", "#f28fad", "#5ec9a7", "#b99cf2", "#f7d154", "#62c7e8", "#d99873", "#a6d35b",
    "#e57ad8", "#9aa7b8",
];
/// From the cheapest cells of a search to the dearest.
const SHADES: [&str; 12] = [
    "#e3f6d8", "#d2efcf", "#c0e8cb", "#ade0cb", "#9bd8cf", "#8bced5", "#7fc2db", "#78b4df",
    "#76a5e0", "#7995dd", "#7f85d6", "#8674cb",
];

impl Illustration<'_> {
    fn shapes(&self, cells: &[CellId], in_runs: bool) -> Pen {
        let (layout, mut pen) = (self.layout, Pen::default());
        if in_runs {
            let mut boxes: Vec<_> = cells
                .iter()
                .map(|&cell| Bounds::around(layout.outline(cell)))
                .collect();
            boxes.sort_unstable_by(|a, b| {
                a.low
                    .y
                    .total_cmp(&b.low.y)
                    .then(a.low.x.total_cmp(&b.low.x))
            });
            for run in boxes.chunk_by(|a, b| a.corners()[1].rounded() == b.low.rounded()) {
                pen.shape(
                    &Bounds {
                        low: run[0].low,
                        high: run[run.len() - 1].high,
                    }
                    .corners(),
                );
            }
        } else if layout.horizon().is_some() {
            for &cell in cells {
                pen.curved_shape(self.view.sides(cell).map(|side| self.curve(side)));
            }
        } else {
            cells
                .iter()
                .for_each(|&cell| pen.shape(&layout.outline(cell)));
        }
        pen
    }

    fn curve(&self, side: SideOf) -> [Spot; 3] {
        let [from, to] = self.layout.ends(side);
        [from, self.layout.door(side), to]
    }

    fn fill(&mut self, class: &str, colour: &str, cells: &[CellId]) {
        let pen = self.shapes(cells, self.style == Style::Squares && !self.is_legible());
        // A stroke of its own colour keeps a cell visible however small it is.
        let width = self
            .page
            .size(0.02, if self.page.pixel > CELL { 1.5 } else { 0.3 });
        self.page.path(
            class,
            &pen,
            colour,
            if self.is_legible() { GRID } else { colour },
            width,
        );
    }

    pub(super) fn floor(&mut self) {
        if self.extent.is_sketch {
            let mut pen = Pen::default();
            pen.shape(&self.extent.frame.corners());
            self.page.path("floor", &pen, FLOOR, "none", 0.0);
        } else if self.style == Style::Graph {
            self.roads();
        } else if let Some(radius) = self.layout.horizon() {
            self.page.disc(
                "horizon",
                Spot::default(),
                radius,
                GRID,
                RIM,
                self.page.size(0.03, 1.0),
            );
        }
        let in_runs = self.style == Style::Squares && self.extent.cells.len() > MOST_OUTLINED;
        let (colour, width) = match self.style {
            Style::Graph => (WALL, 0.035),
            _ if in_runs => (FLOOR, 0.02),
            _ if self.layout.horizon().is_some() => (RIM, 0.022),
            _ => (GRID, 0.02),
        };
        let pen = self.shapes(&self.extent.cells, in_runs);
        self.page
            .path("floor", &pen, FLOOR, colour, self.page.size(width, 0.3));
    }

    fn roads(&mut self) {
        let (view, layout, mut pen) = (self.view, self.layout, Pen::default());
        for side in self.extent.cells.iter().flat_map(|&cell| view.sides(cell)) {
            let (centre, door) = (layout.centre(side.0), layout.door(side));
            let crossing = view.terrain().cross(side.0, side.1);
            match crossing {
                Crossing::Neighbour { cell, .. } if view.terrain().is_one_way(side.0, side.1) => {
                    pen.line([centre, door, layout.centre(cell)]);
                    pen.arrowhead(door, (door - centre).unit() * (0.18 * CELL));
                }
                Crossing::Neighbour { cell, side, .. } => {
                    pen.line([centre, door, layout.door((cell, side))])
                }
                Crossing::Wall | Crossing::Void => pen.line([centre, door]),
            }
        }
        self.page
            .path("roads", &pen, "none", GRID, self.page.size(0.07, 1.0));
    }

    /// The cells that a search reached, by their cost.
    pub(super) fn shades(&mut self) {
        let mut by_level = SHADES.map(|_| Vec::new());
        for cell in self
            .view
            .reached(self.extent.cells.len().max(MOST_OUTLINED))
            .into_iter()
            .filter(|&cell| self.is_seen(cell))
        {
            if let Some(level) = self.view.cost_level(cell, SHADES.len()) {
                by_level[level].push(cell);
            }
        }
        for (cells, colour) in by_level.iter().zip(SHADES) {
            self.fill("reached", colour, cells);
        }
    }

    pub(super) fn marks_and_walls(&mut self) {
        let ground = self.view.ground;
        let mut by_colour = BTreeMap::<_, Vec<_>>::new();
        for cell in ground.marked().filter(|&cell| self.is_seen(cell)) {
            let colour = ground
                .mark(cell)
                .wrapping_sub(1)
                .rem_euclid(MARKS.len() as i64);
            by_colour.entry(colour as usize).or_default().push(cell);
        }
        for (&colour, cells) in &by_colour {
            self.fill("mark", MARKS[colour], cells);
        }
        if by_colour.is_empty() && self.view.search.is_none() && self.is_legible() {
            self.fill("visited", VISITED, &self.visited());
        }
        let toggled = ground.toggled_walls().filter(|&cell| self.is_seen(cell));
        let mut walls: Vec<_> = self
            .extent
            .cells
            .iter()
            .copied()
            .chain(toggled)
            .filter(|&cell| ground.is_wall(cell))
            .collect();
        walls.sort_unstable();
        walls.dedup();
        self.fill("wall", WALL, &walls);
    }

    pub(super) fn borders(&mut self) {
        let (mut rim, mut walls) = (Pen::default(), Pen::default());
        for side in self
            .extent
            .cells
            .iter()
            .flat_map(|&cell| self.view.sides(cell))
        {
            match self.view.border(side) {
                Border::Void => rim.curve(self.curve(side)),
                Border::Wall => walls.curve(self.curve(side)),
                Border::Plain | Border::Seam { .. } => {}
            }
        }
        self.page
            .path("rim", &rim, "none", RIM, self.page.size(0.03, 1.0));
        self.page
            .path("thin-wall", &walls, "none", INK, self.page.size(0.11, 1.0));
    }

    pub(super) fn labels(&mut self) {
        let (view, layout) = (self.view, self.layout);
        let is_legible = |&&cell: &&CellId| self.scale(cell) * CELL / self.page.pixel >= LEGIBLE;
        let cells: Vec<_> = self
            .extent
            .cells
            .iter()
            .filter(is_legible)
            .map(|&cell| (cell, self.scale(cell)))
            .collect();
        for (on_walls, colour) in [(false, INK), (true, "#d1d5db")] {
            let own = cells
                .iter()
                .filter(|(cell, _)| view.ground.is_wall(*cell) == on_walls);
            let labels = own.map(|&(cell, scale)| (layout.centre(cell), view.label(cell), scale));
            self.page.texts(
                "labels",
                0.36 * CELL,
                colour,
                labels.filter(|(_, label, _)| !label.is_empty()),
            );
        }
        if self.style == Style::Graph {
            let numbers = cells
                .iter()
                .flat_map(|&(cell, _)| view.sides(cell))
                .map(|side| {
                    let along = (layout.door(side) - layout.centre(side.0)).unit() * CELL;
                    (
                        layout.centre(side.0) + along * 0.68 + along.turned() * 0.2,
                        side.1.0.to_string(),
                        1.0,
                    )
                });
            self.page.texts("sides", 0.22 * CELL, "#6b7280", numbers);
        }
    }
}
