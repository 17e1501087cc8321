//! The line editor: prompt, history, completion and highlighting.

use super::commands::COMMANDS;
use super::help;
use crate::cli::problem;
use crate::eval::State;
use crate::eval::builtins::builtin;
use crate::eval::fields::FIELDS;
use crate::eval::names::Names;
use crate::report::diagnostic::Problem;
use crate::syntax::token::{SETTINGS, is_reserved, is_word_character};
use rustyline::completion::{Completer, FilenameCompleter, Pair};
use rustyline::error::ReadlineError;
use rustyline::highlight::{CmdKind, Highlighter};
use rustyline::history::FileHistory;
use rustyline::{Behavior, ColorMode, CompletionType, Config, Context};
use std::borrow::Cow;
use std::path::PathBuf;
use std::rc::Rc;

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
            .color_mode(if colour { ColorMode::Forced } else { ColorMode::Disabled });
        let mut editor = rustyline::Editor::with_config(config.build()).ok()?;
        let folder = directories::ProjectDirs::from("", "", "walk").map(|folders| folders.data_dir().to_owned());
        let history =
            folder.filter(|folder| std::fs::create_dir_all(folder).is_ok()).map(|folder| folder.join("history"));
        // A history that cannot be read is left alone, not written over.
        let history = history.filter(|path| !path.exists() || editor.load_history(path).is_ok());
        Some(Editor { editor, history })
    }

    pub fn read(&mut self, state: &State, continues: bool) -> Result<Typed, Problem> {
        let world = &state.stage.name;
        let prompt =
            if continues { format!("{:>1$} ", "...", world.chars().count() + 1) } else { format!("{world}> ") };
        self.editor.set_helper(Some(Assistant { names: state.names.clone() }));
        match self.editor.readline(&(&prompt, format!("\x1b[1;32m{prompt}\x1b[0m"))) {
            Ok(text) => Ok(Typed::Text(text)),
            Err(ReadlineError::Eof) => Ok(Typed::End),
            Err(ReadlineError::Io(error)) if error.kind() == std::io::ErrorKind::InvalidData => Ok(Typed::Cancel),
            Err(ReadlineError::Interrupted) => Ok(Typed::Cancel),
            Err(error) => Err(problem::cannot_read(None, "<terminal>", error)),
        }
    }

    /// Stores `entry` at once, so that it outlives a closed window. The REPL works without a history file.
    pub fn remember(&mut self, entry: &str) {
        if self.editor.add_history_entry(entry).is_ok_and(|is_new| is_new)
            && let Some(path) = &self.history
        {
            _ = self.editor.append_history(path);
        }
    }
}

struct Assistant {
    names: Rc<Names>,
}

impl rustyline::Helper for Assistant {}
impl rustyline::validate::Validator for Assistant {}
impl rustyline::hint::Hinter for Assistant {
    type Hint = String;
}

impl Completer for Assistant {
    type Candidate = Pair;

    fn complete(&self, line: &str, cursor: usize, _: &Context) -> rustyline::Result<(usize, Vec<Pair>)> {
        let before = line[..cursor].trim_end_matches(is_word_character);
        let typed = &line[before.len()..cursor];
        let command = line.split_once(' ').filter(|(command, _)| command.len() < cursor);
        if command.is_some_and(|(command, _)| COMMANDS.iter().any(|known| known.name == command && known.takes_file()))
        {
            return FilenameCompleter::new().complete_path(line, cursor);
        }
        let names = &self.names;
        let mut words: Vec<&str> = match before.trim_end().rsplit(|c| !is_word_character(c)).next() {
            _ if before.trim_start() == ":" => COMMANDS.iter().map(|command| &command.name[1..]).collect(),
            _ if before.ends_with('.') && !before.ends_with("..") => FIELDS.iter().map(|field| field.name).collect(),
            // On an empty line, Tab indents.
            _ if line[..cursor].trim().is_empty() => vec!["  "],
            Some("world" | "like") => names.all_worlds().collect(),
            _ => {
                let own = names.variables.keys().chain(names.functions.keys()).map(String::as_str);
                own.chain(help::words().map(|word| word as &str)).collect()
            }
        };
        words.retain(|word| word.starts_with(typed));
        words.sort_unstable();
        words.dedup();
        Ok((
            before.len(),
            words.into_iter().map(|word| Pair { display: word.into(), replacement: word.into() }).collect(),
        ))
    }
}

/// The length of the token that `text` starts with, and its colour.
fn token(text: &str, starts_line: bool) -> (usize, Option<&'static str>) {
    let word = |from: usize| text.len() - text[from..].trim_start_matches(is_word_character).len();
    match (text.chars().next(), &text[..word(0)]) {
        (Some('#'), _) => (text.find('\n').unwrap_or(text.len()), Some("2")),
        (Some('"'), _) => {
            let mut quotes = text.match_indices('"').skip(1).filter(|(at, _)| !text[..*at].ends_with('\\'));
            (quotes.next().map_or(text.len(), |(at, _)| at + 1), Some("32"))
        }
        (Some(':'), _) if starts_line => (word(1), Some("1;34")),
        (_, "") => (text.ceil_char_boundary(1), None),
        (Some('0'..='9'), word) => (word.len(), Some("33")),
        (_, word) if is_reserved(word) || starts_line && SETTINGS.contains(&word) => (word.len(), Some("1;35")),
        (_, word) => (word.len(), builtin(word).map(|_| "36")),
    }
}

impl Highlighter for Assistant {
    fn highlight<'l>(&self, line: &'l str, _: usize) -> Cow<'l, str> {
        let (mut painted, mut rest, mut starts_line) = (String::new(), line, true);
        while !rest.is_empty() {
            let (length, colour) = token(rest, starts_line);
            let (piece, after) = rest.split_at(length);
            match colour {
                Some(colour) => painted.extend(["\x1b[", colour, "m", piece, "\x1b[0m"]),
                None => painted.push_str(piece),
            }
            starts_line = matches!(piece, "\n" | ";" | "{") || starts_line && piece.trim().is_empty();
            rest = after;
        }
        painted.into()
    }

    fn highlight_char(&self, _: &str, _: usize, kind: CmdKind) -> bool {
        kind != CmdKind::MoveCursor
    }
}
