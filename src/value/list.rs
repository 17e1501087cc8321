//! List values. In general a list is a slice of a shared vector, but ranges, small tuples and lists
//! of cells have compact representations. A list is copy-on-write: it is changed in place unless
//! its items are shared.

use super::context::BYTES_PER_WORK_UNIT;
use super::memory::Allocation;
use super::{Cell, Epoch, OpContext, Tuple, Value, release};
use crate::report::diagnostic::Fallible;
use crate::report::source::Span;
use crate::world::{CellId, CellLog};
use std::borrow::Cow;
use std::ops::Range;
use std::rc::Rc;

/// A compact list of cells from one epoch. Other owners of `ids` only append to it.
pub(crate) struct Cells {
    ids: CellLog,
    epoch: Epoch,
    allocation: Allocation,
}

pub(crate) enum List {
    Range {
        first: i64,
        len: u64,
    },
    Tuple(Tuple),
    Slice {
        items: Rc<Items>,
        start: u32,
        len: u32,
    },
    Cells {
        cells: Rc<Cells>,
        start: u32,
        len: u32,
    },
}

/// Written by hand so that it is inlined. Otherwise the result is passed through memory, which
/// stalls the processor.
impl Clone for List {
    #[inline(always)]
    fn clone(&self) -> List {
        match *self {
            List::Slice {
                ref items,
                start,
                len,
            } => List::Slice {
                items: items.clone(),
                start,
                len,
            },
            List::Cells {
                ref cells,
                start,
                len,
            } => List::Cells {
                cells: cells.clone(),
                start,
                len,
            },
            List::Range { first, len } => List::Range { first, len },
            List::Tuple(tuple) => List::Tuple(tuple),
        }
    }
}

impl FromIterator<Value> for List {
    fn from_iter<I: IntoIterator<Item = Value>>(items: I) -> List {
        let mut items = items.into_iter();
        let (mut tuple, mut first_boxed) = (Tuple::default(), None);
        if items.size_hint().0 <= Tuple::MAX_LEN {
            for item in items.by_ref() {
                match tuple.push(&item) {
                    Some(longer) => tuple = longer,
                    None => {
                        first_boxed = Some(item);
                        break;
                    }
                }
                // An item that fits in a tuple owns nothing, so it needs no drop.
                std::mem::forget(item);
            }
            if first_boxed.is_none() {
                return List::Tuple(tuple);
            }
        }
        List::build(
            tuple.len() + usize::from(first_boxed.is_some()) + items.size_hint().0,
            |values| {
                values.extend((0..tuple.len()).map(|index| tuple.at(index)));
                values.extend(first_boxed);
                values.extend(items);
            },
        )
    }
}

impl List {
    /// Converts the list to a tuple, if its items fit in one.
    #[inline(always)]
    pub(super) fn as_tuple(&self) -> Option<Tuple> {
        match self {
            List::Tuple(tuple) => Some(*tuple),
            _ if self.len() > Tuple::MAX_LEN as u64 => None,
            // Most lists that do not fit can be rejected by their first item.
            _ if self.get(0).is_some_and(|first| first.to_scalar().is_none()) => None,
            _ => self.append_to_tuple(Tuple::default()),
        }
    }

    fn append_to_tuple(&self, tuple: Tuple) -> Option<Tuple> {
        (0..self.len()).try_fold(tuple, |tuple, index| tuple.push(&self.borrow_at(index)))
    }

    /// Records that the list was parsed from the source at `origin`.
    pub fn with_origin(mut self, origin: Option<Span>) -> List {
        if let Some(items) = self.unique_items() {
            items.origin = origin;
        }
        self
    }

    fn unique_items(&mut self) -> Option<&mut Items> {
        match self {
            List::Slice { items, .. } => Rc::get_mut(items),
            _ => None,
        }
    }

    /// A list of the cells that are in `ids` now.
    pub fn of_cells(ids: CellLog, epoch: Epoch) -> List {
        let len = ids.cells().len();
        let allocation = Allocation::new(len * size_of::<CellId>());
        List::Cells {
            cells: Rc::new(Cells {
                ids,
                epoch,
                allocation,
            }),
            start: 0,
            len: len as u32,
        }
    }

    pub fn len(&self) -> u64 {
        match self {
            List::Slice { len, .. } | List::Cells { len, .. } => u64::from(*len),
            List::Range { len, .. } => *len,
            List::Tuple(tuple) => tuple.len() as u64,
        }
    }

    /// The size that the items would have in a vector of values.
    pub fn bytes(&self) -> usize {
        usize::try_from(self.len())
            .unwrap_or(usize::MAX)
            .saturating_mul(size_of::<Value>())
    }

    /// `index` must be less than the length.
    #[inline(always)]
    pub fn at(&self, index: u64) -> Value {
        match self {
            List::Slice { items, start, .. } => {
                items.values[*start as usize + index as usize].clone()
            }
            List::Cells { cells, start, .. } => {
                Value::Cell(cells.at(*start as usize + index as usize))
            }
            List::Range { first, .. } => Value::Int(first.wrapping_add_unsigned(index)),
            List::Tuple(tuple) => tuple.at(index as usize),
        }
    }

