//! The messages for errors in operations on values.

use super::TypeSet;
use crate::report::diagnostic::{Problem, problems};
use crate::report::source::Span;

problems! {
    Error "type" wrong_type(wanted, found, help) "expected {wanted}, found {found}", "this is {found}", "{help}";
    Error "type" cannot_add(first, second, help) "cannot add {first} and {second}", "these do not add up", "{help}";
    Error "type" cannot_order(first, second) "cannot put {first} and {second} in order", "compared here",
        "only two numbers, texts, lists, cells or walkers have an order; `int(t)` makes a number of a text";
    Error "read-only" immutable_string() "a character of a text cannot be assigned", "part of a text",
        "make a list with `chars(t)`, change that, and `join` it again";
    Error "overflow" overflow(expression) "{expression} does not fit in 64 bits", "overflows",
        "whole numbers lie between -9_223_372_036_854_775_808 and 9_223_372_036_854_775_807";
    Error "big-number" big_number() "this number is too large", "over 64 bits",
        "whole numbers go up to 9_223_372_036_854_775_807";
    Error "divide-by-zero" divide_by_zero(expression) "{expression} divides by zero", "the divisor is 0",
        "test the divisor first: `if n != 0 {{ … }}`";
    Error "out-of-range" out_of_range(index, value, length, help) "{index} is out of range for {value}",
        "the length is {length}", "{help}";
    Error "out-of-range" no_first_item(value) "{value} has no first item", "it is empty",
        "give a default, as in `first(xs, -1)`; a comprehension then needs its brackets";
    Error "out-of-range" no_last_item(value) "{value} has no last item", "it is empty", "check its `len` first";
    Error "missing-key" missing_key(key, table) "there is no key {key} in {table}", "a missing key",
        "test it first with `key in t`, or give the table a default: `table(0)`";
    Error "wrong-length" wrong_length(wanted, length, value) "expected {wanted}, but {value} has {length}",
        "the length is {length}", "give a name for each item, `_` for one that is not needed, or cut the list with `xs[..n]`";
    Error "bad-argument" chunk_size(size) "cannot cut chunks of {size}", "the size is {size}", "the size must be 1 or more";
    Error "bad-argument" nothing_to_compare() "an empty list has no least or greatest item", "the list is empty",
        "check its `len` first";
    Error "bad-argument" nothing_to_replace() "the empty text is in no text, so it cannot be replaced", "replaces nothing",
        "to put something between the characters, write `join(t, sep)`";
    Error "bad-argument" invalid_base(base) "there are no digits in base {base}", "the base is {base}", "the base must be from 2 to 36";
    Error "bad-argument" negative_width(width) "digits cannot be padded to a width of {width}", "the width is {width}",
        "the width must be 0 or more";
    Error "negative-repeat" negative_repeat(count) "cannot repeat {count} times", "the count is {count}",
        "the count must be 0 or more; `max(n, 0)` makes sure of it";
    Error "not-a-number" not_an_integer(text) "{text} is no whole number", "no number",
        "`int` reads digits with an optional sign; `numbers(t)` picks the numbers out of any text";
    Error "not-a-number" not_an_integer_in_base(text, base) "{text} is no whole number in base {base}", "no number",
        "the digits are 0-9 and then a-z, each below the base, with no prefix such as `0x`";
    Error "nowhere" nowhere(purpose) "there is no cell here to {purpose}", "this is nowhere",
        "it lies off the map or behind a wall, or `find` found nothing; test `.open` first";
    Error "stale-cell" stale_cell() "this cell belongs to an earlier selection of a world", "a stale cell",
        "`world` makes a fresh map; keep the `.row` and `.col`, or look the cell up again";
    Error "stale-walker" stale_walker() "this walker belongs to an earlier selection of a world", "a stale walker",
        "`world` makes a fresh map with no walkers; make them after it, or begin a fresh walk with `with w {{ walk {{}} }}`";
    Error "max-memory" too_much_memory(limit) "gave up: this needs more than {limit} of memory", "the limit was reached here",
        "values, worlds, walks and searches all count; allow more with `--max-memory SIZE`";

    Error "misread" foreign_digits(text) "`numbers` would skip the digits `{text}`", "not 0 to 9",
        "write the number with the digits 0 to 9; if it is meant to be skipped, `replace` these digits with a space";
    Error "misread" decimal_point(text) "`numbers` would read `{text}` as two integers", "a fraction?",
        "Walk has no fractions, so write an integer here; if two numbers are meant, use `numbers(replace(TEXT, \".\", \" \"))`";
    Error "misread" digit_groups(text, separator) "`numbers` would read `{text}` as two numbers", "one number?",
        "write one number without the `{separator}`; if two are meant, use `numbers(replace(TEXT, \"{separator}\", \" \"))`";
    Error "misread" hyphen_or_minus(text, sign) "the `{sign}` in `{text}` could be a hyphen or a minus sign", "negative?",
        "put a space in the input, after a hyphen or before a minus sign; or use `numbers(replace(TEXT, \"{sign}\", \" \"))` for hyphens, and `numbers(replace(TEXT, \"{sign}\", \" -\"))` for minus signs";
    Error "misread" dash_as_minus(text, dash) "`numbers` would read `{text}` as a positive number", "a dash, not a minus sign",
        "write `-` for a negative number; if the dash only separates, use `numbers(replace(TEXT, \"{dash}\", \" \"))`";
}

