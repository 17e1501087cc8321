//! Renders diagnostics as text for a terminal, using miette.
//!
//! Given a whole file, miette prints lines of any length, counts columns in bytes and passes
//! control characters to the terminal. So it is given short, sanitised excerpts instead, each of
//! which knows its true line and column.

use super::diagnostic::{
    CallSite, Diagnostic, Diagnostics, Label, Severity, plural, with_separators,
};
use super::source::{FileId, Position, Sources, printable, printable_line};
use miette::{
    GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteDiagnostic, MietteError,
    MietteSpanContents, Report, SourceCode, SourceSpan, SpanContents,
};
use std::ops::Range;

/// Renders a diagnostic with its source excerpt, help and call stack. The result ends with a
/// newline.
pub(crate) fn full(diagnostic: &Diagnostic, sources: &Sources, colour: bool) -> String {
    let mut theme = if colour {
        GraphicalTheme::unicode()
    } else {
        GraphicalTheme::unicode_nocolor()
    };
    let (title, characters) = (title(diagnostic), &mut theme.characters);
    (characters.error, characters.warning) = (title.clone(), title);
    (characters.underline, characters.underbar, characters.uarrow) = ('^', '^', '^');

    let mut excerpt = Excerpt::default();
    // miette writes no title for an empty message, which `fail ""` has.
    let message = Some(diagnostic.message.as_str()).filter(|message| !message.is_empty());
    let mut shown = MietteDiagnostic::new(message.unwrap_or(" "))
        .with_labels(
            labels(diagnostic)
                .iter()
                .map(|label| excerpt.add(label, sources)),
        )
        .with_severity(match diagnostic.severity {
            Severity::Error => miette::Severity::Error,
            Severity::Warning => miette::Severity::Warning,
        });
    shown.help = Some(diagnostic.help.clone()).filter(|help| !help.is_empty());

    let mut text = String::new();
    let handler = GraphicalReportHandler::new_themed(theme)
        .with_wrap_lines(false)
        .with_links(false);
    if handler
        .render_report(
            &mut text,
            Report::new(shown).with_source_code(excerpt).as_ref(),
        )
        .is_err()
    {
        return brief(diagnostic, sources);
    }
    // Remove the indentation that miette gives its first line.
    text.trim_start_matches('\n').replacen("  ", "", 1) + &call_stack_note(diagnostic, sources)
}

/// Renders a diagnostic on one line.
pub(crate) fn brief(diagnostic: &Diagnostic, sources: &Sources) -> String {
    let place = diagnostic.span().map_or(String::new(), |span| {
        printable_line(&sources.locate(span)) + ": "
    });
    format!("{place}{} {}", title(diagnostic), diagnostic.message)
}

pub(crate) fn all(diagnostics: &Diagnostics, sources: &Sources, colour: bool) -> String {
    let reports = diagnostics
        .shown
        .iter()
        .map(|diagnostic| full(diagnostic, sources, colour));
    reports
        .chain(omitted_summary(diagnostics))
        .collect::<Vec<_>>()
        .join("\n")
}

/// The line that counts the diagnostics that are not shown.
pub(crate) fn omitted_summary(diagnostics: &Diagnostics) -> Option<String> {
    let last = diagnostics
        .shown
        .last()
        .filter(|_| diagnostics.omitted > 0)?;
    Some(format!(
        "… and {}",
        plural(
            diagnostics.omitted,
            &format!("more {}", last.severity.name())
        )
    ))
}

fn title(diagnostic: &Diagnostic) -> String {
    format!("{}[{}]:", diagnostic.severity.name(), diagnostic.code)
}

/// The diagnostic's labels, plus one for the innermost call from each other file, such as the
/// input.
fn labels(
    Diagnostic {
        labels, call_stack, ..
    }: &Diagnostic,
) -> Vec<Label> {
    let mut labels = labels.clone();
    for frame in call_stack.inner.iter().chain(&call_stack.outer) {
        if labels
            .iter()
            .all(|label| label.span.file != frame.span.file)
        {
            labels.push(call_label(frame));
        }
    }
    labels
}

pub(crate) fn call_label(frame: &CallSite) -> Label {
    Label {
        span: frame.span,
        text: format!("{} is called from here", printable_line(&frame.title)),
    }
}

fn call_stack_note(Diagnostic { call_stack, .. }: &Diagnostic, sources: &Sources) -> String {
    let line = |frame: &CallSite| {
        let times = if frame.repeats > 1 {
            format!(" ({} times)", with_separators(frame.repeats))
        } else {
            String::new()
        };
        printable_line(&format!(
            "in {}, called from {}{times}",
            frame.title,
            sources.locate(frame.span)
        ))
    };
    let gap =
        (call_stack.omitted > 0).then(|| format!("… {} more", with_separators(call_stack.omitted)));
    let lines = call_stack
        .inner
        .iter()
        .map(line)
        .chain(gap)
        .chain(call_stack.outer.iter().map(line));
    lines
        .enumerate()
        .map(|(index, line)| format!("  {:6}{line}\n", if index == 0 { "note:" } else { "" }))
        .collect()
}

