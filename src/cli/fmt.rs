//! `walk fmt`: formats scripts in place.

use super::app::{App, is_script};
use super::arguments::Format;
use super::output::Channel;
use super::status::{FatalErrors, Outcome, Status, usage_error};
use super::{files, problem};
use crate::check::UnitKind;
use crate::eval::Options;
use crate::format::{FormatError, format};
use crate::report::diagnostic::Fallible;
use crate::report::source::{MAX_SCRIPT_BYTES, Source, normalise};
use crate::session::decode::Stream;
use serde_json::json;
use std::path::{Path, PathBuf};
use std::rc::Rc;

impl App<'_> {
    pub(super) fn format_files(&self, files: &[PathBuf], only_check: bool) -> Outcome {
        let mut worst = Status::Success;
        for path in files {
            let mut app = App::new(self.arguments, &self.console, Options::default())?;
            let status = match app.format_file(path, only_check) {
                Ok(status) => status,
                Err(FatalErrors(errors, status)) => {
                    self.console.report(&errors, app.session.sources())?;
                    status
                }
            };
            worst = worst.max(status);
        }
        Ok(worst)
    }

    fn format_file(&mut self, path: &Path, only_check: bool) -> Outcome {
        let mut stream = Stream::open(path).map_err(usage_error)?;
        let is_standard_input = path == Path::new("-");
        // A map or a file of routes may parse as a script by chance, and would be damaged.
        if !is_standard_input && !is_script(path, &mut stream).map_err(usage_error)? {
            return Err(usage_error(problem::not_a_script(None, &stream.name)));
        }
        let saved = stream
            .read_unnormalised(MAX_SCRIPT_BYTES, self.session.evaluator.sources_mut())?
            .to_owned();
        let formatted = match format(&saved) {
            Ok(formatted) => formatted,
            Err(FormatError::Refused(problem)) => return Err(problem.into()),
            Err(FormatError::DoesNotParse) => {
                let source = Source::new(&stream.name, Rc::new(normalise(&saved)));
                let file = self.session.add_source(source);
                let errors = self.session.compile(file, UnitKind::Script).err();
                return Err(errors.unwrap_or_default().into());
            }
        };
        let is_changed = formatted != saved;
        if only_check {
            if is_changed {
                self.console
                    .answer_as(Some(&stream.name), || json!({ "unformatted": stream.name }))?;
                return Ok(Status::Failure);
            }
        } else if is_standard_input {
            self.print_script(&formatted, &stream)?;
        } else if is_changed {
            let (bytes, name) = (stream.encode(&formatted), stream.name.clone());
            // Windows cannot replace a file that is still open.
            drop(stream);
            files::replace(path, &bytes).map_err(|error| problem::write_error(&name, &error))?;
        }
        Ok(Status::Success)
    }

    /// Prints a formatted script: in the encoding of `stream` for a program, and like any other
    /// answer for a terminal.
    fn print_script(&self, script: &str, stream: &Stream) -> Fallible {
        if self.console.format == Format::Text && !self.console.is_terminal(Channel::Answers) {
            let mut output = self.console.output.borrow_mut();
            return output.write(Channel::Answers, &stream.encode(script));
        }
        self.console
            .answer_as(Some(&normalise(script)), || json!({ "script": script }))
    }
}
