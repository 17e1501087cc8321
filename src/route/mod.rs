//! Routes: command strings such as `5R1R2L1`.

mod problem;

use crate::report::diagnostic::Problem;
use crate::report::source::Span;
use crate::report::text::narrow;
use nom::branch::alt;
use nom::bytes::complete::take_while1;
use nom::character::complete::{anychar, satisfy};
use nom::combinator::{map_opt, value};
use nom::{Err, IResult, Parser};
use std::cmp::Reverse;
use std::ops::Range;
use std::sync::OnceLock;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Numbers {
    Decimal,
    /// Each digit is a move of its own.
    Digits,
}

/// The place of a key among those that its dialect was made from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct KeyId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Command {
    Forward(i64),
    Back,
    Left,
    Right,
    Key(KeyId),
}

/// What an ASCII byte at the start of a command means, whatever follows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Byte {
    Separator,
    Command(Command),
    /// The start of a decimal number.
    Digit,
    /// Only the parser can tell.
    Other,
}

/// The bytes of a route that are no command.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Stray(pub Range<usize>);

/// The commands of one world.
#[derive(Clone)]
pub(crate) struct Dialect {
    /// By first character, then the longest first.
    keys: Vec<(String, KeyId)>,
    standard: bool,
    numbers: Option<Numbers>,
    /// The parser's own answers for single bytes, which spare most routes the parser.
    bytes: [Byte; 128],
}

type Parsed<'r, T> = IResult<&'r str, T, ()>;

fn upper(c: char) -> char {
    let mut upper = narrow(c).to_uppercase();
    match (upper.next(), upper.next()) {
        (Some(single), None) => single,
        _ => c,
    }
}

fn digit(c: char) -> Option<i64> {
    narrow(c).to_digit(10).map(i64::from)
}

impl Dialect {
    pub fn new<'k>(keys: impl IntoIterator<Item = &'k str>, standard: bool, numbers: Option<Numbers>) -> Self {
        let mut keys: Vec<_> = (keys.into_iter().zip(0..))
            .map(|(text, id)| (text.chars().map(narrow).collect::<String>(), KeyId(id)))
            .filter(|(text, _)| !text.is_empty())
            .collect();
        // Of two keys with one text, the later wins.
        keys.sort_by_key(|(text, id)| (text.chars().next(), Reverse(text.len()), Reverse(id.0)));
        let mut dialect = Self { keys, standard, numbers, bytes: [Byte::Other; 128] };
        dialect.bytes = std::array::from_fn(|byte| dialect.classify(byte as u8 as char));
        dialect
    }

    /// `L`, `R`, `F`, `B` and numbers. Kept, because every world needs one and a script may build many.
    pub fn standard(numbers: Numbers) -> Self {
        static KEPT: [OnceLock<Dialect>; 2] = [const { OnceLock::new() }; 2];
        KEPT[numbers as usize].get_or_init(|| Dialect::new([], true, Some(numbers))).clone()
    }

    fn classify(&self, c: char) -> Byte {
        if [c, c.to_ascii_uppercase()].iter().any(|&c| self.starting_with(c).iter().any(|(text, _)| text.len() > 1)) {
            return Byte::Other;
        }
        match self.token(c.encode_utf8(&mut [0; 4])) {
            Ok((_, Some(Command::Forward(_)))) if c.is_ascii_digit() && self.numbers == Some(Numbers::Decimal) => {
                Byte::Digit
            }
            Ok((_, Some(command))) => Byte::Command(command),
            Ok((_, None)) => Byte::Separator,
            Err(_) => Byte::Other,
        }
    }

    #[inline]
    pub fn byte(&self, byte: u8) -> Byte {
        self.bytes.get(usize::from(byte)).copied().unwrap_or(Byte::Other)
    }

    /// A command, or nothing for a separator.
    fn token<'r>(&self, input: &'r str) -> Parsed<'r, Option<Command>> {
        let command = alt((
            |input| self.key(input, narrow),
            |input| self.letter(input, narrow),
            |input| self.number(input),
            |input| self.key(input, upper),
            |input| self.letter(input, upper),
        ));
        alt((command.map(Some), value(None, satisfy(|c| c.is_whitespace() || narrow(c) == ',')))).parse(input)
    }

    fn starting_with(&self, first: char) -> &[(String, KeyId)] {
        let keys = &self.keys[self.keys.partition_point(|(text, _)| text.chars().next() < Some(first))..];
        &keys[..keys.partition_point(|(text, _)| text.starts_with(first))]
    }

    fn key<'r>(&self, input: &'r str, read: fn(char) -> char) -> Parsed<'r, Command> {
        let (_, first) = anychar(input)?;
        let matching = self.starting_with(read(first)).iter().find_map(|(text, id)| {
            let mut rest = input.chars();
            text.chars().all(|c| rest.next().map(read) == Some(c)).then_some((rest.as_str(), Command::Key(*id)))
        });
        matching.ok_or(Err::Error(()))
    }

    fn letter<'r>(&self, input: &'r str, read: fn(char) -> char) -> Parsed<'r, Command> {
        let command = |c| match read(c) {
            _ if !self.standard => None,
            'F' => Some(Command::Forward(1)),
            'B' => Some(Command::Back),
            'L' => Some(Command::Left),
            'R' => Some(Command::Right),
            _ => None,
        };
        map_opt(anychar, command).parse(input)
    }

    fn number<'r>(&self, input: &'r str) -> Parsed<'r, Command> {
        let decimal = |digits: &str| digits.chars().try_fold(0_i64, |n, c| n.checked_mul(10)?.checked_add(digit(c)?));
        let (rest, steps) = match self.numbers {
            Some(Numbers::Decimal) => map_opt(take_while1(|c| digit(c).is_some()), decimal).parse(input),
            Some(Numbers::Digits) => map_opt(anychar, |c| digit(c).filter(|&steps| steps > 0)).parse(input),
            None => Err(Err::Error(())),
        }?;
        Ok((rest, Command::Forward(steps)))
    }

    /// The commands of `route` with their bytes, up to the first stray one.
    pub fn commands<'r>(&'r self, route: &'r str) -> Commands<'r> {
        Commands { dialect: self, route, at: 0 }
    }

    pub fn check(&self, route: &str) -> Result<(), Stray> {
        self.commands(route).try_for_each(|command| command.map(drop))
    }

    /// Says what is wrong with the `stray` text, which stands at `span`.
    pub fn explain(&self, stray: &str, span: Span, world: &str) -> Problem {
        match (stray.chars().next().and_then(digit), self.numbers) {
            (Some(_), Some(Numbers::Digits)) => problem::zero_move(span, world),
            (Some(_), Some(Numbers::Decimal)) => problem::big_number(span),
            _ => problem::unknown_command(span, stray, world, self.list()),
        }
    }

    /// The commands, in words.
    pub fn list(&self) -> String {
        let mut keys: Vec<_> = self.keys.iter().collect();
        keys.sort_by_key(|(_, id)| id.0);
        let mut commands: Vec<_> = keys.iter().map(|(text, _)| format!("`{text}`")).collect();
        for (letter, meaning) in [("L", "left"), ("R", "right"), ("F", "forward"), ("B", "back")] {
            if self.standard && keys.iter().all(|(text, _)| text != letter) {
                commands.push(format!("`{letter}` ({meaning})"));
            }
        }
        commands.extend(self.numbers.map(|numbers| match numbers {
            Numbers::Decimal => "a number (steps forward)".to_owned(),
            Numbers::Digits => "the digits 1-9 (steps forward)".to_owned(),
        }));
        if commands.is_empty() { "none: give the world a `key`".to_owned() } else { commands.join(", ") }
    }

    /// The same dialect without its table of bytes, to test the table against.
    #[cfg(test)]
    pub fn unassisted(self) -> Self {
        Self { bytes: [Byte::Other; 128], ..self }
    }
}

