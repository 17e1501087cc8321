//! Ambiguous input is an error, and a script can state which reading it means.

use crate::harness::{Outcome, script, walk};

#[test]
fn ambiguous_input_needs_an_explicit_reading() {
    // A script, its input, a piece of the error, and a script that says what it means.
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
            "room-12",
            "`room-12`",
            r#"print numbers(replace(input, "-", " "))"#,
        ),
        (
            "print numbers(input)",
            "x-3",
            "<stdin>:1:1",
            r#"assert numbers(replace(input, "-", " -")) == [-3]"#,
        ),
        (
            "print numbers(input)",
            "12,000",
            "`12,000`",
            r#"print numbers(replace(input, ",", " "))"#,
        ),
        (
            "print numbers(input)",
            "1 –3",
            "<stdin>:1:3",
            r#"print numbers(replace(input, "–", " "))"#,
        ),
        (
            r#"world w { map input; walls "1"; floor "." }; 1"#,
            "1 1 1\n1 S 1\n1 1 1",
            "<stdin>:1:2",
            r#"world w { map [chars(line) for line in split(input, "\n")]; walls "1"; floor "." }; assert width == 5"#,
        ),
        (
            r##"world w { map input; walls "#"; floor "." }; 1"##,
            "# # # #\n#     #\n# S G #\n# # # #",
            "words",
            r#"world w { map [[line[i] for i in 0..len(line) if i % 2 == 0] for line in lines(input)]; floor "." }; assert width == 4"#,
        ),
        (
            "world w { map input; floor 0 }; 1",
            "10 2 33\n4 S -1",
            "<stdin>:1:3",
            "world w { map [words(line) for line in lines(input)]; floor 0 }; 1",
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
            r#"world w { arrows "U R D L" }; follow input"#,
            "R75,U30",
            "counted",
            r#"world w { arrows "U R D L" counted }; follow input"#,
        ),
        (
            r#"world w { arrows "u r d l" }; follow input"#,
            "rrRR",
            "turns",
            r#"world w { keys "L R F B"; numbers decimal; arrows "u r d l" }; follow input"#,
        ),
    ];
    for (code, input, piece, plain) in cases {
        println!("{code}");
        let refused = walk(&["-e", code], input);
        refused.assert_fails(1, "misread", piece);
        assert_eq!(refused.out, "");
        let ran = walk(&["-e", plain], input);
        assert!(
            ran.status == 0 && ran.err.is_empty(),
            "{plain}\n{}",
            ran.err
        );
    }
}

