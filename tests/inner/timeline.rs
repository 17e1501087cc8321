//! Checks that each moment of a timeline has the state that the run had at that point, in whatever
//! order moments are visited and wherever the window begins and ends.

use super::support::random::{Random, for_all};
use super::support::run::Run;
use super::support::scripts;
use crate::eval::{Action, DebugInfo, Options, Probe};
use crate::page::job::{Job, WINDOW};
use crate::page::replay::{Replay, ReplayEnd};
use crate::page::replay_host::{Cut, Extent};
use crate::report::source::Span;
use crate::timeline::{Capacity, MomentContext, MomentId, Observer, Timeline, WindowRecorder};
use crate::value::{self, Value};
use crate::walker::{Scene, Walk};
use crate::world::CellId;
use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::rc::Rc;

const INPUT: &str = "2R1";
const MAX_WORK: u64 = 400;
/// Runs end here at the latest. The work limit would not do, as retaining values adds to the work.
const LAST_MOMENT: MomentId = 600;
/// Labels are compared for this many cells, and for every cell that the script assigns to.
const LABELLED: u32 = 64;

/// The picture and the facts of one moment.
#[derive(Debug, PartialEq)]
struct SceneState {
    action: &'static str,
    world: String,
    labels: Vec<(CellId, String)>,
    marks: Vec<(CellId, i64)>,
    toggled_walls: Vec<CellId>,
    walk: String,
    reached: Vec<(CellId, Option<i64>)>,
    trail: String,
    distinct: usize,
}

/// What a moment has only if its frames are recorded.
#[derive(Debug, PartialEq)]
struct StackState {
    /// The statement and the visible variables of each frame, outermost first.
    frames: Vec<(Option<Span>, BTreeSet<String>)>,
    /// The walks of the other walkers that are drawn, and the mark of each.
    others: Vec<(String, i64)>,
}

/// Writes a value in full, without the help of a world.
fn dump(value: &Value) -> String {
    let joined = |items: Vec<String>| items.join(",");
    match value {
        Value::List(list) if list.len() > 1000 => format!("{} items", list.len()),
        Value::List(list) => format!("[{}]", joined(list.iter().map(|it| dump(&it)).collect())),
        Value::Table(table) => joined(
            table
                .entries()
                .map(|(a, b)| dump(a) + ":" + &dump(b))
                .collect(),
        ),
        Value::Str(text) => format!("{:?}", text.as_str()),
        Value::Walker(_) => "walker".into(),
        scalar => format!("{:?}", (scalar.value_type().bits(), scalar.to_scalar())),
    }
}

fn describe(walk: &Walk) -> String {
    let segments = walk.path.segments.iter();
    let segments: Vec<_> = segments
        .map(|it| (it, walk.path.leaves_by(it.to)))
        .collect();
    let facts = (walk.steps(), walk.cost, walk.fall, walk.has_ended());
    format!(
        "{:?} to {:?} by {segments:?}, {facts:?}",
        walk.start, walk.pose
    )
}

impl SceneState {
    fn from_scene(action: Action, scene: &Scene, assigned: &[CellId]) -> SceneState {
        let map = scene.map;
        let cells = (0..LABELLED).map(CellId).chain(assigned.iter().copied());
        let mut marks: Vec<_> = map.marked().map(|cell| (cell, map.mark(cell))).collect();
        marks.sort_unstable();
        let mut toggled_walls: Vec<_> = map.toggled_walls().collect();
        toggled_walls.sort_unstable();
        let reached = scene.reached(usize::MAX).into_iter();
        SceneState {
            action: action.name(),
            world: scene.name.into(),
            labels: cells.map(|cell| (cell, map.label(cell).into())).collect(),
            marks,
            toggled_walls,
            walk: describe(scene.walk),
            reached: reached
                .map(|cell| (cell, scene.cost_so_far(cell)))
                .collect(),
            trail: scene.walk.trail.text.clone(),
            distinct: scene.walk.visits.distinct(),
        }
    }

    fn from_timeline(
        timeline: &mut Timeline,
        moment: MomentId,
        info: DebugInfo,
        assigned: &[CellId],
    ) -> SceneState {
        let action = timeline.moment(moment).action;
        let state = SceneState::from_scene(action, &timeline.scene(moment, info), assigned);
        let facts = timeline.facts(moment, None).unwrap();
        SceneState {
            trail: facts.trail.into(),
            distinct: facts.distinct as usize,
            ..state
        }
    }
}

