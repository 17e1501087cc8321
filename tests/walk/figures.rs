//! What a still SVG shows.

use crate::harness::Sandbox;
use crate::pictures::SCENES;
use roxmltree::{Document, Node};
use std::collections::HashSet;

pub fn svg(arguments: &[&str], input: &str) -> String {
    let folder = Sandbox::new();
    let ran = folder.walk(&[arguments, &["--svg", "a.svg"]].concat(), input);
    assert!(ran.status < 2, "{ran:?}");
    folder.read("a.svg")
}

pub fn of_class<'d>(document: &'d Document, class: &str) -> Vec<Node<'d, 'd>> {
    document
        .descendants()
        .filter(|node| node.attribute("class") == Some(class))
        .collect()
}

pub fn texts(document: &Document, class: &str) -> Vec<String> {
    let texts = of_class(document, class)
        .into_iter()
        .flat_map(|group| group.children().filter(|child| child.is_element()));
    texts.map(|text| text.text().unwrap().to_owned()).collect()
}

#[test]
fn every_kind_of_world_has_an_svg() {
    let extras = [
        "seam",
        "wall",
        "thin-wall",
        "mark",
        "fall",
        "visited",
        "mark",
        "roads",
        "twist",
    ];
    for (scene, extra) in SCENES.into_iter().zip(extras) {
        let text = svg(&["-e", scene], "");
        let document = Document::parse(&text).unwrap();
        for class in ["floor", "path", "start", "end", extra] {
            assert!(
                !of_class(&document, class).is_empty(),
                "{scene} has no {class}"
            );
        }
    }
}

#[test]
fn labels_stay_text() {
    let text = svg(
        &["-e", "world w { map [words(input)] }; 1"],
        "<script> &amp; \"]]> \x1b",
    );
    assert_eq!(
        texts(&Document::parse(&text).unwrap(), "labels"),
        ["<script>", "&amp;", "\"]]>", "␛"]
    );
}

/// The values of an attribute on all the elements of a class.
fn values(text: &str, class: &str, attribute: &str) -> Vec<String> {
    let document = Document::parse(text).unwrap();
    let nodes = of_class(&document, class).into_iter();
    let values = nodes.map(|node| node.attribute(attribute).unwrap().to_owned());
    values.collect()
}

fn drawn(code: &str) -> String {
    svg(&["-e", code], "")
}

/// The frame's left, top, width and height, in cells.
fn frame(text: &str) -> Vec<f64> {
    let document = Document::parse(text).unwrap();
    let numbers = document.root_element().attribute("viewBox").unwrap();
    let numbers = numbers
        .split(' ')
        .map(|it| it.parse::<f64>().unwrap() / 8.0);
    numbers.collect()
}

#[test]
fn different_routes_over_the_same_cells_look_different() {
    let routes = [
        "3RR3RR3",
        "3",
        "3RR1RR1",
        "1RR1RR3",
        "1R1R1R1R3",
        "R1L1L1L1LL3",
        "repeat 8 { 1R }; 3",
        "repeat 24 { 1R }; 3",
    ];
    let pictures = routes.map(|route| drawn(&format!("world plane; {route}")));
    let paths = pictures.iter().map(|it| values(it, "path", "d"));
    assert_eq!(paths.collect::<HashSet<_>>().len(), routes.len());
    for picture in pictures {
        // One unbroken line, with arrowheads.
        assert_eq!(values(&picture, "path", "d")[0].matches('m').count(), 1);
        assert!(!values(&picture, "arrow", "d").is_empty());
    }
}

#[test]
fn the_start_shows_its_facing() {
    let facings = ["north", "east", "south", "west"].map(|way| {
        let picture = drawn(&format!(
            "world plane; walk facing {way} {{ face north; 1 }}"
        ));
        values(&picture, "start-facing", "d")
    });
    assert_eq!(HashSet::from(facings).len(), 4);
}

#[test]
fn a_path_is_broken_at_a_seam_whose_ends_share_a_sign() {
    let band = |end: &str, route: &str| {
        let glue = format!("glue column(8) east to {end} west");
        drawn(&format!(
            "world w {{ size 9, 2; {glue}; start cell(0, 7) }}; {route}"
        ))
    };
    let (plain, twisted) = (band("column(0)", "3"), band("reverse(column(0))", "12"));
    assert_eq!(values(&plain, "path", "d")[0].matches('m').count(), 2);
    assert_eq!(values(&plain, "seam-sign", "fill"), ["#7c3aed"; 2]);
    assert!(!plain.contains("<text") && !plain.contains("twist"));
    assert_eq!(values(&twisted, "twist", "d").len(), 1);
    let numbers = texts(&Document::parse(&twisted).unwrap(), "crossings");
    assert_eq!(numbers, ["1", "1", "2", "2"]);
}

