//! Variables: where they are declared, and which one a name means.

use super::Compiler;
use crate::eval::builtins::BUILTINS;
use crate::eval::footprint::Footprint;
use crate::eval::machine::{Body, Op, Slot};
use crate::eval::names::WorldId;
use crate::eval::problem;
use crate::report::source::Span;
use crate::syntax::ast::{Name, Statement, StatementKind};
use rustc_hash::FxHashMap;
use std::mem::replace;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Context {
    #[default]
    Script,
    Function,
    Key,
    /// A rule, or an expression in a setting.
    Setting,
}

struct Local {
    name: String,
    /// Nothing once it is used.
    unused: Option<Span>,
    shadowed: Option<u32>,
    /// Its `let` gave it the value `here`.
    holds_here: bool,
}

/// The body that is being compiled.
#[derive(Default)]
pub(super) struct Scope {
    pub context: Context,
    /// The world whose setting it is.
    pub world: Option<WorldId>,
    pub loops: usize,
    pub blocks: usize,
    /// Under a line with a syntax error, which may have been a loop or a function.
    pub uncertain: bool,
    /// A built-in world sees none of the user's names.
    pub built_in: bool,
    pub most_locals: usize,
    locals: Vec<Local>,
    visible: FxHashMap<String, u32>,
    outer: Option<Box<Scope>>,
}

/// The top-level names of this script.
#[derive(Default)]
pub(super) struct Declarations {
    /// Variables whose first `let` is still to come.
    pending: FxHashMap<String, Span>,
    unused_variables: FxHashMap<String, Span>,
    pub unused_functions: FxHashMap<String, Span>,
}

pub(super) enum Lookup {
    Found(Slot),
    /// A top-level variable whose `let` stands further down.
    Below(Slot, Span),
    Missing,
}

impl Scope {
    pub fn is_top_level(&self) -> bool {
        self.context == Context::Script && self.blocks == 0
    }

    pub fn locals(&self) -> usize {
        self.locals.len()
    }

    pub fn hold_here(&mut self, local: Slot) {
        self.locals[local.index as usize].holds_here = true;
    }

    pub fn holds_here(&self, slot: Slot) -> bool {
        slot.local && self.locals[slot.index as usize].holds_here
    }

    pub fn has_outer_local(&self, name: &str) -> bool {
        self.outer.as_ref().is_some_and(|outer| outer.visible.contains_key(name) || outer.has_outer_local(name))
    }
}

impl Compiler<'_> {
    /// Makes the top-level names known, so that bodies can use those that stand below them.
    pub(super) fn declare(&mut self, statements: &[Statement]) {
        for statement in statements {
            match &statement.kind {
                StatementKind::Let(name, _) if !self.names.variables.contains_key(name.text) => {
                    let slot = Slot { index: self.names.variables.len() as u32, local: false };
                    self.names.variables.insert(name.text.into(), slot);
                    self.declarations.pending.insert(name.text.into(), name.span);
                    self.declarations.unused_variables.insert(name.text.into(), name.span);
                }
                StatementKind::Def(function) => _ = self.declare_function(function),
                StatementKind::Define(world) => self.declare_world(world.0),
                _ => {}
            }
        }
    }

    /// The slot for a `let`. At the top level, a second `let` of a name shares the first one's.
    pub(super) fn bind(&mut self, name: Name) -> Slot {
        match self.names.variables.get(name.text).filter(|_| self.scope.is_top_level()) {
            Some(&slot) => {
                self.declarations.pending.remove(name.text);
                slot
            }
            None => self.bind_local(name, Some(name.span)),
        }
    }

    /// `warn_at` is where to warn if it is never used.
    pub(super) fn bind_local(&mut self, name: Name, warn_at: Option<Span>) -> Slot {
        let scope = &mut self.scope;
        let index = scope.locals.len() as u32;
        let shadowed = scope.visible.insert(name.text.into(), index);
        scope.locals.push(Local { name: name.text.into(), unused: warn_at, shadowed, holds_here: false });
        scope.most_locals = scope.most_locals.max(scope.locals.len());
        Slot { index, local: true }
    }

    pub(super) fn look_up(&mut self, name: &str) -> Lookup {
        if let Some(&index) = self.scope.visible.get(name) {
            self.scope.locals[index as usize].unused = None;
            return Lookup::Found(Slot { index, local: true });
        }
        let Some(&slot) = self.names.variables.get(name).filter(|_| !self.scope.built_in) else {
            return Lookup::Missing;
        };
        self.declarations.unused_variables.remove(name);
        self.declarations.pending.get(name).map_or(Lookup::Found(slot), |&span| Lookup::Below(slot, span))
    }

    /// Every name that stands for a value here.
    pub(super) fn value_names(&self) -> impl Iterator<Item = &str> {
        let built_in = BUILTINS.iter().filter(|builtin| !builtin.is_function()).map(|builtin| builtin.name());
        let own = self.scope.visible.keys().chain(self.names.variables.keys());
        own.map(String::as_str).chain(built_in.map(|name| name as &str)).chain(["true", "false"])
    }

    /// Compiles a block, whose `let`s end with it.
    pub(super) fn scoped<T>(&mut self, compile: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.scope.locals.len();
        self.scope.blocks += 1;
        let compiled = compile(self);
        self.scope.blocks -= 1;
        for local in self.scope.locals.drain(outer..).rev() {
            if let Some(span) = local.unused.filter(|_| !local.name.starts_with('_')) {
                self.warnings.report(|| problem::unused(span, &local.name));
            }
            match local.shadowed {
                Some(index) => self.scope.visible.insert(local.name, index),
                None => self.scope.visible.remove(&local.name),
            };
        }
        compiled
    }

    /// Compiles code that runs later than it stands, with locals and a footprint of its own.
    pub(super) fn apart<T>(
        &mut self,
        context: Context,
        world: Option<WorldId>,
        compile: impl FnOnce(&mut Self) -> T,
    ) -> (T, Footprint, usize) {
        let inner = Scope { context, world, built_in: self.scope.built_in, ..Scope::default() };
        let outer = replace(&mut self.scope, inner);
        self.scope.outer = Some(Box::new(outer));
        let first = self.uses.len();
        let compiled = self.scoped(compile);
        let (footprint, locals) = (Footprint::of(&self.uses[first..], 0), self.scope.most_locals);
        self.uses.truncate(first);
        self.scope = *self.scope.outer.take().unwrap_or_default();
        (compiled, footprint, locals)
    }

    pub(super) fn body(
        &mut self,
        title: String,
        context: Context,
        world: Option<WorldId>,
        compile: impl FnOnce(&mut Self) -> Op,
    ) -> Body {
        let (code, footprint, locals) = self.apart(context, world, compile);
        Body { title, code, locals, footprint }
    }

    pub(super) fn warn_of_unused(&mut self) {
        let Declarations { unused_variables, unused_functions, .. } = &self.declarations;
        let mut unused: Vec<_> = unused_variables.iter().chain(unused_functions).collect();
        unused.sort_by_key(|(_, span)| **span);
        for (name, &span) in unused.into_iter().filter(|(name, _)| !name.starts_with('_')) {
            self.warnings.report(|| problem::unused(span, name));
        }
    }
}
