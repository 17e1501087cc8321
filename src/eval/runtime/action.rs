//! The moments that a trace reports, and the clock that numbers them.

use crate::check::fields::CellProperty;
use crate::walker::StepKind;
use crate::world::CellId;

/// What happens at one moment of a trace. All but `Statement` are reported after the fact.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Action {
    /// A statement is about to run, or a loop is about to decide on its next iteration.
    Statement,
    /// A script is about to run on a world that has been reset.
    Reset,
    Start,
    Step(StepKind),
    Left,
    Right,
    Face,
    Reflect,
    Bump,
    Fall,
    Stop,
    /// A cell's label, mark or wall has been assigned.
    Change(CellId, CellProperty),
    Swap(CellId, CellId),
    /// The mark of the current walker has been assigned.
    MarkWalker,
    Print,
    /// Iterations that only repeat earlier ones have been skipped.
    Skip,
    /// A search is expanding a state.
    Expand,
    /// A move on the path that a search found has ended, other than with a step or a turn.
    Move,
    /// A search has ended, and its path has been walked.
    Found,
    /// An error is unwinding. Each key, rule and search that it leaves reports it.
    Fail,
    /// Nothing is running.
    Idle,
}

impl Action {
    pub fn name(self) -> &'static str {
        match self {
            Action::Statement => "statement",
            Action::Reset => "reset",
            Action::Start => "start",
            Action::Step(kind) => kind.name(),
            Action::Left => "left",
            Action::Right => "right",
            Action::Face => "face",
            Action::Reflect => "reflect",
            Action::Bump => "bump",
            Action::Fall => "fall",
            Action::Stop => "stop",
            Action::Change(_, CellProperty::Label) => "label",
            Action::Change(_, CellProperty::Wall) => "wall",
            Action::Change(..) | Action::MarkWalker => "mark",
            Action::Swap(..) => "swap",
            Action::Print => "print",
            Action::Skip => "skip",
            Action::Expand => "search",
            Action::Move => "move",
            Action::Found => "found",
            Action::Fail => "error",
            Action::Idle => "end",
        }
    }

    /// Whether this is an event in the world, which a picture can show.
    pub fn is_visual(self) -> bool {
        use Action::{Fail, Idle, MarkWalker, Print, Statement};
        !matches!(self, Statement | MarkWalker | Print | Fail | Idle)
    }

    /// Whether this is an action of a walker or a change to a cell, which `--trace` lists.
    pub fn is_listed(self) -> bool {
        use Action::{Expand, Found, Move, Reset, Skip};
        self.is_visual() && !matches!(self, Reset | Skip | Expand | Move | Found)
    }

    /// Whether this ends a run. Such a moment is always reported, and the host counts it.
    pub fn is_final(self) -> bool {
        matches!(self, Action::Fail | Action::Idle)
    }
}

/// Numbers the moments of a traced run. Counting one is much cheaper than reporting it, so a host
/// can reach a late moment quickly.
#[derive(Clone, Copy, Default)]
pub(crate) struct Clock {
    /// The number of moments so far.
    pub moments: u64,
    /// How many of them were [visual](Action::is_visual).
    pub visual_moments: u64,
    /// How often the world has been reset for a route, which is not reported.
    pub resets: u64,
    /// Earlier moments are only counted. The VM resets this whenever it checks its limits, so that
    /// the host hears from it regularly.
    pub next_report: u64,
}

impl Clock {
    /// Counts a statement, unless it must be reported.
    #[inline(always)]
    pub fn count_statement(&mut self) -> Option<()> {
        (self.moments < self.next_report).then(|| self.moments += 1)
    }

    /// Counts a moment, and returns its number if it must be reported.
    pub fn count(&mut self, action: Action) -> Option<u64> {
        let moment = self.moments;
        self.moments += u64::from(!action.is_final());
        self.visual_moments += u64::from(action.is_visual());
        (moment >= self.next_report || action.is_final()).then_some(moment)
    }
}
