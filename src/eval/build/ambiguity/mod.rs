//! Rejects a map that would probably be read differently from how it was meant, with the error
//! `misread`.
//!
//! Each check is a heuristic, so each can be overridden: a map whose rows are lists is taken
//! literally, and an explicit `edge fall` means that holes are intended.

mod header;

use super::map::characters;
use crate::check::definition::{Setting, SettingItem};
use crate::eval::problem;
use crate::eval::runtime::{MapSource, MapText, Runtime};
use crate::report::diagnostic::{Fallible, Problem};
use crate::report::source::Span;
use crate::report::text::{graphemes, quote};
use crate::value::{Str, Value};
use crate::walker::MapState;
use crate::world::{Edge, Label, Labels, RowCol, Tiling};

/// Checks the current map, which was built from these settings.
pub(super) fn check_map(runtime: &Runtime, settings: &[SettingItem]) -> Fallible {
    let (map_state, drawing) = (&runtime.state.map, &runtime.state.selection.source);
    let MapSource::Map(map) = drawing else {
        return Ok(());
    };
    let problem = padded_label(map_state, drawing, map.at)
        .or_else(|| check_rows(map_state, &text_rows(map)?, settings, map.at));
    problem.map_or(Ok(()), Err)
}

/// `None` unless all rows are strings.
fn text_rows(map: &MapText) -> Option<Vec<Str>> {
    let text = |row| match row {
        Value::Str(row) => Some(row),
        _ => None,
    };
    map.rows().map(text).collect()
}

fn check_rows(map: &MapState, rows: &[Str], settings: &[SettingItem], at: Span) -> Option<Problem> {
    let labels = map.labels();
    let non_blank = rows.iter().filter(|row| !row.as_str().trim().is_empty());
    let non_blank: Vec<&Str> = non_blank.collect();
    if let Some(problem) =
        separators(labels, &non_blank, at).or_else(|| source_code(labels, &non_blank, at))
    {
        return Some(problem);
    }
    let edge = settings.iter().find_map(|item| item.setting?.edge());
    if !map.topology().tiling().is_some_and(Tiling::is_squares) || edge == Some(Edge::Cube) {
        return None;
    }
    let has_floor = settings
        .iter()
        .any(|item| item.setting == Some(Setting::Floor));
    if let Some(problem) = header::check(labels, rows, has_floor, at) {
        return Some(problem);
    }
    if has_floor {
        return floor_between_cells(rows, labels, at);
    }
    if edge == Some(Edge::Fall) || is_rectangle(map) {
        return None;
    }
    // With `edge open`, a hole is a blank cell.
    let hole = || {
        WalledMap::of(labels, rows, at)
            .filter(|_| edge != Some(Edge::Open))?
            .hole()
    };
    spaces_between_cells(&non_blank, at)
        .or_else(hole)
        .or_else(|| spaces_as_floor(labels, &non_blank, at))
}

/// Whether `glyph` is a wall, or looks like one in a world that does not declare it.
fn is_wall(labels: &Labels, glyph: &str) -> bool {
    ["#", "█"].contains(&glyph) || labels.is_solid_text(glyph)
}

fn is_rectangle(map: &MapState) -> bool {
    let cells: i64 = map.labels().all().map(|(_, it)| i64::from(it.count)).sum();
    let corner = map.topology().far_corner();
    corner.is_none_or(|RowCol { row, col }| row * col == cells)
}

fn is_number(word: &str) -> bool {
    word.trim().parse::<i64>().is_ok()
}

fn is_one_cell(word: &str) -> bool {
    graphemes(word.trim()).take(2).count() == 1
}

/// The first space of `row` that has a cell on both sides.
fn inner_space(row: &Str) -> Option<Str> {
    let space = row.as_str().trim().matches(char::is_whitespace).next()?;
    Some(row.substring(space))
}

/// Detects a label such as ` #`, from splitting `S, #, G` at its commas, or `"#"`, from a
/// spreadsheet.
fn padded_label(map: &MapState, drawing: &MapSource, at: Span) -> Option<Problem> {
    let labels = map.labels();
    labels.all().find_map(|(label, usage)| {
        let text = labels.text(label);
        let unquoted = text
            .trim()
            .strip_prefix('"')
            .and_then(|inner| inner.strip_suffix('"'));
        let wall = unquoted.filter(|bare| labels.is_solid_text(bare));
        let bare = wall.unwrap_or(text.trim());
        let is_padded = bare != text && !bare.is_empty() && !labels.is_solid(label);
        is_padded.then(|| {
            problem::padded_label(at, quote(text), quote(bare))
                .caused_by(drawing.span_of(usage.first, map))
        })
    })
}

