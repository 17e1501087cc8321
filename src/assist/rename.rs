//! Renames a variable, a function or a world. The result is analysed again, to check that every
//! name still refers to the same thing.

use super::Analysis;
use crate::check::builtins::built_in_value;
use crate::check::name_index::{Occurrence, Reference, Symbol};
use crate::report::diagnostic::sanitise;
use crate::report::source::Span;
use crate::syntax::keyword::is_reserved;
use crate::syntax::token::{Token, TokenKind, first_word};
use rustc_hash::FxHashMap;

/// Why a rename is not possible, as a sentence.
type RenameError = String;

/// What a token means, independently of how names are spelled.
#[derive(PartialEq, Eq)]
struct TokenMeaning {
    kind: TokenKind,
    /// Symbols are numbered in the order that they first appear.
    symbol: Option<usize>,
    /// Whether it can be read before its `let` has run, when it would still be the built-in of the
    /// same name.
    may_be_built_in: bool,
}

impl Analysis {
    /// The name at `offset`, if the script defines it.
    pub fn renameable(&self, offset: usize) -> Result<Reference, RenameError> {
        let is_defined = |name: &Reference| {
            let mut references = self.index.references_to(name.symbol);
            references.any(|reference| reference.occurrence != Occurrence::Use)
        };
        let name = self.reference_at(offset).filter(is_defined);
        name.ok_or_else(|| {
            "Only a variable, a function or a world of this script can be renamed.".into()
        })
    }

    /// The spans to replace with `new`.
    pub fn rename(&self, offset: usize, new: &str) -> Result<Vec<Span>, RenameError> {
        let name = self.renameable(offset)?;
        let (old, shown) = (self.slice(name.span), sanitise(new));
        if new.is_empty() || first_word(new) != new {
            return Err(format!(
                "`{shown}` is not a valid name: use letters, digits and `_`, and do not start with a digit."
            ));
        }
        if is_reserved(new) {
            return Err(format!("`{shown}` is a keyword, so it cannot be a name."));
        }
        if let Some(word) = [old, new]
            .into_iter()
            .find(|&word| self.maybe_used.contains(word))
        {
            return Err(format!(
                "`{word}` appears in a statement that does not parse. Fix that first."
            ));
        }
        let spans: Vec<Span> = self
            .index
            .references_to(name.symbol)
            .map(|found| found.span)
            .collect();
        let renamed = Analysis::new(&self.replaced(&spans, new));
        let means_the_same = |renamed: Analysis| {
            renamed.meanings().eq(self.meanings()) && renamed.count_errors() <= self.count_errors()
        };
        if !renamed.is_ok_and(means_the_same) {
            return Err(format!(
                "Renaming `{old}` to `{shown}` would change what a name refers to."
            ));
        }
        Ok(spans)
    }

    fn replaced(&self, spans: &[Span], new: &str) -> String {
        let (mut replaced, mut done) = (String::new(), 0);
        for span in spans {
            replaced.extend([&self.text()[done..span.bytes().start], new]);
            done = span.bytes().end;
        }
        replaced + &self.text()[done..]
    }

    /// What each token refers to. A rename is safe only if it leaves this sequence unchanged.
    fn meanings(&self) -> impl Iterator<Item = TokenMeaning> {
        let mut numbers = FxHashMap::default();
        self.token_log
            .tokens
            .iter()
            .map(move |&Token { kind, span }| {
                let symbol = self.index.reference_at(span).map(|name| name.symbol);
                let may_be_unset = match symbol {
                    Some(Symbol::Variable(id)) => self.program().variables[id.index()].may_be_unset,
                    _ => false,
                };
                let next = numbers.len();
                TokenMeaning {
                    kind,
                    symbol: symbol.map(|symbol| *numbers.entry(symbol).or_insert(next)),
                    may_be_built_in: may_be_unset && built_in_value(self.slice(span)).is_some(),
                }
            })
    }
}
