//! A walk at the end of a round, to tell whether a later round ends alike, and to repeat those between.

use super::{Moment, Pose, Walk, Watch};
use crate::world::Side;

pub(crate) struct TooManySteps;

#[derive(Clone, Copy)]
pub(crate) struct Standing {
    pub pose: Pose,
    pub serial: u64,
    has_ended: bool,
    fall: Option<Side>,
    mark: i64,
    paid: Option<i64>,
    /// These only grow while the walk is the same.
    pub steps: u64,
    pub cost: i64,
    trail: u64,
    pub moments: usize,
}

impl Standing {
    pub fn of(walk: &Walk) -> Standing {
        Standing {
            pose: walk.pose,
            serial: walk.serial,
            has_ended: walk.has_ended(),
            fall: walk.fall,
            mark: walk.mark,
            paid: walk.paid,
            steps: walk.steps(),
            cost: walk.cost,
            trail: walk.trail.len(),
            moments: walk.history.len(),
        }
    }

    /// Whether `walk` is as it was, but for its pose and for what only grows.
    pub fn is_like(&self, walk: &Walk) -> bool {
        let has_gone_on = walk.serial == self.serial && walk.steps() != self.steps;
        // The same steps again would be the first that it has `looped`.
        let would_loop = has_gone_on && walk.watch.contains(Watch::VISITS) && !walk.visits.looped;
        let now = (walk.has_ended(), walk.fall, walk.mark, walk.paid);
        now == (self.has_ended, self.fall, self.mark, self.paid) && !would_loop
    }

    /// How often `walk` can pay again what it has paid since.
    pub fn affordable_repeats(&self, walk: &Walk) -> u64 {
        match walk.cost.abs_diff(self.cost) {
            paid @ 1.. if walk.serial == self.serial => i64::MAX.abs_diff(walk.cost) / paid,
            _ => u64::MAX,
        }
    }

    /// Adds what `walk` has gained since, so many more `times`. One that has begun anew would only do
    /// that again, and end as it is.
    pub fn repeat(&self, walk: &mut Walk, times: u64) -> Result<(), TooManySteps> {
        if walk.serial != self.serial {
            return Ok(());
        }
        let steps = u128::from(walk.steps() - self.steps) * u128::from(times);
        i64::try_from(steps + u128::from(walk.steps())).map_err(|_| TooManySteps)?;
        walk.move_to(walk.pose, steps as u64);
        walk.cost = walk
            .cost
            .saturating_add_unsigned(walk.cost.abs_diff(self.cost) * times);
        walk.trail.repeat_since(self.trail, times);
        if walk.history.len() > self.moments {
            walk.remember(Moment::Skip(steps as u64));
        }
        Ok(())
    }
}
