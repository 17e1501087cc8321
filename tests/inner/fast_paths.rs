//! Differential tests: specialised opcodes and fast blocks give the same results as the unoptimised
//! mode.

use super::support::comparer::{Comparer, REPORT, transcript, world};
use super::support::random::for_all;
use super::support::run::Run;
use crate::eval::Options;
use crate::world::RowCol;

#[test]
fn ant_loops_match_the_unoptimised_mode() {
    let comparer = Comparer::default();
    for_all(1000, |random| {
        let mut parts: Vec<String> = (0..random.between(1, 3))
            .map(|_| {
                let choices = [
                    "if here.mark == 0 { right } else { left }",
                    "if here.mark != b { right } else { left }",
                    "if 1 == here.mark { left } else { right }",
                    "if here.mark != 2 { left } else { left }",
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
                random.pick(&choices).to_owned()
            })
            .collect();
        let colours = random.between(2, 7);
        let paint = [
            format!("here.mark = (here.mark + 1) % {colours}"),
            "here.mark = 1 - here.mark".into(),
            "here.mark += 1".into(),
        ];
        for part in [
            &*paint[random.pick(&[0, 0, 0, 1, 2])],
            random.pick(&["forward", "forward", "forward", "F", "back"]),
        ] {
            parts.insert(random.below(parts.len() + 1), part.to_owned());
        }
        if !random.one_in(8) {
            parts.insert(0, "let c = here".into());
        }
        let iterations = random.between(20, 1500);
        let head = match random.below(7) {
            0 => format!("for i in 0..{iterations} {{"),
            1 => format!("while steps < {iterations} {{"),
            2 => format!(
                "while n {} {iterations} {{ n += 1;",
                random.pick(&["<", "<=", "!="])
            ),
            3 => format!("while a > -{iterations} - b {{ a -= 1 + here.mark;"),
            _ => format!("repeat {iterations} {{"),
        };
        let reads = random.pick(&["", "", "; print distinct, looped, here.first, behind.first"]);
        let function = "def g() { if here.mark == 1 { left; a += 2 } }";
        let mut main_loop = format!("{head} {} }}", parts.join("; "));
        if random.one_in(4) {
            parts.retain(|part| !["forward", "F"].contains(&&**part) && !part.contains("break"));
            let (rule, event) = (
                parts.join("; "),
                random.pick(&["enter", "enter", "enter", "revisit"]),
            );
            let moves = [
                format!("forward {iterations}"),
                format!("{head} forward }}"),
            ];
            main_loop = format!(
                "let on = false; world v {{ like w; on {event} {{ if on {{ {rule} }} }} }}
                 on = true; home = here; c = here; {}",
                moves[random.below(2)]
            );
        }
        comparer.compare(&format!(
            "{}{function}\nlet home = here; let c = here\n{main_loop}\n{REPORT}{reads}",
            world(random)
        ));
    });
    comparer.assert_few_discarded();
    assert!(comparer.steps_under_rule.get() > 20, "{comparer:?}");
}

/// Declares the variables and functions that `STATEMENTS` use.
const PREAMBLE: &str = r#"
    let c = here; let ws = [walker(), walker()]; let key = [0, 0]; let pairs = table(0)
    let rows = [[1, 2, 3], [4, 5, 6, 7, 8]]; let spot = [0, 0]; let lines = ["abc", "éaa"]
    def gcd(x, y) { return if y == 0 { x } else { gcd(y, x % y) } }
    def swapped(x, y, d) { if d <= 0 { return x * 3 - y }; return swapped(y, x, d - 1) + x }
    def longer(text, d) { if d <= 0 { return text }; return longer(text + "x", d - 1) + text[0] }
    def even(d) { return d == 0 or odd(d - 1) }
    def odd(d) { return d != 0 and even(d - 1) }
    def many(p, q, r, s, u, v, w) { return if p > 5 { q - w } else { many(w + 2, p, q, r, s, u, v + 1) } }
    def fill(from, d) {
        from.mark += 1
        for to in around(from) { if d > 0 { fill(to, d - 1); to.mark += d } }
    }
    def stroll(d) { forward; if d > 0 { stroll(d - 1); right } }
    def risky(d) { return if d == 0 { 12 / (30 - i) } else { risky(d - 1) + 1 } }
    def either(d) { if d > 0 { return either(d - 1) }; return if i % 2 == 0 { 1 } else { "one" } }
"#;

/// Statements for the body of a loop over `i`. Nearly all have a fast path that usually applies.
const STATEMENTS: &[&str] = &[
    "forward",
    "left",
    "right i",
    "back",
    "forward i % 4",
    "face i % 2",
    "jump c",
    "c = here",
    "if ahead.open { c = ahead }",
    "a += gcd(i, 12)",
    "a += swapped(i, b, i % 4)",
    "t = longer(\"{i}\", i % 3)",
    "if even(i) { b += 1 }",
    "a += many(i % 3, 1, 2, 3, 4, 5, 0)",
    "fill(here, i % 3)",
    "stroll(i % 3)",
    "a += risky(2)",
    "tb[either(2)] += 1",
    "with ws[i % 2] { forward; right }",
    "with ws[0] { stroll(1); with ws[1] { back }; c = here }",
    "for w in ws { w.mark += w.facing + w.steps; if w.ended or w.fell { b += 1 } }",
    "if ws[0].here == ws[1].here { n += 1 }",
    "tb[i % 7] += 1",
    "tb[here] = i",
    "pairs[[here, facing]] += 1",
    "pairs[[i % 3, t]] += 1",
    "if [i % 3, b] in pairs { n += 1 } else { pairs[[i % 3, b]] = i }",
    "key = [i % 2, i % 3]; pairs[key] += 1; key[0] = 9",
    "a += pairs[[i % 3, 1]] + tb[i % 5]",
    "xs[i % 3] += i",
    "let ys = xs; ys[0] = i; a += xs[0] - ys[0]",
    "xs += [i]",
    "[a, b] = [b % 100, a % 100 + i]",
    "for d in around(here) { d.mark += 1 }",
    "for d in touching(c) { if d.mark > 2 { break }; d.mark += 1; c = d }",
    "a += count(d.mark > 0 for d in touching(here))",
    "for d in around(here) { for e in touching(d) { a += e.mark } }",
    "if i == 5 and ahead.open and ahead != here { ahead.wall = true }",
    "here.mark = i * i * i * i * i * i * i * (1 - i % 3)",
    "here.label = \"{i}\"",
    "if here.label == \"a\" or here.label in \"b.\" { n += 1 }",
    "a += len(t) + max(i, b) - abs(b - i) + sign(a)",
    "for [x, y] in [[i, 2], [3, b]] { a += x - y }",
    "for [d, x] in [[here, i], [c, 3_000_000_000]] { d.mark = x; let [y, e] = [[x, d]][0]; e.mark -= y }",
    "for [x, y] in [[i, 2], [i * 1_000_000_000, b], [1, 2, 3][..2 + i / 30]] { a += x - y }",
    "let row = rows[0]; rows[0][i % 3] = i; a += row[i % 3] - rows[i % 2][(i + 1) % 4 - i / 30]",
    "rows[i % 2][i % 3] += i; a += rows[1][b % 3]; rows[0][1] = a % 9",
    "spot[i % 2] += 2_000_000_000 * (i % 3 - 1); a += spot[0] % 7",
    "if lines[i % 2][i % 3] == \"é\" or lines[0][i % 3] == lines[1][1] { n += 1 }",
    "for x in lines[i % 2] { if x == \"a\" { n += 1 }; pairs[x] += 1 }",
    "if here.label != ahead.label or t in tb or here in tb { n += 1 }",
    "if ahead.open { swap(here, ahead) }",
    "for d in ray(here, 0) { d.mark += 1; if d.mark % 3 == 1 { break } }",
    "a += first([x for x in xs if x > i % 3], b); t = sort(lower(t[..=0]) + \"B\")",
];

/// Statements that are valid only on a square grid.
const SQUARE_GRID_STATEMENTS: &[&str] = &[
    "reflect(\"/\")",
    "reflect(\"\\\\\")",
    "face \"^>v<\"[i % 4]",
    "a += next(here, \"NE\").mark + cell(i % 4, i % 3).mark",
    "n += first([d.mark for d in ray(c, compass[i % 8])], 0)",
    "jump point(here.x + width % 2, here.y)",
    "a += here.row - here.col + here.x * here.y",
];

#[test]
fn calls_walkers_and_tables_match_the_unoptimised_mode() {
    let comparer = Comparer::default();
    for_all(1000, |random| {
        let body = random.several(5, "\n", |random| {
            let statements = if random.one_in(15) {
                SQUARE_GRID_STATEMENTS
            } else {
                STATEMENTS
            };
            random.pick(statements).into()
        });
        let iterations = random.between(3, 36);
        let main_loop = match random.below(6) {
            0 => format!("def round() {{ {body}\n if i < {iterations} {{ i += 1; round() }} }}; round()"),
            1 => format!(
                "let busy = true
                 world v {{ like w; on enter {{ if not busy {{ busy = true; i += 1; {body}; busy = false }} }} }}
                 c = here; ws = [walker(), walker()]; busy = false; forward {iterations}"
            ),
            _ => format!("while i < {iterations} {{ i += 1; {body} }}"),
        };
        comparer.compare(&format!(
            "{}let i = 0{PREAMBLE}{main_loop}\n{REPORT}\nprint c, ws, ws[0].mark, tb, pairs, key, rows, spot",
            world(random)
        ));
    });
    comparer.assert_few_discarded();
    comparer.assert_most_succeeded();
}

#[test]
fn a_ragged_map_is_a_grid_unless_it_is_sparse() {
    let is_grid = |map: &str| {
        let mut run = Run::new(Options::default(), "");
        let script =
            format!("world w {{ map {map:?} }}; cell(1, 1).mark += 1; print cell(1, 1).mark");
        assert_eq!(run.transcript(&script), "1\n");
        let scene = run.session.evaluator.scene();
        scene
            .map
            .geometry
            .grid()
            .at(RowCol { row: 1, col: 1 })
            .is_some()
    };
    assert!(is_grid(" a\nbcd"));
    assert!(!is_grid("       a\nbc"));
}

#[test]
fn scripts_that_exceed_the_fast_path_limits_match_the_unoptimised_mode() {
    let roads: String = (0..40)
        .map(|index| format!("node \"n{index}\" to \"hub\"; "))
        .collect();
    let spokes: String = (0..40).map(|index| format!("n{index} ")).collect();
    let labels: String = ('一'..).take(600).collect();
    let variables: String = (0..70_000)
        .map(|index| format!("let v{index} = n + {index}\n"))
        .collect();
    let scripts = [
        format!(
            "world w {{ node \"hub\" to \"{spokes}\"; {roads} }}
             repeat 3 {{ for c in around(here) {{ for d in around(c) {{ d.mark += 1 }} }} }}; print here.mark"
        ),
        format!(
            "world w {{ map \"{labels}\"; walls \"{}\" }}; let n = 0
             while ahead.open {{ forward; if here.label == \"{}\" {{ n = steps }} }}; print steps, n",
            labels.chars().nth(500).unwrap(), labels.chars().nth(300).unwrap()
        ),
        format!(
            "let n = len(input)\n{variables}def f(d) {{ return if d == 0 {{ v69999 }} else {{ f(d - 1) + v0 }} }}; print f(3)"
        ),
    ];
    for (script, expected) in scripts.iter().zip(["120\n", "499 300\n", "70015\n"]) {
        for optimise in [true, false] {
            assert_eq!(transcript(script, optimise, u64::MAX).0, expected);
        }
    }
}
