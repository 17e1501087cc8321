//! An overview of a whole large map. Each cell is a pixel, and thin walls get pixels between them.
//!
//! A pixel is drawn as one character if the map then fits, and otherwise as Braille dots. With dots
//! the path uses solid blocks, so that it shows without colour too.

use super::braille::{BITS, arrow, pattern};
use super::canvas::{Canvas, SHADES, TextStyle};
use super::chart::{CellShape, Chart, MAX_SAMPLES};
use crate::draw::Screen;
use crate::draw::layout::{Bounds, Vec2};
use crate::draw::view::{Border, View};
use crate::report::text::graphemes;
use crate::world::{CellId, Label, Side};
use unicode_width::UnicodeWidthStr;

/// The direction of each side of a square.
const SIDES: [Vec2; 4] = [
    Vec2 { x: 0.0, y: -1.0 },
    Vec2 { x: 1.0, y: 0.0 },
    Vec2 { x: 0.0, y: 1.0 },
    Vec2 { x: -1.0, y: 0.0 },
];

struct Overview<'c> {
    pub chart: &'c Chart<'c>,
    frame: Bounds,
    has_thin_walls: bool,
    /// The most common open label and the most common wall label, which are the least informative.
    usual_labels: [Option<Label>; 2],
    /// Whether most marks are on the path. They are then what the walk has drawn, and the path must
    /// not hide them.
    pub is_path_marked: bool,
}

/// Draws one character for each cell if that fits, and otherwise dots.
pub(super) fn draw(chart: &Chart, bounds: Bounds, screen: Screen) -> Canvas {
    let columns = screen.columns.saturating_sub(1);
    let available = Vec2 {
        x: columns.clamp(4, Screen::MAX_COLUMNS) as f64,
        y: screen.lines.clamp(2, Screen::MAX_LINES) as f64,
    };
    let overview = Overview::new(chart, bounds);
    draw_characters(&overview, available).unwrap_or_else(|| draw_dots(&overview, available))
}

impl<'c> Overview<'c> {
    fn new(chart: &'c Chart<'c>, bounds: Bounds) -> Overview<'c> {
        let (view, labels) = (chart.view, chart.view.map.labels());
        let has_thin_walls = chart.shape == CellShape::Squares && view.topology().has_thin_walls();
        let usual = |is_solid| {
            let of_kind = labels
                .all()
                .filter(|(it, _)| labels.is_solid(*it) == is_solid);
            let usual = of_kind.max_by_key(|(_, usage)| usage.count);
            usual.map(|(label, _)| label)
        };
        let votes = view
            .map
            .marked()
            .map(|cell| if view.is_on_path(cell) { 1 } else { -1 });
        Overview {
            chart,
            frame: bounds.grown(if has_thin_walls { 0.5 } else { 0.0 }),
            has_thin_walls,
            usual_labels: [false, true].map(usual),
            is_path_marked: votes.take(1000).sum::<i64>() > 0,
        }
    }

    /// The pixel coordinates of `point`. In a shifted row of hexagons, `x` is not an integer.
    pub fn pixel(&self, point: Vec2) -> Vec2 {
        (point - self.frame.low) * if self.has_thin_walls { 2.0 } else { 1.0 }
    }

    /// The size in pixels.
    pub fn size(&self) -> Vec2 {
        self.pixel(self.frame.high) + Vec2 { x: 1.0, y: 1.0 }
    }

    /// The midpoint and the direction of each side of `cell` that has a pixel and `is_wanted`.
    fn sides(
        &self,
        cell: CellId,
        is_wanted: impl Fn(Side) -> bool,
    ) -> impl Iterator<Item = (Vec2, Vec2)> {
        let sides = (0..).map(Side).zip(SIDES);
        sides
            .filter(move |&(side, _)| self.has_thin_walls && is_wanted(side))
            .map(move |(_, direction)| (self.chart.position(cell) + direction * 0.5, direction))
    }

    /// The pixels of the thin walls of `cell`, including the posts at their ends.
    pub fn thin_walls(&self, cell: CellId) -> impl Iterator<Item = Vec2> {
        let is_wall = move |side| self.chart.view.border((cell, side)) == Border::Wall;
        let with_posts = |(middle, direction): (Vec2, Vec2)| {
            [-0.5, 0.0, 0.5].map(|it| middle + direction.perpendicular() * it)
        };
        self.sides(cell, is_wall).flat_map(with_posts)
    }

    /// Where the path passes between thin walls, and in which direction.
    pub fn passages(&self, cell: CellId) -> impl Iterator<Item = (Vec2, Vec2)> {
        self.sides(cell, move |side| self.chart.view.is_crossed((cell, side)))
    }

    pub fn has_usual_label(&self, cell: CellId) -> bool {
        let label = self.chart.view.map.label_id(cell);
        label == Some(Label::NONE) || self.usual_labels.contains(&label)
    }
}

