//! Syntax errors for code that is written as in another language, each with a quick fix. The
//! checker also uses the tables of foreign operators and words.

use super::ast::{Expr, Name};
use super::keyword::Keyword;
use super::parser::{ParseFailure, Parsed, Parser, syntax_error};
use super::problem;
use super::token::{at_end_of_statement, closing_quote, first_word, foreign_string, skip_blanks};
use crate::report::diagnostic::Problem;
use crate::report::source::Span;
use nom::multi::separated_list1;
use nom::{Err, Parser as _};

const QUOTES: &str = "strings use straight double quotes: \"like this\"";
pub(super) const PATTERN: &str = "to destructure a list, put the names in brackets: `[a, b]`";
pub(super) const GROUP: &str =
    "parentheses group a single value; `print a, b` needs none, and a list is written `[a, b]`";

/// Adds a quick fix to the error in `parsed`.
pub(super) fn with_quick_fix<T>(
    parsed: Parsed<'_, T>,
    span: Span,
    text: impl Into<Option<String>>,
) -> Parsed<'_, T> {
    match parsed {
        Err(Err::Failure(ParseFailure::Recoverable { problem, rest })) => {
            syntax_error(rest, problem.with_fix(span, text))
        }
        other => other,
    }
}

/// The error for a word from another language that is used without arguments.
pub(crate) fn foreign_word(Name { text, span }: Name) -> Option<Problem> {
    let hint = word(text)?;
    Some(problem::foreign_syntax(span, text, hint.help).with_fix(span, hint.replacement(&[])))
}

impl<'s> Parser<'s> {
    /// The error for the foreign quote, operator or word that `input` starts with.
    pub fn foreign_syntax(&self, input: &'s str) -> Option<Problem> {
        self.foreign_quote(input)
            .or_else(|| self.foreign_operator(input))
            .or_else(|| {
                let text = first_word(input);
                let span = self.span_of_first(input, text.len());
                foreign_word(Name { text, span })
            })
    }

    fn foreign_quote(&self, input: &'s str) -> Option<Problem> {
        let opener = input.chars().next()?;
        let closer = closing_quote(opener)?;
        let problem =
            problem::foreign_syntax(self.span_of_first(input, opener.len_utf8()), opener, QUOTES);
        let Some(quoted) = foreign_string(input) else {
            return Some(problem);
        };
        let inside = &quoted[opener.len_utf8()..quoted.len() - closer.len_utf8()];
        let escaped = inside
            .replace("\\'", "'")
            .replace("\\\"", "\"")
            .replace('"', "\\\"");
        let plain = format!("\"{}\"", escaped.replace('{', "\\{"));
        Some(problem.with_fix(self.span_of_first(input, quoted.len()), plain))
    }

    fn foreign_operator(&self, input: &'s str) -> Option<Problem> {
        let (sign, hint) = operator(input)?;
        let span = self.span_of_first(input, sign.len());
        let before = &self.text[..self.offset(input)];
        let line_so_far = before.trim_end_matches([' ', '\t']);
        let begins_line = line_so_far.is_empty() || line_so_far.ends_with('\n');
        let mut problem = problem::foreign_syntax(span, sign, hint.help);
        // `//` at the start of a line is a comment, not a division.
        for mut replacement in hint
            .replacements
            .iter()
            .copied()
            .filter(|&replacement| !begins_line || replacement != "/")
        {
            if before.ends_with([' ', '\n', '(', '[']) {
                replacement = replacement.trim_start();
            }
            if input[sign.len()..].starts_with([' ', '\n']) {
                replacement = replacement.trim_end();
            }
            problem = problem.with_fix(span, replacement.to_owned());
        }
        Some(problem)
    }

