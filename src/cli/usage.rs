//! Parses the arguments, and prints the help or a usage error.

use super::arguments::Arguments;
use super::output::{Channel, Output};
use super::status::Status;
use crate::report::diagnostic::Problem;
use crate::report::render;
use crate::report::source::{Sources, printable_line};
use clap::error::ErrorKind;
use clap::{ColorChoice, CommandFactory, FromArgMatches, ValueEnum};
use std::ffi::OsString;

const PIPE_COLUMNS: usize = 100;

/// The arguments, or the exit status if help or an error has been printed.
pub(super) fn read_arguments() -> Result<Arguments, Status> {
    let words: Vec<OsString> = std::env::args_os().collect();
    let error = match parse(&words, PIPE_COLUMNS) {
        Ok(arguments) => return Ok(arguments),
        Err(error) => error,
    };
    let channel = if error.use_stderr() {
        Channel::Messages
    } else {
        Channel::Answers
    };
    let visible: Vec<OsString> = words
        .iter()
        .map(|word| printable_line(&word.to_string_lossy()).into())
        .collect();
    let columns = channel.size().map_or(PIPE_COLUMNS, |(columns, _)| columns);
    let styled = parse(&visible, columns).err().unwrap_or(error).render();

    let mut output = Output::new(requested_colour(&visible), false);
    let text = if output.has_colour(channel) {
        styled.ansi().to_string()
    } else {
        styled.to_string()
    };
    let written = output
        .line(channel, text.trim_end().as_bytes())
        .and_then(|()| output.flush());
    Err(match written {
        _ if channel == Channel::Messages => Status::UsageError,
        Err(problem) if problem.code != super::problem::CLOSED => report_failure(&problem, output),
        _ => Status::Success,
    })
}

fn parse(words: &[OsString], columns: usize) -> Result<Arguments, clap::Error> {
    let mut command = Arguments::command().term_width(columns);
    let arguments = Arguments::from_arg_matches(&command.try_get_matches_from_mut(words)?)?;
    if arguments.command.is_some() && (arguments.file.is_some() || arguments.code.is_some()) {
        let message = "a command cannot follow a file or `-e`; put the command first";
        return Err(command.error(ErrorKind::ArgumentConflict, message));
    }
    Ok(arguments)
}

/// Finds `--color` by hand, because the parser stops at `--help` or at an error and may not have
/// reached it.
fn requested_colour(words: &[OsString]) -> ColorChoice {
    let words: Vec<&str> = words
        .iter()
        .filter_map(|word| word.to_str())
        .flat_map(|word| word.splitn(2, '='))
        .collect();
    let value = words.windows(2).rev().find(|pair| pair[0] == "--color");
    value
        .and_then(|pair| ColorChoice::from_str(pair[1], false).ok())
        .unwrap_or_default()
}

fn report_failure(problem: &Problem, mut output: Output) -> Status {
    let report = render::full(
        problem,
        &Sources::default(),
        output.has_colour(Channel::Messages),
    );
    _ = output
        .line(Channel::Messages, report.as_bytes())
        .and_then(|()| output.flush());
    Status::Failure
}