    /// Like [`List::at`], but borrows the item if it is stored as a value.
    pub fn borrow_at(&self, index: u64) -> Cow<'_, Value> {
        self.get(index)
            .map_or_else(|| Cow::Owned(self.at(index)), Cow::Borrowed)
    }

    /// The item as an unboxed scalar. Returns `None` if it is missing or not a scalar, or if the
    /// list is a range.
    #[inline(always)]
    pub fn scalar_at(&self, index: u64) -> Option<i64> {
        match *self {
            List::Slice { .. } => self.get(index)?.to_scalar(),
            List::Tuple(ref tuple) => {
                (index < tuple.len() as u64).then(|| tuple.scalar(index as usize))
            }
            List::Cells {
                ref cells,
                start,
                len,
            } if index < len.into() => {
                let id = *cells.ids.cells().get(start as usize + index as usize)?;
                Some(Cell::new(id, cells.epoch).0)
            }
            _ => None,
        }
    }

    /// The items, if they are stored as a vector of values.
    pub fn as_slice(&self) -> Option<&[Value]> {
        match *self {
            List::Slice {
                ref items,
                start,
                len,
            } => items.values.get(start as usize..)?.get(..len as usize),
            _ => None,
        }
    }

    /// The item, if it exists and is stored as a value.
    pub fn get(&self, index: u64) -> Option<&Value> {
        match self {
            List::Slice { items, start, len } if index < u64::from(*len) => {
                items.values.get(*start as usize + index as usize)
            }
            _ => None,
        }
    }

    /// Like [`List::get`], if the items are not shared.
    pub fn get_mut(&mut self, index: u64) -> Option<&mut Value> {
        match self {
            List::Slice { items, start, len } if index < u64::from(*len) => Rc::get_mut(items)?
                .values
                .get_mut(*start as usize + index as usize),
            _ => None,
        }
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Value> + Clone {
        (0..self.len()).map(
            #[inline(always)]
            |index| self.at(index),
        )
    }

    /// `range` must lie within the list.
    #[inline(always)]
    pub fn slice(&self, range: Range<u64>) -> List {
        let (skipped, len) = (range.start as u32, (range.end - range.start) as u32);
        match *self {
            List::Slice {
                ref items, start, ..
            } if !items.should_copy_slice(len) => List::Slice {
                items: items.clone(),
                start: start + skipped,
                len,
            },
            List::Cells {
                ref cells, start, ..
            } => List::Cells {
                cells: cells.clone(),
                start: start + skipped,
                len,
            },
            List::Range { first, .. } => List::Range {
                first: first.wrapping_add_unsigned(range.start),
                len: range.end - range.start,
            },
            List::Slice { .. } | List::Tuple(_) => self.copy_range(range),
        }
    }

    fn copy_range(&self, range: Range<u64>) -> List {
        range.map(|index| self.at(index)).collect()
    }

    /// Whether the lists are the same object or the same inline value. Stored items are not
    /// compared.
    pub fn is_identical(&self, other: &List) -> bool {
        self.len() == other.len()
            && match (self, other) {
                (
                    List::Slice {
                        items: a,
                        start: from,
                        ..
                    },
                    List::Slice {
                        items: b, start, ..
                    },
                ) => Rc::ptr_eq(a, b) && from == start,
                (
                    List::Cells {
                        cells: a,
                        start: from,
                        ..
                    },
                    List::Cells {
                        cells: b, start, ..
                    },
                ) => Rc::ptr_eq(a, b) && from == start,
                (List::Range { first: a, .. }, List::Range { first: b, .. }) => a == b,
                (List::Tuple(a), List::Tuple(b)) => a == b,
                _ => false,
            }
    }

    /// Searches a compact list of cells, and returns the position and the number of cells examined.
    /// Returns `None` for another kind of list, or for a cell of another epoch.
    pub(super) fn position_of_cell(&self, cell: Cell) -> Option<(Option<u64>, usize)> {
        let List::Cells { cells, start, len } = self else {
            return None;
        };
        let (place, looked_at) = cells.ids.find(cell.id(cells.epoch)?, *start as usize);
        let index = place.map(|place| place as u64 - u64::from(*start));
        Some((index.filter(|&index| index < u64::from(*len)), looked_at))
    }

    pub(super) fn origin(&self) -> Option<Span> {
        if let List::Slice { items, .. } = self {
            items.origin
        } else {
            None
        }
    }

    pub(super) fn allocation(&self) -> Option<&Allocation> {
        match self {
            List::Slice { items, .. } => Some(&items.allocation),
            List::Cells { cells, .. } => Some(&cells.allocation),
            List::Range { .. } | List::Tuple(_) => None,
        }
    }

    /// Every value that the list keeps alive, including those outside its slice.
    pub(super) fn stored(&self) -> &[Value] {
        if let List::Slice { items, .. } = self {
            &items.values
        } else {
            &[]
        }
    }

    pub(super) fn release_into(self, pending: &mut Vec<Value>) {
        if let List::Slice { items, .. } = self
            && let Some(mut items) = Rc::into_inner(items)
        {
            pending.append(&mut items.values);
        }
    }

    /// Builds a list by calling `fill` on an empty vector with the given capacity.
    #[inline(always)]
    pub fn build(capacity: usize, fill: impl FnOnce(&mut Vec<Value>)) -> List {
        let mut values = Vec::with_capacity(capacity);
        fill(&mut values);
        values.into()
    }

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

impl Cells {
    fn at(&self, index: usize) -> Cell {
        Cell::new(self.ids.cells()[index], self.epoch)
    }
}

/// The shared vector that backs a list.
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
    fn should_copy_slice(&self, len: u32) -> bool {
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
