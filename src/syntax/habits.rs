//! Spellings that people bring from other languages, and what Walk writes instead.

const DEF: &str = "define a function with `def`: `def square(n) { … }`";
const LET: &str = "declare a name with `let`: `let n = 3`";
const COMPARE: &str = "compare with `==`, `!=`, `<=` and `>=`";
const BLOCK: &str = "a block stands between braces: `repeat 3 { forward }`";
const SET: &str =
    "a table is also the set: `let seen = table()`, `seen[x] = true`; `unique(xs)` drops repeats";
const JOIN: &str = "lists are joined: `xs += [x]`";

pub(super) const TABLE: &str =
    "an empty table is `table()`, or `table(0)` with a default; fill it with `t[key] = value`";

/// The quotes of other languages, each with the one that closes it.
pub(super) const QUOTES: [(char, char); 10] = [
    ('\'', '\''),
    ('`', '`'),
    ('‘', '’'),
    ('’', '’'),
    ('“', '”'),
    ('”', '”'),
    ('„', '“'),
    ('«', '»'),
    ('»', '«'),
    ('「', '」'),
];

pub(crate) struct Habit {
    spellings: &'static [&'static str],
    pub advice: &'static str,
    /// What Walk writes. `$1` and `$2` stand for the arguments of a call.
    pub(super) mends: &'static [&'static str],
}

const fn habit(
    spellings: &'static [&'static str],
    advice: &'static str,
    mends: &'static [&'static str],
) -> Habit {
    Habit {
        spellings,
        advice,
        mends,
    }
}

/// A sign stands before any that it starts with.
#[rustfmt::skip]
const SIGNS: &[Habit] = &[
    habit(&["&&"], "write `and`", &[" and "]),
    habit(&["||"], "write `or`", &[" or "]),
    habit(&["&"], "Walk has no bit operators; `n % 2` is the lowest bit, and conditions are joined by `and`", &[]),
    habit(&["|"], "Walk has no bit operators; a table serves as a set, and conditions are joined by `or`", &[]),
    habit(&["^"], "Walk has no bit operators and no powers; `a != b` says that just one condition holds, and `x * x` is a square", &[]),
    habit(&["<<", ">>"], "Walk has no bit operators; to shift by one place, write `n * 2` or `n / 2`", &[]),
    habit(&["~"], "Walk has no bit operators; the opposite of a condition is `not c`", &[]),
    habit(&["==="], COMPARE, &["=="]),
    habit(&["!==", "<>"], COMPARE, &["!="]),
    habit(&["=<"], COMPARE, &["<="]),
    habit(&["=>"], COMPARE, &[">="]),
    habit(&["!"], "write `not`: `not ahead.open`", &[" not "]),
    habit(&["//"], "a comment starts with `#`; to divide and round down, write `/`", &["/", "#"]),
    habit(&["/*"], "a comment starts with `#` and ends with the line", &[]),
    habit(&["++"], "write `x += 1`", &[" += 1"]),
    habit(&["--"], "write `x -= 1`", &[" -= 1"]),
    habit(&["/=", "%="], "write it out: `x = x / 2`", &[]),
    habit(&["**"], "multiply instead: `x * x`", &[]),
    habit(&[":="], LET, &[]),
    habit(&["?"], "write `if condition { a } else { b }`", &[]),
];

