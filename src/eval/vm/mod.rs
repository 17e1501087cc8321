//! The virtual machine (VM), which runs bytecode.
//!
//! This module has the `Vm` and its main loop, `dispatch` the handlers, and `unwinding` the
//! handling of errors. Each other module implements a family of opcodes.

mod calls;
mod cells;
mod dispatch;
mod loops;
mod motion;
mod mutations;
mod output;
mod routes;
mod search;
mod select;
mod transitions;
mod unwinding;
mod values;
mod walkers;

pub(super) use dispatch::{Op, add_handlers};
pub(super) use select::StartingWorld;
pub(super) use unwinding::{EarlyExit, Flow};

use super::code::{Code, Instruction, Operand, SummaryId};
use super::problem;
use super::runtime::{Action, Cause, LoopProfile, Probe, Registers, Runtime, Stack};
use crate::check::definition::SettingItem;
use crate::check::{BodyId, Effects, Program, WorldId};
use crate::report::diagnostic::{Fallible, with_separators};
use crate::report::source::Span;
use crate::value::{Patch, Value};
use rustc_hash::FxHashSet;
use transitions::Transitions;

/// Keys, rules and searches nest on the native stack. This many always fit, without checking.
const UNCHECKED_NESTING: usize = 8;
/// The most native stack that one more level needs, and how much is added when less than that is
/// left.
const STACK_MARGIN: usize = 256 << 10;
const STACK_SEGMENT: usize = 4 << 20;

/// What the VM keeps from one run to the next, apart from its registers.
#[derive(Default)]
pub(crate) struct VmState {
    /// Changes whenever a function is bound to a different body.
    pub bindings_version: u64,
    last_bindings_version: u64,
    /// Whether a key, a rule or a setting is running, so that the world must not be replaced.
    world_in_use: bool,
    /// The settings that have been evaluated and not yet collected by the world builder.
    pending_settings: Vec<SettingItem>,
    /// The worlds that have been built before.
    built: FxHashSet<WorldId>,
    profiles: Vec<LoopProfile>,
    /// The turns whose count has exceeded the number of sides, so that each is checked only once.
    large_turns: FxHashSet<Span>,
    /// The callers of the nested keys, rules and searches that are running.
    nested_causes: Vec<Cause>,
    /// The items that have been copied only to keep dead variables readable.
    copied_for_debugger: u64,
    /// The change that is being made to a value, if the host wants to know it.
    pending_patch: Option<Patch>,
}

impl VmState {
    pub fn resize_for(&mut self, code: &Code) {
        self.profiles.resize(code.loops.len(), LoopProfile::NEW);
    }
}

/// The virtual machine. It borrows the code and the run-time state for one run.
pub(crate) struct Vm<'v> {
    pub code: &'v Code,
    ops: &'v [Op],
    pub program: &'v Program,
    pub registers: Registers<'v>,
    pub runtime: &'v mut Runtime,
    state: &'v mut VmState,
    /// The address of the instruction whose slow block is running.
    address: Option<usize>,
    /// Why the handlers stopped before an `Exit`.
    raised: Option<EarlyExit>,
    /// The jumps left before the chain of handlers returns.
    jumps_left: i32,
    transitions: Transitions,
}

impl<'v> Vm<'v> {
    pub fn new(
        (code, ops): (&'v Code, &'v [Op]),
        program: &'v Program,
        stack: &'v mut Stack,
        runtime: &'v mut Runtime,
        state: &'v mut VmState,
    ) -> Vm<'v> {
        Vm {
            code,
            ops,
            program,
            registers: Registers::new(stack, code.script_frame),
            runtime,
            state,
            address: None,
            raised: None,
            jumps_left: 0,
            transitions: Transitions::default(),
        }
    }

    /// Runs from `address` up to an [`Instruction::Exit`], and returns the operand with its result.
    #[inline(always)]
    fn run(&mut self, mut address: usize) -> Flow<&'v Option<Operand>> {
        let (depth, cause) = (self.registers.callers.len(), self.address);
        let flow = loop {
            address = self.execute(address);
            if self.raised.is_some() {
                match self.unwind(address, depth) {
                    Ok(catch_address) => address = catch_address,
                    Err(exit) => break Err(exit),
                }
            } else if let Instruction::Exit(result) = &self.code.instructions[address] {
                break Ok(result);
            }
        };
        self.address = cause;
        flow
    }

    /// Like [`Vm::run`], but returns the result itself.
    fn evaluate(&mut self, address: usize) -> Flow<Value> {
        let result = self.run(address)?;
        Ok(result.map_or(Value::Unset, |result| self.registers.take(&result)))
    }

    /// Runs the top-level code of a unit, in the script's frame.
    pub fn run_script(&mut self, body: BodyId) -> Flow<Value> {
        let flow = self.evaluate(self.code.function(body).entry);
        self.registers.clear_slots(0..self.code.script_frame.slots);
        flow
    }

    /// Runs `f`, which was triggered at `at` and may re-enter the VM, growing the native stack if
    /// necessary.
    fn nested<T>(&mut self, at: Span, f: impl FnOnce(&mut Self) -> Flow<T>) -> Flow<T> {
        let (address, nesting) = (self.address, self.state.nested_causes.len());
        if nesting == self.runtime.options.max_nesting {
            return Err(problem::too_deep(at, with_separators(nesting as u64)).into());
        }
        self.state.nested_causes.push(Cause { address, at });
        let has_room = || stacker::remaining_stack().is_some_and(|left| left >= STACK_MARGIN);
        let result = if nesting < UNCHECKED_NESTING || has_room() {
            f(self)
        } else {
            self.runtime.native_stack_bytes += STACK_SEGMENT;
            let result = stacker::grow(STACK_SEGMENT, || f(self));
            self.runtime.native_stack_bytes -= STACK_SEGMENT;
            result
        };
        self.state.nested_causes.pop();
        result
    }

    fn effects_of(&self, SummaryId(code): SummaryId) -> Effects {
        self.program.effects(&self.code.summaries[code as usize])
    }

    /// Counts a moment and reports it to the host, if tracing is on.
    pub fn report(&mut self, action: Action, at: Span) -> Fallible {
        if !self.runtime.options.trace {
            return Ok(());
        }
        std::hint::cold_path();
        self.runtime.visible_effects +=
            u64::from(self.runtime.options.lists_actions && action.is_listed());
        let Some(moment) = self.runtime.clock.count(action) else {
            return Ok(());
        };
        let trace = |probe: &mut Probe| probe.runtime.host.clone().trace(probe);
        self.probe(action, moment, at, trace)
    }

    pub fn probe<T>(
        &mut self,
        action: Action,
        moment: u64,
        at: Span,
        look: impl FnOnce(&mut Probe) -> T,
    ) -> T {
        let address = self.address;
        look(&mut Probe {
            action,
            moment,
            unchanged_frames: self.registers.note_report(),
            cause: Cause { address, at },
            outer: &self.state.nested_causes,
            code: self.code,
            program: self.program,
            registers: &self.registers,
            runtime: self.runtime,
        })
    }

    /// Runs `code`, which belongs to the current world and so may not select another.
    fn within_world<T>(&mut self, code: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.state.world_in_use, true);
        let result = code(self);
        self.state.world_in_use = outer;
        result
    }
}
