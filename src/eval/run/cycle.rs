//! Finds where rounds come round to an earlier state, and skips them. As in Brent's method, each state
//! is compared with one milestone, which is moved up at growing intervals.

use super::machine::Machine;
use crate::eval::code::Word;
use crate::eval::problem;
use crate::eval::runtime::{Action, Footprint, Likeness, Milestone};
use crate::report::diagnostic::Fallible;
use crate::report::source::Span;

#[derive(Default)]
pub(super) struct CycleFinder {
    pub footprint: Footprint,
    /// The rounds that are left; those that were at the start or after the last skip; and those that
    /// were at the milestone.
    pub left: u64,
    began: u64,
    at_milestone: u64,
    /// The work that comparing has taken, until whoever pays for it clears it.
    pub work: u64,
}

pub(super) enum Finding {
    /// So many rounds were skipped, and fewer are left than the cycle has.
    Cycle(u64),
    /// So many were skipped, up to an obstacle or the end.
    Drift(u64),
    /// As [`Likeness::Different`].
    Nothing(Option<(Word, i64)>),
}

impl CycleFinder {
    pub fn new(footprint: Footprint, rounds: u64) -> CycleFinder {
        CycleFinder {
            footprint,
            left: rounds,
            began: rounds,
            ..CycleFinder::default()
        }
    }

    pub fn set_milestone(&mut self, machine: &Machine) -> Box<Milestone> {
        self.at_milestone = self.left;
        Box::new(Milestone::new(
            &self.footprint,
            &machine.registers,
            machine.runtime,
        ))
    }

    /// For how many more rounds the milestone stays. A board that has settled should not run on for
    /// long, so that is only half of the rounds before it, and the `least` more.
    pub fn patience(&self, least: u64) -> u64 {
        let interval = (self.began - self.at_milestone) / 2 + least;
        interval.saturating_sub(self.at_milestone - self.left)
    }

    /// To be called after a round. Comparing may take about the `most` work.
    #[inline]
    pub fn look(
        &mut self,
        machine: &mut Machine,
        milestone: &mut Milestone,
        most: u64,
        at: Span,
    ) -> Fallible<Finding> {
        let period = self.at_milestone - self.left;
        if period == 0 || milestone.is_lost(machine.runtime) {
            return Ok(Finding::Nothing(None));
        }
        let (registers, runtime) = (&machine.registers, &mut *machine.runtime);
        let likeness = milestone.compare(
            registers,
            runtime,
            self.began - self.left,
            &mut self.work,
            most,
        );
        if let Likeness::Different(witness) = likeness {
            return Ok(Finding::Nothing(witness));
        }
        let times = milestone.repeat(&likeness, self.left / period, runtime);
        let skipped = times.map_err(|_| problem::too_many_steps(at))? * period;
        if skipped > 0 {
            self.left -= skipped;
            self.began = self.left;
            runtime.short_cuts.skipped += 1;
            machine.report(Action::Skip, at)?;
        }
        Ok(match likeness {
            Likeness::Same => Finding::Cycle(skipped),
            _ if skipped > 0 => Finding::Drift(skipped),
            _ => Finding::Nothing(None),
        })
    }
}
