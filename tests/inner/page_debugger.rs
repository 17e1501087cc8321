//! Tests of the debugger in the playground's back end. Most run twice: with a window that holds the
//! whole run, and with one of a few moments.

use super::support::worker::{Worker, viewport};
use crate::page::job::WINDOW;
use crate::report::diagnostic::with_separators;
use crate::timeline::Capacity;
use serde_json::{Value, json};

const SMALL: Capacity = Capacity {
    moments: 4,
    ..WINDOW
};

fn with_each_window(script: &str, check: impl Fn(&mut Worker)) {
    for capacity in [WINDOW, SMALL] {
        check(&mut Worker::new(script, "", capacity).run());
    }
}

/// The rows as `name=text`, with `*` after those that have changed.
fn rows(rows: &Value) -> String {
    let row = |row: &Value| {
        let [name, text] = ["name", "text"].map(|key| row[key].as_str().unwrap());
        let changed = if row["isChanged"] == true { "*" } else { "" };
        format!("{name}={text}{changed}")
    };
    let rows: Vec<String> = rows.as_array().unwrap().iter().map(row).collect();
    rows.join(" ")
}

impl Worker {
    fn inspect(&mut self, moment: u64, request: Value) -> Value {
        self.view(moment, request)["inspection"].take()
    }

    /// The action and the variables of a moment.
    fn describe(&mut self, moment: u64) -> String {
        let inspection = self.inspect(moment, json!({}));
        let variables = rows(&inspection["variables"]).replace('*', "");
        format!("{} {variables}", inspection["action"].as_str().unwrap())
            .trim()
            .into()
    }

    fn find(&mut self, target: Value, from: Option<u64>, is_forward: bool) -> Option<u64> {
        let seek = json!({ "target": target, "from": from, "isForward": is_forward });
        let result = self.ask("seek", seek);
        if result["kind"] != "outside" {
            return result["moment"].as_u64();
        }
        let found = self
            .replay("search", json!({ "seek": result["seek"] }))
            .as_u64();
        self.refill(0);
        found
    }

    /// Describes each moment that `target` leads to in turn, and checks that going back finds the same.
    fn visit(&mut self, target: Value) -> Vec<String> {
        let [forward, mut back] = [true, false].map(|is_forward| {
            let mut found = Vec::new();
            while let Some(next) = self.find(target.clone(), found.last().copied(), is_forward) {
                self.refill(next);
                found.push(next);
            }
            found
        });
        back.reverse();
        assert_eq!(forward, back);
        forward.into_iter().map(|it| self.describe(it)).collect()
    }
}

#[test]
fn each_statement_that_runs_is_a_moment_with_the_variables_in_scope() {
    let script = "def twice(n) {
          let [a, b] = [n, n]
          return a + b
        }
        let xs = [x for x in 1..3]
        for [i, j] in [xs, [3, 4]] {
          if i == 3 { continue }
          else if j == 2 { xs[0] = twice(j) }
        }
        print xs";
    with_each_window(script, |worker| {
        let moments: Vec<_> = (0..=worker.last()).map(|it| worker.describe(it)).collect();
        #[rustfmt::skip]
        assert_eq!(moments, [
            "line 1", "line 5", "line 6 xs=[1, 2]", "line 7 i=1 j=2 xs=[1, 2]", "line 8 i=1 j=2 xs=[1, 2]",
            "line 8 i=1 j=2 xs=[1, 2]", "line 2 n=2 xs=[1, 2]", "line 3 n=2 a=2 b=2 xs=[1, 2]", "line 6 xs=[4, 2]",
            "line 7 i=3 j=4 xs=[4, 2]", "line 7 i=3 j=4 xs=[4, 2]", "line 6 xs=[4, 2]", "line 10 xs=[4, 2]",
            "print xs=[4, 2]", "end xs=[4, 2]",
        ]);
    });
}

