//! List values: slices of a shared vector, or ranges that are never written out.

use super::memory::Claim;
use super::value::{Cell, Epoch, Value};
use crate::world::CellId;
use std::mem::take;
use std::ops::Range;
use std::rc::Rc;

pub(crate) struct Items {
    values: Vec<Value>,
    /// In place of the values: cells of one selection, which take far less room like this.
    cells: Option<(Vec<CellId>, Epoch)>,
    claim: Claim,
}

#[derive(Clone)]
pub(crate) enum List {
    Slice { items: Rc<Items>, start: u32, len: u32 },
    Range { first: i64, len: u64 },
}

impl Drop for Items {
    /// Without recursion, because lists can be nested deeper than any stack.
    fn drop(&mut self) {
        let mut pending = take(&mut self.values);
        while let Some(value) = pending.pop() {
            if let Value::List(List::Slice { items, .. }) = value
                && let Some(mut items) = Rc::into_inner(items)
            {
                pending.append(&mut items.values);
            }
        }
    }
}

impl From<Vec<Value>> for List {
    fn from(values: Vec<Value>) -> List {
        let (len, claim) = (values.len() as u32, Claim::new(size_of_val(&values[..]) + size_of::<Items>() + 48));
        List::Slice { items: Rc::new(Items { values, cells: None, claim }), start: 0, len }
    }
}

impl List {
    pub fn of_cells(cells: Vec<CellId>, epoch: Epoch) -> List {
        let (len, claim) = (cells.len() as u32, Claim::new(size_of_val(&cells[..]) + size_of::<Items>() + 48));
        List::Slice { items: Rc::new(Items { values: Vec::new(), cells: Some((cells, epoch)), claim }), start: 0, len }
    }

    pub fn range(from: i64, to: i64) -> List {
        List::Range { first: from, len: if from < to { to.abs_diff(from) } else { 0 } }
    }

    #[inline]
    pub fn len(&self) -> u64 {
        match self {
            List::Slice { len, .. } => u64::from(*len),
            List::Range { len, .. } => *len,
        }
    }

    /// The bytes that the items take when they are written out.
    pub fn bytes(&self) -> usize {
        usize::try_from(self.len()).unwrap_or(usize::MAX).saturating_mul(size_of::<Value>())
    }

    /// `index` must be less than the length.
    #[inline(always)]
    pub fn at(&self, index: u64) -> Value {
        match self {
            List::Slice { items, start, .. } => match &items.cells {
                None => items.values[*start as usize + index as usize].clone(),
                Some((cells, epoch)) => Value::Cell(Cell::Real(cells[*start as usize + index as usize], *epoch)),
            },
            List::Range { first, .. } => Value::Number(first.wrapping_add_unsigned(index)),
        }
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Value> {
        (0..self.len()).map(|index| self.at(index))
    }

    /// `range` must lie within the list.
    pub fn slice(&self, range: Range<u64>) -> List {
        let len = range.end - range.start;
        match self {
            List::Slice { items, start, .. } => {
                List::Slice { items: items.clone(), start: start + range.start as u32, len: len as u32 }
            }
            List::Range { first, .. } => List::Range { first: first.wrapping_add_unsigned(range.start), len },
        }
    }

    /// How many bytes [`List::extend`] must copy first.
    pub fn shared_bytes(&self) -> usize {
        if matches!(self, List::Slice { items, .. } if Rc::strong_count(items) == 1 && items.cells.is_none()) {
            0
        } else {
            self.bytes()
        }
    }

    /// Appends in place if nothing else holds the items, so that building a list is linear.
    pub fn extend(&mut self, more: &List) {
        if let List::Slice { items, start, len } = self
            && *start <= *len
            && let Some(items) = Rc::get_mut(items).filter(|items| items.cells.is_none())
        {
            let before = items.values.len();
            items.values.truncate((*start + *len) as usize);
            items.values.extend(more.iter());
            items.claim.grow(items.values.len().saturating_sub(before) * size_of::<Value>());
            *len += more.len() as u32;
        } else {
            *self = self.iter().chain(more.iter()).collect::<Vec<_>>().into();
        }
    }

    /// Whether the lists are plainly the same, without a look at their items.
    pub fn is(&self, other: &List) -> bool {
        self.len() == other.len()
            && match (self, other) {
                (List::Slice { items: a, start: from, .. }, List::Slice { items: b, start, .. }) => {
                    Rc::ptr_eq(a, b) && from == start
                }
                (List::Range { first: a, .. }, List::Range { first: b, .. }) => a == b,
                _ => false,
            }
    }
}
