//! The pages that `:help` shows.

use super::commands::COMMANDS;
use crate::assist::help::{Topic, topics, vocabulary};
use crate::eval::Evaluator;

pub(super) fn page(name: &str) -> Option<String> {
    let word = name.trim_start_matches(['.', ':']).trim_end_matches("()");
    let commands = COMMANDS.iter().filter(|command| command.name[1..] == *word);
    let entries: Vec<_> = (topics(word).into_iter())
        .chain(commands.map(|command| Topic {
            form: command.usage(),
            help: command.help,
        }))
        .map(|Topic { form, help }| format!("{form}\n    {help}"))
        .collect();
    (!entries.is_empty()).then(|| entries.join("\n"))
}

pub(super) fn overview(evaluator: &Evaluator) -> String {
    let commands: String = COMMANDS
        .iter()
        .map(|command| format!("  {:14}{}\n", command.usage(), command.help))
        .collect();
    let names = vocabulary().map(|(title, words)| {
        let lines: Vec<_> = words.chunks(9).map(|line| line.join(" ")).collect();
        format!("{title:12}{}", lines.join("\n            "))
    });
    format!(
        "Type a route to walk it, a statement to run it, or an expression to see its \
         value.\nThe route commands in `{}` are {}.\n\n{commands}\n{}",
        evaluator.current_walk_scene().name,
        evaluator.command_set().describe(),
        names.join("\n")
    )
}
