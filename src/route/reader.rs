//! Parses a route into commands. A route that parses, but probably not as its author intended, such
//! as `1,000`, is rejected with the error `misread`.

use super::command_set::LETTERS;
use super::{ByteClass, Command, CommandSet, Numbers, problem};
use crate::report::diagnostic::Problem;
use crate::report::source::Span;
use crate::report::text::{from_full_width, quote_token};
use nom::branch::alt;
use nom::bytes::complete::{take_till, take_while, take_while1};
use nom::character::complete::{anychar, satisfy};
use nom::combinator::{cut, map_opt, value};
use nom::sequence::preceded;
use nom::{Err, IResult, Parser};
use std::ops::Range;

/// A part of a route that is not a valid command.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct InvalidCommand {
    pub bytes: Range<usize>,
    /// Whether it is a key whose number is missing.
    lacks_number: bool,
}

type ParsedCommand<'r, T> = IResult<&'r str, T, ()>;

fn upper(c: char) -> char {
    let mut upper = from_full_width(c).to_uppercase();
    match (upper.next(), upper.next()) {
        (Some(single), None) => single,
        _ => c,
    }
}

fn digit(c: char) -> Option<i64> {
    from_full_width(c).to_digit(10).map(i64::from)
}

fn is_space_in_line(c: char) -> bool {
    c.is_whitespace() && c != '\n'
}

fn decimal(input: &str) -> ParsedCommand<'_, i64> {
    let number = |digits: &str| {
        digits
            .chars()
            .try_fold(0_i64, |n, c| n.checked_mul(10)?.checked_add(digit(c)?))
    };
    map_opt(take_while1(|c| digit(c).is_some()), number).parse(input)
}

/// The length of the digits that `text` starts with.
fn digits_length(text: &str) -> usize {
    text.len() - text.trim_start_matches(|c| digit(c).is_some()).len()
}

