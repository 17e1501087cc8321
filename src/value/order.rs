//! The ordering of values, for `<`, `min`, `max` and the stable `sort`. Lists are compared
//! iteratively, because they can be nested deeply enough to overflow the stack.

use super::{List, OpContext, Str, Tuple, Value, problem};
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

pub(super) fn characters(context: &mut OpContext, text: &Str) -> Fallible<Str> {
    context.reserve(text.bytes().len() * (1 + size_of::<char>()))?;
    context.charge(text.len() as u64)?;
    if !text.as_str().is_ascii() {
        let mut characters: Vec<char> = text.as_str().chars().collect();
        characters.sort_unstable();
        return Ok(Str::build(|sorted| sorted.extend(characters)));
    }
    // Counting sort. A bit mask records which characters occur, so that a short string skips the
    // rest.
    let (mut letters, mut counts) = (0_u128, [0_u32; 128]);
    for &letter in text.bytes() {
        letters |= 1 << (letter % 128);
        counts[usize::from(letter % 128)] += 1;
    }
    let mut sorted = String::with_capacity(text.bytes().len());
    for (first, mut bits) in [0, 64]
        .into_iter()
        .zip([letters as u64, (letters >> 64) as u64])
    {
        while bits != 0 {
            let letter = (first + bits.trailing_zeros() as u8) % 128;
            (0..counts[usize::from(letter)]).for_each(|_| sorted.push(letter.into()));
            bits &= bits - 1;
        }
    }
    Ok(Str::new(sorted))
}

pub(super) fn items(context: &mut OpContext, list: &List) -> Fallible<List> {
    context.reserve(list.bytes().saturating_mul(2))?;
    context.charge(list.len())?;
    if let Some(mut numbers) = keys(list, Value::as_int) {
        numbers.sort_unstable();
        return Ok(numbers.into_iter().map(Value::Int).collect());
    }
    if let Some(mut tuples) = keys(list, tuple_sort_key) {
        tuples.sort_unstable_by_key(|&(rank, _)| rank);
        return Ok(tuples
            .into_iter()
            .map(|(_, tuple)| Value::List(List::Tuple(tuple)))
            .collect());
    }
    let mut items: Vec<Value> = list.iter().collect();
    merge_sort(context, &mut items, &mut Vec::new())?;
    Ok(items.into_iter().collect())
}

/// The sort key of every item, or `None` if an item has none.
fn keys<K>(list: &List, key: fn(&Value) -> Option<K>) -> Option<Vec<K>> {
    (0..list.len())
        .map(|index| key(&list.borrow_at(index)))
        .collect()
}

/// Packs a tuple of up to three integers into one number with the same ordering.
fn tuple_sort_key(value: &Value) -> Option<(u128, Tuple)> {
    let Value::List(List::Tuple(tuple)) = *value else {
        return None;
    };
    // Each item takes 33 bits, and 0 stands for a missing item.
    let digit = |place| (place < tuple.len()).then(|| (tuple.scalar(place) + (1 << 32)) as u128);
    let rank = (0..3).fold(0, |rank, place| rank << 33 | digit(place).unwrap_or(0));
    (tuple.len() <= 3 && !tuple.has_cells()).then_some((rank, tuple))
}

/// A merge sort whose comparison can fail, which the standard library's sort does not allow.
fn merge_sort(context: &mut OpContext, items: &mut [Value], scratch: &mut Vec<Value>) -> Fallible {
    if items.len() < 2 {
        return Ok(());
    }
    let middle = items.len() / 2;
    merge_sort(context, &mut items[..middle], scratch)?;
    merge_sort(context, &mut items[middle..], scratch)?;
    scratch.extend(items[..middle].iter_mut().map(std::mem::take));
    let (mut place, mut later) = (0, middle);
    for item in scratch.drain(..) {
        while later < items.len() && context.order(&item, &items[later])? == Ordering::Greater {
            items.swap(place, later);
            (place, later) = (place + 1, later + 1);
        }
        items[place].assign(item);
        place += 1;
    }
    Ok(())
}
