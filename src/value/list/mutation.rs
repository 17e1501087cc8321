//! Mutation of lists. A list is copy-on-write: it is changed in place unless its items are shared.

use super::{Items, List};
use crate::report::diagnostic::Fallible;
use crate::value::{OpContext, Tuple, Value};
use std::rc::Rc;

impl List {
    /// Copies the list into a new vector, with spare capacity for `more` items.
    fn copied(&self, more: usize) -> List {
        // A list that outgrows its tuple is likely to keep growing.
        let min = if more > 0 { 2 * Tuple::MAX_LEN } else { 0 };
        List::build(min.max(self.len() as usize + more), |values| {
            self.copy_into(values)
        })
    }

    fn copy_into(&self, values: &mut Vec<Value>) {
        match self.as_slice() {
            Some(items) => values.extend_from_slice(items),
            None => values.extend(self.iter()),
        }
    }

    pub(in crate::value) fn is_unique(&self) -> bool {
        matches!(self, List::Slice { items, .. } if Rc::strong_count(items) == 1)
    }

    /// Copies the items if they are shared, so that they can be changed in place.
    pub fn make_unique(&mut self, more: usize, context: &mut OpContext) -> Fallible {
        if self.is_unique() {
            return Ok(());
        }
        context.reserve(self.bytes())?;
        *self = self.copied(more);
        if let Some(items) = self.unique_items() {
            items.was_copied_on_write = true;
        }
        Ok(())
    }

    /// Appends `more`. If that is a slice of this same list, the slice is copied, so that this list
    /// can still grow in place.
    pub fn join(&mut self, mut more: List, context: &mut OpContext) -> Fallible {
        match (&mut *self, &more) {
            (List::Tuple(own), List::Tuple(_)) if let Some(both) = more.append_to_tuple(*own) => {
                *own = both;
                return Ok(());
            }
            (List::Slice { items: own, .. }, List::Slice { items, .. })
                if Rc::ptr_eq(own, items) =>
            {
                more.make_unique(0, context)?;
            }
            _ => {}
        }
        self.extend(more.bytes(), context, |values| more.copy_into(values))
    }

    #[inline(always)]
    pub fn push(&mut self, item: Value, context: &mut OpContext) -> Fallible {
        match self.try_push(item) {
            Ok(()) => Ok(()),
            Err(item) => self.extend(size_of::<Value>(), context, |values| values.push(item)),
        }
    }

    /// The fast path of `push`. Returns the item if the list is shared or has no spare capacity.
    #[inline(always)]
    pub fn try_push(&mut self, item: Value) -> Result<(), Value> {
        match self {
            List::Tuple(tuple) => match tuple.push(&item) {
                Some(longer) => {
                    *tuple = longer;
                    std::mem::forget(item);
                }
                None => return Err(item),
            },
            List::Slice { items, start, len } => {
                let end = (*start + *len) as usize;
                let fits =
                    |own: &&mut Items| end == own.values.len() && end < own.values.capacity();
                let Some(own) = Rc::get_mut(items).filter(fits) else {
                    return Err(item);
                };
                own.values.push(item);
                own.origin = None;
                own.allocation.resize(size_of_val(&own.values[..]));
                *len += 1;
            }
            _ => return Err(item),
        }
        Ok(())
    }

    /// Calls `add` to append items of the given size in place, so that building a list takes linear
    /// time.
    #[inline(never)]
    fn extend(
        &mut self,
        bytes: usize,
        context: &mut OpContext,
        add: impl FnOnce(&mut Vec<Value>),
    ) -> Fallible {
        context.reserve_growth(bytes, bytes.saturating_add(self.bytes()))?;
        self.make_unique(bytes / size_of::<Value>(), context)?;
        if let List::Slice { items, start, len } = self
            && let Some(items) = Rc::get_mut(items)
        {
            items.values.truncate((*start + *len) as usize);
            // When a list is used as a queue, free the consumed front once it is larger than the
            // rest.
            if *start > *len {
                items.values.drain(..std::mem::take(start) as usize);
            }
            add(&mut items.values);
            items.origin = None;
            items.allocation.resize(size_of_val(&items.values[..]));
            *len = items.values.len() as u32 - *start;
        }
        Ok(())
    }
}
