//! `walk fmt`: its style, and what it does to files.

use crate::harness::{Sandbox, project, walk};

#[test]
#[rustfmt::skip]
fn the_style() {
    for (typed, formatted) in [
        ("let  x=-1*( 2+3 )- - 4", "let x = -1 * (2 + 3) - -4"),
        ("for i in 0 .. n+1{print xs[ 1 .. ],here. x ;left}", "for i in 0..n + 1 { print xs[1..], here.x; left }"),
        ("def f (a ,b){ }\nprint(1),f (1,2)", "def f(a, b) {}\nprint (1), f(1, 2)"),
        ("\n\nleft\n\n\n\nright  \n\n", "left\n\nright"),
        ("repeat 2{5R1  R,2;   L}#a  ,b", "repeat 2 { 5R1  R,2; L } #a  ,b"),
        ("left     # lined up\n\t# alone", "left     # lined up\n# alone"),
        ("print \"a  { 1+2 }\\n\",\"b\"", "print \"a  { 1+2 }\\n\", \"b\""),
        ("if a{\nleft\n# last\n}else if b{\n      right\n}\n   else\n {\nstop}", "if a {\n  left\n  # last\n} else if b {\n  right\n}\nelse\n{\n  stop }"),
        ("for c in cells{if c.open{\nleft\n}}", "for c in cells { if c.open {\n  left\n} }"),
        ("if a and\nb{\nprint 1,\n2+\n3\n}", "if a and\n  b {\n  print 1,\n    2 +\n    3\n}"),
        ("let xs=[\n[1,\n2],f(\n3\n),\n]", "let xs = [\n  [1,\n    2], f(\n      3\n    ),\n]"),
        ("world w{\nmap \"\"\"\n ab\n\ncd\n\"\"\"\nwall  \"a\"  (east)\n}", "world w {\n  map \"\"\"\n     ab\n\n    cd\n    \"\"\"\n  wall \"a\" (east)\n}"),
        ("print  unknown(name)", "print unknown(name)"),
    ] {
        walk(&["fmt", "-"], typed).assert_prints(formatted);
    }
    walk(&["fmt", "-"], " \n\n").assert_prints("");
}

#[test]
fn the_bundled_scripts_are_formatted() {
    for folder in ["examples", "src/check/worlds"] {
        for entry in std::fs::read_dir(project(folder)).unwrap() {
            walk(
                &["fmt", "--check", entry.unwrap().path().to_str().unwrap()],
                "",
            )
            .assert_prints("");
        }
    }
}

#[test]
fn a_check_names_the_files_and_changes_none() {
    let folder = Sandbox::new()
        .with("a.walk", "left  1")
        .with("b.walk", "left\n")
        .with("c.walk", " left");
    let ran = folder.walk(&["fmt", "--check", "a.walk", "b.walk", "c.walk"], "");
    assert_eq!(
        (ran.out.as_str(), ran.err.as_str(), ran.status),
        ("a.walk\nc.walk\n", "", 1)
    );
    assert_eq!(folder.read("a.walk"), "left  1");
    let ran = folder.walk(&["fmt", "--check", "a.walk", "--format", "json"], "");
    assert_eq!(ran.out, "{\"unformatted\":\"a.walk\"}\n");
    folder
        .walk(&["fmt", "-", "--format", "json"], "left  1")
        .assert_prints("{\"script\":\"left 1\\n\"}");
}

#[test]
fn a_file_with_a_syntax_error_is_skipped() {
    let folder = Sandbox::new()
        .with("a.walk", "left  (")
        .with("b.walk", "left  1");
    folder
        .walk(&["fmt", "a.walk", "b.walk"], "")
        .assert_fails(1, "unclosed", "a.walk:1:7");
    assert_eq!(
        [folder.read("a.walk"), folder.read("b.walk")],
        ["left  (", "left 1\n"]
    );
    folder
        .walk(&["fmt", "absent.walk", "a.walk"], "")
        .assert_fails(2, "cannot-read", "absent.walk");
    let ran = folder.walk(&["fmt", "-"], "var x=1==2");
    ran.assert_fails(1, "habit", "<stdin>:1:1");
    assert_eq!(ran.out, "");
}

#[test]
fn a_file_that_would_not_change_is_not_written() {
    let folder = Sandbox::new().with("a.walk", "left\n");
    let file = std::fs::File::options()
        .write(true)
        .open(folder.path("a.walk"))
        .unwrap();
    file.set_modified(std::time::UNIX_EPOCH).unwrap();
    folder.walk(&["fmt", "a.walk"], "").assert_prints("");
    assert_eq!(
        folder
            .path("a.walk")
            .metadata()
            .unwrap()
            .modified()
            .unwrap(),
        std::time::UNIX_EPOCH
    );
}

#[test]
fn a_file_keeps_its_encoding_and_its_line_breaks() {
    let encodings: [fn(&str) -> Vec<u8>; 5] = [
        |text| text.replace('\n', "\r\n").into(),
        |text| text.replace('\n', "\r").into(),
        |text| format!("\u{feff}{text}").into(),
        |text| {
            format!("\u{feff}{text}")
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect()
        },
        |text| {
            format!("\u{feff}{text}")
                .encode_utf16()
                .flat_map(u16::to_be_bytes)
                .collect()
        },
    ];
    for encode in encodings {
        let folder = Sandbox::new().with("a.walk", encode("print  \"🚶\"\n left"));
        folder.walk(&["fmt", "a.walk"], "").assert_prints("");
        assert_eq!(
            std::fs::read(folder.path("a.walk")).unwrap(),
            encode("print \"🚶\"\nleft\n")
        );
    }
}

#[cfg(unix)]
#[test]
fn a_link_stays_a_link_and_a_program_stays_executable() {
    let folder = Sandbox::new().with("a.walk", "#!/usr/bin/env walk\nprint  1");
    folder
        .shell("chmod +x a.walk; ln -s a.walk b; walk fmt b; test -L b && ./a.walk")
        .assert_prints("1");
    assert_eq!(folder.read("a.walk"), "#!/usr/bin/env walk\nprint 1\n");
}

#[test]
fn only_what_would_run_as_a_script_is_formatted() {
    let map = "  ####\n###  #\n";
    let folder = Sandbox::new()
        .with("level.txt", map)
        .with("routes", "5R1  \n")
        .with("tool", "#!/usr/bin/env walk\nleft  1\n")
        .with("A.WALK", "left  1\n");
    for call in [
        ["fmt", "level.txt", "routes"],
        ["fmt", "--check", "level.txt"],
    ] {
        folder
            .walk(&call, "")
            .assert_fails(2, "cannot-format", "`level.txt` is not a script");
    }
    folder
        .walk(&["fmt", "level.txt", "tool", "A.WALK"], "")
        .assert_fails(2, "cannot-format", "level.txt");
    assert_eq!(folder.read("level.txt"), map);
    assert_eq!(folder.read("routes"), "5R1  \n");
    assert_eq!(folder.read("tool"), "#!/usr/bin/env walk\nleft 1\n");
    assert_eq!(folder.read("A.WALK"), "left 1\n");
}
