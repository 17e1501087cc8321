//! The setting `map`.

use super::machine::{Flow, Machine};
use super::operators::item;
use super::problem;
use super::text::Text;
use super::value::{Cell, Kinds, Value};
use crate::report::source::Span;
use crate::world::{Edge, Field, Labels, Layout, MOST_CELLS, MapBuilder, MapFlaw, Tiling};

/// The rows of a text or a list, from the first that is not blank.
fn rows(map: &Value) -> Option<impl Iterator<Item = Value>> {
    let rows: Box<dyn Iterator<Item = Value>> = match map {
        Value::Text(text) => Box::new(text.as_str().split('\n').map(|row| Value::Text(text.part(row)))),
        Value::List(rows) => Box::new(rows.iter()),
        _ => return None,
    };
    Some(rows.skip_while(|row| matches!(row, Value::Text(text) if text.as_str().trim().is_empty())))
}

impl Machine {
    pub(super) fn map(&mut self, map: &Value, mut tiling: Tiling, edge: Edge, at: Span) -> Flow<(Field, Labels)> {
        if !tiling.is_squares() && !tiling.is_hexagons() {
            self.warn(problem::map_is_squares(at))?;
            tiling = Tiling::squares();
        }
        let mut rows = rows(map).ok_or_else(|| self.mismatch(map, Kinds::SEQUENCE, at))?.peekable();
        let mut builder = MapBuilder::new(match rows.peek() {
            _ if tiling.is_squares() => Layout::Direct,
            Some(Value::List(_)) => Layout::Staggered,
            _ => Layout::Spaced(0),
        });
        for (row, value) in rows.enumerate() {
            let mut add = |m: &mut Machine, col, text: &Text, label: &str| match builder.add(row, col, label) {
                Ok(()) => Ok(()),
                Err(MapFlaw::TooLarge) => Err(m.too_many_cells(at)),
                Err(MapFlaw::OffGrid) => Err(m.fail_in(&text.part(label), at, problem::off_grid)),
            };
            match &value {
                Value::Text(text) => {
                    self.scan(text.as_str().len() * 64, at)?;
                    for (col, label) in text.as_str().split_inclusive(|_| true).enumerate() {
                        if label == "\t" && !text.as_str().trim_end().is_empty() {
                            return Err(self.fail_in(&text.part(label), at, problem::tab_in_map));
                        } else if !label.starts_with(char::is_whitespace) {
                            add(self, col, text, label)?;
                        }
                    }
                }
                Value::List(items) if items.len() > MOST_CELLS as u64 => return Err(self.too_many_cells(at)),
                Value::List(items) => {
                    self.reserve(items.bytes() * 4, at)?;
                    for (col, item) in items.iter().enumerate() {
                        let text = self.label(&item, at)?;
                        if !text.as_str().trim().is_empty() {
                            add(self, col, &text, text.as_str())?;
                        }
                    }
                }
                other => return Err(self.mismatch(other, Kinds::SEQUENCE, at)),
            }
            self.check_room(builder.bytes(), at)?;
        }
        if builder.is_empty() {
            return Err(self.fail(problem::empty_map(at)));
        }
        Ok(builder.finish(tiling, edge))
    }

    /// Where `cell` is drawn, in the script or in the input.
    pub(super) fn drawn_at(&mut self, cell: Cell, at: Span) -> Option<Span> {
        let id = self.id(cell, at).ok()?.filter(|&id| self.terrain().is_mapped(id))?;
        let place = self.terrain().row_col(id)?;
        let row = rows(&self.state.stage.map)?.nth(place.row as usize)?;
        if let Value::Text(label) = item(&row, place.col as u64) { label.span() } else { None }
    }
}
