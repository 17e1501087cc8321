//! The warnings of changes that nothing reads.

use crate::harness::script;

#[test]
fn a_change_to_an_unread_copy_is_a_warning() {
    let cases = [
        ("def put(s) { s[1] = true }; put(table())", "`return s`"),
        (
            "def put(s) { if 1 not in s { s[1] = true } }; put(table())",
            "`return s`",
        ),
        (
            "def add(xs) { for i in 0..len(xs) { xs[i] += 1; xs += [i] } }; add([1])",
            "`return xs`",
        ),
        (
            "let g = [[0]]; for r in g { r[0] = 1 }; print g",
            "through an index",
        ),
        (
            "let g = [[0]]; for r in g { print r; r[0] = 1 }",
            "through an index",
        ),
        (
            "let g = [[0, [1]]]; for [n, r] in g { r[0] = n }",
            "through an index",
        ),
        (
            "let g = [[0]]; repeat 2 { let r = g[0]; r[0] = 1 }",
            "assign it back",
        ),
        (
            "let q = [1]; for x in q { q += [x + 1] }",
            "while len(q) > 0",
        ),
        (
            "let q = [1]; for x in q { if x < 5 { q += [x + 1] } }; print q",
            "while len(q) > 0",
        ),
        (
            "for n in 1..3 { let q = [n]; for x in q { if x > 4 { break }; q = q + [x + 1] }; print q }",
            "`q[0..]`",
        ),
    ];
    for (code, fix) in cases {
        println!("{code}");
        script(code).assert_warns("lost-change", fix);
    }
}

#[test]
fn a_change_to_a_copy_that_is_read_is_accepted() {
    let cases = [
        "def put(s) { s[1] = true; return s }; print put(table())",
        "def put(s) { s[1] = true; if 1 in s { print 1 } }; put(table())",
        "def fill(s, n) { s[n] = true; if n > 0 { fill(s, n - 1) } }; fill(table(), 2)",
        "def sieve(s) { for i in 2..5 { if s[i] { print i }; s[2 * i] = false } }; sieve(table(true))",
        "def drain(xs) { while len(xs) > 0 { xs -= [xs[0]] } }; drain([1])",
        "def mark(cs) { cs[0].mark = 1 }; mark([here])",
        "def most(xs) { explore carrying xs until cost == 1 { move { xs[0] = 1 } } }; most([0])",
        "let g = [[0]]; for r in g { r[0] = 1; print r }",
        "let g = [[0]]; for i in 0..1 { let r = g[i]; r[0] = 1; g[i] = r }; print g",
        "let t = table(); def put() { t[1] = true }; put()",
        "let q = [1]; for x in q { q += [x + 1] }; print q",
        "let q = [1]; for x in q[0..] { if x < 5 { q += [x + 1] } }; print q",
        "let sums = [0]; for x in [1, 2] { for s in sums { if s < 9 { sums += [s + x] } } }; print sums",
    ];
    for code in cases {
        let ran = script(code);
        assert_eq!((ran.status, ran.err.as_str()), (0, ""), "{code}");
    }
}
