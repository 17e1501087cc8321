//! Maps and mazes as people draw them.

use crate::harness::{all_give, script, walk};

#[test]
fn mazes_are_read_as_they_are_drawn() {
    let code =
        r#"world m { maze input; start "S" }; explore until here.label == "G"; print cost, trail"#;
    let drawings = [
        "+--+--+--+\n|S    |  |\n+--+  +  +\n|      G\n+--+--+--+",
        "o---o---o\n| S     |\no---o   o\n| G     |\no---o---o",
        "╭───────╮\n│ S     │\n├───╴   │\n│ G     │\n╰───────╯",
        " ___ ___\n| S     |\n|___    |\n| G     |\n|___ ___|",
        "+ - + - +\n| S     |\n|       |\n+ - +   +\n|       |\n| G     |\n+ - + - +",
        "---------\n| S     |\n-----   |\n| G     |\n---------",
    ];
    for drawing in drawings {
        walk(&["-e", code], drawing).assert_prints("3 S..G");
    }
}

#[test]
fn maze_columns_are_display_columns_or_characters() {
    let code = "world m { maze input }; explore; print [[c.label, c.cost] for c in cells]";
    for drawing in [
        "+--+--+\n|🐭|猫|\n+--+--+",
        "+--+--+\n|🐭 |猫 |\n+--+--+",
        "┏━┳━┓\n┃🐭┃猫┃\n┗━┻━┛",
    ] {
        walk(&["-e", code], drawing).assert_prints(r#"[["🐭", 0], ["猫", -1]]"#);
    }
}

#[test]
fn a_misaligned_maze_is_rejected_at_the_cause() {
    let cases = [
        ("+--+--+\n|S  G |\n+--+---+", "3:8"),
        ("+---+---+\n|     | |\n+---+---+", "2:7"),
        ("+---+---+\n|       |\n+-----+-+", "3:7"),
        (
            "┌───┬───┐\n│   │   │\n│   ╵  │\n│       │\n└───────┘",
            "3:8",
        ),
        ("┌─┬─┐\n├─╴ │\n└───┘", "1:3"),
        ("+--+\n|  |\n+  +\n|  |\n+  +\n+--+", "6:1"),
        ("Maze 1\n+--+\n|  |\n+--+", "1:1"),
        ("+--+\n|  |\n+--+\nsolved", "4:1"),
        ("+--+\n|  | >\n+--+", "2:6"),
        ("#####\n#   #\n#####", "1:1"),
    ];
    for (drawing, place) in cases {
        println!("{drawing}");
        walk(&["-e", "world m { maze input }; 1"], drawing).assert_fails(
            1,
            "bad-maze",
            &format!("<stdin>:{place}]"),
        );
    }
}

#[test]
fn an_ambiguous_drawing_needs_a_size() {
    let read = |size: &str, drawing: &str| {
        let code = format!("world m {{ maze input; {size} }}; print width, height");
        walk(&["-e", &code], drawing)
    };
    let few_posts = "┌───────┬───────┐\n│       │       │\n│       ╵       │\n│               │\n└───────────────┘";
    // Each case is a drawing, the position of the error, and the sizes that resolve it.
    let cases: [(&str, &str, &[&str]); 9] = [
        ("+-----+\n|S#...|\n|...#G|\n+-----+", "2:2", &["1, 1"]),
        ("┌─────┐\n│S   G│\n└─────┘", "2:2", &["1, 1"]),
        ("+-+\n| |\n+-+\n\n+-+\n| |\n+-+", "5:1", &["1, 3"]),
        ("┌─┐\n└─┘\n┌─┐\n└─┘", "3:1", &["1, 3"]),
        (few_posts, "1:1", &["4, 2", "2, 2"]),
        (
            "+-----+-----+\n|     |     |\n|     +     |\n|           |\n+-----------+",
            "1:1",
            &["4, 2", "2, 2"],
        ),
        (
            "┌───┬───┐\n│   │   │\n│   │   │\n│   │   │\n└───┴───┘",
            "1:1",
            &["2, 2", "2, 1"],
        ),
        (
            " __    __\n/  \\__/  \\\n\\__/  \\__/\n/  \\__/  \\\n\\__/  \\__/",
            "2:1",
            &[],
        ),
        (" / \\ / \\\n|   |   |\n \\ / \\ /", "1:4", &[]),
    ];
    for (drawing, place, sizes) in cases {
        println!("{drawing}");
        read("", drawing).assert_fails(1, "misread", &format!("<stdin>:{place}]"));
        for size in sizes {
            read(&format!("size {size}"), drawing).assert_prints(&size.replace(',', ""));
        }
    }
    read("", few_posts).assert_fails(1, "misread", "`size 4, 2`, or `size 2, 2`");
    read("like hex", "+-+\n| |\n+-+").assert_fails(1, "misread", "hexagons");
    read("like hex; size 1, 1", "+-+\n| |\n+-+").assert_warns("ignored", "squares");
    for size in ["size 3, 2", "size 1, 2", "size 4, 3", "size 0, -1"] {
        read(size, few_posts).assert_fails(1, "bad-maze", "`size 2, 2`");
    }
    let costs = "world m { size 4, 2; maze input }; explore; print [c.cost for c in cells]";
    walk(&["-e", costs], few_posts).assert_prints("[0, 1, 4, 5, 1, 2, 3, 4]");

    // Posts or labels show that these cells are as long as they look.
    for (drawing, size) in [
        (
            "+-------+-------+\n|       |       |\n+-------+-------+",
            "2 1",
        ),
        (
            "┌───────┬───────┐\n│ start │ goal  │\n└───────┴───────┘",
            "2 1",
        ),
        ("+-----+\n|start|\n+-----+", "1 1"),
        ("+---+---+\n  /   \\\n+---+---+", "2 1"),
    ] {
        read("", drawing).assert_prints(size);
    }
}

#[test]
fn a_size_counts_the_cells_of_a_maze_only_in_the_same_world() {
    let parent = r#"world a { maze ["+-+-+", "|a b|", "+-+-+"]; size 2, 1 }"#;
    for (child, answer) in [
        ("edge wrap", "2 a"),
        ("size 3, 1", "3 "),
        (r#"maze ["+-+", "|c|", "+-+"]"#, "1 c"),
    ] {
        let code = format!("{parent}; world b {{ like a; {child} }}; print width, here.label");
        script(&code).assert_prints(answer);
    }
    script(r#"world w { maze "+-+"; size 1, 1; map "a" }"#).assert_fails(1, "said-twice", "`map`");
}

#[test]
fn equal_posts_may_have_any_walls_and_labels_between_them() {
    let code = "world m { maze input }; explore; print [[c.label, c.cost] for c in cells]";
    for drawing in [
        "+-+-+\n|- +|\n+-+ +\n|a b|\n+-+-+",
        "+___+___+\n| -   + |\n+___+   +\n| a   b |\n+___+___+",
        "#---#---#\n# -   + #\n#---#   #\n# a   b #\n#---#---#",
        "+   +   +\n  -   +\n+---+   +\n  a   b\n+   +   +",
    ] {
        println!("{drawing}");
        walk(&["-e", code], drawing).assert_prints(r#"[["-", 0], ["+", 1], ["a", 3], ["b", 2]]"#);
    }
}

#[test]
fn floor_makes_a_rectangle() {
    let labels =
        |settings| format!("world w {{ {settings} }}; print width, join(c.label for c in cells)");
    all_give(&[
        (
            &labels(r#"map [" b", "", "a c"]; floor "-""#),
            "3 -b----a-c",
        ),
        (
            &labels(r#"floor 0; map ["  ", "a   "]; rectangle"#),
            "4 0000a000",
        ),
        (&labels(r#"map "\na\nbc\n"; floor ".""#), "2 a.bc"),
        (
            &labels(r#"map [[1, ""], [2, 3, 4]]; floor " ""#),
            "3 1  234",
        ),
        (
            &labels(r#"like hex; map ["a   b", " c"]; floor "-""#),
            "5 a-bc-",
        ),
        (
            &labels(r#"maze ["+-+-+", "|a  |", "+-+-+"]; floor "-""#),
            "2 a-",
        ),
        (
            r##"world a { floor "#"; walls "#" }; world b { like a; map "a b" }; print ahead.wall"##,
            "true",
        ),
        (
            "let [floor, rectangle] = [1, 2]; print floor + rectangle",
            "3",
        ),
    ]);
    script(r#"world w { size 2, 2; floor "." }; 1"#).assert_warns("ignored", "`size`");
    script(r#"world w { map ["a" * 5000] + ["a"] * 5000; floor "." }; 1"#).assert_fails(
        1,
        "map-size",
        "16,000,000",
    );
}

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
            all_give(&[
                (
                    &format!(r#"{map}; start "{named}" }}; print len(here.label)"#),
                    &length.to_string(),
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
            ]);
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
fn a_map_with_no_open_cell_is_read_but_not_walked() {
    let world = r##"world w { map ["#X", "XX"]; walls "#X" }"##;
    script(&format!(r#"{world}; print len(find_all("X")), width"#)).assert_prints("3 2");
    script(&format!(
        "{world}; for c in row(1) {{ c.wall = false }}; jump cell(1, 0); 1; print here.col"
    ))
    .assert_prints("1");
    for movement in [
        "1",
        "back",
        "repeat 1000 { forward }",
        "jump cell(1, 1)",
        "explore",
        "with walker() { 1 }",
    ] {
        script(&format!("{world}; {movement}")).assert_fails(1, "bad-start", "");
    }
    walk(&["-e", world], "1\n").assert_fails(1, "bad-start", "<stdin>:1:1");
}
