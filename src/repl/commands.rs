//! The REPL commands, which start with a colon, and the pages of `:help`.

use super::{EntryResult, NAME, Repl, problem};
use crate::assist::help::{Topic, summary, topics, vocabulary, words};
use crate::check::BUILT_IN_WORLDS;
use crate::eval::Evaluator;
use crate::report::diagnostic::closest;
use crate::report::source::{FileId, Source, Span, printable_line, shorten};

/// The text after the name of a command.
struct Argument<'t> {
    text: &'t str,
    span: Span,
}

pub(super) struct ReplCommand {
    pub name: &'static str,
    pub argument: &'static str,
    pub help: &'static str,
    run: fn(&mut Repl, Argument) -> EntryResult,
}

const fn command(
    name: &'static str,
    argument: &'static str,
    run: fn(&mut Repl, Argument) -> EntryResult,
    help: &'static str,
) -> ReplCommand {
    ReplCommand {
        name,
        argument,
        help,
        run,
    }
}

#[rustfmt::skip]
pub(super) const COMMANDS: &[ReplCommand] = &[
    command(":help", "[NAME]", explain, "explain a keyword, a setting or a built-in"),
    command(":worlds", "", worlds, "list the worlds"),
    command(":show", "", |repl, _| Ok(repl.frontend.session().host.show(&repl.evaluator().scene())?), "draw the map"),
    command(":undo", "", undo, "undo the last change; repeat it to go further back"),
    command(":reset", "", reset, "reset the map and start a new walk; definitions are kept"),
    command(":load", "FILE", load, "run a script in this session"),
    command(":save", "FILE", |repl, file| save(repl, &file, false), "write a script that reproduces this session"),
    command(":save!", "FILE", |repl, file| save(repl, &file, true), "like :save, but overwrite an existing file"),
    command(":svg", "FILE", |repl, file| Ok(repl.frontend.draw(file.text)?), "draw the walk as an SVG file"),
    command(":quit", "", quit, "exit, like Ctrl-D"),
];

impl ReplCommand {
    pub fn usage(&self) -> String {
        format!("{} {}", self.name, self.argument)
            .trim_end()
            .to_owned()
    }
}

/// Whether `name` is a command that takes a file name.
pub(crate) fn takes_file(name: &str) -> bool {
    COMMANDS
        .iter()
        .any(|command| command.name == name && command.argument == "FILE")
}

impl Repl<'_> {
    /// Whether `text` can only be a command without its colon, such as `help` or `help walk`.
    pub(super) fn lacks_its_colon(&self, text: &str) -> bool {
        let words: Vec<&str> = text.split_whitespace().collect();
        let is_command = match words[..] {
            ["help" | "quit" | "undo" | "reset" | "worlds"] => true,
            ["help", topic] => !topic.starts_with(['=', '(']),
            _ => false,
        };
        is_command && !self.frontend.session().is_defined(words[0])
    }

    pub(super) fn command(&mut self, file: FileId) -> EntryResult {
        let (text, end) = (
            self.frontend.session().entry_text(file),
            self.frontend.session().sources().get(file).text().len(),
        );
        let (name, argument) = text.split_once(char::is_whitespace).unwrap_or((&text, ""));
        let at = Span::new(file, end - text.len()..end - text.len() + name.len());
        let name = &format!(":{}", name.strip_prefix(':').unwrap_or(name));
        let mut shortened = COMMANDS
            .iter()
            .filter(|command| command.name.starts_with(name));
        let only = shortened.next().filter(|_| shortened.next().is_none());
        let Some(command) = COMMANDS
            .iter()
            .find(|command| command.name == name)
            .or(only.filter(|_| name.len() == 2))
        else {
            let suggestion = closest(name, COMMANDS.iter().map(|command| command.name));
            return Err(problem::unknown_repl_command(at, name)
                .suggest(at, suggestion)
                .into());
        };
        let text = argument.trim_start();
        if text.is_empty() && takes_file(command.name)
            || !text.is_empty() && command.argument.is_empty()
        {
            return Err(problem::repl_usage(at, command.usage()).into());
        }
        (command.run)(
            self,
            Argument {
                text,
                span: Span::new(file, end - text.len()..end),
            },
        )
    }
}

