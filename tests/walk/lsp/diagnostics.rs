//! Errors, warnings and quick fixes.

use super::client::{Client, URI, items, string_fields};
use crate::harness::Sandbox;
use serde_json::{Value, json};

#[test]
fn a_diagnostic_has_a_range_a_code_help_and_related_locations() {
    let mut client = Client::new();
    let found =
        client.open("\u{feff}print \"🚶\", late  \r\n\u{feff}let late = 1\rlet idle = 2\r\n");
    assert_eq!(string_fields(&found, "code"), ["unknown-name", "unused"]);
    assert_eq!([&found[0]["severity"], &found[1]["severity"]], [1, 2]);
    assert_eq!(
        found[0]["range"]["start"],
        json!({ "line": 0, "character": 13 })
    );
    assert_eq!(client.slice(&found[0]["range"]), "late");
    assert_eq!(client.slice(&found[1]["range"]), "idle");
    assert_eq!(
        found[0]["message"],
        "`late` is used before its `let`\nhelp: move `let late = …` above this"
    );
    let related = &found[0]["relatedInformation"][0];
    assert_eq!(related["message"], "declared here");
    assert_eq!(
        related["location"]["range"]["start"],
        json!({ "line": 1, "character": 5 })
    );
}

#[test]
#[rustfmt::skip]
fn an_error_suppresses_only_the_diagnostics_that_depend_on_it() {
    let mut client = Client::new();
    for (script, codes) in [
        ("let idle = 1\nprint 1 +", &["syntax", "unused"][..]),
        ("let idle = 1\nforwrd\nprint \"\"\"\nab", &["unknown-statement", "unclosed", "unused"]),
        ("let n = 1\nf()\nif true { print \"\"\"\nab\n}\ndef f() { print n }", &["unclosed"]),
        (&format!("let idle = 1\nif true {{ print {}", "(".repeat(300)), &["nesting", "unused"]),
        ("let count = 1\nprint cuont", &["unknown-name"]),
        ("def f(a) { let count = a; print cuont }\nf(1)", &["unknown-name"]),
        ("let n = 1\nprint \"{n}\" +", &["syntax"]),
        ("def turn_round() { left 2 }\nturn_round", &["call"]),
        ("def f() {\n  return 1\nprint f()", &["unclosed"]),
        ("if true { print 1 ' }\nprint 2 ` + 1", &["habit", "habit"]),
        ("walk { stop; left }\nprint (", &["unclosed", "unreachable"]),
        ("world w { size 2, 2; edge cube }\nprint here == 1 +", &["bad-net", "syntax"]),
        ("world w { like cairo; map \"ab\" }\nprint y", &["unknown-name", "ignored"]),
    ] {
        assert_eq!(string_fields(&client.open(script), "code"), codes, "{script}");
        let checked = Sandbox::new().with("a.walk", script).walk(&["check", "a.walk"], "").err;
        for code in codes {
            assert!(checked.contains(&format!("[{code}]: ")), "{checked}");
        }
        assert_eq!(checked.matches("]: ").count(), codes.len(), "{checked}");
    }
}

#[test]
fn the_last_diagnostic_counts_the_omitted_ones() {
    let found = Client::new().open(&"print nobody\n".repeat(25));
    assert_eq!(items(&found).len(), 20);
    assert!(string_fields(&found, "message")[19].ends_with("… and 5 more errors"));
}

fn fixes(client: &mut Client, script: &str) -> Value {
    let found = client.open(script);
    let params = json!({ "range": found[0]["range"], "context": { "diagnostics": [found[0]] } });
    client.request_with("codeAction", params).unwrap()
}

