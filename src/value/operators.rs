//! Arithmetic, joining, membership and indexing. An operator works in place on its left side.

use super::{Kinds, List, Site, Table, Text, Value, problem};
use crate::report::diagnostic::{Fallible, Problem, closest, count};
use std::ops::Bound;

pub(crate) type Operator = fn(&mut Site, &mut Value, Value) -> Fallible;

/// Fewer cells are quicker looked through than indexed.
const MANY_CELLS: u32 = 32;

/// Rounded down, where Rust rounds towards zero.
#[inline]
pub(crate) fn quotient(a: i64, b: i64) -> Option<i64> {
    let quotient = a.checked_div(b)?;
    Some(quotient - i64::from(a % b != 0 && (a < 0) != (b < 0)))
}

/// With the sign of the divisor.
#[inline]
pub(crate) fn modulo(a: i64, b: i64) -> Option<i64> {
    if a >= 0 && b > 0 {
        return Some((a as u64 % b as u64) as i64);
    }
    let rest = if b == -1 { 0 } else { a.checked_rem(b)? };
    Some(if rest != 0 && (rest < 0) != (b < 0) {
        rest + b
    } else {
        rest
    })
}

#[inline]
fn calculate(
    site: &mut Site,
    a: &mut Value,
    symbol: char,
    b: &Value,
    rule: fn(i64, i64) -> Option<i64>,
) -> Fallible {
    match (&mut *a, b) {
        (Value::Number(a), &Value::Number(b)) => {
            *a = rule(*a, b).ok_or_else(|| match format!("{a} {symbol} {b}") {
                sum if b == 0 => problem::divide_by_zero(site.at, sum),
                sum => problem::overflow(site.at, sum),
            })?;
            Ok(())
        }
        (Value::Number(_), other) => Err(site.mismatch(other, Kinds::NUMBER)),
        (other, _) => Err(site.mismatch(other, Kinds::NUMBER)),
    }
}

pub(crate) fn add(site: &mut Site, a: &mut Value, b: Value) -> Fallible {
    match (&mut *a, b) {
        (Value::Number(_), b @ Value::Number(_)) => calculate(site, a, '+', &b, i64::checked_add),
        (Value::Text(text), Value::Text(more)) => text.join(more, site),
        (Value::List(list), Value::List(more)) => list.join(more, site),
        (Value::List(list), Value::Table(table)) => list.join(table.keys(site)?, site),
        (_, b) => Err(problem::cannot_join(
            site.at,
            &site.describe(a),
            &site.describe(&b),
            a.kind() | b.kind(),
        )),
    }
}

/// `a + [item]`.
#[inline]
pub(crate) fn append(site: &mut Site, a: &mut Value, item: Value) -> Fallible {
    match a {
        Value::List(list) => list.push(item, site),
        _ => add(site, a, Value::list([item])),
    }
}

pub(crate) fn subtract(site: &mut Site, a: &mut Value, b: Value) -> Fallible {
    match (&mut *a, &b) {
        (Value::Table(table), Value::List(_) | Value::Table(_)) => {
            let keys = site.items(&b)?;
            site.spend(keys.len())?;
            keys.iter().try_for_each(|key| table.remove(&key, site))
        }
        (Value::List(list), Value::List(_) | Value::Table(_)) => {
            site.reserve(list.bytes())?;
            site.spend(list.len() / 8)?;
            let unwanted = match &b {
                Value::List(items @ List::Slice { len: 4.., .. })
                | Value::List(items @ List::Cells { .. }) => &Value::Table(set_of(site, items)?),
                few => few,
            };
            let mut kept = Vec::new();
            for item in list.iter() {
                if !contains(site, unwanted, &item)? {
                    kept.push(item);
                }
            }
            *list = kept.into();
            Ok(())
        }
        (Value::List(_) | Value::Table(_), other) => Err(site.mismatch(other, Kinds::LIST)),
        _ => calculate(site, a, '-', &b, i64::checked_sub),
    }
}

