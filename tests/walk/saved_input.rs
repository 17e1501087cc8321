//! Checks that byte order marks, line endings, encodings and trailing whitespace do not change a
//! result.

use crate::examples::CASES;
use crate::harness::{Sandbox, project, walk};

fn variants(text: &str) -> Vec<Vec<u8>> {
    let text = format!("{}\n", text.trim_end());
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let texts = [
        format!("\u{feff}{text}"),
        text.replace('\n', "\r\n"),
        text.replace('\n', "\r"),
        text.trim_end().to_owned(),
        format!("\n \n{text}\n\t\n"),
        text.replace('\n', " \t\u{a0}\n"),
    ];
    let wide = [u16::to_le_bytes, u16::to_be_bytes]
        .map(|bytes| windows.encode_utf16().flat_map(bytes).collect());
    texts
        .into_iter()
        .map(String::into_bytes)
        .chain(wide)
        .collect()
}

#[test]
fn inputs_and_scripts_of_every_example() {
    for (name, input, output) in CASES {
        let script = std::fs::read_to_string(project(&format!("examples/{name}.walk"))).unwrap();
        for (index, (script, input)) in variants(&script)
            .into_iter()
            .zip(variants(input))
            .enumerate()
        {
            println!("{name}, variant {index}");
            Sandbox::new()
                .with("script.walk", script)
                .walk(&["script.walk"], input)
                .assert_prints(output);
        }
    }
}

#[test]
fn files_of_routes_world_files_and_scripts_without_a_suffix() {
    let [worlds, routes, scripts] = [
        "world w {\n map \"\"\"\n   a\n  bc\n  \"\"\"\n}",
        "R1\nR1R1",
        "#!walk\nprint 1",
    ]
    .map(variants);
    for (index, ((world, routes), script)) in
        worlds.into_iter().zip(routes).zip(scripts).enumerate()
    {
        let folder = Sandbox::new()
            .with("w.walk", world)
            .with("routes", routes)
            .with("script", &script);
        folder
            .walk(&["--world", "w.walk", "routes"], "")
            .assert_prints("ac\nacb");
        folder
            .walk(
                if index == 4 {
                    &["run", "script"]
                } else {
                    &["script"]
                },
                "",
            )
            .assert_prints("1");
    }
}

#[test]
fn line_numbers_do_not_depend_on_line_endings() {
    for end in ["\n", "\r\n", "\r"] {
        let input = ["1", "", "2X", ""].join(end);
        walk(&[], &input).assert_fails(1, "unknown-command", "<stdin>:3:2");
        walk(&["-e", "follow input"], &input).assert_fails(1, "unknown-command", "<stdin>:3:2");
    }
}

#[test]
fn invalid_encoding_is_reported_with_its_position() {
    walk(&["-e", "print input"], b"ok\r\n\xc3\xa9\xe9").assert_fails(1, "encoding", "<stdin>:2:2");
    walk(&[], b"5\0R\0").assert_fails(1, "encoding", "UTF-16");
    walk(&[], b"\xff\xfe1\0\x00\xd8").assert_fails(1, "encoding", "<stdin>:1:2");
    assert_eq!(walk(&[], b"\xff\n1").out, "\n03\n");
}

#[test]
fn control_characters_are_escaped_in_reports() {
    let folder = Sandbox::new().with("a\x1b.walk", "fail input # \x1b[2J\u{202e}");
    for ran in [
        walk(&[], "5\x1b[31m"),
        folder.walk(&["a\x1b.walk", "--trace"], "\x1b\x07"),
        walk(&["\x1b"], ""),
    ] {
        assert!(
            ran.err.contains('␛') && !ran.err.contains(['\x1b', '\x07', '\u{202e}']),
            "{ran:?}"
        );
    }
}

#[test]
fn input_is_normalised() {
    let code = "print [input], lines(input), paragraphs(input)";
    walk(&["-e", code], "\u{feff} a \r\n b\r \t\r\n\n  c\n\n")
        .assert_prints(r#"[" a\n b\n\n\n  c"] [" a", " b", "  c"] [" a\n b", "  c"]"#);
}
