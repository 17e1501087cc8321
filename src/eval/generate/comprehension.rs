//! Code for comprehensions, which stop at the item that decides them.

use super::generator::{Generator, Haste, Passage};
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
            let (end, haste) = (this.out.landing(), this.haste(block));
            let result = this.declare(result);
            this.passages.push(Passage::Comprehension(end, haste));
            for statement in &block.statements {
                this.statement(statement);
            }
            this.out.place(end);
            this.emit(Instruction::Copy(to, result.last_use()), span);
        });
    }

    fn haste(&mut self, comprehension: &Block) -> Haste {
        let last = comprehension.statements.last();
        let Some(StatementKind::For(_, _, round)) = last.map(|last| &last.kind) else {
            return Haste::Never;
        };
        let summary = Summary::of(round, &comprehension.locals, &self.program.variables);
        let effects = self.program.effects(&summary);
        let has_all_calls = self.callees.are_final || summary.calls.is_empty();
        if effects.intersects(Effects::CHANGING) {
            Haste::Never
        } else if has_all_calls && !effects.contains(Effects::ANSWER) {
            Haste::Always
        } else {
            Haste::Unless(self.out.summary(summary))
        }
    }

    pub(super) fn decided(&mut self, span: Span) {
        let innermost = self.innermost(|passage| matches!(passage, Passage::Comprehension(..)));
        let Some((depth, Passage::Comprehension(end, haste))) = innermost else {
            return;
        };
        let mut go_on = None;
        match haste {
            Haste::Always => {}
            Haste::Never => return,
            Haste::Unless(round) => {
                let to = *go_on.insert(self.out.landing());
                self.emit(Instruction::GotoIfChanging(round, to), span);
            }
        }
        self.pass(depth);
        self.emit(Instruction::Goto(end), span);
        if let Some(landing) = go_on {
            self.out.place(landing);
        }
    }
}
