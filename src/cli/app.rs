//! One call of `walk`: what it is asked to do, and how it ends.

use super::arguments::{Arguments, Command};
use super::console::{Console, Stdin};
use super::decode::Stream;
use super::{catalogue, files, json, problem, repl, signals};
use crate::check::{BUILT_IN_WORLDS, DEFAULT_WORLD, Effects, Purpose, Traits};
use crate::eval::{Host, Options};
use crate::report::diagnostic::{Diagnostics, Fallible, Problem, closest, did_you_mean};
use crate::report::source::{FileId, MOST_SCRIPT, Source, Sources, tidy};
use crate::session::{Ending, Session};
use clap::CommandFactory;
use std::io::IsTerminal;
use std::path::Path;
use std::rc::Rc;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[repr(u8)]
pub(super) enum Status {
    Success = 0,
    Failure = 1,
    WrongCall = 2,
    Interrupted = signals::INTERRUPTED,
}

/// Errors that end the call, and have not been reported yet.
pub(super) struct Halt(pub Diagnostics, pub Status);

impl From<Diagnostics> for Halt {
    fn from(errors: Diagnostics) -> Halt {
        Halt(errors, Status::Failure)
    }
}

impl From<Problem> for Halt {
    fn from(problem: Problem) -> Halt {
        Halt(problem.into(), Status::Failure)
    }
}

pub(super) fn wrong_call(problem: Problem) -> Halt {
    Halt(problem.into(), Status::WrongCall)
}

pub(super) type Outcome<T = Status> = Result<T, Halt>;

pub(super) struct App<'a> {
    pub arguments: &'a Arguments,
    pub console: Rc<Console>,
    pub session: Session,
}

pub(super) fn run(arguments: &Arguments) -> Status {
    let console = Rc::new(Console::new(arguments));
    match App::new(arguments, &console, arguments.options()) {
        Ok(mut app) => {
            let outcome = app.dispatch();
            let status = conclude(outcome, &console, app.session.sources());
            // The system takes the memory back faster than it can be freed.
            std::mem::forget(app);
            status
        }
        Err(errors) => conclude(Err(errors.into()), &console, &Sources::default()),
    }
}

fn conclude(outcome: Outcome, console: &Console, sources: &Sources) -> Status {
    match outcome.and_then(|status| Ok(console.settle().map(|()| status)?)) {
        Ok(status) => status,
        Err(Halt(errors, _))
            if errors
                .shown
                .iter()
                .any(|error| error.code == problem::CLOSED) =>
        {
            Status::Success
        }
        Err(Halt(errors, status)) => {
            // If standard output fails, that must not keep the errors from standard error.
            for _attempt in 0..2 {
                if console
                    .report(&errors, sources)
                    .and_then(|()| console.settle())
                    .is_ok()
                {
                    break;
                }
            }
            status
        }
    }
}

