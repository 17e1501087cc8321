//! Tests that drive the `walk` binary as its users do.

mod command_line;
mod diagnostics;
mod docs;
mod examples;
mod harness;
mod json;
mod limits;
mod model;
mod pictures;
mod repl;
mod routes;
mod saved_input;
mod scripts;
mod skipping;
#[cfg(unix)]
mod terminal;
mod worlds;
