//! Gives each label a colour. Walls always show theirs, and open cells when they are small.

use super::Subject;
use super::figures::Colour;
use super::palette::Palette;
use crate::walker::MapState;
use crate::world::{CellId, Label};

/// The labels that maps usually have for plain floor and plain walls.
pub(super) const FLOOR_LABELS: &[&str] = &[".", " "];
const USUAL_LABELS: [&[&str]; 2] = [FLOOR_LABELS, &["#"]];

pub(super) struct LabelColours {
    palette: &'static Palette,
    plain_wall: Colour,
    /// For each label of the original map, its tint. Open and solid labels are numbered separately.
    label_tints: Vec<LabelTint>,
    /// How many tints the open and the solid labels of the map use.
    used: [usize; 2],
    has_solid_labels: bool,
    tints_open_cells: bool,
    /// Whether most open cells are plain, so that tinting the others leaves room for a search.
    pub is_mostly_plain: bool,
}

#[derive(Clone, Copy)]
enum LabelTint {
    NotOnMap,
    Plain,
    Tint(u32),
}

impl LabelColours {
    pub fn new(subject: &Subject) -> LabelColours {
        let (labels, palette) = (subject.view.map.labels(), subject.palette);
        let of_kind = |is_solid| (labels.all()).filter(move |it| labels.is_solid(it.0) == is_solid);
        let plain = [false, true].map(|is_solid| {
            let is_usual =
                |label| USUAL_LABELS[usize::from(is_solid)].contains(&labels.text(label));
            of_kind(is_solid).max_by_key(|&(label, usage)| (is_usual(label), usage.count))
        });
        let (mut label_tints, mut used) = (vec![LabelTint::Plain], [0; 2]);
        for (label, _) in labels.all() {
            let kind = usize::from(labels.is_solid(label));
            label_tints.resize(label.index() + 1, LabelTint::NotOnMap);
            label_tints[label.index()] = if plain[kind].is_some_and(|plain| plain.0 == label) {
                LabelTint::Plain
            } else {
                used[kind] += 1;
                LabelTint::Tint(used[kind] as u32 - 1)
            };
        }
        let open_cells: u32 = of_kind(false).map(|(_, usage)| usage.count).sum();
        let is_faint = subject.view.search.is_some() && !subject.has_large_cells();
        LabelColours {
            palette,
            plain_wall: if is_faint {
                palette.faint_wall
            } else {
                palette.wall
            },
            label_tints,
            used,
            has_solid_labels: plain[1].is_some(),
            tints_open_cells: !subject.has_large_cells(),
            is_mostly_plain: plain[0].is_none_or(|(_, usage)| 2 * usage.count >= open_cells),
        }
    }

    /// The index of a label's tint, or `None` if it is plain. A label that only a script has
    /// assigned gets one of the spare tints by its text, so that it keeps it throughout a run.
    fn tint_index(&self, map: &MapState, label: Label, tints: usize) -> Option<usize> {
        match self
            .label_tints
            .get(label.index())
            .unwrap_or(&LabelTint::NotOnMap)
        {
            LabelTint::Plain => None,
            LabelTint::Tint(place) => Some(*place as usize % tints),
            LabelTint::NotOnMap => {
                let (text, kind) = (map.labels().text(label), map.labels().is_solid(label));
                let used = self.used[usize::from(kind)] % tints;
                let code: usize = text.chars().map(|c| c as usize).sum();
                let is_usual = USUAL_LABELS[usize::from(kind)].contains(&text);
                (!is_usual).then_some(used + code % (tints - used))
            }
        }
    }

    /// The colour of an open cell, unless it is plain floor.
    pub fn tint(&self, map: &MapState, cell: CellId) -> Option<Colour> {
        let label = map.label_id(cell).filter(|_| self.tints_open_cells)?;
        let tints = &self.palette.tints;
        Some(tints[self.tint_index(map, label, tints.len())?])
    }

    /// The colour of a wall that is not a plain one. That includes an open cell of the map that has
    /// been turned into a wall.
    pub fn wall_tint(&self, map: &MapState, cell: CellId) -> Option<Colour> {
        let (label, tints) = (map.label_id(cell)?, &self.palette.wall_tints);
        let index = match map.labels().is_solid(label) {
            true => self.tint_index(map, label, tints.len())?,
            false => (self.has_solid_labels).then_some(self.used[1] % tints.len())?,
        };
        Some(tints[index])
    }

    pub fn wall(&self, map: &MapState, cell: CellId) -> Colour {
        self.wall_tint(map, cell).unwrap_or(self.plain_wall)
    }
}
