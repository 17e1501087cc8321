//! The built-in names that take no arguments, such as `steps` and `trail`.

use super::cells::cell_ahead_of;
use crate::check;
use crate::check::builtins::Fact;
use crate::eval::problem;
use crate::eval::runtime::{KeyAction, Runtime, WalkerState, WorldState};
use crate::report::diagnostic::Fallible;
use crate::report::source::Span;
use crate::route::{Command, KeyId};
use crate::value::operators::to_usize;
use crate::value::{Cell, List, Str, Value};
use crate::walker::{MissingCommand, PathCountError, path_to_route};
use crate::world::{CellId, CellLog, Line};

/// The fast path for a fact that is stored in the walker. Returns `None` if it is not available or
/// does not fit.
#[inline(always)]
pub(crate) fn scalar(state: &WorldState, walker: &WalkerState, fact: Fact) -> Option<i64> {
    if walker.searching.is_some() && fact.needs_full_walk() {
        return None;
    }
    let walk = &walker.walk;
    Some(match fact {
        Fact::Here => Cell::new(walk.pose.cell, state.epoch).0,
        Fact::Facing => walk.pose.side.0.into(),
        Fact::Steps => walk.steps().try_into().ok()?,
        Fact::Distinct => walk.visits.distinct() as i64,
        Fact::Cost => walk.cost,
        Fact::Mark => walk.mark,
        Fact::Mirrored => walk.pose.mirrored.into(),
        Fact::Fell => walk.fall.is_some().into(),
        Fact::Ended => walk.has_ended().into(),
        Fact::Revisited => walk.visits.revisited.into(),
        Fact::Looped => walk.visits.looped.into(),
        Fact::Width => state.map.geometry.far_corner?.col,
        Fact::Height => state.map.geometry.far_corner?.row,
        _ => return None,
    })
}

/// Reads a fact. For `answer` this gives the default, because a world's own answer is code that the
/// VM runs.
pub(crate) fn read(runtime: &mut Runtime, fact: Fact, at: Span) -> Fallible<Value> {
    check_readable(runtime, fact, at)?;
    let (selection, map) = (&runtime.state.selection, &runtime.state.map);
    let (walker, pose) = (&runtime.state.walkers.current, runtime.walk().pose);
    Ok(match fact {
        Fact::Ahead => Value::Cell(cell_ahead_of(runtime, pose)),
        Fact::Behind => Value::Cell(cell_ahead_of(runtime, pose.flipped())),
        Fact::Cells => line_cells(runtime, None, at)?,
        Fact::Width | Fact::Height => match map.topology().far_corner() {
            Some(corner) if fact == Fact::Width => Value::Int(corner.col),
            Some(corner) => Value::Int(corner.row),
            None => return Err(problem::no_dimensions(at, fact.name(), &selection.name)),
        },
        Fact::Trail => Value::Str(trail(runtime, at)?),
        Fact::Visited => {
            let cells = runtime.walk_mut().visits.cells();
            cell_list(runtime, cells)
        }
        Fact::Heading => Value::string(map.heading(pose.cell, pose.side)),
        Fact::Input => Value::Str(runtime.input(at)?),
        Fact::Reached => {
            let cells = runtime.search().map(|search| search.reached().clone());
            cell_list(runtime, cells.unwrap_or_default())
        }
        Fact::Route => route(runtime, at)?,
        Fact::Ways => match walker.found.as_ref().map_or(Ok(0), |found| found.ways) {
            Ok(ways) => Value::Int(ways),
            Err(PathCountError::Infinite) => return Err(problem::infinite_ways(at)),
            Err(PathCountError::TooMany) => return Err(problem::too_many_ways(at)),
        },
        Fact::Answer if selection.answers_with_trail(map) => Value::Str(trail(runtime, at)?),
        Fact::Answer => {
            let heading = map.heading(pose.cell, pose.side);
            let fall = walker.walk.fall.map_or("", |_| "!");
            // Unlike a printed cell, the answer names no tile.
            Value::string(match map.geometry.position(pose.cell) {
                Some((x, y)) => format!("{x},{y} {heading}{fall}"),
                None => format!("{} {heading}{fall}", map.format_cell(pose.cell)),
            })
        }
        // Of these facts, only `steps` can overflow.
        Fact::Here
        | Fact::Facing
        | Fact::Steps
        | Fact::Distinct
        | Fact::Cost
        | Fact::Mark
        | Fact::Mirrored
        | Fact::Fell
        | Fact::Ended
        | Fact::Revisited
        | Fact::Looped => {
            let word = scalar(&runtime.state, walker, fact);
            let word = word.ok_or_else(|| problem::too_many_steps(at))?;
            Value::from_scalar(word, fact.type_and_effects().0)
        }
    })
}