fn explain(repl: &mut Repl, Argument { text, span }: Argument) -> EntryResult {
    let page = if text.is_empty() {
        Some(overview(repl.evaluator()))
    } else {
        page(text)
    };
    let page = page
        .ok_or_else(|| problem::unknown_topic(span, text).suggest(span, closest(text, words())))?;
    Ok(repl.frontend.session().host.print(&page)?)
}

fn worlds(repl: &mut Repl, _: Argument) -> EntryResult {
    let (worlds, current) = (
        &repl.evaluator().program().names.worlds,
        repl.evaluator().current_walk_scene().name,
    );
    let mut own: Vec<_> = worlds.all().map(|name| (name, "Defined here.")).collect();
    own.sort_unstable();
    let built_in = BUILT_IN_WORLDS
        .into_iter()
        .filter(|(name, _)| worlds.get(name).is_none());
    for (name, about) in built_in
        .map(|(name, script)| (name, summary(script)))
        .chain(own)
    {
        repl.frontend.session().host.print(&format!(
            "{} {name:9} {about}",
            if name == current { '*' } else { ' ' }
        ))?;
    }
    Ok(())
}

fn undo(repl: &mut Repl, _: Argument) -> EntryResult {
    let Some(code) = repl
        .journal
        .undo(&mut repl.frontend.session_mut().evaluator)
    else {
        return Ok(repl.frontend.message("There is nothing to undo.")?);
    };
    let lines: Vec<&str> = code.lines().map(str::trim).collect();
    repl.frontend.message(&format!(
        "Undone: {}",
        printable_line(&shorten(&lines.join(" "), 60))
    ))?;
    Ok(repl.show_walk(false)?)
}

fn reset(repl: &mut Repl, Argument { span, .. }: Argument) -> EntryResult {
    let name = repl.evaluator().current_walk_scene().name;
    if !repl.evaluator().has_named_world() {
        return Err(problem::world_out_of_scope(span, name).into());
    }
    let code = Source::line(NAME, 1, &format!("world {name}"));
    let file = repl.frontend.session_mut().add_source(code);
    repl.run_atomically(file, false, |session| {
        session.enter_statements(file).map(Some)
    })
}

fn load(repl: &mut Repl, file: Argument) -> EntryResult {
    let file = repl.frontend.load(file.text)?;
    repl.run_atomically(file, false, |session| {
        session.enter_statements(file).map(Some)
    })
}

fn save(repl: &mut Repl, file: &Argument, replaces: bool) -> EntryResult {
    Ok(repl
        .frontend
        .save(file.text, &repl.journal.script(), replaces)?)
}

fn quit(repl: &mut Repl, _: Argument) -> EntryResult {
    repl.frontend.quit();
    Ok(())
}

fn page(name: &str) -> Option<String> {
    let word = name.trim_start_matches(['.', ':']).trim_end_matches("()");
    let commands = COMMANDS.iter().filter(|command| command.name[1..] == *word);
    let entries: Vec<_> = (topics(word).into_iter())
        .chain(commands.map(|command| Topic {
            form: command.usage(),
            help: command.help,
        }))
        .map(|Topic { form, help }| format!("{form}\n    {help}"))
        .collect();
    (!entries.is_empty()).then(|| entries.join("\n"))
}

fn overview(evaluator: &Evaluator) -> String {
    let commands: String = COMMANDS
        .iter()
        .map(|command| format!("  {:14}{}\n", command.usage(), command.help))
        .collect();
    let names = vocabulary().map(|(title, words)| {
        let lines: Vec<_> = words.chunks(9).map(|line| line.join(" ")).collect();
        format!("{title:12}{}", lines.join("\n            "))
    });
    format!(
        "Type a route to walk it, a statement to run it, or an expression to see its \
         value.\nThe route commands in `{}` are {}.\n\n{commands}\n{}",
        evaluator.current_walk_scene().name,
        evaluator.command_set().describe(),
        names.join("\n")
    )
}
