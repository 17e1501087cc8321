//! The command line: arguments, files, streams and exit statuses.

use crate::harness::{Sandbox, WALK, script, walk};
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

#[test]
fn a_file_is_a_script_by_its_name_or_its_first_line() {
    let folder = Sandbox::new()
        .with("a.walk", "print input")
        .with("b", "#!/usr/bin/env walk\nprint 2")
        .with("c.txt", "3\nR");
    folder.walk(&["a.walk"], "x").assert_prints("x");
    folder.walk(&["b"], "").assert_prints("2");
    folder.walk(&["c.txt"], "").assert_prints("0369\n0");
    folder.walk(&["run", "c.txt"], "").assert_prints("0369");
    folder.walk(&["run", "-"], "print 4").assert_prints("4");
    folder
        .walk(&["a.walk", "--input", "c.txt"], "x")
        .assert_prints("3\nR");
}

#[test]
fn a_world_is_built_in_or_in_a_file() {
    let folder = Sandbox::new()
        .with("w.walk", "world w { map input }")
        .with("routes", "1\n2")
        .with("s.walk", "left");
    folder
        .walk(&["--world", "w.walk", "routes"], "xyz")
        .assert_prints("xy\nxyz");
    folder
        .walk(&["--world", "hex", "-e", "2"], "")
        .assert_prints("0,2 northeast");
    folder
        .walk(&["--world", "s.walk"], "")
        .assert_fails(2, "no-world-file", "s.walk");
    folder
        .walk(&["--world", "hexx"], "")
        .assert_fails(2, "unknown-world", "`hex`");
}

#[test]
fn each_route_has_a_fresh_world() {
    let world =
        "world w { key \"m\" { here.mark += 1; ahead.wall = true }; answer [here.mark, here.y] }";
    walk(&["-e", world], "mm1\n\n  \n1\nm\n").assert_prints("[2, 0]\n[0, 1]\n[1, 0]");
}

#[test]
fn a_bad_line_gets_an_empty_answer_and_later_ones_are_answered() {
    let ran = walk(&[], "1\n\n5RX2\n2\n");
    ran.assert_fails(1, "unknown-command", "<stdin>:3:3");
    assert_eq!(ran.out, "03\n\n036\n");
}

#[test]
fn diagnostics_after_the_twentieth_are_a_line_each() {
    let ran = walk(&[], "X\n".repeat(1000));
    assert_eq!(
        (ran.out, ran.err.matches("help:").count()),
        ("\n".repeat(1000), 20)
    );
    assert!(
        ran.err.ends_with(
            "\n<stdin>:1000:1: error[unknown-command]: `X` is not a command in `warped`\n"
        )
    );
}

#[test]
fn another_program_can_talk_to_it() {
    let folder = Sandbox::new();
    let mut child = folder
        .command(WALK)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let (mut routes, mut answers) = (
        child.stdin.take().unwrap(),
        BufReader::new(child.stdout.take().unwrap()).lines(),
    );
    for (route, answer) in [
        ("1\n", "03"),
        ("3R2\r", "0369ab"),
        ("\n2\nR", "036"),
        ("1\n", "01"),
    ] {
        routes.write_all(route.as_bytes()).unwrap();
        assert_eq!(answers.next().unwrap().unwrap(), answer);
    }
    drop(routes);
    assert!(child.wait().unwrap().success());
}

#[test]
fn standard_input_is_read_only_if_it_is_used() {
    let folder = Sandbox::new();
    let code = "if false { print input }; print 1";
    let mut child = folder
        .command(WALK)
        .args(["-e", code])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let _still_open = child.stdin.take();
    assert_eq!(child.wait_with_output().unwrap().stdout, b"1\n");
}

