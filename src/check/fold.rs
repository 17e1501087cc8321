//! Constant folding: evaluates expressions whose operands are all constants.

use super::builtins::Implementation;
use super::tree::{Expr, ExprKind, operator};
use crate::report::diagnostic::Fallible;
use crate::report::source::Span;
use crate::syntax::ast::Comparison;
use crate::value::{
    Cell, Environment, Epoch, OpContext, Value, Walker, indexing, operators, problem,
};
use crate::world::{CellId, Side, SideOf};
use std::cmp::Ordering;

/// The most work that folding one operation may take.
const MAX_WORK: u64 = 64;
const MAX_BYTES: usize = 16 << 10;

/// The environment for folding. It has no world, and a small budget.
#[derive(Default)]
pub(super) struct ConstantEnvironment {
    spent: u64,
    /// Whether the operation was too large, and so is left until run time.
    is_aborted: bool,
}

impl ConstantEnvironment {
    fn give_up(&mut self) -> Fallible {
        self.is_aborted = true;
        Err(problem::too_much_memory(None, MAX_BYTES))
    }
}

impl Environment for ConstantEnvironment {
    fn charge(&mut self, work: u64, _: Span) -> Fallible {
        self.spent = self.spent.saturating_add(work);
        if self.spent > MAX_WORK {
            self.give_up()
        } else {
            Ok(())
        }
    }

    fn check_memory(&mut self, _: usize, total: usize, _: Span) -> Fallible {
        if total > MAX_BYTES {
            self.give_up()
        } else {
            Ok(())
        }
    }

    fn is_input(&self, _: Span) -> bool {
        false
    }

    fn cell_id(&self, _: Cell, _: Span) -> Fallible<Option<CellId>> {
        Ok(None)
    }

    fn compare_nowhere(&mut self, _: Cell, _: Span) -> Fallible {
        Ok(())
    }

    fn format_cell(&self, _: CellId) -> String {
        String::new()
    }

    fn order_cells(&self, a: CellId, b: CellId) -> Ordering {
        a.cmp(&b)
    }

    fn check_walker(&self, _: &Walker, at: Span) -> Fallible {
        Err(problem::stale_walker(at))
    }

    fn walker_pose(&mut self, _: &Walker, at: Span) -> Fallible<SideOf> {
        Err(problem::stale_walker(at))
    }

    fn heading(&self, _: CellId, _: Side) -> String {
        String::new()
    }
}

/// Describes an operand for a message.
pub(super) fn describe(expr: &Expr) -> String {
    match expr.constant() {
        Some(value) => OpContext {
            env: &mut ConstantEnvironment::default(),
            epoch: Epoch::FIRST,
            at: expr.span,
        }
        .describe(value),
        None => expr.types().describe(),
    }
}

#[inline(always)]
pub(crate) fn compare(
    context: &mut OpContext,
    a: &Value,
    comparison: Comparison,
    b: &Value,
) -> Fallible<bool> {
    if comparison.is_equality() {
        Ok(context.equal(a, b)? == (comparison == Comparison::Equal))
    } else {
        Ok(comparison.is_true_for(context.order(a, b)?))
    }
}

/// The value or the error of `expr`, if it is known at compile time.
pub(super) fn fold(expr: &Expr) -> Option<Fallible<Value>> {
    let mut env = ConstantEnvironment::default();
    let folded = evaluate(
        &expr.kind,
        &mut OpContext {
            env: &mut env,
            epoch: Epoch::FIRST,
            at: expr.span,
        },
    )?;
    if env.is_aborted { None } else { Some(folded) }
}

fn constants(exprs: &[Expr]) -> Option<Vec<Value>> {
    exprs.iter().map(|expr| expr.constant().cloned()).collect()
}

fn evaluate(expr: &ExprKind, context: &mut OpContext) -> Option<Fallible<Value>> {
    let number = |expr: &Expr| expr.constant().map(Value::int);
    Some(match expr {
        ExprKind::List(items) => Ok(Value::list(constants(items)?)),
        ExprKind::Range(from, to, end) => {
            indexing::range(context, number(from)?, end.at(Some(number(to)?))).map(Value::List)
        }
        ExprKind::Negate(operand) => operators::negate(context, number(operand)?).map(Value::Int),
        ExprKind::Not(operand) => Ok(Value::from(number(operand)? == 0)),
        ExprKind::Index(of, index) => indexing::index(context, of.constant()?, index.constant()?),
        ExprKind::Contains(item, whole) => {
            operators::contains(context, whole.constant()?, item.constant()?).map(Value::from)
        }
        ExprKind::Compare(a, comparison, b) => {
            compare(context, a.constant()?, *comparison, b.constant()?).map(Value::from)
        }
        ExprKind::Slice(of, from, to, end) => {
            let from = from.as_deref().map_or(Some(0), number)?;
            let to = match to {
                Some(to) => Some(number(to)?),
                None => None,
            };
            indexing::slice(context, of.constant()?, from, end.at(to))
        }
        ExprKind::Builtin(builtin, arguments) => match builtin.signature()?.implementation {
            Implementation::Pure(function, _) => function(context, &constants(arguments)?),
            Implementation::World(_) => return None,
        },
        ExprKind::Interpolated(parts) => {
            let mut text = String::new();
            constants(parts)?
                .iter()
                .try_for_each(|part| context.write(part, &mut text))
                .map(|()| Value::string(text))
        }
        ExprKind::Chain(first, links) => {
            let mut result = first.constant()?.clone();
            for (arithmetic, operand) in links {
                context.at = first.span.to(operand.span);
                if let Err(problem) =
                    operator(*arithmetic)(context, &mut result, operand.constant()?.clone())
                {
                    return Some(Err(problem));
                }
            }
            Ok(result)
        }
        ExprKind::Logic(short_circuit_on, operands) => {
            for operand in operands {
                if (number(operand)? != 0) == *short_circuit_on {
                    return Some(Ok(Value::from(*short_circuit_on)));
                }
            }
            Ok(Value::from(!short_circuit_on))
        }
        ExprKind::If(arms, otherwise) => {
            for (test, then) in arms {
                if number(test)? != 0 {
                    return then.constant().cloned().map(Ok);
                }
            }
            Ok(otherwise.constant()?.clone())
        }
        _ => return None,
    })
}
