//! `explore`, and what pathfinders get wrong.

use crate::harness::{all_fail, all_give, walk};

#[test]
fn starts_goals_and_ties() {
    all_give(&[
        (
            r#"explore until here.label == "0"; print cost, ways, steps, len(route)"#,
            "0 1 0 0",
        ),
        (
            r##"world w { map "a#b"; walls "#" }; explore until here.label == "b"; print cost, ways, trail, len(reached)"##,
            "-1 0 a 1",
        ),
        (
            r#"world w { map ["ab", "cd"] }; explore until here.label == "d"; print cost, ways, trail, route"#,
            "2 2 abd 1R1",
        ),
        (
            r#"world w { map "abcdefg" }; explore from ["a", "g"] until here.label == "e"; print cost, trail, find("c").cost"#,
            "2 gfe 2",
        ),
        (
            r#"world w { map "abc" }; explore; print cost, here.label; back; print trail"#,
            "2 c\nabcb",
        ),
    ]);
}

#[test]
fn zero_and_overflowing_costs() {
    let free = r#"world w { map "abc" }; explore until here.label == "c" { move { forward }; move { right; pay 0 } }"#;
    all_give(&[(
        &format!("{free}; print cost, count(c.best for c in cells)"),
        "2 3",
    )]);
    all_fail(&[
        (&format!("{free}; print ways"), "endless-ways"),
        (
            "explore { move { forward; pay 9_000_000_000_000_000_000 } }",
            "overflow",
        ),
        (
            "explore { move { forward; pay here.col - 9 } }",
            "negative-cost",
        ),
        (
            "world w { size 40, 40 }; explore until here == last(cells); print ways",
            "overflow",
        ),
        (
            r#"explore until here.label == "u" { move { jump "u" } }; print route"#,
            "no-route",
        ),
    ]);
}

#[test]
fn carried_variables_are_part_of_a_state() {
    let code = r#"let has_key = false
        world w { map "k.S.D.E"; start "S"; on enter { if here.label == "k" { has_key = true } } }
        explore carrying has_key until here.label == "E" where ahead.label != "D" or has_key
        print cost, has_key, trail"#;
    all_give(&[(code, "8 true S.k.S.D.E")]);
}

#[test]
fn an_infinite_search_is_reported() {
    for (limit, size, code) in [
        ("--max-memory", "8M", "max-memory"),
        ("--max-steps", "100000", "max-steps"),
    ] {
        walk(&[limit, size, "-e", "world plane\nexplore until false"], "").assert_fails(
            1,
            code,
            "<code>:2:1",
        );
    }
}
