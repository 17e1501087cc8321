//! Checks that common idioms take linear time. Copying counts as work, so a script that copied its
//! list in each iteration would exceed the work limit.

use crate::harness::walk;

const ITERATIONS: usize = 40_000;

#[track_caller]
fn all_are_linear(cases: &[(&str, usize)]) {
    for (code, expected) in cases {
        println!("{code}");
        let (limit, code) = (
            (12 * ITERATIONS).to_string(),
            format!("let n = {ITERATIONS}; {code}"),
        );
        walk(&["--max-steps", &limit, "-e", &code], "").assert_prints(&expected.to_string());
    }
}

#[test]
fn a_function_updates_its_argument_in_place() {
    let put = "def put(xs, i) { xs[i] = 1; return xs }";
    let deep = "def put(xs, i) { if i < 0 { return put(xs, -i) }; xs[i] = 1; return xs }";
    let uses = [
        "let a = [0] * n; for i in 0..n { a = put(a, i) }; print sum(a)",
        "let a = [0] * n; for i in 0..n { let b = put(a, i); a = put(b, i) }; print sum(a)",
        "let a = [0] * n; def round(i) { a = put(a, i) }; for i in 0..n { round(i) }; print sum(a)",
        "def main() { let a = table(); for i in 0..n { a = put(a, i) }; print len(a) }; main()",
        "let g = [[0] * n]; for i in 0..n { g[0] = put(g[0], i) }; print sum(g[0])",
        "def both(xs, i) { return [put(xs, i), i] }; let a = [0] * n; let k = 0
         for i in 0..n { [a, k] = both(a, i) }; print sum(a) + 0 * k",
    ];
    for (function, code) in uses.iter().flat_map(|code| [(put, code), (deep, code)]) {
        all_are_linear(&[(&format!("{function}; {code}"), ITERATIONS)]);
    }
    all_are_linear(&[(
        "def fill(xs) { if len(xs) == n { return xs }; return fill(xs + [1]) }; print len(fill([]))",
        ITERATIONS,
    )]);
}

#[test]
fn other_variables_do_not_make_a_call_copy() {
    let each = |piece: &str| -> String {
        (0..200)
            .map(|k| piece.replace('K', &k.to_string()))
            .collect()
    };
    let (lists, lengths) = (each("let vK = [K]\n"), each(" + len(vK)"));
    let put = "def put(xs, i) { if i < 0 { return put(xs, -i) }; xs[i] = 1; return xs }";
    let reading_globals = put.replace("xs[i] = 1", &format!("xs[i] = -199 {lengths}"));
    let fill = "let a = [0] * n; for i in 0..n { a = put(a, i) }; print sum(a)";
    let uses = each("vK = put(vK, 0); ");
    all_are_linear(&[
        (
            &format!("{lists}{put}; for k in 0..2 {{ {uses} }}; {fill}"),
            ITERATIONS,
        ),
        (
            &format!("{lists}{put}; for k in 0..1 {{ {uses}{fill} }}"),
            ITERATIONS,
        ),
        (
            &format!("{put}; def main() {{ {lists}{uses}{fill} }}; main()"),
            ITERATIONS,
        ),
        (&format!("{lists}{reading_globals}; {fill}"), ITERATIONS),
    ]);
}

#[test]
fn a_dead_variable_does_not_force_a_copy() {
    let code = "let a = [0] * n; let old = []
        for i in 0..n { old = a; a[i] = len(old) - n + 1 }
        old = [1]; print sum(a) * len(old)";
    all_are_linear(&[(code, ITERATIONS)]);
}

#[test]
fn an_item_grows_in_place() {
    all_are_linear(&[
        (
            "let t = table([]); for i in 0..n { t[0] = t[0] + [i] }; print len(t[0])",
            ITERATIONS,
        ),
        (
            "let g = [[[]]]; for i in 0..n { g[0][0] = g[0][0] + [i] + [len(g[0][0])] }; print len(g[0][0])",
            2 * ITERATIONS,
        ),
        (
            "let t = table(); for i in 0..n { t[0] = if 0 in t { t[0] + [i] } else { [i] } }; print len(t[0])",
            ITERATIONS,
        ),
        (
            r#"let t = [""]; repeat n { t[0] = "{t[0]}ab" }; print len(t[0])"#,
            2 * ITERATIONS,
        ),
    ]);
}

