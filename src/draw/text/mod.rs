//! Pictures in characters.

mod braille;
mod canvas;
mod chart;
mod dots;
mod grid;
mod letters;
mod neighbours;
mod overview;
mod shot;

pub(crate) use shot::{Shot, text};
