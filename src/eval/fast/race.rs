//! The hot loop of a reflex: rounds that are run from its table.

use crate::eval::machine::Machine;
use crate::eval::pose::Pose;
use crate::eval::walk::{Walk, Watch};
use crate::world::CellId;

/// The table has a row for each mood, and in it a place for each mark from 0 up.
pub(super) const MARKS: usize = 64;

#[derive(Clone, Copy)]
pub(super) struct Reaction {
    pub mark: i64,
    /// Clockwise.
    pub turns: u32,
    /// The start of the row of the next mood.
    pub row: u32,
    /// How often it was used in this batch.
    pub hits: u32,
}

pub(super) struct Race<'t> {
    pub table: &'t mut [Option<Reaction>],
    /// The step comes first, and the mark is that of the cell entered.
    pub steps_first: bool,
    /// A step must not change the side faced.
    pub keeps_bearings: bool,
    pub row: usize,
    pub left: u64,
}

impl Race<'_> {
    /// Runs rounds until none is left, or one is not in the table, or its step is not a plain one.
    pub fn run(&mut self, m: &mut Machine) {
        let state = &mut m.state;
        let mut terrain = state.stage.terrain.borrow_mut();
        // On a lattice, working a step out is quicker than remembering it, and takes no memory.
        if let Some(mut lattice) =
            terrain.lattice(state.walk.pose.cell).filter(|_| state.walls.changed().next().is_none())
        {
            let marks = state.marks.open(CellId((lattice.explored() as u64 + self.left) as u32));
            self.along(
                &mut state.walk,
                marks,
                #[inline(always)]
                |from| lattice.forward(from.side).map(|(cell, side)| Pose { cell, side, ..from }),
            );
            return;
        }
        drop(terrain);
        loop {
            let (links, pose) = (&m.links, m.state.walk.pose);
            let marks = m.state.marks.open(links.last_cell().max(pose.cell));
            let step = |from: Pose| {
                links.get(from).filter(|to| to.sides == pose.sides).map(|to| Pose { sides: pose.sides, ..to })
            };
            // A step that is only new to the memo is added to it, and the race goes on.
            let Some(from) = self.along(&mut m.state.walk, marks, step).filter(|&from| links.get(from).is_none())
            else {
                return;
            };
            if m.after_forward(from).is_err() || m.links.get(from).is_none() {
                return;
            }
        }
    }

    /// If it stops for want of a step, gives the pose that the step is from.
    #[inline(always)]
    fn along(&mut self, walk: &mut Walk, marks: &mut [i64], step: impl FnMut(Pose) -> Option<Pose>) -> Option<Pose> {
        match (self.steps_first, walk.watch.contains(Watch::VISITS)) {
            (false, false) => self.rounds::<false, false>(walk, marks, step),
            (false, true) => self.rounds::<false, true>(walk, marks, step),
            (true, false) => self.rounds::<true, false>(walk, marks, step),
            (true, true) => self.rounds::<true, true>(walk, marks, step),
        }
    }

    #[inline(never)]
    fn rounds<const STEPS_FIRST: bool, const VISITS: bool>(
        &mut self,
        walk: &mut Walk,
        marks: &mut [i64],
        mut step: impl FnMut(Pose) -> Option<Pose>,
    ) -> Option<Pose> {
        let (table, last_step, keeps_bearings) = (&mut *self.table, walk.steps + self.left, self.keeps_bearings);
        let mut step = |from: Pose| step(from).filter(|to| !keeps_bearings || to.side == from.side);
        let (mut pose, mut row, mut left) = (walk.pose, self.row, self.left);
        let stalled = loop {
            if left == 0 {
                break None;
            }
            let Some(on) = (if STEPS_FIRST { step(pose) } else { Some(pose) }) else { break Some(pose) };
            let Some(mark) = marks.get_mut(on.cell.index()).filter(|mark| (**mark as u64) < MARKS as u64) else {
                break None;
            };
            let Some(Some(reaction)) = table.get_mut(row + *mark as usize) else { break None };
            let turned = Pose { side: on.clockwise(reaction.turns), ..on };
            let Some(next) = (if STEPS_FIRST { Some(turned) } else { step(turned) }) else { break Some(turned) };
            *mark = reaction.mark;
            reaction.hits += 1;
            (pose, row, left) = (next, reaction.row as usize, left - 1);
            if VISITS {
                walk.visits.enter(if STEPS_FIRST { on } else { next }, last_step - left);
            }
        };
        (walk.pose, walk.steps, self.row, self.left) = (pose, last_step - left, row, left);
        stalled
    }
}
