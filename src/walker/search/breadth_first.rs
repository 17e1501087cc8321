//! Breadth-first search, the fast path for when a state is just a cell and each move is one step of
//! cost 1. A cell can never be reached more cheaply later, so one bit for each cell and two levels
//! of states are enough.

use super::{FoundMove, SearchOutputs, SearchResult, State, StateId};
use crate::walker::{HistoryEvent, MapState, Pose, StepKind};
use crate::world::{CellId, CellLog, Side, SparseMap};

const BITS: usize = u64::BITS as usize;

/// The step that first led to a state.
#[derive(Clone, Copy)]
struct FirstStep {
    from: StateId,
    side: Side,
}

/// A state that is being expanded. States are expanded in the order of their ids.
#[derive(Clone, Copy)]
struct Expansion {
    state: StateId,
    pose: Pose,
    cost: u32,
}

#[derive(Default)]
pub(crate) struct BreadthFirst {
    outputs: SearchOutputs,
    /// A bit for each cell.
    discovered: SparseMap<u64>,
    starts: Vec<Pose>,
    /// The states of the current cost. `taken` of them have been expanded, and `next_level` has
    /// their successors.
    level: Vec<Pose>,
    taken: usize,
    next_level: Vec<Pose>,
    cost: u32,
    /// How many states cost less.
    cheaper: usize,
    goal: Option<Expansion>,
    /// For each state except the starts, the step that reached it.
    arrivals: Vec<FirstStep>,
    /// For each cell, its cost plus one.
    costs: SparseMap<u32>,
    pub(super) reached: CellLog,
}

impl BreadthFirst {
    pub fn new(outputs: SearchOutputs, starts: &[Pose], map: &MapState) -> BreadthFirst {
        let cells = map.topology().map_id_count();
        let mut search = BreadthFirst {
            outputs,
            discovered: SparseMap::new(cells.div_ceil(BITS)),
            costs: SparseMap::new(cells),
            ..BreadthFirst::default()
        };
        for &start in starts {
            if !search.is_discovered(start.cell) {
                search.mark_discovered(start.cell);
                search.starts.push(start);
            }
        }
        search.level = search.starts.clone();
        search
    }

    fn is_discovered(&self, cell: CellId) -> bool {
        self.discovered.get(cell.index() / BITS) >> (cell.index() % BITS) & 1 == 1
    }

    fn mark_discovered(&mut self, cell: CellId) {
        let (word, bit) = (cell.index() / BITS, 1 << (cell.index() % BITS));
        self.discovered.set(word, self.discovered.get(word) | bit);
    }

    /// Tries each step from the current state.
    pub fn expand(&mut self, from: Pose, map: &mut MapState) {
        if let Some(around) = map.geometry.grid().around(from.cell) {
            for (side, cell) in (0..).map(Side).zip(around) {
                self.discover(side, Pose { cell, side, ..from }, map);
            }
            return;
        }
        for side in (0..from.sides).map(Side) {
            if let Ok(to) = map.step(Pose { side, ..from }) {
                self.discover(side, to, map);
            }
        }
    }

    /// Adds the cell across `side` of the current state, unless it is a wall or already discovered.
    #[inline(always)]
    pub fn discover(&mut self, side: Side, to: Pose, map: &MapState) {
        // Use one branch for both tests, because neither is predictable.
        if map.is_wall(to.cell) | self.is_discovered(to.cell) {
            return;
        }
        self.mark_discovered(to.cell);
        self.next_level.push(to);
        if self.outputs.way {
            let from = self.current().state;
            self.arrivals.push(FirstStep { from, side });
        }
    }

    /// The state that is being expanded, or was expanded last.
    fn current(&self) -> Expansion {
        Expansion {
            state: StateId((self.cheaper + self.taken - 1) as u32),
            pose: self.level[self.taken - 1],
            cost: self.cost,
        }
    }

    pub(super) fn next_state(&mut self) -> Option<State> {
        if self.taken == self.level.len() {
            if self.goal.is_some() || self.next_level.is_empty() {
                return None;
            }
            self.cheaper += std::mem::take(&mut self.taken);
            self.cost += 1;
            std::mem::swap(&mut self.level, &mut self.next_level);
            self.next_level.clear();
        }
        self.taken += 1;
        let turn = self.current();
        if self.outputs.reached {
            self.reached.push(turn.pose.cell);
        }
        if self.outputs.costs {
            self.costs.set(turn.pose.cell.index(), turn.cost + 1);
        }
        Some(turn.state())
    }

    pub(super) fn mark_goal(&mut self) {
        self.goal = self.goal.or(Some(self.current()));
    }

    pub(super) fn has_goal(&self) -> bool {
        self.goal.is_some()
    }

    pub(super) fn outcome(&self, has_until: bool, map: &mut MapState) -> SearchResult {
        let first = Expansion {
            state: StateId(0),
            pose: self.starts[0],
            cost: 0,
        };
        let end = if has_until {
            self.goal.unwrap_or(first)
        } else {
            self.current()
        };
        let (mut state, mut sides) = (end.state, Vec::new());
        while let Some(later) = state.index().checked_sub(self.starts.len())
            && let Some(arrival) = self.arrivals.get(later)
        {
            sides.push(arrival.side);
            state = arrival.from;
        }
        let start = *self.starts.get(state.index()).unwrap_or(&end.pose);
        let (mut pose, mut events) = (start, Vec::new());
        for &side in sides.iter().rev() {
            if side != pose.side {
                events.push(HistoryEvent::Turn(side));
            }
            pose = map.step(Pose { side, ..pose }).unwrap_or(pose);
            events.push(HistoryEvent::Step(StepKind::Forward, pose));
        }
        SearchResult {
            start,
            events,
            end: end.state(),
        }
    }

    /// Each step of a path is one move.
    pub(super) fn found_moves(path: &[HistoryEvent]) -> Vec<FoundMove> {
        let steps = (1..).zip(path);
        let steps = steps.filter(|(_, event)| matches!(event, HistoryEvent::Step(..)));
        let found_move = |(cost, (events, _))| FoundMove {
            events,
            carried: 0,
            cost,
        };
        (1..).zip(steps).map(found_move).collect()
    }

    pub(super) fn cost_of(&self, cell: CellId) -> Option<i64> {
        self.costs.get(cell.index()).checked_sub(1).map(i64::from)
    }

    pub(super) fn states(&self) -> usize {
        self.cheaper + self.level.len() + self.next_level.len()
    }

    pub(super) fn bytes(&self) -> usize {
        let poses = self.starts.len() + self.level.capacity() + self.next_level.capacity();
        size_of::<BreadthFirst>()
            + poses * size_of::<Pose>()
            + size_of_val(&self.arrivals[..])
            + self.discovered.bytes()
            + self.costs.bytes()
    }
}

impl Expansion {
    fn state(self) -> State {
        State {
            pose: self.pose,
            carried: 0,
            cost: self.cost.into(),
            steps: self.cost.into(),
        }
    }
}
