//! Buffers standard output and standard error together, so that their lines stay in order.

use super::problem;
use crate::report::diagnostic::Fallible;
use clap::ColorChoice;
use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

const BUFFER: usize = 1 << 16;
const PROGRESS_DELAY: Duration = Duration::from_secs(1);
const TICK: Duration = Duration::from_millis(100);
const CLEAR_LINE: &str = "\r\x1b[K";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Channel {
    Answers,
    Messages,
}

impl Channel {
    /// The columns and lines of the channel's terminal.
    pub fn size(self) -> Option<(usize, usize)> {
        let (width, height) = match self {
            Channel::Answers => terminal_size::terminal_size_of(io::stdout()),
            Channel::Messages => terminal_size::terminal_size_of(io::stderr()),
        }?;
        Some((width.0.into(), height.0.into()))
    }
}

/// Whether the terminal supports no escape codes. rustyline uses the same list.
pub(super) fn is_dumb() -> bool {
    let name = std::env::var_os("TERM").unwrap_or_default();
    ["dumb", "cons25", "emacs"]
        .iter()
        .any(|dumb| name.eq_ignore_ascii_case(dumb))
}

pub(super) struct Output {
    /// Whether writing to standard error has failed. That does not stop the answers.
    pub has_lost_messages: bool,
    colour: ColorChoice,
    /// Whether standard output is reserved for a picture, so that answers go to standard error.
    diverts_answers: bool,
    buffer: Vec<u8>,
    channel: Channel,
    terminals: [bool; 2],
    began: Instant,
    last_tick: Instant,
    shows_progress: bool,
}

impl Output {
    pub fn new(colour: ColorChoice, diverts_answers: bool) -> Output {
        let (terminals, now) = (
            [io::stdout().is_terminal(), io::stderr().is_terminal()],
            Instant::now(),
        );
        let channel = Channel::Answers;
        Output {
            has_lost_messages: false,
            colour,
            diverts_answers,
            buffer: Vec::new(),
            channel,
            terminals,
            began: now,
            last_tick: now,
            shows_progress: false,
        }
    }

    /// The stream that `channel` is really written to.
    pub fn destination(&self, channel: Channel) -> Channel {
        if self.diverts_answers {
            Channel::Messages
        } else {
            channel
        }
    }

    pub fn is_terminal(&self, channel: Channel) -> bool {
        self.terminals[self.destination(channel) as usize]
    }

    pub fn has_colour(&self, channel: Channel) -> bool {
        let is_refused = || std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
        match self.colour {
            ColorChoice::Auto => self.is_terminal(channel) && !is_refused() && !is_dumb(),
            choice => choice == ColorChoice::Always,
        }
    }

    pub fn line(&mut self, channel: Channel, line: &[u8]) -> Fallible {
        self.write(channel, line)?;
        self.buffer.push(b'\n');
        Ok(())
    }

    pub fn write(&mut self, channel: Channel, bytes: &[u8]) -> Fallible {
        if channel != self.channel || self.buffer.len() >= BUFFER {
            self.flush()?;
            self.channel = channel;
        }
        self.buffer.extend_from_slice(bytes);
        Ok(())
    }

    pub fn flush(&mut self) -> Fallible {
        self.flush_to(self.destination(self.channel))
    }

    /// Writes a whole file to the stream of `channel`, ignoring any diversion.
    pub fn deliver(&mut self, channel: Channel, content: &str) -> Fallible {
        self.flush()?;
        self.buffer.extend(content.as_bytes());
        self.flush_to(channel)
    }

    fn flush_to(&mut self, channel: Channel) -> Fallible {
        if self.buffer.is_empty() {
            return Ok(());
        }
        if self.terminals[channel as usize] {
            self.clear_progress();
        }
        let mut written = Ok(());
        match channel {
            Channel::Answers => written = io::stdout().write_all(&self.buffer),
            Channel::Messages => {
                self.has_lost_messages = io::stderr().write_all(&self.buffer).is_err()
            }
        }
        self.buffer.clear();
        written.map_err(|error| problem::write_error("<stdout>", &error))
    }

    /// Flushes the output and restarts the progress timer. Call this before waiting for the user.
    pub fn flush_and_reset(&mut self) -> Fallible {
        self.clear_progress();
        self.began = Instant::now();
        self.flush()
    }

    /// Call this often during a run. It flushes the output periodically, and shows the `progress`
    /// of a long run.
    pub fn tick(&mut self, progress: impl FnOnce() -> String) -> Fallible {
        let now = Instant::now();
        if now - self.last_tick < TICK {
            return Ok(());
        }
        self.last_tick = now;
        self.flush()?;
        if now - self.began > PROGRESS_DELAY && self.is_terminal(Channel::Messages) && !is_dumb() {
            write_control(&format!(
                "{CLEAR_LINE}walking for {} s: {}",
                (now - self.began).as_secs(),
                progress()
            ));
            self.shows_progress = true;
        }
        Ok(())
    }

    fn clear_progress(&mut self) {
        if std::mem::take(&mut self.shows_progress) {
            write_control(CLEAR_LINE);
        }
    }
}

/// Writes directly to the terminal. Errors are ignored, because nothing important is lost.
pub(super) fn write_control(text: &str) {
    _ = io::stderr().write_all(text.as_bytes());
}
