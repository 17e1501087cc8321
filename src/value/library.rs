//! The built-in functions on lists, tables and integers. The caller has already checked the types
//! of their arguments.

use super::indexing::{self, item, length, sub_sequence};
use super::operators::{position, set_of, substring_position};
use super::{List, OpContext, Str, Table, TypeSet, Value, problem, sorting};
use crate::report::diagnostic::Fallible;
use std::borrow::Borrow;
use std::cmp::Ordering;
use std::ops::Bound;

pub(crate) type PureFunction = fn(&mut OpContext, &[Value]) -> Fallible<Value>;

/// Converts a table to the list of its keys, and leaves a string or a list as it is.
fn indexable(site: &mut OpContext, sequence: &Value) -> Fallible<Value> {
    if let Value::Table(_) = sequence {
        site.items(sequence).map(Value::List)
    } else {
        Ok(sequence.clone())
    }
}

/// Collects `items` into a string if `like` is a string, and otherwise into a list.
fn collect_like(like: &Value, items: impl Iterator<Item = Value>) -> Value {
    let Value::Str(_) = like else {
        return Value::list(items);
    };
    Value::Str(Str::build(|text| {
        items.for_each(|item| text.push_str(item.to_str().as_str()))
    }))
}

pub(crate) fn len(site: &mut OpContext, arguments: &[Value]) -> Fallible<Value> {
    let length = length(site, &arguments[0])?;
    i64::try_from(length)
        .map(Value::Int)
        .map_err(|_| problem::overflow(site.at, length))
}

pub(crate) fn table(_: &mut OpContext, arguments: &[Value]) -> Fallible<Value> {
    Ok(Value::Table(Table::new(arguments.first().cloned())))
}

/// Evaluates `x[from..to]` when `x` may be a table that has the range as a key. A list or a string
/// is sliced.
pub(crate) fn at_range(site: &mut OpContext, arguments: &[Value]) -> Fallible<Value> {
    let (from, to) = (arguments[1].int(), arguments[2].int());
    let to = match arguments[3] {
        Value::True => Bound::Included(to),
        _ => Bound::Excluded(to),
    };
    match &arguments[0] {
        table @ Value::Table(_) => {
            let key = indexing::range(site, from, to)?;
            indexing::index(site, table, &Value::List(key))
        }
        whole => indexing::slice(site, whole, from, to),
    }
}

pub(crate) fn chunks(site: &mut OpContext, arguments: &[Value]) -> Fallible<Value> {
    let size = arguments[1].int();
    if size < 1 {
        return Err(problem::chunk_size(site.at, size));
    }
    let whole = indexable(site, &arguments[0])?;
    let (length, size) = (length(site, &whole)?, size as u64);
    let count = length.div_ceil(size);
    site.reserve(
        List::Range {
            first: 0,
            len: count,
        }
        .bytes(),
    )?;
    Ok(Value::list((0..count).map(|index| {
        sub_sequence(
            &whole,
            index * size,
            length.min((index * size).saturating_add(size)),
        )
    })))
}

pub(crate) fn reverse(site: &mut OpContext, arguments: &[Value]) -> Fallible<Value> {
    if let Value::Str(text) = &arguments[0] {
        site.reserve(text.bytes().len())?;
        return Ok(Value::Str(Str::build(|backwards| {
            backwards.extend(text.as_str().chars().rev())
        })));
    }
    let items = site.items(&arguments[0])?;
    site.reserve(items.bytes())?;
    Ok(Value::list(items.iter().rev()))
}

pub(crate) fn first(site: &mut OpContext, arguments: &[Value]) -> Fallible<Value> {
    let first = match &arguments[0] {
        Value::Table(table) => table.entries().next().map(|(key, _)| key.clone()),
        whole => (length(site, whole)? > 0).then(|| item(whole, 0)),
    };
    let first = first.or_else(|| arguments.get(1).cloned());
    first.ok_or_else(|| problem::no_first_item(site.at, site.preview(&arguments[0])))
}

pub(crate) fn last(site: &mut OpContext, arguments: &[Value]) -> Fallible<Value> {
    let last = match &arguments[0] {
        Value::Table(table) => table.entries().next_back().map(|(key, _)| key.clone()),
        whole => length(site, whole)?
            .checked_sub(1)
            .map(|index| item(whole, index)),
    };
    last.ok_or_else(|| problem::no_last_item(site.at, site.preview(&arguments[0])))
}

pub(crate) fn index(site: &mut OpContext, arguments: &[Value]) -> Fallible<Value> {
    let found = match &arguments[0] {
        Value::Str(text) => substring_position(site, text, &arguments[1])?
            .map(|byte| text.as_str()[..byte].chars().count() as u64),
        whole => {
            let items = site.items(whole)?;
            position(site, &items, &arguments[1])?
        }
    };
    let Some(index) = found else {
        return Ok(Value::Int(-1));
    };
    i64::try_from(index)
        .map(Value::Int)
        .map_err(|_| problem::overflow(site.at, index))
}

