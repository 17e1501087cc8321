//! The REPL: each entry goes on with one walk, and either happens whole or not at all.

mod assistant;
mod commands;
mod editor;
mod help;
mod reader;

use super::app::App;
use super::console::Stdin;
use super::output::Channel;
use super::signals::INTERRUPT;
use super::status::{Outcome, Status};
use super::{json, problem};
use crate::check::Purpose;
use crate::draw::{self, Screen};
use crate::eval::{Evaluator, Options};
use crate::report::diagnostic::{Diagnostics, Fallible};
use crate::report::source::{FileId, Source, Span};
use crate::route;
use crate::session::Session;
use crate::session::entry::with_value;
use crate::session::journal::{Entry, Journal};
use crate::walker::Pose;
use reader::{Read, Reader};

/// The map after a move leaves room for what came before it.
const MOST_MAP_LINES: usize = 22;
/// Of a longer answer, a terminal is shown only the end.
const MOST_ANSWER_BYTES: usize = 2000;

type Done = Result<(), Diagnostics>;

struct Repl<'r, 'a> {
    app: &'r mut App<'a>,
    journal: Journal,
    is_interactive: bool,
    wants_to_quit: bool,
    /// Whether the last entry is in the journal, and how many lines it printed.
    last_entry: (bool, usize),
}

/// What tells whether an entry moved the walker.
#[derive(Clone, Copy, PartialEq)]
struct Whereabouts {
    pose: Pose,
    start: Pose,
    steps: u64,
    has_ended: bool,
    reached: usize,
}

/// Runs the REPL until it is left, after the definitions of `first`.
pub(super) fn run(app: &mut App, first: Option<Source>) -> Outcome {
    app.console.stdin.set(Stdin::Holds("what is typed"));
    *app = App::new(
        app.arguments,
        &app.console,
        Options {
            open_ended: true,
            ..app.arguments.options()
        },
    )?;
    let mut opening = app.enter_world()?;
    if let Some(source) = first {
        opening = format!("{opening}\n{}", source.text());
        let file = app.session.add_source(source);
        let unit = app.session.compile(file, Purpose::Part)?;
        app.session.load_world_file(&unit)?;
    }
    app.check_overrides()?;
    // A saved script must come to the same values without the options, and later entries are the
    // user's own.
    for (name, value) in &app.arguments.overrides {
        opening = with_value(&opening, name, &value.code());
    }
    app.session.overrides.clear();
    app.session.evaluator.restart()?;

    let mut reader = Reader::new(&app.console);
    let is_interactive = reader.is_interactive;
    let _catcher = is_interactive.then(|| INTERRUPT.catch());
    if is_interactive {
        let version = env!("CARGO_PKG_VERSION");
        app.console.message(&format!(
            "Walk {version}. Type a route such as 3R2, or :help. Ctrl-D leaves."
        ))?;
    }
    let mut repl = Repl {
        app,
        journal: Journal::new(opening),
        is_interactive,
        wants_to_quit: false,
        last_entry: (false, 0),
    };
    while !repl.wants_to_quit {
        repl.app.console.settle()?;
        let Some(read) = reader.next(&mut repl.app.session)? else {
            break;
        };
        repl.app.console.settle()?;
        let _catcher = is_interactive.then(|| INTERRUPT.catch());
        if let Err(errors) = read
            .map_err(Diagnostics::from)
            .and_then(|read| repl.take(read))
        {
            if errors
                .shown
                .iter()
                .any(|error| error.code == problem::CLOSED)
            {
                return Err(errors.into());
            }
            repl.app
                .console
                .report(&errors, repl.app.session.sources())?;
        }
        if INTERRUPT.has_come() {
            if !is_interactive {
                return Ok(Status::Interrupted);
            }
            reader.drop_pasted();
        }
    }
    repl.app.write_asked_svg()?;
    Ok(if reader.was_cut_off {
        Status::Failure
    } else {
        Status::Success
    })
}

impl Repl<'_, '_> {
    fn evaluator(&self) -> &Evaluator {
        &self.app.session.evaluator
    }

    fn whereabouts(&self) -> Whereabouts {
        let scene = self.evaluator().own_scene();
        let walk = scene.walk;
        Whereabouts {
            pose: walk.pose,
            start: walk.start,
            steps: walk.steps(),
            has_ended: walk.has_ended(),
            reached: scene.spread,
        }
    }

