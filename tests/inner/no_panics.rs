//! No input makes the parsers, the checker, the evaluator, the reports or the pictures panic.

use super::grammar;
use super::support::mutation::{EXAMPLES, FRAGMENTS, mutated};
use super::support::random::{Random, for_all};
use super::support::run::Run;
use super::support::scripts;
use crate::check::UnitKind;
use crate::draw::{self, Frames, Screen};
use crate::eval::Options;
use crate::report::diagnostic::Diagnostics;
use crate::report::render;

const INPUTS: [&str; 5] = [
    "",
    "RL 40",
    "2 2\n0 0 1\n0 0\n0 1",
    ".#\n^.\n\n2R1",
    "1 2 north RAé\n\t",
];

/// Checks that each error has a span, and that its report has no control characters.
fn assert_well_formed(errors: &Diagnostics, run: &Run, script: &str) {
    let report = render::all(errors, run.session.sources(), false);
    assert!(
        !errors.is_empty() && errors.shown.iter().all(|error| error.span().is_some()),
        "{script}\n{report}"
    );
    assert!(
        !report.contains(|c: char| c.is_control() && c != '\n')
            && !report.contains("Failed to read"),
        "{script}\n{report}"
    );
}

fn run_all_stages(script: &str, random: &mut Random) {
    let input = if random.one_in(2) {
        mutated(random.pick(&INPUTS), random)
    } else {
        random.pick(&INPUTS).to_owned()
    };
    let draws = random.one_in(6);
    let options = Options {
        max_work: Some(3000),
        max_memory: Some(1 << 20),
        picture: draws,
        trace: draws,
        ..Options::default()
    };

    let mut check = Run::new(options, "");
    let file = check.add(script);
    let checked = check.session.check(file).unwrap().errors;
    if !checked.is_empty() {
        assert_well_formed(&checked, &check, script);
    }
    assert_eq!(
        *check.recorder.printed.borrow(),
        "",
        "a check ran something: {script}"
    );

    let mut run = Run::new(options, &input);
    let file = run.add(script);
    if run.session.compile(file, UnitKind::Script).is_err() {
        return assert!(
            !checked.is_empty(),
            "a check passed what does not compile: {script}"
        );
    }
    let mut run = Run::new(options, &input);
    let before = run.session.evaluator.snapshot();
    match run.script(script) {
        Ok(()) if run.session.evaluator.prepare_for_routes().is_ok() => {
            let route = crate::report::source::normalise(&mutated(&scripts::route(random), random))
                .replace('\n', "");
            _ = run
                .session
                .evaluator
                .answer_route(&route, "routes", 1)
                .map_err(|problem| assert_well_formed(&problem.into(), &run, script));
        }
        Ok(()) => {}
        Err(errors) => assert_well_formed(&errors, &run, script),
    }
    let animation = (run.recorder.animation.borrow_mut()).finish(&mut run.session.evaluator);
    let scene = run.session.evaluator.scene();
    if let (true, Ok(mut animation)) = (draws, animation)
        && scene.map.topology().map_id_count() < 2000
    {
        let frame = random.below(animation.times().len());
        draw::text(
            &animation.scene(frame),
            Screen {
                columns: random.below(60),
                lines: random.below(20),
                colour: false,
            },
        );
        let svg = draw::animated_svg(&scene, &mut animation, 1 << 26).unwrap();
        assert!(roxmltree::Document::parse(&svg).is_ok(), "{script}");
    }
    run.session.evaluator.restore(before);
    run.recorder.printed.take();
    if run.session.evaluator.prepare_for_routes().is_ok() {
        assert_eq!(
            run.session
                .evaluator
                .answer_route("3R2", "", 1)
                .map(|_| run.session.evaluator.current_walk_scene().walk.steps())
                .ok(),
            Some(5),
            "{script}"
        );
    }
}

#[test]
fn random_text() {
    for_all(1500, |random| {
        run_all_stages(
            &random.several(30, "", |random| random.pick(FRAGMENTS).into()),
            random,
        )
    });
}

#[test]
fn sentences_of_the_grammar() {
    for_all(500, |random| {
        let sentence = grammar::sentence("statement", random);
        run_all_stages(
            &if random.one_in(2) {
                mutated(&sentence, random)
            } else {
                sentence
            },
            random,
        );
    });
}

#[test]
fn mutated_examples() {
    for_all(1000, |random| {
        run_all_stages(
            &mutated(&EXAMPLES[random.below(EXAMPLES.len())], random),
            random,
        )
    });
}

#[test]
fn generated_scripts() {
    for_all(1000, |random| {
        let script = scripts::script(random);
        run_all_stages(
            &if random.one_in(5) {
                mutated(&script, random)
            } else {
                script
            },
            random,
        );
    });
}
