//! `walk table`: prints a world's transition table.

use super::app::App;
use super::arguments::Format;
use super::status::{Outcome, Status};
use crate::report::source::printable_line;
use crate::setter::{Entry, EntryResult, TransitionTable};
use crate::walker::MapState;
use serde::Serialize;
use std::path::Path;
use unicode_width::UnicodeWidthStr;

/// One line of the output. Only a step has the last four fields.
#[derive(Serialize)]
struct Row {
    cell: String,
    label: String,
    side: u32,
    result: &'static str,
    to: Option<String>,
    to_label: Option<String>,
    facing: Option<u32>,
    mirrored: Option<bool>,
}

#[rustfmt::skip]
const HEADINGS: [&str; 8] = ["cell", "label", "side", "result", "to", "to_label", "facing", "mirrored"];
const LABEL_COLUMNS: [usize; 2] = [1, 5];

impl Row {
    fn of(Entry { cell, side, result }: Entry, map: &MapState) -> Row {
        let (result, to) = match result {
            EntryResult::Step(to) => ("step", Some(to)),
            EntryResult::Wall => ("wall", None),
            EntryResult::Fall => ("fall", None),
        };
        Row {
            cell: map.format_cell(cell),
            label: map.label(cell).into_owned(),
            side: side.0,
            result,
            to: to.map(|to| map.format_cell(to.cell)),
            to_label: to.map(|to| map.label(to.cell).into_owned()),
            facing: to.map(|to| to.side.0),
            mirrored: to.map(|to| to.mirrored),
        }
    }

    fn columns(&self) -> [String; 8] {
        fn text(field: Option<impl ToString>) -> String {
            field.map_or_else(String::new, |it| printable_line(&it.to_string()))
        }
        [
            text(Some(&self.cell)),
            text(Some(&self.label)),
            text(Some(self.side)),
            text(Some(self.result)),
            text(self.to.as_ref()),
            text(self.to_label.as_ref()),
            text(self.facing),
            text(self.mirrored),
        ]
    }
}

/// Pads each column to its width. One of width 0 is left out.
fn aligned(columns: &[impl AsRef<str>; 8], widths: [usize; 8]) -> String {
    let mut line = String::new();
    for (text, width) in columns.iter().zip(widths).filter(|(_, width)| *width > 0) {
        line.push_str(text.as_ref());
        line.extend(std::iter::repeat_n(' ', width + 2 - text.as_ref().width()));
    }
    line.truncate(line.trim_end().len());
    line
}

impl App<'_> {
    pub(super) fn table(&mut self, world: &Path) -> Outcome {
        self.prepare_world(world)?;
        let table = TransitionTable::of(&self.session.evaluator)?;
        let (map, console) = (self.session.evaluator.map_mut(), &self.console);
        let mut widths = HEADINGS.map(str::len);
        if console.format == Format::Text {
            // A first pass finds the widths, so that the rows need not be stored.
            for &cell in &table.cells {
                for entry in Entry::of_cell(map, cell) {
                    for (width, text) in widths.iter_mut().zip(Row::of(entry, map).columns()) {
                        *width = text.width().max(*width);
                    }
                }
            }
            if !map.has_labels() {
                LABEL_COLUMNS.iter().for_each(|&column| widths[column] = 0);
            }
            console.answer(&aligned(&HEADINGS, widths))?;
        }
        for &cell in &table.cells {
            for entry in Entry::of_cell(map, cell) {
                let row = Row::of(entry, map);
                console.answer(&match console.format {
                    Format::Text => aligned(&row.columns(), widths),
                    Format::Json => serde_json::to_string(&row).unwrap_or_default(),
                })?;
            }
        }
        Ok(Status::Success)
    }
}