#[test]
#[rustfmt::skip]
fn the_first_fix_repairs_the_script() {
    let mut client = Client::new();
    for (wrong, right) in [
        ("let count = 1; print \"🚶{cuont}\"", "let count = 1; print \"🚶{count}\""),
        ("forwrd 3", "forward 3"), ("Forward 3", "forward 3"), ("fowrard(3)", "forward 3"), ("forward()", "forward"),
        ("Repeat 3 {}", "repeat 3 {}"), ("print here.lable", "print here.label"), ("print lenn([])", "print len([])"),
        ("world pentagn", "world pentagon"), ("face \"nort\"", "face \"north\""),
        ("world w { sise 3, 3 }", "world w { size 3, 3 }"), ("world w { size: 3, 3 }", "world w { size 3, 3 }"),
        ("world w { size 1, 1; edge warp }", "world w { size 1, 1; edge wrap }"),
        ("world w { map [[\"home\"]]; start \"hoem\" }", "world w { map [[\"home\"]]; start \"home\" }"),
        ("print fell&&fell", "print fell and fell"), ("print (!fell)", "print (not fell)"), ("print 1 <> 2", "print 1 != 2"),
        ("// go", "# go"), ("print 7 // 2", "print 7 / 2"), ("if 1 = 1 {}", "if 1 == 1 {}"), ("print True", "print true"),
        ("let n = 1; n++", "let n = 1; n += 1"), ("let n = 1; n /= 2 + 1", "let n = 1; n = n / (2 + 1)"),
        ("_n := 1", "let _n = 1"), ("var _n = 1", "let _n = 1"), ("let mut _n = 1", "let _n = 1"),
        ("x = 1; print x", "let x = 1; print x"), ("mark = 1", "here.mark = 1"), ("let idle = 1", "let _idle = 1"),
        ("row = 1; print row", "let row = 1; print row"), ("step2 = 1; print step2", "let step2 = 1; print step2"),
        ("def _f() {}; _f = 1", "def _f() {}; let _f = 1"), ("steps = 1; print steps", "let steps = 1; print steps"),
        ("print 'a{\"'", "print \"a\\{\\\"\""), ("print «hi»", "print \"hi\""), ("print \"a\\q\"", "print \"a\\\\q\""),
        ("if fell {} elif true {}", "if fell {} else if true {}"), ("fn _f() {}", "def _f() {}"),
        ("for i in range(3) {}", "for i in 0..3 {}"), ("for i in range(1, 3) {}", "for i in 1..3 {}"),
        ("let xs = []; xs.append(1)", "let xs = []; xs += [1]"), ("print str(1)", "print \"{1}\""),
        ("print \"a b\".split(\" \")", "print split(\"a b\", \" \")"), ("print \",\".join([])", "print join([], \",\")"),
        ("print here.label()", "print here.label"), ("print [1].length", "print len([1])"), ("print steps()", "print steps"),
        ("repeat 3:\r\n  left\r\n\r\n  right\r\nstop", "repeat 3 {\r\n  left\r\n\r\n  right\r\n}\r\nstop"),
        ("if fell: left", "if fell { left }"), ("print(1, 2)", "print 1, 2"), ("print len((1, 2))", "print len([1, 2])"),
        ("let [a, b] = [1, 2]; a, b = b, a", "let [a, b] = [1, 2]; [a, b] = [b, a]"), ("for a, b in [] {}", "for [a, b] in [] {}"),
        ("let _t = {}", "let _t = table()"), ("follow 5R1", "follow \"5R1\""), ("r2", "follow \"r2\""), ("steps", "print steps"),
        ("explore until here == \"u\"", "explore until here.label == \"u\""),
    ] {
        let actions = fixes(&mut client, wrong);
        assert_eq!(actions[0]["kind"], "quickfix", "{wrong}");
        assert_eq!(client.apply_edits(&actions[0]["edit"]["changes"][URI]), right);
        assert_eq!(client.open(right), json!([]), "{right}");
    }
}

#[test]
fn only_the_fixes_that_are_asked_for_are_offered() {
    let mut client = Client::new();
    assert_eq!(
        string_fields(&fixes(&mut client, "left // 2\nforwrd"), "title"),
        ["Write `/`", "Write `#`"]
    );
    assert_eq!(fixes(&mut client, "print 5 & 3"), json!([]));
    let range = client.open("forwrd")[0]["range"].take();
    let refactorings = client.request_with(
        "codeAction",
        json!({ "range": range, "context": { "only": ["refactor"] } }),
    );
    assert_eq!(refactorings.unwrap(), json!([]));
}
