//! The REPL: each entry goes on with one walk, and either happens whole or not at all.

mod commands;
mod editor;
mod help;
mod journal;
mod reader;

use super::app::{App, Outcome, Status};
use super::console::Stdin;
use super::interrupt::{self, Catcher};
use super::output::Channel;
use super::{json, problem};
use crate::draw::{self, Screen};
use crate::eval::{Host, Options, Purpose, Session, State};
use crate::report::diagnostic::{Diagnostics, Problem, closest};
use crate::report::source::{FileId, Source};
use crate::report::text::quote;
use crate::syntax::token::{STATEMENTS, begins_route, first_word};
use journal::{Entry, Journal};
use reader::Reader;
use std::rc::Rc;

/// The map after a move leaves room for what came before it.
const MOST_MAP_LINES: usize = 22;
/// Of a longer answer, a terminal is shown only the end.
const MOST_ANSWER_BYTES: usize = 2000;

struct Repl<'r, 'a> {
    app: &'r mut App<'a>,
    journal: Journal,
    is_interactive: bool,
    wants_to_quit: bool,
}

/// Runs the REPL until it is left, after the definitions of `first`.
pub(super) fn run(app: &mut App, first: Option<Source>) -> Outcome {
    app.console.stdin.set(Stdin::Holds("what is typed"));
    app.session = Session::new(app.console.clone(), Options { open_ended: true, ..app.arguments.options() })?;
    let mut opening = app.enter_world()?;
    if let Some(source) = first {
        opening = format!("{opening}\n{}", source.text());
        let file = app.session.sources_mut().add(source);
        let program = app.session.compile(file, Purpose::Part)?;
        app.session.load_world_file(&program)?;
    }
    app.session.restart()?;

    let mut reader = Reader::new(&app.console);
    let is_interactive = reader.is_interactive();
    let _catcher = is_interactive.then(Catcher::new);
    if is_interactive {
        let version = env!("CARGO_PKG_VERSION");
        app.console.message(&format!("Walk {version}. Type a route such as 3R2, or :help. Ctrl-D leaves."))?;
    }
    let mut repl = Repl { app, journal: Journal::new(opening), is_interactive, wants_to_quit: false };
    while !repl.wants_to_quit {
        repl.app.console.settle()?;
        let Some(entry) = reader.next(&mut repl.app.session)? else { break };
        repl.app.console.settle()?;
        let _catcher = Catcher::new();
        if let Err(errors) = entry.map_err(Diagnostics::from).and_then(|file| repl.enter(file)) {
            if errors.shown.iter().any(|error| error.code == problem::CLOSED) {
                return Err(errors.into());
            }
            repl.app.console.report(&errors, repl.app.session.sources())?;
        }
        if interrupt::pressed() {
            reader.drop_pasted();
        }
    }
    repl.app.write_asked_svg()?;
    Ok(if reader.was_cut_off() { Status::Failure } else { Status::Success })
}

/// What the walker's place and facts are told apart by.
fn whereabouts(state: &State) -> impl PartialEq + use<> {
    (state.walk.pose, state.walk.start, state.walk.steps, state.walk.has_ended())
}

impl Repl<'_, '_> {
    fn state(&self) -> &State {
        self.app.session.state()
    }

    fn text(&self, file: FileId) -> String {
        self.app.session.sources().get(file).text().trim_start().to_owned()
    }

    fn enter(&mut self, file: FileId) -> Result<(), Diagnostics> {
        let (text, state) = (self.text(file), self.state());
        let is_defined = state.names.variables.contains_key(&text) || state.names.functions.contains_key(&text);
        let is_route = !is_defined && !text.contains('\n') && state.stage.dialect.check(&text).is_ok();
        if text.is_empty() {
            Ok(())
        } else if is_route && state.walk.has_ended() {
            Ok(self.say_how_to_go_on()?)
        } else if is_route {
            self.attempt(true, |repl| {
                repl.app.session.follow(file)?;
                let is_bare = begins_route(&text) && text.chars().all(|c| c.is_ascii_alphanumeric());
                Ok(Some(Entry::change(if is_bare { text } else { format!("follow {}", quote(&text)) })))
            })
        } else if text.starts_with(':') {
            self.command(file)
        } else {
            self.attempt(false, |repl| repl.evaluate(file))
        }
    }

