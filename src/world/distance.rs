//! Computes `distance` in worlds that have no formula for it.

use super::{CellId, Crossing, Side, Topology};
use rustc_hash::FxHashMap;
use std::collections::VecDeque;

/// A breadth-first search that ignores walls. It can be resumed, so repeated queries from one
/// source share the work.
pub(crate) struct Distances {
    pub source: CellId,
    known: FxHashMap<CellId, u64>,
    queue: VecDeque<(CellId, u64)>,
}

impl Distances {
    pub fn from(source: CellId) -> Distances {
        Distances {
            source,
            known: FxHashMap::from_iter([(source, 0)]),
            queue: VecDeque::from([(source, 0)]),
        }
    }

    pub fn to(&self, cell: CellId) -> Option<u64> {
        self.known.get(&cell).copied()
    }

    /// Expands the next cell in the queue. Returns false if the queue is empty.
    pub fn expand_next(&mut self, topology: &mut dyn Topology) -> bool {
        let Some((cell, steps)) = self.queue.pop_front() else {
            return false;
        };
        for side in (0..topology.sides(cell)).map(Side) {
            if let Crossing::Neighbour { cell: next, .. } = topology.cross_unwalled(cell, side) {
                self.known.entry(next).or_insert_with(|| {
                    self.queue.push_back((next, steps + 1));
                    steps + 1
                });
            }
        }
        true
    }

    pub fn bytes(&self) -> usize {
        (self.known.capacity() + self.queue.capacity()) * size_of::<(CellId, u64)>()
    }
}
