//! The REPL, shared by the terminal and the playground. Each entry continues the same walk, and is
//! rolled back if it fails.

mod commands;
mod completion;
mod problem;

pub(crate) use commands::takes_file;
pub(crate) use completion::{BEFORE_EXPRESSION, complete, names_so_far};

use crate::eval::Evaluator;
use crate::report::diagnostic::{Diagnostics, Fallible};
use crate::report::source::{FileId, Span};
use crate::session::Session;
use crate::session::journal::{Entry, Journal};
use crate::walker::Pose;

/// The name of the source that entries are in.
pub(crate) const NAME: &str = "<repl>";

pub(crate) type EntryResult = Result<(), Diagnostics>;

/// Where a REPL runs: how it shows output, and how it reads and writes files.
pub(crate) trait Frontend {
    fn session(&self) -> &Session;

    fn session_mut(&mut self) -> &mut Session;

    fn message(&self, text: &str) -> Fallible;

    fn show_map(&self) -> Fallible;

    /// Shows the map and the answer so far. A move that `is_new` may be animated.
    fn show_walk(&mut self, answer: &str, is_new: bool) -> Fallible;

    fn load(&mut self, file: &str) -> Fallible<FileId>;

    fn save(&self, file: &str, script: &str, replaces: bool) -> Fallible;

    fn draw(&self, file: &str) -> Fallible;

    fn quit(&mut self);
}

pub(crate) struct Repl<'r> {
    pub frontend: &'r mut dyn Frontend,
    pub journal: &'r mut Journal,
}

/// The state that is compared to tell whether an entry moved the walker.
#[derive(Clone, Copy, PartialEq)]
struct WalkProgress {
    pose: Pose,
    start: Pose,
    steps: u64,
    has_ended: bool,
    reached: usize,
}

impl Repl<'_> {
    fn evaluator(&self) -> &Evaluator {
        &self.frontend.session().evaluator
    }

    fn progress(&self) -> WalkProgress {
        let scene = self.evaluator().current_walk_scene();
        let walk = scene.walk;
        WalkProgress {
            pose: walk.pose,
            start: walk.start,
            steps: walk.steps(),
            has_ended: walk.has_ended(),
            reached: scene.reached_shown,
        }
    }

    pub fn enter(&mut self, file: FileId) -> EntryResult {
        let text = self.frontend.session().entry_text(file);
        let is_route = self.frontend.session().is_route(&text);
        if is_route && self.progress().has_ended {
            Ok(self.explain_ended_walk()?)
        } else if is_route {
            self.run_atomically(file, true, |session| Ok(Some(session.enter_route(file)?)))
        } else if text.starts_with(':') || self.lacks_its_colon(&text) {
            self.command(file)
        } else {
            self.run_atomically(file, false, |session| session.enter_code(file))
        }
    }

    /// Runs `work` and shows the result. If either fails, the state is restored.
    fn run_atomically(
        &mut self,
        file: FileId,
        is_route: bool,
        work: impl FnOnce(&mut Session) -> Result<Option<Entry>, Diagnostics>,
    ) -> EntryResult {
        let snapshot = Journal::begin(&mut self.frontend.session_mut().evaluator);
        let (epoch, before) = (self.evaluator().epoch(), self.progress());
        let entry = work(self.frontend.session_mut()).and_then(|entry| {
            let (now, is_fresh) = (self.progress(), epoch != self.evaluator().epoch());
            let has_moved = if is_fresh {
                now.pose != now.start || now.steps > 0 || now.has_ended || now.reached > 0
            } else {
                is_route || before != now
            };
            if has_moved {
                self.show_walk(true)?;
            } else if is_fresh {
                self.frontend.show_map()?;
            } else if entry.as_ref().is_some_and(|entry| entry.moves) {
                self.show_why_nothing_moved()?;
            }
            Ok(entry)
        });
        let whole = Span::new(
            file,
            0..self.frontend.session().sources().get(file).text().len(),
        );
        self.journal.finish(
            &mut self.frontend.session_mut().evaluator,
            snapshot,
            entry,
            whole,
        )
    }

    fn show_why_nothing_moved(&self) -> Fallible {
        if !self.evaluator().scene().others.is_empty() {
            self.frontend.show_map()
        } else if self.progress().has_ended {
            self.explain_ended_walk()
        } else {
            Ok(())
        }
    }

    fn show_walk(&mut self, is_new: bool) -> Fallible {
        let answer = self.frontend.session_mut().peek_answer()?;
        self.frontend.show_walk(&answer, is_new)?;
        if self.progress().has_ended {
            self.explain_ended_walk()
        } else {
            Ok(())
        }
    }

    fn explain_ended_walk(&self) -> Fallible {
        let why = if self.evaluator().current_walk_scene().walk.fall.is_some() {
            "The walker fell"
        } else {
            "The walk has stopped"
        };
        self.frontend.message(&format!(
            "{why}. To continue, use :undo to take back the last move, or :reset to start again."
        ))
    }
}
