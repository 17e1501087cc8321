//! Values as text.

use super::text::append;
use super::{List, Site, Value};
use crate::report::diagnostic::Fallible;
use crate::report::source::shorten;
use crate::report::text::quote;
use std::fmt::Write;

/// How much of a value a message shows.
const GLIMPSE: usize = 60;
/// Formatting a list is so many times slower than copying its bytes.
const FORMATTING: usize = 8;
/// Bytes between two looks at the limits.
const STRETCH: usize = 1024;

/// A list or a table that is being written. A table is its keys and values in turn.
struct Open {
    items: List,
    next: u64,
    is_table: bool,
}

impl Site<'_> {
    /// Appends `value` as `print` shows it.
    #[inline(always)]
    pub fn write(&mut self, value: &Value, out: &mut String) -> Fallible {
        match value {
            Value::Text(text) => {
                self.reserve_growth(text.bytes().len(), out.len() + text.bytes().len())?;
                append(out, text.as_str());
                Ok(())
            }
            Value::Number(number) => {
                append(out, itoa::Buffer::new().format(*number));
                Ok(())
            }
            _ => self.write_quoted(value, out, None),
        }
    }

    /// With texts in quotes. If there is a `most`, nothing is billed, and it stops once `out` is
    /// longer.
    fn write_quoted(&mut self, value: &Value, out: &mut String, most: Option<usize>) -> Fallible {
        // Values may be nested deeper than any stack.
        let mut open: Vec<Open> = Vec::new();
        let mut value = value.clone();
        let mut billed = out.len();
        loop {
            open.extend(self.write_start(&value, out, most)?);
            if most.is_none() && out.len() - billed >= STRETCH {
                self.context.make_room(out.len(), out.len(), self.at)?;
                self.scan((out.len() - billed) * FORMATTING)?;
                billed = out.len();
            }
            value = loop {
                let Some(Open {
                    items,
                    next,
                    is_table,
                }) = open.last_mut()
                else {
                    return Ok(());
                };
                if most.is_some_and(|most| out.len() > most) {
                    out.push('…');
                    return Ok(());
                }
                if *next < items.len() {
                    if *next > 0 {
                        out.push_str(if *is_table && *next % 2 == 1 {
                            ": "
                        } else {
                            ", "
                        });
                    }
                    *next += 1;
                    break items.at(*next - 1);
                }
                out.push(if *is_table { '}' } else { ']' });
                open.pop();
            };
        }
    }

    /// Writes a value that has no items, or else its opening bracket.
    fn write_start(
        &mut self,
        value: &Value,
        out: &mut String,
        most: Option<usize>,
    ) -> Fallible<Option<Open>> {
        match value {
            Value::Unset => out.push_str("nothing"),
            Value::Number(number) => _ = write!(out, "{number}"),
            Value::False => out.push_str("false"),
            Value::True => out.push_str("true"),
            Value::Cell(cell) => match self.context.cell_id(*cell, self.at)? {
                Some(cell) => out.push_str(&self.context.cell_text(cell)),
                None => out.push_str("nowhere"),
            },
            Value::Walker(walker) => {
                let (cell, side) = self.context.look_at_walker(walker, self.at)?;
                _ = write!(
                    out,
                    "{} {}",
                    self.context.cell_text(cell),
                    self.context.heading(cell, side)
                );
            }
            Value::Text(text) => match most {
                Some(most) => out.push_str(&quote(&shorten(text.as_str(), most))),
                None => out.push_str(&quote(text.as_str())),
            },
            Value::List(list) => {
                let least = list.bytes() / size_of::<Value>() * "0, ".len();
                if most.is_none() && least >= STRETCH {
                    self.context.make_room(least, least, self.at)?;
                }
                out.push('[');
                return Ok(Some(Open {
                    items: list.clone(),
                    next: 0,
                    is_table: false,
                }));
            }
            Value::Table(table) => {
                let entries = table.entries().take(most.unwrap_or(usize::MAX));
                let items: Vec<Value> = entries
                    .flat_map(|(key, value)| [key.clone(), value.clone()])
                    .collect();
                out.push('{');
                return Ok(Some(Open {
                    items: items.into(),
                    next: 0,
                    is_table: true,
                }));
            }
        }
        Ok(None)
    }

    /// The start of `value`, as it would be written in a script.
    pub fn glimpse(&mut self, value: &Value) -> String {
        self.excerpt(value, GLIMPSE)
    }

    /// The same, of about the `most` bytes.
    pub fn excerpt(&mut self, value: &Value, most: usize) -> String {
        let mut out = String::new();
        if self.write_quoted(value, &mut out, Some(most)).is_err() {
            out.push('…');
        }
        out
    }

    /// `value` with its kind.
    pub fn describe(&mut self, value: &Value) -> String {
        let glimpse = self.glimpse(value);
        match value {
            Value::Number(_) => format!("the number {glimpse}"),
            Value::Text(_) => format!("the text {glimpse}"),
            Value::List(list) if list.len() > 8 => {
                format!("a list of {} items", list.len())
            }
            Value::List(_) => format!("the list {glimpse}"),
            Value::Table(_) => format!("the table {glimpse}"),
            Value::Walker(_) => format!("the walker at {glimpse}"),
            Value::Cell(cell) if !cell.is_nowhere() => format!("the cell {glimpse}"),
            _ => glimpse,
        }
    }
}
