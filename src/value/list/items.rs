//! The shared vector that backs a list.

use super::List;
use crate::report::source::Span;
use crate::value::context::BYTES_PER_WORK_UNIT;
use crate::value::memory::Allocation;
use crate::value::{Value, release};
use std::rc::Rc;

pub(crate) struct Items {
    pub(super) values: Vec<Value>,
    /// The input that the items were parsed from. Integers cannot record their own origin.
    pub(super) origin: Option<Span>,
    /// Whether this vector was made by copying a shared one in order to mutate it.
    pub(super) was_copied_on_write: bool,
    pub(super) allocation: Allocation,
}

impl Drop for Items {
    fn drop(&mut self) {
        if self.values.iter().all(Value::needs_no_drop) {
            // Forgetting the items avoids a drop call for each.
            self.values.drain(..).for_each(std::mem::forget);
        } else if self.values.iter().any(Value::can_nest) {
            release(std::mem::take(&mut self.values));
        }
    }
}

impl Items {
    /// Whether a slice of this length should be a copy. Sharing a large vector that is being
    /// mutated would force the next mutation to copy all of it.
    pub(super) fn should_copy_slice(&self, len: u32) -> bool {
        self.was_copied_on_write
            && (len as usize) < BYTES_PER_WORK_UNIT / size_of::<Value>()
            && size_of_val(&self.values[..]) > 2 * BYTES_PER_WORK_UNIT
    }
}

impl From<Vec<Value>> for List {
    fn from(values: Vec<Value>) -> List {
        let (len, allocation) = (
            values.len() as u32,
            Allocation::new(size_of_val(&values[..])),
        );
        let items = Rc::new(Items {
            values,
            origin: None,
            was_copied_on_write: false,
            allocation,
        });
        List::Slice {
            items,
            start: 0,
            len,
        }
    }
}

impl List {
    /// Builds a list by calling `fill` on an empty vector with the given capacity.
    #[inline(always)]
    pub fn build(capacity: usize, fill: impl FnOnce(&mut Vec<Value>)) -> List {
        let mut values = Vec::with_capacity(capacity);
        fill(&mut values);
        values.into()
    }
}
