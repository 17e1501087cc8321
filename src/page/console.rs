//! The REPL in the playground. It continues from the end of a recording, and extends its timeline.

use super::host::Transcript;
use super::job::MAX_MEMORY;
use super::problem;
use super::recorder::WorkLimits;
use super::recording::Recording;
use crate::repl::{self, Frontend, Repl};
use crate::report::diagnostic::Fallible;
use crate::report::source::{FileId, Source, normalise};
use crate::report::text::describe_bytes;
use crate::session::Session;
use crate::syntax::is_unfinished;
use crate::{draw, route, value};
use serde_json::{Value, json};
use std::cell::RefCell;

/// The REPL's front end in a browser. Saved files become downloads, and the page's picture shows
/// the map.
struct Browser<'b> {
    session: &'b mut Session,
    transcript: &'b RefCell<Transcript>,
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

    fn show_walk(&self, answer: &str, _: bool) -> Fallible {
        self.session.host.print(answer)
    }

    fn load(&mut self, file: &str) -> Fallible<FileId> {
        Err(problem::no_files(None, file))
    }

    fn save(&self, file: &str, script: &str, _: bool) -> Fallible {
        self.transcript.borrow_mut().download(file, script);
        Ok(())
    }

    fn draw(&self, file: &str) -> Fallible {
        let picture = draw::svg(&self.session.evaluator.scene(), MAX_MEMORY);
        let picture = picture
            .ok_or_else(|| value::problem::too_much_memory(None, describe_bytes(MAX_MEMORY)))?;
        self.save(file, &picture, true)
    }

    fn quit(&mut self) {
        _ = self.message("The console cannot be closed. Press Run to start again.");
    }
}

impl Recording {
    /// Runs an entry. Returns the summary of the extended recording, or `"unfinished"` if the entry
    /// needs more lines.
    pub fn enter(&mut self, entry: &str) -> Option<Value> {
        let text = entry.trim();
        if !text.starts_with(':') && !self.session.is_route(text) && is_unfinished(text) {
            return Some("unfinished".into());
        }
        if !self.is_complete {
            *self = Recording::with_limits(
                self.job.clone(),
                WorkLimits::UNLIMITED,
                self.listener.clone(),
            )?;
        }
        let host = self.host.clone();
        host.page.transcript.borrow_mut().is_muted = false;
        if let Some(limit) = self.limit.take() {
            let mut transcript = host.page.transcript.borrow_mut();
            transcript.remark(
                "The console records every fact of a walk, so it continues from where a limit \
             ended the run:",
            );
            transcript.report(&limit.into(), self.session.sources());
        }
        self.run_entry(entry);
        let mut transcript = host.page.transcript.borrow_mut();
        transcript.finish();
        transcript.is_muted = true;
        Some(self.summary())
    }

    pub fn run_entry(&mut self, entry: &str) {
        let (entry, entries) = (normalise(entry), self.journal.len());
        if route::is_blank(&entry, self.session.evaluator.command_set()) {
            return;
        }
        let file = self.session.add_source(Source::line(repl::NAME, 1, &entry));
        self.session.evaluator.set_trace(true);
        let transcript = &self.host.page.transcript;
        let mut repl = Repl {
            frontend: &mut Browser {
                session: &mut self.session,
                transcript,
            },
            journal: &mut self.journal,
        };
        if let Err(errors) = repl.enter(file) {
            transcript.borrow_mut().finish();
            transcript
                .borrow_mut()
                .report(&errors, self.session.sources());
        }
        if self.journal.len() > entries {
            self.close_chapter(None);
        } else {
            // Discard the moments of an entry that failed or was undone.
            self.host.timeline.take();
            self.host.full_after.take();
            self.chapters
                .retain(|chapter| chapter.journal_len <= self.journal.len());
            self.cached_layout = None;
        }
    }

    /// The completions of the word `before` the cursor, and how many UTF-16 units of it have been
    /// typed.
    pub fn complete(&self, before: &str, after: &str) -> Value {
        let names = repl::names_so_far(&self.session.evaluator.program().names);
        let (above, typed) = before.split_at(before.rfind('\n').map_or(0, |end| end + 1));
        let (start, words) = repl::complete(&names, above, typed, after);
        json!({ "typed": typed[start..].encode_utf16().count(), "words": words })
    }
}
