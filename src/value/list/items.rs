//! The vector that lists are slices of, and how it is used again.

use super::List;
use crate::report::source::Span;
use crate::value::memory::Claim;
use crate::value::site::BYTES_A_UNIT;
use crate::value::spares::Spares;
use crate::value::{Value, release};
use std::rc::Rc;

/// A spare keeps room for no more items than this, since a shorter list may come to hold it for long.
const ROOMIEST_SPARE: usize = 12;
/// Deeper lists are dropped as any value is, which needs no recursion.
const DEEPEST_SPARE: usize = 8;

thread_local! {
    static SPARES: Spares<Items> = const { Spares::new() };
}

#[derive(Default)]
pub(crate) struct Items {
    pub(super) values: Vec<Value>,
    /// The text that they were read from, for items that cannot remember it themselves.
    pub(super) origin: Option<Span>,
    /// They were copied to be changed, because something else held them.
    pub(super) is_contended: bool,
    pub(super) claim: Claim,
}

impl Drop for Items {
    fn drop(&mut self) {
        if self.values.iter().any(Value::can_nest) {
            release(std::mem::take(&mut self.values));
        }
    }
}

impl Items {
    /// A short part of a list that is being changed would have all of that copied again.
    pub(super) fn must_be_copied_from(&self, len: u32) -> bool {
        self.is_contended
            && (len as usize) < BYTES_A_UNIT / size_of::<Value>()
            && size_of_val(&self.values[..]) > 2 * BYTES_A_UNIT
    }

    /// Drops them. If nothing else holds them, they become a spare. They lie so deep in what is dropped.
    #[inline(always)]
    pub(in crate::value) fn release(items: Rc<Items>, depth: usize) {
        if Rc::strong_count(&items) == 1 {
            Items::recycle(items, depth);
        }
    }

    #[inline(never)]
    fn recycle(mut items: Rc<Items>, depth: usize) {
        let Some(own) = Rc::get_mut(&mut items).filter(|_| depth < DEEPEST_SPARE) else {
            return;
        };
        for value in own.values.iter_mut().filter(|value| !value.holds_nothing()) {
            value.let_go(depth + 1);
        }
        own.values.drain(..).for_each(std::mem::forget);
        if own.values.capacity() > ROOMIEST_SPARE {
            own.values = Vec::new();
        }
        (own.origin, own.is_contended) = (None, false);
        own.claim.withdraw();
        SPARES.with(|spares| spares.keep(items));
    }
}

impl List {
    /// What `fill` adds to an empty vector, which has room for so many.
    #[inline(always)]
    pub fn filled(room: usize, fill: impl FnOnce(&mut Vec<Value>)) -> List {
        let mut items = SPARES.with(Spares::take).unwrap_or_default();
        let mut len = 0;
        if let Some(Items { values, claim, .. }) = Rc::get_mut(&mut items) {
            values.reserve_exact(room);
            fill(values);
            claim.resize(size_of_val(&values[..]));
            len = values.len() as u32;
        }
        List::Slice {
            items,
            start: 0,
            len,
        }
    }
}
