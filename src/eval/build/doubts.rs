//! The checks on maps: characters that cannot be meant as cells, and maps that most likely are read
//! otherwise than they were drawn. A map whose rows are lists, or whose world says `edge fall`, is
//! taken to mean its holes.

use crate::check::definition::Item;
use crate::eval::problem;
use crate::eval::runtime::{Drawing, Runtime, rows};
use crate::report::diagnostic::{Fallible, Problem};
use crate::report::source::Span;
use crate::report::text::{code_point, graphemes, quote};
use crate::value::{Context, Text, Value};
use crate::walker::Ground;
use crate::world::{Edge, Label, Labels, Tiling};

/// What an invisible character is.
fn invisible(c: char) -> Option<&'static str> {
    Some(match c {
        '\x1b' => "the escape that begins a colour code",
        '\u{ad}' => "a soft hyphen",
        '\u{200b}' => "a zero-width space",
        '\u{200c}' | '\u{200d}' | '\u{2060}'..='\u{2064}' | '\u{34f}' | '\u{180e}' => {
            "a zero-width joiner or separator"
        }
        '\u{200e}' | '\u{200f}' | '\u{61c}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => {
            "a mark of direction"
        }
        '\u{feff}' => "a byte-order mark",
        '\u{115f}' | '\u{1160}' | '\u{3164}' | '\u{ffa0}' => "a filler",
        _ if c.is_control() && !c.is_whitespace() => "a control character",
        _ => return None,
    })
}

/// Refuses a character of a drawing that its reader cannot see as it is.
pub(super) fn check_character(character: &Text, at: Span) -> Fallible {
    let text = character.as_str();
    if text == "\t" {
        return Err(problem::tab_in_map(at).caused_by(character.span()));
    }
    // Inside an emoji, or a letter of some alphabets, a joiner belongs to what is seen.
    let looked_at = if text.starts_with(|c: char| c.is_ascii()) {
        text.len()
    } else {
        text.ceil_char_boundary(1)
    };
    let Some((start, c, name)) = text[..looked_at]
        .char_indices()
        .find_map(|(start, c)| Some((start, c, invisible(c)?)))
    else {
        return Ok(());
    };
    let help = if c == '\x1b' {
        "save the map without colours, as most programs do with `--color never`"
    } else {
        "delete it from the file"
    };
    Err(problem::invisible_in_map(at, code_point(c), name, help)
        .caused_by(character.part(&text[start..start + c.len_utf8()]).span()))
}

/// Warns of the first doubt about the current map, which these settings belong to.
pub(super) fn check_map(runtime: &mut Runtime, settings: &[Item]) -> Fallible {
    let (ground, drawing) = (&runtime.state.ground, &runtime.state.selection.drawing);
    let Drawing::Map(map, at) = drawing else {
        return Ok(());
    };
    let edge = settings.iter().find_map(|item| item.setting?.edge());
    let is_squares = ground.terrain().tiling().is_some_and(Tiling::is_squares);
    let has_gaps = ground.labels().count(Label::NONE) > 0;
    let may_lack_floor = is_squares && has_gaps && !matches!(edge, Some(Edge::Fall | Edge::Cube));
    let mut doubt = padded_label(ground, drawing, *at).or_else(|| separators(ground, map, *at));
    if may_lack_floor {
        doubt = doubt
            .or_else(|| spaces_between_cells(map, *at))
            .or_else(|| spaces_as_floor(ground, map, *at));
    }
    doubt.map_or(Ok(()), |warning| runtime.warn(warning))
}

/// The rows that are not blank, if all are texts.
fn text_rows(map: &Value) -> Option<Vec<Text>> {
    let mut texts = Vec::new();
    for row in rows(map) {
        match row {
            Value::Text(row) if row.as_str().trim().is_empty() => {}
            Value::Text(row) => texts.push(row),
            _ => return None,
        }
    }
    Some(texts)
}

fn is_solid(labels: &Labels, text: &str) -> bool {
    labels.number(text).is_some_and(|it| labels.is_solid(it))
}

fn is_number(word: &str) -> bool {
    word.trim().parse::<i64>().is_ok()
}

fn is_one_cell(word: &str) -> bool {
    graphemes(word.trim()).take(2).count() == 1
}

/// The first space of `row` that has a cell on both sides.
fn inner_space(row: &Text) -> Option<Text> {
    let space = row.as_str().trim().matches(char::is_whitespace).next()?;
    Some(row.part(space))
}

/// ` #`, from cutting `S, #, G` at its commas; or `"#"`, from a spreadsheet.
fn padded_label(ground: &Ground, drawing: &Drawing, at: Span) -> Option<Problem> {
    let labels = ground.labels();
    labels.all().find_map(|(label, bearers)| {
        let text = labels.text(label);
        let unquoted = text
            .trim()
            .strip_prefix('"')
            .and_then(|inner| inner.strip_suffix('"'));
        let wall = unquoted.filter(|bare| is_solid(labels, bare));
        let bare = wall.unwrap_or(text.trim());
        let is_in_doubt = bare != text && !labels.is_solid(label);
        is_in_doubt.then(|| {
            problem::padded_label(at, quote(text), quote(bare))
                .caused_by(drawing.span_of(bearers.first, ground))
        })
    })
}

/// `0,0,1`: each row is single cells or numbers with one sign between them.
fn separators(ground: &Ground, map: &Value, at: Span) -> Option<Problem> {
    let separator = [",", ";", "，"]
        .into_iter()
        .find(|separator| ground.labels().find(separator).is_some())?;
    if is_solid(ground.labels(), separator) {
        return None;
    }
    let rows = text_rows(map)?;
    let is_separated = |row: &Text| {
        let fields = row.as_str().trim_end().trim_end_matches(separator);
        fields.contains(separator)
            && fields
                .split(separator)
                .all(|field| is_one_cell(field.trim().trim_matches('"')) || is_number(field))
    };
    let first = rows.first().filter(|_| rows.iter().all(is_separated))?;
    let sign = first.as_str().matches(separator).next()?;
    Some(problem::separators_as_cells(at, separator).caused_by(first.part(sign).span()))
}

/// `S . .`: each row is single cells or numbers with spaces between them.
fn spaces_between_cells(map: &Value, at: Span) -> Option<Problem> {
    let rows = text_rows(map)?;
    let words = || rows.iter().flat_map(|row| row.as_str().split_whitespace());
    let is_spaced = words().all(is_one_cell)
        || words().all(is_number) && rows.iter().all(|row| inner_space(row).is_some());
    let space = rows.iter().find_map(inner_space).filter(|_| is_spaced)?;
    Some(problem::spaces_between_cells(at).caused_by(space.span()))
}

/// `#S  #`: the map has walls, and more spaces between them than cells of any label that could be
/// its floor.
fn spaces_as_floor(ground: &Ground, map: &Value, at: Span) -> Option<Problem> {
    let labels = ground.labels();
    let is_wall = |label: Label| labels.is_solid(label) || ["#", "█"].contains(&labels.text(label));
    let (walls, open): (Vec<_>, Vec<_>) = labels.all().partition(|(label, _)| is_wall(*label));
    let floor = open
        .iter()
        .map(|(_, bearers)| bearers.count)
        .max()
        .unwrap_or(0);
    let has_dots = labels
        .find(".")
        .is_some_and(|dots| dots.count * 4 > labels.count(Label::NONE));
    if walls.is_empty() || floor > labels.count(Label::NONE) || has_dots {
        return None;
    }
    let space = text_rows(map)?.iter().find_map(inner_space)?;
    Some(problem::spaces_as_floor(at).caused_by(space.span()))
}
