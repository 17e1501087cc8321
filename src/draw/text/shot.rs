//! What a picture in characters is of: the surroundings of one cell, or all that there is to see.

use super::canvas::Canvas;
use super::chart::{CellShape, Chart};
use super::{braille, grid, neighbours, overview};
use crate::draw::Screen;
use crate::draw::layout::Bounds;
use crate::draw::view::{Survey, View};
use crate::report::source::visible_line;
use crate::report::text::quote;
use crate::walker::Scene;
use crate::world::{CellId, Place};

/// It can be kept for other moments of the same run, so that an animation stands still.
#[derive(Clone, Copy)]
pub(crate) struct Shot(Subject);

#[derive(Clone, Copy)]
enum Subject {
    Walker,
    /// The surroundings of a cell far from the walker.
    Cell(CellId),
    /// So much of a [`Chart`] with this origin.
    Whole(Place, Bounds),
}

/// Without the last line, which is for the caption.
fn room(screen: Screen) -> Screen {
    Screen {
        lines: screen.lines.saturating_sub(1),
        ..screen
    }
}

impl Shot {
    pub const CLOSE: Shot = Shot(Subject::Walker);

    pub fn of(scene: &Scene, screen: Screen) -> Shot {
        Shot(subject(&Survey::new(scene), room(screen)).unwrap_or(Subject::Walker))
    }

    /// The picture, and a line that says where the walker is.
    pub fn draw(self, scene: &Scene, screen: Screen) -> String {
        let (view, room) = (&Survey::new(scene), room(screen));
        let round = |cell| {
            let (canvas, _) = grid::draw(view, room, cell)?;
            let place = visible_line(&view.ground.describe(cell, quote));
            Some((canvas, format!(" (drawn round {place})")))
        };
        let drawn = match self.0 {
            Subject::Walker => None,
            Subject::Cell(cell) => round(cell),
            Subject::Whole(origin, bounds) => {
                whole(view, room, origin, bounds).map(|canvas| (canvas, String::new()))
            }
        };
        let (canvas, remark) = drawn.unwrap_or_else(|| round_walker(view, room));
        format!("{}{}{remark}", canvas.render(screen.colour), view.caption())
    }
}

/// Nothing if the surroundings of the walker will do.
fn subject(view: View, room: Screen) -> Option<Subject> {
    let (here, is_endless) = (view.walk.pose.cell, view.terrain().is_endless());
    if !room.is_terminal && !is_endless {
        return None;
    }
    let origin = view.terrain().place(here)?;
    let chart = Chart::new(view, origin)?;
    if !room.is_terminal && chart.shape == CellShape::Other {
        return None;
    }
    let is_seen_from = |centre, bounds: Bounds| {
        let window = grid::window(view, room, centre).unwrap_or_else(|| braille::window(room));
        let is_seen = |corner| window.holds(corner - chart.spot(centre));
        is_seen(bounds.low) && is_seen(bounds.high)
    };
    // Programs read what goes into a pipe, so there only a change off the way moves the picture.
    let needed = if room.is_terminal {
        chart.bounds(chart.notable())
    } else {
        let off_the_way = |&cell: &CellId| !view.is_on_path(cell);
        chart.bounds(view.ground.changed().filter(off_the_way).chain([here]))
    };
    if is_seen_from(here, needed) {
        return None;
    }
    let is_idle = view.walk.path.strides.is_empty() && view.others.is_empty() && view.spread == 0;
    if is_endless && is_idle && view.ground.changed().next().is_some() {
        let changes = chart.bounds(view.ground.changed().chain(chart.mapped()));
        let middle = chart.cell_near((changes.low + changes.high) * 0.5);
        match middle {
            Some(middle) if is_seen_from(middle, changes) => return Some(Subject::Cell(middle)),
            None => return Some(Subject::Whole(origin, changes)),
            Some(_) => {}
        }
    }
    Some(Subject::Whole(origin, chart.bounds(chart.notable())))
}

fn whole(view: View, room: Screen, origin: Place, bounds: Bounds) -> Option<Canvas> {
    let chart = Chart::new(view, origin)?;
    let outlined = match chart.shape {
        CellShape::Other => braille::draw_all(view, room, &chart.tiles, bounds),
        CellShape::Squares | CellShape::Hexagons => None,
    };
    Some(outlined.unwrap_or_else(|| overview::draw(&chart, bounds, room)))
}

fn round_walker(view: View, room: Screen) -> (Canvas, String) {
    // Programs read the table of neighbours that a flat tiling prints into a pipe.
    let takes_dots = room.is_terminal || view.terrain().regular().is_some();
    let (canvas, is_cropped) = if let Some(drawn) = grid::draw(view, room, view.walk.pose.cell) {
        drawn
    } else if takes_dots && let Some(canvas) = braille::draw(view, room) {
        (canvas, false)
    } else {
        (neighbours::draw(view, room), false)
    };
    (canvas, if is_cropped { " (cropped)" } else { "" }.into())
}