    /// Runs `work` and shows what came of it. If it fails, all is put back.
    fn attempt(
        &mut self,
        is_route: bool,
        work: impl FnOnce(&mut Self) -> Result<Option<Entry>, Diagnostics>,
    ) -> Result<(), Diagnostics> {
        let snapshot = self.app.session.snapshot();
        let (epoch, before) = (self.state().epoch, whereabouts(self.state()));
        match work(self) {
            Ok(Some(entry)) => self.journal.add(entry, snapshot),
            Ok(None) => {}
            Err(errors) => {
                self.app.session.restore(snapshot);
                return Err(errors);
            }
        }
        let (walk, is_fresh) = (&self.state().walk, epoch != self.state().epoch);
        let has_moved = match is_fresh {
            true => walk.pose != walk.start || walk.steps > 0 || walk.has_ended(),
            false => is_route || before != whereabouts(self.state()),
        };
        if has_moved {
            if self.app.arguments.animate {
                self.app.animate()?;
            }
            self.show_walk()?;
        } else if is_fresh {
            self.show_map()?;
        }
        Ok(())
    }

    /// An expression, or else statements.
    fn evaluate(&mut self, file: FileId) -> Result<Option<Entry>, Diagnostics> {
        let text = self.text(file);
        let word = first_word(&text);
        let may_be_statement =
            begins_route(&text) || word == "if" || word == text && closest(word, STATEMENTS.iter().copied()).is_some();
        let expression = match self.app.session.compile_expression(file) {
            Some(Err(_)) if may_be_statement => return self.run_statements(file),
            Some(compiled) => compiled?,
            None => return self.run_statements(file),
        };
        let value = self.app.session.evaluate(&expression)?;
        value.iter().try_for_each(|value| self.app.console.print(value))?;
        Ok(expression.calls.then(|| Entry::change(if value.is_some() { format!("let _ = {text}") } else { text })))
    }

    fn run_statements(&mut self, file: FileId) -> Result<Option<Entry>, Diagnostics> {
        let program = self.app.compile(file, Purpose::Part)?;
        let had_ended = self.state().walk.has_ended().then(|| whereabouts(self.state()));
        self.app.session.run(&program)?;
        if program.moves && had_ended == Some(whereabouts(self.state())) {
            self.say_how_to_go_on()?;
        }
        Ok(Some(Entry { code: self.text(file), changes: !program.only_speaks }))
    }

    fn run_code(&mut self, code: String) -> Result<Option<Entry>, Diagnostics> {
        let file = self.app.session.sources_mut().add(Source::new(reader::NAME, Rc::new(code)));
        self.run_statements(file)
    }

    fn show_map(&self) -> Result<(), Problem> {
        let screen = self.app.console.screen(Channel::Messages);
        self.app
            .console
            .message(&draw::text(self.state(), Screen { lines: screen.lines.min(MOST_MAP_LINES), ..screen }))
    }

    fn show_walk(&mut self) -> Result<(), Problem> {
        self.show_map()?;
        let answer = self.app.session.answer()?;
        let cut = answer.len().saturating_sub(if self.is_interactive { MOST_ANSWER_BYTES } else { usize::MAX });
        let shown = format!("{}{}", if cut > 0 { "…" } else { "" }, &answer[answer.ceil_char_boundary(cut)..]);
        self.app.console.answer_as(Some(&shown), || json::walk(self.state(), None, Some(&answer)))?;
        if self.state().walk.has_ended() { self.say_how_to_go_on() } else { Ok(()) }
    }

    fn say_how_to_go_on(&self) -> Result<(), Problem> {
        let why = if self.state().walk.fall.is_some() { "The walker fell" } else { "The walk has stopped" };
        self.app.console.message(&format!("{why}. To go on, :undo takes the last move back, and :reset starts afresh."))
    }
}
