//! Draws squares and hexagons in detail, with gutters between the cells for the path, walls and
//! seams.

use super::canvas::{Canvas, SHADES, TextStyle, truncate_to_width};
use crate::draw::Screen;
use crate::draw::layout::{Bounds, Vec2};
use crate::draw::view::{Border, View};
use crate::world::{CellId, Place, Side};
use rustc_hash::FxHashMap;
use std::ops::RangeInclusive;
use unicode_width::UnicodeWidthStr;

const MAX_LABEL_WIDTH: usize = 6;
/// The number of blank cells shown around the action in an infinite world.
const MARGIN: i64 = 2;
/// Indexed by a corner's arms: 1 up, 2 right, 4 down and 8 left.
const CORNERS: [&str; 16] = [
    " ", "╹", "╺", "┗", "╻", "┃", "┏", "┣", "╸", "┛", "━", "┻", "┓", "┫", "┳", "╋",
];

/// Half cells to the right of the centre cell, and rows below it.
type Offset = [i64; 2];

/// How a side is drawn: its direction, and the glyphs for facing it and for crossing it.
struct SideGlyphs(Offset, &'static str, &'static str);

const SQUARE: [SideGlyphs; 4] = [
    SideGlyphs([0, -1], "↑", "│"),
    SideGlyphs([2, 0], "→", "─"),
    SideGlyphs([0, 1], "↓", "│"),
    SideGlyphs([-2, 0], "←", "─"),
];
const HEXAGON: [SideGlyphs; 6] = [
    SideGlyphs([1, -1], "↗", "╱"),
    SideGlyphs([2, 0], "→", "─"),
    SideGlyphs([1, 1], "↘", "╲"),
    SideGlyphs([-1, 1], "↙", "╱"),
    SideGlyphs([-2, 0], "←", "─"),
    SideGlyphs([-1, -1], "↖", "╲"),
];

pub(super) struct GridPicture<'s> {
    view: View<'s>,
    side_glyphs: &'static [SideGlyphs],
    origin: Place,
    /// The number of columns from one cell to the next.
    pitch: usize,
    /// The offsets that are shown, across and down. `is_cropped` says whether something nearby lies
    /// outside them.
    window: [RangeInclusive<i64>; 2],
    is_cropped: bool,
    canvas: Canvas,
    corners: FxHashMap<(usize, usize), usize>,
}

