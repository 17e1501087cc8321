//! The built-in functions that look up cells.

use super::cells::{cell_ahead_of, cell_or_nowhere, find, label_set, ray_direction, require_cell};
use super::facts::{cell_list, found_cells, line_cells};
use super::rays;
use crate::check;
use crate::check::builtins::WorldFunction;
use crate::eval::problem;
use crate::eval::runtime::{FailedLookup, Runtime};
use crate::report::diagnostic::Fallible;
use crate::report::source::Span;
use crate::report::text::quote;
use crate::value::operators::to_usize;
use crate::value::{self, Cell, Environment, Str, Value};
use crate::walker::Pose;
use crate::world::{CellId, Distances, Line, Place, RowCol, Side};

/// Only this many failed lookups are remembered for warnings.
const MAX_FAILED_LOOKUPS: usize = 64;

/// Calls a world function other than `reflect`, `swap` and `walker`, which have side effects.
pub(crate) fn call(
    runtime: &mut Runtime,
    function: WorldFunction,
    arguments: &[Value],
    at: Span,
) -> Fallible<Value> {
    let number = |index: usize| arguments[index].int();
    let cell = match function {
        WorldFunction::Row => return line_cells(runtime, Some(Line::Row(number(0))), at),
        WorldFunction::Column => return line_cells(runtime, Some(Line::Column(number(0))), at),
        WorldFunction::Around | WorldFunction::Touching => {
            let cells = neighbours(runtime, Cell(number(0)), function, at)?;
            return Ok(found_cells(runtime, cells));
        }
        WorldFunction::FindAll => return find_all(runtime, &arguments[0], at),
        WorldFunction::Ray => return rays::collect(runtime, Cell(number(0)), &arguments[1], at),
        WorldFunction::Distance => {
            return distance(runtime, [Cell(number(0)), Cell(number(1))], at).map(Value::Int);
        }
        WorldFunction::Beside => {
            let pose = runtime.walk().pose;
            let side = pose.beside(number(0));
            cell_ahead_of(runtime, Pose { side, ..pose })
        }
        WorldFunction::Cell => {
            let (row, col) = (number(0), number(1));
            cell_at(runtime, RowCol { row, col })
        }
        WorldFunction::Point => {
            point(runtime, number(0), number(1)).unwrap_or_else(|| failed_lookup(runtime, None, at))
        }
        WorldFunction::Find => {
            let label = runtime.context(at).label(&arguments[0])?;
            match find(runtime, label.as_str(), at)? {
                Some(first) => runtime.cell(first),
                None => failed_lookup(runtime, Some(label), at),
            }
        }
        WorldFunction::Next => next(runtime, Cell(number(0)), &arguments[1], at)?,
        WorldFunction::Reflect | WorldFunction::Swap | WorldFunction::Walker => Cell::VOID,
    };
    Ok(Value::Cell(cell))
}

pub(crate) fn cell_at(runtime: &Runtime, place: RowCol) -> Cell {
    let id = runtime.state.map.topology_mut().at_row_col(place);
    id.map_or(Cell::OFF_THE_MAP, |id| runtime.cell(id))
}

/// The cell at these coordinates, or nowhere. Returns `None` if the script probably meant `y` as a
/// row: `y` increases northwards, but rows increase southwards.
pub(crate) fn point(runtime: &Runtime, x: i64, y: i64) -> Option<Cell> {
    let mut topology = runtime.state.map.topology_mut();
    match topology.at_place(Place { x, y, tile: 0 }) {
        Some(id) => Some(runtime.cell(id)),
        None if y > 0 && topology.at_row_col(RowCol { row: y, col: x }).is_some() => None,
        None => Some(Cell::VOID),
    }
}

