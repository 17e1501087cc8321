//! The built-in functions that look up cells, and the conversion of their arguments to cells,
//! labels and directions.

use super::facts::{cell_list, found_cells, line_cells};
use super::rays;
use crate::check::builtins::WorldFunction;
use crate::check::{self, compass_point};
use crate::eval::problem;
use crate::eval::runtime::{FailedLookup, Runtime};
use crate::report::diagnostic::{Fallible, Problem, closest, plural};
use crate::report::source::Span;
use crate::report::text::{graphemes, quote};
use crate::value::operators::to_usize;
use crate::value::{self, Cell, Environment, Str, TypeSet, Value};
use crate::walker::{MapState, Pose, RayDirection};
use crate::world::{CellId, Crossing, Distances, Line, Place, RowCol, Side, Tiling};

/// The cell, or nowhere, behind the side that `from` faces.
#[inline(always)]
pub(crate) fn cell_ahead_of(runtime: &mut Runtime, from: Pose) -> Cell {
    let behind = runtime.state.map.step(from).map(|to| to.cell);
    cell_or_nowhere(runtime, behind)
}

fn cell_or_nowhere(runtime: &Runtime, behind: Result<CellId, Crossing>) -> Cell {
    match behind {
        Ok(cell) => runtime.cell(cell),
        Err(Crossing::Wall) => Cell::WALLED,
        Err(_) => Cell::VOID,
    }
}

/// The id of `cell`. If it is nowhere, the error says that it was needed to `purpose`.
pub(crate) fn require_cell(
    runtime: &Runtime,
    cell: Cell,
    purpose: &str,
    at: Span,
) -> Fallible<CellId> {
    let id = runtime.cell_id(cell, at)?;
    id.ok_or_else(|| nowhere(runtime, cell, purpose, at))
}

pub(super) fn nowhere(runtime: &Runtime, cell: Cell, purpose: &str, at: Span) -> Problem {
    value::problem::nowhere(at, purpose).with_help(why_nowhere(runtime, cell))
}

/// Help for an error about nowhere: the lookup that failed, or else the size of the map.
fn why_nowhere(runtime: &Runtime, cell: Cell) -> Option<String> {
    if let Some(number) = cell.failed_lookup() {
        return Some(match &runtime.failed_lookups.get(number)?.label {
            Some(label) => {
                let label = quote(label.as_str());
                format!("no cell is labelled {label}; test `.open` first")
            }
            None => {
                "in `point(x, y)`, `y` increases northwards; for a row, write `cell(y, x)`".into()
            }
        });
    }
    let corner = runtime.state.map.topology().far_corner()?;
    let rows = plural(corner.row as usize, "row");
    let columns = plural(corner.col as usize, "column");
    let order = "counted from 0, and `cell(row, col)` takes the row first";
    (cell == Cell::OFF_THE_MAP).then(|| format!("the map has {rows} and {columns}, {order}"))
}

/// The first cell with this label.
pub(super) fn find(runtime: &mut Runtime, label: &str, at: Span) -> Fallible<Option<CellId>> {
    let (found, searched) = runtime.state.map.find(label);
    runtime
        .context(at)
        .charge_scan(searched * 64 + label.len())?;
    Ok(found)
}

/// The cell with this label, which must be unique.
pub(crate) fn unique_cell_with_label(
    runtime: &mut Runtime,
    label: &Str,
    at: Span,
) -> Fallible<CellId> {
    let (cells, searched) = runtime.state.map.find_all([label.as_str()].into_iter());
    runtime
        .context(at)
        .charge_scan(searched * 64 + label.bytes().len())?;
    let problem = match cells[..] {
        [only] => return Ok(only),
        // If several labels look alike, choose the one that matches exactly.
        [_, ..] => match runtime.state.map.find_exactly(label.as_str()).0[..] {
            [only] => return Ok(only),
            _ => problem::shared_label(at, quote(label.as_str()), cells.len()),
        },
        [] => {
            let labels = runtime.state.map.labels();
            let known = labels.all().map(|(label, _)| labels.text(label));
            let suggestion = closest(label.as_str(), known.take(10_000));
            problem::unknown_label(at, quote(label.as_str())).suggest(label.span(), suggestion)
        }
    };
    Err(problem.caused_by(label.span()))
}

/// The cell that `value` is, or whose label it is.
pub(crate) fn resolve_cell(
    runtime: &mut Runtime,
    value: &Value,
    purpose: &str,
    at: Span,
) -> Fallible<CellId> {
    match value {
        Value::Cell(cell) => require_cell(runtime, *cell, purpose, at),
        Value::Str(label) => unique_cell_with_label(runtime, label, at),
        other => Err(runtime
            .context(at)
            .mismatch(other, TypeSet::CELL | TypeSet::STRING)),
    }
}