#[test]
fn check_finds_errors_in_code_that_never_runs_and_runs_nothing() {
    let folder = Sandbox::new()
        .with("good.walk", "print input; world w { map input }; while true { }")
        .with("bad.walk", "if false { forwrd 3 }\ndef f() { 5X; return 1 / 0 }\nworld w { map \"ab\"; start \"c\" }")
        .with("routes.txt", "1\n2?\n");
    folder.walk(&["check", "good.walk"], "").assert_prints("");
    let ran = folder.walk(&["check", "bad.walk", "good.walk", "routes.txt"], "");
    ran.assert_fails(1, "unknown-statement", "did you mean `forward`?");
    for place in [
        "bad.walk:2:12",
        "bad.walk:2:22",
        "bad.walk:3:28",
        "routes.txt:2:2",
    ] {
        assert!(ran.err.contains(place), "{place}\n{}", ran.err);
    }
    assert_eq!(
        (ran.out.as_str(), ran.err.matches("error[").count()),
        ("", 5)
    );
}

#[test]
fn the_first_twenty_errors_are_shown_and_the_rest_counted() {
    let ran = script(&format!(
        "print 1\n{}",
        "forwrd\nprint (\n".repeat(13).replace("(", ")")
    ));
    assert_eq!(
        (ran.out.as_str(), ran.err.matches("error[").count()),
        ("", 20)
    );
    assert!(ran.err.ends_with("… and 6 more errors\n"), "{}", ran.err);
}

#[test]
fn usage_errors_exit_with_2() {
    for arguments in [
        &["--nonsense"][..],
        &["--max-steps", "many"],
        &["--max-memory", "1X"],
        &["check"],
        &["a", "-e", "1"],
    ] {
        let ran = walk(arguments, "");
        assert!(
            ran.status == 2 && ran.out.is_empty() && ran.err.starts_with("error"),
            "{ran:?}"
        );
    }
    walk(&["absent.walk"], "").assert_fails(2, "cannot-read", "absent.walk");
    walk(&["."], "").assert_fails(2, "cannot-read", "it is a folder");
}

#[test]
fn help_version_and_completions() {
    walk(&["--version"], "").assert_prints(concat!("walk ", env!("CARGO_PKG_VERSION")));
    assert!(walk(&["--help"], "").out.contains("echo 5R1R2L1 | walk"));
    for shell in ["bash", "zsh", "fish"] {
        assert!(walk(&["completions", shell], "").out.contains("max-steps"));
    }
}

#[cfg(unix)]
#[test]
fn tab_offers_the_names_of_examples_and_worlds() {
    let offered = |words: &str| {
        let press_tab = r#"source <(walk completions bash); COMP_WORDS=(walk "$@"); COMP_CWORD=$#
            _walk walk "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[@]}""#;
        Sandbox::new()
            .with("tab", press_tab)
            .shell(&format!("bash tab {words}"))
    };
    offered("examples ring").assert_prints("ring-of-five ring-of-three");
    offered("worlds tr").assert_prints("triangle");
    offered("--world p").assert_prints("pentagon plane");
    offered("table tr").assert_prints("triangle");
    offered("judge wa").assert_prints("warped");
    offered("run a.walk -w h").assert_prints("hex");
    for shell in ["zsh", "fish", "elvish", "powershell"] {
        let script = walk(&["completions", shell], "").out;
        assert!(
            script.contains("ring-of-five") && script.contains("cairo"),
            "{shell}"
        );
    }
    let zsh = walk(&["completions", "zsh"], "").out;
    let fixes = [
        r"names\:name\:_walk_commands",
        r"names\:name\:(warped",
        "_walk ;;",
        "a world file: _alternative",
    ];
    assert!(fixes.iter().all(|fix| zsh.contains(fix)) && !zsh.contains("'::file"));
}

#[test]
fn the_built_in_worlds_are_written_in_walk() {
    let listed = walk(&["worlds"], "").out;
    let names: Vec<_> = listed
        .lines()
        .filter_map(|line| line.split(' ').next())
        .collect();
    assert_eq!(
        names,
        ["warped", "pentagon", "plane", "hex", "triangle", "cairo"]
    );
    for name in names {
        let folder = Sandbox::new().with("w.walk", walk(&["worlds", name], "").out);
        assert_eq!(
            folder.walk(&["w.walk"], "1R1R1"),
            folder.walk(&["--world", name], "1R1R1")
        );
    }
}

