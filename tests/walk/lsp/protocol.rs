//! The server's life cycle, and its robustness against incomplete scripts and malformed messages.

use super::client::{Client, URI, end_of, string_fields};
use crate::harness::{project, walk};
use serde_json::{Value, json};
use std::collections::BTreeSet;

const POSITION_REQUESTS: [&str; 9] = [
    "rangeFormatting",
    "hover",
    "completion",
    "signatureHelp",
    "definition",
    "references",
    "prepareRename",
    "rename",
    "codeAction",
];
const EDIT_REQUESTS: [&str; 4] = ["formatting", "rangeFormatting", "rename", "codeAction"];
const DOCUMENT_REQUESTS: [&str; 3] = ["documentSymbol", "semanticTokens/full", "formatting"];

fn change(client: &mut Client, changes: Value) -> Value {
    let params = json!({ "textDocument": { "uri": URI, "version": 2 }, "contentChanges": changes });
    client.notify("textDocument/didChange", params);
    client.next_diagnostics()
}

/// Sends each request at the caret, and returns those whose result is neither null nor empty. Only
/// a rename may return an error.
fn request_all(client: &mut Client, methods: &[&'static str]) -> Vec<&'static str> {
    let caret = &client.caret;
    let params = json!({
        "textDocument": { "uri": URI }, "position": caret, "range": { "start": caret, "end": caret }, "newName": "fresh",
    });
    let mut answered = Vec::new();
    for &method in methods {
        let response = client.request_raw(&format!("textDocument/{method}"), params.clone());
        let is_refused = method == "rename" && response.contains(r#""code":-32803"#);
        assert!(
            response.contains(r#""result":"#) || is_refused,
            "{response} for {params} in {:?}",
            client.text
        );
        let empty = [r#""result":null"#, r#""result":[]"#, r#""data":[]"#];
        if !is_refused && !empty.iter().any(|result| response.contains(result)) {
            answered.push(method);
        }
    }
    answered
}

/// Types `pieces` in turn. After each, it sends every request at the offsets that `offsets` selects.
/// Returns the requests that had a real result at some point.
fn type_and_request<'s>(
    pieces: impl Iterator<Item = &'s str>,
    offsets: fn(&str) -> Vec<usize>,
) -> BTreeSet<&'static str> {
    let mut client = Client::new();
    client.open("");
    let mut answered = BTreeSet::new();
    for piece in pieces {
        let end = end_of(&client.text);
        client.text.push_str(piece);
        let published = change(
            &mut client,
            json!([{ "range": { "start": end, "end": end }, "text": piece }]),
        );
        for diagnostic in published["diagnostics"].as_array().unwrap() {
            client.slice(&diagnostic["range"]);
        }
        answered.extend(request_all(&mut client, &DOCUMENT_REQUESTS));
        for offset in offsets(&client.text) {
            client.caret = end_of(&client.text[..offset]);
            answered.extend(request_all(&mut client, &POSITION_REQUESTS));
        }
    }
    assert_eq!(change(&mut client, json!([]))["diagnostics"], json!([]));
    assert_eq!(client.close(), Some(0));
    answered
}

fn all_requests() -> BTreeSet<&'static str> {
    POSITION_REQUESTS
        .into_iter()
        .chain(DOCUMENT_REQUESTS)
        .collect()
}

/// Returns the code of an example, with CRLF line endings and an emoji instead of its comments.
fn example(name: &str) -> String {
    let script = std::fs::read_to_string(project(&format!("examples/{name}.walk"))).unwrap();
    let code = script
        .lines()
        .filter(|line| !line.is_empty() && !line.trim_start().starts_with('#'));
    ["print \"🚶\" # 🚶"]
        .into_iter()
        .chain(code)
        .collect::<Vec<_>>()
        .join("\r\n")
}

#[test]
fn each_request_is_answered_at_each_position_of_each_prefix() {
    // The number of requests is quadratic in the length, so this script is short and dense.
    let script = "world w {like hex}\r\ndef f(c) { return \"🚶{c.x}\" }\r\nprint f(here)";
    let answered = type_and_request(script.split_inclusive(|_| true), |text| {
        text.char_indices()
            .map(|(offset, _)| offset)
            .chain([text.len()])
            .collect()
    });
    assert_eq!(answered, all_requests());
}

#[test]
fn each_request_is_answered_while_longer_examples_are_typed() {
    let mut answered = BTreeSet::new();
    for name in ["carts", "die", "monkey-map", "crucible", "hex-path"] {
        let script = example(name);
        let pieces = script.split_inclusive(|c: char| c.is_ascii_punctuation() || c == '\n');
        // The caret is before the last character, and so usually at the end of a word.
        let caret = |text: &str| vec![text.floor_char_boundary(text.len() - 1)];
        answered.extend(type_and_request(pieces, caret));
    }
    assert_eq!(answered, all_requests());
}

#[test]
fn positions_are_in_utf_16_and_are_clamped_to_the_text() {
    let mut client = Client::new();
    client.open("print \"🚶\", nobody\r\nleft");
    let place = |line: u32, character: u32| json!({ "line": line, "character": character });
    let edit = |start, end, text| json!({ "range": { "start": start, "end": end }, "text": text });
    let published = change(
        &mut client,
        json!([
            edit(place(0, 12), place(0, 99), "1"),
            edit(place(9, 0), place(9, 9), "  2")
        ]),
    );
    assert_eq!(
        published,
        json!({ "uri": URI, "diagnostics": [], "version": 2 })
    );
    assert_eq!(
        client.request_with("formatting", json!({})).unwrap()[0]["newText"],
        "print \"🚶\", 1\r\nleft 2\r\n"
    );
    for caret in [place(0, 8), place(0, u32::MAX), place(u32::MAX, 0)] {
        client.caret = caret;
        request_all(&mut client, &POSITION_REQUESTS);
    }
    assert_eq!(
        string_fields(
            &change(&mut client, json!([{ "text": "forwrd" }]))["diagnostics"],
            "code"
        ),
        ["unknown-statement"]
    );

    client.notify(
        "textDocument/didClose",
        json!({ "textDocument": { "uri": URI } }),
    );
    assert_eq!(client.next_diagnostics()["diagnostics"], json!([]));
    assert_eq!(
        client.request_with("hover", json!({})).unwrap(),
        json!(null)
    );
}

#[test]
fn no_script_hangs_it() {
    let mut client = Client::new();
    let spinning = "def spin() { while true {}; return 1 }\n";
    for script in [
        "world ‸w { size 2, 2; on enter { while true {} } }\nwhile true {}".into(),
        format!("{spinning}{}", "world ‸w { size spin(), 1 }\n".repeat(5000)),
        "def f() { return f() }; world ‸w { size f(), 1 }".into(),
        "world ‸w { map \".\" * 900_000_000 }".into(),
        "world ‸w { size 4000, 4000; wall cells north }".into(),
        format!("‸print {}", "[(\"{".repeat(10_000)),
        format!("‸{}", "if true {".repeat(10_000)),
    ] {
        client.open(&script);
        request_all(&mut client, &POSITION_REQUESTS);
        request_all(&mut client, &DOCUMENT_REQUESTS);
    }
    assert_eq!(
        string_fields(&client.open(&format!("‸{}", "#".repeat(17 << 20))), "code"),
        ["too-large"]
    );
    request_all(&mut client, &["hover", "formatting"]);
}

#[test]
fn an_invalid_request_gets_an_error_response() {
    let mut client = Client::uninitialized();
    let code = |client: &mut Client, method: &str, params| {
        client.request(method, params).unwrap_err().code
    };
    assert_eq!(code(&mut client, "textDocument/hover", json!({})), -32002);
    client.request("initialize", json!({})).unwrap();
    client.open("left");
    assert_eq!(code(&mut client, "textDocument/dance", json!({})), -32601);
    assert_eq!(
        code(
            &mut client,
            "textDocument/hover",
            json!({ "textDocument": 1 })
        ),
        -32602
    );
    assert_eq!(
        code(
            &mut client,
            "textDocument/hover",
            json!({ "textDocument": { "uri": URI } })
        ),
        -32602
    );
    client.notify("textDocument/didChange", json!(null));
    client.notify("$/cancelRequest", json!({ "id": 1 }));
    assert_eq!(
        client.request("shutdown", json!(null)).unwrap(),
        json!(null)
    );
    assert_eq!(code(&mut client, "textDocument/hover", json!({})), -32600);
}

#[test]
fn it_ends_when_the_editor_does() {
    for (is_shut_down, status) in [(true, 0), (false, 1)] {
        let mut client = Client::new();
        if is_shut_down {
            client.request("shutdown", json!(null)).unwrap();
        }
        client.notify("exit", json!(null));
        assert_eq!(client.server.wait().unwrap().code(), Some(status));
    }
    assert_eq!(Client::new().close(), Some(0));
    walk(&["lsp"], "Content-Length: 9\r\n\r\n{").assert_fails(1, "cannot-read", "<stdin>");
    walk(&["lsp"], "Content-Length: 9999999999999999\r\n\r\n").assert_fails(
        1,
        "too-large",
        "<stdin>",
    );
}

#[test]
fn a_malformed_message_is_logged_and_skipped() {
    let frame = |body: &str| format!("Content-Length: {}\r\n\r\n{body}", body.len());
    let ran = walk(
        &["lsp"],
        frame("{]") + &frame(r#"{"id":1,"method":"initialize"}"#),
    );
    ran.assert_fails(0, "cannot-read", "malformed");
    assert!(ran.out.contains("capabilities"), "{}", ran.out);
}

#[test]
fn no_edit_is_sent_for_a_text_that_may_be_stale() {
    let lost_change = |text: &[u8]| {
        let head = format!(
            r#"{{"method":"textDocument/didChange","params":{{"textDocument":{{"uri":"{URI}"}},"contentChanges":[{{"text":"#
        );
        [head.as_bytes(), text, b"}]}}"].concat()
    };
    let edits = |client: &mut Client| {
        let range =
            json!({ "start": { "line": 0, "character": 0 }, "end": { "line": 2, "character": 0 } });
        let ask =
            |method| client.request_with(method, json!({ "range": range, "newName": "fresh" }));
        let answers = EDIT_REQUESTS.map(ask).map(Result::unwrap);
        answers
            .iter()
            .filter(|it| !it.is_null() && **it != json!([]))
            .count()
    };
    let script = "let  count = 1\nprint count, cuont\n";
    // A lone surrogate, a byte that is not UTF-8, and a value that is not a string.
    for text in [&br##""# \ud83d\nleft""##[..], b"\"# \xe9\"", b"7"] {
        let mut client = Client::new();
        client.open(&script.replacen("count", "co‸unt", 1));
        assert_eq!(edits(&mut client), EDIT_REQUESTS.len());

        client.send_raw(&lost_change(text));
        assert_eq!(edits(&mut client), 0);
        assert!(client.request_with("hover", json!({})).unwrap().is_object());
        let at_caret = json!({ "start": client.caret, "end": client.caret });
        let partial = json!({ "textDocument": { "uri": URI }, "contentChanges": [{ "range": at_caret, "text": "" }] });
        client.notify("textDocument/didChange", partial);
        assert_eq!(edits(&mut client), 0);

        change(&mut client, json!([{ "text": script }]));
        assert_eq!(edits(&mut client), EDIT_REQUESTS.len());
    }
}
