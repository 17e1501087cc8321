//! Calling functions, and running the keys, rules and answer of a world.

use super::early_exit::{EarlyExit, Flow};
use super::state::Vm;
use crate::check::{self, BodyId, FunctionId, VariableId};
use crate::eval::code::{Call, Slot};
use crate::eval::problem;
use crate::eval::runtime::{Handler, MAX_DEPTH};
use crate::report::diagnostic::{Fallible, count, grouped};
use crate::report::source::Span;
use crate::value::Value;

impl Vm<'_> {
    pub(super) fn bind(&mut self, function: FunctionId, body: BodyId) {
        if self.runtime.calls.functions[function.index()].replace(body) != Some(body) {
            self.control.last_bindings += 1;
            self.control.bindings = self.control.last_bindings;
        }
    }

    /// Holds one more call of `body` to the limits.
    #[inline]
    fn afford_call(&mut self, body: BodyId, at: Span) -> Fallible {
        self.runtime.charge(1, at)?;
        if self.runtime.calls.is_full() {
            return Err(problem::too_deep(at, grouped(MAX_DEPTH as u64)));
        }
        self.runtime
            .site(at)
            .reserve(self.code.routine(body).bytes())
    }

    /// Begins the call at `from`, and gives the address to go on at.
    pub(super) fn call(&mut self, call: &Call, from: usize) -> Flow<usize> {
        let at = self.code.locations[from].span;
        let name = &self.program.functions[call.function.index()].name;
        let body = self.runtime.calls.functions[call.function.index()]
            .ok_or_else(|| check::problem::unknown_function(at, name))?;
        let (routine, given) = (self.code.routine(body), call.arguments.len());
        if routine.parameters.len() != given {
            let wanted = count(routine.parameters.len(), "argument");
            let usage = format_args!("{name}(…)");
            return Err(check::problem::argument_count(at, name, wanted, given, usage).into());
        }
        self.afford_call(body, at)?;
        let dead = self.runtime.dead_slots(self.code, from);
        let calls = &mut self.runtime.calls;
        calls.enter(call, from, body, routine, dead, &mut self.registers);
        Ok(routine.entry)
    }

    pub(super) fn check_defined(&self, slot: Slot, variable: VariableId, at: Span) -> Fallible {
        let name = &self.program.variables[variable.index()].name;
        match self.registers.slot(slot) {
            Value::Unset => Err(check::problem::before_let(at, name)),
            _ => Ok(()),
        }
    }

    pub(super) fn check_returned(&self, result: Slot, function: FunctionId, at: Span) -> Fallible {
        let Value::Unset = self.registers.slot(result) else {
            return Ok(());
        };
        let name = &self.program.functions[function.index()].name;
        let help = format_args!("end each way through `{name}` with `return value`");
        Err(check::problem::no_result(at, name, help))
    }

    /// Runs a key, a rule or an answer.
    #[inline]
    pub(super) fn handle(
        &mut self,
        handler: &Handler,
        number: Option<i64>,
        at: Span,
    ) -> Flow<Value> {
        let (body, routine) = (handler.body, self.code.routine(handler.body));
        self.afford_call(body, at)?;
        let calls = &mut self.runtime.calls;
        calls.enter_handler(routine, &mut self.registers);
        if !routine.parameters.is_empty() {
            let captured = handler.captured.iter().cloned();
            let values = number.map(Value::Number).into_iter().chain(captured);
            for (&parameter, value) in routine.parameters.iter().zip(values) {
                self.registers.put(parameter, value);
            }
        }
        let from = self.starting_at(routine.entry);
        let mut flow = self.within_world(|vm| vm.nested(at, |vm| vm.evaluate(from)));
        let calls = &mut self.runtime.calls;
        calls.leave_handler(routine, &mut self.registers);
        if let Err(EarlyExit::Failed(problem)) = &mut flow {
            problem.chain.push(at, &routine.title);
        }
        flow
    }

    /// Runs a key or a rule. The end of the walk leaves it alone, but in a search it drops the
    /// whole move.
    #[inline]
    pub(super) fn react(&mut self, handler: &Handler, number: Option<i64>, at: Span) -> Flow {
        match self.handle(handler, number, at) {
            Err(EarlyExit::Ended) if !self.runtime.is_searching() => Ok(()),
            flow => flow.map(drop),
        }
    }
}
