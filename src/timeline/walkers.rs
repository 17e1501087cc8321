//! The history of one walker. A path and a trail only grow, so each moment stores just their
//! lengths.

use super::history::History;
use crate::draw::WalkProgress;
use crate::walker::{Path, PathSegment, Pose, Walk};
use crate::world::{CellId, Side};

/// A window keeps this many of the latest segments from before its start, and an even sample of as
/// many from the rest, so that a picture of a very long path stays quick.
const MAX_EARLIER_SEGMENTS: usize = 100_000;

/// One walk, as far as it got.
struct RecordedWalk {
    serial: u64,
    start: Pose,
    segments: Vec<PathSegment>,
    /// How many segments of the path are not in `segments`.
    omitted: usize,
    trail: String,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct WalkerSnapshot {
    pose: Pose,
    steps: u64,
    cost: i64,
    mark: i64,
    fall: Option<Side>,
    has_ended: bool,
    /// The index of the walk, and the lengths of its path and its trail.
    recorded: u32,
    segments: u32,
    /// Where the last segment ends. It may be a line that grows later.
    path_end: CellId,
    trail: u32,
    distinct: u32,
}

/// The state of one walker at one moment.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct WalkFacts<'f> {
    pub pose: Pose,
    pub steps: u64,
    pub cost: i64,
    pub mark: i64,
    pub has_fallen: bool,
    pub has_ended: bool,
    pub trail: &'f str,
    pub distinct: u32,
}

#[derive(Default)]
pub(super) struct WalkerHistory {
    walks: Vec<RecordedWalk>,
    pub snapshots: History<WalkerSnapshot>,
    /// The walk as [`WalkerHistory::seek`] left it. `shown_walk` is its index.
    pub walk: Walk,
    shown_walk: u32,
}

impl WalkerHistory {
    /// Records a moment, and returns the bytes used.
    pub fn record(&mut self, moment: usize, walk: &Walk) -> usize {
        let mut bytes = 0;
        let track = match self.walks.last_mut() {
            Some(track) if track.serial == walk.walk_id => track,
            _ => {
                let all = &walk.path.segments;
                let (old, recent) = all.split_at(all.len().saturating_sub(MAX_EARLIER_SEGMENTS));
                let sample = old
                    .iter()
                    .step_by(old.len().div_ceil(MAX_EARLIER_SEGMENTS).max(1));
                let segments: Vec<_> = sample.chain(recent).copied().collect();
                bytes += size_of::<RecordedWalk>() + size_of_val(&segments[..]);
                self.walks.push_mut(RecordedWalk {
                    serial: walk.walk_id,
                    start: walk.start,
                    omitted: all.len() - segments.len(),
                    segments,
                    trail: String::new(),
                })
            }
        };
        let (known, added) = (walk.path.segments).split_at(track.omitted + track.segments.len());
        if let (Some(copy), Some(&grown)) = (track.segments.last_mut(), known.last()) {
            *copy = grown;
        }
        let trail = &walk.trail.text[track.trail.len()..];
        if !added.is_empty() || !trail.is_empty() {
            track.segments.extend(added);
            track.trail.push_str(trail);
        }
        let snapshot = WalkerSnapshot {
            segments: track.segments.len() as u32,
            path_end: track.segments.last().map_or(walk.start.cell, |it| it.to.0),
            recorded: self.walks.len() as u32 - 1,
            mark: walk.mark,
            pose: walk.pose,
            steps: walk.steps(),
            cost: walk.cost,
            fall: walk.fall,
            has_ended: walk.has_ended(),
            trail: walk.trail.text.len() as u32,
            distinct: walk.visits.distinct() as u32,
        };
        bytes + size_of_val(added) + trail.len() + self.snapshots.set(moment, snapshot)
    }

    /// Returns `None` if the walker does not exist yet.
    pub fn seek(&mut self, moment: usize) -> Option<()> {
        let seen = *self.snapshots.at(moment)?;
        let (track, walk) = (&self.walks[seen.recorded as usize], &mut self.walk);
        if self.shown_walk != seen.recorded {
            self.shown_walk = seen.recorded;
            walk.path = Path::default();
        }
        let segments = seen.segments as usize;
        let kept = segments.min(walk.path.segments.len().saturating_sub(1));
        walk.path.truncate(kept);
        for &segment in &track.segments[kept..segments] {
            walk.path.push(segment);
        }
        if let Some(last) = walk.path.segments.last_mut() {
            last.to.0 = seen.path_end;
        }
        walk.start = track.start;
        walk.load_search_state(seen.pose, seen.steps, seen.cost);
        walk.fall = seen.fall;
        if seen.has_ended {
            walk.end();
        }
        Some(())
    }

    pub fn facts(&self, moment: usize) -> Option<WalkFacts<'_>> {
        let seen = self.snapshots.at(moment)?;
        Some(WalkFacts {
            pose: seen.pose,
            steps: seen.steps,
            cost: seen.cost,
            mark: seen.mark,
            has_fallen: seen.fall.is_some(),
            has_ended: seen.has_ended,
            trail: &self.walks[seen.recorded as usize].trail[..seen.trail as usize],
            distinct: seen.distinct,
        })
    }

    pub fn progress(&self, moment: usize) -> Option<WalkProgress> {
        let seen = self.snapshots.at(moment)?;
        Some(WalkProgress {
            pose: seen.pose,
            steps: seen.steps,
            fall: seen.fall,
            segments: self.walks[seen.recorded as usize].omitted + seen.segments as usize,
            path_end: seen.path_end,
        })
    }

    /// Keeps only the last walk, so that the walker does not exist before that starts.
    pub fn forget_earlier_walks(&mut self) {
        let last = self.walks.len().saturating_sub(1);
        self.walks.drain(..last);
        (self.snapshots).retain(|it| std::mem::take(&mut it.recorded) == last as u32);
    }

    /// Makes the walker wait at the start of its first walk until that begins.
    pub fn stand_at_start(&mut self) {
        let Some(RecordedWalk { start, .. }) = self.walks.first() else {
            return;
        };
        self.snapshots.prepend(WalkerSnapshot {
            pose: *start,
            ..WalkerSnapshot::default()
        });
    }

    /// The size of the paths and the trails.
    pub fn walk_bytes(&self) -> usize {
        let bytes =
            |it: &RecordedWalk| size_of_val(it) + size_of_val(&it.segments[..]) + it.trail.len();
        self.walks.iter().map(bytes).sum()
    }

    /// The cells of all the walker's walks.
    pub fn cells(&self) -> impl Iterator<Item = CellId> {
        let starts = self.walks.iter().map(|track| track.start.cell);
        let segments = self.walks.iter().flat_map(|track| &track.segments);
        let last = self.snapshots.latest().map(|seen| seen.pose.cell);
        starts
            .chain(segments.map(|segment| segment.to.0))
            .chain(last)
    }
}