impl CommandSet {
    /// Parses one command, or returns `None` for a separator or a comment.
    pub(super) fn token<'r>(&self, input: &'r str) -> ParsedCommand<'r, Option<Command>> {
        let command = alt((
            |input| self.key(input, from_full_width),
            |input| self.letter(input, from_full_width),
            |input| self.number(input),
            |input| self.key(input, upper),
            |input| self.letter(input, upper),
        ));
        let separator = satisfy(|c| c.is_whitespace() || from_full_width(c) == ',');
        let comment = (
            satisfy(|c| from_full_width(c) == '#'),
            take_till(|c| c == '\n'),
        );
        alt((
            command.map(Some),
            value(None, separator),
            value(None, comment),
        ))
        .parse(input)
    }

    fn key<'r>(&self, input: &'r str, read: fn(char) -> char) -> ParsedCommand<'r, Command> {
        let (rest, id) = self.longest_key(input, read).ok_or(Err::Error(()))?;
        if !self.key_of(id).counted {
            return Ok((rest, Command::Key(id, None)));
        }
        let (rest, number) = preceded(take_while(is_space_in_line), cut(decimal)).parse(rest)?;
        Ok((rest, Command::Key(id, Some(number))))
    }

    /// Parses a standard command letter, after mapping the character with `read`.
    fn letter<'r>(&self, input: &'r str, read: fn(char) -> char) -> ParsedCommand<'r, Command> {
        let command = |c| {
            let (letter, command, _) = LETTERS
                .into_iter()
                .find(|(letter, ..)| *letter == read(c))?;
            self.keeps(letter).then_some(command)
        };
        map_opt(anychar, command).parse(input)
    }

    fn number<'r>(&self, input: &'r str) -> ParsedCommand<'r, Command> {
        let (rest, steps) = match self.numbers {
            Some(Numbers::Decimal) => decimal(input),
            Some(Numbers::Digits) => {
                map_opt(anychar, |c| digit(c).filter(|&steps| steps > 0)).parse(input)
            }
            None => Err(Err::Error(())),
        }?;
        Ok((rest, Command::Forward(steps)))
    }

    /// Iterates over the commands of `route` and their byte ranges, up to the first invalid one.
    pub fn commands<'r>(&'r self, route: &'r str) -> Commands<'r> {
        Commands {
            command_set: self,
            route,
            at: 0,
        }
    }

    pub fn check(&self, route: &str) -> Result<(), InvalidCommand> {
        self.commands(route)
            .try_for_each(|command| command.map(drop))
    }

    /// Builds the error for an invalid command in `route`, pointing at `span`.
    pub fn explain(
        &self,
        route: &str,
        invalid: &InvalidCommand,
        span: Span,
        world: &str,
    ) -> Problem {
        let text = &route[invalid.bytes.clone()];
        if invalid.lacks_number {
            return problem::missing_number(span, text);
        }
        match (digits_length(text), self.numbers) {
            (1.., _) if text.chars().count() > 1 => problem::big_number(span),
            (1.., Some(Numbers::Digits)) => problem::zero_move(span, world),
            _ => {
                // A line such as `2 ** i` begins like a route.
                let is_power = route[invalid.bytes.start..].starts_with("**");
                problem::unknown_command(span, quote_token(text), world, self.describe())
                    .with_help(is_power.then(|| "a power is written `pow(a, b)`".into()))
            }
        }
    }

    /// Like [`CommandSet::byte_class`], but returns `Other` for a byte that could be ambiguous next
    /// to an arrow.
    pub fn unambiguous_byte_class(&self, byte: u8) -> ByteClass {
        match self.byte_class(byte) {
            ByteClass::Command(Command::Key(..)) | ByteClass::Separator => self.byte_class(byte),
            _ if self.mixes_arrows_and_letters() => ByteClass::Other,
            meaning => meaning,
        }
    }

    /// Whether the world has arrows and also keeps the standard commands by default.
    fn mixes_arrows_and_letters(&self) -> bool {
        self.has_plain_arrows && self.standard.letters.is_none()
    }

    /// Finds the first ambiguity in a `route` that parses. The error points at `span`.
    pub fn find_ambiguity(&self, route: &str, span: Span) -> Option<Ambiguity> {
        if self.mixes_arrows_and_letters()
            && let Some(misreading) = self
                .uncounted_arrows(route, span)
                .or_else(|| self.wrong_case(route, span))
        {
            return Some(misreading);
        }
        self.grouped_number(route, span)
    }

    /// Whether appending `command` to a route could make the route ambiguous.
    pub(super) fn may_be_ambiguous(&self, command: Command) -> bool {
        let is_count = matches!(command, Command::Forward(_)) && self.standard.numbers.is_none();
        let is_refused = |route: String| self.find_ambiguity(&route, Span::default()).is_some();
        is_count && self.mixes_arrows_and_letters()
            || self.write(&[command]).is_some_and(is_refused)
    }

    fn is_arrow(&self, command: Command) -> bool {
        matches!(command, Command::Key(id, None) if self.key_of(id).is_arrow)
    }

    /// Detects a route such as `R75,U30`, where a number follows every arrow although the arrows
    /// are not `counted`.
    fn uncounted_arrows(&self, route: &str, span: Span) -> Option<Ambiguity> {
        if self.standard.numbers.is_some() {
            return None;
        }
        let mut first = None;
        let mut commands = self.commands(route).flatten();
        while let Some((command, arrow)) = commands.next() {
            if self.is_arrow(command) {
                let (_, number) = commands
                    .next()
                    .filter(|(_, bytes)| is_number(&route[bytes.clone()]))?;
                first.get_or_insert(arrow.start..number.end);
            }
        }
        first.map(|bytes| (bytes.clone(), problem::uncounted_arrow(span, &route[bytes])))
    }

    /// Detects `R` in a world where `r` is an arrow.
    fn wrong_case(&self, route: &str, span: Span) -> Option<Ambiguity> {
        for (command, bytes) in self.commands(route).flatten() {
            let meaning = match command {
                Command::Left => "turns left",
                Command::Right => "turns right",
                Command::Back => "steps back",
                Command::Forward(_) => "steps forward",
                Command::Key(..) => continue,
            };
            let written = &route[bytes.clone()];
            let lower = written.to_lowercase();
            if let Some(("", id)) = self.longest_key(&lower, from_full_width)
                && self.key_of(id).is_arrow
            {
                return Some((bytes, problem::wrong_case(span, written, meaning, lower)));
            }
        }
        None
    }

    /// Detects thousands separators, as in `1,000` or `1 000`.
    fn grouped_number(&self, route: &str, span: Span) -> Option<Ambiguity> {
        let may_have_one = !route.is_ascii()
            || route
                .as_bytes()
                .windows(2)
                .any(|pair| matches!(pair, [b'0'..=b'9', b',' | b' ']));
        if self.numbers != Some(Numbers::Decimal) || !may_have_one {
            return None;
        }
        let mut last: Option<Range<usize>> = None;
        for (command, bytes) in self.commands(route).flatten() {
            let group = &route[bytes.clone()];
            let is_count = matches!(command, Command::Forward(_)) && is_number(group);
            if let Some(first) = last.take()
                && is_count
                && group.chars().count() == 3
            {
                let between: String = route[first.end..bytes.start]
                    .chars()
                    .map(from_full_width)
                    .collect();
                let is_padded = group.chars().next().map(from_full_width) == Some('0');
                if between == "," || is_padded && between.chars().count() == 1 && between != "\n" {
                    let both = first.start..bytes.end;
                    return Some((both.clone(), problem::grouped_number(span, &route[both])));
                }
            }
            if is_count || matches!(command, Command::Key(_, Some(_))) {
                last = Some(bytes);
            }
        }
        None
    }
}

