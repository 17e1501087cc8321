//! Rays, swaps, `find_all`, and what stops at the item that decides it.

use crate::harness::{all_fail, all_give, script, walk};

const BOARD: &str = r##"world w { map ["abcd", "e#gh", "ijkl"]; walls "#" }"##;
const LABELS: &str = "def labels(cs) { return join(c.label for c in cs) }";

/// The labels of a ray, made whole and a cell at a time.
#[track_caller]
fn ray_is(settings: &str, from: &str, way: &str, expected: &str) {
    let ray = format!("ray({from}, {way})");
    let code = format!(
        "world w {{ {settings} }}; {LABELS}; print labels({ray}), join(c.label for c in {ray}), 0"
    );
    script(&code).assert_prints(&format!("{expected} {expected} 0"));
}

#[test]
fn a_ray_ends_before_a_wall_the_void_or_its_own_cell() {
    let map = r##"map ["abcd", "e#gh", "ijkl"]; walls "#""##;
    ray_is(map, "cell(0, 0)", "east", "bcd");
    ray_is(map, "cell(0, 0)", "2", "ei");
    ray_is(map, "cell(0, 0)", "north", "");
    ray_is(map, "cell(0, 0)", "southeast", "");
    ray_is(map, "cell(2, 3)", "\"NW\"", "gb");
    ray_is(map, "cell(1, 3)", "\"<\"", "g");
    ray_is(map, "cell(1, 1)", "east", "gh");
    ray_is(map, "cell(9, 9)", "east", "");
    ray_is(
        &format!("{map}; wall \"c\" east"),
        "cell(0, 0)",
        "east",
        "bc",
    );
    ray_is(&format!("{map}; edge wrap"), "cell(0, 2)", "east", "dab");
    ray_is(
        r#"map ["abc", "def"]; edge wrap"#,
        "here",
        "southeast",
        "ecdbf",
    );
}

#[test]
fn a_seam_turns_a_ray() {
    let moebius = r#"map ["abc", "def", "ghi"]; glue column(2) east to reverse(column(0)) west"#;
    ray_is(moebius, "here", "east", "bcghi");
    ray_is(moebius, "cell(0, 1)", "southeast", "fa");
    let die = r#"map [" 2", "3146", " 5"]; edge cube"#;
    ray_is(die, "find(1)", "north", "265");
    ray_is(die, "find(1)", "northeast", "");
    ray_is(
        r#"like hex; map ["a b c", " d e f", "g h i"]"#,
        "here",
        "southeast",
        "dh",
    );
}

#[test]
fn a_ray_ends_before_it_repeats() {
    let lasso = r#"node "a" to "b" oneway; node "b" to "c" oneway; node "c" to "d" oneway; node "d" to "b" oneway"#;
    ray_is(lasso, "here", "0", "bcd");
}

#[test]
fn a_ray_is_lazy() {
    let plane = "world plane; point(40, 40).mark = 1";
    all_give(&[
        (&format!("{plane}; print first(ray(here, west))"), "-1,0"),
        (
            &format!("{plane}; print first(c for c in ray(here, northeast) if c.mark == 1)"),
            "40,40",
        ),
        (
            &format!(
                "{plane}; print any(c.y > 9 for c in ray(here, north)), all([c.y > -9 for c in ray(here, south)])"
            ),
            "true false",
        ),
        (
            &format!(
                "{plane}; let n = 0; for _ in ray(here, east) {{ n += 1; if n == 7 {{ break }} }}; print n"
            ),
            "7",
        ),
        (
            &format!("{plane}; for c in ray(here, east) {{ print c; point(3, 0).wall = true }}"),
            "1,0\n2,0",
        ),
        (
            &format!("{plane}; point(70000, 0).wall = true; print len(ray(here, east))"),
            "69999",
        ),
    ]);
    let infinite = walk(
        &[
            "--max-steps",
            "100000",
            "-e",
            "world hex; print ray(here, 0)",
        ],
        "",
    );
    infinite.assert_fails(1, "max-memory", "this ray may be infinite");
    all_fail(&[
        (
            "world plane; for c in ray(here, east) { world plane }",
            "stale-cell",
        ),
        ("world hex; print ray(here, north)", "unknown-direction"),
    ]);
}

#[test]
fn find_all_reads_its_labels_as_walls_does() {
    all_give(&[
        (
            &format!(
                "{BOARD}; {LABELS}; print labels(find_all(\"l#a\")), labels(find_all([\"k\", \"b\", \"k\"])), find_all(\"z\"), find_all(\"\")"
            ),
            "a#l bk [] []",
        ),
        (
            r#"world w { map [["ab", "a"], ["b", 7]] }; print find_all("ab"), find_all("b a"), find_all(7)"#,
            "[0,0] [1,0, 0,-1] [1,-1]",
        ),
        (
            r#"world w { map "ab" }; here.label = "b"; print find_all("a"), find_all("b")"#,
            "[] [0,0, 1,0]",
        ),
        (
            r#"world plane; for y in [-90, 70, 0] { point(y, y).label = "gem" }; print find_all("gem")"#,
            "[70,70, 0,0, -90,-90]",
        ),
    ]);
}

