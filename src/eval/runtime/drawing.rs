//! The text that a map was drawn with.

use crate::report::source::Span;
use crate::report::text::graphemes;
use crate::value::Value;
use crate::walker::Ground;
use crate::world::CellId;
use std::rc::Rc;

/// What a world was drawn with, so that a report can point at one of its cells.
#[derive(Clone)]
pub(crate) enum Drawing {
    None,
    /// The value of `map`, and where it is said.
    Map(Value, Span),
    /// Where each cell's label stands.
    Maze(Rc<[Option<Span>]>),
}

impl Drawing {
    pub fn span_of(&self, cell: CellId, ground: &Ground) -> Option<Span> {
        match self {
            Drawing::None => None,
            Drawing::Maze(spans) => *spans.get(cell.index())?,
            Drawing::Map(..) if !ground.terrain().is_mapped(cell) => None,
            Drawing::Map(map, _) => {
                let place = ground.terrain().row_col(cell)?;
                match rows(map).nth(place.row as usize)? {
                    Value::Text(row) => row
                        .part(graphemes(row.as_str()).nth(place.col as usize)?)
                        .span(),
                    Value::List(row) => row.iter().nth(place.col as usize)?.origin(),
                    _ => None,
                }
            }
        }
    }
}

/// The rows of a text or a list, from the first that is not blank.
pub(crate) fn rows(map: &Value) -> impl Iterator<Item = Value> {
    let rows: Box<dyn Iterator<Item = Value>> = match map {
        Value::Text(text) => {
            let rows = text.as_str().split('\n');
            Box::new(rows.map(|row| Value::Text(text.part(row))))
        }
        Value::List(rows) => Box::new(rows.iter()),
        Value::Table(rows) => Box::new(rows.entries().map(|(row, _)| row.clone())),
        _ => Box::new(std::iter::empty()),
    };
    rows.skip_while(|row| matches!(row, Value::Text(text) if text.as_str().trim().is_empty()))
}
