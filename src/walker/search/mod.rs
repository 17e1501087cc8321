//! Shortest-path searches over the states of a walker, for `explore`.
//!
//! The VM drives the search: it takes the next state, runs the script's moves from it, and adds the
//! states that they lead to.

mod breadth_first;
mod dijkstra;
mod path_count;
mod to_route;

pub(crate) use breadth_first::BreadthFirst;
pub(crate) use dijkstra::Dijkstra;
pub(crate) use path_count::PathCountError;
pub(crate) use to_route::{MissingCommand, path_to_route};

use super::{HistoryEvent, MapState, Pose};
use crate::world::{CellId, CellLog};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct StateId(u32);

impl StateId {
    fn index(self) -> usize {
        self.0 as usize
    }
}

/// Sets the item for a state, and appends it if the state is new.
fn store<T>(items: &mut Vec<T>, state: StateId, item: T) {
    match items.get_mut(state.index()) {
        Some(old) => *old = item,
        None => items.push(item),
    }
}

/// Which results a search must record, apart from its final state.
#[derive(Clone, Copy, Default)]
pub(crate) struct SearchOutputs {
    /// The order in which cells were reached.
    pub reached: bool,
    /// The cost of each cell.
    pub costs: bool,
    pub steps: bool,
    /// The events that lead to each state.
    pub way: bool,
    /// Every cheapest move, for `ways` and `.best`.
    pub ways: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct State {
    pub pose: Pose,
    /// The id of the combination of carried values.
    pub carried: u32,
    pub cost: i64,
    pub steps: u64,
}

/// The state that a search ends in, and the first cheapest path to it.
pub(crate) struct SearchResult {
    pub start: Pose,
    pub events: Vec<HistoryEvent>,
    pub end: State,
}

/// One move on the path that a search found.
#[derive(Clone, Copy)]
pub(crate) struct FoundMove {
    /// How many events of the path have happened at the end of the move.
    pub events: usize,
    /// The id of the carried values, and the cost so far, after the move.
    pub carried: u32,
    pub cost: i64,
}

pub(crate) enum Search {
    Dijkstra(Box<Dijkstra>),
    BreadthFirst(Box<BreadthFirst>),
}

impl Search {
    /// Takes the cheapest unexpanded state. Returns `None` if there is none, or if it costs more
    /// than the first goal.
    pub fn next_state(&mut self, map: &MapState) -> Option<State> {
        match self {
            Search::Dijkstra(search) => search.next_state(map),
            Search::BreadthFirst(search) => search.next_state(),
        }
    }

    /// Marks the current state as a goal.
    pub fn mark_goal(&mut self) {
        match self {
            Search::Dijkstra(search) => search.mark_goal(),
            Search::BreadthFirst(search) => search.mark_goal(),
        }
    }

    pub fn has_goal(&self) -> bool {
        match self {
            Search::Dijkstra(search) => search.has_goal(),
            Search::BreadthFirst(search) => search.has_goal(),
        }
    }

    /// With `until`, the search ends in the first goal, or in the first start if there is no goal.
    /// Without it, the search ends in the last state expanded. There must be a start.
    pub fn outcome(&self, has_until: bool, map: &mut MapState) -> SearchResult {
        match self {
            Search::Dijkstra(search) => search.outcome(has_until, map),
            Search::BreadthFirst(search) => search.outcome(has_until, map),
        }
    }

    /// The moves that make up the path of `outcome`.
    pub fn found_moves(&self, has_until: bool, outcome: &SearchResult) -> Vec<FoundMove> {
        match self {
            Search::Dijkstra(search) => search.found_moves(has_until),
            Search::BreadthFirst(_) => BreadthFirst::found_moves(&outcome.events),
        }
    }

    /// The lowest cost of the expanded states on `cell`.
    pub fn cost_of(&self, cell: CellId) -> Option<i64> {
        match self {
            Search::Dijkstra(search) => search.cost_of(cell),
            Search::BreadthFirst(search) => search.cost_of(cell),
        }
    }

    pub fn reached(&self) -> &CellLog {
        match self {
            Search::Dijkstra(search) => &search.reached,
            Search::BreadthFirst(search) => &search.reached,
        }
    }

    /// The number of distinct cheapest paths to a goal, if they were recorded.
    pub fn ways(&self) -> Result<i64, PathCountError> {
        match self {
            Search::Dijkstra(search) => search.ways(),
            Search::BreadthFirst(_) => Ok(0),
        }
    }

    /// Whether a state on `cell` is on a cheapest path to a goal.
    pub fn is_best(&self, cell: CellId) -> bool {
        matches!(self, Search::Dijkstra(search) if search.is_best(cell))
    }

    /// Whether both searches reached the same cells at the same costs, as far as they record that.
    pub fn has_same_costs_as(&self, other: &Search, id_count: usize) -> bool {
        let mut cells = (0..id_count as u32).map(CellId);
        *self.reached().cells() == *other.reached().cells()
            && cells.all(|cell| self.cost_of(cell) == other.cost_of(cell))
    }

    pub fn states(&self) -> usize {
        match self {
            Search::Dijkstra(search) => search.states(),
            Search::BreadthFirst(search) => search.states(),
        }
    }

    pub fn bytes(&self) -> usize {
        let own = match self {
            Search::Dijkstra(search) => search.bytes(),
            Search::BreadthFirst(search) => search.bytes(),
        };
        own + self.reached().bytes()
    }
}
