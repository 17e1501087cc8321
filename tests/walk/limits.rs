//! Checks that each limit accepts what is below it and rejects what is above it.

use crate::harness::{Outcome, Sandbox, script, walk};

fn file(code: impl AsRef<[u8]>) -> Outcome {
    Sandbox::new().with("s.walk", code).walk(&["s.walk"], "")
}

#[test]
fn nesting() {
    let nested = |depth| format!("print {}1{}", "(".repeat(depth), ")".repeat(depth));
    file(nested(200)).assert_prints("1");
    file(nested(201)).assert_fails(1, "nesting", ":1:207");
    for opener in ["(", "[", "-", "not ", "\"{", "f(", "if ", "if true {"] {
        file(format!("print {}", opener.repeat(100_000))).assert_fails(1, "nesting", "200");
    }
    file("repeat 1 {".repeat(100_000)).assert_fails(1, "nesting", "200");
    file(format!("print {}1", "1 + ".repeat(100_000))).assert_prints("100001");
    file(format!(
        "{}{{ print 1 }}",
        "if false {} else ".repeat(20_000)
    ))
    .assert_prints("1");
}

#[test]
fn depth_of_calls() {
    script("def f(n) { if n == 0 { return 0 }; return 1 + f(n - 1) }; print f(50_000)")
        .assert_prints("50000");
    script("def f() { f() }; f()").assert_fails(1, "call-depth", "100,000");
    file(format!(
        "def f() {{ return {}f(){} }}; f()",
        "[1 + ".repeat(95),
        "][0]".repeat(95)
    ))
    .assert_fails(1, "call-depth", "nested");
    script("world w { answer answer }; left").assert_fails(1, "call-depth", "`answer`");
    script(
        "let x = []; let y = []; repeat 100_000 { x = [x]; y = [y] }; print len(\"{x}\"), x == y",
    )
    .assert_prints("200002 true");
}

#[test]
fn sizes_of_scripts_and_routes() {
    file(vec![b'#'; (16 << 20) + 1]).assert_fails(1, "too-large", "16 MiB");
    let ran = walk(&[], [&vec![b'L'; (64 << 20) + 1][..], b"\n1"].concat());
    ran.assert_fails(1, "too-large", "<stdin>:1:1");
    assert_eq!(ran.out, "\n03\n");
}

#[cfg(unix)]
#[test]
fn infinite_input() {
    Sandbox::new()
        .shell("walk -e 'print input' < /dev/zero")
        .assert_fails(1, "too-large", "256 MiB");
}

#[test]
fn cells_of_a_map() {
    script("world w { size 4000, 4000 }; 5").assert_prints("5,0 east");
    script("world w { size 4000, 4001 }; 5").assert_fails(1, "map-size", "16,000,000");
    script("world w { size 9223372036854775807, 9223372036854775807 }; 5").assert_fails(
        1,
        "map-size",
        "16,000,000",
    );
}

#[test]
fn memory() {
    let greedy = [
        "let s = \"a\"; while true { s = s + s }",
        "let s = [1]; while true { s = [s, 1] }",
        "let s = [1]; repeat 99 { s = [s, s] }; print s",
        "while true { note \"abc\" }",
        "world plane; while true { here.mark = 1; forward }",
        "world plane; repeat 1_000_000_000 { here.mark = 1; forward }",
        "print reverse(0..1_000_000_000_000)",
    ];
    for code in greedy {
        walk(&["--max-memory", "4M", "-e", code], "").assert_fails(1, "max-memory", "4 MiB");
    }
    walk(
        &[
            "--max-memory",
            "4M",
            "-e",
            "repeat 100_000 { let _t = \"{0..99} {steps}\" }",
        ],
        "",
    )
    .assert_prints("0");
}

#[test]
fn work() {
    walk(
        &[
            "--max-steps",
            "1000",
            "-e",
            "left\nwhile true { repeat 2 { left } }",
        ],
        "",
    )
    .assert_fails(1, "max-steps", "<code>:2:1");
    walk(&["--max-steps", "5"], "3R1\n3R1\n").assert_prints("0369a\n0369a");
    walk(&["--max-steps", "5"], "3R2\n").assert_fails(1, "max-steps", "--max-steps 0");
    walk(
        &[
            "--max-steps",
            "0",
            "-e",
            "let i = 0; while i < 99_999 { i += 1 }; print i",
        ],
        "",
    )
    .assert_prints("99999");
    let shared = "let a = [1]; let b = [1]; repeat 99 { a = [a, a]; b = [b, b] }; print a == b";
    walk(&["--max-steps", "99999", "-e", shared], "").assert_fails(1, "max-steps", "99,999");
}

#[test]
fn a_long_line_is_truncated_in_a_report() {
    let ran = walk(
        &[],
        format!("{}X{}", "Ｌ".repeat(1_000_000), "L".repeat(1000)),
    );
    ran.assert_fails(1, "unknown-command", "<stdin>:1:1000001");
    assert!(ran.err.len() < 1000);
}

