//! Differential tests: each optimisation gives the same output and errors as the unoptimised mode.

use super::support::comparer::{Comparer, REPORT, world};
use super::support::random::{Random, for_all};
use super::support::run::Run;
use super::support::scripts;
use super::support::worlds;
use crate::check::UnitKind;
use crate::eval::{Options, RouteTable};
use crate::route::{CommandSet, Key, Numbers, StandardCommands};
use std::cell::Cell;

#[test]
fn caches_change_nothing() {
    let comparer = Comparer::default();
    for_all(400, |random| {
        let body = random.several(6, "; ", |random| match random.below(3) {
            0 => scripts::block(random, 1),
            _ => random
                .pick(&[
                    "world w",
                    "world v",
                    "b += 1",
                    "n += len(words(long)[i])",
                    "long += \"z\"",
                ])
                .into(),
        });
        let others = "def f(n) { return n }; def reselect() { world w }; let long = \"ab c \" * 99; world v { size b % 5 + 1, 2 }";
        comparer.compare(&format!(
            "{}{others}\nfor i in 0..5 {{ {body} }}\n{REPORT}",
            world(random)
        ));
    });
    comparer.assert_few_discarded();
    assert!(
        comparer.reused_worlds.get() > 20 && comparer.splits.get() > 20,
        "{comparer:?}"
    );
}

#[test]
fn transition_tables_change_nothing() {
    const PARTS: &[&str] = &[
        "if here.mark == 0 { right } else { left }",
        "right xs[here.mark % 3]",
        "left here.mark + b",
        "if \"RLR\"[here.mark % 3] == \"R\" { right }",
        "g(here.mark)",
        "right 6 / (5 - here.mark) % 3",
        "a += here.mark",
        "here.mark = 1 - here.mark",
        "here.mark += 1",
        "if here.mark == 2 { continue }",
    ];
    let comparer = Comparer::default();
    for_all(500, |random| {
        let body = random.several(3, "; ", |random| random.pick(PARTS).into());
        let (iterations, colours) = (random.between(20, 3000), random.pick(&[2, 3, 5, 7, 300]));
        let main_loop = format!(
            "repeat {iterations} {{ {body}; here.mark = (here.mark + 1) % {colours}; forward }}"
        );
        let function = "def g(m) { m += 1; if m % 2 == 0 { left } }";
        comparer.compare(&format!(
            "{}{function}\nrepeat 2 {{ {main_loop}; b += 1 }}\n{REPORT}",
            world(random)
        ));
    });
    comparer.assert_few_discarded();
    assert!(comparer.transition_tables.get() > 30, "{comparer:?}");
}

#[test]
fn breadth_first_searches_change_nothing() {
    const STARTS: &[&str] = &[
        "",
        "from behind",
        "from around(here) + [here]",
        "from [here, here] facing [1, 0]",
    ];
    const GOALS: &[&str] = &[
        "until cost == 4",
        "until here.label == \"b\" or cost > 5",
        "until here.mark != 0 or cost > 5",
        "until facing == 2 and cost > 1 or cost > 5",
        "until 6 / (3 - cost) == 0",
        "where cost < 5",
        "where cost < 6 and facing != 1",
        "where cost < 6 and ahead.cost < 0 and ahead.label != here.label",
        "until len(reached) > 9 where cost < 4",
        "until counted() where cost < 6",
        "where counted() or cost < 2",
    ];
    const READS: &[&str] = &[
        "cost",
        "route",
        "trail, visited",
        "reached",
        "[c.cost for c in reached], ahead.cost",
        "ways",
        "distinct, looped",
    ];
    let comparer = Comparer::default();
    for_all(800, |random| {
        let searches = random.several(3, "\n", |random| {
            let reads = random.several(2, ", ", |random| random.pick(READS).into());
            let (start, goal) = (random.pick(STARTS), random.pick(GOALS));
            format!("explore {start} {goal}; print {reads}")
        });
        let function = "def counted() { n += 1; return n % 7 == 0 }";
        comparer.compare(&format!(
            "{}{function}\n{searches}\n{REPORT}",
            world(random)
        ));
    });
    comparer.assert_few_discarded();
    comparer.assert_most_succeeded();
    assert!(comparer.breadth_first_searches.get() > 300, "{comparer:?}");
}

