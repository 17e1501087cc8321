//! The REPL on a pipe. `terminal.rs` tests it on a terminal.

use crate::harness::{Sandbox, walk};

#[track_caller]
fn assert_session(lines: &str, expected: &str) {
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
    assert_session(
        "3 | r2 | 6 * 7 | forward 0 | back | steps | # nothing | [1, | 2]",
        "0369 | 0369ab | 42 | 0369aba | 6 | [1, 2]",
    );
    assert_session(
        "let f = 5 | f | ff | def r() { return 1 } | r() | if f > 1 { 1 } else { 2 }",
        "5 | 036 | 1 | 1",
    );
    assert_session(
        "def go() { | forward | } | go() | if true { go() } else { go() } | if true { R1 } else { L }",
        "03 | 036 | 0367",
    );
    assert_session(
        "world w { key \"(\" { 2 } } | ( | 10",
        "0,2 north | 0,12 north",
    );
}

#[test]
fn a_line_that_fails_changes_nothing() {
    let failing = "x = 2; here.mark = 7; ahead.wall = true; def f() { return 2 }; world plane; 3; let y = 1 / 0";
    assert_session(
        &format!(
            "let x = 1 | def f() {{ return 1 }} | 1 | {failing} | [x, f(), here.mark] | 1 | y"
        ),
        "03 | [1, 1, 0] | 036",
    );
}

#[test]
fn undo_goes_back_change_by_change() {
    assert_session(
        "1 | let x = 1 | x = 2 | L1 | steps | print x | :undo | :undo | x | :undo | :undo | :undo | 2",
        "03 | 03! | 1 | 2 | 03 | 03 | 1 | 03 | 0 | 036",
    );
    assert_session(
        "world plane | here.mark = 1; 9 | world hex | :undo | cells",
        "0,9 north | 0,9 north | [0,0]",
    );
}

#[test]
fn reset_keeps_definitions() {
    assert_session(
        "let n = 2 | here.mark = 1 | L1 | :reset | forward n + here.mark | :reset | :undo",
        "0! | 036 | 036",
    );
}

#[test]
fn after_a_fall_it_says_how_to_continue() {
    assert_eq!(
        walk(&["repl"], "L1\n1\nforward\nsteps\n")
            .err
            .matches("The walker fell. To continue, use :undo")
            .count(),
        3
    );
}

#[test]
fn a_broken_load_keeps_the_world() {
    let folder = Sandbox::new()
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
    let folder = Sandbox::new().with("more.walk", "def hop() { n += 1; forward n; return n }");
    let lines = "let n = 0\n:load more.walk\n3\n:reset\nworld w { arrows \"^ > \\\" \\{\" }\n>\"{\nhop() + 1\n9\n:undo\n1 / 0\n6 * 7\nr";
    let ran = folder.walk(&["repl"], format!("{lines}\n:save s.walk\n"));
    assert!(ran.out.ends_with("-1,-1 north\n"), "{ran:?}");
    folder.walk(&["s.walk"], "").assert_prints("-1,-1 north");
    assert_eq!(
        folder.walk(&["repl"], "2\n:load s.walk\n[n, steps]").out,
        "036\n-1,-1 north\n[1, 4]\n"
    );
}

#[test]
fn undo_and_a_failed_line_restore_the_generator_and_save_replays_it() {
    assert_session(
        "random(1000) | random(1000) | :undo | let x = random(1000) / 0 | random(1000)",
        "883 | 431 | 0 | 431",
    );
    let entries = "random(9)\nshuffle(0..5)\n:undo\nlet x = random(1000)\n:save s.walk\nx";
    for (seed, drawn) in [("0", "431"), ("42", "159")] {
        let folder = Sandbox::new();
        let typed = folder.walk(&["repl", "--seed", seed], entries);
        assert_eq!(typed.out.lines().last(), Some(drawn));
        let saved = format!("{}print x", folder.read("s.walk"));
        assert_eq!(saved.contains("--seed 42"), seed == "42");
        let replayed = folder.walk(&["-e", &saved, "--seed", seed], "");
        replayed.assert_prints(drawn);
    }
}

#[test]
fn save_does_not_overwrite_unless_told_to() {
    let folder = Sandbox::new().with("s.walk", "mine");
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
    walk(&["repl"], "1\nrepeat 2 {\n  forward\n").assert_fails(1, "unclosed", "<repl>:2:10");
}

#[test]
fn the_repl_accepts_multi_line_entries() {
    let entries = "let n = 1 +\n  2\nif n == 0\n{\n  print 1\n}\n\nelse\n{\n  print n\n}\nworld w\n{ map \"ab\" }\nlen(cells)\n1 +\n2";
    assert_eq!(walk(&["repl"], entries).out, "3\n2\n3\n");
    assert_eq!(walk(&["repl"], "help").out, walk(&["repl"], ":help").out);
}

#[test]
fn a_saved_script_ends_with_the_same_variables() {
    let cases = [
        "let a = max(1, 2)\ndef max(x, y) { return 7 }\nlet b = [a, max(1, 2)]",
        "let b = 0\ndef f() { b += 1; return b }\nworld w { size 9, 1; answer f() }\n1\nf() + 1\nanswer\n2",
        "world plane\nlet a = here.sides\nworld plane { like hex }\nlet b = [a, here.sides]",
        "let b = table(0)\nb[1] = 2\nb[3] = 4\n:undo\nlet w = walker()\nwith w { 2 }\nexplore\n:undo\nb[w.steps] = cost",
    ];
    for entries in cases {
        let folder = Sandbox::new();
        let typed = folder.walk(&["repl"], format!("{entries}\n:save a.walk\nb"));
        let saved = folder.walk(&["-e", &format!("{}print b", folder.read("a.walk"))], "");
        assert!(!typed.err.contains("error["), "{}", typed.err);
        assert_eq!(
            typed.out.lines().last(),
            saved.out.lines().last(),
            "{entries}\n{}",
            saved.err
        );
    }
}

#[test]
fn a_route_whose_answer_fails_is_rolled_back() {
    let ran = walk(
        &["repl"],
        "world w { size 3, 1; answer ahead.col }\n2\nsteps",
    );
    assert!(ran.err.contains("error[") && ran.out == "0\n", "{ran:?}");
}

#[test]
fn only_the_quotes_around_a_file_name_are_removed() {
    let folder = Sandbox::new();
    let names = [
        ("kids'", "kids'"),
        ("'tis", "'tis"),
        ("'a b'", "a b"),
        ("\"c d\"", "c d"),
        ("\"'e'\"", "'e'"),
        (r"f\ g", "f g"),
    ];
    for (typed, name) in names {
        folder.walk(&["repl"], format!("3\n:save {typed}\n"));
        folder.walk(&["run", name], "").assert_prints("0369");
    }
}

#[test]
fn short_circuiting_follows_a_redefined_function() {
    let entries = "def f(n) { return 6 / n }\ndef g(xs) { return any(f(x) == 3 for x in xs) }\n\
                   g([2, 0])\ndef f(n) { print n; return 3 }\ng([2, 0])\n";
    walk(&["repl"], entries).assert_prints("true\n2\n0\ntrue");
}

#[test]
fn the_repl_skips_too() {
    let ring = "world w { map \"abc\"; edge wrap }";
    let entries = format!(
        "{ring}\nrepeat 1_000_000_000_000 {{ forward }}\nforward 2_000_000_000_000\nprint steps, here.label, distinct\n"
    );
    let ran = walk(&["repl", "--max-steps", "20000"], entries);
    assert!(ran.out.ends_with("…ca\n3000000000000 a 3\n"), "{ran:?}");
}
