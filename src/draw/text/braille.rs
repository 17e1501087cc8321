//! Cells of any shape in Braille dots, from the same outlines as the SVG.

use super::canvas::{Canvas, Ink, SHADES, fitted};
use crate::draw::Screen;
use crate::draw::layout::{Bounds, CELL, Layout, Spot, Tiles, Unfolding};
use crate::draw::view::{Border, View};
use crate::walker::Walk;
use crate::world::{CellId, SideOf};
use unicode_width::UnicodeWidthStr;

const MOST_COLUMNS: usize = 76;
const MOST_LINES: usize = 36;
/// The width of a flat cell, in dots.
const CELL_DOTS: f64 = 18.0;
/// The least width of a cell that is outlined, and of one that is written on.
const OUTLINED_DOTS: f64 = 4.0;
const WRITTEN_DOTS: f64 = 6.0;
const MAX_CELLS: usize = 5000;
/// The bit of each dot of a character, by its row and column.
pub(super) const BITS: [[u8; 2]; 4] = [[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]];
const ARROWS: [&str; 8] = ["↑", "↗", "→", "↘", "↓", "↙", "←", "↖"];

struct Dots<'d> {
    view: View<'d>,
    layout: &'d dyn Layout,
    /// The part of the page that is shown, and how many dots a unit of it is.
    frame: Bounds,
    zoom: f64,
    characters: Vec<Vec<(u8, Ink)>>,
}

pub(super) fn pattern(bits: u8) -> char {
    char::from_u32(0x2800 + u32::from(bits)).unwrap_or(' ')
}

pub(super) fn arrow(layout: &dyn Layout, walk: &Walk) -> &'static str {
    let along = layout.door((walk.pose.cell, walk.pose.side)) - layout.centre(walk.pose.cell);
    let eighths = along.x.atan2(-along.y) / std::f64::consts::FRAC_PI_4;
    ARROWS[eighths.round().rem_euclid(8.0) as usize % 8]
}

/// In dots.
fn room(screen: Screen) -> Spot {
    let columns = screen.columns.saturating_sub(1).clamp(8, MOST_COLUMNS);
    let lines = screen.lines.clamp(4, MOST_LINES);
    Spot {
        x: (2 * columns - 2) as f64,
        y: (4 * lines - 2) as f64,
    }
}

/// What [`draw`] shows of a flat tiling, in cells from its middle.
pub(super) fn window(screen: Screen) -> Bounds {
    let reach = room(screen) * (0.5 / CELL_DOTS);
    Bounds::around([reach * -1.0, reach])
}

/// Nothing if the cells within `bounds`, which counts cells, would be too small to write on.
pub(super) fn draw_all(
    view: View,
    screen: Screen,
    tiles: &Tiles,
    bounds: Bounds,
) -> Option<Canvas> {
    let (room, bounds) = (room(screen), bounds.grown(1.0));
    let cell_dots = (room.x / bounds.size().x).min(room.y / bounds.size().y);
    let window = Bounds::around([bounds.low * CELL, bounds.high * CELL]);
    (cell_dots >= WRITTEN_DOTS).then(|| flat(view, tiles, window, cell_dots.min(CELL_DOTS)))?
}

fn flat(view: View, tiles: &Tiles, window: Bounds, cell_dots: f64) -> Option<Canvas> {
    let cells = tiles.cells_in(window.grown(2.0 * CELL), MAX_CELLS)?;
    let drawn = Bounds::around(cells.iter().flat_map(|&cell| tiles.outline(cell)));
    Some(Dots::new(view, tiles, window.within(drawn), cell_dots / CELL).finish(&cells))
}

/// The dots for a unit of the page, when all of `frame` is shown.
fn zoom(frame: Bounds, screen: Screen) -> f64 {
    let (room, size) = (room(screen), frame.size());
    (room.x / size.x)
        .min(room.y / size.y)
        .min(1.5 * CELL_DOTS / CELL)
}

/// A changed cell, if none is written on in the disc round an idle walker.
pub(super) fn hidden_change(view: View, screen: Screen) -> Option<CellId> {
    let cell_dots = CELL * zoom(Unfolding::disc_frame(), screen);
    Unfolding::hidden_change(view, WRITTEN_DOTS / cell_dots)
}

/// Round `middle`. Nothing for a world whose cells have no outlines.
pub(super) fn draw(view: View, screen: Screen, middle: CellId) -> Option<Canvas> {
    let origin = view.terrain().place(middle);
    if let Some(tiles) = origin.and_then(|origin| Tiles::round(view, origin)) {
        let (centre, reach) = (tiles.centre(middle), window(screen).high * CELL);
        let window = Bounds::around([centre - reach, centre + reach]);
        return flat(view, &tiles, window, CELL_DOTS);
    }
    let unfolding = Unfolding::round(view, middle)?;
    let extent = unfolding.extent();
    let zoom = zoom(extent.frame, screen);
    Some(Dots::new(view, &unfolding, extent.frame, zoom).finish(&extent.cells))
}

