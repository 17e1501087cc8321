//! Helpers for quoting and describing characters and strings in messages.

/// Formats `text` as a Walk string literal.
pub(crate) fn quote(text: &str) -> String {
    let mut quoted = String::from('"');
    for c in text.chars() {
        match c {
            '\n' => quoted.push_str("\\n"),
            '\t' => quoted.push_str("\\t"),
            '"' | '\\' | '{' => quoted.extend(['\\', c]),
            _ => quoted.push(c),
        }
    }
    quoted + "\""
}

/// Converts a full-width character to its ASCII equivalent.
pub(crate) fn from_full_width(c: char) -> char {
    match c {
        '\u{ff01}'..='\u{ff5e}' => char::from_u32(c as u32 - 0xfee0).unwrap_or(c),
        _ => c,
    }
}

/// Formats a character as `U+FF0C`.
pub(crate) fn code_point(c: char) -> String {
    format!("U+{:04X}", u32::from(c))
}

/// The name of `c`, if it is an invisible character.
pub(crate) fn invisible_name(c: char) -> Option<&'static str> {
    Some(match c {
        '\x1b' => "the escape character that starts a colour code",
        '\u{ad}' => "a soft hyphen",
        '\u{200b}' => "a zero-width space",
        '\u{200c}' | '\u{200d}' | '\u{2060}'..='\u{2064}' | '\u{34f}' | '\u{180e}' => {
            "a zero-width joiner or separator"
        }
        '\u{200e}' | '\u{200f}' | '\u{61c}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => {
            "a text direction mark"
        }
        '\u{feff}' => "a byte-order mark",
        '\u{115f}' | '\u{1160}' | '\u{3164}' | '\u{ffa0}' => "a filler character",
        _ if c.is_control() && !c.is_whitespace() => "a control character",
        _ => return None,
    })
}

/// Puts a token in backticks. If it has an invisible or confusable character, that is named too.
pub(crate) fn quote_token(token: &str) -> String {
    let is_unusual = |&c: &char| {
        invisible_name(c).is_some()
            || !c.is_ascii() && (!c.is_alphanumeric() || from_full_width(c) != c)
    };
    let Some(unusual) = token.chars().find(is_unusual) else {
        return format!("`{token}`");
    };
    match (invisible_name(unusual), from_full_width(unusual)) {
        (Some(name), _) => format!("`{token}` ({}, {name})", code_point(unusual)),
        (_, plain) if plain != unusual => {
            format!(
                "`{token}` ({}, a full-width `{plain}`)",
                code_point(unusual)
            )
        }
        _ => format!("`{token}` ({})", code_point(unusual)),
    }
}

/// Formats a size, as in `64 MiB`.
pub(crate) fn describe_bytes(bytes: usize) -> String {
    for (shift, unit) in [(30, "GiB"), (20, "MiB"), (10, "KiB")] {
        if bytes.trailing_zeros() >= shift {
            return format!("{} {unit}", bytes >> shift);
        }
    }
    format!("{bytes} bytes")
}

/// Splits `text` into grapheme clusters.
pub(crate) fn graphemes(text: &str) -> impl DoubleEndedIterator<Item = &str> + Clone {
    unicode_segmentation::UnicodeSegmentation::graphemes(text, true)
}

/// The byte length of the first `units` UTF-16 units of `line`, or of the whole line.
pub(crate) fn bytes_of_utf16_units(line: &str, units: usize) -> usize {
    let mut counted = 0;
    let beyond = line.char_indices().find(|(_, c)| {
        counted += c.len_utf16();
        counted > units
    });
    beyond.map_or(line.len(), |(offset, _)| offset)
}
