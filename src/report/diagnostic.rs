//! Errors and warnings as data: a code, a message, labelled spans, help and quick fixes.
//!
//! Each layer declares its messages with the `problems!` macro in its own `problem.rs`. The
//! `render` module turns a diagnostic into text.

use super::source::{Span, printable_line, shorten};
use rustc_hash::FxHashSet;
use std::collections::VecDeque;
use std::fmt::Display;

/// How many diagnostics are shown in full. The rest are only counted.
pub(crate) const MAX_SHOWN: usize = 20;
/// How many frames are kept at each end of a long call stack.
const FRAMES_AT_EACH_END: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Severity {
    Error,
    Warning,
}

impl Severity {
    pub fn name(self) -> &'static str {
        ["error", "warning"][self as usize]
    }
}

/// A span of source code and the text shown under it.
#[derive(Clone, Debug)]
pub(crate) struct Label {
    pub span: Span,
    pub text: String,
}

/// A quick fix: replace `span` with `text`.
#[derive(Clone, Debug)]
pub(crate) struct Fix {
    pub span: Span,
    pub text: String,
}

#[derive(Clone, Debug)]
pub(crate) struct Diagnostic {
    pub code: &'static str,
    pub severity: Severity,
    pub message: String,
    /// The first label is the primary one.
    pub labels: Vec<Label>,
    pub help: String,
    /// Alternative fixes, the most likely first.
    pub fixes: Vec<Fix>,
    pub call_stack: CallStack,
}

/// A diagnostic as an error value. It is boxed to keep `Result`s small.
pub(crate) type Problem = Box<Diagnostic>;
pub(crate) type Fallible<T = ()> = Result<T, Problem>;

/// One frame of a call stack: a function, key or rule, and the place that called it.
#[derive(Clone, Debug)]
pub(crate) struct CallSite {
    pub span: Span,
    pub title: String,
    /// How many times in a row this frame occurs, as in a recursion.
    pub repeats: u64,
}

/// The calls that led to an error, innermost first. The middle of a deep stack is omitted.
#[derive(Clone, Debug, Default)]
pub(crate) struct CallStack {
    pub inner: Vec<CallSite>,
    pub omitted: u64,
    pub outer: VecDeque<CallSite>,
}

impl CallStack {
    pub fn push(&mut self, span: Span, title: &str) {
        match self.outer.back_mut().or(self.inner.last_mut()) {
            Some(last) if last.span == span && last.title == title => return last.repeats += 1,
            _ => {}
        }
        let frame = CallSite {
            span,
            title: title.to_owned(),
            repeats: 1,
        };
        if self.inner.len() < FRAMES_AT_EACH_END {
            return self.inner.push(frame);
        }
        self.outer.push_back(frame);
        if self.outer.len() > FRAMES_AT_EACH_END {
            self.omitted += self.outer.pop_front().map_or(0, |frame| frame.repeats);
        }
    }
}

impl Diagnostic {
    pub fn span(&self) -> Option<Span> {
        self.labels.first().map(|label| label.span)
    }

    /// Whether the run exceeded the limit on its work or its memory.
    pub fn is_limit(&self) -> bool {
        self.code.starts_with("max-")
    }

    pub fn with_label(mut self: Problem, span: Span, text: &str) -> Problem {
        self.labels.push(Label {
            span,
            text: text.to_owned(),
        });
        self
    }

    /// Moves the primary label to `cause`, the origin of the value that the code failed on. If that
    /// lies outside the code, for example in the input, the code gets a secondary label.
    pub fn caused_by(mut self: Problem, cause: Option<Span>) -> Problem {
        let (Some(cause), Some(label)) = (cause, self.labels.first_mut()) else {
            return self;
        };
        let at = std::mem::replace(&mut label.span, cause);
        if at.contains(cause) {
            self
        } else {
            self.with_label(at, "read here")
        }
    }

    /// Points a limit error at the code that used up the limit, instead of the code that happened
    /// to be running when it was reached.
    pub fn blame(&mut self, span: Span, text: &str) {
        self.labels = vec![Label {
            span,
            text: text.into(),
        }];
        self.call_stack = CallStack::default();
    }

    /// Replaces the general help with a more specific one, if there is one.
    pub fn with_help(mut self: Problem, help: Option<String>) -> Problem {
        if let Some(help) = help {
            self.help = printable_line(&help);
        }
        self
    }

    pub fn with_fix(mut self: Problem, span: Span, text: impl Into<Option<String>>) -> Problem {
        let fix = text.into().map(|text| Fix { span, text });
        self.fixes.extend(fix);
        self
    }

