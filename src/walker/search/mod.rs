//! Dijkstra's search over the states of a walker. What follows a state comes from an [`Explorer`].

mod queue;
mod way;
mod ways;

pub(crate) use way::{Unsayable, describe_way};
pub(crate) use ways::WaysFlaw;

use super::cell_map::CellMap;
use super::{CellLog, Ground, Moment, Pose, Walk};
use crate::world::{CellId, Side};
use queue::Queue;
use rustc_hash::FxHashMap;
use std::cell::OnceCell;
use ways::{Moves, Ways};

/// States that face a later side are hashed, like the mirrored ones and those that carry something.
const MOST_DENSE_SIDES: u32 = 8;
const MIRRORED: u32 = 1 << 31;
const HAD_TURN: u32 = 1 << 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct StateId(u32);

impl StateId {
    fn index(self) -> usize {
        self.0 as usize
    }
}

/// What a search keeps beyond the state that it ends in.
#[derive(Clone, Copy, Default)]
pub(crate) struct Keep {
    /// The cost of each cell, and the order in which they were reached.
    pub costs: bool,
    pub steps: bool,
    /// The moments that lead to each state.
    pub way: bool,
    /// Every cheapest move.
    pub ways: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct State {
    pub pose: Pose,
    /// The number that the explorer gave to what is carried.
    pub carried: u32,
    pub cost: i64,
    pub steps: u64,
}

#[derive(Clone, Copy)]
struct Node {
    cost: i64,
    cell: CellId,
    /// The side faced, with [`MIRRORED`] and [`HAD_TURN`].
    flags: u32,
}

impl Node {
    #[inline]
    fn new(pose: Pose, cost: i64) -> Node {
        Node {
            cost,
            cell: pose.cell,
            flags: pose.side.0 | if pose.mirrored { MIRRORED } else { 0 },
        }
    }
}

/// The first cheapest move to a state.
#[derive(Clone)]
struct Arrival {
    from: Option<StateId>,
    moments: std::ops::Range<u32>,
}

/// The callback of a search.
pub(crate) trait Explorer {
    type Error;

    /// The search and its ground. It stays with the explorer, whose code may ask what it has found
    /// so far.
    fn parts(&mut self) -> Result<(&mut Search, &Ground), Self::Error>;

    /// Says whether `state` is a goal. If it is none, [offers](Search::offer) the states that
    /// follow it.
    fn visit(&mut self, state: State) -> Result<bool, Self::Error>;
}

#[derive(Default)]
pub(crate) struct Search {
    keep: Keep,
    /// Entries of `dense` for each cell; 0 if the facing and the handedness are no part of a state.
    stride: u32,
    carries: bool,
    /// Each entry is a state's number plus one.
    dense: CellMap<u32>,
    hashed: FxHashMap<(CellId, u32, u32), u32>,
    nodes: Vec<Node>,
    carried: Vec<u32>,
    steps: Vec<u64>,
    arrivals: Vec<Arrival>,
    moments: Vec<Moment>,
    moves: Moves,
    queue: Queue,
    /// The state that has its turn, or had the last one.
    current: Option<StateId>,
    starts: usize,
    goals: Vec<StateId>,
    reached: CellLog,
    /// For each cell, the number plus one of the first state on it that had its turn.
    first_turns: CellMap<u32>,
    ways: OnceCell<Ways>,
    /// A bit for each cell that [`Search::offer_step`] has offered. Bits stay in the processor's
    /// cache.
    stepped_on: CellMap<u64>,
}

/// Sets the item of a state, which may be a new one.
fn store<T>(items: &mut Vec<T>, state: StateId, item: T) {
    match items.get_mut(state.index()) {
        Some(old) => *old = item,
        None => items.push(item),
    }
}

impl Search {
    /// `by_pose` says whether the facing and the handedness tell states apart. The arrays of an
    /// `earlier` search are used again, so that a small search on a large map stays cheap.
    pub fn new(
        keep: Keep,
        by_pose: bool,
        carries: bool,
        ground: &Ground,
        earlier: Option<Search>,
    ) -> Search {
        let terrain = ground.terrain();
        let sides = if terrain.tiling().is_some() || terrain.regular().is_some() {
            terrain.most_sides()
        } else {
            4
        };
        let stride = if by_pose {
            sides.min(MOST_DENSE_SIDES)
        } else {
            0
        };
        let cells = terrain.mapped_numbers();
        let (mut dense, mut first_turns) = match earlier {
            Some(earlier) => (earlier.dense, earlier.first_turns),
            None => (
                CellMap::new(cells * stride.max(1) as usize),
                CellMap::new(cells),
            ),
        };
        dense.clear();
        first_turns.clear();
        Search {
            keep,
            stride,
            carries,
            dense,
            first_turns,
            ..Search::default()
        }
    }

