//! The built-in functions that look cells up.

use super::cells::{cell_or_nowhere, course, find, label_set, look, real};
use super::facts::{cell_list, found_cells, listed};
use super::rays;
use crate::check;
use crate::check::builtins::WorldFunction;
use crate::eval::problem;
use crate::eval::runtime::{Runtime, Unfound};
use crate::report::diagnostic::Fallible;
use crate::report::source::Span;
use crate::report::text::quote;
use crate::value::operators::to_usize;
use crate::value::{self, Cell, Environment, Str, Value};
use crate::walker::Pose;
use crate::world::{CellId, Distances, Line, Place, RowCol, Side};

/// Of more labels that were not found, no warning is given.
const MAX_UNFOUND: usize = 64;

/// For all but `reflect`, `swap` and `walker`, which act.
pub(crate) fn ask(
    runtime: &mut Runtime,
    query: WorldFunction,
    arguments: &[Value],
    at: Span,
) -> Fallible<Value> {
    let number = |nth: usize| arguments[nth].int();
    let cell = match query {
        WorldFunction::Row => return listed(runtime, Some(Line::Row(number(0))), at),
        WorldFunction::Column => return listed(runtime, Some(Line::Column(number(0))), at),
        WorldFunction::Around | WorldFunction::Touching => {
            let cells = neighbours(runtime, Cell(number(0)), query, at)?;
            return Ok(found_cells(runtime, cells));
        }
        WorldFunction::FindAll => return find_all(runtime, &arguments[0], at),
        WorldFunction::Ray => return rays::whole(runtime, Cell(number(0)), &arguments[1], at),
        WorldFunction::Distance => {
            return distance(runtime, [Cell(number(0)), Cell(number(1))], at).map(Value::Int);
        }
        WorldFunction::Beside => {
            let pose = runtime.walk().pose;
            let side = pose.beside(number(0));
            look(runtime, Pose { side, ..pose })
        }
        WorldFunction::Cell => {
            let (row, col) = (number(0), number(1));
            cell_at(runtime, RowCol { row, col })
        }
        WorldFunction::Point => {
            point(runtime, number(0), number(1)).unwrap_or_else(|| unfound(runtime, None, at))
        }
        WorldFunction::Find => {
            let label = runtime.site(at).label(&arguments[0])?;
            match find(runtime, label.as_str(), at)? {
                Some(first) => runtime.cell(first),
                None => unfound(runtime, Some(label), at),
            }
        }
        WorldFunction::Next => next(runtime, Cell(number(0)), &arguments[1], at)?,
        WorldFunction::Reflect | WorldFunction::Swap | WorldFunction::Walker => Cell::VOID,
    };
    Ok(Value::Cell(cell))
}

pub(crate) fn cell_at(runtime: &Runtime, place: RowCol) -> Cell {
    let id = runtime.state.ground.topology_mut().at_row_col(place);
    id.map_or(Cell::OFF_THE_MAP, |id| runtime.cell(id))
}

/// The cell at these coordinates, or nowhere. `None` if it is nowhere only because `y` grows
/// northwards, while the rows of a map run southwards.
pub(crate) fn point(runtime: &Runtime, x: i64, y: i64) -> Option<Cell> {
    let mut terrain = runtime.state.ground.topology_mut();
    match terrain.at_place(Place { x, y, tile: 0 }) {
        Some(id) => Some(runtime.cell(id)),
        None if y > 0 && terrain.at_row_col(RowCol { row: y, col: x }).is_some() => None,
        None => Some(Cell::VOID),
    }
}

/// Nowhere, which remembers what was looked for.
fn unfound(runtime: &mut Runtime, label: Option<Str>, at: Span) -> Cell {
    let mut is_checked = false;
    for (number, other) in runtime.unfound.iter().enumerate() {
        let is_same = other.label.as_ref().map(Str::bytes) == label.as_ref().map(Str::bytes);
        if is_same && other.at == at {
            return Cell::not_found(number);
        }
        is_checked |= is_same && label.is_some() && other.is_checked;
    }
    if runtime.unfound.len() == MAX_UNFOUND {
        return Cell::VOID;
    }
    runtime.unfound.push(Unfound {
        label,
        at,
        is_checked,
    });
    Cell::not_found(runtime.unfound.len() - 1)
}

