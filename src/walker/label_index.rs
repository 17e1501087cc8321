//! Finds cells by label, for `find` and `find_all`. Labels that look the same match.
//!
//! Scanning the map is fastest when it is done rarely or finds many cells. Once scans have wasted
//! as much time as an index would cost, one is built, and a query then takes time proportional to
//! its result.

use super::MapState;
use crate::world::{CellId, Label};
use fixedbitset::FixedBitSet;
use rustc_hash::FxHashSet;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Building the index costs about as much as this many scans.
const SCANS_PER_INDEX: usize = 4;
/// Finding one cell through the index costs about as much as scanning this many.
const SCANNED_PER_FOUND: usize = 32;

/// For each label, a min-heap of the cells that have had it. Relabelling only adds an entry, and a
/// query removes those that are out of date.
#[derive(Default)]
pub(super) struct LabelIndex {
    /// Empty until it is built.
    heaps: Vec<BinaryHeap<Reverse<CellId>>>,
    entries: usize,
    /// The index is dropped at this size, so that relabelling without querying uses bounded memory.
    max_entries: usize,
    /// How many of the map's labelled cells are indexed. Some worlds label their cells as they are
    /// explored.
    indexed_cells: usize,
    /// Whether the index has a cell outside the map, where ids are not in reading order.
    has_unmapped: bool,
    wasted_work: usize,
}

/// A clone starts empty, because cell ids may be reassigned before it is used.
impl Clone for LabelIndex {
    fn clone(&self) -> LabelIndex {
        LabelIndex::default()
    }
}

impl LabelIndex {
    pub fn is_built(&self) -> bool {
        !self.heaps.is_empty()
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.heaps[..]) + self.entries * size_of::<CellId>()
    }
}

