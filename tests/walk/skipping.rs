//! Loops that repeat are skipped. Without skipping, these scripts would exceed their work limit.

use crate::harness::{Outcome, all_give, script, walk};

fn run_with_little_work(code: &str) -> Outcome {
    walk(&["--max-steps", "20000", "-e", code], "")
}

#[test]
fn cycles_and_translations_in_every_kind_of_world() {
    let cases = [
        (
            "size 7, 3; edge wrap",
            "forward",
            "1,0 east 1000000000000000000",
        ),
        (
            "like plane",
            "2R1L",
            "1000000000000000000,2000000000000000000 north 3000000000000000000",
        ),
        (
            "like hex",
            "1R1L",
            "1000000000000000000,1000000000000000000 northeast 2000000000000000000",
        ),
        (
            "like triangle",
            "FLFR",
            "0,-1000000000000000000 south 2000000000000000000",
        ),
        (
            "size 3, 2; glue column(2) east to reverse(column(0)) west",
            "forward",
            "1,-1 east 1000000000000000000",
        ),
        (
            "size 3, 3; edge block",
            "5R",
            "0,0 east 2000000000000000000",
        ),
        (
            "node \"A\" to \"B\"; node \"B\" to \"A\"",
            "3",
            "A 0 3000000000000000000",
        ),
        (
            "size 2, 2; edge open; wall point(5000000000, 0) east",
            "forward",
            "5000000000,0 east 5000000000",
        ),
    ];
    for (settings, body, end) in cases {
        run_with_little_work(&format!(
            "world w {{ {settings} }}; repeat 1_000_000_000_000_000_000 {{ {body} }}; print here, heading, steps"
        ))
        .assert_prints(end);
    }
}

#[test]
fn long_moves_functions_and_keys() {
    run_with_little_work("world plane; back 5_000_000_000_000")
        .assert_prints("0,-5000000000000 north");
    run_with_little_work("world plane; for i in 0..5_000_000_000_000 { back }")
        .assert_prints("0,-5000000000000 north");
    run_with_little_work("def hop() { follow \"k\" }; world w { key \"k\" { 2R1L } }; repeat 1_000_000_000 { hop() }")
        .assert_prints("1000000000,2000000000 north");
    run_with_little_work("world plane; point(0, 123456789012).wall = true; 999999999999999")
        .assert_prints("0,123456789011 north");
}

#[test]
fn an_overflow_is_an_error() {
    run_with_little_work("world plane; repeat 9_000_000_000_000_000_000 { 1RR1 }")
        .assert_fails(1, "overflow", "steps");
    run_with_little_work("world plane; walk from point(0, 9223372036854775000) { forward 9999 }")
        .assert_fails(1, "overflow", "coordinates");
}

#[test]
fn observable_iterations_are_not_skipped() {
    let torus = "map \"abc\"; edge wrap";
    run_with_little_work(&format!(
        "world w {{ {torus} }}; repeat 1000 {{ forward }}; print len(trail)"
    ))
    .assert_prints("1001");
    run_with_little_work(&format!(
        "let n = 0; world w {{ {torus}; on enter {{ n += 1 }} }}; forward 1000; print n"
    ))
    .assert_prints("1001");
    run_with_little_work("world plane; forward 1000; print distinct").assert_prints("1001");
    run_with_little_work("world plane; forward 1_000_000; print distinct").assert_fails(
        1,
        "max-steps",
        "--max-steps",
    );
}

#[test]
fn a_loop_that_inspects_its_walker_is_not_translated() {
    let looks = [
        "w <= v",
        "[w] <= [v]",
        "min(w, v) == w",
        "sort([w, v])[0] == w",
        r#""{w}" == "0,500 north""#,
        r#"join([w]) == "{v}""#,
    ];
    for look in looks {
        let code = format!(
            "world plane; let w = walker(); let v = walker(point(0, 500)); with w {{ repeat 1000 {{ forward; if {look} {{ break }} }} }}; print w, v.steps"
        );
        script(&code).assert_prints("0,500 north 0");
    }
    let code = "world plane; let w = walker(); let v = walker(); with w { repeat 1_000_000_000_000 { forward; if w == v { break } } }; print w";
    script(code).assert_prints("0,1000000000000 north");
}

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
fn cells_variables_and_walkers_can_be_periodic() {
    let cases = [
        ("let n = 0; repeat N { n = (n + 3) % 7 }; print n", "3"),
        (
            "let s = \"abc\"; def turn() { s = s[1..] + s[0] }; for _ in 0..N { turn() }; print s",
            "bca",
        ),
        (
            "let t = table(0); repeat N { t[len(t) % 2] = 1 - t[0] }; print t",
            "{0: 1, 1: 0}",
        ),
        (
            "world w { map \"ab.\" }; repeat N { swap(cell(0, 0), cell(0, 1)); swap(cell(0, 1), cell(0, 2)) }; print find(\"a\")",
            "2,0",
        ),
        (
            "world w { size 3, 1; edge wrap }; repeat N { here.mark = 1 - here.mark; forward; pay 2 }; print [c.mark for c in cells], steps, cost",
            "[0, 1, 1] 1000000000000 2000000000000",
        ),
        (
            "world w { size 3, 1; edge wrap }; let v = walker(); repeat N { with v { back 2 } }; print v.here, v.steps, v.looped, steps",
            "1,0 2000000000000 true 0",
        ),
        (
            "let n = 0; world w { size 3, 1; on fall { n = 1 - n; walk {} } }; repeat N { forward }; print n, steps",
            "1 1",
        ),
        (
            "let is_new = true; repeat N { if is_new { print 1 }; is_new = false }",
            "1",
        ),
        (
            "world w { map \"a.b\" }; repeat N { explore until here.label == \"b\"; swap(here, cell(0, (here.cost + 2) % 3)) }; print find(\"b\")",
            "1,0",
        ),
    ];
    for (code, printed) in cases {
        println!("{code}");
        run_with_little_work(&code.replace('N', "1_000_000_000_000")).assert_prints(printed);
    }
}

