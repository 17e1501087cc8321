//! Hover, completion, signatures, symbols, colours and formatting.

use super::client::{Client, items, string_fields};
use serde_json::json;

#[test]
#[rustfmt::skip]
fn hover() {
    let mut client = Client::new();
    for (script, expected) in [
        ("for‸ward 3", "forward [n]\n```\n\ntake n steps"),
        ("world w { edge cube‸ }", "edge fall | block | open | wrap | cube"),
        ("print ‸len([])", "len(xs)"),
        ("print here.la‸bel", "CELL.label"),
        ("let steps = \"a\"; print ‸steps", "a variable: a string"),
        ("let xs = [here]; print \"{‸xs}\"", "a list, each item a cell"),
        ("def f(‸n) {}; f(1); f(true)", "a parameter: an integer or a boolean"),
        ("# Far.\n\n# Twice ``` <b>\n# as much.\ndef d(n) { return 2 * n }\nprint ‸d(1)",
            "````walk\n# Twice ``` <b>\n# as much.\ndef d(n)\n````\n\nreturns an integer"),
        ("let row = \"a#c\"; world ‸w { map [row, \"def\"] }\nprint (", "d   e   f"),
        ("world w { like ‸hex }", "Infinite hexagons"),
        ("world ‸w { regular 5, 4 }", "⡇"),
    ] {
        let shown = client.request_at_caret("hover", script);
        assert!(shown["contents"]["value"].as_str().is_some_and(|text| text.contains(expected)), "{script}: {shown}");
    }
    let shown = client.request_at_caret("hover", "world ‸w { map input }");
    assert_eq!(shown["contents"]["value"], "```walk\nworld w\n```");
    assert_eq!(client.slice(&shown["range"]), "w");
    for script in ["# for‸ward", "print \"le‸ft\"", "print nob‸ody", "left\n\n‸"] {
        assert_eq!(client.request_at_caret("hover", script), json!(null), "{script}");
    }
}

#[test]
fn the_picture_of_a_world_does_not_depend_on_other_worlds_or_hovers() {
    let mut client = Client::new();
    let good = "world ‸good { regular 5, 4 }";
    let alone = client.request_at_caret("hover", good);
    let bad = "world bad { map [\"ab\"]; start \"z\" }";
    assert_eq!(
        client.request_at_caret("hover", &format!("{good}\n{bad}")),
        alone
    );
    let mut hover_in_line = |line: u32| {
        client.caret = json!({ "line": line, "character": 7 });
        client.request_with("hover", json!({})).unwrap()
    };
    for _ in 0..2 {
        let without_picture = "```walk\nworld bad\n```";
        assert_eq!(hover_in_line(1)["contents"]["value"], without_picture);
        assert_eq!(hover_in_line(0), alone);
    }
}

#[test]
#[rustfmt::skip]
fn completion_depends_on_the_context() {
    let mut client = Client::new();
    for (script, offered, not_offered) in [
        ("let n = 1\n‸\nlet later = 2\ndef f() {}", "n f forward explore here", "later size else"),
        ("def f(a) { let b = 1; print ‸ }\nlet later = 2", "a b later len true", "forward"),
        ("if true { let inner = 1 }\nprint ‸", "steps", "inner"),
        ("if true { let outer = 1; def f() { print ‸ } }", "f", "outer"),
        ("for c in cells {\n  if c.‸\n}", "label mark", "steps here"),
        ("let w = walker(here); w.‸", "steps here mark", "label len"),
        ("let w = walker(here); print w.here.l‸", "label", "steps"),
        ("print [‸ for c in cells]", "c", ""),
        ("let n = 1; print \"🚶{‸}\"", "n", ""),
        ("world w {\r\n  ‸  \r\n}", "size like key let", "forward here"),
        ("world w { key \"k\" n { ‸", "forward n", "size"),
        ("world w { edge ‸ }", "wrap cube", "enter here"),
        ("world mine {}\nworld ‸", "mine hex", "here"),
        ("world a {}\nworld b { like ‸ }", "a plane", "b size"),
        ("explore ‸", "from until carrying", "here"),
        ("if fell {}\n‸", "else left", ""),
        ("print 1 1 + ste‸", "steps", ""),
        ("let Rows = 1; R‸", "Rows", "repeat"),
    ] {
        let list = client.request_at_caret("completion", script);
        let labels = string_fields(&list, "label");
        assert!(offered.split_whitespace().all(|word| labels.contains(&word)), "{script}: {labels:?}");
        assert!(!not_offered.split_whitespace().any(|word| labels.contains(&word)), "{script}: {labels:?}");
    }
    for script in ["# le‸", "print \"le‸\"", "print \"\"\"\n‸", "5R‸", "RL‸", "let ‸", "def f(‸", "print 0.‸"] {
        assert_eq!(client.request_at_caret("completion", script), json!([]), "{script}");
    }
}

