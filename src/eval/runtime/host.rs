//! What whoever runs a script hands in: its ways to the outside, and its options.

use super::Probe;
use crate::check::Effects;
use crate::report::diagnostic::{Diagnostics, Fallible};
use crate::report::source::{Sources, Span};
use crate::walker::Scene;

pub(crate) const DEFAULT_MAX_WORK: u64 = 2_000_000_000;
pub(crate) const DEFAULT_MAX_MEMORY: usize = 1 << 30;

/// How far a run has come.
#[derive(Clone, Copy)]
pub(crate) struct Progress {
    pub work: u64,
    pub steps: u64,
    /// Of the search that is going on.
    pub states: Option<usize>,
}

/// All that a script can reach outside itself.
pub(crate) trait Host {
    /// Prints a line.
    fn print(&self, line: &str) -> Fallible;

    /// The name and the tidied text of `input`. A problem with it may point into `sources`.
    fn input(&self, sources: &mut Sources) -> Fallible<(String, String)>;

    fn show(&self, scene: &Scene) -> Fallible;

    fn warn(&self, _warnings: Diagnostics, _sources: &Sources) -> Fallible {
        Ok(())
    }

    /// Hears of each action, if [`Options::trace`] is set.
    fn trace(&self, _after: &mut Probe) -> Fallible {
        Ok(())
    }

    /// Is called every few thousand units of work, and can end the run, which is `at` there.
    fn poll(&self, _progress: Progress, _at: Span) -> Fallible {
        Ok(())
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Options {
    pub max_work: Option<u64>,
    pub max_memory: Option<usize>,
    /// Of keys, rules and searches, which run inside each other on the native stack. A browser's
    /// cannot grow.
    pub max_nesting: usize,
    /// Keep what a picture shows.
    pub picture: bool,
    /// Keep what an animation replays, too.
    pub history: bool,
    pub trace: bool,
    /// The trace is a list of all moves and changes of cells, so none of that may be skipped.
    pub lists_actions: bool,
    /// A trace shows each variable, so none is dropped early and no function is inlined.
    pub keeps_variables: bool,
    /// The steps of a walk are reported, even if no script reads them.
    pub counts_steps: bool,
    /// Keep every fact, because code that is not written yet may read it.
    pub tracks_everything: bool,
    /// Off only in tests, where the unoptimised mode is the oracle.
    pub optimise: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            max_work: Some(DEFAULT_MAX_WORK),
            max_memory: Some(DEFAULT_MAX_MEMORY),
            max_nesting: usize::MAX,
            picture: false,
            history: false,
            trace: false,
            lists_actions: false,
            keeps_variables: false,
            counts_steps: false,
            tracks_everything: false,
            optimise: true,
        }
    }
}

impl Options {
    pub(super) fn needs(self) -> Effects {
        let mut needs = Effects::empty();
        needs.set(Effects::PICTURE, self.picture || self.history);
        needs.set(Effects::STEPS, self.counts_steps);
        if self.tracks_everything {
            Effects::all()
        } else {
            needs
        }
    }
}
