//! `--animate --svg`. The playground's tests play such files in a browser.

use crate::figures::{svg, texts};
use crate::harness::{Sandbox, project, walk};
use crate::pictures::SCENES;
use roxmltree::{Document, Node};

fn animated(code: &str) -> String {
    svg(&["--animate", "-e", code], "")
}

fn is_played(node: Node) -> bool {
    node.ancestors()
        .any(|it| it.attribute("visibility") == Some("hidden"))
}

/// The shapes and texts that a renderer without animation draws, sorted.
fn without_animation(text: &str) -> Vec<String> {
    let document = Document::parse(text).unwrap();
    let drawn = (document.descendants())
        .filter(|it| ["path", "circle", "text"].contains(&it.tag_name().name()) && !is_played(*it));
    let mut drawn: Vec<_> = drawn.map(|node| text[node.range()].to_owned()).collect();
    drawn.sort();
    drawn
}

fn seconds(text: &str) -> f64 {
    let (_, rest) = text.split_once("{animation:").unwrap();
    rest.split_once('s').unwrap().0.parse().unwrap()
}

#[test]
fn without_animation_it_is_the_still_on_every_kind_of_world() {
    let others = [
        "world w { regular 3, 5 }; FLFRF",
        "world w { regular 5, 4 }; 1R2",
        "world w { size 5, 5 }; explore until here == last(cells)",
        "world plane; while steps < 3000 { forward }; right; forward 2000",
        "world plane; let w = walker(); with w { R2 }; 2",
    ];
    // An animation draws the walls that change apart from the others.
    for code in SCENES
        .iter()
        .chain(&others)
        .filter(|code| !code.contains("wall = true"))
    {
        let (text, still) = (animated(code), svg(&["-e", code], ""));
        assert_eq!(
            without_animation(&text),
            without_animation(&still),
            "{code}"
        );
        assert_eq!(text.lines().next(), still.lines().next(), "{code}");
        assert!(
            text.contains("translate(") && text.contains("prefers-reduced-motion"),
            "{code}"
        );
        assert!(
            !text.contains("<script") && !text.contains("href"),
            "{code}"
        );
    }
}

#[test]
fn the_frames_have_what_is_gone_at_the_end() {
    let code = "world plane; let c = point(30, 0)
        c.label = \"</style><a>\"; c.mark = 7; c.label = \"\"; c.mark = 0; 1";
    let text = animated(code);
    let document = Document::parse(&text).unwrap();
    assert!(texts(&document, "labels").contains(&"</style><a>".into()));
    assert!(texts(&document, "marks").contains(&"7".into()));
    assert!(!without_animation(&text).concat().contains("<text"));
}

#[test]
fn a_long_run_is_condensed() {
    let ant = project("examples/ant.walk");
    let texts = [
        svg(&["--animate", ant.to_str().unwrap()], "LRRRRRLLR 300000"),
        animated("world hex; repeat 200_000 { right random(6); forward }"),
        animated(
            "world w { size 50, 50; edge wrap }; repeat 99_999 { right random(4); 1; here.mark += 1 }",
        ),
        animated(
            "world plane; let all = [walker(point(i, 0)) for i in 0..2000]
            repeat 40 { for w in all { with w { right random(4); 1 } } }",
        ),
    ];
    for text in texts {
        assert!(text.len() <= 2_000_000 && (11.0..=12.0).contains(&seconds(&text)));
        assert!(text.matches("@keyframes").count() > 20);
    }
}

#[test]
fn a_straight_run_is_animated_without_memory() {
    let code = "world plane; forward 30_000_000; print here";
    let ran = walk(&["--max-memory=5M", "--animate", "--svg=-", "-e", code], "");
    assert_eq!((ran.status, ran.err.as_str()), (0, "0,30000000\n"));
    assert!(ran.out.contains("pathLength") && ran.out.len() < 20_000);
}

#[test]
fn routes_failures_and_repl_sessions_are_animated() {
    let folder = Sandbox::new();
    let from_script = animated("2R1");
    for (arguments, input) in [
        (&[][..], "3\n2R1\nX"),
        (&["-e", "2R1; fail \"no\""], ""),
        (&["repl"], "2\nprint \"once\"\n5\n:undo\nR1"),
    ] {
        let ran = folder.walk(
            &[arguments, &["--animate", "--svg", "a.svg"]].concat(),
            input,
        );
        assert!(folder.read("a.svg") == from_script, "{arguments:?}");
        assert!(ran.out.matches("once").count() <= 1, "{ran:?}");
    }
    assert_eq!(animated("print 1"), svg(&["-e", "print 1"], ""));
    assert_eq!(
        folder
            .walk(&["--animate", "--svg=a.svg", "-e", "2"], "")
            .err,
        ""
    );
}
