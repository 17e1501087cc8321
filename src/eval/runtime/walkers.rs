//! The walkers of a script. The current one is at hand, and the others wait in numbered slots.

use super::carried::Combinations;
use crate::value::{Epoch, Value, Walker};
use crate::walker::{Checkpoint, HistoryEvent, PathCountError, Pose, Search, Tracking, Walk};
use std::rc::{Rc, Weak};

/// A search that is going on.
pub(crate) struct Searching {
    pub search: Search,
    /// For each `move` that has begun, the walk before it.
    pub checkpoints: Vec<Checkpoint>,
    /// Nothing if it carries no variable.
    pub carried: Option<Combinations>,
}

/// What a search found for its walker.
pub(crate) struct Found {
    pub start: Pose,
    pub moments: Vec<HistoryEvent>,
    pub ways: Result<i64, PathCountError>,
    /// The way as a route, once it has been asked for.
    pub route: std::cell::OnceCell<Value>,
}

#[derive(Default)]
pub(crate) struct Traveller {
    pub walk: Walk,
    pub searching: Option<Box<Searching>>,
    pub found: Option<Rc<Found>>,
}

/// Nothing is copied while a search goes on.
impl Clone for Traveller {
    fn clone(&self) -> Traveller {
        Traveller {
            walk: self.walk.clone(),
            searching: None,
            found: self.found.clone(),
        }
    }
}

impl Traveller {
    /// Adds to the cost of the move or of the walk, unless that overflows.
    pub fn pay(&mut self, amount: i64) -> Option<()> {
        match self.searching {
            Some(_) => self.walk.paid = Some(self.walk.paid.unwrap_or(0).checked_add(amount)?),
            None => self.walk.cost = self.walk.cost.checked_add(amount)?,
        }
        Some(())
    }

    #[inline(always)]
    pub fn begin_move(&mut self) {
        if let Some(searching) = &mut self.searching {
            searching.checkpoints.push(self.walk.checkpoint());
        }
    }

    /// Offers the state that a move has led to, if it was not dropped. Nothing if its cost
    /// overflows.
    #[inline(always)]
    pub fn offer(&mut self, carried: u32) -> Option<()> {
        let walk = &self.walk;
        if let Some(searching) = &mut self.searching
            && let Search::Dijkstra(search) = &mut searching.search
            && !walk.has_ended()
        {
            let cost = walk.cost.checked_add(walk.paid.unwrap_or(1))?;
            search.relax(walk.pose, carried, cost, walk);
        }
        Some(())
    }

    /// Puts the walk back as it was before the innermost move.
    #[inline(always)]
    pub fn take_back(&mut self) {
        if let Some(searching) = &mut self.searching
            && let Some(checkpoint) = searching.checkpoints.pop()
        {
            self.walk.restore(checkpoint);
        }
    }

    fn bytes(&self) -> usize {
        let search = self.searching.as_ref().map_or(0, |it| it.search.bytes());
        let way = self.found.as_ref().map_or(&[][..], |found| &found.moments);
        self.walk.bytes() + search + size_of_val(way)
    }
}

#[derive(Clone, Default)]
struct Berth {
    /// Nothing while it is the current one, or the slot is free.
    traveller: Option<Box<Traveller>>,
    /// What it took when that was last looked at, and whether it has been the current one since.
    bytes: usize,
    has_walked: bool,
    name: Weak<usize>,
}

impl Berth {
    fn present_bytes(&self) -> usize {
        self.traveller.as_deref().map_or(0, Traveller::bytes)
    }
}

#[derive(Clone, Default)]
pub(crate) struct Walkers {
    pub current: Box<Traveller>,
    current_slot: usize,
    /// Slot 0 is for the script's own walker, which has no name.
    berths: Vec<Berth>,
    free: Vec<usize>,
    /// The slots to go back to after each `with`, and the walkers that are used meanwhile.
    outer: Vec<(usize, Walker)>,
    /// The bytes of all berths, and the slots of those that have walked.
    counted_bytes: usize,
    walked: Vec<usize>,
    /// Slots are looked through for walkers that nothing holds once there are so many.
    next_sweep: usize,
}

impl Walkers {
    pub fn add(&mut self, epoch: Epoch) -> Walker {
        if self.free.is_empty() && self.berths.len() >= self.next_sweep {
            self.sweep();
        }
        let slot = self.free.pop().unwrap_or(self.berths.len().max(1));
        let len = self.berths.len().max(slot + 1);
        self.berths.resize_with(len, Berth::default);
        let name = Rc::new(slot);
        let berth = &mut self.berths[slot];
        (berth.traveller, berth.name) = (Some(Box::default()), Rc::downgrade(&name));
        Walker { slot: name, epoch }
    }

