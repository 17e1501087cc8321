//! Resolves arithmetic and comparisons, and checks the types of their operands.

use super::{Resolver, suggestions};
use crate::check::arithmetic_types;
use crate::check::fold::describe;
use crate::check::tree::{Expr, ExprKind};
use crate::report::source::Span;
use crate::syntax::ast::{self, Arithmetic, Comparison};
use crate::value::{self, TypeSet};

impl Resolver<'_> {
    pub(super) fn chain(
        &mut self,
        first: &ast::Expr,
        written: &[(Arithmetic, ast::Expr)],
    ) -> ExprKind {
        let mut first = self.expression(first);
        let mut links: Vec<(Arithmetic, Expr)> = Vec::with_capacity(written.len());
        let mut types = first.types();
        for (operator, operand) in written {
            let operand = self.expression(operand);
            if links.is_empty() && (*operator != Arithmetic::Add || types.contains(TypeSet::INT)) {
                first = self.check_left_operand(first, *operator, operand.types());
                types = first.types();
            }
            let left = links.last().map_or(&first, |(_, last)| last);
            let operand = self.check_right_operand(left, types, *operator, operand, first.span);
            types = arithmetic_types(types, *operator, operand.types());
            links.push((*operator, operand));
        }
        ExprKind::Chain(Box::new(first), links)
    }

    /// Checks the left operand against the types that the right operand allows.
    fn check_left_operand(&mut self, left: Expr, operator: Arithmetic, right: TypeSet) -> Expr {
        let wanted = match operator {
            Arithmetic::Multiply if left.types().intersects(TypeSet::STRING | TypeSet::LIST) => {
                TypeSet::DIRECTION | TypeSet::LIST
            }
            Arithmetic::Add if right != TypeSet::INT => TypeSet::ANY,
            Arithmetic::Subtract
                if right.intersects(TypeSet::COLLECTION)
                    && left.types().intersects(TypeSet::COLLECTION) =>
            {
                TypeSet::ANY
            }
            _ => TypeSet::INT,
        };
        self.require(left, wanted)
    }

    /// Checks the right operand against the chain so far, which has these `types` and ends with
    /// `left`.
    pub(super) fn check_right_operand(
        &mut self,
        left: &Expr,
        types: TypeSet,
        operator: Arithmetic,
        right: Expr,
        start: Span,
    ) -> Expr {
        match operator {
            Arithmetic::Add
                if !types.is_empty()
                    && arithmetic_types(types, operator, right.types()).is_empty() =>
            {
                let named = if left.types().outer() == types.outer() {
                    describe(left)
                } else {
                    types.describe()
                };
                let problem = value::problem::cannot_join(
                    start.to(right.span),
                    &named,
                    &describe(&right),
                    types | right.types(),
                );
                self.error_expr(right.span, |_| problem)
            }
            Arithmetic::Add if types != TypeSet::INT => right,
            Arithmetic::Subtract if types.intersects(TypeSet::COLLECTION) => {
                self.require(right, TypeSet::COLLECTION | (types & TypeSet::INT))
            }
            _ => self.require(right, TypeSet::INT),
        }
    }

    pub(super) fn comparison(
        &mut self,
        left: &ast::Expr,
        comparison: Comparison,
        right: &ast::Expr,
        span: Span,
    ) -> ExprKind {
        let (left, right) = (self.expression(left), self.expression(right));
        let shared = (left.types() & right.types()).outer();
        if left.types().is_empty() || right.types().is_empty() {
            // An error has already been reported for that operand.
        } else if comparison.is_equality() && shared.is_empty() {
            self.info
                .warnings
                .report(|| suggestions::never_equal(span, &left, &right, self.sources));
        } else if !comparison.is_equality() && !shared.intersects(TypeSet::ORDERED) {
            self.report(|_| value::problem::cannot_order(span, describe(&left), describe(&right)));
            return ExprKind::Invalid;
        }
        ExprKind::Compare(Box::new(left), comparison, Box::new(right))
    }

    /// Resolves the condition of an `assert`. A comparison is not folded, because the error shows
    /// both sides.
    pub(super) fn assertion(&mut self, condition: &ast::Expr) -> Expr {
        match &condition.kind {
            ast::ExprKind::Compare(left, comparison, right) => Expr::new(
                self.comparison(left, *comparison, right, condition.span),
                condition.span,
            ),
            _ => self.expect(condition, TypeSet::BOOL),
        }
    }
}
