//! `show`, `--show`, `--trace` and `--svg`.

use crate::figures::{svg, texts};
use crate::harness::{Sandbox, project, script, walk};
use roxmltree::Document;

pub const SCENES: [&str; 9] = [
    "9R3R5",
    r##"world w { map [chars(r) for r in ["猫犬a", "b#鳥", "x y"]]; walls "#"; edge wrap }; 2R1L1; cell(0, 1).mark = 3"##,
    "world w { size 4, 3; edge block; wall row(0)[1..3] south; wall cell(1, 2) east }; R1L3; cell(2, 0).mark = 12",
    "world plane; 2R1; ahead.wall = true; point(-1, 0).mark = 1",
    r#"world w { like hex; map [" a b", "c d e", " f g"]; wall "d" northwest }; 1R1R3"#,
    r#"world pentagon; follow "FcFcFaF""#,
    "world triangle; FLF; here.mark = 2; beside(1).wall = true",
    r#"world w { node "A" to "B C"; node "B" to "C A A2"; node "C" to "A B"; node "A2" to "B" }; 1"#,
    "world w { size 3, 2; glue column(2) east to reverse(column(0)) west }; 4",
];

#[test]
fn text_pictures() {
    let pictures =
        SCENES.map(|scene| format!("{scene}\n\n{}", script(&format!("{scene}; show")).out));
    insta::assert_snapshot!(pictures.join("\n"));
}

#[test]
fn a_large_world_is_shown_whole_but_cropped_after_a_move_in_the_repl() {
    let world = "world w { size 1000, 1000; start cell(500, 500) }";
    let whole = script(&format!("{world}; show")).out;
    let lines: Vec<_> = whole.lines().collect();
    assert!(
        lines.len() <= 62 && lines.iter().all(|line| line.chars().count() <= 120),
        "{whole}"
    );
    assert!(
        whole.contains('→') && !whole.contains("(cropped)"),
        "{whole}"
    );

    let close_up = walk(&["repl"], format!("{world}\n1")).err;
    assert!(
        close_up.contains("[→]") && close_up.ends_with("(cropped)\n"),
        "{close_up}"
    );
}

#[test]
fn a_picture_of_an_infinite_world_frames_what_was_changed() {
    for world in ["plane", "hex", "triangle", "cairo"] {
        for (change, sign) in [
            ("wall = true", '▒'),
            ("mark = 7", '7'),
            ("label = \"X\"", 'X'),
        ] {
            let signs = |before: &str| {
                let picture = script(&format!(
                    "world {world}; {before}; point(500, 3).{change}; show"
                ))
                .out;
                let (map, _caption) = picture.trim_end().rsplit_once('\n').unwrap();
                map.lines().filter(|line| line.contains(sign)).count()
            };
            assert_eq!(signs("left"), 1, "{world} {change}");
            assert_eq!(signs("3"), 1, "{world} {change}");
            assert_eq!(
                signs(&format!("point(-40, 90).{change}")),
                2,
                "{world} {change}"
            );
        }
    }
    let labelled = svg(&["-e", "world plane; point(30, 3).label = \"X\""], "");
    assert_eq!(texts(&Document::parse(&labelled).unwrap(), "labels"), ["X"]);
    // Marks on the walker's path are framed along with the path.
    let painted = script("world plane; repeat 99 { here.mark = 1; forward }; show").out;
    assert!(
        painted.starts_with('↑') && !painted.contains("(cropped)"),
        "{painted}"
    );
}

#[test]
fn a_change_shows_however_far_it_lies() {
    let far = 4_000_000_000_000_000_000_i64;
    for world in ["plane", "hex", "triangle", "cairo"] {
        for (x, y) in [(far, 3), (3, far), (-far, 3), (3, -far)] {
            for route in ["left", "2"] {
                let code = format!("world {world}; point({x}, {y}).wall = true; {route}; show");
                assert!(script(&code).out.contains('▒'), "{code}");
            }
        }
    }
}

#[test]
fn far_changes_are_not_shrunk_for_an_idle_walker() {
    let code = "world plane; for i in 0..60 { point(9000 + i, 9000 + i % 9).wall = true }; show";
    assert_eq!(script(code).out.matches('▒').count(), 60);
}

#[test]
fn a_flat_tiling_is_outlined_with_its_changes() {
    let shown = |change: &str| script(&format!("world triangle; {change}; show")).out;
    for (change, sign) in [
        ("ahead.wall = true", '▒'),
        ("point(2, 0).label = \"X\"", 'X'),
    ] {
        let picture = shown(change);
        assert!(
            picture.contains(sign) && picture.contains('↓') && picture.contains('⣀'),
            "{picture}"
        );
    }
}

