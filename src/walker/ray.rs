//! Rays: straight lines of cells across sides, or across the corners of squares.

use super::MapState;
use crate::world::{self, CellId, Crossing, Side};

/// A direction out of a cell.
#[derive(Clone, Copy)]
pub(crate) enum RayDirection {
    Across(Side),
    /// Between this side of a square and the next one clockwise.
    Diagonal(Side),
}

impl RayDirection {
    /// The next cell, which may be a wall, and the direction in which the ray continues from it.
    pub fn follow(
        self,
        cell: CellId,
        map: &mut MapState,
    ) -> Result<(CellId, RayDirection), Crossing> {
        match self {
            RayDirection::Across(side) => {
                let to = map.step(map.pose(cell, side))?;
                Ok((to.cell, RayDirection::Across(to.side)))
            }
            RayDirection::Diagonal(_) if map.sides(cell) != 4 => Err(Crossing::Void),
            RayDirection::Diagonal(side) => {
                let (to, side) = world::diagonal(&mut *map.topology_mut(), cell, side)?;
                Ok((to, RayDirection::Diagonal(side)))
            }
        }
    }

    /// The fast path of `follow`, for when nothing turns the ray.
    #[inline(always)]
    pub fn follow_straight(self, cell: CellId, map: &mut MapState) -> Option<CellId> {
        match self {
            RayDirection::Across(side) => map.geometry.straight_step(cell, side),
            RayDirection::Diagonal(side) if map.geometry.has_upright_squares() => {
                map.geometry.straight_diagonal(cell, side)
            }
            RayDirection::Diagonal(_) => None,
        }
    }

    fn bits(self) -> u32 {
        match self {
            RayDirection::Across(side) => side.0 << 1,
            RayDirection::Diagonal(side) => side.0 << 1 | 1,
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Ray {
    pub origin: CellId,
    /// The cell that the ray has reached.
    pub cell: CellId,
    pub direction: RayDirection,
}

impl Ray {
    /// Packs everything but `cell` into one register.
    pub fn pack(self) -> i64 {
        i64::from(self.direction.bits()) << 32 | i64::from(self.origin.0)
    }

    pub fn unpack(word: i64, cell: CellId) -> Ray {
        let side = Side((word >> 33) as u32);
        let direction = match word >> 32 & 1 {
            0 => RayDirection::Across(side),
            _ => RayDirection::Diagonal(side),
        };
        let origin = CellId(word as u32);
        Ray {
            origin,
            cell,
            direction,
        }
    }

    /// Whether the ray ends before `cell`.
    pub fn ends_at(self, cell: CellId, map: &MapState) -> bool {
        cell == self.origin || map.is_wall(cell)
    }

    /// Whether two rays can merge, so that this one could loop without returning to its origin.
    pub fn can_merge(self, map: &MapState) -> bool {
        matches!(self.direction, RayDirection::Diagonal(_)) || !map.topology().is_symmetric()
    }

    /// A number that identifies the ray's cell and direction.
    pub fn state_key(self) -> i64 {
        Ray {
            origin: self.cell,
            ..self
        }
        .pack()
    }
}
