//! A snapshot of every diagnostic.

use crate::harness::{Sandbox, project, with_world};

/// Runs each case and joins the reports. A case is a script, optionally followed by a line `<` and
/// its input.
fn reports(arguments: &[&str], cases: &[&str]) -> String {
    let report = |case: &&str| {
        let (script, input) = case.split_once("\n<\n").unwrap_or((case, ""));
        let ran = Sandbox::new()
            .with("a.walk", script)
            .walk(&[arguments, &["a.walk"]].concat(), input);
        assert_eq!(ran.status, i32::from(ran.err.contains("error[")), "{case}");
        assert!(!ran.err.is_empty(), "{case}");
        ran.err
    };
    cases
        .iter()
        .map(report)
        .collect::<Vec<_>>()
        .join("────\n\n")
}

#[test]
#[rustfmt::skip]
fn syntax() {
    let reports = reports(&[], &[
        "repeat { left }", "left right", "let x 1", "print 1 +", "left }", "print 1)", "else { left }", "print 1 < 2 < 3", "steps + 1",
        "repeat 2 {\n  if true {\n    left\n}", "print [1, 2", "print \"abc", "print \"\"\"abc", "print \"a {\"", "let for = 1",
        "print \"a\\q\"", "print 9223372036854775808", &format!("print {}1", "(".repeat(201)), "for i in 0...3 {}", "follow 5R1",
        "world w { sise 3, 3 }", "world w { edge warp }", "world w { forward }", "world w { glue \"a\" to \"b\" north }",
        "5RX2", "10R", "world pentagon\n<\nFab\n５Ｒ猫2\n\t1\t?", "world plane\n<\n99999999999999999999",
    ]);
    insta::assert_snapshot!(reports);
}

#[test]
#[rustfmt::skip]
fn syntax_hints() {
    let reports = reports(&[], &[
        "forward()", "turn_left()", "fn f(n) { forward n }\nf(2)", "if fell { left } elif true { right }", "print fell && fell",
        "if !fell { left }", "// go\nleft", "left // go", "let x = 1\nif x = 1 { left }", "repeat 3:\n  left\n  left",
        "for i in range(3) { left }", "print 'a'", "print “a”", "let x = 1\nx++", "var x = 1\nprint x", "print True",
        "print input.lines()", "Repeat 3 { left }", "Forward 3", "print(1, 2)",
        "print 5 & 3", "print 5 | 3", "print 5 ^ 3", "print 2 ** 3", "2 ** 3", "print 1 << 3", "let [a, b] = [1, 2]\na, b = b, a", "print «hi»",
        "print \"a\".foo()", "print here.label()", "def twice(n) { return 2 * n }\nprint steps.twice()", "print math.sqrt(2)",
        "explore until here == \"G\"", "print here == 1", "print fell == 1",
    ]);
    insta::assert_snapshot!(reports);
}

#[test]
#[rustfmt::skip]
fn names() {
    let reports = reports(&[], &[
        "forwrd 3", "let count = 1\nprint cuont, stpes", "x = 1\nprint x", "print x\nlet x = 1", "def f() { return x }\nf()\nlet x = 1",
        "if true { let a = 1; def f() { return a }; f() }", "print lenn(\"a\")", "def square() { left }\nsqare()\nsquare", "steps", "r2",
        "print here.lable", "print label", "world pentagn", "world nothing", "face \"nort\"", "face nort", "world hex; face north", "face 4",
        "print steps()", "print len(1, 2)", "def f(a, a) { left }", "def f() { left }\nprint f()", "steps = 1", "here.x = 1", "break", "return",
        "world w { key \"k\" { world v {} } }", "world w { key \"k\" { world hex } }", "def f() { stop }\nworld w { answer f() }\nleft",
        "forwrd 3\nlet x = (1 +\nprint y\nif x { lft }",
    ]);
    insta::assert_snapshot!(reports);
}

