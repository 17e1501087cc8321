//! The `Host` for the command line. It decides what is written where and in which format, and where
//! `input` comes from.

use super::arguments::{Arguments, Format};
use super::examples::Example;
use super::output::{Channel, Output};
use super::{files, json, problem, signals};
use crate::check::fields::CellProperty;
use crate::draw::{self, Screen};
use crate::eval::{self, Action, Host, Probe, Progress};
use crate::report::diagnostic::{
    Diagnostic, Diagnostics, Fallible, ReportedWarnings, with_separators,
};
use crate::report::render;
use crate::report::source::{MAX_INPUT_BYTES, Sources, Span, printable_line, printable_lines};
use crate::report::text::quote;
use crate::session::decode::Stream;
use crate::timeline::AnimationRecorder;
use crate::walker::Scene;
use serde_json::{Value, json};
use std::cell::{Cell, RefCell};
use std::io::IsTerminal;
use std::path::PathBuf;

/// What standard input is used for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stdin {
    Unread,
    Input,
    /// Something else, which the string describes.
    Reserved(&'static str),
}

pub(super) struct Console {
    pub output: RefCell<Output>,
    pub format: Format,
    pub stdin: Cell<Stdin>,
    /// The example being run, whose sample replaces standard input.
    pub example: Cell<Option<&'static Example>>,
    input: Option<PathBuf>,
    warned: RefCell<ReportedWarnings>,
    /// How many warnings have been reported.
    pub warnings: Cell<usize>,
    /// How many lines have been printed. The first `muted_prints` of them are not shown.
    prints: Cell<usize>,
    muted_prints: Cell<usize>,
    /// Whether `print` and `show` do nothing.
    pub mutes_scripts: Cell<bool>,
    /// Whether warnings and the trace are left out.
    pub mutes_messages: Cell<bool>,
    lists_actions: bool,
    pub recorder: Option<RefCell<AnimationRecorder>>,
}

impl Console {
    pub fn new(arguments: &Arguments) -> Console {
        let picture = arguments.svg.as_deref().and_then(files::stream_of_picture);
        Console {
            output: RefCell::new(Output::new(
                arguments.color,
                picture == Some(Channel::Answers),
            )),
            format: arguments.format,
            stdin: Cell::new(Stdin::Unread),
            example: Cell::new(None),
            warnings: Cell::new(0),
            prints: Cell::new(0),
            muted_prints: Cell::new(0),
            mutes_scripts: Cell::new(false),
            mutes_messages: Cell::new(false),
            lists_actions: arguments.trace,
            recorder: (arguments.records_animation())
                .then(|| AnimationRecorder::new(arguments.options().max_memory).into()),
            input: arguments.input.clone(),
            warned: RefCell::default(),
        }
    }

    pub fn standard_input(&self) -> Stream {
        self.example
            .get()
            .map_or_else(Stream::standard_input, Example::sample_stream)
    }

    pub fn has_keyboard_input(&self) -> bool {
        self.example.get().is_none() && std::io::stdin().is_terminal()
    }

    pub fn is_terminal(&self, channel: Channel) -> bool {
        self.output.borrow().is_terminal(channel)
    }

    pub fn has_colour(&self, channel: Channel) -> bool {
        self.output.borrow().has_colour(channel)
    }

    pub fn screen(&self, channel: Channel) -> Screen {
        let screen = Screen {
            colour: self.has_colour(channel),
            ..Screen::PLAIN
        };
        // Leave two lines for an answer and a prompt.
        let size = self.output.borrow().destination(channel).size();
        size.map_or(screen, |(columns, lines)| Screen {
            columns,
            lines: lines.saturating_sub(2),
            ..screen
        })
    }

    /// Writes a line. Any user-supplied text in it must already be printable.
    pub fn write(&self, channel: Channel, text: &str) -> Fallible {
        self.output.borrow_mut().line(channel, text.as_bytes())
    }

    pub fn deliver(&self, channel: Channel, content: &str) -> Fallible {
        self.output.borrow_mut().deliver(channel, content)
    }

    pub fn message(&self, text: &str) -> Fallible {
        self.write(Channel::Messages, text)
    }

    /// Writes an answer to standard output: verbatim for a program, and without control characters
    /// for a terminal.
    pub fn answer(&self, text: &str) -> Fallible {
        if !self.is_terminal(Channel::Answers) {
            return self.write(Channel::Answers, text);
        }
        self.write(Channel::Answers, &printable_lines(text))
    }

    /// Writes `text` in the text format, if there is any, or `object` in the JSON format.
    pub fn answer_as(&self, text: Option<&str>, object: impl FnOnce() -> Value) -> Fallible {
        match self.format {
            Format::Text => text.map_or(Ok(()), |text| self.answer(text)),
            Format::Json => self.answer(&object().to_string()),
        }
    }

    /// Writes one diagnostic to standard error, either in full or as a single line.
    pub fn describe(&self, diagnostic: &Diagnostic, sources: &Sources, in_full: bool) -> Fallible {
        match self.format {
            Format::Text if in_full => self.message(&render::full(
                diagnostic,
                sources,
                self.has_colour(Channel::Messages),
            )),
            _ => self.message(&render::brief(diagnostic, sources)),
        }
    }