impl MapState {
    /// The cells with one of these labels, in reading order, and the number of cells examined.
    pub fn find_all<'t>(&mut self, texts: impl Iterator<Item = &'t str>) -> (Vec<CellId>, usize) {
        self.load_lazy_labels();
        let mut labels = Vec::new();
        let mut seen = FxHashSet::default();
        for text in texts {
            // Lookalike labels are always added together, so if the first has been seen, all have.
            labels.extend(
                self.labels()
                    .lookalikes(text)
                    .take_while(|&it| seen.insert(it)),
            );
        }
        self.cells_with(&labels)
    }

    /// Like [`MapState::find_all`], but matches only this exact string.
    pub fn find_exactly(&mut self, text: &str) -> (Vec<CellId>, usize) {
        let label = self.labels().id_of(text).filter(|&it| it != Label::NONE);
        self.cells_with(label.as_slice())
    }

    /// The first cell with this label, and the number of cells and labels examined.
    pub fn find(&mut self, text: &str) -> (Option<CellId>, usize) {
        self.load_lazy_labels();
        if text.is_ascii() && !self.labels().has_variants() {
            let label = self.labels().id_of(text).filter(|&it| it != Label::NONE);
            return label.map_or((None, 0), |label| self.first_with(label));
        }
        let labels: Vec<Label> = self.labels().lookalikes(text).collect();
        let (firsts, searched): (Vec<_>, Vec<_>) =
            labels.iter().map(|&it| self.first_with(it)).unzip();
        let first = firsts
            .into_iter()
            .flatten()
            .min_by(|&a, &b| self.topology().compare(a, b));
        (first, labels.len() + searched.iter().sum::<usize>())
    }

    fn first_with(&mut self, label: Label) -> (Option<CellId>, usize) {
        if self.relabelled.is_blank() {
            return (self.labels().usage(label).map(|it| it.first), 0);
        }
        if !self.update_index() || self.index.has_unmapped {
            let (cells, searched) = self.cells_with(&[label]);
            self.index.wasted_work += cells.len() * SCANNED_PER_FOUND;
            return (cells.first().copied(), searched);
        }
        while let Some(&Reverse(cell)) = self.heap(label).peek() {
            if self.label_id(cell) == Some(label) {
                return (Some(cell), 0);
            }
            self.heap(label).pop();
            self.index.entries -= 1;
        }
        (None, 0)
    }

    fn cells_with(&mut self, labels: &[Label]) -> (Vec<CellId>, usize) {
        let drawn_once = |&label| self.labels().usage(label).filter(|it| it.count == 1);
        let (mut cells, searched) = match labels {
            [] => return (Vec::new(), 0),
            [only]
                if self.relabelled.is_blank()
                    && let Some(it) = drawn_once(only) =>
            {
                (vec![it.first], 0)
            }
            _ if self.update_index() => self.look_up(labels),
            _ => self.scan(labels),
        };
        // Only the cells of the map have ids in reading order.
        if !cells.is_sorted()
            || cells
                .last()
                .is_some_and(|it| it.index() >= self.map_id_count)
        {
            self.topology().sort(&mut cells);
        }
        (cells, searched)
    }

    /// The cells of the map, and then any others that may have been given a label.
    fn labelled_cells(&self) -> impl Iterator<Item = (CellId, Label)> {
        let drawn = self.labels().cells();
        let others = self.relabelled.written().filter(move |&it| it >= drawn);
        let cells = (0..drawn).chain(others).map(|it| CellId(it as u32));
        cells.map(|cell| (cell, self.label_id(cell).unwrap_or(Label::NONE)))
    }

    fn scan(&mut self, labels: &[Label]) -> (Vec<CellId>, usize) {
        let wanted: FixedBitSet = labels.iter().map(|label| label.index()).collect();
        let (mut cells, mut searched) = (Vec::new(), 0_usize);
        self.labelled_cells().for_each(|(cell, label)| {
            searched += 1;
            if wanted.contains(label.index()) {
                cells.push(cell);
            }
        });
        self.index.wasted_work += searched.saturating_sub(cells.len() * SCANNED_PER_FOUND);
        // Cells outside the map also count towards the cost of an index.
        self.index.max_entries = SCANS_PER_INDEX * searched;
        (cells, searched)
    }

    fn look_up(&mut self, labels: &[Label]) -> (Vec<CellId>, usize) {
        let mut cells = Vec::new();
        for &label in labels {
            let mut entries = std::mem::take(self.heap(label)).into_vec();
            self.index.entries -= entries.len();
            entries.retain(|&Reverse(cell)| self.label_id(cell) == Some(label));
            entries.sort_unstable_by_key(|&Reverse(cell)| cell);
            entries.dedup();
            self.index.entries += entries.len();
            cells.extend(entries.iter().map(|&Reverse(cell)| cell));
            *self.heap(label) = entries.into();
        }
        cells.sort_unstable();
        let searched = cells.len();
        (cells, searched)
    }

    fn heap(&mut self, label: Label) -> &mut BinaryHeap<Reverse<CellId>> {
        let heaps = &mut self.index.heaps;
        if heaps.len() <= label.index() {
            heaps.resize_with(label.index() + 1, BinaryHeap::new);
        }
        &mut heaps[label.index()]
    }

    /// Builds or extends the index if that is worthwhile, and returns whether there is one.
    fn update_index(&mut self) -> bool {
        if self.index.is_built() {
            for cell in
                (self.index.indexed_cells..self.labels().cells()).map(|it| CellId(it as u32))
            {
                self.index.max_entries += SCANS_PER_INDEX;
                self.add_to_index(cell);
            }
        } else if self.index.wasted_work > self.index.max_entries {
            let cells: Vec<CellId> = self.labelled_cells().map(|(cell, _)| cell).collect();
            self.index.max_entries = SCANS_PER_INDEX * cells.len();
            cells.into_iter().for_each(|cell| self.add_to_index(cell));
        }
        self.index.indexed_cells = self.labels().cells();
        self.index.is_built()
    }

    fn add_to_index(&mut self, cell: CellId) {
        if let Some(label) = self.label_id(cell).filter(|&it| it != Label::NONE) {
            self.heap(label).push(Reverse(cell));
            self.index.entries += 1;
            self.index.has_unmapped |= cell.index() >= self.map_id_count;
        }
    }

    /// Updates the index after the label of `cell` has changed.
    pub(super) fn reindex(&mut self, cell: CellId) {
        if self.index.is_built() {
            self.add_to_index(cell);
            if self.index.entries > self.index.max_entries {
                self.index = LabelIndex::default();
            }
        }
    }
}
