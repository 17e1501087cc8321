//! The fields of a cell.

use super::cells::real;
use crate::check;
use crate::check::builtins::Property;
use crate::eval::problem;
use crate::eval::runtime::Runtime;
use crate::report::diagnostic::Fallible;
use crate::report::source::Span;
use crate::value::{Cell, Context, Text, Value};
use crate::walker::Moment;
use crate::world::{CellId, Label};

/// `name` is how the field is written.
pub(in crate::eval) fn read(
    runtime: &mut Runtime,
    cell: Cell,
    property: Property,
    name: &str,
    at: Span,
) -> Fallible<Value> {
    if runtime.is_searching() && property.nature().1.intersects(check::Effects::OF_A_WALK) {
        return Err(check::problem::fact_inside_search(
            at,
            format_args!(".{name}"),
        ));
    }
    let id = runtime.cell_id(cell, at)?;
    if let Some(unfound) = cell
        .failed_search()
        .and_then(|number| runtime.unfound.get_mut(number))
    {
        unfound.is_checked |= matches!(property, Property::Open | Property::Label);
    }
    let ground = &runtime.state.ground;
    let first = || id.and_then(|id| runtime.walk().visits.first(id));
    Ok(match property {
        Property::Open => Value::Truth(id.is_some_and(|id| !ground.is_wall(id))),
        Property::Wall => Value::Truth(id.map_or(cell == Cell::WALLED, |id| ground.is_wall(id))),
        Property::Mark => Value::Number(id.map_or(0, |id| ground.mark(id))),
        Property::Visited => Value::Truth(first().is_some()),
        Property::First => Value::Number(first().map_or(-1, |step| step as i64)),
        Property::Label => Value::Text(Text::copy_of(
            &id.map(|id| ground.label(id)).unwrap_or_default(),
        )),
        Property::Cost => Value::Number(
            runtime
                .search()
                .zip(id)
                .and_then(|(search, id)| search.cost_of(id))
                .unwrap_or(-1),
        ),
        Property::Best => Value::Truth(
            runtime
                .search()
                .zip(id)
                .is_some_and(|(search, id)| search.is_best(id)),
        ),
        Property::Row
        | Property::Col
        | Property::X
        | Property::Y
        | Property::Sides
        | Property::Tile => {
            let id = match id {
                Some(id) => id,
                None => real(runtime, cell, &format!("read `.{name}` of"), at)?,
            };
            let measured = measure(runtime, id, property);
            Value::Number(
                measured.ok_or_else(|| {
                    problem::no_coordinates(at, name, &runtime.state.selection.name)
                })?,
            )
        }
    })
}

fn measure(runtime: &Runtime, cell: CellId, property: Property) -> Option<i64> {
    let terrain = runtime.state.ground.terrain();
    Some(match property {
        Property::Row => terrain.row_col(cell)?.row,
        Property::Col => terrain.row_col(cell)?.col,
        Property::X => terrain.place(cell)?.x,
        Property::Y => terrain.place(cell)?.y,
        Property::Tile => terrain.place(cell)?.tile.into(),
        _ => terrain.sides(cell).into(),
    })
}

/// `property` is one that can be assigned, and `value` is of its kind.
pub(in crate::eval) fn write(
    runtime: &mut Runtime,
    cell: Cell,
    property: Property,
    value: &Value,
    at: Span,
) -> Fallible {
    let purpose = match property {
        Property::Wall => "make a wall of",
        Property::Label => "label",
        _ => "mark",
    };
    let id = real(runtime, cell, purpose, at)?;
    let was_wall = runtime.state.ground.is_wall(id);
    match property {
        Property::Wall if was_wall == (value.number() != 0) => {}
        Property::Wall => runtime.state.ground.toggle_wall(id),
        Property::Label => {
            let text = runtime.site(at).label(value)?;
            runtime.site(at).scan(text.bytes().len())?;
            let ground = &mut runtime.state.ground;
            let label = ground.intern(text.as_str());
            let old = ground.label_number(id).unwrap_or(Label::NONE);
            ground.relabel(id, label);
            remember(runtime, Moment::Label(id, old.0 ^ label.0));
        }
        _ => {
            remember(
                runtime,
                Moment::Mark(id, runtime.state.ground.mark(id) ^ value.number()),
            );
            runtime.state.ground.set_mark(id, value.number());
        }
    }
    if runtime.state.ground.is_wall(id) != was_wall {
        remember(runtime, Moment::Wall(id));
    }
    Ok(())
}

/// The history of a search is for its ways alone.
fn remember(runtime: &mut Runtime, moment: Moment) {
    if !runtime.is_searching() {
        runtime.walk_mut().remember(moment);
    }
}
