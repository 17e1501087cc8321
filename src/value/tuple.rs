//! A list of a few small numbers or cells, such as `[x, y]`. It lies in its value, so making one,
//! copying it and looking it up need no other memory.

use super::{Cell, Epoch, Value};

/// Equal tuples have equal fields: what is not in use is zero. Each field is written whole, since the
/// processor stalls on reading a word that was just written in pieces.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[repr(C, packed(4))]
pub(crate) struct Tuple {
    /// From the lowest byte: the length, a bit for each item that is a cell, and the epoch of those.
    form: u32,
    /// Two items in each.
    low: u64,
    high: u64,
}

const CELLS: u32 = 8;
const EPOCH: u32 = 16;

impl Tuple {
    pub const MOST: usize = 4;

    /// The first `len` of `words`, unless one does not fit. The others must be 0. `cells` has a bit
    /// for each that is a cell.
    #[inline(always)]
    pub fn of_words(words: [i64; Tuple::MOST], len: u8, cells: u8) -> Option<Tuple> {
        if cells != 0 {
            let mut tuple = Tuple {
                form: len.into(),
                ..Tuple::default()
            };
            for (place, word) in words.into_iter().enumerate() {
                tuple = tuple.with_word(place, word, cells >> place & 1 != 0)?;
            }
            return Some(tuple);
        }
        let [a, b, c, d] = words.map(|word| u64::from(word as u32));
        let fits = words
            .iter()
            .fold(true, |fits, &it| fits & (i64::from(it as i32) == it));
        fits.then_some(Tuple {
            form: len.into(),
            low: a | b << 32,
            high: c | d << 32,
        })
    }

    pub fn len(self) -> usize {
        (self.form & 0xff) as usize
    }

    pub fn has_cells(self) -> bool {
        self.form >> CELLS != 0
    }

    /// Whether none of its cells is stale.
    pub fn is_good_in(self, epoch: Epoch) -> bool {
        !self.has_cells() || self.form >> EPOCH == epoch.0
    }

    pub(super) fn bits(self) -> [u64; 3] {
        [self.low, self.high, self.form.into()]
    }

    /// Here and below, `place` must be less than the length.
    fn is_cell(self, place: usize) -> bool {
        self.form >> (CELLS + place as u32 % 4) & 1 != 0
    }

    #[inline(always)]
    pub fn word(self, place: usize) -> i64 {
        let pair = if place < 2 { self.low } else { self.high };
        let item = i64::from((pair >> (place % 2 * 32)) as i32);
        if self.is_cell(place) {
            i64::from(self.form >> EPOCH) << 32 | item
        } else {
            item
        }
    }

    #[inline(always)]
    pub fn at(self, place: usize) -> Value {
        if self.is_cell(place) {
            Value::Cell(Cell(self.word(place)))
        } else {
            Value::Number(self.word(place))
        }
    }

    /// With `word` at `place`, which is unused so far, unless it does not fit.
    #[inline(always)]
    fn with_word(mut self, place: usize, word: i64, is_cell: bool) -> Option<Tuple> {
        let bit = 1 << (CELLS + place as u32 % 4);
        if is_cell {
            let epoch = u32::from(u16::try_from(word >> 32).ok()?);
            if epoch == 0 || (word as i32) < 0 || !self.is_good_in(Epoch(epoch)) {
                return None;
            }
            self.form |= bit | epoch << EPOCH;
        } else {
            i32::try_from(word).ok()?;
        }
        let bits = u64::from(word as u32) << (place % 2 * 32);
        if place < 2 {
            self.low |= bits;
        } else {
            self.high |= bits;
        }
        Some(self)
    }

    /// With `word` added, unless it does not fit.
    #[inline(always)]
    fn and_word(self, word: i64, is_cell: bool) -> Option<Tuple> {
        (self.len() < Tuple::MOST).then_some(())?;
        let mut longer = self.with_word(self.len(), word, is_cell)?;
        longer.form += 1;
        Some(longer)
    }

    #[inline(always)]
    pub fn and(self, item: &Value) -> Option<Tuple> {
        match *item {
            Value::Number(number) => self.and_word(number, false),
            Value::Cell(cell) => self.and_word(cell.0, true),
            _ => None,
        }
    }
}
