//! Converts a span to a position in one of the page's editors.

use super::job::{INPUT, SCRIPT};
use crate::report::source::{Source, Sources, Span};
use serde::Serialize;

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum Pane {
    Script,
    Input,
}

#[derive(Serialize)]
struct PanePosition {
    /// Counted from 1.
    line: usize,
    /// In UTF-16 units, from 0.
    column: usize,
}

#[derive(Serialize)]
pub(super) struct PaneRange {
    pane: Pane,
    from: PanePosition,
    to: PanePosition,
}

/// The editor that contains `span`. Returns `None` for a built-in world or a console entry.
pub(super) fn pane(span: Span, sources: &Sources) -> Option<Pane> {
    // The end of a long run comes from the first run, which may have read input that the recording
    // never reached.
    if span.file >= sources.next_id() {
        return None;
    }
    match sources.get(span.file).name.as_str() {
        SCRIPT => Some(Pane::Script),
        INPUT if span != Span::default() => Some(Pane::Input),
        _ => None,
    }
}

fn caret(source: &Source, offset: usize) -> PanePosition {
    let before = &source.text()[..source.text().floor_char_boundary(offset)];
    let line = before.rsplit('\n').next().unwrap_or_default();
    PanePosition {
        line: source.position(offset).line,
        column: line.encode_utf16().count(),
    }
}

impl PaneRange {
    pub fn of(span: Span, sources: &Sources) -> Option<PaneRange> {
        let (source, bytes) = (sources.get(span.file), span.bytes());
        Some(PaneRange {
            pane: pane(span, sources)?,
            from: caret(source, bytes.start),
            to: caret(source, bytes.end),
        })
    }
}
