//! Finding cells by their labels, as a reader sees those.

use super::Ground;
use crate::world::{Bearers, CellId, Label};
use fixedbitset::FixedBitSet;

impl Ground {
    /// The cells with one of these labels in reading order, and how many had to be looked at.
    pub fn find_all<'t>(&mut self, texts: impl Iterator<Item = &'t str>) -> (Vec<CellId>, usize) {
        self.learn_late_labels();
        let mut wanted = FixedBitSet::with_capacity(self.labels().interned());
        for text in texts {
            // Labels that look alike are wanted together, so the first tells whether they are.
            for label in self.labels().like(text) {
                if wanted.put(label.index()) {
                    break;
                }
            }
        }
        let (mut cells, searched) = self.cells_where(|label| wanted.contains(label.index()));
        // Only the cells of the map are numbered as they are read.
        if cells
            .last()
            .is_some_and(|last| last.index() >= self.terrain().mapped_numbers())
        {
            self.terrain().sort(&mut cells);
        }
        (cells, searched)
    }

    /// The cells with this label, and how many cells or labels had to be looked at.
    pub fn find(&mut self, text: &str) -> (Option<Bearers>, usize) {
        self.learn_late_labels();
        if text.is_ascii() && !self.labels().has_variants() {
            return self.find_exactly(text);
        }
        let labels: Vec<Label> = self.labels().like(text).collect();
        self.bearers(&labels)
    }

    /// The same, of the cells whose label is this very text.
    pub fn find_exactly(&self, text: &str) -> (Option<Bearers>, usize) {
        let label = self.labels().number(text).filter(|&it| it != Label::NONE);
        label.map_or((None, 0), |label| self.bearers(&[label]))
    }

    fn bearers(&self, labels: &[Label]) -> (Option<Bearers>, usize) {
        let is_moved = |label: &Label| self.is_label_moved.get(label.index()) == Some(&true);
        if !labels.iter().any(is_moved) {
            let each = labels.iter().filter_map(|&it| self.labels().bearers(it));
            return (
                each.reduce(|a, b| self.together(a, b)),
                labels.len().saturating_sub(1),
            );
        }
        let wanted: FixedBitSet = labels.iter().map(|label| label.index()).collect();
        let (cells, searched) = self.cells_where(|label| wanted.contains(label.index()));
        let each = cells.into_iter().map(|first| Bearers { first, count: 1 });
        (each.reduce(|a, b| self.together(a, b)), searched)
    }

    fn together(&self, a: Bearers, b: Bearers) -> Bearers {
        let is_a_first = self.terrain().compare(a.first, b.first).is_le();
        Bearers {
            first: if is_a_first { a.first } else { b.first },
            count: a.count + b.count,
        }
    }

    /// Looks at the cells of the map, and then at any others that may have been given a label.
    fn cells_where(&self, is_wanted: impl Fn(Label) -> bool) -> (Vec<CellId>, usize) {
        let drawn = self.labels().cells();
        let others = self.relabelled.written().filter(|&number| number >= drawn);
        let (mut cells, mut searched) = (Vec::new(), 0);
        (0..drawn).chain(others).for_each(|number| {
            let cell = CellId(number as u32);
            searched += 1;
            if self.label_number(cell).is_some_and(&is_wanted) {
                cells.push(cell);
            }
        });
        (cells, searched)
    }
}
