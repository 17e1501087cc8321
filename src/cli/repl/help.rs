//! The pages of `:help`.

use super::commands::COMMANDS;
use crate::cli::catalogue::summary;
use crate::eval::State;
use crate::eval::builtins::BUILTINS;
use crate::eval::fields::FIELDS;
use crate::eval::names::BUILT_IN_WORLDS;
use crate::syntax::token::{EDGES, JOINERS, RESERVED, SETTINGS, STATEMENTS, is_word_character};

/// How each keyword is written, and what it does.
const FORMS: &[(&str, &str)] = &[
    ("forward [n]", "take n steps; a negative n goes back. A wall ends the move, the void ends the walk"),
    ("back [n]", "take n steps backwards, which undoes `forward`"),
    ("left [n]", "face the next side anticlockwise, n times"),
    ("right [n]", "face the next side clockwise, n times"),
    ("face DIRECTION", "face a side, given by its number or its compass name"),
    ("follow TEXT", "run a text as a route of the current world"),
    ("repeat n { … }", "run a block n times"),
    ("while c { … }", "run a block as long as a condition holds"),
    ("for x in LIST { … }", "run a block for each item of a list, or each character of a text"),
    ("if c { … } else { … }", "choose a block, or as an expression a value; `else if` chains them"),
    ("break", "leave the innermost loop"),
    ("let x = e", "declare a variable; `x = e`, `x += e` and `x -= e` change it"),
    ("def f(a, b) { … }", "define a function"),
    ("return [e]", "leave a function, with a value or without"),
    ("world NAME [{ … }]", "select a world, with a fresh map and a fresh walk; with settings, define it first"),
    ("walk [from CELL] [facing DIRECTION] { … }", "begin a fresh walk; marks and walls stay"),
    ("stop", "end the walk"),
    ("note TEXT", "append to the trail"),
    ("print a, b", "print values with a space between them"),
    ("show", "draw the map"),
    ("assert c", "end with an error unless a condition holds"),
    ("fail TEXT [at TEXT]", "end with an error, which points at the piece of input, or the cell of a map, after `at`"),
    ("a and b, a or b, not a", "combine conditions; the second is looked at only if it matters"),
    ("true, false", "the values of conditions"),
    ("like NAME", "setting: start from the settings of another world"),
    ("map TEXT", "setting: a cell for each character; a list of rows, or of lists, does too"),
    ("size w, h", "setting: a blank rectangle"),
    ("walls \"#\"", "setting: the labels that are walls"),
    ("wall CELLS SIDE", "setting: a thin wall on one side of some cells"),
    (
        "edge fall | block | open | wrap | cube",
        "setting: the rim is the void, a wall, an endless plane, joined up, or folded",
    ),
    ("glue CELLS SIDE to CELLS SIDE [mirrored]", "setting: join two runs of sides, first to first"),
    ("node \"A\" to \"B C D\"", "setting: a cell of a graph, and its neighbours clockwise"),
    ("tile [[x, y], …]", "setting: a polygon of a periodic tiling"),
    ("period [x, y], [x, y]", "setting: the two shifts that repeat the tiles"),
    ("start CELL facing DIRECTION", "setting: where a walk begins"),
    ("key \"M\" { … }", "setting: a command for routes"),
    ("arrows \"^ > v <\"", "setting: for each side, a command that faces it and steps"),
    ("numbers decimal | digits", "setting: whether `12` in a route is twelve steps, or one and two"),
    ("keys none", "setting: drop the standard commands, the inherited keys and numbers"),
    ("on fall | bump | enter | revisit { … }", "setting: a rule, which runs when that happens"),
    ("answer EXPR", "setting: what a walk reports"),
];

/// Every word of the language.
pub(super) fn words() -> impl Iterator<Item = &'static str> {
    let keywords = [STATEMENTS, RESERVED, SETTINGS, JOINERS, &EDGES, &crate::syntax::ast::Event::NAMES];
    keywords.into_iter().flatten().copied().chain(BUILTINS.iter().map(|builtin| builtin.name()))
}

pub(super) fn topic(name: &str) -> Option<String> {
    let word = name.trim_start_matches(['.', ':']).trim_end_matches("()");
    let is_keyword = words().any(|known| known == word);
    let mentions = |form: &str| is_keyword && form.split(|c| !is_word_character(c)).any(|part| part == word);
    let forms = FORMS.iter().filter(|(form, _)| mentions(form)).map(|(form, help)| (form.to_string(), *help));
    let builtins = BUILTINS.iter().filter(|found| found.name() == word).map(|found| (found.usage.into(), found.help));
    let fields = FIELDS.iter().filter(|field| field.name == word).map(|field| (format!("CELL.{word}"), field.help));
    let worlds =
        BUILT_IN_WORLDS.iter().filter(|world| world.0 == word).map(|world| (format!("world {word}"), summary(world.1)));
    let commands =
        COMMANDS.iter().filter(|command| command.name[1..] == *word).map(|command| (command.usage(), command.help));
    let entries = forms.chain(builtins).chain(fields).chain(worlds).chain(commands);
    Some(entries.map(|(form, help)| format!("{form}\n    {help}")).collect::<Vec<_>>().join("\n"))
        .filter(|page| !page.is_empty())
}

pub(super) fn overview(state: &State) -> String {
    let commands: String =
        COMMANDS.iter().map(|command| format!("  {:14}{}\n", command.usage(), command.help)).collect();
    let builtins: Vec<_> = BUILTINS.iter().map(|builtin| builtin.name()).collect();
    let fields: Vec<_> = FIELDS.iter().map(|field| field.name).collect();
    let groups = [("statements", STATEMENTS), ("settings", SETTINGS), ("built-ins", &builtins), ("fields", &fields)];
    let names = groups.map(|(title, words)| {
        format!("{title:12}{}", words.chunks(9).map(|line| line.join(" ")).collect::<Vec<_>>().join("\n            "))
    });
    format!(
        "Type a route to walk it, a statement to run it, or an expression to see its value.\n\
         Routes in `{}` are made of {}.\n\n{commands}\n{}",
        state.stage.name,
        state.stage.dialect.list(),
        names.join("\n")
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_word_has_help_and_is_in_the_manual() {
        let manual = [include_str!("../../../docs/language.md"), include_str!("../../../docs/worlds.md")].concat();
        let code: Vec<_> =
            manual.split('`').skip(1).step_by(2).flat_map(|code| code.split(|c| !is_word_character(c))).collect();
        for word in words().chain(FIELDS.iter().map(|field| field.name)) {
            assert!(topic(word).is_some_and(|page| page.contains(word)), "`:help {word}` says nothing");
            assert!(code.contains(&word), "the manual lacks `{word}`");
        }
    }
}
