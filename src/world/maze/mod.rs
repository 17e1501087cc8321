//! Reads a maze that is drawn with posts and thin walls.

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
    /// The first sign that makes a wall and does not look like one.
    pub doubtful_wall: Option<Snippet<'d>>,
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
}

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

impl<'d> Maze<'d> {
    /// There is at least one line, and the first is not blank.
    pub fn read(lines: &'d [&'d str]) -> Result<Maze<'d>, (MazeFlaw, Snippet<'d>)> {
        let mut papers = vec![Paper::new(lines, Measure::Characters)];
        if !lines.iter().all(|line| line.is_ascii()) {
            papers.push(Paper::new(lines, Measure::Terminal));
        }
        for paper in &papers {
            if let Some(lattice) = Lattice::of_equal_posts(paper) {
                return Ok(Maze::on(&Legend::of(paper), &lattice));
            }
        }
        let survey = |paper: &Paper<'d>| {
            let legend = Legend::of(paper);
            match survey::lattice(&legend) {
                Ok(lattice) => Ok(Maze::on(&legend, &lattice)),
                Err((flaw, square)) => Err((flaw, paper.snippet(square))),
            }
        };
        // Programs that pad with a count of characters draw what no terminal lines up.
        match &papers[..] {
            [by_characters, by_width] => {
                survey(by_width).or_else(|flaw| survey(by_characters).or(Err(flaw)))
            }
            _ => survey(&papers[0]),
        }
    }

    fn on(legend: &Legend<'_, 'd>, lattice: &Lattice) -> Maze<'d> {
        let (rows, columns) = (lattice.rows, lattice.columns);
        let mut maze = Maze {
            width: columns.starts().len() as u32,
            height: rows.starts().len() as u32,
            labels: Vec::new(),
            drawn_at: Vec::new(),
            walls: Vec::new(),
            doubtful_wall: None,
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
                    if maze.find_wall(legend, lattice, post, along) {
                        maze.walls.push((cell, side));
                    }
                }
                maze.add_label(legend, lattice, northwest);
            }
        }
        maze
    }

    /// Whether a wall runs `along` from `post`, to the east or the south.
    fn find_wall(
        &mut self,
        legend: &Legend<'_, 'd>,
        lattice: &Lattice,
        post: Square,
        along: Arms,
    ) -> bool {
        let between = lattice.between(post, along);
        if between.clone().next().is_none() {
            return are_joined(legend, post, along);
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
        let mut pieces = between.filter(is_piece).peekable();
        let Some(&first) = pieces.peek() else {
            return false;
        };
        if self.doubtful_wall.is_none() && !pieces.any(|it| legend.looks_like_wall(it, along)) {
            self.doubtful_wall = Some(legend.paper.snippet(first));
        }
        true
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
