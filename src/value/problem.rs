//! The messages for errors in operations on values.

use super::TypeSet;
use crate::report::diagnostic::{Problem, problems};
use crate::report::source::Span;

problems! {
    Error "type" wrong_type(wanted, found, help) "expected {wanted}, found {found}", "this is {found}", "{help}";
    Error "type" cannot_add(first, second, help) "cannot add {first} and {second}", "incompatible types", "{help}";
    Error "type" cannot_order(first, second) "cannot compare {first} with {second}", "compared here",
        "only two integers, strings, lists, cells or walkers can be ordered; `int(s)` converts a string to an integer";
    Error "read-only" immutable_string() "cannot assign to a character of a string", "strings are immutable",
        "convert it to a list with `chars(s)`, change that, and `join` it again";
    Error "overflow" overflow(expression) "{expression} does not fit in 64 bits", "overflows",
        "integers range from -9_223_372_036_854_775_808 to 9_223_372_036_854_775_807";
    Error "big-number" big_number() "integer is too large", "over 64 bits",
        "the largest integer is 9_223_372_036_854_775_807";
    Error "divide-by-zero" divide_by_zero(expression) "division by zero in {expression}", "the divisor is 0",
        "test the divisor first: `if n != 0 {{ … }}`";
    Error "out-of-range" out_of_range(index, value, length, help) "{index} is out of range for {value}",
        "the length is {length}", "{help}";
    Error "out-of-range" no_first_item(value) "{value} has no first item", "it is empty",
        "give a default, as in `first(xs, -1)`; a comprehension then needs brackets";
    Error "out-of-range" no_last_item(value) "{value} has no last item", "it is empty", "check its `len` first";
    Error "missing-key" missing_key(key, table) "key {key} not found in {table}", "missing key",
        "test it first with `key in t`, or give the table a default: `table(0)`";
    Error "wrong-length" wrong_length(wanted, length, value) "expected {wanted}, but {value} has {length}",
        "the length is {length}", "give a name for each item, with `_` for those you do not need, or slice the list with `xs[..n]`";
    Error "bad-argument" chunk_size(size) "invalid chunk size {size}", "the size is {size}", "the size must be 1 or more";
    Error "bad-argument" nothing_to_compare() "an empty list has no minimum or maximum", "the list is empty",
        "check its `len` first";
    Error "bad-argument" nothing_to_replace() "cannot replace the empty string", "the pattern is empty",
        "to put something between the characters, write `join(s, sep)`";
    Error "bad-argument" invalid_base(base) "invalid base {base}", "the base is {base}", "the base must be from 2 to 36";
    Error "bad-argument" negative_width(width) "invalid width {width}", "the width is {width}",
        "the width must be 0 or more";
    Error "bad-argument" negative_exponent(exponent) "invalid exponent {exponent}", "the exponent is {exponent}",
        "Walk has no fractions, so the exponent must be 0 or more";
    Error "bad-argument" random_bound(bound) "invalid bound {bound} for `random`", "the bound is {bound}",
        "`random(n)` draws from 0 to n - 1, so n must be 1 or more";
    Error "bad-argument" nothing_to_draw(value) "{value} has no item to draw", "it is empty", "check its `len` first";
    Error "negative-repeat" negative_repeat(count) "cannot repeat {count} times", "the count is {count}",
        "the count must be 0 or more; `max(n, 0)` ensures that";
    Error "not-a-number" not_an_integer(text) "{text} is not an integer", "not an integer",
        "`int` accepts digits with an optional sign; `numbers(s)` extracts the integers from any string";
    Error "not-a-number" not_an_integer_in_base(text, base) "{text} is not an integer in base {base}", "not an integer",
        "the digits are 0-9 and then a-z, each less than the base, with no prefix such as `0x`";
    Error "nowhere" nowhere(purpose) "there is no cell here to {purpose}", "this is nowhere",
        "it is off the map or behind a wall, or `find` found nothing; test `.open` first";
    Error "stale-cell" stale_cell() "this cell is from before the last `world` statement", "stale cell",
        "`world` resets the map; store the cell's `.row` and `.col`, or look it up again";
    Error "stale-walker" stale_walker() "this walker is from before the last `world` statement", "stale walker",
        "`world` resets the map and removes all walkers; create them after it, or restart one with `with w {{ walk {{}} }}`";
    Error "max-memory" too_much_memory(limit) "memory limit of {limit} exceeded", "the limit was reached here",
        "values, worlds, walks and searches all count; raise the limit with `--max-memory SIZE`";

    Error "misread" foreign_digits(text) "`numbers` would skip the digits `{text}`", "not 0 to 9",
        "write the number with the digits 0 to 9; to skip these digits, `replace` them with a space";
    Error "misread" decimal_point(text) "`numbers` would read `{text}` as two integers", "a fraction?",
        "Walk has no fractions, so write an integer here; for two numbers, use `numbers(replace(TEXT, \".\", \" \"))`";
    Error "misread" digit_groups(text, separator) "`numbers` would read `{text}` as two numbers", "one number?",
        "write one number without the `{separator}`; for two numbers, use `numbers(replace(TEXT, \"{separator}\", \" \"))`";
    Error "misread" hyphen_or_minus(text, sign) "the `{sign}` in `{text}` could be a hyphen or a minus sign", "negative?",
        "put a space in the input, after a hyphen or before a minus sign; or use `numbers(replace(TEXT, \"{sign}\", \" \"))` for hyphens, and `numbers(replace(TEXT, \"{sign}\", \" -\"))` for minus signs";
    Error "misread" dash_as_minus(text, dash) "`numbers` would read `{text}` as a positive number", "a dash, not a minus sign",
        "write `-` for a negative number; if the dash is a separator, use `numbers(replace(TEXT, \"{dash}\", \" \"))`";
}