/// The cells `around` or `touching` one.
#[inline(always)]
pub(crate) fn neighbours(
    runtime: &mut Runtime,
    of: Cell,
    query: WorldFunction,
    at: Span,
) -> Fallible<Vec<CellId>> {
    let mut cells = Vec::new();
    match runtime.cell_id(of, at)? {
        Some(cell) if query == WorldFunction::Around => {
            runtime.state.ground.around(cell, &mut cells)
        }
        Some(cell) => {
            let ground = &runtime.state.ground;
            let growth = ground.sides(cell) as usize * ground.geometry.max_bytes_per_step;
            runtime.site(at).reserve(growth)?;
            runtime.state.ground.touching(cell, &mut cells);
        }
        None => {}
    }
    runtime.charge(cells.len() as u64 / 16, at)?;
    Ok(cells)
}

#[inline(always)]
pub(crate) fn next(runtime: &mut Runtime, from: Cell, way: &Value, at: Span) -> Fallible<Cell> {
    let Some(cell) = runtime.cell_id(from, at)? else {
        return Ok(from);
    };
    let course = course(runtime, way, cell, at)?;
    if let Some(behind) = course.follow_straight(cell, &mut runtime.state.ground) {
        return Ok(runtime.cell(behind));
    }
    let behind = course.follow(cell, &mut runtime.state.ground);
    Ok(cell_or_nowhere(runtime, behind.map(|(cell, _)| cell)))
}

fn find_all(runtime: &mut Runtime, labels: &Value, at: Span) -> Fallible<Value> {
    let labels = label_set(runtime, labels, at)?;
    let texts = labels.iter().map(Str::as_str);
    let (cells, searched) = runtime.state.ground.find_all(texts);
    runtime.charge((labels.len() + searched / 16) as u64, at)?;
    runtime.site(at).reserve(size_of_val(&cells[..]))?;
    Ok(cell_list(runtime, cells.into()))
}

/// The side that the walker faces after a mirror.
pub(crate) fn reflected(runtime: &Runtime, mirror: &Str, at: Span) -> Fallible<Side> {
    let pose = runtime.walk().pose;
    let sides = runtime.state.ground.geometry.square_sides(pose.cell);
    let sides = sides.ok_or_else(|| problem::no_squares(at, &runtime.state.selection.name))?;
    let faced = sides.iter().position(|&it| it == pose.side).unwrap_or(0);
    match mirror.bytes() {
        b"/" => Ok(sides[faced ^ 1]),
        b"\\" => Ok(sides[3 - faced]),
        _ => {
            Err(check::problem::invalid_mirror(at, quote(mirror.as_str())).caused_by(mirror.span()))
        }
    }
}

fn distance(runtime: &mut Runtime, ends: [Cell; 2], at: Span) -> Fallible<i64> {
    let [from, to] = ends.map(|end| real(runtime, end, "measure a distance from or to", at));
    let (mut from, mut to) = (from?, to?);
    let growth = runtime.state.ground.geometry.max_bytes_per_step;
    let room = if growth > 0 { runtime.room() } else { None };
    let (ground, room) = (&runtime.state.ground, room.unwrap_or(0));
    let direct = ground.topology_mut().direct_distance(from, to, room);
    if let Some(steps) = direct {
        if growth > 0 {
            runtime.charge(steps as u64, at)?;
            let bytes = to_usize(steps).unwrap_or(usize::MAX).saturating_mul(growth);
            runtime.site(at).charge_scan(bytes)?;
        }
        return i64::try_from(steps).map_err(|_| value::problem::overflow(at, steps));
    }
    // A loop mostly asks again from one of the two ends.
    let earlier = runtime.caches.distances.as_ref().map(|known| known.source);
    if earlier != Some(from)
        && runtime.state.ground.topology().is_symmetric()
        && (earlier == Some(to) || runtime.caches.last_goal == Some(to))
    {
        (from, to) = (to, from);
    }
    runtime.caches.last_goal = Some(to);
    if earlier != Some(from) {
        runtime.caches.distances = None;
    }
    loop {
        let known = &mut runtime.caches.distances;
        let known = known.get_or_insert_with(|| Distances::from(from));
        if let Some(steps) = known.to(to) {
            return Ok(steps as i64);
        }
        if !known.expand_next(&mut *runtime.state.ground.topology_mut()) {
            return Ok(-1);
        }
        runtime.charge(1, at)?;
        runtime.site(at).charge_scan(growth)?;
    }
}