#[test]
#[rustfmt::skip]
fn values() {
    let reports = reports(&[], &[
        "forward \"3\"", "if ahead { left }", "for i in 3 { left }", "let n = 1\nprint \"a\" + n", "print here < 1",
        "let n = 4611686018427387904\nprint n * 2", "world plane; repeat 9_000_000_000_000_000_000 { 1RR1 }",
        "world plane; walk from point(0, 9223372036854775807) { 1 }", "print 7 % steps", "print words(input)[2]\n<\na b",
        "print \"abc\"[2..9]", "print chunks([1], 0)", "print max([])", "repeat -1 { left }", "print int(words(input)[1])\n<\n1 two",
        "print behind.row", "let c = here\nworld plane\nprint c.x", "world w { node \"A\" to \"A\" }\nprint here.x", "3\nassert trail == \"036\"",
        "fail \"no such row\" at lines(input)[1]\n<\na\nb", "for line in lines(input) { walk { follow line } }\n<\n1\n2X",
        "def half(n) { return 8 / n }\nworld w {\n  key \"k\" { forward }\n  on enter { note half(2 - steps) }\n}\nfollow input\n<\nkk",
        "def f(n) { return g(n) }\ndef g(n) { return f(n) }\nf(1)", "def f() { f() }\nf()",
    ]);
    insta::assert_snapshot!(reports);
}

#[test]
#[rustfmt::skip]
fn worlds() {
    let cases = [
        "map \"abc\"; start \"d\"", "map \"aba\"; wall \"a\" east", "map \"a#\"; walls \"#\"; start \"#\"", "size 2, 2; start cell(5, 5)",
        "map \"\"", "size 0, 3", "map \"a\tb\"", "like hex; map [\"a b\", \"c d\"]", "edge wrap", "size 1000000, 1000000",
        "size 2, 2; edge cube", "size 3, 2; edge cube", "map [\"aa\", \"\", \"aaaa\"]; edge cube", "size 24, 1; edge cube",
        "map \"abcde\"; glue \"ab\" north to \"cde\" south", "map \"abc\"\n  glue \"a\" north to \"b\" north\n  glue \"c\" north to \"a\" north",
        "node \"A\" to \"B\"", "node \"A\" to \"B\"; node \"B\" to \"B\"", "node \"A\" to \"\"", "node \"A B\" to \"A\"",
        "tile [[0, 0], [1], [1, 1]]; period [1, 0], [0, 1]", "tile [[0, 0], [1, 0], [1, 1]]; size 2, 2", "period [1, 0], [0, 1]", "tile [[0, 0], [1, 1], [2, 2]]; period [1, 0], [0, 1]",
        "like plane; period [1, 1], [2, 2]", "tile [[0, 0], [2, 0], [0, 2]]\n  tile [[0, 0], [2, 2], [0, 2]]\n  period [2, 0], [0, 2]",
        "tile [[0, 0], [2, 0], [2, 1], [0, 1]]; period [2, 0], [1, 1]", "tile [[0, 0], [1, 0], [900000, 1]]; period [1, 900000], [0, 1]",
        "key \"\" { left }", "arrows \"^ > v\"", "edge wrap; edge block", "size 2, 2; map \"ab\"", "like v }\nworld v { like w",
        "like cairo; map \"ab\"", "size 2, 2; glue row(0) north to row(1) south mirrored",
    ];
    let cases = cases.map(|settings| format!("world w {{ {settings} }}"));
    let reports = reports(&[], &cases.each_ref().map(String::as_str));
    insta::assert_snapshot!(reports);
}

#[test]
#[rustfmt::skip]
fn limits_and_warnings() {
    let reports = reports(&["--max-steps", "10000", "--max-memory", "1M"], &[
        "while true { left }", "let s = \"a\"\nwhile true { s = s + s }", "let x = 1\ndef f() { left }\nleft",
        "def f() {\n  return 1\n  left\n}\nprint f()", "print here.label == 0", "for i in 0..3 { L1 }", "world w { map input }\n<\nab",
        "world w { key \"k\" { note input } }\n<\nk",
    ]);
    insta::assert_snapshot!(reports);
}

#[test]
#[rustfmt::skip]
fn collections() {
    let reports = reports(&[], &[
        "let t = \"ab\"\nt[0] = \"c\"", "print last([])", "let t = table()\nt[1] = 2\nprint t[words(input)[0]]\n<\nkey",
        "let [a, b] = words(input)\nprint a, b\n<\n1 2 3", "let [a, b] = [1]\nprint a, b", "print replace(\"a\", \"\", \"b\")",
        "print digits(1, 37)", "print digits(1, 2, -1)", "print int(\"12\", 2)", "let w = walker()\nworld hex\nprint w",
        "let xs = [1]\nxs.append(2)", "let t = {}", "print [1][-1]", "print sorted([1])", "print walker().lable",
        "with walker() { world hex }", "reflect(\"|\")", "world hex\nreflect(\"/\")", "world plane\nprint width",
        "print first(\"\")", "def put(s) { s[1] = true }\nput(table())", "for r in [[0]] { r[0] = 1 }",
        "print pow(2, -1)", "print random(0)", "print random([])", "world cairo\nprint point(0, 0, 4)", "print table(x for x in \"ab\")",
        "let g = [[0]]\nif true { let r = g[0]; r[0] = 1 }", "let q = [1]\nfor x in q { q += [x + 1] }",
    ]);
    insta::assert_snapshot!(reports);
}

