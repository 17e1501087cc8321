//! The view of the running VM that a host gets after each action, if it asked for a trace.

use super::{Registers, Runtime, SelectedWorld};
use crate::check::fields::CellProperty;
use crate::check::{Program, Variable, VariableId};
use crate::eval::code::{Code, ScopeEntry};
use crate::report::source::{Sources, Span};
use crate::report::text::quote;
use crate::value::{Epoch, Value};
use crate::walker::{Scene, StepKind, Walk};
use crate::world::CellId;
use rustc_hash::FxHashSet;
use std::rc::Rc;

/// What a walker or the script has just done, as a trace reports it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Action {
    /// A script is about to run.
    BeginScript,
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
            Action::BeginScript | Action::Start => "start",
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
            Action::Change(..) => "mark",
            Action::Swap(..) => "swap",
            Action::Skip => "skip",
            Action::Expand => "search",
            Action::Move => "move",
            Action::Found => "found",
            Action::Fail => "error",
            Action::Idle => "end",
        }
    }

    /// Whether this is an action of a walker or a change to a cell, which `--trace` lists.
    pub fn is_listed(self) -> bool {
        use Action::{BeginScript, Expand, Fail, Found, Idle, Move, Skip};
        !matches!(
            self,
            BeginScript | Skip | Expand | Move | Found | Fail | Idle
        )
    }
}

/// A statement or a route command that is being executed.
#[derive(Clone, Copy)]
pub(crate) struct Cause {
    /// `None` for a route from the input, which has no bytecode.
    pub address: Option<usize>,
    pub at: Span,
}

/// Identifies one selection of a world.
#[derive(Clone)]
pub(crate) struct SelectionId(Epoch, Rc<SelectedWorld>);

impl SelectionId {
    pub fn drawing(&self) -> &super::MapSource {
        &self.1.source
    }
}

pub(crate) struct Probe<'p> {
    pub action: Action,
    pub cause: Cause,
    /// The callers of the running keys, rules and searches, outermost first.
    pub outer: &'p [Cause],
    pub(in crate::eval) code: &'p Code,
    pub(in crate::eval) program: &'p Program,
    pub(in crate::eval) registers: &'p Registers<'p>,
    pub(in crate::eval) runtime: &'p mut Runtime,
}

impl<'p> Probe<'p> {
    pub fn sources(&self) -> &Sources {
        &self.runtime.sources
    }

    /// The current walk alone, with any search in progress.
    pub fn scene(&self) -> Scene<'_> {
        let scene = self.runtime.scene(&[]);
        scene.with_search(self.runtime.search())
    }

    pub fn selection_id(&self) -> SelectionId {
        let state = &self.runtime.state;
        SelectionId(state.epoch, state.selection.clone())
    }

    pub fn is_selected(&self, SelectionId(epoch, selection): &SelectionId) -> bool {
        let state = &self.runtime.state;
        state.epoch == *epoch && Rc::ptr_eq(&state.selection, selection)
    }

    /// The slot of the current walker.
    pub fn slot(&self) -> usize {
        self.runtime.state.walkers.current_slot()
    }

    /// The slots of the live walkers, in order.
    pub fn slots(&self) -> impl Iterator<Item = usize> {
        self.runtime.state.walkers.live_slots()
    }

    pub fn walk_in(&self, slot: usize) -> &Walk {
        &self.runtime.state.walkers.get(slot).walk
    }

    /// The cause of the action and its callers, innermost first.
    fn causes(&self) -> impl Iterator<Item = &Cause> {
        [&self.cause].into_iter().chain(self.outer.iter().rev())
    }

    fn statement_of(&self, cause: &Cause) -> Option<Span> {
        let mut scope = self.code.scope_at(cause.address?);
        scope.find_map(|entry| match entry {
            ScopeEntry::Statement(span) => Some(span),
            ScopeEntry::Local(_) => None,
        })
    }

    /// The statements that are running, innermost first.
    pub fn statements(&self) -> impl Iterator<Item = Span> {
        self.causes().filter_map(|cause| self.statement_of(cause))
    }

    /// The route commands that are running, innermost first.
    pub fn commands(&self) -> impl Iterator<Item = Span> {
        let of_instruction = |cause: &Cause| Some(self.code.locations[cause.address?].span);
        let causes = self.causes();
        causes.filter_map(move |it| (of_instruction(it) != Some(it.at)).then_some(it.at))
    }

    /// The variables in scope with their values: the locals of the running code and of the script,
    /// and the globals. Empty unless variables are kept.
    pub fn variables(&self) -> Vec<(VariableId, Value)> {
        if !self.runtime.options.keeps_variables {
            return Vec::new();
        }
        let locals_at = |address: Option<usize>| {
            let scope = address.into_iter().flat_map(|it| self.code.scope_at(it));
            scope.filter_map(|entry| match entry {
                ScopeEntry::Local(variable) => Some(variable),
                ScopeEntry::Statement(_) => None,
            })
        };
        let own = locals_at(self.cause.address);
        let own = own.filter_map(|id| Some((id, self.registers.get(&self.code.register(id)?))));
        let outermost = self.registers.callers.first().map(|it| it.address as usize);
        let globals = self.program.names.variables.entries().map(|(_, id)| id);
        let of_script = locals_at(outermost.filter(|&address| address < self.code.locations.len()));
        let value = |id| Some(self.registers.get_in_script_frame(self.code.register(id)?));
        let with_value = |id| (id, value(id).unwrap_or_default());
        let of_script = of_script.chain(globals).map(with_value);
        let mut names = FxHashSet::default();
        let is_visible = |&(id, _): &(_, Value)| names.insert(&self.variable(id).name);
        own.chain(of_script).filter(is_visible).collect()
    }

    pub fn variable(&self, id: VariableId) -> &'p Variable {
        &self.program.variables[id.index()]
    }

    /// Formats `value` as in a script, truncated to about `max` bytes.
    pub fn format_value(&mut self, value: &Value, max: usize) -> String {
        let state = &self.runtime.state;
        if let Value::Cell(cell) = value
            && let Some(id) = cell.id(state.epoch)
        {
            return state.map.describe(id, quote);
        }
        self.runtime.context(self.cause.at).truncated(value, max)
    }

    pub fn work(&self) -> u64 {
        self.runtime.budget.spent()
    }

    /// Turns tracing off, so that the rest of the run is faster.
    pub fn end_trace(&mut self) {
        self.runtime.set_trace(false);
    }
}
