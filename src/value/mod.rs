//! Values, their operators and the library of functions on them, and the count of their memory.

mod display;
mod equality;
mod hash;
pub(crate) mod indexing;
mod kinds;
pub(crate) mod library;
mod list;
mod memory;
pub(crate) mod numerals;
pub(crate) mod operators;
mod order;
pub(crate) mod problem;
mod site;
mod sorting;
mod table;
mod text;
pub(crate) mod texts;
mod tuple;

pub(crate) use equality::Identity;
pub(crate) use kinds::Kinds;
pub(crate) use list::List;
pub(crate) use memory::{LARGEST_VALUE, held, holds_cells, survey};
pub(crate) use site::{Context, Site};
pub(crate) use table::Table;
pub(crate) use text::Text;
pub(crate) use tuple::Tuple;

use crate::world::{CellId, Label};
use std::rc::Rc;

#[derive(Default)]
pub(crate) enum Value {
    List(List),
    Text(Text),
    Table(Table),
    Walker(Walker),
    /// A variable before its `let`, or the result of a function that returns nothing.
    #[default]
    Unset,
    Number(i64),
    Cell(Cell),
    /// A `bool` would make the compiler move every value in bytes, and the processor stall on them.
    False,
    True,
}

/// As that of [`List`], it is not left to be derived.
impl Clone for Value {
    #[inline(always)]
    fn clone(&self) -> Value {
        match self {
            Value::Unset => Value::Unset,
            Value::Number(number) => Value::Number(*number),
            Value::False => Value::False,
            Value::True => Value::True,
            Value::Cell(cell) => Value::Cell(*cell),
            Value::Text(text) => Value::Text(text.clone()),
            Value::List(list) => Value::List(list.clone()),
            Value::Table(table) => Value::Table(table.clone()),
            Value::Walker(walker) => Value::Walker(walker.clone()),
        }
    }
}

impl From<bool> for Value {
    fn from(truth: bool) -> Value {
        if truth { Value::True } else { Value::False }
    }
}

/// Counts selections of a world, from 1. A cell or a walker is good only in the one that it was
/// made in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Epoch(u32);

impl Epoch {
    pub const FIRST: Epoch = Epoch(1);

    pub fn next(self) -> Epoch {
        Epoch(self.0.wrapping_add(1).max(1))
    }
}

/// A cell in one word: its epoch, then its number. With the epoch 0 it is nowhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Cell(pub i64);

impl Cell {
    /// Nowhere, past the rim.
    pub const VOID: Cell = Cell(0);
    /// Nowhere, behind a walled side.
    pub const WALLED: Cell = Cell(1);

    /// Nowhere, at a row and a column that the map lacks.
    pub const OFF_THE_MAP: Cell = Cell(2);

    pub fn new(id: CellId, epoch: Epoch) -> Cell {
        Cell(i64::from(epoch.0) << 32 | i64::from(id.0))
    }

    /// Nowhere, as the result of the failed `find` or `point` with this number.
    pub fn unfound(search: usize) -> Cell {
        Cell(3 + search as i64)
    }

    pub fn failed_search(self) -> Option<usize> {
        if self.is_nowhere() {
            (self.0 as usize).checked_sub(3)
        } else {
            None
        }
    }

    pub fn is_nowhere(self) -> bool {
        self.0 >> 32 == 0
    }

    /// Whether it is nowhere, and no `find` that failed has anything to say of it.
    pub fn is_plainly_nowhere(self) -> bool {
        self.is_nowhere() && self.failed_search().is_none()
    }

    /// Nothing if it is nowhere or stale.
    pub fn id(self, epoch: Epoch) -> Option<CellId> {
        ((self.0 >> 32) as u32 == epoch.0).then_some(CellId(self.0 as u32))
    }
}

/// The name of a walker. Its walk is kept in a numbered slot for as long as a copy of this lives.
#[derive(Clone)]
pub(crate) struct Walker {
    pub slot: Rc<usize>,
    pub epoch: Epoch,
}

impl Value {
    pub fn text(text: impl Into<String>) -> Value {
        Value::Text(Text::new(text))
    }

    pub fn list(items: impl IntoIterator<Item = Value>) -> Value {
        Value::List(items.into_iter().collect())
    }

    pub fn kind(&self) -> Kinds {
        match self {
            Value::Unset => Kinds::NOTHING,
            Value::Number(_) => Kinds::NUMBER,
            Value::False | Value::True => Kinds::TRUTH,
            Value::Cell(_) => Kinds::CELL,
            Value::Text(_) => Kinds::TEXT,
            Value::List(_) => Kinds::LIST,
            Value::Table(_) => Kinds::TABLE,
            Value::Walker(_) => Kinds::WALKER,
        }
    }

    /// Whether the values are plainly the same. Texts, lists and tables are not looked into.
    pub fn is(&self, other: &Value) -> bool {
        match (self, other) {
            (Value::Unset, Value::Unset) => true,
            (Value::Number(a), Value::Number(b)) => a == b,
            (Value::False, Value::False) | (Value::True, Value::True) => true,
            (Value::Cell(a), Value::Cell(b)) => a == b,
            (Value::Text(a), Value::Text(b)) => a.is(b),
            (Value::List(a), Value::List(b)) => a.is(b),
            (Value::Table(a), Value::Table(b)) => a.is(b),
            (Value::Walker(a), Value::Walker(b)) => Rc::ptr_eq(&a.slot, &b.slot),
            _ => false,
        }
    }

