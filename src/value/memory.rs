//! A count of the bytes that texts, lists and tables hold, for the limit on memory.

use super::{List, Value};
use rustc_hash::FxHashSet;
use std::cell::Cell;

/// Texts and lists count their length in 32 bits.
pub(crate) const LARGEST_VALUE: usize = u32::MAX as usize / 2;
/// What the allocator and a count of references add to a value.
const OVERHEAD: usize = 80;

thread_local! {
    // Values are dropped where no evaluator is at hand, and never leave their thread.
    static HELD: Cell<usize> = const { Cell::new(0) };
}

/// Bytes that count as held for as long as this lives.
pub(super) struct Claim(usize);

impl Claim {
    pub fn new(bytes: usize) -> Claim {
        let mut claim = Claim(0);
        claim.resize(bytes);
        claim
    }

    pub fn resize(&mut self, bytes: usize) {
        HELD.set(HELD.get() - self.0 + bytes + OVERHEAD);
        self.0 = bytes + OVERHEAD;
    }

    pub fn bytes(&self) -> usize {
        self.0
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        HELD.set(HELD.get() - self.0);
    }
}

pub(crate) fn held() -> usize {
    HELD.get()
}

/// Shows `visit` each value in `roots` or inside them, what is shared once, and gives the bytes
/// that they hold.
pub(crate) fn survey<'v>(
    roots: impl IntoIterator<Item = &'v Value>,
    mut visit: impl FnMut(&Value),
) -> usize {
    let mut pending: Vec<&Value> = roots.into_iter().collect();
    let mut seen = FxHashSet::default();
    let mut bytes = 0;
    while let Some(value) = pending.pop() {
        visit(value);
        let claim = match value {
            Value::Text(text) => Some(text.claim()),
            Value::List(list) => list.claim(),
            Value::Table(table) => Some(table.claim()),
            _ => None,
        };
        let Some(claim) = claim.filter(|claim| seen.insert(std::ptr::from_ref(*claim))) else {
            continue;
        };
        bytes += claim.bytes();
        match value {
            Value::List(list) => pending.extend(list.stored()),
            Value::Table(table) => {
                bytes += table.listed_bytes();
                pending.extend(table.stored());
            }
            _ => {}
        }
    }
    bytes
}

/// Whether some of `roots`, or a value inside them, means something in one selection of a world
/// only. Nothing if there are more than the `most` values to look at.
pub(crate) fn holds_cells<'v>(
    roots: impl IntoIterator<Item = &'v Value>,
    mut most: usize,
) -> Option<bool> {
    let mut pending: Vec<&Value> = roots.into_iter().collect();
    let mut seen = FxHashSet::default();
    let mut is_new = |claim: &Claim| seen.insert(std::ptr::from_ref(claim));
    while let Some(value) = pending.pop() {
        match value {
            Value::Cell(_) | Value::Walker(_) | Value::List(List::Cells { .. }) => {
                return Some(true);
            }
            Value::List(List::Tuple(tuple)) if tuple.has_cells() => return Some(true),
            Value::List(list) if list.claim().is_some_and(&mut is_new) => {
                most = most.checked_sub(list.stored().len())?;
                pending.extend(list.stored());
            }
            Value::Table(table) if is_new(table.claim()) => {
                most = most.checked_sub(table.len())?;
                pending.extend(table.stored());
            }
            _ => {}
        }
    }
    Some(false)
}