pub(crate) struct Commands<'r> {
    dialect: &'r Dialect,
    route: &'r str,
    at: usize,
}

impl Commands<'_> {
    #[inline(never)]
    fn parse_token(&mut self) -> Result<Option<Command>, Stray> {
        let (start, rest) = (self.at, &self.route[self.at..]);
        if let Ok((after, command)) = self.dialect.token(rest) {
            self.at = self.route.len() - after.len();
            return Ok(command);
        }
        let number = match self.dialect.numbers {
            Some(Numbers::Decimal) => rest.len() - rest.trim_start_matches(|c| digit(c).is_some()).len(),
            _ => 0,
        };
        self.at = self.route.len();
        Err(Stray(start..start + number.max(rest.ceil_char_boundary(1))))
    }

    /// A decimal number in plain digits that is too short to overflow.
    #[inline]
    fn short_number(&mut self) -> Option<Command> {
        let mut steps = 0;
        let rest = &self.route.as_bytes()[self.at..];
        for length in 0..18 {
            match rest.get(length) {
                Some(digit @ b'0'..=b'9') => steps = steps * 10 + i64::from(digit - b'0'),
                Some(128..) => break,
                _ => {
                    self.at += length;
                    return Some(Command::Forward(steps));
                }
            }
        }
        None
    }
}

impl Iterator for Commands<'_> {
    type Item = Result<(Command, Range<usize>), Stray>;

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let start = self.at;
            let token = match self.dialect.byte(*self.route.as_bytes().get(start)?) {
                Byte::Separator => {
                    self.at += 1;
                    continue;
                }
                Byte::Command(command) => {
                    self.at += 1;
                    Ok(Some(command))
                }
                Byte::Digit => self.short_number().map_or_else(|| self.parse_token(), |command| Ok(Some(command))),
                Byte::Other => self.parse_token(),
            };
            if let Some(command) = token.transpose() {
                return Some(command.map(|command| (command, start..self.at)));
            }
        }
    }
}
