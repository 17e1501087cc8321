//! `walk judge`: runs the judge on a solver's program, and reports its verdict.

use super::app::App;
use super::arguments::{Format, JudgeArguments};
use super::problem;
use super::solver::Program;
use super::status::{FatalErrors, Outcome, Status, usage_error};
use crate::report::diagnostic::{Problem, plural, with_separators};
use crate::report::source::{printable_line, printable_lines, shorten};
use crate::setter::{Case, Failure, Judge, Termination, Verdict, answer};
use serde_json::json;
use std::time::Duration;
use unicode_width::UnicodeWidthStr;

/// How many of the routes before the failing one, and of the last lines of the program's standard
/// error, are shown.
const MAX_EARLIER_ROUTES: usize = 4;
const MAX_MESSAGE_LINES: usize = 10;
/// How many characters more than the expected answer are shown of a wrong one.
const MAX_EXTRA_CHARACTERS: usize = 200;

impl App<'_> {
    pub(super) fn judge(&mut self, options: &JudgeArguments) -> Outcome {
        let alphabet = self.prepare_test_routes(&options.routes)?;
        let Some(command) = options.program.split_first() else {
            return Ok(Status::UsageError);
        };
        let console = self.console.clone();
        let mut judge = Judge {
            evaluator: &mut self.session.evaluator,
            alphabet: &alphabet,
            solver: &mut Program::new(command, options.timeout, &console),
            runs_each: options.each,
            show_progress: &|text| console.show_progress(text),
        };
        let Verdict {
            routes,
            failed,
            failure,
        } = judge.judge().map_err(with_exit_status)?;

        let total = with_separators(routes as u64);
        let summary = match &failure {
            None => format!("all {total} routes agree"),
            Some(failure) => {
                self.report_failure(failure, options.timeout)?;
                format!(
                    "{} of {total} routes failed",
                    with_separators(failed as u64)
                )
            }
        };
        console.answer_as(
            Some(&summary),
            || json!({ "routes": routes, "failed": failed }),
        )?;
        let Some(Failure { cases, index, .. }) = failure else {
            return Ok(Status::Success);
        };
        let evaluator = &mut self.session.evaluator;
        evaluator.set_trace(self.arguments.options().trace);
        answer(evaluator, &cases[index].route)?;
        let status = self.present_walk()?;
        self.write_requested_svg()?;
        Ok(status.max(Status::Failure))
    }

    fn report_failure(&self, failure: &Failure, timeout: Duration) -> Outcome<()> {
        let Case { route, expected } = &failure.cases[failure.index];
        let (headline, console) = (headline(failure, timeout), &self.console);
        if console.format == Format::Json {
            console.message(&headline)?;
        }
        let object = || json!({ "route": route, "expected": expected, "got": failure.got });
        console.answer_as(Some(&format!("{headline}\n{}", details(failure))), object)?;

        let messages: Vec<&str> = failure.messages.trim_end().lines().collect();
        if !messages.is_empty() {
            console.message("its standard error ended with:")?;
        }
        for line in &messages[messages.len().saturating_sub(MAX_MESSAGE_LINES)..] {
            console.message(&format!("  {}", printable_lines(line)))?;
        }
        Ok(())
    }
}

/// A program that cannot start is a usage error.
fn with_exit_status(problem: Problem) -> FatalErrors {
    match problem.code {
        problem::CANNOT_RUN => usage_error(problem),
        _ => problem.into(),
    }
}

fn headline(failure: &Failure, timeout: Duration) -> String {
    let what = match (&failure.termination, &failure.got) {
        (Termination::Success, Some(_)) => "gave a wrong answer".into(),
        (Termination::Success, None) => "gave no answer".into(),
        (Termination::Crashed(status), _) => format!("crashed with {status}"),
        (Termination::TimedOut, _) => format!("did not end within {} s", timeout.as_secs_f64()),
        (Termination::Flooded, _) => "printed too much, and was cut off".into(),
    };
    let others = plural(failure.cases.len() - 1, "other route");
    match failure.termination {
        _ if failure.cases.len() == 1 => format!("the program {what}"),
        Termination::TimedOut => {
            format!(
                "the program {what}, but only with {others}; if it is just slow, raise `--timeout`"
            )
        }
        _ if failure.got.is_none() => {
            format!(
                "the program {what}, but only with {others}; if it reads one line, add `--each`"
            )
        }
        _ => format!("the program {what}, but only with {others}; it may keep state between them"),
    }
}

/// The route and both answers, with a caret under their first difference.
fn details(failure: &Failure) -> String {
    let Case { route, expected } = &failure.cases[failure.index];
    let row = |name: &str, text: &str| format!("  {name:10}{}", printable_line(text));
    let earlier = &failure.cases[..failure.index];
    let earlier = earlier
        .iter()
        .filter(|_| earlier.len() <= MAX_EARLIER_ROUTES);
    let mut rows: Vec<String> = earlier.map(|case| row("after", &case.route)).collect();
    rows.extend([row("route", route), row("expected", expected)]);
    match &failure.got {
        None => rows.push(row("got", "no answer")),
        Some(got) => {
            let shown = shorten(got, expected.chars().count() + MAX_EXTRA_CHARACTERS);
            let pairs = expected.chars().zip(got.chars());
            let same: String = pairs.map_while(|(a, b)| (a == b).then_some(a)).collect();
            let caret = " ".repeat(printable_line(&same).width()) + "^";
            rows.extend([row("got", &shown), row("", &caret)]);
        }
    }
    rows.join("\n")
}
