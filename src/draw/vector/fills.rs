//! Colours cells: by their label, their cost in a search, their mark, or because they are walls.

use super::dots::DotSet;
use super::figures::Colour;
use super::pen::Pen;
use super::{Illustration, Layer, Style};
use crate::draw::layout::MAX_OUTLINED;
use crate::walker::{Scene, Walk};
use crate::world::CellId;
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;

/// Where several cells share a dot, the later kinds are drawn on top.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum FillKind {
    Floor,
    Visited,
    Reached,
    Label,
    Mark,
    Wall,
}

pub(super) type Fill = (FillKind, Colour);

/// The walls that are drawn and never change, and the dots that they cover if cells are dots.
pub(super) struct FixedWalls {
    cells: Vec<CellId>,
    dots: DotSet,
}

impl FillKind {
    fn class(self) -> &'static str {
        ["floor", "visited", "reached", "label", "mark", "wall"][self as usize]
    }
}

impl Illustration<'_> {
    pub(super) fn fill_of(&self, scene: &Scene, cell: CellId, is_visited: bool) -> Fill {
        let (map, palette, colours) = (scene.map, self.palette, &self.label_colours);
        if map.is_wall(cell) {
            return (FillKind::Wall, colours.wall(map, cell));
        } else if map.mark(cell) != 0 {
            return (FillKind::Mark, palette.mark(map.mark(cell)));
        }
        let level = scene.cost_level(cell, palette.shades.len());
        match (colours.tint(map, cell), level) {
            (Some(tint), _) if level.is_none() || colours.is_mostly_plain => {
                (FillKind::Label, tint)
            }
            (_, Some(level)) => (FillKind::Reached, palette.shades[level]),
            _ if is_visited => (FillKind::Visited, palette.visited),
            _ => (FillKind::Floor, palette.floor),
        }
    }

    /// Whether the cells that a walk visits are filled. That is only an accent where nothing else
    /// fills cells, but it replaces a tangled path, which would hide its marks.
    pub(super) fn fills_visited_cells(&self, walk: &Walk) -> bool {
        match walk.path.is_tangled() {
            _ if self.is_crowded() => true,
            true => self.has_marks,
            false => self.has_outlines() && !self.has_marks && self.view.search.is_none(),
        }
    }

    /// The cells that may need a fill in `scene`.
    pub(super) fn fillable_cells(&self, scene: &Scene) -> Vec<CellId> {
        let mut cells = self.extent.cells.clone();
        if self.extent.is_floor_only {
            let others = scene.map.changed().chain(scene.reached(16 * MAX_OUTLINED));
            cells.extend(others.filter(|&cell| self.is_visible(cell)));
            cells.sort_unstable();
            cells.dedup();
        }
        cells
    }

    pub(super) fn is_fixed_wall(&self, cell: CellId) -> bool {
        self.view.map.is_wall(cell) && !self.changing.contains(&cell)
    }

    /// Draws the fills of all cells but the fixed walls, which go on top.
    pub(super) fn fills(&mut self) {
        let walks = self
            .drawn_walks()
            .filter(|(_, walk)| self.fills_visited_cells(walk));
        let visited: FxHashSet<_> = walks
            .flat_map(|(_, walk)| walk.path.segments.iter())
            .flat_map(|segment| [segment.from.0, segment.to.0])
            .collect();
        let mut cells = self.fillable_cells(self.view);
        if self.extent.is_floor_only {
            cells.extend(&visited);
        }
        let fills = (cells.into_iter())
            .filter(|&cell| !self.is_fixed_wall(cell))
            .map(|cell| (cell, self.fill_of(self.view, cell, visited.contains(&cell))))
            .filter(|(_, fill)| fill.0 != FillKind::Floor);
        self.draw_fills(fills.collect(), Layer::Fills);
    }

    pub(super) fn draw_fixed_walls(&mut self) {
        let walls = self.fixed_walls().cells.iter();
        let fills = walls.map(|&cell| (cell, self.fill_of(self.view, cell, false)));
        self.draw_fills(fills.collect(), Layer::FixedWalls);
    }

    fn fixed_walls(&self) -> &FixedWalls {
        self.fixed_walls.get_or_init(|| {
            let (mut cells, mut dots) = (self.fillable_cells(self.view), DotSet::default());
            cells.retain(|&cell| self.is_fixed_wall(cell));
            if let Some(grid) = self.dot_grid {
                // Where several cells share a dot, only one of them counts if walls are common.
                // Otherwise nearly every dot would be a wall.
                if !self.extent.is_floor_only && 16 * cells.len() > self.extent.cells.len() {
                    cells.retain(|&cell| grid.is_sample(self.layout.centre(cell)));
                }
                dots.extend(
                    cells
                        .iter()
                        .flat_map(|&cell| grid.dots(self.layout.centre(cell))),
                );
            }
            FixedWalls { cells, dots }
        })
    }

    pub(super) fn draw_fills(&mut self, fills: Vec<(CellId, Fill)>, layer: Layer) {
        let mut by_fill = BTreeMap::<Fill, Vec<CellId>>::new();
        for run in fills.chunk_by(|a, b| a.1 == b.1) {
            let cells = by_fill.entry(run[0].1).or_default();
            cells.extend(run.iter().map(|(cell, _)| cell));
        }
        for (fill, cells) in by_fill {
            self.fill_cells(fill, &cells, layer);
        }
    }

    pub(super) fn fill_cells(&mut self, (kind, colour): Fill, cells: &[CellId], layer: Layer) {
        if let Some(grid) = self.dot_grid {
            // The fixed walls are drawn over this layer, so its bars may continue under them.
            let covered = (layer == Layer::Fills).then(|| &self.fixed_walls().dots);
            let pen = grid.bars(cells.iter().map(|&it| self.layout.centre(it)), covered);
            // The overlap hides the gaps that antialiasing leaves between rows.
            let width = grid.pitch + 0.4 * self.pixel.min(self.detail);
            return self.figures.bars(kind.class(), pen, colour, width);
        }
        let mut pen = Pen::default();
        for &cell in cells {
            if self.layout.disc_radius().is_some() {
                let sides: Vec<_> = self.view.sides(cell).map(|it| self.curve(it)).collect();
                pen.curved_shape(&sides);
            } else {
                pen.shape(&self.layout.outline(cell));
            }
        }
        let (outline, width) = match self.style {
            Style::Graph => (self.palette.wall, 0.035),
            _ if self.layout.disc_radius().is_some() => (self.palette.rim, 0.022),
            _ if self.has_outlines() && kind == FillKind::Wall => {
                (self.palette.faint_ink_on_wall, 0.015)
            }
            _ if self.has_outlines() || kind == FillKind::Floor => (self.palette.grid, 0.02),
            _ => (colour, 0.02),
        };
        let width = self.size(width, 0.3);
        self.figures.path(kind.class(), pen, colour, outline, width);
    }
}
