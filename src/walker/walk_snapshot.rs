//! A walk at the end of a round, to tell whether a later round ends alike, and to repeat those between.

use super::{HistoryEvent, Pose, Tracking, Walk};
use crate::world::Side;

pub(crate) struct TooManySteps;

#[derive(Clone, Copy)]
pub(crate) struct WalkSnapshot {
    pub pose: Pose,
    pub walk_id: u64,
    has_ended: bool,
    fall: Option<Side>,
    mark: i64,
    paid: Option<i64>,
    /// These only grow while the walk is the same.
    pub steps: u64,
    pub cost: i64,
    trail: u64,
    pub history_len: usize,
}

impl WalkSnapshot {
    pub fn of(walk: &Walk) -> WalkSnapshot {
        WalkSnapshot {
            pose: walk.pose,
            walk_id: walk.walk_id,
            has_ended: walk.has_ended(),
            fall: walk.fall,
            mark: walk.mark,
            paid: walk.paid,
            steps: walk.steps(),
            cost: walk.cost,
            trail: walk.trail.len(),
            history_len: walk.history.len(),
        }
    }

    /// Whether `walk` is as it was, but for its pose and for what only grows.
    pub fn matches(&self, walk: &Walk) -> bool {
        let has_moved = walk.walk_id == self.walk_id && walk.steps() != self.steps;
        // The same steps again would be the first that it has `looped`.
        let would_loop =
            has_moved && walk.tracking.contains(Tracking::VISITS) && !walk.visits.looped;
        let now = (walk.has_ended(), walk.fall, walk.mark, walk.paid);
        now == (self.has_ended, self.fall, self.mark, self.paid) && !would_loop
    }

    /// How often `walk` can pay again what it has paid since.
    pub fn max_repeats(&self, walk: &Walk) -> u64 {
        match walk.cost.abs_diff(self.cost) {
            paid @ 1.. if walk.walk_id == self.walk_id => i64::MAX.abs_diff(walk.cost) / paid,
            _ => u64::MAX,
        }
    }

    /// Adds what `walk` has gained since, so many more `times`. One that has begun anew would only do
    /// that again, and end as it is.
    pub fn repeat(&self, walk: &mut Walk, times: u64) -> Result<(), TooManySteps> {
        if walk.walk_id != self.walk_id {
            return Ok(());
        }
        let steps = u128::from(walk.steps() - self.steps) * u128::from(times);
        i64::try_from(steps + u128::from(walk.steps())).map_err(|_| TooManySteps)?;
        walk.move_to(walk.pose, steps as u64);
        walk.cost = walk
            .cost
            .saturating_add_unsigned(walk.cost.abs_diff(self.cost) * times);
        walk.trail.repeat_since(self.trail, times);
        if walk.history.len() > self.history_len {
            walk.record(HistoryEvent::Skip(steps as u64));
        }
        Ok(())
    }
}
