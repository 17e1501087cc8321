//! List values: slices of a shared vector, or of cells or a range that are never written out.

use super::memory::Claim;
use super::site::BYTES_A_UNIT;
use super::{Cell, Epoch, LARGEST_VALUE, Site, Value, release};
use crate::report::diagnostic::Fallible;
use crate::report::source::Span;
use crate::world::{CellId, CellLog};
use std::borrow::Cow;
use std::ops::Range;
use std::rc::Rc;

pub(crate) struct Items {
    values: Vec<Value>,
    /// The text that they were read from, for items that cannot remember it themselves.
    origin: Option<Span>,
    /// They were copied to be changed, because something else held them.
    is_contended: bool,
    claim: Claim,
}

/// Cells of one selection, which take far less room like this. Whoever else holds the ids only adds
/// to them.
pub(crate) struct Cells {
    ids: CellLog,
    epoch: Epoch,
    claim: Claim,
}

#[derive(Clone)]
pub(crate) enum List {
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
    Range {
        first: i64,
        len: u64,
    },
}

impl Drop for Items {
    fn drop(&mut self) {
        if self
            .values
            .iter()
            .any(|value| matches!(value, Value::List(_) | Value::Table(_)))
        {
            release(std::mem::take(&mut self.values));
        }
    }
}

impl From<Vec<Value>> for List {
    fn from(values: Vec<Value>) -> List {
        List::read_from(values, None)
    }
}

impl List {
    pub fn read_from(values: Vec<Value>, origin: Option<Span>) -> List {
        let len = values.len() as u32;
        let claim = Claim::new(size_of_val(&values[..]));
        List::Slice {
            items: Rc::new(Items {
                values,
                origin,
                is_contended: false,
                claim,
            }),
            start: 0,
            len,
        }
    }

    /// The cells that `ids` holds now.
    pub fn of_cells(ids: CellLog, epoch: Epoch) -> List {
        let len = ids.cells().len();
        let claim = Claim::new(len * size_of::<CellId>());
        List::Cells {
            cells: Rc::new(Cells { ids, epoch, claim }),
            start: 0,
            len: len as u32,
        }
    }

    /// The items, to be replaced, if there are so many and nothing else holds them.
    #[inline]
    pub fn reused(&mut self, count: usize) -> Option<&mut [Value]> {
        let List::Slice { items, len, .. } = self else {
            return None;
        };
        let items = Rc::get_mut(items)?;
        let fits = *len as usize == count && items.values.len() == count && items.origin.is_none();
        fits.then_some(&mut items.values)
    }

    #[inline]
    pub fn len(&self) -> u64 {
        match self {
            List::Slice { len, .. } | List::Cells { len, .. } => u64::from(*len),
            List::Range { len, .. } => *len,
        }
    }

    /// The bytes that the items take when they are written out.
    #[inline]
    pub fn bytes(&self) -> usize {
        usize::try_from(self.len())
            .unwrap_or(usize::MAX)
            .saturating_mul(size_of::<Value>())
    }

    /// `index` must be less than the length.
    #[inline]
    pub fn at(&self, index: u64) -> Value {
        match self {
            List::Slice { items, start, .. } => {
                items.values[*start as usize + index as usize].clone()
            }
            List::Cells { cells, start, .. } => {
                Value::Cell(cells.at(*start as usize + index as usize))
            }
            List::Range { first, .. } => Value::Number(first.wrapping_add_unsigned(index)),
        }
    }

