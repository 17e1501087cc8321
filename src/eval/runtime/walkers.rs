//! The walkers of a script. The current one is stored inline for speed, and the others wait in
//! numbered slots.

use super::carried::CarriedValues;
use crate::value::{Epoch, Value, Walker};
use crate::walker::{Checkpoint, HistoryEvent, PathCountError, Pose, Search, Tracking, Walk};
use std::rc::{Rc, Weak};

/// A search that is in progress.
pub(crate) struct ActiveSearch {
    pub search: Search,
    /// For each `move` that has started, the state of the walk before it.
    pub checkpoints: Vec<Checkpoint>,
    /// `None` if the search carries no variables.
    pub carried: Option<CarriedValues>,
}

/// The path that a search found for its walker.
pub(crate) struct FoundPath {
    pub start: Pose,
    pub events: Vec<HistoryEvent>,
    pub ways: Result<i64, PathCountError>,
    /// The path as a route, computed on demand.
    pub route: std::cell::OnceCell<Value>,
}

#[derive(Default)]
pub(crate) struct WalkerState {
    pub walk: Walk,
    pub searching: Option<Box<ActiveSearch>>,
    pub found: Option<Rc<FoundPath>>,
}

/// A walker is never cloned during a search, so `searching` is not copied.
impl Clone for WalkerState {
    fn clone(&self) -> WalkerState {
        WalkerState {
            walk: self.walk.clone(),
            searching: None,
            found: self.found.clone(),
        }
    }
}

impl WalkerState {
    /// Adds to the cost of the current move, or of the walk. Returns `None` on overflow.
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

    /// Adds the state after a move to the search, unless the move was discarded. Returns `None` if
    /// its cost overflows.
    #[inline(always)]
    pub fn add_move_result(&mut self, carried: u32) -> Option<()> {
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

    /// Restores the walk to how it was before the innermost move.
    #[inline(always)]
    pub fn undo_move(&mut self) {
        if let Some(searching) = &mut self.searching
            && let Some(checkpoint) = searching.checkpoints.pop()
        {
            self.walk.restore(checkpoint);
        }
    }

    fn bytes(&self) -> usize {
        let search = self.searching.as_ref().map_or(0, |it| it.search.bytes());
        let way = self.found.as_ref().map_or(&[][..], |found| &found.events);
        self.walk.bytes() + search + size_of_val(way)
    }
}

#[derive(Clone, Default)]
struct WalkerSlot {
    /// `None` while this walker is the current one, or if the slot is free.
    walker: Option<Box<WalkerState>>,
    /// The walker's size when it was last measured. `has_walked` says whether it has been current
    /// since.
    bytes: usize,
    has_walked: bool,
    handle: Weak<usize>,
}

impl WalkerSlot {
    fn current_bytes(&self) -> usize {
        self.walker.as_deref().map_or(0, WalkerState::bytes)
    }
}

#[derive(Clone, Default)]
pub(crate) struct Walkers {
    pub current: Box<WalkerState>,
    current_slot: usize,
    /// Slot 0 is for the script's own walker, which no value refers to.
    slots: Vec<WalkerSlot>,
    free: Vec<usize>,
    /// For each enclosing `with`, the slot to return to and the walker that it uses.
    outer: Vec<(usize, Walker)>,
    /// The total size of all slots. `walked` lists those that need measuring again.
    counted_bytes: usize,
    walked: Vec<usize>,
    /// The number of slots at which unreferenced walkers are next freed.
    next_sweep: usize,
}

impl Walkers {
    pub fn add(&mut self, epoch: Epoch) -> Walker {
        if self.free.is_empty() && self.slots.len() >= self.next_sweep {
            self.sweep();
        }
        let slot = self.free.pop().unwrap_or(self.slots.len().max(1));
        let len = self.slots.len().max(slot + 1);
        self.slots.resize_with(len, WalkerSlot::default);
        let name = Rc::new(slot);
        let entry = &mut self.slots[slot];
        (entry.walker, entry.handle) = (Some(Box::default()), Rc::downgrade(&name));
        Walker { slot: name, epoch }
    }

