//! Counts the bytes that strings, lists and tables use, so that the VM can enforce the memory
//! limit.

use super::{Epoch, List, Value};
use rustc_hash::FxHashSet;
use std::cell::Cell;

/// Strings and lists store their length in 32 bits.
pub(crate) const MAX_VALUE_BYTES: usize = u32::MAX as usize / 2;
/// The bytes that the allocator and the reference count add to each value.
const OVERHEAD: usize = 80;

thread_local! {
    // The count is thread-local because values are dropped where no VM is in scope, and never leave
    // their thread.
    static ALLOCATED: Cell<usize> = const { Cell::new(0) };
}

/// A number of bytes that count as allocated until this is dropped.
pub(super) struct Allocation(usize);

impl Allocation {
    pub fn new(bytes: usize) -> Allocation {
        let mut allocation = Allocation(0);
        allocation.resize(bytes);
        allocation
    }

    pub fn resize(&mut self, bytes: usize) {
        ALLOCATED.set(ALLOCATED.get() - self.0 + bytes + OVERHEAD);
        self.0 = bytes + OVERHEAD;
    }

    pub fn bytes(&self) -> usize {
        self.0
    }
}

impl Drop for Allocation {
    fn drop(&mut self) {
        ALLOCATED.set(ALLOCATED.get() - self.0);
    }
}

pub(crate) fn allocated_bytes() -> usize {
    ALLOCATED.get()
}

/// Calls `visit` on each value reachable from `roots`, and returns the bytes that they use. Shared
/// storage is counted once.
pub(crate) fn visit_reachable<'v>(
    roots: impl IntoIterator<Item = &'v Value>,
    mut visit: impl FnMut(&Value),
) -> usize {
    let mut pending: Vec<&Value> = roots.into_iter().collect();
    let mut seen = FxHashSet::default();
    let mut bytes = 0;
    while let Some(value) = pending.pop() {
        visit(value);
        let allocation = match value {
            Value::Str(text) => Some(text.allocation()),
            Value::List(list) => list.allocation(),
            Value::Table(table) => Some(table.allocation()),
            _ => None,
        };
        let Some(allocation) =
            allocation.filter(|allocation| seen.insert(std::ptr::from_ref(*allocation)))
        else {
            continue;
        };
        bytes += allocation.bytes();
        match value {
            Value::List(list) => pending.extend(list.stored()),
            Value::Table(table) => {
                bytes += table.cached_keys_bytes();
                pending.extend(table.stored());
            }
            _ => {}
        }
    }
    bytes
}

/// Whether any value reachable from `roots` is a cell or a walker, and so is tied to the current
/// epoch. Returns `None` if there are more than `max` values to examine.
pub(crate) fn contains_cells<'v>(
    roots: impl IntoIterator<Item = &'v Value>,
    mut max: usize,
) -> Option<bool> {
    let mut pending: Vec<&Value> = roots.into_iter().collect();
    let mut seen = FxHashSet::default();
    let mut is_new = |allocation: &Allocation| seen.insert(std::ptr::from_ref(allocation));
    while let Some(value) = pending.pop() {
        match value {
            Value::Cell(_) | Value::Walker(_) | Value::List(List::Cells { .. }) => {
                return Some(true);
            }
            Value::List(List::Tuple(tuple)) if tuple.has_cells() => return Some(true),
            Value::List(list) if list.allocation().is_some_and(&mut is_new) => {
                max = max.checked_sub(list.stored().len())?;
                pending.extend(list.stored());
            }
            Value::Table(table) if is_new(table.allocation()) => {
                max = max.checked_sub(table.len())?;
                pending.extend(table.stored());
            }
            _ => {}
        }
    }
    Some(false)
}

/// The slots of the walkers of this `epoch` that `values` refer to, in no order and maybe repeated.
pub(crate) fn walker_slots(values: &[Value], epoch: Epoch) -> Vec<usize> {
    let mut slots = Vec::new();
    visit_reachable(values, |value| match value {
        Value::Walker(walker) if walker.epoch == epoch => slots.push(*walker.slot),
        _ => {}
    });
    slots
}
