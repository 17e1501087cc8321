//! Differential tests: a loop whose iterations are skipped ends in the same state as one that runs
//! them all.

use super::support::comparer::{Comparer, REPORT, world};
use super::support::random::{Random, for_all};
use super::support::scripts::route;
use crate::eval::Options;

#[test]
fn skipping_ahead_changes_nothing() {
    let comparer = Comparer::default();
    for_all(450, |random| {
        let body = random.several(4, "; ", |random| match random.below(12) {
            0..3 => route(random),
            3 => format!("forward {}", random.between(-200, 200)),
            4 => format!("repeat {} {{ {} }}", random.below(25), route(random)),
            5 => random
                .pick(&[
                    "if not ahead.open { right }",
                    "if here.mark != 0 { left }",
                    "face 0",
                    "face facing / 2",
                    "K",
                    "note 1",
                ])
                .into(),
            _ => random
                .pick(&["forward", "left", "right", "back", "right 2"])
                .into(),
        });
        let reads = random.pick(&["", "", "", "", "; print distinct", "; print len(trail)"]);
        let (head, iterations) = (
            random.pick(&["repeat ", "repeat ", "for i in 0.."]),
            random.between(900, 3000),
        );
        let script = format!(
            "{}{head}{iterations} {{ {body} }}\n{REPORT}{reads}",
            world(random)
        );
        comparer.compare(&script);
    });
    comparer.assert_few_discarded();
    assert!(comparer.skipped.get() > 100, "{comparer:?}");
}

/// Each statement changes state that has only a few possible values, so that loops become periodic.
const MARKS: &[&str] = &[
    "here.mark = (here.mark + 1) % 3",
    "home.mark = 70000 * (1 - sign(home.mark))",
    "for c in around(home) { c.mark = (c.mark + home.mark + 1) % 2 }",
    "if here.mark == 1 { right }; here.mark = 1 - sign(here.mark)",
];
const LABELS: &[&str] = &[
    "here.label = if here.label == \"x\" { \"long\" } else { \"x\" }",
    "if ahead.open { swap(here, ahead) }",
    "swap(home, last([home] + around(home)))",
    "home.label = \"pqr\"[(index(\"pqr\", home.label) + 1) % 3]",
];
const WALLS: &[&str] = &[
    "if ahead.open and ahead != here { ahead.wall = true } else if beside(1).label != \"\" { beside(1).wall = false }",
    "for c in fence { c.wall = not c.wall }",
    "for c in fence[..min(1, len(fence))] { c.wall = c.open and here != c }",
];
const VARIABLES: &[&str] = &[
    "a = (a + 3) % 7",
    "[a, b] = [b, a]",
    "xs = xs[1..] + [xs[0]]",
    "xs[a % 3] = (xs[0] + 1) % 4",
    "t = reverse(t)",
    "tb[a % 3] = 1 - tb[a % 3]",
    "if len(tb) > 0 { let k = first(tb); let v = tb[k]; tb -= [k]; tb[k] = v }",
    "bump()",
    "count = (count + facing + 1) % 5",
    "explore carrying b until cost == 1 { move { b = (b + 1) % 3 } }",
];
const WALKERS: &[&str] = &[
    "with ws[0] { if ahead.open { forward } else { right } }",
    "for w in ws { with w { left; if behind.open { back } } }",
    "ws[1].mark = (ws[1].mark + 1) % 4",
    "ws = reverse(ws)",
    "with ws[1] { pay 2; note \"n\"; if here != home and home.open { walk from home {} } }",
    "with walker() { right }",
];
/// Some of these prevent skipping, either always or for the first iterations.
const OTHERS: &[&str] = &[
    "if ahead.open { forward } else { right }",
    "right",
    "left a",
    "K",
    "pay 1",
    "note a",
    "walk {}",
    "n = min(n + 1, 40)",
    "if n == 30 { print n }",
    "if cost > 400 { b = 5 }",
    "if steps == 200 { b = 6 }",
    "if a == 6 and b == 0 { continue }",
    "if a == 2 and n == 40 and here.mark == 2 { break }",
    "repeat 20 { b = (b + 1) % 3 }",
    "a = (a + len(reached)) % 5; explore until cost == a % 3",
];

/// Generates a loop that contains one of `changes`, followed by a report of all the state that it
/// can change.
fn loop_script(random: &mut Random, changes: &[&str]) -> String {
    let mut body = vec![random.pick(changes)];
    for _ in 0..random.below(4) {
        let more = random.pick(&[
            OTHERS, OTHERS, OTHERS, MARKS, LABELS, WALLS, VARIABLES, WALKERS,
        ]);
        body.insert(random.below(body.len() + 1), random.pick(more));
    }
    let reads = random.pick(&[
        "",
        "",
        "trail, ws[1].trail",
        "distinct, looped, revisited, ws[0].visited",
    ]);
    format!(
        "{}let home = here; let fence = around(home) - [home]; let ws = [walker(), walker()]
         def bump() {{ n = (n + 1) % 6 }}
         if true {{ let count = 0; {}{} {{ {} }}; print count }}
         {REPORT}
         print tb, cost, [[c.label, c.wall, c.mark] for c in cells + fence + [here, home]]
         print [[w, w.steps, w.cost, w.mark, w.ended] for w in ws]; print {reads}",
        world(random),
        random.pick(&["repeat ", "for _ in 0.."]),
        random.between(100, 700),
        body.join("; "),
    )
}

#[track_caller]
fn assert_skipping_is_exact(changes: &[&str]) {
    let comparer = Comparer::default();
    for_all(250, |random| {
        comparer.compare(&loop_script(random, changes))
    });
    comparer.assert_few_discarded();
    comparer.assert_most_succeeded();
    assert!(comparer.skipped.get() > 100, "{comparer:?}");
}

#[test]
fn loops_that_change_marks() {
    assert_skipping_is_exact(MARKS);
}

#[test]
fn loops_that_change_labels() {
    assert_skipping_is_exact(LABELS);
}

#[test]
fn loops_that_change_walls() {
    assert_skipping_is_exact(WALLS);
}

#[test]
fn loops_that_change_variables() {
    assert_skipping_is_exact(VARIABLES);
}

#[test]
fn loops_that_change_walkers() {
    assert_skipping_is_exact(WALKERS);
}

#[test]
fn loops_whose_walks_are_fully_tracked() {
    let comparer = Comparer::with(Options {
        picture: true,
        tracks_everything: true,
        ..Options::default()
    });
    for_all(250, |random| {
        let changes = random.pick(&[OTHERS, MARKS, WALKERS]);
        comparer.compare(&format!("{}\nshow", loop_script(random, changes)));
    });
    comparer.assert_few_discarded();
    comparer.assert_most_succeeded();
    assert!(comparer.skipped.get() > 80, "{comparer:?}");
}
