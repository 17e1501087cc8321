//! Each fast path gives the same output and the same errors as the plain one.

use super::dice::{Dice, for_all};
use super::scripts::{self, VARIABLES, route};
use super::{Run, worlds};
use crate::check::Purpose;
use crate::eval::{LineTable, Options, ShortCuts};
use crate::route::{Dialect, Key, Numbers, Standard};
use std::cell::Cell;

const MOST_WORK: u64 = 300_000;
/// Prints all that a loop can have changed. `cells` would hide a skip, which its marks do not.
const REPORT: &str = "print here, facing, beside(1), steps, fell, a, b, n, t, xs
    let sum = 0; for c in cells { sum = (sum * 31 + c.mark % 1000) % 1000003 }; print sum";

/// What came of many comparisons.
#[derive(Debug, Default)]
struct Tally {
    compared: Cell<u32>,
    /// The plain path gave up on these.
    dropped: Cell<u32>,
    skipped: Cell<u32>,
    kept_worlds: Cell<u32>,
    splits: Cell<u32>,
    reflexes: Cell<u32>,
    floods: Cell<u32>,
    quick_rules: Cell<u32>,
}

fn transcript(script: &str, short_cuts: bool, max_work: u64) -> (String, ShortCuts) {
    let mut run = Run::new(
        Options {
            short_cuts,
            max_work: Some(max_work),
            ..Options::default()
        },
        "5 RL",
    );
    (run.transcript(script), run.session.evaluator.short_cuts())
}

impl Tally {
    fn compare(&self, script: &str) {
        let count =
            |counter: &Cell<u32>, holds: bool| counter.set(counter.get() + u32::from(holds));
        let (plain, none) = transcript(script, false, MOST_WORK);
        assert_eq!(
            none.skipped
                + none.kept_worlds
                + none.splits
                + none.reflex_rounds
                + none.floods
                + none.quick_rules,
            0,
            "{script}"
        );
        if plain.contains("[max-") {
            return count(&self.dropped, true);
        }
        let (fast, fired) = transcript(script, true, 2 * MOST_WORK);
        assert_eq!(fast, plain, "{script}");
        count(&self.compared, true);
        count(&self.skipped, fired.skipped > 0);
        count(&self.kept_worlds, fired.kept_worlds > 0);
        count(&self.splits, fired.splits > 0);
        count(&self.quick_rules, fired.quick_rules > 0);
        count(&self.reflexes, fired.reflex_rounds > 0);
        count(&self.floods, fired.floods > 0);
    }

    #[track_caller]
    fn has_dropped_few(&self) {
        assert!(4 * self.dropped.get() < self.compared.get(), "{self:?}");
    }
}

fn world(dice: &mut Dice) -> String {
    let rules = [
        "",
        "",
        "",
        "on bump { right }",
        "on bump { stop }",
        "on fall { a = 7 }",
        "on bump { back 2; left }",
        "on enter { b += 1 }",
        "on fall { a += 1; walk {} }",
        "on fall { walk {} }",
        "on bump { walk facing 0 {} }",
    ];
    let walls = dice.pick(&[
        "",
        "",
        "ahead.wall = false",
        "forward 9; here.wall = not fell; walk {}",
        "forward 2; here.mark = -1",
    ]);
    let walls = if walls.starts_with("ahead") {
        "if ahead.open and ahead != here { ahead.wall = true }"
    } else {
        walls
    };
    format!(
        "{VARIABLES}world w {{ {}; key \"K\" {{ right; 2 }}; {} }}\n{walls}\n",
        worlds::settings(dice),
        dice.pick(&rules)
    )
}

