//! Functions: defining them and calling them.

use super::Compiler;
use super::operand::Operand;
use super::scope::{Context, Lookup};
use crate::eval::builtins::{BUILTINS, Builtin, Form, builtin};
use crate::eval::footprint::{Effects, Use};
use crate::eval::library::Call;
use crate::eval::machine::{Function, FunctionId, Op};
use crate::eval::problem;
use crate::eval::value::{Kinds, Value};
use crate::report::diagnostic::{Problem, closest, count, did_you_mean};
use crate::report::source::Span;
use crate::syntax::ast::{self, Expr, ExprKind, Name};
use crate::syntax::token::STATEMENTS;
use crate::syntax::{self, habits};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;
use std::rc::Rc;

/// The functions of this script.
#[derive(Default)]
pub(super) struct Functions {
    /// How each is called, by its number of parameters. A name may be defined more than once.
    usages: FxHashMap<String, BTreeMap<usize, String>>,
    /// The first definition of each new name, which holds from the start.
    pub hoisted: BTreeMap<FunctionId, Rc<Function>>,
}

impl Compiler<'_> {
    pub(super) fn declare_function(&mut self, function: &ast::Function) -> FunctionId {
        let (name, next) = (function.name, FunctionId(self.names.functions.len()));
        let id = *self.names.functions.entry(name.text.into()).or_insert(next);
        if id == next {
            self.declarations.unused_functions.insert(name.text.into(), name.span);
        }
        let parameters: Vec<_> = function.parameters.iter().map(|parameter| parameter.text).collect();
        let usage = format!("{}({})", name.text, parameters.join(", "));
        self.functions.usages.entry(name.text.into()).or_default().insert(parameters.len(), usage);
        id
    }

    pub(super) fn define_function(&mut self, function: &ast::Function) -> Op {
        let id = self.declare_function(function);
        let body = self.body(format!("`{}`", function.name.text), Context::Function, None, |c| {
            let mut seen = FxHashSet::default();
            for &parameter in &function.parameters {
                if !seen.insert(parameter.text) {
                    c.report(|_| problem::twice_a_parameter(parameter.span, parameter.text));
                }
                c.bind_local(parameter, None);
            }
            c.block(&function.body)
        });
        let function = Rc::new(Function { parameters: function.parameters.len(), body });
        if self.m.function(id).is_none() {
            self.functions.hoisted.entry(id).or_insert_with(|| function.clone());
        }
        self.does(Effects::OTHER);
        Box::new(move |m| {
            m.bind(id, &function);
            Ok(())
        })
    }

    /// How the function `name` is called, if there is one.
    pub(super) fn usage(&self, name: &str) -> Option<String> {
        let own = self.functions.usages.get(name).and_then(|usages| usages.values().next().cloned());
        let earlier = || self.names.functions.contains_key(name).then(|| format!("{name}(…)"));
        own.or_else(earlier)
            .or_else(|| builtin(name).filter(|found| found.is_function()).map(|found| found.usage.into()))
    }

    pub(super) fn function_names(&self) -> impl Iterator<Item = &str> {
        let built_in = BUILTINS.iter().filter(|builtin| builtin.is_function()).map(|builtin| builtin.name() as &str);
        self.names.functions.keys().map(String::as_str).chain(built_in)
    }

    /// An expression whose value is not needed, so a function need not give one.
    pub(super) fn statement_value(&mut self, expression: &Expr) -> Operand {
        match &expression.kind {
            ExprKind::Call(name, arguments) => self.call(**name, arguments, false, expression.span),
            ExprKind::If(arms, otherwise) => self.choice(arms, otherwise, Self::statement_value, expression.span),
            _ => self.expression(expression),
        }
    }

    pub(super) fn call(&mut self, name: Name, arguments: &[Expr], needs_value: bool, span: Span) -> Operand {
        let arguments = self.expressions(arguments, Kinds::all());
        match (self.names.functions.get(name.text).filter(|_| !self.scope.built_in), builtin(name.text)) {
            (Some(&id), _) => self.call_own(name, id, arguments, needs_value, span),
            (None, Some(builtin)) if builtin.is_function() => self.call_built_in(builtin, arguments, span),
            _ if self.doubtful.contains(name.text) => self.stand_in(span),
            (None, fact) => {
                let is_value = fact.is_some() || !matches!(self.look_up(name.text), Lookup::Missing);
                self.refuse(span, |c| match is_value {
                    true => problem::not_a_function(name.span, name.text),
                    false => c.unknown_function(name),
                })
            }
        }
    }

    fn unknown_function(&self, name: Name) -> Problem {
        if let Some(advice) = habits::word(name.text) {
            return syntax::problem::habit(name.span, format_args!("{}()", name.text), advice);
        }
        let statement = || closest(name.text, STATEMENTS.iter().copied());
        let help = did_you_mean(name.text, self.function_names())
            .or_else(|| statement().map(|word| format!("did you mean the statement `{word}`? It needs no brackets")));
        problem::unknown_function(name.span, name.text).or_help(help)
    }

    fn call_own(
        &mut self,
        name: Name,
        id: FunctionId,
        arguments: Vec<Operand>,
        needs_value: bool,
        span: Span,
    ) -> Operand {
        self.declarations.unused_functions.remove(name.text);
        self.uses.push(Use::Call(id));
        let given = arguments.len();
        if let Some(usages) = self.functions.usages.get(name.text).filter(|usages| !usages.contains_key(&given))
            && let Some((&wanted, usage)) = usages.first_key_value()
            && self.m.function(id).is_none_or(|earlier| earlier.parameters != given)
        {
            let problem = problem::argument_count(span, name.text, count(wanted, "argument"), given, usage);
            return self.refuse(span, |_| problem);
        }
        let name: Rc<str> = name.text.into();
        Operand::of(Kinds::all(), span, move |m| {
            let frame = m.state.stack.len();
            for argument in &arguments {
                argument.put(m, |m| m.state.stack.push_mut(Value::Unset))?;
            }
            match m.function(id).cloned() {
                Some(function) if function.parameters == given => match m.call(&function.body, frame, span)? {
                    Value::Unset if needs_value => Err(m.fail(problem::no_result(span, &name))),
                    Value::Number(number) => Ok(Value::Number(number)),
                    value => Ok(value),
                },
                Some(function) => {
                    let wanted = count(function.parameters, "argument");
                    Err(m.fail(problem::argument_count(span, &name, wanted, given, format_args!("{name}(…)"))))
                }
                None => Err(m.fail(problem::unknown_function(span, &name))),
            }
        })
    }

    fn call_built_in(&mut self, builtin: &Builtin, mut arguments: Vec<Operand>, span: Span) -> Operand {
        let Form::Function(mut takes, gives, run) = builtin.form else { return self.stand_in(span) };
        match arguments.len() {
            2 if builtin.gathers() => takes = const { &[Kinds::all(); 2] },
            3.. if builtin.gathers() => arguments = vec![self.list(arguments, span)],
            given if given != takes.len() => {
                let wanted =
                    if builtin.gathers() { "a list or several values".into() } else { count(takes.len(), "argument") };
                return self
                    .refuse(span, |_| problem::argument_count(span, builtin.name(), wanted, given, builtin.usage));
            }
            _ => {}
        }
        self.does(builtin.effects);
        let arguments: Vec<_> =
            arguments.into_iter().zip(takes).map(|(given, &kinds)| self.require(given, kinds)).collect();
        Operand::of(gives, span, move |m| {
            let mut call = Call { arguments: Default::default(), span };
            for ((value, argument), &kinds) in call.arguments.iter_mut().zip(&arguments).zip(takes) {
                match argument.sure_number(m) {
                    Some(number) => *value = Value::Number(number?),
                    None => value.set(argument.value(m)?),
                }
                if !kinds.intersects(value.kind()) {
                    return Err(m.mismatch(value, kinds, argument.span));
                }
            }
            run(m, &call)
        })
    }
}
