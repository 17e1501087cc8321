//! Values that are compared and hashed with no work to bill and nothing to refuse or warn of.

use super::{Cell, Epoch, Value};
use rustc_hash::FxBuildHasher;
use std::hash::{BuildHasher, Hasher};

const LONGEST_TEXT: usize = 64;
const LONGEST_LIST: u64 = 32;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Scalar<'v> {
    Number(i64),
    Truth(bool),
    /// Neither nowhere nor stale.
    Cell(Cell),
    Text(&'v [u8]),
}

impl<'v> Scalar<'v> {
    #[inline]
    pub fn of(value: &'v Value, epoch: Epoch) -> Option<Scalar<'v>> {
        match *value {
            Value::Number(number) => Some(Scalar::Number(number)),
            Value::Truth(truth) => Some(Scalar::Truth(truth)),
            Value::Cell(cell) => Scalar::of_cell(cell, epoch),
            Value::Text(ref text) if text.bytes().len() <= LONGEST_TEXT => {
                Some(Scalar::Text(text.bytes()))
            }
            _ => None,
        }
    }

    #[inline]
    pub fn of_cell(cell: Cell, epoch: Epoch) -> Option<Scalar<'v>> {
        cell.id(epoch).map(|_| Scalar::Cell(cell))
    }

    #[inline]
    pub(super) fn hash(self) -> u64 {
        let mut hasher = FxBuildHasher.build_hasher();
        match self {
            Scalar::Number(word) | Scalar::Cell(Cell(word)) => hasher.write_i64(word),
            Scalar::Truth(truth) => hasher.write_i64(truth.into()),
            Scalar::Text(bytes) => hasher.write(bytes),
        }
        hasher.finish()
    }

    #[inline]
    pub(super) fn is(self, value: &Value) -> bool {
        match (self, value) {
            (Scalar::Number(a), Value::Number(b)) => a == *b,
            (Scalar::Truth(a), Value::Truth(b)) => a == *b,
            (Scalar::Cell(a), Value::Cell(b)) => a == *b,
            (Scalar::Text(a), Value::Text(b)) => a == b.bytes(),
            _ => false,
        }
    }

    /// As `in`, if `whole` is a short text, or a short list of scalars.
    #[inline]
    pub(super) fn is_among(self, whole: &Value, epoch: Epoch) -> Option<bool> {
        match (self, whole) {
            (Scalar::Text([byte]), Value::Text(text)) if text.bytes().len() <= LONGEST_TEXT => {
                Some(text.bytes().iter().any(|other| other == byte))
            }
            (_, Value::List(list)) if list.len() <= LONGEST_LIST => {
                for item in list.written_out()? {
                    if Scalar::of(item, epoch)? == self {
                        return Some(true);
                    }
                }
                Some(false)
            }
            _ => None,
        }
    }
}
