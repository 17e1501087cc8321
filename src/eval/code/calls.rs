//! Code for calls of functions, the small ones inlined.

use super::statement::{Generator, Passage};
use super::{Instruction, Operand, RegionKind};
use crate::check::tree::{Body, Expr};
use crate::check::{BodyId, Effects, FunctionId};
use crate::report::source::Span;
use crate::value::Kinds;

/// The most nodes of a function, with all that it calls, that is inlined.
const MOST_INLINED: usize = 80;
const MOST_INLINE_DEPTH: usize = 8;

impl<'g> Generator<'g> {
    pub(super) fn call(
        &mut self,
        function: FunctionId,
        arguments: &[Expr],
        needs_value: bool,
        to: Operand,
        span: Span,
    ) {
        let Some(body) = self.inlined(function, arguments.len(), needs_value) else {
            let arguments = self.operands(arguments).into();
            let gives = self.program.result_kinds(function);
            if !needs_value || !gives.contains(Kinds::NOTHING) {
                return self.out.emit(
                    Instruction::Call {
                        to,
                        function,
                        arguments,
                        needs_value,
                    },
                    span,
                );
            }
            let result = self.out.slot();
            self.out.emit(
                Instruction::Call {
                    to: Operand::Temporary(result),
                    function,
                    arguments,
                    needs_value,
                },
                span,
            );
            self.out.emit(Instruction::Returned(result, function), span);
            return self.out.emit(
                Instruction::Copy {
                    to,
                    from: Operand::Temporary(result),
                },
                span,
            );
        };
        self.scoped(|this| {
            // A parameter that is never assigned can be its argument's own register.
            let values: Vec<Operand> = arguments
                .iter()
                .map(|argument| this.steady(argument, true))
                .collect();
            for (&parameter, from) in body.parameters.iter().zip(values) {
                if this.program.variables[parameter.index()].is_assigned {
                    let to = this.declare_in_block(parameter);
                    this.out.emit(Instruction::Copy { to, from }, span);
                } else {
                    let register = this.kept(from);
                    this.out.bind(parameter, register);
                }
            }
            let end = this.out.label();
            this.out.open_region(
                RegionKind::Inlined {
                    function,
                    needs_value,
                },
                span,
            );
            this.passages.push(Passage::Inlined { to, end });
            this.block(&body.block);
            this.passages.pop();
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
        let body = self.unit.bodies.get(
            id.index()
                .checked_sub(self.unit.bodies.first()?.id.index())?,
        )?;
        let may_lack_value =
            needs_value && self.program.result_kinds(function).contains(Kinds::NOTHING);
        if !self.uses_short_cuts || may_lack_value || body.parameters.len() != given {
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
        if depth == MOST_INLINE_DEPTH
            || summary.effects.intersects(Effects::ROUTE | Effects::ANSWER)
        {
            return None;
        }
        let mut size = summary.size;
        for &callee in &summary.calls {
            size += summary.call_count
                * self.inline_size(self.program.sole_body(callee)?, depth + 1)?;
        }
        let size = (size <= MOST_INLINED).then_some(size);
        self.inline_sizes.insert(body, size);
        size
    }
}
