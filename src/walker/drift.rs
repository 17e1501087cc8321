//! On an endless tiling, rounds that do not look at their surroundings repeat themselves, shifted,
//! once the same side of the same tile comes back.

use super::{Ground, Pose, Standing, Walk, Watch};
use crate::world::{Area, CellId, Place, Topology};

/// Looking at this many walls or seams takes about as long as a round.
const OBSTACLES_A_ROUND: u64 = 4;

/// Where a drift may start.
#[derive(Clone, Copy)]
pub(crate) struct Drift(Place);

impl Drift {
    /// Nothing if the world is not such, or something keeps the cells that the walker passes.
    pub fn from(walk: &Walk, ground: &Ground) -> Option<Drift> {
        let terrain = ground.terrain();
        let is_free = Watch::RULES.contains(walk.watch) && terrain.is_infinite();
        let place = terrain.tiling().and_then(|_| terrain.place(walk.pose.cell));
        place.filter(|_| is_free).map(Drift)
    }

    /// Whether `walk` stands as it did `earlier`, in another period; and has `walked` enough rounds to
    /// pay for a look at the obstacles.
    pub fn is_due(self, earlier: &Standing, walk: &Walk, ground: &Ground, walked: u64) -> bool {
        let (terrain, cell) = (ground.terrain(), walk.pose.cell);
        let obstacles = terrain.irregular().len() + ground.toggled_walls().len();
        walk.pose
            == Pose {
                cell,
                ..earlier.pose
            }
            && walk.serial == earlier.serial
            && obstacles as u64 <= walked.saturating_mul(OBSTACLES_A_ROUND)
            && terrain
                .place(cell)
                .is_some_and(|now| now.tile == self.0.tile)
    }

    /// Shifts the walker as far again as it has come since `earlier`, up to `most` times and short
    /// of anything irregular. Says how often.
    pub fn go_on(
        self,
        earlier: &Standing,
        walk: &mut Walk,
        ground: &Ground,
        most: u64,
    ) -> Option<u64> {
        let mut terrain = ground.terrain_mut();
        let now = terrain.place(walk.pose.cell)?;
        let [origin, shift] = origin_and_shift(self.0, now);
        // No cell that one repetition touches, by a step or a bump, is further from where it
        // begins.
        let reach = (i128::from(walk.steps() - earlier.steps) + 1)
            * i128::from(terrain.tiling()?.max_step());
        let mut clear =
            first_obstacle(&*terrain, ground, origin, shift, reach).unwrap_or(i128::MAX);
        // Where the coordinates end, plain steps take over and report it.
        for axis in (0..2).filter(|&axis| shift[axis] != 0) {
            clear = clear.min(
                (i128::from(i64::MAX) - reach - origin[axis] * shift[axis].signum())
                    / shift[axis].abs(),
            );
        }
        // Repetition 0 is the one that was walked.
        let repeats = (clear - 1).clamp(0, most.into());
        walk.pose.cell = terrain.at_place(now.shifted(shift[0] * repeats, shift[1] * repeats)?)?;
        Some(repeats as u64)
    }
}

/// Whether steps like the one between these cells go on for ever, with nothing in their way.
pub(crate) fn is_endless_line(from: CellId, to: CellId, ground: &Ground) -> bool {
    let terrain = ground.terrain();
    let lattice = terrain
        .tiling()
        .filter(|it| it.tiles() == 1 && terrain.is_infinite());
    let (Some(lattice), Some(from), Some(to)) = (lattice, terrain.place(from), terrain.place(to))
    else {
        return false;
    };
    let [origin, shift] = origin_and_shift(from, to);
    let reach = 2 * i128::from(lattice.max_step());
    first_obstacle(&*terrain, ground, origin, shift, reach).is_none()
}

fn origin_and_shift(from: Place, to: Place) -> [[i128; 2]; 2] {
    let [from, to] = [from, to].map(|place| [place.x, place.y].map(i128::from));
    [from, [to[0] - from[0], to[1] - from[1]]]
}

/// As [`first_near`], of all walls and all that differs from the bare tiling.
fn first_obstacle(
    terrain: &dyn Topology,
    ground: &Ground,
    origin: [i128; 2],
    shift: [i128; 2],
    reach: i128,
) -> Option<i128> {
    let walls = ground
        .toggled_walls()
        .filter_map(|cell| terrain.place(cell).map(Area::of));
    let irregular = terrain.irregular().iter().copied().chain(walls);
    irregular
        .filter_map(|area| first_near(origin, shift, area, reach))
        .min()
}

/// The least n from 0 up for which `origin + n * shift` is within `reach` of `area`.
fn first_near(origin: [i128; 2], shift: [i128; 2], area: Area, reach: i128) -> Option<i128> {
    let mut first = 0;
    let mut last = i128::MAX;
    for (axis, [low, high]) in [area.x, area.y].into_iter().enumerate() {
        let low = i128::from(low) - reach - origin[axis];
        let high = i128::from(high) + reach - origin[axis];
        let (low, high, shift) = if shift[axis] < 0 {
            (-high, -low, -shift[axis])
        } else {
            (low, high, shift[axis])
        };
        if shift > 0 {
            first = first.max(-(-low).div_euclid(shift));
            last = last.min(high.div_euclid(shift));
        } else if low > 0 || high < 0 {
            return None;
        }
    }
    (first <= last).then_some(first)
}