    /// As [`List::at`], with no copy of an item that is written out.
    #[inline]
    pub(super) fn borrow_at(&self, index: u64) -> Cow<'_, Value> {
        self.get(index)
            .map_or_else(|| Cow::Owned(self.at(index)), Cow::Borrowed)
    }

    /// The item as a word, if there is one and it can be.
    #[inline]
    pub fn word_at(&self, index: u64) -> Option<i64> {
        if index >= self.len() {
            return None;
        }
        match self {
            List::Slice { items, start, .. } => {
                items.values.get(*start as usize + index as usize)?.word()
            }
            List::Cells { cells, start, .. } => {
                let id = *cells.ids.cells().get(*start as usize + index as usize)?;
                Some(Cell::new(id, cells.epoch).0)
            }
            List::Range { first, .. } => Some(first.wrapping_add_unsigned(index)),
        }
    }

    /// The items in place, if they are written out.
    #[inline]
    pub fn written_out(&self) -> Option<&[Value]> {
        match *self {
            List::Slice {
                ref items,
                start,
                len,
            } => items.values.get(start as usize..)?.get(..len as usize),
            _ => None,
        }
    }

    /// The item in place, if there is one and it is written out.
    #[inline]
    pub fn get(&self, index: u64) -> Option<&Value> {
        match self {
            List::Slice { items, start, len } if index < u64::from(*len) => {
                items.values.get(*start as usize + index as usize)
            }
            _ => None,
        }
    }

    /// As [`List::get`], if nothing else holds the items.
    #[inline]
    pub fn get_mut(&mut self, index: u64) -> Option<&mut Value> {
        match self {
            List::Slice { items, start, len } if index < u64::from(*len) => Rc::get_mut(items)?
                .values
                .get_mut(*start as usize + index as usize),
            _ => None,
        }
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Value> {
        (0..self.len()).map(|index| self.at(index))
    }

    /// `range` must lie within the list.
    pub fn slice(&self, range: Range<u64>) -> List {
        let mut part = self.clone();
        match &mut part {
            List::Slice { start, len, .. } | List::Cells { start, len, .. } => {
                *start += range.start as u32;
                *len = (range.end - range.start) as u32;
            }
            List::Range { first, len } => {
                *first = first.wrapping_add_unsigned(range.start);
                *len = range.end - range.start;
            }
        }
        // A short part of a list that is being changed would have all of that copied again.
        if let List::Slice { items, .. } = &part
            && items.is_contended
            && part.bytes() < BYTES_A_UNIT
            && size_of_val(&items.values[..]) > 2 * BYTES_A_UNIT
        {
            return part.copied();
        }
        part
    }

    fn copied(&self) -> List {
        self.iter().collect::<Vec<_>>().into()
    }

    #[inline]
    pub(super) fn is_sole_holder(&self) -> bool {
        matches!(self, List::Slice { items, .. } if Rc::strong_count(items) == 1)
    }

    /// Copies the items if they are shared, so that they can be changed in place.
    #[inline]
    pub fn unshare(&mut self, site: &mut Site) -> Fallible {
        if self.is_sole_holder() {
            return Ok(());
        }
        site.reserve(self.bytes())?;
        *self = self.copied();
        if let List::Slice { items, .. } = self
            && let Some(items) = Rc::get_mut(items)
        {
            items.is_contended = true;
        }
        Ok(())
    }

    /// Appends `more`. If that is a part of this very list, it is the one to be copied.
    pub fn join(&mut self, mut more: List, site: &mut Site) -> Fallible {
        if let (List::Slice { items: own, .. }, List::Slice { items, .. }) = (&*self, &more)
            && Rc::ptr_eq(own, items)
        {
            more.unshare(site)?;
        }
        self.extend(more.len(), more.iter(), site)
    }

    /// Appends `count` items in place, so that building a list is linear.
    #[inline]
    pub fn extend(
        &mut self,
        count: u64,
        more: impl Iterator<Item = Value>,
        site: &mut Site,
    ) -> Fallible {
        let bytes = usize::try_from(count)
            .unwrap_or(usize::MAX)
            .saturating_mul(size_of::<Value>());
        site.reserve_growth(bytes, bytes.saturating_add(self.bytes()))?;
        self.unshare(site)?;
        if let List::Slice { items, start, len } = self
            && let Some(items) = Rc::get_mut(items)
        {
            items.values.truncate((*start + *len) as usize);
            // A queue gives up its head once that is the larger part.
            if *start > *len {
                items.values.drain(..std::mem::take(start) as usize);
            }
            items.values.extend(more);
            items.origin = None;
            items.claim.resize(size_of_val(&items.values[..]));
            *len += count as u32;
        }
        Ok(())
    }

    /// Appends `item` if nothing else holds the list, and there is room for it.
    #[inline]
    pub fn push_in_place(&mut self, item: Value) -> Option<()> {
        let List::Slice { items, start, len } = self else {
            return None;
        };
        let items = Rc::get_mut(items)?;
        let end = (*start + *len) as usize;
        let has_room =
            end < items.values.capacity() && size_of::<Value>() * (end + 1) < LARGEST_VALUE;
        if !has_room || end != items.values.len() {
            return None;
        }
        items.values.push(item);
        items.origin = None;
        items.claim.resize(size_of_val(&items.values[..]));
        *len += 1;
        Some(())
    }

    /// Whether the lists are plainly the same, without a look at their items.
    pub fn is(&self, other: &List) -> bool {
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
                _ => false,
            }
    }

    /// Where `cell` first is, and how many cells had to be looked at. Nothing if this is no list of
    /// cells, or of those of another selection.
    pub(super) fn place_of_cell(&self, cell: Cell) -> Option<(Option<u64>, usize)> {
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

    pub(super) fn claim(&self) -> Option<&Claim> {
        match self {
            List::Slice { items, .. } => Some(&items.claim),
            List::Cells { cells, .. } => Some(&cells.claim),
            List::Range { .. } => None,
        }
    }

    /// Every value that the list keeps alive, also outside its slice.
    pub(super) fn stored(&self) -> &[Value] {
        if let List::Slice { items, .. } = self {
            &items.values
        } else {
            &[]
        }
    }

    pub(super) fn give_up(self, pending: &mut Vec<Value>) {
        if let List::Slice { items, .. } = self
            && let Some(mut items) = Rc::into_inner(items)
        {
            pending.append(&mut items.values);
        }
    }
}

impl Cells {
    #[inline]
    fn at(&self, index: usize) -> Cell {
        Cell::new(self.ids.cells()[index], self.epoch)
    }
}
