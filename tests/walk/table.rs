//! `walk table`.

use crate::harness::{walk, with_world};
use serde_json::json;
use std::collections::HashSet;

#[test]
fn json_has_a_row_for_each_side() {
    let table = walk(&["table", "warped", "--format", "json"], "");
    assert_eq!(table.objects().len(), 63 * 4);
    let seam = r#"{"cell":"7,-2","label":"t","side":2,"result":"step","to":"6,-7","to_label":"w","facing":3,"mirrored":false}"#;
    let fall = r#"{"cell":"0,0","label":"0","side":0,"result":"fall","to":null,"to_label":null,"facing":null,"mirrored":null}"#;
    assert!(table.out.starts_with(fall) && table.out.contains(seam));
}

#[test]
fn text_is_aligned_and_no_key_or_rule_runs() {
    let folder = with_world(
        r##"map "猫b#"; walls "#"; wall "b" north; glue "猫" west to "b" south mirrored
        on enter { print "entered"; right }; on bump { stop }"##,
    );
    folder.walk(&["table", "w.walk"], "").assert_prints(
        "\
cell  label  side  result  to   to_label  facing  mirrored
0,0   猫     0     fall
0,0   猫     1     step    1,0  b         1       false
0,0   猫     2     fall
0,0   猫     3     step    1,0  b         0       true
1,0   b      0     wall
1,0   b      1     wall
1,0   b      2     step    0,0  猫        1       true
1,0   b      3     step    0,0  猫        3       false",
    );
}

#[test]
fn a_periodic_tiling_lists_the_period_at_the_origin() {
    let rows = walk(&["table", "plane", "--format", "json"], "").objects();
    let targets: Vec<_> = rows.iter().map(|row| &row["to"]).collect();
    assert_eq!(json!(targets), json!(["0,1", "1,0", "0,-1", "-1,0"]));

    let moved = with_world("like cairo; start point(5, 5, 2)");
    let table = moved.walk(&["table", "w.walk"], "");
    assert_eq!(table, walk(&["table", "pentagon"], ""));
    assert_eq!(table.out.lines().count(), 1 + 4 * 5);
}

#[test]
fn the_names_of_cells_are_unique_and_every_step_leads_to_one() {
    #[rustfmt::skip]
    let worlds = [
        ("size 3, 2; edge wrap", 6),
        ("like cairo; size 2, 2", 16),
        ("like triangle; size 2, 1", 4),
        ("regular 5, 3", 12),
        (r#"regular 4, 3; labels "aaaaaa""#, 6),
        (r#"node "A" to "B C" oneway"#, 3),
    ];
    for (settings, count) in worlds {
        let table = with_world(settings).walk(&["table", "w.walk", "--format", "json"], "");
        let rows = table.objects();
        let cells: HashSet<_> = rows.iter().map(|row| &row["cell"]).collect();
        assert_eq!(cells.len(), count, "{settings}");
        let mut steps = rows.iter().filter(|row| row["result"] == "step");
        assert!(steps.all(|row| cells.contains(&row["to"])), "{settings}");
    }
}

#[test]
fn any_other_infinite_world_is_an_error_that_says_why() {
    for (settings, why) in [
        ("regular 7, 3", "hyperbolic"),
        (r#"map "ab"; edge open"#, "`edge open`"),
        ("like plane; wall point(0, 0) east", "do not repeat"),
    ] {
        let table = with_world(settings).walk(&["table", "w.walk"], "");
        table.assert_fails(1, "no-table", why);
        assert_eq!(table.out, "");
    }
    walk(&["table", "warpd"], "").assert_fails(2, "unknown-world", "`warped`");
}
