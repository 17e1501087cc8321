//! The REPL, progress and animation, through a real terminal.

use crate::harness::{Sandbox, WALK};
use expectrl::session::OsSession;
use expectrl::{Eof, Expect};
use std::time::Duration;

struct Terminal(OsSession);

impl Terminal {
    fn open(folder: &Sandbox, arguments: &[&str]) -> Terminal {
        let mut command = folder.command(WALK);
        command.args(arguments);
        let mut session = OsSession::spawn(command).unwrap();
        session.set_expect_timeout(Some(Duration::from_secs(60)));
        Terminal(session)
    }

    fn repl(folder: &Sandbox) -> Terminal {
        let mut terminal = Terminal::open(folder, &["--color", "never", "--max-steps", "0"]);
        terminal.expect("warped> ");
        terminal
    }

    /// Waits for `text`, and returns the output before it.
    #[track_caller]
    fn expect(&mut self, text: &str) -> String {
        let found = self
            .0
            .expect(text)
            .unwrap_or_else(|error| panic!("no {text:?}: {error}"));
        String::from_utf8_lossy(found.before()).into_owned()
    }

    /// Types `keys`, and waits for `text` and then for the next prompt.
    #[track_caller]
    fn send_and_expect(&mut self, keys: &str, text: &str) {
        self.0.send(keys).unwrap();
        self.expect(text);
        self.expect("> ");
    }

    fn quit(mut self) {
        self.0.send("\x04").unwrap();
        self.0.expect(Eof).unwrap();
    }
}

#[test]
fn routes_blocks_undo_and_rollback() {
    let mut terminal = Terminal::repl(&Sandbox::new());
    terminal.send_and_expect("3R2\r", "\n0369ab\r\n");
    terminal.send_and_expect(":undo\r", "\n0\r\n");
    terminal.0.send("repeat 2 {\r").unwrap();
    terminal.expect("... ");
    terminal.send_and_expect("forward\r}\r", "\n036\r\n");
    terminal.send_and_expect("1; print 1 / 0\r", "divide-by-zero");
    terminal.send_and_expect("trail\r", "\n036\r\n");
    terminal.0.send("world hex\r").unwrap();
    terminal.expect("hex> ");
    terminal.quit();
}

#[test]
fn pasting_loses_no_line() {
    let mut terminal = Terminal::repl(&Sandbox::new());
    terminal.send_and_expect(
        &format!("let n = 0\r{}n * 1001\r", "n += 1\r".repeat(40)),
        "40040",
    );
    terminal.send_and_expect(
        "\x1b[200~1\rif false {\r  n = 0\r}\relse { R }\r:undo\r2\rn * 2002\x1b[201~\r",
        "80080",
    );
    terminal.send_and_expect("trail\r", "\n0369\r\n");
}

#[test]
fn ctrl_c_rolls_back_a_running_entry_or_discards_an_open_one() {
    let mut terminal = Terminal::repl(&Sandbox::new());
    terminal.send_and_expect("let n = 111\r", "\n");
    terminal.0.send("1; while true { n += 1 }\r").unwrap();
    terminal.expect("walking for");
    terminal.send_and_expect("\x03", "error[interrupted]");
    terminal.0.send("repeat 2 {\r").unwrap();
    terminal.expect("... ");
    terminal.send_and_expect("\x03", "\n");
    terminal.send_and_expect(
        "repeat 99_999 { n += 0 }; print n * 2, trail\r",
        "\n222 0\r\n",
    );
}

#[test]
fn the_judge_shows_its_progress_and_ctrl_c_also_ends_the_program() {
    let folder = Sandbox::new();
    let solver = "echo $$ > pid; exec sleep 600";
    let call = [
        "judge",
        "plane",
        "--timeout",
        "600",
        "--",
        "sh",
        "-c",
        solver,
    ];
    let mut terminal = Terminal::open(&folder, &call);
    terminal.expect("routes sent");
    // Progress can appear before the program has run its first command.
    folder.shell("for try in $(seq 600); do test -s pid && break; sleep 0.1; done");
    terminal.0.send("\x03").unwrap();
    terminal.0.expect(Eof).unwrap();
    assert_eq!(
        folder.shell("test -s pid && ! kill -0 $(cat pid)").status,
        0
    );
}

#[test]
fn tab_completes() {
    let folder = Sandbox::new().with("tiny.walk", "world tiny { map \"xy\" }");
    let mut terminal = Terminal::repl(&folder);
    terminal.send_and_expect("forw\t 2\r", "\n036\r\n");
    terminal.send_and_expect("let elephant = 3210\r", "\n");
    terminal.send_and_expect("ele\t + disti\t + here.si\t\r", "\n3217\r\n");
    terminal.send_and_expect("1000 + ele\t\r", "\n4210\r\n");
    terminal.0.send("world w {\r").unwrap();
    terminal.expect("... ");
    terminal.send_and_expect("siz\t 2, 2; edge wr\t }\r", "w: ");
    terminal.send_and_expect("world tri\t\r", "triangle: ");
    terminal.send_and_expect(":lo\t ti\t\r", "tiny: ");
}

#[test]
fn work_is_saved_and_history_is_kept() {
    let folder = Sandbox::new();
    let mut terminal = Terminal::repl(&folder);
    terminal.send_and_expect("3R2\r", "0369ab");
    terminal.send_and_expect(":save s.walk\r", "Saved");
    terminal.quit();
    folder.walk(&["s.walk"], "").assert_prints("0369ab");
    Terminal::repl(&folder).send_and_expect("\x1b[A\x1b[A\r", "\n0369ab\r\n");
}

