//! Builds the board and its labels from the settings that define the cells.

use super::map::{self, Blanks, too_many_cells};
use super::setting::EvaluatedSetting;
use super::{maze, nodes};
use crate::check::definition::Setting;
use crate::eval::builtins::cells::label_set;
use crate::eval::problem;
use crate::eval::runtime::{BlankGrid, MapSource, Runtime};
use crate::report::diagnostic::{Fallible, Problem, plural, with_separators};
use crate::report::source::Span;
use crate::report::text::graphemes;
use crate::value::{Str, Value};
use crate::walker::MapState;
use crate::world::{
    Board, Curvature, Edge, Labels, MAX_COORDINATE, MAX_ORDER, NetError, Patch, Point, Regular,
    Tiling, TilingError, Topology,
};
use std::cell::RefCell;
use std::rc::Rc;

pub(super) type SharedBoard = Rc<RefCell<Board>>;

/// Comparing this many pairs of sides in a tiling is one unit of work.
const COMPARISONS_PER_WORK_UNIT: usize = 64;

/// The board that these settings describe, without seams or walls.
pub(super) fn shape(
    runtime: &mut Runtime,
    settings: &[EvaluatedSetting],
) -> Fallible<(SharedBoard, MapState, MapSource)> {
    let (board, labels, drawing) = board(runtime, settings)?;
    let board = Rc::new(RefCell::new(board));
    Ok((board.clone(), MapState::new(board, labels), drawing))
}

fn board(
    runtime: &mut Runtime,
    settings: &[EvaluatedSetting],
) -> Fallible<(Board, Labels, MapSource)> {
    let (edge, edge_at) = settings
        .iter()
        .find_map(|item| Some((item.setting.edge()?, item.span)))
        .unwrap_or_default();
    let needs_edge = matches!(edge, Edge::Wrap | Edge::Cube);
    let find = |setting| settings.iter().find(|item| item.setting == setting);
    // With `maze`, `size` only gives the number of cells.
    let shape =
        find(Setting::Maze).or_else(|| settings.iter().find(|item| item.setting.is_shape()));
    let unlabelled = |board| Ok((board, Labels::default(), MapSource::None));
    let of_patch =
        |patch| Board::from_patch(patch).map_err(|error| cube_error(&error, edge_at, shape));
    let tiling = match find(Setting::Regular) {
        None => tiling(runtime, settings)?,
        Some(regular) => {
            let p = regular_number(&regular.values[0], "sides")?;
            let q = regular_number(&regular.values[1], "cells at a corner")?;
            if Curvature::of(p, q) == Curvature::Flat {
                Tiling::regular(p).map_err(|_| problem::complex_tiling(regular.span))?
            } else if let Some(shape) = shape {
                return Err(problem::no_rows(shape.span, p, q, shape.setting.keyword())
                    .with_label(regular.span, "this world"));
            } else if needs_edge {
                return Err(problem::no_edge_to_join(edge_at, "this regular world"));
            } else {
                return unlabelled(Board::from_regular(Regular::new(p, q)));
            }
        }
    };
    if let (Some(tile), None) = (find(Setting::Tile), find(Setting::Period)) {
        let problem = match (shape, edge) {
            (Some(shape), _) => {
                problem::needs_period(shape.span, format_args!("`{}`", shape.setting.keyword()))
            }
            (None, Edge::Open | Edge::Wrap | Edge::Cube) => {
                problem::needs_period(edge_at, "this `edge`")
            }
            (None, Edge::Fall | Edge::Block) => {
                let patch = Patch::rectangle(tiling, 1, 1, edge);
                return unlabelled(of_patch(patch.ok_or_else(|| too_many_cells(tile.span))?)?);
            }
        };
        return Err(problem.with_label(tile.span.prefix(4), "these tiles do not repeat"));
    }
    let blanks = blanks(runtime, settings, shape)?;
    match shape.map(|item| (item.setting, item)) {
        Some((Setting::Map, item)) => {
            let (patch, labels, map) = map::map(runtime, &item.values[0], &blanks, tiling, edge)?;
            Ok((of_patch(patch)?, labels, MapSource::Map(map)))
        }
        Some((Setting::Size, item)) => {
            let [width, height] = [0, 1].map(|index| item.values[index].0.int() as usize);
            let source = match tiling.is_squares() || tiling.is_hexagons() {
                true => MapSource::Blank(BlankGrid {
                    setting: item.span,
                    width,
                    height,
                    is_hexagons: tiling.is_hexagons(),
                }),
                false => MapSource::None,
            };
            let board = of_patch(rectangle(runtime, item, tiling, edge)?)?;
            Ok((board, Labels::default(), source))
        }
        Some((Setting::Maze, _)) if edge == Edge::Cube => {
            Err(cube_error(&NetError::NotSquares, edge_at, shape))
        }
        Some((Setting::Maze, item)) => {
            let size = find(Setting::Size);
            maze::maze(
                runtime,
                &item.values[0],
                size,
                blanks.floor(),
                &tiling,
                edge,
            )
        }
        Some(_) => {
            let (graph, labels) = nodes::graph(runtime, settings)?;
            Ok((Board::from_graph(graph), labels, MapSource::None))
        }
        None if needs_edge => Err(problem::no_edge_to_join(edge_at, "an infinite world")),
        None => unlabelled(of_patch(Patch::infinite(tiling, edge))?),
    }
}

