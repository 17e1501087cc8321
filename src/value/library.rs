//! The built-in functions on lists, tables and numbers. Their arguments are of the kinds that they
//! take.

use super::indexing::{self, item, length, part};
use super::operators::{position, set_of, text_position};
use super::{Kinds, List, Site, Table, Text, Value, problem, sorting};
use crate::report::diagnostic::Fallible;
use std::borrow::Borrow;
use std::cmp::Ordering;
use std::ops::Bound;

pub(crate) type PureFunction = fn(&mut Site, &[Value]) -> Fallible<Value>;

/// A text stays one, and a table gives its keys.
fn indexable(site: &mut Site, sequence: &Value) -> Fallible<Value> {
    if let Value::Table(_) = sequence {
        site.items(sequence).map(Value::List)
    } else {
        Ok(sequence.clone())
    }
}

/// `items` as a text if `like` is one, and else as a list.
fn gather(like: &Value, items: impl Iterator<Item = Value>) -> Value {
    let Value::Text(_) = like else {
        return Value::list(items);
    };
    Value::Text(Text::filled(|text| {
        items.for_each(|item| text.push_str(item.to_text().as_str()))
    }))
}

pub(crate) fn len(site: &mut Site, arguments: &[Value]) -> Fallible<Value> {
    let length = length(site, &arguments[0])?;
    i64::try_from(length)
        .map(Value::Number)
        .map_err(|_| problem::overflow(site.at, length))
}

pub(crate) fn table(_: &mut Site, arguments: &[Value]) -> Fallible<Value> {
    Ok(Value::Table(Table::new(arguments.first().cloned())))
}

