//! Breadth-first search, where a state is a cell and each move is one step at cost 1. No later
//! offer of a cell can be cheaper, so a bit for each cell and two levels of states are enough.

use super::{Keep, SearchEnd, State, StateId};
use crate::walker::{Ground, Moment, Pose, Way};
use crate::world::{CellId, CellLog, Side, SparseMap};

const BITS: usize = u64::BITS as usize;

/// The step that first led to a state.
#[derive(Clone, Copy)]
struct FirstStep {
    from: StateId,
    side: Side,
}

/// States have their turns in the order of their numbers.
#[derive(Clone, Copy)]
struct Turn {
    state: StateId,
    pose: Pose,
    cost: u32,
}

#[derive(Default)]
pub(crate) struct Flood {
    keep: Keep,
    /// A bit for each cell.
    offered: SparseMap<u64>,
    starts: Vec<Pose>,
    /// The states of one cost, how many of them have had their turn, and the states that follow.
    level: Vec<Pose>,
    taken: usize,
    next_level: Vec<Pose>,
    cost: u32,
    /// How many states cost less.
    cheaper: usize,
    goal: Option<Turn>,
    /// For each state but the starts.
    arrivals: Vec<FirstStep>,
    /// For each cell, its cost plus one.
    costs: SparseMap<u32>,
    pub(super) reached: CellLog,
}

impl Flood {
    pub fn new(keep: Keep, starts: &[Pose], ground: &Ground) -> Flood {
        let cells = ground.terrain().map_id_count();
        let mut flood = Flood {
            keep,
            offered: SparseMap::new(cells.div_ceil(BITS)),
            costs: SparseMap::new(cells),
            ..Flood::default()
        };
        for &start in starts {
            if !flood.is_offered(start.cell) {
                flood.note_offered(start.cell);
                flood.starts.push(start);
            }
        }
        flood.level = flood.starts.clone();
        flood
    }

    fn is_offered(&self, cell: CellId) -> bool {
        self.offered.get(cell.index() / BITS) >> (cell.index() % BITS) & 1 == 1
    }

    fn note_offered(&mut self, cell: CellId) {
        let (word, bit) = (cell.index() / BITS, 1 << (cell.index() % BITS));
        self.offered.set(word, self.offered.get(word) | bit);
    }

    /// Offers each step from the state that has its turn.
    pub fn spread(&mut self, from: Pose, ground: &mut Ground) {
        if let Some(around) = ground.geometry.grid().around(from.cell) {
            for (side, cell) in (0..).map(Side).zip(around) {
                self.offer(side, Pose { cell, side, ..from }, ground);
            }
            return;
        }
        for side in (0..from.sides).map(Side) {
            if let Ok(to) = ground.step(Pose { side, ..from }) {
                self.offer(side, to, ground);
            }
        }
    }

    /// Offers the step across `side` from the state that has its turn, unless it bumps.
    #[inline(always)]
    pub fn offer(&mut self, side: Side, to: Pose, ground: &Ground) {
        // One branch for both, since neither can be predicted.
        if ground.is_wall(to.cell) | self.is_offered(to.cell) {
            return;
        }
        self.note_offered(to.cell);
        self.next_level.push(to);
        if self.keep.way {
            let from = self.turn().state;
            self.arrivals.push(FirstStep { from, side });
        }
    }

    /// The turn that is going on, or the last one.
    fn turn(&self) -> Turn {
        Turn {
            state: StateId((self.cheaper + self.taken - 1) as u32),
            pose: self.level[self.taken - 1],
            cost: self.cost,
        }
    }

    pub(super) fn next_turn(&mut self) -> Option<State> {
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
        let turn = self.turn();
        if self.keep.reached {
            self.reached.push(turn.pose.cell);
        }
        if self.keep.costs {
            self.costs.set(turn.pose.cell.index(), turn.cost + 1);
        }
        Some(turn.state())
    }

    pub(super) fn note_goal(&mut self) {
        self.goal = self.goal.or(Some(self.turn()));
    }

    pub(super) fn has_goal(&self) -> bool {
        self.goal.is_some()
    }

    pub(super) fn outcome(&self, sought: bool, ground: &mut Ground) -> SearchEnd {
        let first = Turn {
            state: StateId(0),
            pose: self.starts[0],
            cost: 0,
        };
        let end = if sought {
            self.goal.unwrap_or(first)
        } else {
            self.turn()
        };
        let (mut state, mut sides) = (end.state, Vec::new());
        while let Some(later) = state.index().checked_sub(self.starts.len())
            && let Some(arrival) = self.arrivals.get(later)
        {
            sides.push(arrival.side);
            state = arrival.from;
        }
        let start = *self.starts.get(state.index()).unwrap_or(&end.pose);
        let (mut pose, mut moments) = (start, Vec::new());
        for &side in sides.iter().rev() {
            if side != pose.side {
                moments.push(Moment::Turn(side));
            }
            pose = ground.step(Pose { side, ..pose }).unwrap_or(pose);
            moments.push(Moment::Step(Way::Forward, pose));
        }
        SearchEnd {
            start,
            moments,
            end: end.state(),
        }
    }

    pub(super) fn cost_of(&self, cell: CellId) -> Option<i64> {
        self.costs.get(cell.index()).checked_sub(1).map(i64::from)
    }

    pub(super) fn states(&self) -> usize {
        self.cheaper + self.level.len() + self.next_level.len()
    }

    pub(super) fn bytes(&self) -> usize {
        let poses = self.starts.len() + self.level.capacity() + self.next_level.capacity();
        size_of::<Flood>()
            + poses * size_of::<Pose>()
            + size_of_val(&self.arrivals[..])
            + self.offered.bytes()
            + self.costs.bytes()
    }
}

impl Turn {
    fn state(self) -> State {
        State {
            pose: self.pose,
            carried: 0,
            cost: self.cost.into(),
            steps: self.cost.into(),
        }
    }
}
