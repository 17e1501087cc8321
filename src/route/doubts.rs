//! Routes that can be read, but most likely not as they were meant.

use super::{Byte, Command, Dialect, Numbers, problem};
use crate::report::diagnostic::Problem;
use crate::report::source::Span;
use crate::report::text::narrow;
use std::ops::Range;

/// The bytes in doubt, and the warning.
type Doubt = (Range<usize>, Problem);

impl Dialect {
    /// As [`Dialect::byte`], but what could be in doubt beside an arrow is left to the parser.
    pub fn sure_byte(&self, byte: u8) -> Byte {
        match self.byte(byte) {
            Byte::Command(Command::Key(..)) | Byte::Separator => self.byte(byte),
            _ if self.has_doubtful_arrows() => Byte::Other,
            meaning => meaning,
        }
    }

    fn has_doubtful_arrows(&self) -> bool {
        self.has_plain_arrows && self.standard.letters.is_none()
    }

    /// The first doubt about a `route` that has been checked. The warning points at `span`.
    pub fn doubt(&self, route: &str, span: Span) -> Option<Doubt> {
        if self.has_doubtful_arrows()
            && let Some(doubt) = self
                .uncounted_arrows(route, span)
                .or_else(|| self.wrong_case(route, span))
        {
            return Some(doubt);
        }
        self.grouped_number(route, span)
    }

    fn is_arrow(&self, command: Command) -> bool {
        matches!(command, Command::Key(id, None) if self.key_of(id).is_arrow)
    }

    /// `R75,U30`: every arrow has a number after it.
    fn uncounted_arrows(&self, route: &str, span: Span) -> Option<Doubt> {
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

    /// `R` where `r` is an arrow.
    fn wrong_case(&self, route: &str, span: Span) -> Option<Doubt> {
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
            if let Some(("", id)) = self.longest_key(&lower, narrow)
                && self.key_of(id).is_arrow
            {
                return Some((bytes, problem::wrong_case(span, written, meaning, lower)));
            }
        }
        None
    }

    /// `1,000` or `1 000`.
    fn grouped_number(&self, route: &str, span: Span) -> Option<Doubt> {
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
                let between: String = route[first.end..bytes.start].chars().map(narrow).collect();
                let is_padded = group.chars().next().map(narrow) == Some('0');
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

fn is_number(text: &str) -> bool {
    text.chars().all(|c| narrow(c).is_ascii_digit())
}