#[test]
fn a_misread_route_gets_no_answer_and_the_other_lines_do() {
    for (world, route) in [
        ("world plane", "1,000"),
        (r#"world w { arrows "U R D L" }"#, "R75"),
        (r#"world w { arrows "u r d l" }"#, "rR"),
    ] {
        let ran = walk(&["-e", world], format!("1\n{route}\n2\n"));
        ran.assert_fails(1, "misread", "<stdin>:2:");
        let unknown = walk(&["-e", world], "1\n?\n2\n");
        assert_eq!(ran.out, unknown.out);
    }
}

#[test]
fn lints_on_the_script_are_warnings() {
    let cases = [
        (
            "world plane; right 90",
            "degrees",
            "world plane; right 90 % here.sides",
        ),
        (
            r#"world w { map "ab" }; while ahead != find("G") { forward }"#,
            "\"G\"",
            r#"world w { map "ab" }; if find("G").open { 1 }"#,
        ),
        (
            "world w { size 7, 7 }; explore until here == point(6, 6)",
            "`cell(y, x)`",
            "world w { size 7, 7 }; let c = point(6, 6); explore until c.open and here == c or here == point(6, -6)",
        ),
        (
            r#"world w { map ["ab", "cd"] }; let goal = point(1, 1); repeat 3 { if here != goal { left } }"#,
            "northwards",
            r#"world w { map ["ab", "cd"] }; assert here != point(2, 2)"#,
        ),
    ];
    for (code, piece, plain) in cases {
        script(code).assert_warns("misread", piece);
        assert_eq!(script(plain).err, "", "{plain}");
    }
    script("world w { size 7, 7; start point(6, 6) }").assert_fails(1, "nowhere", "`cell(y, x)`");
}

/// Reads a map whose lines are separated by `/`, and prints its height.
fn read_map(expression: &str, lines: &str) -> Outcome {
    let code = format!(r##"world w {{ map {expression}; walls "#" }}; print height"##);
    walk(&["-e", &code], lines.replace('/', "\n"))
}

#[test]
fn a_header_or_a_footer_is_rejected() {
    let maps = [
        "S#G./.#../....",
        "####/#SG#/####",
        "  ##/###./#@.$#",
        "0101/0001/0100",
        "⬛⬜⬜⬜/⬜⬛⬜⬜/⬜⬜⬜⬜",
    ];
    let margins = [
        ("Stage 1/", ""),
        ("Maze/", ""),
        ("# Level 1//", ""),
        ("3 4/", ""),
        ("4x3/", ""),
        ("2/3 4/", ""),
        ("type octile/height 3/width 4/map/", ""),
        ("```/", "/```"),
        ("```text/", "/```"),
        ("~~~/", "/~~~"),
        ("", "/2R2L1"),
        ("", "/RRDDL"),
        ("", "//>>v<"),
        ("", "//R 4/U 14/L 3/D 1"),
        ("Stage 1/", "/3R2"),
    ];
    for (map, (header, footer)) in maps.iter().flat_map(|map| margins.map(|it| (map, it))) {
        let input = format!("{header}{map}{footer}");
        println!("{input}");
        let first = header.split('/').filter(|line| !line.is_empty()).count();
        let (slice, line) = match (first, footer) {
            (0, _) => (
                "0..3".to_owned(),
                3 + footer.len() - footer.trim_start_matches('/').len(),
            ),
            (_, "") => (format!("{first}.."), 1),
            _ => (format!("{first}..{}", first + 3), 1),
        };
        let refused = read_map("input", &input);
        refused.assert_fails(1, "misread", &format!("<stdin>:{line}:1]"));
        // Both fixes that the help suggests must work.
        refused.assert_fails(1, "misread", &format!("`map lines(TEXT)[{slice}]`"));
        read_map(&format!("lines(input)[{slice}]"), &input).assert_prints("3");
        read_map(r#"[chars(line) for line in split(input, "\n")]"#, &input)
            .assert_prints(&input.split('/').count().to_string());
    }
    // These headers and footers are as wide as the map, or consist of its labels.
    for input in [
        "```/S#G/.#./.../```",
        "3 3/S#G/.#./...",
        "3 3/123/456/789",
        "S#G/.#./.../3R2",
        "Stage 1/abc/def",
    ] {
        read_map("input", input).assert_fails(1, "misread", "a row of cells");
    }
}

#[test]
fn irregular_maps_are_accepted() {
    let maps = [
        // Names beside the openings, a yard before the door, and rooms far apart.
        " S/#.###/#...#/###.#/   E",
        " #####/A....#/ #.#..B/ #####",
        "    A/    A/  ##.###/BC.....#/  #.##.#/   D  Z/   E  Z",
        "S..../##.##/#...#/#####",
        "  #/####  ####/#..####..#/#........#/##########",
        "  ..#/  .../#..#./.....",
        // Rectangles whose first row is unlike the others.
        "[]()/()[]",
        "S/#/G",
        "S#G/###/...",
        "abc/.../...",
        "~~~~/..../....",
        // Ragged maps of terrain, of names, of digits and of regions.
        "S.G/.....",
        "  ~~~/ ...../.......",
        "S...//...G",
        "..../..../G",
        " a/bcd",
        "ab//c d",
        "ABCDEF/GHIJKL/MN/OP",
        "0123/45/67/89ab",
        "3/74/246/8593",
        "123/456/78",
        "AA/BBBB/BBBB",
        "  11/  11/223344/223344/    5566",
    ];
    for map in maps {
        println!("{map}");
        read_map("input", map).assert_prints(&map.split('/').count().to_string());
    }
    let tall_track = format!("/->--\\\n{}\\----/", "|    |\n".repeat(30));
    walk(&["-e", "world w { map input }; print height"], tall_track).assert_prints("32");
    for map in [
        "# #\n# #",
        "S G",
        "S   G\n# # #",
        "S\n\n  G",
        "S # G\n  #\n  ##",
    ] {
        let code = r##"world w { map input; walls "#"; floor "." }; assert true"##;
        walk(&["-e", code], map).assert_prints("");
    }
}

#[test]
fn a_minus_straight_after_a_digit_is_a_dash() {
    for (text, numbers) in [
        ("2-4 5--3", "[2, 4, 5, -3]"),
        ("2024-12-31", "[2024, 12, 31]"),
        ("-1−2 ２－３", "[-1, 2, 2, 3]"),
        (
            "x=-3,-4 2 -4 <-5..-6 room--7",
            "[-3, -4, 2, -4, -5, -6, -7]",
        ),
    ] {
        walk(&["-e", "print numbers(input)"], text).assert_prints(numbers);
        script(&format!("print numbers({text:?})")).assert_prints(numbers);
    }
}

#[test]
fn a_word_that_a_cell_was_given_later_is_one_label() {
    for map in [r#""102""#, "[[1, 0, 2]]"] {
        let relabelled = format!(r#"world w {{ map {map} }}; cell(0, 2).label = "10""#);
        script(&format!(
            r#"{relabelled}; print [c.col for c in find_all("10")]"#
        ))
        .assert_prints("[2]");
    }
}

#[test]
fn a_number_or_a_word_is_not_split_into_labels() {
    let walls = |map: &str, walls: &str| {
        let world = format!("world w {{ map {map}; walls {walls} }}");
        script(&format!(
            "{world}; print [c.col for c in cells if c.wall], len(find_all({walls}))"
        ))
    };
    walls("[[0, 1, 0]]", "-1").assert_prints("[] 0");
    walls("[[0, 1, 2]]", "12").assert_prints("[] 0");
    walls(r#""012""#, "12").assert_prints("[] 0");
    walls("[[0, -1, 1, 12]]", r#""-1 12""#).assert_prints("[1, 3] 2");
    walls("[[0, 1, 2]]", r#""1 2""#).assert_prints("[1, 2] 2");
    walls("[[0, 1, 2]]", r#"["12"]"#).assert_prints("[] 0");
    walls("[[0, 1, 2]]", r#""34""#).assert_prints("[] 0");
    walls(r#""abc""#, r#"["a b c"]"#).assert_prints("[] 0");
    // Where each character is a cell, each character is a label.
    walls(r#""012""#, r#""12""#).assert_prints("[1, 2] 2");
    walls(r#"[chars("012")]"#, r#""12""#).assert_prints("[1, 2] 2");
    walls(r##"[words(". # O")]"##, r##""#O""##).assert_prints("[1, 2] 2");
    for (map, word, spaced) in [
        ("[[0, 1, 2]]", "12", "1 2"),
        ("[[0, 1, 2]]", "-1", "- 1"),
        (r#"[words("0 1 2")]"#, "12", "1 2"),
        (r#"[["land", "s", "a"]]"#, "sea", "s e a"),
        (r#"[["T1", "*"]]"#, "T*", "T *"),
    ] {
        let spellings = format!(r#"`["{word}"]` for one label, or `"{spaced}"`"#);
        walls(map, &format!("{word:?}")).assert_fails(1, "misread", &spellings);
    }
    script("world w { node 1 to 23; node 2 to 1; node 3 to 1 }").assert_fails(
        1,
        "unknown-label",
        "\"23\"",
    );
}

#[test]
fn a_map_with_tabs_is_read_as_its_error_advises() {
    let pasted = "S\t\t#\r\n\t\t\r\n\t.\tG\r\n";
    let settings = r#"map [split(line, "\t") for line in split(TEXT, "\n")]; floor ".""#;
    walk(&["-e", "world w { map input }; 1"], pasted).assert_fails(1, "bad-map", settings);
    let code = format!(
        "let TEXT = input; world w {{ {settings} }}; print width, join(c.label for c in cells)"
    );
    walk(&["-e", &code], pasted).assert_prints("3 S.#.....G");
}

#[test]
fn characters_are_read_as_they_look_or_are_named() {
    walk(&["-e", "print numbers(input)"], "−7").assert_prints("[-7]");
    walk(&[], "3R2 # first\n# a comment").assert_prints("0369ab");
    walk(&["-e", "world w { map input }; 1"], "a\x1b[31mb").assert_fails(1, "bad-map", "U+001B");
    for image in [
        &b"\x89PNG\r\n\x1a\n"[..],
        b"P5 2 1 255\n\0\x01",
        b"P5 2 1 255\n\x01\x02",
    ] {
        let ran = walk(&["-e", "world w { map input }; 1"], image);
        assert!(
            ran.status == 1 && ran.err.contains("only text, not an image"),
            "{ran:?}"
        );
    }
    walk(&[], "3\u{200b}R").assert_fails(1, "unknown-command", "U+200B, a zero-width space");
    script("print max(1，2)").assert_fails(1, "syntax", "U+FF0C");
    script("world m { size 5, 2; start cell(4, 1) }").assert_fails(1, "nowhere", "2 rows");
}

#[cfg(unix)]
#[test]
fn unread_routes_are_a_warning() {
    let code = "let n = 1; n += 1; world w { size n, 1 }";
    crate::harness::Sandbox::new()
        .with("routes", "1\n")
        .shell(&format!("walk -e '{code}' < routes"))
        .assert_warns("ignored", "not a world file");
    assert_eq!(script(code).err, "");
}