    /// Frees the walkers that no value refers to.
    pub fn sweep(&mut self) {
        for (slot, entry) in self.slots.iter_mut().enumerate().skip(1) {
            if entry.handle.strong_count() == 0 && entry.walker.take().is_some() {
                self.counted_bytes -= std::mem::take(&mut entry.bytes);
                self.free.push(slot);
            }
        }
        self.next_sweep = 2 * (self.slots.len() - self.free.len()) + 2;
    }

    /// Replaces the other walkers with those of `earlier`.
    pub fn adopt(&mut self, earlier: &Walkers) {
        self.current = std::mem::replace(self, earlier.clone()).current;
    }

    /// Removes all but the script's own walker, which must be the current one.
    pub fn remove_others(&mut self) {
        if !self.slots.is_empty() {
            self.adopt(&Walkers::default());
        }
        self.current.found = None;
    }

    /// Turns tracing on or off. It must not be turned on during a search.
    pub fn set_traced(&mut self, is_on: bool) {
        let waiting = self.slots.iter_mut().flat_map(|it| &mut it.walker);
        for state in waiting.chain([&mut self.current]) {
            state.walk.tracking.set(Tracking::TRACED, is_on);
        }
    }

    /// An upper bound on the number of walkers.
    pub fn max_count(&self) -> usize {
        self.slots.len()
    }

    pub fn has_others(&self) -> bool {
        !self.slots.is_empty()
    }

    fn switch(&mut self, slot: usize) {
        let Some(next) = self.slots[slot].walker.take() else {
            return;
        };
        let earlier = std::mem::replace(&mut self.current_slot, slot);
        self.slots[earlier].walker = Some(std::mem::replace(&mut self.current, next));
        self.mark_walked(earlier);
    }

    fn mark_walked(&mut self, slot: usize) {
        if let Some(entry) = self.slots.get_mut(slot)
            && !std::mem::replace(&mut entry.has_walked, true)
        {
            self.walked.push(slot);
        }
    }

    /// Measures the walkers that have moved, so that [`Walkers::bytes`] need not.
    pub fn count_bytes(&mut self) {
        for slot in self.walked.drain(..) {
            let entry = &mut self.slots[slot];
            self.counted_bytes -= entry.bytes;
            (entry.bytes, entry.has_walked) = (entry.current_bytes(), false);
            self.counted_bytes += entry.bytes;
        }
    }

    /// Makes a walker the current one until [`Walkers::leave`]. It must not be stale.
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

    /// Whether `slot` has a walker that has not been freed.
    pub fn contains(&self, slot: usize) -> bool {
        slot == self.current_slot || self.slots.get(slot).is_some_and(|it| it.walker.is_some())
    }

    pub fn get(&self, slot: usize) -> &WalkerState {
        let waiting = self.slots.get(slot).and_then(|it| it.walker.as_deref());
        waiting.unwrap_or(&self.current)
    }

    pub fn walk_mut(&mut self, slot: usize) -> &mut Walk {
        self.mark_walked(slot);
        let entry = self.slots.get_mut(slot);
        let waiting = entry.and_then(|entry| entry.walker.as_deref_mut());
        &mut waiting.unwrap_or(&mut self.current).walk
    }

    /// The slots of the walkers that are waiting for a `with` to end, innermost first.
    pub fn suspended(&self) -> impl Iterator<Item = usize> {
        self.outer.iter().rev().map(|(slot, _)| *slot)
    }

    /// The slots of the walkers that are in use or referenced, in order.
    pub fn live_slots(&self) -> impl Iterator<Item = usize> {
        let named = self.slots.iter().enumerate().skip(1);
        let held = named.filter(|(_, entry)| entry.handle.strong_count() > 0);
        [0].into_iter().chain(held.map(|(slot, _)| slot))
    }

    pub fn current_slot(&self) -> usize {
        self.current_slot
    }

    pub fn bytes(&self) -> usize {
        let mut bytes = self.counted_bytes + self.current.bytes() + size_of_val(&self.slots[..]);
        let current = self.slots.get(self.current_slot);
        let walked = self.walked.iter().map(|&slot| &self.slots[slot]);
        for entry in walked.chain(current.filter(|it| !it.has_walked)) {
            bytes = bytes + entry.current_bytes() - entry.bytes;
        }
        bytes
    }
}