const REACHED: &str = "░";
const FLOOR: &str = "·";
/// Indexed by the crossed sides: 1 north, 2 east, 4 south and 8 west.
const PATH_GLYPHS: [&str; 16] = [
    "•", "╵", "╶", "└", "╷", "│", "┌", "├", "╴", "┘", "─", "┴", "┐", "┤", "┬", "┼",
];

fn first_grapheme(text: &str) -> &str {
    graphemes(text).next().unwrap_or_default()
}

/// The glyph for a wall. It is solid if there is a search, to distinguish it from the shading.
fn wall(view: View) -> &'static str {
    if view.search.is_some() { "█" } else { "▒" }
}

/// Draws one character for each cell. Returns `None` if that does not fit, or for other shapes of
/// cell.
fn draw_characters(overview: &Overview, available: Vec2) -> Option<Canvas> {
    let (chart, size) = (overview.chart, overview.size());
    let labels = chart.view.map.labels();
    let is_wide = |(label, _)| first_grapheme(labels.text(label)).width() > 1;
    let (pitch, wall_width) = match chart.shape {
        CellShape::Other => return None,
        CellShape::Squares if labels.all().any(is_wide) => (2.0, 2),
        CellShape::Squares => (1.0, 1),
        CellShape::Hexagons => (2.0, 1),
    };
    if size.x * pitch > available.x || size.y > available.y {
        return None;
    }
    let mut canvas = Canvas::with_lines(size.y as usize);
    let mut put = |point: Vec2, text: &str, style: TextStyle| {
        let Vec2 { x, y } = overview.pixel(point);
        if (0.0..size.x).contains(&x) && (0.0..size.y).contains(&y) {
            let text = text.repeat(if text == wall(chart.view) {
                wall_width
            } else {
                1
            });
            canvas.put(y as usize, (x * pitch) as usize, &text, style);
        }
    };
    for cell in chart.notable() {
        for point in overview.thin_walls(cell) {
            put(point, wall(chart.view), TextStyle::Plain);
        }
        for (point, way) in overview.passages(cell) {
            put(
                point,
                if way.x == 0.0 { "│" } else { "─" },
                TextStyle::Trail,
            );
        }
        let (letter, style) = cell_glyph(overview, cell);
        put(chart.position(cell), &letter, style);
    }
    Some(canvas)
}

/// The single most informative character for `cell`.
fn cell_glyph(overview: &Overview, cell: CellId) -> (String, TextStyle) {
    let (view, map) = (overview.chart.view, overview.chart.view.map);
    let (label, mark) = (first_grapheme(&view.label(cell)).to_owned(), map.mark(cell));
    let number = map.label_id(cell).unwrap_or_default();
    let is_on_path = view.is_on_path(cell);
    // A common or invisible label gives way to any other symbol.
    let is_distinctive = !overview.has_usual_label(cell) && label.trim().width() > 0;
    let label_or = |symbol: &str, takes_label| {
        if takes_label {
            label.clone()
        } else {
            symbol.into()
        }
    };
    if let Some(walk) = view.walker_on(cell) {
        match walk.fall {
            Some(_) => ("!".into(), TextStyle::Fall),
            None => (arrow(&overview.chart.tiles, walk).into(), TextStyle::Walker),
        }
    } else if map.is_wall(cell) {
        let is_solid = map.labels().is_solid(number);
        (
            label_or(wall(view), is_distinctive && is_solid),
            TextStyle::Plain,
        )
    } else if mark != 0 && (!is_on_path || overview.is_path_marked) {
        let digit = u32::try_from(mark)
            .ok()
            .and_then(|it| char::from_digit(it, 10));
        (digit.unwrap_or('*').into(), TextStyle::Mark(mark))
    } else if is_on_path {
        let is_unique = map.labels().count(number) <= 1;
        (
            label_or(path_glyph(overview, cell), is_distinctive && is_unique),
            TextStyle::Trail,
        )
    } else if let Some(level) = view.cost_level(cell, SHADES.len()) {
        (label_or(REACHED, is_distinctive), TextStyle::Cost(level))
    } else {
        let style = if is_distinctive {
            TextStyle::Plain
        } else {
            TextStyle::Faint
        };
        (label_or(FLOOR, label.trim().width() > 0), style)
    }
}

