//! `walk check`: reports the errors that can be found without running.

use super::app::{App, is_script};
use super::console::Stdin;
use super::json;
use super::line_mode::Lines;
use super::status::{FatalErrors, Outcome, Status, usage_error};
use crate::eval::{Host, Options};
use crate::report::diagnostic::MAX_SHOWN;
use crate::session::decode::Stream;
use serde_json::json;
use std::path::{Path, PathBuf};

impl App<'_> {
    pub(super) fn check(&self, files: &[PathBuf], lists_code: bool) -> Outcome {
        self.console
            .stdin
            .set(Stdin::Reserved("not read by `walk check`"));
        let mut worst = Status::Success;
        for path in files {
            let mut app = App::new(
                self.arguments,
                &self.console,
                Options {
                    trace: false,
                    ..self.arguments.options()
                },
            )?;
            let mut errors = 0;
            self.console.forget_warnings();
            if let Err(FatalErrors(found, status)) = app.check_file(path, lists_code, &mut errors) {
                self.console.report(&found, app.session.sources())?;
                errors += found.len();
                worst = worst.max(status);
            }
            worst = worst.max(if errors > 0 {
                Status::Failure
            } else {
                Status::Success
            });
            let warnings = self.console.warnings.get();
            self.console.answer_as(
                None,
                || json!({ "file": path.to_string_lossy(), "errors": errors, "warnings": warnings }),
            )?;
        }
        Ok(worst)
    }

    fn check_file(&mut self, path: &Path, lists_code: bool, errors: &mut usize) -> Outcome<()> {
        let mut stream = Stream::open(path).map_err(usage_error)?;
        self.enter_world()?;
        if is_script(path, &mut stream)? {
            let file = self.read_script(stream)?;
            let found = self.session.check(file)?;
            *errors += found.errors.len();
            self.console.report(&found.errors, self.session.sources())?;
            self.console.warn(found.warnings, self.session.sources())?;
            // A `let` with an error may be the one that `--let` names, so do not report that as
            // well.
            if *errors > 0 {
                return Ok(());
            }
            if lists_code {
                let lines = self.session.evaluator.disassemble(file);
                let text = Some(lines.join("\n")).filter(|text| !text.is_empty());
                self.console.answer_as(
                    text.as_deref(),
                    || json!({ "file": path.to_string_lossy(), "bytecode": lines }),
                )?;
            }
            return self.check_overrides();
        }
        let mut lines = Lines::new(stream);
        while lines.read_more()? {
            while let Some(line) = lines.buffered() {
                let evaluator = &mut self.session.evaluator;
                let route = line.text(|text| evaluator.store_line(text, line.stream, line.number));
                if let Err(problem) = route.and_then(|route| {
                    evaluator.check_route(route, |evaluator| {
                        evaluator.store_line(route, line.stream, line.number)
                    })
                }) {
                    *errors += 1;
                    self.console.describe(
                        &problem,
                        self.session.sources(),
                        *errors <= MAX_SHOWN,
                    )?;
                    self.console.answer_as(None, || {
                        json::diagnostic(&problem, self.session.sources(), None)
                    })?;
                }
            }
        }
        Ok(())
    }
}
