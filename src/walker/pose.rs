//! A walker's pose: its cell, the side that it faces and whether it is mirrored.

use crate::world::{CellId, Side};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Pose {
    pub cell: CellId,
    pub side: Side,
    /// How many sides the cell has.
    pub sides: u32,
    pub mirrored: bool,
}

/// How a step is taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum StepKind {
    Forward,
    Back,
    Jump,
}

impl StepKind {
    pub fn name(self) -> &'static str {
        ["forward", "back", "jump"][self as usize]
    }
}

impl Pose {
    /// The side `turns` to the walker's right.
    pub fn beside(self, turns: i64) -> Side {
        let sides = i64::from(self.sides);
        let turns = if (-sides..=sides).contains(&turns) {
            turns
        } else {
            turns % sides
        };
        let clockwise = if self.mirrored { -turns } else { turns };
        self.clockwise((clockwise + if clockwise < 0 { sides } else { 0 }) as u32)
    }

    /// The side `places` steps clockwise. `places` must not exceed the number of sides.
    pub fn clockwise(&self, places: u32) -> Side {
        let side = self.side.0 + places;
        Side(side.min(side.wrapping_sub(self.sides)))
    }

    /// The side one turn away.
    pub fn next_side(&self, to_the_right: bool) -> Side {
        let is_anticlockwise = to_the_right == self.mirrored;
        self.clockwise(std::hint::select_unpredictable(
            is_anticlockwise,
            self.sides - 1,
            1,
        ))
    }

    /// How many turns to the right face `side`.
    pub fn turns_to(self, side: Side) -> u32 {
        let clockwise = (side.0 + self.sides - self.side.0) % self.sides;
        if self.mirrored {
            (self.sides - clockwise) % self.sides
        } else {
            clockwise
        }
    }

    pub fn flipped(self) -> Pose {
        Pose {
            side: self.side.flipped(self.sides),
            ..self
        }
    }
}
