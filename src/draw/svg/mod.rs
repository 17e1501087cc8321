//! A walk as an SVG document.

mod embedding;
mod graph;
mod layout;
mod page;
mod pen;
mod seams;
mod tiles;

use super::scene::{Border, Scene};
use crate::eval::State;
use crate::eval::walk::Stride;
use crate::world::{CellId, Crossing, SideOf};
use graph::Graph;
use layout::{CELL, Extent, Layout};
use page::Page;
use pen::{Frame, Pen, Spot};
use std::collections::{BTreeMap, BTreeSet};
use tiles::{MOST_OUTLINED, Tiles};

const FLOOR: &str = "#f8f6f1";
const GRID: &str = "#c4beae";
const INK: &str = "#1f2937";
const WALL: &str = "#4b5563";
const PATH: &str = "#f59e0b";
const VISITED: &str = "#fdeec4";
const START: &str = "#16a34a";
const END: &str = "#dc2626";
/// By the mark, from 1 on, and then round again.
const MARKS: [&str; 10] =
    ["#5b8def", "#f28fad", "#5ec9a7", "#b99cf2", "#f7d154", "#62c7e8", "#d99873", "#a6d35b", "#e57ad8", "#9aa7b8"];
/// Labels are written on cells of at least so many pixels.
const LEGIBLE: f64 = 10.0;

struct Drawing<'d> {
    page: Page,
    scene: Scene<'d>,
    layout: &'d dyn Layout,
    extent: Extent,
    /// Neighbours in a row can be filled as one rectangle.
    in_runs: bool,
    is_graph: bool,
}

pub(crate) fn svg(state: &State) -> String {
    let scene = Scene(state);
    match Tiles::new(scene) {
        Some(tiles) => Drawing::new(scene, &tiles, tiles.extent(), tiles.are_squares, false).finish(),
        None => {
            let graph = Graph::new(scene);
            Drawing::new(scene, &graph, graph.extent(), false, true).finish()
        }
    }
}

