//! Finds out what a world's commands do by trying them, so that the playground can steer the
//! walker.

use super::Evaluator;
use crate::eval::runtime::KeyAction;
use crate::report::source::Span;
use crate::route::Command;
use crate::walker::{Pose, Walk};
use crate::world::CellId;
use rustc_hash::FxHashMap;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// The most work that trying one command may take.
const MAX_WORK_PER_COMMAND: u64 = 1000;
/// The most work that the search for a route may take.
const MAX_SEARCH_WORK: u64 = 30_000_000;

/// The fields are in order of priority. Users do not expect to be led backwards if there is a
/// choice.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct RouteLength {
    steps: u64,
    backs: u32,
    commands: u32,
}

impl Evaluator {
    /// Runs one command on a new walk from `pose`, with a limit on `work`. Returns `None` if it
    /// fails or warns.
    pub(super) fn try_command(&mut self, pose: Pose, command: Command, work: u64) -> Option<&Walk> {
        let mut vm = self.vm();
        vm.runtime.reset_budget(Some(work));
        vm.runtime.restart_walk(pose);
        let selection = vm.runtime.state.selection.clone();
        vm.runtime.warnings_are_errors = true;
        let flow = vm.command(&selection, command, Span::default());
        vm.runtime.warnings_are_errors = false;
        flow.ok().map(|()| self.runtime.walk())
    }

    /// The compass name that an `arrows` key steps towards, or the standard command that another
    /// key is equivalent to.
    pub fn meaning(&self, command: Command) -> Option<&'static str> {
        let state = &self.runtime.state;
        let (selection, topology) = (&state.selection, state.map.topology());
        match command {
            Command::Forward(_) => Some("forward"),
            Command::Back => Some("back"),
            Command::Left => Some("left"),
            Command::Right => Some("right"),
            Command::Key(id, _) => match selection.keys[id.0 as usize] {
                KeyAction::Code(_, means) => self.meaning(means?),
                KeyAction::Arrow { side, .. } => topology.heading(selection.start.cell, side),
            },
        }
    }

    /// The commands that lead from a pose to `goal` in the fewest steps. The state is restored
    /// afterwards.
    pub fn commands_to(&mut self, from: Pose, goal: CellId) -> Option<Vec<Command>> {
        let before = self.snapshot();
        let trace = std::mem::take(&mut self.runtime.options.trace);
        let commands = self.search_commands(from, goal);
        self.runtime.options.trace = trace;
        self.restore(before);
        commands
    }

    fn search_commands(&mut self, from: Pose, goal: CellId) -> Option<Vec<Command>> {
        let choices = self.command_set().available_commands();
        // Each pose that has been reached, with the last command and the index of the previous
        // pose.
        let mut nodes: Vec<(Pose, Option<(Command, usize)>)> = vec![(from, None)];
        let mut shortest = FxHashMap::from_iter([(from, RouteLength::default())]);
        let mut queue = BinaryHeap::from([Reverse((RouteLength::default(), 0))]);
        let mut work = 0;
        while let Some(Reverse((length, number))) = queue.pop().filter(|_| work < MAX_SEARCH_WORK) {
            let (pose, last) = nodes[number];
            if pose.cell == goal {
                let back = std::iter::successors(last, |&(_, before)| nodes[before].1);
                let mut commands: Vec<Command> = back.map(|(command, _)| command).collect();
                commands.reverse();
                return Some(commands);
            }
            if shortest[&pose] < length {
                continue;
            }
            for &command in &choices {
                let walk = self.try_command(pose, command, MAX_WORK_PER_COMMAND);
                let walk = walk.filter(|walk| !walk.has_ended());
                let outcome = walk.map(|walk| (walk.pose, walk.steps()));
                work += 1 + self.runtime.budget.spent();
                let Some((pose, steps)) = outcome else {
                    continue;
                };
                let longer = RouteLength {
                    steps: length.steps.saturating_add(steps),
                    backs: length.backs + u32::from(command == Command::Back),
                    commands: length.commands + 1,
                };
                if shortest.get(&pose).is_none_or(|&known| longer < known) {
                    shortest.insert(pose, longer);
                    queue.push(Reverse((longer, nodes.len())));
                    nodes.push((pose, Some((command, number))));
                }
            }
        }
        None
    }
}
