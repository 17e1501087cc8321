//! Equality and hashing of values. Equal values have equal hashes, whatever their representation.
//!
//! One traversal serves both `==` and the stricter test that cycle detection needs. It is
//! iterative, because lists can be nested deeply enough to overflow the stack.

use super::{Cell, List, OpContext, Table, Tuple, Value};
use crate::report::diagnostic::{Fallible, Problem};
use rustc_hash::FxBuildHasher;
use std::hash::{BuildHasher, Hasher};

/// This many items of a list are compared or hashed without being charged as work.
const FREE_ITEMS: u64 = 32;
/// The work charged for each nested list or table.
const NESTING_WORK: u64 = 4;

/// The parts of the traversal that differ between `==` and strict equality.
trait Equivalence: Sized {
    type Error;

    fn charge(&mut self, work: u64) -> Result<(), Self::Error>;

    /// Compares two values that need no further traversal.
    fn leaves(&mut self, a: &Value, b: &Value) -> Result<bool, Self::Error>;

    /// Compares two tables of the same length.
    fn tables(traversal: &mut Traversal<Self>, a: &Table, b: &Table) -> Result<bool, Self::Error>;
}

struct Traversal<'t, E> {
    equivalence: &'t mut E,
    /// Nested lists and tables that have yet to be compared.
    pending: Vec<(Value, Value)>,
    items_seen: u64,
}

impl<E: Equivalence> Traversal<'_, E> {
    fn run(equivalence: &mut E, a: &Value, b: &Value) -> Result<bool, E::Error> {
        let mut traversal = Traversal {
            equivalence,
            pending: Vec::new(),
            items_seen: 0,
        };
        let mut is_equal = traversal.collections(a, b)?;
        while is_equal && let Some((a, b)) = traversal.pending.pop() {
            // Charge for each pair, because lists that share structure can have far more of them
            // than fit in memory.
            if traversal.items_seen > FREE_ITEMS {
                traversal.equivalence.charge(NESTING_WORK)?;
            }
            is_equal = traversal.collections(&a, &b)?;
        }
        Ok(is_equal)
    }

    fn collections(&mut self, a: &Value, b: &Value) -> Result<bool, E::Error> {
        match (a, b) {
            // An identical tuple is still compared, because a stale cell in it must raise an error.
            _ if a.is_identical(b) && !matches!(a, Value::List(List::Tuple(_))) => Ok(true),
            (Value::List(a), Value::List(b)) if a.len() == b.len() => {
                for index in 0..a.len() {
                    if !self.items(&a.borrow_at(index), &b.borrow_at(index))? {
                        return Ok(false);
                    }
                }
                Ok(true)
            }
            (Value::Table(a), Value::Table(b)) if a.len() == b.len() => E::tables(self, a, b),
            _ => Ok(false),
        }
    }

    /// Compares two items, or queues them if they are collections.
    #[inline(always)]
    fn items(&mut self, a: &Value, b: &Value) -> Result<bool, E::Error> {
        self.items_seen += 1;
        if self.items_seen > FREE_ITEMS {
            self.equivalence.charge(1)?;
        }
        match a {
            Value::List(List::Tuple(_)) => self.equivalence.leaves(a, b),
            Value::List(_) | Value::Table(_) => {
                self.pending.push((a.clone(), b.clone()));
                Ok(true)
            }
            _ => self.equivalence.leaves(a, b),
        }
    }
}

