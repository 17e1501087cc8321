//! The layout of a regular world, built cell by cell: each neighbour is the previous cell rotated
//! half a turn about their common side. That unfolds a solid into a net, and a hyperbolic tiling
//! into the Poincaré disc.

use super::{Bounds, CELL, Layout, Vec2, VisibleArea};
use crate::draw::view::{Border, View};
use crate::world::{CellId, Crossing, SideOf};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use std::f64::consts::PI;

const DISC_RADIUS: f64 = 8.0 * CELL;
/// In the disc, cells smaller than this are left out, and so are any beyond the limit on sides.
const MIN_SCALE: f64 = 0.07;
const MAX_SIDES: usize = 30_000;
/// A walker on a smaller cell is hard to see.
const MIN_WALKER_SCALE: f64 = 0.2;
/// How many centres are tried for a picture, among the last `RECENT_SEGMENTS` steps.
const MAX_CENTRES_TRIED: usize = 12;
const RECENT_SEGMENTS: usize = 200;
/// While the disc glides, the walker stays within this fraction of its radius.
const MAX_WALKER_OFFSET: f64 = 0.75;
/// A walker nearer to the centre than this counts as centred.
const CENTRED_THRESHOLD: f64 = 0.003;

/// The position and rotation of one cell in the unit disc, which determine those of all the others.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct DiscPosition {
    cell: u32,
    centre: Vec2,
    turns: f64,
}

impl DiscPosition {
    fn isometry(self) -> Isometry {
        Isometry::translation(self.centre).after(Isometry::rotation(self.turns))
    }

    pub(in crate::draw) fn is_off_centre(self) -> bool {
        self.centre.length() > CENTRED_THRESHOLD
    }
}

pub(in crate::draw) struct Unfolding {
    sides: u32,
    is_disc: bool,
    /// The distances from the centre of the first cell to its sides and to its corners.
    inradius: f64,
    circumradius: f64,
    cells: Vec<CellId>,
    /// The transformation from the first cell to each other one.
    transforms: FxHashMap<CellId, Isometry>,
}

impl Unfolding {
    /// Returns `None` unless the world is regular and not flat.
    pub fn centred_on(view: View, centre_cell: CellId) -> Option<Unfolding> {
        Unfolding::with_centre(view, centre_cell, Isometry::rotation(0.0))
    }

    /// A changed cell to centre the disc on, if the walker is idle and its own disc shows no
    /// changed cell at this scale.
    pub fn hidden_change(view: View, least_scale: f64) -> Option<CellId> {
        let first = view.map.changed().next().filter(|_| view.is_idle())?;
        let near = Unfolding::centred_on(view, view.walk.pose.cell)?;
        let is_hidden = |cell| near.scale(cell) < least_scale;
        (near.is_disc && view.map.changed().all(is_hidden)).then_some(first)
    }

    /// The layout for a picture of a whole walk, centred on the cell that shows the most of its
    /// recent steps.
    pub fn for_walk(view: View) -> Option<Unfolding> {
        if let Some(changed) = Unfolding::hidden_change(view, MIN_WALKER_SCALE) {
            return Unfolding::centred_on(view, changed);
        }
        let walk = view.active_walks().first().copied().unwrap_or(view.walk);
        let segments = &walk.path.segments;
        let stretch = segments[segments.len().saturating_sub(RECENT_SEGMENTS)..]
            .iter()
            .map(|segment| segment.from.0);
        let cells: Vec<CellId> = stretch.chain([walk.pose.cell]).collect();
        let clarity = |unfolding: &Unfolding| {
            cells
                .iter()
                .map(|&cell| unfolding.scale(cell).sqrt())
                .sum::<f64>()
        };
        let middles = cells
            .iter()
            .step_by(cells.len().div_ceil(MAX_CENTRES_TRIED));
        let tried = middles.filter_map(|&centre_cell| Unfolding::centred_on(view, centre_cell));
        let clear = tried.filter(|unfolding| unfolding.scale(walk.pose.cell) >= MIN_WALKER_SCALE);
        clear
            .max_by(|a, b| clarity(a).total_cmp(&clarity(b)))
            .or_else(|| Unfolding::centred_on(view, walk.pose.cell))
    }

