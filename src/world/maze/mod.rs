//! Parses a maze that is drawn with posts and thin walls, for the `maze` setting.
//!
//! `drawing` splits the text into columns, `legend` classifies the glyphs, `lattice` finds the
//! lattice of posts, and `ambiguity` rejects doubtful drawings. This module then reads off the
//! walls and labels.

mod ambiguity;
mod drawing;
mod lattice;
mod legend;

pub(crate) use drawing::Snippet;

use super::{CellId, Side, SideOf};
use drawing::{Drawing, Measure, TextPos};
use lattice::{Lattice, advance};
use legend::{Arms, Legend};

pub(crate) struct Maze<'d> {
    pub width: u32,
    pub height: u32,
    /// Empty for a blank cell.
    pub labels: Vec<String>,
    /// For each cell, where its label starts or could be written.
    pub drawn_at: Vec<Option<Snippet<'d>>>,
    pub walls: Vec<SideOf>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum MazeError {
    /// The top row is not a wall, or is too short for a cell.
    NoCells,
    MissingPost,
    MisalignedPost,
    MisalignedWall,
    MisalignedRow,
    /// A line of a box drawing connects to nothing.
    LooseWall,
    /// There is text beside the maze.
    Outside,
    /// The drawing ends with a row of cells.
    NoBottom,
    /// The drawing cannot be divided into the requested number of columns and rows.
    WrongSize {
        wanted: [i64; 2],
        drawn: [usize; 2],
    },
    /// A glyph is in the position of a wall, but does not look like one.
    GlyphAsWall,
    TwoMazes,
    /// The cells seem to be hexagons or triangles.
    Slanted,
    MapInFrame,
    /// The cells are so long that each is probably several. Both sizes are columns and rows.
    TooFewPosts {
        coarse: [usize; 2],
        fine: [usize; 2],
    },
}

/// A result whose error points at a position in the drawing.
type MazeResult<T = ()> = Result<T, (MazeError, TextPos)>;

/// Whether a line joins `post` to the directly adjacent post in the direction `along`.
fn are_joined(legend: &Legend, post: TextPos, along: Arms) -> bool {
    let next = advance(post, along, 1);
    let leaves = legend
        .arms(post)
        .intersects(along & (Arms::RIGHT | Arms::DOWN));
    let arrives = legend
        .arms(next)
        .intersects(along & (Arms::LEFT | Arms::UP));
    leaves && (arrives || legend.is_non_line(next)) || arrives && legend.is_non_line(post)
}

/// Whether a wall runs east or south from `post`.
fn has_wall(legend: &Legend, lattice: &Lattice, post: TextPos, along: Arms) -> MazeResult<bool> {
    let between = lattice.between(post, along);
    if between.clone().next().is_none() {
        return Ok(are_joined(legend, post, along));
    }
    // In the underscore style, labels share positions with horizontal walls, and posts with
    // vertical ones.
    let is_piece = |&square: &TextPos| match along {
        _ if !lattice.has_underscores => legend.drawing.is_drawn(square),
        Arms::HORIZONTAL => legend.arms(square) == along,
        _ => {
            legend.drawing.is_drawn(square)
                && legend.arms(square) != Arms::HORIZONTAL
                && !legend.is_post(square)
        }
    };
    let mut pieces = between.filter(is_piece);
    match pieces.clone().next() {
        None => Ok(false),
        Some(_) if pieces.any(|piece| legend.looks_like_wall(piece, along)) => Ok(true),
        Some(first) => Err((MazeError::GlyphAsWall, first)),
    }
}

impl<'d> Maze<'d> {
    /// Parses a maze. There must be at least one line, and the first must not be blank. `size`, in
    /// columns and rows, resolves an ambiguous drawing.
    pub fn read(
        lines: &'d [&'d str],
        size: Option<[i64; 2]>,
    ) -> Result<Maze<'d>, (MazeError, Snippet<'d>)> {
        let read = |measure| {
            let drawing = Drawing::new(lines, measure);
            Maze::from_drawing(&drawing, size)
                .map_err(|(error, square)| (error, drawing.snippet(square)))
        };
        if lines.iter().all(|line| line.is_ascii()) {
            return read(Measure::Characters);
        }
        // Some programs pad by character count, so their output does not line up in a terminal.
        read(Measure::Terminal).or_else(|error| read(Measure::Characters).or(Err(error)))
    }

    fn from_drawing(drawing: &Drawing<'d>, size: Option<[i64; 2]>) -> MazeResult<Maze<'d>> {
        let legend = Legend::of(drawing);
        let Some(size) = size else {
            ambiguity::check_drawing(&legend)?;
            let lattice = lattice::infer_lattice(&legend)?;
            ambiguity::check_lattice(&legend, &lattice)?;
            return Maze::from_lattice(&legend, &lattice);
        };
        Maze::from_lattice(&legend, &lattice::lattice_of_size(&legend, size)?)
    }

    fn from_lattice(legend: &Legend<'_, 'd>, lattice: &Lattice) -> MazeResult<Maze<'d>> {
        let (rows, columns) = (lattice.rows, lattice.columns);
        let mut maze = Maze {
            width: columns.starts().len() as u32,
            height: rows.starts().len() as u32,
            labels: Vec::new(),
            drawn_at: Vec::new(),
            walls: Vec::new(),
        };
        for row in rows.starts() {
            for col in columns.starts() {
                let northwest = TextPos { row, col };
                let cell = CellId(maze.labels.len() as u32);
                let sides = [
                    (northwest, Arms::HORIZONTAL),
                    (northwest.shifted(0, columns.pitch as isize), Arms::VERTICAL),
                    (northwest.shifted(rows.pitch as isize, 0), Arms::HORIZONTAL),
                    (northwest, Arms::VERTICAL),
                ];
                for (side, (post, along)) in (0..).map(Side).zip(sides) {
                    if has_wall(legend, lattice, post, along)? {
                        maze.walls.push((cell, side));
                    }
                }
                maze.add_label(legend, lattice, northwest);
            }
        }
        Ok(maze)
    }

    fn add_label(&mut self, legend: &Legend<'_, 'd>, lattice: &Lattice, northwest: TextPos) {
        let is_floor = |square| lattice.has_underscores && legend.arms(square) == Arms::HORIZONTAL;
        let inside = lattice
            .between(northwest, Arms::VERTICAL)
            .flat_map(|west| lattice.between(west, Arms::HORIZONTAL));
        let mut inside = inside.filter(|&square| !is_floor(square));
        let mut written = inside.clone().filter(|&it| legend.drawing.is_drawn(it));
        self.labels
            .push(written.clone().map(|it| legend.drawing.glyph(it)).collect());
        let first = written.next().or_else(|| inside.next());
        self.drawn_at
            .push(first.map(|square| legend.drawing.snippet(square)));
    }
}
