//! Interns the labels of cells, and records which labels are walls.

use super::CellId;
use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;
use std::borrow::Cow;
use std::rc::Rc;
use unicode_normalization::char::{canonical_combining_class, decompose_canonical};

/// The id of an interned label. A single ASCII character has its own code as its id in every world,
/// and 0 is the empty label.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Label(pub u32);

const ASCII_LABELS: usize = 128;
const ASCII: [u8; ASCII_LABELS] = {
    let mut codes = [0; ASCII_LABELS];
    let mut code = 0;
    while code < ASCII_LABELS {
        codes[code] = code as u8;
        code += 1;
    }
    codes
};

const ASCII_TEXT: &str = match str::from_utf8(&ASCII) {
    Ok(text) => text,
    Err(_) => "",
};

impl Label {
    pub const NONE: Label = Label(0);

    /// The label's character, if it is a single ASCII one.
    pub fn ascii_char(self) -> Option<char> {
        (1..ASCII_LABELS)
            .contains(&self.index())
            .then_some(char::from(self.0 as u8))
    }

    /// The id that `text` has in every world, if there is one.
    pub fn fixed(text: &[u8]) -> Option<Label> {
        match *text {
            [] => Some(Label::NONE),
            [code @ 1..128] => Some(Label(code.into())),
            _ => None,
        }
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Normalises `text` so that strings which look the same are equal: removes variation selectors and
/// decomposes to NFD.
fn visual_form(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return text.into();
    }
    let is_selector = |c| matches!(c, '\u{fe00}'..='\u{fe0f}' | '\u{e0100}'..='\u{e01ef}');
    // This is `nfd()` by hand, because calling it would link the NFKD tables into the playground.
    let mut parts = Vec::new();
    for c in text.chars().filter(|&c| !is_selector(c)) {
        decompose_canonical(c, |part| parts.push(part));
    }
    for accented in parts.chunk_by_mut(|_, &next| canonical_combining_class(next) != 0) {
        accented.sort_by_key(|&part| canonical_combining_class(part));
    }
    parts.into_iter().collect()
}

/// How many cells have a label, and the first of them.
#[derive(Clone, Copy, Default)]
pub(crate) struct LabelUsage {
    pub first: CellId,
    pub count: u32,
}

#[derive(Clone)]
pub(crate) struct Labels {
    /// The label of each cell. Labels are stored as bytes up to the first that does not fit, and in
    /// `wide_labels` from there on.
    byte_labels: Vec<u8>,
    wide_labels: Vec<Label>,
    usage: Vec<LabelUsage>,
    solid: Vec<bool>,
    /// The labels that are not a single ASCII character.
    strings: Vec<Rc<str>>,
    ids: FxHashMap<Rc<str>, Label>,
    /// The labels that differ from their [`visual_form`], keyed by that form, in the order of their
    /// ids.
    variants: FxHashMap<Box<str>, Vec<Label>>,
    text_bytes: usize,
}

impl Default for Labels {
    fn default() -> Labels {
        Labels {
            byte_labels: Vec::new(),
            wide_labels: Vec::new(),
            usage: vec![LabelUsage::default(); ASCII_LABELS],
            solid: vec![false; ASCII_LABELS],
            strings: Vec::new(),
            ids: FxHashMap::default(),
            variants: FxHashMap::default(),
            text_bytes: 0,
        }
    }
}

impl Labels {
    pub fn id_of(&self, text: &str) -> Option<Label> {
        Label::fixed(text.as_bytes()).or_else(|| self.ids.get(text).copied())
    }

    /// The labels that look like `text`.
    pub fn lookalikes(&self, text: &str) -> impl Iterator<Item = Label> + use<'_> {
        let seen = visual_form(text);
        let variants = self.variants.get(&*seen).into_iter().flatten().copied();
        let plain = self.id_of(&seen).filter(|&label| label != Label::NONE);
        plain.into_iter().chain(variants)
    }

    pub fn has_variants(&self) -> bool {
        !self.variants.is_empty()
    }

    pub fn intern(&mut self, text: &str) -> Label {
        if let Some(label) = self.id_of(text) {
            return label;
        }
        let label = Label(self.usage.len() as u32);
        let is_solid = self
            .lookalikes(text)
            .next()
            .is_some_and(|it| self.is_solid(it));
        let seen = visual_form(text);
        if seen != text {
            self.variants.entry(seen.into()).or_default().push(label);
        }
        let text = Rc::<str>::from(text);
        self.text_bytes += text.len();
        self.strings.push(text.clone());
        self.ids.insert(text, label);
        self.usage.push(LabelUsage::default());
        self.solid.push(is_solid);
        label
    }

    /// How many labels are interned.
    pub fn interned(&self) -> usize {
        self.usage.len()
    }

    /// Forgets the labels that were interned since [`Labels::interned`] was `keep`.
    pub fn truncate(&mut self, keep: usize) {
        for text in self.strings.drain(keep - ASCII_LABELS..) {
            self.text_bytes -= text.len();
            self.ids.remove(&text);
            let seen = visual_form(&text);
            if *seen != *text
                && let Some(variants) = self.variants.get_mut(&*seen)
            {
                variants.pop();
                if variants.is_empty() {
                    self.variants.remove(&*seen);
                }
            }
        }
        self.usage.truncate(keep);
        self.solid.truncate(keep);
    }