/// Detects a map that was pasted from a program, with rows such as `[[0, 1, 0],` or `"#.#",`.
fn source_code(labels: &Labels, rows: &[&Str], at: Span) -> Option<Problem> {
    const PUNCTUATION: [char; 9] = [',', ';', ' ', '[', ']', '{', '}', '(', ')'];
    fn bare(row: &Str) -> &str {
        row.as_str().trim().trim_end_matches([',', ';'])
    }
    let (first, last) = (rows.first()?, rows.last()?);
    let start = bare(first)
        .split_once('=')
        .map_or(bare(first), |(_, value)| value)
        .trim();
    let delimiters = [("[", "]"), ("{", "}"), ("(", ")"), ("\"", "\""), ("'", "'")];
    let (opener, closer) = delimiters
        .into_iter()
        .find(|(opener, _)| start.starts_with(opener))?;
    let has_commas = labels.find(",").is_some() && !labels.is_solid_text(",");
    let contents = [start]
        .into_iter()
        .chain(rows[1..].iter().map(|row| row.as_str()));
    let has_numbers = || {
        let mut fields = contents.clone().flat_map(|row| row.split(PUNCTUATION));
        fields.all(|field| field.is_empty() || is_number(field))
    };
    let has_spaces = || rows.iter().any(|row| inner_space(row).is_some());
    let is_enclosed = if opener == closer {
        let is_quoted =
            |row: &str| row.len() > 2 && row.starts_with(opener) && row.ends_with(closer);
        rows.iter().all(|row| is_quoted(bare(row)))
    } else {
        bare(last).ends_with(closer) && (has_commas || has_spaces() && has_numbers())
    };
    if !is_enclosed || labels.is_solid_text(opener) {
        return None;
    }
    let fix = if has_numbers() {
        format!("write `map [numbers(row) for row in split(TEXT, \"{closer}\")]`")
    } else {
        "remove that punctuation from the rows, or write the list itself after `map`".to_owned()
    };
    Some(problem::code_as_cells(at, fix).caused_by(first.substring(&start[..1]).span()))
}

/// Detects rows such as `0,0,1`: single cells or numbers with a separator between them.
fn separators(labels: &Labels, rows: &[&Str], at: Span) -> Option<Problem> {
    let separator = [",", ";", "，"]
        .into_iter()
        .find(|separator| labels.find(separator).is_some())?;
    if labels.is_solid_text(separator) {
        return None;
    }
    let is_separated = |row: &&Str| {
        let fields = row.as_str().trim_end().trim_end_matches(separator);
        fields.contains(separator)
            && fields
                .split(separator)
                .all(|field| is_one_cell(field.trim().trim_matches('"')) || is_number(field))
    };
    let first = rows.first().filter(|_| rows.iter().all(is_separated))?;
    let glyph = first.as_str().matches(separator).next()?;
    Some(problem::separators_as_cells(at, separator).caused_by(first.substring(glyph).span()))
}

/// Detects rows such as `S . .`: single cells or numbers with spaces between them.
fn spaces_between_cells(rows: &[&Str], at: Span) -> Option<Problem> {
    let words = || rows.iter().flat_map(|row| row.as_str().split_whitespace());
    let is_spaced = words().all(is_one_cell)
        || words().all(is_number) && rows.iter().all(|row| inner_space(row).is_some());
    let space = rows
        .iter()
        .copied()
        .find_map(inner_space)
        .filter(|_| is_spaced)?;
    Some(problem::spaces_between_cells(at).caused_by(space.span()))
}

/// Detects rows such as `1 1 1` with `floor`, which would turn each space into a cell. Spaces are
/// expected here, so more evidence is needed: every other column is blank, or all rows have the
/// same number of numbers.
fn floor_between_cells(rows: &[Str], labels: &Labels, at: Span) -> Option<Problem> {
    let [first, .., last] = rows else {
        return None;
    };
    let words = |row| Str::as_str(row).split_whitespace();
    let indent = |row| characters(row).position(|it| !it.trim().is_empty());
    let is_in_step = |row| {
        let mut between = characters(row)
            .skip(indent(first).unwrap_or(0) + 1)
            .step_by(2);
        indent(row).is_some_and(|own| own % 2 == indent(first).unwrap_or(0) % 2)
            && between.all(|it| it.trim().is_empty())
    };
    let is_full = |row| words(row).count() == words(first).count() && inner_space(row).is_some();
    let is_dense = |row| words(row).count() > 2 && !Str::as_str(row).trim().contains("  ");
    let has_open_cell = || rows.iter().flat_map(words).any(|it| !is_wall(labels, it));
    let is_table = rows.iter().all(is_full) && has_open_cell();
    let is_spaced = if rows.iter().all(is_in_step) {
        is_dense(first) && is_dense(last) || is_table && !first.as_str().trim().contains("  ")
    } else {
        // Numbers with several digits shift the columns.
        let mut long_words = rows
            .iter()
            .flat_map(words)
            .filter(|word| !is_one_cell(word));
        is_table && long_words.clone().next().is_some() && long_words.all(is_number)
    };
    let space = rows.iter().find_map(inner_space).filter(|_| is_spaced)?;
    Some(problem::floor_between_cells(at).caused_by(space.span()))
}

/// Detects rows such as `#S  #`: the map has walls, and more spaces between them than cells of any
/// label that could be its floor.
fn spaces_as_floor(labels: &Labels, rows: &[&Str], at: Span) -> Option<Problem> {
    let is_wall = |label: Label| is_wall(labels, labels.text(label));
    let (walls, open): (Vec<_>, Vec<_>) = labels.all().partition(|(label, _)| is_wall(*label));
    let floor = open.iter().map(|(_, usage)| usage.count).max().unwrap_or(0);
    let has_dots = labels
        .find(".")
        .is_some_and(|dots| dots.count * 4 > labels.count(Label::NONE));
    if walls.is_empty() || floor > labels.count(Label::NONE) || has_dots {
        return None;
    }
    let space = rows.iter().copied().find_map(inner_space)?;
    Some(problem::spaces_as_floor(at).caused_by(space.span()))
}

/// The most rows that may be above the top wall, or below the bottom one.
const MAX_ROWS_OUTSIDE: usize = 24;

#[derive(Clone, Copy, PartialEq, Eq)]
enum GlyphKind {
    Blank,
    Wall,
    Open,
}

/// Detects holes in a map that is surrounded by a wall. A missing cell inside such a wall is rarely
/// meant to be the void.
struct WalledMap<'m> {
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
