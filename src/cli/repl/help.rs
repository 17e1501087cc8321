//! The pages of `:help`.

use super::commands::COMMANDS;
use crate::check::BUILT_IN_WORLDS;
use crate::check::builtins::BUILTINS;
use crate::check::builtins::FIELDS;
use crate::cli::catalogue::summary;
use crate::eval::Evaluator;
use crate::syntax::token::{
    EDGES, JOINERS, RESERVED, SETTINGS, is_word_character, statement_words,
};

/// How each keyword is written, and what it does.
const FORMS: &[(&str, &str)] = &[
    (
        "forward [n]",
        "take n steps; a negative n goes back. A wall ends the move, the void ends the walk",
    ),
    ("back [n]", "take n steps backwards, which undoes `forward`"),
    ("left [n]", "face the next side anticlockwise, n times"),
    ("right [n]", "face the next side clockwise, n times"),
    (
        "face DIRECTION",
        "face a side, given by its number or its compass name",
    ),
    ("follow TEXT", "run a text as a route of the current world"),
    ("repeat n { … }", "run a block n times"),
    ("while c { … }", "run a block as long as a condition holds"),
    (
        "for x in LIST { … }",
        "run a block for each item of a list, key of a table or character of a text",
    ),
    (
        "if c { … } else { … }",
        "choose a block, or as an expression a value; `else if` chains them",
    ),
    ("break", "leave the innermost loop"),
    (
        "continue",
        "go on with the next round of the innermost loop",
    ),
    (
        "let x = e, let [a, b] = xs",
        "declare variables; `=`, `+=`, `-=` and `*=` change one, or an item such as `xs[i]`",
    ),
    (
        "[e for x in xs if c]",
        "a list; as the only argument of a call it needs no brackets",
    ),
    (
        "x in xs, x not in xs",
        "whether x is an item of a list, a key of a table or a part of a text",
    ),
    ("jump CELL", "take one step to any cell, keeping the facing"),
    (
        "explore [from CELLS] [facing DIRECTIONS] [carrying a, b] [until c] [where c | { … }]",
        "try every way, the cheapest first; afterwards the walk is the way found",
    ),
    (
        "move { … }",
        "in the block of a search: offer the state that this leads to, and go back",
    ),
    (
        "pay n",
        "add to the cost of a move, which is 1 if nothing is paid",
    ),
    (
        "with WALKER { … }",
        "make that walker's walk the current one inside the block",
    ),
    ("def f(a, b) { … }", "define a function"),
    ("return [e]", "leave a function, with a value or without"),
    (
        "world NAME [{ … }]",
        "select a world, with a fresh map and a fresh walk; with settings, define it first",
    ),
    (
        "walk [from CELL] [facing DIRECTION] { … }",
        "begin a fresh walk; marks and walls stay",
    ),
    ("stop", "end the walk"),
    ("note TEXT", "append to the trail"),
    ("print a, b", "print values with a space between them"),
    ("show", "draw the map"),
    ("assert c", "end with an error unless a condition holds"),
    (
        "fail TEXT [at TEXT]",
        "end with an error, which points at the piece of input, or the cell of a map, after `at`",
    ),
    (
        "a and b, a or b, not a",
        "combine conditions; the second is looked at only if it matters",
    ),
    ("true, false", "the values of conditions"),
    (
        "like NAME",
        "setting: start from the settings of another world",
    ),
    (
        "map TEXT",
        "setting: a cell for each character; a list of rows, or of lists, does too",
    ),
    (
        "maze TEXT",
        "setting: a map that is drawn with posts and thin walls, such as `+--+`",
    ),
    (
        "regular p, q",
        "setting: polygons of p sides, q at each corner: a solid, a flat or a hyperbolic tiling",
    ),
    (
        "labels TEXT",
        "setting: labels for the cells of a solid or a `size`",
    ),
    ("size w, h", "setting: a blank rectangle"),
    ("walls \"#\"", "setting: the labels that are walls"),
    (
        "wall CELLS SIDE",
        "setting: a thin wall on one side of some cells",
    ),
    (
        "edge fall | block | open | wrap | cube",
        "setting: the rim is the void, a wall, an endless plane, joined up, or folded",
    ),
    (
        "glue CELLS SIDE to CELLS SIDE [mirrored]",
        "setting: join two runs of sides, first to first",
    ),
    (
        "node \"A\" to \"B C D\" [oneway]",
        "setting: a cell of a graph, and its neighbours clockwise, which may need no way back",
    ),
    (
        "tile [[x, y], …]",
        "setting: a polygon of a periodic tiling",
    ),
    (
        "period [x, y], [x, y]",
        "setting: the two shifts that repeat the tiles",
    ),
    (
        "start CELL facing DIRECTION",
        "setting: where a walk begins",
    ),
    (
        "key \"M\" [n] { … }",
        "setting: a command for routes; with a name, a number must follow it",
    ),
    (
        "arrows \"^ > v <\" [counted]",
        "setting: for each side, a command that faces it and steps, once or as often as its number says",
    ),
    (
        "numbers decimal | digits",
        "setting: whether `12` in a route is twelve steps, or one and two",
    ),
    (
        "keys none | \"L R\"",
        "setting: drop the inherited keys, numbers, and the standard commands that are not named",
    ),
    (
        "on fall | bump | enter | revisit { … }",
        "setting: a rule, which runs when that happens",
    ),
    ("answer EXPR", "setting: what a walk reports"),
];

/// Every word of the language.
pub(super) fn words() -> impl Iterator<Item = &'static str> {
    let keywords = [
        RESERVED,
        SETTINGS,
        JOINERS,
        &EDGES,
        &crate::syntax::ast::Event::NAMES,
    ];
    statement_words()
        .chain(keywords.into_iter().flatten().copied())
        .chain(BUILTINS.iter().map(|builtin| builtin.name))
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
    let forms = FORMS
        .iter()
        .filter(|(form, _)| mentions(form))
        .map(|(form, help)| (form.to_string(), *help));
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
    let groups = [
        ("statements", &statements[..]),
        ("settings", SETTINGS),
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
