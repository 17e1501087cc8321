//! The interface between the evaluator and its embedder: the `Host` trait for input and output, and
//! the options.

use super::Probe;
use crate::check::Effects;
use crate::report::diagnostic::{Diagnostics, Fallible};
use crate::report::source::{Sources, Span};
use crate::value::{Epoch, Patch, Value};
use crate::walker::Scene;

pub(crate) const DEFAULT_MAX_WORK: u64 = 2_000_000_000;
pub(crate) const DEFAULT_MAX_MEMORY: usize = 1 << 30;

/// The progress of a run.
#[derive(Clone, Copy)]
pub(crate) struct Progress {
    pub work: u64,
    pub steps: u64,
    /// The number of states, if a search is running.
    pub states: Option<usize>,
}

/// Everything outside the evaluator that a script can reach.
pub(crate) trait Host {
    /// Prints a line.
    fn print(&self, line: &str) -> Fallible;

    /// The name and the normalised text of `input`. An error may point into `sources`.
    fn input(&self, sources: &mut Sources) -> Fallible<(String, String)>;

    fn show(&self, scene: &Scene) -> Fallible;

    fn warn(&self, _warnings: Diagnostics, _sources: &Sources) -> Fallible {
        Ok(())
    }

    /// Called at each moment that the [`Clock`](super::Clock) asks for, if [`Options::trace`] is set.
    fn trace(&self, _probe: &mut Probe) -> Fallible {
        Ok(())
    }

    /// Called before a large value is changed in place, in code that is compiled for debugging.
    /// Returns whether [`Host::end_mutation`] should follow, which it does unless the change fails.
    fn begin_mutation(&self, _value: &Value, _epoch: Epoch) -> bool {
        false
    }

    fn end_mutation(&self, _changed: &Value, _patch: Patch) {}

    /// Called every few thousand units of work. It can abort the run by returning an error that
    /// points at `at`.
    fn poll(&self, _progress: Progress, _at: Span) -> Fallible {
        Ok(())
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Options {
    pub max_work: Option<u64>,
    pub max_memory: Option<usize>,
    /// The limit on nested keys, rules and searches. They use the native stack, which cannot grow
    /// in a browser.
    pub max_nesting: usize,
    /// The seed of the random number generator.
    pub seed: u64,
    /// Record what a picture needs.
    pub picture: bool,
    pub trace: bool,
    /// The trace lists every move and every change to a cell, so none may be skipped.
    pub lists_actions: bool,
    /// Compile for a debugger: each statement is a moment of the trace, every variable stays
    /// readable while it is in scope, and no function is inlined.
    pub debugs: bool,
    /// Count the steps of a walk, even if no script reads them.
    pub counts_steps: bool,
    /// Record every fact, because code that is entered later may read it.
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
            seed: 0,
            picture: false,
            trace: false,
            lists_actions: false,
            debugs: false,
            counts_steps: false,
            tracks_everything: false,
            optimise: true,
        }
    }
}

impl Options {
    /// The facts that these options make the VM record, whether or not the script reads them.
    pub(super) fn needs(self) -> Effects {
        let mut needs = Effects::empty();
        needs.set(Effects::PICTURE, self.picture);
        needs.set(Effects::STEPS, self.counts_steps);
        if self.tracks_everything {
            Effects::all()
        } else {
            needs
        }
    }
}
