//! Statements, values and built-ins.

use crate::harness::{all_fail, all_give, script, walk};

#[test]
fn control_flow() {
    all_give(&[
        ("repeat 0 { print 1 }; repeat 2 { print 2 }", "2\n2"),
        (
            "let i = 0; while true { i += 1; if i == 3 { break } }; print i",
            "3",
        ),
        (
            "for x in [1, 2] { for y in 0..9 { if y == x { break }; print x, y } }",
            "1 0\n2 0\n2 1",
        ),
        (
            "for n in 0..3 { if n == 0 { print \"a\" } else if n == 1 { print \"b\" }\nelse { print \"c\" } }",
            "a\nb\nc",
        ),
        ("let n = 2; repeat n { n += 1 }; print n", "4"),
        ("for c in \"é猫\" { print c }", "é\n猫"),
    ]);
    all_fail(&[
        ("repeat -1 { left }", "negative-repeat"),
        ("break", "misplaced"),
        ("if 1 { left }", "type"),
    ]);
}

#[test]
fn names_and_functions() {
    all_give(&[
        (
            "let x = 1; if true { let x = 2; x += 1; print x }; x -= 5; print x",
            "3\n-4",
        ),
        (
            "def f() { total += 1 }; let total = 0; f(); f(); print total",
            "2",
        ),
        (
            "print fact(20); def fact(n) { if n < 2 { return 1 }; return n * fact(n - 1) }",
            "2432902008176640000",
        ),
        (
            "def f(n) { repeat 9 { if n > 0 { return }; print n; n += 1 } }; f(0)",
            "0",
        ),
        ("let x = 1; let x = x + 1; print x", "2"),
        (
            "let xs = [1]; let ys = xs; xs += [2]; print xs, ys",
            "[1, 2] [1]",
        ),
        (
            "let xs = cells; xs += [1]; print len(xs), xs[0].label, xs[63]",
            "64 0 1",
        ),
        (
            "let x = 1; def f() { x = 10; return 1 }; x += f(); print x",
            "2",
        ),
        (
            "let xs = [1]; def f() { xs = [2]; return 0 }; print xs[f()]",
            "1",
        ),
    ]);
    all_fail(&[
        ("if true { let x = 1; print x }; print x", "unknown-name"),
        ("def f() { left }; f", "call"),
    ]);
}

#[test]
fn only_keywords_are_reserved() {
    all_give(&[
        (
            "let steps = 7; let north = 2; def len(x) { return x }; print steps, north, len(4)",
            "7 2 4",
        ),
        (
            "let map = 1; let to = 2; let in = 3; let at = 4; let key = 5; print map + to + in + at + key",
            "15",
        ),
        ("print steps; let steps = 7; print steps", "0\n7"),
        (
            "let row = row(0); let answer = 1; print len(row), answer",
            "10 1",
        ),
        (
            "let revisited = 1; world pentagon; follow \"FF\"; print answer, revisited",
            "2,0 1",
        ),
    ]);
    all_fail(&[("let left = 1", "reserved"), ("def and() {}", "reserved")]);
}

#[test]
fn a_walk_block_starts_a_new_walk() {
    all_give(&[
        ("3; walk { R1 }; print trail; 1; print trail", "01\n012"),
        ("walk from find(\"a\") facing south { 1 }", "ab"),
        ("walk from \"a\" { 1 }", "ad"),
        ("walk facing 2 { 1 }", "01"),
        (
            "2; walk from here facing facing { 1 }; print trail, steps",
            "69 1",
        ),
        ("L1; walk { 1 }; print fell, trail", "false 03"),
    ]);
}

#[test]
fn the_end_of_a_walk() {
    all_give(&[
        ("walk { follow \"L1R1\"; print answer }", "0!"),
        (
            "walk { while true { forward } }; print trail",
            "0369cfinml!",
        ),
        ("walk { 1; stop; }; print trail, fell", "03 false"),
        ("walk { L1; print 1; left; print 2 }; print 3", "1\n3"),
        ("while true { forward }; print steps", "9"),
        (
            "def f() { L1; forward; print 1 }; walk { f(); print 2 }; print 3",
            "3",
        ),
        (
            "for n in 1..3 { walk { forward n; stop }; print trail }",
            "03\n036",
        ),
        (
            "world w { key \"k\" { if true { stop }; print 1 } }; walk { follow \"k1\"; print 2, steps }",
            "2 0",
        ),
        (
            "world w { on enter { if steps == 2 { stop } } }; walk { forward 5; print steps; forward; print 9 }",
            "2",
        ),
        ("L1; note \"x\"; print trail", "0!x"),
    ]);
    let ran = script("for i in 0..3 { L1; print i }; print 9");
    assert!(
        ran.out == "0\n9\n" && ran.status == 0 && ran.err.contains("warning[cut-short]"),
        "{ran:?}"
    );
}

