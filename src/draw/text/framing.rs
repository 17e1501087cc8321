//! Chooses what a text picture shows: the area around one cell, or everything. The choice
//! depends only on the scene and the size of the screen.

use super::canvas::Canvas;
use super::chart::{CellShape, Chart};
use super::grid::GridPicture;
use super::{braille, neighbours, overview};
use crate::draw::Screen;
use crate::draw::layout::{Bounds, Vec2};
use crate::draw::view::{SceneIndex, View};
use crate::report::source::printable_line;
use crate::report::text::quote;
use crate::walker::Scene;
use crate::world::{CellId, Place};

/// What a picture shows. It can be reused for other moments of the same run, so that an animation
/// stays still.
#[derive(Clone, Copy)]
pub(crate) struct Framing(Subject);

/// What a text picture is centred on.
#[derive(Clone, Copy)]
enum Subject {
    Walker,
    /// The area around a cell that is far from the walker.
    Cell(CellId),
    /// This part of a [`Chart`] with this origin.
    Whole(Place, Bounds),
}

/// The screen without its last line, which is for the caption.
fn picture_area(screen: Screen) -> Screen {
    Screen {
        lines: screen.lines.saturating_sub(1),
        ..screen
    }
}

/// A picture, and a remark to add to its caption.
type Drawn = (Canvas, String);

/// Draws a scene as text, with a caption that says where the walker is.
pub(crate) fn text(scene: &Scene, screen: Screen) -> String {
    let (view, area) = (&SceneIndex::new(scene), picture_area(screen));
    let close = grid_around_walker(view, area);
    let drawn = match subject(view, area, close.as_ref()) {
        Some(subject) => subject.draw(view, area),
        None => around_walker(view, area, close),
    };
    captioned(drawn, view, screen)
}

impl Framing {
    pub const AROUND_WALKER: Framing = Framing(Subject::Walker);

    /// The framing that [`text`] chooses.
    pub fn of(scene: &Scene, screen: Screen) -> Framing {
        let (view, area) = (&SceneIndex::new(scene), picture_area(screen));
        let close = grid_around_walker(view, area);
        subject(view, area, close.as_ref()).map_or(Framing::AROUND_WALKER, Framing)
    }

    pub fn draw(self, scene: &Scene, screen: Screen) -> String {
        let view = &SceneIndex::new(scene);
        captioned(self.0.draw(view, picture_area(screen)), view, screen)
    }
}

impl Subject {
    fn draw(self, view: View, area: Screen) -> Drawn {
        let around = |cell| {
            let canvas = match GridPicture::new(view, area, cell) {
                Some(grid) => grid.draw()?.0,
                None => braille::draw(view, area, cell)?,
            };
            let place = printable_line(&view.map.describe(cell, quote));
            Some((canvas, format!(" (drawn around {place})")))
        };
        let drawn = match self {
            Subject::Walker => None,
            Subject::Cell(cell) => around(cell),
            Subject::Whole(origin, bounds) => {
                whole(view, area, origin, bounds).map(|canvas| (canvas, String::new()))
            }
        };
        drawn.unwrap_or_else(|| around_walker(view, area, grid_around_walker(view, area)))
    }
}

fn captioned((canvas, remark): Drawn, view: View, screen: Screen) -> String {
    format!("{}{}{remark}", canvas.render(screen.colour), view.caption())
}

fn grid_around_walker(view: View, area: Screen) -> Option<GridPicture> {
    GridPicture::new(view, area, view.walk.pose.cell)
}

/// Returns `None` if the area around the walker shows everything. On squares and hexagons, `close`
/// is that area.
fn subject(view: View, area: Screen, close: Option<&GridPicture>) -> Option<Subject> {
    let here = view.walk.pose.cell;
    let Some(origin) = view.topology().place(here) else {
        return braille::hidden_change(view, area).map(Subject::Cell);
    };
    let chart = Chart::new(view, origin)?;
    let all = chart.bounds(chart.notable());
    if shows(close, area, chart.position(here), all) {
        return None;
    }
    if view.topology().is_infinite()
        && view.is_idle()
        && let Some(changes) = changes_alone(view, area, all)
    {
        return Some(changes);
    }
    Some(Subject::Whole(origin, all))
}

/// Whether the close-up around `centre` contains `bounds`. Without a `grid`, the close-up is in
/// Braille.
fn shows(grid: Option<&GridPicture>, area: Screen, centre: Vec2, bounds: Bounds) -> bool {
    let window = grid.map_or_else(|| braille::window(area), GridPicture::window);
    window.contains(bounds.low - centre) && window.contains(bounds.high - centre)
}

/// Frames the changed cells without the walker, if that is clearer than a picture of `all`.
fn changes_alone(view: View, area: Screen, all: Bounds) -> Option<Subject> {
    // Measure from a changed cell, because positions very far from the walker would be rounded.
    let origin = view.topology().place(view.map.changed().next()?)?;
    let chart = Chart::new(view, origin)?;
    let changes = chart.bounds(view.map.changed().chain(chart.mapped()));
    if let Some(middle) = chart.cell_near((changes.low + changes.high) * 0.5) {
        let grid = GridPicture::new(view, area, middle);
        if shows(grid.as_ref(), area, chart.position(middle), changes) {
            return Some(Subject::Cell(middle));
        }
    }
    let is_twice_as_large = 2.0 * changes.size().length() < all.size().length();
    is_twice_as_large.then_some(Subject::Whole(origin, changes))
}

fn whole(view: View, area: Screen, origin: Place, bounds: Bounds) -> Option<Canvas> {
    let chart = Chart::new(view, origin)?;
    let outlined = match chart.shape {
        CellShape::Other => braille::draw_all(view, area, &chart.tiles, bounds),
        CellShape::Squares | CellShape::Hexagons => None,
    };
    Some(outlined.unwrap_or_else(|| overview::draw(&chart, bounds, area)))
}

/// Draws the cells near the walker. A world with no layout, such as a graph, gets a table instead.
fn around_walker(view: View, area: Screen, close: Option<GridPicture>) -> Drawn {
    let (canvas, is_cropped) = if let Some(drawn) = close.and_then(GridPicture::draw) {
        drawn
    } else if let Some(canvas) = braille::draw(view, area, view.walk.pose.cell) {
        (canvas, false)
    } else {
        (neighbours::draw(view, area), false)
    };
    (canvas, if is_cropped { " (cropped)" } else { "" }.into())
}