/// A table with `items` as its keys.
pub(super) fn set_of(site: &mut Site, items: &List) -> Fallible<Table> {
    site.reserve(items.bytes())?;
    let mut set = Table::new(None);
    for item in items.iter() {
        site.spend(1)?;
        set.entry(&item, site)?;
    }
    Ok(set)
}

/// Nothing if it is negative. One that a `usize` of 32 bits cannot hold becomes the largest, which
/// is past any limit too.
pub(crate) fn size(number: impl TryInto<u64>) -> Option<usize> {
    Some(number.try_into().ok()?.try_into().unwrap_or(usize::MAX))
}

pub(crate) fn multiply(site: &mut Site, a: &mut Value, b: Value) -> Fallible {
    if !matches!(a, Value::Text(_) | Value::List(_)) {
        return calculate(site, a, '*', &b, i64::checked_mul);
    }
    let Value::Number(times) = b else {
        return Err(site.mismatch(&b, Kinds::NUMBER));
    };
    let times = size(times).ok_or_else(|| problem::negative_repeat(site.at, times))?;
    match a {
        Value::Text(text) => {
            site.reserve(text.bytes().len().saturating_mul(times))?;
            *text = Text::new(text.as_str().repeat(times));
        }
        Value::List(list) => {
            site.reserve(list.bytes().saturating_mul(times))?;
            let length = list.len() * times as u64;
            let items = list.iter().cycle().take(length as usize);
            *list = List::filled(length as usize, |values| values.extend(items));
        }
        _ => {}
    }
    Ok(())
}

pub(crate) fn divide(site: &mut Site, a: &mut Value, b: Value) -> Fallible {
    calculate(site, a, '/', &b, quotient)
}

pub(crate) fn remainder(site: &mut Site, a: &mut Value, b: Value) -> Fallible {
    calculate(site, a, '%', &b, modulo)
}

pub(crate) fn negate(site: &Site, number: i64) -> Fallible<i64> {
    number
        .checked_neg()
        .ok_or_else(|| problem::overflow(site.at, format_args!("-({number})")))
}

/// Where `item` first is in `list`.
pub(super) fn position(site: &mut Site, list: &List, item: &Value) -> Fallible<Option<u64>> {
    if let List::Range { first, len } = *list {
        let &Value::Number(number) = item else {
            return Ok(None);
        };
        return Ok(Some(number.abs_diff(first)).filter(|&index| number >= first && index < len));
    }
    if let List::Cells {
        len: MANY_CELLS.., ..
    } = list
    {
        return position_of_cell(site, list, item);
    }
    for index in 0..list.len() {
        if index % 8 == 7 {
            site.spend(1)?;
        }
        if site.equal(&list.borrow_at(index), item)? {
            return Ok(Some(index));
        }
    }
    Ok(None)
}

/// As [`position`], in a list of cells, which has an index.
fn position_of_cell(site: &mut Site, cells: &List, item: &Value) -> Fallible<Option<u64>> {
    // What is stale or nowhere has its say in the first comparison.
    if site.equal(&cells.at(0), item)? {
        return Ok(Some(0));
    }
    let Value::Cell(cell) = item else {
        return Ok(None);
    };
    let (place, looked_at) = cells.place_of_cell(*cell).unwrap_or_default();
    site.spend(looked_at as u64 / 8)?;
    Ok(place)
}

/// The byte where `part` first is in `text`. The empty text is in none.
pub(super) fn text_position(site: &mut Site, text: &Text, part: &Value) -> Fallible<Option<usize>> {
    let Value::Text(part) = part else {
        return Err(site.mismatch(part, Kinds::TEXT));
    };
    let found = match *part.bytes() {
        [] => None,
        [byte] => text.bytes().iter().position(|&other| other == byte),
        _ => text.as_str().find(part.as_str()),
    };
    site.scan(found.unwrap_or(text.bytes().len()) + part.bytes().len())?;
    Ok(found)
}

