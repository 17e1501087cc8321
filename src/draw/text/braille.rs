//! Draws cells of any shape in Braille dots, from the same outlines as the SVG.

use super::canvas::{Canvas, SHADES, TextStyle, truncate_to_width};
use crate::draw::Screen;
use crate::draw::layout::{Bounds, CELL, Layout, Tiles, Unfolding, Vec2};
use crate::draw::view::{Border, View};
use crate::walker::Walk;
use crate::world::{CellId, SideOf};
use unicode_width::UnicodeWidthStr;

const MAX_COLUMNS: usize = 76;
const MAX_LINES: usize = 36;
/// The width of a flat cell, in dots.
const CELL_DOTS: f64 = 18.0;
/// The minimum width of a cell that is outlined, and of one that shows its label.
const MIN_OUTLINE_DOTS: f64 = 4.0;
const MIN_LABEL_DOTS: f64 = 6.0;
const MAX_CELLS: usize = 5000;
/// The bit of each dot of a character, by its row and column.
pub(super) const BITS: [[u8; 2]; 4] = [[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]];
const ARROWS: [&str; 8] = ["↑", "↗", "→", "↘", "↓", "↙", "←", "↖"];

struct BraillePicture<'d> {
    view: View<'d>,
    layout: &'d dyn Layout,
    /// The part of the page that is shown. `zoom` is the number of dots per page unit.
    frame: Bounds,
    zoom: f64,
    characters: Vec<Vec<(u8, TextStyle)>>,
}

pub(super) fn pattern(bits: u8) -> char {
    char::from_u32(0x2800 + u32::from(bits)).unwrap_or(' ')
}

pub(super) fn arrow(layout: &dyn Layout, walk: &Walk) -> &'static str {
    let along =
        layout.side_midpoint((walk.pose.cell, walk.pose.side)) - layout.centre(walk.pose.cell);
    let eighths = along.x.atan2(-along.y) / std::f64::consts::FRAC_PI_4;
    ARROWS[eighths.round().rem_euclid(8.0) as usize % 8]
}

/// The available space in dots.
fn size_in_dots(screen: Screen) -> Vec2 {
    let columns = screen.columns.saturating_sub(1).clamp(8, MAX_COLUMNS);
    let lines = screen.lines.clamp(4, MAX_LINES);
    Vec2 {
        x: (2 * columns - 2) as f64,
        y: (4 * lines - 2) as f64,
    }
}

/// The area of a flat tiling that [`draw`] shows, in cells from its centre.
pub(super) fn window(screen: Screen) -> Bounds {
    let reach = size_in_dots(screen) * (0.5 / CELL_DOTS);
    Bounds::around([reach * -1.0, reach])
}

/// Draws all of `bounds`, which is measured in cells. Returns `None` if the cells would be too
/// small for labels.
pub(super) fn draw_all(
    view: View,
    screen: Screen,
    tiles: &Tiles,
    bounds: Bounds,
) -> Option<Canvas> {
    let (room, bounds) = (size_in_dots(screen), bounds.grown(1.0));
    let cell_dots = (room.x / bounds.size().x).min(room.y / bounds.size().y);
    let window = Bounds::around([bounds.low * CELL, bounds.high * CELL]);
    (cell_dots >= MIN_LABEL_DOTS).then(|| flat(view, tiles, window, cell_dots.min(CELL_DOTS)))?
}

fn flat(view: View, tiles: &Tiles, window: Bounds, cell_dots: f64) -> Option<Canvas> {
    let cells = tiles.cells_in(window.grown(2.0 * CELL), MAX_CELLS)?;
    let drawn = Bounds::around(cells.iter().flat_map(|&cell| tiles.outline(cell)));
    Some(
        BraillePicture::new(view, tiles, window.intersection(drawn), cell_dots / CELL)
            .finish(&cells),
    )
}

/// The number of dots per page unit when all of `frame` is shown.
fn zoom(frame: Bounds, screen: Screen) -> f64 {
    let (room, size) = (size_in_dots(screen), frame.size());
    (room.x / size.x)
        .min(room.y / size.y)
        .min(1.5 * CELL_DOTS / CELL)
}

/// A changed cell to centre on, if none is legible in the disc around an idle walker.
pub(super) fn hidden_change(view: View, screen: Screen) -> Option<CellId> {
    let cell_dots = CELL * zoom(Unfolding::disc_frame(), screen);
    Unfolding::hidden_change(view, MIN_LABEL_DOTS / cell_dots)
}

/// Draws the area around `middle`. Returns `None` for a world whose cells have no outlines.
pub(super) fn draw(view: View, screen: Screen, middle: CellId) -> Option<Canvas> {
    let origin = view.topology().place(middle);
    if let Some(tiles) = origin.and_then(|origin| Tiles::centred_on(view, origin)) {
        let (centre, reach) = (tiles.centre(middle), window(screen).high * CELL);
        let window = Bounds::around([centre - reach, centre + reach]);
        return flat(view, &tiles, window, CELL_DOTS);
    }
    let unfolding = Unfolding::centred_on(view, middle)?;
    let extent = unfolding.extent();
    let zoom = zoom(extent.frame, screen);
    Some(BraillePicture::new(view, &unfolding, extent.frame, zoom).finish(&extent.cells))
}