    /// The layout for a moving picture: the disc slides a `share` of the way `from` its previous
    /// position towards centring the walker. A net has no position.
    pub fn gliding(
        view: View,
        from: Option<DiscPosition>,
        share: f64,
    ) -> Option<(Unfolding, Option<DiscPosition>)> {
        let here = view.walk.pose.cell;
        let centred = Unfolding::centred_on(view, here)?;
        if !centred.is_disc {
            return Some((centred, None));
        }
        // A cell that is out of sight is too far to glide from.
        let was = from
            .filter(|from| from.centre.length() < 1.0)
            .and_then(|from| {
                let from_here = centred.transforms.get(&CellId(from.cell))?;
                Some(from.isometry().after(from_here.inverse()))
            });
        let was = was.unwrap_or(Isometry::rotation(0.0));
        let off = was.apply(ZERO);
        let left = (off.length().atanh() * (1.0 - share.clamp(0.0, 1.0))).tanh();
        let bearing = DiscPosition {
            cell: here.0,
            centre: off.unit() * left.min(MAX_WALKER_OFFSET),
            // A translation along a line through the centre does not rotate anything on that line.
            turns: was.turns(),
        };
        Some((
            Unfolding::with_centre(view, here, bearing.isometry())?,
            Some(bearing),
        ))
    }

    fn with_centre(view: View, centre_cell: CellId, place: Isometry) -> Option<Unfolding> {
        let (sides, q, is_disc) = view
            .topology()
            .regular()
            .map(|regular| (regular.p, regular.q, !regular.is_solid()))?;
        let (at_middle, at_corner) = (PI / f64::from(sides), PI / f64::from(q));
        let in_disc = |cosh: f64| (cosh.acosh() / 2.0).tanh();
        let (inradius, circumradius) = if is_disc {
            (
                in_disc(at_corner.cos() / at_middle.sin()),
                in_disc(1.0 / (at_middle.tan() * at_corner.tan())),
            )
        } else {
            (0.6 * CELL, 0.6 * CELL / at_middle.cos())
        };
        // A net stays fixed while the walker moves.
        let first = if is_disc { centre_cell } else { CellId(0) };
        let transforms = [(first, place)].into_iter().collect();
        let mut unfolding = Unfolding {
            sides,
            is_disc,
            inradius,
            circumradius,
            cells: vec![first],
            transforms,
        };
        unfolding.lay_out(view);
        Some(unfolding)
    }

    /// Half a turn about the midpoint of side 0, which is at the top.
    fn half_turn(&self) -> Isometry {
        let bend = if self.is_disc { 1.0 } else { 0.0 };
        let next = Vec2 {
            x: 0.0,
            y: -2.0 * self.inradius / (1.0 + bend * self.inradius.powi(2)),
        };
        Isometry([ONE * -1.0, next, next * bend, ONE])
    }

    fn lay_out(&mut self, view: View) {
        let turn = |side: u32| f64::from(side) / f64::from(self.sides);
        let mut next = 0;
        while let Some(&cell) = self.cells.get(next) {
            next += 1;
            if self.scale(cell) < MIN_SCALE || self.cells.len() * self.sides as usize > MAX_SIDES {
                continue;
            }
            for (_, side) in view.sides(cell) {
                let crossing = view.topology().cross_unwalled(cell, side);
                if let Crossing::Neighbour {
                    cell: behind,
                    side: entered,
                    ..
                } = crossing
                    && !self.transforms.contains_key(&behind)
                {
                    let across = Isometry::rotation(turn(side.0)).after(self.half_turn());
                    let place = self.transforms[&cell]
                        .after(across)
                        .after(Isometry::rotation(-turn(entered.0)));
                    self.transforms.insert(behind, place);
                    self.cells.push(behind);
                }
            }
        }
    }

    /// The point of `cell` at distance `radius` from its centre, in the direction of `side`.
    fn point(&self, cell: CellId, side: f64, radius: f64) -> Vec2 {
        let point = Vec2::on_circle(side / f64::from(self.sides)) * radius;
        self.transforms.get(&cell).map_or(ZERO, |place| {
            place.apply(point) * self.disc_radius().unwrap_or(1.0)
        })
    }

    fn corner(&self, cell: CellId, index: u32) -> Vec2 {
        self.point(cell, f64::from(index) - 0.5, self.circumradius)
    }

