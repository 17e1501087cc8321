//! Dijkstra's algorithm over routes: finds the route with the fewest steps to each state.
//!
//! The caller decides what a state is and what each command does to it. It takes states with
//! [`RouteSearch::next_state`], tries the commands, and reports each result with
//! [`RouteSearch::add`].

use super::Command;
use rustc_hash::FxHashMap;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hash::Hash;

/// One command that was tried, and what it did.
#[derive(Clone, Copy)]
pub(crate) struct Move {
    pub command: Command,
    pub steps: u64,
    pub has_bumped: bool,
}

impl Move {
    pub fn without_steps(command: Command) -> Move {
        Move {
            command,
            steps: 0,
            has_bumped: false,
        }
    }
}

/// A command that is repeated, and so may be written as one number.
#[derive(Clone, Copy)]
pub(crate) struct Run {
    pub command: Command,
    pub times: u32,
    /// A bump drops the rest of a number, so a run cannot continue after one.
    has_bumped: bool,
}

impl Run {
    /// The single run that does the same as this one followed by `next`, if there is one.
    pub fn joined(self, next: Run) -> Option<Run> {
        (self.command == next.command && !self.has_bumped).then_some(Run {
            times: self.times + next.times,
            ..next
        })
    }
}

impl From<Move> for Run {
    fn from(single: Move) -> Run {
        Run {
            command: single.command,
            times: 1,
            has_bumped: single.has_bumped,
        }
    }
}

/// A route, stored as runs so that its size is that of its text.
#[derive(Clone, Default)]
pub(crate) struct Route(pub Vec<Run>);

impl Route {
    pub fn then(mut self, runs: impl IntoIterator<Item: Into<Run>>) -> Route {
        for run in runs.into_iter().map(Into::into) {
            match self.0.last_mut() {
                Some(last) if let Some(joined) = last.joined(run) => *last = joined,
                _ => self.0.push(run),
            }
        }
        self
    }

    pub fn commands(&self) -> impl Iterator<Item = Command> {
        let repeated = |run: &Run| std::iter::repeat_n(run.command, run.times as usize);
        self.0.iter().flat_map(repeated)
    }
}

/// The fields are in order of priority. Users do not expect to be led backwards if there is a
/// choice.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct RouteLength {
    steps: u64,
    backs: u32,
    commands: u32,
}

/// A state that a search has reached, by one particular route.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct NodeId(usize);

struct Node<S> {
    state: S,
    length: RouteLength,
    /// The last run of the route, and the node before that run.
    last: Option<(Run, NodeId)>,
}

pub(crate) struct RouteSearch<S> {
    nodes: Vec<Node<S>>,
    shortest: FxHashMap<S, RouteLength>,
    queue: BinaryHeap<Reverse<(RouteLength, NodeId)>>,
}

impl<S: Copy + Eq + Hash> RouteSearch<S> {
    pub fn new(start: S) -> RouteSearch<S> {
        let length = RouteLength::default();
        RouteSearch {
            nodes: vec![Node {
                state: start,
                length,
                last: None,
            }],
            shortest: FxHashMap::from_iter([(start, length)]),
            queue: BinaryHeap::from([Reverse((length, NodeId(0)))]),
        }
    }

    /// The closest state that has not been returned yet.
    pub fn next_state(&mut self) -> Option<(NodeId, S)> {
        loop {
            let Reverse((length, node)) = self.queue.pop()?;
            let state = self.state(node);
            if self.shortest[&state] == length {
                return Some((node, state));
            }
        }
    }

    /// Records that `made` leads from a node to `state`.
    pub fn add(&mut self, from: NodeId, made: Move, state: S) {
        let Node { length, last, .. } = self.nodes[from.0];
        let length = RouteLength {
            steps: length.steps.saturating_add(made.steps),
            backs: length.backs + u32::from(made.command == Command::Back),
            commands: length.commands + 1,
        };
        if self.shortest.get(&state).is_some_and(|&it| it <= length) {
            return;
        }
        let longer_run = last.and_then(|(run, before)| Some((run.joined(made.into())?, before)));
        self.shortest.insert(state, length);
        self.queue.push(Reverse((length, NodeId(self.nodes.len()))));
        self.nodes.push(Node {
            state,
            length,
            last: longer_run.or(Some((made.into(), from))),
        });
    }

    pub fn state(&self, node: NodeId) -> S {
        self.nodes[node.0].state
    }

    /// Every state that has been reached.
    pub fn states(&self) -> impl ExactSizeIterator<Item = S> {
        self.shortest.keys().copied()
    }

    pub fn route_to(&self, node: NodeId) -> Route {
        let last = |node: NodeId| self.nodes[node.0].last;
        let backwards = std::iter::successors(last(node), |&(_, before)| last(before));
        let mut runs: Vec<Run> = backwards.map(|(run, _)| run).collect();
        runs.reverse();
        Route(runs)
    }
}
