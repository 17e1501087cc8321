//! Decides which moments of a run to record, so that the window is as large as fits and contains
//! the wanted moment.
//!
//! How many moments fit is not known in advance. If a window fills up too early, it is discarded,
//! and its length shows where to start the next. The scenes and the frames do that separately.

use super::frames::FrameHistory;
use super::{MomentContext, MomentId, Observer, Timeline, Versions};
use crate::eval::Probe;
use crate::value::{self, BYTES_PER_WORK_UNIT};
use std::ops::RangeInclusive;

/// The limits of one window. The state at its first moment is not counted.
#[derive(Clone, Copy)]
pub(crate) struct Capacity {
    pub moments: u64,
    pub scene_bytes: usize,
    pub frame_bytes: usize,
}

/// Without a known number of moments, only this many windows are tried before the last moment.
const MAX_ATTEMPTS: u32 = 3;
/// The tail of a run is this part of its work, within these bounds. The lower one is longer than the
/// interval at which the VM reports.
const TAIL_DIVISOR: u64 = 64;
const TAIL_WORK: RangeInclusive<u64> = 8_000..=200_000;

#[derive(Clone, Copy)]
enum Focus {
    Moment(MomentId),
    /// The last moment, which is expected after this much work.
    End(u64),
}

#[derive(Clone, Copy)]
enum Start {
    Moment(MomentId),
    Work(u64),
    End,
}

#[derive(Clone, Copy, Default)]
struct Time {
    moment: MomentId,
    /// Excludes the copying that recording has caused.
    work: u64,
}

/// When the recording of the scenes, or of the frames, starts.
#[derive(Clone, Copy)]
struct Schedule {
    start: Start,
    attempts: u32,
    /// When the current attempt began.
    began: Time,
}

impl Schedule {
    fn new(start: Start) -> Schedule {
        Schedule {
            start,
            attempts: 0,
            began: Time::default(),
        }
    }

    /// Begins an attempt, if it is time for one.
    fn begins(&mut self, now: Time, is_last: bool) -> bool {
        let is_due = match self.start {
            _ if is_last => true,
            Start::Moment(moment) => now.moment >= moment,
            Start::Work(work) => now.work >= work,
            Start::End => false,
        };
        if is_due {
            (self.attempts, self.began) = (self.attempts + 1, now);
        }
        is_due
    }

    /// Plans the next attempt to start half as far before the `focus` as this one has got.
    fn postpone(&mut self, now: Time, focus: Focus) {
        let (moments, work) = (
            now.moment - self.began.moment,
            now.work.abs_diff(self.began.work),
        );
        self.start = match focus {
            Focus::Moment(focus) => Start::Moment(focus.saturating_sub(moments / 2)),
            Focus::End(end) if now.work < end && self.attempts < MAX_ATTEMPTS => {
                Start::Work(end.saturating_sub(work / 2))
            }
            Focus::End(_) => Start::End,
        };
    }

    /// The VM also reports regularly as it works, which is enough for the other kinds of start.
    fn next_moment(&self) -> MomentId {
        match self.start {
            Start::Moment(moment) => moment,
            Start::Work(_) | Start::End => MomentId::MAX,
        }
    }
}

pub(crate) struct WindowRecorder {
    pub timeline: Option<Timeline>,
    capacity: Capacity,
    focus: Focus,
    scenes: Schedule,
    frames: Schedule,
    initial_scene_bytes: usize,
    /// An estimate of the work that copying retained values has taken.
    copying_work: u64,
    /// The size of all values at the previous moment, if its frames were recorded.
    value_bytes: Option<usize>,
}

impl WindowRecorder {
    /// Records the whole run if it fits, and otherwise its end. `expected_work` is an estimate, or 0
    /// if there is none. The worse it is, the shorter the window.
    pub fn up_to_end(capacity: Capacity, expected_work: u64) -> WindowRecorder {
        WindowRecorder::new(capacity, Focus::End(expected_work), Start::Moment(0))
    }

    /// Records only the last moments, which adds little to the time of the run.
    pub fn tail(capacity: Capacity, expected_work: u64) -> WindowRecorder {
        let tail = (expected_work / TAIL_DIVISOR).clamp(*TAIL_WORK.start(), *TAIL_WORK.end());
        let start = Start::Work(expected_work.saturating_sub(tail));
        WindowRecorder::new(capacity, Focus::End(expected_work), start)
    }

    /// Records a window around `focus`, in a run of this many `moments`.
    pub fn around(capacity: Capacity, focus: MomentId, moments: u64) -> WindowRecorder {
        let centred = focus.saturating_sub(capacity.moments / 2);
        let first = centred.min(moments.saturating_sub(capacity.moments));
        WindowRecorder::new(capacity, Focus::Moment(focus), Start::Moment(first))
    }

    fn new(capacity: Capacity, focus: Focus, start: Start) -> WindowRecorder {
        WindowRecorder {
            timeline: None,
            capacity,
            focus,
            scenes: Schedule::new(start),
            frames: Schedule::new(start),
            initial_scene_bytes: 0,
            copying_work: 0,
            value_bytes: None,
        }
    }

    fn time(&mut self, probe: &Probe) -> Time {
        let growth = |before| value::allocated_bytes().saturating_sub(before);
        let copied = self.value_bytes.take().map_or(0, growth);
        self.copying_work += (copied / BYTES_PER_WORK_UNIT) as u64;
        Time {
            moment: probe.moment,
            work: probe.work().saturating_sub(self.copying_work),
        }
    }
}

impl Observer for WindowRecorder {
    fn versions(&mut self) -> Option<&mut Versions> {
        self.timeline.as_mut()?.frames.as_mut()?.versions()
    }

    fn observe(&mut self, probe: &mut Probe, context: MomentContext) -> Option<MomentId> {
        let now = self.time(probe);
        if self.timeline.is_none() && !self.scenes.begins(now, context.is_last) {
            return Some(self.scenes.next_moment());
        }
        let timeline = (self.timeline).get_or_insert_with(|| Timeline::starting_at(probe.moment));
        let index = timeline.moments.len();
        if timeline.frames.is_none() && self.frames.begins(now, context.is_last) {
            timeline.frames = Some(FrameHistory::starting_at(index));
        }
        timeline.record(probe, context.lines_printed);
        if index == 0 {
            self.initial_scene_bytes = timeline.scene_bytes();
        }
        if context.is_last {
            return None;
        }

        let has_focus = matches!(self.focus, Focus::Moment(focus) if probe.moment >= focus);
        let is_full = index as u64 + 1 >= self.capacity.moments
            || timeline.scene_bytes() - self.initial_scene_bytes > self.capacity.scene_bytes;
        if is_full && has_focus {
            return None;
        } else if is_full {
            self.timeline = None;
            self.scenes.postpone(now, self.focus);
        } else if let Some(frames) = &mut timeline.frames
            && frames.bytes() > self.capacity.frame_bytes
        {
            if has_focus {
                frames.close();
            } else {
                timeline.frames = None;
                self.frames.postpone(now, self.focus);
            }
        }
        let has_frames = self.timeline.as_ref().is_some_and(|it| it.frames.is_some());
        self.value_bytes = has_frames.then(value::allocated_bytes);
        Some(probe.moment + 1)
    }
}