#[rustfmt::skip]
const WORDS: &[Habit] = &[
    habit(&["fn", "func", "function", "fun", "proc", "sub"], DEF, &["def"]),
    habit(&["var", "const", "val", "local", "mut"], LET, &["let"]),
    habit(&["elif", "elsif", "elseif"], "write `else if`", &["else if"]),
    habit(&["then", "do", "end", "begin"], BLOCK, &[]),
    habit(&["loop", "forever"], "write `while true { … }`", &["while true"]),
    habit(&["range"], "write a range with two dots: `0..n`, or `1..=n` to hold n", &["0..$1", "$1..$2"]),
    habit(&["turn_left", "turnLeft", "turnleft", "lt"], "write `left`", &["left", "left $1"]),
    habit(&["turn_right", "turnRight", "turnright", "rt"], "write `right`", &["right", "right $1"]),
    habit(&["turn"], "write `left` or `right`", &[]),
    habit(&["move", "fd", "go", "advance"], "write `forward`", &["forward", "forward $1"]),
    habit(&["backward", "backwards", "bk"], "write `back`", &["back", "back $1"]),
    habit(&["println", "printf", "puts", "echo"], "write `print a, b`", &["print", "print $1", "print $1, $2"]),
    habit(&["console"], "write `print a, b`", &[]),
    habit(&["True"], "write `true`", &["true"]),
    habit(&["False"], "write `false`", &["false"]),
    habit(&["str", "to_string"], "put the value in a text: \"{n}\"", &["\"{$1}\""]),
    habit(&["length"], "write `len(xs)`", &["len($1)"]),
    habit(&["append", "push"], JOIN, &["$1 += [$2]"]),
    habit(&["extend"], JOIN, &["$1 += $2"]),
    habit(&["pop"], "read `last(xs)`, then drop it: `xs = xs[..len(xs) - 1]`", &[]),
    habit(&["sorted"], "write `sort(xs)`; to sort by a key, sort pairs: `sort([key(x), x] for x in xs)`", &["sort($1)"]),
    habit(&["reversed"], "write `reverse(xs)`", &["reverse($1)"]),
    habit(&["dict", "defaultdict", "Counter", "setdefault"], TABLE, &["table()"]),
    habit(&["set"], SET, &["table()", "unique($1)"]),
    habit(&["add"], SET, &["$1[$2] = true"]),
    habit(&["get"], "read `t[key]`; `table(default)` gives a value for missing keys, and `key in t` tests for one", &["$1[$2]"]),
    habit(&["items", "values"], "`for key in t` gives the keys, and `t[key]` their values", &[]),
    habit(&["del", "remove", "discard"], "take items or keys out with `-`: `xs -= [x]`", &["$1 -= [$2]"]),
    habit(&["contains", "includes"], "write `x in xs`", &["$2 in $1"]),
    habit(&["enumerate", "zip"], "count the indexes: `for i in 0..len(xs)`", &[]),
    habit(&["list", "tuple"], "write a list as `[a, b]`, or as `[x for x in xs]`", &["[]", "[x for x in $1]"]),
    habit(&["pass"], "a block may be empty: `{ }`", &[""]),
    habit(&["None"], "use `-1`, `false` or an empty list for nothing", &[]),
];

impl Habit {
    /// How Walk writes a call with these arguments, or the bare word if there are none.
    pub fn mend(&self, arguments: &[&str]) -> Option<String> {
        let takes_them = |mend: &&&str| mend.matches('$').count() == arguments.len();
        let mut pieces = self.mends.iter().find(takes_them)?.split('$');
        let mut mended = pieces.next()?.to_owned();
        for piece in pieces {
            let (number, rest) = piece.split_at_checked(1)?;
            mended.extend([arguments.get(number.parse::<usize>().ok()? - 1)?, rest]);
        }
        Some(mended)
    }
}

/// The foreign sign that `text` starts with.
pub(super) fn sign(text: &str) -> Option<(&'static str, &'static Habit)> {
    if text.starts_with("!=") && !text.starts_with("!==") {
        return None;
    }
    SIGNS.iter().find_map(|habit| {
        let mut spellings = habit.spellings.iter();
        Some((*spellings.find(|sign| text.starts_with(**sign))?, habit))
    })
}

/// Foreign words are free as names, so ask only once one is unknown.
pub(crate) fn word(word: &str) -> Option<&'static Habit> {
    WORDS.iter().find(|habit| habit.spellings.contains(&word))
}
