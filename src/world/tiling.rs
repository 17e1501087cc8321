//! Tilings, from `tile` and `period` settings. Adjacency is computed from the corners of
//! the tiles, and exact geometric tests check that no tiles overlap.

use super::{Place, Side};
use std::f64::consts::FRAC_PI_4;

/// The compass names, clockwise from north.
pub(crate) const COMPASS: [&str; 8] = [
    "north",
    "northeast",
    "east",
    "southeast",
    "south",
    "southwest",
    "west",
    "northwest",
];
/// Keeps the exact arithmetic on corners within 128 bits.
pub(crate) const MAX_COORDINATE: i64 = 1_000_000;
/// How many pairs of sides may be compared before a tiling is rejected as too complex.
const MAX_COMPARISONS: i128 = 100_000_000;

/// `x` runs east and `y` north.
pub(crate) type Point = [i64; 2];

pub(super) fn cross(a: Point, b: Point) -> i128 {
    i128::from(a[0]) * i128::from(b[1]) - i128::from(a[1]) * i128::from(b[0])
}

pub(super) fn dot(a: Point, b: Point) -> i128 {
    i128::from(a[0]) * i128::from(b[0]) + i128::from(a[1]) * i128::from(b[1])
}

pub(super) fn minus(a: Point, b: Point) -> Point {
    [a[0] - b[0], a[1] - b[1]]
}

/// Each side, as its two corners.
fn sides_of(corners: &[Point]) -> impl Iterator<Item = (Point, Point)> {
    corners
        .iter()
        .copied()
        .zip(corners.iter().copied().cycle().skip(1))
}

/// Twice the area, positive if the corners run anticlockwise.
fn signed_area(corners: &[Point]) -> i128 {
    sides_of(corners).map(|(from, to)| cross(from, to)).sum()
}

/// The minimum and maximum of each coordinate.
fn bounding_box(corners: impl Iterator<Item = Point>) -> [Point; 2] {
    corners.fold([[i64::MAX; 2], [i64::MIN; 2]], |[min, max], [x, y]| {
        [
            [min[0].min(x), min[1].min(y)],
            [max[0].max(x), max[1].max(y)],
        ]
    })
}

fn boxes_meet(a: [Point; 2], b: [Point; 2]) -> bool {
    (0..2).all(|axis| a[0][axis] <= b[1][axis] && b[0][axis] <= a[1][axis])
}

/// Why a tiling is invalid. Tiles are identified by their index in the given list.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum TilingError {
    NotAPolygon(usize),
    ParallelPeriods,
    Overlap(usize, usize),
    /// A corner of another tile lies inside a side of this one.
    CornerOnSide(usize, Point),
    TooComplex,
}

/// Pays for this many comparisons, or fails if the tiling is too complex.
type Spend<'s> = &'s mut dyn FnMut(i128) -> Result<(), TilingError>;

/// The tile behind a side, relative to period 0, 0.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Contact {
    place: Place,
    side: Side,
}

#[derive(Clone)]
struct Tile {
    /// The corners, clockwise. Side n runs from corner n to the next.
    corners: Vec<Point>,
    contacts: Vec<Option<Contact>>,
    /// For each corner, the other tiles that share it, relative to period 0, 0.
    tiles_at_corner: Vec<Vec<Place>>,
    headings: Vec<Option<&'static str>>,
}

#[derive(Clone)]
pub(crate) struct Tiling {
    tiles: Vec<Tile>,
    pub periods: [Point; 2],
}

const SQUARE_STEPS: [Point; 4] = [[0, 1], [1, 0], [0, -1], [-1, 0]];
const HEXAGON_STEPS: [Point; 6] = [[0, 1], [1, 0], [1, -1], [0, -1], [-1, 0], [-1, 1]];

impl Tile {
    fn new(mut corners: Vec<Point>) -> Tile {
        if signed_area(&corners) > 0 {
            // The side between the first two corners stays side 0.
            corners.reverse();
            corners.rotate_right(2);
        }
        // The direction of each side, in eighths of a turn from north. Each compass name goes to
        // the side that is closest to it.
        let bearings: Vec<f64> = sides_of(&corners)
            .map(|(a, b)| ((a[1] - b[1]) as f64).atan2((b[0] - a[0]) as f64) / FRAC_PI_4)
            .collect();
        let error = |side: &usize| (bearings[*side] - bearings[*side].round()).abs();
        let mut headings = vec![None; corners.len()];
        for (point, name) in (0..).zip(COMPASS) {
            let facing = (0..corners.len())
                .filter(|&side| (bearings[side].round() as i64).rem_euclid(8) == point);
            if let Some(side) = facing.min_by(|a, b| error(a).total_cmp(&error(b))) {
                headings[side] = Some(name);
            }
        }
        Tile {
            contacts: vec![None; corners.len()],
            tiles_at_corner: vec![Vec::new(); corners.len()],
            headings,
            corners,
        }
    }
}

