//! When a counted loop is watched for a cycle. Watching has a small share of the loop's work to spend,
//! so a loop with short rounds is watched in ever longer spells, and rests between them.

use super::cycle::{CycleFinder, Finding};
use super::machine::Machine;
use crate::check::Effects;
use crate::eval::code::{SkippingLoop, Word};
use crate::eval::runtime::{DEFAULT_MAX_WORK, Footprint, Milestone};
use crate::report::diagnostic::Fallible;
use crate::report::source::Span;

/// For so many units of the loop's work, the watch may take one.
const SHARE: u64 = 32;
/// What it may take besides, once for each loop: about a millisecond.
const FREE: u64 = 1 << 18;
/// The work that the watch takes to look at a round, and only to glance at it.
const LOOK: u64 = 64;
const GLANCE: u64 = 2;
/// A round that is glanced at cannot be taken from a table of reflexes.
const GLANCE_AT_AN_ANT: u64 = 12;

/// The accounts of the watch on one loop, over all its runs. They count the loop's own work.
pub(super) struct Skipper {
    finder: CycleFinder,
    ticket: i64,
    credit: i128,
    /// Credit that was given for rounds yet to run.
    advance: u64,
    /// A spell begins with so much.
    spell: i128,
    is_resting: bool,
    work_a_round: u64,
    /// The rounds that it is known to have run, and those of its last rest, which may go on in later runs.
    rounds: u64,
    rest: u64,
    /// The work that had been spent at the last look.
    spent: u64,
}

/// How the loop goes on.
enum Plan {
    Rest(u64),
    Glance(u64, Word, i64),
}

fn price(work: u64) -> i128 {
    i128::from(work) * i128::from(SHARE)
}

impl Default for Skipper {
    fn default() -> Skipper {
        Skipper {
            finder: CycleFinder::default(),
            ticket: 1,
            credit: price(FREE),
            advance: 0,
            spell: price(FREE),
            is_resting: false,
            work_a_round: 1,
            rounds: 0,
            rest: 0,
            spent: 0,
        }
    }
}

impl Skipper {
    fn glance(&self) -> i128 {
        let is_ant = self
            .finder
            .footprint
            .effects
            .contains(Effects::MOVE | Effects::WRITE);
        price(if is_ant { GLANCE_AT_AN_ANT } else { GLANCE })
    }

    fn earn(&mut self, rounds: u64, work: u64) {
        self.rounds = self.rounds.saturating_add(rounds);
        self.credit += i128::from(work.saturating_sub(self.advance));
        self.advance = self.advance.saturating_sub(work);
    }

    /// Begins to watch a run, after so many `rested` rounds. It is sure to do the work of the `advance`.
    fn begin(&mut self, finder: CycleFinder, rested: u64, advance: u64) {
        self.earn(rested, rested.saturating_mul(self.work_a_round));
        let earned = self.credit - i128::from(self.advance);
        self.credit = earned.clamp(self.credit.min(0), self.spell) + i128::from(advance);
        (self.finder, self.advance) = (finder, advance);
        self.ticket += 1;
    }

    /// The rounds up to these that are `left` have been run, with so much `work`.
    fn catch_up(&mut self, left: u64, work: u64, unused_glances: i64) {
        let rounds = self.finder.left - left;
        self.work_a_round = work.checked_div(rounds).unwrap_or(self.work_a_round).max(1);
        self.earn(rounds, work);
        self.credit += i128::from(unused_glances) * self.glance();
        self.finder.left = left;
    }

    /// Until it can afford a spell that begins with a milestone of this price.
    fn rest(&mut self, milestone: i128) -> Plan {
        if !std::mem::replace(&mut self.is_resting, true) {
            self.spell *= 2;
        }
        self.spell = self.spell.max(2 * milestone);
        let lacking = self.spell + price(2 * LOOK) - self.credit + i128::from(self.advance);
        let rounds = lacking / i128::from(self.work_a_round);
        // Later rounds may take more work than those so far.
        Plan::Rest(rounds.clamp(1, i128::from(self.rounds) + 1) as u64)
    }

    fn plan(&mut self, machine: &mut Machine, number: u32, at: Span) -> Fallible<Plan> {
        self.credit -= price(LOOK);
        if let Some(mut milestone) = machine.runtime.caches.milestones.take(number) {
            let most = (self.credit / i128::from(SHARE)).clamp(0, u64::MAX.into()) as u64;
            let finding = self.finder.look(machine, &mut milestone, most, at)?;
            self.credit -= price(std::mem::take(&mut self.finder.work));
            match finding {
                Finding::Cycle(skipped) => {
                    self.reward(skipped);
                    return Ok(Plan::Rest(self.finder.left));
                }
                Finding::Drift(skipped) => self.reward(skipped),
                Finding::Nothing(_) if self.credit < 0 => return Ok(self.rest(0)),
                Finding::Nothing(_) if self.finder.patience(1) == 0 => {}
                Finding::Nothing(witness) => {
                    machine.runtime.caches.milestones.keep(number, milestone);
                    return Ok(self.glances(witness));
                }
            }
        }
        let bytes = Milestone::size(&self.finder.footprint, &machine.registers, machine.runtime);
        let copy = price(LOOK + Milestone::work_to_copy(bytes));
        if self.credit < copy || self.is_resting && self.credit < self.spell {
            return Ok(self.rest(copy));
        }
        self.credit -= copy;
        // The copy must not be what takes the run past its limit.
        if bytes > FREE as usize && machine.runtime.room().is_none_or(|room| room / 2 < bytes) {
            return Ok(self.rest(copy));
        }
        self.is_resting = false;
        let milestone = self.finder.set_milestone(machine);
        machine.runtime.caches.milestones.keep(number, milestone);
        Ok(self.glances(None))
    }

