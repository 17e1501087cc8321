//! Tables of operators and words from other languages, with the Walk equivalent of each. The
//! `hints` module and the checker turn them into errors with quick fixes.

const DEF: &str = "define a function with `def`: `def square(n) { … }`";
const LET: &str = "declare a name with `let`: `let n = 3`";
const COMPARE: &str = "compare with `==`, `!=`, `<=` and `>=`";
const BLOCK: &str = "put the block in braces: `repeat 3 { forward }`";
const SET: &str =
    "use a table as a set: `let seen = table()`, `seen[x] = true`; `unique(xs)` removes duplicates";
const JOIN: &str = "append with `+=`: `xs += [x]`";

pub(super) const TABLE: &str =
    "an empty table is `table()`, or `table(0)` with a default; fill it with `t[key] = value`";

/// Opening and closing quotes of other languages.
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

pub(crate) struct ForeignSyntax {
    spellings: &'static [&'static str],
    pub help: &'static str,
    /// Templates for the Walk equivalent. `$1` and `$2` stand for the arguments of a call.
    pub(super) replacements: &'static [&'static str],
}

const fn foreign(
    spellings: &'static [&'static str],
    help: &'static str,
    fixes: &'static [&'static str],
) -> ForeignSyntax {
    ForeignSyntax {
        spellings,
        help,
        replacements: fixes,
    }
}

/// An operator must come before any shorter one that is its prefix.
#[rustfmt::skip]
const OPERATORS: &[ForeignSyntax] = &[
    foreign(&["&&"], "write `and`", &[" and "]),
    foreign(&["||"], "write `or`", &[" or "]),
    foreign(&["&"], "Walk has no bitwise operators; use `n % 2` for the lowest bit, or `and` for booleans", &[]),
    foreign(&["|"], "Walk has no bitwise operators; use a table as a set, or `or` for booleans", &[]),
    foreign(&["^"], "Walk has no bitwise or power operators; use `a != b` for exclusive or, and `x * x` for a \
     square", &[]),
    foreign(&["<<", ">>"], "Walk has no bitwise operators; to shift by one bit, write `n * 2` or `n / 2`", &[]),
    foreign(&["~"], "Walk has no bitwise operators; negate a boolean with `not`", &[]),
    foreign(&["==="], COMPARE, &["=="]),
    foreign(&["!==", "<>"], COMPARE, &["!="]),
    foreign(&["=<"], COMPARE, &["<="]),
    foreign(&["=>"], COMPARE, &[">="]),
    foreign(&["!"], "write `not`: `not ahead.open`", &[" not "]),
    foreign(&["//"], "a comment starts with `#`; to divide and round down, write `/`", &["/", "#"]),
    foreign(&["/*"], "a comment starts with `#` and runs to the end of the line", &[]),
    foreign(&["++"], "write `x += 1`", &[" += 1"]),
    foreign(&["--"], "write `x -= 1`", &[" -= 1"]),
    foreign(&["/=", "%="], "write it out: `x = x / 2`", &[]),
    foreign(&["**"], "multiply instead: `x * x`", &[]),
    foreign(&[":="], LET, &[]),
    foreign(&["?"], "write `if condition { a } else { b }`", &[]),
];

