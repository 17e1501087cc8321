//! An animation of how the last picture of a run came about: its walks, its search, and all changes to
//! the cells of its world.

use super::stage::Stage;
use crate::draw::{Frames, WalkProgress};
use crate::walker::{MapState, Scene};
use crate::world::CellId;
use std::ops::RangeInclusive;

pub(crate) struct Animation {
    /// Each of its moments is a frame.
    pub(super) stage: Stage,
    pub(super) times: Vec<f64>,
    /// The slots of the walkers in the last picture, starting with the current one.
    pub(super) slots: Vec<usize>,
}

impl Animation {
    pub fn scene(&mut self, frame: usize) -> Scene<'_> {
        (self.stage).scene_around(frame, self.slots[0], self.slots.clone())
    }
}

impl Frames for Animation {
    fn times(&self) -> &[f64] {
        &self.times
    }

    fn walks(&self, frame: usize) -> Vec<Option<WalkProgress>> {
        let slots = self.slots.iter();
        slots
            .map(|&slot| self.stage.progress(frame, slot))
            .collect()
    }

    fn reached(&self, frame: usize) -> usize {
        self.stage.reached(frame).unwrap_or(0)
    }

    fn changed_cells(&self, frames: RangeInclusive<usize>) -> Vec<CellId> {
        self.stage.changed_cells(frames).collect()
    }

    fn map(&mut self, frame: usize) -> &MapState {
        self.stage.seek_map(frame);
        self.stage.map()
    }
}
