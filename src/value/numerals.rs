//! The built-in functions that convert between integers and strings: `int`, `digits` and `numbers`.

use super::operators::to_usize;
use super::{List, OpContext, Str, Value, problem};
use crate::report::diagnostic::Fallible;
use crate::report::source::shorten;
use crate::report::text::{from_full_width, quote};
use std::num::IntErrorKind;
use std::ops::{Range, RangeInclusive};

const MINUS_SIGN: char = '\u{2212}';
const MINUSES: [char; 3] = ['-', '－', MINUS_SIGN];
/// Hyphens and dashes that word processors put in place of a minus sign.
const DASHES: RangeInclusive<char> = '\u{2010}'..='\u{2015}';

fn is_digit(c: char) -> bool {
    from_full_width(c).is_ascii_digit()
}

fn base(context: &OpContext, base: Option<&Value>) -> Fallible<u32> {
    match base.map_or(10, Value::int) {
        base @ 2..=36 => Ok(base as u32),
        base => Err(problem::invalid_base(context.at, base)),
    }
}

/// Parses `piece`, which must be a slice of `text`.
fn parse_integer(context: &OpContext, text: &Str, piece: &str, base: u32) -> Fallible<Value> {
    let plain = || {
        piece
            .chars()
            .map(|c| {
                if c == MINUS_SIGN {
                    '-'
                } else {
                    from_full_width(c)
                }
            })
            .collect::<String>()
    };
    let parsed = i64::from_str_radix(piece, base).or_else(|_| i64::from_str_radix(&plain(), base));
    parsed.map(Value::Int).map_err(|error| {
        let shown = quote(&shorten(piece, 60));
        let problem = match error.kind() {
            IntErrorKind::PosOverflow | IntErrorKind::NegOverflow => {
                problem::big_number(context.at)
            }
            _ if base == 10 => problem::not_an_integer(context.at, shown),
            _ => problem::not_an_integer_in_base(context.at, shown, base),
        };
        problem.caused_by(text.substring(piece).span())
    })
}

pub(crate) fn int(context: &mut OpContext, arguments: &[Value]) -> Fallible<Value> {
    if let [number @ Value::Int(_)] = arguments {
        return Ok(number.clone());
    }
    if let [Value::Str(text)] = arguments
        && text.bytes().len() < 20
        && let Ok(number) = text.as_str().parse()
    {
        return Ok(Value::Int(number));
    }
    let text = context.label(&arguments[0])?;
    context.charge_scan(text.bytes().len())?;
    parse_integer(
        context,
        &text,
        text.as_str().trim(),
        base(context, arguments.get(1))?,
    )
}

pub(crate) fn digits(context: &mut OpContext, arguments: &[Value]) -> Fallible<Value> {
    let number = arguments[0].int();
    let base = base(context, arguments.get(1))?;
    let width = arguments.get(2).map_or(0, Value::int);
    let width = to_usize(width).ok_or_else(|| problem::negative_width(context.at, width))?;
    context.reserve(width)?;
    let rests = std::iter::successors(Some(number.unsigned_abs()), |rest| {
        Some(rest / u64::from(base)).filter(|&rest| rest > 0)
    });
    let digits: Vec<char> = rests
        .filter_map(|rest| char::from_digit((rest % u64::from(base)) as u32, base))
        .collect();
    let mut text = String::from(if number < 0 { "-" } else { "" });
    text.extend(std::iter::repeat_n(
        '0',
        width.saturating_sub(text.len() + digits.len()),
    ));
    text.extend(digits.iter().rev());
    Ok(Value::string(text))
}

/// The byte range of each integer in `text`, with its sign. A minus straight after a digit is a
/// dash, as in the range `2-4`.
fn numerals(text: &str) -> impl Iterator<Item = Range<usize>> + Clone {
    let mut end = 0;
    std::iter::from_fn(move || {
        let first_digit = end + text[end..].find(is_digit)?;
        let start = text[..first_digit]
            .strip_suffix(MINUSES)
            .filter(|before| !before.ends_with(is_digit))
            .map_or(first_digit, str::len);
        end = text.len() - text[first_digit..].trim_start_matches(is_digit).len();
        Some(start..end)
    })
}

pub(crate) fn numbers(context: &mut OpContext, arguments: &[Value]) -> Fallible<Value> {
    let text = arguments[0].to_str();
    let pieces = numerals(text.as_str());
    context.charge_scan(text.bytes().len() * 4)?;
    check_digits(context, &text)?;
    check_punctuation(context, &text)?;
    let count = pieces.clone().count();
    context.reserve(count * size_of::<Value>())?;
    let mut values = Vec::with_capacity(count);
    for bytes in pieces {
        values.push(parse_integer(context, &text, &text.as_str()[bytes], 10)?);
    }
    Ok(Value::List(List::from(values).with_origin(text.span())))
}

/// Whether `c` is a digit of another script, such as `٣`. Superscripts, fractions and circled
/// numbers do not count.
fn is_foreign_digit(c: char) -> bool {
    let is_symbol =
        matches!(c, '\0'..='\u{ff}' | '\u{2000}'..='\u{33ff}' | '\u{1f100}'..='\u{1f1ff}');
    !is_symbol && c.is_numeric() && !is_digit(c)
}

/// Rejects digits that `numbers` would silently skip.
fn check_digits(context: &OpContext, text: &Str) -> Fallible {
    let all = text.as_str();
    if !all.is_ascii()
        && let Some(piece) = all
            .split(|c| !is_foreign_digit(c))
            .find(|it| !it.is_empty())
    {
        return Err(
            problem::foreign_digits(context.at, piece).caused_by(text.substring(piece).span())
        );
    }
    Ok(())
}

/// Rejects the first number whose punctuation suggests a different value from the one that
/// `numbers` would return.
fn check_punctuation(context: &OpContext, text: &Str) -> Fallible {
    let (all, at) = (text.as_str(), context.at);
    let mut previous: Option<Range<usize>> = None;
    for bytes in numerals(all) {
        let (before, numeral) = (&all[..bytes.start], &all[bytes.clone()]);
        let sign = numeral.chars().next().filter(|c| MINUSES.contains(c));
        let (pair, separator) = match previous.replace(bytes.clone()) {
            Some(first) if sign.is_none() => (&all[first.start..bytes.end], &before[first.end..]),
            _ => ("", ""),
        };
        let is_padded_group = numeral.len() == 3 && numeral.starts_with('0');
        let (piece, problem) = if separator == "." {
            (pair, problem::decimal_point(at, pair))
        } else if is_padded_group && [",", "_", "'"].contains(&separator) {
            (pair, problem::digit_groups(at, pair, separator))
        } else if let Some(sign) = sign.filter(|_| before.ends_with(char::is_alphabetic)) {
            let word = &all[before.trim_end_matches(char::is_alphabetic).len()..bytes.end];
            (word, problem::hyphen_or_minus(at, word, sign))
        } else if let Some(head) = before.strip_suffix(|c| DASHES.contains(&c))
            && !head.ends_with(char::is_alphanumeric)
        {
            let (dashed, dash) = (&all[head.len()..bytes.end], &before[head.len()..]);
            (dashed, problem::dash_as_minus(at, dashed, dash))
        } else {
            continue;
        };
        return Err(problem.caused_by(text.substring(piece).span()));
    }
    Ok(())
}
