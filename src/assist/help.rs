//! The help for each word of the language, taken from the tables that the parser and the checker
//! use.

use crate::check::BUILT_IN_WORLDS;
use crate::check::builtins::{BUILTINS, Builtin, builtin};
use crate::check::fields::{FIELDS, Field, field};
use crate::syntax::keyword::{Keyword, WordClass, statement_words};
use crate::syntax::token::is_word_character;

/// One form of a word, and what it does. Code in `help` is in backticks.
pub(crate) struct Topic {
    pub form: String,
    pub help: &'static str,
}

impl Topic {
    /// The keyword's own forms, and then the others that it appears in.
    pub(super) fn of_keyword(keyword: Keyword) -> impl Iterator<Item = Topic> {
        let others = Keyword::ALL.iter().filter(move |&&other| other != keyword);
        let shared = others
            .flat_map(|other| other.usages())
            .filter(move |usage| {
                let mut words = usage.form.split(|c| !is_word_character(c));
                words.any(|word| word == keyword.text())
            });
        keyword.usages().iter().chain(shared).map(|usage| Topic {
            form: usage.form.into(),
            help: usage.help,
        })
    }

    pub(super) fn of_builtin(builtin: &Builtin) -> Topic {
        Topic {
            form: builtin.usage(),
            help: builtin.help,
        }
    }

    pub(super) fn of_field(field: &Field) -> Topic {
        let owner = if field.of_cell.is_some() {
            "CELL"
        } else {
            "WALKER"
        };
        Topic {
            form: format!("{owner}.{}", field.name),
            help: field.help,
        }
    }

    pub(super) fn of_built_in_world(name: &str) -> Option<Topic> {
        let (_, script) = BUILT_IN_WORLDS.iter().find(|world| world.0 == name)?;
        Some(Topic {
            form: format!("world {name}"),
            help: summary(script),
        })
    }
}

/// Every meaning of `word`.
pub(crate) fn topics(word: &str) -> Vec<Topic> {
    let mut topics: Vec<_> = Keyword::of(word)
        .into_iter()
        .flat_map(Topic::of_keyword)
        .collect();
    topics.extend(builtin(word).map(Topic::of_builtin));
    topics.extend(field(word).map(Topic::of_field));
    topics.extend(Topic::of_built_in_world(word));
    topics
}

/// Every keyword and built-in.
pub(crate) fn words() -> impl Iterator<Item = &'static str> {
    let keywords = Keyword::ALL.iter().map(|keyword| keyword.text());
    keywords.chain(BUILTINS.iter().map(|builtin| builtin.name))
}

/// The words of the language, in titled groups.
pub(crate) fn vocabulary() -> [(&'static str, Vec<&'static str>); 4] {
    [
        ("statements", statement_words().collect()),
        ("settings", WordClass::Setting.words().collect()),
        (
            "built-ins",
            BUILTINS.iter().map(|builtin| builtin.name).collect(),
        ),
        ("fields", FIELDS.iter().map(|field| field.name).collect()),
    ]
}

/// The text of the comment on the first line of a bundled script.
pub(crate) fn summary(script: &str) -> &str {
    let first = script.lines().next().unwrap_or_default();
    first.trim_start_matches(['#', ' '])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_word_has_help_and_is_in_the_manual() {
        let manual = [
            include_str!("../../docs/language.md"),
            include_str!("../../docs/worlds.md"),
            include_str!("../../docs/search.md"),
        ]
        .concat();
        let code: Vec<_> = manual
            .split('`')
            .skip(1)
            .step_by(2)
            .flat_map(|code| code.split(|c| !is_word_character(c)))
            .collect();
        for word in words().chain(FIELDS.iter().map(|field| field.name)) {
            assert!(
                topics(word).iter().any(|topic| topic.form.contains(word)),
                "`{word}` has no help"
            );
            assert!(code.contains(&word), "the manual lacks `{word}`");
        }
    }
}
