//! Brushes: the labels that the page offers for drawing on a map.

use super::position::pane;
use super::protocol_types::protocol_types;
use crate::eval::MapSource;
use crate::report::source::Sources;
use crate::report::text::{graphemes, quote};
use crate::walker::MapState;
use crate::world::Label;
use std::cmp::Reverse;

const MAX_BRUSHES: usize = 8;

protocol_types! {
    #[derive(Clone)]
    pub(crate) struct Brush {
        pub label: String,
        pub is_wall: bool,
        /// Whether the script names the label and exactly one cell has it, as with a start or a
        /// goal. Drawing then moves it.
        pub is_unique: bool,
    }
}

pub(super) fn is_one_character(label: &str) -> bool {
    graphemes(label).count() == 1 && !label.chars().any(|c| c.is_whitespace() || c.is_control())
}

/// The labels most likely to be drawn with. Returns `None` if the map does not come from the script
/// or the input.
pub(super) fn brushes(
    drawing: &MapSource,
    map: &MapState,
    script: &str,
    sources: &Sources,
) -> Option<Vec<Brush>> {
    pane(drawing.span_of(map.default_start(), map)?, sources)?;
    let labels = map.labels();
    let all = (0..labels.interned() as u32).map(Label);
    let mut known: Vec<Label> = all
        .filter(|&label| labels.count(label) > 0 || labels.is_solid(label))
        .collect();
    known.retain(|&label| is_one_character(labels.text(label)));
    let is_named = |label| script.contains(&quote(labels.text(label)));
    // A label that only names its own cell is not useful to draw with.
    known.retain(|&label| labels.count(label) > 1 || labels.is_solid(label) || is_named(label));
    known.sort_by_cached_key(|&label| {
        Reverse((labels.is_solid(label), is_named(label), labels.count(label)))
    });
    let brush = |label| Brush {
        label: labels.text(label).into(),
        is_wall: labels.is_solid(label),
        is_unique: labels.count(label) == 1 && is_named(label) && !labels.is_solid(label),
    };
    Some(known.into_iter().take(MAX_BRUSHES).map(brush).collect())
}
