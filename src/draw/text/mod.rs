//! Pictures in characters.

mod braille;
mod canvas;
mod chart;
mod compact;
mod dots;
mod framing;
mod grid;
mod neighbours;
mod overview;

pub(crate) use framing::{Framing, text};