#[test]
fn colour_is_off_on_a_pipe_unless_it_is_asked_for() {
    assert!(!walk(&["--show"], "1\nX").err.contains('\x1b'));
    assert!(walk(&["--color", "always"], "X").err.contains('\x1b'));
}

#[cfg(unix)]
#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    Sandbox::new()
        .with("many", "3R2\n".repeat(100_000))
        .shell("(walk < many; echo $? > status) | head -1; cat status")
        .assert_prints("0369ab\n0");
    Sandbox::new()
        .shell("walk -e 'while true { print 1 }' | head -1")
        .assert_prints("1");
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_reported() {
    Sandbox::new().shell("walk -e 1 > /dev/full").assert_fails(
        1,
        "cannot-write",
        "`<stdout>`: no space",
    );
    walk(&["-e", "1", "--svg", "/dev/full"], "").assert_fails(
        1,
        "cannot-write",
        "`/dev/full`: no space",
    );
}

#[test]
fn a_check_runs_no_script() {
    for code in [
        "print true or 1 / 0 == 1",
        "def f() { while true { }; return 1 }; world w { size f(), 1 }",
    ] {
        Sandbox::new()
            .with("a.walk", code)
            .walk(&["check", "a.walk"], "")
            .assert_prints("");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_failed_write_loses_no_other_output() {
    let folder = Sandbox::new()
        .with("bad.walk", "forwrd")
        .with("old.svg", "old");
    assert_eq!(
        folder
            .shell("printf '3\\nX\\n1\\n' | walk 2> /dev/full")
            .out,
        "0369\n\n03\n"
    );
    assert_eq!(folder.shell("walk check bad.walk 2> /dev/full").status, 1);
    assert_eq!(folder.shell("walk --help > /dev/full").status, 1);
    assert_eq!(
        folder
            .shell("trap '' XFSZ; ulimit -f 1; walk -e 3 --svg old.svg")
            .status,
        1
    );
    assert_eq!(folder.read("old.svg"), "old");
}

#[test]
fn help_and_usage_errors_respect_the_options() {
    assert!(
        walk(&["--help", "--color", "always"], "")
            .out
            .contains('\x1b')
    );
    assert!(
        walk(&["--help"], "")
            .out
            .lines()
            .all(|line| line.chars().count() <= 100)
    );
    let wrong = walk(&["--x\x07y"], "");
    assert!(
        wrong.status == 2 && wrong.err.contains("--x␇y"),
        "{wrong:?}"
    );
}

#[test]
fn the_let_option_overrides_a_variable() {
    let code = r#"let n = 1; let name = "a"; print n * 2, name + "!""#;
    walk(&["--let", "n=-21", "--let", "name=b=c", "-e", code], "").assert_prints("-42 b=c!");
    walk(&["--let", "m=2", "-e", code], "").assert_fails(2, "unknown-name", "`m`");
    let folder = Sandbox::new().with("w.walk", "let n = (1) # cells\nworld w { size n, 1 }");
    folder.walk(
        &["repl", "-w", "w.walk", "--let", "n=5"],
        "print len(cells)\n:save a.walk",
    );
    folder.walk(&["a.walk"], "").assert_prints("5");
}

#[test]
fn the_rules_of_a_world_file_run_once_at_the_start() {
    let world = r#"world w { map "abc"; on enter { note "." } }"#;
    let sandbox = Sandbox::new().with("w.walk", world);
    sandbox
        .walk(&["-w", "w.walk", "-e", "1"], "")
        .assert_prints("a.b.");
    sandbox.walk(&["-w", "w.walk"], "1").assert_prints("a.b.");
}

#[test]
fn a_world_file_brings_its_functions_variables_and_other_worlds() {
    let file = "let n = 2; def hop() { forward n }; world a { like hex }; world b { size 9, 1 }";
    let script = "hop(); print here, n; world a; print here.sides";
    let sandbox = Sandbox::new().with("w.walk", file);
    sandbox
        .walk(&["-w", "w.walk", "-e", script], "")
        .assert_prints("2,0 2\n6");
}
