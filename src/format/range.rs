//! Formats a range of lines and leaves the rest of the script unchanged.

use super::{FormatError, ParsedText, format};
use crate::report::source::{line_ranges, normalise, normalise_line};
use crate::syntax::token::TokenKind;
use std::ops::Range;

/// The text that replaces some whole lines, without the line break after the last of them.
pub(crate) struct Replacement {
    pub lines: Range<usize>,
    pub text: String,
}

/// Formats the `lines` of `saved`, which count from 0. `None` if they need no change.
pub(crate) fn format_range(
    saved: &str,
    lines: Range<usize>,
) -> Result<Option<Replacement>, FormatError> {
    let formatted = format(saved)?;
    let wanted = with_whole_strings(&normalise(saved), lines);
    // The formatter neither joins nor splits lines, so those that are not blank match one to one.
    let [old, new] = [saved, &formatted].map(|text| line_ranges(text).collect::<Vec<_>>());
    let pairs = non_blank_lines(saved, &old).zip(non_blank_lines(&formatted, &new));
    let mut pairs = pairs.filter(|(line, _)| wanted.contains(line));
    let Some(mut first) = pairs.next() else {
        return Ok(None);
    };
    let mut last = pairs.last().unwrap_or(first);
    // At either end of the script, blank lines and the final line break are formatted too.
    if wanted.start == 0 {
        first = (0, 0);
    }
    if old
        .get(wanted.end)
        .is_none_or(|next| next.start == saved.len())
    {
        last = (old.len() - 1, new.len() - 1);
    }
    let before = &saved[old[first.0].start..old[last.0].end];
    let after = &formatted[new[first.1].start..new[last.1].end];
    Ok((before != after).then(|| Replacement {
        lines: first.0..last.0 + 1,
        text: after.to_owned(),
    }))
}

/// The numbers of the `lines` of `text` that are not blank.
fn non_blank_lines(text: &str, lines: &[Range<usize>]) -> impl Iterator<Item = usize> {
    (0..lines.len()).filter(|&line| !normalise_line(&text[lines[line].clone()]).is_empty())
}

/// Widens `lines` so that it does not split a `"""` string, whose value depends on the relative
/// indentation of its lines.
fn with_whole_strings(text: &str, mut lines: Range<usize>) -> Range<usize> {
    let breaks: Vec<usize> = memchr::memchr_iter(b'\n', text.as_bytes()).collect();
    let line_of = |offset| breaks.partition_point(|&at| at < offset);
    let tokens = ParsedText::new(text).tokens;
    let strings = tokens
        .iter()
        .filter(|token| token.kind == TokenKind::MultilineStr);
    let strings = strings.map(|token| token.span.bytes());
    // One string may start on the line where another ends, so go through them in both directions.
    for bytes in strings.clone().chain(strings.rev()) {
        let (first, last) = (line_of(bytes.start), line_of(bytes.end));
        if first < lines.end && last >= lines.start {
            lines = lines.start.min(first)..lines.end.max(last + 1);
        }
    }
    lines
}