#[test]
fn completion_puts_likely_words_first() {
    let mut client = Client::new();
    for (before, typed, first) in [
        ("", "wor", "world"),
        ("", "fo", "for"),
        ("", "pr", "print"),
        ("print ", "st", "steps"),
        ("let stride = 2\nprint ", "st", "stride"),
        ("world w { ", "wa", "walls"),
    ] {
        let list = client.request_at_caret("completion", &format!("{before}{typed}‸"));
        let keys = string_fields(&list, "sortText").into_iter();
        let words = keys.zip(string_fields(&list, "label"));
        let best = words.filter(|(_, word)| word.starts_with(typed)).min();
        assert_eq!(best.unwrap().1, first);
    }
}

#[test]
fn signature_help_follows_the_caret() {
    let mut client = Client::new();
    for (script, label, argument) in [
        ("print cell(‸", "cell(row, col)", 0),
        ("print cell(len(\"a,b\"), ‸)", "cell(row, col)", 1),
        ("def f(a, b) {}\nf(\n  [1, 2‸", "f(a, b)", 0),
        ("f(1, (2 + ‸\ndef f(a, b) {}", "f(a, b)", 1),
        (
            "world w { glue \"a\" ‸ }",
            "glue CELLS SIDE to CELLS SIDE [mirrored]",
            0,
        ),
    ] {
        let help = client.request_at_caret("signatureHelp", script);
        assert_eq!(
            string_fields(&help["signatures"], "label"),
            [label],
            "{script}"
        );
        assert_eq!(help["activeParameter"], argument, "{script}");
    }
    let help = client.request_at_caret("signatureHelp", "# Adds.\ndef f(a, b) {}\nf(‸)");
    assert_eq!(
        string_fields(&help["signatures"][0]["parameters"], "label"),
        ["a", "b"]
    );
    assert_eq!(help["signatures"][0]["documentation"], "Adds.");
    for script in [
        "print len([])‸",
        "print len(\nprint ‸",
        "world w { size 1, 1\n‸ }",
        "print nobody(‸",
    ] {
        assert_eq!(
            client.request_at_caret("signatureHelp", script),
            json!(null),
            "{script}"
        );
    }
}

#[test]
fn symbols_are_functions_worlds_and_keys() {
    let mut client = Client::new();
    let symbols = client.request_at_caret(
        "documentSymbol",
        "def f(a) {\n  def g() {}\n}\nworld w { key \"k\" { left } }\nprint \"\"\"",
    );
    assert_eq!(string_fields(&symbols, "name"), ["f", "w"]);
    assert_eq!(
        client.slice(&symbols[0]["range"]),
        "def f(a) {\n  def g() {}\n}"
    );
    assert_eq!(client.slice(&symbols[0]["selectionRange"]), "f");
    assert_eq!(string_fields(&symbols[0]["children"], "name"), ["g"]);
    assert_eq!(string_fields(&symbols[1]["children"], "name"), ["\"k\""]);
}