pub(crate) fn unique(site: &mut OpContext, arguments: &[Value]) -> Fallible<Value> {
    let items = site.items(&arguments[0])?;
    let set = set_of(site, &items)?;
    Ok(collect_like(
        &arguments[0],
        set.entries().map(|(key, _)| key.clone()),
    ))
}

pub(crate) fn sort(site: &mut OpContext, arguments: &[Value]) -> Fallible<Value> {
    match &arguments[0] {
        Value::Str(text) => sorting::characters(site, text).map(Value::Str),
        other => {
            let list = site.items(other)?;
            sorting::items(site, &list).map(Value::List)
        }
    }
}

/// Passes the items of a list to `continues` as unboxed scalars until it returns false, and returns
/// how many it accepted. An item of another type is an error.
fn visit_scalars(
    site: &mut OpContext,
    list: &Value,
    value_type: TypeSet,
    mut continues: impl FnMut(i64) -> bool,
) -> Fallible<u64> {
    let mut passed = 0;
    for item in site.items(list)?.iter() {
        if item.value_type() != value_type {
            let problem = site.mismatch(&item, value_type);
            return Err(site.label_input_origin(problem, &item, "it comes from here"));
        }
        if !continues(item.into_int()) {
            break;
        }
        passed += 1;
    }
    Ok(passed)
}

pub(crate) fn sum(site: &mut OpContext, arguments: &[Value]) -> Fallible<Value> {
    let terms = length(site, &arguments[0])?;
    site.charge(terms / 8)?;
    let mut total = Ok(0_i64);
    visit_scalars(site, &arguments[0], TypeSet::INT, |number| {
        total = total.and_then(|total| total.checked_add(number).ok_or((total, number)));
        total.is_ok()
    })?;
    total
        .map(Value::Int)
        .map_err(|(total, number)| problem::overflow(site.at, format_args!("{total} + {number}")))
}

pub(crate) fn count(site: &mut OpContext, arguments: &[Value]) -> Fallible<Value> {
    let conditions = length(site, &arguments[0])?;
    site.charge(conditions / 8)?;
    let mut count = 0;
    visit_scalars(site, &arguments[0], TypeSet::BOOL, |holds| {
        count += holds;
        true
    })?;
    Ok(Value::Int(count))
}

/// Whether a list of booleans contains `wanted`. Stops at the first match.
fn contains_boolean(site: &mut OpContext, conditions: &Value, wanted: bool) -> Fallible<bool> {
    let passed = visit_scalars(site, conditions, TypeSet::BOOL, |it| (it != 0) != wanted)?;
    site.charge(passed / 8)?;
    Ok(passed < length(site, conditions)?)
}

pub(crate) fn any(site: &mut OpContext, arguments: &[Value]) -> Fallible<Value> {
    contains_boolean(site, &arguments[0], true).map(Value::from)
}

pub(crate) fn all(site: &mut OpContext, arguments: &[Value]) -> Fallible<Value> {
    Ok(Value::from(!contains_boolean(site, &arguments[0], false)?))
}

pub(crate) fn abs(site: &mut OpContext, arguments: &[Value]) -> Fallible<Value> {
    let number = arguments[0].int();
    number
        .checked_abs()
        .map(Value::Int)
        .ok_or_else(|| problem::overflow(site.at, format_args!("abs({number})")))
}

pub(crate) fn sign(_: &mut OpContext, arguments: &[Value]) -> Fallible<Value> {
    Ok(Value::Int(arguments[0].int().signum()))
}

pub(crate) fn min(site: &mut OpContext, arguments: &[Value]) -> Fallible<Value> {
    extreme(site, arguments, Ordering::Less)
}

pub(crate) fn max(site: &mut OpContext, arguments: &[Value]) -> Fallible<Value> {
    extreme(site, arguments, Ordering::Greater)
}

/// The minimum or maximum of several arguments, or of one list.
fn extreme(site: &mut OpContext, arguments: &[Value], wanted: Ordering) -> Fallible<Value> {
    let [list] = arguments else {
        return first_best(site, arguments, wanted);
    };
    match site.items(list)? {
        range @ List::Range { len: len @ 1.., .. } => {
            first_best(site, [range.at(0), range.at(len - 1)], wanted)
        }
        items => {
            site.charge_scan(items.bytes())?;
            match items.as_slice() {
                Some(items) => first_best(site, items, wanted),
                None => first_best(site, items.iter(), wanted),
            }
        }
    }
}

fn first_best(
    site: &mut OpContext,
    items: impl IntoIterator<Item: Borrow<Value>>,
    wanted: Ordering,
) -> Fallible<Value> {
    let mut items = items.into_iter();
    let mut best = items
        .next()
        .ok_or_else(|| problem::nothing_to_compare(site.at))?;
    for item in items {
        if site.order(item.borrow(), best.borrow())? == wanted {
            best = item;
        }
    }
    Ok(best.borrow().clone())
}
