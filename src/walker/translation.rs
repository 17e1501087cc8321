//! Skips the iterations of a loop that only moves the walker across an infinite tiling.
//!
//! If the iterations do not read the map, then once the walker faces the same side of the same tile
//! again, the rest repeat the same moves, translated. They can be skipped up to the first wall or
//! seam.

use super::path::MIN_LINE_CELLS;
use super::{MapState, Pose, Tracking, Walk, WalkSnapshot};
use crate::world::{Area, CellId, Place, Topology};

/// Checking this many walls or seams takes about as long as one iteration.
const OBSTACLES_PER_ITERATION: u64 = 4;

/// The position from which a repeating translation is measured.
#[derive(Clone, Copy)]
pub(crate) struct Translation(Place);

impl Translation {
    /// Returns `None` if the world is not an infinite tiling, or if the walk records the cells that
    /// it passes.
    pub fn from(walk: &Walk, map: &MapState) -> Option<Translation> {
        let topology = map.topology();
        let is_free = (Tracking::RULES | Tracking::OBSERVED).contains(walk.tracking)
            && topology.is_infinite();
        let place = topology
            .tiling()
            .and_then(|_| topology.place(walk.pose.cell));
        place.filter(|_| is_free).map(Translation)
    }

    /// Whether `walk` has the same pose as `earlier` in another period, and has `walked` enough
    /// iterations to pay for checking the obstacles.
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

    /// Repeats the walker's displacement since `earlier` up to `max` times, stopping short of
    /// anything irregular. Returns the number of repetitions.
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
        // Every cell that one repetition enters or bumps into is within this distance of its start.
        let reach = (i128::from(walk.steps() - earlier.steps) + 1)
            * i128::from(topology.tiling()?.max_step());
        // A repetition cannot stray further from the straight line than its spare steps allow.
        let detour =
            1 + i128::from(walk.steps() - earlier.steps) - shift[0].abs().max(shift[1].abs());
        let mut clear = first_obstacle(&*topology, map, origin, shift, reach).unwrap_or(i128::MAX);
        // Stop before the coordinates overflow, so that ordinary steps report the error.
        for axis in (0..2).filter(|&axis| shift[axis] != 0) {
            clear = clear.min(
                (i128::from(i64::MAX) - reach - origin[axis] * shift[axis].signum())
                    / shift[axis].abs(),
            );
        }
        // Repetition 0 is the one that has already been walked.
        let repeats = (clear - 1).clamp(0, max.into());
        // A path gets a straight line, which must be long enough to hide the detours of a repetition.
        let (has_path, from) = (walk.tracking.contains(Tracking::PATH), walk.pose);
        let length = shift[0].abs().max(shift[1].abs()) * repeats;
        (!has_path || length >= detour.max(1) * i128::from(MIN_LINE_CELLS)).then_some(())?;
        walk.pose.cell = topology.at_place(now.shifted(shift[0] * repeats, shift[1] * repeats)?)?;
        if has_path {
            walk.path.add_line(from, walk.pose);
        }
        Some(repeats as u64)
    }
}

/// Whether steps like the one between these cells can continue forever without meeting an obstacle.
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

/// Like [`first_near`], over all walls and irregular areas.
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

/// The smallest n ≥ 0 for which `origin + n * shift` is within `reach` of `area`.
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