    /// Gives each state its turn, the cheapest first, up to the cost of the first goal.
    #[inline]
    pub fn run<E: Explorer>(explorer: &mut E) -> Result<(), E::Error> {
        loop {
            let (search, ground) = explorer.parts()?;
            let Some(state) = search.next_turn() else {
                return Ok(());
            };
            let visited = search.state(state, ground);
            if explorer.visit(visited)? {
                explorer.parts()?.0.goals.push(state);
            }
        }
    }

    /// Offers the state that `walk` is in: a start before the first turn, and else the end of a
    /// move.
    #[inline(always)]
    pub fn offer(&mut self, pose: Pose, carried: u32, cost: i64, walk: &Walk) {
        let node = Node::new(pose, cost);
        let key = if self.stride == 0 { 0 } else { node.flags };
        let stride = self.stride.max(1);
        let slot = (carried == 0 && key < stride)
            .then(|| pose.cell.index() * stride as usize + key as usize);
        let known = match slot {
            Some(slot) => self.dense.get(slot),
            None => self.hashed_number((pose.cell, key, carried)),
        };
        let state = match known.checked_sub(1).map(StateId) {
            Some(state) if cost < self.nodes[state.index()].cost => {
                self.nodes[state.index()] = node;
                state
            }
            Some(state) => {
                if self.keep.ways && cost == self.nodes[state.index()].cost {
                    self.moves.add(self.current, state);
                }
                return;
            }
            None => self.add(node, slot),
        };
        self.enqueue(state, cost, carried, walk);
    }

    #[inline(always)]
    fn add(&mut self, node: Node, slot: Option<usize>) -> StateId {
        self.nodes.push(node);
        if let Some(slot) = slot {
            self.dense.set(slot, self.nodes.len() as u32);
        }
        StateId(self.nodes.len() as u32 - 1)
    }

    #[inline(always)]
    fn enqueue(&mut self, state: StateId, cost: i64, carried: u32, walk: &Walk) {
        self.queue.push(cost as u64, state);
        if self.carries || self.keep.steps || self.keep.way || self.keep.ways {
            self.record(state, carried, walk);
        }
    }

    /// As [`Search::offer`], in a search where each move is one step at cost 1, so that no later
    /// offer of a cell can be cheaper. It is not for a search that keeps every cheapest move.
    #[inline]
    pub fn offer_step(&mut self, to: Pose, from: &State, walk: &Walk, ground: &Ground) {
        let (word, bit) = (to.cell.index() / 64, 1 << (to.cell.index() % 64));
        let bits = self.stepped_on.get(word);
        // One branch for both, since neither can be predicted.
        if !(ground.is_wall(to.cell) | (bits & bit != 0)) {
            self.stepped_on.set(word, bits | bit);
            // Only a start can be known already. Not looking the others up spares a miss of the
            // cache.
            if self.starts == 1 && !self.carries && to.cell != self.nodes[0].cell {
                let state = self.add(Node::new(to, from.cost + 1), Some(to.cell.index()));
                self.enqueue(state, from.cost + 1, 0, walk);
            } else {
                self.offer(to, from.carried, from.cost + 1, walk);
            }
        }
    }

    /// The number plus one of a state; or 0, and then the next state is entered for it.
    #[inline(never)]
    fn hashed_number(&mut self, key: (CellId, u32, u32)) -> u32 {
        let next = self.nodes.len() as u32 + 1;
        let number = *self.hashed.entry(key).or_insert(next);
        if number == next { 0 } else { number }
    }

    #[inline(never)]
    fn record(&mut self, state: StateId, carried: u32, walk: &Walk) {
        if self.carries {
            store(&mut self.carried, state, carried);
        }
        if self.keep.steps {
            store(&mut self.steps, state, walk.steps);
        }
        if self.keep.way {
            let first = self.moments.len() as u32;
            self.moments.extend_from_slice(&walk.history);
            store(
                &mut self.arrivals,
                state,
                Arrival {
                    from: self.current,
                    moments: first..self.moments.len() as u32,
                },
            );
        }
        if self.keep.ways {
            self.moves.replace(self.current, state);
        }
    }

