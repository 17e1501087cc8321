//! No ordinary input is misread in silence, and what is meant can be said without a warning.

use crate::harness::{Folder, script, walk};

#[test]
fn a_doubtful_reading_stays_with_one_warning() {
    // A script, its input, a piece of the warning, and a script that says what it means.
    let cases = [
        (
            r##"world w { map input; walls "#"; start "S" }; 1"##,
            "#####\n#S  #\n#####",
            "floor",
            r#"world w { map input; edge fall }; 1"#,
        ),
        (
            r##"world w { map input; walls "#" }; 1"##,
            "#####\n# @ #\n#...#\n# $ #\n#####",
            "<stdin>:2:2",
            r##"world w { map input; walls "#"; floor "-" }; 1"##,
        ),
        (
            r##"world w { map input; walls "#" }; 1"##,
            "#####\n#S.. \n#####",
            "<stdin>:2:4",
            r##"world w { map input; walls "#"; floor "." }; 1"##,
        ),
        (
            r##"world w { map replace(input, " ", "."); walls "#" }; 1"##,
            "#####\n#S# #\n#    \n#####",
            "floor",
            r##"world w { map input; walls "#"; edge fall }; 1"##,
        ),
        (
            r##"world w { map input; walls "#"; floor "." }; 1"##,
            "\nMaze #1\n\n#######\n#S    #\n#######",
            "lines(TEXT)[1..]",
            r##"world w { map lines(input)[1..]; walls "#"; floor "." }; 1"##,
        ),
        (
            r##"world w { map input; walls "#"; floor "-" }; 1"##,
            "; 7\n\n    ###\n#####.#\n#@ $  #\n#######",
            "<stdin>:1:1",
            r##"world w { map lines(input)[1..]; walls "#"; floor "-" }; 1"##,
        ),
        (
            r#"world w { map input; walls "1" }; 1"#,
            "11111\n10001\n11101\n3 5",
            "<stdin>:4:1",
            r#"world w { map [chars(line) for line in lines(input)]; walls "1" }; 1"#,
        ),
        (
            "world w { map input }; 1",
            "[[0, 1, 0],\n [0, 0, 0]]",
            r#"split(TEXT, "]")"#,
            r#"world w { map [numbers(row) for row in split(input, "]")] }; assert width == 3"#,
        ),
        (
            "world w { map input }; 1",
            "rows = [\n  'a.b',\n  '...',\n]",
            "<stdin>:1:8",
            "world w { map [chars(line) for line in lines(input)] }; 1",
        ),
        (
            "world w { maze input }; 1",
            "+---+---+\n| * * * |\n+---+ * +\n|     * |\n+---+---+",
            "<stdin>:2:5",
            r#"world w { maze replace(input, "*", " ") }; 1"#,
        ),
        (
            "world w { maze input }; 1",
            "┌──┬──┐\n│  │  │\n│..╵  │\n│     │\n└─────┘",
            "<stdin>:3:2",
            r#"world w { maze replace(input, ".", "─") }; 1"#,
        ),
        (
            "world w { maze input }; 1",
            "┌───┐\n│┄┄╮│\n├─╴┆│\n│┄┄╯│\n└───┘",
            "<stdin>:2:3",
            r#"world w { maze join(if c in "┄┆╮╯" { " " } else { c } for c in input) }; 1"#,
        ),
        (
            "print numbers(input)",
            "2 m² ٣ ٤",
            "`٣`",
            r#"print numbers(replace(replace(input, "٣", "3"), "٤", "4"))"#,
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
fn maps_that_mean_their_shape_draw_no_warning() {
    let maps = [
        // Names beside the openings, a yard before the door, and rooms far apart.
        " S\n#.###\n#...#\n###.#\n   E",
        " #####\nA....#\n #.#..B\n #####",
        "S....\n##.##\n#...#\n#####",
        "  #\n####  ####\n#..####..#\n#........#\n##########",
        "  ..#\n  ...\n#..#.\n.....",
        "[]()\n()[]",
    ];
    for map in maps {
        walk(
            &["-e", r##"world w { map input; walls "#" }; assert true"##],
            map,
        )
        .gives("");
    }
}

#[test]
fn characters_are_read_as_they_look_or_are_named() {
    walk(&["-e", "print numbers(input)"], "−7").gives("[-7]");
    walk(&[], "3R2 # first\n# a comment").gives("0369ab");
    walk(&["-e", "world w { map input }; 1"], "a\x1b[31mb").fails(1, "bad-map", "U+001B");
    walk(&[], "3\u{200b}R").fails(1, "unknown-command", "U+200B, a zero-width space");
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
