//! Runs the command that the arguments ask for, and works out the exit status.

use super::app::{App, is_script};
use super::arguments::{Arguments, WalkCommand};
use super::console::{Console, Stdin};
use super::examples::{EXAMPLES, Example};
use super::status::{FatalErrors, Outcome, Status, usage_error};
use super::{catalogue, completions, files, json, lsp, problem, repl};
use crate::check::{Effects, UnitInfo, UnitKind};
use crate::eval::Host;
use crate::report::diagnostic::{Fallible, closest};
use crate::report::source::{FileId, Source, Sources, normalise};
use crate::session::Ending;
use crate::session::decode::Stream;
use clap::CommandFactory;
use std::io::IsTerminal;
use std::path::Path;
use std::rc::Rc;

pub(super) fn run(arguments: &Arguments) -> Status {
    let console = Rc::new(Console::new(arguments));
    match App::new(arguments, &console, arguments.options()) {
        Ok(mut app) => {
            let outcome = app.dispatch();
            let status = exit_status(outcome, &console, app.session.sources());
            // The operating system reclaims the memory faster than it can be freed.
            std::mem::forget(app);
            status
        }
        Err(errors) => exit_status(Err(errors.into()), &console, &Sources::default()),
    }
}

fn exit_status(outcome: Outcome, console: &Console, sources: &Sources) -> Status {
    match outcome.and_then(|status| Ok(console.flush().map(|()| status)?)) {
        Ok(status) => status,
        Err(FatalErrors(errors, _))
            if errors
                .shown
                .iter()
                .any(|error| error.code == problem::CLOSED) =>
        {
            Status::Success
        }
        Err(FatalErrors(errors, status)) => {
            // Try twice, so that a failure of standard output does not keep the errors from
            // standard error.
            for _attempt in 0..2 {
                if console
                    .report(&errors, sources)
                    .and_then(|()| console.flush())
                    .is_ok()
                {
                    break;
                }
            }
            status
        }
    }
}

