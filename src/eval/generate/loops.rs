//! Code for loops.

use super::generator::{Enclosing, Generator};
use crate::check::builtins::Query;
use crate::check::tree::{Block, Expr, ExprKind};
use crate::check::{Effects, Summary, VariableId};
use crate::eval::code::{
    BatchedLoop, Instruction, Iteration, Label, LoopBody, LoopId, RayState, RegionKind, Slot, Word,
};
use crate::report::source::Span;
use crate::syntax::ast::RangeEnd;
use crate::value::{Kinds, List, Value};

/// Where a `for` takes its items from.
enum Supply {
    Range { next: Word, end: Word },
    Ray(RayState),
    Items { items: Slot, next: Word },
}

impl Generator<'_> {
    /// The test stands after the body, so that a round takes one goto. It is given the labels of
    /// the body, of itself and of the end.
    fn looping(
        &mut self,
        body: &Block,
        began: Word,
        is_for: bool,
        span: Span,
        test: impl FnOnce(&mut Self, [Label; 3]),
    ) {
        let labels @ [start, next, end] = [(); 3].map(|()| self.out.label());
        self.emit(Instruction::EnterLoop(next, began), span);
        self.out
            .open_region(RegionKind::Loop { began, is_for }, span);
        self.out.place(start);
        self.enclosing.push(Enclosing::Loop { next, end });
        self.block(body);
        self.enclosing.pop();
        self.out.place(next);
        test(self, labels);
        self.out.close_region();
        self.out.place(end);
    }

    pub(super) fn while_loop(&mut self, condition: &Expr, body: &Block, span: Span) {
        let began = self.out.word();
        self.looping(body, began, false, span, |this, [start, _, end]| {
            this.jump_if(condition, false, end);
            this.emit(Instruction::Loop(Iteration(start)), span);
        });
    }

    /// A `repeat`, or a `for` that does not use its variable.
    pub(super) fn repeat(&mut self, count: &Expr, body: &Block, is_for: bool, span: Span) {
        let (counter, began) = (self.out.word(), self.out.word());
        self.unary(count, |of| Instruction::Count(counter, of), count.span);
        let summary = Summary::of(body, &[], &self.program.variables);
        let assigns = self.program.effects(&summary).contains(Effects::ASSIGN);
        let batched = self.skippable(count, summary).map(|id| BatchedLoop {
            id,
            counter,
            left: self.out.word(),
            began,
        });
        if let Some(batched) = batched {
            self.emit(Instruction::FirstBatch(batched), span);
        }
        self.looping(body, began, is_for, span, |this, [start, ..]| {
            if !assigns {
                let address = this.out.next_address();
                this.out.tabulable.push((address, began));
            }
            this.emit(Instruction::Repeat(Iteration(start), counter), span);
            if let Some(batched) = batched {
                this.emit(Instruction::NextBatch(Iteration(start), batched), span);
            }
        });
    }

    /// Registers a loop with the cycle detector, unless it is short or can never be skipped.
    fn skippable(&mut self, count: &Expr, summary: Summary) -> Option<LoopId> {
        let fewest = BatchedLoop::MIN_ITERATIONS as i64;
        let is_short = matches!(count.constant(), Some(&Value::Number(count)) if count < fewest);
        let effects = self.program.effects(&summary);
        // The settings of a world are handed over one by one.
        if !self.optimises || is_short || effects.intersects(Effects::UNREPEATABLE) || summary.sets
        {
            return None;
        }
        let assigned = summary
            .assigns
            .iter()
            .map(|&id| self.register(id))
            .collect();
        let loops = &mut self.out.code.loops;
        loops.push(LoopBody { summary, assigned });
        Some(LoopId(loops.len() as u32 - 1))
    }

    pub(super) fn for_loop(
        &mut self,
        variable: VariableId,
        items: &Expr,
        body: &Block,
        span: Span,
    ) {
        self.scoped(|this| {
            let to = this.declare_in_block(variable);
            let supply = this.supply(items);
            this.reveal(variable);
            let began = this.out.word();
            this.looping(body, began, true, span, |this, [body, ..]| {
                let body = Iteration(body);
                let next = match supply {
                    Supply::Range { next, end } => {
                        Instruction::NextInRange(body, next, end.into(), to)
                    }
                    Supply::Ray(ray) => Instruction::NextOnRay(body, ray, to),
                    Supply::Items { items, next } => Instruction::NextItem(body, items, next, to),
                };
                this.emit(next, span)
            });
        });
    }

    fn supply(&mut self, sequence: &Expr) -> Supply {
        if let Some(range) = self.range(sequence) {
            return range;
        }
        if let Some(ray) = self.cast(sequence) {
            return Supply::Ray(ray);
        }
        let (items, next) = (self.out.slot(), self.out.word());
        self.unary(
            sequence,
            |of| Instruction::BeginItems(next, of, items),
            sequence.span,
        );
        self.enclosing.push(Enclosing::Local(items));
        Supply::Items { items, next }
    }

    /// Where `items` are, if they are written as a ray.
    fn cast(&mut self, items: &Expr) -> Option<RayState> {
        let [from, direction] = items.asks(Query::Ray)? else {
            return None;
        };
        let ray = RayState {
            cell: self.out.word(),
            course: self.out.word(),
            passed: self.out.slot(),
        };
        let [from, direction] = self.pair(from, direction);
        let from = self.unboxed(from, Kinds::CELL, items.span);
        self.emit(Instruction::BeginRay(from, direction, ray), items.span);
        self.enclosing.push(Enclosing::Local(ray.passed));
        Some(ray)
    }

    /// Where `items` are, if they are written as a range.
    fn range(&mut self, items: &Expr) -> Option<Supply> {
        let (ends, bound) = match &items.kind {
            ExprKind::Range(from, to, bound) => (self.pair(from, to), *bound),
            &ExprKind::Constant(Value::List(List::Range { first, len })) => {
                let ends = [first, first.checked_add_unsigned(len)?];
                let ends = ends.map(|end| self.out.constant(&Value::Number(end)));
                (ends, RangeEnd::Excluded)
            }
            _ => return None,
        };
        let (next, end) = (self.out.word(), self.out.word());
        let [from, to] = ends.map(|end| self.unboxed(end, Kinds::NUMBER, items.span));
        self.emit(
            Instruction::BeginRange(end, from, to, bound, next),
            items.span,
        );
        Some(Supply::Range { next, end })
    }

    pub(super) fn leave_loop(&mut self, is_break: bool, span: Span) {
        let innermost = self.innermost(|enclosing| matches!(enclosing, Enclosing::Loop { .. }));
        if let Some((depth, Enclosing::Loop { next, end })) = innermost {
            self.pass(depth);
            self.emit(Instruction::Jump(if is_break { end } else { next }), span);
        }
    }
}
