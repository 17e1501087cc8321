//! `walk check`: the errors that can be known without input.

use super::app::{App, Halt, Outcome, Status, is_script, wrong_call};
use super::console::Stdin;
use super::decode::Stream;
use super::json;
use super::lines::Lines;
use crate::eval::{Options, Purpose};
use crate::report::diagnostic::MOST_SHOWN;
use serde_json::json;
use std::path::{Path, PathBuf};

#[derive(Default)]
struct Tally {
    errors: usize,
    warnings: usize,
}

impl App<'_> {
    pub(super) fn check(&self, files: &[PathBuf]) -> Outcome {
        self.console.stdin.set(Stdin::Holds("nothing for a check"));
        let mut worst = Status::Success;
        for path in files {
            let mut app =
                App::new(self.arguments, &self.console, Options { trace: false, ..self.arguments.options() })?;
            let mut tally = Tally::default();
            if let Err(Halt(errors, status)) = app.check_file(path, &mut tally) {
                self.console.report(&errors, app.session.sources())?;
                tally.errors += errors.len();
                worst = worst.max(status);
            }
            worst = worst.max(if tally.errors > 0 { Status::Failure } else { Status::Success });
            let Tally { errors, warnings } = tally;
            self.console.answer_as(
                None,
                || json!({ "file": path.to_string_lossy(), "errors": errors, "warnings": warnings }),
            )?;
        }
        Ok(worst)
    }

    fn check_file(&mut self, path: &Path, tally: &mut Tally) -> Outcome<()> {
        let mut stream = Stream::open(path).map_err(wrong_call)?;
        self.enter_world()?;
        if is_script(path, &mut stream)? {
            let file = self.read_script(stream)?;
            tally.warnings = self.compile(file, Purpose::Check)?.warnings.len();
            return Ok(());
        }
        let mut lines = Lines::new(stream);
        while lines.read_more()? {
            while let Some(line) = lines.buffered() {
                let route = line.text(&mut self.session);
                if let Err(problem) = route.and_then(|route| self.session.check_route(route, line.stream, line.number))
                {
                    tally.errors += 1;
                    self.console.describe(&problem, self.session.sources(), tally.errors <= MOST_SHOWN)?;
                    self.console.answer_as(None, || json::diagnostic(&problem, self.session.sources(), None))?;
                }
            }
        }
        Ok(())
    }
}
