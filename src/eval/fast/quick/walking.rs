//! What ops do with the current walker.

use super::{Core, Register};
use crate::eval::fast::skipping::LONG_MOVE;
use crate::value::{Cell, Scalar};
use crate::walker::{Pose, Walk, Watch};
use crate::world::{Crossing, Side};

impl<const THOROUGH: bool> Core<'_, THOROUGH> {
    #[inline(always)]
    pub(super) fn pose(&self) -> Pose {
        self.runtime.walk().pose
    }

    #[inline(always)]
    pub(super) fn here(&self) -> Cell {
        self.runtime.cell(self.pose().cell)
    }

    /// Nothing in a search, where the facts of a walk cannot be read.
    #[inline(always)]
    pub(super) fn whole_walk(&self) -> Option<&Walk> {
        (!self.runtime.is_searching()).then(|| self.runtime.walk())
    }

    #[inline(always)]
    fn unwatched(&self, watch: Watch) -> Option<()> {
        (!self.runtime.walk().watch.intersects(watch)).then_some(())
    }

    #[inline(always)]
    fn only_watched_by(&self, watch: Watch) -> Option<()> {
        self.unwatched(Watch::all() - watch)
    }

    /// The side so many turns to the right, if they go round once at most.
    #[inline(always)]
    pub(super) fn beside(&self, turns: i64) -> Option<Side> {
        let pose = self.pose();
        (turns.unsigned_abs() <= pose.sides.into()).then(|| pose.beside(turns))
    }

    #[inline(always)]
    pub(super) fn face(&mut self, side: Side) -> Option<()> {
        self.unwatched(Watch::ENDED | Watch::TRACE)?;
        if !THOROUGH {
            self.unwatched(Watch::HISTORY)?;
        }
        self.spend(1)?;
        if THOROUGH {
            self.runtime.walk_mut().face(side);
        } else {
            self.runtime.walk_mut().pose.side = side;
        }
        Some(())
    }

    #[inline(always)]
    pub(super) fn steer(&mut self, to_the_right: bool) -> Option<()> {
        self.face(self.pose().next_side(to_the_right))
    }

    #[inline(always)]
    pub(super) fn face_towards(&mut self, direction: Register) -> Option<()> {
        let geometry = &self.ground().geometry;
        self.face(geometry.even_side_towards(self.point(direction)?)?)?;
        self.consume(direction)
    }

    #[inline(always)]
    pub(super) fn reflect(&mut self, mirror: Register) -> Option<()> {
        let is_upright = self.ground().geometry.has_upright_squares();
        let side = match self.scalar(mirror)? {
            Scalar::Text(b"/") if is_upright => self.pose().side.0 ^ 1,
            Scalar::Text(b"\\") if is_upright => 3 - self.pose().side.0,
            _ => return None,
        };
        self.face(Side(side))?;
        self.consume(mirror)
    }

    /// A step into an open cell.
    #[inline(always)]
    pub(super) fn forward(&mut self) -> Option<Cell> {
        if !THOROUGH {
            return self.step_straight(self.pose().side, Watch::empty());
        }
        self.only_watched_by(Watch::VISITS | Watch::HISTORY)?;
        let to = self.open_step(self.pose())?;
        self.spend(1)?;
        let state = &mut self.runtime.state;
        state.walkers.current.walk.go_forward(&state.ground, to);
        Some(self.here())
    }

    #[inline(always)]
    pub(super) fn back(&mut self) -> Option<Cell> {
        self.step_straight(self.pose().flipped().side, Watch::empty())
    }

    /// A step that changes only the cell. The caller sees to what may `watch` it.
    #[inline(always)]
    fn step_straight(&mut self, side: Side, watch: Watch) -> Option<Cell> {
        self.only_watched_by(watch)?;
        let ground = self.ground();
        let to = ground.geometry.straight_step(self.pose().cell, side)?;
        if ground.is_wall(to) {
            return None;
        }
        self.spend(1)?;
        let walk = self.runtime.walk_mut();
        walk.pose.cell = to;
        walk.steps += 1;
        Some(self.runtime.cell(to))
    }

    /// A step into an open cell, which only rules watch. The caller must run them.
    #[inline(always)]
    pub(super) fn step_under_rule(&mut self) -> Option<Cell> {
        if !THOROUGH {
            return self.step_straight(self.pose().side, Watch::RULES);
        }
        self.only_watched_by(Watch::RULES)?;
        let to = self.open_step(self.pose())?;
        self.spend(1)?;
        let walk = self.runtime.walk_mut();
        walk.pose = to;
        walk.steps += 1;
        Some(self.here())
    }

    #[inline(always)]
    pub(super) fn leap(&mut self, cell: i64) -> Option<Cell> {
        self.only_watched_by(Watch::VISITS | Watch::HISTORY)?;
        let to = self.id(cell)?;
        if self.ground().is_wall(to) {
            return None;
        }
        self.spend(1)?;
        let state = &mut self.runtime.state;
        state.walkers.current.walk.jump(&state.ground, Ok(to));
        Some(Cell(cell))
    }

    #[inline(always)]
    fn open_step(&mut self, from: Pose) -> Option<Pose> {
        let ground = &mut self.runtime.state.ground;
        ground.step(from).ok().filter(|to| !ground.is_wall(to.cell))
    }

    /// A few steps, all into open cells.
    #[inline(always)]
    pub(super) fn travel(&mut self, steps: i64) -> Option<Cell> {
        self.unwatched(Watch::all())?;
        let count = u64::try_from(steps).ok().filter(|&all| all < LONG_MOVE)?;
        let to = (0..count).try_fold(self.pose(), |from, _| self.open_step(from))?;
        self.spend(steps)?;
        let walk = self.runtime.walk_mut();
        walk.pose = to;
        walk.steps += count;
        Some(self.here())
    }

    /// A step of a search that bumps.
    #[inline(always)]
    pub(super) fn drop_move(&mut self) -> Option<()> {
        (THOROUGH && self.runtime.is_searching()).then_some(())?;
        let (from, ground) = (self.pose(), &mut self.runtime.state.ground);
        match ground.step(from) {
            Ok(to) if ground.is_wall(to.cell) => {}
            Err(Crossing::Wall) => {}
            _ => return None,
        }
        self.spend(1)?;
        self.runtime.walk_mut().end();
        Some(())
    }

    #[inline(always)]
    pub(super) fn pay(&mut self, amount: i64) -> Option<()> {
        (amount >= 0).then_some(())?;
        self.runtime.state.walkers.current.pay(amount)
    }

    /// `carried` is the only variable that the search carries. Its value must have come before.
    #[inline(always)]
    pub(super) fn offer(&mut self, carried: Option<Register>) -> Option<()> {
        let mut number = 0;
        if let Some(variable) = carried {
            let searching = self.runtime.state.walkers.current.searching.as_ref()?;
            number = searching
                .carried
                .as_ref()?
                .number_of_scalar(self.scalar(variable)?)?;
        }
        self.runtime.state.walkers.current.offer(number)
    }

    #[inline(always)]
    pub(super) fn end_move(&mut self, carried: Option<Register>) -> Option<Cell> {
        self.offer(carried)?;
        self.runtime.state.walkers.current.take_back();
        Some(self.here())
    }
}
