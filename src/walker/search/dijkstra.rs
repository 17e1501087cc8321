//! Dijkstra's algorithm, which handles any kind of state and move.

use super::path_count::{CheapestPaths, Moves, PathCountError};
use super::{FoundMove, SearchOutputs, SearchResult, State, StateId, store};
use crate::walker::{HistoryEvent, MapState, Pose, Walk};
use crate::world::{CellId, CellLog, Side, SparseMap};
use rustc_hash::FxHashMap;
use std::cell::OnceCell;

/// States that face a higher side are stored in a hash map, as mirrored states are.
const MAX_DENSE_SIDES: u32 = 8;
/// States are also hashed if their carried values have a higher id than this, or if their layer
/// would exceed the total number of entries.
const MAX_LAYERS: usize = 1024;
const MAX_LAYER_ENTRIES: usize = 1 << 24;
const MIRRORED: u32 = 1 << 31;
const EXPANDED: u32 = 1 << 30;

#[derive(Clone, Copy)]
struct StateRecord {
    cost: i64,
    cell: CellId,
    /// The side faced, with the flags [`MIRRORED`] and [`EXPANDED`].
    flags: u32,
}

impl StateRecord {
    fn new(pose: Pose, cost: i64) -> StateRecord {
        StateRecord {
            cost,
            cell: pose.cell,
            flags: pose.side.0 | if pose.mirrored { MIRRORED } else { 0 },
        }
    }
}

/// The first of the cheapest moves to a state.
#[derive(Clone)]
struct FirstMove {
    from: Option<StateId>,
    events: std::ops::Range<u32>,
}

#[derive(Default)]
pub(crate) struct Dijkstra {
    outputs: SearchOutputs,
    /// The number of layer entries for each cell, or 0 if facing and mirroring are not part of a
    /// state.
    stride: u32,
    carries: bool,
    /// One array for each of the first combinations of carried values. An entry is a state's id
    /// plus one.
    layers: Vec<SparseMap<u32>>,
    max_layers: usize,
    layer_entries: usize,
    /// For each later combination, the key of its first state and that state's id plus one. If the
    /// walker never moves, this avoids hashing altogether.
    first_states: Vec<((CellId, u32), u32)>,
    hashed: FxHashMap<(CellId, u32, u32), u32>,
    nodes: Vec<StateRecord>,
    carried: Vec<u32>,
    steps: Vec<u64>,
    arrivals: Vec<FirstMove>,
    events: Vec<HistoryEvent>,
    moves: Moves,
    queue: Queue,
    /// The state that is being expanded, or was expanded last.
    current: Option<StateId>,
    starts: usize,
    goals: Vec<StateId>,
    pub(super) reached: CellLog,
    /// For each cell, the id plus one of the first state on it that was expanded.
    first_expanded: SparseMap<u32>,
    ways: OnceCell<CheapestPaths>,
}

impl Dijkstra {
    /// `by_pose` says whether facing and mirroring distinguish states.
    pub fn new(outputs: SearchOutputs, by_pose: bool, carries: bool, map: &MapState) -> Dijkstra {
        let topology = map.topology();
        let sides = if topology.tiling().is_some() || topology.regular().is_some() {
            topology.max_sides()
        } else {
            4
        };
        let stride = if by_pose {
            sides.min(MAX_DENSE_SIDES)
        } else {
            0
        };
        let cells = topology.map_id_count();
        let entries = cells * stride.max(1) as usize;
        let max_layers = if carries { MAX_LAYERS } else { 1 };
        Dijkstra {
            outputs,
            stride,
            carries,
            layers: vec![SparseMap::new(entries)],
            max_layers: (MAX_LAYER_ENTRIES / entries.max(1)).clamp(1, max_layers),
            layer_entries: entries,
            first_expanded: SparseMap::new(cells),
            ..Dijkstra::default()
        }
    }

    /// Adds the state that `walk` is in, or lowers its cost. Before the first expansion this is a
    /// start, and afterwards the result of a move.
    #[inline(always)]
    pub fn relax(&mut self, pose: Pose, carried: u32, cost: i64, walk: &Walk) {
        let node = StateRecord::new(pose, cost);
        let key = if self.stride == 0 { 0 } else { node.flags };
        let stride = self.stride.max(1);
        let slot = pose.cell.index() * stride as usize + key as usize;
        let next = self.nodes.len() as u32 + 1;
        if carried as usize >= self.layers.len() {
            self.add_layers(carried);
        }
        let known = match self.layers.get_mut(carried as usize) {
            Some(layer) if key < stride => {
                let known = layer.get(slot);
                if known == 0 {
                    layer.set(slot, next);
                }
                known
            }
            _ => self.hashed_state((pose.cell, key, carried), next),
        };
        let state = match known.checked_sub(1).map(StateId) {
            Some(state) if cost < self.nodes[state.index()].cost => {
                self.nodes[state.index()] = node;
                state
            }
            Some(state) => {
                if self.outputs.ways && cost == self.nodes[state.index()].cost {
                    self.moves.add(self.current, state);
                }
                return;
            }
            None => {
                self.nodes.push(node);
                StateId(next - 1)
            }
        };
        self.queue.push(cost as u64, state);
        if self.carries || self.outputs.steps || self.outputs.way || self.outputs.ways {
            self.record(state, carried, walk);
        }
    }

