//! Tests of how the playground's console keeps, continues and saves its entries.

use super::support::worker::Worker;
use serde_json::json;

#[test]
fn an_entry_is_independent_unless_it_involves_the_walk() {
    let coins = "let coins = 0\nworld w { like warped; on enter { coins += 1 } }";
    let cases = [
        ("world warped", "let mine = 42", true),
        ("world warped", "def twice(n) { return 2 * n }", true),
        ("world warped", "print here", true),
        ("let n = 1\nworld warped", "n += 1", true),
        (coins, "let mine = 42", true),
        (coins, "coins = 5", false),
        (coins, "let seen = coins", false),
        ("world warped", "R1", false),
        ("world warped", "let p = here", false),
        ("world warped", "here.mark = 2", false),
        ("world warped", "let n = random(5)", false),
        ("world warped", "world plane", false),
        ("world warped", "world warped", false),
    ];
    for (script, text, is_independent) in cases {
        let mut worker = Worker::record(script, "2");
        let reply = worker.ask("enter", worker.entry(text, false));
        assert_eq!(reply["isIndependent"], is_independent, "{text}");
    }
}

#[test]
fn entries_are_replayed_after_another_route_until_one_fails_there() {
    let mut worker = Worker::record("world warped", "3");
    worker.job["entries"] = json!(["let a = 1", "R1", "forward; print 1 / 0", "let b = 2"]);
    let mut worker = worker.run();
    assert_eq!(worker.summary["entries"], json!(["let a = 1", "R1"]));
    assert_eq!(worker.enter("[a, steps]"), "[1, 4]\n");
    assert!(worker.enter(":undo").starts_with("Undone: R1"));
}

#[test]
fn an_else_takes_the_place_of_the_entry_that_it_continues() {
    let mut worker = Worker::record("world plane; forward", "");
    let (first, second) = ("if steps == 1 { forward 2 }", "else { forward 5 }");
    for (previous, continues) in [(first, true), ("forward", false)] {
        let pair = json!({ "previous": previous, "next": second });
        assert_eq!(worker.ask("continues", pair), continues);
    }
    worker.enter(first);
    let joined = format!("{first}\n{second}");
    worker.summary = worker.ask("enter", worker.entry(&joined, true))["summary"].take();
    assert_eq!(worker.summary["entries"], json!([joined]));
    assert_eq!(worker.enter("steps"), "3\n");

    let moments = worker.last();
    worker.job["entries"] = json!([joined]);
    assert_eq!(worker.run().last(), moments);
}

#[test]
fn a_file_that_is_saved_after_an_error_replays() {
    let scripts = [
        "world plane; forward 2; let n = 1 / 0; forward",
        "world plane\nforward twice(1)\nprint steps / 0\ndef twice(n) {\n  return 2 * n\n}\nleft",
        "world plane\n2\nif steps == 2 {\n  fail \"\"\"\n    no\n    \"\"\"\n}",
        "def f(n) { return 1 / n }\nworld plane; 2; here.mark = (1 + 2) * f(0)",
        "def check() { assert steps == 0 }\nworld plane; 2; check()",
    ];
    for script in scripts {
        let mut worker = Worker::record(script, "");
        assert_eq!(worker.summary["outline"]["ending"], "failed");
        worker.enter("R1");
        let saved = worker.enter(":save a.walk");
        let replayed = Worker::record(&format!("{saved}print here, steps"), "").take_output();
        assert_eq!(replayed.lines().last(), Some("1,2 3"), "{script}\n{saved}");
    }
}

#[test]
fn a_state_in_the_middle_of_a_statement_is_not_saved() {
    let cases = [
        ("world plane; repeat 3 { forward; assert steps < 2 }", ""),
        ("let n = 0; def f() { n += 1; return 0 }; print 1 / f()", ""),
        ("world w { on enter { assert steps < 2 } }", "3"),
        // The entry below needs the declaration that would be left out.
        ("let m = 1 / 0; print m", ""),
    ];
    for (script, route) in cases {
        let mut worker = Worker::record(script, route);
        worker.enter("m = 2");
        assert!(
            worker
                .enter(":save a.walk")
                .starts_with("error[repl]: no script can"),
            "{script}"
        );
        assert!(worker.enter(":svg a.svg").contains("<svg"), "{script}");
    }
}
