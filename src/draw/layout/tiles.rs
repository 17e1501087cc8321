//! Tilings on the page, with their true outlines.

use super::{Bounds, Spot};
use super::{CELL, Extent, Layout};
use crate::draw::view::View;
use crate::world::{CellId, Place, Point, SideOf};

/// The most cells that are drawn one by one. Squares are drawn in runs, so more of them can be.
pub(in crate::draw) const MOST_OUTLINED: usize = 70_000;
const MOST_SQUARES: usize = 1_100_000;
/// What is further from the walker than any path can reach is left out.
const FURTHEST: f64 = CELL * 1e8;

pub(in crate::draw) struct Tiles<'s> {
    view: View<'s>,
    /// This period is at the origin, which keeps numbers small far from the start.
    origin: Place,
    periods: [Spot; 2],
    outlines: Vec<Vec<Spot>>,
    centres: Vec<Spot>,
    pub are_squares: bool,
}

fn centroid(corners: &[Spot]) -> Spot {
    let sides = corners.iter().zip(corners.iter().cycle().skip(1));
    let (sum, area) = sides.fold((Spot::default(), 0.0), |(sum, area), (&a, &b)| {
        (sum + (a + b) * a.cross(b), area + a.cross(b))
    });
    sum * (1.0 / (3.0 * area))
}

impl<'s> Tiles<'s> {
    pub fn new(view: View<'s>) -> Option<Tiles<'s>> {
        let origin = view.terrain().place(view.walk.pose.cell)?;
        Tiles::round(view, origin)
    }

    pub fn round(view: View<'s>, origin: Place) -> Option<Tiles<'s>> {
        let terrain = view.terrain();
        let tiling = terrain.tiling()?;
        let flipped = |[x, y]: Point| Spot {
            x: x as f64,
            y: -y as f64,
        };
        let [a, b] = tiling.periods.map(flipped);
        let scale = CELL / (a.cross(b).abs() / f64::from(tiling.tiles())).sqrt();
        let outline = |tile| {
            tiling
                .outline(Place { x: 0, y: 0, tile })
                .map(|corner| flipped(corner) * scale)
                .collect()
        };
        let outlines: Vec<Vec<Spot>> = (0..tiling.tiles()).map(outline).collect();
        let is_upright =
            |corners: &Vec<Spot>| Bounds::around(corners.iter().copied()).corners() == corners[..];
        Some(Tiles {
            view,
            origin,
            periods: [a * scale, b * scale],
            centres: outlines.iter().map(|corners| centroid(corners)).collect(),
            are_squares: tiling.is_squares() && outlines.iter().all(is_upright),
            outlines,
        })
    }

    /// The shift of the period that `cell` is in, and its tile.
    fn locate(&self, cell: CellId) -> (Spot, usize) {
        let place = self.view.terrain().place(cell).unwrap_or(self.origin);
        let [x, y] = [(place.x, self.origin.x), (place.y, self.origin.y)]
            .map(|(at, from)| at.saturating_sub(from) as f64);
        (
            self.periods[0] * x + self.periods[1] * y,
            place.tile as usize,
        )
    }

    /// Round the middles of `cells`.
    pub fn frame_round(&self, cells: impl Iterator<Item = CellId>) -> Bounds {
        let centres = cells.map(|cell| self.centre(cell));
        Bounds::around(centres.filter(|spot| spot.x.abs().max(spot.y.abs()) < FURTHEST))
    }

    /// All of a map that is not too large; otherwise the surroundings of what has happened.
    pub fn extent(&self, most_cells: usize) -> Extent {
        let (view, most) = (
            self.view,
            most_cells.min(if self.are_squares {
                MOST_SQUARES
            } else {
                MOST_OUTLINED
            }),
        );
        let terrain = self.view.terrain();
        let (mapped, is_endless) = (
            if terrain.map_id_count() <= most {
                terrain.cells()
            } else {
                Vec::new()
            },
            terrain.is_infinite(),
        );
        drop(terrain);
        if !is_endless && !mapped.is_empty() {
            let frame = Bounds::around(mapped.iter().flat_map(|&cell| self.outline(cell)));
            return Extent {
                frame,
                cells: mapped,
                is_cropped: false,
                is_sketch: false,
            };
        }
        let paths = view.walks().flat_map(|walk| {
            walk.path
                .segments
                .iter()
                .map(|stride| stride.to.0)
                .chain([walk.start.cell])
        });
        let notable = paths
            .chain(view.map.changed())
            .chain(view.reached(most))
            .chain(mapped.iter().copied());
        let frame = self.frame_round(notable).grown(2.0 * CELL);
        match self.cells_in(
            frame.grown(2.0 * CELL),
            if is_endless {
                most.min(MOST_OUTLINED)
            } else {
                most
            },
        ) {
            Some(cells) => Extent {
                frame,
                cells,
                is_cropped: true,
                is_sketch: false,
            },
            None => Extent {
                frame,
                cells: mapped,
                is_cropped: true,
                is_sketch: true,
            },
        }
    }

    /// The cells whose middle is in `frame`, unless more than `most` may be.
    pub fn cells_in(&self, frame: Bounds, most: usize) -> Option<Vec<CellId>> {
        let [a, b] = self.periods;
        let in_periods = |spot: Spot| {
            Spot {
                x: spot.cross(b),
                y: a.cross(spot),
            } * (1.0 / a.cross(b))
        };
        let corners = self
            .centres
            .iter()
            .flat_map(|&centre| frame.corners().map(|corner| in_periods(corner - centre)));
        let range = Bounds::around(corners).grown(1.0);
        if range.size().x * range.size().y * self.centres.len() as f64 > most as f64 {
            return None;
        }
        let mut cells = Vec::new();
        for y in (range.low.y as i128..=range.high.y as i128).rev() {
            for x in range.low.x as i128..=range.high.x as i128 {
                let near = (0..)
                    .zip(&self.centres)
                    .filter(|(_, centre)| frame.holds(**centre + a * x as f64 + b * y as f64));
                let places = near.filter_map(|(tile, _)| {
                    Place {
                        tile,
                        ..self.origin
                    }
                    .shifted(x, y)
                });
                cells.extend(places.filter_map(|place| self.view.terrain().at_place(place)));
            }
        }
        Some(cells)
    }
}

impl Layout for Tiles<'_> {
    fn centre(&self, cell: CellId) -> Spot {
        let (shift, tile) = self.locate(cell);
        self.centres[tile] + shift
    }

    fn outline(&self, cell: CellId) -> Vec<Spot> {
        let (shift, tile) = self.locate(cell);
        self.outlines[tile]
            .iter()
            .map(|&corner| corner + shift)
            .collect()
    }

    fn ends(&self, (cell, side): SideOf) -> [Spot; 2] {
        let (shift, tile) = self.locate(cell);
        let corners = &self.outlines[tile];
        [0, 1].map(|next| corners[(side.0 as usize + next) % corners.len()] + shift)
    }
}
