//! The pages of `:help`.

use super::commands::COMMANDS;
use crate::check::BUILT_IN_WORLDS;
use crate::check::builtins::BUILTINS;
use crate::check::fields::FIELDS;
use crate::cli::catalogue::summary;
use crate::eval::Evaluator;
use crate::syntax::keyword::{Keyword, WordClass, statement_words};
use crate::syntax::token::is_word_character;

/// Every word of the language.
pub(super) fn words() -> impl Iterator<Item = &'static str> {
    let keywords = Keyword::ALL.iter().map(|keyword| keyword.text());
    keywords.chain(BUILTINS.iter().map(|builtin| builtin.name))
}

pub(super) fn topic(name: &str) -> Option<String> {
    let word = name.trim_start_matches(['.', ':']).trim_end_matches("()");
    let is_keyword = words().any(|known| known == word);
    let mentions = |form: &str| {
        is_keyword
            && form
                .split(|c| !is_word_character(c))
                .any(|part| part == word)
    };
    let forms = Keyword::ALL
        .iter()
        .flat_map(|keyword| keyword.usages())
        .filter(|usage| mentions(usage.form))
        .map(|usage| (usage.form.to_owned(), usage.help));
    let builtins = BUILTINS
        .iter()
        .filter(|found| found.name == word)
        .map(|found| (found.usage(), found.help));
    let fields = FIELDS
        .iter()
        .filter(|field| field.name == word)
        .map(|field| {
            (
                format!(
                    "{}.{word}",
                    if field.of_cell.is_some() {
                        "CELL"
                    } else {
                        "WALKER"
                    }
                ),
                field.help,
            )
        });
    let worlds = BUILT_IN_WORLDS
        .iter()
        .filter(|world| world.0 == word)
        .map(|world| (format!("world {word}"), summary(world.1)));
    let commands = COMMANDS
        .iter()
        .filter(|command| command.name[1..] == *word)
        .map(|command| (command.usage(), command.help));
    let entries = forms
        .chain(builtins)
        .chain(fields)
        .chain(worlds)
        .chain(commands);
    Some(
        entries
            .map(|(form, help)| format!("{form}\n    {help}"))
            .collect::<Vec<_>>()
            .join("\n"),
    )
    .filter(|page| !page.is_empty())
}

pub(super) fn overview(evaluator: &Evaluator) -> String {
    let commands: String = COMMANDS
        .iter()
        .map(|command| format!("  {:14}{}\n", command.usage(), command.help))
        .collect();
    let builtins: Vec<_> = BUILTINS.iter().map(|builtin| builtin.name).collect();
    let fields: Vec<_> = FIELDS.iter().map(|field| field.name).collect();
    let statements: Vec<_> = statement_words().collect();
    let settings: Vec<_> = WordClass::Setting.words().collect();
    let groups = [
        ("statements", &statements[..]),
        ("settings", &settings),
        ("built-ins", &builtins),
        ("fields", &fields),
    ];
    let names = groups.map(|(title, words)| {
        format!(
            "{title:12}{}",
            words
                .chunks(9)
                .map(|line| line.join(" "))
                .collect::<Vec<_>>()
                .join("\n            ")
        )
    });
    format!(
        "Type a route to walk it, a statement to run it, or an expression to see its value.\n\
         Routes in `{}` are made of {}.\n\n{commands}\n{}",
        evaluator.own_scene().name,
        evaluator.dialect().list(),
        names.join("\n")
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_word_has_help_and_is_in_the_manual() {
        let manual = [
            include_str!("../../../docs/language.md"),
            include_str!("../../../docs/worlds.md"),
            include_str!("../../../docs/search.md"),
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
                topic(word).is_some_and(|page| page.contains(word)),
                "`:help {word}` says nothing"
            );
            assert!(code.contains(&word), "the manual lacks `{word}`");
        }
    }
}
