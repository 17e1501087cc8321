//! Converts between a span and a position in one of the page's editors.

use super::job::{INPUT, SCRIPT};
use super::protocol_types::protocol_types;
use crate::report::source::{FileId, Source, Sources, Span};
use crate::report::text::bytes_of_utf16_units;

protocol_types! {
    #[derive(Clone, Copy, PartialEq, Eq)]
    pub(crate) enum PaneName {
        Script,
        Input,
    }

    #[derive(Clone, Copy)]
    pub(crate) struct PanePosition {
        /// Counted from 1.
        pub line: usize,
        /// In UTF-16 units, from 0.
        pub column: usize,
    }

    pub(crate) struct PaneRange {
        pane: PaneName,
        pub from: PanePosition,
        to: PanePosition,
    }
}

pub(super) fn script_file(sources: &Sources) -> Option<FileId> {
    sources.named(SCRIPT)
}

/// Whether `span` is in the script, and contains or ends at this offset.
pub(super) fn has_script_byte(span: Span, offset: usize, sources: &Sources) -> bool {
    span.contains(Span::new(span.file, offset..offset)) && sources.get(span.file).name == SCRIPT
}

/// The editor that contains `span`. Returns `None` for a built-in world or a console entry.
pub(super) fn pane(span: Span, sources: &Sources) -> Option<PaneName> {
    match sources.get(span.file).name.as_str() {
        SCRIPT => Some(PaneName::Script),
        INPUT if span != Span::default() => Some(PaneName::Input),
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

/// The byte at a position, or the end of its line or of the source if that comes first.
pub(super) fn offset_of(source: &Source, PanePosition { line, column }: PanePosition) -> usize {
    let mut lines = source.text().split_inclusive('\n');
    let start: usize = lines
        .by_ref()
        .take(line.saturating_sub(1))
        .map(str::len)
        .sum();
    let line = lines.next().unwrap_or_default().trim_end_matches('\n');
    start + bytes_of_utf16_units(line, column)
}

impl PaneRange {
    pub(super) fn of(span: Span, sources: &Sources) -> Option<PaneRange> {
        Some(PaneRange {
            pane: pane(span, sources)?,
            ..PaneRange::in_script(sources.get(span.file), span)
        })
    }

    pub(super) fn in_script(script: &Source, span: Span) -> PaneRange {
        PaneRange {
            pane: PaneName::Script,
            from: caret(script, span.bytes().start),
            to: caret(script, span.bytes().end),
        }
    }
}
