//! Command strings.

use crate::harness::{Sandbox, all_fail, all_give, walk};

#[test]
fn the_standard_commands() {
    walk(&[], "5R1R2L1\n3R2\nR2L6LL55R5L5\nFFB\n")
        .assert_prints("0369cfgdab\n0369ab\n01258behkheb852!\n0363");
    walk(&["--world", "plane"], "10R5\n1 0\n007\n0\n,\n")
        .assert_prints("5,10 east\n0,1 north\n0,7 north\n0,0 north\n0,0 north");
    walk(&["--world", "pentagon"], "FcFcFaF\nccFaF\naFccFcFcF\n").assert_prints("3,0\n-\n4,1");
}

#[test]
fn each_digit_can_be_a_move() {
    walk(&[], "45\n").assert_prints("0369cfinml");
    walk(&[], "10R\n").assert_fails(1, "zero-move", ":1:2");
}

#[test]
fn the_longest_key_wins() {
    let world = r#"world w { map "abcdef"; key "F" { note 1 }; key "Fx" { note 2 }; key "Fxx" { note 3 }; key "12" { note 4 } }"#;
    walk(&["-e", world], "FFxxFx\n121\n１２Ｆｘ\n").assert_prints("a132\na4b\na42");
}

#[test]
fn an_unknown_letter_is_tried_in_upper_case() {
    let world = r#"world w { map "abc"; key "r" { note 1 }; key "GO" { note 2 }; key "é" { note 3 }; key "Ü" { note 4 } }"#;
    walk(&["-e", world], "rgofü\nGoé\n").assert_prints("a12b4\na23");
    walk(&["-e", world], "É\n").assert_fails(1, "unknown-command", "É");
}

#[test]
fn whitespace_commas_and_full_width_forms() {
    walk(&[], "５Ｒ１Ｒ２Ｌ１\n 3, r, 2 \n\t3\u{a0}ｒ\u{3000}，2\n")
        .assert_prints("0369cfgdab\n0369ab\n0369ab");
    walk(&["--world", "plane"], "１0\n1０\n").assert_prints("0,10 north\n0,10 north");
}

#[test]
fn a_route_is_parsed_whole_before_it_runs() {
    walk(&[], "L99?\n").assert_fails(1, "unknown-command", ":1:4");
    let ran = walk(
        &["-e", "world w { on enter { print steps } }; follow input"],
        "2X",
    );
    assert_eq!((ran.out.as_str(), ran.status), ("0\n", 1));
}

#[test]
fn a_bare_route_is_follow() {
    all_give(&[
        ("repeat 3 { forward }; R2", "0369ab"),
        ("3, r 2 # a comment", "0369ab"),
        ("if true { 3R2 }", "0369ab"),
        (r#"world w { key "M" { 2R } }; MM"#, "2,2 south"),
        ("let R = 1; R = 2; def L() { forward R }; L(); R1", "0367"),
    ]);
    all_fail(&[
        ("3X", "unknown-command"),
        ("print 1; if false { 10 }", "zero-move"),
        ("r2", "unknown-statement"),
    ]);
}

#[test]
fn each_route_starts_from_the_same_state() {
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
        walk(&["-e", code], routes).assert_prints(answers);
    }
    let folder = Sandbox::new().with("w.walk", r#"world w { map "abc"; on enter { note "." } }"#);
    folder
        .walk(&["-w", "w.walk", "-e", "1"], "")
        .assert_prints("a.b.");
    folder.walk(&["-w", "w.walk"], "1").assert_prints("a.b.");
}
