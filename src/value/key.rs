//! Values that are hashed and compared with no work to bill and nothing to refuse or warn of: those
//! that are small, and hold no cell that is nowhere or stale.

use super::{Epoch, List, Tuple, Value};
use rustc_hash::FxHasher;
use std::hash::Hasher;

const LONGEST_TEXT: usize = 256;
const LONGEST_LIST: usize = 32;
const DEEPEST: usize = 2;

#[inline]
pub(super) fn hash_of_word(word: i64) -> u64 {
    let mut hasher = FxHasher::default();
    hasher.write_i64(word);
    hasher.finish()
}

#[inline]
pub(super) fn hash_of_text(bytes: &[u8]) -> u64 {
    if let [letter] = *bytes {
        return hash_of_word(!i64::from(letter));
    }
    let mut hasher = FxHasher::default();
    hasher.write(bytes);
    hasher.finish()
}

/// Makes the hash of a list from those of its items.
pub(super) struct ListHasher(FxHasher);

impl ListHasher {
    #[inline]
    pub fn new(len: u64) -> ListHasher {
        let mut hasher = FxHasher::default();
        hasher.write_u64(len);
        ListHasher(hasher)
    }

    #[inline]
    pub fn add(&mut self, item: u64) {
        self.0.write_u64(item);
    }

    #[inline]
    pub fn finish(self) -> u64 {
        self.0.finish()
    }
}

/// Any list whose items fit in a tuple has the hash of that.
#[inline]
pub(super) fn hash_of_tuple(tuple: Tuple) -> u64 {
    let mix = |hash: u64, bits: u64| hash_of_word(hash.wrapping_add(bits) as i64);
    tuple.bits().into_iter().fold(0, mix)
}

fn short(list: &List) -> Option<&[Value]> {
    list.written_out()
        .filter(|items| items.len() <= LONGEST_LIST)
}

#[inline(always)]
fn hash(value: &Value, epoch: Epoch, depth: usize) -> Option<u64> {
    match value {
        &Value::Number(number) => Some(hash_of_word(number)),
        &Value::Truth(truth) => Some(hash_of_word(truth.into())),
        Value::Cell(cell) => cell.id(epoch).map(|_| hash_of_word(cell.0)),
        Value::Text(text) => {
            (text.bytes().len() <= LONGEST_TEXT).then(|| hash_of_text(text.bytes()))
        }
        Value::List(List::Tuple(tuple)) => tuple.is_good_in(epoch).then(|| hash_of_tuple(*tuple)),
        Value::List(list) => hash_of_list(list, epoch, depth.checked_sub(1)?),
        _ => None,
    }
}

fn hash_of_list(list: &List, epoch: Epoch, depth: usize) -> Option<u64> {
    if let Some(tuple) = list.as_tuple() {
        return tuple.is_good_in(epoch).then(|| hash_of_tuple(tuple));
    }
    let items = short(list)?;
    let mut hasher = ListHasher::new(items.len() as u64);
    for item in items {
        hasher.add(hash(item, epoch, depth)?);
    }
    Some(hasher.finish())
}

/// Most texts that are compared differ in their length or at their start.
#[inline]
pub(super) fn is_same_text(a: &[u8], b: &[u8]) -> bool {
    a.len() == b.len() && a.first() == b.first() && (a.len() <= 1 || a == b)
}

#[inline(always)]
fn equal(a: &Value, b: &Value, epoch: Epoch, depth: usize) -> Option<bool> {
    match (a, b) {
        (Value::Number(a), Value::Number(b)) => Some(a == b),
        (Value::Text(a), Value::Text(b)) => {
            (a.bytes().len() <= LONGEST_TEXT).then(|| is_same_text(a.bytes(), b.bytes()))
        }
        (Value::Cell(a), Value::Cell(b)) => Some(a.id(epoch)? == b.id(epoch)?),
        (Value::List(List::Tuple(a)), Value::List(List::Tuple(b))) => {
            (a.is_good_in(epoch) && b.is_good_in(epoch)).then(|| a == b)
        }
        (Value::List(a), Value::List(b)) => equal_lists(a, b, epoch, depth.checked_sub(1)?),
        (Value::Truth(a), Value::Truth(b)) => Some(a == b),
        _ => (a.kind() != b.kind()).then_some(false),
    }
}

fn equal_lists(a: &List, b: &List, epoch: Epoch, depth: usize) -> Option<bool> {
    if a.len() != b.len() {
        return Some(false);
    }
    for (a, b) in short(a)?.iter().zip(short(b)?) {
        if !equal(a, b, epoch, depth)? {
            return Some(false);
        }
    }
    Some(true)
}

impl Value {
    #[inline(always)]
    pub(super) fn plain_hash(&self, epoch: Epoch) -> Option<u64> {
        hash(self, epoch, DEEPEST)
    }

    #[inline(always)]
    pub fn plainly_equals(&self, other: &Value, epoch: Epoch) -> Option<bool> {
        equal(self, other, epoch, DEEPEST)
    }

    /// As `item in self`, if that takes no more than a look into a table or through something short.
    #[inline(always)]
    pub fn plainly_holds(&self, item: &Value, epoch: Epoch) -> Option<bool> {
        match (self, item) {
            (Value::Table(table), _) => Some(table.plain_niche(item, epoch)?.is_taken()),
            (Value::Text(text), Value::Text(part)) if text.bytes().len() <= LONGEST_TEXT => {
                let &[letter] = part.bytes() else {
                    return None;
                };
                Some(text.bytes().contains(&letter))
            }
            (Value::List(list), _) => is_among(item, list, epoch),
            _ => None,
        }
    }
}

fn is_among(item: &Value, list: &List, epoch: Epoch) -> Option<bool> {
    if let List::Tuple(tuple) = list {
        let alone = Tuple::default().and(item)?;
        (tuple.is_good_in(epoch) && alone.is_good_in(epoch)).then_some(())?;
        return Some((0..tuple.len()).any(|place| tuple.at(place).is(item)));
    }
    for other in short(list)? {
        if other.plainly_equals(item, epoch)? {
            return Some(true);
        }
    }
    Some(false)
}
