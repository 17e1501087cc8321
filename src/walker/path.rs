//! The path of a walk, as a picture shows it.

use super::{MapState, Pose, StepKind};
use crate::world::{CellId, SideOf};
use rustc_hash::FxHashMap;
use std::hash::Hash;

/// A path has every step of a walk up to this many, so that a picture can show their order.
pub(crate) const MAX_EXACT_STEPS: usize = 1000;
/// After those, it has only this many passes through each side.
const MAX_LATER_PASSES: u32 = 2;
/// No picture that is this many cells across shows single cells, or a detour of one cell.
pub(super) const MIN_LINE_CELLS: u32 = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SegmentKind {
    Step,
    Jump,
    /// Any number of steps along a straight line.
    Line,
}

/// The side that a step left by, and the side that it entered by. Of a jump or a line, only the
/// cells matter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct PathSegment {
    pub from: SideOf,
    pub to: SideOf,
    pub kind: SegmentKind,
}

impl PathSegment {
    pub(super) fn between(from: Pose, kind: StepKind, to: Pose) -> PathSegment {
        let (from, to, kind) = match kind {
            StepKind::Forward => (from, to.flipped(), SegmentKind::Step),
            StepKind::Back => (from.flipped(), to, SegmentKind::Step),
            StepKind::Jump => (from, to, SegmentKind::Jump),
        };
        PathSegment {
            from: (from.cell, from.side),
            to: (to.cell, to.side),
            kind,
        }
    }
}

/// The latest steps, which all left by the same side.
#[derive(Clone, Copy, Default)]
struct StraightRun {
    start: SideOf,
    steps: u32,
}

/// The segments of a walk, in order. Only the last one ever changes, when it is a line that grows.
#[derive(Clone, Default)]
pub(crate) struct Path {
    pub segments: Vec<PathSegment>,
    /// How many segments step out of each side, jump between two cells, and jump from each cell.
    exits: FxHashMap<SideOf, u32>,
    jumps: FxHashMap<(CellId, CellId), u32>,
    jump_sources: FxHashMap<CellId, u32>,
    run: StraightRun,
}

fn decrement<K: Eq + Hash>(counts: &mut FxHashMap<K, u32>, key: K) {
    match counts.get_mut(&key) {
        Some(count @ 2..) => *count -= 1,
        _ => _ = counts.remove(&key),
    }
}

impl Path {
    /// Adds a step or a jump, unless the path is long and has it often enough.
    pub(super) fn add(&mut self, segment: PathSegment) {
        let PathSegment { from, to, kind } = segment;
        let passes = match kind {
            SegmentKind::Step => self.exits.get(&from),
            SegmentKind::Jump | SegmentKind::Line => self.jumps.get(&(from.0, to.0)),
        };
        if self.segments.len() < MAX_EXACT_STEPS || passes < Some(&MAX_LATER_PASSES) {
            self.push(segment);
        }
    }

    /// Like [`Path::add`], but a long straight run becomes a single line.
    pub(super) fn add_merging(&mut self, segment: PathSegment, map: &MapState) {
        let is_step = segment.kind == SegmentKind::Step;
        let continues = is_step && self.run.steps > 0 && self.run.start.1 == segment.from.1;
        let is_long = self.run.steps >= MIN_LINE_CELLS;
        if !continues || is_long && !self.run.is_continued_by(segment, map) {
            let (start, steps) = (segment.from, is_step.into());
            self.run = StraightRun { start, steps };
            return self.add(segment);
        }
        self.run.steps = self.run.steps.saturating_add(1);
        match self.segments.last_mut() {
            _ if !is_long => self.add(segment),
            Some(line) if self.run.steps > MIN_LINE_CELLS + 1 => line.to = segment.to,
            _ => self.push(PathSegment {
                kind: SegmentKind::Line,
                ..segment
            }),
        }
    }

    /// Adds a line for steps that were skipped.
    pub(super) fn add_line(&mut self, from: Pose, to: Pose) {
        self.run = StraightRun::default();
        self.push(PathSegment {
            kind: SegmentKind::Line,
            ..PathSegment::between(from, StepKind::Jump, to)
        });
    }

    pub fn push(&mut self, segment: PathSegment) {
        let PathSegment { from, to, kind } = segment;
        match kind {
            SegmentKind::Step => *self.exits.entry(from).or_default() += 1,
            SegmentKind::Jump => {
                *self.jumps.entry((from.0, to.0)).or_default() += 1;
                *self.jump_sources.entry(from.0).or_default() += 1;
            }
            SegmentKind::Line => {}
        }
        self.segments.push(segment);
    }

    /// Removes all but the first `len` segments, in time proportional to their number.
    pub fn truncate(&mut self, len: usize) {
        for PathSegment { from, to, kind } in self.segments.drain(len.min(self.segments.len())..) {
            match kind {
                SegmentKind::Step => decrement(&mut self.exits, from),
                SegmentKind::Jump => {
                    decrement(&mut self.jumps, (from.0, to.0));
                    decrement(&mut self.jump_sources, from.0);
                }
                SegmentKind::Line => {}
            }
        }
    }

    pub fn leaves_by(&self, side: SideOf) -> bool {
        self.exits.contains_key(&side)
    }

    pub fn jumps_from(&self, cell: CellId) -> bool {
        self.jump_sources.contains_key(&cell)
    }

    /// Whether the path is long and mostly goes over itself, so that nobody could follow it.
    pub fn is_tangled(&self) -> bool {
        let distinct = self.exits.len() + self.jumps.len();
        self.segments.len() > MAX_EXACT_STEPS && 4 * self.segments.len() > 5 * distinct
    }

    pub(super) fn bytes(&self) -> usize {
        let entries = self.exits.capacity() + self.jumps.capacity() + self.jump_sources.capacity();
        size_of_val(&self.segments[..]) + entries * size_of::<(SideOf, u32)>()
    }
}

impl StraightRun {
    /// Whether `next` ends on the line of the run, and not, for example, beyond a seam.
    fn is_continued_by(self, next: PathSegment, map: &MapState) -> bool {
        let places = [self.start.0, next.from.0, next.to.0].map(|cell| map.topology().place(cell));
        let [Some(start), Some(from), Some(to)] = places else {
            return false;
        };
        let [x, y] = [(from.x, to.x), (from.y, to.y)]
            .map(|(from, to)| (i128::from(to) - i128::from(from)) * (i128::from(self.steps) + 1));
        start.shifted(x, y) == Some(to)
    }
}