#[test]
fn swap_exchanges_labels_and_marks() {
    all_give(&[
        (
            &format!(
                "{BOARD}; let [a, b] = [here, cell(1, 1)]; a.mark = 100000; swap(a, b); print a.label, a.mark, a.wall, b.label, b.mark, b.wall, find(\"a\")"
            ),
            "# 0 true a 100000 false 1,-1",
        ),
        (
            &format!("{BOARD}; here.mark = 2; swap(here, here); print here.label, here.mark"),
            "a 2",
        ),
    ]);
    all_fail(&[
        (&format!("{BOARD}; swap(here, behind)"), "nowhere"),
        ("print swap(here, ahead)", "no-value"),
    ]);
}

#[test]
fn any_all_and_first_short_circuit() {
    all_give(&[
        (
            "print any(6 / n == 3 for n in [1, 2, 0]), all([6 / n == 6 for n in [1, 2, 0]]), first(6 / n for n in [2, 0])",
            "true false 3",
        ),
        (
            "def inverse(n) { let m = 6; m = m / n; return m }; print any(inverse(b) == 3 for a in 0..2 for b in [2, 0])",
            "true",
        ),
        (
            "print any([true, 1]), all([false, 1]), any([]), all([])",
            "true false false true",
        ),
        (
            "let t = table(); t[4] = 0; t[2] = 0; print first(t), first(\"éa\"), first(5..9), first([], \"none\"), first([n for n in t if n > 9], -1)",
            "4 é 5 none -1",
        ),
        (
            "def from(n) { print n; return [n, 0] }; print any(6 / n == 3 for n in from(2))",
            "2\ntrue",
        ),
    ]);
    all_fail(&[("print first(n for n in [1] if n > 1)", "out-of-range")]);
    script("print first(n for n in [1], 0)").assert_fails(1, "syntax", "needs its own brackets");
}

#[test]
fn short_circuiting_keeps_side_effects() {
    let changes = [
        "n += 1",
        "here.mark += 1; n = here.mark",
        "forward; n = steps",
    ];
    for change in changes {
        for (call, answer) in [("any", "true"), ("first", "true"), ("not all", "true")] {
            let code = format!(
                "let n = 0; def f(x) {{ {change}; return x }}; print {call}(f(x) for x in [true, false, true]), n"
            );
            script(&code).assert_prints(&format!("{answer} 3"));
        }
    }
}

#[test]
fn short_circuiting_follows_a_redefined_function() {
    let entries = "def f(n) { return 6 / n }\ndef g(xs) { return any(f(x) == 3 for x in xs) }\n\
                   g([2, 0])\ndef f(n) { print n; return 3 }\ng([2, 0])\n";
    walk(&["repl"], entries).assert_prints("true\n2\n0\ntrue");
}

#[test]
fn inclusive_ranges() {
    let max = i64::MAX;
    all_give(&[
        (
            "let n = 3; print 1..=n, n..=n, n..=1, \"abcd\"[1..=n], [5, 6][..=0], \"ab\"[..=-1], [5, 6][(0..=0)]",
            "[1, 2, 3] [3] [] bcd [5]  [5]",
        ),
        (
            &format!(
                "let n = {max}; for i in n - 1..=n {{ print i - n }}; print n in 0..=n, last(0..=n) == n"
            ),
            "-1\n0\ntrue true",
        ),
        (
            "let t = table(); t[[0, 1]] = 7; print t[(0..=1)], sum(i for i in 1 ..= 4)",
            "7 10",
        ),
    ]);
    script("print \"ab\"[0..=2]").assert_fails(1, "out-of-range", "0..=2");
    all_fail(&[(&format!("print -{max} - 1..={max}"), "overflow")]);
}

#[test]
fn letter_case_compass_and_shadowing() {
    all_give(&[
        (
            "print lower(\"AÉ1\"), upper(\"aß\"), upper(\"\") == \"\", compass[3], len(compass)",
            "aé1 ASS true southeast 8",
        ),
        (
            "def first(x) { return 7 }; def ray(a, b) { return [a, b] }; let compass = 1; print first(x for x in [0]), [x for x in ray(2, compass)]",
            "7 [2, 1]",
        ),
    ]);
    walk(&["-e", "print int(lower(words(input)[1]))"], "1 TWO").assert_fails(
        1,
        "not-a-number",
        "<stdin>:1:3",
    );
}