fn path_glyph(overview: &Overview, cell: CellId) -> &'static str {
    let view = overview.chart.view;
    let crossed = (0..4).filter(|&side| view.is_crossed((cell, Side(side))));
    match overview.chart.shape {
        _ if view.is_start(cell) => "○",
        CellShape::Squares => PATH_GLYPHS[crossed.map(|side| 1 << side).sum::<usize>()],
        CellShape::Hexagons | CellShape::Other => PATH_GLYPHS[0],
    }
}

/// Indexed by the filled quarters: 1 and 2 above, 4 and 8 below.
const QUARTERS: [char; 16] = [
    ' ', '▘', '▝', '▀', '▖', '▌', '▞', '▛', '▗', '▚', '▐', '▜', '▄', '▙', '▟', '█',
];

/// If a smaller share of the cells are features, they do not show the shape of the map, so its
/// floor is dotted.
const MIN_FEATURE_SHARE: f64 = 0.02;

/// What is shown by one dot.
#[derive(Clone, Copy, Default)]
struct DotContent {
    cells: u32,
    /// The number of walls, or of unusual labels if the map has no walls.
    features: u32,
    mark: i64,
    cost_level: Option<usize>,
    is_path: bool,
}

struct DotField<'o> {
    overview: &'o Overview<'o>,
    /// Dots per pixel.
    zoom: f64,
    width: usize,
    dots: Vec<DotContent>,
}

/// Draws a map of any size in Braille dots.
fn draw_dots(overview: &Overview, available: Vec2) -> Canvas {
    let size = overview.size();
    let zoom = (2.0 * available.x / size.x).min(4.0 * available.y / size.y);
    // A whole number of dots keeps the edges of a pixel sharp, and two dots are a quarter block.
    let zoom = if zoom < 1.0 {
        zoom
    } else {
        zoom.floor().min(2.0)
    };
    let columns = (size.x * zoom / 2.0).ceil().min(available.x) as usize;
    let lines = (size.y * zoom / 4.0).ceil().min(available.y) as usize;
    let mut field = DotField {
        overview,
        zoom,
        width: 2 * columns,
        dots: vec![DotContent::default(); 8 * columns * lines],
    };
    field.fill();

    let mut canvas = Canvas::with_lines(lines);
    let share = field.share_of_features();
    for line in 0..lines {
        for column in 0..columns {
            if let Some((symbol, style)) = field.character(line, column, share) {
                canvas.put(line, column, &symbol, style);
            }
        }
    }
    for cell in overview.chart.key_cells() {
        if let Some([x, y]) = field.locate(overview.chart.position(cell)) {
            let (symbol, style) = cell_glyph(overview, cell);
            canvas.put(y / 4, x / 2, &symbol, style);
        }
    }
    canvas
}