#[test]
fn a_disc_is_centred_on_a_change_if_the_walker_is_idle() {
    let code = |distance: u32, route: &str| {
        format!(
            "world w {{ regular 5, 4 }}; let c = here
            for i in 0..{distance} {{ c = next(c, 2 + i % 2) }}; c.label = \"X\"; {route}"
        )
    };
    for distance in [1, 2, 3, 4, 5, 40] {
        let picture = script(&code(distance, "show")).out;
        assert!(
            picture.lines().rev().skip(1).any(|line| line.contains('X')),
            "{picture}"
        );
        assert_eq!(picture.contains("drawn around"), distance > 2, "{picture}");
    }
    let drawn = svg(&["-e", &code(40, "")], "");
    assert_eq!(texts(&Document::parse(&drawn).unwrap(), "labels"), ["X"]);
    assert!(!script(&code(40, "1; show")).out.contains("drawn around"));
}

#[test]
fn a_trace_lists_each_change_of_a_cell() {
    let code = "world w { map \"ab\" }\nhere.mark = 3\nahead.wall = true\nhere.label = \"c\"\nswap(here, ahead)";
    let lines = [
        r#"<code>:2:1       mark    "a" at cell(0, 0) is 3"#,
        r#"<code>:3:1       wall    "b" at cell(0, 1) is true"#,
        r#"<code>:4:1       label   "c" at cell(0, 0)"#,
        r#"<code>:5:1       swap    "b" at cell(0, 0) and "c" at cell(0, 1)"#,
    ];
    let traced = walk(&["--trace", "-e", code], "").err;
    assert!(traced.ends_with(&(lines.join("\n") + "\n")), "{traced}");
    let flips = walk(
        &["--trace", "-e", "repeat 300 { here.mark = 1 - here.mark }"],
        "",
    );
    assert_eq!(flips.err.matches(" mark ").count(), 300);
}

#[test]
fn options_draw_and_trace_on_standard_error() {
    let ran = walk(&["--show"], "1\n2\n");
    assert_eq!(
        (ran.out.as_str(), ran.err.matches("facing east").count()),
        ("03\n036\n", 2)
    );
    assert_eq!(walk(&["--animate"], "1\n2\n"), ran);
    let ran = walk(
        &[
            "--trace",
            "-e",
            "world w { map \"ab\"; wall \"b\" east }\nforward 2; L1",
        ],
        "",
    );
    assert_eq!(ran.out, "ab!\n");
    insta::assert_snapshot!(ran.err);
}

#[test]
fn the_last_walk_is_drawn_even_after_an_error() {
    assert!(svg(&[], "1\n2\nX\n").contains("2 steps</title>"));
    assert!(svg(&["-e", "1; walk { 3 }; fail \"no\""], "").contains("3 steps</title>"));
}

#[test]
fn a_million_steps_of_the_ant_are_under_5_mb() {
    assert!(
        svg(
            &[project("examples/ant.walk").to_str().unwrap()],
            "RL 1000000"
        )
        .len()
            < 5_000_000
    );
}

#[test]
fn a_picture_never_replaces_a_script() {
    let folder = Sandbox::new().with("mine.walk", "left");
    folder
        .walk(&["--svg", "mine.walk"], "1")
        .assert_fails(2, "file-exists", "mine.walk");
    assert_eq!(folder.read("mine.walk"), "left");
}

#[test]
fn the_name_of_another_format_is_refused() {
    let folder = Sandbox::new();
    for name in ["a.gif", "a.PNG", "a.svg.jpeg", "a.svgz"] {
        let ran = folder.walk(&["--svg", name, "-e", "print 7"], "");
        ran.assert_fails(2, "cannot-write", "pictures are SVG");
        let typed = folder.walk(&["repl"], format!("1\n:svg {name}"));
        assert!(typed.err.contains("pictures are SVG"), "{typed:?}");
        assert!(ran.out.is_empty() && !folder.path(name).exists(), "{name}");
    }
}

#[test]
fn an_unwritable_picture_path_is_rejected_before_the_run() {
    let folder = Sandbox::new().with("file", "");
    for path in ["absent/a.svg", "file/a.svg", ".", "absent/"] {
        let ran = folder.walk(&["--svg", path, "-e", "print 7"], "");
        ran.assert_fails(1, "cannot-write", path);
        assert_eq!(ran.out, "");
    }
}

