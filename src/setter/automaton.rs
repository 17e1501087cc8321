//! A world as an automaton whose inputs are commands, both as it is and with one wrong table entry.
//!
//! Commands run in the VM, so keys and rules mean exactly what they do in line mode. A hook on the
//! geometry records the entries that a command looks up, and makes one of them wrong on request.

use super::MAX_WORK_PER_COMMAND;
use super::table::EntryResult;
use crate::eval::Evaluator;
use crate::report::diagnostic::Fallible;
use crate::route::{Command, Move, Route};
use crate::walker::{Pose, StepResult};
use crate::world::{CellId, Crossing, SideOf, Topology};
use std::cell::RefCell;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::rc::Rc;

/// Starting a walk and reading its answer take about as long as this many steps.
const WORK_PER_REPLAY: u64 = 8;

/// The walker's pose, or `None` once its walk has ended.
pub(super) type State = Option<Pose>;

/// The states after the same commands, under the true table and under a mutant.
pub(super) type Pair = [State; 2];

/// A way for a table entry to be wrong. A wrong cell is not listed, because the trail shows it at
/// once.
#[derive(Clone, Copy)]
pub(super) enum Fault {
    Wall,
    Fall,
    /// The walker arrives facing this many sides further clockwise.
    Facing(u32),
    Mirroring,
}

impl Fault {
    /// The faults that an entry can have. Those that need the longest routes come first, since
    /// these often reveal the others too.
    pub fn all(result: EntryResult) -> Vec<Fault> {
        match result {
            EntryResult::Wall => vec![Fault::Fall],
            EntryResult::Fall => vec![Fault::Wall],
            EntryResult::Step(to) => std::iter::once(Fault::Mirroring)
                .chain((1..to.sides).map(Fault::Facing))
                .chain([Fault::Wall, Fault::Fall])
                .collect(),
        }
    }

    fn apply(self, result: StepResult) -> StepResult {
        match self {
            Fault::Wall => Err(Crossing::Wall),
            Fault::Fall => Err(Crossing::Void),
            Fault::Facing(turns) => result.map(|to| Pose {
                side: to.clockwise(turns),
                ..to
            }),
            Fault::Mirroring => result.map(|to| Pose {
                mirrored: !to.mirrored,
                ..to
            }),
        }
    }
}

/// A table with one wrong entry.
#[derive(Clone, Copy)]
pub(super) struct Mutant {
    pub entry: SideOf,
    pub fault: Fault,
    /// Whether the entry is wrong in every period of a tiling.
    pub is_periodic: bool,
}

/// The state of the hook on the geometry.
#[derive(Default)]
struct Interceptor {
    mutant: Option<Mutant>,
    /// The entries that the current command has looked up, with their results.
    lookups: Vec<(SideOf, StepResult)>,
}

impl Interceptor {
    fn step(&mut self, topology: &dyn Topology, from: Pose, result: StepResult) -> StepResult {
        let tile = |cell: CellId| topology.place(cell).map(|place| place.tile);
        let is_wrong = |mutant: &Mutant| {
            let (cell, side) = mutant.entry;
            side == from.side
                && (cell == from.cell || mutant.is_periodic && tile(cell) == tile(from.cell))
        };
        let mutant = self.mutant.filter(is_wrong);
        let result = mutant.map_or(result, |mutant| mutant.fault.apply(result));
        self.lookups.push(((from.cell, from.side), result));
        result
    }
}

#[derive(Clone, Copy)]
pub(super) struct Transition {
    pub made: Move,
    pub to: State,
    /// A hash of what an observer sees.
    pub output: u64,
}

pub(super) struct Automaton<'e> {
    pub evaluator: &'e mut Evaluator,
    interceptor: Rc<RefCell<Interceptor>>,
    pub start: State,
    /// Whether the answer is a trail that shows each cell.
    pub shows_cells: bool,
    pub is_finite: bool,
    /// The work of all replays so far.
    pub replay_work: u64,
}

fn hash(output: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(output)
}

