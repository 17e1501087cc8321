//! The fields of a cell.

use super::cells::{nowhere, real};
use crate::check;
use crate::check::fields::CellProperty;
use crate::eval::problem;
use crate::eval::runtime::Runtime;
use crate::report::diagnostic::Fallible;
use crate::report::source::Span;
use crate::value::{Cell, Environment, Str, Value};
use crate::walker::{HistoryEvent, MapState, Tracking};
use crate::world::{CellId, Label};

/// A field that is read without asking the terrain, a walk or a search.
#[inline(always)]
pub(crate) fn word_at_once(ground: &MapState, cell: CellId, property: CellProperty) -> Option<i64> {
    Some(match property {
        CellProperty::Open => (!ground.is_wall(cell)).into(),
        CellProperty::Wall => ground.is_wall(cell).into(),
        CellProperty::Row => ground.geometry.grid().row_col(cell)?.row,
        CellProperty::Col => ground.geometry.grid().row_col(cell)?.col,
        CellProperty::X => ground.geometry.cached_position(cell)?.0,
        CellProperty::Y => ground.geometry.cached_position(cell)?.1,
        _ => return None,
    })
}

/// A field of a cell that is there, as a word. Nothing for the label, or for what the cell lacks.
fn word(runtime: &Runtime, cell: CellId, property: CellProperty) -> Option<i64> {
    let ground = &runtime.state.ground;
    let cost = || runtime.search()?.cost_of(cell);
    let first = || runtime.walk().visits.first(cell);
    Some(match property {
        CellProperty::Open => (!ground.is_wall(cell)).into(),
        CellProperty::Wall => ground.is_wall(cell).into(),
        CellProperty::Mark => ground.mark(cell),
        CellProperty::Visited => first().is_some().into(),
        CellProperty::First => first().map_or(-1, |step| step as i64),
        CellProperty::Cost => cost().unwrap_or(-1),
        CellProperty::Best => runtime.search().is_some_and(|it| it.is_best(cell)).into(),
        CellProperty::Row => ground.geometry.row_col(cell)?.row,
        CellProperty::Col => ground.geometry.row_col(cell)?.col,
        CellProperty::X => ground.geometry.position(cell)?.0,
        CellProperty::Y => ground.geometry.position(cell)?.1,
        CellProperty::Tile => ground.topology().place(cell)?.tile.into(),
        CellProperty::Sides => ground.sides(cell).into(),
        CellProperty::Label => return None,
    })
}

/// The same of nowhere.
fn word_of_nowhere(cell: Cell, property: CellProperty) -> Option<i64> {
    use CellProperty as P;
    match property {
        P::Open | P::Mark | P::Visited | P::Best => Some(0),
        P::Wall => Some((cell == Cell::WALLED).into()),
        P::First | P::Cost => Some(-1),
        P::Label | P::Row | P::Col | P::X | P::Y | P::Tile | P::Sides => None,
    }
}

/// A state of a search has no visits.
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
    if let Some(unfound) = runtime.unfound_by(cell) {
        unfound.is_checked |= matches!(property, CellProperty::Open | CellProperty::Label);
    }
    if property == CellProperty::Label {
        let label = id.map(|id| runtime.state.ground.label(id));
        let label = Str::copy_of(&label.unwrap_or_default());
        runtime.site(at).reserve(label.bytes().len())?;
        return Ok(Value::Str(label));
    }
    let found = match (id, word_of_nowhere(cell, property)) {
        (Some(id), _) => word(runtime, id, property),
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

/// `property` is one that can be assigned, and `value` is of its kind.
#[inline(always)]
pub(crate) fn write(
    runtime: &mut Runtime,
    cell: Cell,
    property: CellProperty,
    value: &Value,
    at: Span,
) -> Fallible<CellId> {
    let purpose = match property {
        CellProperty::Wall => "make a wall of",
        CellProperty::Label => "label",
        _ => "mark",
    };
    let id = real(runtime, cell, purpose, at)?;
    match property {
        CellProperty::Wall if runtime.state.ground.is_wall(id) == (value.int() != 0) => {}
        CellProperty::Wall => {
            runtime.state.ground.toggle_wall(id);
            remember(runtime, HistoryEvent::Wall(id));
        }
        CellProperty::Label
            if let Value::Str(text) = value
                && let Some(label) = Label::fixed(text.bytes()) =>
        {
            runtime.state.ground.load_label(id);
            set_label(runtime, id, label);
        }
        CellProperty::Label => {
            let text = runtime.site(at).label(value)?;
            runtime.site(at).charge_scan(text.bytes().len())?;
            let label = runtime.state.ground.intern(text.as_str());
            set_label(runtime, id, label);
        }
        _ => set_mark(runtime, id, value.int()),
    }
    Ok(id)
}

/// As assigning each the label and the mark of the other would.
pub(crate) fn swap(runtime: &mut Runtime, a: CellId, b: CellId) {
    if a == b {
        return;
    }
    let ground = &mut runtime.state.ground;
    let labels = [ground.load_label(a), ground.load_label(b)];
    let marks = [ground.mark(a), ground.mark(b)];
    set_label(runtime, a, labels[1]);
    set_label(runtime, b, labels[0]);
    if marks[0] != marks[1] {
        set_mark(runtime, a, marks[1]);
        set_mark(runtime, b, marks[0]);
    }
}

fn set_mark(runtime: &mut Runtime, cell: CellId, mark: i64) {
    let change = runtime.state.ground.mark(cell) ^ mark;
    remember(runtime, HistoryEvent::Mark(cell, change));
    runtime.state.ground.set_mark(cell, mark);
}

#[inline(always)]
fn set_label(runtime: &mut Runtime, cell: CellId, label: Label) {
    let (walk, ground) = runtime.afoot();
    if !walk.tracking.contains(Tracking::HISTORY) {
        return ground.relabel(cell, label);
    }
    let old = ground.label_id(cell).unwrap_or(Label::NONE);
    let was_wall = ground.is_wall(cell);
    ground.relabel(cell, label);
    remember(runtime, HistoryEvent::Label(cell, old.0 ^ label.0));
    if runtime.state.ground.is_wall(cell) != was_wall {
        remember(runtime, HistoryEvent::Wall(cell));
    }
}

/// The history of a search is for its ways alone.
fn remember(runtime: &mut Runtime, moment: HistoryEvent) {
    if !runtime.is_searching() {
        runtime.walk_mut().record(moment);
    }
}
