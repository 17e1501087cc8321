//! Drawing on a map: computes the edits to its source text that give cells another label.

use super::position::{Pane, PaneRange, pane};
use super::recording::Recording;
use super::viewer::Pointer;
use crate::eval::MapSource;
use crate::report::source::{Sources, Span};
use crate::report::text::{graphemes, quote};
use crate::syntax::token::{TokenKind, scan_tokens};
use crate::walker::MapState;
use crate::world::{CellId, Label};
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;

const MAX_BRUSHES: usize = 8;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Brush {
    label: String,
    is_wall: bool,
    /// Whether the script names the label and exactly one cell has it, as with a start or a goal.
    /// Drawing then moves it.
    is_unique: bool,
}

#[derive(Serialize)]
pub(super) struct TextEdit {
    place: PaneRange,
    text: String,
}

fn is_one_character(label: &str) -> bool {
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

/// The edit that replaces the label at `span` with `label`, escaped as necessary.
fn label_edit(mut span: Span, label: &str, sources: &Sources) -> Option<TextEdit> {
    let mut text = label.to_owned();
    if pane(span, sources)? == Pane::Script {
        let tokens = scan_tokens(sources.get(span.file).text());
        let (_, kind, _) = tokens
            .take_while(|(offset, ..)| *offset <= span.bytes().start)
            .last()?;
        if kind != TokenKind::MultilineStr {
            let quoted = quote(label);
            text = quoted[1..quoted.len() - 1].to_owned();
            span.end += u32::from(sources.slice(span) == "\\");
        }
    }
    let place = PaneRange::of(span, sources).filter(|_| span.start < span.end)?;
    Some(TextEdit { place, text })
}

impl Recording {
    /// The edits that paint the cells under `pointers`. A unique label swaps places with that of
    /// the last cell.
    pub fn paint(&mut self, pointers: &[Pointer], brush: &Brush) -> Vec<TextEdit> {
        let first = if brush.is_unique {
            pointers.len().saturating_sub(1)
        } else {
            0
        };
        let mut labels: Vec<(Span, String)> = Vec::new();
        for &pointer in pointers[first..]
            .iter()
            .filter(|_| is_one_character(&brush.label))
        {
            labels.extend(self.labels_to_write(pointer, brush).unwrap_or_default());
        }
        labels.sort();
        labels.dedup_by_key(|(span, _)| *span);
        let sources = self.session.sources();
        labels
            .iter()
            .filter_map(|(span, label)| label_edit(*span, label, sources))
            .collect()
    }

    fn labels_to_write(&mut self, pointer: Pointer, brush: &Brush) -> Option<Vec<(Span, String)>> {
        let (chapter, moment) = self.locate(pointer.moment)?;
        let selected = self.chapters[chapter]
            .timeline
            .stage(moment)
            .selected
            .clone();
        self.with_cell(pointer, |scene, cell, _| {
            let labels = scene.map.labels();
            let span_of = |cell: CellId| selected.drawing().span_of(cell, scene.map);
            let mut written = vec![(span_of(cell)?, brush.label.clone())];
            if brush.is_unique {
                let label = labels.get(cell).filter(|&label| !labels.is_solid(label))?;
                let current_cell = labels.find(&brush.label)?.first;
                written.push((span_of(current_cell)?, labels.text(label).into()));
            }
            Some(written)
        })
    }
}
