//! A `for` that goes along a ray, which it keeps in registers.

use super::state::Vm;
use crate::eval::builtins::rays;
use crate::eval::code::{Operand, RayAhead};
use crate::report::diagnostic::Fallible;
use crate::report::source::Span;
use crate::value::{Cell, Context};
use crate::walker::Ray;

impl Vm<'_> {
    pub(super) fn cast(
        &mut self,
        ahead: RayAhead,
        from: Operand,
        way: Operand,
        at: Span,
    ) -> Fallible {
        let (from, way) = (self.registers.number(from), self.registers.take(way));
        let ray = rays::cast(self.runtime, Cell(from), &way, at)?;
        self.registers.clear(ahead.passed);
        self.keep_ray(ahead, ray);
        Ok(())
    }

    pub(super) fn next_on_ray(&mut self, ahead: RayAhead, at: Span) -> Fallible<Option<Cell>> {
        let Some(cell) = self
            .runtime
            .cell_id(Cell(self.registers.word(ahead.cell)), at)?
        else {
            return Ok(None);
        };
        let ray = Ray::of_word(self.registers.word(ahead.course), cell);
        let ray = rays::advance(self.runtime, ray, self.registers.slot_mut(ahead.passed), at)?;
        Ok(self.keep_ray(ahead, ray))
    }

    /// Gives the cell that it has come to.
    fn keep_ray(&mut self, ahead: RayAhead, ray: Option<Ray>) -> Option<Cell> {
        let cell = ray.map(|ray| self.runtime.cell(ray.cell));
        self.registers.set(ahead.cell, cell.unwrap_or(Cell::VOID).0);
        self.registers.set(ahead.course, ray.map_or(0, Ray::word));
        cell
    }
}