#[test]
fn a_script_without_output_prints_its_answer() {
    all_give(&[
        ("3", "0369"),
        ("world plane; 3", "0,3 north"),
        ("3; assert true", ""),
        ("3; if false { print 1 }", ""),
    ]);
}

#[test]
fn a_world_file_answers_routes() {
    let file = "let n = 0; def hop() { n += 1; forward n }; world plane; world w { like hex; key \"h\" { hop() } }";
    walk(&["-e", file], "hh\nh\n").assert_prints("0,3 northeast\n0,1 northeast");
}

#[test]
fn integers() {
    all_give(&[
        (
            "print 1_000 + 2 * 3 - 4, (1 + 2) * 3, 10 - 2 - 3, -2 * -3",
            "1002 9 5 6",
        ),
        (
            "print 7 / 2, -7 / 2, 7 / -2, -7 % 3, 7 % 3, 7 % -3",
            "3 -4 -4 2 1 -2",
        ),
        (
            "print -9223372036854775808, -9223372036854775808 % -1",
            "-9223372036854775808 0",
        ),
        (
            "print abs(-3), min(2, 1), max(2, 1, 7), min([4, 5]), max(0..9)",
            "3 1 7 4 8",
        ),
        (
            "print 1 < 2, 2 <= 2, 1 > 2, 1 >= 2, 1 == 1, 1 != 1, \"a\" < \"b\"",
            "true true false false true false true",
        ),
        (
            "print true or 1 / 0 == 1, false and 1 / 0 == 1, not 1 == 2 and true",
            "true false true",
        ),
        (
            "print if 1 > 2 { \"a\" } else if true { \"b\" } else { \"c\" }",
            "b",
        ),
    ]);
    all_fail(&[
        ("print 9223372036854775807 + 1", "overflow"),
        ("let x = -9223372036854775807; x -= 2", "overflow"),
        ("print -9223372036854775808 / -1", "overflow"),
        ("print 1 % 0", "divide-by-zero"),
    ]);
}

#[test]
fn strings_and_lists() {
    all_give(&[
        (
            r#"print "a {1 + 1} {"b"} \{c\} \"\\" + "!""#,
            r#"a 2 b {c} "\!"#,
        ),
        (
            "print \"\"\"\n    a {x}\\n\n      b\n    \"\"\"",
            "a {x}\\n\n  b",
        ),
        (
            "print [1, \"a\", [true]] + [2], 2..5, 5..2, [1, 2] == 1..3",
            "[1, \"a\", [true], 2] [2, 3, 4] [] true",
        ),
        (
            "let xs = [5, 6, 7]; print xs[1], xs[1..3], xs[..1], xs[3..]",
            "6 [6, 7] [5] []",
        ),
        (
            "let t = \"é猫c\"; print t[1], t[1..3], len(t), reverse(t), chars(t)",
            "猫 猫c 3 c猫é [\"é\", \"猫\", \"c\"]",
        ),
        (
            r#"print words(" a  b\n"), split("a,,b", ","), int(" -12 ")"#,
            r#"["a", "b"] ["a", "", "b"] -12"#,
        ),
        (
            r#"print numbers("x=-3, y=14-2"), chunks(0..5, 2), chunks("abc", 2)"#,
            r#"[-3, 14, 2] [[0, 1], [2, 3], [4]] ["ab", "c"]"#,
        ),
    ]);
    all_fail(&[
        ("print [1][1]", "out-of-range"),
        ("print \"ab\"[1..3]", "out-of-range"),
        ("let xs = [1]; xs[1] = 2", "out-of-range"),
    ]);
}

