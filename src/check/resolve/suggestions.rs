//! What an unknown word may have been meant as.

use super::Resolver;
use crate::check::builtins::{BUILTINS, builtin};
use crate::check::fields::FIELDS;
use crate::check::problem;
use crate::report::diagnostic::{Problem, closest, did_you_mean};
use crate::syntax::ast::Name;
use crate::syntax::keyword::{WordClass, statement_words};
use crate::syntax::{self, habits};
use crate::value::Kinds;

/// How the function `name` is called, if there is one.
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
        None => builtin(name)
            .filter(|found| found.signature().is_some())
            .map(|found| found.usage()),
    }
}

fn built_in_names<'n>(are_functions: bool) -> impl Iterator<Item = &'n str> {
    BUILTINS
        .iter()
        .filter(move |builtin| builtin.signature().is_some() == are_functions)
        .map(|builtin| builtin.name as &str)
}

pub(super) fn unknown_name(resolver: &Resolver, Name { text, span }: Name) -> Problem {
    if resolver.scope.has_outer_local(text) {
        return problem::out_of_reach(span, text);
    }
    if let Some(usage) = usage(resolver, text) {
        let help = builtin(text).map(|_| {
            format!("write `{usage}`, or declare a variable of that name: `let {text} = 0`")
        });
        return problem::not_called(span, text, usage).or_help(help);
    }
    if let Some(advice) = habits::word(text)
        && text.starts_with(char::is_uppercase)
    {
        return syntax::problem::habit(span, text, advice);
    }
    let help = if FIELDS
        .iter()
        .any(|field| field.name == text && field.of_cell.is_some())
    {
        Some(format!(
            "declare it first, as in `let {text} = 0`, or write `here.{text}` for the walker's cell"
        ))
    } else {
        let own = resolver
            .scope
            .names()
            .chain(resolver.program.names.variables.all());
        did_you_mean(
            text,
            own.chain(built_in_names(false)).chain(["true", "false"]),
        )
    };
    problem::unknown_name(span, text).or_help(help)
}

pub(super) fn unknown_function(resolver: &Resolver, Name { text, span }: Name) -> Problem {
    if let Some(advice) = habits::word(text) {
        return syntax::problem::habit(span, format_args!("{text}()"), advice);
    }
    let help = did_you_mean(
        text,
        resolver
            .program
            .names
            .functions
            .all()
            .chain(built_in_names(true)),
    )
    .or_else(|| {
        let statement = closest(text, statement_words())?;
        Some(format!(
            "did you mean the statement `{statement}`? It needs no brackets"
        ))
    });
    problem::unknown_function(span, text).or_help(help)
}

pub(super) fn unknown_statement(
    resolver: &Resolver,
    Name { text, span }: Name,
    is_variable: bool,
) -> Problem {
    let is_setting = WordClass::Setting.holds(text);
    if !is_variable {
        if let Some(usage) = usage(resolver, text)
            && !is_setting
        {
            return problem::not_called(span, text, usage);
        }
        if let Some(advice) = habits::word(text) {
            return syntax::problem::habit(span, text, advice);
        }
    }
    let help = if is_variable || builtin(text).is_some() && text != "numbers" {
        Some(format!(
            "`{text}` is a value; to see it, write `print {text}`"
        ))
    } else if is_setting {
        Some(format!(
            "`{text}` is a setting: put it inside `world NAME {{ … }}`"
        ))
    } else if resolver.current.dialect.check(text).is_ok() {
        Some(format!(
            "a bare route starts with a digit or a capital letter; write `follow \"{text}\"`"
        ))
    } else {
        let function = || closest(text, resolver.program.names.functions.all());
        did_you_mean(text, statement_words())
            .or_else(|| Some(format!("did you mean `{}()`?", function()?)))
    };
    problem::unknown_statement(span, text).or_help(help)
}

/// `owner` are the kinds of what stands before the dot.
pub(super) fn unknown_field(Name { text, span }: Name, owner: Kinds) -> Problem {
    let owner = if owner == Kinds::WALKER {
        Kinds::WALKER
    } else {
        Kinds::CELL
    };
    let names: Vec<_> = FIELDS
        .iter()
        .filter(|field| field.owners().contains(owner))
        .map(|field| field.name)
        .collect();
    let help = match text {
        "len" | "length" | "size" => Some("write `len(xs)`".into()),
        "column" => Some("did you mean `col`?".into()),
        _ if owner == Kinds::WALKER => did_you_mean(text, names.iter().copied()),
        _ => did_you_mean(text, FIELDS.iter().map(|field| field.name)),
    };
    problem::unknown_field(span, owner.describe(), text, names.join(", ")).or_help(help)
}
