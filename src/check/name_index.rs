//! An index of where each name in a script is defined and used, for the editor features. It is
//! recorded during name resolution, because constant folding removes names.

use super::{FunctionId, VariableId, WorldId};
use crate::report::source::Span;

/// What a name refers to.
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
    /// A function, with the spans of its parameters.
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
    /// In source order, once the script is resolved.
    pub references: Vec<Reference>,
    /// An outer section comes before those inside it.
    pub sections: Vec<Section>,
    /// The word that is being typed.
    pub caret: Option<Span>,
    /// The names that are in scope at the caret. A name comes before any that it shadows.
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
