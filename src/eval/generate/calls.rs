//! Code for calls of functions, the small ones inlined.

use super::generator::{Enclosing, Generator};
use crate::check::tree::{Body, Expr};
use crate::check::{BodyId, Effects, FunctionId};
use crate::eval::code::{Call, Instruction, Operand, Operands, RegionKind};
use crate::report::source::Span;
use crate::value::Kinds;

/// The most nodes of a function, with all that it calls, that is inlined.
const MAX_INLINED: usize = 80;
const MAX_INLINE_DEPTH: usize = 8;

impl<'g> Generator<'g> {
    pub(super) fn call(
        &mut self,
        function: FunctionId,
        arguments: &[Expr],
        needs_value: bool,
        to: Operand,
        span: Span,
    ) {
        let inlined = self.inlined(function, arguments.len(), needs_value);
        let operands: Operands = match inlined {
            Some(_) => arguments
                .iter()
                .map(|argument| self.steady(argument, true))
                .collect(),
            None => self.arguments(arguments),
        };
        for (argument, &operand) in arguments.iter().zip(&operands) {
            if let Some(item) = self.replaced_by(to, argument)
                && self.callees.cannot_notice(function, item.variable)
            {
                self.vacate_item(&item, operand, &operands);
            }
        }
        let call = Call {
            to,
            function,
            body: self.program.sole_body(function),
            arguments: operands,
            needs_value,
        };
        match inlined {
            Some(body) => self.inline(call, body, span),
            None => self.emit_call(call, span),
        }
    }

    /// A call hands its words over one by one. So in a recursion, none may be read from a parameter
    /// that comes before its own.
    fn arguments(&mut self, written: &[Expr]) -> Operands {
        let mut operands = self.operands(written);
        for (nth, (operand, argument)) in operands.iter_mut().zip(written).enumerate() {
            let mut earlier = self.out.routine.parameters.iter().take(nth);
            if operand.word().is_some() && earlier.any(|own| own.word() == operand.word()) {
                *operand = self.copied(*operand, argument);
            }
        }
        operands.into()
    }

    fn emit_call(&mut self, call: Call, span: Span) {
        let Call { to, function, .. } = call;
        if !self.may_lack_value(function, call.needs_value) {
            return self.emit(Instruction::Call(call), span);
        }
        let result = self.out.slot();
        let from = Operand::Temporary(result);
        self.emit(Instruction::Call(Call { to: from, ..call }), span);
        self.emit(Instruction::Returned(result, function), span);
        self.emit(Instruction::Copy(to, from), span);
    }

    fn may_lack_value(&self, function: FunctionId, needs_value: bool) -> bool {
        needs_value && self.program.result_kinds(function).contains(Kinds::NOTHING)
    }

    fn inline(&mut self, call: Call, body: &Body, span: Span) {
        let to = call.to;
        self.scoped(|this| {
            // A parameter that is never assigned can be its argument's own register.
            for (&parameter, from) in body.parameters.iter().zip(call.arguments) {
                if this.variable(parameter).is_assigned {
                    let to = this.declare_in_block(parameter);
                    this.emit(Instruction::Copy(to, from), span);
                } else {
                    let register = this.kept(from);
                    this.out.bind(parameter, register);
                }
            }
            let end = this.out.label();
            let region = RegionKind::Inlined(call.function, call.needs_value);
            this.out.open_region(region, span);
            this.enclosing.push(Enclosing::Inlined { to, end });
            this.block(&body.block);
            this.enclosing.pop();
            this.give_nothing(to);
            this.out.close_region();
            this.out.place(end);
        });
    }

    /// The body to put in place of a call, if it is small and the call cannot fail as a call.
    fn inlined(
        &mut self,
        function: FunctionId,
        given: usize,
        needs_value: bool,
    ) -> Option<&'g Body> {
        let id = self.program.sole_body(function)?;
        let first = self.unit.bodies.first()?.id;
        let body = self
            .unit
            .bodies
            .get(id.index().checked_sub(first.index())?)?;
        let may_lack_value = self.may_lack_value(function, needs_value);
        let may_inline = self.optimises && !self.keeps_variables;
        if !may_inline || may_lack_value || body.parameters.len() != given {
            return None;
        }
        self.inline_size(id, 0).map(|_| body)
    }

    fn inline_size(&mut self, body: BodyId, depth: usize) -> Option<usize> {
        if let Some(&known) = self.inline_sizes.get(&body) {
            return known;
        }
        // While it is being measured it counts as too large, which is right if it calls itself.
        self.inline_sizes.insert(body, None);
        let summary = &self.program.bodies[body.index()].summary;
        // Keys and answers can call it again.
        if depth == MAX_INLINE_DEPTH || summary.effects.intersects(Effects::ROUTE | Effects::ANSWER)
        {
            return None;
        }
        let mut size = summary.size;
        for &callee in &summary.calls {
            size += summary.call_count
                * self.inline_size(self.program.sole_body(callee)?, depth + 1)?;
        }
        let size = (size <= MAX_INLINED).then_some(size);
        self.inline_sizes.insert(body, size);
        size
    }
}
