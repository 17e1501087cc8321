//! Keeps a picture from spoiling a run. Recording one takes memory and work, so a run that then
//! exceeds a limit is repeated without it. Runs are deterministic, so only the output that has not
//! been printed yet is printed.

use super::app::App;
use crate::draw::problem;
use crate::report::diagnostic::{Fallible, Problem, with_separators};
use crate::report::text::describe_bytes;
use crate::session::Session;

impl App<'_> {
    /// Whether the picture may be the cause of this result. A trace cannot be continued.
    pub(super) fn may_blame_picture<T>(&self, result: &Fallible<T>) -> bool {
        result.as_ref().is_err_and(|error| error.is_limit())
            && self.session.evaluator.is_picture_optional()
            && !self.arguments.trace
    }

    /// Repeats a run that failed with the limit `error`. Unless it exceeds a limit again, the error
    /// was the picture's, and is returned beside the result.
    pub(super) fn repeat_without_picture<T>(
        &mut self,
        error: &Problem,
        run: impl FnOnce(&mut Session) -> Fallible<T>,
    ) -> (Fallible<T>, Option<Problem>) {
        self.earlier_svg = self.arguments.svg.is_some().then(|| self.requested_svg());
        let printed = self.console.reset_print_count(0);
        self.console.reset_print_count(printed);
        let options = *self.session.evaluator.options();
        self.session.evaluator.set_picture(false);
        self.session.evaluator.set_trace(false);
        let result = run(&mut self.session);
        self.session.evaluator.set_picture(options.picture);
        self.session.evaluator.set_trace(options.trace);
        if result.as_ref().is_err_and(|error| error.is_limit()) {
            return (result, None);
        }
        let picture_error = match error.code {
            "max-steps" => problem::slow_picture(None, with_separators(self.arguments.max_steps)),
            _ => self.picture_too_large(),
        };
        self.earlier_svg = Some(Err(picture_error.clone()));
        (result, Some(picture_error))
    }

    pub(super) fn picture_too_large(&self) -> Problem {
        problem::large_picture(None, describe_bytes(self.arguments.max_memory))
    }
}