/// How blanks are treated. `floor` takes precedence, because it leaves no gap for `rectangle` to
/// reject.
fn blanks(
    runtime: &mut Runtime,
    settings: &[EvaluatedSetting],
    shape: Option<&EvaluatedSetting>,
) -> Fallible<Blanks> {
    let find = |setting| settings.iter().find(|item| item.setting == setting);
    let Some(floor) = find(Setting::Floor) else {
        let rectangle = find(Setting::Rectangle);
        return Ok(rectangle.map_or(Blanks::Holes, |item| Blanks::Rejected(item.span)));
    };
    if let Some(shape) = shape
        && shape.owner == floor.owner
        && !matches!(shape.setting, Setting::Map | Setting::Maze)
    {
        runtime.warn(problem::floor_without_map(
            floor.span,
            shape.setting.keyword(),
        ))?;
    }
    let (label, at) = &floor.values[0];
    Ok(Blanks::Floor(runtime.context(*at).label(label)?))
}

/// Checks one of the two numbers of `regular p, q`.
fn regular_number((value, at): &(Value, Span), what: &str) -> Fallible<u32> {
    match value.int() {
        regular_number @ 3..=MAX_ORDER => Ok(regular_number as u32),
        regular_number => Err(problem::invalid_regular(
            *at,
            what,
            regular_number,
            MAX_ORDER,
        )),
    }
}

fn rectangle(
    runtime: &mut Runtime,
    size: &EvaluatedSetting,
    tiling: Tiling,
    edge: Edge,
) -> Fallible<Patch> {
    let (width, height) = (size.values[0].0.int(), size.values[1].0.int());
    if width < 1 || height < 1 {
        return Err(problem::empty_size(size.span, width, height));
    }
    let patch = Patch::rectangle(tiling, width as u64, height as u64, edge)
        .ok_or_else(|| too_many_cells(size.span))?;
    // Only the edge of the rectangle takes time to build.
    runtime
        .context(size.span)
        .charge_scan((width + height) as usize * 16)?;
    Ok(patch)
}

fn cube_error(error: &NetError, edge: Span, shape: Option<&EvaluatedSetting>) -> Problem {
    let why = match *error {
        NetError::NotSquares if shape.is_some_and(|shape| shape.setting == Setting::Maze) => {
            "a maze is one rectangle".to_owned()
        }
        NetError::NotSquares => "its cells are not squares".to_owned(),
        NetError::WrongCellCount(cells) => {
            format!("{} cannot form six equal squares", plural(cells, "cell"))
        }
        NetError::Incomplete(size, at) => format!(
            "the {size} by {size} face at row {}, column {} is incomplete",
            at.row, at.col
        ),
        NetError::Disconnected(at) => format!(
            "the face at row {}, column {} is not joined to the first",
            at.row, at.col
        ),
        NetError::Overlapping(at) => format!(
            "the face at row {}, column {} folds onto another",
            at.row, at.col
        ),
    };
    let problem = problem::not_a_cube_net(edge, why);
    match shape {
        Some(shape) => problem.with_label(shape.span.prefix(4), "this map"),
        None => problem,
    }
}

