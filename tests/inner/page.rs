//! Tests of the playground's Rust back end. They cover more worlds and scripts than the browser
//! tests do.

use super::support::random::for_all;
use super::support::scripts;
use crate::page::Playground;
use serde_json::{Value, json};
use std::rc::Rc;

struct Worker(Playground);

impl Worker {
    /// Records a run, and returns the worker and the summary of the recording.
    fn record(script: &str, input: &str) -> (Worker, Value) {
        let mut worker = Worker(Playground::new(Rc::new(|_| {})));
        let summary = worker.ask(
            "record",
            json!({ "script": script, "input": input, "line": 1 }),
        );
        (worker, summary)
    }

    fn ask(&mut self, ask: &str, mut request: Value) -> Value {
        request["ask"] = ask.into();
        serde_json::from_str(&self.0.handle(&request.to_string()).unwrap()).unwrap()
    }

    fn moment(&mut self, moment: u64, camera: Value) -> Value {
        let window = json!({ "size": { "x": 600, "y": 400 }, "camera": camera, "isDark": false, "glide": 1 });
        self.ask("moment", json!({ "moment": moment, "window": window }))
    }

    fn last_moment(&mut self, summary: &Value) -> (u64, Value) {
        let last = summary["moments"].as_u64().unwrap() - 1;
        (last, self.moment(last, Value::Null))
    }

    /// Returns a pointer position over the cell that shows `label`.
    fn pointer(&mut self, summary: &Value, label: &str) -> Value {
        let (last, moment) = self.last_moment(summary);
        let figures = moment["picture"]["figures"].as_array().unwrap().iter();
        let labels = figures.filter(|figure| figure["class"] == "labels");
        let mut texts = labels.flat_map(|figure| figure["texts"].as_array().unwrap());
        let spot = &texts.find(|text| text["text"] == label).expect(label)["spot"];
        json!({ "moment": last, "spot": spot })
    }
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
        let (mut worker, summary) = Worker::record(script, route);
        let choices = summary["choices"].as_array().unwrap();
        let choice = choices
            .iter()
            .position(|choice| choice["key"] == key)
            .expect(script);
        assert_eq!(
            worker.ask("steer", json!({ "route": route, "choice": choice })),
            longer,
            "{script}"
        );
    }
}

#[test]
fn a_double_click_adds_the_shortest_route() {
    let strip = r#"world w { map ["abc", "def"]; edge block; glue column(2) east to reverse(column(0)) west }"#;
    let roads = r#"world w { node "A" to "B C"; node "B" to "C A"; node "C" to "A B"; keys none; key "x" { right; forward } }"#;
    let walled = r##"world w { map ["a#b", "c#d"]; walls "#"; edge block }"##;
    let cases = [
        ("world warped", "8R", "v", Some("8R3")),
        ("world warped", "", "c", Some("4")),
        // The walker is mirrored after this route.
        (strip, "3", "a", Some("3R1")),
        (roads, "", "C", Some("x")),
        (walled, "", "d", None),
        ("world warped", "L1", "3", None),
    ];
    for (script, route, label, longer) in cases {
        let (mut worker, summary) = Worker::record(script, route);
        let pointer = worker.pointer(&summary, label);
        assert_eq!(worker.ask("lead", pointer).as_str(), longer, "{script}");
    }
}