/// A type error, with help that depends on the expected and the actual type.
pub(crate) fn mismatch(at: Span, found: &str, found_type: TypeSet, wanted: TypeSet) -> Problem {
    let (found_type, wanted) = (found_type.outer(), wanted.outer());
    let help = match (wanted, found_type) {
        (TypeSet::BOOL, TypeSet::CELL) => "test a field of the cell, as in `ahead.open`".into(),
        (TypeSet::BOOL, _) => "use a comparison, as in `n != 0`".into(),
        (TypeSet::INT, TypeSet::STRING) => "`int(s)` converts a string to an integer".into(),
        (TypeSet::INT, TypeSet::BOOL) => {
            "`count(xs)` counts true values, and `if c { 1 } else { 0 }` converts one to an integer"
                .into()
        }
        (TypeSet::INT, TypeSet::LIST) => {
            "take one item, as in `xs[0]`; to repeat a list, put it first: `xs * n`".into()
        }
        (TypeSet::STRING, TypeSet::INT) => {
            "put a string in quotes; \"{n}\" converts an integer to a string".into()
        }
        (TypeSet::STRING, TypeSet::LIST) => {
            "take one item, as in `xs[0]`, or each with `for x in xs`".into()
        }
        (TypeSet::SEQUENCE, TypeSet::INT) => "to count up to n, write the range `0..n`".into(),
        (TypeSet::LIST | TypeSet::COLLECTION, _) => "for a list of one item, write `[x]`".into(),
        (TypeSet::WALKER, _) => "create a walker with `walker(CELL, DIRECTION)`".into(),
        (TypeSet::CELL, TypeSet::WALKER) => "the cell of a walker is `w.here`".into(),
        (TypeSet::CELL, _) => "get a cell with `here`, `ahead`, `cell(row, col)` or `find`".into(),
        _ => format!("write {} here", wanted.describe()),
    };
    wrong_type(at, wanted.describe(), found, help)
}

pub(crate) fn mismatched_addition(at: Span, first: &str, second: &str, types: TypeSet) -> Problem {
    let help = if types.outer() == TypeSet::TABLE | TypeSet::LIST {
        "add a key to a table by assigning it: `t[key] = true`"
    } else if types.contains(TypeSet::LIST) {
        "to append an item, put it in a list: `xs + [x]`"
    } else if types.contains(TypeSet::STRING) {
        "put values into a string with braces, as in \"a {n}\", or convert with `int(s)`"
    } else {
        "`+` adds two integers, or concatenates two strings or two lists"
    };
    cannot_add(at, first, second, help)
}
