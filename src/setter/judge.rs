//! Judges a solver's program: compares its answers with the world's, finds the route on which it
//! fails, and shrinks that route.
//!
//! A failing run may take the whole timeout, whereas a passing one is quick. So the searches here
//! prefer many runs that pass to a few that fail.

use super::shrink::Simplification;
use super::{
    Alphabet, MemoryBudget, ShowProgress, answer, complete_routes, fraction, random_routes,
    shortest_first,
};
use crate::eval::Evaluator;
use crate::report::diagnostic::Fallible;
use crate::report::source::{line_ranges, normalise_line};
use crate::route::Command;

/// How many random routes are added to the complete ones. Fewer are used if each needs its own run.
const RANDOM_ROUTES: usize = 1000;
const RANDOM_ROUTES_FOR_EACH: usize = 100;
/// Into how many parts a failing input is split, to find the route that causes it.
const PARTS: usize = 16;
/// A solver may print twice the expected output, and this much more in all and for each route.
const SPARE_OUTPUT: usize = 1 << 20;
const SPARE_OUTPUT_PER_ROUTE: usize = 256;

/// A program that answers routes.
pub(crate) trait Solver {
    /// Runs the program on `input`, and cuts off its output after `max_output` bytes. `purpose`
    /// describes the run, as progress.
    fn run(&mut self, input: String, max_output: usize, purpose: &str) -> Fallible<Reply>;
}

pub(crate) struct Reply {
    pub output: String,
    /// The end of its standard error.
    pub messages: String,
    pub termination: Termination,
}

#[derive(Clone, PartialEq, Eq)]
pub(crate) enum Termination {
    Success,
    /// This has the exit status or the signal, in words.
    Crashed(String),
    TimedOut,
    /// Its output was cut off.
    Flooded,
}

#[derive(Clone)]
pub(crate) struct Case {
    pub route: String,
    pub expected: String,
}

/// A run of the solver that went wrong.
pub(crate) struct Failure {
    /// The input of the run.
    pub cases: Vec<Case>,
    /// The first case that was not answered correctly.
    pub index: usize,
    /// The answer to it, unless the solver crashed, hung or printed none.
    pub got: Option<String>,
    /// How many cases were not answered correctly.
    count: usize,
    pub termination: Termination,
    pub messages: String,
}

pub(crate) struct Verdict {
    /// How many routes the solver was given, and on how many it failed.
    pub routes: usize,
    pub failed: usize,
    /// The simplest failure that was found.
    pub failure: Option<Failure>,
}

pub(crate) struct Judge<'j> {
    pub evaluator: &'j mut Evaluator,
    pub alphabet: &'j Alphabet,
    pub solver: &'j mut dyn Solver,
    /// Whether the solver reads only one route.
    pub runs_each: bool,
    pub show_progress: ShowProgress<'j>,
}

