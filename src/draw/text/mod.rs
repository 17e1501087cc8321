//! Text pictures for a terminal. `framing` chooses what to show, and the other modules each draw
//! one style.

mod braille;
mod canvas;
mod chart;
mod framing;
mod grid;
mod neighbours;
mod overview;

pub(crate) use framing::{Framing, text};
