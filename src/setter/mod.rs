//! Tools for puzzle setters: a world's transition table, test routes, and a judge for solvers'
//! programs. They work on a world that is ready to answer routes, and use no process or stream.

mod alphabet;
mod automaton;
mod cases;
mod judge;
mod problem;
mod random_routes;
mod shrink;
mod suffixes;
mod table;
mod targets;
mod witness;

pub(crate) use alphabet::Alphabet;
pub(crate) use cases::complete_routes;
pub(crate) use judge::{Case, Failure, Judge, Reply, Solver, Termination, Verdict};
pub(crate) use random_routes::random_routes;
pub(crate) use table::{Entry, EntryResult, TransitionTable};

use crate::eval::Evaluator;
use crate::report::diagnostic::{Fallible, with_separators};
use crate::report::text::describe_bytes;

/// The most work that one command of a route may take. One that takes more is not used there.
const MAX_WORK_PER_COMMAND: u64 = 10_000;

/// Called often during long work, with a function that describes how far it has got.
pub(crate) type ShowProgress<'p> = &'p dyn Fn(&dyn Fn() -> String) -> Fallible;

/// Describes progress, as in `20 of 1,000 sides covered`.
fn fraction(done: usize, total: usize, what: &str) -> String {
    let [done, total] = [done, total].map(|count| with_separators(count as u64));
    format!("{done} of {total} {what}")
}

/// Counts the memory of routes and answers against the limit of the evaluator.
struct MemoryBudget {
    limit: usize,
    used: usize,
}

impl MemoryBudget {
    fn of(evaluator: &Evaluator) -> MemoryBudget {
        let limit = evaluator.options().max_memory.unwrap_or(usize::MAX);
        MemoryBudget { limit, used: 0 }
    }

    fn spend(&mut self, bytes: usize) -> Fallible {
        self.used = self.used.saturating_add(bytes);
        if self.used > self.limit {
            return Err(problem::routes_too_large(None, describe_bytes(self.limit)));
        }
        Ok(())
    }

    fn spend_on(&mut self, text: &str) -> Fallible {
        // A short string also costs its allocation, and its place in a growing collection.
        self.spend(text.len() + 3 * size_of::<String>())
    }
}

/// Sorts routes by length, and removes duplicates.
fn shortest_first(mut routes: Vec<String>) -> Vec<String> {
    routes.sort_unstable();
    routes.dedup();
    routes.sort_by_cached_key(|route| route.chars().count());
    routes
}

/// The answer that line mode gives for `route`.
pub(crate) fn answer(evaluator: &mut Evaluator, route: &str) -> Fallible<String> {
    evaluator.answer_route(route, "<route>", 1)
}