    fn take(
        &mut self,
        Read {
            file,
            replaces_last,
        }: Read,
    ) -> Done {
        if route::is_blank(
            &self.app.session.entry_text(file),
            self.evaluator().dialect(),
        ) {
            return Ok(());
        }
        // The longer entry runs in place of its first part, and does not print again what that did.
        let (was_kept, printed) = if replaces_last {
            self.last_entry
        } else {
            (false, 0)
        };
        if was_kept {
            self.journal.undo(&mut self.app.session.evaluator);
        }
        self.app.console.count_prints_anew(printed);
        let entries = self.journal.len();
        let done = self.enter(file);
        self.last_entry = (
            self.journal.len() > entries,
            self.app.console.count_prints_anew(0),
        );
        done
    }

    fn enter(&mut self, file: FileId) -> Done {
        let text = self.app.session.entry_text(file);
        let is_route = self.app.session.is_route(&text);
        if is_route && self.whereabouts().has_ended {
            Ok(self.say_how_to_go_on()?)
        } else if is_route {
            self.attempt(file, true, |session| Ok(Some(session.enter_route(file)?)))
        } else if text.starts_with(':') || self.lacks_its_colon(&text) {
            self.command(file)
        } else {
            self.attempt(file, false, |session| session.enter_code(file))
        }
    }

    /// Runs `work` and shows what came of it. If either fails, all is put back.
    fn attempt(
        &mut self,
        file: FileId,
        is_route: bool,
        work: impl FnOnce(&mut Session) -> Result<Option<Entry>, Diagnostics>,
    ) -> Done {
        let snapshot = Journal::begin(&mut self.app.session.evaluator);
        let (epoch, before) = (self.evaluator().epoch(), self.whereabouts());
        let entry = work(&mut self.app.session).and_then(|entry| {
            let (now, is_fresh) = (self.whereabouts(), epoch != self.evaluator().epoch());
            let has_moved = if is_fresh {
                now.pose != now.start || now.steps > 0 || now.has_ended || now.reached > 0
            } else {
                is_route || before != now
            };
            if has_moved {
                self.show_walk(self.app.arguments.animate)?;
            } else if is_fresh {
                self.show_map()?;
            } else if entry.as_ref().is_some_and(|entry| entry.moves) {
                self.show_why_nothing_moved()?;
            }
            Ok(entry)
        });
        let whole = Span::new(file, 0..self.app.session.sources().get(file).text().len());
        self.journal
            .conclude(&mut self.app.session.evaluator, snapshot, entry, whole)
    }

    fn show_why_nothing_moved(&self) -> Fallible {
        if !self.evaluator().scene().others.is_empty() {
            self.show_map()
        } else if self.whereabouts().has_ended {
            self.say_how_to_go_on()
        } else {
            Ok(())
        }
    }

    fn show_map(&self) -> Fallible {
        let screen = self.app.console.screen(Channel::Messages);
        let screen = Screen {
            lines: screen.lines.min(MOST_MAP_LINES),
            ..screen
        };
        self.app
            .console
            .message(&draw::text(&self.evaluator().scene(), screen))
    }

    fn show_walk(&mut self, animates: bool) -> Fallible {
        let answer = self.app.session.glance_at_answer()?;
        if animates {
            self.app.animate()?;
        }
        self.show_map()?;
        let cut = answer.len().saturating_sub(if self.is_interactive {
            MOST_ANSWER_BYTES
        } else {
            usize::MAX
        });
        let shown = format!(
            "{}{}",
            if cut > 0 { "…" } else { "" },
            &answer[answer.ceil_char_boundary(cut)..]
        );
        self.app.console.answer_as(Some(&shown), || {
            json::walk(&self.evaluator().own_scene(), None, Some(&answer))
        })?;
        if self.whereabouts().has_ended {
            self.say_how_to_go_on()
        } else {
            Ok(())
        }
    }

    fn say_how_to_go_on(&self) -> Fallible {
        let why = if self.evaluator().own_scene().walk.fall.is_some() {
            "The walker fell"
        } else {
            "The walk has stopped"
        };
        self.app.console.message(&format!(
            "{why}. To go on, :undo takes the last move back, and :reset starts afresh."
        ))
    }
}
