//! The line editor: prompt, history, completion and highlighting.

use super::commands::COMMANDS;
use super::help;
use crate::check::Names;
use crate::check::builtins::builtin;
use crate::check::fields::FIELDS;
use crate::cli::problem;
use crate::report::diagnostic::Fallible;
use crate::syntax::keyword::Keyword;
use crate::syntax::token::{TokenKind, is_word_character};
use rustyline::completion::{Completer, FilenameCompleter, Pair};
use rustyline::error::ReadlineError;
use rustyline::highlight::{CmdKind, Highlighter};
use rustyline::history::FileHistory;
use rustyline::{Behavior, ColorMode, CompletionType, Config, Context};
use std::borrow::Cow;
use std::path::PathBuf;

const MOST_HISTORY: usize = 10_000;

pub(super) enum Typed {
    /// Several lines, if they were pasted.
    Text(String),
    Cancel,
    End,
}

pub(super) struct Editor {
    editor: rustyline::Editor<Assistant, FileHistory>,
    history: Option<PathBuf>,
}

impl Editor {
    pub fn new(colour: bool) -> Option<Editor> {
        let config = (Config::builder().max_history_size(MOST_HISTORY).ok()?)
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
        // A history that cannot be read is left alone, not written over.
        let history = history.filter(|path| !path.exists() || editor.load_history(path).is_ok());
        Some(Editor { editor, history })
    }

    pub fn read(&mut self, names: &Names, prompt: &str) -> Fallible<Typed> {
        let worlds = names.all_worlds().map(str::to_owned).collect();
        let names = names
            .variables
            .all()
            .chain(names.functions.all())
            .map(str::to_owned)
            .collect();
        self.editor.set_helper(Some(Assistant { names, worlds }));
        match self
            .editor
            .readline(&(&prompt, format!("\x1b[1;32m{prompt}\x1b[0m")))
        {
            Ok(text) => Ok(Typed::Text(text)),
            Err(ReadlineError::Eof) => Ok(Typed::End),
            Err(ReadlineError::Io(error)) if error.kind() == std::io::ErrorKind::InvalidData => {
                Ok(Typed::Cancel)
            }
            Err(ReadlineError::Interrupted) => Ok(Typed::Cancel),
            Err(error) => Err(problem::cannot_read(None, "<terminal>", error)),
        }
    }

    /// Stores `entry` at once, so that it outlives a closed window. The REPL works without a
    /// history file.
    pub fn remember(&mut self, entry: &str) {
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

struct Assistant {
    /// Of variables and functions.
    names: Vec<String>,
    worlds: Vec<String>,
}

impl rustyline::Helper for Assistant {}
impl rustyline::validate::Validator for Assistant {}
impl rustyline::hint::Hinter for Assistant {
    type Hint = String;
}

impl Completer for Assistant {
    type Candidate = Pair;

    fn complete(
        &self,
        line: &str,
        cursor: usize,
        _: &Context,
    ) -> rustyline::Result<(usize, Vec<Pair>)> {
        let before = line[..cursor].trim_end_matches(is_word_character);
        let typed = &line[before.len()..cursor];
        let command = line
            .split_once(' ')
            .filter(|(command, _)| command.len() < cursor);
        if command.is_some_and(|(command, _)| {
            COMMANDS
                .iter()
                .any(|known| known.name == command && known.takes_file())
        }) {
            return FilenameCompleter::new().complete_path(line, cursor);
        }
        let previous = before.trim_end().rsplit(|c| !is_word_character(c)).next();
        let mut words: Vec<&str> = match previous.and_then(Keyword::of) {
            _ if before.trim_start() == ":" => {
                COMMANDS.iter().map(|command| &command.name[1..]).collect()
            }
            _ if before.ends_with('.') && !before.ends_with("..") => {
                FIELDS.iter().map(|field| field.name).collect()
            }
            // On an empty line, Tab indents.
            _ if line[..cursor].trim().is_empty() => vec!["  "],
            Some(Keyword::World | Keyword::Like) => {
                self.worlds.iter().map(String::as_str).collect()
            }
            _ => {
                let own = self.names.iter().map(String::as_str);
                own.chain(help::words().map(|word| word as &str)).collect()
            }
        };
        words.retain(|word| word.starts_with(typed));
        words.sort_unstable();
        words.dedup();
        Ok((
            before.len(),
            words
                .into_iter()
                .map(|word| Pair {
                    display: word.into(),
                    replacement: word.into(),
                })
                .collect(),
        ))
    }
}

fn colour(token: TokenKind, piece: &str) -> Option<&'static str> {
    match token {
        TokenKind::Comment => Some("2"),
        TokenKind::Text | TokenKind::Escape | TokenKind::LongText => Some("32"),
        TokenKind::Number | TokenKind::Route => Some("33"),
        TokenKind::Keyword => Some("1;35"),
        TokenKind::Name => builtin(piece).map(|_| "36"),
        _ => None,
    }
}

impl Highlighter for Assistant {
    fn highlight<'l>(&self, line: &'l str, _: usize) -> Cow<'l, str> {
        let command = if line.trim_start().starts_with(':') {
            line.split(' ').next().unwrap_or(line)
        } else {
            ""
        };
        let code = &line[command.len()..];
        let mut painted = if command.is_empty() {
            String::new()
        } else {
            format!("\x1b[1;34m{command}\x1b[0m")
        };
        let mut done = 0;
        for token in crate::syntax::parse_with_notes(code, Default::default(), None)
            .1
            .tokens
        {
            let bytes = token.span.bytes();
            if let Some(colour) = colour(token.kind, &code[bytes.clone()]) {
                painted.extend([
                    &code[done..bytes.start],
                    "\x1b[",
                    colour,
                    "m",
                    &code[bytes.clone()],
                    "\x1b[0m",
                ]);
                done = bytes.end;
            }
        }
        painted.push_str(&code[done..]);
        painted.into()
    }

    fn highlight_char(&self, _: &str, _: usize, kind: CmdKind) -> bool {
        kind != CmdKind::MoveCursor
    }
}
