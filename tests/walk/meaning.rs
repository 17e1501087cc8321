//! A script has one meaning, whichever short cut or cache applies, and the limits hold.

use crate::harness::{Folder, all_give, script, walk};

#[test]
fn rules_that_begin_walks_are_not_skipped() {
    all_give(&[
        (
            "let falls = 0; world w { size 5, 1; on fall { falls += 1; walk {} } }; repeat 100 { forward }; print falls",
            "20",
        ),
        (
            "let k = 1; let n = 0; world w { size 300, 1; on fall { k += 1; walk {} } }; repeat 3000 { n += k; forward }; print n",
            "16500",
        ),
        (
            "world w { size 9, 1; on fall { walk from cell(0, 3) {} } }; repeat 19 { forward }; print steps",
            "4",
        ),
    ]);
}

#[test]
fn each_route_starts_alike() {
    let cases = [
        (
            r#"world w { map ["abcdefghijklm", "ABCDEFGHIJKLM"]; key "0" { right } }"#,
            "10",
            "abcdefghijk",
        ),
        (
            r#"def f() { return 1 }; world w { map "abcdefg"; key "X" { def f() { return 5 } }; key "A" { forward f() } }"#,
            "A\nXA\nA",
            "ab\nabcdef\nab",
        ),
        (
            r#"world w { map "abcG"; answer here == goal }; let goal = find("G")"#,
            "3\n2",
            "true\nfalse",
        ),
    ];
    for (code, routes, answers) in cases {
        walk(&["-e", code], routes).gives(answers);
    }
    let folder = Folder::new().with("w.walk", r#"world w { map "abc"; on enter { note "." } }"#);
    folder.walk(&["-w", "w.walk", "-e", "1"], "").gives("a.b.");
    folder.walk(&["-w", "w.walk"], "1").gives("a.b.");
}

#[test]
fn a_definition_does_not_change_what_selecting_a_world_does() {
    let [plain, defined] = ["", "def _f() {};"].map(|between| {
        let ran = script(&format!(r#"world plane; let c = here; world w {{ map "{{c}}" }}; {between} world w; print len(cells)"#));
        (ran.out, ran.status)
    });
    assert_eq!(plain, defined);
}

#[test]
fn a_value_that_a_fall_takes_is_not_lost_in_silence() {
    let function = "def f() { forward 99; left; return 3 }";
    script(&format!("{function}; assert f() == 4")).fails(1, "assert", "never decided");
    script(&format!("{function}; print f()")).warns("cut-short", "gave no value");
}

#[test]
fn a_check_runs_no_script() {
    for code in [
        "print true or 1 / 0 == 1",
        "def f() { while true { }; return 1 }; world w { size f(), 1 }",
    ] {
        Folder::new()
            .with("a.walk", code)
            .walk(&["check", "a.walk"], "")
            .gives("");
    }
}

#[test]
fn limits_hold() {
    walk(&["--max-memory", "512"], "3").fails(1, "max-memory", "512");
    walk(&["--max-steps", "1"], "3").fails(1, "max-steps", "<stdin>");
    for code in [
        "world a { size 1000, 1000 }; world b { size 1000, 1000 }; while true { world a; forward; world b; forward }",
        "let x = [1]; repeat 60 { x = [x, x] }; print x",
    ] {
        walk(&["--max-steps", "10000", "-e", code], "").fails(1, "max-steps", "<code>");
    }
    for code in [
        "let t = table(); for i in 0..9_000_000 { t[i] = 1 }",
        "let ws = []; while true { ws += [walker()] }",
    ] {
        walk(&["--max-memory", "4M", "-e", code], "").fails(1, "max-memory", "<code>");
    }
    #[cfg(target_os = "linux")]
    Folder::new()
        .shell("ulimit -v 131072; echo 3 | walk")
        .gives("0369");
}

#[test]
fn what_is_not_done_costs_no_work() {
    let cases = [
        (
            "def _never() { return distinct }; world t { size 7, 3; edge wrap }; repeat 1_000_000_000_000 { forward }; print here.col",
            "1",
        ),
        (
            "world a { size 4000, 4000; start cell(3999, 0) }; repeat 100 { world a; repeat 64 { here.mark = 1; forward } }; print 1",
            "1",
        ),
    ];
    for (code, output) in cases {
        walk(&["--max-steps", "20000000", "-e", code], "").gives(output);
    }
}