#[test]
fn syntax_is_highlighted_unless_no_color_is_set() {
    let folder = Sandbox::new();
    let mut terminal = Terminal::open(&folder, &[]);
    terminal.expect("> ");
    terminal.0.send("left").unwrap();
    terminal.expect("\x1b[1;35mleft");

    let mut command = folder.command(WALK);
    command
        .env("NO_COLOR", "1")
        .args(["--show", "-e", "1; fail \"no further\""]);
    let shown = Terminal(OsSession::spawn(command).unwrap()).expect("help:");
    assert!(
        shown.contains("facing east") && !shown.contains('\x1b'),
        "{shown}"
    );
}

#[test]
fn printed_control_characters_are_made_visible() {
    let folder = Sandbox::new().with("in", "a\x1b[2Jb");
    Terminal::open(&folder, &["-e", "print input", "--input", "in"]).expect("a␛[2Jb");
}

#[test]
fn an_animation_replays_and_restores_the_terminal() {
    let folder = Sandbox::new();
    let mut terminal = Terminal::open(&folder, &["--animate", "-e", "2"]);
    for text in [
        "\x1b[?1049h",
        "0 steps",
        "1 step",
        "2 steps",
        "\x1b[?25h\x1b[?1049l",
        "2 steps",
    ] {
        terminal.expect(text);
    }
    let mut terminal = Terminal::open(&folder, &["--animate", "-e", "world plane; 500"]);
    terminal.expect("0 steps");
    terminal.0.send("\x03").unwrap();
    assert!(
        !terminal
            .expect("\x1b[?25h\x1b[?1049l")
            .contains("500 steps")
    );
}

#[test]
fn an_animation_plays_changes_where_nobody_moves() {
    let code = "world w { map \"abc\" }; for c in cells[1..] { c.label = upper(c.label) }
        for label in \"xy\" { last(cells).label = label }";
    let mut terminal = Terminal::open(&Sandbox::new(), &["--animate", "-e", code]);
    for frame in ["b   c", "B   c", "B   C", "B   x", "B   y", "\x1b[?1049l"] {
        terminal.expect(frame);
    }
}

/// Runs `walk` on a terminal of 100 columns by 30 lines, without colour.
fn on_a_small_screen(folder: &Sandbox, code: &str, more: &str) -> Terminal {
    let mut command = folder.command("sh");
    let line = format!("stty cols 100 rows 30; \"$0\" --color never {more} \"$1\"; echo over");
    command.args(["-c", &line, WALK, code]);
    let mut session = OsSession::spawn(command).unwrap();
    session.set_expect_timeout(Some(Duration::from_secs(60)));
    Terminal(session)
}

#[test]
fn a_large_map_is_shown_whole() {
    let folder = Sandbox::new();
    let corridors = |width: u32, height: u32| {
        format!(
            "world w {{ size {width}, {height} }}
             for c in cells {{ c.wall = c.col % 8 == 3 and c.row != (height - 1) * (c.col / 8 % 2) }}
             explore until here == last(cells)"
        )
    };
    let thin = "world w { size 30, 14; edge block; wall column(9)[0..9] east }; 9R9L5";
    let scenes = [
        corridors(34, 15),
        corridors(50, 40),
        corridors(141, 141),
        thin.into(),
        thin.replace("14", "12").replace("30", "40"),
        "world hex; 14R9R9; ahead.mark = 4".into(),
        "world triangle; repeat 6 { FLFR }".into(),
    ];
    let pictures = scenes.map(|scene| {
        let picture = on_a_small_screen(&folder, &format!("{scene}; show"), "-e").expect("over");
        let lines: Vec<&str> = picture.lines().collect();
        assert!(lines.len() <= 28 && lines.iter().all(|line| line.chars().count() < 100));
        lines.join("\n")
    });
    insta::assert_snapshot!(pictures.join("\n\n"));
}

#[test]
fn an_animation_shows_the_whole_map_and_the_repl_a_close_up() {
    let folder = Sandbox::new();
    let world = "world w { size 141, 141 }";
    let mut terminal = on_a_small_screen(&folder, &format!("{world}; 2"), "--animate -e");
    let frame = terminal.expect("0 steps");
    assert!(frame.contains(&"·".repeat(50)), "{frame}");

    let mut terminal = on_a_small_screen(&folder, world, "-e");
    terminal.expect("w> ");
    terminal.send_and_expect("2\r", "○───•──[→]");
    terminal.send_and_expect(":show\r", &"·".repeat(50));
}

#[test]
fn a_signal_at_the_prompt_restores_the_terminal() {
    let folder = Sandbox::new();
    let mut command = folder.command("sh");
    let line = r#"stty echo; sh -c 'echo $$ > pid; exec "$0"' "$0"; echo "status $?"; stty -a"#;
    command.args(["-c", line, WALK]);
    let mut terminal = Terminal(OsSession::spawn(command).unwrap());
    terminal.expect("> ");
    folder.shell("kill -TERM $(cat pid)").assert_prints("");
    terminal.expect("\x1b[?2004l");
    terminal.expect("status 143");
    terminal.expect(" icanon ");
    terminal.expect(" echo ");
}

#[test]
fn emacs_is_a_dumb_terminal() {
    let folder = Sandbox::new();
    let mut command = folder.command(WALK);
    command.env("TERM", "emacs").arg("--animate");
    let mut terminal = Terminal(OsSession::spawn(command).unwrap());
    let greeting = terminal.expect("warped> ");
    terminal.0.send("3R2\r").unwrap();
    let shown = greeting + &terminal.expect("0369ab");
    assert!(
        shown.contains("5 steps") && !shown.contains('\x1b'),
        "{shown}"
    );
}
