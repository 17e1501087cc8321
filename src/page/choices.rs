//! The commands of a world that the page offers for steering, and their arrow keys.

use crate::eval::Evaluator;
use serde::Serialize;

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
enum ArrowKey {
    #[serde(rename = "ArrowUp")]
    Up,
    #[serde(rename = "ArrowRight")]
    Right,
    #[serde(rename = "ArrowDown")]
    Down,
    #[serde(rename = "ArrowLeft")]
    Left,
}

/// For each arrow key, the meanings or names that a command may have, best first.
#[rustfmt::skip]
const ARROWS: [(ArrowKey, [&str; 6]); 4] = [
    (ArrowKey::Up, ["north", "northeast", "forward", "n", "u", "f"]),
    (ArrowKey::Right, ["east", "southeast", "right", "e", "r", ">"]),
    (ArrowKey::Down, ["south", "southwest", "back", "s", "d", "b"]),
    (ArrowKey::Left, ["west", "northwest", "left", "w", "l", "<"]),
];

/// One of the world's commands, as the page offers it.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct CommandChoice {
    text: String,
    meaning: Option<&'static str>,
    key: Option<ArrowKey>,
}

impl CommandChoice {
    fn is(&self, word: &str) -> bool {
        self.meaning
            .unwrap_or(&self.text)
            .eq_ignore_ascii_case(word)
    }
}

pub(super) fn choices(evaluator: &Evaluator) -> Vec<CommandChoice> {
    let command_set = evaluator.command_set();
    let choice = |command| CommandChoice {
        text: command_set.write(&[command]).unwrap_or_default(),
        meaning: evaluator.meaning(command),
        key: None,
    };
    let mut choices: Vec<CommandChoice> = command_set
        .available_commands()
        .into_iter()
        .map(choice)
        .collect();
    for (key, words) in ARROWS {
        // The world's own keys come last in the list, and take priority over the standard
        // commands.
        let best = words
            .iter()
            .find_map(|word| choices.iter().rposition(|choice| choice.is(word)));
        best.inspect(|&best| choices[best].key = Some(key));
    }
    choices
}
