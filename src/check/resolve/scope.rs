//! The resolver's scopes: where local variables are declared, and which one a name refers to.

use crate::check::{Program, Storage, VariableId, WorldId};
use crate::report::source::Span;
use crate::value::TypeSet;
use rustc_hash::FxHashMap;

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
