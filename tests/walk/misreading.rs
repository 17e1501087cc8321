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
