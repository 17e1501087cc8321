//! The built-in functions that split, join and transform strings.

use super::context::BYTES_PER_WORK_UNIT;
use super::{List, OpContext, Str, Value, problem};
use crate::report::diagnostic::Fallible;

const SHORT: usize = 128;

/// Builds a list from `pieces` of `text`. Each piece keeps its source position.
fn list_of_pieces<'t>(
    context: &mut OpContext,
    text: &Str,
    pieces: impl Iterator<Item = &'t str> + Clone,
) -> Fallible<List> {
    context.charge_scan(text.bytes().len() * 4)?;
    // A short string has too few pieces to be worth checking the memory limit.
    let count = if text.bytes().len() < SHORT {
        0
    } else {
        pieces.clone().count()
    };
    context.reserve(count * size_of::<Value>())?;
    let pieces = pieces.map(|piece| Value::Str(text.substring(piece)));
    Ok(List::build(count, |values| values.extend(pieces)).with_origin(text.span()))
}

pub(super) fn characters(context: &mut OpContext, text: &Str) -> Fallible<List> {
    context.charge_scan(text.bytes().len() * 4)?;
    context.reserve(text.len() * size_of::<Value>())?;
    let all = text.as_str();
    let characters = all
        .char_indices()
        .map(|(at, c)| Value::Str(text.substring(&all[at..at + c.len_utf8()])));
    Ok(List::build(text.len(), |values| values.extend(characters)).with_origin(text.span()))
}

fn is_blank(line: &str) -> bool {
    line.trim_start().is_empty()
}

pub(crate) fn lines(context: &mut OpContext, arguments: &[Value]) -> Fallible<Value> {
    let text = arguments[0].to_str();
    list_of_pieces(
        context,
        &text,
        text.as_str().lines().filter(|line| !is_blank(line)),
    )
    .map(Value::List)
}

/// The length of the leading lines of `text` that are all blank, or all not blank.
fn run_of_lines(text: &str, blank: bool) -> usize {
    text.split_inclusive('\n')
        .take_while(|line| is_blank(line) == blank)
        .map(str::len)
        .sum()
}

pub(crate) fn paragraphs(context: &mut OpContext, arguments: &[Value]) -> Fallible<Value> {
    let text = arguments[0].to_str();
    let mut rest = text.as_str();
    let pieces = std::iter::from_fn(move || {
        let start = &rest[run_of_lines(rest, true)..];
        let (paragraph, after) = start.split_at(run_of_lines(start, false));
        rest = after;
        (!paragraph.is_empty()).then(|| paragraph.trim_end_matches('\n'))
    });
    list_of_pieces(context, &text, pieces).map(Value::List)
}

pub(crate) fn words(context: &mut OpContext, arguments: &[Value]) -> Fallible<Value> {
    let text = arguments[0].to_str();
    list_of_pieces(context, &text, text.as_str().split_whitespace()).map(Value::List)
}

pub(crate) fn chars(context: &mut OpContext, arguments: &[Value]) -> Fallible<Value> {
    context.items(&arguments[0]).map(Value::List)
}

pub(crate) fn split(context: &mut OpContext, arguments: &[Value]) -> Fallible<Value> {
    let [text, separator] = [0, 1].map(|index| arguments[index].to_str());
    context.charge_scan(separator.bytes().len())?;
    let mut separator_chars = separator.as_str().chars();
    let pieces = match (separator_chars.next(), separator_chars.next()) {
        (None, _) => characters(context, &text),
        // Searching for one character is faster, because it needs no setup.
        (Some(sign), None) => list_of_pieces(context, &text, text.as_str().split([sign])),
        _ => list_of_pieces(context, &text, text.as_str().split(separator.as_str())),
    };
    pieces.map(Value::List)
}

pub(crate) fn join(context: &mut OpContext, arguments: &[Value]) -> Fallible<Value> {
    let items = context.items(&arguments[0])?;
    let mut text = String::new();
    for index in 0..items.len() {
        if let (1.., Some(separator)) = (index, arguments.get(1)) {
            context.write(separator, &mut text)?;
        }
        context.write(&items.borrow_at(index), &mut text)?;
        if index % 64 == 63 {
            context.charge(16)?;
            if text.len() >= BYTES_PER_WORK_UNIT {
                context
                    .env
                    .check_memory(text.len(), text.len(), context.at)?;
            }
        }
    }
    Ok(Value::string(text))
}

pub(crate) fn replace(context: &mut OpContext, arguments: &[Value]) -> Fallible<Value> {
    let [text, old, new] = [0, 1, 2].map(|index| arguments[index].to_str());
    if old.bytes().is_empty() {
        return Err(problem::nothing_to_replace(context.at));
    }
    context.charge_scan(old.bytes().len())?;
    let match_count = text.as_str().matches(old.as_str()).count();
    context.reserve(
        text.bytes()
            .len()
            .saturating_add(match_count.saturating_mul(new.bytes().len())),
    )?;
    let replaced = text.as_str().replace(old.as_str(), new.as_str());
    // If no byte has moved, the result can keep the source position.
    let is_in_place = old.bytes().len() == new.bytes().len() || match_count == 0;
    Ok(Value::Str(if is_in_place {
        text.with_same_origin(replaced)
    } else {
        Str::new(replaced)
    }))
}

fn change_case(
    context: &mut OpContext,
    text: &Value,
    recase: fn(&str) -> String,
    change_ascii: fn(&u8) -> u8,
) -> Fallible<Value> {
    let text = text.to_str();
    context.reserve(text.bytes().len())?;
    if let [letter] = *text.bytes()
        && text.span().is_none()
    {
        return Ok(Value::Str(Str::from_ascii(change_ascii(&letter))));
    }
    let recased = recase(text.as_str());
    // A non-ASCII letter can change its length, which would invalidate the source position.
    Ok(Value::Str(if text.as_str().is_ascii() {
        text.with_same_origin(recased)
    } else {
        Str::new(recased)
    }))
}

pub(crate) fn lower(context: &mut OpContext, arguments: &[Value]) -> Fallible<Value> {
    change_case(
        context,
        &arguments[0],
        str::to_lowercase,
        u8::to_ascii_lowercase,
    )
}

pub(crate) fn upper(context: &mut OpContext, arguments: &[Value]) -> Fallible<Value> {
    change_case(
        context,
        &arguments[0],
        str::to_uppercase,
        u8::to_ascii_uppercase,
    )
}
