//! The built-in `sort`, which is stable.

use super::{List, OpContext, Str, Tuple, Value};
use crate::report::diagnostic::Fallible;
use std::cmp::Ordering;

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
