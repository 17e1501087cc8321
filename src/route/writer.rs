//! Writes commands as a route that parses back to the same commands. A search's `route`,
//! steering in the playground and `walk cases` use it.

use super::command_set::LETTERS;
use super::{Command, CommandSet, KeyId};

const SEPARATORS: [&str; 3] = ["", " ", ","];

impl CommandSet {
    /// Whether this command can be written in a route.
    pub fn can_write(&self, command: Command) -> bool {
        self.write(&[command]).is_some()
    }

    /// The commands that can be written. A counted key gets the count 1.
    pub fn all_commands(&self) -> impl Iterator<Item = Command> {
        let keys = (0..).map(KeyId).zip(&self.keys);
        let keys = keys.map(|(id, key)| Command::Key(id, key.counted.then_some(1)));
        let all = LETTERS.iter().map(|&(_, command, _)| command).chain(keys);
        all.filter(|&command| self.can_write(command))
    }

    /// The commands that can be appended to any route.
    pub fn available_commands(&self) -> Vec<Command> {
        let all = self.all_commands();
        all.filter(|&it| !self.may_be_ambiguous(it)).collect()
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

    /// Whether `1` is a step forward.
    pub fn has_numbers(&self) -> bool {
        self.token("1") == Ok(("", Some(Command::Forward(1))))
    }

    /// Writes the commands, with separators only if they would otherwise run together.
    pub fn write(&self, commands: &[Command]) -> Option<String> {
        self.write_with_step(commands, if self.has_numbers() { '1' } else { 'F' })
    }

    /// Like [`CommandSet::write`], with this spelling for a single step.
    pub fn write_with_step(&self, commands: &[Command], step: char) -> Option<String> {
        let joined_by = |separator| {
            let mut route = String::new();
            for &command in commands {
                if !route.is_empty() {
                    route.push_str(separator);
                }
                self.spell(command, step, &mut route);
            }
            route
        };
        let mut routes = SEPARATORS.into_iter().map(joined_by);
        routes.find(|route| self.parses_as(route, commands))
    }

    /// Inserts `more` after the last command of `route`, and leaves the rest as it was typed. It
    /// [`merges`](CommandSet::add) consecutive steps if asked to.
    pub fn extended(&self, route: &str, more: &[Command], merges: bool) -> Option<String> {
        let read: Vec<_> = self.commands(route).collect::<Result<_, _>>().ok()?;
        let mut commands: Vec<Command> = read.iter().map(|(command, _)| *command).collect();
        for &command in more {
            match merges {
                true => self.add(&mut commands, command),
                false => commands.push(command),
            }
        }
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

    fn spell(&self, command: Command, step: char, route: &mut String) {
        let mut buffer = itoa::Buffer::new();
        match command {
            Command::Key(id, number) => {
                route.push_str(&self.key_of(id).text);
                route.extend(number.map(|number| buffer.format(number)));
            }
            Command::Forward(1) => route.push(step),
            Command::Forward(steps) => route.push_str(buffer.format(steps)),
            Command::Back | Command::Left | Command::Right => {
                let entry = LETTERS.iter().find(|&&(_, it, _)| it == command);
                route.extend(entry.map(|&(letter, ..)| letter));
            }
        }
    }
}
