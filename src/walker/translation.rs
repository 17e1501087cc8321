//! On an endless tiling, rounds that do not look at their surroundings repeat themselves, shifted,
//! once the same side of the same tile comes back.

use super::{MapState, Pose, Tracking, Walk, WalkSnapshot};
use crate::world::{Area, CellId, Place, Topology};

/// Looking at this many walls or seams takes about as long as a round.
const OBSTACLES_PER_ITERATION: u64 = 4;

/// Where a drift may start.
#[derive(Clone, Copy)]
pub(crate) struct Translation(Place);

impl Translation {
    /// Nothing if the world is not such, or something keeps the cells that the walker passes.
    pub fn from(walk: &Walk, map: &MapState) -> Option<Translation> {
        let topology = map.topology();
        let is_free = Tracking::RULES.contains(walk.tracking) && topology.is_infinite();
        let place = topology
            .tiling()
            .and_then(|_| topology.place(walk.pose.cell));
        place.filter(|_| is_free).map(Translation)
    }

    /// Whether `walk` stands as it did `earlier`, in another period; and has `walked` enough rounds to
    /// pay for a look at the obstacles.
    pub fn can_skip(
        self,
        earlier: &WalkSnapshot,
        walk: &Walk,
        map: &MapState,
        walked: u64,
    ) -> bool {
        let (topology, cell) = (map.topology(), walk.pose.cell);
        let obstacles = topology.irregular().len() + map.toggled_walls().len();
        walk.pose
            == Pose {
                cell,
                ..earlier.pose
            }
            && walk.walk_id == earlier.walk_id
            && obstacles as u64 <= walked.saturating_mul(OBSTACLES_PER_ITERATION)
            && topology
                .place(cell)
                .is_some_and(|now| now.tile == self.0.tile)
    }

    /// Shifts the walker as far again as it has come since `earlier`, up to `most` times and short
    /// of anything irregular. Says how often.
    pub fn skip(
        self,
        earlier: &WalkSnapshot,
        walk: &mut Walk,
        map: &MapState,
        max: u64,
    ) -> Option<u64> {
        let mut topology = map.topology_mut();
        let now = topology.place(walk.pose.cell)?;
        let [origin, shift] = origin_and_shift(self.0, now);
        // No cell that one repetition touches, by a step or a bump, is further from where it
        // begins.
        let reach = (i128::from(walk.steps() - earlier.steps) + 1)
            * i128::from(topology.tiling()?.max_step());
        let mut clear = first_obstacle(&*topology, map, origin, shift, reach).unwrap_or(i128::MAX);
        // Where the coordinates end, plain steps take over and report it.
        for axis in (0..2).filter(|&axis| shift[axis] != 0) {
            clear = clear.min(
                (i128::from(i64::MAX) - reach - origin[axis] * shift[axis].signum())
                    / shift[axis].abs(),
            );
        }
        // Repetition 0 is the one that was walked.
        let repeats = (clear - 1).clamp(0, max.into());
        walk.pose.cell = topology.at_place(now.shifted(shift[0] * repeats, shift[1] * repeats)?)?;
        Some(repeats as u64)
    }
}

/// Whether steps like the one between these cells go on for ever, with nothing in their way.
pub(crate) fn is_infinite_line(from: CellId, to: CellId, map: &MapState) -> bool {
    let topology = map.topology();
    let lattice = topology
        .tiling()
        .filter(|it| it.tiles() == 1 && topology.is_infinite());
    let (Some(lattice), Some(from), Some(to)) = (lattice, topology.place(from), topology.place(to))
    else {
        return false;
    };
    let [origin, shift] = origin_and_shift(from, to);
    let reach = 2 * i128::from(lattice.max_step());
    first_obstacle(&*topology, map, origin, shift, reach).is_none()
}

fn origin_and_shift(from: Place, to: Place) -> [[i128; 2]; 2] {
    let [from, to] = [from, to].map(|place| [place.x, place.y].map(i128::from));
    [from, [to[0] - from[0], to[1] - from[1]]]
}

/// As [`first_near`], of all walls and all that differs from the bare tiling.
fn first_obstacle(
    topology: &dyn Topology,
    map: &MapState,
    origin: [i128; 2],
    shift: [i128; 2],
    reach: i128,
) -> Option<i128> {
    let walls = map
        .toggled_walls()
        .filter_map(|cell| topology.place(cell).map(Area::of));
    let irregular = topology.irregular().iter().copied().chain(walls);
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