impl<'s> GridPicture<'s> {
    /// Chooses the window around `centre`, without drawing yet. Returns `None` for other shapes of
    /// cell.
    pub fn new(view: View<'s>, screen: Screen, centre: CellId) -> Option<GridPicture<'s>> {
        let topology = view.topology();
        let tiling = topology
            .tiling()
            .filter(|tiling| tiling.is_squares() || tiling.is_hexagons())?;
        let side_glyphs = if tiling.is_squares() {
            &SQUARE[..]
        } else {
            &HEXAGON[..]
        };
        let (origin, is_infinite) = (topology.place(centre)?, topology.is_infinite());
        drop(topology);
        let mut grid = GridPicture {
            view,
            side_glyphs,
            origin,
            pitch: 4,
            window: [0..=0, 0..=0],
            is_cropped: false,
            canvas: Canvas::default(),
            corners: FxHashMap::default(),
        };

        let columns = screen.columns.min(Screen::MAX_COLUMNS);
        let lines = screen.lines.min(Screen::MAX_LINES);
        let available = |pitch: usize| {
            [
                (columns.saturating_sub(pitch + 1) / (pitch / 2)).max(4) as i64,
                (lines.saturating_sub(3) / 2).max(2) as i64,
            ]
        };
        // Look one cell beyond what fits on each side, to know whether something is left out.
        let near = grid.cells(available(4).map(|available| -available - 2..=available + 2));
        let notable: Vec<_> = near
            .iter()
            .filter(|(_, cell)| grid.is_notable(*cell))
            .collect();
        let widest = notable
            .iter()
            .map(|(_, cell)| grid.name(*cell).width())
            .max()
            .unwrap_or(1);
        grid.pitch = (widest.clamp(1, MAX_LABEL_WIDTH) + 3).next_multiple_of(2);

        grid.window = [0, 1].map(|axis| {
            let (along, available) = (
                notable.iter().map(|(offset, _)| offset[axis]),
                available(grid.pitch)[axis],
            );
            let (low, high) = (along.clone().min().unwrap_or(0), along.max().unwrap_or(0));
            let margin = if is_infinite {
                MARGIN * [2, 1][axis]
            } else {
                0
            };
            let length = (high - low + 2 * margin).min(available);
            let first = (-length / 2).clamp(low - margin, high + margin - length);
            grid.is_cropped |= first > low || first + length < high;
            first..=first + length
        });
        Some(grid)
    }

    /// The area that will be shown, in cells from the centre.
    pub fn window(&self) -> Bounds {
        let [across, down] = &self.window;
        let corners = [(across.start(), down.start()), (across.end(), down.end())];
        Bounds::around(corners.map(|(&across, &down)| Vec2 {
            x: across as f64 / 2.0,
            y: down as f64,
        }))
    }

    /// Returns the picture, and whether it is cropped.
    pub fn draw(mut self) -> Option<(Canvas, bool)> {
        let cells = self.cells(self.window.clone());
        let left = cells.iter().map(|(offset, _)| offset[0]).min()?;
        for ([across, down], cell) in cells {
            self.cell(
                cell,
                2 * (down - self.window[1].start()) as usize + 1,
                (across - left) as usize * self.pitch / 2 + 1,
            );
        }
        for (&(line, column), &arms) in &self.corners {
            self.canvas
                .put(line, column, CORNERS[arms], TextStyle::Plain);
        }
        Some((self.canvas, self.is_cropped))
    }

    fn cells(&self, [across, down]: [RangeInclusive<i64>; 2]) -> Vec<(Offset, CellId)> {
        let offsets = down.flat_map(|down| across.clone().map(move |across| [across, down]));
        let cell = |[across, down]: Offset| {
            let twice_x = Some(if self.side_glyphs.len() == 6 {
                across + down
            } else {
                across
            })
            .filter(|x| x % 2 == 0)?;
            self.view
                .topology()
                .at_place(self.origin.shifted((twice_x / 2).into(), (-down).into())?)
        };
        offsets
            .filter_map(|offset| Some((offset, cell(offset)?)))
            .collect()
    }

    /// Whether `cell` is more than a blank part of an infinite world.
    fn is_notable(&self, cell: CellId) -> bool {
        let view = self.view;
        let is_mapped = view.topology().is_mapped(cell);
        is_mapped
            || view.map.mark(cell) != 0
            || view.map.is_wall(cell)
            || !view.map.label(cell).is_empty()
            || view.is_on_path(cell)
            || view.walker_on(cell).is_some()
            || view.cost_level(cell, 1).is_some()
    }

    fn name(&self, cell: CellId) -> String {
        truncate_to_width(&self.view.name(cell), MAX_LABEL_WIDTH)
    }

    /// Draws `cell`, starting at `column`, and its gutters.
    fn cell(&mut self, cell: CellId, line: usize, column: usize) {
        let (view, width) = (self.view, self.pitch - 1);
        let (mark, is_wall, is_on_path) = (
            view.map.mark(cell),
            view.map.is_wall(cell),
            view.is_on_path(cell),
        );
        let crosses = |across| {
            let side = self
                .side_glyphs
                .iter()
                .position(|glyphs| glyphs.0 == [across, 0])
                .unwrap_or(0);
            view.is_crossed((cell, Side(side as u32)))
        };
        let [left, right] = [-2, 2].map(|across| {
            if is_wall {
                "▒"
            } else if crosses(across) {
                "─"
            } else {
                " "
            }
        });
        let arrow = view
            .walker_on(cell)
            .map(|walk| self.side_glyphs[walk.pose.side.0 as usize].1);
        let level = view
            .cost_level(cell, SHADES.len())
            .filter(|_| !is_on_path && !is_wall && arrow.is_none());
        let shade = level.map(|level| SHADES[level]);
        let name = self.name(cell);
        let symbols = [
            (is_wall, "▒"),
            (view.is_start(cell), "○"),
            (is_on_path, "•"),
        ];
        let symbol = symbols
            .into_iter()
            .find_map(|(applies, symbol)| applies.then_some(symbol))
            .or(shade)
            .unwrap_or("·");
        let before = if mark != 0 && !view.label(cell).is_empty() {
            superscript(mark)
        } else if let Some(shade) = shade.filter(|_| !name.is_empty() && name != ".") {
            shade
        } else {
            left
        };
        let middle = match arrow {
            Some(arrow) if name.is_empty() => format!("[{arrow}]"),
            _ => [
                before,
                if name.is_empty() || name == "." && shade.is_some() {
                    symbol
                } else {
                    &name
                },
                arrow.unwrap_or(right),
            ]
            .concat(),
        };
        let spare = width.saturating_sub(middle.width());
        let text = [
            left.repeat(spare / 2),
            middle,
            right.repeat(spare - spare / 2),
        ]
        .concat();
        let style = match level {
            _ if arrow.is_some() => TextStyle::Walker,
            _ if mark != 0 => TextStyle::Mark(mark),
            _ if is_on_path => TextStyle::Trail,
            Some(level) => TextStyle::Cost(level),
            None if name.is_empty() && !is_wall => TextStyle::Faint,
            None => TextStyle::Plain,
        };
        self.canvas.put(line, column, &text, style);
        for (side, glyphs) in view.sides(cell).zip(self.side_glyphs) {
            self.gutter(side, glyphs, line, column);
        }
    }

    /// Draws what belongs between a cell and its neighbour: a wall, a seam, the path or a fall.
    fn gutter(
        &mut self,
        side: (CellId, Side),
        &SideGlyphs([across, down], _, trail): &SideGlyphs,
        line: usize,
        column: usize,
    ) {
        let (view, pitch) = (self.view, self.pitch);
        let (line, left) = (line.wrapping_add_signed(down as isize), column - 1);
        let column = left
            + if down == 0 {
                pitch * usize::from(across > 0)
            } else {
                pitch * (across + 2) as usize / 4
            };
        let (symbol, style) = match view.border(side) {
            _ if view.is_fall(side) => ("!", TextStyle::Fall),
            Border::Seam { .. } if view.is_crossed(side) => ("≈", TextStyle::Trail),
            Border::Seam { .. } => ("~", TextStyle::Seam),
            Border::Plain if view.is_crossed(side) => (trail, TextStyle::Trail),
            Border::Plain | Border::Void => return,
            Border::Wall if self.side_glyphs.len() == 6 => {
                (if down == 0 { "┃" } else { "━" }, TextStyle::Plain)
            }
            Border::Wall if down == 0 => {
                self.add_arms([((line - 1, column), 4), ((line + 1, column), 1)]);
                ("┃", TextStyle::Plain)
            }
            Border::Wall => {
                self.add_arms([((line, left), 2), ((line, left + pitch), 8)]);
                return self
                    .canvas
                    .put(line, left + 1, &"━".repeat(pitch - 1), TextStyle::Plain);
            }
        };
        self.canvas.put(line, column, symbol, style);
    }

    fn add_arms(&mut self, arms: [((usize, usize), usize); 2]) {
        for (corner, arm) in arms {
            *self.corners.entry(corner).or_default() |= arm;
        }
    }
}

/// A mark as a superscript, for use before a label.
fn superscript(mark: i64) -> &'static str {
    let digits = ["¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"];
    usize::try_from(mark.wrapping_sub(1))
        .ok()
        .and_then(|index| digits.get(index))
        .unwrap_or(&"*")
}
