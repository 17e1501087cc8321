//! The positions of the cells of a tiling, and which of them an overview must show.

use crate::draw::layout::{Bounds, CELL, Layout, Tiles, Vec2};
use crate::draw::view::View;
use crate::walker::SegmentKind;
use crate::world::{CellId, Place};

/// With more cells than this, a picture takes an even sample. No terminal has this many dots.
pub(super) const MAX_SAMPLES: usize = 250_000;
/// More special cells than this form a pattern, and are not shown individually.
const MAX_KEY_CELLS: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum CellShape {
    Squares,
    Hexagons,
    Other,
}

pub(super) struct Chart<'v> {
    pub view: View<'v>,
    pub shape: CellShape,
    pub tiles: Tiles<'v>,
    origin: Place,
}

/// The sampling step is odd, so that it does not miss every other column of a maze.
fn sampling_step(count: usize) -> usize {
    count.div_ceil(MAX_SAMPLES) | 1
}

impl<'v> Chart<'v> {
    /// Returns `None` if the world is not a tiling.
    pub fn new(view: View<'v>, origin: Place) -> Option<Chart<'v>> {
        let shape = match view.topology().tiling()? {
            tiling if tiling.is_squares() => CellShape::Squares,
            tiling if tiling.is_hexagons() => CellShape::Hexagons,
            _ => CellShape::Other,
        };
        Some(Chart {
            view,
            shape,
            tiles: Tiles::centred_on(view, origin)?,
            origin,
        })
    }

    /// The position of `cell`, in cells to the right of the origin and below it.
    pub fn position(&self, cell: CellId) -> Vec2 {
        if self.shape == CellShape::Other {
            return self.tiles.centre(cell) * (1.0 / CELL);
        }
        let place = self.view.topology().place(cell).unwrap_or(self.origin);
        let [x, y] = [(place.x, self.origin.x), (place.y, self.origin.y)]
            .map(|(at, from)| (i128::from(at) - i128::from(from)) as f64);
        match self.shape {
            CellShape::Hexagons => Vec2 {
                x: x + y / 2.0,
                y: -y,
            },
            _ => Vec2 { x, y: -y },
        }
    }

    /// A cell at or next to `point`.
    pub fn cell_near(&self, point: Vec2) -> Option<CellId> {
        let y = -point.y.round();
        let x = match self.shape {
            CellShape::Squares => point.x,
            CellShape::Hexagons => point.x - y / 2.0,
            CellShape::Other => {
                let near = Bounds::around([point * CELL]).grown(CELL);
                let cells = self.tiles.cells_in(near, MAX_SAMPLES)?;
                let distance = |&cell: &CellId| (self.position(cell) - point).length();
                return cells
                    .into_iter()
                    .min_by(|a, b| distance(a).total_cmp(&distance(b)));
            }
        };
        let place = self.origin.shifted(x.round() as i128, y as i128)?;
        self.view.topology().at_place(place)
    }

    pub fn bounds(&self, cells: impl Iterator<Item = CellId>) -> Bounds {
        Bounds::around(cells.map(|cell| self.position(cell)))
    }

    /// A sample of the cells of the map, including the last.
    pub fn mapped(&self) -> impl Iterator<Item = CellId> {
        let count = self.view.topology().map_id_count();
        let numbers = (0..count).step_by(sampling_step(count));
        let cells = numbers
            .chain(count.checked_sub(1))
            .map(|it| CellId(it as u32));
        cells.filter(|&cell| self.view.topology().is_mapped(cell))
    }

    /// The walkers' starts and ends, and a sample of the cells that they entered.
    pub fn passed(&self) -> impl Iterator<Item = CellId> {
        self.view.walks().flat_map(|walk| {
            let segments = &walk.path.segments;
            let segments = segments.iter().step_by(sampling_step(segments.len()));
            segments
                .map(|segment| segment.to.0)
                .chain([walk.start.cell, walk.pose.cell])
        })
    }

    /// `count` points along each straight line of the paths, or fewer if there are many lines.
    pub fn points_on_lines(&self, count: usize) -> impl Iterator<Item = Vec2> {
        let segments = self.view.walks().flat_map(|walk| &walk.path.segments);
        let lines: Vec<_> = segments.filter(|it| it.kind == SegmentKind::Line).collect();
        let step = sampling_step(lines.len() * count / 16);
        lines.into_iter().step_by(step).flat_map(move |line| {
            let [from, to] = [line.from.0, line.to.0].map(|cell| self.position(cell));
            (0..count).map(move |index| from + (to - from) * (index as f64 / count as f64))
        })
    }

    /// Every cell that is not just a blank part of an infinite world. Some appear twice.
    pub fn notable(&self) -> impl Iterator<Item = CellId> {
        let written = self.mapped().chain(self.view.map.changed());
        let reached = self.view.reached(MAX_SAMPLES);
        written.chain(reached).chain(self.passed())
    }

    /// The few cells that would be lost among dots: those with a unique label, those that the
    /// script has changed, and the ends of the walks. The current walker's cell is last.
    pub fn key_cells(&self) -> Vec<CellId> {
        let view = self.view;
        let few = |cells: &mut dyn Iterator<Item = CellId>| {
            let cells: Vec<CellId> = cells.take(MAX_KEY_CELLS + 1).collect();
            if cells.len() > MAX_KEY_CELLS {
                Vec::new()
            } else {
                cells
            }
        };
        let unique = view.map.labels().all().filter(|(_, it)| it.count == 1);
        let mut cells = few(&mut unique.map(|(_, it)| it.first));
        cells.extend(few(&mut view.map.changed()));
        cells.extend(few(&mut view.walks().map(|walk| walk.start.cell)));
        cells.extend(
            view.others
                .iter()
                .chain([&view.walk])
                .map(|walk| walk.pose.cell),
        );
        cells
    }
}
