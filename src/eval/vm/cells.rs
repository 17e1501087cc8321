//! Implements the opcodes for the fields of cells.

use super::Vm;
use crate::check::fields::{CellProperty, Field};
use crate::eval::builtins::{cells, facts, fields};
use crate::eval::code::Operand;
use crate::eval::runtime::Action;
use crate::report::diagnostic::Fallible;
use crate::report::source::Span;
use crate::value::{Cell, Value, numerals};
use crate::walker::{MapState, Pose, Tracking};
use crate::world::{CellId, Label, Side};

impl Vm<'_> {
    pub(super) fn map(&self) -> &MapState {
        &self.runtime.state.map
    }

    /// The cell's id, or `None` if it is nowhere or stale.
    pub(super) fn id(&self, cell: Cell) -> Option<CellId> {
        cell.id(self.runtime.state.epoch)
    }

    /// Reads a field of a cell or of a walker.
    #[inline(always)]
    pub(super) fn field(&mut self, owner: &Operand, field: &Field, at: Span) -> Fallible<Value> {
        let state = &self.runtime.state;
        match (&*self.registers.peek(owner), field.of_cell, field.of_walker) {
            (&Value::Cell(cell), Some(property), _) => {
                fields::read(self.runtime, cell, property, at)
            }
            (Value::Walker(it), _, Some(fact))
                if it.epoch == state.epoch
                    && let Some(word) = facts::scalar(state, state.walkers.get(*it.slot), fact) =>
            {
                self.registers.consume(owner);
                Ok(Value::from_scalar(word, fact.type_and_effects().0))
            }
            (Value::Walker(_), _, Some(fact)) => self.fact_of(Some(owner), fact, at),
            (other, ..) => Err(self.runtime.context(at).mismatch(other, field.owners())),
        }
    }

    /// Assigns a field. A walker's only assignable field is its mark.
    pub(super) fn set_field(
        &mut self,
        owner: &Operand,
        field: &Field,
        value: &Operand,
        at: Span,
    ) -> Fallible {
        if let (&Value::Cell(cell), Some(property)) = (&*self.registers.peek(owner), field.of_cell)
        {
            let new = self.registers.peek(value);
            let id = fields::write(self.runtime, cell, property, &new, at)?;
            self.registers.consume(value);
            return self.report(Action::Change(id, property), at);
        }
        self.enter_walker(owner, at)?;
        self.runtime.walk_mut().mark = self.registers.take(value).int();
        let reported = self.report(Action::MarkWalker, at);
        self.runtime.state.walkers.leave();
        reported
    }

    pub(super) fn set_mark(&mut self, cell: Cell, mark: i64, at: Span) -> Fallible {
        let id = fields::write(
            self.runtime,
            cell,
            CellProperty::Mark,
            &Value::Int(mark),
            at,
        )?;
        self.report(Action::Change(id, CellProperty::Mark), at)
    }

    /// The fast path for setting a small mark when changes are not tracked.
    pub(super) fn try_set_mark(&mut self, cell: CellId, mark: i64) -> Option<()> {
        self.untracked(Tracking::CHANGES)?;
        self.runtime.state.map.try_set_mark(cell, mark)
    }

    /// The cell, or nowhere, behind a side of the current cell.
    #[inline(always)]
    pub(super) fn cell_behind(&mut self, side: Side) -> Cell {
        let pose = self.pose();
        cells::cell_ahead_of(self.runtime, Pose { side, ..pose })
    }

    /// The fast path of [`Vm::cell_behind`], for a step that is just arithmetic on the id.
    pub(super) fn cell_behind_fast(&self, side: Side) -> Option<Cell> {
        let geometry = &self.map().geometry;
        let ahead = geometry.straight_step(self.pose().cell, side)?;
        Some(self.runtime.cell(ahead))
    }

    /// The label of a cell, if it is known without asking the topology.
    pub(super) fn label(&self, cell: Cell) -> Option<Label> {
        match self.id(cell) {
            Some(id) => self.map().label_id(id),
            None => cell.is_plain_nowhere().then_some(Label::NONE),
        }
    }

    pub(super) fn label_code(&mut self, cell: Cell, at: Span) -> Fallible<u32> {
        let label = fields::read(self.runtime, cell, CellProperty::Label, at)?;
        Ok(self.runtime.state.map.intern(label.to_str().as_str()).0)
    }

    pub(super) fn label_as_int(&mut self, cell: Cell, at: Span) -> Fallible<Value> {
        let label = fields::read(self.runtime, cell, CellProperty::Label, at)?;
        let number = numerals::int(&mut self.runtime.context(at), &[label]);
        number.map_err(|problem| problem.caused_by(self.runtime.source_span_of(&Value::Cell(cell))))
    }
}
