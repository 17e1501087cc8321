//! No ordinary input is misread in silence, and what is meant can be said without a warning.

use crate::harness::{Folder, script, walk};

#[test]
fn a_doubtful_reading_stays_with_one_warning() {
    // A script, its input, a piece of the warning, and a script that says what it means.
    let cases = [
        (
            r##"world w { map input; walls "#"; start "S" }; 1"##,
            "#####\n#S  #\n#####",
            "replace",
            r#"world w { map input; edge fall }; 1"#,
        ),
        (
            "world w { map input }; 1",
            "S . .\n. . .",
            "words",
            "world w { map [words(line) for line in lines(input)] }; 1",
        ),
        (
            "world w { map input }; 1",
            "0,0,1\n1,0,0",
            "split",
            "world w { map [chars(line) for line in lines(input)] }; 1",
        ),
        (
            r##"world w { map [split(input, ",")]; walls "#" }; 2"##,
            "S, #, G",
            "\" #\"",
            r#"world w { map [split(input, ", ")] }; 2"#,
        ),
        (
            "print numbers(input)",
            "2-4",
            "2-4",
            r#"print numbers(replace(input, "-", " "))"#,
        ),
        (
            "print numbers(input)",
            "3.41",
            "3.41",
            r#"print numbers(replace(input, ".", " "))"#,
        ),
        (
            "world plane; follow input",
            "1,000",
            "1,000",
            r#"world plane; follow replace(input, ",", "")"#,
        ),
        (
            "world plane; right 90",
            "",
            "degrees",
            "world plane; right 90 % here.sides",
        ),
        (
            r#"world w { arrows "U R D L" }; follow input"#,
            "R75,U30",
            "counted",
            r#"world w { arrows "U R D L" counted }; follow input"#,
        ),
        (
            r#"world w { arrows "u r d l" }; follow input"#,
            "rrRR",
            "turns",
            r#"world w { keys "R"; arrows "u r d l" }; follow input"#,
        ),
        (
            r#"world w { map "ab" }; while ahead != find("G") { forward }"#,
            "",
            "\"G\"",
            r#"world w { map "ab" }; if find("G").open { 1 }"#,
        ),
    ];
    for (code, input, piece, plain) in cases {
        println!("{code}");
        walk(&["-e", code], input).warns("misread", piece);
        let ran = walk(&["-e", plain], input);
        assert!(
            ran.status == 0 && ran.err.is_empty(),
            "{plain}\n{}",
            ran.err
        );
    }
}

#[test]
fn characters_are_read_as_they_look_or_are_named() {
    walk(&["-e", "print numbers(input)"], "−7").gives("[-7]");
    walk(&[], "3R2 # first\n# a comment").gives("0369ab");
    walk(&["-e", "world w { map input }; 1"], "a\x1b[31mb").fails(1, "bad-map", "U+001B");
    script("print max(1，2)").fails(1, "syntax", "U+FF0C");
    script("world m { size 5, 2; start cell(4, 1) }").fails(1, "nowhere", "2 rows");
}

#[cfg(unix)]
#[test]
fn routes_for_a_script_that_is_no_world_file_are_not_ignored() {
    let code = "let n = 1; n += 1; world w { size n, 1 }";
    Folder::new()
        .with("routes", "1\n")
        .shell(&format!("walk -e '{code}' < routes"))
        .warns("ignored", "no world file");
    assert_eq!(script(code).err, "");
}

#[test]
fn the_repl_takes_every_layout() {
    let entries = "let n = 1 +\n  2\nif n == 0\n{\n  print 1\n}\n\nelse\n{\n  print n\n}\nworld w\n{ map \"ab\" }\nlen(cells)\n1 +\n2";
    assert_eq!(walk(&["repl"], entries).out, "3\n2\n3\n");
    assert_eq!(walk(&["repl"], "help").out, walk(&["repl"], ":help").out);
}

#[test]
fn a_saved_script_comes_to_the_same_state() {
    let cases = [
        "let a = max(1, 2)\ndef max(x, y) { return 7 }\nlet b = [a, max(1, 2)]",
        "let b = 0\ndef f() { b += 1; return b }\nworld w { size 9, 1; answer f() }\n1\nf() + 1\nanswer\n2",
        "world plane\nlet a = here.sides\nworld plane { like hex }\nlet b = [a, here.sides]",
        "let b = table(0)\nb[1] = 2\nb[3] = 4\n:undo\nlet w = walker()\nwith w { 2 }\nexplore\n:undo\nb[w.steps] = cost",
    ];
    for entries in cases {
        let folder = Folder::new();
        let typed = folder.walk(&["repl"], format!("{entries}\n:save a.walk\nb"));
        let saved = folder.walk(&["-e", &format!("{}print b", folder.read("a.walk"))], "");
        assert!(!typed.err.contains("error["), "{}", typed.err);
        assert_eq!(
            typed.out.lines().last(),
            saved.out.lines().last(),
            "{entries}\n{}",
            saved.err
        );
    }
}

#[test]
fn a_route_whose_answer_fails_is_taken_back() {
    let ran = walk(
        &["repl"],
        "world w { size 3, 1; answer ahead.col }\n2\nsteps",
    );
    assert!(ran.err.contains("error[") && ran.out == "0\n", "{ran:?}");
}

#[cfg(target_os = "linux")]
#[test]
fn failing_streams_lose_nothing_else() {
    let folder = Folder::new()
        .with("bad.walk", "forwrd")
        .with("old.svg", "old");
    assert_eq!(
        folder
            .shell("printf '3\\nX\\n1\\n' | walk 2> /dev/full")
            .out,
        "0369\n\n03\n"
    );
    assert_eq!(folder.shell("walk check bad.walk 2> /dev/full").status, 1);
    assert_eq!(folder.shell("walk --help > /dev/full").status, 1);
    assert_eq!(
        folder
            .shell("trap '' XFSZ; ulimit -f 1; walk -e 3 --svg old.svg")
            .status,
        1
    );
    assert_eq!(folder.read("old.svg"), "old");
}

#[test]
fn help_and_usage_errors_heed_the_options() {
    assert!(
        walk(&["--help", "--color", "always"], "")
            .out
            .contains('\x1b')
    );
    assert!(
        walk(&["--help"], "")
            .out
            .lines()
            .all(|line| line.chars().count() <= 100)
    );
    let wrong = walk(&["--x\x07y"], "");
    assert!(
        wrong.status == 2 && wrong.err.contains("--x␇y"),
        "{wrong:?}"
    );
}

#[test]
fn a_picture_can_go_to_standard_output_and_obeys_the_limit() {
    let ran = walk(
        &[
            "--max-memory",
            "8M",
            "--svg",
            "-",
            "-e",
            "world w { size 1, 1000000; edge wrap }; print 1",
        ],
        "",
    );
    let picture = ran.out.strip_prefix("1\n").unwrap();
    assert!(roxmltree::Document::parse(picture).is_ok() && picture.len() < 1 << 20);
}
