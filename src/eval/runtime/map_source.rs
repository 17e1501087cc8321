//! The source text of the current map, which lets errors point at a cell.

use crate::report::source::Span;
use crate::report::text::graphemes;
use crate::value::Value;
use crate::walker::MapState;
use crate::world::CellId;
use std::rc::Rc;

/// The text that a world was built from.
#[derive(Clone)]
pub(crate) enum MapSource {
    None,
    Map(MapText),
    /// The span of each cell's label.
    Maze(Rc<[Option<Span>]>),
}

impl MapSource {
    /// Whether this is a map whose rows are lists of words or numbers, rather than the `chars` of
    /// lines.
    pub fn has_words(&self) -> bool {
        let MapSource::Map(map) = self else {
            return false;
        };
        let Some(Value::List(row)) = map.rows().next() else {
            return false;
        };
        // The characters of one string are adjacent in the source.
        let spans = [0, 1].map(|index| row.iter().nth(index)?.origin());
        !matches!(spans, [Some(first), Some(second)] if first.end == second.start)
    }

    pub fn span_of(&self, cell: CellId, map_state: &MapState) -> Option<Span> {
        match self {
            MapSource::None => None,
            MapSource::Maze(spans) => *spans.get(cell.index())?,
            MapSource::Map(_) if !map_state.topology().is_mapped(cell) => None,
            MapSource::Map(map) => {
                let place = map_state.topology().row_col(cell)?;
                map.span_at(place.row as usize, place.col as usize)
            }
        }
    }
}

/// The value of `map` or `maze`.
#[derive(Clone)]
pub(crate) struct MapText {
    value: Value,
    /// The span of the setting's value.
    pub at: Span,
    /// The number of blank rows at the top, which are not part of the map.
    skipped: usize,
}

impl MapText {
    /// With `has_floor`, a row of spaces is not blank.
    pub fn new(value: &Value, at: Span, has_floor: bool) -> MapText {
        let is_dropped = |row: &Value| match row {
            Value::Str(text) if has_floor => text.bytes().is_empty(),
            Value::Str(text) => text.as_str().trim().is_empty(),
            _ => false,
        };
        MapText {
            value: value.clone(),
            at,
            skipped: all_rows(value).take_while(is_dropped).count(),
        }
    }

    pub fn rows(&self) -> impl Iterator<Item = Value> {
        all_rows(&self.value).skip(self.skipped)
    }

    pub fn span_at(&self, row: usize, col: usize) -> Option<Span> {
        match self.rows().nth(row)? {
            Value::Str(row) => row.substring(graphemes(row.as_str()).nth(col)?).span(),
            Value::List(row) => row.iter().nth(col)?.origin(),
            _ => None,
        }
    }

    pub fn span_of_row(&self, row: usize) -> Option<Span> {
        let last_item = |row: &Value| match row {
            Value::List(items) => items.iter().last()?.origin(),
            _ => None,
        };
        let row = self.rows().nth(row)?;
        row.origin().or_else(|| last_item(&row))
    }
}

fn all_rows(drawing: &Value) -> Box<dyn Iterator<Item = Value> + '_> {
    match drawing {
        Value::Str(text) => {
            let rows = text.as_str().trim_end_matches('\n').split('\n');
            Box::new(rows.map(|row| Value::Str(text.substring(row))))
        }
        Value::List(rows) => Box::new(rows.iter()),
        Value::Table(rows) => Box::new(rows.entries().map(|(row, _)| row.clone())),
        _ => Box::new(std::iter::empty()),
    }
}
