//! Parses the command-line arguments, and prints the help or a usage error. The doc comments on the
//! arguments are the text of `--help`.

use super::output::{Channel, Output, is_dumb};
use super::status::Status;
use crate::check::Override;
use crate::eval::{DEFAULT_MAX_WORK, Options};
use crate::report::diagnostic::Problem;
use crate::report::render;
use crate::report::source::{Sources, normalise, printable_line};
use crate::report::text::quote;
use crate::value::Value;
use clap::error::ErrorKind;
use clap::{
    Args, ColorChoice, CommandFactory, FromArgMatches, Parser, Subcommand, ValueEnum, ValueHint,
};
use std::ffi::OsString;
use std::io::IsTerminal;
use std::path::PathBuf;
use std::time::Duration;

const EXAMPLES: &str = "\
Examples:
  walk                                      explore in the REPL
  echo 5R1R2L1 | walk                       answer a route: 0369cfgdab
  walk --world pentagon routes.txt          answer each line in another world
  walk island.walk < island.txt             run a script on its input
  walk -e 'world hex; 3R2' --svg walk.svg   run some code and draw it
  walk examples maze --run --show           run a bundled example on its sample
  walk examples island > island.walk        start from a bundled example
  walk judge warped -- python3 solver.py    test a program that solves a puzzle

Exit status: 0 on success, 1 for an error in a script or its input or a failed solver, 2 for a usage error.";

/// A tiny language for walking on maps: grids, hexagons, graphs, tilings and folded cubes
#[derive(Parser)]
#[command(name = "walk", version, after_help = EXAMPLES)]
pub(super) struct Arguments {
    #[command(subcommand)]
    pub command: Option<WalkCommand>,
    /// A script (named *.walk, or starting with #!) or a file with one route per line
    #[arg(value_hint = ValueHint::FilePath)]
    pub file: Option<PathBuf>,
    /// Run this code as a script
    #[arg(
        short = 'e',
        long = "eval",
        value_name = "CODE",
        conflicts_with = "file",
        allow_hyphen_values = true
    )]
    pub code: Option<String>,
    /// Start in this built-in world, or load the definitions in this file and start in its last
    /// world [default: warped]
    #[arg(short, long, global = true, value_name = "NAME|FILE", value_hint = ValueHint::FilePath)]
    pub world: Option<PathBuf>,
    /// Read `input` from this file, not from standard input
    #[arg(long, global = true, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub input: Option<PathBuf>,
    /// Replace the value of a top-level `let` with an integer or a string
    #[arg(long = "let", global = true, value_name = "NAME=VALUE", value_parser = parse_assignment)]
    pub overrides: Vec<(String, LetValue)>,
    /// Seed the random number generator
    #[arg(long, global = true, value_name = "N", default_value_t = 0, value_parser = parse_seed, allow_negative_numbers = true)]
    pub seed: u64,
    /// Draw the last walk into this file; with `-`, write it to standard output and the answers to
    /// standard error
    #[arg(long, global = true, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub svg: Option<PathBuf>,
    /// Draw the walk on standard error
    #[arg(long, global = true)]
    pub show: bool,
    /// Replay the walk in the terminal or, with `--svg`, in that file
    #[arg(long, global = true)]
    pub animate: bool,
    /// Print each action on standard error
    #[arg(long, global = true)]
    pub trace: bool,
    /// How to write answers and errors
    #[arg(long, global = true, default_value = "text")]
    pub format: Format,
    /// The limit on steps, turns, loop iterations and calls for each script or route; 0 removes it
    #[arg(long, global = true, value_name = "N", default_value_t = DEFAULT_MAX_WORK, value_parser = parse_count)]
    pub max_steps: u64,
    /// The limit on memory for values, worlds, walks and searches, in bytes or with K, M or G; 0
    /// removes it
    #[arg(long, global = true, value_name = "SIZE", default_value = "1G", value_parser = parse_size)]
    pub max_memory: usize,
    /// When to use colour; `auto` respects NO_COLOR
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto")]
    pub color: ColorChoice,
}

#[derive(Subcommand)]
pub(super) enum WalkCommand {
    /// Run a script, whatever its file is called
    Run {
        #[arg(value_hint = ValueHint::FilePath)]
        file: PathBuf,
    },
    /// Report the errors that can be found without running the script
    Check {
        /// Also print the bytecode of each script that has no error, with its source lines
        #[arg(long)]
        bytecode: bool,
        /// Scripts, or files of routes
        #[arg(required = true, value_hint = ValueHint::FilePath)]
        files: Vec<PathBuf>,
    },
    /// Format scripts, changing only whitespace
    Fmt {
        /// Do not write; list the files that would change, and exit with 1 if there are any
        #[arg(long)]
        check: bool,
        /// Scripts, or `-` to format standard input to standard output
        #[arg(required = true, value_hint = ValueHint::FilePath)]
        files: Vec<PathBuf>,
    },
    /// Print a world's transition table: what lies behind each side of each cell
    Table {
        /// A built-in world or a world file
        #[arg(value_name = "WORLD", value_hint = ValueHint::FilePath)]
        target: PathBuf,
    },
    /// Print test routes that reveal any one wrong entry in a world's table
    Cases {
        #[command(flatten)]
        routes: TestRoutes,
        /// Print this many different random routes instead
        #[arg(long, value_name = "N", value_parser = parse_route_count)]
        random: Option<usize>,
    },
    /// Test a solver's program on a world, and find a short route on which it fails
    Judge(JudgeArguments),
    /// Run the language server on standard input and output
    Lsp {
        /// Ignored; some editors always pass it
        #[arg(long)]
        stdio: bool,
        /// Ignored; the server exits when the editor closes its input
        #[arg(long = "clientProcessId", value_name = "PID")]
        client_process_id: Option<u32>,
    },
    /// Start the interactive REPL
    Repl,
    /// List the built-in worlds, or print one
    Worlds { name: Option<String> },
    /// List the bundled examples, or print or run one
    Examples {
        name: Option<String>,
        /// Run it on its sample input
        #[arg(long, requires = "name")]
        run: bool,
        /// Print its sample input
        #[arg(long, requires = "name", conflicts_with = "run")]
        sample: bool,
    },
    /// Print the completions for a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub(super) struct TestRoutes {
    /// A built-in world or a world file
    #[arg(value_name = "WORLD", value_hint = ValueHint::FilePath)]
    pub target: PathBuf,
    /// Use only these commands in routes, as in "F a c"; any number stands for all numbers
    #[arg(long, value_name = "LIST", allow_hyphen_values = true)]
    pub commands: Option<String>,
}

