//! The command line: arguments, files, the standard streams and the REPL.

mod app;
mod arguments;
mod catalogue;
mod check;
mod console;
mod decode;
mod interrupt;
mod json;
mod lines;
mod output;
mod pictures;
pub(crate) mod problem;
mod repl;
mod routes;

use crate::eval::on_deep_stack;
use arguments::Arguments;
use std::process::ExitCode;

pub(crate) fn main() -> ExitCode {
    let arguments = Arguments::read();
    ExitCode::from(on_deep_stack(|| app::run(&arguments)) as u8)
}
