//! Writes the labels and the marks of cells.

use super::figures::Colour;
use super::label_colours::FLOOR_LABELS;
use super::{Illustration, MIN_LARGE_CELL_PIXELS, MIN_OUTLINE_PIXELS, Medium, Style};
use crate::draw::layout::{CELL, Vec2};
use crate::report::source::printable_line;
use crate::walker::MapState;
use crate::world::CellId;
use std::collections::BTreeMap;

/// A viewport shows labels on cells of at least this many pixels.
pub(super) const MIN_LABEL_PIXELS: f64 = 18.0;
/// If no more labels than this are unique, they are readable however small the cells are.
const MAX_LANDMARKS: usize = 12;

/// All that is written on one cell.
#[derive(Clone, PartialEq)]
pub(super) struct CellText {
    label: String,
    /// 0 if there is no room for it.
    mark: i64,
    ink: Colour,
}

/// Whether a label only stands for an empty floor.
pub(super) fn is_blank(label: &str) -> bool {
    label.is_empty() || FLOOR_LABELS.contains(&label)
}

impl Illustration<'_> {
    pub(super) fn font_size(&self) -> f64 {
        (11.0 * self.detail).clamp(0.32 * CELL, 0.66 * CELL)
    }

    /// Returns `None` if there is nothing to write, or no room.
    pub(super) fn cell_text(&self, map: &MapState, cell: CellId) -> Option<CellText> {
        let pixels = self.scale(cell) * CELL / self.detail;
        let min = match self.medium {
            Medium::Document => MIN_OUTLINE_PIXELS,
            Medium::Window => MIN_LABEL_PIXELS,
        };
        (pixels >= min).then_some(())?;
        let mark = if pixels >= MIN_LARGE_CELL_PIXELS {
            map.mark(cell)
        } else {
            0
        };
        let label = printable_line(&map.label(cell));
        let is_plain_wall = label == "#" && self.label_colours.wall_tint(map, cell).is_none();
        // On a path, even a wall's label has a pale disc behind it.
        let has_disc = self.has_large_cells() && self.lanes.is_occupied(cell) && !is_blank(&label);
        let ink = match map.is_wall(cell) {
            _ if has_disc && self.view.map.is_wall(cell) => self.palette.ink,
            true if is_plain_wall && mark == 0 => self.palette.faint_ink_on_wall,
            true => self.palette.ink_on_wall,
            false if label == "." && mark == 0 => self.palette.rim,
            false => self.palette.ink,
        };
        (mark != 0 || !label.is_empty()).then_some(CellText { label, mark, ink })
    }

    /// Writes on the cells that change in an animation, or on the others.
    pub(super) fn labels(&mut self, are_changing: bool) {
        if !self.has_outlines() {
            return;
        }
        let cells =
            (self.extent.cells.iter()).filter(|it| self.changing.contains(it) == are_changing);
        let written = cells.filter_map(|&it| Some((it, self.cell_text(self.view.map, it)?)));
        self.write_cell_texts(written.collect());
        if self.style == Style::Graph && !are_changing {
            self.side_numbers();
        }
    }

    /// A mark is in the middle of its cell, unless a label, a path or a walker is there.
    pub(super) fn write_cell_texts(&mut self, cell_texts: Vec<(CellId, CellText)>) {
        let mut texts = BTreeMap::<_, Vec<_>>::new();
        for (cell, CellText { label, mark, ink }) in cell_texts {
            let (centre, scale) = (self.layout.centre(cell), self.scale(cell));
            let is_centred = mark != 0 && is_blank(&label) && !self.lanes.is_occupied(cell);
            if mark != 0 {
                let (spot, share) = match is_centred {
                    true => (centre, 1.0),
                    false => (self.near_corner(cell), 0.72),
                };
                if self.lanes.is_junction(cell) {
                    let (radius, paper) =
                        (0.66 * share * scale * self.font_size(), self.palette.paper);
                    self.figures
                        .disc("passed", spot, radius, paper, "none", 0.0);
                }
                let marks = texts.entry(("marks", ink)).or_default();
                marks.push((spot, mark.to_string(), share * scale));
            }
            if !label.is_empty() && !is_centred {
                let labels = texts.entry(("labels", ink)).or_default();
                labels.push((centre, label, scale));
            }
        }
        for ((class, ink), texts) in texts {
            self.figures.texts(class, self.font_size(), ink, texts);
        }
    }

    /// A point inside the cell's upper right corner.
    fn near_corner(&self, cell: CellId) -> Vec2 {
        let (centre, corners) = (self.layout.centre(cell), self.layout.outline(cell));
        let [x, y] = [1.0, -1.1];
        let reach = |corner: &Vec2| (*corner - centre).unit().dot(Vec2 { x, y });
        let corner = corners
            .into_iter()
            .max_by(|a, b| reach(a).total_cmp(&reach(b)));
        let share = if self.style == Style::Graph {
            1.45
        } else {
            0.64
        };
        centre + (corner.unwrap_or(centre) - centre) * share
    }

    fn side_numbers(&mut self) {
        let (view, layout) = (self.view, self.layout);
        let sides = self.extent.cells.iter().flat_map(|&cell| view.sides(cell));
        let numbers = sides.map(|side| {
            let centre = layout.centre(side.0);
            let along = layout.direction(side) * CELL;
            let spot = centre + along * 0.68 + along.perpendicular() * 0.24;
            (spot, side.1.0.to_string(), 1.0)
        });
        (self.figures).texts("sides", 0.22 * CELL, self.palette.side_number, numbers);
    }

    /// Enlarges the few labels that occur only once, such as a start and a goal.
    pub(super) fn landmarks(&mut self) {
        let (map, palette) = (self.view.map, self.palette);
        let unique = map.labels().all().filter(|(_, usage)| usage.count == 1);
        let mut unique: Vec<_> = unique.take(MAX_LANDMARKS + 1).collect();
        if unique.len() > MAX_LANDMARKS {
            return;
        }
        unique.retain(|&(label, usage)| {
            let is_unchanged = map.label_id(usage.first) == Some(label);
            is_unchanged && !self.changing.contains(&usage.first) && self.is_visible(usage.first)
        });
        let (radius, size) = (self.size(0.3, 7.5), self.size(0.38, 11.0));
        let mut texts = Vec::new();
        for (_, usage) in unique {
            let centre = self.layout.centre(usage.first);
            (self.figures).disc(
                "landmark",
                centre,
                radius,
                palette.paper,
                palette.rim,
                radius / 8.0,
            );
            texts.push((centre, self.view.label(usage.first), 1.0));
        }
        self.figures.texts("landmarks", size, palette.ink, texts);
    }
}
