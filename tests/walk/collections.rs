//! Lists and tables.

use crate::harness::{all_fail, all_give, script};

#[test]
fn lists_and_tables_are_values() {
    all_give(&[
        (
            "let t = table(0); t[[0, 1]] = 7; t[(1..3)] += 2; print t[(0..2)], t[((1)..3)], t[(0)..1]",
            "7 2 [[0, 1]]",
        ),
        (
            r#"let xs = [4, 5, 6]; print xs[(0..2)], "abc"[(1..3)]"#,
            "[4, 5] bc",
        ),
        (
            "let a = [1, [2]]; let b = a; b[1][0] *= 5; b[0] += 1; print a, b",
            "[1, [2]] [2, [10]]",
        ),
        (
            r#"let t = table(0); t["a"] += 1; let u = t; u[[1, 2]] = 7; print t, len(u), t["z"], "z" in t"#,
            r#"{"a": 1} 2 0 false"#,
        ),
        (
            "let t = table(); for k in [3, 1, 2] { t[k] = k }; t -= [1]; t[1] = 0; print [k for k in t], sum(t)",
            "[3, 2, 1] 6",
        ),
        (
            "print [[a, b] for a in 0..3 if a != 1 for b in 0..a], count(n % 2 == 0 for n in 0..5)",
            "[[2, 0], [2, 1]] 3",
        ),
        (
            r#"let [a, b] = "xy"; [a, b] = [b, a]; for [c, d] in [[1, 2]] { print a, b, c, d }"#,
            "y x 1 2",
        ),
        (
            r#"print "" in "a", "bc" in "abc", 4 not in 0..4, "ab" * 2, [1, 2, 1] - [1]"#,
            "false true true abab [2]",
        ),
        (
            r#"print sort("bca"), unique([2, 1, 2]), last("ab"), index([4, 5], 5), index("a", "b")"#,
            "abc [2, 1] b 1 -1",
        ),
        (
            r#"print join([1, 2], "-"), replace("aba", "a", "c"), int("ff", 16), digits(5, 2, 4), sign(-3)"#,
            "1-2 cbc 255 0101 -1",
        ),
        (
            "for i in 0..4 { if i % 2 == 0 { continue }; print i, any([false]), all([]) }",
            "1 false true\n3 false true",
        ),
    ]);
    all_fail(&[
        ("let t = table(); print t[1]", "missing-key"),
        ("let [a, b] = [1, 2, 3]; print a, b", "wrong-length"),
        (
            "let w = walker(); world plane; print w.here",
            "stale-walker",
        ),
    ]);
}

#[test]
fn an_assignment_to_an_item_can_read_its_container() {
    all_give(&[
        ("let a = [[1]]; a[0] = a[0] + a; print a", "[[1, [1]]]"),
        ("let a = [[1]]; a[0] = a[0] + [a]; print a", "[[1, [[1]]]]"),
        (
            "def f(r, all) { return r + [all[0]] }; let g = [[1], [2]]; g[0] = f(g[0], g); print g",
            "[[1, [1]], [2]]",
        ),
        (
            "let g = [[1]]; def f(all) { return g[0] + all }; g[0] = f(g); print g",
            "[[1, [1]]]",
        ),
        (
            r#"let t = ["a"]; t[0] = "{t[0]}{t}"; print t[0]"#,
            r#"a["a"]"#,
        ),
    ]);
    let ran = script("def f(r) { print 1; return r }; let g = [[1]]; g[5] = f(g[0]); print g");
    ran.assert_fails(1, "out-of-range", "5");
    assert_eq!(ran.out, "1\n");
}
