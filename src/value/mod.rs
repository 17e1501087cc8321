//! Run-time values, with their operators and the built-in functions that do not depend on a world.
//! The VM uses this layer to run code, and the checker uses it to fold constants.

mod context;
mod display;
mod equality;
pub(crate) mod indexing;
pub(crate) mod library;
mod list;
mod memory;
pub(crate) mod numerals;
pub(crate) mod operators;
mod order;
mod patch;
pub(crate) mod problem;
pub(crate) mod random;
mod string;
pub(crate) mod string_library;
mod table;
mod tuple;
mod type_set;

pub(crate) use context::{BYTES_PER_WORK_UNIT, Environment, OpContext};
pub(crate) use equality::StrictEquality;
pub(crate) use list::List;
pub(crate) use memory::{
    MAX_VALUE_BYTES, allocated_bytes, contains_cells, visit_reachable, walker_slots,
};
pub(crate) use patch::Patch;
pub(crate) use string::Str;
pub(crate) use table::Table;
pub(crate) use tuple::Tuple;
pub(crate) use type_set::TypeSet;

use crate::report::diagnostic::Fallible;
use crate::report::source::Span;
use crate::world::{CellId, Label};
use std::rc::Rc;

/// A run-time value. Cloning one is cheap, because strings, lists and tables are reference-counted.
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
    /// Booleans are two variants. With a `bool` field the compiler would copy every value in
    /// pieces, which stalls the processor.
    False,
    True,
}

/// Written by hand so that it is inlined, like that of [`List`].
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

/// Identifies one selection of a world: each `world` statement starts a new epoch. A cell or a
/// walker is valid only in the epoch that created it, and is stale afterwards.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Epoch(u32);

impl Epoch {
    pub const FIRST: Epoch = Epoch(1);

    pub fn next(self) -> Epoch {
        Epoch(self.0.wrapping_add(1).max(1))
    }
}

/// A cell value, packed as its epoch and its id. Epoch 0 means that there is no cell, which the
/// manual calls "nowhere", and the id then gives the reason.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Cell(pub i64);

impl Cell {
    /// Nowhere, because it is past the edge of the map.
    pub const VOID: Cell = Cell(0);
    /// Nowhere, because it is behind a wall on a side.
    pub const WALLED: Cell = Cell(1);

    /// Nowhere, because the map has no such row and column.
    pub const OFF_THE_MAP: Cell = Cell(2);

    pub fn new(id: CellId, epoch: Epoch) -> Cell {
        Cell(i64::from(epoch.0) << 32 | i64::from(id.0))
    }

    /// Nowhere, because the `find` or `point` with this index failed.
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

    /// Whether this is nowhere for a reason other than a failed lookup.
    pub fn is_plain_nowhere(self) -> bool {
        self.is_nowhere() && self.failed_lookup().is_none()
    }

    /// The cell's id, or `None` if it is nowhere or stale.
    pub fn id(self, epoch: Epoch) -> Option<CellId> {
        ((self.0 >> 32) as u32 == epoch.0).then_some(CellId(self.0 as u32))
    }

    /// Returns `None` for nowhere, and an error for a stale cell.
    pub fn checked_id(self, epoch: Epoch, at: Span) -> Fallible<Option<CellId>> {
        match self.id(epoch) {
            None if !self.is_nowhere() => Err(problem::stale_cell(at)),
            id => Ok(id),
        }
    }
}

/// A reference to a walker. Its walk stays in the numbered slot for as long as a reference exists.
#[derive(Clone)]
pub(crate) struct Walker {
    pub slot: Rc<usize>,
    pub epoch: Epoch,
}

impl Walker {
    /// Fails if the walker is stale.
    pub fn check_epoch(&self, epoch: Epoch, at: Span) -> Fallible {
        if self.epoch != epoch {
            return Err(problem::stale_walker(at));
        }
        Ok(())
    }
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

    /// Whether the values are the same scalar or the same object. The contents of strings and
    /// collections are not compared.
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

    /// The unboxed form of an integer, a boolean or a cell.
    pub fn to_scalar(&self) -> Option<i64> {
        if let Value::Int(word) | Value::Cell(Cell(word)) = *self {
            return Some(word);
        }
        // A `match` over all four variants would compile to a jump table.
        let is_true = matches!(self, Value::True);
        (is_true | matches!(self, Value::False)).then_some(is_true.into())
    }

    /// Boxes an unboxed scalar of the given type.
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

    /// Like [`Value::len`], for the cases that need no function call.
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

    /// The integer in a value that is known to be one.
    pub fn int(&self) -> i64 {
        self.to_scalar().unwrap_or(0)
    }

    /// Like [`Value::int`], but consumes the value without a drop call, which would keep it out of
    /// registers.
    #[inline(always)]
    pub fn into_int(self) -> i64 {
        debug_assert!(self.needs_no_drop());
        std::mem::ManuallyDrop::new(self).int()
    }

    /// Assigns `new`, and skips the drop call if the old value needs none.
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

    /// Whether the value owns no heap memory. Tests joined by `|` read the tag directly, whereas a
    /// `match` would decode the variant first.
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

    /// Whether mutating the value would copy a lot, because it is large and shared.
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

    /// Whether copying the value takes as long as copying `items` items.
    pub fn is_large(&self, items: u64) -> bool {
        match self {
            Value::Str(text) => (text.bytes().len() / size_of::<Value>()) as u64 >= items,
            other => other.len() >= Some(items),
        }
    }

    /// The number of items, keys or characters, or `None` for other types.
    pub fn len(&self) -> Option<u64> {
        match self {
            Value::Str(text) => Some(text.len() as u64),
            Value::List(list) => Some(list.len()),
            Value::Table(table) => Some(table.len() as u64),
            _ => None,
        }
    }

    /// A unique code for each string of at most one character, and -1 for any other value. If the
    /// string has a fixed label id, the code is that id.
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

    /// The string in a value that is known to be one.
    pub fn to_str(&self) -> Str {
        if let Value::Str(text) = self {
            text.clone()
        } else {
            Str::copy_of("")
        }
    }

    /// The source position of a string that was sliced from a script or from the input.
    pub fn origin(&self) -> Option<Span> {
        if let Value::Str(text) = self {
            text.span()
        } else {
            None
        }
    }
}

/// Drops values iteratively, because they can be nested deeply enough to overflow the stack.
fn release(mut pending: Vec<Value>) {
    while let Some(value) = pending.pop() {
        match value {
            Value::List(list) => list.release_into(&mut pending),
            Value::Table(table) => table.release_into(&mut pending),
            _ => {}
        }
    }
}
