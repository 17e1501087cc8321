//! Tests that need private items, such as the parser and the evaluator's options, and so are
//! compiled into the library. Most are seeded property tests, and `language` runs the scripts
//! in `tests/language`.

mod animation;
mod assist;
mod fast_paths;
mod format;
mod geometry;
mod grammar;
mod in_place;
mod keys;
mod language;
mod mazes;
mod no_panics;
mod optimisations;
mod page;
mod page_console;
mod page_debugger;
mod page_drawing;
mod page_steering;
mod protocol;
mod search;
mod skipping;
mod support;
mod textmate;
mod timeline;
