//! The source excerpts that miette shows under a diagnostic.
//!
//! Given a whole file, miette prints lines of any length, counts columns in bytes and passes
//! control characters to the terminal. So it is given short, sanitised windows instead, each of
//! which knows its true line and column.

use crate::report::diagnostic::Label;
use crate::report::source::{FileId, Position, Sources, printable, printable_line};
use miette::{LabeledSpan, MietteError, MietteSpanContents, SourceCode, SourceSpan, SpanContents};
use std::ops::Range;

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

#[derive(Default)]
pub(super) struct Excerpt(Vec<Window>);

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