#[test]
fn a_slice_does_not_force_a_copy() {
    all_are_linear(&[
        (
            r#"let s = "ab"; for i in 0..n { s += s[i] }; print len(s)"#,
            ITERATIONS + 2,
        ),
        (
            r#"let s = "aé"; let seen = []; for i in 0..n { seen += [s[i]]; s += last(seen) }; print len(s)"#,
            ITERATIONS + 2,
        ),
        (
            r#"let s = "a" * 2000; for i in 0..n / 10 { s += s[i..i + 2000] }; print len(s) / 200"#,
            ITERATIONS + 10,
        ),
        (
            "let a = [0, 0, 0]; repeat n { let w = a[len(a) - 3..]; a += [sum(w)] }; print len(a)",
            ITERATIONS + 3,
        ),
        (
            "let a = [0, 0, 0]; repeat n { let w = a[len(a) - 3..]; a += [0]; a[0] = sum(w) }; print len(a)",
            ITERATIONS + 3,
        ),
        (
            "let a = [0] * 99; let w = []; repeat n { w = a[len(a) - 99..]; a += [w[0]] }; print len(a)",
            ITERATIONS + 99,
        ),
        (
            "let a = [0] * 99; for i in 0..n / 10 { a += a[i..i + 99] }; print len(a) / 99",
            ITERATIONS / 10 + 1,
        ),
    ]);
}

#[test]
fn leaving_a_loop_releases_its_list() {
    all_are_linear(&[
        (
            "let a = [0]; for i in 0..n { walk { for x in a { if x == 0 { stop } } }; a += [i] }; print len(a)",
            ITERATIONS + 1,
        ),
        (
            "let a = [0]; for i in 0..n { for x in a { a += [x + i]; break } }; print len(a)",
            ITERATIONS + 1,
        ),
    ]);
}

#[test]
fn a_table_is_emptied_from_either_end() {
    let table = "let t = table(); for i in 0..n { t[i] = i }; let rounds = 0";
    for removal in [
        "t -= [last(t)]",
        "for k in t { t -= [k]; break }",
        "t -= t[..1]",
        "t -= [first(t)]",
        "for k in t { t -= [k]; if k < n / 2 { t[k + n] = 0; t -= [k + n] }; break }",
    ] {
        all_are_linear(&[(
            &format!("{table}; while len(t) > 0 {{ {removal}; rounds += 1 }}; print rounds"),
            ITERATIONS,
        )]);
    }
}

#[test]
fn finding_a_label_costs_what_it_returns() {
    let row = r#"world w { map "@" + "." * n }"#;
    let uses = [
        r#"repeat n { let c = find("@"); swap(c, next(c, east)) }; print find("@").col"#,
        r#"for i in 0..n { let c = last(find_all("@")); swap(c, next(c, east)) }; print find("@").col"#,
        r#"for i in 0..n { jump "@"; swap(here, next(here, east)) }; print find("@").col"#,
        r#"let k = 0; while find(".").open { find(".").label = "x"; k += 1 }; print k"#,
        r#"for c in cells { c.label = c.col }; print sum(len(find_all([i])) for i in 0..n)"#,
    ];
    for code in uses {
        all_are_linear(&[(&format!("{row}; {code}"), ITERATIONS)]);
    }
}

#[test]
fn a_cell_is_found_among_many() {
    let world = "world w { size n / 100, 100; edge block }";
    all_are_linear(&[
        (
            &format!("{world}; explore; print count(c in reached for c in cells)"),
            ITERATIONS,
        ),
        (
            &format!(
                "{world}; explore; let far = reached[n / 2..]; print count(c in far for c in cells)"
            ),
            ITERATIONS / 2,
        ),
        (
            &format!("{world}; print count(index(cells, next(c, north)) >= 0 for c in cells)"),
            ITERATIONS / 100 * 99,
        ),
        (
            "world w { size n, 1 }; while ahead.open and ahead not in visited { forward }; print distinct",
            ITERATIONS,
        ),
    ]);
}
