//! Tests of the playground's Rust back end. They cover more worlds and scripts than the browser
//! tests do.

use super::support::random::for_all;
use super::support::scripts;
use super::support::worker::Worker;
use crate::page::job::WINDOW;
use crate::timeline::Capacity;
use serde_json::{Value, json};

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
