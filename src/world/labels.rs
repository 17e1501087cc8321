//! The labels of cells, and which of them are walls.

use super::CellId;
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// A label and the cells that bear it.
pub(crate) struct Bearers {
    text: Rc<str>,
    pub first: CellId,
    pub count: usize,
    solid: bool,
}

#[derive(Default)]
pub(crate) struct Labels {
    /// For each cell, its place in `bearers` plus one; 0 if it has no label.
    of_cell: Vec<u32>,
    bearers: Vec<Bearers>,
    index: FxHashMap<Rc<str>, u32>,
}

impl Labels {
    /// Labels the next cell. An empty text is no label.
    pub fn push(&mut self, text: &str) {
        if text.is_empty() {
            return self.of_cell.push(0);
        }
        let number = self.index.get(text).copied().unwrap_or_else(|| {
            let text = Rc::<str>::from(text);
            let first = CellId(self.of_cell.len() as u32);
            self.bearers.push(Bearers { text: text.clone(), first, count: 0, solid: false });
            self.index.insert(text, self.bearers.len() as u32);
            self.bearers.len() as u32
        });
        self.bearers[number as usize - 1].count += 1;
        self.of_cell.push(number);
    }

    #[inline]
    fn of(&self, cell: CellId) -> Option<&Bearers> {
        self.bearers.get((*self.of_cell.get(cell.index())? as usize).wrapping_sub(1))
    }

    #[inline]
    pub fn text(&self, cell: CellId) -> &str {
        self.of(cell).map_or("", |bearers| &bearers.text)
    }

    #[inline]
    pub fn is_solid(&self, cell: CellId) -> bool {
        self.of(cell).is_some_and(|bearers| bearers.solid)
    }

    pub fn find(&self, text: &str) -> Option<&Bearers> {
        self.index.get(text).map(|&number| &self.bearers[number as usize - 1])
    }

    pub fn all(&self) -> impl Iterator<Item = &str> {
        self.bearers.iter().map(|bearers| &*bearers.text)
    }

    /// Roughly, for the distinct labels.
    pub fn bytes(&self) -> usize {
        self.bearers.len() * 128
    }

    pub fn is_empty(&self) -> bool {
        self.bearers.is_empty()
    }

    pub fn make_solid(&mut self, text: &str) {
        if let Some(&number) = self.index.get(text) {
            self.bearers[number as usize - 1].solid = true;
        }
    }

    /// The labels that `text` names: each word that is a label, and each character of any other word.
    pub fn named_in<'t>(&self, text: &'t str) -> impl Iterator<Item = &'t str> {
        text.split_whitespace().flat_map(|word| {
            let whole = self.find(word).is_some();
            word.split_inclusive(move |_| !whole)
        })
    }
}
