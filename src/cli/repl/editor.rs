//! The line editor, built on rustyline: the prompt, history, completion and syntax highlighting.

use super::raw_mode::RawModeGuard;
use crate::assist::{Analysis, Category, Completion};
use crate::check::Names;
use crate::repl::{self, BEFORE_EXPRESSION};
use crate::report::diagnostic::Fallible;
use crate::report::source::FileId;
use crate::session;
use crate::syntax::parse_expression;
use rustyline::completion::{Completer, FilenameCompleter, Pair};
use rustyline::error::ReadlineError;
use rustyline::highlight::{CmdKind, Highlighter};
use rustyline::history::FileHistory;
use rustyline::{Behavior, ColorMode, CompletionType, Config, Context};
use std::borrow::Cow;
use std::path::PathBuf;

const MAX_HISTORY: usize = 10_000;

pub(super) enum ReadResult {
    /// One line, or several if they were pasted.
    Text(String),
    Cancel,
    End,
}

pub(super) struct Editor {
    editor: rustyline::Editor<PromptHelper, FileHistory>,
    history: Option<PathBuf>,
    guard: RawModeGuard,
}

impl Editor {
    pub fn new(colour: bool) -> Option<Editor> {
        let config = (Config::builder().max_history_size(MAX_HISTORY).ok()?)
            .behavior(Behavior::PreferTerm)
            .completion_type(CompletionType::List)
            .color_mode(if colour {
                ColorMode::Forced
            } else {
                ColorMode::Disabled
            });
        let mut editor = rustyline::Editor::with_config(config.build()).ok()?;
        let folder = directories::ProjectDirs::from("", "", "walk")
            .map(|folders| folders.data_dir().to_owned());
        let history = folder
            .filter(|folder| std::fs::create_dir_all(folder).is_ok())
            .map(|folder| folder.join("history"));
        // A history file that cannot be read is left alone, not overwritten.
        let history = history.filter(|path| !path.exists() || editor.load_history(path).is_ok());
        Some(Editor {
            editor,
            history,
            guard: RawModeGuard::new().ok()?,
        })
    }

    pub fn read(&mut self, helper: PromptHelper, prompt: &str) -> Fallible<ReadResult> {
        self.editor.set_helper(Some(helper));
        let prompt = (&prompt, format!("\x1b[1;32m{prompt}\x1b[0m"));
        match self.guard.while_editing(|| self.editor.readline(&prompt)) {
            Ok(text) => Ok(ReadResult::Text(text)),
            Err(ReadlineError::Eof) => Ok(ReadResult::End),
            Err(ReadlineError::Io(error)) if error.kind() == std::io::ErrorKind::InvalidData => {
                Ok(ReadResult::Cancel)
            }
            Err(ReadlineError::Interrupted) => Ok(ReadResult::Cancel),
            Err(error) => Err(session::problem::cannot_read(None, "<terminal>", error)),
        }
    }

    /// Saves `entry` immediately, so that it survives a closed window. Errors are ignored, because
    /// the REPL works without a history file.
    pub fn add_to_history(&mut self, entry: &str) {
        if self
            .editor
            .add_history_entry(entry)
            .is_ok_and(|is_new| is_new)
            && let Some(path) = &self.history
        {
            _ = self.editor.append_history(path);
        }
    }
}

/// If the earlier lines of an entry are longer than this, they are ignored, to keep typing
/// responsive.
const MAX_CONTEXT_BYTES: usize = 64 << 10;

pub(super) struct PromptHelper {
    /// The names defined by earlier entries.
    names: Vec<Completion>,
    /// The lines of this entry above the current one.
    above: String,
}

impl PromptHelper {
    pub fn new(names: &Names, above: &str) -> PromptHelper {
        PromptHelper {
            names: repl::names_so_far(names),
            above: if above.len() > MAX_CONTEXT_BYTES {
                ""
            } else {
                above
            }
            .into(),
        }
    }

    fn highlight_code(&self, line: &str) -> Option<String> {
        let entry = format!("{}{line}", self.above);
        let text = if parse_expression(&entry, FileId::default()).is_some() {
            format!("{BEFORE_EXPRESSION}{entry}")
        } else {
            entry
        };
        let (mut painted, mut done) = (String::new(), text.len() - line.len());
        for (span, category) in Analysis::new(&text).ok()?.colours() {
            let (start, end) = (span.bytes().start.max(done), span.bytes().end);
            if let Some(colour) = colour(category).filter(|_| start < end) {
                painted.extend([&text[done..start], &paint(colour, &text[start..end])]);
                done = end;
            }
        }
        Some(painted + &text[done..])
    }
}

impl rustyline::Helper for PromptHelper {}
impl rustyline::validate::Validator for PromptHelper {}
impl rustyline::hint::Hinter for PromptHelper {
    type Hint = String;
}

impl Completer for PromptHelper {
    type Candidate = Pair;

    fn complete(
        &self,
        line: &str,
        cursor: usize,
        _: &Context,
    ) -> rustyline::Result<(usize, Vec<Pair>)> {
        let (typed, after) = line.split_at(cursor);
        if typed
            .split_once(' ')
            .is_some_and(|(name, _)| repl::takes_file(name))
        {
            return FilenameCompleter::new().complete_path(line, cursor);
        }
        let (start, words) = repl::complete(&self.names, &self.above, typed, after);
        let pair = |word: String| Pair {
            display: word.clone(),
            replacement: word,
        };
        Ok((start, words.into_iter().map(pair).collect()))
    }
}

fn colour(category: Category) -> Option<&'static str> {
    match category {
        Category::Comment => Some("2"),
        Category::Str | Category::Escape | Category::Map => Some("32"),
        Category::Number | Category::Route => Some("33"),
        Category::Keyword => Some("1;35"),
        Category::BuiltInValue | Category::BuiltInFunction => Some("36"),
        Category::Operator
        | Category::Variable
        | Category::Parameter
        | Category::Function
        | Category::World
        | Category::Field => None,
    }
}

fn paint(colour: &str, text: &str) -> String {
    format!("\x1b[{colour}m{text}\x1b[0m")
}

impl Highlighter for PromptHelper {
    fn highlight<'l>(&self, line: &'l str, _: usize) -> Cow<'l, str> {
        if !line.trim_start().starts_with(':') {
            return self.highlight_code(line).map_or(line.into(), Cow::Owned);
        }
        let (command, argument) = line.split_at(line.find(' ').unwrap_or(line.len()));
        (paint("1;34", command) + argument).into()
    }

    fn highlight_char(&self, _: &str, _: usize, kind: CmdKind) -> bool {
        kind != CmdKind::MoveCursor
    }
}
