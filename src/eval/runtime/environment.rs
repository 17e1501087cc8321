//! Implements `Environment` for the runtime, so that operations on values can charge work and read
//! cells.

use super::Runtime;
use crate::eval::problem;
use crate::report::diagnostic::{Fallible, Problem};
use crate::report::source::Span;
use crate::report::text::{describe_bytes, quote};
use crate::value::{self, Cell, Environment, MAX_VALUE_BYTES, Str, Walker};
use crate::world::{CellId, Side, SideOf};
use std::cmp::Ordering;

impl Runtime {
    /// Reports a warning, unless it has already been reported for this place. A run can hit the
    /// same one many times, and on many lines of input.
    pub fn warn(&mut self, warning: Problem) -> Fallible {
        if self.warnings_are_errors {
            return Err(warning);
        }
        let place = warning.labels.last().map(|label| label.span);
        let place = place.filter(|span| span.file != self.line);
        let sort = warning.help.chars().take_while(|&c| c != '`').collect();
        if self.warned.insert((place, sort)) {
            self.host.warn(warning.into(), &self.sources)
        } else {
            Ok(())
        }
    }
}

impl Environment for Runtime {
    fn charge(&mut self, work: u64, at: Span) -> Fallible {
        self.charge(work, at)
    }

    fn check_memory(&mut self, more: usize, total: usize, at: Span) -> Fallible {
        self.state.walkers.count_bytes();
        let fits = |runtime: &Runtime| runtime.free_memory().is_some_and(|room| more <= room);
        if !fits(self) {
            self.caches.worlds.clear();
            self.caches.splits.clear();
            self.caches.trail = None;
            self.caches.detectors = Default::default();
            self.state.walkers.sweep();
        }
        let passed = match self.options.max_memory {
            Some(limit) if !fits(self) => limit,
            _ if total > MAX_VALUE_BYTES => MAX_VALUE_BYTES + 1,
            _ => return Ok(()),
        };
        Err(value::problem::too_much_memory(at, describe_bytes(passed)))
    }

    fn is_input(&self, span: Span) -> bool {
        let input = self.input.as_ref().and_then(Str::span);
        input.is_some_and(|input| input.file == span.file)
    }

    fn cell_id(&self, cell: Cell, at: Span) -> Fallible<Option<CellId>> {
        cell.checked_id(self.state.epoch, at)
    }

    /// Warns, once for each lookup, when a cell that a failed lookup returned is compared.
    fn compare_nowhere(&mut self, cell: Cell, at: Span) -> Fallible {
        let Some(lookup) = self.failed_lookup_of(cell) else {
            return Ok(());
        };
        if std::mem::replace(&mut lookup.is_checked, true) {
            return Ok(());
        }
        let mut warning = match &lookup.label {
            Some(label) => problem::compared_with_failed_find(lookup.at, quote(label.as_str())),
            None => problem::point_north_of_map(lookup.at),
        };
        if !at.contains(lookup.at) {
            warning = warning.with_label(at, "compared here");
        }
        self.warn(warning)
    }

    fn format_cell(&self, cell: CellId) -> String {
        match self.describes_cells {
            true => self.state.map.describe(cell, quote),
            false => self.state.map.format_cell(cell),
        }
    }

    fn order_cells(&self, a: CellId, b: CellId) -> Ordering {
        self.state.map.topology().compare(a, b)
    }

    fn check_walker(&self, walker: &Walker, at: Span) -> Fallible {
        walker.check_epoch(self.state.epoch, at)
    }

    fn walker_pose(&mut self, walker: &Walker, at: Span) -> Fallible<SideOf> {
        self.check_walker(walker, at)?;
        let walkers = &self.state.walkers;
        self.self_reads += u64::from(*walker.slot == walkers.current_slot());
        let pose = walkers.get(*walker.slot).walk.pose;
        Ok((pose.cell, pose.side))
    }

    fn heading(&self, cell: CellId, side: Side) -> String {
        self.state.map.heading(cell, side)
    }
}
