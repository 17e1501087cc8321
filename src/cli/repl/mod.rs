//! Runs the REPL on the standard streams, which may be a terminal or a pipe.

mod editor;
mod raw_mode;
mod reader;

use super::app::App;
use super::console::Stdin;
use super::output::Channel;
use super::signals::INTERRUPT;
use super::status::{Outcome, Status};
use super::{files, json, problem};
use crate::check::UnitKind;
use crate::draw::{self, Framing, Screen};
use crate::eval::Options;
use crate::repl::{self, EntryResult, Frontend, Repl};
use crate::report::diagnostic::{Diagnostics, Fallible};
use crate::report::source::{FileId, Source, printable_line};
use crate::route;
use crate::session::Session;
use crate::session::decode::Stream;
use crate::session::entry::with_value;
use crate::session::journal::Journal;
use reader::{ReadEntry, Reader};
use std::fs::File;
use std::io::{ErrorKind, Write};
use std::path::PathBuf;
use std::rc::Rc;

/// The entries so far. The last one may still be continued by an `else` or a `{`.
struct EntryLog {
    journal: Journal,
    is_last_kept: bool,
    last_prints: usize,
}

/// Runs the REPL until the user exits, after loading the definitions in `first`.
pub(super) fn run(app: &mut App, first: Option<Source>) -> Outcome {
    app.console.stdin.set(Stdin::Reserved("used by the REPL"));
    *app = App::new(
        app.arguments,
        &app.console,
        Options {
            tracks_everything: true,
            ..app.arguments.options()
        },
    )?;
    let mut opening = app.enter_world()?;
    if let Some(source) = first {
        opening = format!("{opening}\n{}", source.text());
        let file = app.session.add_source(source);
        let unit = app.session.compile(file, UnitKind::WorldFile)?;
        app.session.load_world_file(&unit)?;
    }
    app.check_overrides()?;
    // Write the `--let` values into the saved script, so that it works without the options. They do
    // not apply to later entries.
    for (name, value) in &app.arguments.overrides {
        opening = with_value(&opening, name, &value.code());
    }
    app.session.overrides.clear();
    // A script cannot set its own seed, so say which one it needs.
    if let seed @ 1.. = app.arguments.seed {
        opening = format!("# Run this with `--seed {seed}`.\n{opening}");
    }
    app.session.evaluator.restart()?;

    let mut reader = Reader::new(&app.console);
    let is_interactive = reader.is_interactive;
    let _guard = is_interactive.then(|| INTERRUPT.catch());
    if is_interactive {
        let version = env!("CARGO_PKG_VERSION");
        // The line editor accepts Ctrl-D on Windows too, although the console itself does not.
        app.console.message(&format!(
            "Walk {version}. Type a route such as 3R2, or :help. Ctrl-D exits."
        ))?;
    }
    let mut terminal = Terminal {
        app,
        is_interactive,
        wants_to_quit: false,
    };
    let mut entries = EntryLog {
        journal: Journal::new(opening),
        is_last_kept: false,
        last_prints: 0,
    };
    while !terminal.wants_to_quit {
        terminal.app.console.flush()?;
        let Some(read) = reader.next(&mut terminal.app.session)? else {
            break;
        };
        terminal.app.console.flush()?;
        let _guard = is_interactive.then(|| INTERRUPT.catch());
        if let Err(errors) = read
            .map_err(Diagnostics::from)
            .and_then(|read| entries.run(read, &mut terminal))
        {
            if errors
                .shown
                .iter()
                .any(|error| error.code == problem::CLOSED)
            {
                return Err(errors.into());
            }
            terminal
                .app
                .console
                .report(&errors, terminal.app.session.sources())?;
        }
        if INTERRUPT.was_received() {
            if !is_interactive {
                return Ok(Status::Interrupted);
            }
            reader.discard_pasted_lines();
        }
    }
    if terminal.app.arguments.animate && terminal.app.arguments.svg.is_some() {
        run_again(terminal.app, entries.journal.script())?;
    }
    terminal.app.write_requested_svg()?;
    Ok(if reader.was_cut_off {
        Status::Failure
    } else {
        Status::Success
    })
}

/// Runs the whole session again in silence, without what was undone, to record its animation.
fn run_again(app: &mut App, script: String) -> Outcome<()> {
    *app = App::new(app.arguments, &app.console, app.arguments.options())?;
    app.session.overrides.clear();
    app.console.mutes_scripts.set(true);
    app.console.mutes_messages.set(true);
    let file = app
        .session
        .add_source(Source::new(repl::NAME, Rc::new(script)));
    let unit = app.session.compile(file, UnitKind::ReplEntry)?;
    Ok(app.session.run(&unit).map(drop)?)
}

