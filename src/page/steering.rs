//! Steering: extends the route of a world file by a key press or a double click.

use super::job::MAX_WORK;
use super::protocol_types::protocol_types;
use super::recording::Recording;
use super::viewer::Pointer;
use crate::eval::{Evaluator, Snapshot};
use crate::route::{Command, Move, NodeId, RouteSearch};
use crate::walker::{Pose, Walk};
use crate::world::CellId;

/// The most work that trying one command may take.
const MAX_WORK_PER_COMMAND: u64 = 1000;
/// The most work that one search may take. A search from poses gets more for each cell of the map.
const MAX_SEARCH_WORK: u64 = 5_000_000;
const WORK_PER_CELL: u64 = 32;
const MAX_CELLS_COUNTED: usize = 1_100_000;
/// Copying this many bytes of the state counts as one unit of work.
const BYTES_PER_WORK: usize = 1024;

const NOT_A_WORLD_FILE: &str = "Steering needs a script of only definitions, and routes as input.";
const NOT_LOADED: &str = "Steering needs a world without errors.";
const HAS_ERROR: &str = "This route has an error, so it cannot be extended.";
const HAS_FALLEN: &str = "The walker has fallen, so this route is over.";
const HAS_STOPPED: &str = "The walk has stopped, so this route is over.";
const NO_CELL: &str = "There is no open cell there.";
const ALREADY_THERE: &str = "The walker is already there.";
const NO_ROUTE: &str = "Found no route that gets there without being blocked or ending the walk.";
const TOO_FAR: &str = "Gave up looking for a route. That cell is too far away, or cut off.";

protocol_types! {
    pub(crate) struct Steer {
        route: String,
        /// The index of a command among the choices.
        choice: usize,
    }

    pub(crate) struct Lead {
        pointer: Pointer,
        /// Whether to write a console entry, rather than extend the line of the input.
        is_for_console: bool,
    }

    #[serde(tag = "kind")]
    pub(crate) enum Extension {
        Route { route: String },
        Refused { reason: String },
    }
}

/// A route, or the reason why there is none.
type RouteResult = Result<String, &'static str>;

impl From<RouteResult> for Extension {
    fn from(result: RouteResult) -> Extension {
        match result {
            Ok(route) => Extension::Route { route },
            Err(reason) => Extension::Refused {
                reason: reason.into(),
            },
        }
    }
}

impl Recording {
    /// Why the walk cannot be steered from the end of the run, as far as this recording shows.
    pub fn steering_obstacle(&self) -> Option<&'static str> {
        let has_plain_end = self.outline.has_plain_end(self.job.entries.len());
        let is_at_end = self.continuation.is_some() || has_plain_end;
        let walk = self.session.evaluator.walk();
        match &self.followed {
            None if self.outline.script_end == 0 && self.error.is_some() => Some(NOT_LOADED),
            None => Some(NOT_A_WORLD_FILE),
            Some(_) if !is_at_end => None,
            Some(followed) if !followed.is_complete => Some(HAS_ERROR),
            Some(_) if walk.fall.is_some() => Some(HAS_FALLEN),
            Some(_) => walk.has_ended().then_some(HAS_STOPPED),
        }
    }

    pub fn steer(&self, Steer { route, choice }: &Steer) -> RouteResult {
        let command_set = self.session.evaluator.command_set();
        let command = command_set.available_commands().get(*choice).copied();
        command
            .and_then(|command| command_set.extended(route, &[command], true))
            .ok_or(HAS_ERROR)
    }

    /// The route that continues to the cell under a pointer in the fewest steps.
    pub fn lead(&mut self, lead: Lead) -> RouteResult {
        self.steering_obstacle().map_or(Ok(()), Err)?;
        let followed = self.followed.as_ref().filter(|_| !lead.is_for_console);
        let route = followed.map(|followed| followed.route.clone());
        let explored = self.session.evaluator.map().topology().explored();
        let goal = self.target_cell(lead.pointer);

        // The trials must not print, or add moments to the run.
        if let Some(continuation) = &self.continuation {
            continuation.host.page.transcript.borrow_mut().is_muted = true;
        }
        let evaluator = &mut self.session.evaluator;
        let clock = *evaluator.clock();
        let found = goal.ok_or(NO_CELL).and_then(|goal| {
            evaluator.then_restore(|evaluator| RouteFinder::new(evaluator, route, goal).find())
        });
        *evaluator.clock() = clock;
        evaluator.map().topology_mut().truncate_explored(explored);
        found
    }
}

/// How a search finds out what a command does.
#[derive(Clone, Copy)]
enum Trial {
    /// On a new walk from the pose. This is fast, but rules that remember anything may mislead it.
    FromPose,
    /// After the whole route that leads to the pose.
    FromEndOfRun,
}

