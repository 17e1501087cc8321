//! What a piece of code can read and change. The compiler works it out, so that a run keeps only
//! the facts that are read, and so that each fast path knows when it applies.

use super::machine::{FunctionId, Machine, Slot};
use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::rc::Rc;

bitflags::bitflags! {
    #[derive(Clone, Copy, Default, PartialEq, Eq)]
    pub(crate) struct Effects: u16 {
        const TURN = 1;
        const MOVE = 1 << 1;
        /// Follows a route, and so does whatever the world's keys do.
        const ROUTE = 1 << 2;
        const READ_MARK_HERE = 1 << 3;
        const WRITE_MARK_HERE = 1 << 4;
        /// Reads the pose or a cell in any other way.
        const LOOK = 1 << 5;
        /// Looks a cell up by its place or label.
        const ATLAS = 1 << 6;
        const INPUT = 1 << 7;
        const NOTE = 1 << 8;
        const TRAIL = 1 << 9;
        const VISITS = 1 << 10;
        const ANSWER = 1 << 11;
        const PICTURE = 1 << 12;
        /// Anything else that a second run could do or see differently.
        const OTHER = 1 << 13;
        /// Turns to a side that is named, not counted from the one faced.
        const FACE = 1 << 14;
        /// Reads which side is faced.
        const FACING = 1 << 15;
    }
}

#[derive(Clone, Copy)]
pub(super) enum Use {
    Effects(Effects),
    Read(Slot),
    Write(Slot),
    /// Adds to a variable or subtracts from it, without looking at it.
    Count(Slot),
    /// Uses the mark of a local that was given the value `here`.
    Held(Slot, Effects),
    Call(FunctionId),
}

impl Use {
    pub fn runs_code(self) -> bool {
        matches!(self, Use::Call(_)) || matches!(self, Use::Effects(effects) if effects.contains(Effects::ANSWER))
    }
}

#[derive(Clone, Default)]
pub(crate) struct Footprint {
    pub effects: Effects,
    pub reads: BTreeSet<Slot>,
    pub writes: BTreeSet<Slot>,
    pub counts: BTreeSet<Slot>,
    calls: BTreeSet<FunctionId>,
}

impl From<Effects> for Footprint {
    fn from(effects: Effects) -> Footprint {
        Footprint { effects, ..Footprint::default() }
    }
}

impl Footprint {
    /// Leaves out the variables from the local `own` on, which do not outlive the code.
    pub(super) fn of(uses: &[Use], own: usize) -> Footprint {
        let mut footprint = Footprint::default();
        for &used in uses {
            match used {
                Use::Effects(effects) => footprint.effects |= effects,
                Use::Held(slot, effects) if slot.is_local_from(own) => footprint.effects |= effects,
                Use::Held(_, effects) => footprint.effects |= effects | Effects::LOOK,
                Use::Call(function) => _ = footprint.calls.insert(function),
                Use::Read(slot) | Use::Write(slot) | Use::Count(slot) if slot.is_local_from(own) => {}
                Use::Read(slot) => _ = footprint.reads.insert(slot),
                Use::Write(slot) => _ = footprint.writes.insert(slot),
                Use::Count(slot) => _ = footprint.counts.insert(slot),
            }
        }
        footprint
    }

    pub fn include(&mut self, other: &Footprint) {
        self.effects |= other.effects;
        self.reads.extend(&other.reads);
        self.writes.extend(&other.writes);
        self.counts.extend(&other.counts);
        self.calls.extend(&other.calls);
    }

    /// Whether the code assigns no variable and has no effect but those `allowed`.
    pub fn only(&self, allowed: Effects) -> bool {
        allowed.contains(self.effects) && self.writes.is_empty() && self.counts.is_empty()
    }

    pub fn has_calls(&self) -> bool {
        !self.calls.is_empty()
    }

    pub fn changes(&self, slot: Slot) -> bool {
        self.writes.contains(&slot) || self.counts.contains(&slot)
    }

    pub fn only_counts(&self, slot: Slot) -> bool {
        self.counts.contains(&slot) && !self.reads.contains(&slot) && !self.writes.contains(&slot)
    }

    /// With all that the code sets off: the functions as they are bound now, the keys, and
    /// the rules but `on fall`, after which nothing moves.
    pub fn completed(mut self, m: &Machine) -> Footprint {
        let (mut called, mut with_keys, mut with_rules) = (BTreeSet::new(), false, false);
        loop {
            if let Some(id) = self.calls.pop_first() {
                if let Some(function) = m.function(id).filter(|_| called.insert(id)) {
                    self.include(&function.body.footprint);
                }
            } else if self.effects.contains(Effects::ROUTE) && !with_keys {
                with_keys = true;
                self.include(&m.state.stage.keys_footprint);
            } else if self.effects.contains(Effects::MOVE) && !with_rules {
                with_rules = true;
                self.include(&m.state.stage.midway_footprint);
            } else {
                return self;
            }
        }
    }
}

/// The footprint of a loop's body, completed again only when the bindings have changed.
pub(super) struct LoopFootprint {
    own: Footprint,
    completed: RefCell<Option<(u64, Rc<Footprint>)>>,
    /// How often in a row a table was made for this loop in vain.
    pub misses: Cell<u32>,
}

impl LoopFootprint {
    pub fn new(own: Footprint) -> Self {
        Self { own, completed: RefCell::new(None), misses: Cell::new(0) }
    }

    pub fn get(&self, m: &Machine) -> Rc<Footprint> {
        let mut completed = self.completed.borrow_mut();
        completed.take_if(|(bindings, _)| *bindings != m.bindings);
        completed.get_or_insert_with(|| (m.bindings, Rc::new(self.own.clone().completed(m)))).1.clone()
    }
}
