//! Buffers what a run prints and reports, and sends that and its progress to the page.

use super::job::adapt_to_browser;
use super::outline::RunEnd;
use super::position::PaneRange;
use super::protocol_types::protocol_types;
use crate::report::diagnostic::{Diagnostics, ReportedWarnings, Severity, with_separators};
use crate::report::render;
use crate::report::source::{Sources, printable_lines};
use std::rc::Rc;

/// Receives each update as JSON, while a request is being handled.
pub type UpdateListener = Rc<dyn Fn(&str)>;

/// If the output is too long to show, this many bytes of its beginning and of its end are sent.
const HEAD: usize = 512 << 10;
const TAIL: usize = 16 << 10;
/// Any further reports, such as those for bad lines of routes, are only counted.
const MAX_REPORTS: usize = 200;

protocol_types! {
    #[serde(tag = "kind")]
    pub(crate) enum Update {
        Output { items: Vec<OutputItem> },
        /// Where the first run is, in case it is stopped.
        Position { end: RunEnd, running: Option<PaneRange> },
        /// How much of a replay is done, if that is known.
        Progress { fraction: Option<f64> },
    }

    #[serde(tag = "kind", rename_all_fields = "camelCase")]
    pub(crate) enum OutputItem {
        Printed { text: String, origin: Origin },
        Remark { text: String },
        Report { is_error: bool, text: String, places: Vec<PaneRange> },
        Download { name: String, text: String },
    }

    /// What printed the lines of some text.
    #[serde(tag = "kind", rename_all_fields = "camelCase")]
    pub(crate) enum Origin {
        /// The script, which had printed this many lines before.
        Script { first_line: u64 },
        /// For each of them, the line of the input with its route. Later ones may be missing.
        Routes { input_lines: Vec<usize> },
    }
}

fn line_breaks(text: &str) -> u64 {
    text.matches('\n').count() as u64
}

pub(crate) struct Transcript {
    listener: UpdateListener,
    /// While this is set, output is discarded.
    pub is_muted: bool,
    /// The line of the input that a world file is answering.
    pub route: Option<usize>,
    unsent: Vec<OutputItem>,
    /// The lines that have been printed, other than those in `tail`.
    lines: u64,
    head_bytes: usize,
    tail: String,
    omitted_bytes: u64,
    reports: usize,
    warned: ReportedWarnings,
}

impl Transcript {
    pub fn new(listener: UpdateListener) -> Transcript {
        Transcript {
            listener,
            is_muted: false,
            route: None,
            unsent: Vec::new(),
            lines: 0,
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
            self.add_printed(head, self.route);
            self.tail.push_str(rest);
        }
        if self.tail.len() > 2 * TAIL {
            let cut = self.tail.ceil_char_boundary(self.tail.len() - TAIL);
            self.omitted_bytes += cut as u64;
            self.lines += line_breaks(&self.tail[..cut]);
            self.tail = self.tail.split_off(cut);
        }
    }

    fn add_printed(&mut self, more: &str, route: Option<usize>) {
        if more.is_empty() {
            return;
        }
        let continues = matches!(self.unsent.last(), Some(OutputItem::Printed { origin, .. })
            if matches!(origin, Origin::Routes { .. }) == self.route.is_some());
        if !continues {
            let (text, first_line, input_lines) = (String::new(), self.lines, Vec::new());
            let origin = match self.route {
                Some(_) => Origin::Routes { input_lines },
                None => Origin::Script { first_line },
            };
            self.unsent.push(OutputItem::Printed { text, origin });
        }
        if let Some(OutputItem::Printed { text, origin }) = self.unsent.last_mut() {
            text.push_str(&printable_lines(more));
            if let Origin::Routes { input_lines } = origin {
                input_lines.extend((0..line_breaks(more)).filter_map(|_| route));
            }
        }
        self.lines += line_breaks(more);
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
                is_error: diagnostic.severity == Severity::Error,
                text: render::full(&adapt_to_browser(diagnostic.clone()), sources, false),
                places: spans
                    .chain(calls)
                    .filter_map(|span| PaneRange::of(span, sources))
                    .collect(),
            });
            self.send();
        }
        render::omitted_summary(diagnostics).inspect(|rest| self.remark(rest));
    }

    pub fn send_update(&self, update: &Update) {
        (self.listener)(&serde_json::json!(update).to_string());
    }

    pub fn send(&mut self) {
        if !self.unsent.is_empty() {
            let items = std::mem::take(&mut self.unsent);
            self.send_update(&Update::Output { items });
        }
    }

    /// Sends the end of the output, and then any `errors`.
    pub fn end_with(&mut self, errors: &Diagnostics, sources: &Sources) {
        self.finish();
        self.report(errors, sources);
        self.finish();
    }

    /// Sends everything, including the end of a long output, and resets the limits.
    fn finish(&mut self) {
        if self.omitted_bytes > 0 {
            let bytes = with_separators(std::mem::take(&mut self.omitted_bytes));
            self.remark(&format!("… {bytes} bytes omitted …"));
        }
        let tail = std::mem::take(&mut self.tail);
        self.add_printed(&tail, None);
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
