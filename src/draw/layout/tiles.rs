//! The layout of a periodic tiling, with the true outlines of its tiles.

use super::{Bounds, Vec2};
use super::{CELL, Layout, VisibleArea};
use crate::draw::view::View;
use crate::world::{CellId, Place, Point, SideOf};

/// The most cells that are drawn individually. Squares are merged into runs, so the limit for them
/// is higher.
pub(in crate::draw) const MAX_OUTLINED: usize = 70_000;
const MAX_SQUARES: usize = 1_100_000;
/// Markers keep their usual size on a tile whose narrowest width is in this range of [`CELL`]s.
const USUAL_WIDTHS: [f64; 2] = [0.8, 1.3];

pub(in crate::draw) struct Tiles<'s> {
    view: View<'s>,
    /// The period that is placed at the origin, which keeps coordinates small far from the start.
    origin: Place,
    periods: [Vec2; 2],
    outlines: Vec<Vec<Vec2>>,
    centres: Vec<Vec2>,
    /// The [`Layout::scale`] of each tile, or nothing if they are all 1.
    scales: Vec<f64>,
    /// The factor by which a vast picture has been reduced.
    zoom: f64,
    pub are_squares: bool,
}

fn centroid(corners: &[Vec2]) -> Vec2 {
    let sides = corners.iter().zip(corners.iter().cycle().skip(1));
    let (sum, area) = sides.fold((Vec2::default(), 0.0), |(sum, area), (&a, &b)| {
        (sum + (a + b) * a.cross(b), area + a.cross(b))
    });
    sum * (1.0 / (3.0 * area))
}

fn marker_scale(corners: &[Vec2]) -> f64 {
    let (centre, sides) = (
        centroid(corners),
        corners.iter().zip(corners.iter().cycle().skip(1)),
    );
    let distances = sides.map(|(&a, &b)| {
        let along = ((centre - a).dot(b - a) / (b - a).dot(b - a)).clamp(0.0, 1.0);
        (a + (b - a) * along - centre).length()
    });
    // The centre of a concave tile can be on its outline.
    let least = Bounds::around(corners.iter().copied()).size().length() / 40.0;
    let width = 2.0 * distances.fold(f64::MAX, f64::min).max(least) / CELL;
    width / width.clamp(USUAL_WIDTHS[0], USUAL_WIDTHS[1])
}

impl<'s> Tiles<'s> {
    /// The scale of the smallest tile.
    pub fn least_scale(&self) -> f64 {
        self.scales.iter().copied().fold(1.0, f64::min)
    }

    /// Reduces the whole layout, because renderers cannot handle huge coordinates. Markers keep their
    /// size.
    pub fn reduce(&mut self, factor: f64) {
        self.zoom *= factor;
    }