impl<'d> Drawing<'d> {
    fn new(scene: Scene<'d>, layout: &'d dyn Layout, extent: Extent, in_runs: bool, is_graph: bool) -> Drawing<'d> {
        let pixel = Page::pixel_for(extent.frame);
        let margin = (if extent.is_cropped { 0.0 } else { 0.65 * CELL }).max(if pixel > CELL / 12.0 {
            24.0 * pixel
        } else {
            0.0
        });
        let page = Page::new(extent.frame.grown(margin), pixel, &scene.caption());
        let extent = if extent.is_sketch { Extent { frame: extent.frame.grown(margin), ..extent } } else { extent };
        Drawing { page, scene, layout, extent, in_runs, is_graph }
    }

    fn finish(mut self) -> String {
        self.floor();
        self.marks_and_walls();
        self.borders();
        seams::draw(&mut self.page, self.scene, self.layout, &self.extent.cells);
        self.path();
        self.ends();
        self.labels();
        self.page.finish()
    }

    fn shapes(&self, cells: impl Iterator<Item = CellId>, in_runs: bool) -> Pen {
        let mut pen = Pen::default();
        if !in_runs {
            cells.for_each(|cell| pen.shape(&self.layout.outline(cell)));
            return pen;
        }
        let mut boxes: Vec<_> = cells.map(|cell| Frame::around(self.layout.outline(cell))).collect();
        boxes.sort_by(|a, b| a.low.y.total_cmp(&b.low.y).then(a.low.x.total_cmp(&b.low.x)));
        for run in boxes.chunk_by(|a, b| a.corners()[1].rounded() == b.low.rounded()) {
            pen.shape(&Frame { low: run[0].low, high: run[run.len() - 1].high }.corners());
        }
        pen
    }

    fn visited(&self) -> Vec<CellId> {
        let walk = &self.scene.0.walk;
        let cells: BTreeSet<_> = walk.path.strides.iter().map(|stride| stride.to.0).chain([walk.start.cell]).collect();
        cells.into_iter().collect()
    }

    fn is_legible(&self) -> bool {
        CELL / self.page.pixel >= LEGIBLE
    }

    fn floor(&mut self) {
        let (scene, layout, cells) = (self.scene, self.layout, &self.extent.cells);
        let mut pen = Pen::default();
        if self.extent.is_sketch {
            pen.shape(&self.extent.frame.corners());
            self.page.path("floor", &pen, FLOOR, "none", 0.0);
        } else if self.is_graph {
            for side in cells.iter().flat_map(|&cell| scene.sides(cell)) {
                let far = match scene.terrain().cross(side.0, side.1) {
                    Crossing::Neighbour { cell, side, .. } => (cell, side),
                    Crossing::Wall | Crossing::Void => side,
                };
                pen.line([layout.centre(side.0), layout.door(side), layout.door(far)]);
            }
            self.page.path("roads", &pen, "none", GRID, self.page.size(0.07, 1.0));
        }
        let in_runs = self.in_runs && cells.len() > MOST_OUTLINED;
        let (colour, width) = if self.is_graph { (WALL, 0.035) } else { (if in_runs { FLOOR } else { GRID }, 0.02) };
        self.page.path(
            "floor",
            &self.shapes(cells.iter().copied(), in_runs),
            FLOOR,
            colour,
            self.page.size(width, 0.3),
        );
    }

    fn marks_and_walls(&mut self) {
        let (state, reach) = (self.scene.0, self.extent.frame.grown(2.0 * CELL));
        let is_seen = |cell: &CellId| reach.holds(self.layout.centre(*cell));
        let mut by_colour = BTreeMap::<_, Vec<_>>::new();
        for cell in state.marks.marked().filter(is_seen) {
            by_colour
                .entry(state.marks.get(cell).wrapping_sub(1).rem_euclid(MARKS.len() as i64))
                .or_default()
                .push(cell);
        }
        let mut walls: Vec<_> =
            self.extent.cells.iter().copied().chain(state.walls.changed().filter(is_seen)).collect();
        walls.retain(|&cell| self.scene.is_wall(cell));
        walls.sort_unstable();
        walls.dedup();
        let visited = if by_colour.is_empty() && self.is_legible() { self.visited() } else { Vec::new() };
        let marks = by_colour.into_iter().map(|(colour, cells)| ("mark", MARKS[colour as usize], cells));
        for (class, colour, cells) in marks.chain([("visited", VISITED, visited), ("wall", WALL, walls)]) {
            let pen = self.shapes(cells.into_iter(), self.in_runs && !self.is_legible());
            // A stroke of its own colour keeps a cell visible however small it is.
            let width = self.page.size(0.02, if self.page.pixel > CELL { 1.5 } else { 0.3 });
            self.page.path(class, &pen, colour, if self.is_legible() { GRID } else { colour }, width);
        }
    }

    fn borders(&mut self) {
        let (mut rim, mut walls) = (Pen::default(), Pen::default());
        for side in self.extent.cells.iter().flat_map(|&cell| self.scene.sides(cell)) {
            match self.scene.border(side) {
                Border::Void => rim.line(self.layout.ends(side)),
                Border::Wall => walls.line(self.layout.ends(side)),
                Border::Plain | Border::Seam { .. } => {}
            }
        }
        self.page.path("rim", &rim, "none", "#8a8577", self.page.size(0.03, 1.0));
        self.page.path("thin-wall", &walls, "none", INK, self.page.size(0.11, 1.0));
    }

    fn path(&mut self) {
        let (layout, mut pen) = (self.layout, Pen::default());
        for &Stride { from, to } in &self.scene.0.walk.path.strides {
            let [start, leaving, entering, end] =
                [layout.centre(from.0), layout.door(from), layout.door(to), layout.centre(to.0)];
            if self.is_graph {
                pen.line([start, leaving, entering, end]);
            } else if (leaving - entering).length() > 0.01 {
                pen.line([start, leaving]);
                pen.line([entering, end]);
            } else if ((start + end) * 0.5 - leaving).length() > 0.01 {
                pen.line([start, leaving, end]);
            } else {
                pen.line([start, end]);
            }
        }
        if let Some(side) = self.scene.fell_from() {
            pen.line([layout.centre(side.0), self.past(side)]);
        }
        // Marks tell more than the path that made them, so it must not hide them.
        let has_marks = self.scene.0.marks.marked().next().is_some();
        let width = if has_marks { 0.09 * CELL } else { self.page.size(0.16, 1.5) };
        self.page.path("path", &pen, "none", PATH, width);
    }

    /// A little way outside `side`.
    fn past(&self, side: SideOf) -> Spot {
        let door = self.layout.door(side);
        door + (door - self.layout.centre(side.0)).unit() * (0.3 * CELL)
    }

    fn ends(&mut self) {
        let (walk, layout, radius) = (&self.scene.0.walk, self.layout, self.page.size(0.3, 6.0));
        if self.is_legible() {
            // A label needs a ground to be read on; the dot of an empty floor does not.
            for cell in self.visited().into_iter().filter(|&cell| !matches!(&*self.scene.label(cell), "" | ".")) {
                self.page.disc("passed", layout.centre(cell), 0.26 * CELL, "#fffbeb", PATH);
            }
        }
        let (centre, forwards) = (layout.centre(walk.pose.cell), layout.door((walk.pose.cell, walk.pose.side)));
        let (along, mut nose) = ((forwards - centre).unit() * radius, Pen::default());
        nose.shape(&[
            centre + along * 1.7,
            centre + (along + along.turned()) * 0.7,
            centre + (along - along.turned()) * 0.7,
        ]);
        self.page.disc("start", layout.centre(walk.start.cell), radius * 1.15, "#dcfce7", START);
        self.page.path("facing", &nose, END, "none", 0.0);
        self.page.disc("end", centre, radius * 0.92, "#fee2e2", END);
        if let Some(side) = self.scene.fell_from() {
            let (at, mut cross) = (self.past(side) + along * 0.25, Pen::default());
            for arm in [1.0, -1.0].map(|y| Spot { x: 1.0, y } * (radius * 0.4)) {
                cross.line([at - arm, at + arm]);
            }
            self.page.path("fall", &cross, "none", END, radius * 0.28);
        }
    }

    fn labels(&mut self) {
        let (scene, layout) = (self.scene, self.layout);
        let cells = if self.is_legible() { &self.extent.cells[..] } else { &[] };
        for (on_walls, colour) in [(false, INK), (true, "#d1d5db")] {
            let own = cells.iter().filter(|&&cell| scene.is_wall(cell) == on_walls);
            let labels =
                own.map(|&cell| (layout.centre(cell), scene.label(cell))).filter(|(_, label)| !label.is_empty());
            self.page.texts("labels", 0.36 * CELL, colour, labels);
        }
        if self.is_graph {
            let numbers = cells.iter().flat_map(|&cell| scene.sides(cell)).map(|side| {
                let along = (layout.door(side) - layout.centre(side.0)).unit() * CELL;
                (layout.centre(side.0) + along * 0.68 + along.turned() * 0.2, side.1.0.to_string())
            });
            self.page.texts("sides", 0.22 * CELL, "#6b7280", numbers);
        }
    }
}
