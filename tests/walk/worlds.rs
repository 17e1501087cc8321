//! The settings of worlds.

use crate::harness::{all_fail, all_give, script, walk};

#[test]
fn maps() {
    all_give(&[
        (
            r#"world w { map " ab\nc d" }; print len(cells), here.label, here.col, heading; R1; print fell"#,
            "4 a 1 east\ntrue",
        ),
        (
            r#"world w { map "  ab\n cde\n f"; start next(here, south); edge wrap }; 3R3; print trail, width, row(2), cell(2, 2).open"#,
            "decdada 4 [1,-2] false",
        ),
        (
            r#"world w { map [[10, 11], ["x y", 2]] }; 1R1R1"#,
            "10112x y",
        ),
        (r##"world w { map "#a#"; walls "#x" }; 1"##, "a"),
        (
            r#"world w { map [[1, 0], [0, 0]]; walls 1 }; print here, behind.wall"#,
            "1,0 true",
        ),
        (
            "world w { size 3, 2 }; print len(cells), len(row(0)), answer; 9; print answer",
            "6 3 0,0 east\n2,0 east!",
        ),
        (
            "world w {}; print facing, here; 9R1; print answer",
            "0 0,0\n1,9 east",
        ),
    ]);
}

#[test]
fn a_ragged_map_of_walls_has_no_start() {
    all_fail(&[(r#"world w { map [" x", "xx"]; walls "x" }; 1"#, "bad-start")]);
}

#[test]
fn hex_maps_are_staggered() {
    let world = r#"world w { like hex; map [" a b", "c d e", " f g"]; start "d" facing 0 }"#;
    script(&format!(
        "{world}; for n in 0..6 {{ note beside(n).label }}"
    ))
    .assert_prints("dbegfca");
    script(&format!(
        "{world}; print find(\"e\").x - here.x, find(\"b\").y - here.y, find(\"b\").x - here.x"
    ))
    .assert_prints("1 1 0");
}

#[test]
fn thin_walls_block_both_sides() {
    all_give(&[
        (
            r#"world w { map "abc"; wall "b" west }; 2; note "-"; print trail; walk from "c" facing west { 2 }; print trail"#,
            "a-\ncb",
        ),
        (
            "world w { size 3, 3; wall row(1) south; start cell(0, 1) facing south }; 5",
            "1,-1 south",
        ),
        ("world w { wall [point(0, 2)] 0 }; 5", "0,2 north"),
        (
            "world w { wall if 1 in [1] { point(0, 2) } else { here } 0 }; 5",
            "0,2 north",
        ),
        (
            "world w { wall ahead south; start if ahead.open { ahead } else { here } }; 5",
            "0,0 north",
        ),
    ]);
}

#[test]
fn edges() {
    let on = |edge: &str, route: &str| {
        script(&format!(
            "world w {{ map [\"ab cd\", \"efg\"]; edge {edge} }}; {route}"
        ))
    };
    on("fall", "3").assert_prints("ab!");
    on("block", "3R3").assert_prints("abf");
    on("open", "4R1R2").assert_prints("abcdg");
    on("wrap", "3R3L3").assert_prints("ababfbfgef");
    on("wrap", "walk from \"c\" facing west { 2R1 }").assert_prints("cdcc");
    script("world w { like hex; size 3, 3; edge wrap }; 3; print here == cells[0]")
        .assert_prints("true");
}

#[test]
fn a_cube_folds() {
    let world = r#"world w { map ["  ab", "  cd", "efghijkl", "mnopqrst", "  uv", "  wx"]; edge cube; start "a" facing north }"#;
    script(&format!("{world}; 8")).assert_prints("altwuogca");
    script(&format!("{world}; R8")).assert_prints("abjrxwmea");
}

#[test]
fn the_order_of_cells_decides_whether_a_seam_mirrors() {
    let strip = |glue: &str| {
        script(&format!(
            "world w {{ map [\"ab\", \"cd\"]; glue {glue} }}; 2R1"
        ))
    };
    strip("\"bd\" east to \"ac\" west").assert_prints("abac");
    strip("column(1) east to reverse(column(0)) west").assert_prints("abca");
    strip("[find(\"b\")] east to \"a\" west").assert_prints("abac");
    strip("\"b\" east to \"c\" west mirrored").assert_prints("abca");
    strip("\"bd\" east to row(1) south").assert_prints("abcd");
}

#[test]
fn a_klein_bottle_swaps_left_and_right() {
    let world = "world w { size 3, 3; edge wrap; glue column(2) east to reverse(column(0)) west }";
    script(&format!(
        "{world}; 3; print here; right; print heading; left; 3; right; print here, heading"
    ))
    .assert_prints("0,-2\nnorth\n0,0 south");
}

#[test]
fn graphs_have_any_number_of_sides() {
    let world = r#"world w { node "hub" to "a b c d"; node "a" to "hub"; node "b" to "hub c"; node "c" to "b hub"; node "d" to "hub" }"#;
    script(&format!(
        "{world}; print here.sides, ahead.sides, beside(1).label, heading; R3; print trail, facing"
    ))
    .assert_prints("4 1 b 0\nhubbchub 0");
    script(r#"world w { node "A" to "B B"; node "B" to "A A" }; 3"#).assert_prints("ABAB");
}

#[test]
fn tilings_count_periods() {
    all_give(&[
        (
            "world cairo; let a = here; forward; print facing, here.sides, ahead == a, here.x, here.y",
            "0 5 true 0 0",
        ),
        (
            "world w { tile [[0, 0], [0, 2], [4, 2], [4, 0]]; period [4, 0], [0, 2] }; face east; 3L2",
            "3,2 north",
        ),
        (
            "world w { tile [[0, 0], [1, 0], [1, 1], [0, 1]]; period [1, 0], [0, 1] }; print heading; right; print heading",
            "south\nwest",
        ),
        (
            "world w { like triangle; size 2, 3 }; print len(cells)",
            "12",
        ),
    ]);
}

#[test]
fn like_inherits_and_replaces() {
    all_give(&[
        (
            r#"world w { like warped; start "l" facing south }; 3"#,
            "loru",
        ),
        (
            r#"world w { like warped; numbers decimal; edge block }; 10"#,
            "0369cfinml",
        ),
        (
            r#"world w { like pentagon; key "a" { right }; answer facing }; follow "ac""#,
            "2",
        ),
        (
            r#"world a { size 2, 2; on fall { note 1 } }; world b { like a; map "xy" }; 2"#,
            "xy1",
        ),
        (
            r#"world a { node "A" to "B"; node "B" to "A" }; world b { like a; start "B" }; 1"#,
            "BA",
        ),
        (r#"world hex { like hex; size 2, 1 }; 2"#, "1,0 east!"),
    ]);
}

#[test]
fn keys_arrows_and_numbers() {
    all_give(&[
        (
            r#"world w { arrows "^ > v <" }; follow ">>v2""#,
            "2,-3 south",
        ),
        (
            r#"world w { like hex; arrows "ne e se sw w nw" }; follow "nenwe""#,
            "0,2 east",
        ),
        (
            r#"world w { key "R" { LL }; key "U" { R } }; R1U"#,
            "0,-1 west",
        ),
        (
            r#"world w { keys none; key "go" { 12R } }; follow "go""#,
            "0,12 east",
        ),
        (
            r#"world w { keys none; numbers decimal }; 12"#,
            "0,12 north",
        ),
    ]);
    all_fail(&[
        ("world w { keys none }; F", "unknown-command"),
        ("world w { like warped; keys none }; 1", "unknown-command"),
        (
            r#"world w { like pentagon; keys none }; follow "a""#,
            "unknown-command",
        ),
        (
            r#"world w { key "M" { left }; key "N" { M } }; N"#,
            "unknown-command",
        ),
    ]);
}

#[test]
fn rules_run_in_order_and_not_within_each_other() {
    all_give(&[
        (
            r#"world w { map "ab"; on revisit { note "r" }; on enter { note steps } }; 1B"#,
            "a0b1a2r",
        ),
        (
            r#"world w { map "abcd"; on enter { if here.label == "b" { forward }; note "." } }; 2"#,
            "a.bc.d.",
        ),
        (
            r#"world w { map "ab"; edge block; on bump { stop } }; walk { 3LL1; print trail, fell; left; print 1 }"#,
            "ab false",
        ),
        (
            r#"world w { map "ab"; edge block; on bump { forward; note "!" } }; 5"#,
            "ab!",
        ),
        (
            r#"world w { map "ab"; on fall { note "?"; left; note "?" } }; 2"#,
            "ab?",
        ),
        (
            r#"let n = 0; world w { on enter { n += 1 } }; 2; walk {}; print n"#,
            "4",
        ),
    ]);
}

#[test]
fn settings_are_evaluated_on_selection() {
    all_give(&[
        (
            r#"let m = "ab"; world w { map m }; 1; print trail; m = "xyz"; 1; print trail; world w; 2; print trail"#,
            "ab\nab!\nxyz",
        ),
        (
            "let n = 1; world w { size n, 1 }; repeat 2 { n += 1; world w; print len(cells) }",
            "2\n3",
        ),
        (
            r#"world w { map "abc"; start row(0)[len(row(0)) - 1] facing west }; 2"#,
            "cba",
        ),
    ]);
    walk(
        &[
            "-e",
            "world w { map input; start find(\"S\") facing south }; 1",
        ],
        " xS\nyzw\n",
    )
    .assert_prints("Sw");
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
fn worlds_are_computed() {
    all_give(&[
        (
            "for n in 1..3 { world w { size n, 1; answer n * 10 }; print len(cells), answer }",
            "1 10\n2 20",
        ),
        (
            r#"world w { keys none; key "R" n { right n / 90 }; arrows "^ > v <" counted }; follow "R 90>3^2"; print here"#,
            "3,2",
        ),
        (
            r#"world w { node "A" to "B" oneway }; forward 2; print trail, fell"#,
            "AB! true",
        ),
        ("world w { map \"❤️👩‍🔬é\" }; print len(cells)", "3"),
    ]);
}

#[test]
fn regular_worlds_have_their_known_counts() {
    let rings = "explore where cost < 5; print [count(c.cost == d for c in reached) for d in 0..6]";
    all_give(&[
        (&format!("world w {{ regular 5, 4 }}; {rings}"), "[1, 5, 15, 40, 105, 275]"),
        (&format!("world w {{ regular 7, 3 }}; {rings}"), "[1, 7, 21, 56, 147, 385]"),
        ("for [p, q] in [[3, 3], [4, 3], [3, 4], [5, 3], [3, 5]] { world w { regular p, q }; print len(cells) }", "4\n6\n8\n12\n20"),
        (
            "world w { regular 5, 4 }; let home = here; repeat 50_000 { forward; right 2; forward; left 2 }
            let far = here; repeat 4 { forward; right }; print here == far, distance(home, far)
            repeat 50_000 { right 2; back; left 2; back }; print here == home",
            "true 100000\ntrue",
        ),
    ]);
    all_fail(&[
        ("world w { regular 2, 5 }", "bad-tiling"),
        ("world w { regular 5, 251 }", "bad-tiling"),
    ]);
}

#[test]
fn a_regular_cube_walks_as_a_folded_one() {
    let tour =
        "for i in 0..60 { forward; right i * i % 7 % 4; note here.first; note \" \" }; print trail";
    let [regular, folded] =
        ["regular 4, 3", r#"map [" .", "....", " ."]; edge cube"#].map(|shape| {
            walk(&["-e", &format!("world w {{ {shape} }}; {tour}")], "")
                .out
                .replace('.', "")
        });
    assert!(
        regular.len() > 100 && regular == folded,
        "{regular}\n{folded}"
    );
}