    /// A number, a condition or a cell as the word that it is kept in where its kind is known.
    pub fn word(&self) -> Option<i64> {
        if let Value::Number(word) | Value::Cell(Cell(word)) = *self {
            return Some(word);
        }
        // A `match` over all four would be a jump table.
        let is_true = matches!(self, Value::True);
        (is_true | matches!(self, Value::False)).then_some(is_true.into())
    }

    /// The value that is kept as `word`, which is of this `kind`.
    pub fn of_word(word: i64, kind: Kinds) -> Value {
        match kind {
            Kinds::TRUTH => Value::from(word != 0),
            Kinds::CELL => Value::Cell(Cell(word)),
            _ => Value::Number(word),
        }
    }

    pub fn as_number(&self) -> Option<i64> {
        match *self {
            Value::Number(number) => Some(number),
            _ => None,
        }
    }

    /// As [`Value::len`], if that needs no call.
    #[inline(always)]
    pub fn known_len(&self) -> Option<u64> {
        match self {
            Value::Text(text) => text.ascii().map(|bytes| bytes.len() as u64),
            Value::List(list) => Some(list.len()),
            _ => None,
        }
    }

    pub fn tuple(&self) -> Option<Tuple> {
        match *self {
            Value::List(List::Tuple(tuple)) => Some(tuple),
            _ => None,
        }
    }

    /// The number of a value that is known to be one.
    pub fn number(&self) -> i64 {
        self.word().unwrap_or(0)
    }

    /// As [`Value::number`], of a value that holds nothing. A call to drop it would keep it in memory.
    #[inline(always)]
    pub fn into_number(self) -> i64 {
        debug_assert!(self.holds_nothing());
        std::mem::ManuallyDrop::new(self).number()
    }

    /// As `=`, with no call to drop an old value that holds nothing.
    #[inline(always)]
    pub fn assign(&mut self, new: Value) {
        if !self.holds_nothing() {
            self.clear();
        }
        std::mem::forget(std::mem::replace(self, new));
    }

    #[inline(never)]
    fn clear(&mut self) {
        *self = Value::Unset;
    }

    /// Tests that are joined by `|` look straight at the tag. A `match` would first work out which
    /// variant that stands for.
    #[inline(always)]
    fn holds_nothing(&self) -> bool {
        !(matches!(self, Value::List(List::Slice { .. }))
            | matches!(self, Value::List(List::Cells { .. }))
            | matches!(self, Value::Text(_))
            | matches!(self, Value::Table(_))
            | matches!(self, Value::Walker(_)))
    }

    pub fn can_nest(&self) -> bool {
        matches!(self, Value::List(List::Slice { .. }) | Value::Table(_))
    }

    /// Whether changing it in place would copy much, because something else holds it too.
    #[inline(always)]
    pub fn is_costly_to_change(&self) -> bool {
        const FEW: usize = 8;
        match self {
            Value::List(list) => list.len() > FEW as u64 && !list.is_sole_holder(),
            Value::Text(text) => {
                text.bytes().len() > FEW * size_of::<Value>() && !text.is_sole_holder()
            }
            Value::Table(table) => table.is_shared(),
            _ => false,
        }
    }

    /// How many items, keys or characters it has, if it has any such.
    pub fn len(&self) -> Option<u64> {
        match self {
            Value::Text(text) => Some(text.len() as u64),
            Value::List(list) => Some(list.len()),
            Value::Table(table) => Some(table.len() as u64),
            _ => None,
        }
    }

    /// A number of its own for each text of one character or none, and -1 for any other value. Where
    /// the text has the same number as a label in every world, it is that.
    #[inline(always)]
    pub fn letter_code(&self) -> i64 {
        let Value::Text(text) = self else {
            return -1;
        };
        match Label::fixed(text.bytes()) {
            Some(label) => label.0.into(),
            None if text.bytes().len() > size_of::<char>() => -1,
            None => text.as_str().parse::<char>().map_or(-1, |c| -2 - c as i64),
        }
    }

    /// The text of a value that is known to be one.
    pub fn to_text(&self) -> Text {
        if let Value::Text(text) = self {
            text.clone()
        } else {
            Text::copy_of("")
        }
    }

    /// Where a text stands in a script or in the input, if it was cut from one.
    pub fn origin(&self) -> Option<crate::report::source::Span> {
        if let Value::Text(text) = self {
            text.span()
        } else {
            None
        }
    }
}

/// Drops values without recursion, because they can be nested deeper than any stack.
fn release(mut pending: Vec<Value>) {
    while let Some(value) = pending.pop() {
        match value {
            Value::List(list) => list.give_up(&mut pending),
            Value::Table(table) => table.give_up(&mut pending),
            _ => {}
        }
    }
}
