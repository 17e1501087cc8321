//! Reads a maze that is drawn with posts and thin walls.

use super::{CellId, Side, SideOf};

pub(crate) struct Maze {
    pub width: u32,
    pub height: u32,
    pub labels: Vec<String>,
    /// For each cell, the row and the column of the drawing where its label begins.
    pub drawn_at: Vec<(usize, usize)>,
    pub walls: Vec<SideOf>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum MazeFlaw {
    /// The top row has no second post, or no room between the first two.
    NoCells,
    MissingPost,
    StrayPost,
    StrayWall,
    /// Something stands beside the maze.
    Outside,
    /// The drawing ends with a row of cells.
    NoBottom,
}

/// A flaw, with the row and the column of the drawing where it is.
pub(crate) type Misdrawn = (MazeFlaw, usize, usize);

fn is_blank(sign: &str) -> bool {
    sign.trim().is_empty()
}

/// Where the posts of a drawing stand.
struct Posts<'d> {
    sign: &'d str,
    first: usize,
    last: usize,
    pitch: usize,
}

impl<'d> Posts<'d> {
    fn of_top_row(row: &[&'d str]) -> Result<Posts<'d>, Misdrawn> {
        let first = row
            .iter()
            .position(|sign| !is_blank(sign))
            .ok_or((MazeFlaw::NoCells, 0, 0))?;
        let sign = row[first];
        let between = row[first + 1..]
            .iter()
            .position(|other| *other == sign)
            .filter(|&between| between > 0);
        let pitch = between.ok_or((MazeFlaw::NoCells, 0, first))? + 1;
        let last = row
            .iter()
            .rposition(|other| *other == sign)
            .unwrap_or(first);
        Ok(Posts {
            sign,
            first,
            last,
            pitch,
        })
    }

    fn check(&self, row: &[&str], is_row_of_posts: bool) -> Result<(), (MazeFlaw, usize)> {
        for col in 0..row.len().max(self.last + 1) {
            let sign = row.get(col).copied().unwrap_or(" ");
            let flaw = if !(self.first..=self.last).contains(&col) {
                (!is_blank(sign)).then_some(MazeFlaw::Outside)
            } else if (col - self.first).is_multiple_of(self.pitch) {
                (is_row_of_posts && sign != self.sign).then_some(MazeFlaw::MissingPost)
            } else if is_row_of_posts {
                (sign == self.sign).then_some(MazeFlaw::StrayPost)
            } else {
                (sign == "|").then_some(MazeFlaw::StrayWall)
            };
            if let Some(flaw) = flaw {
                return Err((flaw, col));
            }
        }
        Ok(())
    }
}

impl Maze {
    /// Each row is a list of characters. There is at least one.
    pub fn read(rows: &[Vec<&str>]) -> Result<Maze, Misdrawn> {
        let posts = Posts::of_top_row(&rows[0])?;
        for (number, row) in rows.iter().enumerate() {
            posts
                .check(row, number % 2 == 0)
                .map_err(|(flaw, col)| (flaw, number, col))?;
        }
        if rows.len() < 3 || rows.len().is_multiple_of(2) {
            return Err((MazeFlaw::NoBottom, rows.len() - 1, posts.first));
        }
        let (width, height) = ((posts.last - posts.first) / posts.pitch, rows.len() / 2);
        let mut maze = Maze {
            width: width as u32,
            height: height as u32,
            labels: Vec::new(),
            drawn_at: Vec::new(),
            walls: Vec::new(),
        };
        let is_drawn =
            |row: usize, col: usize| rows[row].get(col).is_some_and(|sign| !is_blank(sign));
        for row in (1..rows.len()).step_by(2) {
            for west in (posts.first..posts.last).step_by(posts.pitch) {
                let cell = CellId(maze.labels.len() as u32);
                let east = west + posts.pitch;
                let is_walled = |row| (west + 1..east).any(|col| is_drawn(row, col));
                let walled = [
                    is_walled(row - 1),
                    is_drawn(row, east),
                    is_walled(row + 1),
                    is_drawn(row, west),
                ];
                maze.walls.extend(
                    (0..4)
                        .filter(|&side| walled[side as usize])
                        .map(|side| (cell, Side(side))),
                );

                let written: Vec<usize> =
                    (west + 1..east).filter(|&col| is_drawn(row, col)).collect();
                let label: String = written.iter().map(|&col| rows[row][col]).collect();
                maze.labels
                    .push(if label.is_empty() { ".".into() } else { label });
                maze.drawn_at
                    .push((row, written.first().copied().unwrap_or(west + 1)));
            }
        }
        Ok(maze)
    }
}
