//! Steering: extends the route of a world file by a key press or a click.

use super::protocol_types::protocol_types;
use super::recording::Recording;
use super::viewer::Pointer;
use crate::eval::Evaluator;
use crate::route::{Command, Move, RouteSearch};
use crate::walker::Pose;
use crate::world::CellId;

/// The most work that trying one command may take.
const MAX_WORK_PER_COMMAND: u64 = 1000;
/// The most work that the search for a route may take.
const MAX_SEARCH_WORK: u64 = 30_000_000;

protocol_types! {
    pub(crate) struct Steer {
        route: String,
        /// The index of a command among the choices.
        choice: usize,
    }
}

impl Recording {
    pub fn steer(&self, Steer { route, choice }: &Steer) -> Option<String> {
        let command_set = self.session.evaluator.command_set();
        command_set.extended(route, &[*command_set.available_commands().get(*choice)?])
    }

    /// The followed route, extended by the shortest route to the cell under `pointer`.
    pub fn lead(&mut self, pointer: Pointer) -> Option<String> {
        let followed = self.followed.as_ref()?;
        let (route, from) = (followed.route.clone(), followed.end?);
        let explored = self
            .session
            .evaluator
            .current_walk_scene()
            .map
            .topology()
            .explored();
        let commands = self
            .target_cell(pointer)
            .and_then(|goal| commands_to(&mut self.session.evaluator, from, goal));
        self.session
            .evaluator
            .current_walk_scene()
            .map
            .topology_mut()
            .truncate_explored(explored);
        self.session
            .evaluator
            .command_set()
            .extended(&route, &commands?)
    }
}

/// The commands that lead from a pose to `goal` in the fewest steps. The state is restored
/// afterwards.
fn commands_to(evaluator: &mut Evaluator, from: Pose, goal: CellId) -> Option<Vec<Command>> {
    let choices = evaluator.command_set().available_commands();
    let (mut search, mut work) = (RouteSearch::new(from), 0);
    evaluator.then_restore(|evaluator| {
        while let Some((node, pose)) = search.next_state().filter(|_| work < MAX_SEARCH_WORK) {
            if pose.cell == goal {
                return Some(search.route_to(node).commands().collect());
            }
            for &command in &choices {
                let walk = evaluator.try_command(pose, command, MAX_WORK_PER_COMMAND);
                if let Some(walk) = walk.filter(|walk| !walk.has_ended()) {
                    let made = Move {
                        command,
                        steps: walk.steps(),
                        has_bumped: false,
                    };
                    search.add(node, made, walk.pose);
                }
                work += 1 + evaluator.work_spent();
            }
        }
        None
    })
}
