//! Runs an AST on a world. Printing and input are handed in through [`Host`].

mod budget;
pub(crate) mod builtins;
mod cells;
mod compile;
mod definition;
mod display;
mod fast;
pub(crate) mod fields;
mod follow;
mod footprint;
mod library;
mod list;
mod machine;
mod map;
mod memory;
mod motion;
pub(crate) mod names;
mod nodes;
mod operators;
pub(crate) mod paint;
pub(crate) mod pose;
pub(crate) mod problem;
mod seams;
mod select;
mod session;
mod shape;
mod stage;
mod text;
mod value;
pub(crate) mod walk;

pub(crate) use compile::{Program, Purpose};
pub(crate) use fast::lines::LineTable;
pub(crate) use machine::State;
pub(crate) use memory::describe_bytes;
pub(crate) use session::{Session, Snapshot, on_deep_stack};

use crate::report::diagnostic::{Diagnostics, Problem};
use crate::report::source::{Sources, Span};
use footprint::Effects;

pub(crate) const DEFAULT_MAX_WORK: u64 = 2_000_000_000;
pub(crate) const DEFAULT_MAX_MEMORY: usize = 1 << 30;

/// All that a script can reach outside itself.
pub(crate) trait Host {
    /// Prints a line.
    fn print(&self, line: &str) -> Result<(), Problem>;

    /// The name and the tidied text of `input`. A problem with it may point into `sources`.
    fn input(&self, sources: &mut Sources) -> Result<(String, String), Problem>;

    fn show(&self, state: &State) -> Result<(), Problem>;

    fn warn(&self, _warning: Diagnostics, _sources: &Sources) -> Result<(), Problem> {
        Ok(())
    }

    /// Hears of each action, if [`Options::trace`] is set.
    fn trace(&self, _place: &str, _action: &str, _after: &State) -> Result<(), Problem> {
        Ok(())
    }

    /// Is called every few thousand units of work, and can end the run, which is `at` there.
    fn pulse(&self, _work: u64, _steps: u64, _at: Span) -> Result<(), Problem> {
        Ok(())
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Options {
    pub max_work: Option<u64>,
    pub max_memory: Option<usize>,
    /// Keep what a picture shows.
    pub picture: bool,
    /// Keep what an animation replays, too.
    pub history: bool,
    pub trace: bool,
    /// Keep every fact, because code that is not written yet may read it.
    pub open_ended: bool,
    /// Off only in tests, which hold the fast paths to the plain one.
    pub fast_paths: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            max_work: Some(DEFAULT_MAX_WORK),
            max_memory: Some(DEFAULT_MAX_MEMORY),
            picture: false,
            history: false,
            trace: false,
            open_ended: false,
            fast_paths: true,
        }
    }
}

impl Options {
    fn needs(self) -> Effects {
        match self {
            Options { open_ended: true, .. } => Effects::all(),
            _ if self.picture || self.history => Effects::PICTURE,
            _ => Effects::empty(),
        }
    }
}
