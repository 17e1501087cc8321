//! Seeded property tests. They are compiled into the library, to reach the parser and the options.

mod assist;
mod fast_paths;
mod format;
mod geometry;
mod grammar;
mod in_place;
mod keys;
mod mazes;
mod no_panics;
mod optimisations;
mod page;
mod search;
mod skipping;
mod support;
mod textmate;
mod timeline;
