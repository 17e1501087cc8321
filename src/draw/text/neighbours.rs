//! Shows the walker's cell and its neighbours as a table, in turning order. This is the text
//! picture of a graph.

use super::canvas::{Canvas, TextStyle, truncate_to_width};
use crate::draw::Screen;
use crate::draw::view::View;
use crate::world::{CellId, Crossing, Side};
use unicode_width::UnicodeWidthStr;

const MAX_COLUMN_WIDTH: usize = 24;
const GAP: usize = 3;
const LINES: usize = 4;

type Column = ([String; LINES], TextStyle);

pub(super) fn draw(view: View, screen: Screen) -> Canvas {
    let pose = view.walk.pose;
    let (name, facts, _) = describe(view, pose.cell);
    let here = (
        ["here".into(), String::new(), format!("[{name}]"), facts],
        TextStyle::Walker,
    );
    let around = (0..pose.sides).map(|turns| neighbour(view, turns, pose.beside(turns.into())));

    let (mut canvas, mut top, mut left) = (Canvas::default(), 0, 1);
    for (texts, style) in std::iter::once(here).chain(around) {
        let texts = texts.map(|text| truncate_to_width(&text, MAX_COLUMN_WIDTH));
        let width = texts.iter().map(|text| text.width()).max().unwrap_or(0);
        if left > 1 && left + width >= screen.columns {
            if top + 2 * LINES + 1 > screen.lines {
                canvas.put(top, left - 1, "…", TextStyle::Faint);
                break;
            }
            (top, left) = (top + LINES + 1, 1);
        }
        for (line, (text, style)) in (top..).zip(texts.iter().zip([
            TextStyle::Faint,
            TextStyle::Faint,
            style,
            TextStyle::Plain,
        ])) {
            canvas.put(line, left, text, style);
        }
        left += width + GAP;
    }
    canvas
}

fn neighbour(view: View, turns: u32, side: Side) -> Column {
    let cell = view.walk.pose.cell;
    let turn = if turns == 0 {
        "ahead".into()
    } else {
        format!("right {turns}")
    };
    let heading = view.topology().heading(cell, side).unwrap_or("side");
    let crossing = view.topology().cross(cell, side);
    let (name, facts, style) = match crossing {
        Crossing::Neighbour { cell, .. } => describe(view, cell),
        Crossing::Wall => ("wall".into(), String::new(), TextStyle::Plain),
        Crossing::Void if view.is_fall((cell, side)) => {
            ("void".into(), "fell".into(), TextStyle::Fall)
        }
        Crossing::Void => ("void".into(), String::new(), TextStyle::Faint),
    };
    ([turn, format!("{heading} {}", side.0), name, facts], style)
}

/// The name of `cell`, and a description of what is on it.
fn describe(view: View, cell: CellId) -> (String, String, TextStyle) {
    let (label, mark, place) = (
        view.label(cell),
        view.map.mark(cell),
        view.topology().place(cell),
    );
    let name = match place {
        Some(_) if label.is_empty() => view.map.format_cell(cell),
        _ if label.is_empty() => "cell".into(),
        _ => label,
    };
    let was_here = cell != view.walk.pose.cell && view.is_on_path(cell);
    let has_other = view.others.iter().any(|walk| walk.pose.cell == cell);
    let cost = view
        .cost_level(cell, 1)
        .and_then(|_| view.search?.cost_of(cell));
    let facts = [
        view.map.is_wall(cell).then(|| "wall".into()),
        has_other.then(|| "walker".into()),
        was_here.then(|| "visited".into()),
        (mark != 0).then(|| format!("mark {mark}")),
        cost.map(|cost| format!("cost {cost}")),
    ];
    let style = match mark {
        0 if was_here => TextStyle::Trail,
        0 => TextStyle::Plain,
        _ => TextStyle::Mark(mark),
    };
    (
        name,
        facts
            .into_iter()
            .flatten()
            .collect::<Vec<String>>()
            .join(", "),
        style,
    )
}
