//! Draws an overview of squares or hexagons with one character for each cell.

use super::braille::arrow;
use super::canvas::{Canvas, SHADES, TextStyle};
use super::chart::CellShape;
use super::overview::Overview;
use crate::draw::layout::Vec2;
use crate::draw::view::View;
use crate::report::text::graphemes;
use crate::world::{CellId, Side};
use unicode_width::UnicodeWidthStr;

pub(super) const REACHED: &str = "░";
pub(super) const FLOOR: &str = "·";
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

/// Returns `None` if the picture does not fit, or for other shapes of cell.
pub(super) fn draw(overview: &Overview, available: Vec2) -> Option<Canvas> {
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
pub(super) fn cell_glyph(overview: &Overview, cell: CellId) -> (String, TextStyle) {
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
