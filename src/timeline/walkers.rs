//! The history of one walker. A path and a trail only grow, so each moment stores just their
//! lengths.

use super::history::History;
use crate::walker::{Path, PathSegment, Pose, Walk};
use crate::world::{CellId, Side};

/// One walk, as far as it got.
struct RecordedWalk {
    serial: u64,
    start: Pose,
    segments: Vec<PathSegment>,
    trail: String,
}

#[derive(Clone, Copy, PartialEq)]
struct WalkerSnapshot {
    recorded: usize,
    pose: Pose,
    steps: u64,
    cost: i64,
    fall: Option<Side>,
    has_ended: bool,
    segments: usize,
    trail: usize,
    distinct: usize,
}

/// The facts of a walk that a scene does not include.
pub(crate) struct Facts<'f> {
    pub trail: &'f str,
    pub distinct: usize,
}

#[derive(Default)]
pub(super) struct WalkerHistory {
    walks: Vec<RecordedWalk>,
    snapshots: History<WalkerSnapshot>,
    /// The walk as [`WalkerHistory::seek`] left it. `shown_walk` is its index.
    pub walk: Walk,
    shown_walk: usize,
}

impl WalkerHistory {
    /// Records a moment, and returns the bytes used.
    pub fn record(&mut self, moment: usize, walk: &Walk) -> usize {
        let mut bytes = 0;
        let track = match self.walks.last_mut() {
            Some(track) if track.serial == walk.walk_id => track,
            _ => {
                bytes += size_of::<RecordedWalk>();
                self.walks.push_mut(RecordedWalk {
                    serial: walk.walk_id,
                    start: walk.start,
                    segments: Vec::new(),
                    trail: String::new(),
                })
            }
        };
        let strides = &walk.path.segments[track.segments.len()..];
        let trail = &walk.trail.text[track.trail.len()..];
        track.segments.extend(strides);
        track.trail.push_str(trail);
        let snapshot = WalkerSnapshot {
            recorded: self.walks.len() - 1,
            pose: walk.pose,
            steps: walk.steps(),
            cost: walk.cost,
            fall: walk.fall,
            has_ended: walk.has_ended(),
            segments: walk.path.segments.len(),
            trail: walk.trail.text.len(),
            distinct: walk.visits.distinct(),
        };
        bytes + size_of_val(strides) + trail.len() + self.snapshots.set(moment, snapshot)
    }

    pub fn seek(&mut self, moment: usize) {
        let Some(&seen) = self.snapshots.at(moment) else {
            return;
        };
        let (track, walk) = (&self.walks[seen.recorded], &mut self.walk);
        if self.shown_walk != seen.recorded || walk.path.segments.len() > seen.segments {
            self.shown_walk = seen.recorded;
            walk.path = Path::default();
        }
        for &segment in &track.segments[walk.path.segments.len()..seen.segments] {
            walk.path.add(segment);
        }
        walk.start = track.start;
        walk.load_search_state(seen.pose, seen.steps, seen.cost);
        walk.fall = seen.fall;
        if seen.has_ended {
            walk.end();
        }
    }

    pub fn facts(&self, moment: usize) -> Option<Facts<'_>> {
        let seen = self.snapshots.at(moment)?;
        Some(Facts {
            trail: &self.walks[seen.recorded].trail[..seen.trail],
            distinct: seen.distinct,
        })
    }

    /// The cells of all the walker's walks.
    pub fn cells(&self) -> impl Iterator<Item = CellId> {
        let starts = self.walks.iter().map(|track| track.start.cell);
        let strides = self.walks.iter().flat_map(|track| &track.segments);
        let last = self.snapshots.latest().map(|seen| seen.pose.cell);
        starts
            .chain(strides.map(|segment| segment.to.0))
            .chain(last)
    }
}