    #[inline(never)]
    fn add_layers(&mut self, carried: u32) {
        while self.layers.len() < self.max_layers.min(carried as usize + 1) {
            self.layers.push(SparseMap::new(self.layer_entries));
        }
    }

    /// Returns a state's id plus one. If the state is new, inserts `next` for it and returns 0.
    #[inline(never)]
    fn hashed_state(&mut self, (cell, key, carried): (CellId, u32, u32), next: u32) -> u32 {
        let number = match (carried as usize).checked_sub(self.max_layers) {
            Some(later) if later == self.first_states.len() => {
                self.first_states.push_mut(((cell, key), next)).1
            }
            Some(later)
                if let Some(&(first, number)) = self.first_states.get(later)
                    && first == (cell, key) =>
            {
                number
            }
            _ => *self.hashed.entry((cell, key, carried)).or_insert(next),
        };
        if number == next { 0 } else { number }
    }

    #[inline(never)]
    fn record(&mut self, state: StateId, carried: u32, walk: &Walk) {
        if self.carries {
            store(&mut self.carried, state, carried);
        }
        if self.outputs.steps {
            store(&mut self.steps, state, walk.steps());
        }
        if self.outputs.way {
            let first = self.events.len() as u32;
            self.events.extend_from_slice(&walk.history);
            store(
                &mut self.arrivals,
                state,
                FirstMove {
                    from: self.current,
                    events: first..self.events.len() as u32,
                },
            );
        }
        if self.outputs.ways {
            self.moves.replace(self.current, state);
        }
    }

    pub(super) fn next_state(&mut self, map: &MapState) -> Option<State> {
        if self.current.is_none() {
            self.starts = self.nodes.len();
        }
        loop {
            let (cost, state) = self.queue.pop()?;
            if self
                .goals
                .first()
                .is_some_and(|goal| cost as i64 > self.nodes[goal.index()].cost)
            {
                self.queue = Queue::default();
                return None;
            }
            let node = &mut self.nodes[state.index()];
            if node.flags & EXPANDED != 0 {
                continue;
            }
            node.flags |= EXPANDED;
            let cell = node.cell;
            self.current = Some(state);
            let is_read = self.outputs.costs || self.outputs.reached;
            if is_read && (self.has_one_state_per_cell() || self.record_first_expanded(cell, state))
            {
                self.reached.push(cell);
            }
            return Some(self.state(state, map));
        }
    }

    pub(super) fn mark_goal(&mut self) {
        self.goals.extend(self.current);
    }

    fn has_one_state_per_cell(&self) -> bool {
        self.stride == 0 && !self.carries
    }

    fn record_first_expanded(&mut self, cell: CellId, state: StateId) -> bool {
        let is_first = self.first_expanded.get(cell.index()) == 0;
        if is_first {
            self.first_expanded.set(cell.index(), state.0 + 1);
        }
        is_first
    }

    fn state(&self, state: StateId, map: &MapState) -> State {
        let StateRecord { cost, cell, flags } = self.nodes[state.index()];
        let side = Side(flags & !(MIRRORED | EXPANDED));
        State {
            pose: Pose {
                cell,
                side,
                sides: map.sides(cell),
                mirrored: flags & MIRRORED != 0,
            },
            carried: self.carried.get(state.index()).copied().unwrap_or(0),
            cost,
            steps: self.steps.get(state.index()).copied().unwrap_or(0),
        }
    }

    pub(super) fn has_goal(&self) -> bool {
        !self.goals.is_empty()
    }

    /// The states on the path that was found, from its end back to its start.
    fn found_states(&self, has_until: bool) -> Vec<StateId> {
        let end = if has_until {
            self.goals.first().copied()
        } else {
            self.current
        };
        let from = |state: &StateId| self.arrivals.get(state.index())?.from;
        std::iter::successors(end.or(Some(StateId(0))), from).collect()
    }

