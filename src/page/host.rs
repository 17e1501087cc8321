//! The `Host` for the first run of a script, which the host of a replay builds on.

use super::job::{INPUT, Job, MAX_TEXT_BYTES};
use super::outline::{Ending, RunEnd};
use super::position::PaneRange;
use super::transcript::{Transcript, Update, UpdateListener};
use crate::draw::{self, Screen};
use crate::eval::{Host, Progress};
use crate::report::diagnostic::{Diagnostics, Fallible};
use crate::report::source::{FileId, Source, Sources, Span};
use crate::session::decode::normalise_within;
use crate::walker::Scene;
use std::cell::{Cell, OnceCell, RefCell};

/// The output and the progress are sent at the first poll, and then once in this many.
const POLLS_PER_UPDATE: u64 = 64;

pub(super) struct PageHost {
    input: Fallible<String>,
    pub transcript: RefCell<Transcript>,
    pub is_input_read: Cell<bool>,
    /// Set once the script is compiled, if the page should know where it is running.
    pub script: OnceCell<(FileId, Source)>,
    polls: Cell<u64>,
    /// Roughly the most work that one script or route has done.
    pub work: Cell<u64>,
}

impl PageHost {
    pub fn new(job: &Job, listener: UpdateListener) -> PageHost {
        PageHost {
            input: normalise_within(&job.input, INPUT, MAX_TEXT_BYTES),
            transcript: Transcript::new(listener).into(),
            is_input_read: false.into(),
            script: OnceCell::new(),
            polls: 0.into(),
            work: 0.into(),
        }
    }

    /// The input. Calling this does not count as reading it.
    pub fn text(&self) -> Fallible<&str> {
        self.input.as_deref().map_err(Clone::clone)
    }

    /// A host for a run whose output the page already has.
    pub fn muted(job: &Job, listener: UpdateListener) -> PageHost {
        let host = PageHost::new(job, listener);
        host.transcript.borrow_mut().is_muted = true;
        host
    }

    /// The offset of `span`, if it is in the script.
    pub fn script_offset(&self, span: Span) -> Option<u32> {
        (self.script.get()?.0 == span.file).then_some(span.start)
    }

    /// Counts a poll, and now and then sends the output so far and an `update`.
    pub fn send_regularly(&self, update: impl FnOnce() -> Update) {
        if (self.polls.replace(self.polls.get() + 1)).is_multiple_of(POLLS_PER_UPDATE) {
            let mut transcript = self.transcript.borrow_mut();
            transcript.send();
            transcript.send_update(&update());
        }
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

    fn poll(&self, Progress { work, .. }: Progress, at: Span) -> Fallible {
        self.work.update(|max| max.max(work));
        let Some((script, source)) = self.script.get() else {
            return Ok(());
        };
        self.send_regularly(|| Update::Position {
            end: RunEnd {
                work,
                offset: self.script_offset(at),
                cut: Some(Ending::Stopped),
            },
            running: (at.file == *script).then(|| PaneRange::in_script(source, at)),
        });
        Ok(())
    }
}