    #[inline]
    fn next_turn(&mut self) -> Option<StateId> {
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
            if node.flags & HAD_TURN != 0 {
                continue;
            }
            node.flags |= HAD_TURN;
            let cell = node.cell;
            self.current = Some(state);
            if self.keep.costs && (self.has_a_state_a_cell() || self.note_first_turn(cell, state)) {
                self.reached.borrow_mut().push(cell);
            }
            return Some(state);
        }
    }

    fn has_a_state_a_cell(&self) -> bool {
        self.stride == 0 && !self.carries
    }

    fn note_first_turn(&mut self, cell: CellId, state: StateId) -> bool {
        let is_first = self.first_turns.get(cell.index()) == 0;
        if is_first {
            self.first_turns.set(cell.index(), state.0 + 1);
        }
        is_first
    }

    #[inline]
    fn state(&self, state: StateId, ground: &Ground) -> State {
        let Node { cost, cell, flags } = self.nodes[state.index()];
        let side = Side(flags & !(MIRRORED | HAD_TURN));
        State {
            pose: Pose {
                cell,
                side,
                sides: ground.sides(cell),
                mirrored: flags & MIRRORED != 0,
            },
            carried: self.carried.get(state.index()).copied().unwrap_or(0),
            cost,
            steps: self.steps.get(state.index()).copied().unwrap_or(0),
        }
    }

    pub fn has_goal(&self) -> bool {
        !self.goals.is_empty()
    }

    /// The start of the way, its moments and its end: the first goal if goals were `sought`, or
    /// else the first start; and if none were, the state that had the last turn. There must be a
    /// start.
    pub fn way(&self, sought: bool, ground: &Ground) -> (Pose, Vec<Moment>, State) {
        let end = if sought {
            self.goals.first().copied()
        } else {
            self.current
        }
        .unwrap_or(StateId(0));
        let from = |state: &StateId| self.arrivals.get(state.index())?.from;
        let states: Vec<StateId> = std::iter::successors(Some(end), from).collect();
        let mut moments = Vec::new();
        for arrival in states
            .iter()
            .rev()
            .filter_map(|state| self.arrivals.get(state.index()))
        {
            moments.extend_from_slice(
                &self.moments[arrival.moments.start as usize..arrival.moments.end as usize],
            );
        }
        (
            self.state(states[states.len() - 1], ground).pose,
            moments,
            self.state(end, ground),
        )
    }

    /// The least cost of the states on `cell` that have had their turn.
    pub fn cost_of(&self, cell: CellId) -> Option<i64> {
        let numbers = if self.has_a_state_a_cell() {
            &self.dense
        } else {
            &self.first_turns
        };
        let node = self
            .nodes
            .get(numbers.get(cell.index()).checked_sub(1)? as usize)?;
        (node.flags & HAD_TURN != 0).then_some(node.cost)
    }

    pub fn reached(&self) -> &CellLog {
        &self.reached
    }

    fn cheapest_ways(&self) -> &Ways {
        self.ways.get_or_init(|| {
            self.moves.trace_back(&self.goals, self.starts, |state| {
                self.nodes[state.index()].cell
            })
        })
    }

    /// How many different cheapest rows of moves lead to a goal.
    pub fn ways(&self) -> Result<i64, WaysFlaw> {
        self.cheapest_ways().count
    }

    /// Whether a state on `cell` lies on one of them.
    pub fn is_best(&self, cell: CellId) -> bool {
        self.cheapest_ways().cells.get(cell.index())
    }

    pub fn states(&self) -> usize {
        self.nodes.len()
    }

    pub fn bytes(&self) -> usize {
        let index = self.dense.bytes()
            + self.hashed.capacity() * 17
            + self.first_turns.bytes()
            + self.stepped_on.bytes();
        let states = size_of_val(&self.nodes[..])
            + size_of_val(&self.carried[..])
            + size_of_val(&self.steps[..]);
        let way = size_of_val(&self.arrivals[..]) + size_of_val(&self.moments[..]);
        index
            + states
            + way
            + self.moves.bytes()
            + self.queue.bytes()
            + size_of_val(&self.reached.borrow()[..])
    }
}
