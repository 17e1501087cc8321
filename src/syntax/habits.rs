//! Spellings that people bring from other languages, and what Walk writes instead.

const DEF: &str = "define a function with `def`: `def square(n) { … }`";
const LET: &str = "declare a name with `let`: `let n = 3`";
const COMMENT: &str = "a comment starts with `#` and ends with the line";
const QUOTES: &str = "text stands between straight double quotes: \"like this\"";
const ASSIGN: &str = "write it out: `x = x * 2`";
const PRINT: &str = "write `print a, b`";
const RANGE: &str = "write a range with two dots: `0..n`";
const BLOCK: &str = "a block stands between braces: `repeat 3 { forward }`";

const SYMBOLS: &[(&[&str], &str)] = &[
    (&["&&", "&"], "write `and`"),
    (&["||", "|"], "write `or`"),
    (&["===", "!==", "<>", "=<", "=>"], "compare with `==`, `!=`, `<=` and `>=`"),
    (&["//"], "a comment starts with `#`; to divide and round down, write `/`"),
    (&["/*"], COMMENT),
    (&["++"], "write `x += 1`"),
    (&["--"], "write `x -= 1`"),
    (&["*=", "/=", "%="], ASSIGN),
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
    (&["continue"], "put the rest of the round inside an `if`"),
    (&["range"], RANGE),
    (&["turn_left", "turnLeft", "turnleft", "lt"], "write `left`"),
    (&["turn_right", "turnRight", "turnright", "rt"], "write `right`"),
    (&["turn"], "write `left` or `right`"),
    (&["move", "fd", "go", "advance"], "write `forward`"),
    (&["backward", "backwards", "bk"], "write `back`"),
    (&["println", "printf", "puts", "echo", "console"], PRINT),
    (&["True"], "write `true`"),
    (&["False"], "write `false`"),
    (&["str", "to_string"], "put the value in a text: \"{n}\""),
    (&["length"], "write `len(xs)`"),
    (&["append", "push"], "lists are joined: `xs += [x]`"),
];

/// The foreign symbol that `text` starts with, and the advice for it.
pub(crate) fn symbol(text: &str) -> Option<(&'static str, &'static str)> {
    if text.starts_with('!') && !text.starts_with("!=") {
        return Some(("!", "write `not`: `not ahead.open`"));
    }
    SYMBOLS.iter().find_map(|(spellings, advice)| {
        spellings.iter().find(|spelling| text.starts_with(**spelling)).map(|spelling| (*spelling, *advice))
    })
}

/// The advice for a foreign word. Such words are free as names, so ask only once one is unknown.
pub(crate) fn word(word: &str) -> Option<&'static str> {
    WORDS.iter().find(|(spellings, _)| spellings.contains(&word)).map(|(_, advice)| *advice)
}