impl Judge<'_> {
    pub fn judge(&mut self) -> Fallible<Verdict> {
        let cases = self.cases()?;
        let per_run = if self.runs_each { 1 } else { cases.len() };
        let mut verdict = Verdict {
            routes: 0,
            failed: 0,
            failure: None,
        };
        for batch in cases.chunks(per_run) {
            let purpose = fraction(verdict.routes + batch.len(), cases.len(), "routes sent");
            verdict.routes += batch.len();
            if let Some(failure) = self.run(batch, &purpose)? {
                verdict.failed = failure.count;
                let failure = self.isolate(failure)?;
                verdict.failure = Some(self.shrink(failure)?);
                break;
            }
        }
        Ok(verdict)
    }

    /// The complete cases and some random ones, shortest first, so that the first failure is
    /// already short.
    fn cases(&mut self) -> Fallible<Vec<Case>> {
        let (evaluator, show_progress) = (&mut *self.evaluator, self.show_progress);
        let count = match self.runs_each {
            true => RANDOM_ROUTES_FOR_EACH,
            false => RANDOM_ROUTES,
        };
        let mut routes = complete_routes(evaluator, self.alphabet, show_progress)?;
        routes.extend(random_routes(
            evaluator,
            self.alphabet,
            count,
            show_progress,
        )?);
        let (mut memory, mut cases) = (MemoryBudget::of(evaluator), Vec::new());
        let routes = shortest_first(routes);
        let total = routes.len();
        for route in routes {
            show_progress(&|| fraction(cases.len(), total, "answers computed"))?;
            let expected = answer(evaluator, &route)?;
            // Both are also in the input and output of a run, and in a copy of its cases.
            memory.spend(3 * (size_of::<Case>() + route.len() + expected.len()))?;
            cases.push(Case { route, expected });
        }
        Ok(cases)
    }

    fn run(&mut self, cases: &[Case], purpose: &str) -> Fallible<Option<Failure>> {
        let input = cases.iter().flat_map(|case| [&case.route, "\n"]).collect();
        let allowed = |case: &Case| 2 * case.expected.len() + SPARE_OUTPUT_PER_ROUTE;
        let max_output = SPARE_OUTPUT + cases.iter().map(allowed).sum::<usize>();
        let reply = self.solver.run(input, max_output, purpose)?;
        Ok(compare(cases, reply))
    }

    /// Reduces the input of a failure to one route if it can, and otherwise to that route and a few
    /// before it.
    fn isolate(&mut self, mut failure: Failure) -> Fallible<Failure> {
        while let Some(smaller) = self.failing_part(&failure)? {
            failure = smaller;
        }
        Ok(failure)
    }

    /// A failure on fewer routes than this one has.
    fn failing_part(&mut self, failure: &Failure) -> Fallible<Option<Failure>> {
        let (cases, index) = (&failure.cases[..], failure.index);
        let suspect = [&cases[index..=index]];
        // The cause can be a later route, if the solver died and lost buffered answers, or an
        // earlier one, if it went wrong just after answering that.
        let parts = cases.chunks(cases.len().div_ceil(PARTS));
        // A solver that keeps state, or reads only some lines, needs earlier routes to fail.
        let lengths = std::iter::successors(Some(1), |length| Some(2 * length));
        let lengths = lengths.take_while(|&length| length < 2 * index);
        let with_earlier = lengths.map(|length| &cases[index.saturating_sub(length)..=index]);
        let inputs = suspect.into_iter().chain(parts).chain(with_earlier);
        for input in inputs.filter(|input| input.len() < cases.len()) {
            if let Some(smaller) = self.run(input, "looking for the route that fails")? {
                return Ok(Some(smaller));
            }
        }
        Ok(None)
    }

    /// Simplifies the route that fails until no simpler one does.
    fn shrink(&mut self, mut failure: Failure) -> Fallible<Failure> {
        let is_only_slow = failure.cases.len() > 1 && failure.termination == Termination::TimedOut;
        let mut may_shrink = !is_only_slow && failure.index + 1 == failure.cases.len();
        let read = |it: &Failure| self.alphabet.read(&it.cases[it.index].route);
        while std::mem::take(&mut may_shrink) {
            for simplification in Simplification::all(read(&failure).len()) {
                // After a success, go on from the same command, since the earlier ones were tried.
                let mut first = 0;
                while let Some((index, simpler)) =
                    self.first_failing(&failure, &read(&failure), simplification, first)?
                {
                    (first, failure, may_shrink) = (index, simpler, true);
                }
            }
        }
        Ok(failure)
    }

    /// Applies `simplification` at each command from `first` on, until the route still fails.
    /// Returns that command's index and the new failure.
    fn first_failing(
        &mut self,
        failure: &Failure,
        route: &[Command],
        simplification: Simplification,
        first: usize,
    ) -> Fallible<Option<(usize, Failure)>> {
        let purpose = format!("shrinking a route of {} commands", route.len());
        let (mut indexes, mut candidates) = (Vec::new(), Vec::new());
        for index in first..route.len() {
            for route in simplification.at(index, route, self.alphabet) {
                if let Ok(expected) = answer(self.evaluator, &route) {
                    indexes.push(index);
                    candidates.push(Case { route, expected });
                }
            }
        }
        // If the solver only answers wrongly, one run can rule out many candidates.
        let earlier = &failure.cases[..failure.index];
        let is_wrong = failure.got.is_some() && failure.termination == Termination::Success;
        let mut order: Vec<usize> = (0..candidates.len()).collect();
        if is_wrong && earlier.is_empty() && !self.runs_each && candidates.len() > 1 {
            let Some(batch) = self.run(&candidates, &purpose)? else {
                return Ok(None);
            };
            // The first wrong answer usually belongs to the candidate that fails. But an extra or
            // a missing line shifts the answers, so the candidates before it are tried next.
            order[..=batch.index].reverse();
        }
        for next in order {
            let simpler = self.run(&[earlier, &candidates[next..=next]].concat(), &purpose)?;
            if let Some(simpler) = simpler.filter(|it| it.index == earlier.len()) {
                return Ok(Some((indexes[next], simpler)));
            }
        }
        Ok(None)
    }
}

/// Compares a reply with the expected answers. An answer may have several lines.
fn compare(cases: &[Case], reply: Reply) -> Option<Failure> {
    let has_finished = reply.termination == Termination::Success;
    let mut lines: Vec<&str> = line_ranges(&reply.output)
        .map(|range| &reply.output[range])
        .collect();
    // A line without a line break is incomplete, unless the solver ended by itself.
    lines.pop_if(|last| last.is_empty() || !has_finished);
    let mut rest = lines.into_iter().map(normalise_line);

    let (mut first_wrong, mut count) = (None, 0);
    for (index, Case { expected, .. }) in cases.iter().enumerate() {
        let wanted = line_ranges(expected).map(|range| normalise_line(&expected[range]));
        let wanted: Vec<&str> = wanted.collect();
        let mut got: Vec<&str> = rest.by_ref().take(wanted.len()).collect();
        if index + 1 == cases.len() && got == wanted {
            // Anything more is a part of the last answer.
            got.extend(rest.find(|line| !line.is_empty()));
        }
        // Blank lines at the very end are only trailing whitespace.
        let is_trimmed = wanted.strip_prefix(&got[..]).map(<[_]>::concat) == Some(String::new());
        if got != wanted && !(has_finished && is_trimmed) {
            count += 1;
            first_wrong.get_or_insert_with(|| (index, (!got.is_empty()).then(|| got.join("\n"))));
        }
    }
    // A solver that dies after answering everything probably does so on any input.
    let (index, got) = first_wrong.or((!has_finished).then_some((0, None)))?;
    let has_died = matches!(
        reply.termination,
        Termination::Crashed(_) | Termination::TimedOut
    );
    Some(Failure {
        cases: cases.to_vec(),
        index,
        got: got.filter(|_| !has_died),
        count: count.max(1),
        termination: reply.termination,
        messages: reply.messages,
    })
}
