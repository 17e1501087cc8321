//! Tables of operators and words from other languages, with the Walk equivalent of each. The
//! `hints` module and the checker turn them into errors with quick fixes.

const DEF: &str = "define a function with `def`: `def square(n) { … }`";
const LET: &str = "declare a name with `let`: `let n = 3`";
const COMPARE: &str = "compare with `==`, `!=`, `<=` and `>=`";
const BLOCK: &str = "a block stands between braces: `repeat 3 { forward }`";
const SET: &str =
    "a table is also the set: `let seen = table()`, `seen[x] = true`; `unique(xs)` drops repeats";
const JOIN: &str = "lists are joined: `xs += [x]`";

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
    foreign(&["&"], "Walk has no bit operators; `n % 2` is the lowest bit, and conditions are joined by `and`", &[]),
    foreign(&["|"], "Walk has no bit operators; a table serves as a set, and conditions are joined by `or`", &[]),
    foreign(&["^"], "Walk has no bit operators and no powers; `a != b` says that just one condition holds, and `x * x` is a square", &[]),
    foreign(&["<<", ">>"], "Walk has no bit operators; to shift by one place, write `n * 2` or `n / 2`", &[]),
    foreign(&["~"], "Walk has no bit operators; the opposite of a condition is `not c`", &[]),
    foreign(&["==="], COMPARE, &["=="]),
    foreign(&["!==", "<>"], COMPARE, &["!="]),
    foreign(&["=<"], COMPARE, &["<="]),
    foreign(&["=>"], COMPARE, &[">="]),
    foreign(&["!"], "write `not`: `not ahead.open`", &[" not "]),
    foreign(&["//"], "a comment starts with `#`; to divide and round down, write `/`", &["/", "#"]),
    foreign(&["/*"], "a comment starts with `#` and ends with the line", &[]),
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
    foreign(&["range"], "write a range with two dots: `0..n`, or `1..=n` to hold n", &["0..$1", "$1..$2"]),
    foreign(&["turn_left", "turnLeft", "turnleft", "lt"], "write `left`", &["left", "left $1"]),
    foreign(&["turn_right", "turnRight", "turnright", "rt"], "write `right`", &["right", "right $1"]),
    foreign(&["turn"], "write `left` or `right`", &[]),
    foreign(&["move", "fd", "go", "advance"], "write `forward`", &["forward", "forward $1"]),
    foreign(&["backward", "backwards", "bk"], "write `back`", &["back", "back $1"]),
    foreign(&["println", "printf", "puts", "echo"], "write `print a, b`", &["print", "print $1", "print $1, $2"]),
    foreign(&["console"], "write `print a, b`", &[]),
    foreign(&["True"], "write `true`", &["true"]),
    foreign(&["False"], "write `false`", &["false"]),
    foreign(&["str", "to_string"], "put the value in a text: \"{n}\"", &["\"{$1}\""]),
    foreign(&["length"], "write `len(xs)`", &["len($1)"]),
    foreign(&["append", "push"], JOIN, &["$1 += [$2]"]),
    foreign(&["extend"], JOIN, &["$1 += $2"]),
    foreign(&["pop"], "read `last(xs)`, then drop it: `xs = xs[..len(xs) - 1]`", &[]),
    foreign(&["sorted"], "write `sort(xs)`; to sort by a key, sort pairs: `sort([key(x), x] for x in xs)`", &["sort($1)"]),
    foreign(&["reversed"], "write `reverse(xs)`", &["reverse($1)"]),
    foreign(&["dict", "defaultdict", "Counter", "setdefault"], TABLE, &["table()"]),
    foreign(&["set"], SET, &["table()", "unique($1)"]),
    foreign(&["add"], SET, &["$1[$2] = true"]),
    foreign(&["get"], "read `t[key]`; `table(default)` gives a value for missing keys, and `key in t` tests for one", &["$1[$2]"]),
    foreign(&["items", "values"], "`for key in t` gives the keys, and `t[key]` their values", &[]),
    foreign(&["del", "remove", "discard"], "take items or keys out with `-`: `xs -= [x]`", &["$1 -= [$2]"]),
    foreign(&["contains", "includes"], "write `x in xs`", &["$2 in $1"]),
    foreign(&["enumerate", "zip"], "count the indexes: `for i in 0..len(xs)`", &[]),
    foreign(&["list", "tuple"], "write a list as `[a, b]`, or as `[x for x in xs]`", &["[]", "[x for x in $1]"]),
    foreign(&["pass"], "a block may be empty: `{ }`", &[""]),
    foreign(&["None"], "use `-1`, `false` or an empty list for nothing", &[]),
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
