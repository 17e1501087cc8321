//! Completion. The parser says what the grammar expects at the caret, and the resolver says which
//! names are in scope.

use super::help::Topic;
use super::hover::describe_types;
use super::{Analysis, Category};
use crate::check::BUILT_IN_WORLDS;
use crate::check::builtins::{BUILTINS, BuiltinKind, built_in_value};
use crate::check::fields::{FIELDS, field};
use crate::check::name_index::{SectionKind, Symbol};
use crate::report::source::Span;
use crate::syntax::keyword::{Keyword, WordClass, statement_words};
use crate::syntax::token::{Token, TokenKind, begins_route};
use crate::syntax::token_log::Expected;
use crate::value::TypeSet;
use rustc_hash::{FxHashMap, FxHashSet};

/// These come first in their groups, in this order.
const COMMON_WORDS: &str = "print let world for forward left right repeat if def explore map \
    walls start edge key here steps ahead label mark open input len cost cells trail route";

#[derive(Clone)]
pub(crate) struct Completion {
    pub word: String,
    pub category: Category,
    /// Its usage, or its type.
    pub detail: String,
    pub help: &'static str,
}

impl Completion {
    pub fn new(word: &str, category: Category) -> Completion {
        Completion {
            word: word.into(),
            category,
            detail: String::new(),
            help: "",
        }
    }

    /// A key that puts likely words first: the script's own names, then keywords, then built-ins.
    pub fn sort_key(&self) -> String {
        let group = match self.category {
            Category::Variable | Category::Function => 0,
            Category::Keyword => 1,
            _ => 2,
        };
        let mut common = COMMON_WORDS.split_whitespace();
        let place = common.position(|word| word == self.word).unwrap_or(99);
        format!("{group} {place:02} {}", self.word)
    }

    fn of_topic(word: &str, category: Category, topic: Option<Topic>) -> Completion {
        let (detail, help) = topic.map_or((String::new(), ""), |topic| (topic.form, topic.help));
        Completion {
            detail,
            help,
            ..Completion::new(word, category)
        }
    }

    fn of_keyword(word: &str) -> Completion {
        let topic = Keyword::of(word).and_then(|keyword| Topic::of_keyword(keyword).next());
        Completion::of_topic(word, Category::Keyword, topic)
    }
}

/// Every candidate for the word at the end of `before`, regardless of what has been typed of it.
/// `earlier` are the names from code that has already run.
pub(crate) fn completions(before: &str, after: &str, earlier: &[Completion]) -> Vec<Completion> {
    let Some(analysis) = Analysis::while_typing(before, after) else {
        return Vec::new();
    };
    let caret = analysis.index.caret.unwrap_or_default();
    let mut names = analysis.names_in_scope();
    names.extend_from_slice(earlier);
    let expected = analysis.expected_at(caret);
    let mut completions: Vec<_> = expected
        .iter()
        .flat_map(|&expected| analysis.candidates(expected, caret, &names))
        .collect();
    let mut seen = FxHashSet::default();
    completions.retain(|completion| seen.insert(completion.word.clone()));

    // Editors match fuzzily, so without this filter Enter after the route `RL` would insert
    // `reflect`.
    let typed = analysis.slice(caret.prefix(caret.end - caret.start - 1));
    if expected.contains(&Expected::Statement) && begins_route(typed) {
        completions.retain(|completion| completion.word.starts_with(typed));
    }
    completions
}

impl Analysis {
    fn expected_at(&self, caret: Span) -> Vec<Expected> {
        match self.tokens_up_to(caret) {
            [.., word]
                if !matches!(
                    word.kind,
                    TokenKind::Name | TokenKind::Field | TokenKind::Route
                ) =>
            {
                Vec::new()
            }
            _ if !self.token_log.expected.is_empty() => self.token_log.expected.clone(),
            // The parser did not reach the caret, because of an earlier error.
            [.., dot, _] if self.slice(dot.span) == "." => vec![Expected::Field],
            [.., word] if word.kind == TokenKind::Name => vec![Expected::Value],
            _ => Vec::new(),
        }
    }

