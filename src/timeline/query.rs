//! Finds the next or previous moment of some kind: in the window if that is enough, and otherwise by
//! watching another run.

use super::{CellAddress, Moment, MomentContext, MomentId, Observer, Timeline};
use crate::eval::{Action, DebugInfo, Probe};
use crate::report::source::Span;
use crate::walker::MapState;

pub(crate) enum Goal {
    /// A statement at this depth or further out, or the end of the run.
    StatementWithin(u32),
    /// A statement that starts in this span.
    StatementIn(Span),
    /// A moment at which the cell changes, is entered, or is expanded by a search.
    Cell(CellAddress),
    /// The moment that prints the line of output with this index.
    Output(u64),
}

pub(crate) struct Query {
    pub goal: Goal,
    /// The search starts beside this moment, or else at one end of the run.
    pub from: Option<MomentId>,
    pub is_forward: bool,
}

/// The window does not have all the moments that the answer depends on.
pub(crate) struct OutsideWindow;

/// What a goal is tested on.
struct Candidate<'c> {
    moment: Moment,
    lines_printed: u64,
    world: &'c str,
    map: &'c MapState,
}

impl Goal {
    fn matches(&self, candidate: &Candidate, info: DebugInfo) -> bool {
        let Moment { action, .. } = candidate.moment;
        match *self {
            Goal::StatementWithin(depth) => {
                action == Action::Statement && candidate.moment.depth <= depth || action.is_final()
            }
            Goal::StatementIn(span) => {
                let starts_inside = |statement: Span| span.contains(statement.prefix(1));
                action == Action::Statement
                    && (info.statement(candidate.moment.address)).is_some_and(starts_inside)
            }
            Goal::Cell(ref address) => {
                let is_it = |cell| address.is_of(candidate.world, candidate.map, cell);
                match action {
                    Action::Start | Action::Step(_) | Action::Expand => {
                        is_it(candidate.moment.cell)
                    }
                    Action::Change(cell, _) => is_it(cell),
                    Action::Swap(a, b) => is_it(a) || is_it(b),
                    _ => false,
                }
            }
            // The answer of a script without `print` comes after its last moment.
            Goal::Output(line) => candidate.lines_printed > line || action.is_final(),
        }
    }
}

impl Query {
    /// The moments to search, in a run that has this many.
    fn range(&self, moments: u64) -> std::ops::Range<MomentId> {
        match self.from {
            Some(from) if self.is_forward => from.saturating_add(1).min(moments)..moments,
            Some(from) => 0..from.min(moments),
            None => 0..moments,
        }
    }
}

impl Timeline {
    /// Answers `query` about a run of this many `moments`.
    pub fn find(
        &self,
        query: &Query,
        moments: u64,
        info: DebugInfo,
    ) -> Result<Option<MomentId>, OutsideWindow> {
        let (mut wanted, window) = (query.range(moments), self.moments());
        let lines_printed = |index| self.lines_printed.at(index).copied().unwrap_or(0);
        if matches!(query.goal, Goal::Output(line) if lines_printed(0) <= line) {
            wanted.start = wanted.start.max(window.start);
        }
        while let Some(moment) = match query.is_forward {
            true => wanted.next(),
            false => wanted.next_back(),
        } {
            if !window.contains(&moment) {
                return Err(OutsideWindow);
            }
            let (index, stage) = (self.index(moment), self.stage(moment));
            let is_output = matches!(query.goal, Goal::Output(_));
            let candidate = Candidate {
                moment: self.moments[index],
                lines_printed: if is_output { lines_printed(index) } else { 0 },
                world: &stage.name,
                map: stage.map(),
            };
            if query.goal.matches(&candidate, info) {
                return Ok(Some(moment));
            }
        }
        Ok(None)
    }

    /// The moment one step from `from`, which may be just outside the window. A step passes over the
    /// last action of a statement, because the moment after it has the same state.
    pub fn step(&self, from: MomentId, is_forward: bool) -> MomentId {
        let beside =
            |moment: MomentId| moment.saturating_add_signed(if is_forward { 1 } else { -1 });
        let action =
            |moment| (self.moments().contains(&moment)).then(|| self.moment(moment).action);
        let next = beside(from);
        let is_boundary = |action| matches!(action, Action::Statement | Action::Idle);
        let is_redundant = action(next).is_some_and(|it| !is_boundary(it) && it != Action::Fail)
            && action(next + 1).is_some_and(is_boundary);
        if is_redundant { beside(next) } else { next }
    }

    /// The moment of the `count`th change to the picture after `from`, or else the first moment
    /// after the window.
    pub fn advance(&self, from: MomentId, count: usize) -> MomentId {
        let window = self.moments();
        let later = from.saturating_add(1).max(window.start)..window.end;
        let mut changes = later.filter(|&moment| self.moment(moment).action.is_visual());
        let found = changes.nth(count.saturating_sub(1));
        found.unwrap_or(window.end.max(from))
    }
}

/// Answers a query by watching a run.
pub(crate) struct Finder {
    query: Query,
    range: std::ops::Range<MomentId>,
    pub found: Option<MomentId>,
}

impl Finder {
    pub fn new(query: Query, moments: u64) -> Finder {
        Finder {
            range: query.range(moments),
            query,
            found: None,
        }
    }

    /// The moment at which it finishes at the latest.
    pub fn end(&self) -> MomentId {
        self.range.end
    }
}

impl Observer for Finder {
    fn observe(&mut self, probe: &mut Probe, context: MomentContext) -> Option<MomentId> {
        if self.range.contains(&probe.moment) {
            let (world, map) = probe.world();
            let candidate = Candidate {
                moment: Moment::of(probe),
                lines_printed: context.lines_printed,
                world,
                map,
            };
            if self.query.goal.matches(&candidate, probe.debug_info()) {
                self.found = Some(probe.moment);
            }
        }
        let next = (probe.moment + 1).max(self.range.start);
        let is_answered = self.query.is_forward && self.found.is_some();
        (!is_answered && next < self.range.end).then_some(next)
    }
}
