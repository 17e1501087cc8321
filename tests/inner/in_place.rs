//! Checks that lists, tables and strings keep value semantics when they are updated in place.

use super::support::comparer::{Comparer, transcript};
use super::support::random::{Random, for_all};

const FUNCTIONS: &str = r#"
    let a = [1, 2, 3]; let b = [4]; let c = [5]; let g = [[1], [2]]; let t = table([]); let s = "ab"
    let names = ["a", "b"]
    let k = 0
    def put(xs, i) { xs[i % len(xs)] = i; return xs }
    def push(xs, i) { return xs + [i] }
    def deep(xs, d) { if d <= 0 { return xs + [d] }; let ys = deep(xs, d - 1); return ys + [len(xs)] }
    def tail(xs, d) { if d <= 0 { return xs }; xs += [d]; return tail(xs, d - 1) }
    def peek(xs) { xs += [len(a) + len(g[0])]; return xs }
    def far(xs, d) { return if d <= 0 { peek(xs) } else { far(xs, d - 1) } }
    def risky(xs, d) { xs += [d]; if d > 0 { return risky(xs, d - 1) }; if k % 2 == 0 { stop }; return xs }
    def stroll(xs) { xs += [0]; forward; return xs }
    def report(xs) { return xs + [answer] }
    def with_whole(xs, all) { return xs + [len(all), sum(all[0])] }
    def before(all, xs, d) { return if d > 0 { before(all, xs, d - 1) } else { xs + all[0] } }
    def of_whole(all) { return g[0] + all[0] + [len(all[1])] }
    def onto_first(all) { return g[0] + all }
    def loud(xs) { print "called"; return xs + [k] }
    def grow() { a = push(a, k); b = a }
    def own(i) { let xs = [i]; walk { xs = risky(xs, i % 2) }; for x in xs { xs = put(xs, x) }; return xs }
"#;

/// Statement templates. `X`, `Y` and `Z` are replaced by list variables, and `{}` by a block.
const STATEMENTS: &[&str] = &[
    "k += 1",
    "X = Y",
    "X = [k]",
    "X += [k]",
    "X = Y + [k]",
    "X = Y + [len(Z)] + [k]",
    "X[0] = k",
    "X = put(Y, k)",
    "X = push(Y, len(Z))",
    "X = deep(Y, 2)",
    "X = tail(Y, 2)",
    "X = peek(Y)",
    "X = far(Y, 1)",
    "walk { X = risky(Y, 1) }",
    "walk { X = stroll(stroll(Y)) }",
    "X = report(Y)",
    "X = own(k)",
    "X = if k % 2 == 0 { Y + [1] } else { push(Z, 2) }",
    "X = Y[len(Y) - 1..] + [k]",
    "[X, Y] = [Y, push(X, k)]",
    "grow()",
    "print X",
    "k += len(X)",
    "s += s[k % 2]",
    "s = \"{s}{len(X)}\"",
    "t[1] = t[1] + [k]",
    "t[k % 2] = push(t[0], len(t))",
    // These use a container together with one of its items, in operators, calls and interpolated
    // strings.
    "g[0] = g[0] + g; print g[0]; g[0] = [k]",
    "g[k % 2] = g[k % 2] + [g]; print g; g[k % 2] = [k]",
    "g[0] = g[0] + [k] + g; print g; g[0] = [k]",
    "g[1] = onto_first(g); print g; g[1] = [k]",
    "t[1] = t[1] + [t]; print t; t[1] = [k]",
    "X = with_whole(Y, g)",
    "X = before(g, Y, 1)",
    "X = of_whole(g)",
    "t[k % 2] = with_whole(t[k % 2], t)",
    "if true { let own = g; own[0] = with_whole(own[0], own); X = own[0] }",
    "names[0] = \"{names[0]}{names}\"; print names; names[0] = s",
    // The assignment fails, but only after the call.
    "if k == 2 { g[k] = loud(g[0]) }",
    "walk { forward 2; X += [k]; forward }",
    "world w",
    "if k % 3 == 0 { {} } else { {} }",
    "repeat 2 { {} }",
    "for x in X[..1] { k += x; {} }",
    "walk { {}; if k % 2 == 0 { stop }; {} }",
    "repeat 2 { {}; if k % 2 == 0 { break } }",
    "repeat 2 { if k % 2 == 0 { continue }; {} }",
    "if true { let b = X; {}; Y = b }",
    "with walker() { {} }",
    "explore carrying c until cost == 1 { X += [k]; move { c = push(c, 0); forward }; Y += [k] }",
];