#[cfg(unix)]
#[test]
fn a_picture_has_standard_output_to_itself() {
    let folder = Sandbox::new();
    for target in ["- > f", "/dev/stdout > f", "/dev/stdout | cat > f", "f > f"] {
        let ran = folder.shell(&format!("walk -e 'print 7' --svg {target}"));
        assert_eq!((ran.status, ran.err.as_str()), (0, "7\n"), "{target}");
        assert!(Document::parse(&folder.read("f")).is_ok(), "{target}");
    }
    let ran = folder.shell("echo 2 | walk --svg - --format json > f");
    assert!(ran.err.starts_with("{\"route\"") && Document::parse(&folder.read("f")).is_ok());
    folder
        .shell("echo kept > f; walk -e 'print 7' --svg /dev/stderr 2>> f")
        .assert_prints("7");
    assert!(folder.read("f").starts_with("kept\n<svg"));
    folder
        .shell("walk -e 'print 7' --svg /dev/null > /dev/null")
        .assert_prints("");
}

#[test]
fn a_picture_obeys_the_limit() {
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
    assert!(Document::parse(&ran.out).is_ok() && ran.out.len() < 1 << 20);
}

#[test]
fn a_straight_run_takes_no_memory() {
    for (world, moves, end) in [
        ("plane", "forward 30_000_000", "0,30000000"),
        ("hex", "right; repeat 30_000_000 { forward }", "30000000,0"),
        (
            "plane",
            "repeat 10_000_000_000 { 2R1L }",
            "10000000000,20000000000",
        ),
        (
            "w { size 300_000, 1 }",
            "while ahead.open { forward }",
            "299999,0",
        ),
    ] {
        let (folder, code) = (
            Sandbox::new(),
            format!("world {world}; {moves}; print here"),
        );
        let ran = folder.walk(
            &[
                "--max-memory",
                "3M",
                "-e",
                &code,
                "--svg",
                "a.svg",
                "--show",
            ],
            "",
        );
        assert_eq!((ran.status, ran.out.trim_end()), (0, end), "{ran:?}");
        let blocks = ran.err.matches(|c| ('▀'..='▟').contains(&c));
        assert!(blocks.count() > 40, "{ran:?}");
        assert!(folder.read("a.svg").len() < 20_000, "{code}");
    }
}

#[test]
fn the_answer_comes_although_the_picture_exceeds_a_limit() {
    let folder = Sandbox::new().with("a.svg", "old");
    let torus = "world w { size 999, 1000; edge wrap; key \"Z\" { print 1; while steps < 400_000 { 1R1L } } }";
    let script = format!("{torus}; follow \"Z\"; print here");
    for (limit, code, input, out) in [
        ("--max-memory=4M", script.as_str(), "", "1\n200,0\n"),
        (
            "--max-memory=4M",
            torus,
            "1\nZ\n",
            "1,0 east\n1\n200,0 east\n",
        ),
        ("--max-steps=500", "world plane; 900", "", "0,900 north\n"),
    ] {
        for picture in ["--svg=a.svg", "--show"] {
            let ran = folder.walk(&[limit, picture, "-e", code], input);
            assert_eq!((ran.status, ran.out.as_str()), (1, out), "{ran:?}");
            assert!(
                ran.err.contains("]: the picture needs more than"),
                "{ran:?}"
            );
        }
    }
    assert_eq!(folder.read("a.svg"), "old");

    let routes = folder.walk(&["--max-memory=4M", "--svg=a.svg", "-e", torus], "Z\n3\n");
    assert!(routes.status == 0 && folder.read("a.svg").contains(" 3 steps"));
    let endless = "print 1; while true { 9R9R9R }";
    let ran = folder.walk(&["--max-steps=999", "--svg=a.svg", "-e", endless], "");
    ran.assert_fails(1, "max-steps", "this loop was still running");
    assert!(ran.out == "1\n" && folder.read("a.svg").contains("class=\"path\""));
}

#[test]
fn a_picture_of_a_skipped_loop_is_that_of_its_cycle() {
    let ring = "world w { map \"abc\"; edge wrap }";
    let picture = |iterations: &str| {
        let code = format!(
            "{ring}; repeat {iterations} {{ here.mark = 1 - here.mark; forward }}; print here"
        );
        let ran = walk(&["--max-steps", "20000", "--show", "-e", &code], "");
        let (map, caption) = ran.err.trim_end().rsplit_once('\n').unwrap();
        (ran.out.clone(), map.to_owned(), caption.to_owned())
    };
    let (few, many) = (picture("10"), picture("1_000_000_000_000"));
    assert_eq!((few.0, few.1), (many.0, many.1));
    assert!(many.2.contains("1,000,000,000,000 steps"), "{}", many.2);
}

#[test]
fn a_trace_lists_every_step() {
    let ring = "world w { map \"abc\"; edge wrap }";
    let ran = walk(
        &[
            "--trace",
            "-e",
            &format!("{ring}; repeat 100 {{ forward }}; print 0"),
        ],
        "",
    );
    assert_eq!(ran.err.matches("forward").count(), 100);
}