/// What a table holds under the key `from..to`. A list or a text has no such key, and gives that
/// slice.
pub(crate) fn at_range(site: &mut Site, arguments: &[Value]) -> Fallible<Value> {
    let (from, to) = (arguments[1].number(), arguments[2].number());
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

pub(crate) fn chunks(site: &mut Site, arguments: &[Value]) -> Fallible<Value> {
    let size = arguments[1].number();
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
    Ok(Value::list((0..count).map(|nth| {
        part(
            &whole,
            nth * size,
            length.min((nth * size).saturating_add(size)),
        )
    })))
}

pub(crate) fn reverse(site: &mut Site, arguments: &[Value]) -> Fallible<Value> {
    if let Value::Text(text) = &arguments[0] {
        site.reserve(text.bytes().len())?;
        return Ok(Value::Text(Text::filled(|backwards| {
            backwards.extend(text.as_str().chars().rev())
        })));
    }
    let items = site.items(&arguments[0])?;
    site.reserve(items.bytes())?;
    Ok(Value::list(items.iter().rev()))
}

pub(crate) fn first(site: &mut Site, arguments: &[Value]) -> Fallible<Value> {
    let first = match &arguments[0] {
        Value::Table(table) => table.entries().next().map(|(key, _)| key.clone()),
        whole => (length(site, whole)? > 0).then(|| item(whole, 0)),
    };
    let first = first.or_else(|| arguments.get(1).cloned());
    first.ok_or_else(|| problem::no_first_item(site.at, site.glimpse(&arguments[0])))
}

pub(crate) fn last(site: &mut Site, arguments: &[Value]) -> Fallible<Value> {
    let last = match &arguments[0] {
        Value::Table(table) => table.entries().next_back().map(|(key, _)| key.clone()),
        whole => length(site, whole)?
            .checked_sub(1)
            .map(|index| item(whole, index)),
    };
    last.ok_or_else(|| problem::no_last_item(site.at, site.glimpse(&arguments[0])))
}

pub(crate) fn index(site: &mut Site, arguments: &[Value]) -> Fallible<Value> {
    let found = match &arguments[0] {
        Value::Text(text) => text_position(site, text, &arguments[1])?
            .map(|byte| text.as_str()[..byte].chars().count() as u64),
        whole => {
            let items = site.items(whole)?;
            position(site, &items, &arguments[1])?
        }
    };
    let Some(index) = found else {
        return Ok(Value::Number(-1));
    };
    i64::try_from(index)
        .map(Value::Number)
        .map_err(|_| problem::overflow(site.at, index))
}

pub(crate) fn unique(site: &mut Site, arguments: &[Value]) -> Fallible<Value> {
    let items = site.items(&arguments[0])?;
    let set = set_of(site, &items)?;
    Ok(gather(
        &arguments[0],
        set.entries().map(|(key, _)| key.clone()),
    ))
}

pub(crate) fn sort(site: &mut Site, arguments: &[Value]) -> Fallible<Value> {
    match &arguments[0] {
        Value::Text(text) => sorting::characters(site, text).map(Value::Text),
        other => {
            let list = site.items(other)?;
            sorting::items(site, &list).map(Value::List)
        }
    }
}

/// Shows `goes_on` the items of a list as words, until it says no. They must be of this `kind`.
/// Gives how many it said yes to.
fn each_word(
    site: &mut Site,
    list: &Value,
    kind: Kinds,
    mut goes_on: impl FnMut(i64) -> bool,
) -> Fallible<u64> {
    let mut passed = 0;
    for item in site.items(list)?.iter() {
        if item.kind() != kind {
            let problem = site.mismatch(&item, kind);
            return Err(site.also_in_input(problem, &item, "it comes from here"));
        }
        if !goes_on(item.into_number()) {
            break;
        }
        passed += 1;
    }
    Ok(passed)
}

pub(crate) fn sum(site: &mut Site, arguments: &[Value]) -> Fallible<Value> {
    let terms = length(site, &arguments[0])?;
    site.spend(terms / 8)?;
    let mut total = Ok(0_i64);
    each_word(site, &arguments[0], Kinds::NUMBER, |number| {
        total = total.and_then(|total| total.checked_add(number).ok_or((total, number)));
        total.is_ok()
    })?;
    total
        .map(Value::Number)
        .map_err(|(total, number)| problem::overflow(site.at, format_args!("{total} + {number}")))
}

pub(crate) fn count(site: &mut Site, arguments: &[Value]) -> Fallible<Value> {
    let conditions = length(site, &arguments[0])?;
    site.spend(conditions / 8)?;
    let mut count = 0;
    each_word(site, &arguments[0], Kinds::TRUTH, |holds| {
        count += holds;
        true
    })?;
    Ok(Value::Number(count))
}

/// Whether one of some conditions is `decisive`.
fn is_decided(site: &mut Site, conditions: &Value, decisive: bool) -> Fallible<bool> {
    let passed = each_word(site, conditions, Kinds::TRUTH, |it| (it != 0) != decisive)?;
    site.spend(passed / 8)?;
    Ok(passed < length(site, conditions)?)
}

pub(crate) fn any(site: &mut Site, arguments: &[Value]) -> Fallible<Value> {
    is_decided(site, &arguments[0], true).map(Value::from)
}

pub(crate) fn all(site: &mut Site, arguments: &[Value]) -> Fallible<Value> {
    Ok(Value::from(!is_decided(site, &arguments[0], false)?))
}

pub(crate) fn abs(site: &mut Site, arguments: &[Value]) -> Fallible<Value> {
    let number = arguments[0].number();
    number
        .checked_abs()
        .map(Value::Number)
        .ok_or_else(|| problem::overflow(site.at, format_args!("abs({number})")))
}

pub(crate) fn sign(_: &mut Site, arguments: &[Value]) -> Fallible<Value> {
    Ok(Value::Number(arguments[0].number().signum()))
}

pub(crate) fn min(site: &mut Site, arguments: &[Value]) -> Fallible<Value> {
    extreme(site, arguments, Ordering::Less)
}

pub(crate) fn max(site: &mut Site, arguments: &[Value]) -> Fallible<Value> {
    extreme(site, arguments, Ordering::Greater)
}

/// Of several arguments, or of one list.
fn extreme(site: &mut Site, arguments: &[Value], wanted: Ordering) -> Fallible<Value> {
    let [list] = arguments else {
        return first_best(site, arguments, wanted);
    };
    match site.items(list)? {
        range @ List::Range { len: len @ 1.., .. } => {
            first_best(site, [range.at(0), range.at(len - 1)], wanted)
        }
        items => {
            site.scan(items.bytes())?;
            match items.written_out() {
                Some(items) => first_best(site, items, wanted),
                None => first_best(site, items.iter(), wanted),
            }
        }
    }
}

fn first_best(
    site: &mut Site,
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
