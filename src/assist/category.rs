//! Classifies tokens for syntax highlighting.

use super::Analysis;
use crate::check::builtins::{Builtin, builtin};
use crate::check::name_index::{Occurrence, Symbol};
use crate::report::source::Span;
use crate::syntax::keyword::WordClass;
use crate::syntax::token::{Token, TokenKind};
use rustc_hash::FxHashSet;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Category {
    Comment,
    Str,
    Escape,
    /// A `"""` string.
    Map,
    Number,
    Route,
    Keyword,
    Operator,
    Variable,
    Parameter,
    Function,
    World,
    Field,
    BuiltInValue,
    BuiltInFunction,
}

impl Category {
    pub(super) fn of_symbol(symbol: Symbol) -> Category {
        match symbol {
            Symbol::Variable(_) => Category::Variable,
            Symbol::Function(_) => Category::Function,
            Symbol::World(_) => Category::World,
        }
    }

    pub(super) fn of_builtin(builtin: &Builtin) -> Category {
        match builtin.signature() {
            Some(_) => Category::BuiltInFunction,
            None => Category::BuiltInValue,
        }
    }
}

impl Analysis {
    /// The category of each token, in order. Brackets, commas and unknown names have none.
    pub fn colours(&self) -> impl Iterator<Item = (Span, Category)> {
        let parameters: FxHashSet<Symbol> = (self.index.references.iter())
            .filter(|reference| reference.occurrence == Occurrence::Parameter)
            .map(|reference| reference.symbol)
            .collect();
        let tokens = self.token_log.tokens.iter();
        tokens.filter_map(move |&token| {
            let category = match self.index.reference_at(token.span) {
                Some(name) if parameters.contains(&name.symbol) => Category::Parameter,
                _ => self.category(token)?,
            };
            Some((token.span, category))
        })
    }

    pub(super) fn category(&self, token: Token) -> Option<Category> {
        Some(match token.kind {
            TokenKind::Comment => Category::Comment,
            TokenKind::Str => Category::Str,
            TokenKind::Escape | TokenKind::InterpolationStart | TokenKind::InterpolationEnd => {
                Category::Escape
            }
            TokenKind::MultilineStr => Category::Map,
            TokenKind::Number => Category::Number,
            TokenKind::Route => Category::Route,
            TokenKind::Keyword => Category::Keyword,
            TokenKind::Field => Category::Field,
            TokenKind::Operator | TokenKind::Prefix => Category::Operator,
            TokenKind::Name => return self.category_of_name(token.span),
            TokenKind::Dots
            | TokenKind::Separator
            | TokenKind::Opener
            | TokenKind::SuffixOpener
            | TokenKind::Closer => return None,
        })
    }

    fn category_of_name(&self, span: Span) -> Option<Category> {
        let name = self.slice(span);
        match self.index.reference_at(span) {
            Some(reference) => Some(Category::of_symbol(reference.symbol)),
            // `jump(c)` parses as a call.
            None if WordClass::UnreservedStatement.contains(name) => Some(Category::Keyword),
            None => builtin(name).map(Category::of_builtin),
        }
    }
}
