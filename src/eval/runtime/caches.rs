//! The runtime's caches, and counters of how often each optimisation fired.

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
    /// Stored only once the same arguments have been seen twice, so that a single split costs no
    /// memory.
    pub result: Option<Value>,
}

/// Everything here is dropped before the memory limit is reported.
#[derive(Default)]
pub(crate) struct Caches {
    /// Previously selected worlds, most recent first, with their sizes in bytes.
    pub worlds: Vec<(Rc<SelectedWorld>, MapState, usize)>,
    /// The last split at each call site.
    pub splits: FxHashMap<Span, CachedSplit>,
    /// The part of the trail that has been read, for the walk with this id.
    pub trail: Option<(u64, Str)>,
    pub detectors: Detectors,
    pub distances: Option<Distances>,
    /// The last target of `distance`.
    pub last_goal: Option<CellId>,
}

impl Caches {
    /// An infinite world with more explored cells than this is not cached.
    pub const MAX_CACHED_CELLS: usize = 1 << 18;

    /// Caches a world that is no longer current, if it could be reused.
    pub fn cache_world(&mut self, selection: Rc<SelectedWorld>, mut map: MapState) {
        if selection.inputs.is_some()
            && selection.drawn_from.is_none()
            && map.topology().explored() <= Self::MAX_CACHED_CELLS
        {
            map.reset();
            self.worlds.retain(|(it, ..)| it.world != selection.world);
            self.worlds.truncate(MAX_CACHED_WORLDS - 1);
            let bytes = map.bytes();
            self.worlds.insert(0, (selection, map, bytes));
        }
    }

    /// The size of the caches, excluding values, which are counted separately.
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