#[test]
fn marks_are_numbered_where_there_is_room() {
    let marked = |size: u32| {
        let marks = "cell(1, 0).mark = 1; cell(1, 1).mark = 11; cell(1, 2).mark = -3";
        drawn(&format!("world w {{ size {size}, 3 }}; {marks}"))
    };
    let numbers = |text: &str| texts(&Document::parse(text).unwrap(), "marks");
    assert_eq!(numbers(&marked(3)), ["1", "11", "-3"]);
    assert!(numbers(&marked(300)).is_empty());
    assert_eq!(values(&marked(300), "mark", "stroke").len(), 3);
}

#[test]
fn different_labels_have_different_colours() {
    let map = |repeats: u32| {
        let row = format!("\"...~,#O\" * {repeats}");
        drawn(&format!(
            "world w {{ map [{row}]; walls \"#O\" }}; cell(0, 1).label = \"x\""
        ))
    };
    let count = |colours: Vec<String>| colours.into_iter().collect::<HashSet<_>>().len();
    assert_eq!(count(values(&map(1), "wall", "fill")), 2);
    assert_eq!(count(values(&map(99), "wall", "stroke")), 2);
    assert_eq!(count(values(&map(99), "label", "stroke")), 3);

    let far = drawn("world w { map [\"S\" + \".\" * 500 + \"E\"] }");
    assert_eq!(
        texts(&Document::parse(&far).unwrap(), "landmarks"),
        ["E", "S"]
    );
}

#[test]
fn markers_fit_into_their_tiles() {
    let unit = "tile [[0, 0], [0, 1], [1, 1], [1, 0]]";
    let large = "tile [[1, 0], [1, 1], [1, 20], [21, 20], [21, 0]]";
    for (rest, width) in [("period [10, 0], [0, 10]; size 1, 1", 8.0), (large, 0.56)] {
        let picture = drawn(&format!("world w {{ {unit}; {rest} }}; left"));
        let radius: f64 = values(&picture, "start", "r")[0].parse().unwrap();
        assert!((0.2..0.5).contains(&(radius / width)), "{radius} in {rest}");
    }
}

/// The relative luminance, as WCAG defines it.
fn luminance(colour: &str) -> f64 {
    let channel = |at: usize| {
        let value = f64::from(u8::from_str_radix(&colour[at..at + 2], 16).unwrap()) / 255.0;
        ((value + 0.055) / 1.055).powf(2.4)
    };
    0.2126 * channel(1) + 0.7152 * channel(3) + 0.0722 * channel(5)
}

#[test]
fn a_path_contrasts_with_every_shade_of_a_search() {
    let picture = drawn("world w { size 300, 300 }; explore");
    let (path, shades) = (
        values(&picture, "path", "stroke"),
        values(&picture, "reached", "stroke"),
    );
    assert_eq!(shades.len(), 12);
    for shade in shades {
        assert!(
            (luminance(&shade) + 0.05) / (luminance(&path[0]) + 0.05) >= 3.0,
            "{shade}"
        );
    }
    let width = |class| {
        values(&picture, class, "stroke-width")[0]
            .parse::<f64>()
            .unwrap()
    };
    assert!(width("path") > 8.0 && width("casing") > 1.5 * width("path"));
}

#[test]
fn the_frame_holds_what_happened() {
    for events in [
        "point(900, 900).mark = 1",
        "point(4_000_000_000_000_000_000, 0).wall = true",
        "let w = walker(point(900, 0)); with w { 3R2 }",
        "let w = walker(point(900, 0)); 3R2",
    ] {
        let picture = drawn(&format!("world plane; {events}"));
        assert!(
            frame(&picture)[2..].iter().all(|&cells| cells < 8.0),
            "{events}"
        );
    }
    let near = drawn("world plane; point(2, 2).wall = true");
    assert_eq!(values(&near, "start", "r").len(), 1);
    // Renderers compute in single precision.
    let vast = drawn("world plane; forward 1_000_000_000_000_000");
    assert!(frame(&vast)[3] < 20_000.0);
    assert_eq!(
        values(&vast, "path", "d")[0]
            .matches(char::is_alphabetic)
            .count(),
        2
    );
}

#[test]
fn a_walker_that_nobody_asked_for_is_left_out() {
    for (start, code, is_drawn) in [
        ("", "", true),
        ("", "cell(1, 1).mark = 1", false),
        ("", "cell(1, 1).mark = 1; left", true),
        ("start cell(0, 0)", "cell(1, 1).mark = 1", true),
    ] {
        let picture = drawn(&format!(
            "world w {{ size 3, 3; {start} }}; print 1; {code}"
        ));
        assert_eq!(
            picture.contains("class=\"end\""),
            is_drawn,
            "{start} {code}"
        );
    }
}

#[test]
fn the_last_pictures_of_examples_show_their_answers() {
    let example = |name| svg(&["examples", name, "--run"], "");
    let marks = |name| texts(&Document::parse(&example(name)).unwrap(), "marks");
    assert_eq!(marks("wires"), ["2", "22"]);
    assert_eq!(marks("guard").len(), 16);
    assert!(example("guard").contains(", fell</title>"));
    assert_eq!(values(&example("vault"), "path", "d").len(), 4);
}
