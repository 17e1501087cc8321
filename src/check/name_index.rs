//! Where each name of a script is defined and used. It is recorded while names are resolved, because
//! folding erases them.

use super::{FunctionId, VariableId, WorldId};
use crate::report::source::Span;

/// What a name stands for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Symbol {
    Variable(VariableId),
    Function(FunctionId),
    World(WorldId),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Occurrence {
    Definition,
    Parameter,
    Use,
}

#[derive(Clone, Copy)]
pub(crate) struct Reference {
    pub span: Span,
    pub symbol: Symbol,
    pub occurrence: Occurrence,
}

pub(crate) enum SectionKind {
    /// With the names of its parameters.
    Function(Vec<Span>),
    World,
    Key,
}

/// A function, a world or a key, from its keyword to its `}`.
pub(crate) struct Section {
    pub kind: SectionKind,
    pub name: Span,
    pub full_span: Span,
}

#[derive(Default)]
pub(crate) struct NameIndex {
    /// In the order of the text, once the script is resolved.
    pub references: Vec<Reference>,
    /// Each stands before those inside it.
    pub sections: Vec<Section>,
    /// The word that is being typed.
    pub caret: Option<Span>,
    /// The names that can be used there. Each stands before any that it hides.
    pub in_scope: Vec<(String, Symbol)>,
}

impl NameIndex {
    pub fn reference_at(&self, span: Span) -> Option<Reference> {
        let found = self
            .references
            .binary_search_by_key(&span, |reference| reference.span);
        Some(self.references[found.ok()?])
    }

    pub fn references_to(&self, symbol: Symbol) -> impl Iterator<Item = &Reference> {
        self.references
            .iter()
            .filter(move |reference| reference.symbol == symbol)
    }
}
