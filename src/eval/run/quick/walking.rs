//! What ops do with walkers.

use super::core::{Core, Next};
use crate::check::builtins::Fact;
use crate::eval::builtins::facts;
use crate::eval::code::Operand;
use crate::value::{Cell, Value, Walker};
use crate::walker::{Pose, Watch, Way};
use crate::world::{Crossing, Side};

/// What a step sees to itself, or need not.
const KEPT_BY_STEP: Watch = Watch::VISITS.union(Watch::HISTORY).union(Watch::CHANGES);

impl Core<'_> {
    #[inline]
    pub fn pose(&self) -> Pose {
        self.runtime.walk().pose
    }

    #[inline]
    pub fn unwatched(&self, watch: Watch) -> Option<()> {
        (!self.runtime.walk().watch.intersects(watch)).then_some(())
    }

    /// Whether a step needs no more than it sees to itself.
    #[inline]
    fn may_enter(&self) -> Option<()> {
        let in_a_rule = || {
            self.unwatched(!(KEPT_BY_STEP | Watch::RULES))
                .filter(|()| self.runtime.rules_off)
        };
        self.unwatched(!KEPT_BY_STEP).or_else(in_a_rule)
    }

    #[inline]
    pub fn fact(&self, fact: Fact) -> Option<i64> {
        let state = &self.runtime.state;
        facts::word(&state.walkers.current, fact, state.epoch)
    }

    /// Nothing if it is stale.
    #[inline]
    fn walker(&self, operand: Operand) -> Option<&Walker> {
        match self.boxed(operand)? {
            Value::Walker(walker) if walker.epoch == self.runtime.state.epoch => Some(walker),
            _ => None,
        }
    }

    #[inline]
    pub fn walker_fact(&mut self, owner: Operand, fact: Fact) -> Option<i64> {
        let state = &self.runtime.state;
        let traveller = state.walkers.get(*self.walker(owner)?.slot);
        let word = facts::word(traveller, fact, state.epoch)?;
        self.registers.consume(owner);
        Some(word)
    }

    #[inline]
    pub fn enter_walker(&mut self) -> Option<Cell> {
        let walker = self.walker(Operand::Value(self.op.other))?.clone();
        self.runtime.state.walkers.enter(walker);
        self.finish_with_other();
        Some(self.runtime.here())
    }

    /// A turn that nothing watches.
    #[inline]
    pub fn face_at_once(&mut self, side: Side) -> Option<()> {
        self.unwatched(Watch::ENDED | Watch::TRACE | Watch::HISTORY)?;
        self.spend()?;
        self.runtime.walk_mut().face(side);
        Some(())
    }

    #[inline]
    pub fn face(&mut self, side: Side) -> Option<()> {
        self.unwatched(Watch::ENDED | Watch::TRACE)?;
        (side.0 < self.pose().sides).then_some(())?;
        self.spend()?;
        self.runtime.walk_mut().face(side);
        Some(())
    }

    /// A count that goes round more than once may need a warning.
    #[inline]
    pub fn turn(&mut self, leftwards: bool) -> Option<()> {
        let turns = self.b();
        (turns.unsigned_abs() <= self.pose().sides.into()).then_some(())?;
        self.face(self.pose().beside(if leftwards { -turns } else { turns }))
    }

    #[inline]
    pub fn steer(&mut self, to_the_right: bool) -> Option<Next> {
        self.face_at_once(self.pose().next_side(to_the_right))?;
        self.goto_if(true)
    }

    #[inline]
    pub fn face_towards(&mut self, direction: Operand) -> Option<()> {
        let point = self.point(direction)?;
        self.face(self.ground().geometry.even_side_towards(point)?)?;
        self.registers.consume(direction);
        Some(())
    }

    /// A step that nothing watches, and that changes only the cell.
    #[inline]
    pub fn step_straight(&mut self, side: Side) -> Option<Cell> {
        self.unwatched(Watch::all())?;
        let from = self.pose().cell;
        let cell = self.ground().geometry.straight_step(from, side)?;
        if self.ground().is_wall(cell) {
            return None;
        }
        self.spend()?;
        let walk = self.runtime.walk_mut();
        walk.move_to(Pose { cell, ..walk.pose }, 1);
        Some(self.runtime.cell(cell))
    }

    /// A jump into an open cell.
    #[inline]
    pub fn jump(&mut self, cell: i64) -> Option<Cell> {
        self.may_enter()?;
        let id = self.id(cell).filter(|&id| !self.ground().is_wall(id))?;
        self.spend()?;
        let (walk, ground) = self.runtime.afoot();
        walk.jump(ground, Ok(id));
        Some(Cell(cell))
    }

    /// A step into an open cell. In a `move`, whose end is the target, also one that bumps.
    #[inline]
    pub fn forward(&mut self) -> Option<Next> {
        self.may_enter()?;
        let (from, ground) = (self.pose(), &mut self.runtime.state.ground);
        match ground.step(from) {
            Ok(to) if !ground.is_wall(to.cell) => {
                self.spend()?;
                let (walk, ground) = self.runtime.afoot();
                walk.enter(ground, Way::Forward, to);
                Some(Next::Gives(self.runtime.here().0))
            }
            Ok(_) | Err(Crossing::Wall) if self.op.target != 0 && self.runtime.is_searching() => {
                self.spend()?;
                self.runtime.walk_mut().end();
                self.goto_if(true)
            }
            _ => None,
        }
    }

    /// What the search carries must be found at once, unless the move was dropped.
    #[inline]
    pub fn end_move(&mut self, carried: &[Operand]) -> Option<Cell> {
        let mut number = 0;
        if !carried.is_empty() && !self.runtime.walk().has_ended() {
            let state = &self.runtime.state;
            let known = state.walkers.current.searching.as_ref()?.carried.as_ref()?;
            number = known.known_number(carried, &self.registers, state.epoch)?;
        }
        let traveller = &mut self.runtime.state.walkers.current;
        traveller.offer(number)?;
        traveller.take_back();
        Some(self.runtime.here())
    }
}
