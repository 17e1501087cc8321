//! Squares and hexagons with one character for each.

use super::braille::arrow;
use super::canvas::{Canvas, Ink, SHADES};
use super::chart::CellShape;
use super::overview::Overview;
use crate::draw::layout::Spot;
use crate::draw::view::View;
use crate::report::text::graphemes;
use crate::world::{CellId, Side};
use unicode_width::UnicodeWidthStr;

pub(super) const REACHED: &str = "░";
pub(super) const FLOOR: &str = "·";
/// By the sides that are crossed: 1 north, 2 east, 4 south and 8 west.
const WAYS: [&str; 16] = [
    "•", "╵", "╶", "└", "╷", "│", "┌", "├", "╴", "┘", "─", "┴", "┐", "┤", "┬", "┼",
];

fn first_sign(text: &str) -> &str {
    graphemes(text).next().unwrap_or_default()
}

/// Beside the shades of a search it is solid.
fn wall(view: View) -> &'static str {
    if view.search.is_some() { "█" } else { "▒" }
}

/// Nothing if that takes more than the `room`, or for other shapes of cell.
pub(super) fn draw(overview: &Overview, room: Spot) -> Option<Canvas> {
    let (chart, size) = (overview.chart, overview.size());
    let labels = chart.view.map.labels();
    let is_wide = |(label, _)| first_sign(labels.text(label)).width() > 1;
    let (pitch, wall_width) = match chart.shape {
        CellShape::Other => return None,
        CellShape::Squares if labels.all().any(is_wide) => (2.0, 2),
        CellShape::Squares => (1.0, 1),
        CellShape::Hexagons => (2.0, 1),
    };
    if size.x * pitch > room.x || size.y > room.y {
        return None;
    }
    let mut canvas = Canvas::with_lines(size.y as usize);
    let mut put = |spot: Spot, text: &str, ink: Ink| {
        let Spot { x, y } = overview.pixel(spot);
        if (0.0..size.x).contains(&x) && (0.0..size.y).contains(&y) {
            let text = text.repeat(if text == wall(chart.view) {
                wall_width
            } else {
                1
            });
            canvas.put(y as usize, (x * pitch) as usize, &text, ink);
        }
    };
    for cell in chart.notable() {
        for spot in overview.thin_walls(cell) {
            put(spot, wall(chart.view), Ink::Plain);
        }
        for (spot, way) in overview.doors(cell) {
            put(spot, if way.x == 0.0 { "│" } else { "─" }, Ink::Trail);
        }
        let (letter, ink) = letter(overview, cell);
        put(chart.spot(cell), &letter, ink);
    }
    Some(canvas)
}

/// The one character that says the most of `cell`.
pub(super) fn letter(overview: &Overview, cell: CellId) -> (String, Ink) {
    let (view, ground) = (overview.chart.view, overview.chart.view.map);
    let (label, mark) = (first_sign(&view.label(cell)).to_owned(), ground.mark(cell));
    let number = ground.label_id(cell).unwrap_or_default();
    let is_on_path = view.is_on_path(cell);
    // A label that says little, or cannot be seen, gives way to any other sign.
    let is_telling = !overview.has_usual_label(cell) && label.trim().width() > 0;
    let label_or = |sign: &str, takes_label| {
        if takes_label {
            label.clone()
        } else {
            sign.into()
        }
    };
    if let Some(walk) = view.walker_on(cell) {
        match walk.fall {
            Some(_) => ("!".into(), Ink::Fall),
            None => (arrow(&overview.chart.tiles, walk).into(), Ink::Walker),
        }
    } else if ground.is_wall(cell) {
        let is_solid = ground.labels().is_solid(number);
        (label_or(wall(view), is_telling && is_solid), Ink::Plain)
    } else if mark != 0 && (!is_on_path || overview.is_way_painted) {
        let digit = u32::try_from(mark)
            .ok()
            .and_then(|it| char::from_digit(it, 10));
        (digit.unwrap_or('*').into(), Ink::Mark(mark))
    } else if is_on_path {
        let is_unique = ground.labels().count(number) <= 1;
        (
            label_or(way(overview, cell), is_telling && is_unique),
            Ink::Trail,
        )
    } else if let Some(level) = view.cost_level(cell, SHADES.len()) {
        (label_or(REACHED, is_telling), Ink::Cost(level))
    } else {
        let ink = if is_telling { Ink::Plain } else { Ink::Faint };
        (label_or(FLOOR, label.trim().width() > 0), ink)
    }
}

fn way(overview: &Overview, cell: CellId) -> &'static str {
    let view = overview.chart.view;
    let crossed = (0..4).filter(|&side| view.is_crossed((cell, Side(side))));
    match overview.chart.shape {
        _ if view.is_start(cell) => "○",
        CellShape::Squares => WAYS[crossed.map(|side| 1 << side).sum::<usize>()],
        CellShape::Hexagons | CellShape::Other => WAYS[0],
    }
}