    pub fn centred_on(view: View<'s>, origin: Place) -> Option<Tiles<'s>> {
        let topology = view.topology();
        let tiling = topology.tiling()?;
        let flipped = |[x, y]: Point| Vec2 {
            x: x as f64,
            y: -y as f64,
        };
        let [a, b] = tiling.periods.map(flipped);
        let scale = CELL / tiling.mean_tile_area().sqrt();
        let outline = |tile| {
            tiling
                .outline(Place { x: 0, y: 0, tile })
                .map(|corner| flipped(corner) * scale)
                .collect()
        };
        let outlines: Vec<Vec<Vec2>> = (0..tiling.tiles()).map(outline).collect();
        let is_upright =
            |corners: &Vec<Vec2>| Bounds::around(corners.iter().copied()).corners() == corners[..];
        let mut scales: Vec<f64> = outlines.iter().map(|it| marker_scale(it)).collect();
        if scales.iter().all(|&scale| scale == 1.0) {
            scales.clear();
        }
        Some(Tiles {
            scales,
            zoom: 1.0,
            view,
            origin,
            periods: [a * scale, b * scale],
            centres: outlines.iter().map(|corners| centroid(corners)).collect(),
            are_squares: tiling.is_squares() && outlines.iter().all(is_upright),
            outlines,
        })
    }

    /// The offset of the period that contains `cell`, and the cell's tile.
    fn locate(&self, cell: CellId) -> (Vec2, usize) {
        let place = self.view.topology().place(cell).unwrap_or(self.origin);
        let [x, y] = [(place.x, self.origin.x), (place.y, self.origin.y)]
            .map(|(at, from)| at.saturating_sub(from) as f64);
        (
            self.periods[0] * x + self.periods[1] * y,
            place.tile as usize,
        )
    }

    /// The bounding box of the centres of `cells`.
    pub fn frame_around(&self, cells: impl Iterator<Item = CellId>) -> Bounds {
        Bounds::around(cells.map(|cell| self.centre(cell)))
    }

    /// The whole map if it is not too large, and otherwise the area around the `notable` cells.
    pub fn extent(&self, notable: impl Iterator<Item = CellId>, max_cells: usize) -> VisibleArea {
        let (view, max) = (
            self.view,
            max_cells.min(if self.are_squares {
                MAX_SQUARES
            } else {
                MAX_OUTLINED
            }),
        );
        let topology = self.view.topology();
        let (mapped, is_infinite) = (
            if topology.map_id_count() <= max {
                topology.cells()
            } else {
                Vec::new()
            },
            topology.is_infinite(),
        );
        drop(topology);
        if !is_infinite && !mapped.is_empty() {
            let frame = Bounds::around(mapped.iter().flat_map(|&cell| self.outline(cell)));
            return VisibleArea {
                frame,
                cells: mapped,
                is_cropped: false,
                is_floor_only: false,
            };
        }
        let notable = notable
            .chain(view.reached(max))
            .chain(mapped.iter().copied());
        let frame = self.frame_around(notable).grown(1.5 * CELL);
        match self.cells_in(
            frame.grown(2.0 * CELL),
            if is_infinite {
                max.min(MAX_OUTLINED)
            } else {
                max
            },
        ) {
            Some(cells) => VisibleArea {
                frame,
                cells,
                is_cropped: true,
                is_floor_only: false,
            },
            None => VisibleArea {
                frame,
                cells: mapped,
                is_cropped: true,
                is_floor_only: true,
            },
        }
    }

    /// The cells whose centres are in `frame`, or `None` if there may be more than `max`.
    pub fn cells_in(&self, frame: Bounds, max: usize) -> Option<Vec<CellId>> {
        let [a, b] = self.periods;
        let in_periods = |point: Vec2| {
            Vec2 {
                x: point.cross(b),
                y: a.cross(point),
            } * (1.0 / a.cross(b))
        };
        let corners = self
            .centres
            .iter()
            .flat_map(|&centre| frame.corners().map(|corner| in_periods(corner - centre)));
        let range = Bounds::around(corners).grown(1.0);
        if range.size().x * range.size().y * self.centres.len() as f64 > max as f64 {
            return None;
        }
        let mut cells = Vec::new();
        for y in (range.low.y as i128..=range.high.y as i128).rev() {
            for x in range.low.x as i128..=range.high.x as i128 {
                let near = (0..)
                    .zip(&self.centres)
                    .filter(|(_, centre)| frame.contains(**centre + a * x as f64 + b * y as f64));
                let places = near.filter_map(|(tile, _)| {
                    Place {
                        tile,
                        ..self.origin
                    }
                    .shifted(x, y)
                });
                cells.extend(places.filter_map(|place| self.view.topology().at_place(place)));
            }
        }
        Some(cells)
    }
}

impl Layout for Tiles<'_> {
    fn centre(&self, cell: CellId) -> Vec2 {
        let (shift, tile) = self.locate(cell);
        (self.centres[tile] + shift) * self.zoom
    }

    fn outline(&self, cell: CellId) -> Vec<Vec2> {
        let (shift, tile) = self.locate(cell);
        self.outlines[tile]
            .iter()
            .map(|&corner| (corner + shift) * self.zoom)
            .collect()
    }

    fn ends(&self, (cell, side): SideOf) -> [Vec2; 2] {
        let (shift, tile) = self.locate(cell);
        let corners = &self.outlines[tile];
        [0, 1].map(|next| (corners[(side.0 as usize + next) % corners.len()] + shift) * self.zoom)
    }

    fn direction(&self, (cell, side): SideOf) -> Vec2 {
        let (_, tile) = self.locate(cell);
        let corners = &self.outlines[tile];
        let [from, to] = [0, 1].map(|next| corners[(side.0 as usize + next) % corners.len()]);
        ((from + to) * 0.5 - self.centres[tile]).unit()
    }

    fn scale(&self, cell: CellId) -> f64 {
        match self.scales.is_empty() {
            true => 1.0,
            false => self.scales[self.locate(cell).1],
        }
    }
}
