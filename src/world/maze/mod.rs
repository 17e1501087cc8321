//! Reads a maze that is drawn with posts and thin walls.

mod ambiguity;
mod lattice;
mod legend;
mod paper;
mod survey;

pub(crate) use paper::Snippet;

use super::{CellId, Side, SideOf};
use lattice::{Lattice, onward};
use legend::{Arms, Legend};
use paper::{Measure, Paper, Square};

pub(crate) struct Maze<'d> {
    pub width: u32,
    pub height: u32,
    /// Empty for a blank cell.
    pub labels: Vec<String>,
    /// For each cell, where its label begins or could be written.
    pub drawn_at: Vec<Option<Snippet<'d>>>,
    pub walls: Vec<SideOf>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum MazeFlaw {
    /// The top row is no wall, or has no room for a cell.
    NoCells,
    MissingPost,
    StrayPost,
    StrayWall,
    StrayRow,
    /// A line of a box drawing joins nothing.
    LooseWall,
    /// Something stands beside the maze.
    Outside,
    /// The drawing ends with a row of cells.
    NoBottom,
    /// The cells that are drawn cannot be divided into as many columns and rows as are wanted.
    OtherSize {
        wanted: [i64; 2],
        drawn: [usize; 2],
    },
    /// A sign would make a wall, and does not look like one.
    SignAsWall,
    TwoMazes,
    /// The cells seem to be hexagons or triangles.
    Slanted,
    MapInFrame,
    /// The cells are so long that they are likely to be several. Both sizes are columns and rows.
    TooFewPosts {
        coarse: [usize; 2],
        fine: [usize; 2],
    },
}

/// A result whose error points at a square of the drawing.
type Checked<T = ()> = Result<T, (MazeFlaw, Square)>;

/// Whether a line leads from `post` to the next one `along`, with no square between them.
fn are_joined(legend: &Legend, post: Square, along: Arms) -> bool {
    let next = onward(post, along, 1);
    let leaves = legend
        .arms(post)
        .intersects(along & (Arms::RIGHT | Arms::DOWN));
    let arrives = legend
        .arms(next)
        .intersects(along & (Arms::LEFT | Arms::UP));
    leaves && (arrives || legend.is_armless(next)) || arrives && legend.is_armless(post)
}

/// Whether a wall runs `along` from `post`, to the east or the south.
fn has_wall(legend: &Legend, lattice: &Lattice, post: Square, along: Arms) -> Checked<bool> {
    let between = lattice.between(post, along);
    if between.clone().next().is_none() {
        return Ok(are_joined(legend, post, along));
    }
    // Among underscores, labels share their squares with level walls, and posts with upright ones.
    let is_piece = |&square: &Square| match along {
        _ if !lattice.has_underscores => legend.paper.is_drawn(square),
        Arms::LEVEL => legend.arms(square) == along,
        _ => {
            legend.paper.is_drawn(square)
                && legend.arms(square) != Arms::LEVEL
                && !legend.is_post(square)
        }
    };
    let mut pieces = between.filter(is_piece);
    match pieces.clone().next() {
        None => Ok(false),
        Some(_) if pieces.any(|piece| legend.looks_like_wall(piece, along)) => Ok(true),
        Some(first) => Err((MazeFlaw::SignAsWall, first)),
    }
}

impl<'d> Maze<'d> {
    /// There is at least one line, and the first is not blank. A `size`, in columns and rows,
    /// settles what the drawing leaves open.
    pub fn read(
        lines: &'d [&'d str],
        size: Option<[i64; 2]>,
    ) -> Result<Maze<'d>, (MazeFlaw, Snippet<'d>)> {
        let read = |measure| {
            let paper = Paper::new(lines, measure);
            Maze::from_paper(&paper, size).map_err(|(flaw, square)| (flaw, paper.snippet(square)))
        };
        if lines.iter().all(|line| line.is_ascii()) {
            return read(Measure::Characters);
        }
        // Programs that pad with a count of characters draw what no terminal lines up.
        read(Measure::Terminal).or_else(|flaw| read(Measure::Characters).or(Err(flaw)))
    }

    fn from_paper(paper: &Paper<'d>, size: Option<[i64; 2]>) -> Checked<Maze<'d>> {
        let legend = Legend::of(paper);
        let Some(size) = size else {
            ambiguity::check_drawing(&legend)?;
            let lattice = survey::lattice(&legend)?;
            ambiguity::check_lattice(&legend, &lattice)?;
            return Maze::on(&legend, &lattice);
        };
        Maze::on(&legend, &survey::lattice_of_size(&legend, size)?)
    }

    fn on(legend: &Legend<'_, 'd>, lattice: &Lattice) -> Checked<Maze<'d>> {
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
                let northwest = Square { row, col };
                let cell = CellId(maze.labels.len() as u32);
                let sides = [
                    (northwest, Arms::LEVEL),
                    (northwest.shifted(0, columns.pitch as isize), Arms::UPRIGHT),
                    (northwest.shifted(rows.pitch as isize, 0), Arms::LEVEL),
                    (northwest, Arms::UPRIGHT),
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

    fn add_label(&mut self, legend: &Legend<'_, 'd>, lattice: &Lattice, northwest: Square) {
        let is_floor = |square| lattice.has_underscores && legend.arms(square) == Arms::LEVEL;
        let inside = lattice
            .between(northwest, Arms::UPRIGHT)
            .flat_map(|west| lattice.between(west, Arms::LEVEL));
        let mut inside = inside.filter(|&square| !is_floor(square));
        let mut written = inside.clone().filter(|&it| legend.paper.is_drawn(it));
        self.labels
            .push(written.clone().map(|it| legend.paper.sign(it)).collect());
        let first = written.next().or_else(|| inside.next());
        self.drawn_at
            .push(first.map(|square| legend.paper.snippet(square)));
    }
}
