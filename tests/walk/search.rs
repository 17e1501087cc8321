//! What pathfinders get wrong, and the shapes of world that they are tried on.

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
fn costs_of_nothing_and_of_too_much() {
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
fn a_search_without_end_is_blamed() {
    for (limit, size, code) in [
        ("--max-memory", "8M", "max-memory"),
        ("--max-steps", "100000", "max-steps"),
    ] {
        walk(&[limit, size, "-e", "world plane\nexplore until false"], "").fails(
            1,
            code,
            "<code>:2:1",
        );
    }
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

#[test]
fn mazes_are_read_as_they_are_drawn() {
    let code =
        r#"world m { maze input; start "S" }; explore until here.label == "G"; print cost, trail"#;
    walk(
        &["-e", code],
        "+--+--+--+\n|S    |  |\n+--+  +  +\n|      G\n+--+--+--+",
    )
    .gives("3 S..G");
    walk(
        &["-e", code],
        "o---o---o\n| S     |\no---o   o\n| G     |\no---o---o",
    )
    .gives("3 S..G");
    walk(&["-e", code], "+--+--+\n|S  G |\n+--+---+").fails(1, "bad-maze", "<stdin>:3:");
}
