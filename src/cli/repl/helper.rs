//! Completion and syntax highlighting at the prompt, as a rustyline helper.

use crate::assist::{Analysis, Category, Completion};
use crate::check::Names;
use crate::repl::{self, BEFORE_EXPRESSION};
use crate::report::source::FileId;
use crate::syntax::parse_expression;
use rustyline::Context;
use rustyline::completion::{Completer, FilenameCompleter, Pair};
use rustyline::highlight::{CmdKind, Highlighter};
use std::borrow::Cow;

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
            return self.paint_code(line).map_or(line.into(), Cow::Owned);
        }
        let (command, argument) = line.split_at(line.find(' ').unwrap_or(line.len()));
        (paint("1;34", command) + argument).into()
    }

    fn highlight_char(&self, _: &str, _: usize, kind: CmdKind) -> bool {
        kind != CmdKind::MoveCursor
    }
}
