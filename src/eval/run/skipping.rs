//! When a counted loop may skip ahead. The [`CycleFinder`] does the skipping.

use crate::check::Effects;
use crate::eval::code::{Registers, SkippingLoop};
use crate::eval::problem;
use crate::eval::runtime::Runtime;
use crate::report::diagnostic::Fallible;
use crate::report::source::Span;
use crate::walker::{CycleFinder, Watch};

#[derive(Clone, Copy, Default)]
pub(super) struct Skipper {
    finder: CycleFinder,
    is_blind: bool,
    looks_at_self: u64,
    ticket: i64,
}

impl Skipper {
    /// If nothing would be lost by skipping, lets the loop run one round and keeps the others back.
    /// `effects` are those of its body, without the keys and rules that it sets off.
    pub fn begin(
        &mut self,
        counted: SkippingLoop,
        mut effects: Effects,
        registers: &mut Registers,
        runtime: &Runtime,
    ) {
        let (world, walk) = (runtime.state.selection.effects.get(), runtime.walk());
        // A key can follow a route and move, and so can a rule.
        for _ in 0..2 {
            if effects.contains(Effects::ROUTE) {
                effects |= world.keys;
            }
            if effects.contains(Effects::MOVE) {
                effects |= world.midway;
            }
        }
        let watchers = if effects.contains(Effects::MOVE) {
            Watch::all()
        } else {
            Watch::HISTORY | Watch::TRACE
        };
        let loses_notes = effects.contains(Effects::NOTE) && walk.keeps_trail;
        let rounds = registers.word(counted.counter) as u64;
        registers.set(counted.left, 0);
        if rounds >= SkippingLoop::FEWEST_ROUNDS
            && Effects::SKIPPABLE.contains(effects)
            && !walk.watch.intersects(watchers)
            && !loses_notes
        {
            self.is_blind = Effects::BLIND.contains(effects);
            self.restart(counted, rounds, registers, runtime);
            registers.set(counted.counter, 1);
            registers.set(counted.left, (rounds - 1) as i64);
        }
    }

    fn restart(
        &mut self,
        counted: SkippingLoop,
        left: u64,
        registers: &mut Registers,
        runtime: &Runtime,
    ) {
        self.finder = CycleFinder::new(runtime.walk(), &runtime.state.ground, left, self.is_blind);
        self.looks_at_self = runtime.looks_at_self;
        self.ticket += 1;
        registers.set(counted.ticket, self.ticket);
    }

    /// Skips what it can, and says whether the loop has another round.
    pub fn after_round(
        &mut self,
        counted: SkippingLoop,
        registers: &mut Registers,
        runtime: &mut Runtime,
        at: Span,
    ) -> Fallible<bool> {
        let mut left = registers.word(counted.left) as u64;
        if left > 0 && registers.word(counted.ticket) != self.ticket {
            self.restart(counted, left, registers, runtime);
        } else if left > 0 {
            if runtime.looks_at_self != self.looks_at_self {
                self.finder.rule_out_drift();
            }
            let (walk, ground) = runtime.afoot();
            let skipped = self.finder.skip(walk, ground, left);
            let rest = skipped.map_err(|_| problem::too_many_steps(at))?;
            runtime.short_cuts.skipped += u64::from(rest < left);
            left = rest;
        }
        registers.set(counted.counter, 1);
        registers.set(counted.left, left.saturating_sub(1) as i64);
        Ok(left > 0)
    }
}
