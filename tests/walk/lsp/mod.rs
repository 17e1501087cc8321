//! `walk lsp`, spoken to as an editor does.

mod client;
mod diagnostics;
mod help;
mod names;
mod protocol;
