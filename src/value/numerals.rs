//! The built-in functions between numbers and their digits.

use super::operators::size;
use super::{List, Site, Text, Value, problem};
use crate::report::diagnostic::{Fallible, Problem};
use crate::report::source::shorten;
use crate::report::text::{narrow, quote};
use std::num::IntErrorKind;

const MINUS_SIGN: char = '\u{2212}';
const MINUSES: [char; 3] = ['-', '－', MINUS_SIGN];
/// Hyphens and dashes that word processors put in place of a minus sign.
const DASHES: std::ops::RangeInclusive<char> = '\u{2010}'..='\u{2015}';

fn is_digit(c: char) -> bool {
    narrow(c).is_ascii_digit()
}

fn base(site: &Site, base: Option<&Value>) -> Fallible<u32> {
    match base.map_or(10, Value::number) {
        base @ 2..=36 => Ok(base as u32),
        base => Err(problem::no_base(site.at, base)),
    }
}

/// `piece` is a slice of `text`.
fn whole_number(site: &Site, text: &Text, piece: &str, base: u32) -> Fallible<Value> {
    let plain = || {
        piece
            .chars()
            .map(|c| if c == MINUS_SIGN { '-' } else { narrow(c) })
            .collect::<String>()
    };
    let parsed = i64::from_str_radix(piece, base).or_else(|_| i64::from_str_radix(&plain(), base));
    parsed.map(Value::Number).map_err(|error| {
        let shown = quote(&shorten(piece, 60));
        let problem = match error.kind() {
            IntErrorKind::PosOverflow | IntErrorKind::NegOverflow => problem::big_number(site.at),
            _ if base == 10 => problem::no_number(site.at, shown),
            _ => problem::no_number_in_base(site.at, shown, base),
        };
        problem.caused_by(text.part(piece).span())
    })
}

pub(crate) fn int(site: &mut Site, arguments: &[Value]) -> Fallible<Value> {
    if let [number @ Value::Number(_)] = arguments {
        return Ok(number.clone());
    }
    if let [Value::Text(text)] = arguments
        && text.bytes().len() < 20
        && let Ok(number) = text.as_str().parse()
    {
        return Ok(Value::Number(number));
    }
    let text = site.label(&arguments[0])?;
    site.scan(text.bytes().len())?;
    whole_number(
        site,
        &text,
        text.as_str().trim(),
        base(site, arguments.get(1))?,
    )
}

pub(crate) fn digits(site: &mut Site, arguments: &[Value]) -> Fallible<Value> {
    let number = arguments[0].number();
    let base = base(site, arguments.get(1))?;
    let width = arguments.get(2).map_or(0, Value::number);
    let width = size(width).ok_or_else(|| problem::negative_width(site.at, width))?;
    site.reserve(width)?;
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
    Ok(Value::text(text))
}

/// The bytes of each whole number in `text`, with its minus sign.
fn numerals(text: &str) -> impl Iterator<Item = std::ops::Range<usize>> + Clone {
    let mut end = 0;
    std::iter::from_fn(move || {
        let first_digit = end + text[end..].find(is_digit)?;
        let start = text[..first_digit]
            .strip_suffix(MINUSES)
            .map_or(first_digit, str::len);
        end = text.len() - text[first_digit..].trim_start_matches(is_digit).len();
        Some(start..end)
    })
}

pub(crate) fn numbers(site: &mut Site, arguments: &[Value]) -> Fallible<Value> {
    let text = arguments[0].to_text();
    let pieces = numerals(text.as_str());
    site.scan(text.bytes().len() * 4)?;
    let count = pieces.clone().count();
    site.reserve(count * size_of::<Value>())?;
    let mut values = Vec::with_capacity(count);
    for bytes in pieces {
        values.push(whole_number(site, &text, &text.as_str()[bytes], 10)?);
    }
    if let Some(warning) = foreign_digits(site, &text).or_else(|| doubt(site, &text)) {
        site.context.warn(warning)?;
    }
    Ok(Value::List(List::from(values).read_from(text.span())))
}

/// A digit such as `٣`. Powers, fractions and numbers in circles are not written to be read as one.
fn is_foreign_digit(c: char) -> bool {
    let is_symbol =
        matches!(c, '\0'..='\u{ff}' | '\u{2000}'..='\u{33ff}' | '\u{1f100}'..='\u{1f1ff}');
    !is_symbol && c.is_numeric() && !is_digit(c)
}

fn foreign_digits(site: &Site, text: &Text) -> Option<Problem> {
    let all = Some(text.as_str()).filter(|all| !all.is_ascii())?;
    let from_first = &all[all.find(is_foreign_digit)?..];
    let piece = from_first.split(|c| !is_foreign_digit(c)).next()?;
    let mend = "`numbers` reads the digits 0 to 9; `replace` each of these with the one that it stands for";
    Some(
        problem::doubtful_numbers(site.at, piece, "no number", mend)
            .caused_by(text.part(piece).span()),
    )
}

/// A warning about the first piece of `text` that most likely is not the whole numbers that it
/// reads as.
fn doubt(site: &Site, text: &Text) -> Option<Problem> {
    let all = text.as_str();
    // Whoever writes `-3` into a script's own text knows that its dashes are signs.
    let has_plain_minus = || {
        numerals(all)
            .any(|bytes| !all[..bytes.start].ends_with(is_digit) && all[bytes].starts_with(MINUSES))
    };
    let mut means_signs = None;
    let mut before: Option<std::ops::Range<usize>> = None;
    for bytes in numerals(all) {
        let number = &all[bytes.clone()];
        let (start, between) = before.as_ref().map_or((0, None), |before| {
            (before.start, Some(&all[before.end..bytes.start]))
        });
        let is_padded_group = number.len() == 3 && number.starts_with('0');
        let both = &all[start..bytes.end];
        let (piece, reading, mend) = match between {
            Some("")
                if !*means_signs.get_or_insert_with(|| {
                    text.span().is_some_and(|span| !site.context.is_input(span))
                        && has_plain_minus()
                }) =>
            {
                (
                    both,
                    "a number and a negative one",
                    "if the dash only separates, write `numbers(replace(t, \"-\", \" \"))`; if it is a sign, replace it with \" -\"",
                )
            }
            Some(".") => (
                both,
                "two whole numbers",
                "Walk has no fractions; write `replace(t, \".\", \" \")` for two numbers, or replace the point with \"\" for one",
            ),
            Some("," | "_" | "'") if is_padded_group => (
                both,
                "two numbers",
                "replace the separator with \"\" for one number, or with \" \" for two",
            ),
            _ => match all[..bytes.start].strip_suffix(|c| DASHES.contains(&c)) {
                Some(head) if !head.ends_with(char::is_alphanumeric) => (
                    &all[head.len()..bytes.end],
                    "a number with no sign",
                    "that dash is no minus sign; replace it with \"-\", or with \" \" if it only separates",
                ),
                _ => {
                    before = Some(bytes);
                    continue;
                }
            },
        };
        return Some(
            problem::doubtful_numbers(site.at, piece, reading, mend)
                .caused_by(text.part(piece).span()),
        );
    }
    None
}
