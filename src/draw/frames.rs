//! The input of an animation.

use crate::walker::{MapState, Pose};
use crate::world::{CellId, Side};
use std::ops::RangeInclusive;

/// An animation rests on its first frame, plays, and rests on its last: under 12 seconds in all.
pub(crate) const LEAD_IN_SECONDS: f64 = 0.4;
pub(crate) const MAX_PLAY_SECONDS: f64 = 9.5;
pub(super) const FINAL_PAUSE_SECONDS: f64 = 2.0;

/// How far a walk has got.
#[derive(Clone, Copy)]
pub(crate) struct WalkProgress {
    pub pose: Pose,
    pub steps: u64,
    pub fall: Option<Side>,
    /// The number of segments of its path, and where the last one ends so far.
    pub segments: usize,
    pub path_end: CellId,
}

/// The frames that lead up to the last scene of a run. They show parts of its walks and of its search.
pub(crate) trait Frames {
    /// For each frame, the seconds until it is complete. The first is 0.
    fn times(&self) -> &[f64];

    /// For each of the [walks](crate::walker::Scene::walks) of the last scene, its progress, or `None`
    /// if it has not started.
    fn walks(&self, frame: usize) -> Vec<Option<WalkProgress>>;

    /// How many cells the search has reached.
    fn reached(&self, frame: usize) -> usize;

    /// The cells that change in these frames, some of them repeatedly.
    fn changed_cells(&self, frames: RangeInclusive<usize>) -> Vec<CellId>;

    fn map(&mut self, frame: usize) -> &MapState;
}
