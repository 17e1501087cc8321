//! The public Rust API, which runs Walk with strings in place of the standard streams.

use super::decode::normalise_within;
use super::{Ending, Session};
use crate::check::UnitKind;
use crate::draw::{self, Screen};
use crate::eval::{DEFAULT_MAX_MEMORY, Host, Options};
use crate::report::diagnostic::{Diagnostics, Fallible};
use crate::report::render;
use crate::report::source::{
    MAX_INPUT_BYTES, MAX_LINE_BYTES, MAX_SCRIPT_BYTES, Position, Source, Sources,
};
use crate::report::text::describe_bytes;
use crate::walker::Scene;
use crate::world::World;
use crate::{route, value};
use std::cell::RefCell;
use std::fmt;
use std::rc::Rc;

const INPUT: &str = "<input>";

/// Runs `script` with this `input`, and returns everything that it prints.
///
/// A script that contains only definitions answers each line of `input` as a route.
pub fn run(script: &str, input: &str) -> Result<String, Error> {
    with_session(None, input, |session, host| {
        output_of(session, host, script)
    })
}

/// Like [`run`], starting in `world`.
pub fn run_on(world: impl World + 'static, script: &str, input: &str) -> Result<String, Error> {
    with_session(Some(Box::new(world)), input, |session, host| {
        output_of(session, host, script)
    })
}

/// Follows `route` in the built-in world with this name, and returns the answer.
pub fn follow(world: &str, route: &str) -> Result<String, Error> {
    with_session(None, "", |session, _| {
        session.select_built_in(world)?;
        answer(session, route)
    })
}

/// Follows `route` in `world`, and returns the answer.
pub fn follow_on(world: impl World + 'static, route: &str) -> Result<String, Error> {
    with_session(Some(Box::new(world)), "", |session, _| {
        answer(session, route)
    })
}

/// An error in a script, a route or an input.
///
/// It displays as the whole report, without colour. The methods describe the first error in it.
#[derive(Clone, Debug)]
pub struct Error {
    code: &'static str,
    message: String,
    position: Option<Position>,
    report: String,
}

impl Error {
    fn new(errors: &Diagnostics, sources: &Sources) -> Error {
        let first = errors.shown.first();
        Error {
            code: first.map_or("", |first| first.code),
            message: first.map(|first| first.message.clone()).unwrap_or_default(),
            position: first
                .and_then(|first| first.span())
                .map(|span| sources.position(span)),
            report: render::all(errors, sources, false).trim_end().to_owned(),
        }
    }

    /// The stable name of this kind of error, such as `unknown-name`.
    pub fn code(&self) -> &str {
        self.code
    }

    /// What is wrong, in one line.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The line of the cause, from 1.
    pub fn line(&self) -> Option<usize> {
        self.position.map(|position| position.line)
    }

    /// The column of the cause in characters, from 1.
    pub fn column(&self) -> Option<usize> {
        self.position.map(|position| position.column)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.report)
    }
}

impl std::error::Error for Error {}

struct StringHost {
    input: String,
    output: RefCell<String>,
}

impl Host for StringHost {
    fn print(&self, line: &str) -> Fallible {
        let mut output = self.output.borrow_mut();
        if output.len() + line.len() > DEFAULT_MAX_MEMORY {
            return Err(value::problem::too_much_memory(
                None,
                describe_bytes(DEFAULT_MAX_MEMORY),
            ));
        }
        output.extend([line, "\n"]);
        Ok(())
    }

    fn input(&self, _: &mut Sources) -> Fallible<(String, String)> {
        Ok((INPUT.into(), self.input.clone()))
    }

    fn show(&self, scene: &Scene) -> Fallible {
        self.print(&draw::text(scene, Screen::PLAIN))
    }
}

fn with_session(
    world: Option<Box<dyn World>>,
    input: &str,
    work: impl FnOnce(&mut Session, &StringHost) -> Result<String, Diagnostics>,
) -> Result<String, Error> {
    let unplaced = |errors: Diagnostics| Error::new(&errors, &Sources::default());
    let input = normalise_within(input, INPUT, MAX_INPUT_BYTES)
        .map_err(|problem| unplaced(problem.into()))?;
    let host = Rc::new(StringHost {
        input,
        output: RefCell::default(),
    });
    let mut session = Session::new(host.clone(), Options::default(), world).map_err(unplaced)?;
    work(&mut session, &host).map_err(|errors| Error::new(&errors, session.sources()))
}

/// Runs a script, or answers each line of `input` if it is a world file. All output goes to the
/// session's host.
pub(crate) fn run_script(
    session: &mut Session,
    script: &str,
    input: &str,
) -> Result<(), Diagnostics> {
    let host = session.host.clone();
    let source = Source::new(
        "<script>",
        Rc::new(normalise_within(script, "<script>", MAX_SCRIPT_BYTES)?),
    );
    let file = session.add_source(source);
    let unit = session.compile(file, UnitKind::Script)?;
    match session.run(&unit)? {
        Ending::Finished(answer) => answer.iter().try_for_each(|answer| host.print(answer))?,
        Ending::AwaitsRoutes => {
            let evaluator = &mut session.evaluator;
            evaluator.prepare_for_routes()?;
            for (number, line) in (1..).zip(input.lines()) {
                if !route::is_blank(line, evaluator.command_set()) {
                    host.print(&evaluator.answer_route(line, INPUT, number)?)?;
                }
            }
        }
    }
    Ok(())
}

fn output_of(
    session: &mut Session,
    host: &StringHost,
    script: &str,
) -> Result<String, Diagnostics> {
    run_script(session, script, &host.input)?;
    Ok(host.output.take())
}

fn answer(session: &mut Session, route: &str) -> Result<String, Diagnostics> {
    session.evaluator.prepare_for_routes()?;
    Ok(session.evaluator.answer_route(
        &normalise_within(route, "<route>", MAX_LINE_BYTES)?,
        "<route>",
        1,
    )?)
}
