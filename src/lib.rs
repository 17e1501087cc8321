//! x
#![allow(dead_code, unused_imports)]
mod eval;
mod syntax;
mod world;
pub use world::{CellId, Crossing, Side, World};
