//! An animation shows states that its run went through, in their order, and ends on the last.

use super::support::comparer::world;
use super::support::random::{Random, for_all};
use super::support::run::Run;
use super::support::scripts::route;
use crate::draw::{self, Frames, MAX_PLAY_SECONDS, Screen};
use crate::eval::Options;
use crate::session::Session;
use crate::timeline::{Animation, AnimationRecorder};
use crate::walker::MapState;
use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::rc::Rc;

type Cells = BTreeSet<(u32, i64, String, bool)>;

fn changed_cells(map: &MapState) -> Cells {
    let state = |cell| (map.mark(cell), map.label(cell).into(), map.is_wall(cell));
    let states = map.changed().map(|cell| (cell.0, state(cell)));
    states
        .map(|(id, (mark, label, wall))| (id, mark, label, wall))
        .collect()
}

/// Returns `None` if the script does not compile, or the animation needs more than `max_bytes`.
fn animate(
    script: &str,
    max_bytes: usize,
    watches: bool,
) -> Option<(Session, Animation, Vec<Cells>)> {
    let options = Options {
        picture: true,
        trace: true,
        max_work: watches.then_some(4000),
        ..Options::default()
    };
    let (mut run, seen) = (Run::new(options, ""), Rc::new(RefCell::new(Vec::new())));
    let recorder = run.recorder.clone();
    recorder
        .animation
        .replace(AnimationRecorder::new(Some(max_bytes)));
    if watches {
        let seen = seen.clone();
        let watch = move |map: &MapState| seen.borrow_mut().push(changed_cells(map));
        recorder.on_action.replace(Some(Box::new(watch)));
    }
    _ = run.script(script);
    run.has_compiled.then_some(())?;
    let animation = recorder
        .animation
        .borrow_mut()
        .finish(&mut run.session.evaluator);
    Some((run.session, animation.ok()?, seen.take()))
}

fn statement(random: &mut Random) -> String {
    let simple = [
        "here.mark = random(3)",
        "here.label = random(\"xy\")",
        "if ahead.open { swap(here, ahead) }",
        "if ahead.open and ahead != here { ahead.wall = true }",
        "right random(4); if ahead.open { forward }",
        "explore until cost == 3",
        "explore until cost > 1 { move { forward; here.mark = 4 }; move { left } }",
        "team = [walker(here)] + team[..1]",
        "jump home",
    ];
    match random.below(8) {
        0..4 => random.pick(&simple).into(),
        4 => route(random),
        5 => format!("walk {{ {} }}", route(random)),
        6 => format!("with team[0] {{ {} }}", random.pick(&simple)),
        _ => format!("with last(team) {{ walk {{ {} }} }}", route(random)),
    }
}

#[test]
fn frames_are_states_of_the_run() {
    let condensed = Cell::new(0);
    for_all(200, |random| {
        let mut script = world(random) + "let home = here; let team = [walker()]\n";
        for _ in 0..=random.below(3) {
            let (count, body) = (
                random.pick(&[1, 3, 40, 400]),
                random.several(4, "; ", statement),
            );
            script += &format!("repeat {count} {{ {body} }}\n");
        }
        let Some((session, mut animation, seen)) = animate(&script, 200_000, true) else {
            return;
        };
        let times = animation.times().to_vec();
        assert!(times.is_sorted() && times[times.len() - 1] < MAX_PLAY_SECONDS + 0.01);
        let mut later = &seen[..];
        for frame in 1..times.len() {
            let cells = changed_cells(animation.scene(frame).map);
            let skipped = later.iter().position(|it| *it == cells);
            later = &later[skipped.unwrap_or_else(|| panic!("frame {frame} of {script}"))..];
        }
        let last = session.evaluator.scene();
        let [played, real] = [&animation.scene(times.len() - 1), &last]
            .map(|scene| draw::text(scene, Screen::PLAIN));
        assert_eq!(played, real, "{script}");
        let svg = draw::animated_svg(&last, &mut animation, 1 << 30).unwrap();
        assert!(roxmltree::Document::parse(&svg).is_ok(), "{script}");
        condensed.update(|count| count + usize::from(seen.len() > 1000 && times.len() > 30));
    });
    assert!(condensed.get() > 10, "{condensed:?}");
}

#[test]
fn a_search_and_its_path_each_get_their_time() {
    let script = "world w { size 300, 300 }; explore until here == last(cells)";
    let (_, animation, _) = animate(script, 1 << 30, false).unwrap();
    let steps = |frame| animation.walks(frame)[0].unwrap().steps;
    let frames = 0..animation.times().len();
    let (searching, walking): (Vec<_>, Vec<_>) = frames.partition(|&frame| steps(frame) == 0);
    assert!(searching.len() > 100 && walking.len() > 100);
    assert!((4.0..5.5).contains(&animation.times()[walking[0]]));
    assert_eq!(animation.reached(walking[0]), 90_000);
}

#[test]
fn a_long_walk_is_sampled_evenly_in_little_memory() {
    let script = "world w { size 9, 9; edge wrap }; forward
        while steps < 300_000 { here.mark += 1; right random(4); forward }";
    let (_, animation, _) = animate(script, 4 << 20, false).unwrap();
    let times = animation.times();
    assert!(times.len() > 50);
    for (frame, time) in times.iter().enumerate() {
        let share = animation.walks(frame)[0].unwrap().steps as f64 / 300_000.0;
        assert!((share - time / MAX_PLAY_SECONDS).abs() < 0.03, "{frame}");
    }
    assert!(animate(&script.replace("9, 9", "999, 999"), 1 << 20, false).is_none());
}

#[test]
fn a_straight_run_is_one_segment_that_grows() {
    let script = "world plane; while steps < 50_000 { forward }";
    let (_, mut animation, _) = animate(script, 1 << 30, false).unwrap();
    for frame in (1..animation.times().len()).rev() {
        let walk = animation.scene(frame).walk;
        assert_eq!(walk.path.segments.len() as u64, walk.steps().min(1001));
        assert_eq!(walk.path.segments.last().unwrap().to.0, walk.pose.cell);
    }
}

#[test]
fn only_the_last_walk_is_played_but_all_changes() {
    let script =
        "world plane; for i in 1..4 { walk { forward 9; point(i, 0).mark = i } }; walk { 2 }";
    let (_, mut animation, _) = animate(script, 1 << 30, false).unwrap();
    let frames = (0..animation.times().len()).map(|frame| {
        let scene = animation.scene(frame);
        (scene.map.marked().count(), scene.walk.steps())
    });
    let mut frames: Vec<_> = frames.collect();
    frames.dedup();
    assert_eq!(frames, [(0, 0), (1, 0), (2, 0), (3, 0), (3, 1), (3, 2)]);
}
