//! The ordering of values, for `<`, `sort`, `min` and `max`. Lists are compared iteratively,
//! because they can be nested deeply enough to overflow the stack.

use super::{List, OpContext, Tuple, Value, problem};
use crate::report::diagnostic::Fallible;
use crate::world::CellId;
use std::cmp::Ordering;

impl OpContext<'_> {
    #[inline(always)]
    pub fn order(&mut self, a: &Value, b: &Value) -> Fallible<Ordering> {
        match (a, b) {
            (Value::Int(a), Value::Int(b)) => Ok(a.cmp(b)),
            (Value::Str(a), Value::Str(b)) => {
                let (a, b) = (a.bytes(), b.bytes());
                self.charge_scan(a.len().min(b.len()))?;
                // Most strings differ in their first byte, which saves a call to `memcmp`.
                Ok(a.first().cmp(&b.first()).then_with(|| a.cmp(b)))
            }
            (Value::List(a), Value::List(b)) => self.order_lists(a, b),
            (Value::Cell(_), Value::Cell(_)) | (Value::Walker(_), Value::Walker(_)) => {
                let (a, b) = (self.cell_of(a)?, self.cell_of(b)?);
                Ok(self.env.order_cells(a, b))
            }
            _ => Err(problem::cannot_order(
                self.at,
                self.describe(a),
                self.describe(b),
            )),
        }
    }

    fn cell_of(&mut self, value: &Value) -> Fallible<CellId> {
        let cell = match value {
            Value::Walker(walker) => Some(self.env.walker_pose(walker, self.at)?.0),
            Value::Cell(cell) => self.env.cell_id(*cell, self.at)?,
            _ => None,
        };
        cell.ok_or_else(|| problem::nowhere(self.at, "compare"))
    }

    fn order_lists(&mut self, a: &List, b: &List) -> Fallible<Ordering> {
        // Fast path: the first items that differ are usually integers.
        for index in 0..a.len().min(b.len()).min(Tuple::MAX_LEN as u64) {
            match (&*a.borrow_at(index), &*b.borrow_at(index)) {
                (Value::Int(a), Value::Int(b)) if a == b => {}
                (Value::Int(a), Value::Int(b)) => return self.charge(1).map(|()| a.cmp(b)),
                _ => break,
            }
        }
        let mut outer = Vec::new();
        let (mut a, mut b, mut next) = (a.clone(), b.clone(), 0);
        loop {
            let order = if next == a.len().min(b.len()) || a.is_identical(&b) {
                let order = a.len().cmp(&b.len());
                let Some(resumed) = outer.pop() else {
                    return Ok(order);
                };
                (a, b, next) = resumed;
                order
            } else {
                self.charge(1)?;
                next += 1;
                match (a.at(next - 1), b.at(next - 1)) {
                    (Value::List(first), Value::List(second)) => {
                        outer.push((a, b, next));
                        (a, b, next) = (first, second, 0);
                        Ordering::Equal
                    }
                    // Equal items need not be of a type that has an order.
                    (first, second) if self.equal(&first, &second)? => Ordering::Equal,
                    (first, second) => self.order(&first, &second)?,
                }
            };
            if order.is_ne() {
                return Ok(order);
            }
        }
    }
}