pub(crate) struct Commands<'r> {
    command_set: &'r CommandSet,
    route: &'r str,
    at: usize,
}

impl Commands<'_> {
    #[inline(never)]
    fn parse_token(&mut self) -> Result<Option<Command>, InvalidCommand> {
        let rest = &self.route[self.at..];
        let invalid = match self.command_set.token(rest) {
            Ok((after, command)) => {
                self.at = self.route.len() - after.len();
                return Ok(command);
            }
            Err(Err::Failure(())) => self.key_without_number(rest),
            Err(_) => {
                let number = if self.command_set.numbers == Some(Numbers::Decimal) {
                    digits_length(rest)
                } else {
                    0
                };
                InvalidCommand {
                    bytes: self.at..self.at + number.max(rest.ceil_char_boundary(1)),
                    lacks_number: false,
                }
            }
        };
        self.at = self.route.len();
        Err(invalid)
    }

    /// Blames the key that `rest` starts with, or the number after it if that is too large.
    fn key_without_number(&self, rest: &str) -> InvalidCommand {
        let key = self
            .command_set
            .longest_key(rest, from_full_width)
            .or_else(|| self.command_set.longest_key(rest, upper));
        let after = key.map_or("", |(after, _)| after);
        let number = after.trim_start_matches(is_space_in_line);
        let number_start = self.route.len() - number.len();
        match digits_length(number) {
            0 => InvalidCommand {
                bytes: self.at..self.route.len() - after.len(),
                lacks_number: true,
            },
            length => InvalidCommand {
                bytes: number_start..number_start + length,
                lacks_number: false,
            },
        }
    }

    /// The fast path for an ASCII number that is too short to overflow.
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
    type Item = Result<(Command, Range<usize>), InvalidCommand>;

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let start = self.at;
            let token = match self
                .command_set
                .byte_class(*self.route.as_bytes().get(start)?)
            {
                ByteClass::Separator => {
                    self.at += 1;
                    continue;
                }
                ByteClass::Command(command) => {
                    self.at += 1;
                    Ok(Some(command))
                }
                ByteClass::Digit if let Some(command) = self.short_number() => Ok(Some(command)),
                ByteClass::Digit | ByteClass::Other => self.parse_token(),
            };
            if let Some(command) = token.transpose() {
                return Some(command.map(|command| (command, start..self.at)));
            }
        }
    }
}

/// The ambiguous bytes of a route, and the error to report.
type Ambiguity = (Range<usize>, Problem);

pub(crate) fn is_number(text: &str) -> bool {
    text.chars().all(|c| from_full_width(c).is_ascii_digit())
}
