//! The REPL, progress and animation, through a real terminal.

use crate::harness::{Folder, WALK};
use expectrl::session::OsSession;
use expectrl::{Eof, Expect};
use std::time::Duration;

struct Terminal(OsSession);

impl Terminal {
    fn open(folder: &Folder, arguments: &[&str]) -> Terminal {
        let mut command = folder.command(WALK);
        command.args(arguments);
        let mut session = OsSession::spawn(command).unwrap();
        session.set_expect_timeout(Some(Duration::from_secs(60)));
        Terminal(session)
    }

    fn repl(folder: &Folder) -> Terminal {
        let mut terminal = Terminal::open(folder, &["--color", "never", "--max-steps", "0"]);
        terminal.sees("warped> ");
        terminal
    }

    /// Waits for `text`, and gives what came before it.
    #[track_caller]
    fn sees(&mut self, text: &str) -> String {
        let found = self
            .0
            .expect(text)
            .unwrap_or_else(|error| panic!("no {text:?}: {error}"));
        String::from_utf8_lossy(found.before()).into_owned()
    }

    /// Types `keys`, and waits for `text` and then for the next prompt.
    #[track_caller]
    fn types(&mut self, keys: &str, text: &str) {
        self.0.send(keys).unwrap();
        self.sees(text);
        self.sees("> ");
    }

    fn leaves(mut self) {
        self.0.send("\x04").unwrap();
        self.0.expect(Eof).unwrap();
    }
}

#[test]
fn routes_blocks_undo_and_rollback() {
    let mut terminal = Terminal::repl(&Folder::new());
    terminal.types("3R2\r", "\n0369ab\r\n");
    terminal.types(":undo\r", "\n0\r\n");
    terminal.0.send("repeat 2 {\r").unwrap();
    terminal.sees("... ");
    terminal.types("forward\r}\r", "\n036\r\n");
    terminal.types("1; print 1 / 0\r", "divide-by-zero");
    terminal.types("trail\r", "\n036\r\n");
    terminal.0.send("world hex\r").unwrap();
    terminal.sees("hex> ");
    terminal.leaves();
}

#[test]
fn pasting_loses_no_line() {
    let mut terminal = Terminal::repl(&Folder::new());
    terminal.types(
        &format!("let n = 0\r{}n * 1001\r", "n += 1\r".repeat(40)),
        "40040",
    );
    terminal.types(
        "\x1b[200~1\rif false {\r  n = 0\r}\relse { R }\r:undo\r2\rn * 2002\x1b[201~\r",
        "80080",
    );
    terminal.types("trail\r", "\n0369\r\n");
}

#[test]
fn ctrl_c_takes_back_a_running_line_or_drops_an_open_one() {
    let mut terminal = Terminal::repl(&Folder::new());
    terminal.types("let n = 111\r", "\n");
    terminal.0.send("1; while true { n += 1 }\r").unwrap();
    terminal.sees("walking for");
    terminal.types("\x03", "error[interrupted]");
    terminal.0.send("repeat 2 {\r").unwrap();
    terminal.sees("... ");
    terminal.types("\x03", "\n");
    terminal.types(
        "repeat 99_999 { n += 0 }; print n * 2, trail\r",
        "\n222 0\r\n",
    );
}

#[test]
fn tab_completes() {
    let folder = Folder::new().with("tiny.walk", "world tiny { map \"xy\" }");
    let mut terminal = Terminal::repl(&folder);
    terminal.types("forw\t 2\r", "\n036\r\n");
    terminal.types("let elephant = 3210\r", "\n");
    terminal.types("ele\t + disti\t + here.si\t\r", "\n3217\r\n");
    terminal.types("1000 + ele\t\r", "\n4210\r\n");
    terminal.0.send("world w {\r").unwrap();
    terminal.sees("... ");
    terminal.types("siz\t 2, 2; edge wr\t }\r", "w: ");
    terminal.types("world tri\t\r", "triangle: ");
    terminal.types(":lo\t ti\t\r", "tiny: ");
}

#[test]
fn work_is_saved_and_history_is_kept() {
    let folder = Folder::new();
    let mut terminal = Terminal::repl(&folder);
    terminal.types("3R2\r", "0369ab");
    terminal.types(":save s.walk\r", "Saved");
    terminal.leaves();
    folder.walk(&["s.walk"], "").gives("0369ab");
    Terminal::repl(&folder).types("\x1b[A\x1b[A\r", "\n0369ab\r\n");
}