#[test]
#[rustfmt::skip]
fn searches() {
    let reports = reports(&[], &[
        "explore until true until false", "explore where true { left }", "repeat 1 { explore { break } }", "explore { walk {} }",
        "explore until steps > 3", "pay -1", "move { left }", "explore from []", "explore { move { jump \"u\" } }\nprint route",
        "explore until here.col == 1 { move { 1 }; move { R; pay 0 } }\nprint ways",
        "world w { size 40, 40 }\nexplore until here == last(cells)\nprint ways",
        "def f() { 99; 1; return 1 }\nassert f() == 1", "def f() { forward 99; left; return 1 }\nprint f()",
    ]);
    insta::assert_snapshot!(reports);
}

#[test]
#[rustfmt::skip]
fn shapes_and_misreadings() {
    let reports = reports(&[], &[
        "world w { regular 2, 3 }", "world w { regular 5, 4; size 2, 2 }", "world w { regular 5, 4; labels \"ab\" }",
        "world w { regular 3, 3; labels \"ab\" }", "world w { maze input }\n1\n<\n+--+--+\n|S  G |\n+--+---+", "world w { keys \"X\" }",
        "world w { key \"R\" n { right n } }\nfollow input\n<\nR1R", "world w { map input }\n1\n<\na\u{1b}[31mb",
        "world w { map input; walls \"#\"; start \"S\" }\n1\n<\n#####\n#S  #\n#####", "world w { map input }\n1\n<\nS . .\n. . .",
        "world w { map input }\n1\n<\n0,0,1\n1,0,0", "world w { map [split(input, \",\")]; walls \"#\" }\n1\n<\nS, #, G",
        "print numbers(input)\n<\nroom-12", "world plane\nfollow input\n<\n1,000", "right 90", "print max(1，2)",
        "world w { arrows \"U R D L\" }\nfollow input\n<\nR75,U30", "world w { arrows \"u r d l\" }\nfollow input\n<\nrrRR",
        "world w { map input; rectangle }\n1\n<\nabc\nab", "world w { map input; rectangle }\n1\n<\na c", "world w { size 2, 1; floor 0 }\n1",
        "world w { map input }\n1\n<\nLevel 1\n###\n#.#\n###", "world w { map input }\n1\n<\n###\n#.\n###", "world w { map input }\n1\n<\n[[0, 1],\n [0, 0]]",
        "world w { maze input }\n1\n<\n+-+-+\n|***|\n+-+-+", "world w { map \"#\"; walls \"#\" }\n1", "print numbers(input)\n<\n٣ ٤",
        "while ahead != find(\"?\") { forward }", "assert true\nworld plane\n<\n1R1",
        "print numbers(input)\n<\n3.41", "print numbers(input)\n<\n1,000", "print numbers(input)\n<\nx = –3",
        "world w { map input; floor \".\" }\n1\n<\n1 1 1\n1 S 1", "world w { map [[0, 1, 2]]; walls \"12\" }\n1",
        "world w { maze input }\n1\n<\n+-+\n| |\n+-+\n\n+-+\n| |\n+-+", "world w { maze input }\n1\n<\n __\n/  \\\n\\__/",
        "world w { maze input }\n1\n<\n+---+\n|S#G|\n+---+", "world w { maze input }\n1\n<\n┌───┬───┐\n└───┴───┘",
        "world w { maze input; size 3, 1 }\n1\n<\n+--+\n|  |\n+--+", "world w { maze input }\n1\n<\n+--+\n|\t|\n+--+",
        "world w { size 7, 7 }\nexplore until here == point(6, 6)", "world w { node \"A\" to \"B\"; node \"A\" to \"C\" }",
        "def f(x) { return x }\ndef g(h) { return h(1) }\nprint g(f)", "def f() { left }\nf", "print steps()",
    ]);
    insta::assert_snapshot!(reports);
}

