//! Gathers lines, typed or piped, into whole entries.

use super::editor::{Editor, Typed};
use crate::cli::console::Console;
use crate::cli::decode::Stream;
use crate::cli::lines::Lines;
use crate::cli::output::Channel;
use crate::cli::problem;
use crate::eval::{Session, describe_bytes};
use crate::report::diagnostic::Problem;
use crate::report::source::{FileId, MOST_SCRIPT, Source, tidy};
use crate::syntax::parse_script;
use crate::syntax::token::first_word;
use std::collections::VecDeque;
use std::io::IsTerminal;

pub(super) const NAME: &str = "<repl>";

enum Feed {
    Keyboard(Box<Editor>),
    Pipe(Box<Lines>),
}

pub(super) struct Reader {
    feed: Feed,
    pasted: VecDeque<String>,
    /// The lines of an entry that is not finished.
    open: String,
    /// Lines so far, and before the open entry.
    count: usize,
    before_open: usize,
    cut_off: bool,
}

impl Reader {
    pub fn new(console: &Console) -> Reader {
        let editor =
            std::io::stdin().is_terminal().then(|| Editor::new(console.has_colour(Channel::Messages))).flatten();
        let feed = match editor {
            Some(editor) => Feed::Keyboard(Box::new(editor)),
            None => Feed::Pipe(Box::new(Lines::new(Stream::standard_input()))),
        };
        Reader { feed, pasted: VecDeque::new(), open: String::new(), count: 0, before_open: 0, cut_off: false }
    }

    pub fn is_interactive(&self) -> bool {
        matches!(self.feed, Feed::Keyboard(_))
    }

    /// Whether the input ended inside an entry.
    pub fn was_cut_off(&self) -> bool {
        self.cut_off
    }

    pub fn drop_pasted(&mut self) {
        self.pasted.clear();
    }

    /// The next entry, or why a line is none. Nothing at the end of the input.
    pub fn next(&mut self, session: &mut Session) -> Result<Option<Result<FileId, Problem>>, Problem> {
        while !self.cut_off {
            match self.line(session)? {
                None if self.open.is_empty() => break,
                // Its error says what is missing.
                None => self.cut_off = true,
                Some(Ok(line)) => {
                    if self.open.is_empty() {
                        self.before_open = self.count;
                    }
                    self.count += 1;
                    let was_open = !self.open.is_empty();
                    self.open.extend([&line, "\n"]);
                    if self.open.len() > MOST_SCRIPT {
                        return Err(problem::too_large(None, NAME, describe_bytes(MOST_SCRIPT)));
                    }
                    // Only a line that closes something can finish an entry.
                    if was_open && !line.contains(['}', ']', ')', '"']) || self.goes_on(session) {
                        continue;
                    }
                }
                Some(Err(problem)) => {
                    self.count += 1;
                    self.open.clear();
                    return Ok(Some(Err(problem)));
                }
            }
            let entry = tidy(&std::mem::take(&mut self.open));
            if let Feed::Keyboard(editor) = &mut self.feed {
                editor.remember(&entry);
            }
            return Ok(Some(Ok(session.sources_mut().add(Source::line(NAME, self.before_open + 1, &entry)))));
        }
        Ok(None)
    }

    fn goes_on(&self, session: &Session) -> bool {
        let text = self.open.trim();
        let next = self.pasted.front().map_or("", |line| line.trim_start());
        let is_whole =
            text.starts_with(':') || !text.contains('\n') && session.state().stage.dialect.check(text).is_ok();
        !is_whole
            && (first_word(next) == "else" || next.starts_with('{') || parse_script(text, FileId::default()).unfinished)
    }

    fn line(&mut self, session: &mut Session) -> Result<Option<Result<String, Problem>>, Problem> {
        loop {
            if let Some(line) = self.pasted.pop_front() {
                return Ok(Some(Ok(line)));
            }
            match &mut self.feed {
                Feed::Keyboard(editor) => match editor.read(session.state(), !self.open.is_empty())? {
                    Typed::Text(text) => self.pasted.extend(tidy(&text).split('\n').map(str::to_owned)),
                    Typed::Cancel => self.open.clear(),
                    Typed::End => return Ok(None),
                },
                Feed::Pipe(lines) => {
                    if let Some(line) = lines.buffered() {
                        return Ok(Some(line.text(session).map(str::to_owned)));
                    }
                    if !lines.read_more()? {
                        return Ok(None);
                    }
                }
            }
        }
    }
}