fn point(runtime: &mut Runtime, value: &Value, at: Span) -> Fallible<Point> {
    if let Value::List(pair) = value
        && pair.len() == 2
        && let (Value::Int(x), Value::Int(y)) = (pair.at(0), pair.at(1))
        && x.unsigned_abs().max(y.unsigned_abs()) <= MAX_COORDINATE as u64
    {
        return Ok([x, y]);
    }
    let (found, max) = (runtime.context(at).describe(value), MAX_COORDINATE as u64);
    Err(problem::invalid_point(at, found, with_separators(max)))
}

fn tiling(runtime: &mut Runtime, settings: &[EvaluatedSetting]) -> Fallible<Tiling> {
    let mut polygons = Vec::new();
    let mut tiles = Vec::new();
    let mut periods = None;
    for item in settings {
        match (item.setting, &item.values[..]) {
            (Setting::Tile, [(corners, at)]) => {
                let corners = runtime.context(*at).items(corners)?;
                runtime.context(*at).reserve(corners.bytes())?;
                let points = corners.iter().map(|corner| point(runtime, &corner, *at));
                polygons.push(points.collect::<Fallible<_>>()?);
                tiles.push(*at);
            }
            (Setting::Period, [a, b]) => {
                let shifts = [point(runtime, &a.0, a.1)?, point(runtime, &b.0, b.1)?];
                periods = Some((shifts, item.span));
            }
            _ => {}
        }
    }
    let (periods, at) = match (tiles.first(), periods) {
        (None, None) => return Tiling::regular(4).map_err(|_| problem::complex_tiling(None)),
        (Some(_), Some((periods, at))) => (Some(periods), at),
        (Some(&at), None) => (None, at),
        (None, Some((_, at))) => return Err(problem::period_without_tiles(at)),
    };
    let mut charged = Ok(());
    let tiling = Tiling::new(polygons, periods, &mut |comparisons| {
        charged = runtime.charge((comparisons / COMPARISONS_PER_WORK_UNIT) as u64, at);
        charged.is_ok()
    });
    charged?;
    tiling.map_err(|error| match error {
        TilingError::NotAPolygon(tile) => problem::not_a_polygon(tiles[tile]),
        TilingError::ParallelPeriods => problem::parallel_periods(at),
        TilingError::Overlap(a, b) if a == b => problem::overlap(tiles[a], "its own copy")
            .with_label(at, "the copies are shifted by these"),
        TilingError::Overlap(a, b) => {
            let other = periods.map_or("this one", |_| "this one, or a copy of it");
            problem::overlap(tiles[b], "another").with_label(tiles[a], other)
        }
        TilingError::CornerOnSide(tile, [x, y]) => problem::corner_on_side(tiles[tile], x, y),
        TilingError::TooComplex => problem::complex_tiling(at),
    })
}

/// Applies `labels` or `walls` to the current map, which must be that of `board`.
pub(super) fn label_cells(
    runtime: &mut Runtime,
    item: &EvaluatedSetting,
    board: &SharedBoard,
) -> Fallible {
    let (value, at) = &item.values[0];
    if item.setting == Setting::Walls {
        let solid = label_set(runtime, value, *at)?;
        let map = &mut runtime.state.map;
        map.make_solid(solid.iter().map(Str::as_str));
        return Ok(());
    }
    let cells = board.borrow().map_id_count();
    if cells == 0 || !runtime.state.map.labels().is_empty() {
        let why = if cells == 0 {
            "the world is infinite"
        } else {
            "its cells already have labels"
        };
        return Err(problem::misplaced_labels(item.span, why));
    }
    let mut context = runtime.context(*at);
    let texts: Vec<Str> = match value {
        Value::Str(text) => {
            context.reserve(text.bytes().len() * size_of::<Str>())?;
            graphemes(text.as_str())
                .filter(|label| !label.trim().is_empty())
                .map(|label| text.substring(label))
                .collect()
        }
        list => {
            let items = context.items(list)?;
            context.reserve(items.bytes())?;
            items
                .iter()
                .map(|item| context.label(&item))
                .collect::<Fallible<_>>()?
        }
    };
    if texts.len() != cells {
        let (labels, cells) = (plural(texts.len(), "label"), plural(cells, "cell"));
        return Err(problem::label_count(*at, labels, cells).caused_by(value.origin()));
    }
    let mut labels = Labels::default();
    texts.iter().for_each(|text| labels.push(text.as_str()));
    runtime.state.map = MapState::new(board.clone(), labels);
    Ok(())
}
