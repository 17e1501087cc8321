//! Tests of `walk lsp` through the Language Server Protocol.

mod client;
mod diagnostics;
mod help;
mod names;
mod protocol;