impl App<'_> {
    fn dispatch(&mut self) -> Outcome {
        let arguments = self.arguments;
        self.check_svg_path()?;
        match (&arguments.command, &arguments.code, &arguments.file) {
            (Some(WalkCommand::Run { file }), ..) => {
                self.script(Stream::open(file).map_err(usage_error)?)
            }
            (Some(WalkCommand::Check { files, bytecode }), ..) => self.check(files, *bytecode),
            (Some(WalkCommand::Fmt { check, files }), ..) => self.format_files(files, *check),
            (Some(WalkCommand::Table { target }), ..) => self.table(target),
            (Some(WalkCommand::Cases { routes, random }), ..) => self.cases(routes, *random),
            (Some(WalkCommand::Judge(options)), ..) => self.judge(options),
            (Some(WalkCommand::Lsp { .. }), ..) => lsp::serve(&self.console),
            (Some(WalkCommand::Repl), ..) => repl::run(self, None),
            (Some(WalkCommand::Worlds { name }), ..) => {
                catalogue::worlds(&self.console, name.as_deref())
            }
            (Some(WalkCommand::Examples { name, run, sample }), ..) => match name.as_deref() {
                Some(name) if *run => self.example(Example::named(name)?),
                Some(name) if *sample => catalogue::sample(&self.console, Example::named(name)?),
                name => catalogue::examples(&self.console, name),
            },
            (Some(WalkCommand::Completions { shell }), ..) => {
                self.console
                    .answer(completions::script(*shell).trim_end())?;
                Ok(Status::Success)
            }
            (None, Some(code), _) => {
                let file = self
                    .session
                    .add_source(Source::new("<code>", Rc::new(normalise(code))));
                self.run_file(file)
            }
            (None, None, Some(path)) => {
                let mut stream = Stream::open(path).map_err(|problem| {
                    usage_error(problem.with_help(suggest_for_missing_file(path)))
                })?;
                if is_script(path, &mut stream)? {
                    return self.script(stream);
                }
                self.enter_world()?;
                self.check_overrides()?;
                self.answer_routes(stream)
            }
            (None, None, None) if std::io::stdin().is_terminal() => repl::run(self, None),
            (None, None, None) => {
                self.enter_world()?;
                self.check_overrides()?;
                self.answer_standard_input()
            }
        }
    }

    fn script(&mut self, stream: Stream) -> Outcome {
        let file = self.read_script(stream)?;
        self.run_file(file)
    }

    fn example(&mut self, example: &'static Example) -> Outcome {
        self.console.example.set(Some(example));
        let name = format!("{}.walk", example.name);
        self.script(Stream::new(name, example.script.as_bytes()))
    }

    fn run_file(&mut self, file: FileId) -> Outcome {
        self.enter_world()?;
        let unit = self.session.compile(file, UnitKind::Script)?;
        self.check_overrides()?;
        if unit.info.is_world_file && self.console.has_keyboard_input() {
            let source = self.session.sources().get(file);
            return repl::run(self, Some(Source::new(&source.name, source.shared_text())));
        }
        let before = (self.arguments.wants_picture()).then(|| self.session.evaluator.snapshot());
        self.console.reset_print_count(0);
        let mut ran = self.session.run(&unit);
        let mut presented = None;
        if let (true, Some(before), Err(error)) = (self.may_blame_picture(&ran), before, &ran) {
            let shown = self.present_walk();
            let (again, picture_error) = self.repeat_without_picture(error, |session| {
                session.evaluator.restore(before);
                session.run(&unit)
            });
            (ran, presented) = (
                again,
                Some(picture_error.map_or(shown, |it| Err(it.into()))),
            );
        }
        let ran = match ran {
            Ok(Ending::AwaitsRoutes) => return self.answer_standard_input(),
            Ok(Ending::Finished(answer)) => {
                let object = || {
                    json::walk(
                        &self.session.evaluator.current_walk_scene(),
                        None,
                        answer.as_deref(),
                    )
                };
                self.console
                    .answer_as(answer.as_deref(), object)
                    .and_then(|()| self.warn_of_ignored_routes(&unit.info))
            }
            Err(problem) if unit.info.is_world_file => return Err(problem.into()),
            Err(problem) => Err(problem),
        };
        // Draw the picture even if the run failed, to show how far it got.
        let drawn = presented
            .unwrap_or_else(|| self.present_walk())
            .and_then(|status| Ok(self.write_requested_svg().map(|()| status)?));
        ran?;
        drawn
    }

    fn warn_of_ignored_routes(&self, script: &UnitInfo) -> Fallible {
        let is_unread =
            self.console.stdin.get() == Stdin::Unread && !script.effects.contains(Effects::INPUT);
        let may_have_routes = is_unread && !script.moves && !std::io::stdin().is_terminal();
        match script.first_non_definition {
            Some(statement) if may_have_routes && files::is_input_waiting() => self.console.warn(
                problem::almost_world_file(statement).into(),
                self.session.sources(),
            ),
            _ => Ok(()),
        }
    }

    fn answer_standard_input(&mut self) -> Outcome {
        if self.console.stdin.get() == Stdin::Input {
            self.console
                .warn(problem::no_routes_left(None).into(), self.session.sources())?;
        }
        self.console
            .stdin
            .set(Stdin::Reserved("used for the routes"));
        self.answer_routes(self.console.standard_input())
    }
}

/// A suggestion for a file that does not exist.
fn suggest_for_missing_file(path: &Path) -> Option<String> {
    let (word, command) = (
        path.to_str().filter(|_| !path.exists())?,
        Arguments::command(),
    );
    let name = path.file_stem()?.to_str()?;
    if let Some(command) = closest(word, command.get_subcommands().map(clap::Command::get_name)) {
        Some(format!("did you mean `walk {command}`?"))
    } else if EXAMPLES.iter().any(|example| example.name == name) {
        Some(format!(
            "`walk examples {name} > {name}.walk` saves the bundled example with that name"
        ))
    } else {
        crate::syntax::token::begins_route(name)
            .then(|| format!("to follow a route, write `echo {word} | walk`"))
    }
}
