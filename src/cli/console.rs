//! The host of a run on the command line: what is said where, in which format, and where `input` is.

use super::arguments::{Arguments, Format};
use super::decode::Stream;
use super::output::{Channel, Output};
use super::{interrupt, json, problem};
use crate::draw::{self, Screen};
use crate::eval::{self, Host, State};
use crate::report::diagnostic::{Diagnostic, Diagnostics, Problem, grouped};
use crate::report::render;
use crate::report::source::{MOST_INPUT, Sources, Span, visible, visible_line};
use clap::ColorChoice;
use rustc_hash::FxHashSet;
use serde_json::{Value, json};
use std::cell::{Cell, RefCell};
use std::path::PathBuf;

/// What standard input is used for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stdin {
    Unread,
    Input,
    /// Something else, which is named.
    Holds(&'static str),
}

pub(super) struct Console {
    pub output: RefCell<Output>,
    pub format: Format,
    pub stdin: Cell<Stdin>,
    colour: ColorChoice,
    input: Option<PathBuf>,
    /// A run may come by the same slip many times.
    warned: RefCell<FxHashSet<Option<Span>>>,
}

impl Console {
    pub fn new(arguments: &Arguments) -> Console {
        Console {
            output: RefCell::new(Output::new()),
            format: arguments.format,
            stdin: Cell::new(Stdin::Unread),
            colour: arguments.color,
            input: arguments.input.clone(),
            warned: RefCell::default(),
        }
    }

    pub fn is_terminal(&self, channel: Channel) -> bool {
        self.output.borrow().is_terminal(channel)
    }

    pub fn has_colour(&self, channel: Channel) -> bool {
        let variable = |name| std::env::var_os(name).unwrap_or_default();
        match self.colour {
            ColorChoice::Auto => {
                self.is_terminal(channel) && variable("NO_COLOR").is_empty() && variable("TERM") != "dumb"
            }
            choice => choice == ColorChoice::Always,
        }
    }

    pub fn screen(&self, channel: Channel) -> Screen {
        let size = match channel {
            Channel::Answers => terminal_size::terminal_size_of(std::io::stdout()),
            Channel::Messages => terminal_size::terminal_size_of(std::io::stderr()),
        };
        let screen = Screen { colour: self.has_colour(channel), ..Screen::PLAIN };
        // Two lines are left for an answer and a prompt.
        size.map_or(screen, |(width, height)| Screen {
            columns: width.0.into(),
            lines: usize::from(height.0).saturating_sub(2),
            ..screen
        })
    }

    /// Writes text in which all that came from the user has been made visible.
    pub fn write(&self, channel: Channel, text: &str) -> Result<(), Problem> {
        self.output.borrow_mut().line(channel, text.as_bytes())
    }

    pub fn message(&self, text: &str) -> Result<(), Problem> {
        self.write(Channel::Messages, text)
    }

    /// Writes to standard output: as it is for a program, and without control characters for a terminal.
    pub fn answer(&self, text: &str) -> Result<(), Problem> {
        if !self.is_terminal(Channel::Answers) {
            return self.write(Channel::Answers, text);
        }
        let shown: String = text.chars().map(|c| if matches!(c, '\n' | '\t') { c } else { visible(c) }).collect();
        self.write(Channel::Answers, &shown)
    }

    /// Gives the `text`, if there is one, or else the `object`, as the format asks.
    pub fn answer_as(&self, text: Option<&str>, object: impl FnOnce() -> Value) -> Result<(), Problem> {
        match self.format {
            Format::Text => text.map_or(Ok(()), |text| self.answer(text)),
            Format::Json => self.answer(&object().to_string()),
        }
    }

    pub fn describe(&self, diagnostic: &Diagnostic, sources: &Sources, in_full: bool) -> Result<(), Problem> {
        match self.format {
            Format::Text if in_full => {
                self.message(&render::full(diagnostic, sources, self.has_colour(Channel::Messages)))
            }
            _ => self.message(&render::brief(diagnostic, sources)),
        }
    }

    pub fn report(&self, diagnostics: &Diagnostics, sources: &Sources) -> Result<(), Problem> {
        for diagnostic in &diagnostics.shown {
            self.describe(diagnostic, sources, true)?;
            self.answer_as(None, || json::diagnostic(diagnostic, sources, None))?;
        }
        if let Some(rest) = render::rest(diagnostics) {
            self.message(&rest)?;
            self.answer_as(None, || json!({ "omitted": diagnostics.omitted }))?;
        }
        Ok(())
    }

    pub fn settle(&self) -> Result<(), Problem> {
        self.output.borrow_mut().settle()
    }
}

impl Host for Console {
    fn print(&self, line: &str) -> Result<(), Problem> {
        self.answer_as(Some(line), || json!({ "print": line }))
    }

    fn input(&self, sources: &mut Sources) -> Result<(String, String), Problem> {
        let mut stream = match (&self.input, self.stdin.get()) {
            (Some(path), _) => Stream::open(path)?,
            (None, Stdin::Holds(other)) => return Err(problem::no_input(None, other)),
            (None, _) => {
                self.stdin.set(Stdin::Input);
                if std::io::IsTerminal::is_terminal(&std::io::stdin()) {
                    self.message("The script reads its input from the keyboard; Ctrl-D ends it.")?;
                }
                Stream::standard_input()
            }
        };
        self.settle()?;
        let text = stream.read_all(MOST_INPUT, sources)?;
        self.settle().map(|()| (stream.name, text))
    }

    fn show(&self, state: &State) -> Result<(), Problem> {
        match self.format {
            Format::Text => self.write(Channel::Answers, &draw::text(state, self.screen(Channel::Answers))),
            Format::Json => self.answer(&json!({ "show": draw::text(state, Screen::PLAIN) }).to_string()),
        }
    }

    fn warn(&self, warning: Diagnostics, sources: &Sources) -> Result<(), Problem> {
        let is_new = self.warned.borrow_mut().insert(warning.shown.first().and_then(Diagnostic::span));
        if is_new { self.report(&warning, sources) } else { Ok(()) }
    }

    fn trace(&self, place: &str, action: &str, after: &State) -> Result<(), Problem> {
        self.message(&visible_line(&format!("{place:<16} {action:<7} {}", after.describe_pose())))
    }

    fn pulse(&self, work: u64, steps: u64, at: Span) -> Result<(), Problem> {
        if interrupt::pressed() {
            return Err(eval::problem::interrupted(at));
        }
        self.output.borrow_mut().beat(|| format!("{} steps, {} units of work", grouped(steps), grouped(work)))
    }
}
