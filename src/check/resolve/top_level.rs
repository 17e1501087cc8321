//! Declares the top-level names of a unit in advance, so that code above a definition can refer to
//! it.

use super::Resolver;
use super::scope::BodyKind;
use crate::check::builtins::built_in_value;
use crate::check::name_index::Occurrence;
use crate::check::{BodyId, FunctionId, Storage, VariableId, WorldId};
use crate::report::source::Span;
use crate::syntax::ast;
use crate::value::{TypeSet, Value};
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, VecDeque};
use std::mem::take;

/// The top-level names of this unit.
#[derive(Default)]
pub(super) struct TopLevel {
    /// The variables whose first `let` has not been reached yet.
    pub pending: FxHashMap<String, Span>,
    /// The index of the statement that is being resolved. `declared_at` has that of each variable's
    /// first `let`.
    pub statement: usize,
    pub declared_at: FxHashMap<VariableId, usize>,
    pub constants: FxHashMap<VariableId, Option<Value>>,
    pub unused_variables: FxHashMap<String, Span>,
    pub unused_functions: FxHashMap<String, Span>,
    /// The usages of each function, by number of parameters. A function may be defined more than
    /// once.
    pub usages: FxHashMap<FunctionId, BTreeMap<usize, String>>,
    pub definitions: Vec<(FunctionId, BodyId)>,
    /// The definitions of each world that have not been reached yet.
    pub worlds_below: FxHashMap<String, VecDeque<WorldId>>,
}

pub(super) enum Lookup {
    Found(VariableId),
    /// A top-level variable whose `let` is further down.
    DeclaredLater(VariableId, Span),
    Missing,
}

impl Resolver<'_> {
    /// Declares the top-level names of these statements.
    pub(super) fn declare(&mut self, statements: &[ast::Statement]) {
        for statement in statements {
            match &statement.kind {
                ast::StatementKind::Let(pattern, _) => {
                    for name in pattern.names() {
                        self.declare_variable(name, matches!(**pattern, ast::Pattern::Name(_)));
                    }
                }
                ast::StatementKind::Def(function) => _ = self.declare_function(function),
                ast::StatementKind::DefineWorld(world) => self.declare_world(world.0),
                _ => {}
            }
        }
    }

    fn declare_variable(&mut self, name: ast::Name, must_be_used: bool) {
        if self.program.names.variables.get(name.text).is_some() {
            return;
        }
        let variable = self
            .program
            .names
            .future_shadows
            .get(name.text)
            .unwrap_or_else(|| self.add_global(name.text));
        self.program.names.variables.bind(name.text, variable);
        self.top_level.pending.insert(name.text.into(), name.span);
        if must_be_used {
            self.top_level
                .unused_variables
                .insert(name.text.into(), name.span);
        }
    }

    pub(super) fn add_global(&mut self, name: &str) -> VariableId {
        let variable = self
            .program
            .add_variable(name, Storage::Global, TypeSet::empty());
        if !self.unit_kind.is_closed() {
            // A later unit may do anything with the variable.
            let global = &mut self.program.variables[variable.index()];
            global.types = TypeSet::ANY;
            global.may_be_unset = true;
            global.is_volatile = true;
        }
        variable
    }

    pub(super) fn declare_function(&mut self, function: &ast::Function) -> FunctionId {
        let name = function.name;
        let id = self
            .program
            .names
            .functions
            .get(name.text)
            .unwrap_or_else(|| {
                let id = self
                    .program
                    .add_function(name.text, self.unit_kind.is_closed());
                self.program.names.functions.bind(name.text, id);
                self.top_level
                    .unused_functions
                    .insert(name.text.into(), name.span);
                id
            });
        let parameters: Vec<_> = function
            .parameters
            .iter()
            .map(|parameter| parameter.text)
            .collect();
        let usage = format!("{}({})", name.text, parameters.join(", "));
        self.top_level
            .usages
            .entry(id)
            .or_default()
            .insert(parameters.len(), usage);
        id
    }

    /// The variable that `name` refers to here. This counts as a use.
    pub(super) fn look_up(&mut self, name: ast::Name) -> Lookup {
        let ast::Name { text, span } = name;
        if self.in_built_in {
            return Lookup::Missing;
        }
        self.record_scope(span);
        if let Some(local) = self.scope.look_up(text, self.program) {
            self.record_variable(span, local, Occurrence::Use);
            return Lookup::Found(local);
        }
        let Some(variable) = self.program.names.variables.get(text) else {
            return Lookup::Missing;
        };
        self.top_level.unused_variables.remove(text);
        let declared_below = self.top_level.pending.get(text).copied();
        // A built-in name keeps its meaning until the `let` that shadows it has run.
        if declared_below.is_some()
            && self.scope.body_kind == BodyKind::Script
            && built_in_value(text).is_some()
        {
            return Lookup::Missing;
        }
        self.record_variable(span, variable, Occurrence::Use);
        declared_below.map_or(Lookup::Found(variable), |span| {
            Lookup::DeclaredLater(variable, span)
        })
    }

    pub(super) fn warn_of_unused_globals(&mut self) {
        let variables = take(&mut self.top_level.unused_variables);
        let functions = take(&mut self.top_level.unused_functions);
        let mut unused: Vec<_> = variables.into_iter().chain(functions).collect();
        unused.sort_by_key(|(_, span)| *span);
        for (name, span) in unused {
            self.warn_of_unused(span, &name);
        }
    }
}
