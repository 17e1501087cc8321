//! Builds the cells for a `map` setting, taking `floor` and `rectangle` into account.

use crate::eval::problem;
use crate::eval::runtime::{MapText, Runtime};
use crate::report::diagnostic::{Fallible, Problem, plural, with_separators};
use crate::report::source::Span;
use crate::report::text::{code_point, graphemes, invisible_name};
use crate::value::{Environment, Str, TypeSet, Value};
use crate::world::{Edge, Labels, MAX_CELLS, MapBuilder, MapError, Patch, RowLayout, Tiling};

/// How to treat the spaces in a map, and the missing ends of short rows.
pub(super) enum Blanks {
    Holes,
    /// They are cells with this label.
    Floor(Str),
    /// They are errors, because of the `rectangle` setting at this span.
    Rejected(Span),
}

impl Blanks {
    pub fn floor(&self) -> Option<&Str> {
        match self {
            Blanks::Floor(label) => Some(label),
            Blanks::Holes | Blanks::Rejected(_) => None,
        }
    }
}

pub(super) fn too_many_cells(at: Span) -> Problem {
    problem::too_many_cells(at, with_separators(MAX_CELLS as u64))
}

/// Splits a row into grapheme clusters.
pub(super) fn characters(row: &Str) -> Box<dyn Iterator<Item = &str> + '_> {
    if row.bytes().is_ascii() {
        Box::new(row.as_str().split_inclusive(|_| true))
    } else {
        Box::new(graphemes(row.as_str()))
    }
}

/// Rejects a tab or an invisible character in a drawing.
pub(super) fn check_character(character: &Str, at: Span) -> Fallible {
    let text = character.as_str();
    if text == "\t" {
        return Err(problem::tab_in_map(at).caused_by(character.span()));
    }
    // Inside an emoji, or a letter of some scripts, a joiner is part of the visible character.
    let looked_at = if text.starts_with(|c: char| c.is_ascii()) {
        text.len()
    } else {
        text.ceil_char_boundary(1)
    };
    let Some((start, c, name)) = text[..looked_at]
        .char_indices()
        .find_map(|(start, c)| Some((start, c, invisible_name(c)?)))
    else {
        return Ok(());
    };
    let help = if c == '\x1b' {
        "save the map without colours; most programs have an option such as `--color never`"
    } else if c.is_control() {
        "delete it from the file; Walk reads only text, not an image or other binary data"
    } else {
        "delete it from the file"
    };
    Err(
        problem::invisible_in_map(at, code_point(c), name, help).caused_by(
            character
                .substring(&text[start..start + c.len_utf8()])
                .span(),
        ),
    )
}

pub(super) fn map(
    runtime: &mut Runtime,
    (value, at): &(Value, Span),
    blanks: &Blanks,
    mut tiling: Tiling,
    edge: Edge,
) -> Fallible<(Patch, Labels, MapText)> {
    let (map, at) = (MapText::new(value, *at, blanks.floor().is_some()), *at);
    if !tiling.is_squares() && !tiling.is_hexagons() {
        runtime.warn(problem::map_is_squares(at))?;
        tiling = Tiling::regular(4).map_err(|_| problem::complex_tiling(at))?;
    }
    let mut builder = MapBuilder::new(match map.rows().next() {
        _ if tiling.is_squares() => RowLayout::Direct,
        Some(Value::List(_)) => RowLayout::Staggered,
        _ => RowLayout::Spaced(0),
    });
    let (mut width, mut height) = (0, 0);
    for row in map.rows() {
        width = width.max(add_row(runtime, &mut builder, height, &row, at)?);
        height += 1;
        runtime.check_memory(builder.bytes(), 0, at)?;
    }
    match blanks {
        Blanks::Holes => {}
        Blanks::Floor(label) => {
            let area = width.saturating_mul(height);
            if area > MAX_CELLS {
                return Err(too_many_cells(at));
            }
            runtime.context(at).charge_scan(area * 64)?;
            runtime.check_memory(builder.bytes() + area * 2, 0, at)?;
            builder.fill_floor(width as u32, height, label.as_str());
        }
        Blanks::Rejected(setting_span) => check_rectangle(&builder, &map, *setting_span)?,
    }
    if builder.is_empty() {
        return Err(problem::empty_map(at));
    }
    let (patch, labels) = builder.finish(tiling, edge);
    Ok((patch, labels, map))
}

/// Adds one row, and returns its length including spaces.
fn add_row(
    runtime: &mut Runtime,
    builder: &mut MapBuilder,
    row: usize,
    value: &Value,
    at: Span,
) -> Fallible<usize> {
    let mut context = runtime.context(at);
    let add = |builder: &mut MapBuilder, col, label: &Str| {
        let added = builder.add(row, col, label.as_str());
        added.map_err(|error| match error {
            MapError::TooLarge => too_many_cells(at),
            MapError::OffGrid => problem::off_grid(at).caused_by(label.span()),
        })
    };
    match value {
        Value::Str(text) => {
            context.charge_scan(text.bytes().len() * 64)?;
            if builder.try_add_ascii_row(row, text.bytes()) {
                return Ok(text.bytes().len());
            }
            if text.as_str().trim().is_empty() {
                return Ok(text.len());
            }
            let mut length = 0;
            for label in characters(text) {
                if label != " " {
                    let label = text.substring(label);
                    check_character(&label, at)?;
                    if !label.as_str().starts_with(char::is_whitespace) {
                        add(builder, length, &label)?;
                    }
                }
                length += 1;
            }
            Ok(length)
        }
        Value::List(items) if items.len() > MAX_CELLS as u64 => Err(too_many_cells(at)),
        Value::List(items) => {
            context.reserve(items.bytes() * 4)?;
            for (col, item) in items.iter().enumerate() {
                let label = context.label(&item)?;
                if !label.as_str().trim().is_empty() {
                    add(builder, col, &label)?;
                }
            }
            Ok(items.len() as usize)
        }
        other => Err(context.mismatch(other, TypeSet::SEQUENCE)),
    }
}

fn check_rectangle(builder: &MapBuilder, map: &MapText, setting_span: Span) -> Fallible {
    let Some((row, col)) = builder.first_gap() else {
        return Ok(());
    };
    let (length, (longest, width)) = (builder.length_of(row), builder.longest_row());
    if col < length {
        return Err(problem::gap_in_rectangle(setting_span).caused_by(map.span_at(row, col)));
    }
    let short = problem::short_row(setting_span, plural(length, "column"), width)
        .caused_by(map.span_of_row(row));
    Err(match map.span_of_row(longest) {
        Some(longest) => short.with_label(longest, &plural(width, "column")),
        None => short,
    })
}