impl EntryLog {
    fn run(&mut self, read: ReadEntry, terminal: &mut Terminal) -> EntryResult {
        let (session, console) = (&mut terminal.app.session, terminal.app.console.clone());
        if route::is_blank(
            &session.entry_text(read.file),
            session.evaluator.command_set(),
        ) {
            return Ok(());
        }
        // A continued entry replaces its first part, and does not repeat what that printed.
        if read.replaces_last && self.is_last_kept {
            self.journal.undo(&mut session.evaluator);
        }
        console.reset_print_count(if read.replaces_last {
            self.last_prints
        } else {
            0
        });
        // An entry's animation continues from where the last one left the walk.
        if let Some(recorder) = &console.recorder {
            (session.evaluator).probe(|probe| recorder.borrow_mut().restart(probe));
        }
        let entries = self.journal.entries().len();
        let mut repl = Repl {
            frontend: terminal,
            journal: &mut self.journal,
        };
        let done = repl.enter(read.file);
        self.is_last_kept = self.journal.entries().len() > entries;
        self.last_prints = console.reset_print_count(0);
        done
    }
}

/// The map after a move is limited to this height, so that earlier output stays visible.
const MAX_MAP_LINES: usize = 22;
/// A terminal shows only the end of a longer answer.
const MAX_ANSWER_BYTES: usize = 2000;

/// The REPL's front end for a terminal or a pipe.
struct Terminal<'t, 'a> {
    pub app: &'t mut App<'a>,
    pub is_interactive: bool,
    pub wants_to_quit: bool,
}

/// Parses a typed path: removes quotes and the backslashes that completion adds, and expands `~`.
/// Completion leaves a double quote unclosed; any other unmatched quote is part of the name.
fn path(typed: &str) -> PathBuf {
    let inside = |quote| typed.strip_prefix(quote)?.strip_suffix(quote);
    let text = inside('"')
        .or(inside('\''))
        .or(typed.strip_prefix('"'))
        .unwrap_or(typed);
    let text = rustyline::completion::unescape(text, cfg!(unix).then_some('\\'));
    match (text.strip_prefix("~/"), std::env::home_dir()) {
        (Some(rest), Some(home)) => home.join(rest),
        _ => PathBuf::from(&*text),
    }
}

impl Terminal<'_, '_> {
    fn screen(&self) -> Screen {
        let screen = self.app.console.screen(Channel::Messages);
        Screen {
            lines: screen.lines.min(MAX_MAP_LINES),
            ..screen
        }
    }
}

impl Frontend for Terminal<'_, '_> {
    fn session(&self) -> &Session {
        &self.app.session
    }

    fn session_mut(&mut self) -> &mut Session {
        &mut self.app.session
    }

    fn message(&self, text: &str) -> Fallible {
        self.app.console.message(text)
    }

    fn show_map(&self) -> Fallible {
        let (scene, screen) = (self.session().evaluator.scene(), self.screen());
        self.message(&draw::text(&scene, screen))
    }

    fn show_walk(&mut self, answer: &str, is_new: bool) -> Fallible {
        if is_new && self.app.arguments.animates_terminal() {
            self.app.animate(|_, _| Framing::AROUND_WALKER)?;
        }
        self.message(
            &Framing::AROUND_WALKER.draw(&self.session().evaluator.scene(), self.screen()),
        )?;
        let shown = match answer.len().checked_sub(MAX_ANSWER_BYTES) {
            Some(cut @ 1..) if self.is_interactive => {
                format!("…{}", &answer[answer.ceil_char_boundary(cut)..])
            }
            _ => answer.to_owned(),
        };
        self.app.console.answer_as(Some(&shown), || {
            json::walk(
                &self.session().evaluator.current_walk_scene(),
                None,
                Some(answer),
            )
        })
    }

    fn load(&mut self, file: &str) -> Fallible<FileId> {
        self.app.read_script(Stream::open(&path(file))?)
    }

    fn save(&self, file: &str, script: &str, replaces: bool) -> Fallible {
        let path = path(file);
        if let Some(stream) = files::standard_stream(&path) {
            return self.app.console.deliver(stream, script);
        }
        let written = if replaces {
            files::replace(&path, script.as_bytes())
        } else {
            File::create_new(&path).and_then(|mut file| file.write_all(script.as_bytes()))
        };
        let name = path.to_string_lossy();
        written.map_err(|error| match error.kind() {
            ErrorKind::AlreadyExists => {
                problem::file_exists(None, &name, format_args!("`:save! {file}` overwrites it"))
            }
            _ => problem::write_error(&name, &error),
        })?;
        self.message(&format!("Saved {}.", printable_line(&name)))
    }

    fn draw(&self, file: &str) -> Fallible {
        let path = path(file);
        self.app.write_svg(&path, &self.app.still_svg()?)?;
        self.message(&format!(
            "Saved the picture to {}.",
            printable_line(&path.to_string_lossy())
        ))
    }

    fn quit(&mut self) {
        self.wants_to_quit = true;
    }
}
