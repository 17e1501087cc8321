//! Resolves calls to user functions and to built-ins.

use super::scope::Lookup;
use super::{Resolver, suggestions};
use crate::check::builtins::{
    Builtin, BuiltinKind, Intrinsic, ResultType, Signature, WorldFunction, builtin,
};
use crate::check::name_index::{Occurrence, Symbol};
use crate::check::tree::{Call, Expr, ExprKind};
use crate::check::{FunctionId, problem};
use crate::report::diagnostic::plural;
use crate::report::source::Span;
use crate::report::text::quote;
use crate::syntax::ast::{self, Name};
use crate::value::{TypeSet, Value};

impl Resolver<'_> {
    pub(super) fn call(
        &mut self,
        name: Name,
        written: &[ast::Expr],
        needs_value: bool,
        span: Span,
    ) -> Expr {
        self.record_scope(name.span);
        let own = if self.in_built_in {
            None
        } else {
            self.program.names.functions.get(name.text)
        };
        if let Some(function) = own {
            return self.call_user_function(name, function, written, needs_value, span);
        }
        let built_in = builtin(name.text);
        if let Some(
            built_in @ Builtin {
                kind: BuiltinKind::Function(signature),
                ..
            },
        ) = built_in
        {
            if let (
                Some(role @ (Intrinsic::Sum | Intrinsic::Count | Intrinsic::Any | Intrinsic::All)),
                [only],
            ) = (built_in.intrinsic(), written)
                && let ast::ExprKind::Comprehension(item, clauses) = &only.kind
            {
                return self.comprehension(item, clauses, role, span);
            }
            if let (Some(Intrinsic::Table), [only]) = (built_in.intrinsic(), written)
                && self.is_bare_comprehension(only)
            {
                let warning = problem::comprehension_as_default(only.span);
                let fixed = || warning.with_fix(name.span, "tally".to_owned());
                self.info.warnings.report(fixed);
            }
            let arguments = match (built_in.intrinsic(), written) {
                (Some(Intrinsic::First), [items, others @ ..]) => {
                    let items = self.up_to_first(items);
                    [items]
                        .into_iter()
                        .chain(self.expressions(others))
                        .collect()
                }
                _ => self.expressions(written),
            };
            if needs_value && matches!(signature.result_type, ResultType::Fixed(TypeSet::NOTHING)) {
                return self.error_expr(span, |_| {
                    problem::no_result(
                        span,
                        name.text,
                        "it has no result, so use it as a statement",
                    )
                });
            }
            return self.call_built_in(built_in, signature, arguments, span);
        }
        self.expressions(written);
        if self.maybe_defined.contains(name.text) {
            Expr::new(ExprKind::Invalid, span)
        } else if built_in.is_some() || !matches!(self.look_up(name), Lookup::Missing) {
            let bare = written.is_empty().then(|| name.text.to_owned());
            let problem = match self.look_up(name) {
                Lookup::Missing => problem::not_a_function(name.span, name.text),
                _ => problem::variable_called(name.span, name.text),
            };
            self.error_expr(span, |_| problem.with_fix(span, bare))
        } else {
            self.error_expr(span, |this| {
                suggestions::unknown_function(this, name, written, span)
            })
        }
    }

    /// Whether `argument` is a comprehension without brackets of its own.
    fn is_bare_comprehension(&self, argument: &ast::Expr) -> bool {
        let ast::ExprKind::Comprehension(item, _) = &argument.kind else {
            return false;
        };
        let opening = argument.span.prefix(item.span.start - argument.span.start);
        !self.sources.slice(opening).contains('[')
    }

    pub(super) fn method(&mut self, name: Name, arguments: &[ast::Expr], span: Span) -> Expr {
        // In `math.sqrt(x)`, do not also report `math` as unknown.
        if let Some(ast::ExprKind::Name(owner)) = arguments.first().map(|owner| &owner.kind) {
            self.maybe_defined.insert(owner.text.into());
        }
        self.expressions(arguments);
        self.maybe_used.insert(name.text.into());
        self.error_expr(span, |this| {
            suggestions::method(this, name, arguments, span)
        })
    }

    fn call_user_function(
        &mut self,
        name: Name,
        function: FunctionId,
        written: &[ast::Expr],
        needs_value: bool,
        span: Span,
    ) -> Expr {
        let arguments = self.expressions(written);
        self.top_level.unused_functions.remove(name.text);
        self.record(name.span, Symbol::Function(function), Occurrence::Use);
        let given = arguments.len();
        if function.index() >= self.before.functions
            && let Some(usages) = self
                .top_level
                .usages
                .get(&function)
                .filter(|usages| !usages.contains_key(&given))
            && let Some((&wanted, usage)) = usages.first_key_value()
        {
            let problem =
                problem::argument_count(span, name.text, plural(wanted, "argument"), given, usage);
            return self.error_expr(span, |_| problem);
        }
        Expr::new(
            ExprKind::Call(Call {
                function,
                arguments,
                needs_value,
            }),
            span,
        )
    }

    fn call_built_in(
        &mut self,
        built_in: &'static Builtin,
        signature: &Signature,
        arguments: Vec<Expr>,
        span: Span,
    ) -> Expr {
        let (given, max) = (arguments.len(), signature.parameter_types.len());
        let min = max - signature.optional;
        let takes_several = matches!(signature.result_type, ResultType::OneOfArguments);
        if takes_several && given > 1 {
            return self.folded(Expr::new(ExprKind::Builtin(built_in, arguments), span));
        }
        if !(min..=max).contains(&given) {
            let wanted = if takes_several {
                "a list or several values".into()
            } else if min < max {
                format!("{min} to {}", plural(max, "argument"))
            } else {
                plural(max, "argument")
            };
            return self.error_expr(span, |_| {
                problem::argument_count(span, built_in.name, wanted, given, built_in.usage())
            });
        }
        let mut checked = Vec::new();
        for (index, (argument, &wanted)) in arguments
            .into_iter()
            .zip(signature.parameter_types)
            .enumerate()
        {
            checked.push(match (built_in.world_function(), argument.constant()) {
                (Some(WorldFunction::Next | WorldFunction::Ray | WorldFunction::Walker), _)
                    if index == 1 =>
                {
                    self.direction(argument, wanted)
                }
                (Some(WorldFunction::Reflect), Some(Value::Str(text)))
                    if !["/", "\\"].contains(&text.as_str()) =>
                {
                    self.error_expr(span, |_| {
                        problem::invalid_mirror(argument.span, quote(text.as_str()))
                    })
                }
                _ => self.require(argument, wanted),
            });
        }
        self.folded(Expr::new(ExprKind::Builtin(built_in, checked), span))
    }
}
