//! The built-in `ray`, as a whole list or one cell at a time.

use super::cells::ray_direction;
use super::facts::found_cells;
use crate::eval::runtime::Runtime;
use crate::report::diagnostic::Fallible;
use crate::report::source::Span;
use crate::value::{Cell, Environment, Table, Value};
use crate::walker::{Ray, is_infinite_line};
use crate::world::CellId;

/// Starts a ray. Returns `None` if `from` is nowhere.
pub(crate) fn cast(
    runtime: &mut Runtime,
    from: Cell,
    heading: &Value,
    at: Span,
) -> Fallible<Option<Ray>> {
    let Some(cell) = runtime.cell_id(from, at)? else {
        return Ok(None);
    };
    let (origin, direction) = (cell, ray_direction(runtime, heading, cell, at)?);
    Ok(Some(Ray {
        origin,
        cell,
        direction,
    }))
}

/// Advances the ray by one cell, or returns `None` at its end. `seen` starts unset, and records
/// states to detect a loop.
pub(crate) fn advance(
    runtime: &mut Runtime,
    ray: Ray,
    seen: &mut Value,
    at: Span,
) -> Fallible<Option<Ray>> {
    let map = &mut runtime.state.map;
    match ray.direction.follow_straight(ray.cell, map) {
        Some(cell) => Ok((!ray.ends_at(cell, map)).then_some(Ray { cell, ..ray })),
        None => advance_slow(runtime, ray, seen, at),
    }
}

fn advance_slow(
    runtime: &mut Runtime,
    ray: Ray,
    seen: &mut Value,
    at: Span,
) -> Fallible<Option<Ray>> {
    let map = &mut runtime.state.map;
    let ray = match ray.direction.follow(ray.cell, map) {
        Ok((cell, direction)) if !ray.ends_at(cell, map) => Ray {
            cell,
            direction,
            ..ray
        },
        _ => return Ok(None),
    };
    if !ray.can_merge(map) {
        return Ok(Some(ray));
    }
    let mut poses = match std::mem::take(seen) {
        Value::Table(poses) => poses,
        _ => Table::new(None),
    };
    let known = poses.len();
    poses.entry(&Value::Int(ray.state_key()), &mut runtime.context(at))?;
    let is_new = poses.len() > known;
    *seen = Value::Table(poses);
    Ok(is_new.then_some(ray))
}

pub(super) fn collect(
    runtime: &mut Runtime,
    from: Cell,
    heading: &Value,
    at: Span,
) -> Fallible<Value> {
    let mut cells = Vec::new();
    if let Some(ray) = cast(runtime, from, heading, at)? {
        extend(runtime, ray, &mut cells, at).map_err(|mut problem| {
            if runtime.state.map.topology().is_infinite() && problem.code.starts_with("max-") {
                problem.help = format!(
                    "this ray may be infinite; `for`, `first`, `any` and `all` evaluate a ray \
                     one cell at a time; {}",
                    problem.help
                );
            }
            problem
        })?;
    }
    Ok(found_cells(runtime, cells))
}

fn extend(runtime: &mut Runtime, mut ray: Ray, cells: &mut Vec<CellId>, at: Span) -> Fallible {
    let mut seen = Value::Unset;
    while let Some(further) = advance(runtime, ray, &mut seen, at)? {
        cells.push(further.cell);
        runtime.charge(1, at)?;
        if cells.len().is_multiple_of(1 << 16) {
            let is_infinite = is_infinite_line(ray.cell, further.cell, &runtime.state.map);
            let bytes = size_of_val(&cells[..]);
            let bytes = if is_infinite { usize::MAX } else { bytes };
            runtime.check_memory(bytes, bytes, at)?;
        }
        ray = further;
    }
    Ok(())
}
