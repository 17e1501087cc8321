//! Characters and texts as people write them.

/// `text` as it is written in a script.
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

/// The plain form of a full-width character.
pub(crate) fn narrow(c: char) -> char {
    match c {
        '\u{ff01}'..='\u{ff5e}' => char::from_u32(c as u32 - 0xfee0).unwrap_or(c),
        _ => c,
    }
}

/// `U+FF0C`.
pub(crate) fn code_point(c: char) -> String {
    format!("U+{:04X}", u32::from(c))
}

/// A token in backticks. A sign that looks like another, or like nothing, is also named.
pub(crate) fn cite(token: &str) -> String {
    let Some(odd) = token
        .chars()
        .find(|&c| !c.is_ascii() && (!c.is_alphanumeric() || narrow(c) != c))
    else {
        return format!("`{token}`");
    };
    match narrow(odd) {
        plain if plain != odd => format!("`{token}` ({}, a full-width `{plain}`)", code_point(odd)),
        _ => format!("`{token}` ({})", code_point(odd)),
    }
}

/// A size as people write it: `64 MiB`.
pub(crate) fn describe_bytes(bytes: usize) -> String {
    for (shift, unit) in [(30, "GiB"), (20, "MiB"), (10, "KiB")] {
        if bytes.trailing_zeros() >= shift {
            return format!("{} {unit}", bytes >> shift);
        }
    }
    format!("{bytes} bytes")
}

/// The characters of `text` as a reader sees them.
pub(crate) fn graphemes(text: &str) -> impl Iterator<Item = &str> + Clone {
    unicode_segmentation::UnicodeSegmentation::graphemes(text, true)
}