pub(crate) fn check_readable(runtime: &Runtime, fact: Fact, at: Span) -> Fallible {
    if runtime.is_searching() && fact.needs_full_walk() {
        return Err(check::problem::fact_inside_search(at, fact.name()));
    }
    Ok(())
}

pub(crate) fn steps(runtime: &Runtime, at: Span) -> Fallible<i64> {
    i64::try_from(runtime.walk().steps()).map_err(|_| problem::too_many_steps(at))
}

pub(super) fn cell_list(runtime: &Runtime, cells: CellLog) -> Value {
    Value::List(List::of_cells(cells, runtime.state.epoch))
}

/// A list of `cells`. A short one is stored as ordinary values.
pub(crate) fn found_cells(runtime: &Runtime, cells: Vec<CellId>) -> Value {
    const FEW: usize = 12;
    if cells.len() > FEW {
        return cell_list(runtime, cells.into());
    }
    Value::list(cells.iter().map(|&id| Value::Cell(runtime.cell(id))))
}

/// The cells of one line or of the whole world.
pub(super) fn line_cells(runtime: &mut Runtime, line: Option<Line>, at: Span) -> Fallible<Value> {
    let (cells, searched) = runtime.state.map.list(line);
    runtime
        .context(at)
        .charge_scan(searched * size_of::<Value>())?;
    Ok(cell_list(runtime, cells))
}

pub(crate) fn whole_trail(runtime: &mut Runtime, at: Span) -> Fallible<String> {
    let length = runtime.walk().trail.len();
    let room = runtime
        .context(at)
        .reserve(to_usize(length).unwrap_or(usize::MAX));
    room.map_err(|mut problem| {
        if !runtime.walk().trail.is_expanded() {
            problem.help = format!(
                "the trail of this many iterations is too long to build; print something else, \
             such as `here`; {}",
                problem.help
            );
        }
        problem
    })?;
    Ok(runtime.walk().trail.expand())
}

/// The trail as a string. The part that was read before is reused.
fn trail(runtime: &mut Runtime, at: Span) -> Fallible<Str> {
    let walk_id = runtime.walk().walk_id;
    let known = runtime.caches.trail.take().filter(|it| it.0 == walk_id);
    let since = |text: &Str| runtime.walk().trail.since(text.bytes().len() as u64);
    let text = match known.and_then(|(_, text)| Some((since(&text)?.to_owned(), text))) {
        Some((more, text)) if more.is_empty() => text,
        Some((more, mut text)) => {
            text.push(&more, &mut runtime.context(at))?;
            text
        }
        None => Str::new(whole_trail(runtime, at)?),
    };
    runtime.caches.trail = Some((walk_id, text.clone()));
    Ok(text)
}

fn route(runtime: &mut Runtime, at: Span) -> Fallible<Value> {
    let Some(found) = runtime.state.walkers.current.found.clone() else {
        return Ok(Value::string(""));
    };
    if let Some(route) = found.route.get() {
        return Ok(route.clone());
    }
    runtime.charge(found.events.len() as u64, at)?;
    let selection = &runtime.state.selection;
    let keys = || (0..).map(KeyId).zip(&selection.keys);
    let synonym = |command| {
        let meaning = keys()
            .filter(|(_, key)| matches!(key, KeyAction::Code(_, means) if *means == Some(command)));
        meaning
            .map(|(id, _)| id)
            .find(|&id| selection.command_set.can_write(Command::Key(id, None)))
    };
    let arrow = |wanted| {
        let mut arrows = keys().filter_map(|(id, key)| match *key {
            KeyAction::Arrow { side, counted } if side == wanted => {
                Some(Command::Key(id, counted.then_some(1)))
            }
            _ => None,
        });
        arrows.find(|&arrow| selection.command_set.can_write(arrow))
    };
    let command_set = &selection.command_set;
    let route = path_to_route(found.start, &found.events, command_set, &synonym, &arrow);
    let route = route.map_err(|missing| {
        let what = match missing {
            MissingCommand::Jump => "a `jump`",
            MissingCommand::Turn => "one of its turns",
            MissingCommand::Step => "one of its steps",
            MissingCommand::Keys => "its sequence of keys",
        };
        problem::no_route(at, what, &selection.name)
    })?;
    Ok(found.route.get_or_init(|| Value::string(route)).clone())
}