impl<'e> Automaton<'e> {
    /// The hook stays on the evaluator's map, so the caller must restore that afterwards.
    pub fn new(evaluator: &'e mut Evaluator) -> Fallible<Automaton<'e>> {
        let map = evaluator.map();
        let is_unique = |cell| {
            let label = map.label(cell);
            !label.is_empty() && map.labels().is_unique(&label)
        };
        let is_finite = !map.topology().is_infinite();
        let shows_cells =
            evaluator.answers_with_trail() && is_finite && map.open_cells().all(is_unique);
        let interceptor = Rc::new(RefCell::new(Interceptor::default()));
        let shared = interceptor.clone();
        let hook = move |topology: &dyn Topology, from, result| {
            shared.borrow_mut().step(topology, from, result)
        };
        evaluator.map_mut().geometry.intercept_steps(Rc::new(hook));
        evaluator.restart_route()?;
        let walk = evaluator.walk();
        Ok(Automaton {
            start: (!walk.has_ended()).then_some(walk.pose),
            evaluator,
            interceptor,
            shows_cells,
            is_finite,
            replay_work: 0,
        })
    }

    /// What `command` does in `state`, under `mutant` or else the true table. Marks and variables
    /// are as they are at the start of a route. There is no transition if the command fails.
    pub fn transition(
        &mut self,
        state: State,
        command: Command,
        mutant: Option<Mutant>,
    ) -> Option<Transition> {
        let Some(pose) = state else {
            self.interceptor.borrow_mut().lookups.clear();
            let (made, to, output) = (Move::without_steps(command), None, hash(""));
            return Some(Transition { made, to, output });
        };
        if !self.evaluator.has_stateless_commands() {
            self.interceptor.borrow_mut().mutant = None;
            self.evaluator.restart_route().ok()?;
        }
        self.interceptor.borrow_mut().mutant = mutant;
        self.evaluator.restart_at(pose);
        let (made, to) = self.run(command)?;
        let output = match self.evaluator.walk().trail.since(0) {
            Some(trail) if self.shows_cells => hash(trail),
            // The answer may show anything, so assume that it shows where the walker is.
            _ => hash((to.map(|pose| pose.cell), made.steps)),
        };
        Some(Transition { made, to, output })
    }

    /// The entries that the last command looked up.
    pub fn entries_used(&self) -> Vec<SideOf> {
        let lookups = &self.interceptor.borrow().lookups;
        lookups.iter().map(|&(entry, _)| entry).collect()
    }

    /// Follows `route` from the start, and returns its last transition. The output is the whole
    /// answer.
    pub fn replay(&mut self, route: &Route, mutant: Option<Mutant>) -> Option<Transition> {
        self.interceptor.borrow_mut().mutant = mutant;
        self.replay_work += WORK_PER_REPLAY;
        self.evaluator.restart_route().ok()?;
        let mut last = None;
        for command in route.commands() {
            last = self.run(command);
            self.replay_work += 1 + self.evaluator.work_spent();
            last?;
        }
        let (made, to) = last?;
        let output = hash(self.evaluator.answer_within(MAX_WORK_PER_COMMAND).ok()?);
        self.replay_work += self.evaluator.work_spent();
        Some(Transition { made, to, output })
    }

    /// Continues the current walk with `command`.
    fn run(&mut self, command: Command) -> Option<(Move, State)> {
        self.interceptor.borrow_mut().lookups.clear();
        let before = self.evaluator.walk().steps();
        let walk = self.evaluator.run_command(command, MAX_WORK_PER_COMMAND);
        let walk = walk.ok()?;
        let steps = walk.steps().saturating_sub(before);
        let to = (!walk.has_ended()).then_some(walk.pose);
        let has_bumped = match self.interceptor.borrow().lookups.first() {
            Some((_, Ok(pose))) => self.evaluator.map().is_wall(pose.cell),
            Some((_, Err(crossing))) => *crossing == Crossing::Wall,
            None => false,
        };
        let made = Move {
            command,
            steps,
            has_bumped,
        };
        Some((made, to))
    }

    pub fn true_result(&mut self, entry: SideOf) -> EntryResult {
        self.interceptor.borrow_mut().mutant = None;
        EntryResult::of(self.evaluator.map_mut(), entry)
    }
}
