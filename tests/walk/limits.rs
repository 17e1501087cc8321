//! Each limit lets through what is below it, and refuses what is past it.

use crate::harness::{Folder, Ran, script, walk};

fn file(code: impl AsRef<[u8]>) -> Ran {
    Folder::new().with("s.walk", code).walk(&["s.walk"], "")
}

#[test]
fn nesting() {
    let nested = |depth| format!("print {}1{}", "(".repeat(depth), ")".repeat(depth));
    file(nested(200)).gives("1");
    file(nested(201)).fails(1, "nesting", ":1:207");
    for opener in ["(", "[", "-", "not ", "\"{", "f(", "if ", "if true {"] {
        file(format!("print {}", opener.repeat(100_000))).fails(1, "nesting", "200");
    }
    file("repeat 1 {".repeat(100_000)).fails(1, "nesting", "200");
    file(format!("print {}1", "1 + ".repeat(100_000))).gives("100001");
    file(format!(
        "{}{{ print 1 }}",
        "if false {} else ".repeat(20_000)
    ))
    .gives("1");
}

#[test]
fn depth_of_calls() {
    script("def f(n) { if n == 0 { return 0 }; return 1 + f(n - 1) }; print f(50_000)")
        .gives("50000");
    script("def f() { f() }; f()").fails(1, "call-depth", "100,000");
    file(format!(
        "def f() {{ return {}f(){} }}; f()",
        "[1 + ".repeat(95),
        "][0]".repeat(95)
    ))
    .fails(1, "call-depth", "nested");
    script("world w { answer answer }; left").fails(1, "call-depth", "`answer`");
    script(
        "let x = []; let y = []; repeat 100_000 { x = [x]; y = [y] }; print len(\"{x}\"), x == y",
    )
    .gives("200002 true");
}

#[test]
fn sizes_of_texts() {
    file(vec![b'#'; (16 << 20) + 1]).fails(1, "too-large", "16 MiB");
    let ran = walk(&[], [&vec![b'L'; (64 << 20) + 1][..], b"\n1"].concat());
    ran.fails(1, "too-large", "<stdin>:1:1");
    assert_eq!(ran.out, "\n03\n");
}

#[cfg(unix)]
#[test]
fn endless_input() {
    Folder::new()
        .shell("walk -e 'print input' < /dev/zero")
        .fails(1, "too-large", "256 MiB");
}

#[test]
fn cells_of_a_map() {
    script("world w { size 4000, 4000 }; 5").gives("5,0 east");
    script("world w { size 4000, 4001 }; 5").fails(1, "map-size", "16,000,000");
    script("world w { size 9223372036854775807, 9223372036854775807 }; 5").fails(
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
        walk(&["--max-memory", "4M", "-e", code], "").fails(1, "max-memory", "4 MiB");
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
    .gives("0");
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
    .fails(1, "max-steps", "<code>:2:1");
    walk(&["--max-steps", "5"], "3R1\n3R1\n").gives("0369a\n0369a");
    walk(&["--max-steps", "5"], "3R2\n").fails(1, "max-steps", "--max-steps 0");
    walk(
        &[
            "--max-steps",
            "0",
            "-e",
            "let i = 0; while i < 99_999 { i += 1 }; print i",
        ],
        "",
    )
    .gives("99999");
    let shared = "let a = [1]; let b = [1]; repeat 99 { a = [a, a]; b = [b, b] }; print a == b";
    walk(&["--max-steps", "99999", "-e", shared], "").fails(1, "max-steps", "99,999");
}

#[test]
fn a_long_line_is_shown_through_a_window() {
    let ran = walk(
        &[],
        format!("{}X{}", "Ｌ".repeat(1_000_000), "L".repeat(1000)),
    );
    ran.fails(1, "unknown-command", "<stdin>:1:1000001");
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
            ran.status == 2 && ran.err.contains("whole number"),
            "{amount}: {ran:?}"
        );
    }
    walk(&["--max-memory", "1,024M", "--max-steps", "1,000,000"], "3").gives("0369");
}