#[test]
fn drawing_escapes_a_label_as_its_source_requires() {
    #[rustfmt::skip]
    let cases = [
        ("world w { map [\"é😀x\"] }", "", "x", "{", "script 1:19-20 \\{"),
        ("world w { map [\"a\\\\b\"] }", "", "\\", "#", "script 1:17-19 #"),
        ("world w { map \"\"\"\n  ab\n  cx\n  \"\"\" }", "", "x", "\\", "script 3:3-4 \\"),
        ("world w { map lines(input)[1..] }; left", "title\nab\ncx", "x", "\"", "input 3:1-2 \""),
        ("world w { map [words(row) for row in lines(input)] }; left", "a bb\nlong x", "long", "1", "input 2:0-4 1"),
        ("world w { maze input }; left", "+-+-+\n|a x|\n+-+-+", "x", "E", "input 2:3-4 E"),
        ("world w { map [[1, 2]] }", "", "2", "#", ""),
        ("world warped", "", "3", "#", ""),
    ];
    for (script, input, cell, label, edit) in cases {
        let (mut worker, summary) = Worker::record(script, input);
        let brush = json!({ "label": label, "isWall": false, "isUnique": false });
        let pointers = [worker.pointer(&summary, cell)];
        let strokes = worker.ask("paint", json!({ "pointers": pointers, "brush": brush }));
        let describe = |stroke: &Value| {
            let (pane, text) = (
                stroke["place"]["pane"].as_str().unwrap(),
                stroke["text"].as_str().unwrap(),
            );
            let (from, to) = (&stroke["place"]["from"], &stroke["place"]["to"]);
            format!(
                "{pane} {}:{}-{} {text}",
                from["line"], from["column"], to["column"]
            )
        };
        assert_eq!(
            strokes
                .as_array()
                .unwrap()
                .iter()
                .map(describe)
                .collect::<String>(),
            edit,
            "{script}"
        );
    }
}

#[test]
fn drawing_a_picture_does_not_renumber_cells() {
    let last_fact = |looks: bool| {
        let (mut worker, summary) =
            Worker::record("world h { regular 7, 3 }; right 3; forward", "");
        if looks {
            worker.last_moment(&summary);
        }
        let summary = worker.ask("enter", json!({ "entry": "repeat 4 { right 3; forward }" }));
        worker.last_moment(&summary).1["picture"]["bearing"]["cell"]
            .as_u64()
            .unwrap()
    };
    assert_eq!(last_fact(true), last_fact(false));
}

#[test]
fn a_run_that_is_too_long_to_record_still_shows_its_final_state() {
    let script = "world plane; forward 1_000_000_000_000; world room { map input }; forward";
    let job = json!({ "script": script, "input": "ab", "isStopped": true });
    let mut worker = Worker(Playground::new(Rc::new(|_| {})));
    assert_eq!(worker.ask("answer", job.clone()), true);
    let summary = worker.ask("record", job);
    let caption = &worker.last_moment(&summary).1["picture"]["caption"];
    assert_eq!(caption, "room: \"b\" at cell(0, 1) facing east, 1 step");
}

#[test]
fn any_moment_of_any_script_can_be_shown_at_any_zoom() {
    let shown = std::cell::Cell::new(0);
    for_all(120, |random| {
        // An infinite loop would take too long to reach the playground's limits.
        let script = scripts::script(random)
            .replace("while", "if")
            .replace("9223372036854775807", "7");
        let entry = scripts::block(random, 1)
            .replace("while", "if")
            .replace("9223372036854775807", "7");
        let (mut worker, mut summary) = Worker::record(&script, "2R1");
        for entry in [entry.as_str(), ":undo", "1R1"]
            .into_iter()
            .filter(|_| !summary.is_null())
            .collect::<Vec<_>>()
        {
            summary = Some(worker.ask("enter", json!({ "entry": entry })))
                .filter(Value::is_object)
                .unwrap_or(summary);
            let moment = random.below(summary["moments"].as_u64().unwrap() as usize) as u64;
            let spot = json!({ "x": random.between(-20, 20), "y": random.between(-20, 20) });
            let camera = json!({ "centre": spot, "pixel": random.pick(&[0.1, 2.0, 9.0, 1e5]) });
            for camera in [Value::Null, camera] {
                assert!(
                    worker.moment(moment, camera)["picture"].is_object(),
                    "{script}\n{entry}"
                );
            }
            worker.ask("point", json!({ "moment": moment, "spot": spot }));
            shown.update(|n| n + 1);
        }
    });
    assert!(shown.get() > 100, "only {} were shown", shown.get());
}