#[test]
fn a_long_cycle_is_found_by_sampling() {
    let code = "let n = 0; repeat 1_000_000_000_000 { n = (n + 1) % 300_007; if n < 0 { break } }; print n";
    let expected = 1_000_000_000_000_u64 % 300_007;
    walk(&["--max-steps", "200_000_000", "-e", code], "").assert_prints(&expected.to_string());
}

#[test]
fn looking_for_a_cycle_counts_as_work() {
    let code = "world plane; let ws = [walker() for _ in 0..5000]; let runs = 0
        while len(ws) > 0 { repeat 1_000_000_000 { pay 0 }; runs += 1; assert runs < 1000 }";
    walk(&["--max-steps", "100_000", "-e", code], "").assert_fails(1, "max-steps", "--max-steps");
}

#[test]
fn a_short_loop_does_not_copy_a_large_state() {
    let code = "let a = [0] * 10000; for i in 0..100 { repeat 1000 { a[i] = min(a[i] + 1, 3) } }; print a[99]";
    // The iterations are 100,000 units of work, and each copy of the list is 230 or more.
    walk(&["--max-steps", "110_000", "-e", code], "").assert_prints("3");
}

#[test]
fn similar_states_are_distinguished() {
    all_give(&[
        // The tables are equal, but their keys come in another order.
        (
            "let t = table(); for k in 0..3 { t[k] = 0 }; repeat 100 { let k = first(t); t -= [k]; t[k] = 0 }; print first(t)",
            "1",
        ),
        (
            "let t = table(0); repeat 101 { t = table(1 - t[0]) }; print t[0]",
            "1",
        ),
        (
            "world w { size 1, 1 }; here.mark = 70000; repeat 101 { here.mark = 150000 - here.mark }; print here.mark",
            "80000",
        ),
        (
            "world w { size 2, 1 }; repeat 101 { ahead.wall = not ahead.wall }; print ahead.wall",
            "true",
        ),
        (
            "let n = 0; repeat 100 { pay 1; if cost == 90 { n = 1 } }; print n",
            "1",
        ),
        (
            "world w { size 5, 1; edge wrap }; explore; repeat 101 { explore from next(reached[0], east); walk {} }; print reached[0]",
            "1,0",
        ),
    ]);
    assert_eq!(script("repeat 40 { print 1 }").out.lines().count(), 40);
}

const RING: &str = "world w { map \"abc\"; edge wrap }";

#[test]
fn a_picture_of_a_skipped_loop_is_that_of_its_cycle() {
    let picture = |iterations: &str| {
        let code = format!(
            "{RING}; repeat {iterations} {{ here.mark = 1 - here.mark; forward }}; print here"
        );
        let ran = walk(&["--max-steps", "20000", "--show", "-e", &code], "");
        let (map, caption) = ran.err.trim_end().rsplit_once('\n').unwrap();
        (ran.out.clone(), map.to_owned(), caption.to_owned())
    };
    let (few, many) = (picture("10"), picture("1_000_000_000_000"));
    assert_eq!((few.0, few.1), (many.0, many.1));
    assert!(many.2.contains("1,000,000,000,000 steps"), "{}", many.2);
}

#[test]
fn a_trace_lists_every_step() {
    let ran = walk(
        &[
            "--trace",
            "-e",
            &format!("{RING}; repeat 100 {{ forward }}; print 0"),
        ],
        "",
    );
    assert_eq!(ran.err.matches("forward").count(), 100);
}

#[test]
fn a_skipped_trail_is_expanded_on_demand() {
    let nested =
        "repeat 2000 { repeat 1000 { forward }; note \"é\" }; forward; let t = trail; forward";
    let code = format!("{RING}; {nested}; print len(trail), t[999..1005], trail[len(trail) - 5..]");
    walk(&["--max-steps", "200_000", "-e", &code], "").assert_prints("2002003 abécab bcéab");
    run_with_little_work(&format!("{RING}; repeat 1_000_000_000_000 {{ forward }}")).assert_fails(
        1,
        "max-memory",
        "too long to build",
    );
}

#[test]
fn the_repl_skips_too() {
    let entries = format!(
        "{RING}\nrepeat 1_000_000_000_000 {{ forward }}\nforward 2_000_000_000_000\nprint steps, here.label, distinct\n"
    );
    let ran = walk(&["repl", "--max-steps", "20000"], entries);
    assert!(ran.out.ends_with("…ca\n3000000000000 a 3\n"), "{ran:?}");
}