#[test]
fn skipping_ahead_changes_nothing() {
    let tally = Tally::default();
    for_all(1200, |dice| {
        let body = dice.several(4, "; ", |dice| match dice.below(12) {
            0..3 => route(dice),
            3 => format!("forward {}", dice.between(-200, 200)),
            4 => format!("repeat {} {{ {} }}", dice.below(25), route(dice)),
            5 => dice
                .pick(&[
                    "if not ahead.open { right }",
                    "if here.mark != 0 { left }",
                    "face 0",
                    "face facing / 2",
                    "K",
                    "note 1",
                ])
                .into(),
            _ => dice
                .pick(&["forward", "left", "right", "back", "right 2"])
                .into(),
        });
        let reads = dice.pick(&["", "", "", "", "; print distinct", "; print len(trail)"]);
        let (head, rounds) = (
            dice.pick(&["repeat ", "repeat ", "for i in 0.."]),
            dice.between(900, 3000),
        );
        let script = format!(
            "{}{head}{rounds} {{ {body} }}\n{REPORT}{reads}",
            world(dice)
        );
        tally.compare(&script);
    });
    tally.has_dropped_few();
    assert!(tally.skipped.get() > 100, "{tally:?}");
}

#[test]
fn caches_change_nothing() {
    let tally = Tally::default();
    for_all(400, |dice| {
        let body = dice.several(6, "; ", |dice| match dice.below(3) {
            0 => scripts::block(dice, 1),
            _ => dice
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
        tally.compare(&format!(
            "{}{others}\nfor i in 0..5 {{ {body} }}\n{REPORT}",
            world(dice)
        ));
    });
    tally.has_dropped_few();
    assert!(
        tally.kept_worlds.get() > 20 && tally.splits.get() > 20,
        "{tally:?}"
    );
}

#[test]
fn quick_instructions_change_nothing() {
    let tally = Tally::default();
    for_all(2500, |dice| {
        let mut parts: Vec<String> = (0..dice.between(1, 3))
            .map(|_| {
                let choices = [
                    "if here.mark == 0 { right } else { left }",
                    "right xs[here.mark % 3]",
                    "left here.mark + b",
                    "b = 1 - b",
                    "b = (b + here.mark) % 3",
                    "a += here.mark",
                    "a -= 3",
                    "if here.mark == 2 { a += 1; right }",
                    "g()",
                    "n += 1",
                    "let m = here.mark; right m",
                    "if here.mark == 3 { forward }",
                    "if here.mark == 4 { break }",
                    "if here.mark == 5 { stop }",
                    "a += 3_000_000_000_000_000 * b",
                    "t = \"{here.mark}\"",
                    "xs += [1]",
                    "right 6 / (4 - here.mark)",
                    "if t == \"1\" { left }",
                    "right int(input[0])",
                    "a += b; b += 1",
                    "R",
                    "face (facing + here.mark) % 3",
                    "if facing == 1 { right; a += 1 }",
                    "if heading == north { left } else { b = facing }",
                    "let c = here; right c.mark",
                    "c.mark = (c.mark + 2) % 5",
                    "a += c.mark",
                    "if c == home { right }",
                    "c = home; a += c.mark",
                    "home.mark = 1",
                ];
                dice.pick(&choices).to_owned()
            })
            .collect();
        let colours = dice.between(2, 7);
        let paint = [
            format!("here.mark = (here.mark + 1) % {colours}"),
            "here.mark = 1 - here.mark".into(),
            "here.mark += 1".into(),
        ];
        for part in [
            &*paint[dice.pick(&[0, 0, 0, 1, 2])],
            dice.pick(&["forward", "forward", "forward", "F", "back"]),
        ] {
            parts.insert(dice.below(parts.len() + 1), part.to_owned());
        }
        if !dice.one_in(8) {
            parts.insert(0, "let c = here".into());
        }
        let rounds = dice.between(20, 1500);
        let head = match dice.below(7) {
            0 => format!("for i in 0..{rounds} {{"),
            1 => format!("while steps < {rounds} {{"),
            2 => format!(
                "while n {} {rounds} {{ n += 1;",
                dice.pick(&["<", "<=", "!="])
            ),
            3 => format!("while a > -{rounds} - b {{ a -= 1 + here.mark;"),
            _ => format!("repeat {rounds} {{"),
        };
        let reads = dice.pick(&["", "", "; print distinct, looped, here.first, behind.first"]);
        let function = "def g() { if here.mark == 1 { left; a += 2 } }";
        let mut walking = format!("{head} {} }}", parts.join("; "));
        if dice.one_in(4) {
            parts.retain(|part| !["forward", "F"].contains(&&**part) && !part.contains("break"));
            let (rule, event) = (
                parts.join("; "),
                dice.pick(&["enter", "enter", "enter", "revisit"]),
            );
            let moves = [format!("forward {rounds}"), format!("{head} forward }}")];
            walking = format!(
                "let on = false; world v {{ like w; on {event} {{ if on {{ {rule} }} }} }}
                 on = true; home = here; c = here; {}",
                moves[dice.below(2)]
            );
        }
        tally.compare(&format!(
            "{}{function}\nlet home = here; let c = here\n{walking}\n{REPORT}{reads}",
            world(dice)
        ));
    });
    tally.has_dropped_few();
    assert!(tally.quick_rules.get() > 20, "{tally:?}");
}

#[test]
fn reflexes_change_nothing() {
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
    let tally = Tally::default();
    for_all(1000, |dice| {
        let body = dice.several(3, "; ", |dice| dice.pick(PARTS).into());
        let (rounds, colours) = (dice.between(20, 3000), dice.pick(&[2, 3, 5, 7, 300]));
        let walking = format!(
            "repeat {rounds} {{ {body}; here.mark = (here.mark + 1) % {colours}; forward }}"
        );
        let function = "def g(m) { m += 1; if m % 2 == 0 { left } }";
        tally.compare(&format!(
            "{}{function}\nrepeat 2 {{ {walking}; b += 1 }}\n{REPORT}",
            world(dice)
        ));
    });
    tally.has_dropped_few();
    assert!(tally.reflexes.get() > 100, "{tally:?}");
}

#[test]
fn any_script_runs_alike() {
    let tally = Tally::default();
    for_all(1500, |dice| {
        tally.compare(&format!("{}\n{REPORT}", scripts::script(dice)))
    });
    tally.has_dropped_few();
}

#[test]
fn the_table_of_lines_answers_as_the_evaluator_does() {
    let answered = Cell::new(0);
    for_all(600, |dice| {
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
            worlds::settings(dice),
            dice.pick(&extras)
        );
        let [mut fast, mut plain] = [true, false].map(|short_cuts| {
            let mut run = Run::new(
                Options {
                    short_cuts,
                    max_work: Some(5000),
                    ..Options::default()
                },
                "",
            );
            let file = run.add(&world);
            let program = run.session.compile(file, Purpose::Script).unwrap();
            run.session
                .load_world_file(&program)
                .and_then(|()| run.session.evaluator.prepare_for_routes())
                .unwrap();
            run.session.evaluator
        });
        let Some(mut table) = LineTable::new(&fast) else {
            return;
        };
        for _ in 0..20 {
            let line = dice.several(10, "", |dice| {
                dice.pick(&[
                    "1", "L", "R", "2", "F", "B", "k", "r", " ", ",", "0", "9", "X", "１",
                ])
                .into()
            });
            let expected = plain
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
fn the_table_of_bytes_reads_as_the_parser_does() {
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
    for_all(3000, |dice| {
        let keys: Vec<String> = (0..dice.below(4))
            .map(|_| dice.several(2, "", |dice| dice.pick(PIECES).into()))
            .collect();
        let numbers = dice.pick(&[Some(Numbers::Decimal), Some(Numbers::Digits), None]);
        let described = keys
            .iter()
            .map(|text| Key {
                text: text.clone(),
                counted: dice.one_in(5),
                is_arrow: false,
            })
            .collect();
        let dialect = Dialect::new(
            described,
            Standard {
                letters: dice.one_in(4).then(String::new),
                numbers,
            },
        );
        let route = dice.several(12, "", |dice| dice.pick(PIECES).into());
        let read = |dialect: Dialect| dialect.commands(&route).collect::<Vec<_>>();
        assert_eq!(
            read(dialect.clone()),
            read(dialect.unassisted()),
            "{keys:?} {route}"
        );
    });
}
