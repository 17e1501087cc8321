//! The vector that lists are slices of.

use super::List;
use crate::report::source::Span;
use crate::value::memory::Allocation;
use crate::value::site::BYTES_PER_WORK_UNIT;
use crate::value::{Value, release};
use std::rc::Rc;

pub(crate) struct Items {
    pub(super) values: Vec<Value>,
    /// The text that they were read from, for items that cannot remember it themselves.
    pub(super) origin: Option<Span>,
    /// They were copied to be changed, because something else held them.
    pub(super) was_copied_on_write: bool,
    pub(super) allocation: Allocation,
}

impl Drop for Items {
    fn drop(&mut self) {
        if self.values.iter().all(Value::needs_no_drop) {
            // That saves a call for each item.
            self.values.drain(..).for_each(std::mem::forget);
        } else if self.values.iter().any(Value::can_nest) {
            release(std::mem::take(&mut self.values));
        }
    }
}

impl Items {
    /// A short part of a list that is being changed would have all of that copied again.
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
    /// What `fill` adds to an empty vector, which has room for so many.
    #[inline(always)]
    pub fn build(capacity: usize, fill: impl FnOnce(&mut Vec<Value>)) -> List {
        let mut values = Vec::with_capacity(capacity);
        fill(&mut values);
        values.into()
    }
}
