//! Tests of the playground's Rust back end. They cover more worlds and scripts than the browser
//! tests do.

use super::support::random::for_all;
use super::support::scripts;
use super::support::worker::Worker;
use crate::page::job::WINDOW;
use crate::timeline::Capacity;
use serde_json::{Value, json};

/// Returns a pointer position over the cell that shows `label`.
fn pointer(worker: &mut Worker, label: &str) -> Value {
    let picture = worker.picture(worker.last(), Value::Null);
    let figures = picture["figures"].as_array().unwrap().iter();
    let labels = figures.filter(|figure| figure["class"] == "labels");
    let mut texts = labels.flat_map(|figure| figure["texts"].as_array().unwrap());
    let spot = &texts.find(|text| text["text"] == label).expect(label)["spot"];
    json!({ "moment": worker.last(), "spot": spot })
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
        let mut worker = Worker::record(script, route);
        let pointer = pointer(&mut worker, label);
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
        let mut worker = Worker::record(script, input);
        let brush = json!({ "label": label, "isWall": false, "isUnique": false });
        let pointers = [pointer(&mut worker, cell)];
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
        let mut worker = Worker::record("world h { regular 7, 3 }; right 3; forward", "");
        if looks {
            worker.picture(worker.last(), Value::Null);
        }
        worker.enter("repeat 4 { right 3; forward }");
        worker.picture(worker.last(), Value::Null)["bearing"]["cell"]
            .as_u64()
            .unwrap()
    };
    assert_eq!(last_fact(true), last_fact(false));
}

#[test]
fn a_run_that_is_too_long_to_record_still_shows_its_final_state() {
    // Nothing reads the trail, so only a replay keeps it.
    let script = "world room { map input }; let wide = \"x\" * 1_000_000
        for i in 0..400 { if i >= 0 { note wide } }; forward; print 1";
    let mut worker = Worker::record(script, "ab");
    assert_eq!(worker.summary["outline"]["ending"], "tooLong");
    let mut caption = |moment| worker.picture(moment, Value::Null)["caption"].take();
    assert_eq!(caption(9), "room: \"a\" at cell(0, 0) facing east, 0 steps");
    let caption = worker.picture(worker.last(), Value::Null)["caption"].take();
    assert_eq!(caption, "room: \"b\" at cell(0, 1) facing east, 1 step");
    assert_eq!(worker.summary["outline"]["endsEarly"], false);
    worker.survey(json!({ "work": 400_000_000, "cut": "stopped" }), false);
    assert_eq!(worker.summary["outline"]["endsEarly"], true);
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
        let moments = random.pick(&[3, 20, WINDOW.moments]);
        let mut worker = Worker::new(&script, "2R1", Capacity { moments, ..WINDOW }).run();
        if worker.summary.is_null() {
            return;
        }
        for entry in [entry.as_str(), ":undo", "1R1"] {
            worker.enter(entry);
            let moment = random.below(worker.last() as usize + 1) as u64;
            worker.enter_in(
                &scripts::block(random, 0).replace("while", "if"),
                moment,
                None,
            );
            let moment = moment.min(worker.last());
            let spot = json!({ "x": random.between(-20, 20), "y": random.between(-20, 20) });
            let camera = json!({ "centre": spot, "pixel": random.pick(&[0.1, 2.0, 9.0, 1e5]) });
            for camera in [Value::Null, camera] {
                assert!(
                    worker.picture(moment, camera).is_object(),
                    "{script}\n{entry}"
                );
            }
            worker.ask("point", json!({ "moment": moment, "spot": spot }));
            shown.update(|n| n + 1);
        }
    });
    assert!(shown.get() > 100, "only {} were shown", shown.get());
}
