//! The `Host` for every run in the playground. It buffers what a run prints and reports, and sends
//! that to the page.

use super::job::{INPUT, Job, MAX_TEXT_BYTES, adapt_to_browser};
use super::position::PaneRange;
use crate::draw::{self, Screen};
use crate::eval::{Host, Progress};
use crate::report::diagnostic::{Diagnostics, Fallible, ReportedWarnings, with_separators};
use crate::report::render;
use crate::report::source::{Sources, Span, printable_lines};
use crate::session::decode::normalise_within;
use crate::walker::Scene;
use serde::Serialize;
use serde_json::json;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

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

/// Receives a run's output as JSON while it runs.
pub type OutputListener = Rc<dyn Fn(&str)>;

/// If the output is too long to show, this many bytes of its beginning and of its end are sent.
const HEAD: usize = 512 << 10;
const TAIL: usize = 16 << 10;
/// Any further reports, such as those for bad lines of routes, are only counted.
const MAX_REPORTS: usize = 200;

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
enum OutputItem {
    /// Whole lines.
    Printed {
        text: String,
    },
    Remark {
        text: String,
    },
    Report {
        severity: &'static str,
        text: String,
        places: Vec<PaneRange>,
    },
    Download {
        name: String,
        text: String,
    },
}

/// Buffers what a run prints and reports, and sends it to the page.
pub(super) struct Transcript {
    listener: OutputListener,
    /// While this is set, output is discarded.
    pub is_muted: bool,
    unsent: Vec<OutputItem>,
    head_bytes: usize,
    tail: String,
    omitted_bytes: u64,
    reports: usize,
    warned: ReportedWarnings,
}

impl Transcript {
    pub fn new(listener: OutputListener) -> Transcript {
        Transcript {
            listener,
            is_muted: false,
            unsent: Vec::new(),
            head_bytes: 0,
            tail: String::new(),
            omitted_bytes: 0,
            reports: 0,
            warned: ReportedWarnings::default(),
        }
    }

    pub fn print(&mut self, line: &str) {
        if self.is_muted {
            return;
        }
        for text in [line, "\n"] {
            let (head, rest) = text.split_at(text.floor_char_boundary(HEAD - self.head_bytes));
            self.head_bytes = if rest.is_empty() {
                self.head_bytes + head.len()
            } else {
                HEAD
            };
            self.add_printed(head);
            self.tail.push_str(rest);
        }
        if self.tail.len() > 2 * TAIL {
            let cut = self.tail.ceil_char_boundary(self.tail.len() - TAIL);
            self.omitted_bytes += cut as u64;
            self.tail = self.tail.split_off(cut);
        }
    }

    fn add_printed(&mut self, more: &str) {
        match self.unsent.last_mut() {
            _ if more.is_empty() => {}
            Some(OutputItem::Printed { text }) => text.push_str(&printable_lines(more)),
            _ => self.unsent.push(OutputItem::Printed {
                text: printable_lines(more),
            }),
        }
    }

    fn add(&mut self, item: OutputItem) {
        if !self.is_muted {
            self.unsent.push(item);
        }
    }

    pub fn remark(&mut self, text: &str) {
        self.add(OutputItem::Remark { text: text.into() });
    }

    pub fn download(&mut self, name: &str, text: &str) {
        self.add(OutputItem::Download {
            name: name.into(),
            text: text.into(),
        });
    }

    pub fn warn(&mut self, warnings: Diagnostics, sources: &Sources) {
        let warnings = self.warned.only_new(warnings);
        self.report(&warnings, sources);
    }

    pub fn report(&mut self, diagnostics: &Diagnostics, sources: &Sources) {
        for diagnostic in &diagnostics.shown {
            self.reports += 1;
            if self.reports > MAX_REPORTS {
                continue;
            }
            let spans = diagnostic.labels.iter().map(|label| label.span);
            let calls = diagnostic.call_stack.inner.iter().map(|call| call.span);
            self.add(OutputItem::Report {
                severity: diagnostic.severity.name(),
                text: render::full(&adapt_to_browser(diagnostic.clone()), sources, false),
                places: spans
                    .chain(calls)
                    .filter_map(|span| PaneRange::of(span, sources))
                    .collect(),
            });
        }
        render::omitted_summary(diagnostics).inspect(|rest| self.remark(rest));
    }

    pub fn send(&mut self) {
        if !self.unsent.is_empty() {
            (self.listener)(&json!(std::mem::take(&mut self.unsent)).to_string());
        }
    }

    /// Sends everything, including the end of a long output, and resets the limits.
    pub fn finish(&mut self) {
        if self.omitted_bytes > 0 {
            let bytes = with_separators(std::mem::take(&mut self.omitted_bytes));
            self.remark(&format!("… {bytes} bytes omitted …"));
        }
        let tail = std::mem::take(&mut self.tail);
        self.add_printed(&tail);
        if let Some(more @ 1..) = self.reports.checked_sub(MAX_REPORTS) {
            self.remark(&format!(
                "… and {} more reports",
                with_separators(more as u64)
            ));
        }
        (self.head_bytes, self.reports) = (0, 0);
        self.send();
    }
}
