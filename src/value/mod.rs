//! Values, their operators and the library of functions on them, and the count of their memory.

mod display;
mod equality;
mod hash;
pub(crate) mod indexing;
pub(crate) mod library;
mod list;
mod memory;
pub(crate) mod numerals;
pub(crate) mod operators;
mod order;
pub(crate) mod problem;
mod site;
mod sorting;
mod string;
pub(crate) mod string_library;
mod table;
mod tuple;
mod type_set;

pub(crate) use equality::StrictEquality;
pub(crate) use list::List;
pub(crate) use memory::{MAX_VALUE_BYTES, allocated_bytes, contains_cells, visit_reachable};
pub(crate) use site::{Environment, OpContext};
pub(crate) use string::Str;
pub(crate) use table::Table;
pub(crate) use tuple::Tuple;
pub(crate) use type_set::TypeSet;

use crate::world::{CellId, Label};
use std::rc::Rc;

#[derive(Default)]
pub(crate) enum Value {
    List(List),
    Str(Str),
    Table(Table),
    Walker(Walker),
    /// A variable before its `let`, or the result of a function that returns nothing.
    #[default]
    Unset,
    Int(i64),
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
            Value::Int(number) => Value::Int(*number),
            Value::False => Value::False,
            Value::True => Value::True,
            Value::Cell(cell) => Value::Cell(*cell),
            Value::Str(text) => Value::Str(text.clone()),
            Value::List(list) => Value::List(list.clone()),
            Value::Table(table) => Value::Table(table.clone()),
            Value::Walker(walker) => Value::Walker(walker.clone()),
        }
    }
}

impl From<bool> for Value {
    fn from(boolean: bool) -> Value {
        if boolean { Value::True } else { Value::False }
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
    pub fn not_found(lookup: usize) -> Cell {
        Cell(3 + lookup as i64)
    }

    pub fn failed_lookup(self) -> Option<usize> {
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
    pub fn is_plain_nowhere(self) -> bool {
        self.is_nowhere() && self.failed_lookup().is_none()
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
    pub fn string(text: impl Into<String>) -> Value {
        Value::Str(Str::new(text))
    }

    pub fn list(items: impl IntoIterator<Item = Value>) -> Value {
        Value::List(items.into_iter().collect())
    }

    pub fn value_type(&self) -> TypeSet {
        match self {
            Value::Unset => TypeSet::NOTHING,
            Value::Int(_) => TypeSet::INT,
            Value::False | Value::True => TypeSet::BOOL,
            Value::Cell(_) => TypeSet::CELL,
            Value::Str(_) => TypeSet::STRING,
            Value::List(_) => TypeSet::LIST,
            Value::Table(_) => TypeSet::TABLE,
            Value::Walker(_) => TypeSet::WALKER,
        }
    }

    /// Whether the values are plainly the same. Texts, lists and tables are not looked into.
    pub fn is_identical(&self, other: &Value) -> bool {
        match (self, other) {
            (Value::Unset, Value::Unset) => true,
            (Value::Int(a), Value::Int(b)) => a == b,
            (Value::False, Value::False) | (Value::True, Value::True) => true,
            (Value::Cell(a), Value::Cell(b)) => a == b,
            (Value::Str(a), Value::Str(b)) => a.is_identical(b),
            (Value::List(a), Value::List(b)) => a.is_identical(b),
            (Value::Table(a), Value::Table(b)) => a.is_identical(b),
            (Value::Walker(a), Value::Walker(b)) => Rc::ptr_eq(&a.slot, &b.slot),
            _ => false,
        }
    }

    /// A number, a condition or a cell as the word that it is kept in where its kind is known.
    pub fn to_scalar(&self) -> Option<i64> {
        if let Value::Int(word) | Value::Cell(Cell(word)) = *self {
            return Some(word);
        }
        // A `match` over all four would be a jump table.
        let is_true = matches!(self, Value::True);
        (is_true | matches!(self, Value::False)).then_some(is_true.into())
    }

    /// The value that is kept as `word`, which is of this `kind`.
    pub fn from_scalar(word: i64, kind: TypeSet) -> Value {
        match kind {
            TypeSet::BOOL => Value::from(word != 0),
            TypeSet::CELL => Value::Cell(Cell(word)),
            _ => Value::Int(word),
        }
    }

    pub fn as_int(&self) -> Option<i64> {
        match *self {
            Value::Int(number) => Some(number),
            _ => None,
        }
    }

    /// As [`Value::len`], if that needs no call.
    #[inline(always)]
    pub fn quick_len(&self) -> Option<u64> {
        match self {
            Value::Str(text) => text.ascii().map(|bytes| bytes.len() as u64),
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
    pub fn int(&self) -> i64 {
        self.to_scalar().unwrap_or(0)
    }

    /// As [`Value::number`], of a value that holds nothing. A call to drop it would keep it in memory.
    #[inline(always)]
    pub fn into_int(self) -> i64 {
        debug_assert!(self.needs_no_drop());
        std::mem::ManuallyDrop::new(self).int()
    }

    /// As `=`, with no call to drop an old value that holds nothing.
    #[inline(always)]
    pub fn assign(&mut self, new: Value) {
        if !self.needs_no_drop() {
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
    fn needs_no_drop(&self) -> bool {
        !(matches!(self, Value::List(List::Slice { .. }))
            | matches!(self, Value::List(List::Cells { .. }))
            | matches!(self, Value::Str(_))
            | matches!(self, Value::Table(_))
            | matches!(self, Value::Walker(_)))
    }

    pub fn can_nest(&self) -> bool {
        matches!(self, Value::List(List::Slice { .. }) | Value::Table(_))
    }

    /// Whether changing it in place would copy much, because something else holds it too.
    #[inline(always)]
    pub fn is_expensive_to_mutate(&self) -> bool {
        const FEW: usize = 8;
        match self {
            Value::List(list) => list.len() > FEW as u64 && !list.is_unique(),
            Value::Str(text) => text.bytes().len() > FEW * size_of::<Value>() && !text.is_unique(),
            Value::Table(table) => table.is_shared(),
            _ => false,
        }
    }

    /// How many items, keys or characters it has, if it has any such.
    pub fn len(&self) -> Option<u64> {
        match self {
            Value::Str(text) => Some(text.len() as u64),
            Value::List(list) => Some(list.len()),
            Value::Table(table) => Some(table.len() as u64),
            _ => None,
        }
    }

    /// A number of its own for each text of one character or none, and -1 for any other value. Where
    /// the text has the same number as a label in every world, it is that.
    #[inline(always)]
    pub fn char_code(&self) -> i64 {
        let Value::Str(text) = self else {
            return -1;
        };
        match Label::fixed(text.bytes()) {
            Some(label) => label.0.into(),
            None if text.bytes().len() > size_of::<char>() => -1,
            None => text.as_str().parse::<char>().map_or(-1, |c| -2 - c as i64),
        }
    }

    /// The text of a value that is known to be one.
    pub fn to_str(&self) -> Str {
        if let Value::Str(text) = self {
            text.clone()
        } else {
            Str::copy_of("")
        }
    }

    /// Where a text stands in a script or in the input, if it was cut from one.
    pub fn origin(&self) -> Option<crate::report::source::Span> {
        if let Value::Str(text) = self {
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
            Value::List(list) => list.release_into(&mut pending),
            Value::Table(table) => table.release_into(&mut pending),
            _ => {}
        }
    }
}
