//! The built-in functions on lists, tables and integers. The caller has already checked the types
//! of their arguments.

use super::indexing::{self, item, length, sub_sequence};
use super::operators::{position, set_of, substring_position};
use super::{List, OpContext, Str, Table, TypeSet, Value, order, problem};
use crate::report::diagnostic::Fallible;
use std::borrow::Borrow;
use std::cmp::Ordering;
use std::ops::Bound;

pub(crate) type PureFunction = fn(&mut OpContext, &[Value]) -> Fallible<Value>;

/// Converts a table to the list of its keys, and leaves a string or a list as it is.
fn indexable(context: &mut OpContext, sequence: &Value) -> Fallible<Value> {
    if let Value::Table(_) = sequence {
        context.items(sequence).map(Value::List)
    } else {
        Ok(sequence.clone())
    }
}

/// Collects `items` into a string if `like` is a string, and otherwise into a list.
pub(super) fn collect_like(like: &Value, items: impl Iterator<Item = Value>) -> Value {
    let Value::Str(_) = like else {
        return Value::list(items);
    };
    Value::Str(Str::build(|text| {
        items.for_each(|item| text.push_str(item.to_str().as_str()))
    }))
}

pub(crate) fn len(context: &mut OpContext, arguments: &[Value]) -> Fallible<Value> {
    let length = length(context, &arguments[0])?;
    i64::try_from(length)
        .map(Value::Int)
        .map_err(|_| problem::overflow(context.at, length))
}

pub(crate) fn table(_: &mut OpContext, arguments: &[Value]) -> Fallible<Value> {
    Ok(Value::Table(Table::new(arguments.first().cloned())))
}

/// Evaluates `x[from..to]` when `x` may be a table that has the range as a key. A list or a string
/// is sliced.
pub(crate) fn at_range(context: &mut OpContext, arguments: &[Value]) -> Fallible<Value> {
    let (from, to) = (arguments[1].int(), arguments[2].int());
    let to = match arguments[3] {
        Value::True => Bound::Included(to),
        _ => Bound::Excluded(to),
    };
    match &arguments[0] {
        table @ Value::Table(_) => {
            let key = indexing::range(context, from, to)?;
            indexing::index(context, table, &Value::List(key))
        }
        whole => indexing::slice(context, whole, from, to),
    }
}

