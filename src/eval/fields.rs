//! The fields of a cell.

use super::footprint::Effects;
use super::machine::{Flow, Machine};
use super::problem;
use super::text::Text;
use super::value::{Cell, Value};
use crate::report::source::Span;
use crate::world::{CellId, Terrain};

pub(crate) struct Field {
    pub name: &'static str,
    pub help: &'static str,
    pub(super) effects: Effects,
    pub(super) read: Reader,
}

type Read<T> = fn(&mut Machine, Cell, Span) -> Flow<T>;

#[derive(Clone, Copy)]
pub(super) enum Reader {
    Truth(Read<bool>),
    Number(Read<i64>),
    Text(Read<Value>),
}

const fn field(name: &'static str, effects: Effects, read: Reader, help: &'static str) -> Field {
    Field { name, help, effects, read }
}

#[rustfmt::skip]
pub(crate) static FIELDS: &[Field] = &[
    field("open", Effects::LOOK, Reader::Truth(open), "whether the cell is there and is no wall"),
    field("wall", Effects::LOOK, Reader::Truth(wall), "whether the cell is a wall; it can be assigned"),
    field("mark", Effects::LOOK, Reader::Number(mark), "a number on the cell, 0 at first; it can be assigned"),
    field("visited", Effects::VISITS, Reader::Truth(|m, cell, at| Ok(first(m, cell, at)? >= 0)),
        "whether this walk has been on the cell"),
    field("first", Effects::VISITS, Reader::Number(first), "the step of this walk's first visit, or -1"),
    field("label", Effects::ATLAS, Reader::Text(label), "the cell's text on the map"),
    field("row", Effects::ATLAS, Reader::Number(|m, cell, at| measure(m, cell, "row", at, |t, id| Some(t.row_col(id)?.row))),
        "the row, from 0 at the top"),
    field("col", Effects::ATLAS, Reader::Number(|m, cell, at| measure(m, cell, "col", at, |t, id| Some(t.row_col(id)?.col))),
        "the column, from 0 at the left"),
    field("x", Effects::ATLAS, Reader::Number(|m, cell, at| measure(m, cell, "x", at, |t, id| Some(t.position(id)?.0))),
        "the first coordinate; on squares, the column"),
    field("y", Effects::ATLAS, Reader::Number(|m, cell, at| measure(m, cell, "y", at, |t, id| Some(t.position(id)?.1))),
        "the second coordinate; on squares, minus the row"),
    field("sides", Effects::ATLAS, Reader::Number(|m, cell, at| measure(m, cell, "sides", at, |t, id| Some(t.sides(id).into()))),
        "how many sides the cell has"),
];

fn open(m: &mut Machine, cell: Cell, at: Span) -> Flow<bool> {
    Ok(m.id(cell, at)?.is_some_and(|id| !m.is_wall(id)))
}

fn wall(m: &mut Machine, cell: Cell, at: Span) -> Flow<bool> {
    Ok(m.id(cell, at)?.map_or(cell == Cell::Walled, |id| m.is_wall(id)))
}

#[inline]
pub(super) fn mark(m: &mut Machine, cell: Cell, at: Span) -> Flow<i64> {
    Ok(m.id(cell, at)?.map_or(0, |id| m.mark_of(id)))
}

fn first(m: &mut Machine, cell: Cell, at: Span) -> Flow<i64> {
    Ok(m.id(cell, at)?.and_then(|id| m.state.walk.visits.first(id)).map_or(-1, |step| step as i64))
}

fn label(m: &mut Machine, cell: Cell, at: Span) -> Flow<Value> {
    let id = m.id(cell, at)?;
    let terrain = m.terrain();
    Ok(Value::Text(Text::copy_of(id.map_or("", |id| terrain.label(id)))))
}

#[inline]
fn measure(
    m: &mut Machine,
    cell: Cell,
    name: &str,
    at: Span,
    read: fn(&dyn Terrain, CellId) -> Option<i64>,
) -> Flow<i64> {
    let Some(id) = m.id(cell, at)? else {
        return Err(m.fail(problem::nowhere(at, format_args!("read `.{name}` of"))));
    };
    let measured = read(&*m.terrain(), id);
    measured.ok_or_else(|| m.fail(problem::no_coordinates(at, name, m.state.stage.name.clone())))
}
