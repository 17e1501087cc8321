//! The view of the running VM that a host gets at each moment, if it asked for a trace.

use super::{Action, Clock, Registers, Runtime, SelectedWorld, WorldState};
use crate::check::{BodyId, Program, VariableId};
use crate::eval::code::{Address, Code, DebugInfo};
use crate::report::source::{Sources, Span};
use crate::value::{Epoch, Value};
use crate::walker::{MapState, Scene, Search, Walk};
use std::rc::Rc;

/// A statement or a route command that is being executed.
#[derive(Clone, Copy)]
pub(crate) struct Cause {
    /// `None` for a route from the input, which has no bytecode.
    pub address: Option<usize>,
    pub at: Span,
}

/// Identifies one selection of a world, up to its next reset.
#[derive(Clone)]
pub(crate) struct SelectionId {
    epoch: Epoch,
    world: Rc<SelectedWorld>,
    resets: u64,
}

impl SelectionId {
    pub fn drawing(&self) -> &super::MapSource {
        &self.world.source
    }

    pub fn implies_start(&self, walk: &Walk) -> bool {
        self.world.implies_start(walk)
    }

    pub fn epoch(&self) -> Epoch {
        self.epoch
    }
}

/// All that code can read in one frame at one moment.
pub(crate) struct FrameState {
    pub(in crate::eval) world: WorldState,
    pub(in crate::eval) functions: Vec<Option<BodyId>>,
    pub(in crate::eval) globals: Vec<Value>,
    /// Outermost first.
    pub(in crate::eval) locals: Vec<(VariableId, Value)>,
}

pub(crate) struct Probe<'p> {
    pub action: Action,
    /// The number of this moment, from 0.
    pub moment: u64,
    pub cause: Cause,
    /// The callers of the running keys, rules and searches, outermost first.
    pub outer: &'p [Cause],
    /// How many of the outermost frames have not run since the previous report.
    pub unchanged_frames: usize,
    pub(in crate::eval) code: &'p Code,
    pub(in crate::eval) program: &'p Program,
    pub(in crate::eval) registers: &'p Registers<'p>,
    pub(in crate::eval) runtime: &'p mut Runtime,
}

impl<'p> Probe<'p> {
    pub fn sources(&self) -> &Sources {
        &self.runtime.sources
    }

    pub fn debug_info(&self) -> DebugInfo<'p> {
        DebugInfo::new(self.code, self.program)
    }

    pub fn clock(&mut self) -> &mut Clock {
        &mut self.runtime.clock
    }

    pub fn work(&self) -> u64 {
        self.runtime.budget.spent()
    }

    /// The current walk alone, with any search in progress.
    pub fn scene(&self) -> Scene<'_> {
        let scene = self.runtime.scene(&[]);
        scene.with_search(self.runtime.search())
    }

    pub fn search(&self) -> Option<&Search> {
        self.runtime.search()
    }

    /// The name of the current world, and its map.
    pub fn world(&self) -> (&str, &MapState) {
        (&self.runtime.state.selection.name, &self.runtime.state.map)
    }

    pub fn selection_id(&self) -> SelectionId {
        let state = &self.runtime.state;
        SelectionId {
            epoch: state.epoch,
            world: state.selection.clone(),
            resets: self.runtime.clock.resets,
        }
    }

    pub fn is_selected(&self, id: &SelectionId) -> bool {
        let (state, resets) = (&self.runtime.state, self.runtime.clock.resets);
        (state.epoch, resets) == (id.epoch, id.resets) && Rc::ptr_eq(&state.selection, &id.world)
    }

    /// The slot of the current walker.
    pub fn slot(&self) -> usize {
        self.runtime.state.walkers.current_slot()
    }

    /// The slots of the live walkers, in order.
    pub fn slots(&self) -> impl Iterator<Item = usize> {
        self.runtime.state.walkers.live_slots()
    }

    pub fn has_walker(&self, slot: usize) -> bool {
        self.runtime.state.walkers.contains(slot)
    }

    /// Whether the current walker, or one that waits for it, is in a search.
    pub fn is_searching(&self) -> bool {
        let walkers = &self.runtime.state.walkers;
        let mut slots = walkers.suspended().chain([walkers.current_slot()]);
        slots.any(|slot| walkers.get(slot).searching.is_some())
    }

    pub fn walk(&self) -> &Walk {
        self.runtime.walk()
    }

    pub fn walk_in(&self, slot: usize) -> &Walk {
        &self.runtime.state.walkers.get(slot).walk
    }

    /// The outermost route command that is running.
    pub fn command(&self) -> Option<Span> {
        let of_instruction = |cause: &Cause| Some(self.code.locations[cause.address?].span);
        let mut causes = self.outer.iter().chain([&self.cause]);
        let command = causes.find(|it| of_instruction(it) != Some(it.at))?;
        Some(command.at)
    }

    /// The depth of the running frame. That of the script is 0.
    pub fn depth(&self) -> usize {
        self.registers.callers.len()
    }

    /// The instruction that the frame at `depth` is executing.
    pub fn address(&self, depth: usize) -> Address {
        match self.registers.callers.get(depth) {
            Some(caller) => Address(caller.address),
            None => Address::of(self.cause.address),
        }
    }

    /// Calls `visit` with each local that is in scope in the frame at `depth`, innermost first.
    pub fn for_each_local(&self, depth: usize, mut visit: impl FnMut(VariableId, &Value)) {
        for variable in self.debug_info().locals(self.address(depth)) {
            if let Some(register) = self.code.register(variable) {
                visit(variable, &self.registers.peek_in_frame(depth, register));
            }
        }
    }

    /// Calls `visit` with each top-level variable, in the order of [`DebugInfo::globals`].
    pub fn for_each_global(&self, mut visit: impl FnMut(&Value)) {
        for register in &self.code.globals {
            visit(&self.registers.peek(register));
        }
    }

    /// Copies the state as the frame at `depth` sees it. A search in progress cannot be copied. With
    /// `takes_search` it is moved, and the run must then be aborted.
    pub fn frame_state(&mut self, depth: usize, takes_search: bool) -> FrameState {
        let (mut globals, mut locals) = (Vec::new(), Vec::new());
        self.for_each_global(|value| globals.push(value.clone()));
        self.for_each_local(depth, |id, value| locals.push((id, value.clone())));
        locals.reverse();
        let state = &mut self.runtime.state;
        let mut world = state.clone();
        if takes_search {
            world.walkers.current.searching = state.walkers.current.searching.take();
        }
        FrameState {
            world,
            functions: self.runtime.functions.clone(),
            globals,
            locals,
        }
    }
}