#[test]
fn semantic_tokens_follow_the_parser() {
    let mut client = Client::new();
    let script = "world w { map \"\"\"🚶\r\n\r\nb\"\"\" } # c\r\ndef f(n) { let map = n; 5R1; print \"🚶{map}\\n\", here.x + 2 }";
    let data = client.request_at_caret("semanticTokens/full", script)["data"].take();
    let legend = &client.capabilities["semanticTokensProvider"]["legend"];
    let numbers: Vec<_> = items(&data)
        .iter()
        .map(|number| number.as_u64().unwrap())
        .collect();
    let (mut line, mut column, mut seen) = (0, 0, Vec::new());
    for token in numbers.chunks(5) {
        column = token[1] + if token[0] == 0 { column } else { 0 };
        line += token[0];
        let place = |column| json!({ "line": line, "character": column });
        let piece =
            client.slice(&json!({ "start": place(column), "end": place(column + token[2]) }));
        let modifier = &legend["tokenModifiers"][token[4].trailing_zeros() as usize];
        let sort = &legend["tokenTypes"][token[3] as usize];
        seen.push(format!(
            "{piece}:{}",
            modifier.as_str().or(sort.as_str()).unwrap()
        ));
    }
    assert_eq!(
        seen.join(" "),
        "world:keyword w:class map:keyword \"\"\"🚶:map b\"\"\":map # c:comment def:keyword f:function n:parameter \
         let:keyword map:variable =:operator n:parameter 5R1:regexp print:keyword \"🚶:string {:escape map:variable \
         }:escape \\n:escape \":string here:defaultLibrary x:property +:operator 2:number"
    );
}

#[test]
fn formatting_is_that_of_walk_fmt() {
    let mut client = Client::new();
    let edits = client.request_at_caret("formatting", "\u{feff}if fell{\r\nprint  \"🚶\"\r\n}  ");
    assert_eq!(
        client.apply_edits(&edits),
        "\u{feff}if fell {\r\n  print \"🚶\"\r\n}\r\n"
    );
    assert_eq!(client.request_at_caret("formatting", "left\n"), json!([]));
    assert_eq!(client.request_at_caret("formatting", "left  ("), json!([]));
}

#[test]
fn a_range_is_formatted_and_the_other_lines_stay() {
    let mut client = Client::new();
    let mut formatted = |script: &str, [start, end]: [[u32; 2]; 2]| {
        client.open(script);
        let [start, end] =
            [start, end].map(|[line, character]| json!({ "line": line, "character": character }));
        let edits = client.request_with(
            "rangeFormatting",
            json!({ "range": { "start": start, "end": end } }),
        );
        client.apply_edits(&edits.unwrap())
    };
    let script = "\r\nif fell{\r\nprint  \"🚶\"\r\n\r\n\r\nleft  1\r\n}  ";
    for (range, result) in [
        (
            [[2, 3], [2, 3]],
            "\r\nif fell{\r\n  print \"🚶\"\r\n\r\n\r\nleft  1\r\n}  ",
        ),
        (
            [[1, 0], [2, 0]],
            "\r\nif fell {\r\nprint  \"🚶\"\r\n\r\n\r\nleft  1\r\n}  ",
        ),
        (
            [[2, 0], [5, 1]],
            "\r\nif fell{\r\n  print \"🚶\"\r\n\r\n  left 1\r\n}  ",
        ),
        (
            [[0, 0], [u32::MAX; 2]],
            "if fell {\r\n  print \"🚶\"\r\n\r\n  left 1\r\n}\r\n",
        ),
        ([[3, 0], [3, 0]], script),
        ([[5, 0], [1, 0]], script),
        ([[99, 0], [99, 1]], script),
    ] {
        assert_eq!(formatted(script, range), result, "{range:?}");
    }
    // Reindenting only one line of a multi-line string would change its value.
    assert_eq!(
        formatted(
            "left  1\nprint \"\"\"\na\n b\n\"\"\",\"\"\"\nc\n\"\"\"\nleft  1\n",
            [[5, 0], [5, 1]]
        ),
        "left  1\nprint \"\"\"\n  a\n   b\n  \"\"\", \"\"\"\n  c\n  \"\"\"\nleft  1\n"
    );
    assert_eq!(
        formatted("left  1\nleft  (", [[0, 0], [0, 1]]),
        "left  1\nleft  ("
    );
}
