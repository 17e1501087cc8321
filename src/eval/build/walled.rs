//! The doubts about a map that has a wall round it. What stands outside that wall is seldom meant
//! as cells, and what is missing inside it seldom as holes.

use super::map::characters;
use crate::eval::problem;
use crate::report::diagnostic::Problem;
use crate::report::source::Span;
use crate::report::text::graphemes;
use crate::value::Text;
use crate::world::Labels;
use rustc_hash::FxHashSet;

/// The most rows that are taken for a title, above or below.
const TALLEST_TITLE: usize = 24;

#[derive(Clone, Copy, PartialEq, Eq)]
enum SignKind {
    Blank,
    Wall,
    Open,
}

pub(super) struct WalledMap<'m> {
    labels: &'m Labels,
    /// Where `map` is said.
    at: Span,
    rows: &'m [Text],
    /// The rows of the top wall and of the bottom one.
    top: usize,
    bottom: usize,
}

/// Whether `sign` is a wall, or is drawn as one in a world that does not say so.
pub(super) fn is_wall(labels: &Labels, sign: &str) -> bool {
    ["#", "█"].contains(&sign) || labels.is_solid_text(sign)
}

fn kinds(labels: &Labels, row: &Text) -> Vec<SignKind> {
    let kind = |sign: &str| match sign {
        _ if sign.starts_with(char::is_whitespace) => SignKind::Blank,
        _ if is_wall(labels, sign) => SignKind::Wall,
        _ => SignKind::Open,
    };
    characters(row).map(kind).collect()
}

impl<'m> WalledMap<'m> {
    /// Nothing unless a wall with few openings runs round most of the `rows` of a map.
    pub fn of(labels: &'m Labels, rows: &'m [Text], at: Span) -> Option<WalledMap<'m>> {
        let is_outer_wall = |&row: &usize| {
            let signs = kinds(labels, &rows[row]);
            let count = |wanted| signs.iter().filter(|&&it| it == wanted).count();
            count(SignKind::Wall) >= 2 * count(SignKind::Open).max(1)
        };
        let top = (0..rows.len()).take(TALLEST_TITLE).find(is_outer_wall)?;
        let bottom = (top + 2..rows.len())
            .rev()
            .take(TALLEST_TITLE)
            .find(is_outer_wall)?;
        let ends = rows[top..=bottom].iter().flat_map(|row| {
            let mut signs = graphemes(row.as_str().trim());
            [signs.next(), signs.next_back()]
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

    fn kinds(&self, row: usize) -> Vec<SignKind> {
        kinds(self.labels, &self.rows[row])
    }

    /// `Level 1`, above the wall or below it.
    pub fn title(&self) -> Option<Problem> {
        let above = (0..self.top).map(|row| (row, self.top));
        let below = (self.bottom + 1..self.rows.len()).map(|row| (row, self.bottom));
        let mut outside = above.chain(below).peekable();
        outside.peek()?;
        let inside = self.rows[self.top..=self.bottom].iter();
        let known: FxHashSet<&str> = inside.flat_map(characters).collect();
        let (title, _) = outside.find(|&(row, wall)| self.is_title(row, wall, &known))?;

        // As `lines` counts them.
        let lines_before = |row| {
            self.rows[..row]
                .iter()
                .filter(|it| !it.as_str().trim().is_empty())
                .count()
        };
        let [first, end] = [self.top, self.bottom + 1].map(lines_before);
        let kept = match self.rows.len() - 1 {
            last if last == self.bottom => format!("{first}.."),
            _ => format!("{first}..{end}"),
        };
        let text = &self.rows[title];
        Some(
            problem::title_as_cells(self.at, kept)
                .caused_by(text.part(text.as_str().trim()).span()),
        )
    }

    /// A row outside a `wall` is none if it only adds to it or lengthens its openings, or is one
    /// more row of the `known` labels.
    fn is_title(&self, row: usize, wall: usize, known: &FxHashSet<&str>) -> bool {
        let (signs, wall) = (self.kinds(row), self.kinds(wall));
        let indent = wall.iter().take_while(|&&it| it == SignKind::Blank).count();
        let is_opening = |col| (indent..wall.len()).contains(&col) && wall[col] != SignKind::Wall;
        let is_beside_openings = (signs.iter().enumerate())
            .all(|(col, &sign)| sign != SignKind::Open || is_opening(col));
        let familiar = characters(&self.rows[row]).filter(|sign| known.contains(sign));
        let is_like_the_others = signs.len() == wall.len() && familiar.count() * 2 > signs.len();
        !is_beside_openings && !is_like_the_others
    }

    /// `# @ #`; or a row that lacks its end, because that was a space.
    pub fn hole(&self) -> Option<Problem> {
        let rows: Vec<Vec<SignKind>> = (self.top..=self.bottom)
            .map(|row| self.kinds(row))
            .collect();
        let places = |wanted| {
            let rows = rows.iter().enumerate();
            rows.flat_map(move |(row, signs)| {
                let cols = (0..signs.len()).filter(move |&col| signs[col] == wanted);
                cols.map(move |col| (row, col))
            })
        };
        let west = places(SignKind::Wall).map(|(_, col)| col).min()?;
        let east = places(SignKind::Wall).map(|(_, col)| col).max()?;
        // Names that are written beside the wall stand among spaces on purpose.
        if places(SignKind::Open).any(|(_, col)| col < west || col > east) {
            return None;
        }
        let is_hole = |&(row, col): &(usize, usize)| {
            let is_blank =
                |signs: &Vec<SignKind>| signs.get(col).is_none_or(|&it| it == SignKind::Blank);
            (west..=east).contains(&col) && rows.get(row).is_some_and(is_blank)
        };
        let mut beside_cells = places(SignKind::Open).flat_map(|(row, col)| {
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
            Some(space) => problem::spaces_as_floor(at).caused_by(text.part(space).span()),
            None => {
                let last = characters(text).last().unwrap_or(text.as_str());
                problem::row_ends_early(at).caused_by(text.part(last).span())
            }
        })
    }
}
