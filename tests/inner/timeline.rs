//! Checks that each moment of a timeline has the state that the run had at that point, in whatever
//! order moments are visited.

use super::support::random::{Random, for_all};
use super::support::run::Run;
use super::support::scripts;
use crate::check::UnitKind;
use crate::eval::{Action, Host, Options, Probe};
use crate::report::diagnostic::Fallible;
use crate::report::source::{Source, Sources};
use crate::session::{Ending, Session};
use crate::timeline::{Timeline, summarise};
use crate::value::Value;
use crate::walker::{Scene, Walk};
use crate::world::CellId;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

const INPUT: &str = "2R1";
const MAX_WORK: u64 = 400;
/// Labels are compared for this many cells, and for every cell that the script assigns to.
const LABELLED: u32 = 64;

/// Everything that the playground shows for one moment.
#[derive(Debug, PartialEq)]
struct State {
    world: String,
    labels: Vec<(CellId, String)>,
    marks: Vec<(CellId, i64)>,
    toggled_walls: Vec<CellId>,
    /// The current walk comes first.
    walks: Vec<String>,
    reached: Vec<(CellId, Option<i64>)>,
    trail: String,
    distinct: usize,
    variables: Vec<(String, String)>,
}

fn describe(walk: &Walk) -> String {
    let strides = walk.path.segments.iter();
    let strides: Vec<_> = strides
        .map(|stride| (stride.from, stride.to, stride.is_jump))
        .collect();
    let facts = (walk.steps(), walk.cost, walk.fall, walk.has_ended());
    format!(
        "{:?} to {:?} by {strides:?}, {facts:?}",
        walk.start, walk.pose
    )
}

impl State {
    fn from_scene(scene: &Scene, assigned: &[CellId]) -> State {
        let map = scene.map;
        let cells = (0..LABELLED).map(CellId).chain(assigned.iter().copied());
        let mut marks: Vec<_> = map.marked().map(|cell| (cell, map.mark(cell))).collect();
        marks.sort_unstable();
        let mut toggled_walls: Vec<_> = map.toggled_walls().collect();
        toggled_walls.sort_unstable();
        let reached = scene.reached(usize::MAX).into_iter();
        State {
            world: scene.name.into(),
            labels: cells.map(|cell| (cell, map.label(cell).into())).collect(),
            marks,
            toggled_walls,
            walks: scene.walks().map(describe).collect(),
            reached: reached
                .map(|cell| (cell, scene.cost_so_far(cell)))
                .collect(),
            trail: scene.walk.trail.text.clone(),
            distinct: scene.walk.visits.distinct(),
            variables: Vec::new(),
        }
    }

    /// Reads the state directly from the running script, independently of the timeline.
    fn from_run(probe: &mut Probe, assigned: &[CellId]) -> State {
        let mut in_scope = probe.variables();
        in_scope.sort_unstable_by_key(|&(id, _)| id);
        let mut variables = Vec::new();
        for (id, value) in in_scope {
            if !matches!(value, Value::Unset) {
                variables.push((
                    probe.variable(id).name.to_string(),
                    summarise(probe, &value),
                ));
            }
        }
        let others = probe.slots().filter(|&slot| slot != probe.slot());
        let scene = Scene {
            others: others.map(|slot| probe.walk_in(slot)).collect(),
            ..probe.scene()
        };
        State {
            variables,
            ..State::from_scene(&scene, assigned)
        }
    }

    fn from_timeline(timeline: &mut Timeline, moment: usize, assigned: &[CellId]) -> State {
        let state = State::from_scene(&timeline.scene(moment), assigned);
        let facts = timeline.stage(moment).facts(moment).unwrap();
        let variables = timeline.variables(moment).into_iter();
        State {
            trail: facts.trail.into(),
            distinct: facts.distinct,
            variables: variables.map(|(name, text)| (name.into(), text)).collect(),
            ..state
        }
    }
}

#[derive(Default)]
struct RecordingHost {
    timeline: RefCell<Timeline>,
    /// The expected state at each moment, with the number of cells that had been assigned to by
    /// then.
    states: RefCell<Vec<(State, usize)>>,
    assigned: RefCell<Vec<CellId>>,
    printed: RefCell<String>,
}

impl Host for RecordingHost {
    fn print(&self, line: &str) -> Fallible {
        self.printed.borrow_mut().extend([line, "\n"]);
        Ok(())
    }

    fn input(&self, _: &mut Sources) -> Fallible<(String, String)> {
        Ok(("input".into(), INPUT.into()))
    }

    fn show(&self, _: &Scene) -> Fallible {
        Ok(())
    }

    fn trace(&self, probe: &mut Probe) -> Fallible {
        let (mut timeline, mut states) = (self.timeline.borrow_mut(), self.states.borrow_mut());
        let mut assigned = self.assigned.borrow_mut();
        if let Action::Change(cell, _) = probe.action
            && !assigned.contains(&cell)
        {
            assigned.push(cell);
        }
        timeline.record(probe, |_, _| true);
        states.truncate(timeline.len() - 1);
        states.push((State::from_run(probe, &assigned), assigned.len()));
        Ok(())
    }
}

