//! Line mode: reads one route per line, and prints one answer per line.

use super::app::App;
use super::arguments::Format;
use super::lines::{InputLine, Lines};
use super::output::Channel;
use super::status::{Outcome, Status};
use super::{json, problem};
use crate::eval::RouteTable;
use crate::report::diagnostic::{MAX_SHOWN, Problem, with_separators};
use crate::route;
use crate::session::decode::Stream;

impl App<'_> {
    pub(super) fn answer_routes(&mut self, stream: Stream) -> Outcome {
        self.session.evaluator.prepare_for_routes()?;
        let (arguments, console) = (self.arguments, self.console.clone());
        let only_answers = arguments.format == Format::Text
            && !arguments.trace
            && !console.is_terminal(Channel::Answers);
        let mut table = only_answers
            .then(|| RouteTable::new(&self.session.evaluator))
            .flatten();
        let (mut lines, mut last, mut errors) = (Lines::new(stream), 0, 0);
        loop {
            while let Some(line) = lines.buffered() {
                last = line.number;
                if let Some(answer) = table
                    .as_mut()
                    .and_then(|table| table.answer(&mut self.session.evaluator, line.bytes))
                {
                    console.output.borrow_mut().line(Channel::Answers, answer)?;
                } else if self.answer_line(&line, &mut errors)? == Status::Interrupted {
                    return Ok(Status::Interrupted);
                }
            }
            // Flush, because the sender of the last route may be waiting for its answer.
            let mut output = console.output.borrow_mut();
            output.flush()?;
            output.tick(|| format!("{} lines", with_separators(last as u64)))?;
            if !lines.read_more()? {
                break;
            }
        }
        self.write_requested_svg()?;
        Ok(if errors > 0 {
            Status::Failure
        } else {
            Status::Success
        })
    }

    fn answer_line(&mut self, line: &InputLine, errors: &mut usize) -> Outcome {
        let route = match line.text(|text| {
            self.session
                .evaluator
                .keep_line(text, line.stream, line.number)
        }) {
            Ok(text) if route::is_blank(text, self.session.evaluator.command_set()) => {
                return Ok(Status::Success);
            }
            Ok(route) => route,
            Err(problem) => return self.report_bad_line(problem, None, errors),
        };
        match self
            .session
            .evaluator
            .answer_route(route, line.stream, line.number)
        {
            Ok(answer) => {
                self.console.answer_as(Some(&answer), || {
                    json::walk(
                        &self.session.evaluator.current_walk_scene(),
                        Some(route),
                        Some(&answer),
                    )
                })?;
                self.present_walk()
            }
            Err(problem) => self.report_bad_line(problem, Some(route), errors),
        }
    }

    fn report_bad_line(
        &self,
        problem: Problem,
        route: Option<&str>,
        errors: &mut usize,
    ) -> Outcome {
        if [problem::CLOSED, "cannot-write"].contains(&problem.code) {
            return Err(problem.into());
        }
        *errors += 1;
        let sources = self.session.sources();
        self.console
            .describe(&problem, sources, *errors <= MAX_SHOWN)?;
        self.console
            .answer_as(Some(""), || json::diagnostic(&problem, sources, route))?;
        Ok(Status::Failure)
    }
}