#[test]
fn calls_and_files() {
    let folder = Sandbox::new()
        .with("a.walk", "left")
        .with("level.txt", "#.#")
        .with("big.walk", vec![b'#'; 17 << 20]);
    let calls: [(&[&str], &[u8]); 18] = [
        (&["fmt", "level.txt"], b""),
        (&["absent.txt"], b""),
        (&["a.walk", "--let", "n=1"], b""),
        (&["repl"], b"for n in [1] { world w { size n, 1 } }\n:reset"),
        (&["wrlds"], b""),
        (&["island.walk"], b""),
        (&["a.walk", "--svg", "absent/a.svg"], b""),
        (&["--svg", "a.walk"], b""),
        (&["--svg", "a.gif"], b""),
        (
            &["--max-steps=500", "--svg=a.svg", "run", "-"],
            b"world plane; 900",
        ),
        (
            &["--max-memory=1M", "--svg=a.svg", "run", "-"],
            b"world w { size 999, 1000; edge wrap }; while steps < 99_999 { 1R1L }",
        ),
        (&["big.walk"], b""),
        (&["examples", "iland"], b""),
        (&["--world", "a.walk"], b""),
        (&[], b"5\xe9R\n5\0R\0"),
        (&[], &vec![b'L'; 65 << 20]),
        (&["repl"], b":udno\n:load\n:help forwrd\n:save a.walk"),
        (&["repl"], b"forwrd\nstpes\n5RX2"),
    ];
    let reports = calls
        .map(|(arguments, input)| folder.walk(arguments, input).err)
        .join("────\n\n");
    insta::assert_snapshot!(reports);
}

#[test]
fn setting_a_puzzle() {
    #[rustfmt::skip]
    let calls: [(&str, &[&str]); 8] = [
        ("regular 7, 3", &["table", "w.walk"]),
        ("keys none", &["cases", "w.walk"]),
        ("size 400, 400", &["cases", "w.walk"]),
        ("size 50, 50", &["cases", "w.walk", "--max-memory", "1M"]),
        ("like plane", &["cases", "w.walk", "--commands", "F x"]),
        ("size 1, 1; keys none; key \"x\" { here.mark += 1; assert here.mark < 3 }", &["cases", "w.walk", "--random", "5"]),
        ("size 1, 1; answer 1 / steps", &["cases", "w.walk"]),
        ("like plane", &["judge", "w.walk", "--", "python3 solver.py"]),
    ];
    let reports = calls.map(|(settings, arguments)| with_world(settings).walk(arguments, "").err);
    insta::assert_snapshot!(reports.join("────\n\n"));
}

#[test]
fn each_message_has_a_snapshot_and_each_code_is_in_the_manual() {
    let read = |path: &str| std::fs::read_to_string(project(path)).unwrap();
    let snapshots = std::fs::read_dir(project("tests/walk/snapshots")).unwrap();
    let snapshots: String = snapshots
        .map(|entry| std::fs::read_to_string(entry.unwrap().path()).unwrap())
        .collect();
    let (manual, wording) = (
        read("docs/errors.md"),
        [
            "syntax", "route", "value", "check", "eval", "draw", "session", "setter", "repl", "cli",
        ]
        .map(|layer| read(&format!("src/{layer}/problem.rs")))
        .concat(),
    );
    let entries = wording
        .split("\n    ")
        .filter(|entry| entry.starts_with("Error \"") || entry.starts_with("Warning \""));
    assert!(entries.clone().count() > 90);
    for entry in entries {
        let [_, code, _, message, ..] = entry.split('"').collect::<Vec<_>>()[..] else {
            panic!("{entry}")
        };
        assert!(
            manual.contains(&format!("\n| `{code}` | ")),
            "the manual lacks {code}"
        );
        // This error needs a terminal, so `terminal.rs` tests it.
        if code == "interrupted" {
            continue;
        }
        let message = message.replace("{{", "\0");
        let pieces: Vec<_> = message
            .split(['{', '}'])
            .step_by(2)
            .map(|piece| piece.replace('\0', "{").replace("\\\\", "\\"))
            .collect();
        let fits = |line: &str| {
            line.contains(&format!("[{code}]: ")) && pieces.iter().all(|piece| line.contains(piece))
        };
        assert!(
            snapshots.lines().any(fits),
            "no snapshot has {code}: {message}"
        );
    }
}

#[test]
fn a_failure_with_no_message_still_has_its_title() {
    let ran = Sandbox::new().walk(&["-e", "fail \"\""], "");
    assert!(ran.err.starts_with("error[fail]:"), "{ran:?}");
}
