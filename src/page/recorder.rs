//! The `Host` for a run that is being recorded. Once the timeline is full, the run may continue for
//! a while, to get a picture of its end.

use super::answer::AnswerRun;
use super::host::PageHost;
use super::job::Job;
use super::position::pane;
use crate::eval::{self, Action, Host, Probe, Progress};
use crate::report::diagnostic::{Diagnostics, Fallible};
use crate::report::source::{Sources, Span};
use crate::timeline::{Capacity, Timeline};
use crate::walker::Scene;
use std::cell::{Cell, RefCell};

const CAPACITY: Capacity = Capacity {
    moments: 300_000,
    bytes: 128 << 20,
    inspections: 40_000_000,
};

/// About a second of work, while everything is tracked for a picture.
const WORK_PER_SECOND: u64 = 10_000_000;
/// Some optimisations are off, so a recording may take this many times the work of the first run.
const SLOWDOWN: u64 = 4;

/// The work after which a recording is abandoned.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct WorkLimits {
    while_recording: u64,
    /// The extra work that is allowed after the timeline is full.
    once_full: u64,
}

impl WorkLimits {
    pub const UNLIMITED: WorkLimits = WorkLimits {
        while_recording: u64::MAX,
        once_full: u64::MAX,
    };

    pub fn for_job(job: &Job, first_run: Option<&AnswerRun>) -> WorkLimits {
        let (while_recording, once_full) = match first_run {
            // The console needs the real final state.
            _ if !job.entries.is_empty() => return WorkLimits::UNLIMITED,
            _ if job.is_stopped => (WORK_PER_SECOND, 0),
            Some(long) if long.work > WORK_PER_SECOND && long.hit_limit => (WORK_PER_SECOND, 0),
            Some(long) if long.work > WORK_PER_SECOND => (SLOWDOWN * long.work, 0),
            _ => (SLOWDOWN * WORK_PER_SECOND, WORK_PER_SECOND),
        };
        WorkLimits {
            while_recording,
            once_full,
        }
    }
}

pub(super) struct RecordingHost {
    pub page: PageHost,
    pub timeline: RefCell<Timeline>,
    pub limits: Cell<WorkLimits>,
    /// The work that had been done when the timeline became full.
    pub full_after: Cell<Option<u64>>,
    pub has_given_up: Cell<bool>,
}

impl RecordingHost {
    pub fn new(page: PageHost, limits: WorkLimits) -> RecordingHost {
        RecordingHost {
            page,
            timeline: RefCell::default(),
            limits: limits.into(),
            full_after: Cell::default(),
            has_given_up: Cell::default(),
        }
    }
}

impl Host for RecordingHost {
    fn print(&self, line: &str) -> Fallible {
        self.page.print(line)
    }

    fn input(&self, sources: &mut Sources) -> Fallible<(String, String)> {
        self.page.input(sources)
    }

    fn show(&self, scene: &Scene) -> Fallible {
        self.page.show(scene)
    }

    fn warn(&self, warnings: Diagnostics, sources: &Sources) -> Fallible {
        self.page.warn(warnings, sources)
    }

    fn trace(&self, probe: &mut Probe) -> Fallible {
        let mut timeline = self.timeline.borrow_mut();
        if self.has_given_up.get() || timeline.last_action() == Some(Action::Fail) {
            return Ok(());
        }
        timeline.record(probe, |span, sources| pane(span, sources).is_some());
        if timeline.exceeds(CAPACITY) {
            timeline.close();
            probe.end_trace();
            self.full_after.set(Some(probe.work()));
        }
        Ok(())
    }

    fn poll(&self, progress: Progress, at: Span) -> Fallible {
        let limits = self.limits.get();
        let max = match self.full_after.get() {
            Some(work) => work.saturating_add(limits.once_full),
            None => limits.while_recording,
        };
        if progress.work > max {
            self.has_given_up.set(true);
            return Err(eval::problem::interrupted(at));
        }
        self.page.poll(progress, at)
    }
}
