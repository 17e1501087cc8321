//! What a round did, for the fast path that learns from it.

use crate::eval::pose::Pose;
use crate::world::CellId;

/// Watches a round that is run to be learned.
#[derive(Default)]
pub(crate) struct Probe {
    /// Counts each read and write of a mark.
    pub(super) marks_used: u64,
    pub(super) attempts: u64,
    /// It used the mark of another cell than the walker's, or counted by so much that whether that
    /// overflows depends on the counter.
    pub(super) is_spoilt: bool,
    pub(super) last: Option<Step>,
}

#[derive(Clone, Copy)]
pub(super) struct Step {
    pub from: Pose,
    pub to: Pose,
    pub(super) marks_used: u64,
}

impl Probe {
    #[inline(always)]
    pub fn note_mark(&mut self) {
        self.marks_used += 1;
    }

    #[inline(always)]
    pub fn note_mark_of(&mut self, cell: CellId, walker: Pose) {
        self.note_mark();
        self.is_spoilt |= cell != walker.cell;
    }

    #[inline(always)]
    pub fn note_count(&mut self, amount: i64) {
        if i32::try_from(amount).is_err() {
            self.is_spoilt = true;
        }
    }

    /// `to` is nothing unless it is a step forward that succeeds.
    pub fn note_step(&mut self, from: Pose, to: Option<Pose>) {
        self.attempts += 1;
        self.last = to.map(|to| Step { from, to, marks_used: self.marks_used });
    }
}
