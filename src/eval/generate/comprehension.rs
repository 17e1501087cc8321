//! Code for comprehensions, which stop at the item that decides them.

use super::generator::{Enclosing, Generator, ShortCircuit};
use crate::check::tree::{Block, StatementKind};
use crate::check::{Effects, Summary, VariableId};
use crate::eval::code::{Instruction, Operand};
use crate::report::source::Span;

impl Generator<'_> {
    pub(super) fn comprehension(
        &mut self,
        block: &Block,
        result: VariableId,
        to: Operand,
        span: Span,
    ) {
        self.scoped(|this| {
            let (end, short_circuit) = (this.out.label(), this.short_circuit(block));
            let result = this.declare(result);
            this.enclosing
                .push(Enclosing::Comprehension(end, short_circuit));
            for statement in &block.statements {
                this.statement(statement);
            }
            this.out.place(end);
            this.emit(Instruction::Copy(to, result.last_use()), span);
        });
    }

    fn short_circuit(&mut self, comprehension: &Block) -> ShortCircuit {
        let last = comprehension.statements.last();
        let Some(StatementKind::For(_, _, round)) = last.map(|last| &last.kind) else {
            return ShortCircuit::Never;
        };
        let summary = Summary::of(round, &comprehension.locals, &self.program.variables);
        let effects = self.program.effects(&summary);
        let has_all_calls = self.callees.are_final || summary.calls.is_empty();
        if effects.intersects(Effects::CHANGING) {
            ShortCircuit::Never
        } else if has_all_calls && !effects.contains(Effects::ANSWER) {
            ShortCircuit::Always
        } else {
            ShortCircuit::Unless(self.out.summary(summary))
        }
    }

    pub(super) fn decided(&mut self, span: Span) {
        let innermost =
            self.innermost(|enclosing| matches!(enclosing, Enclosing::Comprehension(..)));
        let Some((depth, Enclosing::Comprehension(end, short_circuit))) = innermost else {
            return;
        };
        let mut go_on = None;
        match short_circuit {
            ShortCircuit::Always => {}
            ShortCircuit::Never => return,
            ShortCircuit::Unless(round) => {
                let to = *go_on.insert(self.out.label());
                self.emit(Instruction::JumpIfEffects(to, round), span);
            }
        }
        self.pass(depth);
        self.emit(Instruction::Jump(end), span);
        if let Some(label) = go_on {
            self.out.place(label);
        }
    }
}
