//! The settings `map` and `maze`: cells as they are drawn.

use super::doubts;
use crate::eval::problem;
use crate::eval::runtime::{Drawing, Runtime, rows};
use crate::report::diagnostic::{Fallible, Problem, grouped};
use crate::report::source::Span;
use crate::report::text::graphemes;
use crate::value::{Context, Kinds, Text, Value};
use crate::world::{
    Board, Edge, Labels, MOST_CELLS, MapBuilder, MapFlaw, Maze, MazeFlaw, Patch, RowLayout, Tiling,
};

pub(super) fn too_many_cells(at: Span) -> Problem {
    problem::too_many_cells(at, grouped(MOST_CELLS as u64))
}

/// The characters of a row as a reader sees them.
fn characters(row: &Text) -> Box<dyn Iterator<Item = &str> + '_> {
    if row.bytes().is_ascii() {
        Box::new(row.as_str().split_inclusive(|_| true))
    } else {
        Box::new(graphemes(row.as_str()))
    }
}

fn add(builder: &mut MapBuilder, [row, col]: [usize; 2], label: &Text, at: Span) -> Fallible {
    builder
        .add(row, col, label.as_str())
        .map_err(|flaw| match flaw {
            MapFlaw::TooLarge => too_many_cells(at),
            MapFlaw::OffGrid => problem::off_grid(at).caused_by(label.span()),
        })
}

pub(super) fn map(
    runtime: &mut Runtime,
    (map, at): &(Value, Span),
    mut tiling: Tiling,
    edge: Edge,
) -> Fallible<(Patch, Labels, Drawing)> {
    let at = *at;
    if !tiling.is_squares() && !tiling.is_hexagons() {
        runtime.warn(problem::map_is_squares(at))?;
        tiling = Tiling::regular(4).map_err(|_| problem::intricate_tiling(at))?;
    }
    let mut builder = MapBuilder::new(match rows(map).next() {
        _ if tiling.is_squares() => RowLayout::Direct,
        Some(Value::List(_)) => RowLayout::Staggered,
        _ => RowLayout::Spaced(0),
    });
    for (row, value) in rows(map).enumerate() {
        let mut site = runtime.site(at);
        match &value {
            Value::Text(text) => {
                site.scan(text.bytes().len() * 64)?;
                if !builder.add_plain_row(row, text.bytes()) && !text.as_str().trim().is_empty() {
                    for (col, label) in characters(text)
                        .enumerate()
                        .filter(|(_, label)| *label != " ")
                    {
                        let label = text.part(label);
                        doubts::check_character(&label, at)?;
                        if !label.as_str().starts_with(char::is_whitespace) {
                            add(&mut builder, [row, col], &label, at)?;
                        }
                    }
                }
            }
            Value::List(items) if items.len() > MOST_CELLS as u64 => {
                return Err(too_many_cells(at));
            }
            Value::List(items) => {
                site.reserve(items.bytes() * 4)?;
                for (col, item) in items.iter().enumerate() {
                    let label = site.label(&item)?;
                    if !label.as_str().trim().is_empty() {
                        add(&mut builder, [row, col], &label, at)?;
                    }
                }
            }
            other => return Err(site.mismatch(other, Kinds::SEQUENCE)),
        }
        runtime.make_room(builder.bytes(), 0, at)?;
    }
    if builder.is_empty() {
        return Err(problem::empty_map(at));
    }
    let (patch, labels) = builder.finish(tiling, edge);
    Ok((patch, labels, Drawing::Map(map.clone(), at)))
}

pub(super) fn maze(
    runtime: &mut Runtime,
    (drawing, at): &(Value, Span),
    tiling: &Tiling,
    edge: Edge,
) -> Fallible<(Board, Labels, Drawing)> {
    let at = *at;
    if !tiling.is_squares() {
        runtime.warn(problem::map_is_squares(at))?;
    }
    let mut texts: Vec<Text> = Vec::new();
    let mut bytes = 0_usize;
    for row in rows(drawing) {
        let Value::Text(row) = row else {
            return Err(runtime.site(at).mismatch(&row, Kinds::TEXT));
        };
        // A short row is read as far as the top one.
        let top = texts.first().map_or(0, |top| top.bytes().len());
        let columns = row.bytes().len().max(top) + 1;
        bytes += columns * 32;
        runtime.site(at).scan(columns * 64)?;
        runtime.make_room(bytes, 0, at)?;
        texts.push(row);
    }
    let is_blank = |row: &mut Text| row.as_str().trim().is_empty();
    while texts.pop_if(is_blank).is_some() {}
    if texts.is_empty() {
        return Err(problem::empty_map(at));
    }
    let signs: Vec<Vec<&str>> = texts.iter().map(|row| characters(row).collect()).collect();
    for (text, row) in texts.iter().zip(&signs) {
        row.iter()
            .try_for_each(|sign| doubts::check_character(&text.part(sign), at))?;
    }
    let span_at = |row: usize, col: usize| {
        let end = &texts[row].as_str()[texts[row].bytes().len()..];
        texts[row].part(signs[row].get(col).unwrap_or(&end)).span()
    };
    let maze = Maze::read(&signs)
        .map_err(|(flaw, row, col)| misdrawn(flaw, at).caused_by(span_at(row, col)))?;

    let squares = Tiling::regular(4).map_err(|_| problem::intricate_tiling(at))?;
    let patch = Patch::rectangle(squares, maze.width.into(), maze.height.into(), edge)
        .ok_or_else(|| too_many_cells(at))?;
    let mut board = Board::of_patch(patch).map_err(|_| problem::no_rim(at, "this maze"))?;
    maze.walls.iter().for_each(|&side| board.wall(side));
    let mut labels = Labels::default();
    maze.labels.iter().for_each(|label| labels.push(label));
    let spans = maze.drawn_at.iter().map(|&(row, col)| span_at(row, col));
    Ok((board, labels, Drawing::Maze(spans.collect())))
}

fn misdrawn(flaw: MazeFlaw, at: Span) -> Problem {
    const POSTS: &str = "rows of posts and rows of cells take turns, with the posts in the columns that the top row has them in";
    let (what, label, help) = match flaw {
        MazeFlaw::NoCells => (
            "its top row has no two posts with a cell between them",
            "the first post",
            "begin with a row such as `+--+--+` or `o---o---o`; for solid walls, write `map` and `walls \"#\"`",
        ),
        MazeFlaw::MissingPost => ("a post is missing", "expected a post", POSTS),
        MazeFlaw::StrayPost => (
            "a post stands between two others",
            "no place for a post",
            POSTS,
        ),
        MazeFlaw::StrayWall => (
            "a wall stands inside a cell",
            "not under a post",
            "put each `|` in a column of posts",
        ),
        MazeFlaw::Outside => (
            "something stands beside it",
            "outside the posts",
            "each row begins and ends where the top row does",
        ),
        MazeFlaw::NoBottom => ("it has no bottom row of posts", "the last row", POSTS),
    };
    problem::misdrawn_maze(at, what, label, help)
}
