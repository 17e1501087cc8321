//! Times whole processes, which read an input file and write an output file.

use std::cell::RefCell;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;
use tempfile::TempDir;

pub type CommandLine = Vec<String>;

pub struct Bench {
    folder: TempDir,
    /// Another build of `walk` to compare with, from `WALK_BASELINE`.
    other_build: Option<String>,
    /// Each job with its time in this build and in the other.
    comparisons: RefCell<Vec<(String, f64, f64)>>,
}

pub fn project(path: &str) -> String {
    format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))
}

pub fn walk(arguments: &[&str]) -> CommandLine {
    [env!("CARGO_BIN_EXE_walk")]
        .iter()
        .chain(arguments)
        .map(|word| word.to_string())
        .collect()
}

impl Bench {
    pub fn new() -> Bench {
        Bench {
            folder: TempDir::new().unwrap(),
            other_build: std::env::var("WALK_BASELINE").ok(),
            comparisons: RefCell::default(),
        }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn set_input(&self, input: &str) {
        self.write("input", input);
    }

    /// Writes a temporary file, and returns its path.
    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> String {
        fs::write(self.path(name), content).unwrap();
        self.path(name).to_string_lossy().into()
    }

    /// Returns the command line that runs a baseline in `benches`, after compiling it if necessary.
    pub fn baseline(&self, name: &str) -> CommandLine {
        let source = project(&format!("benches/{name}"));
        let (compiler, level) = match Path::new(name).extension().unwrap().to_str() {
            Some("py") => return vec!["python3".into(), source],
            Some("c") => ("cc", "-O2"),
            _ => ("rustc", "-O"),
        };
        let program = self
            .path(&name.replace('/', "-"))
            .with_extension(std::env::consts::EXE_EXTENSION);
        assert!(
            Command::new(compiler)
                .args([level, &source, "-o"])
                .arg(&program)
                .status()
                .unwrap()
                .success()
        );
        vec![program.to_string_lossy().into()]
    }

    fn seconds(&self, call: &[String]) -> f64 {
        self.seconds_with_status(call, 0)
    }

    fn seconds_with_status(&self, call: &[String], status: i32) -> f64 {
        let mut command = Command::new(&call[0]);
        command
            .args(&call[1..])
            .stdin(File::open(self.path("input")).unwrap());
        command.stdout(File::create(self.path("output")).unwrap());
        if status != 0 {
            command.stderr(Stdio::null());
        }
        let start = Instant::now();
        assert_eq!(command.status().unwrap().code(), Some(status), "{call:?}");
        start.elapsed().as_secs_f64()
    }

    /// Returns the shortest time of a command that exits with `status`.
    pub fn fastest_with_status(&self, call: &[String], status: i32, repetitions: usize) -> f64 {
        let times = (0..repetitions).map(|_| self.seconds_with_status(call, status));
        times.fold(f64::MAX, f64::min)
    }

    /// Returns the shortest time of each command. The commands alternate, so that noise affects
    /// them equally. The first must be `walk`, and is also timed with the other build.
    pub fn fastest<const N: usize>(
        &self,
        job: &str,
        calls: [&CommandLine; N],
        repetitions: usize,
    ) -> [f64; N] {
        let (mut best, mut best_of_other) = ([f64::MAX; N], f64::MAX);
        for _ in 0..repetitions {
            for (best, call) in best.iter_mut().zip(calls) {
                *best = best.min(self.seconds(call));
            }
            if let Some(other) = &self.other_build {
                let call = [std::slice::from_ref(other), &calls[0][1..]].concat();
                best_of_other = best_of_other.min(self.seconds(&call));
            }
        }
        if self.other_build.is_some() {
            let comparison = (job.into(), best[0], best_of_other);
            self.comparisons.borrow_mut().push(comparison);
        }
        best
    }

    pub fn print_comparisons(&self) {
        let comparisons = self.comparisons.take();
        if comparisons.is_empty() {
            return;
        }
        println!("\n| job | this build | `WALK_BASELINE` | ratio |\n|---|--:|--:|--:|");
        let mut logarithms = 0.0;
        for (job, ours, theirs) in &comparisons {
            let ratio = ours / theirs;
            logarithms += ratio.ln();
            println!("| {job} | {ours:.3} s | {theirs:.3} s | {ratio:.2} |");
        }
        let mean = (logarithms / comparisons.len() as f64).exp();
        println!("| geometric mean | | | {mean:.2} |");
    }

    pub fn output(&self, call: &CommandLine) -> Vec<u8> {
        self.seconds(call);
        self.last_output()
    }

    pub fn last_output(&self) -> Vec<u8> {
        fs::read(self.path("output")).unwrap()
    }

    /// Returns the peak resident memory in MB, or `?` if GNU time is not installed.
    pub fn megabytes(&self, call: &CommandLine) -> String {
        if !Command::new("time")
            .arg("--version")
            .output()
            .is_ok_and(|output| output.status.success())
        {
            return "?".into();
        }
        let report = self.path("memory").to_string_lossy().into_owned();
        self.seconds(
            &[
                &["time", "-f", "%M", "-o", &report].map(String::from),
                &call[..],
            ]
            .concat(),
        );
        format!(
            "{:.0}",
            fs::read_to_string(report)
                .unwrap()
                .trim()
                .parse::<f64>()
                .unwrap()
                * 1.024e-3
        )
    }
}
