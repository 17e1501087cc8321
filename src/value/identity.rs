//! Whether a script could tell two values apart. That is stricter than `==`: the order of a table's
//! keys counts, and so do its default and the sort of a nowhere. Where in the input a text was read
//! does not count, since only the place of an error shows it.

use super::Value;

/// Adds the items that it has `compared`, and says no once those pass the `most`.
pub(crate) fn are_identical(a: &Value, b: &Value, compared: &mut u64, most: u64) -> bool {
    // Values may be nested deeper than any stack.
    let mut pending = Vec::new();
    let mut is_alike = are_alike(a, b, compared, &mut pending);
    while is_alike && let Some((a, b)) = pending.pop() {
        is_alike = *compared <= most && have_alike_items(&a, &b, compared, &mut pending);
    }
    is_alike
}

/// Leaves lists and tables of one length `pending`.
#[inline]
fn are_alike(a: &Value, b: &Value, compared: &mut u64, pending: &mut Vec<(Value, Value)>) -> bool {
    *compared += 1;
    match (a, b) {
        _ if a.is(b) => true,
        (Value::Text(a), Value::Text(b)) if a.bytes().len() == b.bytes().len() => {
            *compared += a.bytes().len() as u64 / 64;
            a.bytes() == b.bytes()
        }
        (Value::List(_), Value::List(_)) | (Value::Table(_), Value::Table(_))
            if a.len() == b.len() =>
        {
            *compared += 8;
            pending.push((a.clone(), b.clone()));
            true
        }
        _ => false,
    }
}

fn have_alike_items(
    a: &Value,
    b: &Value,
    compared: &mut u64,
    pending: &mut Vec<(Value, Value)>,
) -> bool {
    let mut are_alike = |a: &Value, b: &Value| are_alike(a, b, compared, pending);
    match (a, b) {
        // Ranges of one length that are not the same differ in their first number.
        (Value::List(a), Value::List(b)) => {
            (0..a.len()).all(|index| are_alike(&a.borrow_at(index), &b.borrow_at(index)))
        }
        (Value::Table(a), Value::Table(b)) => {
            let defaults = [a, b].map(|table| table.default().unwrap_or(&Value::Unset));
            let mut entries = a.entries().zip(b.entries());
            are_alike(defaults[0], defaults[1])
                && entries.all(|(a, b)| are_alike(a.0, b.0) && are_alike(a.1, b.1))
        }
        _ => false,
    }
}
