//! Tests of maps and ambiguous input that cannot be scripts in `tests/language`, because they
//! generate their cases, need control characters or depend on the command line.

use crate::harness::{Outcome, script, walk};

#[test]
fn rectangle_points_at_what_is_missing() {
    let code = "world w { map input; rectangle }; print len(cells)";
    walk(&["-e", code], "\nabc\r\ndef \r\n\r\n").assert_prints("6");
    for (map, place) in [
        ("abc\nab\nabc", "2:1"),
        ("ab\nabc", "1:1"),
        ("abc\n\nabc", "2:1"),
        ("abc\na c", "2:2"),
        (" bc\nabc", "1:1"),
    ] {
        let ran = walk(&["--format", "json", "-e", code], map);
        ran.assert_fails(1, "bad-map", &format!("<stdin>:{place}"));
    }
    let words = "world w { map [words(line) for line in lines(input)]; rectangle }; 1";
    walk(&["-e", words], "1 2\n3").assert_fails(1, "bad-map", "<stdin>:2:1");
    let hexagons = "world w { like hex; map input; rectangle }; print len(cells)";
    walk(&["-e", hexagons], "a b\n c d\ne f").assert_prints("6");
    walk(&["-e", hexagons], "a b\n c d\ne").assert_fails(1, "bad-map", "<stdin>:3:1");
}

#[test]
fn labels_that_look_alike_match() {
    let (heart, emoji, composed, decomposed) =
        ("\u{2764}", "\u{2764}\u{fe0f}", "\u{e9}", "e\u{301}");
    for (a, b) in [
        (heart, emoji),
        (composed, decomposed),
        ("#", "#\u{fe0e}"),
        ("\u{1ec7}", "e\u{302}\u{323}"),
        ("\u{d55c}", "\u{1112}\u{1161}\u{11ab}"),
    ] {
        for (drawn, named) in [(a, b), (b, a)] {
            let length = drawn.chars().count();
            let map = format!(r#"world w {{ map ".{drawn}""#);
            for (code, expected) in [
                (
                    &format!(r#"{map}; start "{named}" }}; print len(here.label)"#),
                    length.to_string().as_str(),
                ),
                (
                    &format!(r#"{map}; walls "{named}" }}; print ahead.wall"#),
                    "true",
                ),
                (
                    &format!(r#"{map} }}; print find("{named}").col, len(find_all("x{named}"))"#),
                    "1 1",
                ),
                (
                    &format!(
                        r#"{map} }}; here.label = "{named}"; print find("{drawn}").col, len(find_all("{drawn}"))"#
                    ),
                    "0 2",
                ),
                (
                    &format!(
                        r#"world w {{ map ".."; walls "{named}" }}; ahead.label = "{drawn}"; print ahead.wall"#
                    ),
                    "true",
                ),
                (
                    &format!(
                        r#"world w {{ map "{drawn}{named}"; start "{named}" }}; print here.col"#
                    ),
                    "1",
                ),
            ] {
                println!("{code}");
                script(code).assert_prints(expected);
            }
        }
    }
    script(r#"world w { map "2" }; print find("²").open"#).assert_prints("false");
    // Each route gets a fresh world, which has forgotten the label.
    let code = format!(
        r#"world w {{ map "ab"; key "x" {{ here.label = "{emoji}" }}; answer len(find_all("{heart}")) }}"#
    );
    walk(&["-e", &code], "x\n1\nx1x\n").assert_prints("1\n0\n2");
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
