//! Renders diagnostics as text for a terminal, using miette.

use super::excerpt::Excerpt;
use crate::report::diagnostic::{
    CallSite, Diagnostic, Diagnostics, Label, Severity, plural, with_separators,
};
use crate::report::source::{Sources, printable_line};
use miette::{GraphicalReportHandler, GraphicalTheme, MietteDiagnostic, Report};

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
