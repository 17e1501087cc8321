//! The text of a maze, split into rows and columns of glyphs.

use crate::report::text::graphemes;
use unicode_width::UnicodeWidthStr;

/// How the columns of a drawing are counted.
#[derive(Clone, Copy)]
pub(super) enum Measure {
    /// One column for each character.
    Characters,
    /// By display width, as in a terminal.
    Terminal,
}

/// A row and a column in a drawing. Moving before the first wraps around, which is also out of
/// bounds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct TextPos {
    pub row: usize,
    pub col: usize,
}

impl TextPos {
    pub fn shifted(self, down: isize, right: isize) -> TextPos {
        TextPos {
            row: self.row.wrapping_add_signed(down),
            col: self.col.wrapping_add_signed(right),
        }
    }
}

/// A slice of one row of a drawing.
#[derive(Clone, Copy)]
pub(crate) struct Snippet<'d> {
    pub row: usize,
    pub text: &'d str,
}

pub(super) struct Drawing<'d> {
    lines: &'d [&'d str],
    /// The text that starts in each column of each row.
    rows: Vec<Vec<&'d str>>,
}

/// Splits `line` into columns that are `unit` terminal columns wide.
fn split_by_width(line: &str, unit: usize) -> Vec<&str> {
    let mut columns = Vec::new();
    let (mut width, mut start, mut end) = (0, 0, 0);
    for character in graphemes(line) {
        while columns.len() < width / unit {
            columns.push(&line[start..end]);
            start = end;
        }
        width += character.width().max(1);
        end += character.len();
    }
    columns.push(&line[start..]);
    columns
}

impl<'d> Drawing<'d> {
    pub fn new(lines: &'d [&'d str], measure: Measure) -> Drawing<'d> {
        // If the walls are drawn in full-width characters, a column is that wide too.
        let corner = graphemes(lines[0].trim_start()).next().unwrap_or_default();
        let columns = |line: &&'d str| match measure {
            _ if line.is_ascii() && corner.is_ascii() => line.split_inclusive(|_| true).collect(),
            Measure::Characters => graphemes(line).collect(),
            Measure::Terminal => split_by_width(line, corner.width().max(1)),
        };
        Drawing {
            lines,
            rows: lines.iter().map(columns).collect(),
        }
    }

    pub fn height(&self) -> usize {
        self.rows.len()
    }

    /// Whether the drawing contains any of `glyphs`, none of which may be ASCII.
    pub fn has_any_of(&self, glyphs: &str) -> bool {
        let mut lines = self.lines.iter().filter(|line| !line.is_ascii());
        lines.any(|line| glyphs.chars().any(|sign| line.contains(sign)))
    }

    /// The glyph at a position, or an empty string if nothing is drawn there.
    pub fn glyph(&self, TextPos { row, col }: TextPos) -> &'d str {
        let sign = self.rows.get(row).and_then(|glyphs| glyphs.get(col));
        sign.map_or("", |sign| sign.trim())
    }

    pub fn is_drawn(&self, square: TextPos) -> bool {
        !self.glyph(square).is_empty()
    }

    /// The positions in a row where something is drawn.
    pub fn drawn_in(&self, row: usize) -> impl DoubleEndedIterator<Item = TextPos> + Clone {
        let squares = (0..self.rows[row].len()).map(move |col| TextPos { row, col });
        squares.filter(|&square| self.is_drawn(square))
    }

    /// All the positions where something is drawn, in reading order.
    pub fn all_drawn(&self) -> impl Iterator<Item = TextPos> + Clone {
        (0..self.height()).flat_map(|row| self.drawn_in(row))
    }

    /// The text at a position, even if it is a space, or else the end of its row.
    pub fn snippet(&self, TextPos { row, col }: TextPos) -> Snippet<'d> {
        let line = self.lines[row];
        let text = self.rows[row].get(col).copied();
        Snippet {
            row,
            text: text.unwrap_or(&line[line.len()..]),
        }
    }
}
