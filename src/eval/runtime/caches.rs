//! What is kept only to save time, and the count of how often it did.

use super::cycle::Detectors;
use super::selected_world::SelectedWorld;
use crate::report::source::Span;
use crate::value::{Str, Value};
use crate::walker::MapState;
use crate::world::{CellId, Distances};
use rustc_hash::FxHashMap;
use std::rc::Rc;

const MAX_CACHED_WORLDS: usize = 8;

pub(crate) struct CachedSplit {
    pub arguments: Vec<Value>,
    /// Kept only once the same arguments have come twice, so that one split costs no memory.
    pub result: Option<Value>,
}

/// It is given up before memory is refused.
#[derive(Default)]
pub(crate) struct Caches {
    /// Worlds that were selected earlier, the latest first, with their bytes.
    pub worlds: Vec<(Rc<SelectedWorld>, MapState, usize)>,
    /// The last split of each call.
    pub splits: FxHashMap<Span, CachedSplit>,
    /// The trail of the walk with this serial number, as far as it has been read.
    pub trail: Option<(u64, Str)>,
    pub detectors: Detectors,
    pub distances: Option<Distances>,
    /// The cell that `distance` was last asked the way to.
    pub last_goal: Option<CellId>,
}

impl Caches {
    /// An endless world that was explored further than this gives its memory back.
    pub const MAX_CACHED_CELLS: usize = 1 << 18;

    /// Keeps a world that is no longer the current one, if selecting it again could use it.
    pub fn cache_world(&mut self, selection: Rc<SelectedWorld>, mut map: MapState) {
        if selection.inputs.is_some() && map.topology().explored() <= Self::MAX_CACHED_CELLS {
            map.reset();
            self.worlds.retain(|(it, ..)| it.world != selection.world);
            self.worlds.truncate(MAX_CACHED_WORLDS - 1);
            let bytes = map.bytes();
            self.worlds.insert(0, (selection, map, bytes));
        }
    }

    /// Without the values, which count themselves.
    pub fn bytes(&self) -> usize {
        let worlds: usize = self.worlds.iter().map(|(.., bytes)| bytes).sum();
        worlds + self.detectors.bytes + self.distances.as_ref().map_or(0, Distances::bytes)
    }
}

/// How often optimisations have fired, so that tests can tell that they did.
#[derive(Clone, Copy, Default)]
pub(crate) struct OptimisationCounts {
    pub skipped: u64,
    pub reused_worlds: u64,
    pub splits: u64,
    pub breadth_first_searches: u64,
    pub table_iterations: u64,
    pub steps_under_rule: u64,
}
