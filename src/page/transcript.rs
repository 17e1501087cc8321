//! Buffers what a run prints and reports, and sends it to the page.

use super::job::adapt_to_browser;
use super::position::PaneRange;
use crate::report::diagnostic::{Diagnostics, ReportedWarnings, with_separators};
use crate::report::render;
use crate::report::source::{Sources, printable_lines};
use serde::Serialize;
use serde_json::json;
use std::rc::Rc;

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
