//! Code for loops.

use super::generator::{Generator, Passage};
use crate::check::builtins::Query;
use crate::check::tree::{Block, Expr, ExprKind};
use crate::check::{Effects, Summary, VariableId};
use crate::eval::code::{
    Gathered, Instruction, Landing, NumbersAhead, Operand, RayAhead, RegionKind, SkippingLoop,
    Slot, Word,
};
use crate::report::source::Span;
use crate::syntax::ast::RangeEnd;
use crate::value::{List, Value};

/// Where a `for` takes its items from.
enum Supply {
    Numbers(NumbersAhead),
    /// With the word of its variable.
    Gathered(Word, Gathered),
    Ray(RayAhead),
    Items {
        items: Slot,
        next: Word,
    },
}

impl Generator<'_> {
    /// The test stands after the body, so that a round takes one goto. It is given the landings of
    /// the body, of itself and of the end.
    fn looping(
        &mut self,
        body: &Block,
        is_for: bool,
        span: Span,
        test: impl FnOnce(&mut Self, [Landing; 3]),
    ) {
        let landings @ [start, next, end] = [(); 3].map(|()| self.out.landing());
        let began = self.out.word();
        self.emit(Instruction::EnterLoop(began, next), span);
        self.out
            .open_region(RegionKind::Loop { began, is_for }, span);
        self.out.place(start);
        self.passages.push(Passage::Loop { next, end });
        self.block(body);
        self.passages.pop();
        self.out.place(next);
        test(self, landings);
        self.out.close_region();
        self.out.place(end);
    }

    pub(super) fn while_loop(&mut self, condition: &Expr, body: &Block, span: Span) {
        self.looping(body, false, span, |this, [start, _, end]| {
            this.goto_if(condition, false, end);
            this.emit(Instruction::Loop(start), span);
        });
    }

    /// A `repeat`, or a `for` that does not use its variable.
    pub(super) fn repeat(&mut self, count: &Expr, body: &Block, is_for: bool, span: Span) {
        let counter = self.out.word();
        self.unary(count, |of| Instruction::Rounds(counter, of), count.span);
        let fewest = SkippingLoop::FEWEST_ROUNDS as i64;
        let is_short = matches!(count.constant(), Some(&Value::Number(rounds)) if rounds < fewest);
        let summary = Summary::of(body, &[], &self.program.variables);
        let assigns = self.program.effects(&summary).contains(Effects::ASSIGN);
        let skipping = if is_short {
            None
        } else {
            self.skipping_loop(summary, counter)
        };
        if let Some(skipping) = skipping {
            self.emit(Instruction::BeginSkipping(skipping.into()), span);
        }
        self.looping(body, is_for, span, |this, [start, ..]| {
            this.emit(Instruction::Round(counter, assigns, start), span);
            if let Some(skipping) = skipping {
                this.emit(Instruction::Skip(skipping.into(), start), span);
            }
        });
    }

    fn skipping_loop(&mut self, summary: Summary, counter: Word) -> Option<SkippingLoop> {
        let effects = self.program.effects(&summary);
        // The settings of a world are handed over one by one.
        if !self.uses_short_cuts || effects.intersects(Effects::UNREPEATABLE) || summary.sets {
            return None;
        }
        let variables = summary
            .assigns
            .iter()
            .map(|&id| self.register(id))
            .collect();
        self.out.code.loops.push(variables);
        Some(SkippingLoop {
            number: self.out.code.loops.len() as u32 - 1,
            body: self.out.summary(summary),
            counter,
            rest: self.out.lasting_word(),
            left: self.out.word(),
            glances: self.out.word(),
            witness: self.out.word(),
            expected: self.out.word(),
            ticket: self.out.word(),
        })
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
            let supply = this.supply(items, to);
            this.reveal(variable);
            this.looping(body, true, span, |this, [body, ..]| {
                let next = match supply {
                    Supply::Numbers(numbers) => Instruction::NextNumber(to, numbers, body),
                    Supply::Gathered(to, from) => Instruction::NextGathered(to, from, body),
                    Supply::Ray(ray) => Instruction::NextOnRay(to, ray, body),
                    Supply::Items { items, next } => Instruction::NextItem(to, items, next, body),
                };
                this.emit(next, span)
            });
        });
    }

    fn supply(&mut self, sequence: &Expr, to: Operand) -> Supply {
        if let Some(numbers) = self.range(sequence) {
            return Supply::Numbers(numbers);
        }
        if let Some(ray) = self.cast(sequence) {
            return Supply::Ray(ray);
        }
        if let Operand::Cell(to) = to
            && let Some(from) = self.gather(sequence)
        {
            return Supply::Gathered(to, from);
        }
        let (items, next) = (self.out.slot(), self.out.word());
        self.unary(
            sequence,
            |of| Instruction::Items(items, next, of),
            sequence.span,
        );
        self.passages.push(Passage::Local(items));
        Supply::Items { items, next }
    }

    /// Where `items` are, if they are written as a ray.
    fn cast(&mut self, items: &Expr) -> Option<RayAhead> {
        let [from, direction] = items.asks(Query::Ray)? else {
            return None;
        };
        let ray = RayAhead {
            cell: self.out.word(),
            course: self.out.word(),
            passed: self.out.slot(),
        };
        let [from, direction] = self.pair(from, direction);
        self.emit(Instruction::Cast(ray, from, direction), items.span);
        self.passages.push(Passage::Local(ray.passed));
        Some(ray)
    }

    /// Where `items` are, if they are the neighbours of a cell.
    fn gather(&mut self, items: &Expr) -> Option<Gathered> {
        if let ExprKind::Builtin(builtin, arguments) = &items.kind
            && let Some(query @ (Query::Around | Query::Touching)) = builtin.query()
            && let [cell] = &arguments[..]
            && self.uses_short_cuts
        {
            let (to, cell) = (self.out.gathered(), self.operand(cell));
            self.emit(Instruction::Gather(to, query, cell), items.span);
            return Some(to);
        }
        None
    }

    /// Where `items` are, if they are written as a range.
    fn range(&mut self, items: &Expr) -> Option<NumbersAhead> {
        let ([from, to], bound) = match &items.kind {
            ExprKind::Range(from, to, bound) => (self.pair(from, to), *bound),
            &ExprKind::Constant(Value::List(List::Range { first, len })) => {
                let ends = [first, first.checked_add_unsigned(len)?];
                let ends = ends.map(|end| Operand::Number(self.out.number(end)));
                (ends, RangeEnd::Excluded)
            }
            _ => return None,
        };
        let (next, end) = (self.out.word(), self.out.word());
        let numbers = NumbersAhead { next, end };
        self.emit(Instruction::Bounds(numbers, from, to, bound), items.span);
        Some(numbers)
    }

    pub(super) fn leave_loop(&mut self, is_break: bool, span: Span) {
        let innermost = self.innermost(|passage| matches!(passage, Passage::Loop { .. }));
        if let Some((depth, Passage::Loop { next, end })) = innermost {
            self.pass(depth);
            self.emit(Instruction::Goto(if is_break { end } else { next }), span);
        }
    }
}