/// Records a run, and returns the host and any error code. Returns `None` if the script does not
/// compile.
fn record(script: &str) -> Option<(Rc<RecordingHost>, Option<&'static str>)> {
    let witness = Rc::new(RecordingHost::default());
    let options = Options {
        max_work: Some(MAX_WORK),
        max_memory: Some(4 << 20),
        trace: true,
        keeps_variables: true,
        tracks_everything: true,
        ..Options::default()
    };
    let mut session = Session::new(witness.clone(), options, None).unwrap();
    let file = session.add_source(Source::new("script", Rc::new(script.to_owned())));
    let unit = session.compile(file, UnitKind::ReplEntry).ok()?;
    let ran = session.run(&unit);
    if let Ok(Ending::Finished(answer)) = &ran {
        answer
            .iter()
            .for_each(|answer| witness.print(answer).unwrap());
        session
            .evaluator
            .probe(|probe| witness.trace(probe))
            .unwrap();
    }
    Some((witness, ran.err().map(|error| error.code)))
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
        "swap(here, find(\"k\"))", "repeat 40 { right; here.mark = facing }",
    ];
    let block =
        |random: &mut Random| random.several(6, "; ", |random| random.pick(STATEMENTS).into());
    format!(
        "{}def reselect() {{ world yard }}\n\
         def down(depth) {{ let own = [depth]; if depth > 0 {{ down(depth - 1) }}; left len(own) }}\n\
         world yard {{ map [\"abcd\", \"efgh\", \"ijkl\"]; walls \"#\"; edge {}; key \"k\" {{ right; here.mark -= 1 }} }}\n\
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
    let [moments, with_changes, with_searches, with_walkers] = [const { Cell::new(0) }; 4];
    for_all(300, |random| {
        let script = any_script(random);
        let Some((witness, _)) = record(&script) else {
            return;
        };
        let (mut timeline, states) = (witness.timeline.take(), witness.states.take());
        let assigned = witness.assigned.take();
        let random_moments: Vec<usize> =
            states.iter().map(|_| random.below(states.len())).collect();
        for moment in (0..states.len())
            .rev()
            .chain(0..states.len())
            .chain(random_moments)
        {
            let (state, known) = &states[moment];
            let shown = State::from_timeline(&mut timeline, moment, &assigned[..*known]);
            assert_eq!(&shown, state, "moment {moment} of\n{script}");
        }
        for (state, _) in &states {
            moments.update(|n| n + 1);
            with_changes.update(|n| n + usize::from(!state.marks.is_empty()));
            with_searches.update(|n| n + usize::from(!state.reached.is_empty()));
            with_walkers.update(|n| n + usize::from(state.walks.len() > 2));
        }
    });
    for count in [moments, with_changes, with_searches, with_walkers] {
        assert!(
            count.get() > 300,
            "only {} moments of one kind",
            count.get()
        );
    }
}

#[test]
fn recording_changes_no_answer() {
    let compared = Cell::new(0);
    for_all(300, |random| {
        // The recording host discards the output of `show`.
        let script = any_script(random).replace("show", "left");
        let mut plain = Run::new(
            Options {
                max_work: Some(MAX_WORK),
                ..Options::default()
            },
            INPUT,
        );
        let errors = plain.script(&script).err().unwrap_or_default();
        let code = errors.shown.first().map(|error| error.code);
        if !plain.has_compiled {
            return;
        }
        let (witness, recorded) = record(&script).expect(&script);
        // Optimisations save work, so the two runs can meet a limit in different places.
        if ![code, recorded]
            .iter()
            .flatten()
            .any(|code| code.starts_with("max-"))
        {
            assert_eq!(
                (witness.printed.take(), recorded),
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
fn the_path_of_a_search_is_walked_with_the_values_and_the_cost_of_each_move() {
    let script = "
        world row { map \"abc\" }
        let keys = \"\"
        explore carrying keys until keys == \"b+c\" {
          if keys != \"b\" { move { forward; keys += here.label; pay 5 } } else { move { keys += \"+\" } }
        }";
    let mut timeline = record(script).unwrap().0.timeline.take();
    let line = |moment| {
        let (action, cost) = (
            timeline.moment_at(moment).action,
            timeline.scene(moment).walk.cost,
        );
        format!(
            "{} {} {cost}",
            action.name(),
            timeline.variables(moment)[0].1
        )
    };
    let moments = [6, 5, 4, 3].map(|before_end| 11 - before_end);
    assert_eq!(
        moments.map(line),
        [
            "start \"\" 0",
            "forward \"b\" 5",
            "move \"b+\" 6",
            "forward \"b+c\" 11"
        ]
    );
}

#[test]
fn a_moment_has_the_variables_that_are_in_scope() {
    let script = "
        world plane
        let rows = [1]
        def turn(n) { left; let twice = 2 * n; right; if n > 1 { turn(n - 1) }; return twice }
        for n in [2] { let [a, b] = [n, 5]; forward; rows += [turn(a + b - 5)] }
        walk { let inner = 1; back inner; stop }
        let late = rows
        forward";
    let timeline = record(script).unwrap().0.timeline.take();
    let line = |moment| {
        let variables = timeline.variables(moment).into_iter();
        let variables: String = variables
            .map(|(name, text)| format!(" {name}={text}"))
            .collect();
        timeline.moment_at(moment).action.name().to_owned() + &variables
    };
    assert_eq!(
        (0..timeline.len()).map(line).collect::<Vec<_>>(),
        [
            "start",
            "forward rows=[1] n=2 a=2 b=5",
            "left rows=[1] n=2 a=2 b=5",
            "right rows=[1] n=2 twice=4 a=2 b=5",
            "left rows=[1] n=1 a=2 b=5",
            "right rows=[1] n=1 twice=2 a=2 b=5",
            "start rows=[1, 4]",
            "back rows=[1, 4] inner=1",
            "stop rows=[1, 4] inner=1",
            "end rows=[1, 4] late=[1, 4]",
        ]
    );
}