    pub(super) fn found_moves(&self, has_until: bool) -> Vec<FoundMove> {
        let mut events = 0;
        let after_start = self.found_states(has_until).into_iter().rev().skip(1);
        let found_move = |state: StateId| {
            events += self.arrivals[state.index()].events.len();
            FoundMove {
                events,
                carried: self.carried.get(state.index()).copied().unwrap_or(0),
                cost: self.nodes[state.index()].cost,
            }
        };
        after_start.map(found_move).collect()
    }

    pub(super) fn outcome(&self, has_until: bool, map: &MapState) -> SearchResult {
        let states = self.found_states(has_until);
        let mut events = Vec::new();
        for arrival in states
            .iter()
            .rev()
            .filter_map(|state| self.arrivals.get(state.index()))
        {
            events.extend_from_slice(
                &self.events[arrival.events.start as usize..arrival.events.end as usize],
            );
        }
        SearchResult {
            start: self.state(states[states.len() - 1], map).pose,
            events,
            end: self.state(states[0], map),
        }
    }

    pub(super) fn cost_of(&self, cell: CellId) -> Option<i64> {
        let numbers = if self.has_one_state_per_cell() {
            &self.layers[0]
        } else {
            &self.first_expanded
        };
        let node = self
            .nodes
            .get(numbers.get(cell.index()).checked_sub(1)? as usize)?;
        (node.flags & EXPANDED != 0).then_some(node.cost)
    }

    fn cheapest_ways(&self) -> &CheapestPaths {
        self.ways.get_or_init(|| {
            self.moves.trace_back(&self.goals, self.starts, |state| {
                self.nodes[state.index()].cell
            })
        })
    }

    pub(super) fn ways(&self) -> Result<i64, PathCountError> {
        if !self.outputs.ways {
            return Ok(0);
        }
        self.cheapest_ways().count
    }

    pub(super) fn is_best(&self, cell: CellId) -> bool {
        self.cheapest_ways().cells.get(cell.index())
    }

    pub(super) fn states(&self) -> usize {
        self.nodes.len()
    }

    pub(super) fn bytes(&self) -> usize {
        let index = size_of_val(&self.layers[..])
            + self.layers.iter().map(SparseMap::bytes).sum::<usize>()
            + self.hashed.capacity() * 17
            + size_of_val(&self.first_states[..])
            + self.first_expanded.bytes();
        let states = size_of_val(&self.nodes[..])
            + size_of_val(&self.carried[..])
            + size_of_val(&self.steps[..]);
        let way = size_of_val(&self.arrivals[..]) + size_of_val(&self.events[..]);
        size_of::<Dijkstra>() + index + states + way + self.moves.bytes() + self.queue.bytes()
    }
}

/// The priority queue: a radix heap that breaks ties in insertion order. A pushed cost must not be
/// lower than the last one popped.
struct Queue {
    cost: u64,
    /// The states with the current cost. `taken` of them have been popped.
    current: Vec<StateId>,
    taken: usize,
    /// The other states, by the highest bit in which their cost differs from the current one.
    buckets: [Vec<(u64, StateId)>; 64],
    /// A bit for each bucket that is not empty.
    filled: u64,
}

impl Default for Queue {
    fn default() -> Queue {
        Queue {
            cost: 0,
            current: Vec::new(),
            taken: 0,
            buckets: [const { Vec::new() }; 64],
            filled: 0,
        }
    }
}

impl Queue {
    pub fn push(&mut self, cost: u64, state: StateId) {
        match (cost ^ self.cost).checked_ilog2() {
            None => self.current.push(state),
            Some(bit) => {
                self.buckets[bit as usize].push((cost, state));
                self.filled |= 1 << bit;
            }
        }
    }

    pub fn pop(&mut self) -> Option<(u64, StateId)> {
        if self.taken == self.current.len() {
            self.advance()?;
        }
        self.taken += 1;
        Some((self.cost, self.current[self.taken - 1]))
    }

    #[inline(never)]
    fn advance(&mut self) -> Option<()> {
        let bit = self.filled.trailing_zeros() as usize;
        let mut nearest = std::mem::take(self.buckets.get_mut(bit)?);
        self.filled &= !(1 << bit);
        self.cost = nearest.iter().map(|&(cost, _)| cost).min()?;
        self.current.clear();
        self.taken = 0;
        for (cost, state) in nearest.drain(..) {
            self.push(cost, state);
        }
        self.buckets[bit] = nearest;
        Some(())
    }

    pub fn bytes(&self) -> usize {
        let later: usize = self.buckets.iter().map(Vec::capacity).sum();
        size_of_val(&self.current[..]) + later * size_of::<(u64, StateId)>()
    }
}