impl StackState {
    fn from_run(probe: &Probe) -> StackState {
        let (info, mut slots) = (probe.debug_info(), BTreeSet::from([0]));
        let mut frames = Vec::new();
        for depth in 0..=probe.depth() {
            let (mut names, mut variables) = (BTreeSet::new(), BTreeSet::new());
            let mut add = |variable, value: &Value| {
                let name = info.name(variable);
                if !matches!(value, Value::Unset) && names.insert(name) {
                    variables.insert(format!("{name}={}", dump(value)));
                }
                value::visit_reachable([value], |value| match value {
                    Value::Walker(it) if it.epoch == probe.selection_id().epoch() => {
                        _ = slots.insert(*it.slot)
                    }
                    _ => {}
                });
            };
            probe.for_each_local(depth, &mut add);
            let mut globals = info.globals();
            probe.for_each_global(|value| add(globals.next().unwrap(), value));
            frames.push((info.statement(probe.address(depth)), variables));
        }
        slots.remove(&probe.slot());
        let others = slots.into_iter().map(|slot| probe.walk_in(slot));
        StackState::new(frames, others.map(|walk| (describe(walk), walk.mark)))
    }

    fn from_timeline(timeline: &mut Timeline, moment: MomentId, info: DebugInfo) -> StackState {
        let frames = (0..).map_while(|depth| timeline.frame(moment, depth));
        let frames = frames.map(|frame| {
            let variables = frame.variables(info).into_iter();
            let variables =
                variables.map(|(id, value)| format!("{}={}", info.name(id), dump(&value)));
            (info.statement(frame.address), variables.collect())
        });
        let (frames, others) = (frames.collect(), timeline.scene(moment, info).others);
        let others: Vec<_> = others
            .iter()
            .map(|it| (describe(it), it.walk_id as usize))
            .collect();
        let mark = |slot| timeline.facts(moment, Some(slot)).unwrap().mark;
        StackState::new(
            frames,
            others.into_iter().map(|(walk, slot)| (walk, mark(slot))),
        )
    }

    fn new(
        frames: Vec<(Option<Span>, BTreeSet<String>)>,
        others: impl Iterator<Item = (String, i64)>,
    ) -> StackState {
        // A retained walker keeps its slot, so the order differs between runs.
        let mut others: Vec<_> = others.collect();
        others.sort();
        StackState { frames, others }
    }
}

/// Reads each moment directly from a run. It retains no value, and uses nothing of the timeline.
#[derive(Default)]
struct Oracle {
    /// With the number of cells that had been assigned to by then.
    states: Vec<(SceneState, StackState, usize)>,
    assigned: Vec<CellId>,
}

impl Observer for Oracle {
    fn observe(&mut self, probe: &mut Probe, _: MomentContext) -> Option<MomentId> {
        assert_eq!(probe.moment, self.states.len() as u64);
        if let Action::Change(cell, _) = probe.action
            && !self.assigned.contains(&cell)
        {
            self.assigned.push(cell);
        }
        let scene = SceneState::from_scene(probe.action, &probe.scene(), &self.assigned);
        self.states
            .push((scene, StackState::from_run(probe), self.assigned.len()));
        Some(probe.moment + 1)
    }
}

/// Appends the output to `printed`. Returns `None` if the script does not compile.
fn replay<O: Observer + 'static>(
    script: &str,
    observer: O,
    printed: Rc<RefCell<String>>,
) -> Option<(O, Replay, ReplayEnd)> {
    let job = Job {
        script: script.into(),
        input: INPUT.into(),
        ..Job::default()
    };
    let limits = Options {
        max_work: Some(100_000),
        max_memory: Some(16 << 20),
        ..Options::default()
    };
    let listener = move |json: &str| {
        let update: serde_json::Value = json.parse().unwrap();
        let items = update["items"].as_array().into_iter().flatten();
        let items = items.filter(|item| item["kind"] == "printed");
        printed
            .borrow_mut()
            .extend(items.filter_map(|item| item["text"].as_str()));
    };
    let mut replay = Replay::new(&job, limits, Rc::new(listener))?;
    replay.transcript().is_muted = false;
    let observer = Rc::new(RefCell::new(observer));
    let end = replay.run(
        &job,
        (Cut::At(LAST_MOMENT), Extent::Unknown),
        observer.clone(),
    );
    replay.transcript().send();
    Some((Rc::into_inner(observer)?.into_inner(), replay, end))
}

