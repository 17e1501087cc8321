//! Detects routes that parse, but probably not as their author intended, such as `1,000`. They are
//! rejected with the error `misread`.

use super::{ByteClass, Command, CommandSet, Numbers, problem};
use crate::report::diagnostic::Problem;
use crate::report::source::Span;
use crate::report::text::from_full_width;
use std::ops::Range;

/// The ambiguous bytes of a route, and the error to report.
type Ambiguity = (Range<usize>, Problem);

impl CommandSet {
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

fn is_number(text: &str) -> bool {
    text.chars().all(|c| from_full_width(c).is_ascii_digit())
}
