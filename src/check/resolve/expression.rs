//! Resolves expressions, checks their apparent types and folds constants.

use super::Resolver;
use super::scope::{BodyKind, Lookup};
use super::suggestions::{self, Access};
use crate::check::builtins::{AT_RANGE, Builtin, BuiltinKind, Intrinsic, built_in_value};
use crate::check::fields::{Field, field};
use crate::check::fold::{describe, fold};
use crate::check::tree::{Expr, ExprKind};
use crate::check::{Effects, UnitKind, VariableId, arithmetic_types, problem};
use crate::report::diagnostic::closest;
use crate::report::source::Span;
use crate::report::text::quote;
use crate::syntax::ast::{self, Arithmetic, Comparison, Name, RangeEnd};
use crate::value::{self, Str, TypeSet, Value};
use crate::world::COMPASS;

/// The index in [`COMPASS`] of a direction, given as its name in any case, its initials or an
/// arrow.
#[inline]
pub(crate) fn compass_point(name: &[u8]) -> Option<usize> {
    Some(match name {
        b"north" | b"^" | b"N" | b"n" => 0,
        b"northeast" | b"NE" | b"ne" => 1,
        b"east" | b">" | b"E" | b"e" => 2,
        b"southeast" | b"SE" | b"se" => 3,
        b"south" | b"v" | b"S" | b"s" => 4,
        b"southwest" | b"SW" | b"sw" => 5,
        b"west" | b"<" | b"W" | b"w" => 6,
        b"northwest" | b"NW" | b"nw" => 7,
        _ if (2..=9).contains(&name.len()) && name.iter().any(u8::is_ascii_uppercase) => {
            return compass_point(&name.to_ascii_lowercase());
        }
        _ => return None,
    })
}

pub(crate) fn is_direction_name(name: &str) -> bool {
    compass_point(name.as_bytes()).is_some()
}

pub(super) fn constant(value: Value, span: Span) -> Expr {
    Expr::new(ExprKind::Constant(value), span)
}