impl<'d> Dots<'d> {
    fn new(view: View<'d>, layout: &'d dyn Layout, frame: Bounds, zoom: f64) -> Dots<'d> {
        let size = frame.size() * zoom;
        let line = vec![(0, Ink::Plain); size.x.round() as usize / 2 + 1];
        Dots {
            view,
            layout,
            frame,
            zoom,
            characters: vec![line; size.y.round() as usize / 4 + 1],
        }
    }

    fn finish(mut self, cells: &[CellId]) -> Canvas {
        let view = self.view;
        let outlined: Vec<_> = cells
            .iter()
            .filter(|&&cell| self.width(cell) >= OUTLINED_DOTS)
            .collect();
        let sides: Vec<SideOf> = outlined
            .iter()
            .flat_map(|&&cell| view.sides(cell))
            .collect();
        if let Some(radius) = self.layout.horizon() {
            (0..720).for_each(|nth| {
                self.dot(Spot::on_circle(f64::from(nth) / 720.0) * radius, Ink::Faint)
            });
        }
        sides.iter().for_each(|&side| self.outline(side));
        for &side in sides
            .iter()
            .filter(|&&side| view.is_crossed(side) || view.is_fall(side))
        {
            let ink = if view.is_fall(side) {
                Ink::Fall
            } else {
                Ink::Trail
            };
            self.stroke(
                self.layout.centre(side.0),
                self.layout.door(side),
                true,
                ink,
            );
        }

        let mut canvas = Canvas::default();
        for (line, characters) in self.characters.iter().enumerate() {
            for (column, &(bits, ink)) in characters
                .iter()
                .enumerate()
                .filter(|(_, (bits, _))| *bits != 0)
            {
                canvas.put(line, column, &pattern(bits).to_string(), ink);
            }
        }
        for &cell in cells
            .iter()
            .filter(|&&cell| self.width(cell) >= WRITTEN_DOTS)
        {
            let (text, ink) = self.inscription(cell);
            self.write(&mut canvas, self.layout.centre(cell), &text, ink);
        }
        canvas
    }

    /// In dots.
    fn width(&self, cell: CellId) -> f64 {
        self.layout.scale(cell) * CELL * self.zoom
    }

    fn outline(&mut self, side: SideOf) {
        let (is_thick, ink) = match self.layout.border(self.view, side) {
            Border::Wall => (true, Ink::Plain),
            Border::Seam { .. } => (false, Ink::Seam),
            Border::Void => (false, Ink::Plain),
            Border::Plain => (false, Ink::Faint),
        };
        // Both cells of a side must set the same dots, so it is always drawn the same way round.
        let mut ends = self.layout.ends(side);
        ends.sort_by_key(|end| end.rounded());
        let door = self.layout.door(side);
        ends.into_iter()
            .for_each(|end| self.stroke(end, door, is_thick, ink));
    }

    fn stroke(&mut self, from: Spot, to: Spot, is_thick: bool, ink: Ink) {
        let along = to - from;
        let count = (along.x.abs().max(along.y.abs()) * self.zoom)
            .ceil()
            .clamp(1.0, 2000.0);
        let is_steep = along.y.abs() > along.x.abs();
        let beside = if is_steep {
            Spot { x: 1.0, y: 0.0 }
        } else {
            Spot { x: 0.0, y: 1.0 }
        };
        for nth in 0..=count as u32 {
            let spot = from + along * (f64::from(nth) / count);
            self.dot(spot, ink);
            if is_thick {
                self.dot(spot + beside * (1.0 / self.zoom), ink);
            }
        }
    }

    /// The column and the row of the dot at `spot`, if that is in the picture.
    fn locate(&self, spot: Spot) -> Option<(usize, usize)> {
        let [x, y] = ((spot - self.frame.low) * self.zoom)
            .rounded()
            .map(|at| usize::try_from((at + 50).div_euclid(100)).ok());
        let (x, y) = (x?, y?);
        self.characters.get(y / 4)?.get(x / 2).map(|_| (x, y))
    }

    fn dot(&mut self, spot: Spot, ink: Ink) {
        if let Some((x, y)) = self.locate(spot) {
            let (bits, _) = self.characters[y / 4][x / 2];
            self.characters[y / 4][x / 2] = (bits | BITS[y % 4][x % 2], ink);
        }
    }

    fn write(&self, canvas: &mut Canvas, spot: Spot, text: &str, ink: Ink) {
        if !text.is_empty()
            && let Some((x, y)) = self.locate(spot)
        {
            let column = (x / 2).saturating_sub(text.width().saturating_sub(1) / 2);
            if column + text.width() <= self.characters[0].len() {
                canvas.put(y / 4, column, text, ink);
            }
        }
    }

    /// What stands in the middle of `cell`.
    fn inscription(&self, cell: CellId) -> (String, Ink) {
        let view = self.view;
        let name = fitted(&view.name(cell), (self.width(cell) / 5.0) as usize);
        let or = |sign: &str| {
            if name.is_empty() {
                sign.to_owned()
            } else {
                name.clone()
            }
        };
        let mark = view.map.mark(cell);
        if let Some(walk) = view.walker_on(cell) {
            (format!("{name}{}", arrow(self.layout, walk)), Ink::Walker)
        } else if view.map.is_wall(cell) {
            ("▒".repeat((self.width(cell) / 6.0) as usize), Ink::Plain)
        } else if mark != 0 {
            (name, Ink::Mark(mark))
        } else if view.is_on_path(cell) {
            (or(if view.is_start(cell) { "○" } else { "•" }), Ink::Trail)
        } else if let Some(level) = view.cost_level(cell, SHADES.len()) {
            (format!("{}{name}", SHADES[level]), Ink::Cost(level))
        } else {
            (name, Ink::Plain)
        }
    }
}