/// The labels that `value` lists: an integer; the items of a list; or, for a string, each word that
/// `is_label` and each character of any other word.
pub(crate) fn labels_in(
    runtime: &mut Runtime,
    value: &Value,
    at: Span,
    is_label: impl Fn(&MapState, &str) -> bool,
) -> Fallible<Vec<Str>> {
    let mut context = runtime.context(at);
    if let Value::List(_) | Value::Table(_) = value {
        let items = context.items(value)?;
        context.reserve(items.bytes().saturating_mul(8))?;
        return items.iter().map(|item| context.label(&item)).collect();
    }
    let text = context.label(value)?;
    if let Value::Int(_) = value {
        return Ok(vec![text]);
    }
    context.reserve(text.bytes().len() * size_of::<Str>())?;
    let mut labels = Vec::new();
    for word in text.as_str().split_whitespace() {
        if is_label(&runtime.state.map, word) {
            labels.push(text.substring(word));
        } else {
            labels.extend(graphemes(word).map(|label| text.substring(label)));
        }
    }
    Ok(labels)
}

/// The labels that `value` lists, for `walls` and `find_all`.
pub(crate) fn label_set(runtime: &mut Runtime, value: &Value, at: Span) -> Fallible<Vec<Str>> {
    let Value::Str(text) = value else {
        return labels_in(runtime, value, at, is_on_map);
    };
    let max_bytes = 2 * text.bytes().len() * size_of::<Str>();
    runtime.context(at).reserve(max_bytes)?;
    let mut labels = Vec::new();
    for word in text.as_str().split_whitespace() {
        // A word that is not on the map may still be assigned to a cell later.
        labels.push(text.substring(word));
        if graphemes(word).nth(1).is_none()
            || is_on_map(&runtime.state.map, word)
            || find(runtime, word, at)?.is_some()
        {
            continue;
        }
        if is_ambiguous(runtime, word) {
            let spaced = graphemes(word).collect::<Vec<_>>().join(" ");
            let problem = problem::word_or_characters(at, quote(word), quote(&spaced));
            return Err(problem.caused_by(text.substring(word).span()));
        }
        labels.extend(graphemes(word).map(|label| text.substring(label)));
    }
    Ok(labels)
}

fn is_on_map(map: &MapState, text: &str) -> bool {
    let labels = map.labels();
    labels.lookalikes(text).any(|label| labels.count(label) > 0)
}

/// Whether `word`, which is not on the map, could mean either one missing label or several that are
/// present. On a map with one character for each cell it can only mean several.
fn is_ambiguous(runtime: &Runtime, word: &str) -> bool {
    let map = &runtime.state.map;
    if !graphemes(word).any(|it| is_on_map(map, it)) {
        return false;
    }
    let labels = map.labels();
    let is_long = |(label, _)| graphemes(labels.text(label)).nth(1).is_some();
    let unsigned = word.strip_prefix('-').unwrap_or(word);
    let is_word_or_number = unsigned.chars().all(char::is_alphanumeric);
    labels.all().any(is_long) || is_word_or_number && runtime.state.selection.source.has_words()
}

/// Resolves a cell, a list of cells or labels, or a string of labels.
pub(crate) fn resolve_cells(
    runtime: &mut Runtime,
    value: &Value,
    purpose: &str,
    at: Span,
) -> Fallible<Vec<CellId>> {
    let names: Vec<Value> = match value {
        Value::List(_) | Value::Table(_) => {
            let items = runtime.context(at).items(value)?;
            runtime
                .context(at)
                .reserve(items.bytes().saturating_mul(4))?;
            items.iter().collect()
        }
        Value::Str(text) if find(runtime, text.as_str(), at)?.is_none() => {
            let labels = labels_in(runtime, value, at, |map, word| {
                map.labels().lookalikes(word).next().is_some()
            })?;
            labels.into_iter().map(Value::Str).collect()
        }
        single => vec![single.clone()],
    };
    let cell = |name| resolve_cell(runtime, name, purpose, at);
    names.iter().map(cell).collect()
}

/// The side of `cell` that a side number, a compass name or an arrow refers to.
pub(crate) fn direction(
    runtime: &mut Runtime,
    value: &Value,
    cell: CellId,
    at: Span,
) -> Fallible<Side> {
    let map = &runtime.state.map;
    let sides = map.sides(cell);
    let name = match value {
        &Value::Int(side) if (0..sides.into()).contains(&side) => return Ok(Side(side as u32)),
        Value::Int(side) => return Err(problem::no_such_side(at, side, sides - 1)),
        Value::Str(name) => name,
        other => return Err(runtime.context(at).mismatch(other, TypeSet::INT_OR_STRING)),
    };
    let point = compass_point(name.bytes());
    if let Some(side) = point.and_then(|point| map.geometry.uniform_side_towards(point)) {
        return Ok(side);
    }
    let suggestion = || map.geometry.side_towards(cell, point?);
    // A world that is written in Rust may have any names for its sides.
    let called = map.topology().side_named(cell, name.as_str());
    if let Some(side) = called.or_else(suggestion) {
        return Ok(side);
    }
    let heading = |side| map.topology().heading(cell, Side(side));
    let names: Vec<_> = (0..sides).filter_map(heading).collect();
    let suggestion = match point {
        Some(_) => None,
        None => closest(name.as_str(), names.iter().copied()),
    };
    let listed: String = names.iter().map(|name| format!("{name}, ")).collect();
    let or = if names.is_empty() { "" } else { "or " };
    let choices = format!("{listed}{or}a side from 0 to {}", sides - 1);
    let problem = check::problem::unknown_direction(at, quote(name.as_str()), choices);
    Err(problem
        .suggest(name.span(), suggestion)
        .caused_by(name.span()))
}

