//! Values, poses and answers as text.

use super::list::List;
use super::machine::{Exit, Flow, Machine, State};
use super::problem;
use super::value::{Cell, Kinds, Value};
use crate::report::diagnostic::count;
use crate::report::source::{Span, shorten};
use crate::report::text::quote;
use crate::world::{CellId, Place};
use std::fmt::Write;

/// How much of a value a message shows.
const GLIMPSE: usize = 60;

impl State {
    /// The compass name of the side faced, or else its number.
    pub fn heading(&self) -> String {
        let pose = self.walk.pose;
        self.stage.terrain.borrow().heading(pose.cell, pose.side).map_or_else(|| pose.side.0.to_string(), str::to_owned)
    }

    /// `x,y`, or the label where there are no coordinates.
    fn cell_text(&self, cell: CellId) -> String {
        let terrain = self.stage.terrain.borrow();
        terrain.position(cell).map_or_else(|| terrain.label(cell).to_owned(), |(x, y)| format!("{x},{y}"))
    }

    /// For messages: by row and column on a map, and with its label.
    pub fn describe_cell(&self, cell: CellId) -> String {
        let terrain = self.stage.terrain.borrow();
        let place = match terrain.row_col(cell).filter(|_| terrain.is_mapped(cell)) {
            Some(at) => Some(format!("cell({}, {})", at.row, at.col)),
            None => terrain.place(cell).map(|Place { x, y, tile }| match tile {
                0 => format!("point({x}, {y})"),
                _ => format!("tile {tile} of point({x}, {y})"),
            }),
        };
        let label = Some(terrain.label(cell)).filter(|label| !label.is_empty()).map(|label| quote(&shorten(label, 20)));
        match (label, place) {
            (Some(label), Some(place)) => format!("{label} at {place}"),
            (label, place) => label.or(place).unwrap_or_else(|| "a cell".into()),
        }
    }

    pub fn describe_pose(&self) -> String {
        let mirrored = if self.walk.pose.mirrored { ", mirrored" } else { "" };
        format!("{} facing {}{mirrored}", self.describe_cell(self.walk.pose.cell), self.heading())
    }

    /// Appends `value` as `print` shows it, and gives up once `out` is longer than `most`.
    fn write(&self, value: &Value, out: &mut String, most: usize) -> Result<(), Unwritten> {
        // The open lists and the next item of each. They may be nested deeper than any stack.
        let mut open: Vec<(List, u64)> = Vec::new();
        let mut value = value.clone();
        loop {
            match value {
                Value::Unset => out.push_str("nothing"),
                Value::Number(number) => _ = write!(out, "{number}"),
                Value::Truth(truth) => _ = write!(out, "{truth}"),
                Value::Cell(Cell::Real(_, epoch)) if epoch != self.epoch => return Err(Unwritten::Stale),
                Value::Cell(Cell::Real(cell, _)) => out.push_str(&self.cell_text(cell)),
                Value::Cell(_) => out.push_str("nowhere"),
                Value::Text(text) => {
                    let fitting =
                        &text.as_str()[..text.as_str().ceil_char_boundary(most.saturating_sub(out.len()) + 1)];
                    if open.is_empty() { out.push_str(fitting) } else { out.push_str(&quote(fitting)) }
                }
                Value::List(list) if most > GLIMPSE && list.len() > most as u64 / 3 => return Err(Unwritten::TooLong),
                Value::List(list) => {
                    out.push('[');
                    open.push((list, 0));
                }
            }
            value = loop {
                match open.last_mut() {
                    _ if out.len() > most => return Err(Unwritten::TooLong),
                    None => return Ok(()),
                    Some((list, next)) if *next < list.len() => {
                        out.push_str(if *next > 0 { ", " } else { "" });
                        *next += 1;
                        break list.at(*next - 1);
                    }
                    Some(_) => {
                        out.push(']');
                        open.pop();
                    }
                }
            };
        }
    }

    /// The start of `value`, as it would be written in a script.
    pub(super) fn glimpse(&self, value: &Value) -> String {
        let mut out = String::new();
        match (value, self.write(value, &mut out, GLIMPSE)) {
            (Value::Text(text), _) => quote(&shorten(text.as_str(), GLIMPSE)),
            (_, Ok(())) => out,
            (_, Err(_)) => out + "…",
        }
    }

    /// `value` with its kind.
    pub(super) fn describe(&self, value: &Value) -> String {
        let glimpse = self.glimpse(value);
        match value {
            Value::Number(_) => format!("the number {glimpse}"),
            Value::Text(_) => format!("the text {glimpse}"),
            Value::List(list) if list.len() > 8 => format!("a list of {}", count(list.len() as usize, "item")),
            Value::List(_) => format!("the list {glimpse}"),
            Value::Cell(Cell::Real(..)) => format!("the cell {glimpse}"),
            _ => glimpse,
        }
    }
}

enum Unwritten {
    TooLong,
    Stale,
}

impl Machine {
    /// Appends `value` as `print` shows it.
    pub(super) fn write(&mut self, value: &Value, out: &mut String, at: Span) -> Flow {
        let before = out.len();
        let small = matches!(value, Value::Number(_) | Value::Truth(_) | Value::Cell(_));
        let most = if small { usize::MAX } else { self.room().unwrap_or(0) };
        match self.state.write(value, out, most) {
            // Formatting a list is far slower than copying its bytes.
            Ok(()) => self.scan((out.len() - before) * if matches!(value, Value::List(_)) { 8 } else { 1 }, at),
            Err(Unwritten::TooLong) => Err(self.out_of_memory(at)),
            Err(Unwritten::Stale) => Err(self.fail(problem::stale_cell(at))),
        }
    }

    #[cold]
    pub(super) fn mismatch(&mut self, found: &Value, wanted: Kinds, at: Span) -> Exit {
        self.fail(problem::mismatch(at, &self.state.describe(found), found.kind(), wanted))
    }

    pub(super) fn trail(&mut self, at: Span) -> Flow<Value> {
        self.reserve(self.state.walk.trail.unread_bytes(), at)?;
        Ok(Value::Text(self.state.walk.trail.read()))
    }

    pub(super) fn answer(&mut self, at: Span) -> Flow<Value> {
        let stage = &self.state.stage;
        if let Some(answer) = stage.answer.clone() {
            let value = self.within_world(|m| m.call(&answer, m.state.stack.len(), at));
            return value.map_err(|exit| self.forbid_ending(exit, at));
        }
        let position = self.terrain().position(self.state.walk.pose.cell);
        match position.filter(|_| !stage.labelled) {
            Some((x, y)) => {
                let fall = if self.state.walk.fall.is_some() { "!" } else { "" };
                Ok(Value::text(format!("{x},{y} {}{fall}", self.state.heading())))
            }
            None => self.trail(at),
        }
    }

    /// A setting must give its value, so the end of the walk cannot cut it short.
    pub(super) fn forbid_ending(&mut self, exit: Exit, at: Span) -> Exit {
        if exit == Exit::Ended { self.fail(problem::ended_in_setting(at)) } else { exit }
    }
}
