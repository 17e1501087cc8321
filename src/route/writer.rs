//! Writes commands as a route that parses back to the same commands. A search's `route` and
//! steering in the playground use it.

use super::command_set::LETTERS;
use super::{Command, CommandSet, KeyId};

const SEPARATORS: [&str; 3] = ["", " ", ","];

impl CommandSet {
    /// Whether this command can be written in a route.
    pub fn can_write(&self, command: Command) -> bool {
        self.write(&[command]).is_some()
    }

    /// The commands that can be appended to any route. A counted key gets the count 1.
    pub fn available_commands(&self) -> Vec<Command> {
        let keys = (0..).map(KeyId).zip(&self.keys);
        let keys = keys.map(|(id, key)| Command::Key(id, key.counted.then_some(1)));
        let all = LETTERS.iter().map(|&(_, command, _)| command).chain(keys);
        all.filter(|&command| self.can_write(command) && !self.may_be_ambiguous(command))
            .collect()
    }

    /// Appends a command, and merges consecutive steps into one move.
    pub fn add(&self, commands: &mut Vec<Command>, command: Command) {
        let longer = match (commands.last(), command) {
            (Some(&Command::Forward(steps)), Command::Forward(1)) => {
                steps.checked_add(1).map(Command::Forward)
            }
            (Some(&Command::Key(last, Some(steps))), Command::Key(key, Some(1))) if last == key => {
                steps
                    .checked_add(1)
                    .map(|steps| Command::Key(key, Some(steps)))
            }
            _ => None,
        };
        if let Some(longer) = longer.filter(|&longer| self.can_write(longer)) {
            commands.pop();
            commands.push(longer);
        } else {
            commands.push(command);
        }
    }

    /// Writes the commands, with separators only if they would otherwise run together.
    pub fn write(&self, commands: &[Command]) -> Option<String> {
        let words: Vec<String> = commands
            .iter()
            .map(|&command| self.spell(command))
            .collect();
        let mut routes = SEPARATORS.iter().map(|separator| words.join(separator));
        routes.find(|route| self.parses_as(route, commands))
    }

    /// Inserts `more` after the last command of `route`, and leaves the rest as it was typed.
    pub fn extended(&self, route: &str, more: &[Command]) -> Option<String> {
        let read: Vec<_> = self.commands(route).collect::<Result<_, _>>().ok()?;
        let mut commands: Vec<Command> = read.iter().map(|(command, _)| *command).collect();
        more.iter()
            .for_each(|&command| self.add(&mut commands, command));
        let (kept, replaced) = match read.last() {
            Some((last, bytes)) if *last != commands[read.len() - 1] => {
                (read.len() - 1, bytes.clone())
            }
            Some((_, bytes)) => (read.len(), bytes.end..bytes.end),
            None => (0, 0..0),
        };
        let (before, after) = (&route[..replaced.start], &route[replaced.end..]);
        let new = self.write(&commands[kept..])?;
        let mut routes = SEPARATORS
            .iter()
            .map(|separator| format!("{before}{separator}{new}{after}"));
        routes.find(|route| self.parses_as(route, &commands))
    }

    fn parses_as(&self, route: &str, commands: &[Command]) -> bool {
        let read = self.commands(route).map(|command| Some(command.ok()?.0));
        read.eq(commands.iter().copied().map(Some))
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
                .filter(|(_, suggestion, _)| *suggestion == command)
                .map(|(letter, ..)| letter)
                .collect(),
        }
    }

    fn reads_as(&self, text: &str, command: Command) -> bool {
        self.token(text) == Ok(("", Some(command)))
    }
}
