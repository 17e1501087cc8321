//! Blocks, branches and loops.

use super::statement::nothing;
use super::{Compiler, Operand, Purpose, Test};
use crate::eval::fast::{self, Bound};
use crate::eval::footprint::{Footprint, LoopFootprint, Use};
use crate::eval::machine::{Exit, Flow, Machine, Op};
use crate::eval::operators::item;
use crate::eval::problem;
use crate::eval::value::{Kinds, Value};
use crate::report::source::Span;
use crate::syntax::ast::{Block, Expr, ExprKind, Name, StatementKind};

/// Runs the rounds of a loop, and catches its `break`.
#[inline(always)]
fn looping(m: &mut Machine, at: Span, rounds: impl FnOnce(&mut Machine) -> Flow) -> Flow {
    let spent = m.budget.spent();
    match rounds(m) {
        Ok(()) | Err(Exit::Break) => Ok(()),
        Err(exit) => Err(m.leave_loop(exit, at, spent)),
    }
}

impl Compiler<'_> {
    pub(super) fn block(&mut self, block: &Block) -> Op {
        for pair in block.windows(2) {
            let word = match pair[0].kind {
                StatementKind::Return(_) => "return",
                StatementKind::Break => "break",
                StatementKind::Stop => "stop",
                _ => continue,
            };
            self.warnings.report(|| problem::unreachable_code(pair[1].span, word));
            break;
        }
        let ops: Vec<Op> = self.scoped(|c| block.iter().map(|statement| c.statement(statement)).collect());
        let ops = match <[Op; 1]>::try_from(ops) {
            Ok([only]) => return only,
            Err(ops) => ops,
        };
        match <[Op; 2]>::try_from(ops) {
            Ok([first, second]) => Box::new(move |m| first(m).and_then(|()| second(m))),
            Err(ops) => Box::new(move |m| ops.iter().try_for_each(|op| op(m))),
        }
    }

    pub(super) fn branches(&mut self, arms: &[(Expr, Block)], otherwise: Option<&Block>) -> Op {
        let arms: Vec<_> =
            arms.iter().map(|(test, then)| (self.expect(test, Kinds::TRUTH), self.block(then))).collect();
        let otherwise = otherwise.map(|block| self.block(block));
        match (<[_; 1]>::try_from(arms), otherwise) {
            (Ok([(test, then)]), None) => Box::new(move |m| if test.truth(m)? { then(m) } else { Ok(()) }),
            (Ok([(test, then)]), Some(otherwise)) => {
                Box::new(move |m| if test.truth(m)? { then(m) } else { otherwise(m) })
            }
            (Err(arms), otherwise) => {
                let otherwise = otherwise.unwrap_or_else(nothing);
                Box::new(move |m| {
                    for (test, then) in &arms {
                        if test.truth(m)? {
                            return then(m);
                        }
                    }
                    otherwise(m)
                })
            }
        }
    }

    fn loop_body(&mut self, block: &Block) -> Op {
        self.scope.loops += 1;
        let body = self.block(block);
        self.scope.loops -= 1;
        body
    }

    fn counted_body(&mut self, block: &Block) -> (Op, Footprint) {
        let (first, outer_locals) = (self.uses.len(), self.scope.locals());
        let body = self.loop_body(block);
        (body, Footprint::of(&self.uses[first..], outer_locals))
    }

    pub(super) fn repeat(&mut self, count: &Expr, block: &Block, at: Span) -> Op {
        let count = self.expect(count, Kinds::NUMBER);
        if let (Some(&Value::Number(rounds @ ..0)), Purpose::Check) = (count.constant(), self.purpose) {
            self.report(|_| problem::negative_repeat(count.span, rounds));
        }
        let (body, footprint) = self.counted_body(block);
        let footprint = LoopFootprint::new(footprint);
        Box::new(move |m| {
            let rounds = count.number(m)?;
            let rounds = u64::try_from(rounds).map_err(|_| m.fail(problem::negative_repeat(count.span, rounds)))?;
            looping(m, at, |m| fast::repeat(m, rounds, &body, &footprint, at))
        })
    }

    /// Adds its footprint to `rest`, unless it is `steps` or a bare variable.
    fn side_of_bound(&mut self, side: &Expr, rest: &mut Footprint) -> Operand {
        let first = self.uses.len();
        let operand = self.expression(side);
        let is_steps = matches!(side.kind, ExprKind::Name("steps")) && operand.kinds == Kinds::NUMBER;
        if !is_steps && operand.slot().is_none() {
            rest.include(&Footprint::of(&self.uses[first..], usize::MAX));
        }
        operand
    }

    pub(super) fn while_loop(&mut self, condition: &Expr, block: &Block, at: Span) -> Op {
        if let ExprKind::Compare(left, comparison, right) = &condition.kind {
            let mut rest = Footprint::default();
            let [left, right] = [left, right].map(|side| self.side_of_bound(side, &mut rest));
            self.comparable(&left, *comparison, &right, condition.span);
            let bound = Bound { test: Test { left, comparison: *comparison, right, span: condition.span }, rest };
            let (body, footprint) = self.counted_body(block);
            let footprint = LoopFootprint::new(footprint);
            return Box::new(move |m| looping(m, at, |m| fast::within(m, &bound, &body, &footprint, at)));
        }
        let (condition, body) = (self.expect(condition, Kinds::TRUTH), self.loop_body(block));
        Box::new(move |m| {
            looping(m, at, |m| {
                while condition.truth(m)? {
                    m.spend(at)?;
                    body(m)?;
                }
                Ok(())
            })
        })
    }

    pub(super) fn for_loop(&mut self, name: Name, items: &Expr, block: &Block, at: Span) -> Op {
        let items = self.expect(items, Kinds::SEQUENCE);
        let (slot, (body, footprint)) = self.scoped(|c| (c.bind_local(name, None), c.counted_body(block)));
        self.uses.push(Use::Write(slot));
        let only_counts = !footprint.reads.contains(&slot) && !footprint.changes(slot);
        let footprint = LoopFootprint::new(footprint);
        Box::new(move |m| {
            let values = items.value(m)?;
            let rounds = m.length(&values, items.span)?;
            let flow = looping(m, at, |m| {
                if only_counts {
                    return fast::repeat(m, rounds, &body, &footprint, at);
                }
                (0..rounds).try_for_each(|index| {
                    m.spend(at)?;
                    m.variable(slot).set(item(&values, index));
                    body(m)
                })
            });
            if flow == Err(Exit::Ended) {
                m.cut_short = Some(at);
            }
            flow
        })
    }
}
