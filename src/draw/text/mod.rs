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

pub(crate) use shot::Shot;

use super::Screen;
use crate::walker::Scene;

/// A picture of what there is to see, and a line that says where the walker is.
pub(crate) fn text(scene: &Scene, screen: Screen) -> String {
    Shot::of(scene, screen).draw(scene, screen)
}
