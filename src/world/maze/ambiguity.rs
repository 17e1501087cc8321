//! Rejects a drawing that can be parsed as one maze of squares, but is probably something else.
//! These checks are skipped if the script gives the maze's `size`.

use super::drawing::TextPos;
use super::lattice::{Lattice, finest_column_pitch, is_redundant_post};
use super::legend::{Arms, Legend};
use super::{MazeError, MazeResult};
use unicode_width::UnicodeWidthStr;

const RISING: [&str; 3] = ["/", "╱", "／"];
const FALLING: [&str; 3] = ["\\", "╲", "＼"];

/// The checks that need no lattice. They run first, because they can explain why no lattice fits.
pub(super) fn check_drawing(legend: &Legend) -> MazeResult {
    let error = slanted_wall(legend).map(|square| (MazeError::Slanted, square));
    let error = error.or_else(|| Some((MazeError::TwoMazes, second_maze(legend)?)));
    error.map_or(Ok(()), Err)
}

pub(super) fn check_lattice(legend: &Legend, lattice: &Lattice) -> MazeResult {
    if let Some(square) = framed_map(legend, lattice) {
        return Err((MazeError::MapInFrame, square));
    }
    let Some(finer) = likelier_lattice(legend, lattice) else {
        return Ok(());
    };
    let (coarse, fine) = (lattice.size(), finer.size());
    let corner = TextPos {
        row: 0,
        col: lattice.columns.first,
    };
    Err((MazeError::TooFewPosts { coarse, fine }, corner))
}

/// The positions of the first and last glyphs of a row.
fn ends(legend: &Legend, row: usize) -> Option<[TextPos; 2]> {
    let mut drawn = legend.drawing.drawn_in(row);
    Some([drawn.clone().next()?, drawn.next_back()?])
}

/// Finds a slash in the outer wall. A slash inside a cell is a label, and one at a corner is a
/// post.
fn slanted_wall(legend: &Legend) -> Option<TextPos> {
    let paper = legend.drawing;
    let is = |glyphs: [&str; 3], square| glyphs.contains(&paper.glyph(square));
    let is_slash = |&square: &TextPos| is(RISING, square) || is(FALLING, square);
    let [west, east] = ends(legend, 0)?;
    let top = paper.drawn_in(0).filter(|&it| it != west && it != east);
    let sides = (1..paper.height() - 1).filter_map(|row| ends(legend, row));
    let sides = sides
        .flatten()
        .filter(|it| it.col <= west.col || it.col >= east.col);
    let slashes = top.chain(sides).filter(is_slash);
    let leans = |glyphs| slashes.clone().any(|square| is(glyphs, square));
    slashes
        .clone()
        .next()
        .filter(|_| leans(RISING) && leans(FALLING))
}

/// Finds a top wall that starts below a bottom wall, either after a blank line or corner to corner.
fn second_maze(legend: &Legend) -> Option<TextPos> {
    let rows = (0..legend.drawing.height()).filter_map(|row| ends(legend, row));
    let rows: Vec<[TextPos; 2]> = rows.collect();
    let has_corners = |[west, east]: [TextPos; 2], upright| {
        legend.arms(west) == upright | Arms::RIGHT && legend.arms(east) == upright | Arms::LEFT
    };
    // Each maze takes at least two rows.
    rows.windows(4).find_map(|window| {
        let (bottom, top) = (window[1], window[2]);
        let is_apart = bottom[0].row + 1 < top[0].row;
        (is_apart || has_corners(bottom, Arms::UP) && has_corners(top, Arms::DOWN))
            .then_some(top[0])
    })
}

/// The positions that contain label text, in reading order.
fn labels(legend: &Legend, lattice: &Lattice) -> Vec<TextPos> {
    let is_floor = |square| lattice.has_underscores && legend.arms(square) == Arms::HORIZONTAL;
    let drawn = legend.drawing.all_drawn();
    drawn
        .filter(|&square| lattice.is_inside_cell(square) && !is_floor(square))
        .collect()
}

/// If the maze has one cell whose label is more than one glyph or word, returns the start of that
/// label. Such a drawing is probably a map in a frame.
fn framed_map(legend: &Legend, lattice: &Lattice) -> Option<TextPos> {
    if lattice.size() != [1, 1] {
        return None;
    }
    let label = labels(legend, lattice);
    let is_letter = |square| {
        legend
            .drawing
            .glyph(square)
            .starts_with(char::is_alphanumeric)
    };
    let continues_word = |pair: &[TextPos]| {
        let width = legend.drawing.glyph(pair[0]).width().max(1);
        pair[0].row == pair[1].row && pair[1].col - pair[0].col <= width && is_letter(pair[1])
    };
    let is_word = label.windows(2).all(continues_word);
    label.first().copied().filter(|_| !is_word)
}

/// Looks for a finer lattice that also fits, if these cells are unusually long and so few that
/// their posts could line up by chance.
fn likelier_lattice(legend: &Legend, lattice: &Lattice) -> Option<Lattice> {
    let Lattice { rows, columns, .. } = *lattice;
    let [width, height] = lattice.size();
    // A character is about twice as tall as it is wide, so a typical cell spans twice as many
    // columns as rows.
    let is_flat = columns.pitch >= 3 * rows.pitch && width <= 2
        || columns.pitch >= 4 * rows.pitch && rows.pitch > 1 && width <= 4;
    let is_tall = rows.pitch >= columns.pitch.max(4) && height <= 2;
    let mut top = lattice.posts().take_while(|post| post.row == 0);
    let is_post = |post| legend.is_post(post) || legend.is_like_corner(post);
    let mut shows_every_post =
        || top.any(|post| is_redundant_post(legend, post)) || lattice.posts().all(is_post);
    if !is_flat && !is_tall || shows_every_post() {
        return None;
    }
    let labels = labels(legend, lattice);
    let keeps_labels = |finer: &Lattice| labels.iter().all(|&label| finer.is_inside_cell(label));
    if is_flat {
        let finest = finest_column_pitch(legend, rows).max(rows.pitch);
        let finer = columns.subdivisions(finest).skip(1);
        finer
            .map(|columns| Lattice {
                columns,
                ..*lattice
            })
            .find(keeps_labels)
    } else {
        let finer = rows.subdivisions(2).skip(1);
        finer
            .map(|rows| Lattice { rows, ..*lattice })
            .find(keeps_labels)
    }
}
