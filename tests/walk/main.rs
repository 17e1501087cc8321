//! End-to-end tests, which run the `walk` binary as its users do.

mod boards;
mod bytecode;
mod collections;
mod command_line;
mod compatibility;
mod diagnostics;
mod docs;
mod examples;
mod formatter;
mod growth;
mod harness;
mod json;
mod layers;
mod limits;
mod lost_changes;
mod lsp;
mod maps;
mod misreading;
mod pictures;
mod repl;
mod routes;
mod saved_input;
mod scripts;
mod search;
mod skipping;
#[cfg(unix)]
mod terminal;
mod walkers;
mod walking;
mod worlds;
