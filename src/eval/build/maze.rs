//! Builds the cells and thin walls for a `maze` setting. `world::maze` parses the drawing.

use super::map::{characters, check_character, too_many_cells};
use super::setting::EvaluatedSetting;
use crate::eval::problem;
use crate::eval::runtime::{MapSource, MapText, Runtime};
use crate::report::diagnostic::{Fallible, Problem};
use crate::report::source::Span;
use crate::report::text::quote;
use crate::value::{Environment, Str, TypeSet, Value};
use crate::world::{Board, Edge, Labels, Maze, MazeError, Patch, Snippet, Tiling};

/// Builds a maze. A blank cell is labelled `floor`, or `.` by default. `size` gives the number of
/// cells.
pub(super) fn maze(
    runtime: &mut Runtime,
    (drawing, at): &(Value, Span),
    size: Option<&EvaluatedSetting>,
    floor: Option<&Str>,
    tiling: &Tiling,
    edge: Edge,
) -> Fallible<(Board, Labels, MapSource)> {
    let at = *at;
    if tiling.is_hexagons() && size.is_none() {
        return Err(problem::hexagons_as_maze(at, "in a world of hexagons"));
    }
    if !tiling.is_squares() {
        runtime.warn(problem::map_is_squares(at))?;
    }
    let texts = lines(runtime, drawing, at)?;
    let lines: Vec<&str> = texts.iter().map(Str::as_str).collect();
    let span_of = |snippet: Snippet| texts[snippet.row].substring(snippet.text).span();
    let wanted = size.map(|size| [0, 1].map(|index| size.values[index].0.int()));
    let maze = Maze::read(&lines, wanted).map_err(|(error, snippet)| {
        let problem = explain(error, snippet.text, at).caused_by(span_of(snippet));
        match (error, size) {
            (MazeError::WrongSize { .. }, Some(size)) => problem.with_label(size.span, "this size"),
            _ => problem,
        }
    })?;

    let squares = Tiling::regular(4).map_err(|_| problem::complex_tiling(at))?;
    let patch = Patch::rectangle(squares, maze.width.into(), maze.height.into(), edge)
        .ok_or_else(|| too_many_cells(at))?;
    let mut board =
        Board::from_patch(patch).map_err(|_| problem::no_edge_to_join(at, "this maze"))?;
    maze.walls
        .iter()
        .for_each(|&side| board.add_thin_wall(side));
    let mut labels = Labels::default();
    let (floor, mut context) = (floor.map_or(".", Str::as_str), runtime.context(at));
    context.charge_scan(floor.len().saturating_mul(maze.labels.len()))?;
    for label in &maze.labels {
        labels.push(if label.is_empty() { floor } else { label });
    }
    let spans = maze.drawn_at.iter().map(|&snippet| span_of(snippet?));
    Ok((board, labels, MapSource::Maze(spans.collect())))
}

/// The lines of a drawing, without leading and trailing blank ones.
fn lines(runtime: &mut Runtime, drawing: &Value, at: Span) -> Fallible<Vec<Str>> {
    let mut lines: Vec<Str> = Vec::new();
    let (mut widest, mut charged) = (0, 0);
    for row in MapText::new(drawing, at, false).rows() {
        let Value::Str(line) = row else {
            return Err(runtime.context(at).mismatch(&row, TypeSet::STRING));
        };
        // Parsing a short line costs as much as parsing the longest.
        widest = widest.max(line.bytes().len() + 1);
        let area = widest.saturating_mul(lines.len() + 1);
        runtime
            .context(at)
            .charge_scan((area - charged).saturating_mul(64))?;
        runtime.check_memory(area.saturating_mul(32), 0, at)?;
        charged = area;
        if let Some(tab) = line.as_str().matches('\t').next() {
            return Err(problem::tab_in_maze(at).caused_by(line.substring(tab).span()));
        }
        characters(&line).try_for_each(|glyph| check_character(&line.substring(glyph), at))?;
        lines.push(line);
    }
    let is_blank = |line: &mut Str| line.as_str().trim().is_empty();
    while lines.pop_if(is_blank).is_some() {}
    if lines.is_empty() {
        return Err(problem::empty_map(at));
    }
    Ok(lines)
}

/// Converts a maze error to a diagnostic. `glyph` is what is drawn at its position.
fn explain(error: MazeError, glyph: &str, at: Span) -> Problem {
    const COLUMNS: &str = "posts and vertical walls must be in evenly spaced columns";
    let pair = |[width, height]: [usize; 2]| format!("{width}, {height}");
    let (what, label, help) = match error {
        MazeError::GlyphAsWall => return problem::glyph_as_wall(at, quote(glyph.trim())),
        MazeError::TwoMazes => return problem::two_mazes(at),
        MazeError::Slanted => return problem::hexagons_as_maze(at, "a slanted wall"),
        MazeError::MapInFrame => return problem::map_in_frame(at),
        MazeError::TooFewPosts { coarse, fine } => {
            return problem::too_few_posts(at, pair(coarse), pair(fine));
        }
        MazeError::WrongSize {
            wanted: [width, height],
            drawn,
        } => {
            return problem::maze_size_mismatch(at, width, height, pair(drawn));
        }
        MazeError::NoCells => (
            "its top row has no two posts with a cell between them",
            "the top row",
            "start with a row such as `+--+--+`, `┌──┬──┐` or ` _ _`; for solid walls, write \
             `map` and `walls \"#\"`",
        ),
        MazeError::MissingPost => (
            "a corner is missing",
            "expected a post",
            "the top and bottom rows must be as wide as the others",
        ),
        MazeError::MisalignedPost => ("a post is in the wrong column", "misaligned post", COLUMNS),
        MazeError::MisalignedWall => ("a wall is inside a cell", "not under a post", COLUMNS),
        MazeError::MisalignedRow => (
            "its cells differ in height",
            "misaligned row of posts",
            "put the same number of rows between all rows of posts",
        ),
        MazeError::LooseWall => (
            "a wall does not connect to the next character",
            "a loose end",
            "where walls meet, use the character that joins them all, such as `┬`",
        ),
        MazeError::Outside => (
            "there is text beside it",
            "outside the posts",
            "each row must start and end where the top row does",
        ),
        MazeError::NoBottom => (
            "it has no bottom row of posts",
            "the last row",
            "end with the bottom wall, and remove anything below it",
        ),
    };
    problem::malformed_maze(at, what, label, help)
}
