//! Lengths, indexing, slices and ranges, with their bounds checks and errors.

use super::{List, OpContext, Table, TypeSet, Value, problem};
use crate::report::diagnostic::{Fallible, Problem, closest, plural};
use std::ops::Bound;

pub(crate) fn length(context: &mut OpContext, of: &Value) -> Fallible<u64> {
    of.len()
        .ok_or_else(|| context.mismatch(of, TypeSet::SEQUENCE))
}

/// The item at `index` of a string or a list. The index must be in range.
#[inline(always)]
pub(crate) fn item(of: &Value, index: u64) -> Value {
    match of {
        Value::List(list) => list.at(index),
        Value::Str(text) if let Some(letter) = text.ascii_item(index) => Value::Str(letter),
        _ => sub_sequence(of, index, index + 1),
    }
}

/// A slice of a string or a list. The bounds must be in range.
#[inline(always)]
pub(super) fn sub_sequence(of: &Value, from: u64, to: u64) -> Value {
    match of {
        Value::Str(text) => Value::Str(text.slice(from as usize..to as usize)),
        Value::List(list) => Value::List(list.slice(from..to)),
        _ => Value::Unset,
    }
}

/// Checks that `index` is an integer within the bounds of a string or a list.
#[inline(always)]
fn checked_index(context: &mut OpContext, of: &Value, index: &Value) -> Fallible<u64> {
    let length = length(context, of)?;
    match *index {
        Value::Int(index @ 0..) if (index as u64) < length => Ok(index as u64),
        _ => Err(bad_index(context, of, index, length)),
    }
}

#[cold]
fn bad_index(context: &mut OpContext, of: &Value, index: &Value, length: u64) -> Problem {
    let &Value::Int(index) = index else {
        return context.mismatch(index, TypeSet::INT);
    };
    let help = match (index, length) {
        (_, 0) => "it is empty, so check its `len` first".to_owned(),
        (..0, _) => {
            "indexes start at 0; the last item is `last(xs)`, or `xs[len(xs) - 1]`".to_owned()
        }
        _ => format!("the valid indexes are 0 to {}", length - 1),
    };
    out_of_range(context, of, &index.to_string(), length, &help)
}

#[cold]
fn out_of_range(
    context: &mut OpContext,
    of: &Value,
    index: &str,
    length: u64,
    help: &str,
) -> Problem {
    let problem = problem::out_of_range(context.at, index, context.preview(of), length, help);
    context.label_input_origin(problem, of, "this is its last item")
}

#[cold]
fn missing_key(context: &mut OpContext, table: &Table, key: &Value) -> Problem {
    let texts = table.entries().take(10_000).filter_map(|(key, _)| {
        if let Value::Str(text) = key {
            Some(text.as_str())
        } else {
            None
        }
    });
    let suggestion = closest(key.to_str().as_str(), texts);
    let problem = problem::missing_key(
        context.at,
        context.preview(key),
        context.preview(&Value::Table(table.clone())),
    )
    .suggest(key.origin(), suggestion);
    blame_input(context, problem, key, "the key comes from here")
}

/// Points the error at `value` if it was read from the input. Otherwise adds a label if a part of
/// it was.
fn blame_input(context: &OpContext, problem: Problem, value: &Value, label: &str) -> Problem {
    match value.origin() {
        Some(span) if context.env.is_input(span) => problem.caused_by(Some(span)),
        _ => context.label_input_origin(problem, value, label),
    }
}

#[inline(always)]
pub(crate) fn index(context: &mut OpContext, of: &Value, index: &Value) -> Fallible<Value> {
    match of {
        Value::Table(table) => Ok(entry(context, table, index)?.clone()),
        _ => item_at(context, of, index),
    }
}

/// Like [`index`], for an item that is known to be a scalar.
#[inline(always)]
pub(crate) fn index_scalar(context: &mut OpContext, of: &Value, index: &Value) -> Fallible<i64> {
    match of {
        Value::Table(table) => Ok(entry(context, table, index)?.int()),
        _ => item_at(context, of, index).map(Value::into_int),
    }
}

