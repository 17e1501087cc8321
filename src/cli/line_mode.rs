//! Line mode: reads one route per line, in bounded memory, and prints one answer per line.

use super::app::App;
use super::arguments::Format;
use super::output::Channel;
use super::status::{Outcome, Status};
use super::{json, problem};
use crate::eval::RouteTable;
use crate::report::diagnostic::{Fallible, MAX_SHOWN, Problem, with_separators};
use crate::report::source::{FileId, MAX_LINE_BYTES, Span, normalise_line};
use crate::report::text::describe_bytes;
use crate::route;
use crate::session::Session;
use crate::session::decode::{Stream, as_text, encoding_error};

impl App<'_> {
    pub(super) fn answer_routes(&mut self, stream: Stream) -> Outcome {
        self.session.evaluator.prepare_for_routes()?;
        let (arguments, console) = (self.arguments, self.console.clone());
        let only_answers = arguments.format == Format::Text
            && !arguments.trace
            && !console.is_terminal(Channel::Answers);
        let mut table = only_answers
            .then(|| RouteTable::new(&self.session.evaluator))
            .flatten();
        let (mut lines, mut last, mut errors) = (Lines::new(stream), 0, 0);
        loop {
            while let Some(line) = lines.buffered() {
                last = line.number;
                if let Some(answer) = table
                    .as_mut()
                    .and_then(|table| table.answer(&mut self.session.evaluator, line.bytes))
                {
                    console.output.borrow_mut().line(Channel::Answers, answer)?;
                } else if self.answer_line(&line, &mut errors)? == Status::Interrupted {
                    return Ok(Status::Interrupted);
                }
            }
            // Flush, because the sender of the last route may be waiting for its answer.
            let mut output = console.output.borrow_mut();
            output.flush()?;
            output.tick(|| format!("{} lines", with_separators(last as u64)))?;
            if !lines.read_more()? {
                break;
            }
        }
        self.write_requested_svg()?;
        Ok(if errors > 0 {
            Status::Failure
        } else {
            Status::Success
        })
    }

    fn answer_line(&mut self, line: &InputLine, errors: &mut usize) -> Outcome {
        let route = match line.text(|text| {
            self.session
                .evaluator
                .store_line(text, line.stream, line.number)
        }) {
            Ok(text) if route::is_blank(text, self.session.evaluator.command_set()) => {
                return Ok(Status::Success);
            }
            Ok(route) => route,
            Err(problem) => return self.report_bad_line(problem, None, errors),
        };
        let follow = |session: &mut Session| {
            let evaluator = &mut session.evaluator;
            evaluator.answer_route(route, line.stream, line.number)
        };
        self.console.reset_print_count(0);
        let (mut answered, mut picture_error) = (follow(&mut self.session), None);
        match &answered {
            Err(error) if self.may_blame_picture(&answered) => {
                (answered, picture_error) = self.repeat_without_picture(error, follow);
            }
            Err(_) => {}
            Ok(_) => self.earlier_svg = None,
        }
        let answer = match answered {
            Ok(answer) => answer,
            Err(problem) => return self.report_bad_line(problem, Some(route), errors),
        };
        self.console.answer_as(Some(&answer), || {
            let scene = self.session.evaluator.current_walk_scene();
            json::walk(&scene, Some(route), Some(&answer))
        })?;
        match picture_error {
            Some(problem) if self.arguments.draws_in_terminal() => {
                *errors += 1;
                self.console
                    .describe(&problem, self.session.sources(), true)?;
                Ok(Status::Failure)
            }
            _ => self.present_walk(),
        }
    }

    fn report_bad_line(
        &self,
        problem: Problem,
        route: Option<&str>,
        errors: &mut usize,
    ) -> Outcome {
        if [problem::CLOSED, "cannot-write"].contains(&problem.code) {
            return Err(problem.into());
        }
        *errors += 1;
        let sources = self.session.sources();
        self.console
            .describe(&problem, sources, *errors <= MAX_SHOWN)?;
        self.console
            .answer_as(Some(""), || json::diagnostic(&problem, sources, route))?;
        Ok(Status::Failure)
    }
}

/// A line that has not ended after this many bytes is assumed to be infinite.
const MAX_SKIPPED: usize = 16 * MAX_LINE_BYTES;