/// Generates a script full of the state changes that fully random scripts make only rarely.
fn busy_script(random: &mut Random) -> String {
    #[rustfmt::skip]
    const STATEMENTS: &[&str] = &[
        "forward", "right", "2L1", "here.mark += 1", "ahead.mark = 100000", "behind.wall = not behind.wall", "here.label = \"#\"",
        "beside(1).label = \"long {a}\"", "xs += [here]", "a += 1", "t = \"{t}x\"", "tb[here] += 1", "xs += [walker(here)]", "xs = []",
        "with w { forward; here.mark = a }", "with w { walk from find(\"a\") { back } }", "note \"é\"", "pay 2", "walk { follow \"k2k\" }",
        "explore until cost > 1", "explore carrying a until cost > 1 { move { a += 1; forward; here.mark += 1 }; with w { right } }",
        "for c in around(here) { let m = c.mark; c.mark = m + 1 }", "down(2)", "jump find(\"f\")", "reselect(); w = walker(); xs = []",
        "swap(here, find(\"k\"))", "repeat 40 { right; here.mark = facing }", "w.mark += 1",
        "xs = [down(d) + down(1) for d in 0..2]", "repeat 90 { tb[0] = [0] * 200; tb[0][a % 9] = 1; with w { right } }",
        "repeat 50 { let near = walker(ahead); xs = [near.here] }", "if true { let big = [a] * 300; big[7] = big; big += [a] }",
        "wide[a % 40] += [here]", "wide += [[a]]; wide = wide + wide[..2]", "index[here] = a; index -= [3]; index[5] += 1",
        "for kept in [wide] { wide[0] = kept[1..]; xs = [first(wide)] }", "long += \"{a}\"", "wide = grown(wide)", "wide[99] = 1",
    ];
    let block =
        |random: &mut Random| random.several(6, "; ", |random| random.pick(STATEMENTS).into());
    format!(
        "{}def reselect() {{ world yard }}\n\
         def down(depth) {{ let own = [depth]; if depth > 0 {{ down(depth - 1) }}; left len(own); return own }}\n\
         world yard {{ map [\"abcd\", \"efgh\", \"ijkl\"]; walls \"#\"; edge {}; key \"k\" {{ right; here.mark -= 1 }} }}\n\
         def grown(items) {{ items[1] = [len(items)]; items += [[]]; return items }}\n\
         let [wide, index, long] = [[[]] * 40, tally(0..40), \"-\" * 800]\n\
         let w = walker()\n{}\nrepeat 3 {{ {} }}",
        scripts::VARIABLES,
        random.pick(&["wrap", "open", "wrap", "fall"]),
        block(random),
        block(random),
    )
}

fn any_script(random: &mut Random) -> String {
    if random.one_in(2) {
        scripts::script(random)
    } else {
        busy_script(random)
    }
}

