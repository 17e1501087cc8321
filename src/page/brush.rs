//! Brushes: the labels that the page offers for drawing on a map.

use super::position::pane;
use super::protocol_types::protocol_types;
use crate::eval::MapSource;
use crate::report::source::Sources;
use crate::report::text::{graphemes, quote};
use crate::syntax::keyword::Keyword;
use crate::syntax::token::{TokenKind, scan_tokens};
use crate::walker::MapState;
use crate::world::{Label, Labels};
use std::cmp::Reverse;

const MAX_BRUSHES: usize = 8;
/// The first stroke on a blank grid writes the whole map into the script.
const MAX_BLANK_CELLS: usize = 250_000;
/// The labels of the map that replaces a blank grid.
pub(super) const FLOOR: &str = ".";
pub(super) const WALL: &str = "#";

const NO_MAP: &str = "Drawing needs a map, a maze, or a blank grid of squares or hexagons.";
const NOT_IN_SOURCE: &str = "Drawing needs a map that is written in the script or the input.";
const TOO_LARGE: &str = "This grid is too large to draw on.";

protocol_types! {
    #[derive(Clone)]
    pub(crate) struct Brush {
        pub label: String,
        pub is_wall: bool,
        /// Whether the script names the label and at most one cell has it, as with a start or a
        /// goal. Drawing then moves it.
        pub is_unique: bool,
    }

    #[derive(Clone)]
    #[serde(tag = "kind", rename_all_fields = "camelCase")]
    pub(crate) enum Palette {
        /// The first stroke on a grid that `is_blank` replaces its `size` by a `map`.
        Brushes { brushes: Vec<Brush>, is_blank: bool },
        Refused { reason: String },
    }
}

pub(super) fn is_one_character(label: &str) -> bool {
    graphemes(label).count() == 1 && !label.chars().any(|c| c.is_whitespace() || c.is_control())
}

pub(super) fn is_named(label: &str, script: &str) -> bool {
    script.contains(&quote(label))
}

/// Whether the script uses a label for one cell, such as a start or a goal.
pub(super) fn names_one_place(label: Label, labels: &Labels, script: &str) -> bool {
    labels.count(label) == 1 && !labels.is_solid(label) && is_named(labels.text(label), script)
}

/// The labels that the script looks for, as in `start "S"`, `find("E")` and `label == "E"`.
fn sought_labels(script: &str) -> Vec<&str> {
    let (mut sought, mut before) = (Vec::new(), [""; 3]);
    for (_, kind, text) in scan_tokens(script) {
        let is_sought = before[2] == Keyword::Start.text()
            || matches!(
                before,
                [_, "find" | "walker", "("] | ["label", "=" | "!", "="]
            );
        let label = text.strip_prefix('"').and_then(|it| it.strip_suffix('"'));
        sought
            .extend(label.filter(|it| is_sought && kind == TokenKind::Str && is_one_character(it)));
        before = [before[1], before[2], text];
    }
    sought
}

/// Why a map cannot be drawn on.
pub(super) fn drawing_obstacle(
    source: &MapSource,
    map: &MapState,
    sources: &Sources,
) -> Option<&'static str> {
    let span = match source {
        MapSource::None => return Some(NO_MAP),
        MapSource::Blank(_) if !map.labels().is_empty() => return Some(NO_MAP),
        MapSource::Blank(grid) if grid.width * grid.height > MAX_BLANK_CELLS => {
            return Some(TOO_LARGE);
        }
        MapSource::Blank(grid) => Some(grid.setting),
        MapSource::Map(_) | MapSource::Maze(_) => source.span_of(map.default_start(), map),
    };
    let is_in_source = span.is_some_and(|span| pane(span, sources).is_some());
    (!is_in_source).then_some(NOT_IN_SOURCE)
}

/// The labels most likely to be drawn with.
pub(super) fn palette(
    source: &MapSource,
    map: &MapState,
    script: &str,
    sources: &Sources,
) -> Palette {
    if let Some(reason) = drawing_obstacle(source, map, sources) {
        let reason = reason.into();
        return Palette::Refused { reason };
    }
    let labels = map.labels();
    let is_named = |label| is_named(labels.text(label), script);
    let all = (0..labels.interned() as u32).map(Label);
    let mut known: Vec<Label> = all
        .filter(|&label| labels.count(label) > 0 || labels.is_solid(label))
        .collect();
    known.retain(|&label| is_one_character(labels.text(label)));
    // A label that only names its own cell is not useful to draw with.
    known.retain(|&label| labels.count(label) > 1 || labels.is_solid(label) || is_named(label));
    known.sort_by_cached_key(|&label| {
        Reverse((labels.is_solid(label), is_named(label), labels.count(label)))
    });
    let brush = |label: &str, is_wall, is_unique| Brush {
        label: label.into(),
        is_wall,
        is_unique,
    };
    let known = known.into_iter().take(MAX_BRUSHES).map(|label| {
        let is_unique = names_one_place(label, labels, script);
        brush(labels.text(label), labels.is_solid(label), is_unique)
    });

    let is_blank = matches!(source, MapSource::Blank(_));
    let wall = is_blank.then(|| brush(WALL, true, false));
    let missing = sought_labels(script).into_iter();
    let missing = missing.filter(|label| labels.find(label).is_none());
    let missing = missing.take(MAX_BRUSHES).map(|it| brush(it, false, true));
    let mut brushes: Vec<Brush> = Vec::new();
    for new in known.chain(wall).chain(missing) {
        if brushes.iter().all(|brush| brush.label != new.label) {
            brushes.push(new);
        }
    }
    Palette::Brushes { brushes, is_blank }
}
