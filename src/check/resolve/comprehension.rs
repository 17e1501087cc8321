//! Lowers comprehensions to loops. As the argument of `sum`, `count`, `any` or `all`, a
//! comprehension builds no list.

use super::Resolver;
use super::expression::constant;
use crate::check::builtins::{Intrinsic, WorldFunction};
use crate::check::tree::{Block, Expr, ExprKind, Statement, StatementKind};
use crate::check::{Storage, VariableId};
use crate::report::source::Span;
use crate::syntax::ast::{self, Arithmetic, Clause};
use crate::value::{TypeSet, Value};

fn add(result: VariableId, more: Expr, span: Span) -> Statement {
    Statement::assign(result, Some(Arithmetic::Add), more, span)
}

fn append(result: VariableId, item: Expr, span: Span) -> Statement {
    let at = item.span;
    add(result, Expr::new(ExprKind::List(vec![item]), at), span)
}

/// `last`, followed by an early exit from the comprehension.
fn then_exit_early(last: Statement) -> Vec<Statement> {
    let (kind, span) = (StatementKind::EarlyExit, last.span);
    vec![last, Statement { kind, span }]
}

fn when(condition: Expr, then: Vec<Statement>) -> Statement {
    let span = condition.span;
    let kind = StatementKind::If(vec![(condition, then.into())], None);
    Statement { kind, span }
}

/// An expression that sets `result` to `empty`, runs `loops` and evaluates to `result`.
fn accumulate(result: VariableId, empty: Value, loops: Vec<Statement>, span: Span) -> Expr {
    let types = match empty {
        Value::List(_) => TypeSet::list_of(TypeSet::ANY),
        _ => empty.value_type(),
    };
    let start = Statement::assign(result, None, constant(empty, span), span);
    let block = Block {
        locals: vec![result],
        statements: [start].into_iter().chain(loops).collect(),
    };
    let whole = Expr::new(ExprKind::Comprehension(Box::new(block), result), span);
    whole.types.set(types);
    whole
}

impl Resolver<'_> {
    /// A local variable without a name.
    pub(super) fn hidden_local(&mut self) -> VariableId {
        self.program
            .add_variable("", Storage::Local, TypeSet::empty())
    }

    /// Lowers a comprehension. `intrinsic` is the function that it is the argument of, if any.
    pub(super) fn comprehension(
        &mut self,
        item: &ast::Expr,
        clauses: &[Clause],
        role: Intrinsic,
        span: Span,
    ) -> Expr {
        let result = self.hidden_local();
        let exit_with = |condition, answer| {
            let answer = constant(Value::from(answer), span);
            let assignment = Statement::assign(result, None, answer, span);
            when(condition, then_exit_early(assignment))
        };
        let loops = self.clauses(clauses, &|this| match role {
            Intrinsic::Sum => vec![add(result, this.expect(item, TypeSet::INT), span)],
            Intrinsic::Count => {
                let is_true = ExprKind::BoolToInt(this.boxed(item, TypeSet::BOOL));
                vec![add(result, Expr::new(is_true, item.span), span)]
            }
            Intrinsic::Any => vec![exit_with(this.expect(item, TypeSet::BOOL), true)],
            Intrinsic::All => {
                let fails = ExprKind::Not(this.boxed(item, TypeSet::BOOL));
                vec![exit_with(Expr::new(fails, item.span), false)]
            }
            Intrinsic::First => then_exit_early(append(result, this.expression(item), span)),
            _ => vec![append(result, this.expression(item), span)],
        });
        let empty = match role {
            Intrinsic::Sum | Intrinsic::Count => Value::Int(0),
            Intrinsic::Any | Intrinsic::All => Value::from(role == Intrinsic::All),
            _ => Value::list([]),
        };
        accumulate(result, empty, loops, span)
    }

    /// Resolves the argument of `first`. A comprehension or a ray is evaluated only up to its first
    /// item.
    pub(super) fn up_to_first(&mut self, written: &ast::Expr) -> Expr {
        let span = written.span;
        if let ast::ExprKind::Comprehension(item, clauses) = &written.kind {
            return self.comprehension(item, clauses, Intrinsic::First, span);
        }
        let items = self.expression(written);
        if items.arguments_of(WorldFunction::Ray).is_none() {
            return items;
        }
        let (result, cell) = (self.hidden_local(), self.hidden_local());
        let item = Expr::new(ExprKind::Variable(cell), span);
        let body = then_exit_early(append(result, item, span)).into();
        let kind = StatementKind::For(Some(cell), Box::new(items), Box::new(body));
        let loops = vec![Statement { kind, span }];
        accumulate(result, Value::list([]), loops, span)
    }

    fn clauses(
        &mut self,
        clauses: &[Clause],
        innermost: &dyn Fn(&mut Self) -> Vec<Statement>,
    ) -> Vec<Statement> {
        match clauses.split_first() {
            None => innermost(self),
            Some((Clause::For(pattern, items), rest)) => {
                let kind = self.for_loop(pattern, items, |this| this.clauses(rest, innermost));
                let span = items.span;
                vec![Statement { kind, span }]
            }
            Some((Clause::If(condition), rest)) => {
                let condition = self.expect(condition, TypeSet::BOOL);
                vec![when(condition, self.clauses(rest, innermost))]
            }
        }
    }
}
