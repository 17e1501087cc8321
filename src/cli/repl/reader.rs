//! Groups lines, typed or piped, into complete REPL entries.

use super::editor::{Editor, PromptHelper, ReadResult};
use crate::cli::console::Console;
use crate::cli::line_mode::Lines;
use crate::cli::output::{self, Channel, write_control};
use crate::repl::NAME;
use crate::report::diagnostic::Fallible;
use crate::report::source::{FileId, MAX_SCRIPT_BYTES, Source, normalise};
use crate::report::text::describe_bytes;
use crate::session::decode::Stream;
use crate::session::{self, Session};
use crate::syntax::is_unfinished;
use crate::syntax::token::{TRIPLE_QUOTE, TokenKind, scan_tokens};
use std::collections::VecDeque;
use std::io::IsTerminal;

/// A longer entry is parsed only when its brackets are closed, rather than after each line.
const MAX_REPARSED_BYTES: usize = 2000;

enum LineSource {
    Keyboard(Box<Editor>),
    /// A pipe, or a terminal that does not support line editing.
    Stream(Box<Lines>),
}

pub(super) struct ReadEntry {
    pub file: FileId,
    /// Whether this includes the previous entry, which turned out to continue with `else` or `{`.
    pub replaces_last: bool,
}

/// The lines of an entry so far.
#[derive(Default)]
struct Draft {
    text: String,
    first_line: usize,
    /// The number of open brackets in the first `scanned` bytes.
    depth: isize,
    scanned: usize,
    in_multiline_string: bool,
    replaces_last: bool,
}

pub(super) struct Reader {
    source: LineSource,
    pub is_interactive: bool,
    /// Whether the input ended inside an entry.
    pub was_cut_off: bool,
    /// Lines that have been read but not processed yet.
    waiting: VecDeque<Fallible<String>>,
    open: Draft,
    last: Draft,
    lines: usize,
}

fn is_blank(line: &str) -> bool {
    line.trim_start().is_empty() || line.trim_start().starts_with('#')
}

impl Draft {
    fn add(&mut self, line: &str) {
        self.text.extend([line, "\n"]);
        if self.in_multiline_string && !line.contains(TRIPLE_QUOTE) {
            return;
        }
        let start = std::mem::replace(&mut self.scanned, self.text.len());
        for (offset, kind, piece) in scan_tokens(&self.text[start..]) {
            self.depth +=
                isize::from(kind == TokenKind::Opener) - isize::from(kind == TokenKind::Closer);
            self.in_multiline_string = kind == TokenKind::MultilineStr && piece.ends_with('\n');
            if self.in_multiline_string {
                self.scanned = start + offset;
            }
        }
    }
}

impl Reader {
    pub fn new(console: &Console) -> Reader {
        let is_interactive = std::io::stdin().is_terminal();
        let editor = (is_interactive && !output::is_dumb())
            .then(|| Editor::new(console.has_colour(Channel::Messages)));
        let source = match editor.flatten() {
            Some(editor) => LineSource::Keyboard(Box::new(editor)),
            None => LineSource::Stream(Box::new(Lines::new(Stream::standard_input()))),
        };
        Reader {
            source,
            is_interactive,
            was_cut_off: false,
            waiting: VecDeque::new(),
            open: Draft::default(),
            last: Draft::default(),
            lines: 0,
        }
    }

    pub fn discard_pasted_lines(&mut self) {
        self.waiting.clear();
    }

    /// The next entry, or the error for an unreadable line. Returns `None` at the end of the input.
    pub fn next(&mut self, session: &mut Session) -> Fallible<Option<Fallible<ReadEntry>>> {
        while !self.was_cut_off {
            let line = self.line(session)?;
            self.lines += 1;
            match line {
                None if self.open.text.is_empty() => break,
                // Run the incomplete entry anyway, so that its error says what is missing.
                None => self.was_cut_off = true,
                Some(Ok(line)) => {
                    self.add(&line, session)?;
                    if self.is_incomplete(session) {
                        continue;
                    }
                }
                Some(Err(problem)) => {
                    self.open = Draft::default();
                    self.last = Draft::default();
                    return Ok(Some(Err(problem)));
                }
            }
            return Ok(Some(Ok(self.finish(session))));
        }
        Ok(None)
    }

    fn add(&mut self, line: &str, session: &Session) -> Fallible {
        if self.open.text.is_empty() {
            self.open.first_line = self.lines;
            let last = &self.last.text;
            if !last.is_empty() && session.continues_entry(last, line) {
                self.open = Draft {
                    replaces_last: true,
                    ..std::mem::take(&mut self.last)
                };
            }
        }
        self.open.add(line);
        if self.open.text.len() > MAX_SCRIPT_BYTES {
            return Err(session::problem::too_large(
                None,
                NAME,
                describe_bytes(MAX_SCRIPT_BYTES),
            ));
        }
        Ok(())
    }

    fn finish(&mut self, session: &mut Session) -> ReadEntry {
        let draft = std::mem::take(&mut self.open);
        let entry = normalise(&draft.text);
        if let LineSource::Keyboard(editor) = &mut self.source {
            editor.add_to_history(&entry);
        }
        let read = ReadEntry {
            file: session.add_source(Source::line(NAME, draft.first_line, &entry)),
            replaces_last: draft.replaces_last,
        };
        if entry.contains('\n') || !is_blank(&entry) {
            self.last = draft;
        }
        read
    }

    fn is_incomplete(&self, session: &Session) -> bool {
        let text = self.open.text.trim();
        if text.len() > MAX_REPARSED_BYTES && (self.open.depth > 0 || self.open.in_multiline_string)
        {
            return true;
        }
        if text.is_empty() || text.starts_with(':') || session.is_route(text) {
            return false;
        }
        let next = self.waiting.iter().flatten().find(|line| !is_blank(line));
        is_unfinished(text) || next.is_some_and(|next| session.continues_entry(text, next))
    }

    fn line(&mut self, session: &mut Session) -> Fallible<Option<Fallible<String>>> {
        while self.waiting.is_empty() {
            let world = session.evaluator.current_walk_scene().name;
            let prompt = if self.open.text.is_empty() {
                format!("{world}> ")
            } else {
                format!("{:>1$} ", "...", world.chars().count() + 1)
            };
            match &mut self.source {
                LineSource::Keyboard(editor) => {
                    let helper =
                        PromptHelper::new(&session.evaluator.program().names, &self.open.text);
                    match editor.read(helper, &prompt)? {
                        ReadResult::Text(text) => self
                            .waiting
                            .extend(normalise(&text).split('\n').map(|line| Ok(line.to_owned()))),
                        ReadResult::Cancel => self.open = Draft::default(),
                        ReadResult::End => return Ok(None),
                    }
                }
                LineSource::Stream(lines) => {
                    if self.is_interactive {
                        write_control(&prompt);
                    }
                    if !lines.read_more()? {
                        return Ok(None);
                    }
                    while let Some(line) = lines.buffered() {
                        let text = line.text(|text| {
                            session.add_source(Source::line(line.stream, line.number, text))
                        });
                        self.waiting.push_back(text.map(str::to_owned));
                    }
                }
            }
        }
        Ok(self.waiting.pop_front())
    }
}
