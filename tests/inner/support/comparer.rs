//! Runs scripts with and without optimisations, compares the results and counts which optimisations
//! fired.

use super::random::Random;
use super::run::Run;
use super::scripts::VARIABLES;
use super::worlds;
use crate::eval::{OptimisationCounts, Options};
use std::cell::Cell;

const MAX_WORK: u64 = 300_000;
/// Prints all the state that a loop can change. It prints a checksum of the marks rather than the
/// cells themselves.
pub const REPORT: &str = "print here, facing, beside(1), steps, fell, a, b, n, t, xs
    let sum = 0; for c in cells { sum = (sum * 31 + c.mark % 1000) % 1000003 }; print sum";

/// Compares scripts in both modes, and keeps statistics so that a test can check that it was not
/// vacuous.
#[derive(Debug, Default)]
pub struct Comparer {
    options: Options,
    compared: Cell<u32>,
    /// Scripts that exceeded a limit in the unoptimised mode, and were discarded.
    over_limit: Cell<u32>,
    /// Scripts that did not compile, and were discarded.
    not_compiled: Cell<u32>,
    /// Scripts that were compared and ended with an error.
    failed: Cell<u32>,
    pub skipped: Cell<u32>,
    pub reused_worlds: Cell<u32>,
    pub splits: Cell<u32>,
    pub breadth_first_searches: Cell<u32>,
    pub transition_tables: Cell<u32>,
    pub steps_under_rule: Cell<u32>,
}

/// Returns the output of `script` and, if it compiled, the optimisations that fired.
pub fn transcript(
    script: &str,
    optimise: bool,
    max_work: u64,
) -> (String, Option<OptimisationCounts>) {
    transcript_with(Options::default(), script, optimise, max_work)
}

fn transcript_with(
    options: Options,
    script: &str,
    optimise: bool,
    max_work: u64,
) -> (String, Option<OptimisationCounts>) {
    let max_work = Some(max_work);
    let mut run = Run::new(
        Options {
            optimise,
            max_work,
            ..options
        },
        "5 RL",
    );
    let printed = run.transcript(script);
    (
        printed,
        run.has_compiled
            .then(|| run.session.evaluator.optimisations()),
    )
}

impl Comparer {
    pub fn with(options: Options) -> Comparer {
        Comparer {
            options,
            ..Comparer::default()
        }
    }

    pub fn compare(&self, script: &str) {
        let count = |counter: &Cell<u32>, condition: bool| {
            counter.set(counter.get() + u32::from(condition))
        };
        let (unoptimised, none) = transcript_with(self.options, script, false, MAX_WORK);
        let Some(none) = none else {
            return count(&self.not_compiled, true);
        };
        assert_eq!(
            none.skipped
                + none.reused_worlds
                + none.splits
                + none.breadth_first_searches
                + none.table_iterations
                + none.steps_under_rule,
            0,
            "{script}"
        );
        if unoptimised.contains("[max-") {
            return count(&self.over_limit, true);
        }
        let (fast, fired) = transcript_with(self.options, script, true, 2 * MAX_WORK);
        assert_eq!(fast, unoptimised, "{script}");
        let fired = fired.unwrap();
        count(&self.compared, true);
        count(&self.failed, unoptimised.contains("error["));
        count(&self.skipped, fired.skipped > 0);
        count(&self.reused_worlds, fired.reused_worlds > 0);
        count(&self.splits, fired.splits > 0);
        count(&self.transition_tables, fired.table_iterations > 0);
        count(&self.steps_under_rule, fired.steps_under_rule > 0);
        count(
            &self.breadth_first_searches,
            fired.breadth_first_searches > 0,
        );
    }

    #[track_caller]
    pub fn assert_some_succeeded(&self) {
        assert!(5 * self.failed.get() < 4 * self.compared.get(), "{self:?}");
    }

    #[track_caller]
    pub fn assert_most_succeeded(&self) {
        assert!(2 * self.failed.get() < self.compared.get(), "{self:?}");
    }

    #[track_caller]
    pub fn assert_few_discarded(&self) {
        assert!(4 * self.over_limit.get() < self.compared.get(), "{self:?}");
        assert!(self.not_compiled.get() < self.compared.get(), "{self:?}");
    }
}

pub fn world(random: &mut Random) -> String {
    let rules = [
        "",
        "",
        "",
        "on bump { right }",
        "on bump { stop }",
        "on fall { a = 7 }",
        "on bump { back 2; left }",
        "on enter { b += 1 }",
        "on fall { a += 1; walk {} }",
        "on fall { walk {} }",
        "on bump { walk facing 0 {} }",
    ];
    let walls = random.pick(&[
        "",
        "",
        "ahead.wall = false",
        "forward 9; here.wall = not fell; walk {}",
        "forward 2; here.mark = -1",
    ]);
    let walls = if walls.starts_with("ahead") {
        "if ahead.open and ahead != here { ahead.wall = true }"
    } else {
        walls
    };
    format!(
        "{VARIABLES}world w {{ {}; key \"K\" {{ right; 2 }}; {} }}\n{walls}\n",
        worlds::settings(random),
        random.pick(&rules)
    )
}
