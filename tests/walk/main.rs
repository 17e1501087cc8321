//! End-to-end tests, which run the `walk` binary as its users do.

mod animation;
mod bytecode;
mod cases;
mod command_line;
mod diagnostics;
mod docs;
mod examples;
mod figures;
mod formatter;
mod harness;
mod json;
#[cfg(unix)]
mod judge;
mod layers;
mod limits;
mod lsp;
mod maps;
mod mutation;
mod pictures;
mod repl;
mod saved_input;
mod table;
#[cfg(unix)]
mod terminal;
