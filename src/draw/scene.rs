//! What every kind of picture asks of a walk and its world.

use crate::eval::State;
use crate::report::diagnostic::grouped;
use crate::report::source::visible_line;
use crate::world::{CellId, Crossing, Side, SideOf, Terrain};
use std::cell::RefMut;

#[derive(Clone, Copy)]
pub(super) struct Scene<'s>(pub &'s State);

/// What a side of a cell looks like.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Border {
    /// It leads to the cell that lies next to it.
    Plain,
    /// It leads somewhere else.
    Seam {
        to: SideOf,
        mirrored: bool,
    },
    Wall,
    Void,
}

impl<'s> Scene<'s> {
    /// Must not be held while another method is called.
    pub fn terrain(self) -> RefMut<'s, dyn Terrain + 'static> {
        self.0.stage.terrain.borrow_mut()
    }

    pub fn sides(self, cell: CellId) -> impl Iterator<Item = SideOf> + use<> {
        let sides = self.terrain().sides(cell);
        (0..sides).map(move |side| (cell, Side(side)))
    }

    pub fn label(self, cell: CellId) -> String {
        visible_line(self.terrain().label(cell))
    }

    pub fn is_wall(self, cell: CellId) -> bool {
        self.0.walls.is_wall(cell, self.terrain().labels())
    }

    pub fn is_on_path(self, cell: CellId) -> bool {
        cell == self.0.walk.start.cell || self.sides(cell).any(|side| self.0.walk.path.crosses(side))
    }

    pub fn fell_from(self) -> Option<SideOf> {
        self.0.walk.fall.map(|side| (self.0.walk.pose.cell, side))
    }

    pub fn border(self, (cell, side): SideOf) -> Border {
        let mut terrain = self.terrain();
        let (to, mirrored) = match terrain.cross(cell, side) {
            Crossing::Neighbour { cell, side, mirrored } => ((cell, side), mirrored),
            Crossing::Wall => return Border::Wall,
            Crossing::Void => return Border::Void,
        };
        let Some(tiling) = terrain.tiling() else { return Border::Plain };
        let next = terrain.place(cell).and_then(|place| tiling.neighbour(place, side));
        if !mirrored && next == terrain.place(to.0).map(|place| (place, to.1)) {
            Border::Plain
        } else {
            Border::Seam { to, mirrored }
        }
    }

    pub fn caption(self) -> String {
        let State { walk, stage, .. } = self.0;
        let ending = if walk.fall.is_some() {
            ", fell"
        } else if walk.has_ended() {
            ", stopped"
        } else {
            ""
        };
        let steps = format!("{} step{}", grouped(walk.steps), if walk.steps == 1 { "" } else { "s" });
        visible_line(&format!("{}: {}, {steps}{ending}", stage.name, self.0.describe_pose()))
    }
}
