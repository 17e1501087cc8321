//! Runs a counted loop or a long move in batches, and checks for a cycle between them so that
//! iterations can be skipped.

use super::early_exit::Flow;
use super::state::Vm;
use crate::check::Effects;
use crate::eval::code::{BatchedLoop, LoopId};
use crate::eval::runtime::{Action, CycleDetector, LoopEffects, LoopProfile, Plan, Sample};
use crate::report::diagnostic::Fallible;
use crate::report::source::Span;
use crate::walker::StepKind;

impl Vm<'_> {
    /// Splits the loop's count into the first batch and the rest.
    pub(super) fn first_batch(&mut self, batched: BatchedLoop) {
        let count = self.registers.word(batched.counter) as u64;
        let batch = match count {
            ..BatchedLoop::MIN_ITERATIONS => count,
            _ => count.min(self.state.profiles[batched.id.index()].warm_up),
        };
        self.registers.set(batched.counter, batch as i64);
        self.registers
            .set(batched.remaining, (count - batch) as i64);
    }

    /// Skips what it can at the end of a batch. Returns whether another iteration starts.
    pub(super) fn next_batch(&mut self, batched: BatchedLoop, at: Span) -> Fallible<bool> {
        let remaining = self.registers.word(batched.remaining) as u64;
        if remaining == 0 {
            return Ok(false);
        }
        let plan = self.plan_batch(batched, remaining, at)?;
        let remaining = remaining - self.count_skipped(&plan, at)?;
        let batch = plan.batch.min(remaining);
        self.registers.set(batched.counter, batch as i64);
        self.registers
            .set(batched.remaining, (remaining - batch) as i64);
        Ok(self.registers.count_down(batched.counter))
    }

    fn plan_batch(&mut self, batched: BatchedLoop, remaining: u64, at: Span) -> Fallible<Plan> {
        // The work at the start identifies a run of a loop, because no two runs start with the same
        // amount.
        let (id, run) = (batched.id, self.registers.word(batched.start_work));
        let known = self.runtime.caches.detectors.take(id, run);
        let new = |footprint| Box::new(CycleDetector::new(footprint, remaining, self.runtime));
        let Some(mut detector) = known.or_else(|| self.loop_effects(id).map(new)) else {
            let batch = remaining;
            return Ok(Plan { skipped: 0, batch });
        };
        let plan = detector.sample(Sample {
            remaining,
            profile: &mut self.state.profiles[id.index()],
            registers: &self.registers,
            runtime: self.runtime,
            at,
        })?;
        if plan.batch < remaining - plan.skipped {
            self.runtime.caches.detectors.keep(id, run, detector);
        }
        Ok(plan)
    }

    /// The effects of a loop, or `None` if two iterations that start in the same state may differ.
    fn loop_effects(&self, id: LoopId) -> Option<LoopEffects> {
        let body = &self.code.loops[id.index()];
        let own = self.program.effects(&body.summary);
        let world = self.runtime.state.selection.effects.get();
        let without_falls = world.without_falls().including_triggered(own);
        if without_falls.intersects(Effects::UNREPEATABLE) {
            return None;
        }
        let effects = world.including_triggered(own);
        let mut variables = body.assigned.to_vec();
        let runs_code =
            !body.summary.calls.is_empty() || own.intersects(Effects::MOVE | Effects::START_WALK);
        if runs_code && effects.contains(Effects::ASSIGN) {
            variables.extend(&self.code.volatile);
        }
        // Compare scalars first: they are the cheapest, and the most likely to differ.
        variables.sort_by_key(|variable| variable.slot().is_some());
        Some(LoopEffects {
            effects,
            is_position_independent: (Effects::POSITION_INDEPENDENT | Effects::ASSIGN)
                .contains(without_falls),
            variables,
        })
    }

    /// Takes the steps of a long move. The cycle detector treats each step as an iteration.
    pub(super) fn travel_far(&mut self, kind: StepKind, mut remaining: u64, at: Span) -> Flow {
        let footprint = LoopEffects {
            effects: Effects::MOVE,
            is_position_independent: true,
            variables: Vec::new(),
        };
        let mut detector = CycleDetector::new(footprint, remaining, self.runtime);
        let mut profile = LoopProfile::FOR_MOVE;
        while remaining > 0 {
            let plan = detector.sample(Sample {
                remaining,
                profile: &mut profile,
                registers: &self.registers,
                runtime: self.runtime,
                at,
            })?;
            remaining -= self.count_skipped(&plan, at)?;
            let batch = plan.batch.min(remaining);
            if !self.take_steps(kind, batch, at)? {
                break;
            }
            remaining -= batch;
        }
        Ok(())
    }

    fn count_skipped(&mut self, plan: &Plan, at: Span) -> Fallible<u64> {
        if plan.skipped > 0 {
            self.runtime.optimisations.skipped += 1;
            self.report(Action::Skip, at)?;
        }
        Ok(plan.skipped)
    }
}