#[test]
fn a_comma_in_a_limit_separates_thousands_or_is_refused() {
    for (option, amount) in [
        ("--max-memory", "1,5G"),
        ("--max-memory", "0,500G"),
        ("--max-memory", "1,2500M"),
        ("--max-steps", "2,5"),
        ("--max-steps", "1,000,5"),
    ] {
        let ran = walk(&[option, amount], "3");
        assert!(
            ran.status == 2 && ran.err.contains("an integer"),
            "{amount}: {ran:?}"
        );
    }
    walk(&["--max-memory", "1,024M", "--max-steps", "1,000,000"], "3").assert_prints("0369");
}

#[test]
fn limits_are_enforced() {
    walk(&["--max-memory", "512"], "3").assert_fails(1, "max-memory", "512");
    walk(&["--max-steps", "1"], "3").assert_fails(1, "max-steps", "<stdin>");
    for code in [
        "world a { size 1000, 1000 }; world b { size 1000, 1000 }; while true { world a; forward; world b; forward }",
        "let x = [1]; repeat 60 { x = [x, x] }; print x",
    ] {
        walk(&["--max-steps", "10000", "-e", code], "").assert_fails(1, "max-steps", "<code>");
    }
    for code in [
        "let t = table(); for i in 0..9_000_000 { t[i] = 1 }",
        "let ws = []; while true { ws += [walker()] }",
    ] {
        walk(&["--max-memory", "4M", "-e", code], "").assert_fails(1, "max-memory", "<code>");
    }
    #[cfg(target_os = "linux")]
    Sandbox::new()
        .shell("ulimit -v 131072; echo 3 | walk")
        .assert_prints("0369");
}

#[test]
fn skipped_work_is_not_counted() {
    let cases = [
        (
            "def _never() { return distinct }; world t { size 7, 3; edge wrap }; repeat 1_000_000_000_000 { forward }; print here.col",
            "1",
        ),
        (
            "world a { size 4000, 4000; start cell(3999, 0) }; repeat 100 { world a; repeat 64 { here.mark = 1; forward } }; print 1",
            "1",
        ),
    ];
    for (code, output) in cases {
        walk(&["--max-steps", "20000000", "-e", code], "").assert_prints(output);
    }
}

#[test]
fn a_copy_of_a_long_label_is_work() {
    let reads = [
        "let _x = here.label",
        "let _x = ahead.label + here.label",
        "let _x = find(long)",
        "walk {}",
        "explore until here.col == 1",
        "world w { map \"ab\"; key long {}; start cell(0, n % 2) }",
    ];
    for read in reads {
        let code = format!(
            "world v {{ map \"ab\" }}; let long = \"a\" * 1_000_000; here.label = long\nlet n = 0; while n < 100 {{ n += 1; {read} }}; print len(trail)"
        );
        walk(&["--max-steps", "20000", "-e", &code], "").assert_fails(1, "max-steps", "20,000");
    }
}

#[test]
fn rebuilding_a_world_costs_work_per_cell() {
    let build = |times: u32| {
        let code = format!("for i in 0..{times} {{ world w {{ size 3000 + i, 3000 }} }}; print 1");
        walk(&["--max-steps", "1000", "-e", &code], "")
    };
    build(1).assert_prints("1");
    build(2).assert_fails(1, "max-steps", "1,000");
}

#[test]
fn building_a_tiling_is_work() {
    let code = "world w { tile [[0,0],[0,1],[1,1],[1,0]]; period [1,0],[9000,1] }; print 1";
    walk(&["--max-steps", "200", "-e", code], "").assert_fails(1, "max-steps", "period");
    script(code).assert_prints("1");
}

/// Without its limit, each script would need far more memory than `ulimit` allows.
#[cfg(target_os = "linux")]
#[test]
fn worlds_and_searches_grow_within_the_limit_on_memory() {
    let nested =
        "def f(n) { with walker() { explore until f(n + 1) }; return true }; print f(0), here.cost";
    let greedy = [
        "world w { regular 250, 250 }; explore",
        "world w { regular 250, 250 }; explore { for side in 0..250 { move { face side; forward } } }",
        "world w { regular 250, 250 }; for c in touching(here) { for d in touching(c) { d.mark = 1 } }",
        "world w { regular 250, 250 }; while true { for c in around(here) { jump c } }",
        "world w { regular 250, 250 }; forward; let c = here; walk { right; forward 900 }; print distance(c, here)",
        nested,
        &format!("world w {{ size 1000, 1000 }}; {nested}"),
        "world w { size 1000, 1000 }; def f() { with walker() { explore { f(); move { forward } } } }; f()",
    ];
    for code in greedy {
        println!("{code}");
        Sandbox::new()
            .with("s.walk", code)
            .shell("ulimit -v 131072; walk --max-memory 16M s.walk")
            .assert_fails(1, "max-memory", "16 MiB");
    }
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
    for code in [
        format!("{lists}{put}; for k in 0..2 {{ {uses} }}; {fill}"),
        format!("{lists}{put}; for k in 0..1 {{ {uses}{fill} }}"),
        format!("{put}; def main() {{ {lists}{uses}{fill} }}; main()"),
        format!("{lists}{reading_globals}; {fill}"),
    ] {
        // Copying the list in each iteration would exceed this limit.
        let code = format!("let n = 40_000; {code}");
        walk(&["--max-steps", "480_000", "-e", &code], "").assert_prints("40000");
    }
}