/// Records a failed lookup, and returns a nowhere that refers to it.
fn failed_lookup(runtime: &mut Runtime, label: Option<Str>, at: Span) -> Cell {
    let mut is_checked = false;
    for (number, other) in runtime.failed_lookups.iter().enumerate() {
        let is_same = other.label.as_ref().map(Str::bytes) == label.as_ref().map(Str::bytes);
        if is_same && other.at == at {
            return Cell::not_found(number);
        }
        is_checked |= is_same && label.is_some() && other.is_checked;
    }
    if runtime.failed_lookups.len() == MAX_FAILED_LOOKUPS {
        return Cell::VOID;
    }
    runtime.failed_lookups.push(FailedLookup {
        label,
        at,
        is_checked,
    });
    Cell::not_found(runtime.failed_lookups.len() - 1)
}

/// The cells `around` or `touching` a cell.
#[inline(always)]
pub(crate) fn neighbours(
    runtime: &mut Runtime,
    of: Cell,
    function: WorldFunction,
    at: Span,
) -> Fallible<Vec<CellId>> {
    let mut cells = Vec::new();
    match runtime.cell_id(of, at)? {
        Some(cell) if function == WorldFunction::Around => {
            runtime.state.map.around(cell, &mut cells)
        }
        Some(cell) => {
            let map = &runtime.state.map;
            let growth = map.sides(cell) as usize * map.geometry.max_bytes_per_step;
            runtime.context(at).reserve(growth)?;
            runtime.state.map.touching(cell, &mut cells);
        }
        None => {}
    }
    runtime.charge(cells.len() as u64 / 16, at)?;
    Ok(cells)
}

#[inline(always)]
pub(crate) fn next(
    runtime: &mut Runtime,
    from: Cell,
    direction: &Value,
    at: Span,
) -> Fallible<Cell> {
    let Some(cell) = runtime.cell_id(from, at)? else {
        return Ok(from);
    };
    let course = ray_direction(runtime, direction, cell, at)?;
    if let Some(behind) = course.follow_straight(cell, &mut runtime.state.map) {
        return Ok(runtime.cell(behind));
    }
    let behind = course.follow(cell, &mut runtime.state.map);
    Ok(cell_or_nowhere(runtime, behind.map(|(cell, _)| cell)))
}

fn find_all(runtime: &mut Runtime, labels: &Value, at: Span) -> Fallible<Value> {
    let labels = label_set(runtime, labels, at)?;
    let texts = labels.iter().map(Str::as_str);
    let (cells, searched) = runtime.state.map.find_all(texts);
    runtime.charge((labels.len() + searched / 16) as u64, at)?;
    runtime.context(at).reserve(size_of_val(&cells[..]))?;
    Ok(cell_list(runtime, cells.into()))
}

/// The side that the walker faces after reflecting off a mirror.
pub(crate) fn reflected(runtime: &Runtime, mirror: &Str, at: Span) -> Fallible<Side> {
    let pose = runtime.walk().pose;
    let sides = runtime.state.map.geometry.square_sides(pose.cell);
    let sides =
        sides.ok_or_else(|| problem::mirror_needs_square(at, &runtime.state.selection.name))?;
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
    let [from, to] =
        ends.map(|end| require_cell(runtime, end, "measure a distance from or to", at));
    let (mut from, mut to) = (from?, to?);
    let growth = runtime.state.map.geometry.max_bytes_per_step;
    let room = if growth > 0 {
        runtime.free_memory()
    } else {
        None
    };
    let (map, room) = (&runtime.state.map, room.unwrap_or(0));
    let direct = map.topology_mut().direct_distance(from, to, room);
    if let Some(steps) = direct {
        if growth > 0 {
            runtime.charge(steps as u64, at)?;
            let bytes = to_usize(steps).unwrap_or(usize::MAX).saturating_mul(growth);
            runtime.context(at).charge_scan(bytes)?;
        }
        return i64::try_from(steps).map_err(|_| value::problem::overflow(at, steps));
    }
    // A loop usually asks again from one of the same two ends, so resume the cached search if
    // possible.
    let earlier = runtime.caches.distances.as_ref().map(|known| known.source);
    if earlier != Some(from)
        && runtime.state.map.topology().is_symmetric()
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
        if !known.expand_next(&mut *runtime.state.map.topology_mut()) {
            return Ok(-1);
        }
        runtime.charge(1, at)?;
        runtime.context(at).charge_scan(growth)?;
    }
}
