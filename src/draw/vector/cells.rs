//! Draws the cells of a picture: floor, search costs, marks, walls, borders and labels.

use super::figures::{Colour, Pen};
use super::{Illustration, MIN_OUTLINE_PIXELS, Medium, Style, seams};
use crate::draw::layout::{Bounds, CELL, MAX_OUTLINED, Vec2};
use crate::draw::view::Border;
use crate::world::{CellId, Crossing, SideOf};
use std::collections::BTreeMap;

/// A viewport shows labels on cells of at least this many pixels.
pub(super) const MIN_LABEL_PIXELS: f64 = 18.0;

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
        } else if layout.disc_radius().is_some() {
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

    fn curve(&self, side: SideOf) -> [Vec2; 3] {
        let [from, to] = self.layout.ends(side);
        [from, self.layout.side_midpoint(side), to]
    }

    fn fill(&mut self, class: &'static str, colour: Colour, cells: &[CellId]) {
        let pen = self.shapes(cells, self.style == Style::Squares && !self.is_legible());
        // A stroke in the fill colour keeps a cell visible however small it is.
        let width = self
            .figures
            .size(0.02, if self.figures.pixel > CELL { 1.5 } else { 0.3 });
        self.figures.path(
            class,
            pen,
            colour,
            if self.is_legible() {
                self.palette.grid
            } else {
                colour
            },
            width,
        );
    }

    pub(super) fn floor(&mut self) {
        if self.extent.is_floor_only {
            let mut pen = Pen::default();
            pen.shape(&self.extent.frame.corners());
            self.figures
                .path("floor", pen, self.palette.floor, "none", 0.0);
        } else if self.style == Style::Graph {
            self.graph_edges();
        } else if let Some(radius) = self.layout.disc_radius() {
            self.figures.disc(
                "horizon",
                Vec2::default(),
                radius,
                self.palette.grid,
                self.palette.rim,
                self.figures.size(0.03, 1.0),
            );
        }
        let in_runs = self.style == Style::Squares && self.extent.cells.len() > MAX_OUTLINED;
        let (colour, width) = match self.style {
            Style::Graph => (self.palette.wall, 0.035),
            _ if in_runs => (self.palette.floor, 0.02),
            _ if self.layout.disc_radius().is_some() => (self.palette.rim, 0.022),
            _ => (self.palette.grid, 0.02),
        };
        let pen = self.shapes(&self.extent.cells, in_runs);
        self.figures.path(
            "floor",
            pen,
            self.palette.floor,
            colour,
            self.figures.size(width, 0.3),
        );
    }

    fn graph_edges(&mut self) {
        let (view, layout, mut pen) = (self.view, self.layout, Pen::default());
        for side in self.extent.cells.iter().flat_map(|&cell| view.sides(cell)) {
            let (centre, door) = (layout.centre(side.0), layout.side_midpoint(side));
            let crossing = view.topology().cross(side.0, side.1);
            match crossing {
                Crossing::Neighbour { cell, .. } if view.topology().is_one_way(side.0, side.1) => {
                    pen.line([centre, door, layout.centre(cell)]);
                    pen.arrowhead(door, (door - centre).unit() * (0.18 * CELL));
                }
                Crossing::Neighbour { cell, side, .. } => {
                    pen.line([centre, door, layout.side_midpoint((cell, side))])
                }
                Crossing::Wall | Crossing::Void => pen.line([centre, door]),
            }
        }
        self.figures.path(
            "roads",
            pen,
            "none",
            self.palette.grid,
            self.figures.size(0.07, 1.0),
        );
    }

    /// Shades the cells that a search reached by their cost.
    pub(super) fn search_costs(&mut self) {
        let mut by_level = self.palette.shades.map(|_| Vec::new());
        let max = match self.medium {
            Medium::Document => self.extent.cells.len().max(MAX_OUTLINED),
            Medium::Window => usize::MAX,
        };
        let reached = self.view.reached(max).into_iter();
        for cell in reached.filter(|&cell| self.is_visible(cell)) {
            if let Some(level) = self.view.cost_level(cell, self.palette.shades.len()) {
                by_level[level].push(cell);
            }
        }
        for (cells, colour) in by_level.iter().zip(self.palette.shades) {
            self.fill("reached", colour, cells);
        }
    }

    pub(super) fn marks_and_walls(&mut self) {
        let map = self.view.map;
        let mut by_colour = BTreeMap::<_, Vec<_>>::new();
        for cell in map.marked().filter(|&cell| self.is_visible(cell)) {
            let colour = self.palette.mark_colour_index(map.mark(cell));
            by_colour.entry(colour).or_default().push(cell);
        }
        for (&colour, cells) in &by_colour {
            self.fill("mark", self.palette.marks[colour], cells);
        }
        if by_colour.is_empty() && self.view.search.is_none() && self.is_legible() {
            self.fill("visited", self.palette.visited, &self.visited());
        }
        let toggled = map.toggled_walls().filter(|&cell| self.is_visible(cell));
        let mut walls: Vec<_> = self
            .extent
            .cells
            .iter()
            .copied()
            .chain(toggled)
            .filter(|&cell| map.is_wall(cell))
            .collect();
        walls.sort_unstable();
        walls.dedup();
        self.fill("wall", self.palette.wall, &walls);
    }

    /// Draws the borders of `cells`. If more than `max_labelled_seams` sides are seams, they get no
    /// arrows or letters.
    pub(super) fn borders(&mut self, cells: &[CellId], max_labelled_seams: usize) {
        let (mut rim, mut walls) = (Pen::default(), Pen::default());
        let seen = cells.iter().filter(|&&cell| self.is_visible(cell));
        for side in seen.flat_map(|&cell| self.view.sides(cell)) {
            match self.view.border(side) {
                Border::Void => rim.curve(self.curve(side)),
                Border::Wall => walls.curve(self.curve(side)),
                Border::Plain | Border::Seam { .. } => {}
            }
        }
        self.figures.path(
            "rim",
            rim,
            "none",
            self.palette.rim,
            self.figures.size(0.03, 1.0),
        );
        self.figures.path(
            "thin-wall",
            walls,
            "none",
            self.palette.ink,
            self.figures.size(0.11, 1.0),
        );
        let colours = &self.palette.seams;
        seams::draw(
            &mut self.figures,
            self.view,
            self.layout,
            cells,
            colours,
            max_labelled_seams,
        );
    }

    pub(super) fn labels(&mut self) {
        let (view, layout) = (self.view, self.layout);
        let min = match self.medium {
            Medium::Document => MIN_OUTLINE_PIXELS,
            Medium::Window => MIN_LABEL_PIXELS,
        };
        let is_legible = |&&cell: &&CellId| self.scale(cell) * CELL / self.figures.pixel >= min;
        let cells: Vec<_> = self
            .extent
            .cells
            .iter()
            .filter(is_legible)
            .map(|&cell| (cell, self.scale(cell)))
            .collect();
        for (on_walls, colour) in [(false, self.palette.ink), (true, self.palette.ink_on_wall)] {
            let own = cells
                .iter()
                .filter(|(cell, _)| view.map.is_wall(*cell) == on_walls);
            let labels = own.map(|&(cell, scale)| (layout.centre(cell), view.label(cell), scale));
            self.figures.texts(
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
                    let along = (layout.side_midpoint(side) - layout.centre(side.0)).unit() * CELL;
                    (
                        layout.centre(side.0) + along * 0.68 + along.perpendicular() * 0.2,
                        side.1.0.to_string(),
                        1.0,
                    )
                });
            self.figures
                .texts("sides", 0.22 * CELL, self.palette.side_number, numbers);
        }
    }
}
