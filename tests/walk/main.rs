//! Tests that drive the `walk` binary as its users do.

mod collections;
mod command_line;
mod diagnostics;
mod docs;
mod examples;
mod harness;
mod json;
mod layers;
mod limits;
mod meaning;
mod misreading;
mod model;
mod pictures;
mod repl;
mod routes;
mod saved_input;
mod scripts;
mod search;
mod skipping;
#[cfg(unix)]
mod terminal;
mod worlds;
