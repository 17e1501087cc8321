//! The built-in functions that cut and join texts.

use super::site::BYTES_A_UNIT;
use super::{List, Site, Text, Value, problem};
use crate::report::diagnostic::Fallible;

const SHORT: usize = 128;

/// The list of `pieces` of `text`, which still know where they came from.
fn cut<'t>(
    site: &mut Site,
    text: &Text,
    pieces: impl Iterator<Item = &'t str> + Clone,
) -> Fallible<List> {
    site.scan(text.bytes().len() * 4)?;
    // A short text cannot have so many pieces that room must be asked for.
    let count = if text.bytes().len() < SHORT {
        0
    } else {
        pieces.clone().count()
    };
    site.reserve(count * size_of::<Value>())?;
    let pieces = pieces.map(|piece| Value::Text(text.part(piece)));
    Ok(List::filled(count, |values| values.extend(pieces)).read_from(text.span()))
}

pub(super) fn characters(site: &mut Site, text: &Text) -> Fallible<List> {
    site.scan(text.bytes().len() * 4)?;
    site.reserve(text.len() * size_of::<Value>())?;
    let all = text.as_str();
    let characters = all
        .char_indices()
        .map(|(at, c)| Value::Text(text.part(&all[at..at + c.len_utf8()])));
    Ok(List::filled(text.len(), |values| values.extend(characters)).read_from(text.span()))
}

fn is_blank(line: &str) -> bool {
    line.trim_start().is_empty()
}

pub(crate) fn lines(site: &mut Site, arguments: &[Value]) -> Fallible<Value> {
    let text = arguments[0].to_text();
    cut(
        site,
        &text,
        text.as_str().lines().filter(|line| !is_blank(line)),
    )
    .map(Value::List)
}

/// The length of the lines at the start of `text` that are all blank, or all not.
fn run_of_lines(text: &str, blank: bool) -> usize {
    text.split_inclusive('\n')
        .take_while(|line| is_blank(line) == blank)
        .map(str::len)
        .sum()
}

pub(crate) fn paragraphs(site: &mut Site, arguments: &[Value]) -> Fallible<Value> {
    let text = arguments[0].to_text();
    let mut rest = text.as_str();
    let pieces = std::iter::from_fn(move || {
        let start = &rest[run_of_lines(rest, true)..];
        let (paragraph, after) = start.split_at(run_of_lines(start, false));
        rest = after;
        (!paragraph.is_empty()).then(|| paragraph.trim_end_matches('\n'))
    });
    cut(site, &text, pieces).map(Value::List)
}

pub(crate) fn words(site: &mut Site, arguments: &[Value]) -> Fallible<Value> {
    let text = arguments[0].to_text();
    cut(site, &text, text.as_str().split_whitespace()).map(Value::List)
}

pub(crate) fn chars(site: &mut Site, arguments: &[Value]) -> Fallible<Value> {
    site.items(&arguments[0]).map(Value::List)
}

pub(crate) fn split(site: &mut Site, arguments: &[Value]) -> Fallible<Value> {
    let [text, separator] = [0, 1].map(|nth| arguments[nth].to_text());
    site.scan(separator.bytes().len())?;
    let mut signs = separator.as_str().chars();
    let pieces = match (signs.next(), signs.next()) {
        (None, _) => characters(site, &text),
        // A search for one character needs no preparing.
        (Some(sign), None) => cut(site, &text, text.as_str().split([sign])),
        _ => cut(site, &text, text.as_str().split(separator.as_str())),
    };
    pieces.map(Value::List)
}

pub(crate) fn join(site: &mut Site, arguments: &[Value]) -> Fallible<Value> {
    let items = site.items(&arguments[0])?;
    let mut text = String::new();
    for nth in 0..items.len() {
        if let (1.., Some(separator)) = (nth, arguments.get(1)) {
            site.write(separator, &mut text)?;
        }
        site.write(&items.borrow_at(nth), &mut text)?;
        if nth % 64 == 63 {
            site.spend(16)?;
            if text.len() >= BYTES_A_UNIT {
                site.context.make_room(text.len(), text.len(), site.at)?;
            }
        }
    }
    Ok(Value::text(text))
}

pub(crate) fn replace(site: &mut Site, arguments: &[Value]) -> Fallible<Value> {
    let [text, old, new] = [0, 1, 2].map(|nth| arguments[nth].to_text());
    if old.bytes().is_empty() {
        return Err(problem::nothing_to_replace(site.at));
    }
    site.scan(old.bytes().len())?;
    let places = text.as_str().matches(old.as_str()).count();
    site.reserve(
        text.bytes()
            .len()
            .saturating_add(places.saturating_mul(new.bytes().len())),
    )?;
    let replaced = text.as_str().replace(old.as_str(), new.as_str());
    // If nothing shifts, each piece still stands where it did.
    let is_in_place = old.bytes().len() == new.bytes().len() || places == 0;
    Ok(Value::Text(if is_in_place {
        text.overwritten(replaced)
    } else {
        Text::new(replaced)
    }))
}

fn recased(
    site: &mut Site,
    text: &Value,
    recase: fn(&str) -> String,
    of_letter: fn(&u8) -> u8,
) -> Fallible<Value> {
    let text = text.to_text();
    site.reserve(text.bytes().len())?;
    if let [letter] = *text.bytes()
        && text.span().is_none()
    {
        return Ok(Value::Text(Text::letter(of_letter(&letter))));
    }
    let recased = recase(text.as_str());
    // Beyond ASCII a letter can change its length, which shifts those after it.
    Ok(Value::Text(if text.as_str().is_ascii() {
        text.overwritten(recased)
    } else {
        Text::new(recased)
    }))
}

pub(crate) fn lower(site: &mut Site, arguments: &[Value]) -> Fallible<Value> {
    recased(
        site,
        &arguments[0],
        str::to_lowercase,
        u8::to_ascii_lowercase,
    )
}

pub(crate) fn upper(site: &mut Site, arguments: &[Value]) -> Fallible<Value> {
    recased(
        site,
        &arguments[0],
        str::to_uppercase,
        u8::to_ascii_uppercase,
    )
}
