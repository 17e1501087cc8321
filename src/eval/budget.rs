//! The limits on work and memory.

use super::machine::{Exit, Flow, Machine};
use super::memory::{describe_bytes, held};
use super::problem;
use crate::report::diagnostic::{Label, grouped};
use crate::report::source::Span;

/// Work between two looks at the limits, the clock and Ctrl-C.
const SLICE: u64 = 4096;
/// Handling this many bytes at once counts as one unit of work, or a loop that copies a large
/// value would take years to reach the limit.
const BYTES_A_UNIT: usize = 1024;
/// Texts and lists count their length in 32 bits.
const LARGEST_VALUE: usize = u32::MAX as usize / 2;

#[derive(Clone, Copy, Default)]
pub(crate) struct Budget {
    /// What is left of the current slice; below zero once it is overdrawn.
    pub(super) fuel: i64,
    /// All work up to the end of the current slice.
    granted: u64,
    limit: u64,
    /// A limit was passed, and no loop has been blamed yet.
    unblamed: bool,
}

impl Budget {
    pub(super) fn new(limit: Option<u64>) -> Budget {
        let limit = limit.unwrap_or(u64::MAX);
        Budget { fuel: limit.min(SLICE) as i64, granted: limit.min(SLICE), limit, unblamed: false }
    }

    #[inline]
    pub fn spent(&self) -> u64 {
        self.granted.wrapping_add_signed(-self.fuel)
    }
}

impl Machine {
    #[inline(always)]
    pub(super) fn spend(&mut self, at: Span) -> Flow {
        self.spend_many(1, at)
    }

    #[inline(always)]
    pub(super) fn spend_many(&mut self, work: i64, at: Span) -> Flow {
        self.budget.fuel -= work;
        if self.budget.fuel < 0 { self.refuel(at) } else { Ok(()) }
    }

    #[cold]
    #[inline(never)]
    fn refuel(&mut self, at: Span) -> Flow {
        let (spent, limit) = (self.budget.spent(), self.budget.limit);
        if spent > limit {
            self.budget.unblamed = true;
            return Err(self.fail(problem::too_much_work(at, grouped(limit))));
        }
        let slice = (limit - spent).min(SLICE);
        (self.budget.fuel, self.budget.granted) = (slice as i64, spent + slice);
        self.host.pulse(spent, self.state.walk.steps, at).map_err(|problem| self.fail(problem))?;
        self.check_room(0, at)
    }

    /// Moves the blame for too much work to a loop, if that did most of it since `spent`.
    #[cold]
    pub(super) fn leave_loop(&mut self, exit: Exit, at: Span, spent: u64) -> Exit {
        if let Some(error) = &mut self.error
            && exit == Exit::Failed
            && self.budget.unblamed
            && spent <= self.budget.limit / 2
        {
            self.budget.unblamed = false;
            error.labels = vec![Label { span: at, text: "this loop was still running".into() }];
            error.chain = Default::default();
        }
        exit
    }

    /// The bytes that an undo step would copy.
    pub(super) fn state_bytes(&self) -> usize {
        let state = &self.state;
        state.walk.bytes() + state.marks.bytes() + state.walls.bytes() + size_of_val(&state.stack[..])
    }

    /// How many bytes one more value may take.
    pub(super) fn room(&self) -> Option<usize> {
        let used = held() + self.state_bytes() + self.links.bytes() + self.state.stage.terrain.borrow().bytes();
        self.options.max_memory.unwrap_or(usize::MAX).checked_sub(used).map(|room| room.min(LARGEST_VALUE))
    }

    pub(super) fn check_room(&mut self, bytes: usize, at: Span) -> Flow {
        match self.room() {
            Some(room) if bytes <= room && self.state.walk.trail.len() <= LARGEST_VALUE => Ok(()),
            _ => Err(self.out_of_memory(at)),
        }
    }

    #[cold]
    pub(super) fn out_of_memory(&mut self, at: Span) -> Exit {
        let limit = self.options.max_memory.filter(|&limit| limit <= LARGEST_VALUE || held() > limit / 2);
        self.fail(problem::too_much_memory(at, describe_bytes(limit.unwrap_or(LARGEST_VALUE + 1))))
    }

    /// To be called before `bytes` are allocated. Small amounts are left to the next slice.
    #[inline]
    pub(super) fn reserve(&mut self, bytes: usize, at: Span) -> Flow {
        if bytes < BYTES_A_UNIT {
            return Ok(());
        }
        self.check_room(bytes, at)?;
        self.scan(bytes, at)
    }

    /// To be called when `bytes` are read through.
    #[inline]
    pub(super) fn scan(&mut self, bytes: usize, at: Span) -> Flow {
        self.spend_many((bytes / BYTES_A_UNIT) as i64, at)
    }

    /// Like [`Machine::reserve`], for `more` bytes at the end of a value of `size`.
    pub(super) fn reserve_growth(&mut self, size: usize, more: usize, at: Span) -> Flow {
        if size > LARGEST_VALUE { Err(self.out_of_memory(at)) } else { self.reserve(more, at) }
    }
}
