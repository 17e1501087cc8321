//! Generates code for function calls, and inlines small functions.

use super::builder::is_unboxed;
use super::{Enclosing, Generator, ReturnConvention};
use crate::check::tree::{Body, Call, Expr};
use crate::check::{BodyId, Effects, FunctionId};
use crate::eval::code::{CallSite, CallTarget, Instruction, Operand, RegionKind};
use crate::report::source::Span;
use crate::value::TypeSet;

/// The most nodes that an inlined function may have, including everything that it calls.
const MAX_INLINE_SIZE: usize = 80;
const MAX_INLINE_DEPTH: usize = 8;

impl<'g> Generator<'g> {
    /// Emits a call, and returns the operand with its result. For an inlined call that is `to`, if
    /// given.
    pub(super) fn call(&mut self, expr: &Expr, call: &Call, to: Option<Operand>) -> Operand {
        let Some(body) = self.body_to_inline(call) else {
            return self.call_in_frame(call, to, expr.span);
        };
        let to = to.unwrap_or_else(|| self.out.temporary(expr.types()));
        let in_use = self.out.in_use;
        let steady = |argument| self.stable_operand(argument, true);
        let arguments: Vec<Operand> = call.arguments.iter().map(steady).collect();
        self.release_arguments(call, &arguments, Some(to));
        self.inline(call, body, &arguments, to, expr.span);
        self.out.in_use = in_use;
        to
    }

    /// In `t[k] = f(t[k])`, makes the argument the only reference to the item.
    fn release_arguments(&mut self, call: &Call, operands: &[Operand], to: Option<Operand>) {
        for (argument, &operand) in call.arguments.iter().zip(operands) {
            if let Some(item) = to.and_then(|to| self.replaced_by(to, argument))
                && self.callees.cannot_observe(call.function, item.variable)
            {
                self.release_item(&item, operand, operands);
            }
        }
    }

    /// Emits a real call. The callee's frame starts at the first free registers, so the arguments
    /// are evaluated into them.
    fn call_in_frame(&mut self, call: &Call, to: Option<Operand>, span: Span) -> Operand {
        let program = self.program;
        let parameters = |body: BodyId| &program.bodies[body.index()].parameters;
        let body = program.sole_body(call.function);
        let body = body.filter(|&body| parameters(body).len() == call.arguments.len());
        let offset = self.out.in_use;
        // Reserve the callee's `Word::ZERO`.
        self.out.word();
        let mut arguments = Vec::new();
        for (index, argument) in call.arguments.iter().enumerate() {
            let parameter = body.map(|body| self.variable(parameters(body)[index]));
            let types = parameter.map_or(TypeSet::ANY, |it| it.types);
            let register = *arguments.push_mut(self.out.parameter(index, types));
            let in_use = self.out.in_use;
            self.value_into(argument, register);
            self.out.in_use = in_use;
        }
        self.release_arguments(call, &arguments, to);
        let call_site = Box::new(CallSite {
            function: call.function,
            needs_value: call.needs_value,
            is_free: self.debugs && self.is_small(call.function),
            arguments: arguments.into(),
        });
        let link = |body| CallTarget {
            body,
            ..CallTarget::default()
        };
        match body {
            Some(body) => self.emit(Instruction::Call(link(body), offset, call_site), span),
            None => self.emit(Instruction::CallByName(offset, call_site), span),
        }
        self.out.in_use = offset;
        let types = program.result_types(call.function).outer();
        if is_unboxed(types) || types == TypeSet::NOTHING && !call.needs_value {
            return Operand::Unboxed(types, self.out.word().into());
        }
        let result = self.out.slot();
        if self.return_convention(call.function) == ReturnConvention::Scalar {
            self.emit(Instruction::Clear(result), span);
        }
        if self.may_lack_value(call.function, call.needs_value) {
            self.emit(Instruction::CheckReturned(result, call.function), span);
        }
        Operand::Temporary(result)
    }

    /// A function that never has a result also returns a scalar, because that is faster.
    pub(super) fn return_convention(&self, function: FunctionId) -> ReturnConvention {
        match self.program.result_types(function) {
            types if is_unboxed(types) || types == TypeSet::NOTHING => ReturnConvention::Scalar,
            _ => ReturnConvention::Value,
        }
    }

    fn may_lack_value(&self, function: FunctionId, needs_value: bool) -> bool {
        needs_value
            && self
                .program
                .result_types(function)
                .contains(TypeSet::NOTHING)
    }

    fn inline(&mut self, call: &Call, body: &Body, arguments: &[Operand], to: Operand, span: Span) {
        self.scoped(|this| {
            // A parameter that is never assigned can share its argument's register.
            for (&parameter, &from) in body.parameters.iter().zip(arguments) {
                if this.variable(parameter).is_assigned {
                    let to = this.declare_in_block(parameter);
                    this.emit(Instruction::Copy(to, from), span);
                } else {
                    let register = this.keep_alive(from);
                    this.out.bind(parameter, register);
                }
            }
            let end = this.out.label();
            let region = RegionKind::Inlined(call.function, call.needs_value);
            this.out.open_region(region, span);
            this.enclosing.push(Enclosing::Inlined { to, end });
            this.block(&body.block);
            this.enclosing.pop();
            this.clear_result(to);
            this.out.close_region();
            this.out.bind_label(end);
        });
    }

    /// The body to inline, if it is small and the call itself cannot fail.
    fn body_to_inline(&mut self, call: &Call) -> Option<&'g Body> {
        let id = self.program.sole_body(call.function)?;
        let bodies = &self.unit.bodies;
        let body = bodies.get(id.index().checked_sub(bodies.first()?.id.index())?)?;
        let may_lack_value = self.may_lack_value(call.function, call.needs_value);
        let may_inline = self.optimises && !self.debugs;
        if !may_inline || may_lack_value || body.parameters.len() != call.arguments.len() {
            return None;
        }
        self.inline_size(id, 0).map(|_| body)
    }

    /// Whether the function would be inlined in a whole script. A debugger charges no work for such a
    /// call, so that the same amount of work gets it as far as an ordinary run.
    fn is_small(&mut self, function: FunctionId) -> bool {
        let body = self.program.first_body(function);
        body.is_some_and(|body| self.inline_size(body, 0).is_some())
    }

    fn inline_size(&mut self, body: BodyId, depth: usize) -> Option<usize> {
        if let Some(&known) = self.inline_sizes.get(&body) {
            return known;
        }
        // Mark it as too large while measuring it, which gives the right result for recursion.
        self.inline_sizes.insert(body, None);
        let summary = &self.program.bodies[body.index()].summary;
        // A key or an answer could call the function recursively.
        if depth == MAX_INLINE_DEPTH || summary.effects.intersects(Effects::ROUTE | Effects::ANSWER)
        {
            return None;
        }
        let mut size = summary.size;
        for &callee in &summary.calls {
            let body = match self.debugs {
                true => self.program.first_body(callee),
                false => self.program.sole_body(callee),
            };
            size += summary.call_count * self.inline_size(body?, depth + 1)?;
        }
        let size = (size <= MAX_INLINE_SIZE).then_some(size);
        self.inline_sizes.insert(body, size);
        size
    }
}
