//! Tests of how the playground extends a route.

use super::support::random::for_all;
use super::support::worker::Worker;
use serde_json::{Value, json};

/// The extended route, or the reason why there is none.
fn lead(worker: &mut Worker, pointer: Value, is_for_console: bool) -> Result<String, String> {
    let reply = worker.ask(
        "lead",
        json!({ "pointer": pointer, "isForConsole": is_for_console }),
    );
    let text = |key: &str| reply[key].as_str().map(str::to_owned);
    text("route").ok_or_else(|| text("reason").unwrap())
}

#[test]
fn steering_extends_a_route_with_the_commands_of_its_world() {
    #[rustfmt::skip]
    let cases = [
        ("world warped", "5R", "ArrowUp", "5R1"),
        ("world warped", "5r2 # on", "ArrowUp", "5r3 # on"),
        ("world warped", "9", "ArrowUp", "91"),
        ("world plane", "9", "ArrowUp", "10"),
        ("world plane", "", "ArrowLeft", "L"),
        ("world pentagon", "F", "ArrowRight", "Fc"),
        ("world w { keys none; arrows \"U R D L\" counted }", "R8", "ArrowRight", "R9"),
        ("world w { keys none; arrows \"U R D L\" counted }", "R8", "ArrowDown", "R8D1"),
        ("world w { like hex; keys none; arrows \"n ne se s sw nw\" }", "n", "ArrowRight", "nne"),
        ("world w { arrows \"u r d l\" }", "u", "ArrowRight", "ur"),
        ("world w { keys none; arrows \"n e s ne\" }", "n", "ArrowRight", "n e"),
        ("world w { keys none; key \"S\" { 2 } }", "S", "ArrowDown", "SS"),
    ];
    for (script, route, key, longer) in cases {
        let mut worker = Worker::record(script, route);
        let choices = worker.summary["choices"].as_array().unwrap();
        let choice = choices
            .iter()
            .position(|choice| choice["key"] == key)
            .expect(script);
        assert_eq!(
            worker.ask("steer", json!({ "route": route, "choice": choice }))["route"],
            longer,
            "{script}"
        );
    }
}

#[test]
fn a_double_click_adds_the_shortest_route() {
    let strip = r#"world w { map ["abc", "def"]; edge block; glue column(2) east to reverse(column(0)) west }"#;
    let roads = r#"world w { node "A" to "B C"; node "B" to "C A"; node "C" to "A B"; keys none; key "x" { right; forward } }"#;
    let snake =
        r#"world w { map ["abc", "def"]; keys "L R"; numbers decimal; on revisit { stop } }"#;
    let goal = r#"world w { map ["abc"]; on enter { if here.label == "c" { stop } } }"#;
    let bouncer = r#"world w { map ["ab", "cd"]; edge block; keys none; numbers decimal; on bump { right } }"#;
    let door = r#"let has_key = false
        world w { map ["kaDb"]; start "a" facing north; keys none; arrows "N E S W"
        on enter { if here.label == "k" { has_key = true }; if here.label == "D" and not has_key { stop } } }"#;
    let cases = [
        ("world warped", "8R", "v", "8R3"),
        ("world warped", "", "c", "4"),
        // The walker is mirrored after this route.
        (strip, "3", "a", "3R1"),
        (roads, "", "C", "x"),
        // The way back along the top row is closed.
        (snake, "2", "d", "2R1R2"),
        (goal, "", "c", "2"),
        // A bump drops the rest of a number.
        (bouncer, "2", "d", "2 1"),
        (door, "", "b", "WEEE"),
    ];
    for (script, route, label, longer) in cases {
        let mut worker = Worker::record(script, route);
        let pointer = worker.pointer(label);
        assert_eq!(
            lead(&mut worker, pointer, false).as_deref(),
            Ok(longer),
            "{script}"
        );
    }
}

#[test]
fn a_double_click_is_refused_with_the_reason() {
    let walled = r##"world w { map ["a#b", "c#d"]; walls "#"; edge block }"##;
    let corridor = r#"world w { map ["abcd"]; start "b"; on revisit { stop } }"#;
    let cases = [
        (walled, "", "d", "Found no route"),
        (corridor, "1", "a", "Found no route"),
        (corridor, "1B", "a", "has stopped"),
        ("world warped", "L1", "3", "has fallen"),
        ("world warped", "1X", "9", "has an error"),
        ("world warped", "1", "3", "already there"),
        (
            r#"world w { map ["ab"]; start "S" }"#,
            "",
            "b",
            "without errors",
        ),
        (
            r#"world w { map ["ab"]; edge open; for side in 0..4 { wall "b" side } }"#,
            "",
            "b",
            "Gave up",
        ),
        ("world warped; forward", "", "9", "only definitions"),
    ];
    for (script, route, label, reason) in cases {
        let mut worker = Worker::record(script, route);
        let pointer = worker.pointer(label);
        let refusal = lead(&mut worker, pointer, false).unwrap_err();
        assert!(refusal.contains(reason), "{script}, {route}: {refusal}");
    }
}

#[test]
fn a_double_click_continues_from_the_console_and_leaves_no_trace() {
    let script = r#"world w { like warped; on enter { if here.label == "c" { print "c!" } } }"#;
    let mut worker = Worker::record(script, "1");
    worker.enter("R2");
    let (pointer, moments) = (worker.pointer("b"), worker.last());
    assert_eq!(lead(&mut worker, pointer, true).as_deref(), Ok("L2"));
    let pointer = worker.pointer("l");
    lead(&mut worker, pointer, true).unwrap();
    assert_eq!(worker.enter("trail"), "0345\n");
    assert_eq!(worker.last(), moments);
}

#[test]
fn a_route_from_a_double_click_ends_on_the_cell_under_any_rules() {
    const LABELS: [&str; 12] = ["a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l"];
    let found = std::cell::Cell::new(0);
    for_all(150, |random| {
        let rules = [
            "on revisit { stop }",
            "on revisit { right }",
            "on bump { left }",
            "on enter { if steps > 6 { stop } }",
            "on enter { here.mark += 1; if here.mark > 1 { jump find(\"a\") } }",
            "on enter { if random(4) == 0 { left } }",
            "key \"T\" n { right; forward n }",
        ];
        let (edge, rule) = (random.pick(&["fall", "block", "wrap"]), random.pick(&rules));
        let script = format!(
            "world w {{ map [\"abcd\", \"efgh\", \"ijkl\"]; edge {edge}; {rule}; answer here.label }}"
        );
        let route: String = (0..random.below(4))
            .map(|_| random.pick(&["1", "2R", "R1"]))
            .collect();
        let (mut worker, label) = (Worker::record(&script, &route), random.pick(&LABELS));
        let pointer = worker.pointer(label);
        if let Ok(longer) = lead(&mut worker, pointer, false) {
            let answer = Worker::record(&script, &longer).take_output();
            assert_eq!(answer.trim(), label, "{script}\n{route} became {longer}");
            found.update(|n| n + 1);
        }
    });
    assert!(found.get() > 60, "only {} were found", found.get());
}

#[test]
fn the_first_run_finds_a_route_that_can_be_steered() {
    let mut worker = Worker::record("world warped", "L1\n\n2X\n3R1\n2");
    assert_eq!(worker.ask("answer", worker.job.clone())["steerableLine"], 4);
}
