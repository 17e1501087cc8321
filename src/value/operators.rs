//! The arithmetic, concatenation and membership operators. A binary operator updates its left
//! operand in place.

use super::{List, OpContext, Str, Table, TypeSet, Value, problem};
use crate::report::diagnostic::Fallible;

pub(crate) type Operator = fn(&mut OpContext, &mut Value, Value) -> Fallible;

/// A shorter list of cells is faster to scan than to index.
const MIN_INDEXED_CELLS: u32 = 32;

pub(crate) fn product(a: i64, b: i64) -> Option<i64> {
    // In WebAssembly the overflow check is a function call, which small factors can avoid.
    if cfg!(target_family = "wasm")
        && let (Ok(a), Ok(b)) = (i32::try_from(a), i32::try_from(b))
    {
        return Some(i64::from(a) * i64::from(b));
    }
    a.checked_mul(b)
}

/// Divides and rounds down, whereas Rust rounds towards zero.
pub(crate) fn quotient(a: i64, b: i64) -> Option<i64> {
    let quotient = a.checked_div(b)?;
    Some(quotient - i64::from(a % b != 0 && (a < 0) != (b < 0)))
}

/// The remainder, with the sign of the divisor.
pub(crate) fn modulo(a: i64, b: i64) -> Option<i64> {
    // A mask takes one cycle, and a division about a dozen.
    if b > 0 && b & (b - 1) == 0 {
        return Some(a & (b - 1));
    }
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

fn calculate(
    context: &mut OpContext,
    a: &mut Value,
    symbol: char,
    b: &Value,
    operation: fn(i64, i64) -> Option<i64>,
) -> Fallible {
    match (&mut *a, b) {
        (Value::Int(a), &Value::Int(b)) => {
            *a = operation(*a, b).ok_or_else(|| match format!("{a} {symbol} {b}") {
                expression if b == 0 => problem::divide_by_zero(context.at, expression),
                expression => problem::overflow(context.at, expression),
            })?;
            Ok(())
        }
        (Value::Int(_), other) => Err(context.mismatch(other, TypeSet::INT)),
        (other, _) => Err(context.mismatch(other, TypeSet::INT)),
    }
}

pub(crate) fn add(context: &mut OpContext, a: &mut Value, b: Value) -> Fallible {
    match (&mut *a, b) {
        (Value::Int(_), b @ Value::Int(_)) => calculate(context, a, '+', &b, i64::checked_add),
        (Value::Str(text), Value::Str(more)) => text.join(more, context),
        (Value::List(list), Value::List(more)) => list.join(more, context),
        (Value::List(list), Value::Table(table)) => list.join(table.cached_keys(context)?, context),
        (_, b) => Err(problem::mismatched_addition(
            context.at,
            &context.describe(a),
            &context.describe(&b),
            a.value_type() | b.value_type(),
        )),
    }
}

/// Evaluates `a + [item]` without building the one-item list.
#[inline(always)]
pub(crate) fn append(context: &mut OpContext, a: &mut Value, item: Value) -> Fallible {
    match a {
        Value::List(list) => list.push(item, context),
        _ => add(context, a, Value::list([item])),
    }
}

pub(crate) fn subtract(context: &mut OpContext, a: &mut Value, b: Value) -> Fallible {
    match (&mut *a, &b) {
        (Value::Table(table), Value::List(_) | Value::Table(_)) => {
            let keys = context.items(&b)?;
            context.charge(keys.len())?;
            keys.iter().try_for_each(|key| table.remove(&key, context))
        }
        (Value::List(list), Value::List(_) | Value::Table(_)) => {
            context.reserve(list.bytes())?;
            context.charge(list.len() / 8)?;
            let unwanted = match &b {
                Value::List(items @ List::Slice { len: 4.., .. })
                | Value::List(items @ List::Cells { .. }) => &Value::Table(set_of(context, items)?),
                few => few,
            };
            let mut kept = Vec::new();
            for item in list.iter() {
                if !contains(context, unwanted, &item)? {
                    kept.push(item);
                }
            }
            *list = kept.into();
            Ok(())
        }
        (Value::List(_) | Value::Table(_), other) => Err(context.mismatch(other, TypeSet::LIST)),
        _ => calculate(context, a, '-', &b, i64::checked_sub),
    }
}

/// A table with `items` as its keys.
pub(super) fn set_of(context: &mut OpContext, items: &List) -> Fallible<Table> {
    context.reserve(items.bytes())?;
    let mut set = Table::new(None);
    for item in items.iter() {
        context.charge(1)?;
        set.entry(&item, context)?;
    }
    Ok(set)
}

/// Converts a count to `usize`, or returns `None` if it is negative. On 32-bit targets it
/// saturates, which is past every limit anyway.
pub(crate) fn to_usize(number: impl TryInto<u64>) -> Option<usize> {
    Some(number.try_into().ok()?.try_into().unwrap_or(usize::MAX))
}

pub(crate) fn multiply(context: &mut OpContext, a: &mut Value, b: Value) -> Fallible {
    if !matches!(a, Value::Str(_) | Value::List(_)) {
        return calculate(context, a, '*', &b, i64::checked_mul);
    }
    let Value::Int(times) = b else {
        return Err(context.mismatch(&b, TypeSet::INT));
    };
    let times = to_usize(times).ok_or_else(|| problem::negative_repeat(context.at, times))?;
    match a {
        Value::Str(text) => {
            context.reserve(text.bytes().len().saturating_mul(times))?;
            *text = Str::new(text.as_str().repeat(times));
        }
        Value::List(list) => {
            context.reserve(list.bytes().saturating_mul(times))?;
            let length = list.len() * times as u64;
            let items = list.iter().cycle().take(length as usize);
            *list = List::build(length as usize, |values| values.extend(items));
        }
        _ => {}
    }
    Ok(())
}

pub(crate) fn divide(context: &mut OpContext, a: &mut Value, b: Value) -> Fallible {
    calculate(context, a, '/', &b, quotient)
}

pub(crate) fn remainder(context: &mut OpContext, a: &mut Value, b: Value) -> Fallible {
    calculate(context, a, '%', &b, modulo)
}

pub(crate) fn negate(context: &OpContext, number: i64) -> Fallible<i64> {
    number
        .checked_neg()
        .ok_or_else(|| problem::overflow(context.at, format_args!("-({number})")))
}

/// The index of the first occurrence of `item` in `list`.
pub(super) fn position(
    context: &mut OpContext,
    list: &List,
    item: &Value,
) -> Fallible<Option<u64>> {
    if let List::Range { first, len } = *list {
        let &Value::Int(number) = item else {
            return Ok(None);
        };
        return Ok(Some(number.abs_diff(first)).filter(|&index| number >= first && index < len));
    }
    if let List::Cells {
        len: MIN_INDEXED_CELLS..,
        ..
    } = list
    {
        return position_of_cell(context, list, item);
    }
    for index in 0..list.len() {
        if index % 8 == 7 {
            context.charge(1)?;
        }
        if context.equal(&list.borrow_at(index), item)? {
            return Ok(Some(index));
        }
    }
    Ok(None)
}

/// Like [`position`], for a compact list of cells, which has an index.
fn position_of_cell(context: &mut OpContext, cells: &List, item: &Value) -> Fallible<Option<u64>> {
    // Do one ordinary comparison first, so that a stale cell or nowhere is reported as usual.
    if context.equal(&cells.at(0), item)? {
        return Ok(Some(0));
    }
    let Value::Cell(cell) = item else {
        return Ok(None);
    };
    let (place, looked_at) = cells.position_of_cell(*cell).unwrap_or_default();
    context.charge(looked_at as u64 / 8)?;
    Ok(place)
}

/// The byte offset of the first occurrence of `part` in `text`. The empty string is never found.
pub(super) fn substring_position(
    context: &mut OpContext,
    text: &Str,
    part: &Value,
) -> Fallible<Option<usize>> {
    let Value::Str(part) = part else {
        return Err(context.mismatch(part, TypeSet::STRING));
    };
    let found = match *part.bytes() {
        [] => None,
        [byte] => text.bytes().iter().position(|&other| other == byte),
        _ => text.as_str().find(part.as_str()),
    };
    context.charge_scan(found.unwrap_or(text.bytes().len()) + part.bytes().len())?;
    Ok(found)
}

#[inline(always)]
pub(crate) fn contains(context: &mut OpContext, whole: &Value, item: &Value) -> Fallible<bool> {
    match whole {
        Value::Str(text) => Ok(substring_position(context, text, item)?.is_some()),
        Value::List(list) => Ok(position(context, list, item)?.is_some()),
        Value::Table(table) => Ok(table.get(item, context)?.is_some()),
        other => Err(context.mismatch(other, TypeSet::SEQUENCE)),
    }
}
