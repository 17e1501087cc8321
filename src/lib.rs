//! Walk is a tiny language for walking on maps: grids, hexagons, graphs, tilings and folded cubes.
//!
//! ```
//! assert_eq!(walklang::follow("warped", "5R1R2L1")?, "0369cfgdab");
//! assert_eq!(walklang::run("world plane; follow input; print here.x", "R12")?, "12\n");
//!
//! let error = walklang::follow("warped", "5RX2").unwrap_err();
//! assert_eq!((error.code(), error.line(), error.column()), ("unknown-command", Some(1), Some(3)));
//! # Ok::<(), walklang::Error>(())
//! ```
//!
//! To walk on a world that is written in Rust, implement [`World`] and call [`run_on`] or
//! [`follow_on`].

// Much of the core is there for one front end alone.
#![cfg_attr(
    not(all(feature = "cli", feature = "playground")),
    allow(dead_code, unused_imports)
)]

mod assist;
mod check;
#[cfg(feature = "cli")]
mod cli;
mod draw;
mod eval;
mod format;
mod lsp;
#[cfg(any(test, feature = "playground"))]
#[doc(hidden)]
pub mod page;
mod repl;
mod report;
mod route;
mod session;
mod setter;
mod syntax;
mod timeline;
mod value;
mod walker;
mod world;

/// Tests that need more than the public API.
#[cfg(test)]
#[path = "../tests/inner/mod.rs"]
mod inner_tests;

#[cfg(doctest)]
#[doc = include_str!("../docs/rust.md")]
struct Manual;

pub use session::api::{Error, follow, follow_on, run, run_on};
pub use world::{CellId, Crossing, Side, World};

/// The body of the `walk` binary. It is not part of the API.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub fn command_line() -> std::process::ExitCode {
    cli::main()
}
