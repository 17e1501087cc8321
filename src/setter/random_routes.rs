//! Random test routes. A route of blindly chosen commands would soon fall off most worlds, so each
//! command is tried first, and one that ends the walk is kept only at the end.

use super::alphabet::with_number;
use super::{
    Alphabet, MAX_WORK_PER_COMMAND, MemoryBudget, ShowProgress, answer, fraction, shortest_first,
};
use crate::eval::Evaluator;
use crate::report::diagnostic::Fallible;
use crate::route::Command;
use crate::value::random::Generator;
use rustc_hash::FxHashSet;

/// The lengths of routes in commands, as ranges that are equally likely.
const LENGTHS: [(u64, u64); 5] = [(1, 8), (8, 20), (20, 40), (20, 40), (40, 100)];
/// The largest numbers in routes, as bounds that are equally likely.
const MAX_NUMBERS: [u64; 4] = [2, 4, 9, 24];
/// How many commands are tried at each point. The first few must also take a step, if the one before
/// took none.
const ATTEMPTS: u32 = 16;
const ATTEMPTS_TO_STEP: u32 = 3;
/// A walker that takes no step for this many commands is probably trapped.
const MAX_IDLE_COMMANDS: u32 = 8;
/// The most commands that are added without regard to the end of the walk.
const MAX_TAIL: u64 = 12;
/// After this many invalid or repeated routes in a row, no new one is expected.
const MAX_MISSES: u32 = 1000;

/// `count` different routes that have an answer, shortest first. There are fewer only if nearly all
/// routes end in an error.
pub(crate) fn random_routes(
    evaluator: &mut Evaluator,
    alphabet: &Alphabet,
    count: usize,
    show_progress: ShowProgress,
) -> Fallible<Vec<String>> {
    let mut memory = MemoryBudget::of(evaluator);
    memory.spend(count.saturating_mul(size_of::<String>()))?;
    let generator = Generator::from_seed(evaluator.options().seed);
    let mut routes = FxHashSet::default();
    evaluator.then_restore(|evaluator| {
        let mut builder = RouteBuilder {
            evaluator,
            alphabet,
            generator,
            extra_range: 0,
            commands: Vec::new(),
        };
        let (mut misses, mut last_error) = (0, None);
        while routes.len() < count && misses < MAX_MISSES {
            show_progress(&|| fraction(routes.len(), count, "random routes"))?;
            misses += 1;
            let Some(route) = builder.route()? else {
                continue;
            };
            if routes.contains(&route) {
                builder.extra_range += u64::from(misses > 2);
            } else if let Err(error) = answer(builder.evaluator, &route) {
                last_error = Some(error);
            } else {
                memory.spend_on(&route)?;
                routes.insert(route);
                misses = 0;
            }
        }
        last_error.filter(|_| routes.is_empty()).map_or(Ok(()), Err)
    })?;
    Ok(shortest_first(routes.into_iter().collect()))
}

struct RouteBuilder<'b> {
    evaluator: &'b mut Evaluator,
    alphabet: &'b Alphabet,
    generator: Generator,
    /// Added to the bounds on lengths and numbers. It grows when there are too few short routes.
    extra_range: u64,
    /// The route so far, which the evaluator's walk has followed.
    commands: Vec<Command>,
}

impl RouteBuilder<'_> {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.generator.below(choices.len() as u64) as usize]
    }

    fn route(&mut self) -> Fallible<Option<String>> {
        self.commands.clear();
        self.evaluator.restart_route()?;
        let (min, max) = self.pick(&LENGTHS);
        let length = min + self.generator.below(max - min + self.extra_range);
        let mut idle = 0;
        while (self.commands.len() as u64) < length && idle < MAX_IDLE_COMMANDS {
            match self.add_safe_command(idle > 0)? {
                Some(0) => idle += 1,
                Some(_) => idle = 0,
                None => break,
            }
        }
        if self.commands.is_empty() || self.generator.below(3) > 0 {
            self.add_tail();
        }
        Ok(self.alphabet.write(&self.commands))
    }

    /// A command that can follow the route so far. A later attempt has smaller numbers.
    fn draw_command(&mut self, attempt: u32) -> Option<Command> {
        let command = self.pick(&self.alphabet.commands);
        let max = (self.pick(&MAX_NUMBERS) + self.extra_range) >> (attempt / 4);
        let max = max.clamp(1, self.alphabet.max_steps(command) as u64);
        let command = match self.generator.below(max) {
            0 => command,
            more => with_number(command, 1 + more as i64),
        };
        let last = self.commands.last();
        let runs_into = last.is_some_and(|&last| self.alphabet.run_together(last, command));
        (!runs_into).then_some(command)
    }

    /// Adds a command after which the walk goes on, and returns the steps that it took.
    fn add_safe_command(&mut self, should_step: bool) -> Fallible<Option<u64>> {
        for attempt in 0..ATTEMPTS {
            let Some(command) = self.draw_command(attempt) else {
                continue;
            };
            let walk = self.evaluator.walk();
            let (pose, before) = (walk.pose, walk.steps());
            if walk.has_ended() {
                break;
            }
            let walk = self.evaluator.run_command(command, MAX_WORK_PER_COMMAND);
            let walk = walk.ok().filter(|walk| !walk.has_ended());
            let steps = walk.map(|walk| walk.steps().saturating_sub(before));
            let may_stay_in_place = !should_step || attempt >= ATTEMPTS_TO_STEP;
            if steps.is_some_and(|steps| steps > 0 || may_stay_in_place) {
                self.commands.push(command);
                return Ok(steps);
            }
            if self.evaluator.has_stateless_commands() {
                self.evaluator.restart_at(pose);
            } else {
                self.replay()?;
            }
        }
        Ok(None)
    }

    fn replay(&mut self) -> Fallible {
        self.evaluator.restart_route()?;
        for &command in &self.commands {
            self.evaluator.run_command(command, MAX_WORK_PER_COMMAND)?;
        }
        Ok(())
    }

    /// Adds commands that may end the walk. Sometimes more follow its end, which a solver must
    /// ignore.
    fn add_tail(&mut self) {
        for _ in 0..MAX_TAIL + self.extra_range {
            let Some(command) = self.draw_command(0) else {
                continue;
            };
            let Ok(walk) = self.evaluator.run_command(command, MAX_WORK_PER_COMMAND) else {
                return;
            };
            let has_ended = walk.has_ended();
            self.commands.push(command);
            if has_ended && self.generator.below(2 + self.extra_range) == 0 {
                return;
            }
        }
    }
}
