//! The messages for syntax errors.

use crate::report::diagnostic::problems;

problems! {
    Error "syntax" expected(what, found, help) "expected {what}, found {found}", "expected {what}", "{help}";
    Error "syntax" unmatched_closer(closer) "unexpected closing `{closer}`", "no matching opening bracket",
        "remove it, or add the opening bracket";
    Error "syntax" else_without_if() "`else` without a matching `if`", "no `if` before it",
        "write `if condition {{ … }} else {{ … }}`";
    Error "syntax" chained_comparison() "comparisons cannot be chained", "a second comparison",
        "join two comparisons with `and`: `a < b and b < c`";
    Error "syntax" unused_value() "this value is not used", "expected a statement",
        "use `print` to show it, `return` to return it, or `follow` to walk it";
    Error "syntax" duplicate_clause(word) "duplicate `{word}` clause in `explore`", "duplicate clause",
        "use each clause once; combine conditions with `and`, and put several starts in a list";
    Error "syntax" where_with_block() "`explore` cannot have both `where` and a block", "not allowed with a block",
        "test the condition in the block: `if … {{ move {{ forward }} }}`";
    Error "unclosed" unclosed(opener, closer) "unclosed `{opener}`", "opened here",
        "add the closing `{closer}`";
    Error "unclosed" unclosed_interpolation() "unclosed `{{` in a string", "opened here",
        "put a value between braces, as in \"{{steps}}\", or write `\\{{` for a literal brace";
    Error "habit" foreign_syntax(written, advice) "Walk has no `{written}`", "not valid in Walk", "{advice}";
    Error "habit" missing_list_brackets(fixed) "multiple assignment needs brackets", "missing brackets", "write `{fixed}`";
    Error "reserved" reserved(word) "expected a name, found the keyword `{word}`", "reserved keyword",
        "choose another name, such as `{word}_`";
    Error "escape" unknown_escape(escape) "unknown escape `\\{escape}`", "unknown escape",
        "write `\\\\` for a backslash; the other escapes are `\\n`, `\\t`, `\\\"`, `\\{{` and `\\}}`";
    Error "big-number" big_number() "integer is too large", "over 64 bits",
        "the largest integer is 9_223_372_036_854_775_807";
    Error "nesting" too_nested(max) "blocks and expressions are nested more than {max} deep", "one level too many",
        "move the inner part into a `def` or a `let`";
    Error "unknown-setting" unknown_setting(word, settings) "unknown setting `{word}`", "unknown setting",
        "the settings are {settings}";
    Error "unknown-setting" unknown_choice(word, setting, choices) "`{word}` cannot follow `{setting}`", "unknown option",
        "write one of {choices}";
}
