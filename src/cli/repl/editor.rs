//! The line editor, with its prompt and history.

use super::helper::PromptHelper;
use super::raw_mode::RawModeGuard;
use crate::report::diagnostic::Fallible;
use crate::session;
use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;
use rustyline::{Behavior, ColorMode, CompletionType, Config};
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
