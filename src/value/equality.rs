//! Equality of values. One traversal serves both `==` and the stricter test of the cycle detector.
//! It does not recurse, because lists can be nested deeper than any stack.

use super::{Cell, List, OpContext, Table, Value};
use crate::report::diagnostic::{Fallible, Problem};

/// The first items of a list are compared or hashed without counting as work.
pub(super) const FREE_ITEMS: u64 = 32;
/// The work of one more nested list or table.
const NESTING_WORK: u64 = 4;

/// What the two sorts of equality do differently.
trait Equivalence: Sized {
    type Error;

    fn charge(&mut self, work: u64) -> Result<(), Self::Error>;

    /// Compares any two values. The traversal calls it only where that cannot recurse further.
    fn leaves(&mut self, a: &Value, b: &Value) -> Result<bool, Self::Error>;

    /// The tables have the same length.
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
            // Lists that share their parts can hold far more pairs than memory could.
            if traversal.items_seen > FREE_ITEMS {
                traversal.equivalence.charge(NESTING_WORK)?;
            }
            is_equal = traversal.collections(&a, &b)?;
        }
        Ok(is_equal)
    }

    fn collections(&mut self, a: &Value, b: &Value) -> Result<bool, E::Error> {
        match (a, b) {
            // The cells of a tuple may be stale, which is an error.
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

    /// Compares two items, or leaves them pending if they have items themselves.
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
    /// `a == b`.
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
                // Most strings differ at their start, which needs no call of `memcmp`.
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
}

impl Equivalence for OpContext<'_> {
    type Error = Problem;

    fn charge(&mut self, work: u64) -> Fallible {
        self.charge(work)
    }

    fn leaves(&mut self, a: &Value, b: &Value) -> Fallible<bool> {
        self.equal(a, b)
    }

    /// The order of the keys does not count. Looking one up recurses if it is a table itself.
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

/// Tests whether a script could tell two values apart. That is stricter than `==`: the order of a
/// table's keys counts, and so do its default and the sort of a nowhere. Where in the input a
/// string was read does not count, since only the place of an error shows it.
pub(crate) struct StrictEquality {
    /// Grows by about one for each item that is compared.
    pub cost: u64,
    pub max_cost: u64,
}

pub(crate) struct TooExpensive;

impl StrictEquality {
    /// False too if it would cost too much to tell.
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
