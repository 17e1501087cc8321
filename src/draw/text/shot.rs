//! What a picture in characters is of: the surroundings of one cell, or all that there is to see.

use super::canvas::Canvas;
use super::chart::{CellShape, Chart};
use super::grid::GridPicture;
use super::{braille, neighbours, overview};
use crate::draw::Screen;
use crate::draw::layout::{Bounds, Spot};
use crate::draw::view::{Survey, View};
use crate::report::source::printable_line;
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

/// A picture, and what its caption must add.
type Drawn = (Canvas, String);

/// A picture of what there is to see, and a line that says where the walker is.
pub(crate) fn text(scene: &Scene, screen: Screen) -> String {
    let (view, room) = (&Survey::new(scene), room(screen));
    let close = grid_round_walker(view, room);
    let drawn = match subject(view, room, close.as_ref()) {
        Some(subject) => subject.draw(view, room),
        None => round_walker(view, room, close),
    };
    captioned(drawn, view, screen)
}

impl Shot {
    pub const CLOSE: Shot = Shot(Subject::Walker);

    /// The one that [`text`] takes.
    pub fn of(scene: &Scene, screen: Screen) -> Shot {
        let (view, room) = (&Survey::new(scene), room(screen));
        let close = grid_round_walker(view, room);
        subject(view, room, close.as_ref()).map_or(Shot::CLOSE, Shot)
    }

    pub fn draw(self, scene: &Scene, screen: Screen) -> String {
        let view = &Survey::new(scene);
        captioned(self.0.draw(view, room(screen)), view, screen)
    }
}

impl Subject {
    fn draw(self, view: View, room: Screen) -> Drawn {
        let round = |cell| {
            let canvas = match GridPicture::new(view, room, cell) {
                Some(grid) => grid.draw()?.0,
                None => braille::draw(view, room, cell)?,
            };
            let place = printable_line(&view.map.describe(cell, quote));
            Some((canvas, format!(" (drawn round {place})")))
        };
        let drawn = match self {
            Subject::Walker => None,
            Subject::Cell(cell) => round(cell),
            Subject::Whole(origin, bounds) => {
                whole(view, room, origin, bounds).map(|canvas| (canvas, String::new()))
            }
        };
        drawn.unwrap_or_else(|| round_walker(view, room, grid_round_walker(view, room)))
    }
}

fn captioned((canvas, remark): Drawn, view: View, screen: Screen) -> String {
    format!("{}{}{remark}", canvas.render(screen.colour), view.caption())
}

fn grid_round_walker(view: View, room: Screen) -> Option<GridPicture> {
    GridPicture::new(view, room, view.walk.pose.cell)
}

/// Nothing if the surroundings of the walker will do. On squares and hexagons those are `close`.
fn subject(view: View, room: Screen, close: Option<&GridPicture>) -> Option<Subject> {
    let (here, is_endless) = (view.walk.pose.cell, view.terrain().is_infinite());
    if !room.is_terminal && !is_endless {
        return None;
    }
    let Some(origin) = view.terrain().place(here) else {
        return braille::hidden_change(view, room).map(Subject::Cell);
    };
    let chart = Chart::new(view, origin)?;
    // Programs read what goes into a pipe, so there only a change off the way moves the picture.
    let needed = if room.is_terminal {
        chart.bounds(chart.notable())
    } else {
        chart.bounds(view.changed_off_path().chain([here]))
    };
    if shows(close, room, chart.spot(here), needed) {
        return None;
    }
    let all = if room.is_terminal {
        needed
    } else {
        chart.bounds(chart.notable())
    };
    if is_endless
        && view.is_idle()
        && let Some(changes) = changes_alone(view, room, all)
    {
        return Some(changes);
    }
    Some(Subject::Whole(origin, all))
}

/// Whether the close picture round `centre` holds `bounds`. Without a `grid`, it is in Braille.
fn shows(grid: Option<&GridPicture>, room: Screen, centre: Spot, bounds: Bounds) -> bool {
    let window = grid.map_or_else(|| braille::window(room), GridPicture::window);
    window.holds(bounds.low - centre) && window.holds(bounds.high - centre)
}

/// The changed cells without the walker, if they are clearer so than in a picture of `all`.
fn changes_alone(view: View, room: Screen, all: Bounds) -> Option<Subject> {
    // Counted from the walker, very far spots would be rounded.
    let origin = view.terrain().place(view.map.changed().next()?)?;
    let chart = Chart::new(view, origin)?;
    let changes = chart.bounds(view.map.changed().chain(chart.mapped()));
    if let Some(middle) = chart.cell_near((changes.low + changes.high) * 0.5) {
        let grid = GridPicture::new(view, room, middle);
        if shows(grid.as_ref(), room, chart.spot(middle), changes) {
            return Some(Subject::Cell(middle));
        }
    }
    let is_twice_as_large = 2.0 * changes.size().length() < all.size().length();
    is_twice_as_large.then_some(Subject::Whole(origin, changes))
}

fn whole(view: View, room: Screen, origin: Place, bounds: Bounds) -> Option<Canvas> {
    let chart = Chart::new(view, origin)?;
    let outlined = match chart.shape {
        CellShape::Other => braille::draw_all(view, room, &chart.tiles, bounds),
        CellShape::Squares | CellShape::Hexagons => None,
    };
    Some(outlined.unwrap_or_else(|| overview::draw(&chart, bounds, room)))
}

fn round_walker(view: View, room: Screen, close: Option<GridPicture>) -> Drawn {
    // Programs read the table of neighbours that a flat tiling prints into a pipe.
    let is_regular = view.terrain().regular().is_some();
    let is_endless = view.terrain().is_infinite();
    let takes_dots = || {
        room.is_terminal || is_regular || is_endless && !neighbours::shows_changes_off_path(view)
    };
    let (canvas, is_cropped) = if let Some(drawn) = close.and_then(GridPicture::draw) {
        drawn
    } else if takes_dots()
        && let Some(canvas) = braille::draw(view, room, view.walk.pose.cell)
    {
        (canvas, false)
    } else {
        (neighbours::draw(view, room), false)
    };
    (canvas, if is_cropped { " (cropped)" } else { "" }.into())
}
