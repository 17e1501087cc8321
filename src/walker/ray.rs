//! Going straight on from a cell, across sides or across the corners of squares.

use super::Ground;
use crate::world::{self, CellId, Crossing, Side};

/// A way out of a cell.
#[derive(Clone, Copy)]
pub(crate) enum Course {
    Across(Side),
    /// Between this side of a square and the next one clockwise.
    Diagonal(Side),
}

impl Course {
    /// The cell that it leads to, and how it goes on from there. That may be a wall.
    pub fn follow(self, cell: CellId, ground: &mut Ground) -> Result<(CellId, Course), Crossing> {
        match self {
            Course::Across(side) => {
                let to = ground.step(ground.pose(cell, side))?;
                Ok((to.cell, Course::Across(to.side)))
            }
            Course::Diagonal(_) if ground.sides(cell) != 4 => Err(Crossing::Void),
            Course::Diagonal(side) => {
                let (to, side) = world::diagonal(&mut *ground.terrain_mut(), cell, side)?;
                Ok((to, Course::Diagonal(side)))
            }
        }
    }

    /// The same, if it is quickly seen that nothing turns it.
    #[inline(always)]
    pub fn follow_plainly(self, cell: CellId, ground: &mut Ground) -> Option<CellId> {
        match self {
            Course::Across(side) => ground.geometry.straight_step(cell, side),
            Course::Diagonal(side) if ground.geometry.has_upright_squares() => {
                ground.geometry.plain_diagonal(cell, side)
            }
            Course::Diagonal(_) => None,
        }
    }

    fn bits(self) -> u32 {
        match self {
            Course::Across(side) => side.0 << 1,
            Course::Diagonal(side) => side.0 << 1 | 1,
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Ray {
    pub home: CellId,
    /// Where it has come to.
    pub cell: CellId,
    pub course: Course,
}

impl Ray {
    /// All of it but its cell.
    pub fn word(self) -> i64 {
        i64::from(self.course.bits()) << 32 | i64::from(self.home.0)
    }

    pub fn of_word(word: i64, cell: CellId) -> Ray {
        let side = Side((word >> 33) as u32);
        let course = match word >> 32 & 1 {
            0 => Course::Across(side),
            _ => Course::Diagonal(side),
        };
        let home = CellId(word as u32);
        Ray { home, cell, course }
    }

    /// Whether it ends before `cell`.
    pub fn ends_at(self, cell: CellId, ground: &Ground) -> bool {
        cell == self.home || ground.is_wall(cell)
    }

    /// Whether two courses can join, so that it could go round without coming home.
    pub fn can_merge(self, ground: &Ground) -> bool {
        matches!(self.course, Course::Diagonal(_)) || !ground.terrain().is_symmetric()
    }

    /// Tells its cell and its course from all others.
    pub fn pose(self) -> i64 {
        Ray {
            home: self.cell,
            ..self
        }
        .word()
    }
}
