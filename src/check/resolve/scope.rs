//! The resolver's scopes: where names are declared, and which declaration a name refers to.
//! Top-level names are declared in advance, so that code above a definition can refer to it.

use super::Resolver;
use crate::check::builtins::built_in_value;
use crate::check::name_index::Occurrence;
use crate::check::{BodyId, FunctionId, Program, Storage, VariableId, WorldId};
use crate::report::source::Span;
use crate::syntax::ast;
use crate::value::{TypeSet, Value};
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, VecDeque};
use std::mem::take;

/// The kind of body that is being resolved.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum BodyKind {
    #[default]
    Script,
    Function,
    Settings,
    Key,
    /// A rule or an answer.
    Rule,
}

/// A statement whose block is being resolved.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum EnclosingStatement {
    Loop,
    /// The conditions or the block of an `explore`.
    Search,
    With,
    /// A statement with a syntax error, which could have been any of the others.
    Invalid,
}

pub(super) struct Local {
    pub name: String,
    pub variable: VariableId,
    /// Where to warn if the variable is never used.
    pub declared: Option<Span>,
    pub is_used: bool,
    shadowed: Option<usize>,
}

/// The local variables of one body.
#[derive(Default)]
pub(super) struct Scope {
    pub body_kind: BodyKind,
    /// The world that the body belongs to.
    pub world: Option<WorldId>,
    pub enclosing: Vec<EnclosingStatement>,
    /// The captured locals of enclosing bodies, each with its copy in this body.
    pub captures: Vec<(VariableId, VariableId)>,
    /// The index in `locals` at which each open block starts.
    blocks: Vec<usize>,
    locals: Vec<Local>,
    visible: FxHashMap<String, usize>,
    outer: Option<Box<Scope>>,
}

impl Scope {
    pub fn is_top_level(&self) -> bool {
        self.body_kind == BodyKind::Script && self.blocks.is_empty()
    }

    /// Starts a body inside the current one.
    pub fn enter(&mut self, body_kind: BodyKind, world: Option<WorldId>) {
        let outer = std::mem::replace(
            self,
            Scope {
                body_kind,
                world,
                ..Scope::default()
            },
        );
        self.outer = Some(Box::new(outer));
    }

    /// Ends the current body, and returns what it captured.
    pub fn leave(&mut self) -> Vec<(VariableId, VariableId)> {
        let outer = self.outer.take().unwrap_or_default();
        std::mem::replace(self, *outer).captures
    }

    pub fn open_block(&mut self) {
        self.blocks.push(self.locals.len());
    }

    /// Ends the innermost block, and returns the locals that go out of scope.
    pub fn close_block(&mut self) -> Vec<Local> {
        let locals = self.locals.split_off(self.blocks.pop().unwrap_or(0));
        for local in locals.iter().rev() {
            match local.shadowed {
                Some(index) => self.visible.insert(local.name.clone(), index),
                None => self.visible.remove(&local.name),
            };
        }
        locals
    }

    fn add_variable(&self, name: &str, is_outermost: bool, program: &mut Program) -> VariableId {
        if self.body_kind == BodyKind::Settings && is_outermost {
            program.add_variable(name, Storage::World, TypeSet::ANY)
        } else {
            program.add_variable(name, Storage::Local, TypeSet::empty())
        }
    }

    pub fn declare(
        &mut self,
        name: &str,
        declared: Option<Span>,
        program: &mut Program,
    ) -> VariableId {
        let variable = self.add_variable(name, self.blocks.len() == 1, program);
        let shadowed = self.visible.insert(name.into(), self.locals.len());
        self.locals.push(Local {
            name: name.into(),
            variable,
            declared,
            is_used: false,
            shadowed,
        });
        variable
    }

    /// The local that `name` refers to. A world, and its keys and rules, capture the locals of
    /// enclosing bodies.
    pub fn look_up(&mut self, name: &str, program: &mut Program) -> Option<VariableId> {
        if let Some(&index) = self.visible.get(name) {
            self.locals[index].is_used = true;
            return Some(self.locals[index].variable);
        }
        if self.body_kind == BodyKind::Function {
            return None;
        }
        let outer = self.outer.as_mut()?.look_up(name, program)?;
        if let Some(&(_, inner)) = self
            .captures
            .iter()
            .find(|(captured, _)| *captured == outer)
        {
            return Some(inner);
        }
        let inner = self.add_variable(name, true, program);
        program.variables[inner.index()].types = TypeSet::ANY;
        self.captures.push((outer, inner));
        Some(inner)
    }

    pub fn is_captured(&self, variable: VariableId) -> bool {
        self.captures.iter().any(|(_, inner)| *inner == variable)
    }

    /// The variable that `variable` is a copy of, through any number of captures.
    pub fn original(&self, variable: VariableId) -> VariableId {
        match (
            self.captures.iter().find(|(_, inner)| *inner == variable),
            &self.outer,
        ) {
            (Some(&(captured, _)), Some(outer)) => outer.original(captured),
            _ => variable,
        }
    }

    pub fn has_outer_local(&self, name: &str) -> bool {
        self.outer
            .as_ref()
            .is_some_and(|outer| outer.visible.contains_key(name) || outer.has_outer_local(name))
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.visible.keys().map(String::as_str)
    }

    /// The locals that [`Scope::look_up`] can find, innermost body first.
    pub fn reachable(&self) -> Vec<(&str, VariableId)> {
        let own = self.visible.iter().filter(|(name, _)| !name.is_empty());
        let own = own.map(|(name, &index)| (name.as_str(), self.locals[index].variable));
        let outer = self
            .outer
            .iter()
            .filter(|_| self.body_kind != BodyKind::Function);
        own.chain(outer.flat_map(|outer| outer.reachable()))
            .collect()
    }

    /// Whether this code runs on the walker of an enclosing `explore`.
    pub fn is_searching(&self) -> bool {
        self.enclosing
            .iter()
            .rfind(|statement| **statement != EnclosingStatement::Loop)
            == Some(&EnclosingStatement::Search)
    }
}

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
        match self.unit_kind.is_closed() {
            true => (self.program).add_variable(name, Storage::Global, TypeSet::empty()),
            false => self.program.add_open_global(name),
        }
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
