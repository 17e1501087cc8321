//! Builds the errors for unknown names, with suggestions and quick fixes.

use super::Resolver;
use crate::check::builtins::{Builtin, built_in_function, built_in_names, builtin};
use crate::check::fields::{FIELDS, field};
use crate::check::fold::describe;
use crate::check::problem;
use crate::check::tree::Expr;
use crate::report::diagnostic::{Problem, closest, sanitise};
use crate::report::source::{Sources, Span};
use crate::syntax::ast::{self, Name};
use crate::syntax::keyword::{WordClass, statement_words};
use crate::syntax::{self, foreign_word, hints};
use crate::value::TypeSet;

/// The usage of the function `name`, if there is one.
fn usage(resolver: &Resolver, name: &str) -> Option<String> {
    match resolver.program.names.functions.get(name) {
        Some(function) => {
            let written = resolver
                .top_level
                .usages
                .get(&function)
                .and_then(|usages| usages.values().next());
            Some(written.cloned().unwrap_or_else(|| format!("{name}(…)")))
        }
        None => built_in_function(name).map(Builtin::usage),
    }
}

fn argument_sources<'r>(resolver: &'r Resolver, arguments: &[ast::Expr]) -> Vec<&'r str> {
    let text = |argument: &ast::Expr| resolver.sources.slice(argument.span);
    arguments.iter().map(text).collect()
}

/// The call that fixes a bare function name, if the function takes no arguments.
fn empty_call(usage: &str) -> Option<String> {
    usage.ends_with("()").then(|| usage.to_owned())
}

/// Whether a name is read or assigned.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Access {
    Read,
    Write,
}

pub(super) fn unknown_name(resolver: &Resolver, name: Name, access: Access) -> Problem {
    let Name { text, span } = name;
    let is_read = access == Access::Read;
    if resolver.scope.has_outer_local(text) {
        return problem::outer_local_in_function(span, text);
    }
    if let Some(usage) = usage(resolver, text) {
        let help = builtin(text).map(|_| {
            format!("write `{usage}`, or declare a variable of that name: `let {text} = 0`")
        });
        let problem = problem::function_as_value(span, text, &usage);
        let call = empty_call(&usage).filter(|_| is_read);
        return problem.with_fix(span, call).with_help(help);
    }
    if let Some(hint) = foreign_word(name).filter(|_| text.starts_with(char::is_uppercase)) {
        return hint;
    }
    let help = (!is_read).then(|| format!("declare it first, as in `let {text} = 0`"));
    let problem = problem::unknown_name(span, text).with_help(help);
    if field(text)
        .is_some_and(|field| field.of_cell.is_some() && (is_read || field.is_assignable()))
    {
        let help = format!(
            "declare it first, as in `let {text} = 0`, or write `here.{text}` for the walker's cell"
        );
        return problem
            .with_help(Some(help))
            .with_fix(span, format!("here.{text}"));
    }
    let own = resolver
        .scope
        .names()
        .chain(resolver.program.names.variables.all());
    let built_in = built_in_names(false).chain(["true", "false"]);
    let known = own.chain(built_in.filter(|_| is_read));
    problem.suggest(span, closest(text, known))
}

pub(super) fn unknown_function(
    resolver: &Resolver,
    Name { text, span }: Name,
    arguments: &[ast::Expr],
    call: Span,
) -> Problem {
    let arguments = argument_sources(resolver, arguments);
    if let Some(hint) = hints::word(text) {
        let problem = syntax::problem::foreign_syntax(span, format_args!("{text}()"), hint.help);
        return problem.with_fix(call, hint.replacement(&arguments));
    }
    let problem = problem::unknown_function(span, text);
    let own = resolver.program.names.functions.all();
    match (
        closest(text, own.chain(built_in_names(true))),
        closest(text, statement_words()),
    ) {
        (None, Some(statement)) => {
            let help = format!("did you mean the statement `{statement}`? It takes no parentheses");
            let fixed = format!("{statement} {}", arguments.join(", "));
            problem
                .with_help(Some(help))
                .with_fix(call, fixed.trim_end().to_owned())
        }
        (function, _) => problem.suggest(span, function),
    }
}

