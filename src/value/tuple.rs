//! A list of up to four small integers or cells, such as `[x, y]`. It is stored inline in its
//! `Value`, so creating, copying and hashing it need no allocation.

use super::{Cell, Epoch, Value};

/// Unused bits are zero, so equal tuples have equal fields. Each field is written whole, because
/// the processor stalls when it reads a word that was just written in pieces.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[repr(C, packed(4))]
pub(crate) struct Tuple {
    /// From the lowest byte up: the length, a flag for each item that is a cell, and the epoch of
    /// those cells.
    header: u32,
    /// `low` and `high` each contain two 32-bit items.
    low: u64,
    high: u64,
}

const CELL_FLAGS_SHIFT: u32 = 8;
const EPOCH_SHIFT: u32 = 16;

impl Tuple {
    pub const MAX_LEN: usize = 4;

    /// Packs the first `len` of `words`, or returns `None` if one does not fit. The rest must be 0.
    /// `cells` has a bit set for each item that is a cell.
    #[inline(always)]
    pub fn from_scalars(words: [i64; Tuple::MAX_LEN], len: u8, cells: u8) -> Option<Tuple> {
        if cells != 0 {
            let mut tuple = Tuple {
                header: len.into(),
                ..Tuple::default()
            };
            for (index, word) in words.into_iter().enumerate() {
                tuple = tuple.with_scalar(index, word, cells >> index & 1 != 0)?;
            }
            return Some(tuple);
        }
        let [a, b, c, d] = words.map(|word| u64::from(word as u32));
        let fits = words
            .iter()
            .fold(true, |fits, &it| fits & (i64::from(it as i32) == it));
        fits.then_some(Tuple {
            header: len.into(),
            low: a | b << 32,
            high: c | d << 32,
        })
    }

    pub fn len(self) -> usize {
        (self.header & 0xff) as usize
    }

    pub fn has_cells(self) -> bool {
        self.header >> CELL_FLAGS_SHIFT != 0
    }

    /// Whether none of its cells is stale.
    pub fn is_valid_in(self, epoch: Epoch) -> bool {
        !self.has_cells() || self.header >> EPOCH_SHIFT == epoch.0
    }

    pub(super) fn bits(self) -> [u64; 3] {
        [self.low, self.high, self.header.into()]
    }

    /// Here and below, `index` must be less than the length.
    fn is_cell(self, index: usize) -> bool {
        self.header >> (CELL_FLAGS_SHIFT + index as u32 % 4) & 1 != 0
    }

    #[inline(always)]
    pub fn scalar(self, index: usize) -> i64 {
        let pair = if index < 2 { self.low } else { self.high };
        let item = i64::from((pair >> (index % 2 * 32)) as i32);
        if self.is_cell(index) {
            i64::from(self.header >> EPOCH_SHIFT) << 32 | item
        } else {
            item
        }
    }

    #[inline(always)]
    pub fn at(self, index: usize) -> Value {
        if self.is_cell(index) {
            Value::Cell(Cell(self.scalar(index)))
        } else {
            Value::Int(self.scalar(index))
        }
    }

    /// Sets the item at `index`, which must be unused. Returns `None` if it does not fit.
    #[inline(always)]
    fn with_scalar(mut self, index: usize, word: i64, is_cell: bool) -> Option<Tuple> {
        let bit = 1 << (CELL_FLAGS_SHIFT + index as u32 % 4);
        if is_cell {
            let epoch = u32::from(u16::try_from(word >> 32).ok()?);
            if epoch == 0 || (word as i32) < 0 || !self.is_valid_in(Epoch(epoch)) {
                return None;
            }
            self.header |= bit | epoch << EPOCH_SHIFT;
        } else {
            i32::try_from(word).ok()?;
        }
        let bits = u64::from(word as u32) << (index % 2 * 32);
        if index < 2 {
            self.low |= bits;
        } else {
            self.high |= bits;
        }
        Some(self)
    }

    /// Appends an item, or returns `None` if it does not fit.
    #[inline(always)]
    fn push_scalar(self, word: i64, is_cell: bool) -> Option<Tuple> {
        (self.len() < Tuple::MAX_LEN).then_some(())?;
        let mut longer = self.with_scalar(self.len(), word, is_cell)?;
        longer.header += 1;
        Some(longer)
    }

    #[inline(always)]
    pub fn push(self, item: &Value) -> Option<Tuple> {
        match *item {
            Value::Int(number) => self.push_scalar(number, false),
            Value::Cell(cell) => self.push_scalar(cell.0, true),
            _ => None,
        }
    }
}
