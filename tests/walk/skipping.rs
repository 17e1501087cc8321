//! Walks that repeat are jumped over. Under this limit on work, none of them could be walked.

use crate::harness::{Ran, all_give, script, walk};

fn quickly(code: &str) -> Ran {
    walk(&["--max-steps", "20000", "-e", code], "")
}

#[test]
fn cycles_and_drifts_on_every_kind_of_world() {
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
        quickly(&format!(
            "world w {{ {settings} }}; repeat 1_000_000_000_000_000_000 {{ {body} }}; print here, heading, steps"
        ))
        .gives(end);
    }
}

#[test]
fn long_moves_functions_and_keys() {
    quickly("world plane; back 5_000_000_000_000").gives("0,-5000000000000 north");
    quickly("world plane; for i in 0..5_000_000_000_000 { back }").gives("0,-5000000000000 north");
    quickly("def hop() { follow \"k\" }; world w { key \"k\" { 2R1L } }; repeat 1_000_000_000 { hop() }")
        .gives("1000000000,2000000000 north");
    quickly("world plane; point(0, 123456789012).wall = true; 999999999999999")
        .gives("0,123456789011 north");
}

#[test]
fn an_overflow_is_an_error() {
    quickly("world plane; repeat 9_000_000_000_000_000_000 { 1RR1 }").fails(1, "overflow", "steps");
    quickly("world plane; walk from point(0, 9223372036854775000) { forward 9999 }").fails(
        1,
        "overflow",
        "coordinates",
    );
}

#[test]
fn what_a_jump_would_lose_is_walked() {
    let torus = "map \"abc\"; edge wrap";
    quickly(&format!(
        "world w {{ {torus} }}; repeat 1000 {{ forward }}; print len(trail)"
    ))
    .gives("1001");
    quickly(&format!(
        "let n = 0; world w {{ {torus}; on enter {{ n += 1 }} }}; forward 1000; print n"
    ))
    .gives("1001");
    quickly("world plane; forward 1000; print distinct").gives("1001");
    quickly("world plane; forward 1_000_000; print distinct").fails(1, "max-steps", "--max-steps");
}

#[test]
fn a_round_that_orders_or_writes_its_own_walker_does_not_drift() {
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
        script(&code).gives("0,500 north 0");
    }
    let code = "world plane; let w = walker(); let v = walker(); with w { repeat 1_000_000_000_000 { forward; if w == v { break } } }; print w";
    script(code).gives("0,1000000000000 north");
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
