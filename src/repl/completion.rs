//! Completion in the REPL.

use super::commands::COMMANDS;
use crate::assist::{self, Category, Completion};
use crate::check::Names;
use crate::syntax::token::is_word_character;

/// An entry may be an expression such as `1 + n`. Prefixing this makes it a statement that can be
/// analysed.
pub(crate) const BEFORE_EXPRESSION: &str = "print ";

/// The names defined by earlier entries.
pub(crate) fn names_so_far(names: &Names) -> Vec<Completion> {
    let variables = names.variables.all().map(|name| (name, Category::Variable));
    let functions = names.functions.all().map(|name| (name, Category::Function));
    let worlds = names.worlds.all().map(|name| (name, Category::World));
    let all = variables.chain(functions).chain(worlds);
    all.map(|(name, category)| Completion::new(name, category))
        .collect()
}

/// Returns where the last word of `typed` starts, and its completions. The lines `above` belong to
/// the same entry.
pub(crate) fn complete(
    names: &[Completion],
    above: &str,
    typed: &str,
    after: &str,
) -> (usize, Vec<String>) {
    let candidates = |start: &str| {
        let candidates = assist::completions(&format!("{start}{above}{typed}"), after, names);
        candidates
            .into_iter()
            .map(|candidate| candidate.word)
            .collect::<Vec<_>>()
    };
    let mut words: Vec<String> = match typed.trim_start().strip_prefix(':') {
        Some(command) if command.contains(' ') => assist::help::words().map(String::from).collect(),
        Some(_) => COMMANDS
            .iter()
            .map(|command| command.name[1..].into())
            .collect(),
        // On an empty line, Tab indents.
        None if typed.trim().is_empty() => vec!["  ".into()],
        None => Some(candidates(""))
            .filter(|words| !words.is_empty())
            .unwrap_or_else(|| candidates(BEFORE_EXPRESSION)),
    };
    let start = typed.trim_end_matches(is_word_character).len();
    words.retain(|word| word.starts_with(&typed[start..]));
    words.sort_unstable();
    words.dedup();
    (start, words)
}
