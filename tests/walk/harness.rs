//! Runs the `walk` binary in a temporary directory.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use tempfile::TempDir;

pub const WALK: &str = env!("CARGO_BIN_EXE_walk");

pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub struct Sandbox(TempDir);

#[derive(Debug, PartialEq)]
pub struct Outcome {
    pub out: String,
    pub err: String,
    pub status: i32,
}

impl Sandbox {
    pub fn new() -> Sandbox {
        Sandbox(TempDir::new().unwrap())
    }

    pub fn with(self, name: &str, content: impl AsRef<[u8]>) -> Sandbox {
        std::fs::write(self.path(name), content).unwrap();
        self
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// Creates a command that is isolated from the user's settings and history.
    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(self.0.path())
            .env_remove("NO_COLOR")
            .env("TERM", "xterm");
        command
            .env("HOME", self.0.path())
            .env("XDG_DATA_HOME", self.path("data"));
        command
    }

    pub fn walk(&self, arguments: &[&str], input: impl AsRef<[u8]>) -> Outcome {
        run_to_completion(self.command(WALK).args(arguments), input.as_ref())
    }

    /// Runs a shell command with `walk` on the `PATH`.
    #[cfg(unix)]
    pub fn shell(&self, line: &str) -> Outcome {
        let path = format!(
            "{}:{}",
            Path::new(WALK).parent().unwrap().display(),
            std::env::var("PATH").unwrap()
        );
        run_to_completion(self.command("sh").env("PATH", path).args(["-c", line]), b"")
    }
}

fn run_to_completion(command: &mut Command, input: &[u8]) -> Outcome {
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let output = std::thread::scope(|scope| {
        // A write error is ignored, because the program need not read all of its input.
        scope.spawn(move || _ = stdin.write_all(input));
        child.wait_with_output().unwrap()
    });
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Outcome {
        out,
        err,
        status: output.status.code().expect("a signal ended it"),
    }
}

impl Outcome {
    /// Parses each line of the output as JSON.
    pub fn objects(&self) -> Vec<serde_json::Value> {
        let parse = |line| serde_json::from_str(line).unwrap();
        self.out.lines().map(parse).collect()
    }

    /// Asserts that the run succeeded, printed exactly `lines` and wrote nothing to standard error.
    #[track_caller]
    pub fn assert_prints(&self, lines: &str) {
        let out = if lines.is_empty() {
            String::new()
        } else {
            format!("{lines}\n")
        };
        assert_eq!(
            *self,
            Outcome {
                out,
                err: String::new(),
                status: 0
            }
        );
    }

    /// Asserts that the run succeeded with exactly one warning, which has this `code` and contains
    /// `text`.
    #[track_caller]
    #[cfg(unix)]
    pub fn assert_warns(&self, code: &str, text: &str) {
        let is_reported =
            self.err.starts_with(&format!("warning[{code}]")) && self.err.contains(text);
        assert!(
            self.status == 0 && is_reported && self.err.matches("warning[").count() == 1,
            "{}\n{}",
            self.out,
            self.err
        );
    }

    /// Asserts that the run exited with `status` and an error that has this `code` and contains
    /// `text`.
    #[track_caller]
    pub fn assert_fails(&self, status: i32, code: &str, text: &str) {
        let is_reported = self.err.contains(&format!("error[{code}]")) && self.err.contains(text);
        assert!(
            self.status == status && is_reported,
            "status {}\n{}\n{}",
            self.status,
            self.out,
            self.err
        );
    }
}

pub fn walk(arguments: &[&str], input: impl AsRef<[u8]>) -> Outcome {
    Sandbox::new().walk(arguments, input)
}

/// A sandbox whose file `w.walk` has a world with these settings.
pub fn with_world(settings: &str) -> Sandbox {
    Sandbox::new().with("w.walk", format!("world w {{\n{settings}\n}}"))
}

pub fn script(code: &str) -> Outcome {
    walk(&["-e", code], "")
}