pub(crate) fn contains(site: &mut Site, whole: &Value, item: &Value) -> Fallible<bool> {
    match whole {
        Value::Text(text) => Ok(text_position(site, text, item)?.is_some()),
        Value::List(list) => Ok(position(site, list, item)?.is_some()),
        Value::Table(table) => Ok(table.get(item, site)?.is_some()),
        other => Err(site.mismatch(other, Kinds::SEQUENCE)),
    }
}

#[inline]
pub(crate) fn length(site: &mut Site, of: &Value) -> Fallible<u64> {
    of.len().ok_or_else(|| site.mismatch(of, Kinds::SEQUENCE))
}

/// `of` must be a text or a list with such an item.
#[inline(always)]
pub(crate) fn item(of: &Value, index: u64) -> Value {
    match of {
        Value::List(list) => list.at(index),
        Value::Text(text) if let Some(letter) = text.ascii_item(index) => Value::Text(letter),
        _ => part(of, index, index + 1),
    }
}

/// `of` must be a text or a list with such items.
#[inline(always)]
pub(super) fn part(of: &Value, from: u64, to: u64) -> Value {
    match of {
        Value::Text(text) => Value::Text(text.slice(from as usize..to as usize)),
        Value::List(list) => Value::List(list.slice(from..to)),
        _ => Value::Unset,
    }
}

/// `index` as a place in a text or a list.
#[inline(always)]
fn place(site: &mut Site, of: &Value, index: &Value) -> Fallible<u64> {
    let length = length(site, of)?;
    match *index {
        Value::Number(index @ 0..) if (index as u64) < length => Ok(index as u64),
        _ => Err(no_place(site, of, index, length)),
    }
}

#[cold]
fn no_place(site: &mut Site, of: &Value, index: &Value, length: u64) -> Problem {
    let &Value::Number(index) = index else {
        return site.mismatch(index, Kinds::NUMBER);
    };
    let help = match (index, length) {
        (_, 0) => "it is empty, so check its `len` first".to_owned(),
        (..0, _) => {
            "indexes start at 0; the last item is `last(xs)`, or `xs[len(xs) - 1]`".to_owned()
        }
        _ => format!("the indexes run from 0 to {}", length - 1),
    };
    out_of_range(site, of, &index.to_string(), length, &help)
}

#[cold]
fn out_of_range(site: &mut Site, of: &Value, index: &str, length: u64, help: &str) -> Problem {
    let problem = problem::out_of_range(site.at, index, site.glimpse(of), length, help);
    site.also_in_input(problem, of, "it ends with this")
}

#[cold]
fn missing_key(site: &mut Site, table: &Table, key: &Value) -> Problem {
    let texts = table.entries().take(10_000).filter_map(|(key, _)| {
        if let Value::Text(text) = key {
            Some(text.as_str())
        } else {
            None
        }
    });
    let meant = closest(key.to_text().as_str(), texts);
    let problem = problem::missing_key(
        site.at,
        site.glimpse(key),
        site.glimpse(&Value::Table(table.clone())),
    )
    .suggest(key.origin(), meant);
    match key.origin() {
        Some(span) if site.context.is_input(span) => problem.caused_by(Some(span)),
        _ => site.also_in_input(problem, key, "the key comes from here"),
    }
}

#[inline(always)]
pub(crate) fn index(site: &mut Site, of: &Value, index: &Value) -> Fallible<Value> {
    match of {
        Value::Table(table) => match table.get(index, site)?.or(table.default()) {
            Some(value) => Ok(value.clone()),
            None => Err(missing_key(site, table, index)),
        },
        _ => Ok(item(of, place(site, of, index)?)),
    }
}

