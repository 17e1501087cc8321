//! The commands that start with a colon.

use super::{Done, Repl, help, reader};
use crate::assist::help::{summary, words};
use crate::check::BUILT_IN_WORLDS;
use crate::cli::decode::Stream;
use crate::cli::{files, problem};
use crate::eval::Host;
use crate::report::diagnostic::closest;
use crate::report::source::{FileId, Source, Span, shorten, visible_line};
use std::fs::File;
use std::io::{ErrorKind, Write};
use std::path::PathBuf;

/// What follows the name of a command.
struct Argument<'t> {
    text: &'t str,
    span: Span,
}

pub(super) struct ReplCommand {
    pub name: &'static str,
    pub argument: &'static str,
    pub help: &'static str,
    run: fn(&mut Repl, Argument) -> Done,
}

const fn command(
    name: &'static str,
    argument: &'static str,
    run: fn(&mut Repl, Argument) -> Done,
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
    command(":show", "", |repl, _| Ok(repl.app.console.show(&repl.evaluator().scene())?), "draw the map"),
    command(":undo", "", undo, "take back the last change; say it again for the one before"),
    command(":reset", "", reset, "begin a fresh walk on a fresh map; definitions stay"),
    command(":load", "FILE", load, "run a script here"),
    command(":save", "FILE", |repl, file| save(repl, &file, false), "write a script that replays to this state"),
    command(":save!", "FILE", |repl, file| save(repl, &file, true), "the same, over a file that exists"),
    command(":svg", "FILE", svg, "draw the walk into a file"),
    command(":quit", "", quit, "leave, as Ctrl-D does"),
];

impl ReplCommand {
    pub fn takes_file(&self) -> bool {
        self.argument == "FILE"
    }

    pub fn usage(&self) -> String {
        format!("{} {}", self.name, self.argument)
            .trim_end()
            .to_owned()
    }
}

impl Argument<'_> {
    /// Read as a shell would: without quotes or the backslashes of completion, and with `~` for
    /// home.
    fn path(&self) -> PathBuf {
        let text = self.text.trim_matches(['"', '\'']);
        let text = rustyline::completion::unescape(text, cfg!(unix).then_some('\\'));
        match (text.strip_prefix("~/"), std::env::home_dir()) {
            (Some(rest), Some(home)) => home.join(rest),
            _ => PathBuf::from(&*text),
        }
    }
}

impl Repl<'_, '_> {
    /// Whether `text` can only be meant as a command, such as `help` or `help walk`.
    pub(super) fn lacks_its_colon(&self, text: &str) -> bool {
        let words: Vec<&str> = text.split_whitespace().collect();
        let is_command = match words[..] {
            ["help" | "quit" | "undo" | "reset" | "worlds"] => true,
            ["help", topic] => !topic.starts_with(['=', '(']),
            _ => false,
        };
        is_command && !self.app.session.is_defined(words[0])
    }

    pub(super) fn command(&mut self, file: FileId) -> Done {
        let (text, end) = (
            self.app.session.entry_text(file),
            self.app.session.sources().get(file).text().len(),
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
            let meant = closest(name, COMMANDS.iter().map(|command| command.name));
            return Err(problem::unknown_repl_command(at, name)
                .suggest(at, meant)
                .into());
        };
        let text = argument.trim_start();
        if text.is_empty() && command.takes_file()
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

fn explain(repl: &mut Repl, Argument { text, span }: Argument) -> Done {
    let page = if text.is_empty() {
        Some(help::overview(repl.evaluator()))
    } else {
        help::page(text)
    };
    let page = page
        .ok_or_else(|| problem::unknown_topic(span, text).suggest(span, closest(text, words())))?;
    Ok(repl.app.console.print(&page)?)
}

fn worlds(repl: &mut Repl, _: Argument) -> Done {
    let (worlds, current) = (
        &repl.evaluator().program().names.worlds,
        repl.evaluator().own_scene().name,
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
        repl.app.console.print(&format!(
            "{} {name:9} {about}",
            if name == current { '*' } else { ' ' }
        ))?;
    }
    Ok(())
}

fn undo(repl: &mut Repl, _: Argument) -> Done {
    let Some(code) = repl.journal.undo(&mut repl.app.session.evaluator) else {
        return Ok(repl.app.console.message("There is nothing to undo.")?);
    };
    let lines: Vec<&str> = code.lines().map(str::trim).collect();
    repl.app.console.message(&format!(
        "Undone: {}",
        visible_line(&shorten(&lines.join(" "), 60))
    ))?;
    Ok(repl.show_walk(false)?)
}

fn reset(repl: &mut Repl, Argument { span, .. }: Argument) -> Done {
    let name = repl.evaluator().own_scene().name;
    if !repl.evaluator().has_named_world() {
        return Err(problem::world_out_of_scope(span, name).into());
    }
    let code = Source::line(reader::NAME, 1, &format!("world {name}"));
    let file = repl.app.session.add_source(code);
    repl.attempt(file, false, |session| {
        session.enter_statements(file).map(Some)
    })
}

fn load(repl: &mut Repl, file: Argument) -> Done {
    let file = repl.app.read_script(Stream::open(&file.path())?)?;
    repl.attempt(file, false, |session| {
        session.enter_statements(file).map(Some)
    })
}

fn save(repl: &mut Repl, file: &Argument, replaces: bool) -> Done {
    let (path, script) = (file.path(), repl.journal.script());
    let written = if replaces {
        files::replace(&path, script.as_bytes())
    } else {
        File::create_new(&path).and_then(|mut file| file.write_all(script.as_bytes()))
    };
    let name = path.to_string_lossy();
    written.map_err(|error| match error.kind() {
        ErrorKind::AlreadyExists => problem::file_exists(
            None,
            &name,
            format_args!("`:save! {}` writes over it", file.text),
        ),
        _ => problem::of_writing(&name, &error),
    })?;
    Ok(repl
        .app
        .console
        .message(&format!("Saved {}.", visible_line(&name)))?)
}

fn svg(repl: &mut Repl, file: Argument) -> Done {
    let path = file.path();
    repl.app.write_svg(&path)?;
    Ok(repl
        .app
        .console
        .message(&format!("Drew {}.", visible_line(&path.to_string_lossy())))?)
}

fn quit(repl: &mut Repl, _: Argument) -> Done {
    repl.wants_to_quit = true;
    Ok(())
}