#[test]
fn each_moment_is_the_state_that_the_run_had_then() {
    let counts = [const { Cell::new(0) }; 7];
    for_all(200, |random| {
        let script = any_script(random);
        let Some((Oracle { states, assigned }, _, end)) =
            replay(&script, Oracle::default(), Rc::default())
        else {
            return;
        };
        if end
            .error
            .is_some_and(|error| error.code.starts_with("max-"))
        {
            return;
        }
        let small = Capacity {
            moments: random.pick(&[1, 5, 30, 1000]),
            scene_bytes: random.pick(&[1 << 20, 2000, 0]),
            frame_bytes: random.pick(&[1 << 20, 10_000, 300, 0]),
        };
        let (count, last) = (states.len() as u64, states.len() as u64 - 1);
        let [early, late] = [(); 2].map(|()| random.below(states.len()) as u64);
        for (recorder, focus) in [
            (WindowRecorder::up_to_end(WINDOW, 0), last),
            (
                WindowRecorder::up_to_end(small, random.below(300) as u64),
                last,
            ),
            (WindowRecorder::around(small, early, count), early),
            (WindowRecorder::around(small, late, count), late),
        ] {
            let (recorder, replay, _) = replay(&script, recorder, Rc::default()).unwrap();
            let (mut timeline, info) = (
                recorder.timeline.unwrap(),
                replay.session.evaluator.debug_info(),
            );
            let (window, with_frames) = (timeline.moments(), timeline.moments_with_frames());
            assert!(
                with_frames.contains(&focus) && window.end <= count,
                "{focus} of\n{script}"
            );
            let length = window.clone().count();
            let shuffled = (0..length.min(20)).map(|_| window.start + random.below(length) as u64);
            for moment in window.clone().rev().chain(shuffled.collect::<Vec<_>>()) {
                let (scene, stack, known) = &states[moment as usize];
                let shown =
                    SceneState::from_timeline(&mut timeline, moment, info, &assigned[..*known]);
                assert_eq!(&shown, scene, "moment {moment} of {window:?} in\n{script}");
                if !with_frames.contains(&moment) {
                    continue;
                }
                let shown = StackState::from_timeline(&mut timeline, moment, info);
                assert_eq!(
                    &shown, stack,
                    "moment {moment} of {with_frames:?} in\n{script}"
                );
                let kinds = [
                    !scene.marks.is_empty(),
                    !scene.reached.is_empty(),
                    stack.others.len() > 1,
                    stack.frames.len() > 2,
                    window.start > 0,
                    with_frames != window,
                    states[..moment as usize]
                        .iter()
                        .any(|(it, ..)| it.action == "skip"),
                ];
                for (count, is_kind) in counts.iter().zip(kinds) {
                    count.update(|n| n + usize::from(is_kind));
                }
            }
        }
    });
    assert!(
        counts.iter().all(|count| count.get() > 100),
        "too few moments of one kind: {counts:?}"
    );
}

#[test]
fn recording_changes_no_answer() {
    let compared = Cell::new(0);
    for_all(300, |random| {
        // A picture shows more in a replay, which tracks everything.
        let script = any_script(random).replace("show", "left") + "\nprint answer";
        let options = Options {
            max_work: Some(MAX_WORK),
            ..Options::default()
        };
        let mut plain = Run::new(options, INPUT);
        let errors = plain.script(&script).err().unwrap_or_default();
        let code = errors.shown.first().map(|error| error.code);
        if !plain.has_compiled || code.is_some_and(|code| code.starts_with("max-")) {
            return;
        }
        let printed = Rc::new(RefCell::new(String::new()));
        let recorder = WindowRecorder::up_to_end(WINDOW, 0);
        let (_, _, end) = replay(&script, recorder, printed.clone()).expect(&script);
        let recorded = end.error.map(|error| error.code);
        if !end.is_cut && !recorded.is_some_and(|code| code.starts_with("max-")) {
            assert_eq!(
                (printed.take(), recorded),
                (plain.recorder.printed.take(), code),
                "{script}"
            );
            compared.update(|n| n + 1);
        }
    });
    assert!(
        compared.get() > 100,
        "only {} were compared",
        compared.get()
    );
}

#[test]
fn a_window_has_the_end_of_a_very_long_path_and_a_sample_of_the_rest() {
    let job = Job {
        script: "world plane; forward 400_000; forward".into(),
        ..Job::default()
    };
    let capacity = Capacity {
        moments: 4,
        ..WINDOW
    };
    let recorder = Rc::new(RefCell::new(WindowRecorder::around(
        capacity, 400_003, 400_006,
    )));
    let mut replay = Replay::new(&job, Options::default(), Rc::new(|_| {})).unwrap();
    replay.run(&job, (Cut::Never, Extent::Unknown), recorder.clone());
    let mut timeline = recorder.borrow_mut().timeline.take().unwrap();
    let scene = timeline.scene(400_004, replay.session.evaluator.debug_info());
    let segments = scene.walk.path.segments.iter();
    let ends: Vec<_> = segments
        .map(|it| scene.map.topology().place(it.to.0).unwrap().y)
        .collect();
    assert_eq!((&ends[..2], ends.len()), (&[1, 4][..], 200_002));
    assert!(ends[100_000..].iter().copied().eq(300_000..=400_001));
}