/// The item of a list or a table, to be changed. Unless it `is_replaced`, it must have a value.
#[inline(always)]
pub(crate) fn index_mut<'v>(
    site: &mut Site,
    of: &'v mut Value,
    index: &Value,
    is_replaced: bool,
) -> Fallible<&'v mut Value> {
    let nth = if let Value::List(_) = of {
        place(site, of, index)?
    } else {
        0
    };
    match of {
        Value::Table(table) => {
            let niche = table.niche(index, site)?;
            if !niche.is_taken() && !is_replaced && table.default().is_none() {
                return Err(missing_key(site, table, index));
            }
            Ok(table.entry_at(niche, index, site)?.1)
        }
        Value::List(list) => {
            list.unshare(0, site)?;
            list.get_mut(nth)
                .ok_or_else(|| problem::unchangeable_text(site.at))
        }
        Value::Text(_) => Err(problem::unchangeable_text(site.at)),
        other => Err(site.mismatch(other, Kinds::LIST)),
    }
}

/// How many numbers there are from `from` on, unless that is more than 64 bits can count.
#[inline]
pub(crate) fn range_length(from: i64, to: Bound<i64>) -> Option<u64> {
    match to {
        Bound::Excluded(to) if from < to => Some(to.abs_diff(from)),
        Bound::Included(to) if from <= to => to.abs_diff(from).checked_add(1),
        _ => Some(0),
    }
}

fn written_range(from: i64, to: Bound<i64>) -> String {
    match to {
        Bound::Excluded(to) => format!("{from}..{to}"),
        Bound::Included(to) => format!("{from}..={to}"),
        Bound::Unbounded => format!("{from}.."),
    }
}

pub(crate) fn range(site: &Site, first: i64, to: Bound<i64>) -> Fallible<List> {
    let Some(len) = range_length(first, to) else {
        let length = format_args!("the length of {}", written_range(first, to));
        return Err(problem::overflow(site.at, length));
    };
    Ok(List::Range { first, len })
}

#[inline(always)]
pub(crate) fn slice(site: &mut Site, of: &Value, from: i64, to: Bound<i64>) -> Fallible<Value> {
    let length = length(site, of)?;
    let end = match to {
        Bound::Excluded(to) => u64::try_from(to),
        Bound::Included(to) => u64::try_from(i128::from(to) + 1),
        Bound::Unbounded => Ok(length),
    };
    if let (Ok(start), Ok(end)) = (u64::try_from(from), end)
        && start <= end
        && end <= length
    {
        return Ok(match of {
            Value::Table(table) => Value::List(table.keys(site)?.slice(start..end)),
            _ => part(of, start, end),
        });
    }
    Err(no_slice(site, of, from, to, length))
}

#[cold]
fn no_slice(site: &mut Site, of: &Value, from: i64, to: Bound<i64>, length: u64) -> Problem {
    let keys = match of {
        Value::Table(table) => table.keys(site).ok().map(Value::List),
        _ => None,
    };
    let of = keys.as_ref().unwrap_or(of);
    let help = match to {
        Bound::Included(_) => format!("a slice `a..=b` needs 0 <= a <= b + 1 <= {length}"),
        _ => format!("a slice `a..b` needs 0 <= a <= b <= {length}"),
    };
    out_of_range(site, of, &written_range(from, to), length, &help)
}

/// Fails unless `whole` has so many items.
#[inline]
pub(crate) fn check_parts(site: &mut Site, whole: &Value, parts: usize) -> Fallible {
    match length(site, whole)? {
        length if length == parts as u64 => Ok(()),
        length => Err(wrong_length(site, whole, parts, length)),
    }
}

#[cold]
fn wrong_length(site: &mut Site, whole: &Value, parts: usize, length: u64) -> Problem {
    let problem = problem::wrong_length(site.at, count(parts, "item"), length, site.glimpse(whole));
    match whole.origin() {
        Some(span) if site.context.is_input(span) => problem.caused_by(Some(span)),
        _ => site.also_in_input(problem, whole, "it comes from here"),
    }
}