    /// What was saved pays for watching the next run. Moves take longer than their work says.
    fn reward(&mut self, skipped: u64) {
        let only_moves = Effects::OF_A_POSE.contains(self.finder.footprint.effects);
        let worth = if only_moves { LOOK } else { 0 } + self.work_a_round;
        let saved = price(skipped.saturating_mul(worth));
        self.credit = self.credit.max((self.credit + saved).min(price(FREE)));
    }

    fn glances(&mut self, witness: Option<(Word, i64)>) -> Plan {
        let Some((word, expected)) = witness else {
            return Plan::Glance(0, Word::HERE, 0);
        };
        let most = self
            .finder
            .left
            .min(self.finder.patience(1))
            .saturating_sub(1);
        let glances = (self.credit / self.glance()).clamp(0, most.into());
        self.credit -= glances * self.glance();
        Plan::Glance(glances as u64, word, expected)
    }
}

impl Machine<'_> {
    /// Nothing if a round may differ from another that began in the same state.
    fn footprint(&self, counted: &SkippingLoop) -> Option<Footprint> {
        let summary = &self.code.summaries[counted.body.0 as usize];
        let (own, world) = (
            self.program.effects(summary),
            self.runtime.state.selection.effects.get(),
        );
        let (effects, afoot) = (world.set_off_by(own), world.without_falls().set_off_by(own));
        if afoot.intersects(Effects::UNREPEATABLE) {
            return None;
        }
        let mut variables = self.code.loops[counted.number as usize].to_vec();
        let runs_code = !summary.calls.is_empty() || own.intersects(Effects::MOVE | Effects::BEGIN);
        if runs_code && effects.contains(Effects::ASSIGN) {
            variables.extend(&self.code.volatile);
        }
        let is_blind = (Effects::BLIND | Effects::ASSIGN).contains(afoot);
        Some(Footprint {
            effects,
            is_blind,
            variables,
        })
    }

    /// Says whether the rounds that are `left` can be watched.
    fn begin_watch(&mut self, counted: &SkippingLoop, left: u64) -> bool {
        let Some(footprint) = self.footprint(counted) else {
            return false;
        };
        let may_leave = self.code.summaries[counted.body.0 as usize].may_leave;
        let advance = sure_work(footprint.effects, may_leave, left);
        let skipper = &mut self.control.skippers[counted.number as usize];
        // Earlier runs may have had fewer rounds than they took off the rest.
        let of_this_run = self.registers.word(counted.rest) as u64;
        let rested = if may_leave { of_this_run } else { skipper.rest };
        skipper.begin(CycleFinder::new(footprint, left), rested, advance);
        skipper.spent = self.runtime.budget.spent();
        self.registers.set(counted.ticket, skipper.ticket);
        self.registers.set(counted.glances, 0);
        self.runtime.caches.milestones.take(counted.number);
        true
    }

    /// Skips what it can of the rounds that are `left`, and says how the loop goes on, and with how many.
    fn watch(&mut self, counted: &SkippingLoop, left: u64, at: Span) -> Fallible<(Plan, u64)> {
        let number = counted.number as usize;
        let is_begun = self.registers.word(counted.ticket) == self.control.skippers[number].ticket;
        if !is_begun && !self.begin_watch(counted, left) {
            return Ok((Plan::Rest(left), left));
        }
        let mut skipper = std::mem::take(&mut self.control.skippers[number]);
        let spent = self.runtime.budget.spent();
        skipper.catch_up(
            left,
            spent - skipper.spent,
            self.registers.word(counted.glances),
        );
        let plan = skipper.plan(self, counted.number, at);
        skipper.spent = spent;
        skipper.rest = if let Ok(Plan::Rest(rounds)) = plan {
            rounds
        } else {
            0
        };
        let left = skipper.finder.left;
        self.control.skippers[number] = skipper;
        Ok((plan?, left))
    }

    /// Deals the counter more rounds once it has run out, and takes the first if there is one.
    pub(super) fn skip(&mut self, counted: &SkippingLoop, at: Span) -> Fallible<bool> {
        let left = self.registers.word(counted.left) as u64;
        if left == 0 {
            return Ok(false);
        }
        let (plan, left) = self.watch(counted, left, at)?;
        let (rounds, rest, glances) = match plan {
            Plan::Rest(rounds) => (rounds, rounds.checked_sub(left).unwrap_or(rounds), 0),
            Plan::Glance(glances, witness, expected) => {
                self.registers.set(counted.witness, witness.0.into());
                self.registers.set(counted.expected, expected);
                (1, 0, glances)
            }
        };
        self.registers.set(counted.counter, rounds.min(left) as i64);
        self.registers
            .set(counted.left, left.saturating_sub(rounds) as i64);
        self.registers.set(counted.rest, rest as i64);
        self.registers.set(counted.glances, glances as i64);
        Ok(self.registers.next_round(counted.counter))
    }
}

/// The work that so many `rounds` are sure to take, unless they are skipped. A loop that only moves and
/// turns is so likely to be skipped that it is trusted with all of them.
fn sure_work(effects: Effects, may_leave: bool, rounds: u64) -> u64 {
    if Effects::OF_A_POSE.contains(effects) {
        rounds
    } else if may_leave || effects.intersects(Effects::WALKING) {
        0
    } else {
        rounds.min(DEFAULT_MAX_WORK)
    }
}
