//! Checks that every example gives its answer and rejects invalid input.

use crate::harness::{Outcome, Sandbox, project, walk};
use std::collections::HashSet;

/// The name of each example, an input and the expected output.
pub const CASES: [(&str, &str, &str); 37] = [
    ("ant", "RL 5", "-1,0 3"),
    ("carts", "/>-<\\\n|   |\n\\->-/", "2,0\n3,2"),
    ("crucible", "11111\n99991\n99991\n99991\n99991", "16\n8"),
    ("die", "NNESWWS\nEEEE", "15635624\n13641"),
    ("garden", "AAA\nABA\nAAA", "132\n68"),
    ("guard", ".#..\n...#\n.^..\n..#.", "5\n1"),
    ("hex-path", "ne,ne,ne,s,s,sw,nw", "1\n3"),
    ("hextiles", "e\nnwwswee\nnwwswee", "1\n0"),
    ("honeycomb", "33333120\n0000", "AENc!!b!M\nABHT!"),
    ("hyperbolic-ant", "4", "4 2"),
    ("hyperbolic-pentagons", "FcFcFcF\nFF\nF", "4,0\n2,0\n-"),
    ("icosian", "", "60 abejdihnmrtsopqklfgca"),
    ("island", "3 4\n1 1 0\n1 1 1 1\n1 0 0 1\n1 1 0 1", "3"),
    ("maze", "", "afkpupklqvwvqlkfabchghmrsxsrmnidejoty"),
    (
        "moebius",
        "",
        "on a, the cell to the right is g\non m, the cell to the right is g\non a, the cell to the right is g",
    ),
    ("monkey-map", " .\n..#.\n .\n\nL1", "3011\n2017"),
    (
        "moving-ai",
        "type octile\nheight 3\nwidth 4\nmap\n..T.\n....\n@...",
        "3.828",
    ),
    ("octagons", "", "84848884848 ends at 2,0 facing southwest"),
    ("pentagon", "FcFcFaF\nFF\nF", "3,0\n2,0\n-"),
    ("presents", "^v^v^v>", "3\n8"),
    ("rails", "101221102\n000000000", "BEDGHIFEH\nBEH"),
    (
        "random-maze",
        "",
        "48 steps: 2R3L1R1L1R1R2L1L1R1L3L3L1R3R1L1R2R1R1L1L1R2L1R1R2L1L2R1L1L2R1R2",
    ),
    ("reindeer", "#####\n#..E#\n#.#.#\n#S..#\n#####", "1004\n5"),
    ("ring-of-five", "5R5R5R5R5", "ABCDEFLbdjponmlkeXWVUQOMGA"),
    ("ring-of-three", "5R5R5", "ABCDEFLXWVUQOMGA"),
    ("robot", "7 3 north RAALAL\n0 0 west", "9 4 west\n0 0 west"),
    ("seats", "LLL\nLL.", "3\n5"),
    ("snake", "123/654/000", "6"),
    ("switches", "abcdefghi\nch", "-\n15,25,35"),
    ("taxicab", "R8, R4, R4, R8", "8\n4"),
    ("tilt", "...\n.#O\nO..", "6\n4"),
    (
        "turtle-road",
        "2RcL3LL22\nb",
        "ABCNYjmpsvy147edcbcdef\nABCDEFGHIJK?",
    ),
    (
        "vault",
        "########\n##a...b#\n###.@.##\n#cA...##\n########",
        "12\n4",
    ),
    ("virus", "..#\n#..\n...", "5587"),
    ("warped", "5R1R2L1\nL1", "0369cfgdab\n0!"),
    ("wires", "R8,U5,L5,D3\nU7,R6,D4,L4", "6\n30"),
    ("y-junction", "l\nrrr\nbb", "AD\nACBA\nABA"),
];

fn run(name: &str, input: &str) -> Outcome {
    walk(
        &[project(&format!("examples/{name}.walk")).to_str().unwrap()],
        input,
    )
}

#[test]
fn each_gives_its_answer() {
    for (name, input, output) in CASES {
        println!("{name}");
        run(name, input).assert_prints(output);
    }
}

