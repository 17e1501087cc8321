//! The values of the language and their kinds.

use super::list::List;
use super::text::Text;
use crate::world::CellId;

#[derive(Clone, Default)]
pub(crate) enum Value {
    /// A variable before its `let`, or the result of a function that returns nothing.
    #[default]
    Unset,
    Number(i64),
    Truth(bool),
    Cell(Cell),
    Text(Text),
    List(List),
}

/// Counts selections of a world. A cell is good only in the one that it was taken from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Epoch(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cell {
    Real(CellId, Epoch),
    /// Nowhere, past the rim.
    Void,
    /// Nowhere, behind a walled side.
    Walled,
}

bitflags::bitflags! {
    /// What a value may be.
    #[derive(Clone, Copy, PartialEq, Eq)]
    pub(crate) struct Kinds: u8 {
        const NUMBER = 1;
        const TRUTH = 2;
        const TEXT = 4;
        const LIST = 8;
        const CELL = 16;
    }
}

impl Kinds {
    pub const SEQUENCE: Kinds = Kinds::TEXT.union(Kinds::LIST);
    pub const DIRECTION: Kinds = Kinds::NUMBER.union(Kinds::TEXT);

    pub fn describe(self) -> String {
        let names = ["a number", "true or false", "a text", "a list", "a cell"];
        self.iter().map(|kind| names[kind.bits().ilog2() as usize]).collect::<Vec<_>>().join(" or ")
    }
}

impl Value {
    pub fn text(text: impl Into<String>) -> Value {
        Value::Text(Text::new(text))
    }

    pub fn list(items: impl IntoIterator<Item = Value>) -> Value {
        Value::List(items.into_iter().collect::<Vec<_>>().into())
    }

    pub fn kind(&self) -> Kinds {
        match self {
            Value::Unset => Kinds::empty(),
            Value::Number(_) => Kinds::NUMBER,
            Value::Truth(_) => Kinds::TRUTH,
            Value::Cell(_) => Kinds::CELL,
            Value::Text(_) => Kinds::TEXT,
            Value::List(_) => Kinds::LIST,
        }
    }

    /// Whether the values are plainly the same. Long texts and lists are not looked into.
    pub fn is(&self, other: &Value) -> bool {
        match (self, other) {
            (Value::Unset, Value::Unset) => true,
            (Value::Number(a), Value::Number(b)) => a == b,
            (Value::Truth(a), Value::Truth(b)) => a == b,
            (Value::Cell(a), Value::Cell(b)) => a == b,
            (Value::Text(a), Value::Text(b)) => a.is(b),
            (Value::List(a), Value::List(b)) => a.is(b),
            _ => false,
        }
    }

    /// Nothing unless this is a text or a list with such an item.
    #[inline]
    pub fn item(&self, index: i64) -> Option<Value> {
        match (self, u64::try_from(index).ok()?) {
            (Value::List(list), index) if index < list.len() => Some(list.at(index)),
            (Value::Text(text), index) if index < text.len() as u64 => {
                Some(Value::Text(text.slice(index as usize..index as usize + 1)))
            }
            _ => None,
        }
    }

    /// `*self = value`. A number or a cell that was just made is copied by its fields, because
    /// reading it back as one block stalls the processor.
    #[inline(always)]
    pub fn set(&mut self, value: Value) {
        match (self, value) {
            (place, Value::Number(number)) => place.set_number(number),
            (Value::Cell(old), Value::Cell(cell)) => *old = cell,
            (place, value) => *place = value,
        }
    }

    /// Spares the usual case the code that drops a text or a list.
    #[inline(always)]
    pub fn set_number(&mut self, number: i64) {
        match self {
            Value::Number(old) => *old = number,
            other => *other = Value::Number(number),
        }
    }
}