pub(crate) fn chunks(context: &mut OpContext, arguments: &[Value]) -> Fallible<Value> {
    let size = arguments[1].int();
    if size < 1 {
        return Err(problem::chunk_size(context.at, size));
    }
    let whole = indexable(context, &arguments[0])?;
    let (length, size) = (length(context, &whole)?, size as u64);
    let count = length.div_ceil(size);
    context.reserve(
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

pub(crate) fn reverse(context: &mut OpContext, arguments: &[Value]) -> Fallible<Value> {
    if let Value::Str(text) = &arguments[0] {
        context.reserve(text.bytes().len())?;
        return Ok(Value::Str(Str::build(|backwards| {
            backwards.extend(text.as_str().chars().rev())
        })));
    }
    let items = context.items(&arguments[0])?;
    context.reserve(items.bytes())?;
    Ok(Value::list(items.iter().rev()))
}

pub(crate) fn first(context: &mut OpContext, arguments: &[Value]) -> Fallible<Value> {
    let first = match &arguments[0] {
        Value::Table(table) => table.entries().next().map(|(key, _)| key.clone()),
        whole => (length(context, whole)? > 0).then(|| item(whole, 0)),
    };
    let first = first.or_else(|| arguments.get(1).cloned());
    first.ok_or_else(|| problem::no_first_item(context.at, context.preview(&arguments[0])))
}

pub(crate) fn last(context: &mut OpContext, arguments: &[Value]) -> Fallible<Value> {
    let last = match &arguments[0] {
        Value::Table(table) => table.entries().next_back().map(|(key, _)| key.clone()),
        whole => length(context, whole)?
            .checked_sub(1)
            .map(|index| item(whole, index)),
    };
    last.ok_or_else(|| problem::no_last_item(context.at, context.preview(&arguments[0])))
}

pub(crate) fn index(context: &mut OpContext, arguments: &[Value]) -> Fallible<Value> {
    let found = match &arguments[0] {
        Value::Str(text) => substring_position(context, text, &arguments[1])?
            .map(|byte| text.as_str()[..byte].chars().count() as u64),
        whole => {
            let items = context.items(whole)?;
            position(context, &items, &arguments[1])?
        }
    };
    let Some(index) = found else {
        return Ok(Value::Int(-1));
    };
    i64::try_from(index)
        .map(Value::Int)
        .map_err(|_| problem::overflow(context.at, index))
}

pub(crate) fn unique(context: &mut OpContext, arguments: &[Value]) -> Fallible<Value> {
    let items = context.items(&arguments[0])?;
    let set = set_of(context, &items)?;
    Ok(collect_like(
        &arguments[0],
        set.entries().map(|(key, _)| key.clone()),
    ))
}

pub(crate) fn tally(context: &mut OpContext, arguments: &[Value]) -> Fallible<Value> {
    let items = context.items(&arguments[0])?;
    let mut counts = Table::new(Some(Value::Int(0)));
    for item in items.iter() {
        context.charge(1)?;
        let (_, count) = counts.entry(&item, context)?;
        *count = Value::Int(count.int() + 1);
    }
    Ok(Value::Table(counts))
}

pub(crate) fn sort(context: &mut OpContext, arguments: &[Value]) -> Fallible<Value> {
    match &arguments[0] {
        Value::Str(text) => order::characters(context, text).map(Value::Str),
        other => {
            let list = context.items(other)?;
            order::items(context, &list).map(Value::List)
        }
    }
}

/// Passes the items of a list to `continues` as unboxed scalars until it returns false, and returns
/// how many it accepted. An item of another type is an error.
fn visit_scalars(
    context: &mut OpContext,
    list: &Value,
    value_type: TypeSet,
    mut continues: impl FnMut(i64) -> bool,
) -> Fallible<u64> {
    let mut passed = 0;
    for item in context.items(list)?.iter() {
        if item.value_type() != value_type {
            let problem = context.mismatch(&item, value_type);
            return Err(context.label_input_origin(problem, &item, "it comes from here"));
        }
        if !continues(item.into_int()) {
            break;
        }
        passed += 1;
    }
    Ok(passed)
}

pub(crate) fn sum(context: &mut OpContext, arguments: &[Value]) -> Fallible<Value> {
    let terms = length(context, &arguments[0])?;
    context.charge(terms / 8)?;
    let mut total = Ok(0_i64);
    visit_scalars(context, &arguments[0], TypeSet::INT, |number| {
        total = total.and_then(|total| total.checked_add(number).ok_or((total, number)));
        total.is_ok()
    })?;
    total.map(Value::Int).map_err(|(total, number)| {
        problem::overflow(context.at, format_args!("{total} + {number}"))
    })
}

pub(crate) fn count(context: &mut OpContext, arguments: &[Value]) -> Fallible<Value> {
    let conditions = length(context, &arguments[0])?;
    context.charge(conditions / 8)?;
    let mut count = 0;
    visit_scalars(context, &arguments[0], TypeSet::BOOL, |holds| {
        count += holds;
        true
    })?;
    Ok(Value::Int(count))
}

/// Whether a list of booleans contains `wanted`. Stops at the first match.
fn contains_boolean(context: &mut OpContext, conditions: &Value, wanted: bool) -> Fallible<bool> {
    let passed = visit_scalars(context, conditions, TypeSet::BOOL, |it| (it != 0) != wanted)?;
    context.charge(passed / 8)?;
    Ok(passed < length(context, conditions)?)
}

pub(crate) fn any(context: &mut OpContext, arguments: &[Value]) -> Fallible<Value> {
    contains_boolean(context, &arguments[0], true).map(Value::from)
}

pub(crate) fn all(context: &mut OpContext, arguments: &[Value]) -> Fallible<Value> {
    Ok(Value::from(!contains_boolean(
        context,
        &arguments[0],
        false,
    )?))
}

pub(crate) fn abs(context: &mut OpContext, arguments: &[Value]) -> Fallible<Value> {
    let number = arguments[0].int();
    number
        .checked_abs()
        .map(Value::Int)
        .ok_or_else(|| problem::overflow(context.at, format_args!("abs({number})")))
}

pub(crate) fn sign(_: &mut OpContext, arguments: &[Value]) -> Fallible<Value> {
    Ok(Value::Int(arguments[0].int().signum()))
}

pub(crate) fn pow(context: &mut OpContext, arguments: &[Value]) -> Fallible<Value> {
    let (base, exponent) = (arguments[0].int(), arguments[1].int());
    if exponent < 0 {
        return Err(problem::negative_exponent(context.at, exponent));
    }
    // Past 64, only 0, 1 and -1 have a power that fits, and it depends only on the parity.
    let power = base.checked_pow(exponent.min(64 + exponent % 2) as u32);
    power
        .map(Value::Int)
        .ok_or_else(|| problem::overflow(context.at, format_args!("pow({base}, {exponent})")))
}

pub(crate) fn min(context: &mut OpContext, arguments: &[Value]) -> Fallible<Value> {
    extreme(context, arguments, Ordering::Less)
}

pub(crate) fn max(context: &mut OpContext, arguments: &[Value]) -> Fallible<Value> {
    extreme(context, arguments, Ordering::Greater)
}

/// The minimum or maximum of several arguments, or of one list.
fn extreme(context: &mut OpContext, arguments: &[Value], wanted: Ordering) -> Fallible<Value> {
    let [list] = arguments else {
        return first_best(context, arguments, wanted);
    };
    match context.items(list)? {
        range @ List::Range { len: len @ 1.., .. } => {
            first_best(context, [range.at(0), range.at(len - 1)], wanted)
        }
        items => {
            context.charge_scan(items.bytes())?;
            match items.as_slice() {
                Some(items) => first_best(context, items, wanted),
                None => first_best(context, items.iter(), wanted),
            }
        }
    }
}

/// The first smallest item if `wanted` is `Less`, and the first largest if it is `Greater`.
fn first_best(
    context: &mut OpContext,
    items: impl IntoIterator<Item: Borrow<Value>>,
    wanted: Ordering,
) -> Fallible<Value> {
    let mut items = items.into_iter();
    let mut best = items
        .next()
        .ok_or_else(|| problem::nothing_to_compare(context.at))?;
    for item in items {
        if context.order(item.borrow(), best.borrow())? == wanted {
            best = item;
        }
    }
    Ok(best.borrow().clone())
}