impl<'d> BraillePicture<'d> {
    fn new(view: View<'d>, layout: &'d dyn Layout, frame: Bounds, zoom: f64) -> BraillePicture<'d> {
        let size = frame.size() * zoom;
        let line = vec![(0, TextStyle::Plain); size.x.round() as usize / 2 + 1];
        BraillePicture {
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
            .filter(|&&cell| self.width(cell) >= MIN_OUTLINE_DOTS)
            .collect();
        let sides: Vec<SideOf> = outlined
            .iter()
            .flat_map(|&&cell| view.sides(cell))
            .collect();
        if let Some(radius) = self.layout.disc_radius() {
            (0..720).for_each(|index| {
                self.dot(
                    Vec2::on_circle(f64::from(index) / 720.0) * radius,
                    TextStyle::Faint,
                )
            });
        }
        sides.iter().for_each(|&side| self.outline(side));
        for &side in sides
            .iter()
            .filter(|&&side| view.is_crossed(side) || view.is_fall(side))
        {
            let style = if view.is_fall(side) {
                TextStyle::Fall
            } else {
                TextStyle::Trail
            };
            self.stroke(
                self.layout.centre(side.0),
                self.layout.side_midpoint(side),
                true,
                style,
            );
        }

        let mut canvas = Canvas::default();
        for (line, characters) in self.characters.iter().enumerate() {
            for (column, &(bits, style)) in characters
                .iter()
                .enumerate()
                .filter(|(_, (bits, _))| *bits != 0)
            {
                canvas.put(line, column, &pattern(bits).to_string(), style);
            }
        }
        for &cell in cells
            .iter()
            .filter(|&&cell| self.width(cell) >= MIN_LABEL_DOTS)
        {
            let (text, style) = self.cell_text(cell);
            self.write(&mut canvas, self.layout.centre(cell), &text, style);
        }
        canvas
    }

    /// The width of `cell` in dots.
    fn width(&self, cell: CellId) -> f64 {
        self.layout.scale(cell) * CELL * self.zoom
    }

    fn outline(&mut self, side: SideOf) {
        let (is_thick, style) = match self.layout.border(self.view, side) {
            Border::Wall => (true, TextStyle::Plain),
            Border::Seam { .. } => (false, TextStyle::Seam),
            Border::Void => (false, TextStyle::Plain),
            Border::Plain => (false, TextStyle::Faint),
        };
        // Both cells of a side must set the same dots, so always draw it in the same direction.
        let mut ends = self.layout.ends(side);
        ends.sort_by_key(|end| end.rounded());
        let midpoint = self.layout.side_midpoint(side);
        ends.into_iter()
            .for_each(|end| self.stroke(end, midpoint, is_thick, style));
    }

    fn stroke(&mut self, from: Vec2, to: Vec2, is_thick: bool, style: TextStyle) {
        let along = to - from;
        let count = (along.x.abs().max(along.y.abs()) * self.zoom)
            .ceil()
            .clamp(1.0, 2000.0);
        let is_steep = along.y.abs() > along.x.abs();
        let beside = if is_steep {
            Vec2 { x: 1.0, y: 0.0 }
        } else {
            Vec2 { x: 0.0, y: 1.0 }
        };
        for index in 0..=count as u32 {
            let point = from + along * (f64::from(index) / count);
            self.dot(point, style);
            if is_thick {
                self.dot(point + beside * (1.0 / self.zoom), style);
            }
        }
    }

    /// The column and row of the dot at `point`, if it is in the picture.
    fn locate(&self, point: Vec2) -> Option<(usize, usize)> {
        let [x, y] = ((point - self.frame.low) * self.zoom)
            .rounded()
            .map(|at| usize::try_from((at + 50).div_euclid(100)).ok());
        let (x, y) = (x?, y?);
        self.characters.get(y / 4)?.get(x / 2).map(|_| (x, y))
    }

    fn dot(&mut self, point: Vec2, style: TextStyle) {
        if let Some((x, y)) = self.locate(point) {
            let (bits, _) = self.characters[y / 4][x / 2];
            self.characters[y / 4][x / 2] = (bits | BITS[y % 4][x % 2], style);
        }
    }

    fn write(&self, canvas: &mut Canvas, point: Vec2, text: &str, style: TextStyle) {
        if !text.is_empty()
            && let Some((x, y)) = self.locate(point)
        {
            let column = (x / 2).saturating_sub(text.width().saturating_sub(1) / 2);
            if column + text.width() <= self.characters[0].len() {
                canvas.put(y / 4, column, text, style);
            }
        }
    }

    /// The text in the middle of `cell`.
    fn cell_text(&self, cell: CellId) -> (String, TextStyle) {
        let view = self.view;
        let name = truncate_to_width(&view.name(cell), (self.width(cell) / 5.0) as usize);
        let or = |symbol: &str| {
            if name.is_empty() {
                symbol.to_owned()
            } else {
                name.clone()
            }
        };
        let mark = view.map.mark(cell);
        if let Some(walk) = view.walker_on(cell) {
            (
                format!("{name}{}", arrow(self.layout, walk)),
                TextStyle::Walker,
            )
        } else if view.map.is_wall(cell) {
            (
                "▒".repeat((self.width(cell) / 6.0) as usize),
                TextStyle::Plain,
            )
        } else if mark != 0 {
            (name, TextStyle::Mark(mark))
        } else if view.is_on_path(cell) {
            (
                or(if view.is_start(cell) { "○" } else { "•" }),
                TextStyle::Trail,
            )
        } else if let Some(level) = view.cost_level(cell, SHADES.len()) {
            (format!("{}{name}", SHADES[level]), TextStyle::Cost(level))
        } else {
            (name, TextStyle::Plain)
        }
    }
}
