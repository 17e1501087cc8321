//! Literals, names and choices.

use super::operand::{Code, Operand};
use super::scope::{Context, Lookup};
use super::{Compiler, Purpose};
use crate::eval::budget::Budget;
use crate::eval::builtins::{Builtin, Form, builtin};
use crate::eval::fields::FIELDS;
use crate::eval::footprint::{Effects, Use};
use crate::eval::list::List;
use crate::eval::problem;
use crate::eval::text::Text;
use crate::eval::value::{Kinds, Value};
use crate::report::diagnostic::{Problem, did_you_mean};
use crate::report::source::Span;
use crate::report::text::quote;
use crate::syntax::ast::{Expr, ExprKind};
use crate::syntax::{self, habits};
use crate::world::COMPASS;
use std::mem::replace;

/// The work that may go into finding the value of a constant expression before the run.
const FOLDING_WORK: u64 = 64;

impl Compiler<'_> {
    pub(super) fn expression(&mut self, expression: &Expr) -> Operand {
        let before = self.uses.len();
        let operand = self.unfolded(expression);
        if self.uses.len() == before && operand.constant().is_none() { self.fold(operand) } else { operand }
    }

    /// An expression that must be of one of the `wanted` kinds.
    pub(super) fn expect(&mut self, expression: &Expr, wanted: Kinds) -> Operand {
        let operand = self.expression(expression);
        self.require(operand, wanted)
    }

    pub(super) fn require(&mut self, operand: Operand, wanted: Kinds) -> Operand {
        if operand.kinds.intersects(wanted) {
            return operand;
        }
        self.refuse(operand.span, |c| problem::mismatch(operand.span, &c.describe(&operand), operand.kinds, wanted))
    }

    pub(super) fn describe(&self, operand: &Operand) -> String {
        operand.constant().map_or_else(|| operand.kinds.describe(), |value| self.m.state.describe(value))
    }

    pub(super) fn direction(&mut self, expression: &Expr) -> Operand {
        let operand = self.expect(expression, Kinds::DIRECTION);
        if let Some(Value::Text(name)) = operand.constant()
            && !COMPASS.contains(&name.as_str())
            && self.m.state.stage.definition.is_some()
        {
            let choices = "a compass name such as `north` or `southwest`, or a side number";
            let problem = problem::unknown_direction(operand.span, quote(name.as_str()), choices);
            return self.refuse(operand.span, |_| problem.or_help(did_you_mean(name.as_str(), COMPASS)));
        }
        operand
    }

    /// Works out an expression that reads nothing. If that fails, it is left to fail when it runs.
    fn fold(&mut self, operand: Operand) -> Operand {
        let budget = replace(&mut self.m.budget, Budget::new(Some(FOLDING_WORK)));
        let value = operand.value(self.m);
        self.m.budget = budget;
        match (value, self.m.error.take()) {
            (Ok(value), _) => Operand::of_constant(value, operand.span),
            (_, Some(error)) if self.purpose == Purpose::Check && !error.code.starts_with("max-") => {
                self.refuse(operand.span, |_| error)
            }
            _ => {
                self.does(Effects::OTHER);
                operand
            }
        }
    }

    fn unfolded(&mut self, expression: &Expr) -> Operand {
        let span = expression.span;
        match &expression.kind {
            ExprKind::Number(number) => Operand::of_constant(Value::Number(*number), span),
            ExprKind::Truth(truth) => Operand::of_constant(Value::Truth(*truth), span),
            ExprKind::Text(literal) => Operand::of_constant(
                Value::Text(Text::anchored(literal.text.clone(), span.file, &literal.anchors)),
                span,
            ),
            ExprKind::Template(parts) => {
                let parts = self.expressions(parts, Kinds::all());
                Operand::of(Kinds::TEXT, span, move |m| {
                    let mut text = String::new();
                    parts
                        .iter()
                        .try_for_each(|part| part.value(m).and_then(|value| m.write(&value, &mut text, part.span)))?;
                    m.reserve(text.len(), span).map(|()| Value::text(text))
                })
            }
            ExprKind::List(items) => {
                let items = self.expressions(items, Kinds::all());
                self.list(items, span)
            }
            ExprKind::Name(name) => self.name(name, span),
            ExprKind::Call(name, arguments) => self.call(**name, arguments, true, span),
            ExprKind::Field(of, name) => self.field(of, **name, span),
            ExprKind::Index(of, index) => {
                let before = self.uses.len();
                let (of, index) = (self.expect(of, Kinds::SEQUENCE), self.expect(index, Kinds::NUMBER));
                let is_steady = !self.uses[before..].iter().any(|used| used.runs_code());
                let kinds = if of.kinds == Kinds::TEXT { Kinds::TEXT } else { Kinds::all() };
                Operand::of(kinds, span, move |m| {
                    // Only a call could change the list while the index is worked out.
                    if is_steady && matches!(of.peek(m), Some(Value::List(_) | Value::Text(_))) {
                        let nth = index.number(m)?;
                        return match of.peek(m).and_then(|whole| whole.item(nth)) {
                            Some(item) => Ok(item),
                            None => of.value(m).and_then(|whole| m.index(&whole, nth, [of.span, span])),
                        };
                    }
                    let (whole, nth) = (of.value(m)?, index.number(m)?);
                    m.index(&whole, nth, [of.span, span])
                })
            }
            ExprKind::Slice(of, from, to) => {
                let of = self.expect(of, Kinds::SEQUENCE);
                let [from, to] = [from, to].map(|end| end.as_ref().map(|end| self.expect(end, Kinds::NUMBER)));
                Operand::of(of.kinds & Kinds::SEQUENCE, span, move |m| {
                    let whole = of.value(m)?;
                    let from = from.as_ref().map_or(Ok(0), |from| from.number(m))?;
                    let to = to.as_ref().map(|to| to.number(m)).transpose()?;
                    m.slice(&whole, from, to, [of.span, span])
                })
            }
            ExprKind::Range(from, to) => {
                let (from, to) = (self.expect(from, Kinds::NUMBER), self.expect(to, Kinds::NUMBER));
                Operand::of(Kinds::LIST, span, move |m| Ok(Value::List(List::range(from.number(m)?, to.number(m)?))))
            }
            ExprKind::Negate(operand) => {
                let operand = self.expect(operand, Kinds::NUMBER);
                Operand::of_number(span, move |m| {
                    let number = operand.number(m)?;
                    number.checked_neg().ok_or_else(|| m.fail(problem::overflow(span, format_args!("-({number})"))))
                })
            }
            ExprKind::Not(operand) => {
                let operand = self.expect(operand, Kinds::TRUTH);
                Operand::of_truth(span, move |m| Ok(!operand.truth(m)?))
            }
            ExprKind::Chain(first, links) => self.chain(first, links, span),
            ExprKind::Compare(left, comparison, right) => {
                let (left, right) = (self.expression(left), self.expression(right));
                self.comparison(left, *comparison, right, span)
            }
            ExprKind::All(operands) => self.logic(operands, false, span),
            ExprKind::Any(operands) => self.logic(operands, true, span),
            ExprKind::If(arms, otherwise) => self.choice(arms, otherwise, Self::expression, span),
        }
    }

    pub(super) fn expressions(&mut self, expressions: &[Expr], wanted: Kinds) -> Vec<Operand> {
        expressions.iter().map(|expression| self.expect(expression, wanted)).collect()
    }

    pub(super) fn list(&mut self, items: Vec<Operand>, span: Span) -> Operand {
        if let Some(values) = items.iter().map(|item| item.constant().cloned()).collect::<Option<Vec<_>>>() {
            return Operand::of_constant(Value::List(values.into()), span);
        }
        Operand::of(Kinds::LIST, span, move |m| {
            m.reserve(items.len() * size_of::<Value>(), span)?;
            let mut values = Vec::with_capacity(items.len());
            items.iter().try_for_each(|item| item.value(m).map(|value| values.push(value)))?;
            Ok(Value::List(values.into()))
        })
    }

    /// `or` if the first operand that is `true` decides, else `and`.
    fn logic(&mut self, operands: &[Expr], decisive: bool, span: Span) -> Operand {
        let operands = self.expressions(operands, Kinds::TRUTH);
        Operand::of_truth(span, move |m| {
            for operand in &operands {
                if operand.truth(m)? == decisive {
                    return Ok(decisive);
                }
            }
            Ok(!decisive)
        })
    }

    pub(super) fn choice(
        &mut self,
        arms: &[(Expr, Expr)],
        otherwise: &Expr,
        branch: fn(&mut Self, &Expr) -> Operand,
        span: Span,
    ) -> Operand {
        let arms: Vec<_> =
            arms.iter().map(|(test, then)| (self.expect(test, Kinds::TRUTH), branch(self, then))).collect();
        let otherwise = branch(self, otherwise);
        let kinds = arms.iter().fold(otherwise.kinds, |kinds, (_, then)| kinds | then.kinds);
        Operand::of(kinds, span, move |m| {
            for (test, then) in &arms {
                if test.truth(m)? {
                    return then.value(m);
                }
            }
            otherwise.value(m)
        })
    }

    fn name(&mut self, name: &str, span: Span) -> Operand {
        let built_in = builtin(name).filter(|builtin| !builtin.is_function());
        let slot = match (self.look_up(name), built_in) {
            (Lookup::Below(slot, _), Some(built_in)) if self.scope.context != Context::Script => {
                // Until its `let` has run, the name still means the built-in.
                self.uses.push(Use::Read(slot));
                let fact = self.fact(built_in, span);
                return Operand::of(Kinds::all(), span, move |m| match m.variable(slot).clone() {
                    Value::Unset => fact.value(m),
                    value => Ok(value),
                });
            }
            (Lookup::Found(slot), _) => slot,
            (_, Some(built_in)) => return self.fact(built_in, span),
            (Lookup::Below(slot, _), None) if self.scope.context != Context::Script => slot,
            _ if self.doubtful.contains(name) => return self.stand_in(span),
            (Lookup::Below(_, declared), None) => {
                return self.refuse(span, |_| problem::before_let(span, name).also(declared, "declared here"));
            }
            (Lookup::Missing, None) => {
                self.declarations.unused_functions.remove(name);
                return self.refuse(span, |c| c.unknown_name(name, span));
            }
        };
        self.uses.push(Use::Read(slot));
        self.touch(slot);
        Operand { code: Code::Variable(slot), kinds: Kinds::all(), span }
    }

    pub(super) fn unknown_name(&self, name: &str, span: Span) -> Problem {
        if self.scope.has_outer_local(name) {
            return problem::out_of_reach(span, name);
        }
        if let Some(usage) = self.usage(name) {
            return problem::not_called(span, name, usage);
        }
        if let Some(advice) = habits::word(name).filter(|_| name.starts_with(char::is_uppercase)) {
            return syntax::problem::habit(span, name, advice);
        }
        let field = FIELDS.iter().find(|field| field.name == name);
        let help = field
            .map(|_| format!("declare it first, as in `let {name} = 0`, or write `here.{name}` for the walker's cell"));
        problem::unknown_name(span, name).or_help(help.or_else(|| did_you_mean(name, self.value_names())))
    }

    fn fact(&mut self, builtin: &Builtin, span: Span) -> Operand {
        self.does(builtin.effects);
        match builtin.form {
            Form::Here => Operand { code: Code::Here, kinds: Kinds::CELL, span },
            Form::Ahead => Operand { code: Code::Ahead, kinds: Kinds::CELL, span },
            Form::Number(read) => Operand::of_number(span, move |m| read(m, span)),
            Form::Truth(read) => Operand::of_truth(span, move |m| Ok(read(m))),
            Form::Cell(read) => Operand { code: Code::Cell(Box::new(move |m| Ok(read(m)))), kinds: Kinds::CELL, span },
            Form::Value(kinds, read) => Operand::of(kinds, span, move |m| read(m, span)),
            Form::Compass | Form::Function(..) => Operand::of_constant(Value::text(builtin.usage), span),
        }
    }
}