    /// Labels the next cell. An empty string means no label.
    pub fn push(&mut self, text: &str) {
        let label = self.intern(text);
        self.push_label(label);
    }

    pub fn push_label(&mut self, label: Label) {
        self.record_usage(label, self.cells());
        self.store(label);
    }

    /// A copy with the same interned labels and no cells.
    pub fn without_cells(&self) -> Labels {
        let mut labels = Labels::default();
        self.strings.iter().for_each(|text| _ = labels.intern(text));
        labels
    }

    /// Skips a cell id that pads a row before or after its cells.
    pub fn push_padding(&mut self) {
        self.store(Label::NONE);
    }

    fn store(&mut self, label: Label) {
        match u8::try_from(label.0) {
            Ok(byte) if self.wide_labels.is_empty() => self.byte_labels.push(byte),
            _ => self.wide_labels.push(label),
        }
    }

    /// Labels one cell with each of these printable ASCII characters.
    pub fn push_ascii(&mut self, row: &[u8]) {
        for (cell, &code) in (self.cells()..).zip(row) {
            self.record_usage(Label(code.into()), cell);
        }
        if self.wide_labels.is_empty() {
            self.byte_labels.extend_from_slice(row);
        } else {
            self.wide_labels
                .extend(row.iter().map(|&code| Label(code.into())));
        }
    }

    fn record_usage(&mut self, label: Label, cell: usize) {
        let usage = &mut self.usage[label.index()];
        if usage.count == 0 {
            usage.first = CellId(cell as u32);
        }
        usage.count += 1;
    }

    /// How many cells have been labelled, including those with the empty label.
    pub fn cells(&self) -> usize {
        self.byte_labels.len() + self.wide_labels.len()
    }

    /// The label of `cell`, or `None` if it has not been labelled.
    pub fn get(&self, cell: CellId) -> Option<Label> {
        match self.byte_labels.get(cell.index()) {
            Some(&byte) => Some(Label(byte.into())),
            None => self
                .wide_labels
                .get(cell.index() - self.byte_labels.len())
                .copied(),
        }
    }

    pub fn of(&self, cell: CellId) -> Label {
        self.get(cell).unwrap_or(Label::NONE)
    }

    /// Whether both give the same label id to every cell that both have labelled.
    pub fn agrees_with(&self, other: &Labels) -> bool {
        let mut cells = (0..self.cells().min(other.cells()) as u32).map(CellId);
        cells.all(|cell| self.get(cell) == other.get(cell))
    }

    /// A bit for each cell whose label is a wall.
    pub fn solid_cells(&self) -> FixedBitSet {
        let block = |bytes: &[u8]| {
            let bits = bytes
                .iter()
                .rev()
                .map(|&byte| self.solid[usize::from(byte)]);
            bits.fold(0, |block, is_solid| block << 1 | usize::from(is_solid))
        };
        let blocks = self.byte_labels.chunks(usize::BITS as usize).map(block);
        let mut cells = FixedBitSet::with_capacity_and_blocks(self.cells(), blocks);
        for (number, &label) in (self.byte_labels.len()..).zip(&self.wide_labels) {
            cells.set(number, self.is_solid(label));
        }
        cells
    }

    pub fn text(&self, label: Label) -> &str {
        match label.index() {
            0 => "",
            code @ 1..ASCII_LABELS => ASCII_TEXT.get(code..=code).unwrap_or_default(),
            number => &self.strings[number - ASCII_LABELS],
        }
    }

    pub fn is_solid(&self, label: Label) -> bool {
        self.solid[label.index()]
    }

    pub fn is_solid_text(&self, text: &str) -> bool {
        self.id_of(text).is_some_and(|label| self.is_solid(label))
    }

    /// Makes this label a wall, and every label that looks like it.
    pub fn make_solid(&mut self, text: &str) {
        let label = self.intern(text);
        if !self.is_solid(label) {
            for label in self.lookalikes(text).collect::<Vec<_>>() {
                self.solid[label.index()] = true;
            }
        }
    }

    pub fn find(&self, text: &str) -> Option<LabelUsage> {
        self.usage(self.id_of(text).filter(|&label| label != Label::NONE)?)
    }

    /// Whether exactly one cell has this label.
    pub fn is_unique(&self, label: &str) -> bool {
        self.find(label).is_some_and(|usage| usage.count == 1)
    }

    pub fn usage(&self, label: Label) -> Option<LabelUsage> {
        Some(self.usage[label.index()]).filter(|usage| usage.count > 0)
    }

    /// The labels that at least one cell has.
    pub fn all(&self) -> impl Iterator<Item = (Label, LabelUsage)> {
        let numbered = (0..).map(Label).zip(self.usage.iter().copied());
        numbered.skip(1).filter(|(_, usage)| usage.count > 0)
    }

    /// How many cells have `label`. Gaps inside the rows of a map have [`Label::NONE`].
    pub fn count(&self, label: Label) -> u32 {
        self.usage[label.index()].count
    }

    pub fn is_empty(&self) -> bool {
        self.cells() == self.count(Label::NONE) as usize
    }

    pub fn bytes(&self) -> usize {
        const ENTRY: usize = 96;
        let entries = self.strings.len() + self.variants.len();
        self.byte_labels.len()
            + size_of_val(&self.wide_labels[..])
            + entries * ENTRY
            + self.text_bytes
    }
}
