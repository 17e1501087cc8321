//! Lets recorded values be formatted and looked up, by answering questions about their cells and
//! walkers as of one moment.

use super::{MomentId, Timeline};
use crate::report::diagnostic::Fallible;
use crate::report::source::Span;
use crate::report::text::quote;
use crate::value::{self, Cell, Environment, Epoch, OpContext, Value, Walker};
use crate::walker::MapState;
use crate::world::{CellId, Side, SideOf};
use std::cmp::Ordering;

pub(crate) struct RecordedWorld<'t> {
    timeline: &'t Timeline,
    moment: MomentId,
    map: &'t MapState,
    pub(super) epoch: Epoch,
}

impl Timeline {
    /// [`Timeline::seek_map`] must have been called for `moment`.
    pub fn world(&self, moment: MomentId) -> RecordedWorld<'_> {
        let stage = self.stage(moment);
        RecordedWorld {
            timeline: self,
            moment,
            map: stage.map(),
            epoch: stage.selected.epoch(),
        }
    }
}

impl RecordedWorld<'_> {
    pub fn context(&mut self) -> OpContext<'_> {
        OpContext {
            epoch: self.epoch,
            at: Span::default(),
            env: self,
        }
    }

    /// Formats `value` with its cells as messages describe them, in about `max` bytes at most.
    pub fn format(&mut self, value: &Value, max: usize) -> String {
        match value {
            Value::Cell(cell) if !cell.is_nowhere() && self.cell_of(value).is_none() => {
                "a cell of an earlier world".into()
            }
            Value::Walker(_) if self.cell_of(value).is_none() => {
                "a walker of an earlier world".into()
            }
            _ => self.context().truncated(value, max),
        }
    }

    /// The cell that `value` is, or that it stands on if it is a walker.
    pub fn cell_of(&mut self, value: &Value) -> Option<CellId> {
        match value {
            Value::Cell(cell) => cell.id(self.epoch),
            Value::Walker(walker) => Some(self.walker_pose(walker, Span::default()).ok()?.0),
            _ => None,
        }
    }
}

impl Environment for RecordedWorld<'_> {
    fn charge(&mut self, _: u64, _: Span) -> Fallible {
        Ok(())
    }

    fn check_memory(&mut self, _: usize, _: usize, _: Span) -> Fallible {
        Ok(())
    }

    fn is_input(&self, _: Span) -> bool {
        false
    }

    fn cell_id(&self, cell: Cell, at: Span) -> Fallible<Option<CellId>> {
        cell.checked_id(self.epoch, at)
    }

    fn compare_nowhere(&mut self, _: Cell, _: Span) -> Fallible {
        Ok(())
    }

    fn format_cell(&self, cell: CellId) -> String {
        self.map.describe(cell, quote)
    }

    fn order_cells(&self, a: CellId, b: CellId) -> Ordering {
        self.map.topology().compare(a, b)
    }

    fn check_walker(&self, walker: &Walker, at: Span) -> Fallible {
        walker.check_epoch(self.epoch, at)
    }

    fn walker_pose(&mut self, walker: &Walker, at: Span) -> Fallible<SideOf> {
        self.check_walker(walker, at)?;
        let walk = self.timeline.facts(self.moment, Some(*walker.slot));
        let pose = walk.ok_or_else(|| value::problem::stale_walker(at))?.pose;
        Ok((pose.cell, pose.side))
    }

    fn heading(&self, cell: CellId, side: Side) -> String {
        self.map.heading(cell, side)
    }
}
