//! Skipping ahead, where the effect of a round is a function of the pose alone.
//!
//! Such a walk repeats itself once a pose comes back. On an endless tiling it also repeats,
//! shifted, once the same side of the same tile comes back. Both are found as Brent finds cycles:
//! by comparing each pose with a milestone that is moved up at doubling intervals.

use super::{Ground, Pose, Walk};
use crate::world::{Area, Place};

/// Looking at this many walls or seams takes about as long as a round.
const OBSTACLES_A_ROUND: u64 = 4;

/// A shorter move is quicker walked than searched.
pub(crate) const LONG_MOVE: u64 = 128;

pub(crate) struct TooManySteps;

#[derive(Clone, Copy, Default)]
struct Milestone {
    pose: Pose,
    steps: u64,
    serial: u64,
    /// The rounds that were left.
    left: u64,
    /// Where it is on an endless tiling, until a drift from it has been tried.
    place: Option<Place>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct CycleFinder {
    milestone: Milestone,
    interval: u64,
    /// A round does not look at its surroundings, so it does the same in every period.
    drifts: bool,
    /// Rounds that were walked since the obstacles were last looked through.
    walked: u64,
}

impl CycleFinder {
    pub fn new(walk: &Walk, ground: &Ground, left: u64, is_blind: bool) -> CycleFinder {
        let drifts =
            is_blind && ground.terrain().is_endless() && ground.terrain().tiling().is_some();
        let mut finder = CycleFinder {
            drifts,
            interval: 1,
            ..CycleFinder::default()
        };
        finder.move_milestone(walk, ground, left);
        finder
    }

    /// A round has looked at where the walker is after all.
    pub fn rule_out_drift(&mut self) {
        self.drifts = false;
        self.milestone.place = None;
    }

    fn move_milestone(&mut self, walk: &Walk, ground: &Ground, left: u64) {
        let place = if self.drifts {
            ground.terrain().place(walk.pose.cell)
        } else {
            None
        };
        self.milestone = Milestone {
            pose: walk.pose,
            steps: walk.steps(),
            serial: walk.serial,
            left,
            place,
        };
    }

    /// To be called after each round, with the rounds that are `left`. Moves the walker past those
    /// that only repeat, and says how many are left then.
    pub fn skip(
        &mut self,
        walk: &mut Walk,
        ground: &Ground,
        mut left: u64,
    ) -> Result<u64, TooManySteps> {
        let milestone = self.milestone;
        self.walked += 1;
        // A rule that began another walk has done more than move the walker.
        if walk.serial != milestone.serial || walk.has_ended() {
            self.move_milestone(walk, ground, left);
            return Ok(left);
        }
        let period = milestone.left - left;
        let steps = walk.steps() - milestone.steps;
        let repeats = if walk.pose == milestone.pose {
            left / period
        } else {
            self.drift(walk, ground, left / period).unwrap_or(0)
        };
        if repeats > 0 {
            let total = u128::from(walk.steps()) + u128::from(repeats) * u128::from(steps);
            i64::try_from(total).map_err(|_| TooManySteps)?;
            walk.move_to(walk.pose, repeats * steps);
            left -= repeats * period;
            self.interval = 1;
            self.move_milestone(walk, ground, left);
        } else if period >= self.interval {
            self.interval = self.interval.saturating_mul(2);
            self.move_milestone(walk, ground, left);
        }
        Ok(left)
    }

    /// If the walker stands as it did at the milestone, in another period, shifts it as far again up
    /// to `most` times, short of anything irregular, and says how often.
    fn drift(&mut self, walk: &mut Walk, ground: &Ground, most: u64) -> Option<u64> {
        let Milestone {
            pose, steps, place, ..
        } = self.milestone;
        let from = place?;
        let mut terrain = ground.terrain_mut();
        let obstacles = terrain.irregular().len() + ground.toggled_walls().len();
        let is_turned = (walk.pose.side, walk.pose.mirrored) != (pose.side, pose.mirrored);
        if is_turned || obstacles as u64 > self.walked * OBSTACLES_A_ROUND {
            return None;
        }
        let now = terrain
            .place(walk.pose.cell)
            .filter(|now| now.tile == from.tile)?;
        self.milestone.place = None;
        self.walked = 0;

        let origin = [from.x, from.y].map(i128::from);
        let shift = [i128::from(now.x) - origin[0], i128::from(now.y) - origin[1]];
        // No cell that one repetition touches, by a step or a bump, is further from where it
        // begins.
        let reach = (i128::from(walk.steps() - steps) + 1) * i128::from(terrain.tiling()?.stride());
        let walls = ground
            .toggled_walls()
            .filter_map(|cell| terrain.place(cell).map(Area::of));
        let irregular = terrain.irregular().iter().copied().chain(walls);
        let mut clear = irregular
            .filter_map(|area| first_near(origin, shift, area, reach))
            .min()
            .unwrap_or(i128::MAX);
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
