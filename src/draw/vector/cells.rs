//! Draws what never changes: the floor of the cells, and their borders.

use super::fills::FillKind;
use super::pen::Pen;
use super::{Illustration, Layer, Style};
use crate::draw::layout::{CELL, Vec2};
use crate::draw::view::Border;
use crate::world::{CellId, Crossing, SideOf};
use rustc_hash::FxHashSet;

/// More thin walls than this would only blacken cells that are smaller than a dot.
const MAX_TINY_BORDERS: usize = 50_000;

impl Illustration<'_> {
    pub(super) fn curve(&self, side: SideOf) -> [Vec2; 3] {
        let [from, to] = self.layout.ends(side);
        [from, self.layout.side_midpoint(side), to]
    }

    pub(super) fn floor(&mut self) {
        let (palette, extent) = (self.palette, self.extent);
        let is_endless = self.dot_grid.is_some() && self.view.topology().is_infinite();
        if extent.is_floor_only || is_endless {
            let mut pen = Pen::default();
            pen.shape(&extent.frame.corners());
            self.figures.path("floor", pen, palette.floor, "none", 0.0);
            return;
        } else if self.style == Style::Graph {
            self.graph_edges();
        } else if let Some(radius) = self.layout.disc_radius() {
            let (centre, width) = (Vec2::default(), self.size(0.03, 1.0));
            (self.figures).disc("horizon", centre, radius, palette.grid, palette.rim, width);
        }
        self.fill_cells(
            (FillKind::Floor, palette.floor),
            &extent.cells,
            Layer::Floor,
        );
    }

    fn graph_edges(&mut self) {
        let (view, layout, mut pen) = (self.view, self.layout, Pen::default());
        for side in self.extent.cells.iter().flat_map(|&cell| view.sides(cell)) {
            let (centre, midpoint) = (layout.centre(side.0), layout.side_midpoint(side));
            let crossing = view.topology().cross(side.0, side.1);
            match crossing {
                Crossing::Neighbour { cell, .. } if view.topology().is_one_way(side.0, side.1) => {
                    pen.line([centre, midpoint, layout.centre(cell)]);
                    pen.chevron(midpoint, layout.direction(side) * (0.18 * CELL));
                }
                Crossing::Neighbour { cell, side, .. } => {
                    pen.line([centre, midpoint, layout.side_midpoint((cell, side))])
                }
                Crossing::Wall | Crossing::Void => pen.line([centre, midpoint]),
            }
        }
        let width = self.size(0.07, 1.0);
        self.figures.lines("roads", pen, self.palette.grid, width);
    }

    pub(super) fn borders(&mut self, cells: &[CellId]) {
        let (mut rim, mut walls) = (Pen::default(), Pen::default());
        let mut drawn_walls = FxHashSet::default();
        let seen = cells.iter().filter(|&&cell| self.is_visible(cell));
        // Take the sides by number, so that a straight border is drawn in one stroke.
        let mut borders: Vec<_> = seen
            .filter(|&&cell| self.view.map.geometry.grid().around(cell).is_none())
            .flat_map(|&cell| self.view.sides(cell))
            .map(|side| (side, self.view.border(side)))
            .filter(|(_, border)| matches!(border, Border::Void | Border::Wall))
            .collect();
        borders.sort_by_key(|((_, side), _)| *side);
        if borders.len() > MAX_TINY_BORDERS && self.dot_grid.is_some_and(|it| it.pitch > CELL) {
            borders.retain(|(_, border)| *border == Border::Void);
        }
        for (side, border) in borders {
            let mut curve = self.curve(side);
            if curve[0].rounded() > curve[2].rounded() {
                curve.reverse();
            }
            if border == Border::Void {
                rim.arc(curve);
            } else if drawn_walls.insert(curve[1].rounded()) {
                walls.arc(curve);
            }
        }
        let (thin, thick) = (self.size(0.03, 1.0), self.size(0.09, 1.0));
        self.figures.lines("rim", rim, self.palette.rim, thin);
        (self.figures).lines("thin-wall", walls, self.palette.ink, thick);
        self.seams(cells);
    }
}
