//! Scripts whose work should be linear in their input `n`.

/// Each entry is a description, the smaller value of `n`, and the script.
pub const GROWING: &[(&str, usize, &str)] = &[
    (
        "items assigned in a list",
        1_000_000,
        "let xs = [0] * n; for i in 0..n { xs[i] = i }; print last(xs)",
    ),
    (
        "keys of two numbers in a table",
        100_000,
        "let t = table(0); for i in 0..n { t[[i, i % 7]] += 1 }; print len(t)",
    ),
    (
        "walkers",
        10_000,
        "world plane; let ws = [walker(point(i, 0)) for i in 0..n]; for w in ws { with w { 2R1 } }; print len(ws)",
    ),
    (
        "lines read by `lines(t)[i]`",
        100_000,
        "let t = \"ab\\n\" * n; print sum(len(lines(t)[i]) for i in 0..n)",
    ),
    (
        "letters added by `t = \"{t}a\"`",
        1_000_000,
        "let t = \"\"; repeat n { t = \"{t}a\" }; print len(t)",
    ),
    (
        "rows read on a marked plane",
        10_000,
        "world plane; for i in 0..n { cell(i, 0).mark = 1 }; print sum(len(row(i)) for i in 0..n)",
    ),
    (
        "keys, each pressed once",
        2_000,
        "world w { for i in 0..n { key \"k{i};\" { right } } }; for i in 0..n { follow \"k{i};\" }",
    ),
    (
        "steps on {5,4}, each to a new cell",
        100_000,
        "world w { regular 5, 4 }; repeat n / 2 { forward; right 2; forward; left 2 }; print steps",
    ),
    (
        "items changed by `a = put(a, i)`",
        300_000,
        "def put(xs, i) { xs[i] = i; return xs }; let a = [0] * n; for i in 0..n { a = put(a, i) }; print last(a)",
    ),
    (
        "items added by `t[0] = t[0] + [i]`",
        300_000,
        "let t = table([]); for i in 0..n { t[0] = t[0] + [i] }; print len(t[0])",
    ),
    (
        "letters added by `s += s[i]`",
        300_000,
        "let s = \"ab\"; for i in 0..n { s += s[i] }; print len(s)",
    ),
    (
        "items added after a slice is taken",
        300_000,
        "let a = [0, 0, 0]; repeat n { let w = a[len(a) - 3..]; a += [sum(w)] }; print len(a)",
    ),
    (
        "items added after `stop` has left a `for`",
        300_000,
        "let a = [0]; for i in 0..n { walk { for x in a { if x == 0 { stop } } }; a += [i] }; print len(a)",
    ),
    (
        "keys removed by `t -= [last(t)]`",
        100_000,
        "let t = table(); for i in 0..n { t[i] = 1 }; while len(t) > 0 { t -= [last(t)] }; print t",
    ),
    (
        "keys removed from the front",
        100_000,
        "let t = table(); for i in 0..n { t[i] = 1 }; while len(t) > 0 { for k in t { t -= [k]; break } }; print t",
    ),
    (
        "worlds, each with `map cases[i]`",
        2_000,
        "let cases = [\"S.{i}\" for i in 0..n]; for i in 0..n { world w { map cases[i] } }; print width",
    ),
    (
        "floods and block searches in turn, and the map",
        1_000,
        "world w { size n, 1000; start cell(999, n - 1) }; repeat n { explore until cost == 2; explore until cost == 2 { move { back }; move { left } } }; print cost",
    ),
    (
        "cells looked for by `c in reached`",
        100_000,
        "world w { size n / 100, 100 }; explore; print count(c in reached for c in cells)",
    ),
];