#[test]
fn a_step_goes_to_the_next_statement_or_to_an_action_before_it() {
    let mut worker = Worker::record("world plane\nleft\nforward 2\nprint 1", "");
    let mut stops = vec![0];
    for _ in 0..5 {
        stops.extend(worker.find(json!({ "kind": "step" }), stops.last().copied(), true));
    }
    for pair in stops.windows(2) {
        let back = worker.find(json!({ "kind": "step" }), Some(pair[1]), false);
        assert_eq!(back, Some(pair[0]));
    }
    let stops: Vec<_> = stops.into_iter().map(|it| worker.describe(it)).collect();
    assert_eq!(
        stops,
        ["line 1", "line 2", "line 3", "forward", "line 4", "end"]
    );
    let played = worker.find(json!({ "kind": "changes", "count": 2 }), Some(0), true);
    assert_eq!(worker.describe(played.unwrap()), "left");
}

#[test]
fn the_call_stack_has_functions_keys_and_rules_each_with_its_variables() {
    let script = "def inner(xs, i) { return xs[i] }
        def outer(n) { let xs = [n]; return inner(xs, n) }
        world w { key \"k\" n { let far = n; forward far }
          on enter { if steps == 2 { note outer(steps) } } }
        for attempt in [7] { follow \"k{attempt}\" }";
    with_each_window(script, |worker| {
        let last = worker.last();
        let frame = |depth: u64| {
            let inspection = worker.inspect(last, json!({ "depth": depth }));
            assert_eq!(inspection["action"], "error");
            let title = inspection["stack"][4 - depth as usize]["title"]
                .as_str()
                .unwrap();
            let (line, variables) = (
                &inspection["statement"]["from"]["line"],
                &inspection["variables"],
            );
            format!("{title} {line} {}", rows(variables).replace('*', ""))
        };
        #[rustfmt::skip]
        assert_eq!([4, 3, 2, 1, 0].map(frame), [
            "inner 1 xs=[2] i=2", "outer 2 n=2 xs=[2]", "on enter 4 ", "key \"k\" 3 n=7 far=7", "top level 5 attempt=7",
        ]);
        assert_eq!(worker.enter_in("xs + [i]", last, None), "[2, 2]\n");
        assert_eq!(worker.enter_in("far * steps", last, Some(1)), "14\n");
        assert!(
            worker
                .enter_in("xs", last, Some(0))
                .contains("`xs` is not defined")
        );
    });
}

#[test]
fn a_failed_assignment_leaves_its_variable_readable() {
    let mut worker = Worker::record("let xs = [0] * 20\nlet ys = xs\nxs -= xs[0]\nprint ys", "");
    assert!(
        worker
            .describe(worker.last())
            .starts_with("error xs=[0, 0, ")
    );
}

#[test]
fn an_entry_at_a_past_moment_sees_its_state_and_changes_nothing() {
    let script = "world row { map \"abcd\" }
        let n = 10
        def more() { n += 1; return n }
        def go(n) { explore until cost == n {
          move { forward } }; here.mark = more() }
        go(2)
        print n";
    with_each_window(script, |worker| {
        let moment = (0..)
            .find(|&it| worker.describe(it) == "line 5 n=2")
            .unwrap();
        let entries = [
            ("[n, more(), cost, len(reached)]", "[2, 11, 0, 1]\n"),
            ("more()", "11\n"),
            ("[here]", "[\"a\" at cell(0, 0)]\n"),
            (
                "n = 5",
                "This ran on a copy of the moment. To continue the run, go to its end.",
            ),
        ];
        for (entry, reply) in entries {
            assert_eq!(worker.enter_in(entry, moment, None), reply);
        }
        assert_eq!(worker.enter("n += 1"), "");
        assert_eq!(worker.enter("[n, here.mark]"), "[12, 11]\n");
    });
}

#[test]
fn console_entries_extend_the_timeline_unless_they_fail_or_are_undone() {
    with_each_window("let n = 1\nprint n", |worker| {
        let end = worker.last();
        for entry in [
            "n += 1",
            "n += 1; n / 0",
            "n = 9",
            ":undo",
            "n",
            "for i in [5] { n += i }",
        ] {
            worker.enter(entry);
        }
        let added: Vec<_> = (end..=worker.last())
            .map(|it| worker.describe(it))
            .collect();
        #[rustfmt::skip]
        assert_eq!(added, [
            "end n=1", "statement n=1", "end n=2", "statement n=2", "statement i=5 n=2", "statement i=5 n=7", "end n=7",
        ]);
        assert_eq!(worker.enter_in("n + i", end + 4, None), "7\n");
    });
}

#[test]
fn lines_cells_and_output_lead_to_their_moments() {
    let script = "def half(n) {
          return n / 2 }
        world plane
        for i in 0..4 { forward; right; forward 0
          if i % 2 == 1 { print \"{half(i)}\\n-\"; point(0, 1).mark += 1 } }";
    with_each_window(script, |worker| {
        assert_eq!(
            worker.visit(json!({ "kind": "line", "line": 2 })),
            ["line 2 n=1", "line 2 n=3"]
        );
        assert!(
            worker
                .visit(json!({ "kind": "line", "line": 9 }))
                .is_empty()
        );
        let over = worker.visit(json!({ "kind": "over", "depth": 0 }));
        assert!(over.len() > 20 && over.iter().all(|it| !it.contains("n=")));

        let cell = worker.inspect(6, json!({}))["facts"][0].take();
        assert_eq!(cell["text"], "point(0, 1)");
        let visits = worker.visit(json!({ "kind": "cell", "cell": cell["cell"] }));
        assert_eq!(visits, ["forward i=0", "mark i=1", "mark i=3"]);

        for (line, printer) in (0..).zip(["print i=1", "print i=1", "print i=3", "print i=3"]) {
            let moment = worker.find(json!({ "kind": "output", "line": line }), None, true);
            assert_eq!(worker.describe(moment.unwrap()), printer);
        }
    });
}

#[test]
fn a_cell_is_found_again_in_every_kind_of_world() {
    let graph = r#"w { node "a" to "b"; node "b" to "a" }"#;
    for world in ["cairo", "w { regular 7, 3 }", "w { regular 4, 3 }", graph] {
        let script =
            format!("world {world}; forward; let c = here; back; back 0; c.mark = 1; print 0");
        with_each_window(&script, |worker| {
            let last = worker.last();
            let request = json!({ "marked": "c", "viewport": viewport(Value::Null) });
            let mut view = worker.view(last, request.clone());
            let cell = view["inspection"]["variables"][0]["cell"].take();
            let outline = view["map"]["picture"]["outlines"].take();
            assert_eq!(outline.as_array().unwrap().len(), 1, "{world}");
            let request = json!({ "selected": cell, "viewport": request["viewport"] });
            assert_eq!(
                worker.view(last, request)["map"]["picture"]["outlines"],
                outline
            );
            let visits = worker.visit(json!({ "kind": "cell", "cell": cell }));
            let actions: Vec<_> = visits
                .iter()
                .filter_map(|it| it.split(' ').next())
                .collect();
            assert_eq!(actions, ["forward", "mark"], "{world}");
        });
    }
}

#[test]
fn values_unfold_a_page_at_a_time_and_show_what_changed() {
    let script = "world plane; let w = walker(); let s = \"ab\" * 40
        let t = table(); t[here] = [0] * 25000; t[\"k\"] = [w]
        t[here][12345] = 7
        w.mark = 3
        print len(s)";
    let mut worker = Worker::record(script, "");
    let mut unfold = |line, ids: &[&str], level: u64| {
        let moment = worker.find(json!({ "kind": "line", "line": line }), None, true);
        let mut all =
            worker.inspect(moment.unwrap(), json!({ "unfolded": ids }))["variables"].take();
        all.as_array_mut()
            .unwrap()
            .retain(|row| row["level"] == level);
        rows(&all)
    };
    let table = unfold(4, &["t"], 1);
    assert!(
        table.starts_with("point(0, 0)=[0, 0, ") && table.ends_with("…* \"k\"=[point(0, 0) north]")
    );
    let ids = ["t", "t[0]", "t[0][10000..]", "t[0][10000..][12300..]"];
    assert!(unfold(4, &ids, 2).ends_with("98=0 99=0 100..10000= 10000..20000=* 20000..25000="));
    assert!(unfold(4, &ids, 3).contains("10099=0 10100..10200= "));
    assert!(unfold(4, &ids, 4).contains("12344=0 12345=7* 12346=0"));
    let walker = "here=point(0, 0) heading=north steps=0 mark=3* distinct=1";
    assert_eq!(unfold(5, &["t", "t[1]", "t[1][0]"], 3), walker);
    assert!(unfold(5, &["s"], 1).ends_with(&format!("60..80=\"{}\"", "ab".repeat(10))));
}

#[test]
fn the_path_of_a_search_is_walked_with_the_values_and_the_cost_of_each_move() {
    let script = r#"world row { map "abc" }
        let keys = ""
        explore carrying keys until keys == "b+c" {
          if keys != "b" { move { forward; keys += here.label; pay 5 } } else { move { keys += "+" } }
        }"#;
    with_each_window(script, |worker| {
        let last = worker.last();
        let path = [5, 4, 3, 2].map(|before_end| {
            let facts = rows(&worker.inspect(last - before_end, json!({}))["facts"]);
            let cost = facts.split(' ').find(|it| it.starts_with("cost")).unwrap();
            format!(
                "{} {}",
                worker.describe(last - before_end),
                cost.trim_end_matches('*')
            )
        });
        #[rustfmt::skip]
        assert_eq!(path, [
            r#"start keys="" cost=0"#, r#"forward keys="b" cost=5"#, r#"move keys="b+" cost=6"#, r#"forward keys="b+c" cost=11"#,
        ]);
    });
}

#[test]
fn a_stopped_run_is_shown_where_it_was_with_the_moments_before() {
    let script = "def same(n) { return n }
        let i = 0
        while i < 300_000 { i = same(i) + 1 }
        while i < 600_000 { i += 1 }
        print i";
    let capacity = Capacity {
        moments: 50_000,
        ..WINDOW
    };
    let mut worker = Worker::new(script, "", capacity);
    worker.ask("answer", worker.job.clone());
    let mut position = worker.take_updates("position").pop().unwrap();
    assert_eq!(position["running"]["from"]["line"], 4);
    let work = position["end"]["work"].as_u64().unwrap();
    worker.survey(position["end"].take(), false);
    let last = worker.last();
    // Each iteration of either loop is one unit of work.
    let i: u64 = worker
        .describe(last)
        .strip_prefix("stopped i=")
        .unwrap()
        .parse()
        .unwrap();
    assert!(i.abs_diff(work) < 5000, "{i} after {work}");
    assert_eq!(
        worker.inspect(last, json!({}))["statement"]["from"]["line"],
        4
    );
    assert!(worker.describe(last - 9).starts_with("line "));
}

#[test]
fn the_moments_before_a_late_error_are_in_the_first_window() {
    let script = "def slot(i) { return i / 29 }
        let xs = [0] * 2000
        for i in 0..60_000 { xs[slot(i)] = i }";
    let capacity = Capacity {
        moments: 50_000,
        ..WINDOW
    };
    for is_from_start in [true, false] {
        let mut worker = Worker::new(script, "", capacity);
        let end = worker.ask("answer", worker.job.clone())["end"].take();
        worker.survey(end, is_from_start);
        let window = &worker.summary["windowWithFrames"];
        assert_eq!(window["end"], worker.last() + 1);
        assert!(
            (100_000..worker.last() - 1000).contains(&window["start"].as_u64().unwrap()),
            "{window}"
        );
    }
}

#[test]
fn an_anchor_finds_the_same_run_of_a_statement_after_an_edit() {
    let mut before = Worker::record("for i in 0..9 {\n  print i\n}", "");
    let moment = (0..)
        .find(|&it| before.describe(it) == "line 2 i=6")
        .unwrap();
    let count = before.ask("anchor", moment.into())["count"].take();
    let mut after = Worker::record("for i in 0..9 {\n  left\n  print i\n}", "");
    let anchor =
        json!({ "kind": "anchor", "position": { "line": 3, "column": 2 }, "count": count });
    let moment = after.find(anchor, None, true).unwrap();
    assert_eq!(after.describe(moment), "line 3 i=6");
}

#[test]
fn a_camera_follows_a_walker_that_moves() {
    let mut worker = Worker::record("world plane; forward 100", "");
    let camera = json!({ "centre": { "x": 0.0, "y": 0.0 }, "pixel": 0.5 });
    let [first, last] =
        [1, worker.last()].map(|it| worker.picture(it, camera.clone())["walker"].take());
    let mut followed = |walker: &Value| {
        let mut viewport = viewport(camera.clone());
        viewport["walker"] = walker.clone();
        worker.view(worker.last(), json!({ "viewport": viewport }))["map"]["picture"]["camera"]
            .take()
    };
    assert_eq!(followed(&last), camera);
    let below = followed(&first)["centre"]["y"].as_f64().unwrap() - last["y"].as_f64().unwrap();
    assert!((1.0..100.0).contains(&below), "{below}");
}

#[test]
fn a_sample_of_a_stopped_run_is_at_the_same_statement_or_is_missing() {
    let script = "let i = 0\nwhile i < 5_000_000 { i += 1 }\nwhile true { i += 1 }";
    let mut worker = Worker::new(script, "", WINDOW);
    for (place, is_reached) in [("while i", true), ("while true", false)] {
        let end = json!({ "work": 400_000_000, "offset": script.find(place), "cut": "stopped" });
        worker.summary = worker.ask(
            "sample",
            json!({ "job": worker.job, "end": end, "isFromStart": false }),
        );
        assert_eq!(worker.summary.is_object(), is_reached);
        assert!(!is_reached || worker.describe(worker.last()).starts_with("stopped i=1"));
    }
}

#[test]
fn dead_variables_are_shown_until_keeping_them_would_take_quadratic_time() {
    let script = "def push(items, x) { return items + [x] }
        let xs = []
        for i in 0..100_000 { xs = push(xs, i) }
        print len(xs)";
    let end = json!({ "work": 1_000_000, "offset": null, "cut": "stopped" });
    // Copying the list each time would take a hundred times as much work.
    let mut worker = Worker::new(script, "", SMALL);
    worker.survey(end, false);
    assert_eq!(worker.summary["outline"]["ending"], "finished");
    let mut short = Worker::record("let a = [0] * 20; let b = a + [1]; print b", "");
    assert!(short.describe(short.last()).starts_with("end a=[0, "));
}

#[test]
fn a_picture_is_drawn_again_only_if_it_has_changed() {
    let mut worker = Worker::record("world plane; let n = 1; n += 1; forward n", "");
    let mut request = json!({ "viewport": viewport(Value::Null) });
    request["knownVersion"] = worker.view(2, request.clone())["map"]["version"].take();
    let is_drawn = [4, 5].map(|moment| worker.view(moment, request.clone())["map"].is_object());
    assert_eq!(is_drawn, [false, true]);
}

#[test]
fn changes_to_a_large_value_are_recorded_without_copying_it() {
    let script = "def at(items, i) { return items[i] }
        let [xs, t] = [[0] * 100_000, tally(0..100_000)]
        for i in 0..5000 { xs[i] = at(xs, i) + i; xs += [i]; t[-i] = i; t -= [i + 1] }
        print len(xs)";
    let mut worker = Worker::record(script, "");
    assert_eq!(worker.summary["windowWithFrames"]["start"], 0);
    let line = json!({ "kind": "line", "line": 4 });
    let moment = worker.find(line, None, true).unwrap();
    // Go back across several checkpoints, by whole iterations of six moments.
    for i in [4999, 4998, 4096, 4095, 7] {
        let head = moment - 1 - 6 * (4999 - i);
        let variables = worker.inspect(head, json!({}))["variables"].take();
        assert_eq!(variables[0]["text"], i.to_string());
        assert_eq!(variables[1]["length"], with_separators(100_001 + i));
        assert_eq!(variables[2]["length"], "99,999");
    }
}