#[test]
fn syntax_is_highlighted_unless_no_color_is_set() {
    let folder = Folder::new();
    let mut terminal = Terminal::open(&folder, &[]);
    terminal.sees("> ");
    terminal.0.send("left").unwrap();
    terminal.sees("\x1b[1;35mleft");

    let mut command = folder.command(WALK);
    command
        .env("NO_COLOR", "1")
        .args(["--show", "-e", "1; fail \"no further\""]);
    let shown = Terminal(OsSession::spawn(command).unwrap()).sees("help:");
    assert!(
        shown.contains("facing east") && !shown.contains('\x1b'),
        "{shown}"
    );
}

#[test]
fn printed_control_characters_are_made_visible() {
    let folder = Folder::new().with("in", "a\x1b[2Jb");
    Terminal::open(&folder, &["-e", "print input", "--input", "in"]).sees("a␛[2Jb");
}

#[test]
fn an_animation_replays_and_gives_the_terminal_back() {
    let folder = Folder::new();
    let mut terminal = Terminal::open(&folder, &["--animate", "-e", "2"]);
    for text in [
        "\x1b[?1049h",
        "0 steps",
        "1 step",
        "2 steps",
        "\x1b[?25h\x1b[?1049l",
        "2 steps",
    ] {
        terminal.sees(text);
    }
    let mut terminal = Terminal::open(&folder, &["--animate", "-e", "world plane; 500"]);
    terminal.sees("0 steps");
    terminal.0.send("\x03").unwrap();
    assert!(!terminal.sees("\x1b[?25h\x1b[?1049l").contains("500 steps"));
}

#[test]
fn an_animation_plays_changes_where_nobody_moves() {
    let code = "world w { map \"abc\" }; for c in cells[1..] { c.label = upper(c.label) }
        for label in \"xy\" { last(cells).label = label }";
    let mut terminal = Terminal::open(&Folder::new(), &["--animate", "-e", code]);
    for frame in ["b   c", "B   c", "B   C", "B   x", "B   y", "\x1b[?1049l"] {
        terminal.sees(frame);
    }
}

/// What `walk` shows on a terminal of 100 by 30, without colour.
fn on_a_small_screen(folder: &Folder, code: &str, more: &str) -> Terminal {
    let mut command = folder.command("sh");
    let line = format!("stty cols 100 rows 30; \"$0\" --color never {more} \"$1\"; echo over");
    command.args(["-c", &line, WALK, code]);
    let mut session = OsSession::spawn(command).unwrap();
    session.set_expect_timeout(Some(Duration::from_secs(60)));
    Terminal(session)
}

#[test]
fn a_large_map_is_shown_whole() {
    let folder = Folder::new();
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
        let picture = on_a_small_screen(&folder, &format!("{scene}; show"), "-e").sees("over");
        let lines: Vec<&str> = picture.lines().collect();
        assert!(lines.len() <= 28 && lines.iter().all(|line| line.chars().count() < 100));
        lines.join("\n")
    });
    insta::assert_snapshot!(pictures.join("\n\n"));
}

#[test]
fn an_animation_shows_all_and_the_repl_stays_close() {
    let folder = Folder::new();
    let world = "world w { size 141, 141 }";
    let mut terminal = on_a_small_screen(&folder, &format!("{world}; 2"), "--animate -e");
    let frame = terminal.sees("0 steps");
    assert!(frame.contains(&"·".repeat(50)), "{frame}");

    let mut terminal = on_a_small_screen(&folder, world, "-e");
    terminal.sees("w> ");
    terminal.types("2\r", "○───•──[→]");
    terminal.types(":show\r", &"·".repeat(50));
}

#[test]
fn a_signal_at_the_prompt_gives_the_echo_back() {
    let folder = Folder::new();
    let mut command = folder.command("sh");
    let line = r#"stty echo; sh -c 'echo $$ > pid; exec "$0"' "$0"; echo "status $?"; stty -a"#;
    command.args(["-c", line, WALK]);
    let mut terminal = Terminal(OsSession::spawn(command).unwrap());
    terminal.sees("> ");
    folder.shell("kill -TERM $(cat pid)").gives("");
    terminal.sees("\x1b[?2004l");
    terminal.sees("status 143");
    terminal.sees(" icanon ");
    terminal.sees(" echo ");
}

#[test]
fn emacs_is_a_dumb_terminal() {
    let folder = Folder::new();
    let mut command = folder.command(WALK);
    command.env("TERM", "emacs").arg("--animate");
    let mut terminal = Terminal(OsSession::spawn(command).unwrap());
    let greeting = terminal.sees("warped> ");
    terminal.0.send("3R2\r").unwrap();
    let shown = greeting + &terminal.sees("0369ab");
    assert!(
        shown.contains("5 steps") && !shown.contains('\x1b'),
        "{shown}"
    );
}
