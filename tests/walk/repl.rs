//! The REPL on a pipe. `terminal.rs` tries it on a terminal.

use crate::harness::{Folder, walk};

#[track_caller]
fn answers(lines: &str, expected: &str) {
    let ran = walk(&["repl"], lines.replace(" | ", "\n"));
    assert_eq!(
        (ran.out.trim_end().replace('\n', " | "), ran.status),
        (expected.to_owned(), 0),
        "{}",
        ran.err
    );
}

#[test]
fn a_line_is_a_route_an_expression_or_a_statement() {
    answers(
        "3 | r2 | 6 * 7 | forward 0 | back | steps | # nothing | [1, | 2]",
        "0369 | 0369ab | 42 | 0369aba | 6 | [1, 2]",
    );
    answers(
        "let f = 5 | f | ff | def r() { return 1 } | r() | if f > 1 { 1 } else { 2 }",
        "5 | 036 | 1 | 1",
    );
    answers(
        "def go() { | forward | } | go() | if true { go() } else { go() } | if true { R1 } else { L }",
        "03 | 036 | 0367",
    );
    answers(
        "world w { key \"(\" { 2 } } | ( | 10",
        "0,2 north | 0,12 north",
    );
}

#[test]
fn a_line_that_fails_changes_nothing() {
    let failing = "x = 2; here.mark = 7; ahead.wall = true; def f() { return 2 }; world plane; 3; let y = 1 / 0";
    answers(
        &format!(
            "let x = 1 | def f() {{ return 1 }} | 1 | {failing} | [x, f(), here.mark] | 1 | y"
        ),
        "03 | [1, 1, 0] | 036",
    );
}

#[test]
fn undo_goes_back_change_by_change() {
    answers(
        "1 | let x = 1 | x = 2 | L1 | steps | print x | :undo | :undo | x | :undo | :undo | :undo | 2",
        "03 | 03! | 1 | 2 | 03 | 03 | 1 | 03 | 0 | 036",
    );
    answers(
        "world plane | here.mark = 1; 9 | world hex | :undo | cells",
        "0,9 north | 0,9 north | [0,0]",
    );
}

#[test]
fn reset_keeps_definitions() {
    answers(
        "let n = 2 | here.mark = 1 | L1 | :reset | forward n + here.mark | :reset | :undo",
        "0! | 036 | 036",
    );
}

#[test]
fn after_a_fall_it_says_how_to_go_on() {
    assert_eq!(
        walk(&["repl"], "L1\n1\nforward\nsteps\n")
            .err
            .matches("The walker fell. To go on, :undo")
            .count(),
        3
    );
}

#[test]
fn a_broken_load_keeps_the_world() {
    let folder = Folder::new()
        .with("bad.walk", "world w { map \"ab\"; start \"c\" }")
        .with("my world.walk", "world w { map \"xy\" }");
    let ran = folder.walk(
        &["repl"],
        "1\n:load bad.walk\n:load absent\n1\n:load \"my world.walk\"\n1\n",
    );
    assert!(
        ran.out == "03\n036\nxy\n"
            && ran.err.contains("bad.walk:1:28")
            && ran.err.contains("absent"),
        "{ran:?}"
    );
}

#[test]
fn a_saved_script_replays_to_the_same_state() {
    let folder = Folder::new().with("more.walk", "def hop() { n += 1; forward n; return n }");
    let lines = "let n = 0\n:load more.walk\n3\n:reset\nworld w { arrows \"^ > \\\" \\{\" }\n>\"{\nhop() + 1\n9\n:undo\n1 / 0\n6 * 7\nr";
    let ran = folder.walk(&["repl"], format!("{lines}\n:save s.walk\n"));
    assert!(ran.out.ends_with("-1,-1 north\n"), "{ran:?}");
    folder.walk(&["s.walk"], "").gives("-1,-1 north");
    assert_eq!(
        folder.walk(&["repl"], "2\n:load s.walk\n[n, steps]").out,
        "036\n-1,-1 north\n[1, 4]\n"
    );
}

#[test]
fn save_does_not_overwrite_unless_told_to() {
    let folder = Folder::new().with("s.walk", "mine");
    assert!(
        folder
            .walk(&["repl"], "1\n:save s.walk")
            .err
            .contains("error[file-exists]")
    );
    assert_eq!(folder.read("s.walk"), "mine");
    folder.walk(&["repl", "--world", "hex"], "1\n:save! s.walk\n:svg a.svg");
    assert_eq!(folder.read("s.walk"), "world hex\n1\n");
    assert!(folder.read("a.svg").contains("<title>hex: point(0, 1)"));
}

#[test]
fn help_worlds_show_and_quit() {
    let ran = walk(
        &["repl"],
        ":help glue\n:help chunks\n:help\nworld mine {}\n:worlds\n:show\n:quit\n6 * 7",
    );
    for text in [
        "glue CELLS SIDE to",
        "chunks(xs, n)",
        ":save FILE",
        "* mine",
        "[↑]",
    ] {
        assert!(ran.out.contains(text), "{text}");
    }
    assert!(!ran.out.contains("42"));
}

#[test]
fn an_unfinished_block_at_the_end_is_reported() {
    walk(&["repl"], "1\nrepeat 2 {\n  forward\n").fails(1, "unclosed", "<repl>:2:10");
}
