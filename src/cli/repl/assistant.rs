//! Completion and colours at the prompt.

use super::commands::COMMANDS;
use crate::assist::{self, Analysis, Category, Completion};
use crate::check::Names;
use crate::report::source::FileId;
use crate::syntax::parse_expression;
use crate::syntax::token::is_word_character;
use rustyline::Context;
use rustyline::completion::{Completer, FilenameCompleter, Pair};
use rustyline::highlight::{CmdKind, Highlighter};
use std::borrow::Cow;

/// An entry may be an expression, such as `1 + n`, which a script has only inside a statement.
const BEFORE_EXPRESSION: &str = "print ";
/// The lines above are left out of a longer entry, so that no key has to wait.
const MOST_CONTEXT: usize = 64 << 10;

pub(super) struct Assistant {
    /// Of the entries that have run.
    names: Vec<Completion>,
    /// The lines of this entry above the one that is typed.
    above: String,
}

impl Assistant {
    pub fn new(names: &Names, above: &str) -> Assistant {
        let variables = names.variables.all().map(|name| (name, Category::Variable));
        let functions = names.functions.all().map(|name| (name, Category::Function));
        let worlds = names.worlds.all().map(|name| (name, Category::World));
        let all = variables.chain(functions).chain(worlds);
        Assistant {
            names: all
                .map(|(name, category)| Completion::new(name, category))
                .collect(),
            above: if above.len() > MOST_CONTEXT {
                ""
            } else {
                above
            }
            .into(),
        }
    }

    /// What may stand as the word that `typed` ends in.
    fn words(&self, typed: &str, after: &str) -> Vec<String> {
        let offers = |start: &str| {
            let offers =
                assist::completions(&format!("{start}{}{typed}", self.above), after, &self.names);
            offers
                .into_iter()
                .map(|offer| offer.word)
                .collect::<Vec<_>>()
        };
        match typed.trim_start().strip_prefix(':') {
            Some(command) if command.contains(' ') => {
                assist::help::words().map(String::from).collect()
            }
            Some(_) => COMMANDS
                .iter()
                .map(|command| command.name[1..].into())
                .collect(),
            // On an empty line, Tab indents.
            None if typed.trim().is_empty() => vec!["  ".into()],
            None => Some(offers(""))
                .filter(|words| !words.is_empty())
                .unwrap_or_else(|| offers(BEFORE_EXPRESSION)),
        }
    }

    fn paint_code(&self, line: &str) -> Option<String> {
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
        let (typed, after) = line.split_at(cursor);
        let takes_file = |name| {
            COMMANDS
                .iter()
                .any(|command| command.name == name && command.takes_file())
        };
        if typed
            .split_once(' ')
            .is_some_and(|(name, _)| takes_file(name))
        {
            return FilenameCompleter::new().complete_path(line, cursor);
        }
        let start = typed.trim_end_matches(is_word_character).len();
        let mut words = self.words(typed, after);
        words.retain(|word| word.starts_with(&typed[start..]));
        words.sort_unstable();
        words.dedup();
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
        Category::Text | Category::Escape | Category::Map => Some("32"),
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

impl Highlighter for Assistant {
    fn highlight<'l>(&self, line: &'l str, _: usize) -> Cow<'l, str> {
        if !line.trim_start().starts_with(':') {
            return self.paint_code(line).map_or(line.into(), Cow::Owned);
        }
        let (command, argument) = line.split_at(line.find(' ').unwrap_or(line.len()));
        (paint("1;34", command) + argument).into()
    }

    fn highlight_char(&self, _: &str, _: usize, kind: CmdKind) -> bool {
        kind != CmdKind::MoveCursor
    }
}
