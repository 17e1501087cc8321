//! `walk cases`, and the preparation of a world that `walk table` and `walk judge` share with it.

use super::app::App;
use super::arguments::TestRoutes;
use super::problem;
use super::status::{Outcome, Status, usage_error};
use crate::report::diagnostic::with_separators;
use crate::report::source::Source;
use crate::setter::{Alphabet, complete_routes, random_routes};
use serde_json::json;
use std::path::Path;

impl App<'_> {
    /// Selects `world`, and makes it ready to answer routes. What its code prints is dropped, so
    /// that it does not mix with the output of the command.
    pub(super) fn prepare_world(&mut self, world: &Path) -> Outcome<()> {
        self.console.mutes_scripts.set(true);
        self.enter_world()?;
        self.enter_named_world(world)?;
        self.check_overrides()?;
        self.session.evaluator.set_trace(false);
        Ok(self.session.evaluator.prepare_for_routes()?)
    }

    pub(super) fn prepare_test_routes(&mut self, options: &TestRoutes) -> Outcome<Alphabet> {
        self.prepare_world(&options.target)?;
        let Some(commands) = &options.commands else {
            return Ok(Alphabet::of_world(&self.session.evaluator)?);
        };
        let source = Source::line("--commands", 1, commands);
        let file = self.session.add_source(source);
        Alphabet::named(&self.session.evaluator, file).map_err(usage_error)
    }

    pub(super) fn cases(&mut self, options: &TestRoutes, random: Option<usize>) -> Outcome {
        let alphabet = self.prepare_test_routes(options)?;
        let (evaluator, console) = (&mut self.session.evaluator, &self.console);
        let show_progress = |text: &dyn Fn() -> String| console.show_progress(text);
        let routes = match random {
            Some(count) => random_routes(evaluator, &alphabet, count, &show_progress)?,
            None => complete_routes(evaluator, &alphabet, &show_progress)?,
        };
        if let Some(count) = random.filter(|&count| routes.len() < count) {
            let [found, wanted] = [routes.len(), count].map(|it| with_separators(it as u64));
            return Err(problem::too_few_routes(None, found, wanted).into());
        }
        for route in routes {
            console.answer_as(Some(&route), || json!({ "route": route }))?;
        }
        Ok(Status::Success)
    }
}
