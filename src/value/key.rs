//! Keys that are looked up with no work to bill and nothing to refuse or warn of.

use super::compare::ListHasher;
use super::{Epoch, Scalar, Value, operators};

const LONGEST_TUPLE: usize = 8;

#[derive(Clone, Copy)]
pub(crate) enum PlainKey<'v> {
    Scalar(Scalar<'v>),
    /// A short list of scalars, with its hash.
    Tuple(&'v [Value], u64),
}

fn is_same_scalar(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Text(a), Value::Text(b)) => a.bytes() == b.bytes(),
        _ => a.is(b),
    }
}

impl<'v> PlainKey<'v> {
    #[inline]
    pub fn tuple(value: &'v Value, epoch: Epoch) -> Option<PlainKey<'v>> {
        let items = match value {
            Value::List(list) if list.len() <= LONGEST_TUPLE as u64 => list.written_out()?,
            _ => return None,
        };
        let mut hasher = ListHasher::new(items.len() as u64);
        for item in items {
            hasher.add(Scalar::of(item, epoch)?.hash());
        }
        Some(PlainKey::Tuple(items, hasher.finish()))
    }

    #[inline]
    pub(super) fn hash(self) -> u64 {
        match self {
            PlainKey::Scalar(scalar) => scalar.hash(),
            PlainKey::Tuple(_, hash) => hash,
        }
    }

    #[inline]
    pub(super) fn is(self, value: &Value) -> bool {
        match (self, value) {
            (PlainKey::Scalar(scalar), _) => scalar.is(value),
            (PlainKey::Tuple(items, _), Value::List(list)) if list.len() == items.len() as u64 => {
                (0..)
                    .zip(items)
                    .all(|(index, item)| is_same_scalar(item, &list.borrow_at(index)))
            }
            _ => false,
        }
    }

    /// As `in`, if that takes no more than a look into a table or through something short.
    #[inline]
    pub fn is_in(self, whole: &Value, epoch: Epoch) -> Option<bool> {
        match (self, whole) {
            (_, Value::Table(table)) => Some(table.place_of(self).is_some()),
            (PlainKey::Scalar(scalar), _) => scalar.is_among(whole, epoch),
            _ => None,
        }
    }

    /// As `whole[self]`, unless that is an error.
    #[inline]
    pub fn item_of(self, whole: &Value) -> Option<Value> {
        match (whole, self) {
            (Value::Table(table), _) => table
                .place_of(self)
                .map(|place| table.value_at(place))
                .or(table.default())
                .cloned(),
            (_, PlainKey::Scalar(Scalar::Number(index))) => {
                let index = u64::try_from(index).ok()?;
                (index < whole.len()?).then(|| operators::item(whole, index))
            }
            _ => None,
        }
    }
}

impl Value {
    /// The item at a place, if it is written out.
    #[inline]
    pub fn item(&self, place: usize) -> Option<&Value> {
        match self {
            Value::List(list) => list.get(place as u64),
            Value::Table(table) => Some(table.value_at(place)),
            _ => None,
        }
    }

    /// The item at a place, if nothing else holds the list or the table.
    #[inline]
    pub fn item_mut(&mut self, place: usize) -> Option<&mut Value> {
        match self {
            Value::List(list) => list.get_mut(place as u64),
            Value::Table(table) => table.value_at_mut(place),
            _ => None,
        }
    }
}
