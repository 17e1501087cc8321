//! Generates code for loops and comprehensions.

use super::{Enclosing, Generator, ShortCircuit};
use crate::check::builtins::WorldFunction;
use crate::check::tree::{Block, Expr, ExprKind, StatementKind};
use crate::check::{EffectSummary, Effects, VariableId};
use crate::eval::code::{
    BatchedLoop, Instruction, Label, LoopBody, LoopId, LoopTarget, Neighbours, Operand, RayState,
    RegionKind, Word,
};
use crate::report::source::Span;
use crate::syntax::ast::RangeEnd;
use crate::value::{List, TypeSet, Value};

#[derive(Clone, Copy)]
pub(super) struct LoopHeader {
    pub span: Span,
    /// The span of the statement, if a debugger can stop at it after each iteration.
    pub written: Option<Span>,
}

impl Generator<'_> {
    /// Emits a loop with its test after the body, so that an iteration takes one jump. `test` gets
    /// the labels of the body and of the end.
    fn emit_loop(
        &mut self,
        body: &Block,
        start_work: Word,
        is_for: bool,
        LoopHeader { span, written }: LoopHeader,
        test: impl FnOnce(&mut Self, [Label; 2]),
    ) {
        let [start, next, first_test, end] = [(); 4].map(|()| self.out.label());
        self.emit(Instruction::EnterLoop(first_test, start_work), span);
        let region = RegionKind::Loop { start_work, is_for };
        self.out.open_region(region, span);
        self.out.bind_label(start);
        self.enclosing.push(Enclosing::Loop { next, end });
        self.block(body);
        self.enclosing.pop();
        self.out.bind_label(next);
        self.mark_statement(written);
        self.out.bind_label(first_test);
        test(self, [start, end]);
        self.out.close_region();
        self.out.bind_label(end);
    }

    pub(super) fn while_loop(&mut self, condition: &Expr, body: &Block, header: LoopHeader) {
        let (start_work, span) = (self.out.word(), header.span);
        self.emit_loop(body, start_work, false, header, |this, [start, end]| {
            this.jump_if(condition, false, end);
            this.emit(Instruction::Loop(LoopTarget(start)), span);
        });
    }

    /// Emits a `repeat`, or a `for` that does not use its variable.
    pub(super) fn repeat(&mut self, count: &Expr, body: &Block, is_for: bool, header: LoopHeader) {
        let (counter, start_work, span) = (self.out.word(), self.out.word(), header.span);
        self.unary(count, |of| Instruction::Count(counter, of), count.span);
        let summary = EffectSummary::of(body, &[], &self.program.variables);
        let assigns = self.program.effects(&summary).contains(Effects::ASSIGN);
        let batched = self.skippable(count, summary).map(|id| BatchedLoop {
            id,
            counter,
            remaining: self.out.word(),
            start_work,
        });
        if let Some(batched) = batched {
            self.emit(Instruction::FirstBatch(batched), span);
        }
        self.emit_loop(body, start_work, is_for, header, |this, [start, ..]| {
            if !assigns {
                let address = this.out.next_address();
                this.out.table_candidates.push((address, start_work));
            }
            this.emit(Instruction::Repeat(LoopTarget(start), counter), span);
            if let Some(batched) = batched {
                this.emit(Instruction::NextBatch(LoopTarget(start), batched), span);
            }
        });
    }

    /// Registers a loop with the cycle detector, unless it is short or can never be skipped.
    fn skippable(&mut self, count: &Expr, summary: EffectSummary) -> Option<LoopId> {
        let fewest = BatchedLoop::MIN_ITERATIONS as i64;
        let is_short = matches!(count.constant(), Some(&Value::Int(count)) if count < fewest);
        let effects = self.program.effects(&summary);
        // Each setting in a world must be produced individually, so such a loop cannot be skipped.
        if !self.optimises
            || is_short
            || effects.intersects(Effects::UNREPEATABLE)
            || summary.has_settings
        {
            return None;
        }
        let assigned = summary.assigns.iter().map(|&id| self.register(id));
        let assigned = assigned.collect();
        let loops = &mut self.out.code.loops;
        loops.push(LoopBody { summary, assigned });
        Some(LoopId(loops.len() as u32 - 1))
    }

    pub fn for_loop(
        &mut self,
        variable: VariableId,
        items: &Expr,
        body: &Block,
        header: LoopHeader,
    ) {
        self.scoped(|this| {
            let to = this.declare_in_block(variable);
            let mut next = this.begin_items(items, to);
            this.add_to_trace_scope(variable);
            let start_work = this.out.word();
            this.emit_loop(body, start_work, true, header, |this, [body, ..]| {
                if let Some(target) = next.target_mut() {
                    *target = body;
                }
                this.emit(next, header.span)
            });
        });
    }

    /// Emits the start of a `for`. Returns the instruction that puts the next item in `to`, whose
    /// target is not set yet.
    fn begin_items(&mut self, items: &Expr, to: Operand) -> Instruction {
        let (body, span) = (LoopTarget(Label(0)), items.span);
        if let Some((ends, bound)) = self.range_ends(items) {
            let (next, end) = (self.out.word(), self.out.word());
            let [from, last] = ends.map(|end| self.unboxed(end, TypeSet::INT, span));
            self.emit(Instruction::BeginRange(end, from, last, bound, next), span);
            return Instruction::NextInRange(body, next, end.into(), to);
        }
        let (list, word) = (self.out.slot(), self.out.word());
        let asks = |query| Some((query, items.arguments_of(query)?));
        let queries = [
            WorldFunction::Ray,
            WorldFunction::Around,
            WorldFunction::Touching,
        ];
        let next = match queries.into_iter().find_map(asks) {
            Some((WorldFunction::Ray, [from, direction])) => {
                let ray = RayState {
                    cell: word,
                    direction: self.out.word(),
                    seen: list,
                };
                let [from, direction] = self.pair(from, direction);
                let from = self.unboxed(from, TypeSet::CELL, span);
                self.emit(Instruction::BeginRay(from, direction, ray), span);
                Instruction::NextOnRay(body, ray, to)
            }
            Some((query, [cell])) if let Some(to) = to.word().filter(|_| self.optimises) => {
                (0..Neighbours::MAX_IN_WORDS).for_each(|_| _ = self.out.word());
                let state = Neighbours {
                    remaining: word,
                    list,
                };
                let cell = self.scalar(cell, TypeSet::CELL);
                self.emit(Instruction::BeginNeighbours(cell, query, state), span);
                Instruction::NextNeighbour(body, state, to)
            }
            _ => {
                self.unary(items, |of| Instruction::BeginItems(word, of, list), span);
                Instruction::NextItem(body, list, word, to)
            }
        };
        self.enclosing.push(Enclosing::Local(list));
        next
    }

    /// The bounds of `items`, if it is a range.
    fn range_ends(&mut self, items: &Expr) -> Option<([Operand; 2], RangeEnd)> {
        match &items.kind {
            ExprKind::Range(from, to, bound) => Some((self.pair(from, to), *bound)),
            &ExprKind::Constant(Value::List(List::Range { first, len })) => {
                let ends = [first, first.checked_add_unsigned(len)?].map(Value::Int);
                Some((ends.map(|end| self.out.constant(&end)), RangeEnd::Excluded))
            }
            _ => None,
        }
    }

    pub(super) fn leave_loop(&mut self, is_break: bool, span: Span) {
        let innermost = self.innermost(|enclosing| matches!(enclosing, Enclosing::Loop { .. }));
        if let Some((depth, Enclosing::Loop { next, end })) = innermost {
            self.exit_scopes(depth);
            self.emit(Instruction::Jump(if is_break { end } else { next }), span);
        }
    }

    /// Emits a comprehension. It stops at the item that decides its result, if that is
    /// unobservable.
    pub fn comprehension(&mut self, block: &Block, result: VariableId, to: Operand, span: Span) {
        self.scoped(|this| {
            let (end, short_circuit) = (this.out.label(), this.short_circuit(block));
            let result = this.declare(result);
            let enclosing = Enclosing::Comprehension(end, short_circuit);
            this.enclosing.push(enclosing);
            block.statements.iter().for_each(|it| this.statement(it));
            this.out.bind_label(end);
            this.emit(Instruction::Copy(to, result.last_use()), span);
        });
    }

    /// Decides whether `any`, `all` or `first` may stop a comprehension early. It may not if the
    /// comprehension has side effects.
    fn short_circuit(&mut self, comprehension: &Block) -> ShortCircuit {
        let last = comprehension.statements.last();
        let Some(StatementKind::For(_, _, body)) = last.map(|last| &last.kind) else {
            return ShortCircuit::Never;
        };
        let summary = EffectSummary::of(body, &comprehension.locals, &self.program.variables);
        let effects = self.program.effects(&summary);
        let has_all_calls = self.callees.are_final || summary.calls.is_empty();
        if effects.intersects(Effects::MUTATING) {
            ShortCircuit::Never
        } else if has_all_calls && !effects.contains(Effects::ANSWER) {
            ShortCircuit::Always
        } else {
            ShortCircuit::Unless(self.out.summary(summary))
        }
    }

    pub(super) fn early_exit(&mut self, span: Span) {
        let innermost = self.innermost(|it| matches!(it, Enclosing::Comprehension(..)));
        let Some((depth, Enclosing::Comprehension(end, short_circuit))) = innermost else {
            return;
        };
        let keep_going = self.out.label();
        match short_circuit {
            ShortCircuit::Always => {}
            ShortCircuit::Never => return,
            ShortCircuit::Unless(body) => {
                self.emit(Instruction::JumpIfEffects(keep_going, body), span)
            }
        }
        self.exit_scopes(depth);
        self.emit(Instruction::Jump(end), span);
        if let ShortCircuit::Unless(_) = short_circuit {
            self.out.bind_label(keep_going);
        }
    }
}