impl Tiling {
    /// The flat tiling by regular polygons with this many sides, in the coordinates of the built-in
    /// worlds.
    pub fn regular(sides: u32) -> Result<Tiling, TilingError> {
        let (polygons, periods) = match sides {
            3 => (
                vec![vec![[8, 0], [0, 0], [4, 7]], vec![[4, 7], [12, 7], [8, 0]]],
                [[8, 0], [4, 7]],
            ),
            6 => (
                vec![vec![[0, 8], [7, 4], [7, -4], [0, -8], [-7, -4], [-7, 4]]],
                [[14, 0], [7, 12]],
            ),
            _ => (vec![vec![[0, 1], [1, 1], [1, 0], [0, 0]]], [[1, 0], [0, 1]]),
        };
        Tiling::new(polygons, Some(periods), &mut |_| true)
    }

    /// Tiles without `periods` get ones so long that no tile touches a copy of another.
    ///
    /// `charge` is told how many pairs of sides are about to be compared, and can refuse by
    /// returning false.
    pub fn new(
        mut polygons: Vec<Vec<Point>>,
        periods: Option<[Point; 2]>,
        charge: &mut dyn FnMut(usize) -> bool,
    ) -> Result<Tiling, TilingError> {
        let sizes = polygons.iter().map(|corners| corners.len() as i128);
        let comparisons = match periods {
            Some(_) => sizes.sum::<i128>().pow(2),
            None => sizes.map(|size| size * size).sum(),
        };
        if comparisons > MAX_COMPARISONS || !charge(comparisons as usize) {
            return Err(TilingError::TooComplex);
        }
        for (tile, corners) in polygons.iter_mut().enumerate() {
            if corners.len() > 3 && corners.first() == corners.last() {
                corners.pop();
            }
            if corners.len() < 3 || signed_area(corners) == 0 || !is_simple(corners) {
                return Err(TilingError::NotAPolygon(tile));
            }
        }
        let is_periodic = periods.is_some();
        let periods = periods.unwrap_or_else(|| {
            let [min, max] = bounding_box(polygons.iter().flatten().copied());
            let [width, height] = minus(max, min);
            [[width + 1, 0], [0, height + 1]]
        });
        let room = 2 * cross(periods[0], periods[1]).abs();
        if room == 0 {
            return Err(TilingError::ParallelPeriods);
        }
        if let Some(tile) = polygons
            .iter()
            .position(|corners| signed_area(corners).abs() > room)
        {
            return Err(TilingError::Overlap(tile, tile));
        }
        let mut tiling = Tiling {
            tiles: polygons.into_iter().map(Tile::new).collect(),
            periods,
        };
        let mut budget = MAX_COMPARISONS;
        let mut spend = |comparisons: i128| {
            budget -= comparisons;
            let is_allowed = budget >= 0 && charge(comparisons as usize);
            is_allowed.then_some(()).ok_or(TilingError::TooComplex)
        };
        if is_periodic {
            let count = tiling.tiles.len();
            tiling.find_contacts(|_| 0..count, &mut spend)?;
        } else {
            let nearby = tiling.nearby_tiles(&mut spend)?;
            tiling.find_contacts(|tile| nearby[tile].iter().copied(), &mut spend)?;
        }
        Ok(tiling)
    }

    /// For each tile, the others whose bounding boxes meet its own, in order. A sweep from west to
    /// east avoids comparing all pairs.
    fn nearby_tiles(&self, spend: Spend) -> Result<Vec<Vec<usize>>, TilingError> {
        let bounds = |tile: &Tile| bounding_box(tile.corners.iter().copied());
        let mut boxes: Vec<([Point; 2], usize)> = self.tiles.iter().map(bounds).zip(0..).collect();
        boxes.sort_unstable();
        let mut nearby = vec![Vec::new(); boxes.len()];
        for (index, &(own_box, own)) in boxes.iter().enumerate() {
            let later = &boxes[index + 1..];
            let later = &later[..later.partition_point(|([min, _], _)| min[0] <= own_box[1][0])];
            let met = later
                .iter()
                .filter(|(other, _)| boxes_meet(own_box, *other));
            for &(_, other) in met {
                nearby[own].push(other);
                nearby[other].push(own);
            }
            // Charging well for each pair that is kept also bounds the memory.
            spend((later.len() + 16 * nearby[own].len()) as i128)?;
        }
        nearby.iter_mut().for_each(|tiles| tiles.sort_unstable());
        Ok(nearby)
    }

