//! Moves and turns the current walker, and runs the rules after each step.

use super::Vm;
use super::unwinding::{EarlyExit, Flow};
use crate::check::{self, Effects, is_degrees};
use crate::eval::builtins::cells;
use crate::eval::code::Spanned;
use crate::eval::problem;
use crate::eval::runtime::Action;
use crate::report::source::Span;
use crate::syntax::ast::{Event, Motion};
use crate::value::{Cell, Environment, Value};
use crate::walker::{HistoryEvent, Pose, StepKind, StepOutcome, Tracking};
use crate::world::{Crossing, Side};

/// A shorter move is faster to walk than to check for a cycle. The threshold is higher if the walk
/// records its cells.
const MIN_SKIPPED_STEPS: u64 = 128;
const MIN_SKIPPED_TRACKED_STEPS: u64 = 1 << 16;

impl Vm<'_> {
    pub(super) fn pose(&self) -> Pose {
        self.runtime.walk().pose
    }

    pub(super) fn untracked(&self, watch: Tracking) -> Option<()> {
        (!self.runtime.walk().tracking.intersects(watch)).then_some(())
    }

    /// The fast path for a turn that nothing tracks.
    pub(super) fn face_fast(&mut self, side: Side) -> Option<()> {
        self.untracked(Tracking::ENDED | Tracking::TRACE | Tracking::HISTORY)?;
        (side.0 < self.pose().sides).then_some(())?;
        self.runtime.budget.try_spend(1)?;
        self.runtime.walk_mut().pose.side = side;
        Some(())
    }

    /// The fast path for a step that nothing tracks, and that changes only the cell.
    #[inline(always)]
    pub(super) fn forward_fast(&mut self) -> Option<()> {
        self.untracked(Tracking::all())?;
        let (pose, map) = (self.pose(), self.map());
        let cell = map.geometry.straight_step(pose.cell, pose.side)?;
        (!map.is_wall(cell)).then_some(())?;
        self.runtime.budget.try_spend(1)?;
        self.runtime.walk_mut().step_straight_to(cell);
        Some(())
    }

    #[inline(always)]
    pub(super) fn travel_one(&mut self, at: Span) -> Flow {
        self.check_walking()?;
        self.step(StepKind::Forward, at).map(drop)
    }

    pub(super) fn begin_walk(&mut self, pose: Pose, at: Span) -> Flow {
        self.runtime.restart_walk(pose);
        self.arrive_at_start(at)
    }

    pub(super) fn arrive_at_start(&mut self, at: Span) -> Flow {
        self.stand_at_start(at)?;
        self.run_rule(Event::Enter, at)
    }

    /// Records the start cell, without running `on enter`.
    pub(super) fn stand_at_start(&mut self, at: Span) -> Flow {
        let (walk, map) = self.runtime.walk_and_map();
        walk.arrive(map);
        self.charge_for_label(at)?;
        self.trace(Action::Start, at)
    }

    pub(super) fn check_walking(&self) -> Flow {
        if self.runtime.walk().has_ended() {
            return Err(EarlyExit::Ended);
        }
        Ok(())
    }

    pub(super) fn face(&mut self, side: Side, action: Action, at: Span) -> Flow {
        self.check_walking()?;
        self.runtime.walk_mut().face(side);
        self.trace(action, at)?;
        Ok(self.runtime.charge(1, at)?)
    }

    pub(super) fn face_towards(&mut self, direction: Value, written: Span, at: Span) -> Flow {
        self.check_walking()?;
        let cell = self.pose().cell;
        let side = cells::direction(self.runtime, &direction, cell, written)?;
        self.face(side, Action::Face, at)
    }

    /// Turns right, or left if `turns` is negative.
    pub(super) fn turn(&mut self, turns: i64, at: Span) -> Flow {
        let action = match turns {
            ..0 => Action::Left,
            _ => Action::Right,
        };
        self.face(self.pose().beside(turns), action, at)
    }

    /// Turns, and warns once if the count at `written` looks like an angle in degrees.
    pub(super) fn turn_counted(
        &mut self,
        turns: i64,
        motion: Motion,
        written: Option<Span>,
        at: Span,
    ) -> Flow {
        let sides = self.pose().sides;
        if let Some(count) = written
            && turns.unsigned_abs() > sides.into()
            && self.state.large_turns.insert(count)
            && is_degrees(turns)
        {
            let warning = check::problem::degrees(count, turns.abs());
            self.runtime.warn(warning)?;
        }
        // Take the remainder first, because `i64::MIN` cannot be negated.
        match motion {
            Motion::Left => self.turn(-(turns % i64::from(sides)), at),
            _ => self.turn(turns, at),
        }
    }

    /// Takes `steps` steps, stopping at a bump or the end of the walk.
    pub(super) fn travel(&mut self, backwards: bool, steps: u64, at: Span) -> Flow {
        self.check_walking()?;
        let kind = if backwards {
            StepKind::Back
        } else {
            StepKind::Forward
        };
        if steps >= MIN_SKIPPED_STEPS && self.may_skip(steps) {
            return self.travel_far(kind, steps, at);
        }
        self.take_steps(kind, steps, at).map(drop)
    }

    /// Takes the steps one by one. Returns false if a bump or the end of the walk stopped the move.
    pub(super) fn take_steps(
        &mut self,
        kind: StepKind,
        mut remaining: u64,
        at: Span,
    ) -> Flow<bool> {
        while remaining > 0 {
            if kind == StepKind::Forward {
                let max = remaining.min(self.runtime.budget.remaining_fuel().max(0) as u64);
                let (walk, map) = self.runtime.walk_and_map();
                let taken = walk.advance(map, max);
                self.runtime.budget.spend(taken);
                remaining -= taken;
                if remaining > 1 && self.runtime.walk().tracking == Tracking::RULES {
                    self.steps_under_rule(&mut remaining, at)?;
                    if self.runtime.walk().has_ended() {
                        return Ok(false);
                    }
                }
            }
            if remaining > 0 && !self.step(kind, at)? {
                return Ok(false);
            }
            remaining = remaining.saturating_sub(1);
        }
        Ok(true)
    }

    /// The fast path for steps with an `on enter` rule: takes some of the `remaining` steps, and
    /// runs the rule after each in a single frame.
    fn steps_under_rule(&mut self, remaining: &mut u64, at: Span) -> Flow {
        let rule = self.runtime.state.selection.rule(Event::Enter);
        let applies = rule.is_some_and(|rule| rule.captured.is_empty()) && !self.runtime.rules_off;
        if !applies
            || !self.runtime.options.optimise
            || self.step_before_rule(remaining, 1).is_none()
        {
            return Ok(());
        }
        self.runtime.optimisations.steps_under_rule += 1;
        // The step and the call of the rule are one unit of work each.
        self.run_rule_while(Event::Enter, at, |vm| {
            vm.step_before_rule(remaining, 2).is_some()
        })
    }

    #[inline(always)]
    fn step_before_rule(&mut self, remaining: &mut u64, work: u32) -> Option<()> {
        (*remaining > 0 && self.runtime.walk().tracking == Tracking::RULES).then_some(())?;
        let to = self.map().cached_open_step(self.pose())?;
        self.runtime.budget.try_spend(work)?;
        self.runtime.walk_mut().move_to(to, 1);
        *remaining -= 1;
        Some(())
    }

    /// Whether a move of this many steps is worth checking for a cycle.
    fn may_skip(&self, steps: u64) -> bool {
        let watch = self.runtime.walk().tracking;
        let is_worth_it = Tracking::OBSERVED.contains(watch) || steps >= MIN_SKIPPED_TRACKED_STEPS;
        self.runtime.options.optimise && is_worth_it && !watch.contains(Tracking::RULES)
    }

    /// Takes one step. Returns false if a bump or the end of the walk stops the move.
    #[inline(always)]
    pub(super) fn step(&mut self, kind: StepKind, at: Span) -> Flow<bool> {
        self.runtime.charge(1, at)?;
        let (walk, map) = self.runtime.walk_and_map();
        let step = walk.step(map, kind);
        self.after_step(step, Action::Step(kind), at)
    }

    pub(super) fn jump(&mut self, Spanned(target, written): Spanned, at: Span) -> Flow {
        let target = self.registers.take(&target);
        self.check_walking()?;
        let to = match &target {
            Value::Cell(Cell::WALLED) => Err(Crossing::Wall),
            Value::Cell(cell) => self.runtime.cell_id(*cell, written)?.ok_or(Crossing::Void),
            label => {
                let label = self.runtime.context(written).label(label)?;
                Ok(cells::unique_cell_with_label(
                    self.runtime,
                    &label,
                    written,
                )?)
            }
        };
        self.runtime.charge(1, at)?;
        let (walk, map) = self.runtime.walk_and_map();
        let step = walk.jump(map, to);
        self.after_step(step, Action::Step(StepKind::Jump), at)
            .map(drop)
    }

    /// Runs the rules for the outcome of a step. Returns false if the move must stop.
    #[inline(always)]
    fn after_step(&mut self, step: StepOutcome, action: Action, at: Span) -> Flow<bool> {
        let StepOutcome::Entered { again } = step else {
            return self.bump_or_fall(step, at).map(|()| false);
        };
        self.charge_for_label(at)?;
        let watch = self.runtime.walk().tracking;
        if !watch.intersects(Tracking::TRACE | Tracking::RULES) {
            return Ok(true);
        }
        self.trace(action, at)?;
        self.run_rule(Event::Enter, at)?;
        if again {
            self.run_rule(Event::Revisit, at)?;
        }
        Ok(!self.runtime.walk().has_ended())
    }

    /// Charges for a label that was added to the trail, since it can have any length.
    pub(super) fn charge_for_label(&mut self, at: Span) -> Flow {
        let (walk, map) = (self.runtime.walk(), &self.runtime.state.map);
        let letter = || map.label_id(walk.pose.cell)?.ascii_char();
        if !walk.tracking.contains(Tracking::LABELS) || letter().is_some() {
            return Ok(());
        }
        let length = map.label(walk.pose.cell).len();
        Ok(self.runtime.context(at).reserve(length)?)
    }

    #[inline(never)]
    fn bump_or_fall(&mut self, step: StepOutcome, at: Span) -> Flow {
        if step == StepOutcome::Overflowed {
            return Err(problem::coordinate_overflow(at).into());
        }
        cells::check_not_walled_in(self.runtime, self.pose().cell, at)?;
        if self.runtime.is_searching() {
            self.runtime.walk_mut().end();
            return Err(EarlyExit::Ended);
        }
        if step == StepOutcome::Bumped {
            self.trace(Action::Bump, at)?;
            return self.run_rule(Event::Bump, at);
        }
        self.trace(Action::Fall, at)?;
        if self.runtime.state.selection.rule(Event::Fall).is_none() && !self.runtime.rules_off {
            self.runtime.walk_mut().note("!");
        }
        // Cycle detection assumes that no walker falls, so tell it about a fall that matters.
        let rules = self.runtime.state.selection.effects.get().rules;
        self.runtime.visible_effects += u64::from(rules.intersects(Effects::UNREPEATABLE));
        self.run_rule(Event::Fall, at)
    }

    fn run_rule(&mut self, event: Event, at: Span) -> Flow {
        if self.runtime.rules_off || self.runtime.state.selection.rule(event).is_none() {
            return Ok(());
        }
        self.run_rule_while(event, at, |_| false)
    }

    #[inline(never)]
    fn run_rule_while(
        &mut self,
        event: Event,
        at: Span,
        repeats: impl FnMut(&mut Self) -> bool,
    ) -> Flow {
        let selection = self.runtime.state.selection.clone();
        self.runtime.rules_off = true;
        self.runtime.walk_mut().record(HistoryEvent::Begin(None));
        let rule = selection.rule(event);
        let flow = rule.map_or(Ok(()), |rule| self.run_handler(rule, None, at, repeats));
        self.runtime.walk_mut().record(HistoryEvent::End);
        self.runtime.rules_off = false;
        flow
    }

    pub(super) fn stop(&mut self, at: Span) -> Flow {
        self.runtime.walk_mut().end();
        self.trace(Action::Stop, at)?;
        Err(EarlyExit::Ended)
    }

    pub(super) fn trace(&mut self, action: Action, at: Span) -> Flow {
        if self.runtime.walk().tracking.contains(Tracking::TRACE) {
            self.report(action, at)?;
        }
        Ok(())
    }
}
