//! Pictures of a walk: in characters, and as SVG.

mod canvas;
mod grid;
mod neighbours;
mod replay;
mod scene;
mod svg;

pub(crate) use replay::Replay;
pub(crate) use svg::svg;

use crate::eval::State;
use scene::Scene;

/// The room for a picture in characters.
#[derive(Clone, Copy)]
pub(crate) struct Screen {
    pub columns: usize,
    pub lines: usize,
    pub colour: bool,
}

impl Screen {
    /// For output that is no terminal.
    pub const PLAIN: Screen = Screen { columns: 120, lines: 62, colour: false };
}

/// The map round the walker, and a line that says where that is.
pub(crate) fn text(state: &State, screen: Screen) -> String {
    let (scene, room) = (Scene(state), Screen { lines: screen.lines.saturating_sub(1), ..screen });
    let (canvas, is_cropped) = grid::draw(scene, room).unwrap_or_else(|| (neighbours::draw(scene, room), false));
    format!("{}{}{}", canvas.render(screen.colour), scene.caption(), if is_cropped { " (cropped)" } else { "" })
}