    /// Compares each tile with the copies of its `candidates`, and records what they share.
    fn find_contacts<I: Iterator<Item = usize>>(
        &mut self,
        candidates: impl Fn(usize) -> I,
        spend: Spend,
    ) -> Result<(), TilingError> {
        let mut corner_on_side = None;
        for own in 0..self.tiles.len() {
            let own_box = bounding_box(self.tiles[own].corners.iter().copied());
            for other in candidates(own) {
                let [xs, ys] = self.shifts_that_may_touch(own, other);
                let pairs =
                    (self.tiles[own].corners.len() * self.tiles[other].corners.len()) as i128;
                let comparisons = pairs
                    * i128::from((xs[1] - xs[0] + 1).max(0))
                    * i128::from((ys[1] - ys[0] + 1).max(0));
                spend(comparisons)?;
                let shifts = (xs[0]..=xs[1])
                    .take_while(|_| ys[0] <= ys[1])
                    .flat_map(|x| (ys[0]..=ys[1]).map(move |y| (x, y)));
                for (x, y) in shifts.filter(|&shift| own != other || shift != (0, 0)) {
                    let place = Place {
                        x,
                        y,
                        tile: other as u32,
                    };
                    if !boxes_meet(own_box, bounding_box(self.outline(place))) {
                        continue;
                    }
                    let outline: Vec<Point> = self.outline(place).collect();
                    let Tile {
                        corners,
                        tiles_at_corner,
                        ..
                    } = &mut self.tiles[own];
                    for (_, tiles_at_corner) in corners
                        .iter()
                        .zip(tiles_at_corner)
                        .filter(|(corner, _)| outline.contains(corner))
                    {
                        tiles_at_corner.push(place);
                    }
                    match relate(corners, &outline) {
                        Relation::Overlap => return Err(TilingError::Overlap(own, other)),
                        Relation::CornerOnSide(corner) => {
                            _ = corner_on_side.get_or_insert(TilingError::CornerOnSide(own, corner))
                        }
                        Relation::Sharing(sides) => {
                            for (own_side, side) in sides {
                                self.tiles[own].contacts[own_side.0 as usize] =
                                    Some(Contact { place, side });
                            }
                        }
                    }
                }
            }
        }
        corner_on_side.map_or(Ok(()), Err)
    }

    /// For each of the two periods, the range of multiples that can make `other` touch `own`.
    fn shifts_that_may_touch(&self, own: usize, other: usize) -> [[i64; 2]; 2] {
        let [a, b] = self.periods;
        let area = cross(a, b);
        [(b, 1), (a, -1)].map(|(across, sign)| {
            let extent = |tile: usize| {
                let along = self.tiles[tile]
                    .corners
                    .iter()
                    .map(|&corner| cross(corner, across) * sign * area.signum());
                along.fold((i128::MAX, i128::MIN), |(min, max), at| {
                    (min.min(at), max.max(at))
                })
            };
            let (own, other) = (extent(own), extent(other));
            [
                -(other.1 - own.0).div_euclid(area.abs()) as i64,
                (own.1 - other.0).div_euclid(area.abs()) as i64,
            ]
        })
    }

    /// The corners of a tile that is within a few billion periods of the origin.
    pub fn outline(&self, Place { x, y, tile }: Place) -> impl Iterator<Item = Point> {
        let [a, b] = self.periods;
        let shift = [0, 1].map(|axis| {
            x.wrapping_mul(a[axis])
                .wrapping_add(y.wrapping_mul(b[axis]))
        });
        let corners = self.tiles[tile as usize].corners.iter();
        corners.map(move |corner| [0, 1].map(|axis| corner[axis].wrapping_add(shift[axis])))
    }

    pub fn tiles(&self) -> u32 {
        self.tiles.len() as u32
    }

    pub fn mean_tile_area(&self) -> f64 {
        let areas = self
            .tiles
            .iter()
            .map(|tile| signed_area(&tile.corners).abs());
        areas.sum::<i128>() as f64 / 2.0 / self.tiles.len() as f64
    }

    pub fn sides(&self, tile: u32) -> u32 {
        self.tiles[tile as usize].corners.len() as u32
    }