    pub fn disc_frame() -> Bounds {
        Bounds::around([ZERO]).grown(DISC_RADIUS)
    }

    pub fn extent(&self) -> VisibleArea {
        let frame = if self.is_disc {
            Unfolding::disc_frame()
        } else {
            Bounds::around(self.cells.iter().flat_map(|&cell| self.outline(cell)))
        };
        VisibleArea {
            frame,
            cells: self.cells.clone(),
            is_cropped: false,
            is_floor_only: false,
        }
    }
}

impl Layout for Unfolding {
    fn centre(&self, cell: CellId) -> Vec2 {
        self.point(cell, 0.0, 0.0)
    }

    fn outline(&self, cell: CellId) -> Vec<Vec2> {
        (0..self.sides)
            .map(|index| self.corner(cell, index))
            .collect()
    }

    fn ends(&self, (cell, side): SideOf) -> [Vec2; 2] {
        [side.0, side.0 + 1].map(|index| self.corner(cell, index))
    }

    fn side_midpoint(&self, (cell, side): SideOf) -> Vec2 {
        self.point(cell, side.0.into(), self.inradius)
    }

    fn border(&self, view: View, from: SideOf) -> Border {
        let crossing = view.topology().cross(from.0, from.1);
        match crossing {
            Crossing::Neighbour {
                cell,
                side,
                mirrored,
            } if self.transforms.contains_key(&cell)
                && (self.side_midpoint(from) - self.side_midpoint((cell, side))).length()
                    > 0.01 =>
            {
                Border::Seam {
                    to: (cell, side),
                    mirrored,
                }
            }
            _ => view.border(from),
        }
    }

    fn scale(&self, cell: CellId) -> f64 {
        match self.disc_radius() {
            _ if !self.transforms.contains_key(&cell) => 0.0,
            Some(radius) => {
                2.0 * self.inradius * radius * (1.0 - (self.centre(cell).length() / radius).powi(2))
                    / CELL
            }
            None => 1.0,
        }
    }

    fn disc_radius(&self) -> Option<f64> {
        self.is_disc.then_some(DISC_RADIUS)
    }
}

const ONE: Vec2 = Vec2 { x: 1.0, y: 0.0 };
const ZERO: Vec2 = Vec2 { x: 0.0, y: 0.0 };

/// An isometry of the plane or of the Poincaré disc: the Möbius transformation `(az + b) / (cz +
/// d)`, with points as complex numbers.
#[derive(Clone, Copy)]
struct Isometry(pub [Vec2; 4]);

fn product(a: Vec2, b: Vec2) -> Vec2 {
    a * b.x + a.perpendicular() * b.y
}

fn conjugate(z: Vec2) -> Vec2 {
    Vec2 { y: -z.y, ..z }
}

impl Isometry {
    /// A clockwise rotation by this fraction of a full turn.
    pub fn rotation(turns: f64) -> Isometry {
        Isometry([Vec2::on_circle(turns).perpendicular(), ZERO, ZERO, ONE])
    }

    pub fn after(self, Isometry([e, f, g, h]): Isometry) -> Isometry {
        let Isometry([a, b, c, d]) = self;
        let pairs = [[a, e, b, g], [a, f, b, h], [c, e, d, g], [c, f, d, h]];
        Isometry(pairs.map(|[a, b, c, d]| product(a, b) + product(c, d)))
    }

    /// The translation of the disc that moves its centre to `to`.
    pub fn translation(to: Vec2) -> Isometry {
        Isometry([ONE, to, conjugate(to), ONE])
    }

    pub fn inverse(self) -> Isometry {
        let Isometry([a, b, c, d]) = self;
        Isometry([d, b * -1.0, c * -1.0, a])
    }

    pub fn apply(self, z: Vec2) -> Vec2 {
        let Isometry([a, b, c, d]) = self;
        let below = product(c, z) + d;
        product(product(a, z) + b, conjugate(below)) * below.length().powi(-2)
    }

    /// The rotation that this applies at the centre, in turns.
    pub fn turns(self) -> f64 {
        let Isometry([a, b, c, d]) = self;
        let slope = product(product(a, d) - product(b, c), conjugate(product(d, d)));
        slope.y.atan2(slope.x) / std::f64::consts::TAU
    }
}
