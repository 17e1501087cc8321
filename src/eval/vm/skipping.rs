//! Runs a counted loop or a long move in batches, and looks for a cycle between them.

use super::early_exit::Flow;
use super::state::Vm;
use crate::check::Effects;
use crate::eval::code::{BatchedLoop, LoopId};
use crate::eval::runtime::{Action, CycleDetector, Footprint, LoopProfile, Plan, Sample};
use crate::report::diagnostic::Fallible;
use crate::report::source::Span;
use crate::walker::StepKind;

impl Vm<'_> {
    /// The counter holds all the iterations of the loop. Leaves it only those of the first batch.
    pub(super) fn first_batch(&mut self, batched: BatchedLoop) {
        let count = self.registers.word(batched.counter) as u64;
        let batch = match count {
            ..BatchedLoop::MIN_ITERATIONS => count,
            _ => count.min(self.control.profiles[batched.id.index()].warm_up),
        };
        self.registers.set(batched.counter, batch as i64);
        self.registers.set(batched.left, (count - batch) as i64);
    }

    /// Skips what it can once a batch has ended. Says whether another iteration begins.
    pub(super) fn next_batch(&mut self, batched: BatchedLoop, at: Span) -> Fallible<bool> {
        let left = self.registers.word(batched.left) as u64;
        if left == 0 {
            return Ok(false);
        }
        let plan = self.plan_batch(batched, left, at)?;
        let left = left - self.count_skipped(&plan, at)?;
        let batch = plan.batch.min(left);
        self.registers.set(batched.counter, batch as i64);
        self.registers.set(batched.left, (left - batch) as i64);
        Ok(self.registers.count_down(batched.counter))
    }

    fn plan_batch(&mut self, batched: BatchedLoop, left: u64, at: Span) -> Fallible<Plan> {
        // No two runs of a loop begin after the same amount of work.
        let (id, run) = (batched.id, self.registers.word(batched.began));
        let known = self.runtime.caches.detectors.take(id, run);
        let new = |footprint| Box::new(CycleDetector::new(footprint, left, self.runtime));
        let Some(mut detector) = known.or_else(|| self.footprint(id).map(new)) else {
            let batch = left;
            return Ok(Plan { skipped: 0, batch });
        };
        let plan = detector.sample(Sample {
            left,
            profile: &mut self.control.profiles[id.index()],
            registers: &self.registers,
            runtime: self.runtime,
            at,
        })?;
        if plan.batch < left - plan.skipped {
            self.runtime.caches.detectors.keep(id, run, detector);
        }
        Ok(plan)
    }

    /// `None` if two iterations that begin in the same state may differ.
    fn footprint(&self, id: LoopId) -> Option<Footprint> {
        let body = &self.code.loops[id.index()];
        let own = self.program.effects(&body.summary);
        let world = self.runtime.state.selection.effects.get();
        let without_falls = world.without_falls().set_off_by(own);
        if without_falls.intersects(Effects::UNREPEATABLE) {
            return None;
        }
        let effects = world.set_off_by(own);
        let mut variables = body.assigned.to_vec();
        let runs_code =
            !body.summary.calls.is_empty() || own.intersects(Effects::MOVE | Effects::START_WALK);
        if runs_code && effects.contains(Effects::ASSIGN) {
            variables.extend(&self.code.volatile);
        }
        // Scalars are the cheapest to compare, and the most likely to differ.
        variables.sort_by_key(|variable| variable.slot().is_some());
        Some(Footprint {
            effects,
            is_blind: (Effects::POSITION_INDEPENDENT | Effects::ASSIGN).contains(without_falls),
            variables,
        })
    }

    /// Takes the steps of a long move, each of which is an iteration for the detector.
    pub(super) fn travel_far(&mut self, way: StepKind, mut left: u64, at: Span) -> Flow {
        let footprint = Footprint {
            effects: Effects::MOVE,
            is_blind: true,
            variables: Vec::new(),
        };
        let mut detector = CycleDetector::new(footprint, left, self.runtime);
        let mut profile = LoopProfile::OF_A_MOVE;
        while left > 0 {
            let plan = detector.sample(Sample {
                left,
                profile: &mut profile,
                registers: &self.registers,
                runtime: self.runtime,
                at,
            })?;
            left -= self.count_skipped(&plan, at)?;
            let batch = plan.batch.min(left);
            if !self.take_steps(way, batch, at)? {
                break;
            }
            left -= batch;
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
