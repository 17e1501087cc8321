//! `ray`, whole or a cell at a time.

use super::cells::course;
use super::facts::found_cells;
use crate::eval::runtime::Runtime;
use crate::report::diagnostic::Fallible;
use crate::report::source::Span;
use crate::value::{Cell, Environment, Table, Value};
use crate::walker::{Ray, is_infinite_line};
use crate::world::CellId;

/// Nothing from nowhere.
pub(crate) fn cast(
    runtime: &mut Runtime,
    from: Cell,
    way: &Value,
    at: Span,
) -> Fallible<Option<Ray>> {
    let Some(cell) = runtime.cell_id(from, at)? else {
        return Ok(None);
    };
    let (origin, direction) = (cell, course(runtime, way, cell, at)?);
    Ok(Some(Ray {
        origin,
        cell,
        direction,
    }))
}

/// The ray a cell further on, unless it ends. `passed` is unset at first, and keeps its poses.
pub(crate) fn advance(
    runtime: &mut Runtime,
    ray: Ray,
    passed: &mut Value,
    at: Span,
) -> Fallible<Option<Ray>> {
    let ground = &mut runtime.state.ground;
    match ray.direction.follow_straight(ray.cell, ground) {
        Some(cell) => Ok((!ray.ends_at(cell, ground)).then_some(Ray { cell, ..ray })),
        None => advance_anywhere(runtime, ray, passed, at),
    }
}

fn advance_anywhere(
    runtime: &mut Runtime,
    ray: Ray,
    passed: &mut Value,
    at: Span,
) -> Fallible<Option<Ray>> {
    let ground = &mut runtime.state.ground;
    let ray = match ray.direction.follow(ray.cell, ground) {
        Ok((cell, direction)) if !ray.ends_at(cell, ground) => Ray {
            cell,
            direction,
            ..ray
        },
        _ => return Ok(None),
    };
    if !ray.can_merge(ground) {
        return Ok(Some(ray));
    }
    let mut poses = match std::mem::take(passed) {
        Value::Table(poses) => poses,
        _ => Table::new(None),
    };
    let known = poses.len();
    poses.entry(&Value::Int(ray.state_key()), &mut runtime.site(at))?;
    let is_new = poses.len() > known;
    *passed = Value::Table(poses);
    Ok(is_new.then_some(ray))
}

pub(super) fn whole(runtime: &mut Runtime, from: Cell, way: &Value, at: Span) -> Fallible<Value> {
    let mut cells = Vec::new();
    if let Some(ray) = cast(runtime, from, way, at)? {
        extend(runtime, ray, &mut cells, at).map_err(|mut problem| {
            if runtime.state.ground.topology().is_infinite() && problem.code.starts_with("max-") {
                problem.help = format!(
                    "this ray may be endless; `for`, `first`, `any` and `all` make one a cell at a time; {}",
                    problem.help
                );
            }
            problem
        })?;
    }
    Ok(found_cells(runtime, cells))
}

fn extend(runtime: &mut Runtime, mut ray: Ray, cells: &mut Vec<CellId>, at: Span) -> Fallible {
    let mut passed = Value::Unset;
    while let Some(further) = advance(runtime, ray, &mut passed, at)? {
        cells.push(further.cell);
        runtime.charge(1, at)?;
        if cells.len().is_multiple_of(1 << 16) {
            let is_endless = is_infinite_line(ray.cell, further.cell, &runtime.state.ground);
            let bytes = size_of_val(&cells[..]);
            let bytes = if is_endless { usize::MAX } else { bytes };
            runtime.check_memory(bytes, bytes, at)?;
        }
        ray = further;
    }
    Ok(())
}
