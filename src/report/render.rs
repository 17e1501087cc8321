//! Diagnostics as text, drawn by miette.

use super::excerpt::Excerpt;
use crate::report::diagnostic::{
    CallSite, Caption, Diagnostic, Diagnostics, Severity, count, grouped,
};
use crate::report::source::{Sources, visible_line};
use miette::{GraphicalReportHandler, GraphicalTheme, MietteDiagnostic, Report};

/// With the source lines, the help and the chain of calls. It ends with a line break.
pub(crate) fn full(diagnostic: &Diagnostic, sources: &Sources, colour: bool) -> String {
    let mut theme = if colour {
        GraphicalTheme::unicode()
    } else {
        GraphicalTheme::unicode_nocolor()
    };
    let (title, signs) = (title(diagnostic), &mut theme.characters);
    (signs.error, signs.warning) = (title.clone(), title);
    (signs.underline, signs.underbar, signs.uarrow) = ('^', '^', '^');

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
    // miette indents its first line.
    text.trim_start_matches('\n').replacen("  ", "", 1) + &chain(diagnostic, sources)
}

/// One line.
pub(crate) fn brief(diagnostic: &Diagnostic, sources: &Sources) -> String {
    let place = diagnostic.span().map_or(String::new(), |span| {
        visible_line(&sources.locate(span)) + ": "
    });
    format!("{place}{} {}", title(diagnostic), diagnostic.message)
}

pub(crate) fn all(diagnostics: &Diagnostics, sources: &Sources, colour: bool) -> String {
    let reports = diagnostics
        .shown
        .iter()
        .map(|diagnostic| full(diagnostic, sources, colour));
    reports
        .chain(rest(diagnostics))
        .collect::<Vec<_>>()
        .join("\n")
}

/// The count of those that are not shown.
pub(crate) fn rest(diagnostics: &Diagnostics) -> Option<String> {
    let last = diagnostics
        .shown
        .last()
        .filter(|_| diagnostics.omitted > 0)?;
    Some(format!(
        "… and {}",
        count(
            diagnostics.omitted,
            &format!("more {}", last.severity.word())
        )
    ))
}

fn title(diagnostic: &Diagnostic) -> String {
    format!("{}[{}]:", diagnostic.severity.word(), diagnostic.code)
}

/// The labels, and where the chain of calls first comes from each other file, such as the input.
fn labels(Diagnostic { labels, chain, .. }: &Diagnostic) -> Vec<Caption> {
    let mut labels = labels.clone();
    for frame in chain.inner.iter().chain(&chain.outer) {
        if labels
            .iter()
            .all(|label| label.span.file != frame.span.file)
        {
            labels.push(caption_of_call(frame));
        }
    }
    labels
}

pub(crate) fn caption_of_call(frame: &CallSite) -> Caption {
    Caption {
        span: frame.span,
        text: format!("{} is run from here", visible_line(&frame.title)),
    }
}

fn chain(Diagnostic { chain, .. }: &Diagnostic, sources: &Sources) -> String {
    let line = |frame: &CallSite| {
        let times = if frame.times > 1 {
            format!(" ({} times)", grouped(frame.times))
        } else {
            String::new()
        };
        visible_line(&format!(
            "in {}, run from {}{times}",
            frame.title,
            sources.locate(frame.span)
        ))
    };
    let gap = (chain.omitted > 0).then(|| format!("… {} more", grouped(chain.omitted)));
    let lines = chain
        .inner
        .iter()
        .map(line)
        .chain(gap)
        .chain(chain.outer.iter().map(line));
    lines
        .enumerate()
        .map(|(nth, line)| format!("  {:6}{line}\n", if nth == 0 { "note:" } else { "" }))
        .collect()
}
