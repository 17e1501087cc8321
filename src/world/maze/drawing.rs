//! A drawing, cut into columns.

use crate::report::text::graphemes;
use unicode_width::UnicodeWidthStr;

/// How the columns of a drawing are counted.
#[derive(Clone, Copy)]
pub(super) enum Measure {
    /// One for each character.
    Characters,
    /// As a terminal shows them.
    Terminal,
}

/// A row and a column of a drawing. One before the first wraps round, and so is off the paper.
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
    /// What begins in each column.
    rows: Vec<Vec<&'d str>>,
}

/// `unit` columns of a terminal make one of the paper.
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
        // Where the walls are full-width, so is a column.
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

    /// None of `signs` is ASCII.
    pub fn has_any_of(&self, glyphs: &str) -> bool {
        let mut lines = self.lines.iter().filter(|line| !line.is_ascii());
        lines.any(|line| glyphs.chars().any(|sign| line.contains(sign)))
    }

    /// Empty where nothing is drawn.
    pub fn glyph(&self, TextPos { row, col }: TextPos) -> &'d str {
        let sign = self.rows.get(row).and_then(|glyphs| glyphs.get(col));
        sign.map_or("", |sign| sign.trim())
    }

    pub fn is_drawn(&self, square: TextPos) -> bool {
        !self.glyph(square).is_empty()
    }

    /// The squares of a row in which something is drawn.
    pub fn drawn_in(&self, row: usize) -> impl DoubleEndedIterator<Item = TextPos> + Clone {
        let squares = (0..self.rows[row].len()).map(move |col| TextPos { row, col });
        squares.filter(|&square| self.is_drawn(square))
    }

    /// In reading order.
    pub fn all_drawn(&self) -> impl Iterator<Item = TextPos> + Clone {
        (0..self.height()).flat_map(|row| self.drawn_in(row))
    }

    /// What stands in `square`, be it a space; or else the end of its row.
    pub fn snippet(&self, TextPos { row, col }: TextPos) -> Snippet<'d> {
        let line = self.lines[row];
        let text = self.rows[row].get(col).copied();
        Snippet {
            row,
            text: text.unwrap_or(&line[line.len()..]),
        }
    }
}
