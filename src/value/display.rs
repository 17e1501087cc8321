//! Formats values, for `print` and for messages.

use super::string::append;
use super::{List, OpContext, Value};
use crate::report::diagnostic::Fallible;
use crate::report::source::shorten;
use crate::report::text::quote;
use std::fmt::Write;

/// How much of a value is shown in a message.
const PREVIEW_BYTES: usize = 60;
/// How many times slower it is to format a list than to copy the same number of bytes.
const FORMATTING_COST: usize = 8;
/// The number of bytes written between checks of the limits.
const CHECK_INTERVAL: usize = 1024;

/// A list or table that is being written. A table's items are its keys and values, alternating.
struct OpenCollection {
    items: List,
    next: u64,
    is_table: bool,
}

impl OpContext<'_> {
    /// Appends `value` as `print` shows it.
    #[inline(always)]
    pub fn write(&mut self, value: &Value, out: &mut String) -> Fallible {
        match value {
            Value::Str(text) => {
                self.reserve_growth(text.bytes().len(), out.len() + text.bytes().len())?;
                append(out, text.as_str());
                Ok(())
            }
            Value::Int(number) => {
                append(out, itoa::Buffer::new().format(*number));
                Ok(())
            }
            _ => self.write_quoted(value, out, None),
        }
    }

    /// Appends `value` with its strings in quotes. With a `max`, it stops once `out` is longer than
    /// that, and charges no work.
    fn write_quoted(&mut self, value: &Value, out: &mut String, max: Option<usize>) -> Fallible {
        // Use an explicit stack, because values can be nested deeply enough to overflow the native
        // one.
        let mut open: Vec<OpenCollection> = Vec::new();
        let mut value = value.clone();
        let mut charged = out.len();
        loop {
            open.extend(self.write_start(&value, out, max)?);
            if max.is_none() && out.len() - charged >= CHECK_INTERVAL {
                self.env.check_memory(out.len(), out.len(), self.at)?;
                self.charge_scan((out.len() - charged) * FORMATTING_COST)?;
                charged = out.len();
            }
            value = loop {
                let Some(OpenCollection {
                    items,
                    next,
                    is_table,
                }) = open.last_mut()
                else {
                    return Ok(());
                };
                if max.is_some_and(|max| out.len() > max) {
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

    /// Writes a scalar or a string in full, or the opening bracket of a collection.
    fn write_start(
        &mut self,
        value: &Value,
        out: &mut String,
        max: Option<usize>,
    ) -> Fallible<Option<OpenCollection>> {
        match value {
            Value::Unset => out.push_str("nothing"),
            Value::Int(number) => _ = write!(out, "{number}"),
            Value::False => out.push_str("false"),
            Value::True => out.push_str("true"),
            Value::Cell(cell) => match self.env.cell_id(*cell, self.at)? {
                Some(cell) => out.push_str(&self.env.format_cell(cell)),
                None => out.push_str("nowhere"),
            },
            Value::Walker(walker) => {
                let (cell, side) = self.env.walker_pose(walker, self.at)?;
                _ = write!(
                    out,
                    "{} {}",
                    self.env.format_cell(cell),
                    self.env.heading(cell, side)
                );
            }
            Value::Str(text) => match max {
                Some(max) => out.push_str(&quote(&shorten(text.as_str(), max))),
                None => out.push_str(&quote(text.as_str())),
            },
            Value::List(list) => {
                let min = list.bytes() / size_of::<Value>() * "0, ".len();
                if max.is_none() && min >= CHECK_INTERVAL {
                    self.env.check_memory(min, min, self.at)?;
                }
                out.push('[');
                return Ok(Some(OpenCollection {
                    items: list.clone(),
                    next: 0,
                    is_table: false,
                }));
            }
            Value::Table(table) => {
                let entries = table.entries().take(max.unwrap_or(usize::MAX));
                let items: Vec<Value> = entries
                    .flat_map(|(key, value)| [key.clone(), value.clone()])
                    .collect();
                out.push('{');
                return Ok(Some(OpenCollection {
                    items: items.into(),
                    next: 0,
                    is_table: true,
                }));
            }
        }
        Ok(None)
    }

    /// A short form of `value`, for a message.
    pub fn preview(&mut self, value: &Value) -> String {
        self.truncated(value, PREVIEW_BYTES)
    }

    /// Formats `value`, truncated to about `max` bytes.
    pub fn truncated(&mut self, value: &Value, max: usize) -> String {
        let mut out = String::new();
        if self.write_quoted(value, &mut out, Some(max)).is_err() {
            out.push('…');
        }
        out
    }

    /// Describes `value` with its type, as in "the integer 3".
    pub fn describe(&mut self, value: &Value) -> String {
        let preview = self.preview(value);
        match value {
            Value::Int(_) => format!("the integer {preview}"),
            Value::Str(_) => format!("the string {preview}"),
            Value::List(list) if list.len() > 8 => {
                format!("a list of {} items", list.len())
            }
            Value::List(_) => format!("the list {preview}"),
            Value::Table(_) => format!("the table {preview}"),
            Value::Walker(_) => format!("the walker at {preview}"),
            Value::Cell(cell) if !cell.is_nowhere() => format!("the cell {preview}"),
            _ => preview,
        }
    }
}
