//! The context that operations on values run in. It lets them charge work and memory, ask about
//! cells and walkers, and point errors at the right span.

use super::{Cell, Epoch, List, Str, TypeSet, Value, Walker, problem};
use crate::report::diagnostic::{Fallible, Problem};
use crate::report::source::Span;
use crate::world::{CellId, Side, SideOf};
use std::cmp::Ordering;

/// Processing this many bytes counts as one unit of work. Otherwise a loop that copies a large
/// value would take years to reach the work limit.
pub(crate) const BYTES_PER_WORK_UNIT: usize = 1024;

/// What operations on values need from the VM. The constant folder has a minimal implementation of
/// its own.
pub(crate) trait Environment {
    fn charge(&mut self, work: u64, at: Span) -> Fallible;

    /// Fails if a value may not grow by `more` bytes, to a size of `total`.
    fn check_memory(&mut self, more: usize, total: usize, at: Span) -> Fallible;

    fn is_input(&self, span: Span) -> bool;

    /// Returns `None` for nowhere, and an error for a stale cell.
    fn cell_id(&self, cell: Cell, at: Span) -> Fallible<Option<CellId>>;

    /// Called whenever nowhere is compared, so that a failed lookup can be reported.
    fn compare_nowhere(&mut self, cell: Cell, at: Span) -> Fallible;

    fn format_cell(&self, cell: CellId) -> String;

    fn order_cells(&self, a: CellId, b: CellId) -> Ordering;

    /// Fails if the walker is stale.
    fn check_walker(&self, walker: &Walker, at: Span) -> Fallible;

    /// The walker's cell and the side that it faces. This is the only way for a value operation to
    /// read them.
    fn walker_pose(&mut self, walker: &Walker, at: Span) -> Fallible<SideOf>;

    fn heading(&self, cell: CellId, side: Side) -> String;
}

/// An environment, together with the span of the operation that is running.
pub(crate) struct OpContext<'c> {
    pub env: &'c mut dyn Environment,
    /// The current epoch. A cell from any other epoch is stale.
    pub epoch: Epoch,
    pub at: Span,
}

impl OpContext<'_> {
    pub fn charge(&mut self, work: u64) -> Fallible {
        self.env.charge(work, self.at)
    }

    /// Charges for reading through `bytes` bytes.
    pub fn charge_scan(&mut self, bytes: usize) -> Fallible {
        if bytes < BYTES_PER_WORK_UNIT {
            Ok(())
        } else {
            self.charge((bytes / BYTES_PER_WORK_UNIT) as u64)
        }
    }

    /// Checks the limits before `bytes` bytes are allocated.
    pub fn reserve(&mut self, bytes: usize) -> Fallible {
        self.reserve_growth(bytes, bytes)
    }

    /// Checks the limits before a value grows by `more` bytes. Small amounts are left to the
    /// periodic check.
    pub fn reserve_growth(&mut self, more: usize, total: usize) -> Fallible {
        if more < BYTES_PER_WORK_UNIT && total < super::MAX_VALUE_BYTES {
            return Ok(());
        }
        self.env.check_memory(more, total, self.at)?;
        self.charge_scan(more)
    }

    #[cold]
    pub fn mismatch(&mut self, found: &Value, wanted: TypeSet) -> Problem {
        problem::mismatch(self.at, &self.describe(found), found.value_type(), wanted)
    }

    /// The items of a list, the keys of a table or the characters of a string.
    pub fn items(&mut self, sequence: &Value) -> Fallible<List> {
        match sequence {
            Value::List(list) => Ok(list.clone()),
            Value::Table(table) => table.cached_keys(self),
            Value::Str(text) => super::string_library::characters(self, text),
            other => Err(self.mismatch(other, TypeSet::SEQUENCE)),
        }
    }

    /// Converts a string or an integer to a label.
    pub fn label(&mut self, value: &Value) -> Fallible<Str> {
        match value {
            Value::Str(text) => Ok(text.clone()),
            Value::Int(number) => Ok(Str::copy_of(&number.to_string())),
            other => Err(self.mismatch(other, TypeSet::INT_OR_STRING)),
        }
    }

    /// Adds a label where `value` came from in the input. For a list of words or lines, that is its
    /// last item.
    #[cold]
    pub fn label_input_origin(&self, problem: Problem, value: &Value, label: &str) -> Problem {
        let origin = match value {
            Value::List(list) if list.len() > 0 => {
                list.at(list.len() - 1).origin().or(list.origin())
            }
            Value::List(list) => list.origin(),
            other => other.origin(),
        };
        match origin {
            Some(span) if self.env.is_input(span) => problem.with_label(span, label),
            _ => problem,
        }
    }
}
