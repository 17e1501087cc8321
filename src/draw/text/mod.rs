//! Pictures in characters.

mod braille;
mod canvas;
mod grid;
mod neighbours;

use super::Screen;
use super::view::Survey;
use crate::walker::Scene;

/// The map round the walker, and a line that says where that is.
pub(crate) fn text(scene: &Scene, screen: Screen) -> String {
    let view = &Survey::new(scene);
    let room = Screen {
        lines: screen.lines.saturating_sub(1),
        ..screen
    };
    // Programs read the table of neighbours that a flat tiling prints into a pipe.
    let takes_dots = screen.is_terminal || view.terrain().regular().is_some();
    let (canvas, is_cropped) = if let Some(drawn) = grid::draw(view, room) {
        drawn
    } else if takes_dots && let Some(canvas) = braille::draw(view, room) {
        (canvas, false)
    } else {
        (neighbours::draw(view, room), false)
    };
    let cropped = if is_cropped { " (cropped)" } else { "" };
    format!(
        "{}{}{cropped}",
        canvas.render(screen.colour),
        view.caption()
    )
}