#[inline(always)]
fn item_at(context: &mut OpContext, of: &Value, index: &Value) -> Fallible<Value> {
    Ok(item(of, checked_index(context, of, index)?))
}

#[inline(always)]
fn entry<'t>(context: &mut OpContext, table: &'t Table, key: &Value) -> Fallible<&'t Value> {
    match table.get(key, context)?.or(table.default()) {
        Some(value) => Ok(value),
        None => Err(missing_key(context, table, key)),
    }
}

/// The item of a list or a table, for mutation. A missing key is an error, unless the table has a
/// default or the item is about to be replaced.
#[inline(always)]
pub(crate) fn index_mut<'v>(
    context: &mut OpContext,
    of: &'v mut Value,
    index: &Value,
    is_replaced: bool,
) -> Fallible<&'v mut Value> {
    let nth = if let Value::List(_) = of {
        checked_index(context, of, index)?
    } else {
        0
    };
    match of {
        Value::Table(table) => {
            let lookup = table.look_up(index, context)?;
            if lookup.index.is_none() && !is_replaced && table.default().is_none() {
                return Err(missing_key(context, table, index));
            }
            Ok(table.entry_at(lookup, index, context)?.1)
        }
        Value::List(list) => {
            list.make_unique(0, context)?;
            list.get_mut(nth)
                .ok_or_else(|| problem::immutable_string(context.at))
        }
        Value::Str(_) => Err(problem::immutable_string(context.at)),
        other => Err(context.mismatch(other, TypeSet::LIST)),
    }
}

/// The length of a range, or `None` if it does not fit in 64 bits.
pub(crate) fn range_length(from: i64, to: Bound<i64>) -> Option<u64> {
    match to {
        Bound::Excluded(to) if from < to => Some(to.abs_diff(from)),
        Bound::Included(to) if from <= to => to.abs_diff(from).checked_add(1),
        _ => Some(0),
    }
}

fn format_range(from: i64, to: Bound<i64>) -> String {
    match to {
        Bound::Excluded(to) => format!("{from}..{to}"),
        Bound::Included(to) => format!("{from}..={to}"),
        Bound::Unbounded => format!("{from}.."),
    }
}

pub(crate) fn range(context: &OpContext, first: i64, to: Bound<i64>) -> Fallible<List> {
    let Some(len) = range_length(first, to) else {
        let length = format_args!("the length of {}", format_range(first, to));
        return Err(problem::overflow(context.at, length));
    };
    Ok(List::Range { first, len })
}

#[inline(always)]
pub(crate) fn slice(
    context: &mut OpContext,
    of: &Value,
    from: i64,
    to: Bound<i64>,
) -> Fallible<Value> {
    let length = length(context, of)?;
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
            Value::Table(table) => Value::List(table.cached_keys(context)?.slice(start..end)),
            _ => sub_sequence(of, start, end),
        });
    }
    Err(bad_slice(context, of, from, to, length))
}

#[cold]
fn bad_slice(
    context: &mut OpContext,
    of: &Value,
    from: i64,
    to: Bound<i64>,
    length: u64,
) -> Problem {
    let keys = match of {
        Value::Table(table) => table.cached_keys(context).ok().map(Value::List),
        _ => None,
    };
    let of = keys.as_ref().unwrap_or(of);
    let help = match to {
        Bound::Included(_) => format!("a slice `a..=b` needs 0 <= a <= b + 1 <= {length}"),
        _ => format!("a slice `a..b` needs 0 <= a <= b <= {length}"),
    };
    out_of_range(context, of, &format_range(from, to), length, &help)
}

/// Checks that a value to be destructured has exactly `parts` items.
pub(crate) fn check_length(context: &mut OpContext, sequence: &Value, parts: usize) -> Fallible {
    match length(context, sequence)? {
        length if length == parts as u64 => Ok(()),
        length => Err(wrong_length(context, sequence, parts, length)),
    }
}

#[cold]
fn wrong_length(context: &mut OpContext, sequence: &Value, parts: usize, length: u64) -> Problem {
    let problem = problem::wrong_length(
        context.at,
        plural(parts, "item"),
        length,
        context.preview(sequence),
    );
    blame_input(context, problem, sequence, "it comes from here")
}
