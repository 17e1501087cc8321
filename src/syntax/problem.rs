//! The messages for syntax errors.

use crate::report::diagnostic::problems;

problems! {
    Error "syntax" expected(what, found, help) "expected {what}, found {found}", "expected {what}", "{help}";
    Error "syntax" unmatched_closer(closer) "this `{closer}` closes nothing", "nothing is open here",
        "remove it, or add the bracket that it should close";
    Error "syntax" else_without_if() "this `else` follows no `if`", "no `if` before it",
        "write `if condition {{ … }} else {{ … }}`";
    Error "syntax" chained_comparison() "comparisons cannot be chained", "a second comparison",
        "join two comparisons with `and`: `a < b and b < c`";
    Error "syntax" unused_value() "this value is not used", "a value, not a statement",
        "show it with `print`, hand it back with `return`, or walk it with `follow`";
    Error "syntax" duplicate_clause(word) "this `explore` says `{word}` twice", "said again",
        "say each clause once; join conditions with `and`, and put several starts in a list";
    Error "syntax" where_with_block() "an `explore` has `where` or a block, not both", "beside a block",
        "ask the condition in the block: `if … {{ move {{ forward }} }}`";
    Error "unclosed" unclosed(opener, closer) "this `{opener}` is never closed", "opened here",
        "add the `{closer}` that ends it";
    Error "unclosed" unclosed_interpolation() "this `{{` in a text is never closed", "opened here",
        "put a value between braces, as in \"{{steps}}\", or write `\\{{` for a plain brace";
    Error "habit" foreign_syntax(written, advice) "Walk has no `{written}`", "not Walk", "{advice}";
    Error "habit" missing_list_brackets(fixed) "several targets need brackets round them", "no brackets", "write `{fixed}`";
    Error "reserved" reserved(word) "`{word}` is a keyword, so it cannot be a name", "a keyword",
        "choose another name, such as `{word}_`";
    Error "escape" unknown_escape(escape) "`\\{escape}` is no escape", "unknown escape",
        "write `\\\\` for a backslash; the others are `\\n`, `\\t`, `\\\"`, `\\{{` and `\\}}`";
    Error "big-number" big_number() "this number is too large", "over 64 bits",
        "whole numbers go up to 9_223_372_036_854_775_807";
    Error "nesting" too_nested(max) "blocks and expressions are nested more than {max} deep", "one level too many",
        "move the inner part into a `def` or a `let`";
    Error "unknown-setting" unknown_setting(word, settings) "`{word}` is no setting of a world", "unknown setting",
        "the settings are {settings}";
    Error "unknown-setting" unknown_choice(word, setting, choices) "`{word}` cannot follow `{setting}`", "unknown here",
        "write one of {choices}";
}