#[rustfmt::skip]
const WORDS: &[ForeignSyntax] = &[
    foreign(&["fn", "func", "function", "fun", "proc", "sub"], DEF, &["def"]),
    foreign(&["var", "const", "val", "local", "mut"], LET, &["let"]),
    foreign(&["elif", "elsif", "elseif"], "write `else if`", &["else if"]),
    foreign(&["then", "do", "end", "begin"], BLOCK, &[]),
    foreign(&["loop", "forever"], "write `while true { … }`", &["while true"]),
    foreign(&["range"], "write a range as `0..n`, or as `1..=n` to include n", &["0..$1", "$1..$2"]),
    foreign(&["turn_left", "turnLeft", "turnleft", "lt"], "write `left`", &["left", "left $1"]),
    foreign(&["turn_right", "turnRight", "turnright", "rt"], "write `right`", &["right", "right $1"]),
    foreign(&["turn"], "write `left` or `right`", &[]),
    foreign(&["move", "fd", "go", "advance"], "write `forward`", &["forward", "forward $1"]),
    foreign(&["backward", "backwards", "bk"], "write `back`", &["back", "back $1"]),
    foreign(&["println", "printf", "puts", "echo"], "write `print a, b`", &["print", "print $1", "print $1, $2"]),
    foreign(&["console"], "write `print a, b`", &[]),
    foreign(&["True"], "write `true`", &["true"]),
    foreign(&["False"], "write `false`", &["false"]),
    foreign(&["str", "to_string"], "use string interpolation: \"{n}\"", &["\"{$1}\""]),
    foreign(&["length"], "write `len(xs)`", &["len($1)"]),
    foreign(&["append", "push"], JOIN, &["$1 += [$2]"]),
    foreign(&["extend"], JOIN, &["$1 += $2"]),
    foreign(&["pop"], "read `last(xs)`, then remove it: `xs = xs[..len(xs) - 1]`", &[]),
    foreign(&["sorted"], "write `sort(xs)`; to sort by a key, sort pairs: `sort([key(x), x] for x in xs)`", &["sort($1)"]),
    foreign(&["reversed"], "write `reverse(xs)`", &["reverse($1)"]),
    foreign(&["dict", "defaultdict", "Counter", "setdefault"], TABLE, &["table()"]),
    foreign(&["set"], SET, &["table()", "unique($1)"]),
    foreign(&["add"], SET, &["$1[$2] = true"]),
    foreign(&["get"], "read `t[key]`; `table(default)` gives a value for missing keys, and `key in t` tests for one", &["$1[$2]"]),
    foreign(&["items", "values"], "`for key in t` iterates over the keys, and `t[key]` is the value", &[]),
    foreign(&["del", "remove", "discard"], "remove items or keys with `-`: `xs -= [x]`", &["$1 -= [$2]"]),
    foreign(&["contains", "includes"], "write `x in xs`", &["$2 in $1"]),
    foreign(&["enumerate", "zip"], "loop over the indexes: `for i in 0..len(xs)`", &[]),
    foreign(&["list", "tuple"], "write a list as `[a, b]`, or as `[x for x in xs]`", &["[]", "[x for x in $1]"]),
    foreign(&["pass"], "a block may be empty: `{ }`", &[""]),
    foreign(&["None"], "Walk has no null value; use `-1`, `false` or an empty list", &[]),
];

impl ForeignSyntax {
    /// The Walk equivalent of a call with these arguments, or of the bare word if there are none.
    pub fn replacement(&self, arguments: &[&str]) -> Option<String> {
        let takes_them = |fix: &&&str| fix.matches('$').count() == arguments.len();
        let mut pieces = self.replacements.iter().find(takes_them)?.split('$');
        let mut fixed = pieces.next()?.to_owned();
        for piece in pieces {
            let (number, rest) = piece.split_at_checked(1)?;
            fixed.extend([arguments.get(number.parse::<usize>().ok()? - 1)?, rest]);
        }
        Some(fixed)
    }
}

/// The foreign operator that `text` starts with.
pub(super) fn operator(text: &str) -> Option<(&'static str, &'static ForeignSyntax)> {
    if text.starts_with("!=") && !text.starts_with("!==") {
        return None;
    }
    OPERATORS.iter().find_map(|hint| {
        let mut spellings = hint.spellings.iter();
        Some((*spellings.find(|sign| text.starts_with(**sign))?, hint))
    })
}

/// Looks up a foreign word. These words are valid names, so call this only for a name that is
/// undefined.
pub(crate) fn word(word: &str) -> Option<&'static ForeignSyntax> {
    WORDS.iter().find(|hint| hint.spellings.contains(&word))
}