impl<'a> App<'a> {
    pub fn new(
        arguments: &'a Arguments,
        console: &Rc<Console>,
        options: Options,
    ) -> Result<App<'a>, Diagnostics> {
        let mut session = Session::new(console.clone(), options, None)?;
        session.overrides = arguments.overrides();
        Ok(App {
            arguments,
            console: console.clone(),
            session,
        })
    }

    fn dispatch(&mut self) -> Outcome {
        let arguments = self.arguments;
        self.check_svg_path()?;
        match (&arguments.command, &arguments.code, &arguments.file) {
            (Some(Command::Run { file }), ..) => {
                self.script(Stream::open(file).map_err(wrong_call)?)
            }
            (Some(Command::Check { files }), ..) => self.check(files),
            (Some(Command::Repl), ..) => repl::run(self, None),
            (Some(Command::Worlds { name }), ..) => {
                catalogue::worlds(&self.console, name.as_deref())
            }
            (Some(Command::Examples { name }), ..) => {
                catalogue::examples(&self.console, name.as_deref())
            }
            (Some(Command::Completions { shell }), ..) => {
                let mut script = Vec::new();
                clap_complete::generate(*shell, &mut Arguments::command(), "walk", &mut script);
                self.console
                    .answer(String::from_utf8_lossy(&script).trim_end())?;
                Ok(Status::Success)
            }
            (None, Some(code), _) => {
                let file = self
                    .session
                    .add_source(Source::new("<code>", Rc::new(tidy(code))));
                self.run_file(file)
            }
            (None, None, Some(path)) => {
                let mut stream = Stream::open(path)
                    .map_err(|problem| wrong_call(problem.or_help(meant(path))))?;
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

    pub fn read_script(&mut self, mut stream: Stream) -> Fallible<FileId> {
        let text = stream.read_all(MOST_SCRIPT, self.session.evaluator.sources_mut())?;
        Ok(self
            .session
            .add_source(Source::new(&stream.name, Rc::new(text))))
    }

    /// A `--let` that no script so far has taken is a wrong call.
    pub fn check_overrides(&self) -> Outcome<()> {
        let Some(unused) = self.session.overrides.iter().find(|given| !given.is_used) else {
            return Ok(());
        };
        let help = did_you_mean(
            &unused.name,
            self.session.evaluator.program().names.variables.all(),
        );
        Err(wrong_call(
            problem::unknown_let(None, &unused.name).or_help(help),
        ))
    }

    /// Selects what `--world` names, and gives the code that would do the same.
    pub fn enter_world(&mut self) -> Outcome<String> {
        let Some(path) = &self.arguments.world else {
            return Ok(format!("world {DEFAULT_WORLD}"));
        };
        let name = path.to_string_lossy();
        let is_built_in = BUILT_IN_WORLDS
            .iter()
            .any(|(built_in, _)| *built_in == name);
        if is_built_in || !path.exists() && !name.contains(['.', '/', '\\']) {
            return self
                .session
                .select_built_in(&name)
                .map(|()| format!("world {name}"))
                .map_err(|errors| Halt(errors, Status::WrongCall));
        }
        let file = self.read_script(Stream::open(path).map_err(wrong_call)?)?;
        let unit = self.session.compile(file, Purpose::Part)?;
        if !unit.traits.is_world_file {
            return Err(wrong_call(problem::no_world_file(None, name)));
        }
        self.session.load_world_file(&unit)?;
        Ok(self.session.sources().get(file).text().to_owned())
    }

    fn script(&mut self, stream: Stream) -> Outcome {
        let file = self.read_script(stream)?;
        self.run_file(file)
    }

    fn run_file(&mut self, file: FileId) -> Outcome {
        self.enter_world()?;
        let unit = self.session.compile(file, Purpose::Script)?;
        self.check_overrides()?;
        if unit.traits.is_world_file && std::io::stdin().is_terminal() {
            let source = self.session.sources().get(file);
            return repl::run(self, Some(Source::new(&source.name, source.shared_text())));
        }
        let ran = match self.session.run(&unit) {
            Ok(Ending::AwaitsRoutes) => return self.answer_standard_input(),
            Ok(Ending::Finished(answer)) => {
                let object =
                    || json::walk(&self.session.evaluator.own_scene(), None, answer.as_deref());
                self.console
                    .answer_as(answer.as_deref(), object)
                    .and_then(|()| self.warn_of_ignored_routes(&unit.traits))
            }
            Err(problem) if unit.traits.is_world_file => return Err(problem.into()),
            Err(problem) => Err(problem),
        };
        // The picture of a run that failed shows how far it came.
        let drawn = self
            .present_walk()
            .and_then(|status| Ok(self.write_asked_svg().map(|()| status)?));
        ran?;
        drawn
    }

    fn warn_of_ignored_routes(&self, script: &Traits) -> Fallible {
        let is_unread =
            self.console.stdin.get() == Stdin::Unread && !script.effects.contains(Effects::INPUT);
        let may_have_routes = is_unread && !script.moves && !std::io::stdin().is_terminal();
        match script.almost_world_file {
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
        self.console.stdin.set(Stdin::Holds("the routes"));
        self.answer_routes(Stream::standard_input())
    }
}

pub(super) fn is_script(path: &Path, stream: &mut Stream) -> Fallible<bool> {
    Ok(path
        .extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("walk"))
        || stream.starts_with(b"#!")?)
}

/// What a file that is not there may have been meant as.
fn meant(path: &Path) -> Option<String> {
    let (word, command) = (
        path.to_str().filter(|_| !path.exists())?,
        Arguments::command(),
    );
    let name = path.file_stem()?.to_str()?;
    if let Some(command) = closest(word, command.get_subcommands().map(clap::Command::get_name)) {
        Some(format!("did you mean `walk {command}`?"))
    } else if catalogue::EXAMPLES
        .iter()
        .any(|(example, _)| *example == name)
    {
        Some(format!(
            "`walk examples {name} > {name}.walk` saves the bundled example of that name"
        ))
    } else {
        crate::syntax::token::begins_route(name)
            .then(|| format!("to follow a route, write `echo {word} | walk`"))
    }
}
