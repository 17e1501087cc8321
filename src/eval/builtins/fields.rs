//! Reads and writes the fields of a cell.

use super::cells::{nowhere, require_cell};
use crate::check;
use crate::check::fields::CellProperty;
use crate::eval::problem;
use crate::eval::runtime::Runtime;
use crate::report::diagnostic::Fallible;
use crate::report::source::Span;
use crate::value::{Cell, Environment, Str, Value};
use crate::walker::MapState;
use crate::world::{CellId, Label};

/// The fast path for a field that can be read without asking the topology, a walk or a search.
#[inline(always)]
pub(crate) fn scalar_fast(map: &MapState, cell: CellId, property: CellProperty) -> Option<i64> {
    Some(match property {
        CellProperty::Open => (!map.is_wall(cell)).into(),
        CellProperty::Wall => map.is_wall(cell).into(),
        CellProperty::Row => map.geometry.grid().row_col(cell)?.row,
        CellProperty::Col => map.geometry.grid().row_col(cell)?.col,
        CellProperty::X => map.geometry.cached_position(cell)?.0,
        CellProperty::Y => map.geometry.cached_position(cell)?.1,
        _ => return None,
    })
}

/// A field of an existing cell, unboxed. Returns `None` for the label, or for a field that the cell
/// does not have.
fn scalar(runtime: &Runtime, cell: CellId, property: CellProperty) -> Option<i64> {
    let map = &runtime.state.map;
    let cost = || runtime.search()?.cost_of(cell);
    let first = || runtime.walk().visits.first(cell);
    Some(match property {
        CellProperty::Open => (!map.is_wall(cell)).into(),
        CellProperty::Wall => map.is_wall(cell).into(),
        CellProperty::Mark => map.mark(cell),
        CellProperty::Visited => first().is_some().into(),
        CellProperty::First => first().map_or(-1, |step| step as i64),
        CellProperty::Cost => cost().unwrap_or(-1),
        CellProperty::Best => runtime.search().is_some_and(|it| it.is_best(cell)).into(),
        CellProperty::Row => map.geometry.row_col(cell)?.row,
        CellProperty::Col => map.geometry.row_col(cell)?.col,
        CellProperty::X => map.geometry.position(cell)?.0,
        CellProperty::Y => map.geometry.position(cell)?.1,
        CellProperty::Tile => map.topology().place(cell)?.tile.into(),
        CellProperty::Sides => map.sides(cell).into(),
        CellProperty::Label => return None,
    })
}

/// The value of a field for nowhere.
fn scalar_of_nowhere(cell: Cell, property: CellProperty) -> Option<i64> {
    use CellProperty as P;
    match property {
        P::Open | P::Mark | P::Visited | P::Best => Some(0),
        P::Wall => Some((cell == Cell::WALLED).into()),
        P::First | P::Cost => Some(-1),
        P::Label | P::Row | P::Col | P::X | P::Y | P::Tile | P::Sides => None,
    }
}

/// Visits cannot be read during a search, because a state has none.
fn is_readable(runtime: &Runtime, property: CellProperty) -> bool {
    !property
        .type_and_effects()
        .1
        .intersects(check::Effects::WALK_FACTS)
        || !runtime.is_searching()
}

pub(crate) fn read(
    runtime: &mut Runtime,
    cell: Cell,
    property: CellProperty,
    at: Span,
) -> Fallible<Value> {
    let name = || property.name();
    if !is_readable(runtime, property) {
        let name = format!(".{}", name());
        return Err(check::problem::fact_inside_search(at, name));
    }
    let id = runtime.cell_id(cell, at)?;
    if let Some(lookup) = runtime.failed_lookup_of(cell) {
        lookup.is_checked |= matches!(property, CellProperty::Open | CellProperty::Label);
    }
    if property == CellProperty::Label {
        let label = id.map(|id| runtime.state.map.label(id));
        let label = Str::copy_of(&label.unwrap_or_default());
        runtime.context(at).reserve(label.bytes().len())?;
        return Ok(Value::Str(label));
    }
    let found = match (id, scalar_of_nowhere(cell, property)) {
        (Some(id), _) => scalar(runtime, id, property),
        (None, Some(answer)) => Some(answer),
        (None, None) => {
            let purpose = format!("read `.{}` of", name());
            return Err(nowhere(runtime, cell, &purpose, at));
        }
    };
    let found =
        found.ok_or_else(|| problem::no_coordinates(at, name(), &runtime.state.selection.name))?;
    Ok(Value::from_scalar(found, property.type_and_effects().0))
}

/// Assigns a field. `property` must be assignable, and `value` must have its type.
#[inline(always)]
pub(crate) fn write(
    runtime: &mut Runtime,
    cell: Cell,
    property: CellProperty,
    value: &Value,
    at: Span,
) -> Fallible<CellId> {
    let purpose = match property {
        CellProperty::Wall => "turn into a wall",
        CellProperty::Label => "label",
        _ => "mark",
    };
    let id = require_cell(runtime, cell, purpose, at)?;
    match property {
        CellProperty::Wall if runtime.state.map.is_wall(id) == (value.int() != 0) => {}
        CellProperty::Wall => runtime.state.map.toggle_wall(id),
        CellProperty::Label
            if let Value::Str(text) = value
                && let Some(label) = Label::fixed(text.bytes()) =>
        {
            runtime.state.map.load_label(id);
            runtime.state.map.relabel(id, label);
        }
        CellProperty::Label => {
            let text = runtime.context(at).label(value)?;
            runtime.context(at).charge_scan(text.bytes().len())?;
            let label = runtime.state.map.intern(text.as_str());
            runtime.state.map.relabel(id, label);
        }
        _ => runtime.state.map.set_mark(id, value.int()),
    }
    Ok(id)
}

/// Exchanges the labels and marks of two cells.
pub(crate) fn swap(runtime: &mut Runtime, a: CellId, b: CellId) {
    if a == b {
        return;
    }
    let map = &mut runtime.state.map;
    let labels = [map.load_label(a), map.load_label(b)];
    let marks = [map.mark(a), map.mark(b)];
    map.relabel(a, labels[1]);
    map.relabel(b, labels[0]);
    if marks[0] != marks[1] {
        map.set_mark(a, marks[1]);
        map.set_mark(b, marks[0]);
    }
}
