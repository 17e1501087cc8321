//! A grid of terminal columns to draw on. Colour is optional: it only repeats what the characters
//! show.

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum TextStyle {
    #[default]
    Plain,
    Faint,
    Trail,
    Walker,
    Seam,
    Fall,
    Mark(i64),
    /// The colour of a mark as the foreground of Braille dots, rather than as their background.
    MarkedDots(i64),
    /// A level of [`SHADES`].
    Cost(usize),
}

/// The shades of a search, from the lowest cost to the highest.
pub(super) const SHADES: [&str; 8] = ["▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"];

impl TextStyle {
    fn code(self) -> &'static str {
        match self {
            TextStyle::Plain => "0",
            TextStyle::Faint => "2",
            TextStyle::Trail => "1;33",
            TextStyle::Walker => "1;7",
            TextStyle::Seam => "35",
            TextStyle::Fall => "1;31",
            TextStyle::Cost(level) => [
                "38;5;120", "38;5;85", "38;5;50", "38;5;45", "38;5;39", "38;5;33", "38;5;63",
                "38;5;93",
            ][level],
            TextStyle::MarkedDots(mark) => {
                ["31", "34", "32", "35", "36", "33"][mark.rem_euclid(6) as usize]
            }
            TextStyle::Mark(mark) => {
                ["97;41", "97;44", "30;42", "97;45", "30;46", "30;43"][mark.rem_euclid(6) as usize]
            }
        }
    }
}

/// The text that starts in one column. It is empty if a wide character covers the column.
#[derive(Clone)]
struct Glyph(String, TextStyle);

#[derive(Default)]
pub(super) struct Canvas(Vec<Vec<Glyph>>);

/// Truncates `text` to this many columns, with an ellipsis.
pub(super) fn truncate_to_width(text: &str, columns: usize) -> String {
    if text.width() <= columns {
        return text.to_owned();
    }
    let mut used = 1;
    let fits = |c: &char| {
        used += c.width().unwrap_or(0);
        used <= columns
    };
    text.chars().take_while(fits).chain(['…']).collect()
}

impl Canvas {
    /// A canvas with this many lines, which are kept even if they stay blank.
    pub fn with_lines(lines: usize) -> Canvas {
        Canvas(vec![vec![Glyph(" ".into(), TextStyle::Plain)]; lines])
    }

    /// Writes `text` as one indivisible glyph.
    pub fn put(&mut self, line: usize, column: usize, text: &str, style: TextStyle) {
        self.0.resize(self.0.len().max(line + 1), Vec::new());
        let (glyphs, end) = (&mut self.0[line], column + text.width());
        glyphs.resize(glyphs.len().max(end), Glyph(" ".into(), TextStyle::Plain));
        // Blank out the rest of any glyph that is partly overwritten, so that the line keeps its
        // width.
        let before = (0..=column)
            .rev()
            .find(|&at| glyphs.get(at).is_none_or(|glyph| !glyph.0.is_empty()))
            .unwrap_or(0);
        let after = (end..glyphs.len())
            .find(|&at| !glyphs[at].0.is_empty())
            .unwrap_or(glyphs.len());
        glyphs[before..after].fill(Glyph(" ".into(), TextStyle::Plain));
        for (index, glyph) in glyphs[column..end].iter_mut().enumerate() {
            *glyph = Glyph(
                if index == 0 {
                    text.to_owned()
                } else {
                    String::new()
                },
                style,
            );
        }
    }

    /// Renders the canvas, with a newline after each line. Unused lines at the top are omitted.
    pub fn render(&self, colour: bool) -> String {
        let mut text = String::new();
        for glyphs in self.0.iter().skip_while(|glyphs| glyphs.is_empty()) {
            for run in glyphs.chunk_by(|a, b| a.1 == b.1) {
                let piece: String = run.iter().map(|glyph| glyph.0.as_str()).collect();
                match run[0].1 {
                    style if colour && style != TextStyle::Plain => {
                        text.extend(["\x1b[", style.code(), "m", &piece, "\x1b[0m"])
                    }
                    _ => text.push_str(&piece),
                }
            }
            text.truncate(text.trim_end_matches(' ').len());
            text.push('\n');
        }
        text
    }
}