    /// The tokens up to and including the one that contains `caret`.
    pub(super) fn tokens_up_to(&self, caret: Span) -> &[Token] {
        let tokens = &self.token_log.tokens;
        &tokens[..tokens.partition_point(|token| token.span.start < caret.end)]
    }

    fn candidates(&self, expected: Expected, caret: Span, names: &[Completion]) -> Vec<Completion> {
        let keywords = |words: &[Keyword]| -> Vec<_> {
            words
                .iter()
                .map(|word| Completion::of_keyword(word.text()))
                .collect()
        };
        let named = |categories: &[Category]| -> Vec<_> {
            names
                .iter()
                .filter(|name| categories.contains(&name.category))
                .cloned()
                .collect()
        };
        match expected {
            Expected::NewName => Vec::new(),
            Expected::Keyword(keyword) => keywords(&[keyword]),
            Expected::Statement => statement_words().map(Completion::of_keyword).collect(),
            Expected::Setting => {
                let settings = WordClass::Setting.words().map(Completion::of_keyword);
                settings
                    .chain(keywords(&[Keyword::Let, Keyword::For, Keyword::If]))
                    .collect()
            }
            Expected::Variable => named(&[Category::Variable]),
            Expected::Value => {
                let mut offers = named(&[Category::Variable, Category::Function]);
                offers.extend(BUILTINS.iter().map(|builtin| {
                    let topic = Topic::of_builtin(builtin);
                    Completion::of_topic(builtin.name, Category::of_builtin(builtin), Some(topic))
                }));
                offers.extend(keywords(&[Keyword::True, Keyword::False, Keyword::If]));
                offers
            }
            Expected::World => {
                let mut offers = named(&[Category::World]);
                offers.extend(BUILT_IN_WORLDS.map(|(name, _)| {
                    Completion::of_topic(name, Category::World, Topic::of_built_in_world(name))
                }));
                offers
            }
            Expected::Field => {
                // A variable in unreachable code has no inferred type.
                let owner = self.owner_before(caret).filter(|types| !types.is_empty());
                let fields = FIELDS
                    .iter()
                    .filter(|field| field.owners().intersects(owner.unwrap_or(TypeSet::ANY)));
                fields
                    .map(|field| {
                        Completion::of_topic(
                            field.name,
                            Category::Field,
                            Some(Topic::of_field(field)),
                        )
                    })
                    .collect()
            }
        }
    }

    fn names_in_scope(&self) -> Vec<Completion> {
        let functions = (self.index.sections.iter())
            .filter(|section| matches!(section.kind, SectionKind::Function(_)));
        let by_name: FxHashMap<_, _> = functions
            .map(|section| (self.slice(section.name), section))
            .collect();
        let completion = |(name, symbol): &(String, Symbol)| Completion {
            detail: match (symbol, by_name.get(name.as_str())) {
                (Symbol::Variable(variable), _) => {
                    describe_types(self.program().variables[variable.index()].types)
                }
                (Symbol::Function(_), Some(section)) => self.heading(section),
                _ => String::new(),
            },
            ..Completion::new(name, Category::of_symbol(*symbol))
        };
        self.index.in_scope.iter().map(completion).collect()
    }

    /// The types of the word before the dot. It may be missing from the tree, if its statement is
    /// incomplete.
    fn owner_before(&self, caret: Span) -> Option<TypeSet> {
        let [.., owner, _dot, _field] = self.tokens_up_to(caret) else {
            return None;
        };
        let word = self.slice(owner.span);
        match owner.kind {
            TokenKind::Field => return Some(field(word)?.type_and_effects(TypeSet::ANY).0),
            TokenKind::Number => return Some(TypeSet::INT),
            _ => {}
        }
        let variable = self
            .index
            .in_scope
            .iter()
            .find_map(|(name, symbol)| match symbol {
                Symbol::Variable(variable) if name == word => Some(variable),
                _ => None,
            });
        match (variable, built_in_value(word).map(|builtin| &builtin.kind)) {
            (Some(variable), _) => Some(self.program().variables[variable.index()].types),
            (None, Some(BuiltinKind::Fact(fact))) => Some(fact.type_and_effects().0),
            _ => None,
        }
    }
}
