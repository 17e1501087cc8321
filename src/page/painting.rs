//! Drawing on a map: computes the edits to its source text that give cells another label.

use super::brush::{
    Brush, FLOOR, WALL, drawing_obstacle, is_named, is_one_character, names_one_place,
};
use super::position::{PaneName, PaneRange, pane};
use super::protocol_types::protocol_types;
use super::recording::Recording;
use super::viewer::Pointer;
use crate::eval::{BlankGrid, MapSource};
use crate::report::source::{Sources, Span};
use crate::report::text::quote;
use crate::syntax::keyword::Keyword;
use crate::syntax::token::{TRIPLE_QUOTE, TokenKind, scan_tokens};
use crate::walker::MapState;
use crate::world::{CellId, Labels};
use std::cmp::Reverse;

protocol_types! {
    /// Part of a drag with a brush.
    pub(crate) struct Stroke {
        pointers: Vec<Pointer>,
        brush: Brush,
        /// From the reply to the previous stroke of the drag.
        covered: Option<String>,
    }

    pub(crate) struct Painting {
        edits: Vec<TextEdit>,
        /// The label that a unique one now covers. It comes back when that moves on.
        covered: Option<String>,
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

/// The edit that replaces the `size` of a blank grid by a map, in which `cells` have `label`.
fn map_edit(
    grid: BlankGrid,
    cells: &[CellId],
    label: &str,
    map: &MapState,
    sources: &Sources,
) -> Option<TextEdit> {
    let mut rows = vec![vec![FLOOR; grid.width]; grid.height];
    for place in cells.iter().filter_map(|&it| map.topology().row_col(it)) {
        *rows
            .get_mut(place.row as usize)?
            .get_mut(place.col as usize)? = label;
    }

    let script = sources.get(grid.setting.file).text();
    let before = script[..grid.setting.bytes().start].rsplit('\n').next()?;
    let indent = &before[..before.len() - before.trim_start().len()];
    let mut text = format!("{} {TRIPLE_QUOTE}\n", Keyword::Map.text());
    for (number, row) in rows.iter().enumerate() {
        let (shift, gap) = match grid.is_hexagons {
            true => (&" "[..number % 2], " "),
            false => ("", ""),
        };
        text += &format!("{indent}  {shift}{}\n", row.join(gap));
    }
    text += &format!("{indent}  {TRIPLE_QUOTE}");
    // A script that already uses either may mean something else by them.
    let walls = Keyword::Walls.text();
    if !is_named(WALL, script) && scan_tokens(script).all(|(.., word)| word != walls) {
        text += &format!("\n{indent}{walls} {}", quote(WALL));
    }
    let place = PaneRange::of(grid.setting, sources)?;
    Some(TextEdit { place, text })
}

/// The label that a unique one leaves behind: the commonest that is neither a wall nor unique.
fn label_left_behind<'l>(labels: &'l Labels, script: &str) -> &'l str {
    let ordinary = labels
        .all()
        .filter(|&(label, _)| !labels.is_solid(label) && !names_one_place(label, labels, script));
    let commonest = ordinary.max_by_key(|(_, usage)| (usage.count, Reverse(usage.first)));
    commonest.map_or(FLOOR, |(label, _)| labels.text(label))
}

impl Recording {
    /// The edits that paint the cells under `pointers`. A unique label goes only to the last cell
    /// that is neither a wall nor has another unique label.
    pub fn paint(&mut self, stroke: Stroke) -> Option<Painting> {
        let Stroke {
            pointers,
            brush,
            mut covered,
        } = stroke;
        let moment = self.drawn_moment(pointers.last()?.moment)?;
        let mapped_cell = |&pointer: &Pointer| {
            self.with_cell(pointer, |scene, cell, _| {
                Some(cell).filter(|&cell| scene.map.topology().is_mapped(cell))
            })
        };
        let mut cells: Vec<CellId> = pointers.iter().filter_map(mapped_cell).collect();
        let (stage, script) = (self.timeline.stage(moment), &self.job.script);
        let (source, map) = (stage.selected.drawing(), stage.map());
        let (labels, sources) = (map.labels(), self.session.sources());
        let is_possible = drawing_obstacle(source, map, sources).is_none();
        (is_possible && is_one_character(&brush.label)).then_some(())?;

        let mut written: Vec<(CellId, String)> = Vec::new();
        if brush.is_unique {
            let current = labels.find(&brush.label).map(|usage| usage.first);
            let target = *cells.iter().rfind(|&&cell| {
                let label = labels.of(cell);
                Some(cell) == current
                    || !labels.is_solid(label) && !names_one_place(label, labels, script)
            })?;
            (Some(target) != current).then_some(())?;
            let uncovered = covered.replace(labels.text(labels.of(target)).into());
            let uncovered = uncovered.filter(|label| !label.is_empty());
            let left = uncovered.unwrap_or_else(|| label_left_behind(labels, script).into());
            written.extend(current.map(|cell| (cell, left)));
            cells = vec![target];
        }
        cells.sort_unstable();
        cells.dedup();
        let edits = if let MapSource::Blank(grid) = source {
            cells.first()?;
            vec![map_edit(*grid, &cells, &brush.label, map, sources)?]
        } else {
            written.extend(cells.into_iter().map(|cell| (cell, brush.label.clone())));
            let mut spans: Vec<(Span, String)> = (written.into_iter())
                .filter_map(|(cell, label)| Some((source.span_of(cell, map)?, label)))
                .collect();
            // One piece of the source may label several cells, as in a row that is repeated.
            spans.sort();
            spans.dedup_by_key(|(span, _)| *span);
            let edit = |(span, label): &(Span, String)| label_edit(*span, label, sources);
            spans.iter().filter_map(edit).collect()
        };
        Some(Painting { edits, covered })
    }
}