/// Like [`direction`], but on a square it also accepts diagonals.
#[inline(always)]
pub(super) fn ray_direction(
    runtime: &mut Runtime,
    value: &Value,
    cell: CellId,
    at: Span,
) -> Fallible<RayDirection> {
    let geometry = &runtime.state.map.geometry;
    if let Value::Str(name) = value
        && let Some(point) = compass_point(name.bytes())
    {
        if point % 2 == 1
            && let Some(sides) = geometry.square_sides(cell)
        {
            return Ok(RayDirection::Diagonal(sides[point / 2]));
        }
        if let Some(side) = geometry.uniform_side_towards(point) {
            return Ok(RayDirection::Across(side));
        }
    }
    direction(runtime, value, cell, at).map(RayDirection::Across)
}

/// The pose of a walker that starts on `cell`, which must be open.
pub(crate) fn start_pose(map: &MapState, cell: CellId, side: Side, at: Span) -> Fallible<Pose> {
    if map.is_wall(cell) {
        return Err(problem::start_in_wall(at, map.describe(cell, quote)));
    }
    Ok(map.pose(cell, Side(side.0 % map.sides(cell))))
}

/// Rejects a move from inside a wall, where the walker stands if the map has no open cell.
pub(crate) fn check_not_walled_in(runtime: &Runtime, cell: CellId, at: Span) -> Fallible {
    let selection = &runtime.state.selection;
    if selection.is_all_walls && runtime.state.map.is_wall(cell) {
        return Err(problem::no_open_cell(at, &selection.name));
    }
    Ok(())
}

/// The pose that `walk from … facing …` starts with.
pub(crate) fn walk_start_pose(
    runtime: &mut Runtime,
    from: Option<(Value, Span)>,
    facing: Option<(Value, Span)>,
) -> Fallible<Pose> {
    let mut pose = runtime.state.selection.start;
    if let Some((value, at)) = from {
        let cell = resolve_cell(runtime, &value, "start on", at)?;
        pose = start_pose(&runtime.state.map, cell, pose.side, at)?;
    }
    if let Some((value, at)) = facing {
        pose.side = direction(runtime, &value, pose.cell, at)?;
    }
    Ok(pose)
}

/// Only this many failed lookups are remembered for warnings.
const MAX_FAILED_LOOKUPS: usize = 64;

/// Calls a world function that has no side effects.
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
            let (x, y) = (number(0), number(1));
            let tile = tile_number(runtime, arguments.get(2).map_or(0, Value::int), at)?;
            point(runtime, Place { x, y, tile }).unwrap_or_else(|| failed_lookup(runtime, None, at))
        }
        WorldFunction::Find => {
            let label = runtime.context(at).label(&arguments[0])?;
            match find(runtime, label.as_str(), at)? {
                Some(first) => runtime.cell(first),
                None => failed_lookup(runtime, Some(label), at),
            }
        }
        WorldFunction::Next => next(runtime, Cell(number(0)), &arguments[1], at)?,
        WorldFunction::Reflect
        | WorldFunction::Swap
        | WorldFunction::Walker
        | WorldFunction::Random
        | WorldFunction::Shuffle => Cell::VOID,
    };
    Ok(Value::Cell(cell))
}

pub(crate) fn cell_at(runtime: &Runtime, place: RowCol) -> Cell {
    let id = runtime.state.map.topology_mut().at_row_col(place);
    id.map_or(Cell::OFF_THE_MAP, |id| runtime.cell(id))
}

/// Checks that a period has a tile with this number.
fn tile_number(runtime: &Runtime, tile: i64, at: Span) -> Fallible<u32> {
    let tiles = runtime
        .state
        .map
        .topology()
        .tiling()
        .map_or(1, Tiling::tiles);
    let valid = u32::try_from(tile).ok().filter(|&tile| tile < tiles);
    valid.ok_or_else(|| problem::no_such_tile(at, tile, plural(tiles as usize, "tile")))
}

/// The cell at these coordinates, or nowhere. Returns `None` if the script probably meant `y` as a
/// row: `y` increases northwards, but rows increase southwards.
fn point(runtime: &Runtime, place @ Place { x, y, .. }: Place) -> Option<Cell> {
    let mut topology = runtime.state.map.topology_mut();
    match topology.at_place(place) {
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
