//! Transition tables, for loops like Langton's ant: an iteration reads only the current cell's
//! mark, changes only that mark and the facing, and ends with a step.
//!
//! What the loop does for each mark is learned from one ordinary iteration, and looked up
//! afterwards. That saves the dispatch, and a branch that the processor cannot predict.

use super::Vm;
use super::unwinding::Flow;
use crate::eval::code::Word;
use crate::report::source::Span;
use crate::walker::Pose;

/// A larger mark, or a negative one, gets an ordinary iteration.
const TABLE_SIZE: usize = 64;

#[derive(Clone, Copy, Default)]
struct Transition {
    /// The number of clockwise turns.
    turns: u8,
    mark: u8,
    /// The work of the whole iteration, or 0 if it has not been learned.
    work: u16,
}

#[derive(Default)]
pub(super) struct Transitions {
    /// The run of the loop that the table is for, with the number of sides and the mirroring that
    /// it assumes.
    owner: Option<(i64, u32, bool)>,
    /// Indexed by mark.
    table: Vec<Transition>,
    /// The mark, the pose and the work spent at the start of the iteration that is being learned.
    learning: Option<(usize, Pose, u64)>,
}

impl Transitions {
    pub fn is_idle(&self) -> bool {
        self.learning.is_none()
    }
}

impl Vm<'_> {
    /// The current cell's mark, if it fits in the table and nothing tracks the walk.
    pub(super) fn table_row(&self) -> Option<usize> {
        let mark = self.map().small_mark(self.pose().cell)? as usize;
        (mark < TABLE_SIZE && self.runtime.walk().tracking.is_empty()).then_some(mark)
    }

    /// Runs as many iterations as possible from the table. Returns whether an ordinary one follows.
    pub(super) fn repeat_by_table(&mut self, counter: Word, start_work: Word) -> bool {
        let pose = self.pose();
        let owner = Some((self.registers.word(start_work), pose.sides, pose.mirrored));
        if std::mem::replace(&mut self.transitions.owner, owner) != owner {
            self.transitions.table.clear();
            self.transitions
                .table
                .resize(TABLE_SIZE, Transition::default());
        }
        let left = self.registers.word(counter) as u64;
        let left = left - self.follow_table(left);
        self.registers.set(counter, left as i64);
        let is_new = |&mark: &usize| left > 0 && self.transitions.table[mark].work == 0;
        let learning = self.table_row().filter(is_new);
        self.transitions.learning =
            learning.map(|mark| (mark, self.pose(), self.runtime.budget.spent()));
        self.registers.count_down(counter)
    }

    /// Runs up to `max` iterations from the table, and returns their number.
    #[inline(never)]
    fn follow_table(&mut self, max: u64) -> u64 {
        let (mut pose, mut budget, mut done) = (self.pose(), self.runtime.budget, 0);
        let map = &mut self.runtime.state.map;
        let table = &self.transitions.table[..];
        while done < max
            && let Ok(mark) = usize::try_from(map.mark(pose.cell))
            && let Some(&transition) = table.get(mark).filter(|it| it.work > 0)
            && let side = pose.clockwise(transition.turns.into())
            && let Some(to) = map.open_step(Pose { side, ..pose })
            && (to.sides, to.mirrored) == (pose.sides, pose.mirrored)
            && budget.try_spend(transition.work.into()).is_some()
        {
            map.set_mark(pose.cell, transition.mark.into());
            (pose, done) = (to, done + 1);
        }
        self.runtime.walk_mut().move_to(pose, done);
        self.runtime.optimisations.table_iterations += done;
        self.runtime.budget = budget;
        done
    }

    pub(super) fn learn_and_forward(&mut self, at: Span) -> Flow {
        let pose = self.pose();
        if let Some((row, before, spent)) = self.transitions.learning.take() {
            let turns = (pose.side.0 + pose.sides - before.side.0) % pose.sides;
            let work = self.runtime.budget.spent() - spent + 1;
            let mark = self.map().mark(pose.cell).try_into();
            if let (Ok(turns), Ok(mark), Ok(work)) = (turns.try_into(), mark, work.try_into()) {
                self.transitions.table[row] = Transition { turns, mark, work };
            }
        }
        // The rule for a bump or a fall may assign a variable that the body reads.
        if self.runtime.state.map.open_step(pose).is_none() {
            self.transitions.owner = None;
        }
        self.travel_one(at)
    }
}