    pub fn heading(&self, tile: u32, side: Side) -> Option<&'static str> {
        *self.tiles[tile as usize].headings.get(side.0 as usize)?
    }

    pub fn touches(&self, tile: u32, side: Side) -> bool {
        self.tiles[tile as usize].contacts[side.0 as usize].is_some()
    }

    /// The tile behind `side`, and the side by which it is entered. Returns `None` at a gap, or if
    /// the coordinates overflow.
    pub fn neighbour(&self, from: Place, side: Side) -> Option<(Place, Side)> {
        let Contact { place, side } = self.tiles[from.tile as usize].contacts[side.0 as usize]?;
        Some((place.shifted(from.x.into(), from.y.into())?, side))
    }

    /// The other tiles at the corner where `side` begins.
    pub fn at_corner(&self, from: Place, side: Side) -> Vec<Place> {
        let tiles_at_corner =
            self.tiles[from.tile as usize].tiles_at_corner[side.0 as usize].iter();
        tiles_at_corner
            .filter_map(|place| place.shifted(from.x.into(), from.y.into()))
            .collect()
    }

    /// The most periods that one step can cover along either axis.
    pub fn max_step(&self) -> i64 {
        let contacts = self
            .tiles
            .iter()
            .flat_map(|tile| tile.contacts.iter().flatten());
        contacts
            .map(|contact| contact.place.x.abs().max(contact.place.y.abs()))
            .max()
            .unwrap_or(0)
    }

    fn steps_are(&self, steps: &[Point]) -> bool {
        let step =
            |contact: &Option<Contact>| contact.map(|contact| [contact.place.x, contact.place.y]);
        matches!(&self.tiles[..], [tile] if tile.contacts.iter().map(step).eq(steps.iter().copied().map(Some)))
    }

    /// On squares and hexagons, the change of coordinates across each side.
    pub fn lattice_steps(&self) -> Option<&'static [Point]> {
        let lattices: [&[Point]; 2] = [&SQUARE_STEPS, &HEXAGON_STEPS];
        lattices.into_iter().find(|steps| self.steps_are(steps))
    }

    pub fn is_squares(&self) -> bool {
        self.steps_are(&SQUARE_STEPS)
    }

    pub fn is_hexagons(&self) -> bool {
        self.steps_are(&HEXAGON_STEPS)
    }
}

type Segment = (Point, Point);

enum Relation {
    Overlap,
    /// This corner of the second polygon lies inside a side of the first.
    CornerOnSide(Point),
    /// The pairs of sides that coincide, if any.
    Sharing(Vec<(Side, Side)>),
}

/// Positive if `point` is to the left of the segment.
fn orientation((from, to): Segment, point: Point) -> i128 {
    cross(minus(to, from), minus(point, from)).signum()
}

fn is_inside_of(segment: Segment, point: Point) -> bool {
    orientation(segment, point) == 0 && dot(minus(segment.0, point), minus(segment.1, point)) < 0
}

fn intersect(a: Segment, b: Segment) -> bool {
    orientation(a, b.0) * orientation(a, b.1) < 0 && orientation(b, a.0) * orientation(b, a.1) < 0
}

/// Whether the segments overlap for some length and point the same way.
fn overlap_in_same_direction(a: Segment, b: Segment) -> bool {
    let along = |point| dot(minus(a.1, a.0), minus(point, a.0));
    orientation(a, b.0) == 0
        && orientation(a, b.1) == 0
        && along(b.0).max(0) < along(b.1).min(along(a.1))
}

/// Whether the middle of `segment` is strictly inside the polygon.
fn contains_midpoint(polygon: &[Point], (from, to): Segment) -> bool {
    let middle = [from[0] + to[0], from[1] + to[1]];
    let mut inside = false;
    for (a, b) in sides_of(polygon).map(|(a, b)| (a.map(|n| 2 * n), b.map(|n| 2 * n))) {
        if a == middle || is_inside_of((a, b), middle) {
            return false;
        }
        inside ^= (a[1] > middle[1]) != (b[1] > middle[1])
            && (orientation((a, b), middle) > 0) == (b[1] > a[1]);
    }
    inside
}

fn is_simple(polygon: &[Point]) -> bool {
    sides_of(polygon).enumerate().all(|(i, a)| {
        let clear = |(j, b): (usize, Segment)| {
            i == j || !(a.0 == b.0 || intersect(a, b) || is_inside_of(a, b.0))
        };
        sides_of(polygon).enumerate().all(clear)
    })
}

/// How two clockwise polygons overlap or touch.
fn relate(first: &[Point], second: &[Point]) -> Relation {
    let mut shared = Vec::new();
    let mut corner_on_side = None;
    for (own, a) in (0..).zip(sides_of(first)) {
        for (other, b) in (0..).zip(sides_of(second)) {
            if intersect(a, b) || overlap_in_same_direction(a, b) {
                return Relation::Overlap;
            }
            if a == (b.1, b.0) {
                shared.push((Side(own), Side(other)));
            } else if is_inside_of(a, b.0) {
                corner_on_side = Some(b.0);
            }
        }
    }
    if sides_of(second).any(|side| contains_midpoint(first, side)) {
        return Relation::Overlap;
    }
    corner_on_side.map_or(Relation::Sharing(shared), Relation::CornerOnSide)
}