    /// Adds "did you mean …?" and a quick fix at the given span, if there is a suggestion.
    pub fn suggest(
        self: Problem,
        at: impl Into<Option<Span>>,
        suggestion: Option<&str>,
    ) -> Problem {
        let problem =
            self.with_help(suggestion.map(|suggestion| format!("did you mean `{suggestion}`?")));
        match at.into() {
            Some(span) => problem.with_fix(span, suggestion.map(str::to_owned)),
            None => problem,
        }
    }
}

/// A collection that keeps the first few diagnostics and counts the rest.
#[derive(Clone, Debug, Default)]
pub(crate) struct Diagnostics {
    pub shown: Vec<Diagnostic>,
    pub omitted: usize,
}

impl Diagnostics {
    /// Adds a diagnostic. It is built lazily, because looking for a suggestion is too slow to do
    /// for one that is only counted.
    pub fn report(&mut self, problem: impl FnOnce() -> Problem) {
        if self.is_full() {
            self.omitted += 1;
        } else {
            self.shown.push(*problem());
        }
    }

    pub fn is_full(&self) -> bool {
        self.shown.len() >= MAX_SHOWN
    }

    pub fn merge(&mut self, other: Diagnostics) {
        self.shown.extend(other.shown);
        self.shown.sort_by_key(Diagnostic::span);
        self.shown
            .dedup_by_key(|problem| (problem.span(), problem.code));
        self.omitted += other.omitted + self.shown.len().saturating_sub(MAX_SHOWN);
        self.shown.truncate(MAX_SHOWN);
    }

    pub fn len(&self) -> usize {
        self.shown.len() + self.omitted
    }

    pub fn is_empty(&self) -> bool {
        self.shown.is_empty()
    }
}

/// The warnings reported so far. The checker and the VM can both detect the same mistake, and it
/// should be reported once.
#[derive(Default)]
pub(crate) struct ReportedWarnings(FxHashSet<(Option<Span>, String)>);

impl ReportedWarnings {
    /// Returns the warnings that have not been reported yet, and records them.
    pub fn only_new(&mut self, mut warnings: Diagnostics) -> Diagnostics {
        let is_new =
            |warning: &Diagnostic| self.0.insert((warning.span(), warning.message.clone()));
        warnings.shown.retain(is_new);
        warnings
    }
}

impl From<Problem> for Diagnostics {
    fn from(problem: Problem) -> Self {
        Self {
            shown: vec![*problem],
            omitted: 0,
        }
    }
}

/// Makes user-supplied text safe for a message: shortened, on one line and without control
/// characters.
pub(crate) fn sanitise(what: impl Display) -> String {
    printable_line(&shorten(&what.to_string(), 300))
}

/// Formats a count with its noun: "1 cell", "2 cells".
pub(crate) fn plural(n: usize, noun: &str) -> String {
    format!("{n} {noun}{}", if n == 1 { "" } else { "s" })
}

/// Formats a number with thousands separators: "2,000,000".
pub(crate) fn with_separators(n: u64) -> String {
    if n < 1000 {
        n.to_string()
    } else {
        format!("{},{:03}", with_separators(n / 1000), n % 1000)
    }
}

/// The candidate that `word` is most likely a misspelling of.
pub(crate) fn closest<'c>(
    word: &str,
    candidates: impl IntoIterator<Item = &'c str>,
) -> Option<&'c str> {
    let length = word.chars().count();
    if length > 64 {
        return None;
    }
    let lower = word.to_lowercase();
    let allowed = ((length + 1) / 3).min(length.saturating_sub(1)).min(3);
    candidates
        .into_iter()
        .filter(|candidate| *candidate != word && candidate.len().abs_diff(word.len()) <= 8)
        .map(|candidate| {
            (
                strsim::osa_distance(&lower, &candidate.to_lowercase()),
                candidate,
            )
        })
        .filter(|(distance, _)| *distance <= allowed)
        .min()
        .map(|(_, candidate)| candidate)
}

/// Declares a constructor function for each diagnostic, from its severity, code, message, label and
/// help.
macro_rules! problems {
    ($($severity:ident $code:literal $name:ident($($arg:ident),*) $message:literal, $label:literal, $help:literal;)*) => {
        $(#[cold]
        pub(crate) fn $name(
            span: impl Into<Option<$crate::report::source::Span>>,
            $($arg: impl std::fmt::Display),*
        ) -> $crate::report::diagnostic::Problem {
            use $crate::report::diagnostic::{Diagnostic, Label, Severity};
            $(let $arg = $crate::report::diagnostic::sanitise($arg);)*
            Box::new(Diagnostic {
                code: $code,
                severity: Severity::$severity,
                message: format!($message),
                labels: span.into().map(|span| Label { span, text: format!($label) }).into_iter().collect(),
                help: format!($help),
                fixes: Vec::new(),
                call_stack: Default::default(),
            })
        })*
    };
}
pub(crate) use problems;
