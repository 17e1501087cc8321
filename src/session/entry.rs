//! Runs one REPL entry on the current walk: a route, an expression or statements. Each entry also
//! yields the code that does the same in a script, for `:save`.

use super::Session;
use super::journal::Entry;
use crate::check::builtins::builtin;
use crate::check::{Effects, UnitKind};
use crate::eval::{Compiled, Evaluator};
use crate::report::diagnostic::{Diagnostics, Fallible, closest};
use crate::report::source::FileId;
use crate::report::text::quote;
use crate::syntax::ast::{ExprKind, Pattern, Statement, StatementKind};
use crate::syntax::keyword::{Keyword, statement_words};
use crate::syntax::token::{begins_route, first_word};
use crate::syntax::{is_well_formed, parse_expression, parse_script};
use std::ops::Range;

impl Session {
    pub fn entry_text(&self, file: FileId) -> String {
        self.sources().get(file).text().trim_start().to_owned()
    }

    pub fn is_defined(&self, name: &str) -> bool {
        let names = &self.evaluator.program().names;
        names.variables.get(name).is_some() || names.functions.get(name).is_some()
    }

    pub fn is_route(&self, text: &str) -> bool {
        !self.is_defined(text)
            && !text.contains('\n')
            && self.evaluator.command_set().check(text).is_ok()
    }

    /// Whether `line` starts with an `else` or a `{` that a script would parse as part of `entry`.
    pub fn continues_entry(&self, entry: &str, line: &str) -> bool {
        let line = line.trim_start();
        let endings: &[&str] = match first_word(line) {
            _ if line.starts_with('{') => &["{}"],
            word if word == Keyword::Else.text() => &["else {}", "else { 0 }"],
            _ => &[],
        };
        let parses = |ending: &&str| is_well_formed(&format!("{entry}\n{ending}"));
        endings.iter().any(parses) && !self.is_route(line)
    }

    pub fn enter_route(&mut self, file: FileId) -> Fallible<Entry> {
        self.evaluator.follow(file)?;
        let text = self.entry_text(file);
        let is_bare = begins_route(&text) && text.chars().all(|c| c.is_ascii_alphanumeric());
        let code = match is_bare {
            true => text,
            false => format!("follow {}", quote(&text)),
        };
        Ok(Entry::change(code, false))
    }

    /// Prints the value of an expression, or else runs statements. Returns `None` for code without
    /// effects.
    pub fn enter_code(&mut self, file: FileId) -> Result<Option<Entry>, Diagnostics> {
        let (source, text) = (
            self.sources().get(file).shared_text(),
            self.entry_text(file),
        );
        let mut is_expression = false;
        let compiled = self
            .evaluator
            .compile(UnitKind::ReplEntry, &mut [], |resolver| {
                let expression =
                    parse_expression((*source).as_ref(), file).ok_or_else(Diagnostics::default)?;
                is_expression = true;
                let can_stand_alone =
                    matches!(expression.kind, ExprKind::Call(..) | ExprKind::If(..));
                Ok((resolver.single_expression(&expression)?, can_stand_alone))
            });
        let word = first_word(&text);
        let is_like_keyword = word == text && closest(word, statement_words()).is_some();
        let may_be_statement = begins_route(&text)
            || is_like_keyword
            || statement_words().any(|keyword| keyword == word);
        let (unit, can_stand_alone) = match compiled {
            Err(_) if !is_expression || may_be_statement => {
                return self.enter_statements(file).map(Some);
            }
            compiled => compiled?,
        };
        let value = self.evaluator.run(&unit)?;
        value.iter().try_for_each(|value| self.host.print(value))?;

        let code = match value {
            _ if !unit.info.runs_code && !self.has_effects_through_answer(&unit) => {
                return Ok(None);
            }
            None if can_stand_alone => text,
            _ if self.is_defined("_") => format!("if true {{ let _ = {text}\n}}"),
            _ => format!("let _ = {text}"),
        };
        let is_independent = self.evaluator.is_independent_of_walk(&unit);
        Ok(Some(Entry::change(code, is_independent)))
    }

    pub fn enter_statements(&mut self, file: FileId) -> Result<Entry, Diagnostics> {
        let unit = self.compile(file, UnitKind::ReplEntry)?;
        self.evaluator.run(&unit)?;

        Ok(Entry {
            code: self.entry_text(file),
            changes: !unit.info.is_output_only || self.has_effects_through_answer(&unit),
            moves: unit.info.moves,
            is_independent: self.evaluator.is_independent_of_walk(&unit),
        })
    }

    /// Whether `unit` reads an `answer` that can change something.
    fn has_effects_through_answer(&self, unit: &Compiled) -> bool {
        unit.info.effects.contains(Effects::ANSWER) && self.evaluator.answer_has_effects()
    }

    /// The answer so far. Any changes that evaluating it makes are undone.
    pub fn peek_answer(&mut self) -> Fallible<String> {
        if let Some(abridged) = self.evaluator.abridged_answer() {
            return Ok(abridged);
        }
        match self.evaluator.answer_has_effects() {
            true => self.evaluator.then_restore(Evaluator::answer),
            false => self.evaluator.quietly(Evaluator::answer),
        }
    }
}

/// The top-level statements of `code`, each with all the bytes up to the next one. A statement's own
/// span does not include its block.
pub(crate) fn whole_statements(code: &str) -> Vec<(Statement<'_>, Range<usize>)> {
    let statements = parse_script(code, FileId::default()).statements;
    let starts = statements.iter().map(|it| it.span.bytes().start);
    let starts: Vec<_> = starts.chain([code.len()]).collect();
    let ranges = starts.windows(2).map(|pair| pair[0]..pair[1]);
    statements.into_iter().zip(ranges).collect()
}

/// Rewrites `code` so that its definitions do not shadow a built-in that earlier code `uses`. A
/// top-level definition applies from the start of a script, but one in a block only from there on.
pub(super) fn without_hoisting(code: &str, uses: impl Fn(&str) -> bool) -> String {
    let statements = whole_statements(code);
    let first = statements.first().map_or(code.len(), |(_, it)| it.start);
    let (mut early, mut rewritten) = (String::new(), code[..first].to_owned());
    for (index, (statement, bytes)) in statements.into_iter().enumerate() {
        let text = &code[bytes];
        match &statement.kind {
            StatementKind::Def(function)
                if builtin(function.name.text).is_some() && uses(function.name.text) =>
            {
                let wrapped = format!("if true {{\n  {}\n}}\n", text.trim_end());
                // The statements of the same entry do see the definition.
                if index > 0 {
                    early.push_str(&wrapped);
                }
                rewritten.push_str(&wrapped);
            }
            _ => rewritten.push_str(text),
        }
    }
    early + rewritten.trim_end()
}

/// Replaces the value in the first top-level `let` of `name`.
pub(crate) fn with_value(code: &str, name: &str, value: &str) -> String {
    let statements = parse_script(code, FileId::default()).statements;
    let declaration = statements.iter().find(|statement| match &statement.kind {
        StatementKind::Let(pattern, _) => {
            matches!(**pattern, Pattern::Name(declared) if declared.text == name)
        }
        _ => false,
    });
    let mut rewritten = code.to_owned();
    if let Some(declaration) = declaration {
        rewritten.replace_range(declaration.span.bytes(), &format!("let {name} = {value}"));
    }
    rewritten
}