impl DotField<'_> {
    /// The column and row of the first dot of the pixel at `point`.
    fn locate(&self, point: Vec2) -> Option<[usize; 2]> {
        let Vec2 { x, y } = self.overview.pixel(point) * self.zoom;
        let (width, height) = (self.width, self.dots.len().checked_div(self.width)?);
        // Far from the first pixel, rounding can put the last one on the edge or just past it.
        let is_within = |at: f64, dots: usize| (0.0..=dots as f64 + 1e-9).contains(&at);
        (is_within(x, width) && is_within(y, height)).then(|| {
            [
                (x as usize).min(width - 1),
                (y as usize).min(height.saturating_sub(1)),
            ]
        })
    }

    fn change(&mut self, point: Vec2, change: impl Fn(&mut DotContent)) {
        let Some([left, top]) = self.locate(point) else {
            return;
        };
        let size = self.zoom.ceil() as usize;
        for row in self.dots.chunks_mut(self.width).skip(top).take(size) {
            row.iter_mut().skip(left).take(size).for_each(&change);
        }
    }

    fn fill(&mut self) {
        let (overview, chart) = (self.overview, self.overview.chart);
        let (view, map) = (chart.view, chart.view.map);
        let is_feature = |cell: CellId| {
            let shows_labels = !map.has_walls() || !view.topology().is_mapped(cell);
            map.is_wall(cell) || shows_labels && !overview.has_usual_label(cell)
        };
        for cell in chart.mapped().chain(map.changed()) {
            let (is_feature, mark) = (is_feature(cell), map.mark(cell));
            self.change(chart.position(cell), |dot| {
                dot.cells += 1;
                dot.features += u32::from(is_feature);
                dot.mark = if mark == 0 { dot.mark } else { mark };
            });
            for point in overview.thin_walls(cell) {
                self.change(point, |dot| dot.features += 1);
            }
        }
        for cell in view.reached(MAX_SAMPLES) {
            let level = view.cost_level(cell, SHADES.len());
            self.change(chart.position(cell), |dot| dot.cost_level = level);
        }
        for cell in chart.passed() {
            let passages = overview.passages(cell).map(|(point, _)| point);
            for point in passages.chain([chart.position(cell)]) {
                self.change(point, |dot| dot.is_path = true);
            }
        }
        let height = self.dots.len() / self.width.max(1);
        for point in chart.points_on_lines(self.width.max(height)) {
            self.change(point, |dot| dot.is_path = true);
        }
    }

    /// The number of features per cell.
    fn share_of_features(&self) -> f64 {
        let features: f64 = self.dots.iter().map(|dot| f64::from(dot.features)).sum();
        let cells: f64 = self.dots.iter().map(|dot| f64::from(dot.cells)).sum();
        features / cells.max(1.0)
    }

    fn character(&self, line: usize, column: usize, share: f64) -> Option<(String, TextStyle)> {
        let (mut bits, mut quarters) = (0, 0);
        let (mut mark, mut cost_level, mut has_cells) = (0, None, false);
        for (y, row) in BITS.iter().enumerate() {
            for (x, bit) in row.iter().enumerate() {
                let dot = self.dots[(4 * line + y) * self.width + 2 * column + x];
                // Comparing with the average shows every wall where walls are rare, and the
                // corridors where they are common.
                let has_its_share = f64::from(dot.features) >= share * f64::from(dot.cells);
                let is_feature = dot.features > 0 && (self.zoom >= 1.0 || has_its_share);
                if is_feature || dot.mark != 0 {
                    bits |= bit;
                }
                quarters |= usize::from(dot.is_path) << (y / 2 * 2 + x);
                mark = if dot.mark == 0 { mark } else { dot.mark };
                cost_level = cost_level.or(dot.cost_level);
                has_cells |= dot.cells > 0;
            }
        }
        Some(match cost_level {
            _ if quarters != 0 && !self.overview.is_path_marked => {
                (QUARTERS[quarters].into(), TextStyle::Trail)
            }
            _ if mark != 0 => (pattern(bits).into(), TextStyle::MarkedDots(mark)),
            Some(level) if bits != 0 => (pattern(bits).into(), TextStyle::Cost(level)),
            Some(level) => (REACHED.into(), TextStyle::Cost(level)),
            None if bits != 0 => (pattern(bits).into(), TextStyle::Plain),
            None if has_cells && share < MIN_FEATURE_SHARE => (FLOOR.into(), TextStyle::Faint),
            None => return None,
        })
    }
}
