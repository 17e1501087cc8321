//! Encodes syntax highlighting as the protocol's semantic tokens.

use super::document::{Document, utf16_length};
use crate::assist::{Analysis, Category};
use serde_json::{Value, json};

#[rustfmt::skip]
const TYPES: [&str; 11] = [
    "comment", "string", "number", "regexp", "keyword", "operator", "variable", "parameter", "function", "class", "property",
];
/// `editors/vscode/package.json` gives each a colour.
const MODIFIERS: [&str; 3] = ["defaultLibrary", "escape", "map"];

pub(super) fn legend() -> Value {
    json!({ "tokenTypes": TYPES, "tokenModifiers": MODIFIERS })
}

fn type_and_modifier(category: Category) -> (&'static str, Option<&'static str>) {
    match category {
        Category::Comment => ("comment", None),
        Category::Str => ("string", None),
        Category::Escape => ("string", Some("escape")),
        Category::Map => ("string", Some("map")),
        Category::Number => ("number", None),
        // A route is a small embedded language, like a regular expression, and every theme has a
        // colour for those.
        Category::Route => ("regexp", None),
        Category::Keyword => ("keyword", None),
        Category::Operator => ("operator", None),
        Category::Variable => ("variable", None),
        Category::Parameter => ("parameter", None),
        Category::Function => ("function", None),
        Category::World => ("class", None),
        Category::Field => ("property", None),
        Category::BuiltInValue => ("variable", Some("defaultLibrary")),
        Category::BuiltInFunction => ("function", Some("defaultLibrary")),
    }
}

/// Five numbers for each token, with positions relative to the previous token. Few editors accept
/// multi-line tokens, so those are split.
pub(super) fn encode(document: &Document, analysis: &Analysis) -> Vec<u32> {
    let mut data = Vec::new();
    let (mut last_offset, mut last_line) = (0, None);
    for (span, category) in analysis.colours() {
        let (token_type, modifier) = type_and_modifier(category);
        let token_type = TYPES
            .iter()
            .position(|&known| known == token_type)
            .unwrap_or(0) as u32;
        let bit = MODIFIERS.iter().position(|&known| Some(known) == modifier);
        let mut next = span.bytes().start;
        for piece in analysis.slice(span).split('\n') {
            let offset = next;
            next += piece.len() + 1;
            if piece.is_empty() {
                continue;
            }
            let since_last = &analysis.text()[last_offset..offset];
            if last_line.is_some() && !since_last.contains('\n') {
                data.extend([0, utf16_length(since_last)]);
            } else {
                let start = document.position(offset);
                data.extend([start.line - last_line.unwrap_or(0), start.character]);
                last_line = Some(start.line);
            }
            data.extend([
                utf16_length(piece),
                token_type,
                bit.map_or(0, |bit| 1 << bit),
            ]);
            last_offset = offset;
        }
    }
    data
}
