//! The walker's cell and its neighbours side by side, in turning order, for cells that characters cannot draw.

use super::Screen;
use super::canvas::{Canvas, Ink, fitted};
use super::scene::Scene;
use crate::world::{CellId, Crossing, Side};
use unicode_width::UnicodeWidthStr;

const WIDEST: usize = 24;
const GAP: usize = 3;
const LINES: usize = 4;

type Column = ([String; LINES], Ink);

pub(super) fn draw(scene: Scene, screen: Screen) -> Canvas {
    let pose = scene.0.walk.pose;
    let (name, facts, _) = describe(scene, pose.cell);
    let here = (["here".into(), String::new(), format!("[{name}]"), facts], Ink::Walker);
    let around = (0..pose.sides).map(|turns| neighbour(scene, turns, pose.beside(turns.into())));

    let (mut canvas, mut top, mut left) = (Canvas::default(), 0, 1);
    for (texts, ink) in std::iter::once(here).chain(around) {
        let texts = texts.map(|text| fitted(&text, WIDEST));
        let width = texts.iter().map(|text| text.width()).max().unwrap_or(0);
        if left > 1 && left + width >= screen.columns {
            if top + 2 * LINES + 1 > screen.lines {
                canvas.put(top, left - 1, "…", Ink::Faint);
                break;
            }
            (top, left) = (top + LINES + 1, 1);
        }
        for (line, (text, ink)) in (top..).zip(texts.iter().zip([Ink::Faint, Ink::Faint, ink, Ink::Plain])) {
            canvas.put(line, left, text, ink);
        }
        left += width + GAP;
    }
    canvas
}

fn neighbour(scene: Scene, turns: u32, side: Side) -> Column {
    let cell = scene.0.walk.pose.cell;
    let turn = if turns == 0 { "ahead".into() } else { format!("right {turns}") };
    let heading = scene.terrain().heading(cell, side).unwrap_or("side");
    let crossing = scene.terrain().cross(cell, side);
    let (name, facts, ink) = match crossing {
        Crossing::Neighbour { cell, .. } => describe(scene, cell),
        Crossing::Wall => ("wall".into(), String::new(), Ink::Plain),
        Crossing::Void if scene.fell_from() == Some((cell, side)) => ("void".into(), "fell".into(), Ink::Fall),
        Crossing::Void => ("void".into(), String::new(), Ink::Faint),
    };
    ([turn, format!("{heading} {}", side.0), name, facts], ink)
}

/// The name of `cell`, and what is on it.
fn describe(scene: Scene, cell: CellId) -> (String, String, Ink) {
    let (label, mark, place) = (scene.label(cell), scene.0.marks.get(cell), scene.terrain().place(cell));
    let tiles = scene.terrain().tiling().map_or(1, |tiling| tiling.tiles());
    let name = match place {
        Some(place) if label.is_empty() && tiles > 1 => format!("{},{}#{}", place.x, place.y, place.tile),
        Some(place) if label.is_empty() => format!("{},{}", place.x, place.y),
        _ if label.is_empty() => "cell".into(),
        _ => label,
    };
    let was_here = cell != scene.0.walk.pose.cell && scene.is_on_path(cell);
    let facts =
        [(scene.is_wall(cell), "wall".into()), (was_here, "visited".into()), (mark != 0, format!("mark {mark}"))];
    let facts: Vec<String> = facts.into_iter().filter_map(|(holds, fact)| holds.then_some(fact)).collect();
    (
        name,
        facts.join(", "),
        if mark != 0 {
            Ink::Mark(mark)
        } else if was_here {
            Ink::Trail
        } else {
            Ink::Plain
        },
    )
}