#[test]
fn the_index_of_labels_finds_what_a_scan_does() {
    const WORLDS: &[&str] = &[
        r#"map ["ab" + "." * 68, "." * 69 + "b"]"#,
        r#"map ["ab" + "." * 68, "." * 69 + "b"]; edge open"#,
        "size 70, 3",
    ];
    const CHECK: &str = r#"def check(label) {
        let all = [cell(r, c) for r in -1..3 for c in -1..70 if cell(r, c).label == label]
        assert if len(all) == 0 { not find(label).open } else { find(label) == first(all) }
        assert find_all(label) == all
    }"#;
    for_all(100, |random| {
        let place = |random: &mut Random| {
            format!(
                "cell({}, {})",
                random.between(-1, 2),
                random.between(-1, 69)
            )
        };
        let label = |random: &mut Random| random.pick(&["\"a\"", "\"b\"", "\".\"", "\"7\""]);
        let steps = random.several(60, "\n", |random| {
            let (a, b, label) = (place(random), place(random), label(random));
            match random.below(8) {
                0 | 1 => format!("if {a}.open {{ {a}.label = {label} }}"),
                2 => format!(
                    "if {a}.open and {b}.open {{ repeat 401 {{ swap({a}, {b}); n += 1 }} }}"
                ),
                3 => format!("if find({label}).open {{ find({label}).label = \"\" }}"),
                4 => "world w".into(),
                _ => format!("for i in 0..3 {{ check({label}) }}"),
            }
        });
        let script = format!(
            "world w {{ {} }}; let n = 0\n{CHECK}\n{steps}\nprint 1",
            random.pick(WORLDS)
        );
        let printed = Run::new(Options::default(), "").transcript(&script);
        assert_eq!(printed.trim(), "1", "{script}");
    });
}

#[test]
fn any_script_matches_the_unoptimised_mode() {
    let comparer = Comparer::default();
    for_all(750, |random| {
        comparer.compare(&format!("{}\n{REPORT}", scripts::script(random)))
    });
    comparer.assert_few_discarded();
    comparer.assert_some_succeeded();
}

#[test]
fn the_route_table_matches_the_evaluator() {
    let answered = Cell::new(0);
    for_all(600, |random| {
        let extras = [
            "",
            "numbers digits",
            "key \"k\" { right; 3 }; on bump { note \"x\" }",
            "key \"F\" { stop }",
            "key \"0\" { right }",
            "key \" \" { left }",
            "key \"2\" { back }; numbers digits",
            "on fall { walk {} }",
            "key \"LL\" { back }",
            "on fall { note here.label }",
            "on enter { note facing }",
            "key \"k\" { a += 1; right a }",
            "keys none; key \"1\" { F }",
            "key \"k\" { forward 30; note 1 / facing }",
            "key \"k\" { here.mark = 1 }; on enter { note here.mark }",
        ];
        let world = format!(
            "let a = 0; world w {{ {}; {} }}",
            worlds::settings(random),
            random.pick(&extras)
        );
        let [mut fast, mut unoptimised] = [true, false].map(|optimise| {
            let mut run = Run::new(
                Options {
                    optimise,
                    max_work: Some(5000),
                    ..Options::default()
                },
                "",
            );
            let file = run.add(&world);
            let program = run.session.compile(file, UnitKind::Script).unwrap();
            run.session
                .load_world_file(&program)
                .and_then(|()| run.session.evaluator.prepare_for_routes())
                .unwrap();
            run.session.evaluator
        });
        let Some(mut table) = RouteTable::new(&fast) else {
            return;
        };
        for _ in 0..20 {
            let line = random.several(10, "", |random| {
                random
                    .pick(&[
                        "1", "L", "R", "2", "F", "B", "k", "r", " ", ",", "0", "9", "X", "１",
                    ])
                    .into()
            });
            let expected = unoptimised
                .answer_route(&line, "", 1)
                .map_err(|problem| problem.code);
            if expected == Err("max-steps") {
                continue;
            }
            match table.answer(&mut fast, line.as_bytes()) {
                Some(answer) => {
                    assert_eq!(
                        Ok(String::from_utf8_lossy(answer).into_owned()),
                        expected,
                        "{world}\n{line}"
                    );
                    answered.set(answered.get() + 1);
                }
                None => assert_eq!(
                    fast.answer_route(&line, "", 1)
                        .map_err(|problem| problem.code),
                    expected,
                    "{world}\n{line}"
                ),
            }
        }
    });
    assert!(
        answered.get() > 500,
        "the table answered only {} routes",
        answered.get()
    );
}

#[test]
fn the_byte_table_matches_the_route_parser() {
    const PIECES: &[&str] = &[
        "L",
        "l",
        "R",
        "F",
        "b",
        "a",
        "A",
        "n",
        "ne",
        "1",
        "0",
        "12",
        "９",
        "ｌ",
        " ",
        ",",
        "，",
        "é",
        "99999999999",
    ];
    for_all(3000, |random| {
        let keys: Vec<String> = (0..random.below(4))
            .map(|_| random.several(2, "", |random| random.pick(PIECES).into()))
            .collect();
        let numbers = random.pick(&[Some(Numbers::Decimal), Some(Numbers::Digits), None]);
        let described = keys
            .iter()
            .map(|text| Key {
                text: text.clone(),
                counted: random.one_in(5),
                is_arrow: false,
            })
            .collect();
        let command_set = CommandSet::new(
            described,
            StandardCommands {
                letters: random.one_in(4).then(String::new),
                numbers,
            },
        );
        let route = random.several(12, "", |random| random.pick(PIECES).into());
        let read = |command_set: CommandSet| command_set.commands(&route).collect::<Vec<_>>();
        assert_eq!(
            read(command_set.clone()),
            read(command_set.without_byte_table()),
            "{keys:?} {route}"
        );
    });
}
