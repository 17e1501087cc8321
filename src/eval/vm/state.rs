//! The vm, and its loop.

use super::calculation::Calculation;
use super::early_exit::Flow;
use crate::check::definition::Item;
use crate::check::{BodyId, Effects, Program, WorldId};
use crate::eval::code::{Code, Instruction, Operand, SummaryId};
use crate::eval::problem;
use crate::eval::runtime::{Action, Cause, LoopProfile, Probe, Registers, Runtime};
use crate::report::diagnostic::{Fallible, grouped};
use crate::report::source::Span;
use crate::value::Value;
use rustc_hash::FxHashSet;

/// Keys, rules and searches nest on the native stack, which so many of them fit on.
const SURE_NESTING: usize = 8;
/// The native stack that one more of them needs at most, and how much is added when less is left.
const STACK_MARGIN: usize = 256 << 10;
const STACK_PIECE: usize = 4 << 20;

/// The state of the vm apart from its registers.
#[derive(Default)]
pub(crate) struct Control {
    /// Changes whenever the name of a function is bound to another body.
    pub bindings: u64,
    pub(super) last_bindings: u64,
    /// A key, a rule or a setting is running, which needs its world to stay.
    pub(super) world_in_use: bool,
    /// The settings that have been handed over, and not yet taken.
    pub(super) said: Vec<Item>,
    /// The worlds that have been built before.
    pub(super) built: FxHashSet<WorldId>,
    pub(super) profiles: Vec<LoopProfile>,
    /// The turns that have had a count above the number of sides.
    pub(super) large_turns: FxHashSet<Span>,
    /// The instruction that the vm is at.
    pub address: Option<usize>,
    /// What set off the keys, rules and searches that are running one inside another.
    nest: Vec<Cause>,
}

impl Control {
    pub fn make_room_for(&mut self, code: &Code) {
        self.profiles.resize(code.loops.len(), LoopProfile::NEW);
    }
}

/// Where code goes on, and how many of the calls that are going on began before it.
#[derive(Clone, Copy)]
pub(super) struct Continuation {
    pub address: usize,
    pub floor: usize,
}

pub(crate) struct Vm<'m> {
    pub code: &'m Code,
    pub program: &'m Program,
    pub registers: Registers<'m>,
    pub runtime: &'m mut Runtime,
    pub control: &'m mut Control,
}

impl<'m> Vm<'m> {
    #[inline]
    pub(super) fn starting_at(&self, address: usize) -> Continuation {
        Continuation {
            address,
            floor: self.registers.callers.len(),
        }
    }

    #[inline]
    pub(super) fn calculation(&mut self, address: usize) -> Calculation<'_, 'm> {
        Calculation {
            code: self.code,
            address,
            registers: &mut self.registers,
            runtime: self.runtime,
        }
    }

    /// Runs up to an [`Instruction::Exit`], and gives where its value is.
    pub(super) fn run(
        &mut self,
        Continuation { mut address, floor }: Continuation,
    ) -> Flow<Option<Operand>> {
        loop {
            if let Instruction::Exit(value) = self.code.instructions[address] {
                return Ok(value);
            }
            self.control.address = Some(address);
            address = match self.execute(address) {
                Ok(next) => next,
                Err(exit) => self.unwind(exit, Continuation { address, floor })?,
            };
        }
    }

    /// As [`Vm::run`], with the value itself.
    #[inline]
    pub(super) fn evaluate(&mut self, from: Continuation) -> Flow<Value> {
        let value = self.run(from)?;
        Ok(value.map_or(Value::Unset, |value| self.registers.take(value)))
    }

    /// Runs the top-level code of a unit, in the script's own frame.
    pub fn run_script(&mut self, body: BodyId) -> Flow<Value> {
        let flow = self.evaluate(self.starting_at(self.code.function(body).entry));
        self.registers.clear_from(0);
        flow
    }

    /// Runs `code`, which is set off `at` a place and may come back here, on a native stack with room
    /// for it.
    #[inline]
    pub(super) fn nested<T>(
        &mut self,
        at: Span,
        code: impl FnOnce(&mut Self) -> Flow<T>,
    ) -> Flow<T> {
        let (address, nesting) = (self.control.address, self.control.nest.len());
        if nesting == self.runtime.options.max_nesting {
            return Err(problem::too_deep(at, grouped(nesting as u64)).into());
        }
        self.control.nest.push(Cause { address, at });
        let has_room = || stacker::remaining_stack().is_some_and(|left| left >= STACK_MARGIN);
        let result = if nesting < SURE_NESTING || has_room() {
            code(self)
        } else {
            self.runtime.native_stack_bytes += STACK_PIECE;
            let result = stacker::grow(STACK_PIECE, || code(self));
            self.runtime.native_stack_bytes -= STACK_PIECE;
            result
        };
        self.control.nest.pop();
        self.control.address = address;
        result
    }

    /// All that some code can do, with the keys, rules and answer of the current world.
    pub(super) fn effects(&self, code: SummaryId) -> Effects {
        let own = self.program.effects(&self.code.summaries[code.0 as usize]);
        self.runtime.state.selection.effects.get().set_off_by(own)
    }

    /// Shows the host an action, if it has asked for that.
    #[inline(never)]
    pub fn report(&mut self, action: Action, at: Span) -> Fallible {
        if !self.runtime.options.trace {
            return Ok(());
        }
        self.runtime.lasting_acts +=
            u64::from(self.runtime.options.lists_actions && action.is_listed());
        self.probe(action, at, |probe| probe.runtime.host.clone().trace(probe))
    }

    pub fn probe<T>(&mut self, action: Action, at: Span, look: impl FnOnce(&mut Probe) -> T) -> T {
        look(&mut Probe {
            action,
            cause: Cause {
                address: self.control.address,
                at,
            },
            outer: &self.control.nest,
            code: self.code,
            program: self.program,
            registers: &self.registers,
            runtime: self.runtime,
        })
    }

    /// Runs `code`, which belongs to the current world and so may not select another.
    #[inline]
    pub(super) fn within_world<T>(&mut self, code: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.control.world_in_use, true);
        let result = code(self);
        self.control.world_in_use = outer;
        result
    }
}
