//! An open document, and the conversion between the editor's positions and offsets in the
//! normalised script.

use super::protocol::{ContentChange, TextPosition, TextRange, Uri};
use crate::assist::{Analysis, Findings};
use crate::report::source::{BYTE_ORDER_MARK, Span, line_break, line_ranges, normalise};
use crate::report::text::bytes_of_utf16_units;
use line_index::{LineIndex, TextSize, WideEncoding};
use serde_json::{Value, json};
use std::ops::Range;

pub(super) struct Document {
    pub uri: Uri,
    pub text: String,
    /// Whether the editor may have changed the text in a message that could not be read.
    pub is_stale: bool,
    /// `None` if the text is too large.
    pub analysis: Option<Analysis>,
    pub findings: Findings,
    /// Normalising keeps every line and column, except for byte-order marks at the start of a line.
    normalised_lines: LineIndex,
    boms_by_line: Vec<u32>,
}

pub(super) fn utf16_length(text: &str) -> u32 {
    text.encode_utf16().count() as u32
}

/// The byte offset of a position, clamped to the end of its line or of the text.
fn offset_in(text: &str, position: TextPosition) -> usize {
    line_ranges(text)
        .nth(position.line as usize)
        .map_or(text.len(), |line| {
            line.start + bytes_of_utf16_units(&text[line], position.character as usize)
        })
}

/// The text after `changes`, or `None` if they apply to a `text` that is unknown.
pub(super) fn edited(mut text: Option<String>, changes: Vec<ContentChange>) -> Option<String> {
    for change in changes {
        match (change.range, &mut text) {
            (None, _) => text = Some(change.text),
            (Some(TextRange { start, end }), Some(text)) => {
                let bytes = offset_in(text, start.min(end))..offset_in(text, end.max(start));
                text.replace_range(bytes, &change.text);
            }
            (Some(_), None) => {}
        }
    }
    text
}

impl Document {
    pub fn new(uri: Uri, text: String) -> Document {
        let normalised = normalise(&text);
        let (analysis, findings) = match Analysis::new(&normalised) {
            Ok(mut analysis) => {
                let findings = analysis.findings();
                (Some(analysis), findings)
            }
            Err(errors) => (
                None,
                Findings {
                    errors,
                    ..Findings::default()
                },
            ),
        };
        let marks = |line: Range<usize>| {
            text[line]
                .chars()
                .take_while(|&c| c == BYTE_ORDER_MARK)
                .count() as u32
        };
        Document {
            boms_by_line: line_ranges(&text).map(marks).collect(),
            normalised_lines: LineIndex::new(analysis.as_ref().map_or("", Analysis::text)),
            uri,
            text,
            is_stale: false,
            analysis,
            findings,
        }
    }

    /// The editor's text before and after a position.
    pub fn split_at(&self, position: TextPosition) -> (&str, &str) {
        self.text.split_at(offset_in(&self.text, position))
    }

    fn bom_count(&self, line: u32) -> u32 {
        self.boms_by_line.get(line as usize).copied().unwrap_or(0)
    }

    /// The analysis, and the offset of `position` in its text.
    pub fn locate(&self, position: TextPosition) -> Option<(&Analysis, usize)> {
        let analysis = self.analysis.as_ref()?;
        let line = self.normalised_lines.line(position.line)?;
        let character = position
            .character
            .saturating_sub(self.bom_count(position.line));
        let bytes = bytes_of_utf16_units(
            analysis.text()[line].trim_end_matches('\n'),
            character as usize,
        );
        Some((analysis, usize::from(line.start()) + bytes))
    }

    pub fn position(&self, offset: usize) -> TextPosition {
        let lines = &self.normalised_lines;
        let in_bytes = lines.try_line_col(TextSize::new(offset as u32));
        let in_units = in_bytes.and_then(|place| lines.to_wide(WideEncoding::Utf16, place));
        in_units.map_or_else(TextPosition::default, |place| TextPosition {
            line: place.line,
            character: place.col + self.bom_count(place.line),
        })
    }

    pub fn range(&self, span: Span) -> TextRange {
        TextRange {
            start: self.position(span.bytes().start),
            end: self.position(span.bytes().end),
        }
    }

    /// The range from the start of the first of `lines` to the end of the last one that exists.
    pub fn range_of_lines(&self, lines: Range<usize>) -> TextRange {
        let all = line_ranges(&self.text).enumerate();
        let (line, last) = all.take(lines.end).last().unwrap_or_default();
        let start = TextPosition {
            line: lines.start as u32,
            character: 0,
        };
        let end = TextPosition {
            line: line as u32,
            character: utf16_length(&self.text[last]),
        };
        TextRange { start, end }
    }

    /// Whether `span` is in this script, rather than in a built-in world.
    pub fn has(&self, span: Span) -> bool {
        self.analysis
            .as_ref()
            .is_some_and(|analysis| analysis.file == span.file)
    }

    pub fn location(&self, span: Span) -> Value {
        json!({ "uri": self.uri, "range": self.range(span) })
    }

    /// The workspace edit that replaces each of the `spans` with `text`.
    pub fn edit(&self, spans: &[Span], text: &str) -> Value {
        let text = text.replace('\n', line_break(&self.text));
        let edit = |&span: &Span| json!({ "range": self.range(span), "newText": text });
        json!({ "changes": { &self.uri.0: spans.iter().map(edit).collect::<Value>() } })
    }
}
