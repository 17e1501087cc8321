//! The built-in functions on texts, lists and numbers.

use super::list::List;
use super::machine::{Flow, Machine};
use super::operators::part;
use super::problem;
use super::text::Text;
use super::value::Value;
use crate::report::source::{Span, shorten};
use crate::report::text::narrow;
use crate::report::text::quote;
use std::cmp::Ordering;

/// The arguments of a built-in function, already found to be of the kinds that it takes.
pub(super) struct Call {
    pub arguments: [Value; 2],
    pub span: Span,
}

impl Call {
    #[inline]
    pub fn number(&self, nth: usize) -> i64 {
        if let Value::Number(number) = self.arguments[nth] { number } else { 0 }
    }

    fn text(&self, nth: usize) -> Text {
        if let Value::Text(text) = &self.arguments[nth] { text.clone() } else { Text::new("") }
    }
}

/// The list of `pieces` of `text`, which still know where they came from.
fn cut<'t>(m: &mut Machine, text: &Text, pieces: impl Iterator<Item = &'t str> + Clone, at: Span) -> Flow<Value> {
    m.scan(text.as_str().len() * 4, at)?;
    let count = pieces.clone().count();
    m.reserve(count * size_of::<Value>(), at)?;
    let mut values = Vec::with_capacity(count);
    values.extend(pieces.map(|piece| Value::Text(text.part(piece))));
    Ok(Value::List(values.into()))
}

fn is_blank(line: &str) -> bool {
    line.trim_start().is_empty()
}

pub(super) fn lines(m: &mut Machine, call: &Call) -> Flow<Value> {
    let text = call.text(0);
    cut(m, &text, text.as_str().lines().filter(|line| !is_blank(line)), call.span)
}

pub(super) fn paragraphs(m: &mut Machine, call: &Call) -> Flow<Value> {
    let text = call.text(0);
    let mut rest = text.as_str();
    let pieces = std::iter::from_fn(move || {
        let length = |text: &str, blank| -> usize {
            text.split_inclusive('\n').take_while(|line| is_blank(line) == blank).map(str::len).sum()
        };
        let start = &rest[length(rest, true)..];
        let (paragraph, after) = start.split_at(length(start, false));
        rest = after;
        (!paragraph.is_empty()).then(|| paragraph.trim_end_matches('\n'))
    });
    cut(m, &text, pieces, call.span)
}

pub(super) fn words(m: &mut Machine, call: &Call) -> Flow<Value> {
    let text = call.text(0);
    cut(m, &text, text.as_str().split_whitespace(), call.span)
}

pub(super) fn chars(m: &mut Machine, call: &Call) -> Flow<Value> {
    let text = call.text(0);
    cut(m, &text, text.as_str().split_inclusive(|_| true), call.span)
}

pub(super) fn split(m: &mut Machine, call: &Call) -> Flow<Value> {
    let (text, separator) = (call.text(0), call.text(1));
    match separator.as_str() {
        "" => chars(m, call),
        separator => cut(m, &text, text.as_str().split(separator), call.span),
    }
}

fn is_digit(c: char) -> bool {
    narrow(c).is_ascii_digit()
}

/// `piece` is a slice of `text`.
fn whole_number(m: &mut Machine, text: &Text, piece: &str, at: Span) -> Flow<Value> {
    use std::num::IntErrorKind::{NegOverflow, PosOverflow};
    let parsed = piece.parse().or_else(|_| piece.chars().map(narrow).collect::<String>().parse::<i64>());
    parsed.map(Value::Number).map_err(|error| {
        m.fail_in(&text.part(piece), at, |span| match error.kind() {
            PosOverflow | NegOverflow => crate::syntax::problem::big_number(span),
            _ => problem::no_number(span, quote(&shorten(piece, 60))),
        })
    })
}

pub(super) fn numbers(m: &mut Machine, call: &Call) -> Flow<Value> {
    let text = call.text(0);
    let mut rest = text.as_str();
    let pieces = std::iter::from_fn(move || {
        let start = rest.find(is_digit)?;
        let end = rest.len() - rest[start..].trim_start_matches(is_digit).len();
        let signed = rest[..start].strip_suffix(['-', '－']).map_or(start, str::len);
        let piece = &rest[signed..end];
        rest = &rest[end..];
        Some(piece)
    });
    m.scan(text.as_str().len() * 4, call.span)?;
    m.reserve(pieces.clone().count() * size_of::<Value>(), call.span)?;
    Ok(Value::list(pieces.map(|piece| whole_number(m, &text, piece, call.span)).collect::<Flow<Vec<_>>>()?))
}

pub(super) fn int(m: &mut Machine, call: &Call) -> Flow<Value> {
    let Value::Text(text) = &call.arguments[0] else { return Ok(call.arguments[0].clone()) };
    m.scan(text.as_str().len(), call.span)?;
    whole_number(m, text, text.as_str().trim(), call.span)
}

pub(super) fn chunks(m: &mut Machine, call: &Call) -> Flow<Value> {
    let (whole, size) = (&call.arguments[0], call.number(1));
    if size < 1 {
        return Err(m.fail(problem::chunk_size(call.span, size)));
    }
    let (length, size) = (m.length(whole, call.span)?, size as u64);
    let count = length.div_ceil(size);
    m.reserve(List::Range { first: 0, len: count }.bytes(), call.span)?;
    Ok(Value::list((0..count).map(|nth| part(whole, nth * size, length.min((nth * size).saturating_add(size))))))
}

pub(super) fn reverse(m: &mut Machine, call: &Call) -> Flow<Value> {
    if let Value::List(list) = &call.arguments[0] {
        return m.reserve(list.bytes(), call.span).map(|()| Value::list(list.iter().rev()));
    }
    let text = call.text(0);
    m.reserve(text.as_str().len(), call.span)?;
    Ok(Value::text(text.as_str().chars().rev().collect::<String>()))
}

pub(super) fn len(m: &mut Machine, call: &Call) -> Flow<Value> {
    let length = m.length(&call.arguments[0], call.span)?;
    i64::try_from(length).map(Value::Number).map_err(|_| m.fail(problem::overflow(call.span, length)))
}

pub(super) fn abs(m: &mut Machine, call: &Call) -> Flow<Value> {
    let number = call.number(0);
    number
        .checked_abs()
        .map(Value::Number)
        .ok_or_else(|| m.fail(problem::overflow(call.span, format!("abs({number})"))))
}

pub(super) fn min(m: &mut Machine, call: &Call) -> Flow<Value> {
    extreme(m, call, Ordering::Less)
}

pub(super) fn max(m: &mut Machine, call: &Call) -> Flow<Value> {
    extreme(m, call, Ordering::Greater)
}

/// Of two arguments, or of one list.
fn extreme(m: &mut Machine, call: &Call, wanted: Ordering) -> Flow<Value> {
    let better = |m: &mut Machine, a, b| Ok(if m.order(&b, &a, call.span)? == wanted { b } else { a });
    match &call.arguments {
        [Value::Number(a), Value::Number(b)] => Ok(Value::Number(if b.cmp(a) == wanted { *b } else { *a })),
        [Value::List(list), Value::Unset] if list.len() == 0 => Err(m.fail(problem::nothing_to_compare(call.span))),
        [Value::List(list @ List::Range { len, .. }), Value::Unset] => better(m, list.at(0), list.at(len - 1)),
        [Value::List(list), Value::Unset] => {
            m.scan(list.bytes(), call.span)?;
            list.iter().try_fold(list.at(0), |best, item| better(m, best, item))
        }
        [a, b] => better(m, a.clone(), b.clone()),
    }
}