    /// Frees the walkers that nothing holds.
    pub fn sweep(&mut self) {
        for (slot, berth) in self.berths.iter_mut().enumerate().skip(1) {
            if berth.name.strong_count() == 0 && berth.traveller.take().is_some() {
                self.counted_bytes -= std::mem::take(&mut berth.bytes);
                self.free.push(slot);
            }
        }
        self.next_sweep = 2 * (self.berths.len() - self.free.len()) + 2;
    }

    /// Takes over the other walkers of `earlier`.
    pub fn adopt(&mut self, earlier: &Walkers) {
        self.current = std::mem::replace(self, earlier.clone()).current;
    }

    /// Leaves only the script's own walker, which must be the current one.
    pub fn dismiss(&mut self) {
        if !self.berths.is_empty() {
            self.adopt(&Walkers::default());
        }
        self.current.found = None;
    }

    /// No search may be going on when it is turned on.
    pub fn set_traced(&mut self, is_on: bool) {
        let waiting = self.berths.iter_mut().flat_map(|it| &mut it.traveller);
        for traveller in waiting.chain([&mut self.current]) {
            traveller.walk.tracking.set(Tracking::TRACED, is_on);
        }
    }

    /// At least as many as there are.
    pub fn max_count(&self) -> usize {
        self.berths.len()
    }

    pub fn has_others(&self) -> bool {
        !self.berths.is_empty()
    }

    fn switch(&mut self, slot: usize) {
        let Some(next) = self.berths[slot].traveller.take() else {
            return;
        };
        let earlier = std::mem::replace(&mut self.current_slot, slot);
        self.berths[earlier].traveller = Some(std::mem::replace(&mut self.current, next));
        self.note_walked(earlier);
    }

    fn note_walked(&mut self, slot: usize) {
        if let Some(berth) = self.berths.get_mut(slot)
            && !std::mem::replace(&mut berth.has_walked, true)
        {
            self.walked.push(slot);
        }
    }

    /// Looks at what those take that have walked, so that [`Walkers::bytes`] need not.
    pub fn count_bytes(&mut self) {
        for slot in self.walked.drain(..) {
            let berth = &mut self.berths[slot];
            self.counted_bytes -= berth.bytes;
            (berth.bytes, berth.has_walked) = (berth.present_bytes(), false);
            self.counted_bytes += berth.bytes;
        }
    }

    /// Makes a walker that is not stale the current one, until [`Walkers::leave`].
    pub fn enter(&mut self, walker: Walker) {
        let slot = *walker.slot;
        self.outer.push((self.current_slot, walker));
        self.switch(slot);
    }

    pub fn leave(&mut self) {
        if let Some((slot, _used)) = self.outer.pop() {
            self.switch(slot);
        }
    }

    pub fn is_inside_with(&self) -> bool {
        !self.outer.is_empty()
    }

    pub fn get(&self, slot: usize) -> &Traveller {
        let waiting = self.berths.get(slot).and_then(|it| it.traveller.as_deref());
        waiting.unwrap_or(&self.current)
    }

    pub fn walk_mut(&mut self, slot: usize) -> &mut Walk {
        self.note_walked(slot);
        let berth = self.berths.get_mut(slot);
        let waiting = berth.and_then(|berth| berth.traveller.as_deref_mut());
        &mut waiting.unwrap_or(&mut self.current).walk
    }

    /// The slots of the walkers that wait for a `with` to end, the innermost first.
    pub fn suspended(&self) -> impl Iterator<Item = usize> {
        self.outer.iter().rev().map(|(slot, _)| *slot)
    }

    /// The slots of the walkers that are in use or that something holds, in order.
    pub fn held(&self) -> impl Iterator<Item = usize> {
        let named = self.berths.iter().enumerate().skip(1);
        let held = named.filter(|(_, berth)| berth.name.strong_count() > 0);
        [0].into_iter().chain(held.map(|(slot, _)| slot))
    }

    pub fn current_slot(&self) -> usize {
        self.current_slot
    }

    pub fn bytes(&self) -> usize {
        let mut bytes = self.counted_bytes + self.current.bytes() + size_of_val(&self.berths[..]);
        let current = self.berths.get(self.current_slot);
        let walked = self.walked.iter().map(|&slot| &self.berths[slot]);
        for berth in walked.chain(current.filter(|it| !it.has_walked)) {
            bytes = bytes + berth.present_bytes() - berth.bytes;
        }
        bytes
    }
}
