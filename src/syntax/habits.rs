//! Spellings that people bring from other languages, and what Walk writes instead.

const DEF: &str = "define a function with `def`: `def square(n) { … }`";
const LET: &str = "declare a name with `let`: `let n = 3`";
const COMMENT: &str = "a comment starts with `#` and ends with the line";
const QUOTES: &str = "text stands between straight double quotes: \"like this\"";
const ASSIGN: &str = "write it out: `x = x / 2`";
const PRINT: &str = "write `print a, b`";
const RANGE: &str = "write a range with two dots: `0..n`";
const BLOCK: &str = "a block stands between braces: `repeat 3 { forward }`";

pub(super) const TABLE: &str =
    "an empty table is `table()`, or `table(0)` with a default; fill it with `t[key] = value`";

const SYMBOLS: &[(&[&str], &str)] = &[
    (&["&&", "&"], "write `and`"),
    (&["||", "|"], "write `or`"),
    (
        &["===", "!==", "<>", "=<", "=>"],
        "compare with `==`, `!=`, `<=` and `>=`",
    ),
    (
        &["//"],
        "a comment starts with `#`; to divide and round down, write `/`",
    ),
    (&["/*"], COMMENT),
    (&["++"], "write `x += 1`"),
    (&["--"], "write `x -= 1`"),
    (&["/=", "%="], ASSIGN),
    (&["**", "^"], "multiply instead: `x * x`"),
    (&[":="], LET),
    (&["?"], "write `if condition { a } else { b }`"),
    (&["'", "‘", "’", "“", "”", "`"], QUOTES),
];

const WORDS: &[(&[&str], &str)] = &[
    (&["fn", "func", "function", "fun", "proc", "sub"], DEF),
    (&["var", "const", "val", "local", "mut"], LET),
    (&["elif", "elsif", "elseif"], "write `else if`"),
    (&["then", "do", "end", "begin"], BLOCK),
    (&["loop", "forever"], "write `while true { … }`"),
    (&["range"], RANGE),
    (&["turn_left", "turnLeft", "turnleft", "lt"], "write `left`"),
    (
        &["turn_right", "turnRight", "turnright", "rt"],
        "write `right`",
    ),
    (&["turn"], "write `left` or `right`"),
    (&["move", "fd", "go", "advance"], "write `forward`"),
    (&["backward", "backwards", "bk"], "write `back`"),
    (&["println", "printf", "puts", "echo", "console"], PRINT),
    (&["True"], "write `true`"),
    (&["False"], "write `false`"),
    (&["str", "to_string"], "put the value in a text: \"{n}\""),
    (&["length"], "write `len(xs)`"),
    (
        &["append", "push", "extend"],
        "lists are joined: `xs += [x]`",
    ),
    (
        &["pop"],
        "read `last(xs)`, then drop it: `xs = xs[..len(xs) - 1]`",
    ),
    (
        &["sorted"],
        "write `sort(xs)`; to sort by a key, sort pairs: `sort([key(x), x] for x in xs)`",
    ),
    (&["reversed"], "write `reverse(xs)`"),
    (&["dict", "defaultdict", "Counter", "setdefault"], TABLE),
    (
        &["set", "add"],
        "a table is also the set: `let seen = table()`, `seen[x] = true`; `unique(xs)` drops repeats",
    ),
    (
        &["get"],
        "read `t[key]`; `table(default)` gives a value for missing keys, and `key in t` tests for one",
    ),
    (
        &["items", "values"],
        "`for key in t` gives the keys, and `t[key]` their values",
    ),
    (
        &["del", "remove", "discard"],
        "take items or keys out with `-`: `xs -= [x]`",
    ),
    (&["contains", "includes"], "write `x in xs`"),
    (
        &["enumerate", "zip"],
        "count the indexes: `for i in 0..len(xs)`",
    ),
    (
        &["list", "tuple"],
        "write a list as `[a, b]`, or as `[x for x in xs]`",
    ),
    (&["pass"], "a block may be empty: `{ }`"),
    (&["None"], "use `-1`, `false` or an empty list for nothing"),
];

/// The foreign symbol that `text` starts with, and the advice for it.
pub(crate) fn symbol(text: &str) -> Option<(&'static str, &'static str)> {
    if text.starts_with('!') && !text.starts_with("!=") {
        return Some(("!", "write `not`: `not ahead.open`"));
    }
    SYMBOLS.iter().find_map(|(spellings, advice)| {
        spellings
            .iter()
            .find(|spelling| text.starts_with(**spelling))
            .map(|spelling| (*spelling, *advice))
    })
}

/// The advice for a foreign word. Such words are free as names, so ask only once one is unknown.
pub(crate) fn word(word: &str) -> Option<&'static str> {
    WORDS
        .iter()
        .find(|(spellings, _)| spellings.contains(&word))
        .map(|(_, advice)| *advice)
}
