//! The `walk` command: arguments, files, the standard streams and the terminal REPL.

mod animation;
mod app;
mod arguments;
mod cases;
mod catalogue;
mod check;
mod completions;
mod console;
mod dispatch;
mod examples;
mod files;
mod fmt;
mod json;
mod judge;
mod line_mode;
mod lsp;
mod orphans;
mod output;
mod pictures;
mod problem;
mod repl;
mod rerun;
mod signals;
mod solver;
mod status;
mod table;

use status::Status;
use std::process::ExitCode;

pub(crate) fn main() -> ExitCode {
    let status = arguments::read_arguments()
        .map_or_else(|status| status, |arguments| dispatch::run(&arguments));
    if status == Status::Interrupted {
        signals::INTERRUPT.raise_default();
    }
    ExitCode::from(status as u8)
}