#[derive(Args)]
pub(super) struct JudgeArguments {
    #[command(flatten)]
    pub routes: TestRoutes,
    /// Start the program once for each route
    #[arg(long)]
    pub each: bool,
    /// The time limit for each run of the program
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = parse_seconds)]
    pub timeout: Duration,
    /// The program and its arguments. It reads a route from each line, and prints its answer
    #[arg(last = true, required = true, value_name = "COMMAND", value_hint = ValueHint::FilePath)]
    pub program: Vec<OsString>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum Format {
    Text,
    Json,
}

/// The value of a `--let`.
#[derive(Clone)]
pub(super) enum LetValue {
    Int(i64),
    Str(String),
}

impl LetValue {
    pub fn code(&self) -> String {
        match self {
            LetValue::Int(number) => number.to_string(),
            LetValue::Str(text) => quote(text),
        }
    }
}

impl Arguments {
    /// The `--let` values. If a name is given twice, the later value wins.
    pub fn overrides(&self) -> Vec<Override> {
        let mut overrides: Vec<Override> = Vec::new();
        for (name, given) in &self.overrides {
            let value = match given {
                LetValue::Int(number) => Value::Int(*number),
                LetValue::Str(text) => Value::string(text),
            };
            overrides.retain(|earlier| earlier.name != *name);
            overrides.push(Override {
                name: name.clone(),
                value,
                is_used: false,
            });
        }
        overrides
    }

    pub fn wants_picture(&self) -> bool {
        self.svg.is_some() || self.show || self.animate
    }

    /// With `--svg`, `--animate` applies to the file alone.
    pub fn animates_terminal(&self) -> bool {
        self.animate && self.svg.is_none()
    }

    /// Without a capable terminal, `--animate` acts as `--show`.
    pub fn records_animation(&self) -> bool {
        self.animate && (self.svg.is_some() || std::io::stderr().is_terminal() && !is_dumb())
    }

    pub fn draws_in_terminal(&self) -> bool {
        self.show || self.animates_terminal()
    }

    pub fn options(&self) -> Options {
        Options {
            max_work: Some(self.max_steps).filter(|&max| max > 0),
            max_memory: Some(self.max_memory).filter(|&max| max > 0),
            seed: self.seed,
            picture: self.wants_picture(),
            trace: self.trace || self.records_animation(),
            lists_actions: self.trace,
            counts_steps: self.format == Format::Json,
            ..Options::default()
        }
    }
}

fn parse_assignment(text: &str) -> Result<(String, LetValue), &'static str> {
    let (name, value) = text
        .split_once('=')
        .filter(|(name, _)| !name.trim().is_empty())
        .ok_or("write a name, `=` and a value, such as size=10")?;
    let digits = value.trim().replace('−', "-");
    let is_grouped = digits
        .split('_')
        .all(|group| group.ends_with(|c: char| c.is_ascii_digit()));
    let given = match digits.replace('_', "").parse() {
        Ok(number) if is_grouped => LetValue::Int(number),
        _ => LetValue::Str(if value.contains(['\r', '\n']) {
            normalise(value)
        } else {
            value.to_owned()
        }),
    };
    Ok((name.trim().to_owned(), given))
}

/// Parses a count. A comma is accepted only as a thousands separator, since many people use it for
/// fractions.
fn parse_count(text: &str) -> Result<u64, &'static str> {
    let has_fraction = text
        .rsplit_once(',')
        .is_some_and(|(whole, last)| last.len() != 3 || whole.trim_start_matches('0').is_empty());
    let number = text.replace(['_', ','], "").parse().ok();
    number
        .filter(|_| !has_fraction)
        .ok_or("write an integer, such as 5_000_000")
}

fn parse_route_count(text: &str) -> Result<usize, &'static str> {
    parse_count(text).map(|count| count.try_into().unwrap_or(usize::MAX))
}

fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|&seconds: &f64| seconds > 0.0);
    seconds
        .map(|seconds| Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))
        .ok_or("write a positive number of seconds, such as 2 or 0.5")
}

fn parse_seed(text: &str) -> Result<u64, &'static str> {
    parse_count(text).or(Err("write an integer from 0 to 2^64 - 1"))
}

fn parse_size(text: &str) -> Result<usize, &'static str> {
    let digits = text.trim_end_matches(char::is_alphabetic);
    let unit = match text[digits.len()..].to_lowercase().as_str() {
        "" | "b" => Some(1),
        "k" | "kb" | "kib" => Some(1 << 10),
        "m" | "mb" | "mib" => Some(1 << 20),
        "g" | "gb" | "gib" => Some(1 << 30),
        _ => None,
    };
    let bytes = || usize::try_from(parse_count(digits.trim()).ok()?.checked_mul(unit?)?).ok();
    bytes().ok_or("write an integer number of bytes, or a size such as 64M or 2G")
}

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