/// Splits a stream into lines, in bounded memory.
pub(super) struct Lines {
    stream: Stream,
    /// Where the next line starts. There is no line break between there and `searched`.
    start: usize,
    searched: usize,
    number: usize,
    after_carriage_return: bool,
    /// How much of an over-long line has been skipped.
    skipped: Option<usize>,
    ended: bool,
}

pub(super) struct InputLine<'l> {
    pub bytes: &'l [u8],
    pub stream: &'l str,
    pub number: usize,
}

impl Lines {
    pub fn new(stream: Stream) -> Lines {
        Lines {
            stream,
            start: 0,
            searched: 0,
            number: 0,
            after_carriage_return: false,
            skipped: None,
            ended: false,
        }
    }

    /// The next line that is already in the buffer. LF, CRLF and a lone CR each end a line.
    pub fn buffered(&mut self) -> Option<InputLine<'_>> {
        let bytes = &self.stream.bytes[..];
        loop {
            let start = self.start;
            let found =
                memchr::memchr2(b'\n', b'\r', &bytes[self.searched..]).map(|at| self.searched + at);
            let is_last = self.ended && start < bytes.len();
            if found.is_none()
                && !is_last
                && self.skipped.is_none()
                && bytes.len() - start <= MAX_LINE_BYTES
            {
                self.searched = bytes.len();
                return None;
            }
            let end = found.unwrap_or(bytes.len());
            self.start = bytes.len().min(end + 1);
            self.searched = self.start;
            let completes_crlf =
                self.after_carriage_return && end == start && bytes.get(end) == Some(&b'\n');
            self.after_carriage_return = bytes.get(end) == Some(&b'\r');
            let skipped = self.skipped.take();
            if found.is_none() {
                self.skipped = Some(skipped.unwrap_or(0) + end - start);
            }
            if skipped.is_none() && !completes_crlf {
                self.number += 1;
                return Some(InputLine {
                    bytes: &bytes[start..end],
                    stream: &self.stream.name,
                    number: self.number,
                });
            }
            found?;
        }
    }

    /// Waits for more of the stream, and returns whether there can be another line.
    pub fn read_more(&mut self) -> Fallible<bool> {
        if self.ended || self.skipped > Some(MAX_SKIPPED) {
            return Ok(false);
        }
        self.stream.bytes.drain(..self.start);
        (self.searched, self.start) = (self.searched - self.start, 0);
        self.ended = !self.stream.fill()?;
        Ok(true)
    }
}

impl InputLine<'_> {
    /// The normalised text of the line. `keep` stores the line if an error must point into it.
    pub fn text(&self, keep: impl FnOnce(&str) -> FileId) -> Fallible<&str> {
        if self.bytes.len() > MAX_LINE_BYTES {
            let file = keep(&String::from_utf8_lossy(&self.bytes[..1000]));
            return Err(problem::long_line(
                Span::new(file, 0..0),
                describe_bytes(MAX_LINE_BYTES),
            ));
        }
        let text =
            as_text(self.bytes).map_err(|at| encoding_error(self.bytes, at, self.stream, keep))?;
        Ok(normalise_line(text))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::io::Read;

    /// A reader that returns one byte at a time, as a slow pipe may.
    struct ByteByByte(std::vec::IntoIter<u8>);

    impl Read for ByteByByte {
        fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
            Ok(self.0.next().map(|byte| buffer[0] = byte).map_or(0, |()| 1))
        }
    }

    #[test]
    fn marks_characters_and_line_ends_may_be_split_between_reads() {
        let text = "\u{feff}a𝄞\r\n\r\nb\rc\n\né";
        let little = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for bytes in [text.as_bytes().to_vec(), little, big] {
            let mut lines = Lines::new(Stream::new(String::new(), ByteByByte(bytes.into_iter())));
            let mut found = Vec::new();
            while lines.read_more().unwrap() {
                while let Some(line) = lines.buffered() {
                    found.push(format!(
                        "{}:{}",
                        line.number,
                        str::from_utf8(line.bytes).unwrap()
                    ));
                }
            }
            assert_eq!(found, ["1:a𝄞", "2:", "3:b", "4:c", "5:", "6:é"]);
        }
    }
}
