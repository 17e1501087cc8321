//! Detects holes in a map that is surrounded by a wall. A missing cell inside such a wall is rarely
//! meant to be the void.

use super::is_wall;
use crate::eval::build::map::characters;
use crate::eval::problem;
use crate::report::diagnostic::Problem;
use crate::report::source::Span;
use crate::report::text::graphemes;
use crate::value::Str;
use crate::world::Labels;

/// The most rows that may be above the top wall, or below the bottom one.
const MAX_ROWS_OUTSIDE: usize = 24;

#[derive(Clone, Copy, PartialEq, Eq)]
enum GlyphKind {
    Blank,
    Wall,
    Open,
}

pub(super) struct WalledMap<'m> {
    labels: &'m Labels,
    /// The span of the `map` setting.
    at: Span,
    rows: &'m [Str],
    /// The rows of the top wall and of the bottom one.
    top: usize,
    bottom: usize,
}

fn glyph_kinds(labels: &Labels, row: &Str) -> Vec<GlyphKind> {
    let kind = |glyph: &str| match glyph {
        _ if glyph.starts_with(char::is_whitespace) => GlyphKind::Blank,
        _ if is_wall(labels, glyph) => GlyphKind::Wall,
        _ => GlyphKind::Open,
    };
    characters(row).map(kind).collect()
}

impl<'m> WalledMap<'m> {
    /// Returns `None` unless a wall with few openings surrounds most of the `rows`.
    pub fn of(labels: &'m Labels, rows: &'m [Str], at: Span) -> Option<WalledMap<'m>> {
        let is_outer_wall = |&row: &usize| {
            let glyphs = glyph_kinds(labels, &rows[row]);
            let count = |wanted| glyphs.iter().filter(|&&it| it == wanted).count();
            count(GlyphKind::Wall) >= 2 * count(GlyphKind::Open).max(1)
        };
        let top = (0..rows.len()).take(MAX_ROWS_OUTSIDE).find(is_outer_wall)?;
        let bottom = (top + 2..rows.len())
            .rev()
            .take(MAX_ROWS_OUTSIDE)
            .find(is_outer_wall)?;
        let ends = rows[top..=bottom].iter().flat_map(|row| {
            let mut glyphs = graphemes(row.as_str().trim());
            [glyphs.next(), glyphs.next_back()]
        });
        let openings = ends.flatten().filter(|end| !is_wall(labels, end)).count();
        (openings <= 2.max((bottom - top) / 4)).then_some(WalledMap {
            labels,
            at,
            rows,
            top,
            bottom,
        })
    }

    fn glyph_kinds(&self, row: usize) -> Vec<GlyphKind> {
        glyph_kinds(self.labels, &self.rows[row])
    }

    /// Finds a hole, as in `# @ #`, or a row that is short because its trailing space was dropped.
    pub fn hole(&self) -> Option<Problem> {
        let rows: Vec<Vec<GlyphKind>> = (self.top..=self.bottom)
            .map(|row| self.glyph_kinds(row))
            .collect();
        let places = |wanted| {
            let rows = rows.iter().enumerate();
            rows.flat_map(move |(row, glyphs)| {
                let cols = (0..glyphs.len()).filter(move |&col| glyphs[col] == wanted);
                cols.map(move |col| (row, col))
            })
        };
        let west = places(GlyphKind::Wall).map(|(_, col)| col).min()?;
        let east = places(GlyphKind::Wall).map(|(_, col)| col).max()?;
        // Names written outside the wall are surrounded by spaces on purpose.
        if places(GlyphKind::Open).any(|(_, col)| col < west || col > east) {
            return None;
        }
        let is_hole = |&(row, col): &(usize, usize)| {
            let is_blank =
                |glyphs: &Vec<GlyphKind>| glyphs.get(col).is_none_or(|&it| it == GlyphKind::Blank);
            (west..=east).contains(&col) && rows.get(row).is_some_and(is_blank)
        };
        let mut beside_cells = places(GlyphKind::Open).flat_map(|(row, col)| {
            [
                (row.wrapping_sub(1), col),
                (row, col.wrapping_sub(1)),
                (row, col + 1),
                (row + 1, col),
            ]
        });
        let (row, col) = beside_cells.find(is_hole)?;
        let (text, at) = (&self.rows[self.top + row], self.at);
        Some(match characters(text).nth(col) {
            Some(space) => problem::spaces_as_floor(at).caused_by(text.substring(space).span()),
            None => {
                let last = characters(text).last().unwrap_or(text.as_str());
                problem::row_ends_early(at).caused_by(text.substring(last).span())
            }
        })
    }
}
