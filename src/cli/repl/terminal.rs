//! The REPL's front end for a terminal or a pipe.

use crate::cli::app::App;
use crate::cli::output::Channel;
use crate::cli::{files, json, problem};
use crate::draw::{self, Framing, Screen};
use crate::repl::Frontend;
use crate::report::diagnostic::Fallible;
use crate::report::source::{FileId, printable_line};
use crate::session::Session;
use crate::session::decode::Stream;
use std::fs::File;
use std::io::{ErrorKind, Write};
use std::path::PathBuf;

/// The map after a move is limited to this height, so that earlier output stays visible.
const MAX_MAP_LINES: usize = 22;
/// A terminal shows only the end of a longer answer.
const MAX_ANSWER_BYTES: usize = 2000;

pub(super) struct Terminal<'t, 'a> {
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

    fn show_walk(&self, answer: &str, is_new: bool) -> Fallible {
        if is_new && self.app.arguments.animate {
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
        self.app.write_svg(&path)?;
        self.message(&format!(
            "Saved the picture to {}.",
            printable_line(&path.to_string_lossy())
        ))
    }

    fn quit(&mut self) {
        self.wants_to_quit = true;
    }
}
