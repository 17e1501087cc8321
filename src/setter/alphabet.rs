//! The commands that test routes are made of, and how such a route is written.

use super::problem;
use crate::eval::Evaluator;
use crate::report::diagnostic::Fallible;
use crate::report::source::{FileId, Span, normalise_line};
use crate::route::{Command, CommandSet, Numbers, Route, Run, is_number};

/// The numbers that are tried after a key that takes one. Nothing is known of their meaning.
const KEY_NUMBERS: std::ops::RangeInclusive<i64> = 1..=9;

pub(crate) struct Alphabet {
    command_set: CommandSet,
    /// Each command once. `Forward(1)` stands for `F` and for all numbers.
    pub(super) commands: Vec<Command>,
    /// How the world reads numbers, if routes may have them.
    numbers: Option<Numbers>,
    /// Whether a single step is written `F`.
    has_f: bool,
}

impl Alphabet {
    /// The world's commands, with `F` and `B` only if it has no numbers.
    pub fn of_world(evaluator: &Evaluator) -> Fallible<Alphabet> {
        let command_set = evaluator.command_set();
        let has_numbers = command_set.has_numbers();
        let all = command_set.all_commands();
        let commands = all.filter(|&command| !has_numbers || command != Command::Back);
        Alphabet::new(evaluator, commands.collect(), has_numbers, !has_numbers)
    }

    /// The commands that are named in `file`. Any number stands for all numbers.
    pub fn named(evaluator: &Evaluator, file: FileId) -> Fallible<Alphabet> {
        let command_set = evaluator.command_set();
        let list = evaluator.sources().get(file).text();
        let (mut commands, mut has_numbers, mut has_f) = (Vec::new(), false, false);
        for word in list.split_whitespace() {
            let start = word.as_ptr().addr() - list.as_ptr().addr();
            // A key that takes a number may be named without one, and a number may be `0` or `10`
            // even where each digit is a move.
            let completed = match command_set.check(word) {
                Ok(()) => word.to_owned(),
                Err(_) if is_number(word) && command_set.numbers.is_some() => "1".to_owned(),
                Err(_) if command_set.check(&format!("{word}1")).is_ok() => format!("{word}1"),
                Err(invalid) => {
                    let at = start + invalid.bytes.start..start + invalid.bytes.end;
                    let world = evaluator.current_walk_scene().name;
                    return Err(command_set.explain(word, &invalid, Span::new(file, at), world));
                }
            };
            for (command, bytes) in command_set.commands(&completed).flatten() {
                commands.push(match command {
                    Command::Forward(_) => {
                        has_numbers |= is_number(&completed[bytes.clone()]);
                        has_f |= !is_number(&completed[bytes]);
                        Command::Forward(1)
                    }
                    other => other,
                });
            }
        }
        Alphabet::new(evaluator, commands, has_numbers, has_f)
    }

    fn new(
        evaluator: &Evaluator,
        named: Vec<Command>,
        has_numbers: bool,
        has_f: bool,
    ) -> Fallible<Alphabet> {
        let command_set = evaluator.command_set().clone();
        let mut alphabet = Alphabet {
            numbers: command_set.numbers.filter(|_| has_numbers),
            command_set,
            commands: Vec::new(),
            has_f,
        };
        let mut commands = Vec::new();
        for command in named {
            match command {
                Command::Key(id, Some(_)) if alphabet.command_set.key_of(id).is_arrow => {
                    commands.push(Command::Key(id, Some(1)));
                }
                Command::Key(id, Some(_)) => {
                    commands.extend(KEY_NUMBERS.map(|number| Command::Key(id, Some(number))));
                    commands.push(command);
                }
                _ => commands.push(command),
            }
        }
        let mut seen = rustc_hash::FxHashSet::default();
        commands.retain(|&command| seen.insert(command) && alphabet.write(&[command]).is_some());
        if commands.is_empty() {
            let world = evaluator.current_walk_scene().name;
            return Err(problem::no_commands(None, world));
        }
        alphabet.commands = commands;
        Ok(alphabet)
    }

    /// Writes a route that line mode reads back as these commands, if there is one.
    pub(super) fn write(&self, commands: &[Command]) -> Option<String> {
        let step = if self.has_f { 'F' } else { '1' };
        let route = self.command_set.write_with_step(commands, step)?;
        let is_one_line = !route.is_empty()
            && normalise_line(&route) == route
            && memchr::memchr3(b'\n', b'\r', 0, route.as_bytes()).is_none();
        let ambiguity = self.command_set.find_ambiguity(&route, Span::default());
        (is_one_line && ambiguity.is_none()).then_some(route)
    }

    /// Like [`Alphabet::write`], with a number for each run of steps.
    pub(super) fn write_runs(&self, route: &Route) -> Option<String> {
        let mut commands = Vec::new();
        for &Run { command, times, .. } in &route.0 {
            let (mut remaining, max) = (i64::from(times), self.max_steps(command));
            while remaining > 0 {
                let steps = remaining.min(max);
                commands.push(if steps > 1 {
                    with_number(command, steps)
                } else {
                    command
                });
                remaining -= steps;
            }
        }
        self.write(&commands)
    }

    /// How many repetitions of `command` one number can stand for.
    pub(super) fn max_steps(&self, command: Command) -> i64 {
        match (command, self.numbers) {
            (Command::Forward(_), Some(Numbers::Digits)) => 9,
            (Command::Forward(_), Some(Numbers::Decimal)) => i64::MAX,
            (Command::Key(id, Some(_)), _) if self.command_set.key_of(id).is_arrow => i64::MAX,
            _ => 1,
        }
    }

    /// Whether `second` is a number that would run into one at the end of `first`.
    pub(super) fn run_together(&self, first: Command, second: Command) -> bool {
        let is_number = |it| matches!(it, Command::Forward(steps) if steps > 1 || !self.has_f);
        let is_decimal = self.numbers == Some(Numbers::Decimal);
        is_number(second)
            && (is_decimal && is_number(first) || matches!(first, Command::Key(_, Some(_))))
    }

    pub(super) fn read(&self, route: &str) -> Vec<Command> {
        let commands = self.command_set.commands(route).flatten();
        commands.map(|(command, _)| command).collect()
    }
}

/// The number that `command` has, if it has one.
pub(super) fn number_of(command: Command) -> Option<i64> {
    match command {
        Command::Forward(number) | Command::Key(_, Some(number)) => Some(number),
        _ => None,
    }
}

pub(super) fn with_number(command: Command, number: i64) -> Command {
    match command {
        Command::Forward(_) => Command::Forward(number),
        Command::Key(id, Some(_)) => Command::Key(id, Some(number)),
        other => other,
    }
}