impl Resolver<'_> {
    pub(super) fn expression(&mut self, expression: &ast::Expr) -> Expr {
        use ast::ExprKind as Kind;
        let span = expression.span;
        let kind = match &expression.kind {
            Kind::Int(number) => return constant(Value::Int(*number), span),
            Kind::Bool(boolean) => return constant(Value::from(*boolean), span),
            Kind::Str(literal) => {
                return constant(
                    Value::Str(Str::with_origin(
                        literal.text.clone(),
                        span.file,
                        &literal.anchors,
                    )),
                    span,
                );
            }
            Kind::Name(name) => {
                return Expr {
                    span,
                    ..self.name(*name)
                };
            }
            Kind::Call(name, arguments) => return self.call(**name, arguments, true, span),
            Kind::Method(name, arguments) => return self.method(**name, arguments, span),
            Kind::Comprehension(item, clauses) => {
                return self.comprehension(item, clauses, Intrinsic::None, span);
            }
            Kind::If(arms, otherwise) => self.if_expression(arms, otherwise, Self::expression),
            Kind::Interpolated(parts) => {
                let is_empty = |part: &&ast::Expr| matches!(&part.kind, Kind::Str(literal) if literal.text.is_empty());
                ExprKind::Interpolated(
                    parts
                        .iter()
                        .filter(|part| !is_empty(part))
                        .map(|part| self.expression(part))
                        .collect(),
                )
            }
            Kind::List(items) => ExprKind::List(self.expressions(items)),
            Kind::Field(owner, name) => match self.field(owner, **name) {
                Some((owner, field)) => ExprKind::Field(Box::new(owner), field),
                None => ExprKind::Invalid,
            },
            Kind::Index(of, index) if let Kind::Range(from, to, end) = &index.kind => {
                let of = self.expect(of, TypeSet::SEQUENCE);
                let [from, to] = [from, to].map(|end| self.expect(end, TypeSet::INT));
                let includes_end = constant(Value::from(*end == RangeEnd::Included), span);
                ExprKind::Builtin(&AT_RANGE, vec![of, from, to, includes_end])
            }
            Kind::Index(of, index) => {
                let of = self.boxed(of, TypeSet::SEQUENCE);
                let index = self.boxed(
                    index,
                    if of.types().contains(TypeSet::TABLE) {
                        TypeSet::ANY
                    } else {
                        TypeSet::INT
                    },
                );
                ExprKind::Index(of, index)
            }
            Kind::Slice(of, from, to, end) => {
                let of = self.boxed(of, TypeSet::SEQUENCE);
                let [from, to] =
                    [from, to].map(|end| end.as_ref().map(|end| self.boxed(end, TypeSet::INT)));
                ExprKind::Slice(of, from, to, *end)
            }
            Kind::Range(from, to, end) => ExprKind::Range(
                self.boxed(from, TypeSet::INT),
                self.boxed(to, TypeSet::INT),
                *end,
            ),
            Kind::Negate(operand) => ExprKind::Negate(self.boxed(operand, TypeSet::INT)),
            Kind::Not(operand) => ExprKind::Not(self.boxed(operand, TypeSet::BOOL)),
            Kind::Chain(first, links) => self.chain(first, links),
            Kind::Compare(left, comparison, right) => {
                self.comparison(left, *comparison, right, span)
            }
            Kind::Contains(item, whole) => {
                let (item, whole) = (self.expression(item), self.boxed(whole, TypeSet::SEQUENCE));
                let item = self.require(
                    item,
                    if whole.types() == TypeSet::STRING {
                        TypeSet::STRING
                    } else {
                        TypeSet::ANY
                    },
                );
                ExprKind::Contains(Box::new(item), whole)
            }
            Kind::And(operands) => self.logic(false, operands),
            Kind::Or(operands) => self.logic(true, operands),
        };
        self.folded(Expr::new(kind, span))
    }

    pub(super) fn expressions(&mut self, expressions: &[ast::Expr]) -> Vec<Expr> {
        expressions
            .iter()
            .map(|expression| self.expression(expression))
            .collect()
    }

    /// Resolves an expression whose value is optional, so that a function need not return one.
    pub(super) fn optional_value(&mut self, expression: &ast::Expr) -> Expr {
        match &expression.kind {
            ast::ExprKind::Call(name, arguments) => {
                self.call(**name, arguments, false, expression.span)
            }
            ast::ExprKind::If(arms, otherwise) => Expr::new(
                self.if_expression(arms, otherwise, Self::optional_value),
                expression.span,
            ),
            _ => self.expression(expression),
        }
    }

    /// Resolves an expression that must have one of the `wanted` types.
    pub(super) fn expect(&mut self, expression: &ast::Expr, wanted: TypeSet) -> Expr {
        let expr = self.expression(expression);
        self.require(expr, wanted)
    }

    /// Like `expect`, but boxes the result for a node of the tree.
    pub(super) fn boxed(&mut self, expression: &ast::Expr, wanted: TypeSet) -> Box<Expr> {
        Box::new(self.expect(expression, wanted))
    }

    /// Checks that `expr` has one of the `wanted` types: at compile time if that can be decided,
    /// and otherwise with a run-time check.
    pub(super) fn require(&mut self, expr: Expr, wanted: TypeSet) -> Expr {
        let (types, span) = (expr.types().outer(), expr.span);
        if wanted.contains(types) {
            expr
        } else if wanted.intersects(types) {
            Expr::new(ExprKind::TypeCheck(Box::new(expr), wanted.outer()), span)
        } else {
            self.error_expr(span, |_| {
                value::problem::mismatch(span, &describe(&expr), types, wanted)
            })
        }
    }

    /// Checks a direction. `wanted` may also allow a list of directions.
    pub(super) fn direction(&mut self, expr: Expr, wanted: TypeSet) -> Expr {
        if let Some(Value::Str(name)) = expr.constant()
            && !is_direction_name(name.as_str())
            && !self.current.is_external
        {
            let choices = "a compass name such as `north` or `southwest`, or a side number";
            let problem = problem::unknown_direction(expr.span, quote(name.as_str()), choices);
            return self.error_expr(expr.span, |_| {
                problem.suggest(name.span(), closest(name.as_str(), COMPASS))
            });
        }
        self.require(expr, wanted)
    }

    /// Folds `expr` if it is constant. If that fails, the error is left until run time, except in
    /// `walk check`.
    pub(super) fn folded(&mut self, expr: Expr) -> Expr {
        match fold(&expr) {
            Some(Ok(value)) => constant(value, expr.span),
            Some(Err(problem)) if self.unit_kind == UnitKind::Check && !self.in_dead_operand => {
                self.error_expr(expr.span, |_| problem)
            }
            _ => expr,
        }
    }

    /// Resolves an operand that is never evaluated if `is_dead` is true.
    fn maybe_dead(&mut self, is_dead: bool, resolve: impl FnOnce(&mut Self) -> Expr) -> Expr {
        let outer = self.in_dead_operand;
        self.in_dead_operand |= is_dead;
        let expr = resolve(self);
        self.in_dead_operand = outer;
        expr
    }

    fn logic(&mut self, short_circuit_on: bool, written: &[ast::Expr]) -> ExprKind {
        let mut operands = Vec::new();
        let mut is_decided = false;
        for operand in written {
            let operand = self.maybe_dead(is_decided, |this| this.expect(operand, TypeSet::BOOL));
            is_decided |= operand
                .constant()
                .is_some_and(|value| value.is_identical(&Value::from(short_circuit_on)));
            operands.push(operand);
        }
        ExprKind::Logic(short_circuit_on, operands)
    }

    fn if_expression(
        &mut self,
        written: &[(ast::Expr, ast::Expr)],
        otherwise: &ast::Expr,
        branch: fn(&mut Self, &ast::Expr) -> Expr,
    ) -> ExprKind {
        let mut arms = Vec::new();
        let mut is_decided = false;
        for (test, then) in written {
            let test = self.maybe_dead(is_decided, |this| this.expect(test, TypeSet::BOOL));
            let is_true = test.constant().map(|value| value.int() != 0);
            arms.push((
                test,
                self.maybe_dead(is_decided || is_true == Some(false), |this| {
                    branch(this, then)
                }),
            ));
            is_decided |= is_true == Some(true);
        }
        ExprKind::If(
            arms,
            Box::new(self.maybe_dead(is_decided, |this| branch(this, otherwise))),
        )
    }

    pub(super) fn name(&mut self, name: Name) -> Expr {
        let Name { text, span } = name;
        let built_in = built_in_value(text);
        let runs_later = self.scope.body_kind != BodyKind::Script;
        let kind = match (self.look_up(name), built_in) {
            (Lookup::Found(variable), _) => ExprKind::Variable(variable),
            (Lookup::DeclaredLater(variable, _), None) if runs_later => {
                ExprKind::Variable(variable)
            }
            (Lookup::DeclaredLater(variable, _), Some(built_in)) => {
                ExprKind::VariableOr(variable, Box::new(builtin_value(built_in, span)))
            }
            (Lookup::Missing, Some(built_in))
                if runs_later && self.unit_kind == UnitKind::ReplEntry && !self.in_built_in =>
            {
                ExprKind::VariableOr(
                    self.future_shadow(text),
                    Box::new(builtin_value(built_in, span)),
                )
            }
            (
                Lookup::Missing,
                Some(Builtin {
                    kind: BuiltinKind::Fact(fact),
                    ..
                }),
            ) if fact.needs_full_walk() && self.scope.is_searching() => {
                return self.error_expr(span, |_| problem::fact_inside_search(span, text));
            }
            (Lookup::Missing, Some(built_in)) => return builtin_value(built_in, span),
            _ if self.maybe_defined.contains(text) => ExprKind::Invalid,
            (Lookup::DeclaredLater(_, declared), None) => {
                return self.error_expr(span, |_| {
                    problem::before_let(span, text).with_label(declared, "declared here")
                });
            }
            (Lookup::Missing, None) => {
                self.maybe_used.insert(text.into());
                return self.error_expr(span, |this| {
                    suggestions::unknown_name(this, name, Access::Read)
                });
            }
        };
        Expr::new(kind, span)
    }

    /// The global that a later REPL entry will use if it declares a variable with this built-in's
    /// name. Code that is compiled now reads it once it is set.
    fn future_shadow(&mut self, name: &str) -> VariableId {
        self.program
            .names
            .future_shadows
            .get(name)
            .unwrap_or_else(|| {
                let variable = self.add_global(name);
                self.program.names.future_shadows.bind(name, variable);
                variable
            })
    }

    pub(super) fn field(
        &mut self,
        owner: &ast::Expr,
        name: Name,
    ) -> Option<(Expr, &'static Field)> {
        let owner = self.expression(owner);
        let Some(field) = field(name.text) else {
            self.report(|this| suggestions::unknown_field(this, name, &owner));
            return None;
        };
        if owner.types() == TypeSet::CELL {
            if field.of_cell.is_none() {
                self.report(|this| suggestions::unknown_field(this, name, &owner));
                return None;
            }
            if field
                .type_and_effects(TypeSet::CELL)
                .1
                .intersects(Effects::WALK_FACTS)
                && self.scope.is_searching()
            {
                self.report(|_| {
                    problem::fact_inside_search(name.span, format_args!(".{}", name.text))
                });
            }
        }
        Some((self.require(owner, field.owners()), field))
    }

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
                TypeSet::INT_OR_STRING | TypeSet::LIST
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
                let problem = value::problem::mismatched_addition(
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

    fn comparison(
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

/// The value of a built-in name that is not a function.
fn builtin_value(builtin: &Builtin, span: Span) -> Expr {
    match builtin.kind {
        BuiltinKind::Fact(fact) => Expr::new(ExprKind::Fact(fact), span),
        BuiltinKind::Compass => constant(Value::list(COMPASS.map(Value::string)), span),
        BuiltinKind::Direction | BuiltinKind::Function(_) => {
            constant(Value::string(builtin.name), span)
        }
    }
}
