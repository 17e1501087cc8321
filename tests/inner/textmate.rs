//! Checks the word lists in `grammar/walk.tmLanguage.json` against the keyword and built-in tables,
//! and its operators against the EBNF. `INSTA_UPDATE=always` rewrites the file, as it does the
//! snapshots.

use crate::check::builtins::built_in_names;
use crate::syntax::keyword::WordClass;
use serde_json::Value;

const GRAMMAR: &str = "grammar/walk.tmLanguage.json";

/// Returns a regular expression for the operators in the EBNF, longest first.
fn operators() -> String {
    let quoted = include_str!("../../grammar/walk.ebnf")
        .split('"')
        .skip(1)
        .step_by(2);
    let is_operator =
        |sign: &&str| !matches!(*sign, "" | ".") && sign.chars().all(|c| "+-*/%<>=!.".contains(c));
    let mut signs: Vec<&str> = quoted.filter(is_operator).collect();
    signs.sort_by_key(|sign| (std::cmp::Reverse(sign.len()), *sign));
    signs.dedup();
    let escaped = |sign: &str| {
        sign.replace('+', r"\+")
            .replace('*', r"\*")
            .replace('.', r"\.")
    };
    signs.into_iter().map(escaped).collect::<Vec<_>>().join("|")
}

#[test]
fn the_textmate_grammar_has_each_keyword_and_built_in() {
    let lists: [(&str, Vec<&str>); _] = [
        ("statement", WordClass::Statement.words().collect()),
        (
            "unreserved-statement",
            WordClass::UnreservedStatement.words().collect(),
        ),
        ("reserved", WordClass::Reserved.words().collect()),
        ("setting", WordClass::Setting.words().collect()),
        ("joiner", WordClass::Contextual.words().collect()),
        ("choice", WordClass::Choice.words().collect()),
        ("built-in-value", built_in_names(false).collect()),
        ("built-in-function", built_in_names(true).collect()),
    ];
    let saved: Value = serde_json::from_str(&std::fs::read_to_string(GRAMMAR).unwrap()).unwrap();
    let mut wanted = saved.clone();
    for (rule, words) in lists {
        let pattern = &mut wanted["repository"][rule]["match"];
        let (before, rest) = pattern.as_str().unwrap().split_once(r"\b(").unwrap();
        let (_, after) = rest.split_once(r")\b").unwrap();
        *pattern = format!(r"{before}\b({})\b{after}", words.join("|")).into();
    }
    wanted["repository"]["operator"]["match"] = operators().into();
    if std::env::var("INSTA_UPDATE").is_ok_and(|when| when == "always") {
        std::fs::write(GRAMMAR, format!("{wanted:#}\n")).unwrap();
    } else {
        assert!(
            saved == wanted,
            "{GRAMMAR} is out of date; INSTA_UPDATE=always rewrites it"
        );
    }
}