fn block(random: &mut Random, depth: usize) -> String {
    random.several(3, "; ", |random| {
        let has_block = |statement: &&&str| statement.contains("{}");
        let choices: Vec<&str> = STATEMENTS
            .iter()
            .filter(|statement| depth > 0 || !has_block(statement))
            .copied()
            .collect();
        let mut statement = random.pick(&choices).to_owned();
        for name in ["X", "Y", "Z"] {
            statement =
                statement.replace(name, random.pick(&["a", "a", "b", "c", "g[0]", "g[k % 2]"]));
        }
        let mut pieces = statement.split("{}");
        let first = pieces.next().unwrap().to_owned();
        pieces.fold(first, |filled, piece| {
            filled + &block(random, depth - 1) + piece
        })
    })
}

#[test]
fn dropping_dead_values_does_not_change_results() {
    let comparer = Comparer::default();
    for_all(750, |random| {
        let rule = random.pick(&[
            "",
            "",
            "on enter { k += len(b) }",
            "on fall { c += [len(a)] }",
            "answer len(a) + len(g[1])",
            "size len(b) % 3 + 2, 1",
        ]);
        let body = block(random, 2);
        let iterations = match random.below(3) {
            0 => format!("def round(d) {{ {body}; if d > 0 {{ round(d - 1) }} }}; round(2)"),
            _ => format!("repeat 3 {{ {body} }}"),
        };
        let read = random.several(3, ", ", |random| {
            random.pick(&["k", "a", "b", "c", "g", "t", "s"]).into()
        });
        comparer.compare(&format!("{FUNCTIONS}world v {{ size 3, 1; answer 0 }}; world w {{ like v; {rule} }}\n{iterations}\nprint {read}"));
    });
    comparer.assert_few_discarded();
    comparer.assert_most_succeeded();
}

/// The table is large enough to cache its list of keys.
#[test]
fn a_table_lists_its_keys_in_insertion_order() {
    for_all(300, |random| {
        let mut keys: Vec<i64> = (0..random.between(30, 40)).collect();
        let mut script = format!(
            "let t = table(); for k in 0..{} {{ t[k] = 0 }}; let kept = t[0..]\n",
            keys.len()
        );
        let (mut kept, mut expected) = (keys.clone(), String::new());
        for _ in 0..25 {
            let key = random.between(0, 60);
            script += &match random.below(7) {
                0 => {
                    keys.pop();
                    "t -= [last(t)]".into()
                }
                1 => {
                    keys.remove(0);
                    "for k in t { t -= [k]; break }".into()
                }
                2 => {
                    keys.retain(|&other| other != key);
                    format!("t -= [{key}]")
                }
                3 | 4 => {
                    keys.extend((!keys.contains(&key)).then_some(key));
                    format!("t[{key}] = 1")
                }
                5 => {
                    kept = keys.clone();
                    "kept = t[0..]".into()
                }
                _ => {
                    expected += &format!("{keys:?} {kept:?}\n");
                    "print [k for k in t], kept".into()
                }
            };
            script.push('\n');
        }
        expected += &format!("{keys:?} {kept:?}\n");
        assert_eq!(
            transcript(&(script + "print t[0..], kept"), true, u64::MAX).0,
            expected
        );
    });
}

#[test]
fn the_index_of_cells_finds_what_a_scan_finds() {
    let hub = format!(
        "node \"hub\" to \"{}\"; node \"a\" to \"{hubs}\"; node \"b\" to \"{hubs}\"",
        "a b ".repeat(20),
        hubs = "hub ".repeat(20)
    );
    for_all(100, |random| {
        let (world, list) = random.pick(&[
            ("size 9, 7", "reached"),
            ("size 70, 70", "cells[4800..]"),
            ("size 60, 1", "visited"),
            (&*hub, "around(cells[0])"),
        ]);
        let (from, dropped) = (random.below(4), random.below(4));
        let script = format!(
            "world w {{ {world} }}; explore; let all = {list}
             let part = all[{from}..len(all) - {dropped}]; let copy = [c for c in part]
             let wanted = [c for c in reverse(all)] + [cells[0], cell(-1, 0), 7]
             print len(part) >= 32, [index(part, c) for c in wanted] == [index(copy, c) for c in wanted]"
        );
        assert_eq!(
            transcript(&script, true, u64::MAX).0,
            "true true\n",
            "{script}"
        );
    });
}
