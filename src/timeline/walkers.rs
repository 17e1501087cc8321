//! The walks of one walker. A path and a trail only grow, so a moment needs only their lengths.

use super::history::History;
use crate::walker::{Path, PathSegment, Pose, Walk};
use crate::world::{CellId, Side};

/// One walk, as far as it came.
struct Track {
    serial: u64,
    start: Pose,
    strides: Vec<PathSegment>,
    trail: String,
}

#[derive(Clone, Copy, PartialEq)]
struct Sighting {
    track: usize,
    pose: Pose,
    steps: u64,
    cost: i64,
    fall: Option<Side>,
    has_ended: bool,
    strides: usize,
    trail: usize,
    distinct: usize,
}

/// What a scene does not tell of a walk.
pub(crate) struct Facts<'f> {
    pub trail: &'f str,
    pub distinct: usize,
}

#[derive(Default)]
pub(super) struct WalkerHistory {
    tracks: Vec<Track>,
    sightings: History<Sighting>,
    /// As [`WalkerHistory::wind_to`] has left it, and the track that it is on.
    pub walk: Walk,
    shown_track: usize,
}

impl WalkerHistory {
    /// Gives the bytes that this has taken.
    pub fn record(&mut self, moment: usize, walk: &Walk) -> usize {
        let mut bytes = 0;
        let track = match self.tracks.last_mut() {
            Some(track) if track.serial == walk.walk_id => track,
            _ => {
                bytes += size_of::<Track>();
                self.tracks.push_mut(Track {
                    serial: walk.walk_id,
                    start: walk.start,
                    strides: Vec::new(),
                    trail: String::new(),
                })
            }
        };
        let strides = &walk.path.segments[track.strides.len()..];
        let trail = &walk.trail.text[track.trail.len()..];
        track.strides.extend(strides);
        track.trail.push_str(trail);
        let sighting = Sighting {
            track: self.tracks.len() - 1,
            pose: walk.pose,
            steps: walk.steps(),
            cost: walk.cost,
            fall: walk.fall,
            has_ended: walk.has_ended(),
            strides: walk.path.segments.len(),
            trail: walk.trail.text.len(),
            distinct: walk.visits.distinct(),
        };
        bytes + size_of_val(strides) + trail.len() + self.sightings.set(moment, sighting)
    }

    pub fn wind_to(&mut self, moment: usize) {
        let Some(&seen) = self.sightings.at(moment) else {
            return;
        };
        let (track, walk) = (&self.tracks[seen.track], &mut self.walk);
        if self.shown_track != seen.track || walk.path.segments.len() > seen.strides {
            self.shown_track = seen.track;
            walk.path = Path::default();
        }
        for &stride in &track.strides[walk.path.segments.len()..seen.strides] {
            walk.path.add(stride);
        }
        walk.start = track.start;
        walk.load_search_state(seen.pose, seen.steps, seen.cost);
        walk.fall = seen.fall;
        if seen.has_ended {
            walk.end();
        }
    }

    pub fn facts(&self, moment: usize) -> Option<Facts<'_>> {
        let seen = self.sightings.at(moment)?;
        Some(Facts {
            trail: &self.tracks[seen.track].trail[..seen.trail],
            distinct: seen.distinct,
        })
    }

    /// The cells of all its walks.
    pub fn cells(&self) -> impl Iterator<Item = CellId> {
        let starts = self.tracks.iter().map(|track| track.start.cell);
        let strides = self.tracks.iter().flat_map(|track| &track.strides);
        let last = self.sightings.latest().map(|seen| seen.pose.cell);
        starts.chain(strides.map(|stride| stride.to.0)).chain(last)
    }
}
