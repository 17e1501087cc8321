//! Definitions, references and renaming.

use super::client::{Client, URI, end_of, items};
use crate::harness::script;
use serde_json::{Value, json};

/// Returns the text with brackets around each of the `locations`.
fn marked(client: &Client, locations: &Value) -> String {
    let edit = |location: &Value| json!({ "range": location["range"], "newText": format!("⟦{}⟧", client.slice(&location["range"])) });
    client.apply_edits(&items(locations).iter().map(edit).collect())
}

fn renamed(client: &mut Client, new: &str) -> Result<String, String> {
    let edit = client
        .request_with("rename", json!({ "newName": new }))
        .map_err(|error| error.message)?;
    Ok(client.apply_edits(&edit["changes"][URI]))
}

#[test]
fn references_follow_the_scopes() {
    let mut client = Client::new();
    for wanted in [
        "let ⟦‸n⟧ = 1; print \"🚶{⟦n⟧}\", (⟦n⟧), \"n\" # n\nfor n in [⟦n⟧] { print n }; let ⟦n⟧ = 2",
        "let n = 1; def f(⟦n⟧) { ⟦n‸⟧ += 1; explore carrying ⟦n⟧ }; f(n)",
        "⟦f⟧(); def ⟦‸f⟧() { let f = 1; print f }; print 1 + 0 * ⟦f⟧()",
        "for [⟦a⟧, b] in [] { world w { let c = ⟦a⟧; key \"k\" { print ⟦‸a⟧, b, c } } }",
        "world ⟦w⟧ {}; world v { like ⟦‸w⟧ }; world ⟦w⟧; world w {}; world w",
        "print steps; let ⟦steps⟧ = 1; print ⟦‸steps⟧, walker(here).steps",
    ] {
        let found = client.request_at_caret("references", &wanted.replace(['⟦', '⟧'], ""));
        assert_eq!(marked(&client, &found), wanted.replace('‸', ""));
    }
}

#[test]
fn a_definition_is_found_and_can_be_left_out() {
    let mut client = Client::new();
    let found = client.request_at_caret("definition", "def f(n) { print \"{‸n}\" }");
    assert_eq!(marked(&client, &found), "def f(⟦n⟧) { print \"{n}\" }");
    let uses = client.request_with(
        "references",
        json!({ "context": { "includeDeclaration": false } }),
    );
    assert_eq!(
        marked(&client, &uses.unwrap()),
        "def f(n) { print \"{⟦n⟧}\" }"
    );
    assert_eq!(
        client.request_at_caret("definition", "print ‸steps"),
        json!(null)
    );
    assert_eq!(
        client.request_at_caret("definition", "world ‸hex"),
        json!([])
    );
}

#[test]
#[rustfmt::skip]
fn a_rename_that_would_change_a_meaning_is_refused() {
    let mut client = Client::new();
    for (script, new, why) in [
        ("let ‸a = 1; let b = 2; print a, b", "b", "would change"),
        ("let a = 1; for ‸b in [2] { print a, b }", "a", "would change"),
        ("let ‸a = 1; print a, steps", "steps", "would change"),
        ("def f() { return steps }; print f(); let ‸steps = 1; print f()", "n", "would change"),
        ("def ‸f(x) { return x }; print f(1), len([])", "len", "would change"),
        ("def ‸f(x) {}; f(1); jump(here)", "jump", "would change"),
        ("def f(‸a, b) {}", "b", "would change"),
        ("world ‸w {}; world hex", "hex", "would change"),
        ("let ‸a = 1; [a] = [2]; print a", "_", "would change"),
        ("let ‸a = 1", "left", "is a keyword"),
        ("let ‸a = 1", "1a", "is not a valid name"),
        ("let ‸a = 1", "", "is not a valid name"),
        ("let ‸a = 1\nprint a +", "b", "does not parse"),
        ("print ‸steps", "n", "of this script"),
        ("world ‸hex", "w", "of this script"),
    ] {
        client.open(script);
        let refusal = renamed(&mut client, new).unwrap_err();
        assert!(refusal.contains(why), "{script}: {refusal}");
    }
    assert_eq!(client.request_at_caret("prepareRename", "print ‸steps"), json!(null));
    let range = client.request_at_caret("prepareRename", "let ab‸c = 1\nprint 1 +");
    assert_eq!(client.slice(&range), "abc");
    assert_eq!(renamed(&mut client, "猫").unwrap(), "let 猫 = 1\nprint 1 +");
}

#[test]
fn a_rename_never_changes_what_a_script_prints() {
    const SCRIPT: &str = "# 🚶\r\ndef f(a) { return a + b + steps }\r\nlet b = 2\r\n\
        for a in [3] { world w { size a, 1; edge wrap; key \"k\" n { forward n + a } }; k_() }\r\n\
        def k_() { follow \"k1\" }\r\nlet steps = 10\r\nworld v { like hex }\r\n\
        print \"🚶{f(b)}\", [b for b in [b + 1]], len([steps]), here.sides";
    let printed = script(SCRIPT);
    printed.assert_prints("🚶14 [3] 1 6");
    let mut client = Client::new();
    client.open(SCRIPT);
    let mut results = std::collections::BTreeSet::new();
    for (offset, _) in SCRIPT.char_indices().filter(|(_, c)| c.is_alphabetic()) {
        client.caret = end_of(&SCRIPT[..offset]);
        if client
            .request_with("prepareRename", json!({}))
            .unwrap()
            .is_null()
        {
            continue;
        }
        for new in [
            "fresh", "a", "b", "f", "n", "w", "steps", "len", "here", "hex", "R", "pay", "_",
        ] {
            results.extend(renamed(&mut client, new));
        }
    }
    assert!(results.len() > 80, "{}", results.len());
    for result in results {
        assert_eq!(script(&result).out, printed.out, "{result}");
    }
}