/// The error for the method call `x.f(y)`, whose `arguments` are `x` and `y`.
pub(super) fn method(
    resolver: &Resolver,
    Name { text, span }: Name,
    arguments: &[ast::Expr],
    call: Span,
) -> Problem {
    let mut arguments = argument_sources(resolver, arguments);
    let (help, fixed) = if let Some(usage) = usage(resolver, text) {
        // Python calls `join` on the separator.
        if text == "join"
            && arguments
                .first()
                .is_some_and(|owner| owner.starts_with('"'))
        {
            arguments.reverse();
        }
        let call = format!("{text}({})", arguments.join(", "));
        (format!("Walk has no methods: call `{usage}`"), Some(call))
    } else if let Some(hint) = hints::word(text) {
        (hint.help.into(), hint.replacement(&arguments))
    } else if let (Some(_), [owner]) = (field(text), &arguments[..]) {
        let help = format!("Walk has no methods, and a field takes no parentheses: `x.{text}`");
        (help, Some(format!("{owner}.{text}")))
    } else {
        let help = format!("Walk has no methods, and there is no function `{text}`");
        (help, None)
    };
    syntax::problem::foreign_syntax(span, format_args!(".{text}()"), help).with_fix(call, fixed)
}

pub(super) fn unknown_statement(resolver: &Resolver, name: Name, is_variable: bool) -> Problem {
    let Name { text, span } = name;
    let is_setting = WordClass::Setting.contains(text);
    if !is_variable {
        if let Some(usage) = usage(resolver, text).filter(|_| !is_setting) {
            return problem::not_called(span, text, &usage).with_fix(span, empty_call(&usage));
        }
        if let Some(hint) = foreign_word(name) {
            return hint;
        }
    }
    let problem = problem::unknown_statement(span, text);
    let (advice, fixed) = if is_variable || builtin(text).is_some() && text != "numbers" {
        (
            format!("`{text}` is a value; to see it, write"),
            format!("print {text}"),
        )
    } else if is_setting {
        let help = format!("`{text}` is a setting: put it inside `world NAME {{ … }}`");
        return problem.with_help(Some(help));
    } else if resolver.current.command_set.check(text).is_ok() {
        let advice = "a bare route starts with a digit or a capital letter; write";
        (advice.into(), format!("follow \"{text}\""))
    } else {
        let call = || {
            Some(format!(
                "{}()",
                closest(text, resolver.program.names.functions.all())?
            ))
        };
        let suggestion = closest(text, statement_words())
            .map(str::to_owned)
            .or_else(call);
        return problem.suggest(span, suggestion.as_deref());
    };
    problem
        .with_help(Some(format!("{advice} `{fixed}`")))
        .with_fix(span, fixed)
}

pub(super) fn unknown_field(
    resolver: &Resolver,
    Name { text, span }: Name,
    owner: &Expr,
) -> Problem {
    let kind = if owner.types() == TypeSet::WALKER {
        TypeSet::WALKER
    } else {
        TypeSet::CELL
    };
    let names: Vec<_> = FIELDS
        .iter()
        .filter(|field| field.owners().contains(kind))
        .map(|field| field.name)
        .collect();
    let problem = problem::unknown_field(span, kind.describe(), text, names.join(", "));
    let suggestion = match text {
        "len" | "length" | "size" => {
            let fixed = format!("len({})", resolver.sources.slice(owner.span));
            let problem = problem.with_help(Some("write `len(xs)`".into()));
            return problem.with_fix(owner.span.to(span), fixed);
        }
        "column" => Some("col"),
        _ if kind == TypeSet::WALKER => closest(text, names),
        _ => closest(text, FIELDS.iter().map(|field| field.name)),
    };
    problem.suggest(span, suggestion)
}

/// The warning for `==` between values that have no type in common.
pub(super) fn never_equal(span: Span, left: &Expr, right: &Expr, sources: &Sources) -> Problem {
    let problem = problem::never_equal(span, describe(left), describe(right));
    let types = (left.types() | right.types()).outer();
    let cell = [left, right]
        .into_iter()
        .find(|side| side.types() == TypeSet::CELL);
    match cell {
        Some(cell) if types == TypeSet::CELL | TypeSet::STRING => {
            let label = format!("{}.label", sources.slice(cell.span));
            let help = format!("to compare the cell's label, write `{}`", sanitise(&label));
            problem.with_help(Some(help)).with_fix(cell.span, label)
        }
        Some(_) => problem.with_help(Some(
            "compare a field of the cell, such as `.label` or `.mark`".into(),
        )),
        None if types == TypeSet::INT | TypeSet::STRING => problem.with_help(Some(
            "labels and words are strings: compare with \"1\", not 1, or use `int(s)`".into(),
        )),
        None => problem,
    }
}