#[test]
fn cells_and_their_fields() {
    all_give(&[
        (
            "1R1; print here.label, ahead.label, behind.label, beside(1).label, beside(-1).label, beside(4).label",
            "4 5 3 1 7 5",
        ),
        (
            "let c = cell(2, 3); print c.label, c.row, c.col, c.x, c.y, c.sides, c == point(3, -2)",
            "b 2 3 3 -2 4 true",
        ),
        (
            "print len(cells), cells[10].label, len(row(3)), column(3)[3].label, row(99)",
            "63 1 3 F []",
        ),
        (
            "world w { map [\"ab\", \"ba\"] }; print find(\"b\").row, find(\"b\").col",
            "0 1",
        ),
        (
            "ahead.mark = 5; ahead.mark -= 7; 1; print here.mark, behind.mark",
            "-2 0",
        ),
        (
            "world hex; face east; 1; face \"northeast\"; 2; print here.x, here.y",
            "1 2",
        ),
        (
            "world hex; repeat 6 { print heading; right }",
            "northeast\neast\nsoutheast\nsouthwest\nwest\nnorthwest",
        ),
        (
            "world plane; print point(2, 3).row, point(2, 3).col, north",
            "-3 2 north",
        ),
    ]);
    all_fail(&[
        ("let c = here; world warped; print c.label", "stale-cell"),
        ("here.row = 1", "read-only"),
    ]);
}

#[test]
fn nowhere() {
    all_give(&[
        (
            "print behind.open, behind.visited, behind.label == \"\", cell(5, 5).open, find(\"?\").open",
            "false false true false false",
        ),
        (
            "world w { map \"ab\"; wall \"a\" east }; print ahead.open, ahead.label == \"\", ahead.wall",
            "false true true",
        ),
    ]);
    all_fail(&[
        ("behind.mark = 1", "nowhere"),
        ("print behind.x", "nowhere"),
    ]);
}

#[test]
fn cells_of_an_infinite_world() {
    all_give(&[
        (
            "world plane; 3; print cells; here.mark = 1; point(-9, 3).mark = 1; point(1, 20).mark = 2; print cells",
            "[]\n[1,20, -9,3, 0,3]",
        ),
        (
            "world w { map \"ab\"; edge open }; L1; here.mark = 1; 1; point(5, 0).mark = 1; print cells",
            "[0,1, 0,0, 1,0, 5,0]",
        ),
        (
            "world plane; here.mark = 1; here.mark = 0; print cells",
            "[]",
        ),
    ]);
}

#[test]
fn input_is_normalised() {
    let code = "print [input], lines(input), paragraphs(input)";
    walk(&["-e", code], "\u{feff} a \r\n b\r \t\r\n\n  c\n\n")
        .assert_prints(r#"[" a\n b\n\n\n  c"] [" a", " b", "  c"] [" a\n b", "  c"]"#);
}

#[test]
fn a_substring_of_the_input_keeps_its_position() {
    let uses = [
        "follow w",
        "print int(w)",
        "fail \"no\" at w",
        "follow reverse([chars(w)[0..1], [w]])[0][0][0..]",
    ];
    for usage in uses {
        let ran = walk(
            &["-e", &format!("let w = words(lines(input)[1])[1]; {usage}")],
            "x\n\né ?y",
        );
        assert!(
            ran.err.contains("<stdin>:3:3") && ran.err.contains("<code>:1:"),
            "{usage}: {}",
            ran.err
        );
    }
    walk(&["-e", "world w { map input }; 1"], "ab\nc\td").assert_fails(1, "bad-map", "<stdin>:2:2");
    walk(
        &["-e", "world w { map input }; fail \"no\" at find(\"d\")"],
        "\nab\nc d",
    )
    .assert_fails(1, "fail", "<stdin>:3:3");
}

#[test]
fn a_fall_inside_an_expression_is_reported() {
    let function = "def f() { forward 99; left; return 3 }";
    script(&format!("{function}; assert f() == 4")).assert_fails(1, "assert", "never evaluated");
    script(&format!("{function}; print f()")).assert_warns("cut-short", "returned no value");
}

#[test]
fn an_assignment_target_in_parentheses() {
    all_give(&[
        ("(here).mark = 1; (here).mark += 2; print here.mark", "3"),
        (
            "(if fell { here } else { ahead }).mark = 4; print ahead.mark",
            "4",
        ),
        ("let xs = [1]; (xs)[0] = - 5; print xs", "[-5]"),
    ]);
}