/// A type error, with help that depends on the expected and the actual type.
pub(crate) fn mismatch(at: Span, found: &str, found_type: TypeSet, wanted: TypeSet) -> Problem {
    let (found_type, wanted) = (found_type.outer(), wanted.outer());
    let help = match (wanted, found_type) {
        (TypeSet::BOOL, TypeSet::CELL) => "ask something of the cell, as in `ahead.open`".into(),
        (TypeSet::BOOL, _) => "a condition is true or false; compare, as in `n != 0`".into(),
        (TypeSet::INT, TypeSet::STRING) => "`int(t)` makes a number of a text".into(),
        (TypeSet::INT, TypeSet::BOOL) => {
            "`count(xs)` counts conditions, and `if c { 1 } else { 0 }` makes a number of one"
                .into()
        }
        (TypeSet::INT, TypeSet::LIST) => {
            "take one item, as in `xs[0]`; to repeat a list, put it first: `xs * n`".into()
        }
        (TypeSet::STRING, TypeSet::INT) => {
            "a text stands in quotes, and \"{n}\" makes one of a number".into()
        }
        (TypeSet::STRING, TypeSet::LIST) => {
            "take one item, as in `xs[0]`, or each with `for x in xs`".into()
        }
        (TypeSet::SEQUENCE, TypeSet::INT) => "a list of the numbers below n is `0..n`".into(),
        (TypeSet::LIST | TypeSet::COLLECTION, _) => {
            "one item makes a list between brackets: `[x]`".into()
        }
        (TypeSet::WALKER, _) => "walkers come from `walker(CELL, DIRECTION)`".into(),
        (TypeSet::CELL, TypeSet::WALKER) => "the cell of a walker is `w.here`".into(),
        (TypeSet::CELL, _) => "cells come from `here`, `ahead`, `cell(row, col)` and `find`".into(),
        _ => format!("write {} here", wanted.describe()),
    };
    wrong_type(at, wanted.describe(), found, help)
}

pub(crate) fn cannot_join(at: Span, first: &str, second: &str, types: TypeSet) -> Problem {
    let help = if types.outer() == TypeSet::TABLE | TypeSet::LIST {
        "add a key to a table by assigning it: `t[key] = true`"
    } else if types.contains(TypeSet::LIST) {
        "a list is joined to a list: `xs + [x]`"
    } else if types.contains(TypeSet::STRING) {
        "put values into a text with braces, as in \"a {n}\", or use `int(t)`"
    } else {
        "`+` adds two numbers, or joins two texts or two lists"
    };
    cannot_add(at, first, second, help)
}