/// Where a search has got. A walk that has stopped goes no further.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Position {
    pose: Pose,
    has_stopped: bool,
}

impl Position {
    /// Returns `None` if the walker has fallen.
    fn of(walk: &Walk) -> Option<Position> {
        walk.fall.is_none().then(|| Position {
            pose: walk.pose,
            has_stopped: walk.has_ended(),
        })
    }
}

struct RouteFinder<'e> {
    evaluator: &'e mut Evaluator,
    end_of_run: Snapshot,
    /// The line of the input that is extended, or `None` for a console entry.
    route: Option<String>,
    goal: CellId,
    /// What the current search has taken.
    work: u64,
}

impl<'e> RouteFinder<'e> {
    fn new(evaluator: &'e mut Evaluator, route: Option<String>, goal: CellId) -> RouteFinder<'e> {
        evaluator.set_trace(false);
        RouteFinder {
            end_of_run: evaluator.snapshot(),
            evaluator,
            route,
            goal,
            work: 0,
        }
    }

    fn find(&mut self) -> RouteResult {
        let pose = self.evaluator.walk().pose;
        if pose.cell == self.goal {
            return Err(ALREADY_THERE);
        }
        let cells = self.evaluator.map().topology().map_id_count();
        let for_cells = WORK_PER_CELL * cells.min(MAX_CELLS_COUNTED) as u64;
        let quick = self.search(pose, Trial::FromPose, for_cells + MAX_SEARCH_WORK);
        if quick.is_ok() || self.evaluator.has_stateless_commands() {
            return quick;
        }
        self.search(pose, Trial::FromEndOfRun, MAX_SEARCH_WORK)
    }

    fn search(&mut self, pose: Pose, trial: Trial, max_work: u64) -> RouteResult {
        self.work = 0;
        let choices = self.evaluator.command_set().available_commands();
        let has_stopped = false;
        let mut search = RouteSearch::new(Position { pose, has_stopped });
        while let Some((node, position)) = search.next_state() {
            if position.pose.cell == self.goal {
                let commands: Vec<_> = search.route_to(node).commands().collect();
                return self.checked_route(&commands).ok_or(NO_ROUTE);
            }
            for &command in choices.iter().filter(|_| !position.has_stopped) {
                if self.work > max_work {
                    return Err(TOO_FAR);
                }
                if let Some((steps, to)) = self.try_command(&search, node, command, trial) {
                    let made = Move {
                        steps,
                        ..Move::without_steps(command)
                    };
                    search.add(node, made, to);
                }
            }
        }
        Err(NO_ROUTE)
    }

    /// How many steps `command` takes from a node, and where it leads.
    fn try_command(
        &mut self,
        search: &RouteSearch<Position>,
        node: NodeId,
        command: Command,
        trial: Trial,
    ) -> Option<(u64, Position)> {
        match trial {
            Trial::FromPose => self.evaluator.restart_at(search.state(node).pose),
            Trial::FromEndOfRun => {
                self.rewind();
                self.run(search.route_to(node).commands(), MAX_WORK_PER_COMMAND)?;
            }
        }
        let before = self.evaluator.walk().steps();
        let to = self.run([command], MAX_WORK_PER_COMMAND)?;
        Some((self.evaluator.walk().steps().saturating_sub(before), to))
    }

    /// Writes the route with these commands added, and follows it to check that it ends on the
    /// goal. `2` is preferred to `1 1`, but a bump or a counted key can make them differ.
    fn checked_route(&mut self, commands: &[Command]) -> Option<String> {
        [true, false].into_iter().find_map(|merges| {
            let command_set = self.evaluator.command_set();
            let before = self.route.as_deref().unwrap_or_default();
            let route = command_set.extended(before, commands, merges)?;
            let parsed: Vec<_> = command_set.commands(&route).flatten().collect();
            self.rewind();
            if self.route.is_some() {
                self.evaluator.restart_route().ok()?;
            }
            let end = self.run(parsed.iter().map(|(it, _)| *it), MAX_WORK)?;
            (end.pose.cell == self.goal).then_some(route)
        })
    }

    fn rewind(&mut self) {
        self.work += (self.end_of_run.bytes(self.evaluator) / BYTES_PER_WORK) as u64;
        self.evaluator.rewind(&self.end_of_run);
    }

    /// Continues the current walk. Returns `None` if a command fails or the walker falls.
    fn run(&mut self, commands: impl IntoIterator<Item = Command>, work: u64) -> Option<Position> {
        for command in commands {
            let has_run = self.evaluator.run_command(command, work).is_ok();
            self.work += 1 + self.evaluator.work_spent();
            has_run.then_some(())?;
        }
        Position::of(self.evaluator.walk())
    }
}