    /// The error for `x := 1`, `x /= 2` or any other foreign operator after `target`.
    pub fn foreign_assignment<T>(&self, target: Span, input: &'s str, help: &str) -> Parsed<'s, T> {
        let error = self.expected(input, "`=`", help);
        let name = &self.text[target.bytes()];
        match skip_blanks(input).split_at_checked(2) {
            Some((":=", rest)) => with_quick_fix(
                error,
                target.to(self.span_of_first(rest, 0)),
                format!("let {name} ="),
            ),
            Some((sign @ ("/=" | "%="), rest)) if let Ok((_, value)) = self.expression(rest) => {
                let (operator, written) = (&sign[..1], &self.text[value.span.bytes()]);
                let fixed = if written.chars().all(char::is_alphanumeric) {
                    format!("{name} = {name} {operator} {written}")
                } else {
                    format!("{name} = {name} {operator} ({written})")
                };
                with_quick_fix(error, target.to(value.span), fixed)
            }
            _ => error,
        }
    }

    /// The error for `a, b = b, a`, if `input` starts with that.
    pub fn bare_list_assignment(&self, input: &'s str) -> Option<(&'s str, Problem)> {
        let listed = |input, item: fn(&Self, &'s str) -> Parsed<'s, Expr<'s>>| {
            let mut items = separated_list1(self.symbol(","), |input| item(self, input));
            let (rest, items) = items.parse(input).ok()?;
            let written = &self.text[items.first()?.span.to(items.last()?.span).bytes()];
            let is_list = items.len() > 1;
            Some((
                rest,
                if is_list {
                    format!("[{written}]")
                } else {
                    written.to_owned()
                },
            ))
        };
        let (after_targets, targets) = listed(input, Self::postfix)?;
        let (rest, _) = self.symbol("=")(after_targets).ok()?;
        let (rest, values) = listed(rest, Self::expression)?;
        let fixed = format!("{targets} = {values}");
        let problem = problem::missing_list_brackets(self.span(input, after_targets), &fixed);
        Some((rest, problem.with_fix(self.span(input, rest), fixed)))
    }

    /// The error for `let a, b` and `for a, b`. The pattern is at `start`, and its first comma at
    /// `input`.
    pub fn bare_pattern<T>(&self, start: &'s str, input: &'s str, what: &str) -> Parsed<'s, T> {
        let (start, error) = (self.skip(start), self.expected(input, what, PATTERN));
        match separated_list1(self.symbol(","), |input| self.word(input)).parse(start) {
            Ok((rest, _)) => {
                let names = self.span(start, rest);
                with_quick_fix(error, names, format!("[{}]", &self.text[names.bytes()]))
            }
            Err(_) => error,
        }
    }

    /// The error for `(a, b)`, which opens at `start` and has its first comma at `input`.
    pub fn tuple<T>(&self, start: &'s str, input: &'s str) -> Parsed<'s, T> {
        let error = self.expected(input, "`)`", GROUP);
        let others = |input| self.separated(input, |item| self.expression(item));
        let Ok((rest, _)) = (self.symbol(","), others, self.symbol(")")).parse(input) else {
            return error;
        };
        let span = self.span(start, rest);
        let items = &start[1..span.bytes().len() - 1];
        let before = &self.text[..self.offset(start)];
        let is_printed = before.trim_end().ends_with(Keyword::Print.text());
        if is_printed && at_end_of_statement(rest) {
            let space = if before.ends_with(' ') { "" } else { " " };
            with_quick_fix(error, span, format!("{space}{}", items.trim()))
        } else {
            with_quick_fix(error, span, format!("[{items}]"))
        }
    }

    /// The error for a Python-style block whose colon is at `input`. The block is the rest of the
    /// line, or else the lines that are indented further.
    pub fn colon_block<T>(&self, input: &'s str, help: &str) -> Parsed<'s, T> {
        let error = self.expected(input, "`{`", help);
        // The fix is as long as the block, so skip it for an error that will only be counted.
        if self.errors.borrow().is_full() {
            return error;
        }
        let after = &skip_blanks(input)[1..];
        let margin = self.indentation(input);
        let mut lines = after.split('\n');
        let first = lines.next().unwrap_or_default();
        let mut length = first.len();
        let fixed = if skip_blanks(first).is_empty() {
            let is_inside =
                |line: &&str| line.is_empty() || line.len() - line.trim_start().len() > margin;
            length += lines
                .take_while(is_inside)
                .map(|line| line.len() + 1)
                .sum::<usize>();
            length = after[..length].trim_end().len();
            format!(" {{{}\n{:margin$}}}", &after[..length], "")
        } else if first.contains('#') {
            format!(" {{{first}\n{:margin$}}}", "")
        } else {
            format!(" {{ {} }}", first.trim())
        };
        with_quick_fix(error, self.span(input, &after[length..]), fixed)
    }
}

const DEF: &str = "define a function with `def`: `def square(n) { … }`";
const LET: &str = "declare a name with `let`: `let n = 3`";
const COMPARE: &str = "compare with `==`, `!=`, `<=` and `>=`";
const BLOCK: &str = "put the block in braces: `repeat 3 { forward }`";
const SET: &str =
    "use a table as a set: `tally(xs)` makes one from a list, and `seen[x] = true` adds to it";
const JOIN: &str = "append with `+=`: `xs += [x]`";

pub(super) const TABLE: &str =
    "an empty table is `table()`, or `table(0)` with a default; fill it with `t[key] = value`";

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
    foreign(&["^"], "Walk has no bitwise or power operators; use `a != b` for exclusive or, and `pow(a, b)` for a \
     power", &[]),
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
    foreign(&["**"], "a power is written `pow(a, b)`", &[]),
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
    foreign(&["dict", "defaultdict", "setdefault"], TABLE, &["table()"]),
    foreign(&["Counter"], "write `tally(xs)`", &["table(0)", "tally($1)"]),
    foreign(&["set"], SET, &["table()", "tally($1)"]),
    foreign(&["rand", "randrange", "randint", "choice"], "`random(n)` draws from 0 to n - 1, and `random(xs)` draws an item", &["random($1)"]),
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
