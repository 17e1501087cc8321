//! A snapshot of a walk after a loop iteration. Cycle detection uses it to test whether a later
//! iteration ends in the same state, and to apply the effect of skipped ones.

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
    /// These counters only grow during one walk.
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

    /// Whether `walk` is as it was, apart from its pose and its counters.
    pub fn matches(&self, walk: &Walk) -> bool {
        let has_moved = walk.walk_id == self.walk_id && walk.steps() != self.steps;
        // Repeating these steps would set `looped` for the first time.
        let would_loop =
            has_moved && walk.tracking.contains(Tracking::VISITS) && !walk.visits.looped;
        let now = (walk.has_ended(), walk.fall, walk.mark, walk.paid);
        now == (self.has_ended, self.fall, self.mark, self.paid) && !would_loop
    }

    /// How many times the cost added since the snapshot can be added again without overflow.
    pub fn max_repeats(&self, walk: &Walk) -> u64 {
        match walk.cost.abs_diff(self.cost) {
            paid @ 1.. if walk.walk_id == self.walk_id => i64::MAX.abs_diff(walk.cost) / paid,
            _ => u64::MAX,
        }
    }

    /// Adds the steps, cost and trail gained since the snapshot `times` more times. If the walk was
    /// restarted since, repeating that would change nothing.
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