impl OpContext<'_> {
    /// Evaluates `a == b`.
    #[inline(always)]
    pub fn equal(&mut self, a: &Value, b: &Value) -> Fallible<bool> {
        match (a, b) {
            (Value::Int(a), Value::Int(b)) => Ok(a == b),
            (Value::Cell(a), Value::Cell(b)) => self.same_cell(*a, *b),
            (Value::List(List::Tuple(a)), Value::List(List::Tuple(b)))
                if a.is_valid_in(self.epoch) && b.is_valid_in(self.epoch) =>
            {
                Ok(a == b)
            }
            (Value::Str(a), Value::Str(b)) => {
                let (a, b) = (a.bytes(), b.bytes());
                self.charge_scan(a.len().min(b.len()))?;
                // Most strings differ in their first byte, which saves a call to `memcmp`.
                Ok(a.len() == b.len() && a.first() == b.first() && (a.len() <= 1 || a == b))
            }
            _ => self.equal_slow(a, b),
        }
    }

    fn equal_slow(&mut self, a: &Value, b: &Value) -> Fallible<bool> {
        match (a, b) {
            (Value::List(_) | Value::Table(_), _) => return Traversal::run(self, a, b),
            (Value::Walker(a), Value::Walker(b)) => {
                self.env.check_walker(a, self.at)?;
                self.env.check_walker(b, self.at)?;
            }
            _ => {}
        }
        Ok(a.is_identical(b))
    }

    #[inline]
    pub fn same_cell(&mut self, a: Cell, b: Cell) -> Fallible<bool> {
        if let (Some(a), Some(b)) = (a.id(self.epoch), b.id(self.epoch)) {
            return Ok(a == b);
        }
        for cell in [a, b].into_iter().filter(|cell| cell.is_nowhere()) {
            self.env.compare_nowhere(cell, self.at)?;
        }
        Ok(self.env.cell_id(a, self.at)? == self.env.cell_id(b, self.at)?)
    }

    /// Hashes `value`, which is nested at `depth` in a key. Fails if it contains a stale cell.
    #[inline(always)]
    pub(super) fn hash(&mut self, value: &Value, depth: usize) -> Fallible<u64> {
        Ok(match *value {
            Value::Int(number) => mix(0, number as u64),
            Value::Cell(cell) if cell.id(self.epoch).is_some() => mix(0, cell.0 as u64),
            Value::List(List::Tuple(tuple)) if tuple.is_valid_in(self.epoch) => hash_tuple(tuple),
            Value::Str(ref text) => {
                self.charge_scan(text.bytes().len())?;
                hash_bytes(text.bytes())
            }
            Value::List(ref list) => self.hash_list(list, depth)?,
            Value::Table(ref table) => self.hash_table(table, depth)?,
            Value::Cell(cell) => self.env.cell_id(cell, self.at).map(|_nowhere| 0)?,
            Value::Walker(ref walker) => mix(0, *walker.slot as u64),
            Value::Unset | Value::False => 0,
            Value::True => 1,
        })
    }

    fn hash_list(&mut self, list: &List, depth: usize) -> Fallible<u64> {
        if let Some(tuple) = list.as_tuple().filter(|it| it.is_valid_in(self.epoch)) {
            return Ok(hash_tuple(tuple));
        }
        let mut hash = mix(0, list.len());
        if depth < MAX_DEPTH {
            // Charge for the items, because lists that share structure can have far more of them
            // than fit in memory.
            if list.len() > FREE_ITEMS || depth > 1 {
                self.charge(list.len())?;
            }
            for index in 0..list.len() {
                hash = mix(hash, self.hash(&list.borrow_at(index), depth + 1)?);
            }
        }
        Ok(hash)
    }

    fn hash_table(&mut self, table: &Table, depth: usize) -> Fallible<u64> {
        // Use a sum, so that the order of the entries does not matter.
        let mut sum = table.len() as u64;
        if depth < MAX_DEPTH {
            self.charge(sum)?;
            for (key, value) in table.entries() {
                let (key, value) = (self.hash(key, depth + 1)?, self.hash(value, depth + 1)?);
                sum = sum.wrapping_add((key | 1).wrapping_mul(!value) ^ key);
            }
        }
        Ok(mix(0, sum))
    }
}

impl Equivalence for OpContext<'_> {
    type Error = Problem;

    fn charge(&mut self, work: u64) -> Fallible {
        self.charge(work)
    }

    fn leaves(&mut self, a: &Value, b: &Value) -> Fallible<bool> {
        self.equal(a, b)
    }

    /// Ignores the order of the keys. A lookup recurses if the key is itself a table, so the stack
    /// may need to grow.
    fn tables(traversal: &mut Traversal<Self>, a: &Table, b: &Table) -> Fallible<bool> {
        stacker::maybe_grow(64 << 10, 1 << 20, || {
            for (key, value) in a.entries() {
                match b.get(key, traversal.equivalence)? {
                    Some(other) if traversal.items(value, other)? => {}
                    _ => return Ok(false),
                }
            }
            Ok(true)
        })
    }
}

/// Tests whether two values are indistinguishable to a script. This is stricter than `==`: it also
/// compares the order of a table's keys, its default, and the reason why a cell is nowhere. It
/// ignores the source position of a string, which only affects where an error points.
pub(crate) struct StrictEquality {
    /// Grows by about one for each item that is compared.
    pub cost: u64,
    pub max_cost: u64,
}

pub(crate) struct TooExpensive;

impl StrictEquality {
    /// Also returns false if the comparison would exceed `max_cost`.
    pub fn equal(&mut self, a: &Value, b: &Value) -> bool {
        matches!(self.leaves(a, b), Ok(true))
    }
}

impl Equivalence for StrictEquality {
    type Error = TooExpensive;

    fn charge(&mut self, work: u64) -> Result<(), TooExpensive> {
        self.cost += work;
        (self.cost <= self.max_cost)
            .then_some(())
            .ok_or(TooExpensive)
    }

    fn leaves(&mut self, a: &Value, b: &Value) -> Result<bool, TooExpensive> {
        match (a, b) {
            _ if a.is_identical(b) => Ok(true),
            (Value::Str(a), Value::Str(b)) if a.bytes().len() == b.bytes().len() => {
                self.cost += 1 + a.bytes().len() as u64 / 64;
                Ok(a.bytes() == b.bytes())
            }
            (Value::List(_) | Value::Table(_), _) => {
                self.cost += a.len().unwrap_or(0).min(FREE_ITEMS);
                Traversal::run(self, a, b)
            }
            _ => Ok(false),
        }
    }

    fn tables(traversal: &mut Traversal<Self>, a: &Table, b: &Table) -> Result<bool, TooExpensive> {
        for (a, b) in a.stored().zip(b.stored()) {
            if !traversal.items(a, b)? {
                return Ok(false);
            }
        }
        Ok(a.default().is_some() == b.default().is_some())
    }
}

/// A collection that is nested deeper than this is hashed by its length alone.
const MAX_DEPTH: usize = 24;

fn mix(hash: u64, bits: u64) -> u64 {
    FxBuildHasher.hash_one(hash.wrapping_add(bits))
}

/// A list whose items fit in a tuple has the same hash as that tuple.
fn hash_tuple(tuple: Tuple) -> u64 {
    tuple.bits().into_iter().fold(0, mix)
}

fn hash_bytes(bytes: &[u8]) -> u64 {
    let mut hasher = FxBuildHasher.build_hasher();
    hasher.write(bytes);
    hasher.finish()
}
