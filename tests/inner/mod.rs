//! Seeded property tests. They are compiled into the library, to reach the parser and the options.

mod assist;
mod format;
mod geometry;
mod grammar;
mod in_place;
mod keys;
mod mazes;
mod no_panics;
mod page;
mod quick_ops;
mod search;
mod short_cuts;
mod skipping;
mod support;
mod textmate;
mod timeline;
