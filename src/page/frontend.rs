//! The REPL's front end in a browser.

use super::job::MAX_MEMORY;
use super::problem;
use super::saving::InterruptedScript;
use super::transcript::Transcript;
use crate::repl::{self, Frontend, Repl};
use crate::report::diagnostic::Fallible;
use crate::report::source::{FileId, Source, normalise};
use crate::report::text::describe_bytes;
use crate::session::Session;
use crate::session::journal::Journal;
use crate::{draw, route};
use std::cell::RefCell;

/// Saved files become downloads, and the page's picture shows the map.
struct Browser<'b> {
    session: &'b mut Session,
    transcript: &'b RefCell<Transcript>,
    interrupted: Option<&'b InterruptedScript>,
}

impl Frontend for Browser<'_> {
    fn session(&self) -> &Session {
        self.session
    }

    fn session_mut(&mut self) -> &mut Session {
        self.session
    }

    fn message(&self, text: &str) -> Fallible {
        self.transcript.borrow_mut().remark(text);
        Ok(())
    }

    fn show_map(&self) -> Fallible {
        Ok(())
    }

    fn show_walk(&mut self, answer: &str, _: bool) -> Fallible {
        self.session.host.print(answer)
    }

    fn load(&mut self, file: &str) -> Fallible<FileId> {
        Err(problem::no_files(None, file))
    }

    fn save(&self, file: &str, script: &str, _: bool) -> Fallible {
        (self.interrupted).map_or(Ok(()), |it| it.check_reproducible(script))?;
        self.transcript.borrow_mut().download(file, script);
        Ok(())
    }

    fn draw(&self, file: &str) -> Fallible {
        draw::check_svg_name(file)?;
        let picture = draw::svg(&self.session.evaluator.scene(), MAX_MEMORY);
        let picture = picture
            .ok_or_else(|| draw::problem::large_picture(None, describe_bytes(MAX_MEMORY)))?;
        self.transcript.borrow_mut().download(file, &picture);
        Ok(())
    }

    fn quit(&mut self) {
        _ = self.message("The console cannot be closed. Press Run to start again.");
    }
}

/// Runs one entry in the REPL.
pub(super) fn run_entry(
    session: &mut Session,
    journal: &mut Journal,
    transcript: &RefCell<Transcript>,
    interrupted: Option<&InterruptedScript>,
    entry: &str,
) {
    let entry = normalise(entry);
    if route::is_blank(&entry, session.evaluator.command_set()) {
        return;
    }
    let file = session.add_source(Source::line(repl::NAME, 1, &entry));
    let frontend = &mut Browser {
        session,
        transcript,
        interrupted,
    };
    let errors = Repl { frontend, journal }.enter(file).err();
    (transcript.borrow_mut()).end_with(&errors.unwrap_or_default(), session.sources());
}
