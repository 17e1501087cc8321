//! Drawing on a map: computes the edits to its source text that give cells another label.

use super::brush::{Brush, is_one_character};
use super::position::{PaneName, PaneRange, pane};
use super::protocol_types::protocol_types;
use super::recording::Recording;
use super::viewer::Pointer;
use crate::report::source::{Sources, Span};
use crate::report::text::quote;
use crate::syntax::token::{TokenKind, scan_tokens};
use crate::world::CellId;

protocol_types! {
    /// Part of a drag with a brush.
    pub(crate) struct Stroke {
        pointers: Vec<Pointer>,
        brush: Brush,
    }

    pub(crate) struct TextEdit {
        place: PaneRange,
        text: String,
    }
}

/// The edit that replaces the label at `span` with `label`, escaped as necessary.
fn label_edit(mut span: Span, label: &str, sources: &Sources) -> Option<TextEdit> {
    let mut text = label.to_owned();
    if pane(span, sources)? == PaneName::Script {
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
    pub fn paint(&mut self, Stroke { pointers, brush }: &Stroke) -> Vec<TextEdit> {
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
        let stage = self.timeline.stage(self.drawn_moment(pointer.moment)?);
        let selected = stage.selected.clone();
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
