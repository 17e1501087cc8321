//! Steps, turns, bumps and falls, and the cells round a walker.

use crate::harness::{all_give, script};

#[test]
fn turns_go_by_sides() {
    all_give(&[
        (
            "world plane; right; print facing, heading; left 2; print facing, heading",
            "1 east\n3 west",
        ),
        (
            "world hex; left; print facing; right -2; print facing; left -7; print facing",
            "5\n3\n4",
        ),
        (
            "world cairo; right 6; print facing; left -9223372036854775807 - 1; print facing",
            "1\n4",
        ),
    ]);
}

#[test]
fn facing_in_a_cell_with_an_odd_number_of_sides() {
    all_give(&[
        (
            "world triangle; let home = here; forward; print ahead == home, behind == home",
            "true true",
        ),
        (
            "world cairo; let home = here; forward 2; print here == home, steps",
            "true 2",
        ),
        (
            "world cairo; right; let home = here; forward; back; print here == home, facing",
            "true 1",
        ),
        (
            "world hex; let home = here; forward; print behind == home, ahead == home",
            "true false",
        ),
    ]);
}

#[test]
fn a_negative_count_reverses_a_move() {
    all_give(&[(
        "world plane; forward -2; print here; back -5; print here, heading, steps",
        "0,-2\n0,3 north 7",
    )]);
}

#[test]
fn a_bump_ends_the_move_but_not_the_walk() {
    let world = r##"world w { map ["ab#c", "de"]; walls "#"; on bump { note "*" } }"##;
    script(&format!(
        "{world}; forward 3; print heading, steps, fell; R1; print trail"
    ))
    .assert_prints("east 1 false\nab*e");
    script(&format!(
        "{world}; 1LL; back 2; print here.label, heading, trail"
    ))
    .assert_prints("b west ab*");
}

#[test]
fn a_fall_ends_the_walk_on_the_last_real_cell() {
    all_give(&[
        (
            "1L5; print here.label, heading, steps, fell, trail",
            "3 north 1 true 03!",
        ),
        ("back; print here.label, heading, fell", "0 east true"),
        (
            "L1; R3; forward; right; print trail, heading, steps",
            "0! north 0",
        ),
    ]);
}

#[test]
fn the_start_is_visited_at_step_0() {
    all_give(&[
        (
            "print trail, here.visited, here.first, distinct, steps, revisited, looped",
            "0 true 0 1 0 false false",
        ),
        (
            "2LL1; print here.first, behind.first, distinct, steps, revisited, beside(-1).first",
            "1 2 3 3 true -1",
        ),
    ]);
}

#[test]
fn looped_needs_the_same_facing_on_entering() {
    all_give(&[
        (
            "world plane; 1RR1; print revisited, looped; RR1; print looped",
            "true false\ntrue",
        ),
        (
            "world plane; forward; face south; forward; face north; print looped; forward; print looped",
            "false\ntrue",
        ),
        (
            "world plane; 1R1R1R1; print revisited, looped",
            "true false",
        ),
        (
            "world plane; left 4; face east; face north; print looped",
            "false",
        ),
    ]);
}

#[test]
fn marks_and_walls_outlive_a_walk_but_not_a_selection() {
    let world = r##"world w { map "ab#"; walls "#" }; here.mark = 4; ahead.wall = true; find("#").wall = false"##;
    let report = r##"print here.mark, ahead.wall, find("#").open"##;
    script(&format!(
        "{world}; walk {{}}; {report}; world w; {report}; 2; print trail"
    ))
    .assert_prints("4 true true\n0 false false\nab");
}

#[test]
fn walls_can_be_written_on_the_infinite_plane() {
    all_give(&[
        (
            "world plane; 5; point(0, 3).wall = true; walk { 9 }; print here, ahead.wall",
            "0,2 true",
        ),
        (
            "world plane; ahead.wall = true; 1; ahead.wall = false; 1; print here",
            "0,1",
        ),
        (
            "world plane; point(0, 2).wall = true; world plane; 3; print here",
            "0,3",
        ),
        ("world plane; here.wall = true; 1; back; print here", "0,1"),
    ]);
}

#[test]
fn neighbours_are_found_through_seams() {
    all_give(&[
        (
            r##"world w { map ["abc", "d#f", "ghi"]; walls "#" }; print join(c.label for c in around(find("b"))), len(touching(find("b")))"##,
            "ca 4",
        ),
        (
            r#"world w { map ["abc", "def", "ghi"]; edge wrap }; print next(here, "NW").label, distance(here, find("i")), width, height"#,
            "i 2 3 3",
        ),
        (
            r#"world w { map [" a", "bcde", " f"]; edge cube }; print len(touching(here)), distance(find("a"), find("f"))"#,
            "4 2",
        ),
        (
            "for m in [-32769, -32768, 32767, 32768, 0] { here.mark = m; print here.mark - m }",
            "0\n0\n0\n0\n0",
        ),
        (
            "world hex; 3; print distance(here, point(0, 0)), len(touching(here)), len(visited)",
            "3 6 4",
        ),
        (
            r##"world w { map "abc"; walls "#" }; find("b").label = "#"; 2; jump "c"; print trail, steps"##,
            "ac 1",
        ),
        (
            r#"world plane; face "E"; reflect("/"); print heading; reflect("\\"); print heading"#,
            "north\nwest",
        ),
    ]);
}
