//! Counts the cheapest paths of a search and finds the cells on them, for `ways` and `.best`.

use super::{StateId, store};
use crate::world::{CellId, SparseMap};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PathCountError {
    /// Moves that cost nothing form a cycle.
    Infinite,
    TooMany,
}

pub(super) struct CheapestPaths {
    pub count: Result<i64, PathCountError>,
    pub cells: SparseMap<bool>,
}

#[derive(Clone, Copy)]
struct Move {
    from: StateId,
    /// The previous move to the same state, which makes a linked list.
    earlier: Option<u32>,
}

/// For each state, the moves that reach it at its lowest cost.
#[derive(Default)]
pub(super) struct Moves {
    latest: Vec<Option<u32>>,
    moves: Vec<Move>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum VisitState {
    Unseen,
    Open,
    Counted,
}

impl Moves {
    /// Adds a move. `from` is `None` for a start.
    pub fn add(&mut self, from: Option<StateId>, to: StateId) {
        if let Some(from) = from {
            let earlier = self.latest[to.index()].replace(self.moves.len() as u32);
            self.moves.push(Move { from, earlier });
        }
    }

    /// Like [`Moves::add`], for a move that is cheaper than all earlier ones.
    pub fn replace(&mut self, from: Option<StateId>, to: StateId) {
        store(&mut self.latest, to, None);
        self.add(from, to);
    }

    /// Searches depth first from the goals back to the starts, which are the first `starts` states.
    pub fn trace_back(
        &self,
        goals: &[StateId],
        starts: usize,
        cell_of: impl Fn(StateId) -> CellId,
    ) -> CheapestPaths {
        let mut progress = vec![VisitState::Unseen; self.latest.len()];
        let mut counts = vec![0_u64; self.latest.len()];
        let mut cells = SparseMap::default();
        let mut is_infinite = false;
        let mut total = 0_u64;
        for &goal in goals.iter().filter(|goal| goal.index() < self.latest.len()) {
            let mut open = vec![(goal, self.latest[goal.index()])];
            while let Some((state, next)) = open.pop() {
                if progress[state.index()] == VisitState::Unseen {
                    progress[state.index()] = VisitState::Open;
                    counts[state.index()] = u64::from(state.index() < starts);
                    cells.set(cell_of(state).index(), true);
                }
                let Some(Move { from, earlier }) = next.map(|next| self.moves[next as usize])
                else {
                    progress[state.index()] = VisitState::Counted;
                    continue;
                };
                if progress[from.index()] == VisitState::Unseen {
                    open.extend([(state, next), (from, self.latest[from.index()])]);
                } else {
                    is_infinite |= progress[from.index()] == VisitState::Open;
                    counts[state.index()] =
                        counts[state.index()].saturating_add(counts[from.index()]);
                    open.push((state, earlier));
                }
            }
            total = total.saturating_add(counts[goal.index()]);
        }
        let count = if is_infinite {
            Err(PathCountError::Infinite)
        } else {
            i64::try_from(total).map_err(|_| PathCountError::TooMany)
        };
        CheapestPaths { count, cells }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.latest[..]) + size_of_val(&self.moves[..])
    }
}