/// How many characters are shown before the start of a label, and after it.
const BEFORE: usize = 60;
const AFTER: usize = 70;

struct Window {
    name: String,
    file: FileId,
    /// The window's byte range in the source.
    bytes: Range<usize>,
    /// The window's offset in the excerpt.
    offset: usize,
    text: String,
    /// The line and column of the first character of `text`.
    position: Position,
    is_cut_before: bool,
}

/// The parts of a source file that miette shows under a diagnostic.
#[derive(Default)]
struct Excerpt(Vec<Window>);

fn printable_chars(text: &str) -> impl Iterator<Item = char> {
    text.chars()
        .map(|c| if c == '\t' { c } else { printable(c) })
}

impl Window {
    fn around(label: &Label, sources: &Sources, offset: usize) -> Window {
        let source = sources.get(label.span.file);
        let (before, after) = source
            .text()
            .split_at(source.text().floor_char_boundary(label.span.bytes().start));
        let length = |chars: &mut dyn Iterator<Item = char>, max| -> usize {
            chars
                .take_while(|&c| c != '\n')
                .take(max)
                .map(char::len_utf8)
                .sum()
        };
        let start = before.len() - length(&mut before.chars().rev(), BEFORE);
        let end = before.len() + length(&mut after.chars(), AFTER);
        let mut position = source.position(start);
        let is_cut_before = position.column > 1;
        position.column -= usize::from(is_cut_before);
        let is_cut_after = source.text()[end..]
            .chars()
            .next()
            .is_some_and(|next| next != '\n');
        // A label at the end of a line needs a character to point at.
        let last = if is_cut_after {
            Some('…')
        } else {
            (end == before.len()).then_some(' ')
        };
        let text = is_cut_before
            .then_some('…')
            .into_iter()
            .chain(printable_chars(&source.text()[start..end]))
            .chain(last)
            .collect();
        let name = printable_line(&source.name);
        Window {
            name,
            file: label.span.file,
            bytes: start..end,
            offset,
            text,
            position,
            is_cut_before,
        }
    }
}

impl Excerpt {
    /// Adds the source that `label` points at, and returns the label with its span in the excerpt.
    pub fn add(&mut self, label: &Label, sources: &Sources) -> LabeledSpan {
        let (bytes, is_cause) = (label.span.bytes(), self.0.is_empty());
        let known = self.0.iter().position(|window| {
            window.file == label.span.file && window.bytes.contains(&bytes.start)
        });
        let index = known.unwrap_or_else(|| {
            let offset = self
                .0
                .last()
                .map_or(0, |last| last.offset + last.text.len() + 2);
            self.0.push(Window::around(label, sources, offset));
            self.0.len() - 1
        });
        let (window, text) = (&self.0[index], sources.get(label.span.file).text());
        let excerpt_offset = |byte: usize| {
            let before =
                &text[window.bytes.start..text.floor_char_boundary(byte.min(window.bytes.end))];
            printable_chars(before)
                .chain(window.is_cut_before.then_some('…'))
                .map(char::len_utf8)
                .sum::<usize>()
        };
        let start = excerpt_offset(bytes.start);
        let end = excerpt_offset(bytes.end).max(window.text.ceil_char_boundary(start + 1));
        let (text, span) = (
            Some(label.text.clone()),
            window.offset + start..window.offset + end,
        );
        if is_cause {
            LabeledSpan::new_primary_with_span(text, span)
        } else {
            LabeledSpan::new_with_span(text, span)
        }
    }
}

impl SourceCode for Excerpt {
    /// Rejects a span that covers two windows, which stops miette from joining them.
    fn read_span(
        &self,
        span: &SourceSpan,
        _: usize,
        _: usize,
    ) -> Result<Box<dyn SpanContents<'_> + '_>, MietteError> {
        let contains_span = |window: &&Window| {
            window.offset <= span.offset()
                && span.offset() + span.len() <= window.offset + window.text.len()
        };
        let window = self
            .0
            .iter()
            .find(contains_span)
            .ok_or(MietteError::OutOfBounds)?;
        let column =
            window.position.column + window.text[..span.offset() - window.offset].chars().count();
        Ok(Box::new(MietteSpanContents::new_named(
            window.name.clone(),
            window.text.as_bytes(),
            (window.offset, window.text.len()).into(),
            window.position.line - 1,
            column - 1,
            1,
        )))
    }
}
