//! Runs the REPL on the standard streams.

mod editor;
mod helper;
mod raw_mode;
mod reader;
mod terminal;

use super::app::App;
use super::console::Stdin;
use super::problem;
use super::signals::INTERRUPT;
use super::status::{Outcome, Status};
use crate::check::UnitKind;
use crate::eval::Options;
use crate::repl::{EntryResult, Repl};
use crate::report::diagnostic::Diagnostics;
use crate::report::source::Source;
use crate::route;
use crate::session::entry::with_value;
use crate::session::journal::Journal;
use reader::{ReadEntry, Reader};
use terminal::Terminal;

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
            reader.drop_pasted();
        }
    }
    terminal.app.write_requested_svg()?;
    Ok(if reader.was_cut_off {
        Status::Failure
    } else {
        Status::Success
    })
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
        let entries = self.journal.len();
        let mut repl = Repl {
            frontend: terminal,
            journal: &mut self.journal,
        };
        let done = repl.enter(read.file);
        self.is_last_kept = self.journal.len() > entries;
        self.last_prints = console.reset_print_count(0);
        done
    }
}
