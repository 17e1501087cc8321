//! Function calls, and running the keys, rules and answer of a world.

use super::Vm;
use super::dispatch::Next;
use super::unwinding::{EarlyExit, Flow};
use crate::check::{self, BodyId, FunctionId};
use crate::eval::code::{CallSite, CallTarget, Function, Operand, RegisterCount, Slot, Word};
use crate::eval::problem;
use crate::eval::runtime::{Handler, MAX_DEPTH};
use crate::report::diagnostic::{Fallible, Problem, plural, with_separators};
use crate::report::source::Span;
use crate::value::{Environment, Value};

impl Vm<'_> {
    pub(super) fn bind_function(&mut self, function: FunctionId, body: BodyId) {
        if self.runtime.functions[function.index()].replace(body) != Some(body) {
            self.state.last_bindings_version += 1;
            self.state.bindings_version = self.state.last_bindings_version;
        }
    }

    /// Enters a frame for `body` that starts at `offset` in the current one, and returns the body's
    /// entry address.
    #[inline(always)]
    fn enter_frame(&mut self, body: BodyId, offset: RegisterCount, at: Span) -> Fallible<usize> {
        let Function { entry, size, .. } = *self.code.function(body);
        let (address, slots) = (self.address.map_or(u32::MAX, |it| it as u32), size.slots);
        while self.registers.push_frame(address, offset, slots).is_none() {
            if self.registers.callers.len() >= MAX_DEPTH {
                return Err(problem::too_deep(at, with_separators(MAX_DEPTH as u64)));
            }
            self.runtime.frame_bytes = self.registers.grow(offset, size);
            self.runtime.check_memory(0, 0, at)?;
        }
        Ok(entry)
    }

    /// The fast path for a call that needs neither a larger stack nor a check of the limits.
    #[inline(always)]
    pub(super) fn call_fast(&mut self, target: CallTarget, offset: RegisterCount) -> Option<Next> {
        self.runtime.budget.has(1)?;
        self.registers
            .push_frame(target.address, offset, target.slots)?;
        self.runtime.budget.spend(1);
        Some(Next::Jump(target.entry))
    }

    pub(super) fn call(
        &mut self,
        body: BodyId,
        offset: RegisterCount,
        site: &CallSite,
        at: Span,
    ) -> Fallible<Next> {
        self.runtime.charge((!site.is_free).into(), at)?;
        Ok(Next::Jump(self.enter_frame(body, offset, at)? as u32))
    }

    /// The body that the called function is currently bound to.
    pub(super) fn callee(&self, call: &CallSite, at: Span) -> Fallible<BodyId> {
        let name = &self.program.functions[call.function.index()].name;
        let body = self.runtime.functions[call.function.index()]
            .ok_or_else(|| check::problem::unknown_function(at, name))?;
        let wanted = self.code.function(body).parameters.len();
        let given = call.arguments.len();
        if wanted != given {
            let (wanted, usage) = (plural(wanted, "argument"), format_args!("{name}(…)"));
            let problem = check::problem::argument_count(at, name, wanted, given, usage);
            return Err(problem);
        }
        Ok(body)
    }

    /// Clears the current frame, which has this `size`, and leaves it. Returns the address of its
    /// call.
    #[inline(always)]
    pub(super) fn leave_frame(&mut self, size: RegisterCount) -> Option<u32> {
        self.registers.clear_slots(0..size.slots);
        self.registers.pop_frame()
    }

    /// Returns `result` in the first slot of the frame.
    #[inline(always)]
    pub(super) fn return_value(
        &mut self,
        result: Option<Operand>,
        size: RegisterCount,
    ) -> Option<Next> {
        let result = result.map_or(Value::Unset, |result| self.registers.take(&result));
        self.registers.slot_mut(Slot::local(0)).assign(result);
        self.registers.clear_slots(1..size.slots);
        Some(Next::Jump(self.registers.pop_frame()? + 1))
    }

    /// Returns `result` in the first word of the frame. The frame's slots must be clear.
    #[inline(always)]
    pub(super) fn return_scalar(&mut self, result: i64) -> Option<Next> {
        self.registers.set(Word::ZERO, result);
        Some(Next::Jump(self.registers.pop_frame()? + 1))
    }

    /// Calls `run` with the entry address of a setting, a key, a rule or an answer, in a new frame.
    #[inline(always)]
    pub(super) fn in_frame<T>(
        &mut self,
        body: BodyId,
        at: Span,
        run: impl FnOnce(&mut Self, usize) -> Flow<T>,
    ) -> Flow<T> {
        let entry = self.enter_frame(body, self.code.frame_size(self.address), at)?;
        let flow = run(self, entry);
        self.leave_frame(self.code.function(body).size);
        flow
    }

    pub(super) fn is_set(&self, slot: Slot) -> bool {
        !matches!(self.registers.slot(slot), Value::Unset)
    }

    pub(super) fn no_result(&self, function: FunctionId, at: Span) -> Problem {
        let name = &self.program.functions[function.index()].name;
        let help = format_args!("end every path through `{name}` with `return value`");
        check::problem::no_result(at, name, help)
    }

    /// Calls `run` with the entry address of a key, a rule or an answer, in a new frame with its
    /// arguments.
    #[inline(always)]
    pub(super) fn call_handler<T>(
        &mut self,
        handler: &Handler,
        number: Option<i64>,
        at: Span,
        run: impl FnOnce(&mut Self, usize) -> Flow<T>,
    ) -> Flow<T> {
        self.runtime.charge(1, at)?;
        let function = self.code.function(handler.body);
        let with_arguments = |vm: &mut Self, entry| {
            let captured = handler.captured.iter().cloned();
            let arguments = number.map(Value::Int).into_iter().chain(captured);
            for (parameter, value) in function.parameters.iter().zip(arguments) {
                vm.registers.put(parameter, value);
            }
            let mut flow = run(vm, entry);
            if let Err(EarlyExit::Failed(problem)) = &mut flow {
                problem.call_stack.push(at, &function.title);
            }
            flow
        };
        self.within_world(|vm| vm.nested(at, |vm| vm.in_frame(handler.body, at, with_arguments)))
    }

    /// Runs a key or a rule, and again while `repeats` returns true. The end of the walk exits only
    /// that code, except in a search, where it discards the whole move.
    #[inline(always)]
    pub(super) fn run_handler(
        &mut self,
        handler: &Handler,
        number: Option<i64>,
        at: Span,
        mut repeats: impl FnMut(&mut Self) -> bool,
    ) -> Flow {
        let run = |vm: &mut Self, entry| loop {
            vm.run(entry)?;
            if !repeats(vm) {
                return Ok(());
            }
            vm.registers
                .clear_slots(0..vm.code.function(handler.body).size.slots);
        };
        match self.call_handler(handler, number, at, run) {
            Err(EarlyExit::Ended) if !self.runtime.is_searching() => Ok(()),
            flow => flow,
        }
    }
}
