//! Equality, order and hashes. Lists are gone through without recursion, because they can be nested
//! deeper than any stack.

use super::key::{ListHasher, hash_of_text, hash_of_tuple, hash_of_word};
use super::{Cell, List, Site, Table, Tuple, Value, problem};
use crate::report::diagnostic::Fallible;
use crate::world::CellId;
use rustc_hash::FxHasher;
use std::cmp::Ordering;
use std::hash::Hasher;

/// What is nested deeper than this is hashed by its length alone.
const HASHED_DEPTH: usize = 24;

impl Site<'_> {
    #[inline]
    pub fn equal(&mut self, a: &Value, b: &Value) -> Fallible<bool> {
        match (a, b) {
            (Value::Number(a), Value::Number(b)) => Ok(a == b),
            (Value::Text(a), Value::Text(b)) => {
                self.scan(a.bytes().len().min(b.bytes().len()))?;
                Ok(a.bytes() == b.bytes())
            }
            (Value::Cell(a), Value::Cell(b)) => self.same_cell(*a, *b),
            (Value::List(_), Value::List(_)) | (Value::Table(_), Value::Table(_)) => {
                self.equal_collections(a, b)
            }
            (Value::Walker(first), Value::Walker(second)) => {
                self.context.check_walker(first, self.at)?;
                self.context.check_walker(second, self.at)?;
                Ok(a.is(b))
            }
            _ => Ok(a.is(b)),
        }
    }

    pub fn same_cell(&mut self, a: Cell, b: Cell) -> Fallible<bool> {
        for cell in [a, b].into_iter().filter(|cell| cell.is_nowhere()) {
            self.context.compare_nowhere(cell, self.at)?;
        }
        Ok(self.context.cell_id(a, self.at)? == self.context.cell_id(b, self.at)?)
    }

    fn equal_collections(&mut self, a: &Value, b: &Value) -> Fallible<bool> {
        if let Some(is_equal) = a.plainly_equals(b, self.context.epoch()) {
            return Ok(is_equal);
        }
        let mut pending = Vec::new();
        if !self.equal_at_top(a, b, &mut pending)? {
            return Ok(false);
        }
        while let Some((a, b)) = pending.pop() {
            // Lists that share their parts can hold far more pairs than memory could.
            self.spend(4)?;
            if !self.equal_at_top(&a, &b, &mut pending)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Compares the items of two lists or tables, and leaves those that have items themselves
    /// `pending`.
    fn equal_at_top(
        &mut self,
        a: &Value,
        b: &Value,
        pending: &mut Vec<(Value, Value)>,
    ) -> Fallible<bool> {
        match (a, b) {
            // The cells of a tuple may be stale.
            _ if a.is(b) && !matches!(a, Value::List(List::Tuple(_))) => Ok(true),
            (Value::List(a), Value::List(b)) if a.len() == b.len() => {
                for index in 0..a.len() {
                    if !self.equal_or_pending(&a.borrow_at(index), &b.borrow_at(index), pending)? {
                        return Ok(false);
                    }
                }
                Ok(true)
            }
            (Value::Table(a), Value::Table(b)) if a.len() == b.len() => {
                // Keys may be tables in their turn.
                stacker::maybe_grow(64 << 10, 1 << 20, || self.equal_entries(a, b, pending))
            }
            _ => Ok(false),
        }
    }

    fn equal_entries(
        &mut self,
        a: &Table,
        b: &Table,
        pending: &mut Vec<(Value, Value)>,
    ) -> Fallible<bool> {
        for (key, value) in a.entries() {
            let Some(other) = b.get(key, self)? else {
                return Ok(false);
            };
            if !self.equal_or_pending(value, other, pending)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    #[inline]
    fn equal_or_pending(
        &mut self,
        a: &Value,
        b: &Value,
        pending: &mut Vec<(Value, Value)>,
    ) -> Fallible<bool> {
        self.spend(1)?;
        if matches!(a, Value::List(_) | Value::Table(_)) {
            pending.push((a.clone(), b.clone()));
            return Ok(true);
        }
        self.equal(a, b)
    }

    #[inline]
    pub fn order(&mut self, a: &Value, b: &Value) -> Fallible<Ordering> {
        match (a, b) {
            (Value::Number(a), Value::Number(b)) => Ok(a.cmp(b)),
            (Value::Text(a), Value::Text(b)) => {
                self.scan(a.bytes().len().min(b.bytes().len()))?;
                Ok(a.bytes().cmp(b.bytes()))
            }
            (Value::List(a), Value::List(b)) => self.order_lists(a, b),
            (Value::Cell(_), Value::Cell(_)) | (Value::Walker(_), Value::Walker(_)) => {
                let (a, b) = (self.whereabouts(a)?, self.whereabouts(b)?);
                Ok(self.context.order_cells(a, b))
            }
            _ => Err(problem::cannot_order(
                self.at,
                self.describe(a),
                self.describe(b),
            )),
        }
    }

    fn whereabouts(&mut self, value: &Value) -> Fallible<CellId> {
        let cell = match value {
            Value::Walker(walker) => Some(self.context.look_at_walker(walker, self.at)?.0),
            Value::Cell(cell) => self.context.cell_id(*cell, self.at)?,
            _ => None,
        };
        cell.ok_or_else(|| problem::nowhere(self.at, "put in order"))
    }

    fn order_lists(&mut self, a: &List, b: &List) -> Fallible<Ordering> {
        // Mostly the first items that differ are numbers.
        for index in 0..a.len().min(b.len()).min(Tuple::MOST as u64) {
            match (&*a.borrow_at(index), &*b.borrow_at(index)) {
                (Value::Number(a), Value::Number(b)) if a == b => {}
                (Value::Number(a), Value::Number(b)) => return self.spend(1).map(|()| a.cmp(b)),
                _ => break,
            }
        }
        let mut outer = Vec::new();
        let (mut a, mut b, mut next) = (a.clone(), b.clone(), 0);
        loop {
            let order = if next == a.len().min(b.len()) || a.is(&b) {
                let order = a.len().cmp(&b.len());
                let Some(resumed) = outer.pop() else {
                    return Ok(order);
                };
                (a, b, next) = resumed;
                order
            } else {
                self.spend(1)?;
                next += 1;
                match (a.at(next - 1), b.at(next - 1)) {
                    (Value::List(first), Value::List(second)) => {
                        outer.push((a, b, next));
                        (a, b, next) = (first, second, 0);
                        Ordering::Equal
                    }
                    // Equal items need no order.
                    (first, second) if self.equal(&first, &second)? => Ordering::Equal,
                    (first, second) => self.order(&first, &second)?,
                }
            };
            if order.is_ne() {
                return Ok(order);
            }
        }
    }

    /// Equal values have equal hashes.
    #[inline]
    pub(super) fn hash(&mut self, value: &Value) -> Fallible<u64> {
        self.hash_to_depth(value, HASHED_DEPTH)
    }

    #[inline]
    fn hash_to_depth(&mut self, value: &Value, depth: usize) -> Fallible<u64> {
        Ok(match *value {
            Value::Number(number) => hash_of_word(number),
            Value::Truth(truth) => hash_of_word(truth.into()),
            Value::Cell(cell) if self.context.cell_id(cell, self.at)?.is_some() => {
                hash_of_word(cell.0)
            }
            Value::Unset | Value::Cell(_) => 0,
            Value::Walker(ref walker) => hash_of_word(*walker.slot as i64),
            Value::Text(ref text) => {
                self.scan(text.bytes().len())?;
                hash_of_text(text.bytes())
            }
            Value::List(ref list) => self.hash_list(list, depth)?,
            Value::Table(ref table) => self.hash_table(table, depth)?,
        })
    }

    fn hash_list(&mut self, list: &List, depth: usize) -> Fallible<u64> {
        let mut hasher = ListHasher::new(list.len());
        if depth > 0 {
            self.spend(list.len())?;
            for index in 0..list.len() {
                hasher.add(self.hash_to_depth(&list.borrow_at(index), depth - 1)?);
            }
        }
        Ok(list.as_tuple().map_or(hasher.finish(), hash_of_tuple))
    }

    fn hash_table(&mut self, table: &Table, depth: usize) -> Fallible<u64> {
        // A sum, because the order of the entries does not count.
        let mut sum = table.len() as u64;
        if depth > 0 {
            self.spend(sum)?;
            for (key, value) in table.entries() {
                let key = self.hash_to_depth(key, depth - 1)?;
                let value = self.hash_to_depth(value, depth - 1)?;
                sum = sum.wrapping_add((key | 1).wrapping_mul(!value) ^ key);
            }
        }
        let mut hasher = FxHasher::default();
        hasher.write_u64(sum);
        Ok(hasher.finish())
    }
}
