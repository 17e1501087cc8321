//! Records definitions and uses in the `NameIndex`, if an editor asked for one.

use super::Resolver;
use super::scope::BodyKind;
use crate::check::VariableId;
use crate::check::name_index::{NameIndex, Occurrence, Reference, Section, SectionKind, Symbol};
use crate::report::source::Span;

impl Resolver<'_> {
    /// Requests an index, including the names in scope at `caret`.
    pub fn indexed(mut self, caret: Option<Span>) -> Self {
        self.info.index = Some(NameIndex {
            caret,
            ..NameIndex::default()
        });
        self
    }

    fn index(&mut self) -> Option<&mut NameIndex> {
        self.info.index.as_mut().filter(|_| !self.in_built_in)
    }

    pub(super) fn record(&mut self, span: Span, symbol: Symbol, occurrence: Occurrence) {
        if let Some(index) = self.index() {
            index.references.push(Reference {
                span,
                symbol,
                occurrence,
            });
        }
    }

    pub(super) fn record_variable(
        &mut self,
        span: Span,
        variable: VariableId,
        occurrence: Occurrence,
    ) {
        if self.index().is_some() {
            self.record(
                span,
                Symbol::Variable(self.scope.original(variable)),
                occurrence,
            );
        }
    }

    pub(super) fn record_section(&mut self, kind: SectionKind, name: Span, full_span: Span) {
        if let Some(index) = self.index() {
            index.sections.push(Section {
                kind,
                name,
                full_span,
            });
        }
    }

    /// Records the names in scope, if the caret is in `span`. Inner nodes are resolved later, and
    /// so overwrite outer ones.
    pub(super) fn record_scope(&mut self, span: Span) {
        let caret = self.index().and_then(|index| index.caret);
        if !caret.is_some_and(|caret| span.contains(caret)) {
            return;
        }
        let (names, top_level) = (&self.program.names, &self.top_level);
        let runs_later = self.scope.body_kind != BodyKind::Script;
        let locals = self.scope.reachable().into_iter().map(|(name, variable)| {
            match self.local_worlds.get(&variable) {
                Some(&world) => (
                    &*self.program.worlds[world.index()].name,
                    Symbol::World(world),
                ),
                None => (name, Symbol::Variable(variable)),
            }
        });
        let globals = (names.variables.entries())
            .filter(|(name, _)| runs_later || !top_level.pending.contains_key(*name))
            .map(|(name, variable)| (name, Symbol::Variable(variable)));
        let functions = (names.functions.entries()).map(|(name, id)| (name, Symbol::Function(id)));
        let below = (top_level.worlds_below.iter())
            .filter_map(|(name, worlds)| Some((name.as_str(), *worlds.front()?)))
            .filter(|&(_, world)| Some(world) != self.scope.world);
        let worlds =
            (names.worlds.entries().chain(below)).map(|(name, id)| (name, Symbol::World(id)));
        let all = locals.chain(globals).chain(functions).chain(worlds);
        let in_scope = all
            .map(|(name, symbol)| (name.to_owned(), symbol))
            .collect();
        if let Some(index) = self.index() {
            index.in_scope = in_scope;
        }
    }
}
