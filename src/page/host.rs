//! The `Host` for every run in the playground.

use super::OutputListener;
use super::job::{INPUT, Job, MAX_TEXT_BYTES};
use super::transcript::Transcript;
use crate::draw::{self, Screen};
use crate::eval::{Host, Progress};
use crate::report::diagnostic::{Diagnostics, Fallible};
use crate::report::source::{Sources, Span};
use crate::session::decode::normalise_within;
use crate::walker::Scene;
use std::cell::{Cell, RefCell};

/// Printed output is sent at the first poll, and then once in this many.
const POLLS_PER_MESSAGE: u64 = 256;

pub(super) struct PageHost {
    input: Fallible<String>,
    pub transcript: RefCell<Transcript>,
    pub is_input_read: Cell<bool>,
    polls: Cell<u64>,
    /// Roughly the most work that one script or route has done.
    pub work: Cell<u64>,
}

impl PageHost {
    pub fn new(job: &Job, listener: OutputListener) -> PageHost {
        PageHost {
            input: normalise_within(&job.input, INPUT, MAX_TEXT_BYTES),
            transcript: Transcript::new(listener).into(),
            is_input_read: false.into(),
            polls: 0.into(),
            work: 0.into(),
        }
    }

    /// The input. Calling this does not count as reading it.
    pub fn text(&self) -> Fallible<&str> {
        self.input.as_deref().map_err(Clone::clone)
    }

    /// A host for a run whose output the page already has.
    pub fn muted(job: &Job, listener: OutputListener) -> PageHost {
        let host = PageHost::new(job, listener);
        host.transcript.borrow_mut().is_muted = true;
        host
    }
}

impl Host for PageHost {
    fn print(&self, line: &str) -> Fallible {
        self.transcript.borrow_mut().print(line);
        Ok(())
    }

    fn input(&self, _: &mut Sources) -> Fallible<(String, String)> {
        self.is_input_read.set(true);
        Ok((INPUT.into(), self.text()?.to_owned()))
    }

    fn show(&self, scene: &Scene) -> Fallible {
        if self.transcript.borrow().is_muted {
            return Ok(());
        }
        self.print(&draw::text(scene, Screen::PLAIN))
    }

    fn warn(&self, warnings: Diagnostics, sources: &Sources) -> Fallible {
        self.transcript.borrow_mut().warn(warnings, sources);
        Ok(())
    }

    fn poll(&self, progress: Progress, _: Span) -> Fallible {
        self.work.update(|max| max.max(progress.work));
        if self
            .polls
            .replace(self.polls.get() + 1)
            .is_multiple_of(POLLS_PER_MESSAGE)
        {
            self.transcript.borrow_mut().send();
        }
        Ok(())
    }
}
