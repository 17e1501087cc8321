//! Commands to a text that reads back as them.

use super::dialect::LETTERS;
use super::{Command, Dialect};

impl Dialect {
    /// Whether a route can say this command.
    pub fn can_say(&self, command: Command) -> bool {
        self.write(&[command]).is_some()
    }

    /// Separators are put in only if the commands would run together without them.
    pub fn write(&self, commands: &[Command]) -> Option<String> {
        let words: Vec<String> = commands
            .iter()
            .map(|&command| self.spell(command))
            .collect();
        ["", " ", ","]
            .into_iter()
            .map(|separator| words.join(separator))
            .find(|route| {
                let read = self
                    .commands(route)
                    .map(|command| command.ok().map(|(command, _)| command));
                read.eq(commands.iter().copied().map(Some))
            })
    }

    fn spell(&self, command: Command) -> String {
        match command {
            Command::Key(id, None) => self.key_of(id).text.clone(),
            Command::Key(id, Some(number)) => format!("{}{number}", self.key_of(id).text),
            Command::Forward(steps) if steps > 1 || self.reads_as("1", command) => {
                steps.to_string()
            }
            _ => LETTERS
                .iter()
                .filter(|(_, meant, _)| *meant == command)
                .map(|(letter, ..)| letter)
                .collect(),
        }
    }

    fn reads_as(&self, text: &str, command: Command) -> bool {
        self.token(text) == Ok(("", Some(command)))
    }
}