    pub fn report(&self, diagnostics: &Diagnostics, sources: &Sources) -> Fallible {
        for diagnostic in &diagnostics.shown {
            self.describe(diagnostic, sources, true)?;
            self.answer_as(None, || json::diagnostic(diagnostic, sources, None))?;
        }
        if let Some(rest) = render::omitted_summary(diagnostics) {
            self.message(&rest)?;
            self.answer_as(None, || json!({ "omitted": diagnostics.omitted }))?;
        }
        Ok(())
    }

    /// Returns the number of lines printed so far, and restarts the count. The next `muted` lines
    /// are not shown.
    pub fn reset_print_count(&self, muted: usize) -> usize {
        self.muted_prints.set(muted);
        self.prints.take()
    }

    pub fn forget_warnings(&self) {
        self.warned.take();
        self.warnings.take();
    }

    /// Call this often. On a terminal, it shows the progress of long work.
    pub fn show_progress(&self, progress: impl FnOnce() -> String) -> Fallible {
        self.output.borrow_mut().tick(progress)
    }

    pub fn flush(&self) -> Fallible {
        self.output.borrow_mut().flush_and_reset()
    }
}

/// Describes the cells that an action changed, or else the pose after it.
fn describe_outcome(after: &Probe) -> String {
    let scene = after.scene();
    let (map, described) = (scene.map, |cell| scene.map.describe(cell, quote));
    match after.action {
        Action::Change(cell, CellProperty::Label) => described(cell),
        Action::Change(cell, CellProperty::Wall) => {
            format!("{} is {}", described(cell), map.is_wall(cell))
        }
        Action::Change(cell, _) => format!("{} is {}", described(cell), map.mark(cell)),
        Action::Swap(a, b) => format!("{} and {}", described(a), described(b)),
        _ => draw::describe_pose(&scene),
    }
}

impl Host for Console {
    fn print(&self, line: &str) -> Fallible {
        self.prints.set(self.prints.get() + 1);
        if self.mutes_scripts.get() || self.prints.get() <= self.muted_prints.get() {
            return Ok(());
        }
        self.answer_as(Some(line), || json!({ "print": line }))
    }

    fn input(&self, sources: &mut Sources) -> Fallible<(String, String)> {
        let mut stream = match (&self.input, self.stdin.get()) {
            (Some(path), _) => Stream::open(path)?,
            (None, Stdin::Reserved(other)) => return Err(problem::no_input(None, other)),
            (None, _) => {
                self.stdin.set(Stdin::Input);
                if self.has_keyboard_input() {
                    let key = if cfg!(windows) {
                        "Ctrl-Z, then Enter,"
                    } else {
                        "Ctrl-D"
                    };
                    self.message(&format!(
                        "The script is reading its input from the keyboard; press {key} to end it."
                    ))?;
                }
                self.standard_input()
            }
        };
        self.flush()?;
        let text = stream.read_all(MAX_INPUT_BYTES, sources)?;
        self.flush().map(|()| (stream.name, text))
    }

    fn show(&self, scene: &Scene) -> Fallible {
        match self.format {
            _ if self.mutes_scripts.get() => Ok(()),
            Format::Text => self.write(
                Channel::Answers,
                &draw::text(scene, self.screen(Channel::Answers)),
            ),
            Format::Json => {
                self.answer(&json!({ "show": draw::text(scene, Screen::PLAIN) }).to_string())
            }
        }
    }

    fn warn(&self, warnings: Diagnostics, sources: &Sources) -> Fallible {
        if self.mutes_messages.get() {
            return Ok(());
        }
        let warnings = self.warned.borrow_mut().only_new(warnings);
        self.warnings.set(self.warnings.get() + warnings.len());
        self.report(&warnings, sources)
    }

    fn trace(&self, after: &mut Probe) -> Fallible {
        if let Some(recorder) = &self.recorder {
            recorder.borrow_mut().record(after);
        }
        if !self.lists_actions || self.mutes_messages.get() || !after.action.is_listed() {
            return Ok(());
        }
        // Stop if nobody is reading either stream, as after `2>&1 | head`.
        if self.output.borrow().has_lost_messages && files::is_output_closed() {
            return Err(problem::write_error(
                "<stdout>",
                &std::io::ErrorKind::BrokenPipe.into(),
            ));
        }
        let (place, action) = (after.sources().locate(after.cause.at), after.action.name());
        let outcome = describe_outcome(after);
        self.message(&printable_line(&format!(
            "{place:<16} {action:<7} {outcome}"
        )))
    }

    fn poll(&self, progress: Progress, at: Span) -> Fallible {
        if signals::INTERRUPT.was_received() {
            return Err(eval::problem::interrupted(at));
        }
        self.show_progress(|| match progress.states {
            Some(states) => format!(
                "{} states found, {} units of work",
                with_separators(states as u64),
                with_separators(progress.work)
            ),
            None => format!(
                "{} steps, {} units of work",
                with_separators(progress.steps),
                with_separators(progress.work)
            ),
        })
    }
}