#[test]
fn each_is_bundled_tested_clean_and_in_the_gallery() {
    let mut files: Vec<_> = std::fs::read_dir(project("examples"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    files.sort();
    assert_eq!(
        files,
        CASES.map(|(name, ..)| project(&format!("examples/{name}.walk")))
    );
    assert_eq!(walk(&["examples"], "").out.lines().count(), CASES.len());
    let gallery = std::fs::read_to_string(project("docs/gallery.md")).unwrap();
    for (file, (name, ..)) in files.iter().zip(CASES) {
        walk(&["examples", name], "")
            .assert_prints(std::fs::read_to_string(file).unwrap().trim_end());
        walk(&["check", file.to_str().unwrap()], "").assert_prints("");
        assert!(
            gallery.contains(&format!("examples/{name}.walk")),
            "the gallery lacks {name}"
        );
    }
}

#[test]
fn each_runs_on_its_sample() {
    let mut outputs = String::new();
    for (name, ..) in CASES {
        let sample = std::fs::read_to_string(project(&format!("samples/{name}.txt"))).unwrap();
        assert_eq!(walk(&["examples", name, "--sample"], "").out, sample);
        let ran = walk(&["examples", name, "--run"], "standard input is not read");
        run(name, &sample).assert_prints(ran.out.trim_end());
        assert_eq!((ran.status, ran.err.as_str()), (0, ""), "{name}");
        outputs += &format!("{name}: {}\n", ran.out.trim_end().replace('\n', " | "));
    }
    insta::assert_snapshot!(outputs);
}

/// A perfect maze is a tree: all 96 cells are connected, by 95 open sides.
#[test]
fn the_random_maze_is_perfect_on_squares_and_hexagons() {
    let example = std::fs::read_to_string(project("examples/random-maze.walk")).unwrap();
    let check = "explore\nprint len(reached), sum(len(around(c)) for c in cells) / 2";
    let mut solutions = HashSet::new();
    for (tiling, seed) in [("plane", "1"), ("plane", "2"), ("hex", "1"), ("hex", "2")] {
        let script = example.replace("like plane", &format!("like {tiling}")) + check;
        let ran = walk(&["-e", &script, "--seed", seed], "");
        assert!(ran.out.ends_with("\n96 95\n"), "{ran:?}");
        assert!(solutions.insert(ran.out));
    }
}

#[test]
fn a_sample_is_drawn_and_needs_a_name() {
    let folder = Sandbox::new();
    let ran = folder.walk(
        &["examples", "reindeer", "--run", "--show", "--svg", "a.svg"],
        "",
    );
    assert!(ran.err.contains("cells reached"), "{ran:?}");
    assert!(folder.read("a.svg").contains("class=\"reached\""));
    for words in [
        &["--run"][..],
        &["--sample"],
        &["ant", "--run", "--sample"],
        &["aunt", "--run"],
    ] {
        assert_eq!(
            walk(&[&["examples"], words].concat(), "").status,
            2,
            "{words:?}"
        );
    }
}

#[test]
fn errors_point_at_invalid_input() {
    let cases = [
        ("ant", "RXL 5", "1:2"),
        ("die", "NNF", "1:3"),
        ("guard", ".^\n.x", "2:2"),
        ("guard", ".^.\n..\n...", "2:1"),
        ("crucible", "123\n12", "2:1"),
        ("crucible", "12\n1x", "2:2"),
        ("reindeer", "S.E\n.", "2:1"),
        ("garden", "AB\nA", "2:1"),
        ("seats", "L.\nLx", "2:2"),
        ("tilt", "O.\n0#", "2:1"),
        ("vault", "#@#\n#", "2:1"),
        ("snake", "12/3", "1:4"),
        ("virus", "...\n.\n...", "2:1"),
        ("wires", "R8,U\nU1", "1:4"),
        ("hex-path", "ne,e", "1:4"),
        ("honeycomb", "016", "1:3"),
        ("island", "2 2\n0 0 0\n0 0\n0", "4:1"),
        ("island", "2 2\n0 0 0\n0 0 0\n0 0", "3:1"),
        ("island", "2 2\n0 0 0\n0 0", "3:4"),
        ("island", "1 2\n0 0 0\n0 0\n0 0", "4:1"),
        ("island", "1 2\n0 0 4\n0 0", "2:5"),
        ("island", "1 2\n0 1 0\n0 1", "2:1"),
        ("island", "1 2\n0 2 0\n0 0", "2:1"),
        ("island", "1 2\n0 0 0\n0 2", "3:3"),
        ("monkey-map", " .\n....\n .\n\n2F1", "5:2"),
        ("presents", "^v1", "1:3"),
        ("rails", "000300000", "1:4"),
        ("rails", "0000", "1:1"),
        ("robot", "0 0 north RAB", "1:13"),
        ("robot", "0 0 up R", "1:5"),
        ("taxicab", "R8, F4", "1:5"),
        ("turtle-road", "2Bg", "1:2"),
        ("virus", "..x", "1:3"),
        ("y-junction", "lrL", "1:3"),
    ];
    for (name, input, place) in cases {
        let ran = run(name, input);
        assert!(
            ran.status == 1 && ran.err.contains(&format!("<stdin>:{place}]")),
            "{name}: {ran:?}"
        );
    }
}
