//! Runs the language tests: every `.walk` file under `tests/language`.
//!
//! A file holds one script, or several independent ones that are separated by `# ---` lines.
//! Comments in a script say how to run it and what must happen:
//!
//! | comment | meaning |
//! |---|---|
//! | `# input: LINE` | a line of the input, or a route if the script is a world file |
//! | `# max-steps: N`, `# max-memory: NM`, `# seed: N` | an option, as on the command line |
//! | `# expect: LINE` | the next line of output |
//! | `# expect warning: CODE`, `# expect error: CODE` | the next diagnostic |
//! | `# expect report: TEXT` | text that the rendered diagnostics contain |
//! | `# expect nothing` | the script succeeds silently |
//!
//! Any output or diagnostic that is not expected fails the test. If `WALK_FILTER` is set, only the
//! files whose path contains it are run.

use crate::draw::{self, Screen};
use crate::eval::{Host, Options};
use crate::report::diagnostic::{Diagnostics, Fallible};
use crate::report::render;
use crate::report::source::{Sources, normalise};
use crate::session::{Session, api};
use crate::walker::Scene;
use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

const DIRECTORY: &str = "tests/language";
const SEPARATOR: &str = "\n# ---\n";
const DIRECTIVES: [&str; 4] = ["# expect", "# input:", "# max-", "# seed:"];

/// What a script printed and reported.
#[derive(Debug, Default, PartialEq)]
struct Outcome {
    output: Vec<String>,
    /// The severity and code of each diagnostic, such as `error[type]`.
    diagnostics: Vec<String>,
}

#[derive(Default)]
struct Case {
    /// The script without its directives, so that a report cannot match an expectation merely by
    /// quoting the line that states it.
    script: String,
    input: String,
    options: Options,
    expected: Outcome,
    expected_in_report: Vec<String>,
}

impl Case {
    fn parse(text: &str) -> Result<Case, String> {
        let mut case = Case::default();
        for line in text.lines() {
            let start = DIRECTIVES.iter().filter_map(|it| line.find(it)).min();
            let (code, directive) = line.split_at(start.unwrap_or(line.len()));
            if start != Some(0) {
                case.script.extend([code, "\n"]);
            }
            if start.is_some() {
                case.add_directive(directive)
                    .ok_or(format!("invalid directive `{directive}`"))?;
            }
        }
        if !text.contains("# expect") {
            return Err("the script has no `# expect` line".into());
        }
        Ok(case)
    }

    fn add_directive(&mut self, directive: &str) -> Option<()> {
        let (name, value) = directive.split_once(':').unwrap_or((directive, ""));
        let value = value.strip_prefix(' ').unwrap_or(value);
        match name.strip_prefix("# ")? {
            "input" => self.input.extend([value, "\n"]),
            "max-steps" => self.options.max_work = Some(value.replace('_', "").parse().ok()?),
            "seed" => self.options.seed = value.parse().ok()?,
            "max-memory" => {
                let megabytes: usize = value.strip_suffix('M')?.parse().ok()?;
                self.options.max_memory = Some(megabytes << 20);
            }
            "expect" => self.expected.output.push(value.into()),
            "expect warning" => self.expected.diagnostics.push(format!("warning[{value}]")),
            "expect error" => self.expected.diagnostics.push(format!("error[{value}]")),
            "expect report" => self.expected_in_report.push(value.into()),
            "expect nothing" => {}
            _ => return None,
        }
        Some(())
    }

    /// Runs the script, and describes how it failed its expectations.
    fn run(self) -> Result<(), String> {
        let host = Rc::new(TestHost {
            input: normalise(&self.input),
            ..TestHost::default()
        });
        let mut session = Session::new(host.clone(), self.options, None).unwrap();
        let mut has_positions = true;
        if let Err(errors) = api::run_script(&mut session, &self.script, &host.input) {
            has_positions = errors.shown.iter().all(|error| error.span().is_some());
            host.record("error", &errors, session.sources());
        }
        let (outcome, report) = (host.outcome.take(), host.report.take());
        if outcome != self.expected {
            return Err(format!(
                "expected {:?}\n   found {outcome:?}\n{report}",
                self.expected
            ));
        }
        if !has_positions {
            return Err(format!("an error has no position:\n{report}"));
        }
        match self
            .expected_in_report
            .iter()
            .find(|text| !report.contains(*text))
        {
            Some(text) => Err(format!("the report lacks {text:?}:\n{report}")),
            None => Ok(()),
        }
    }
}

#[derive(Default)]
struct TestHost {
    input: String,
    outcome: RefCell<Outcome>,
    report: RefCell<String>,
}

impl TestHost {
    fn record(&self, severity: &str, diagnostics: &Diagnostics, sources: &Sources) {
        let codes = diagnostics
            .shown
            .iter()
            .map(|it| format!("{severity}[{}]", it.code));
        self.outcome.borrow_mut().diagnostics.extend(codes);
        *self.report.borrow_mut() += &render::all(diagnostics, sources, false);
    }
}

impl Host for TestHost {
    fn print(&self, text: &str) -> Fallible {
        let lines = text.split('\n').map(String::from);
        self.outcome.borrow_mut().output.extend(lines);
        Ok(())
    }

    fn input(&self, _: &mut Sources) -> Fallible<(String, String)> {
        Ok(("<input>".into(), self.input.clone()))
    }

    fn show(&self, scene: &Scene) -> Fallible {
        self.print(&draw::text(scene, Screen::PLAIN))
    }

    fn warn(&self, warnings: Diagnostics, sources: &Sources) -> Fallible {
        self.record("warning", &warnings, sources);
        Ok(())
    }
}

/// Runs each script in `text`, and returns the first line and the reason of each failure.
fn failures(text: &str) -> Vec<(usize, String)> {
    let (mut line, mut failures) = (1, Vec::new());
    for script in text.replace("\r\n", "\n").split(SEPARATOR) {
        if let Err(reason) = Case::parse(script).and_then(Case::run) {
            failures.push((line, reason));
        }
        line += script.matches('\n').count() + SEPARATOR.matches('\n').count();
    }
    failures
}

fn files(path: &Path) -> Vec<PathBuf> {
    if path.is_file() {
        return vec![path.into()];
    }
    let entries = std::fs::read_dir(path).unwrap();
    entries
        .flat_map(|entry| files(&entry.unwrap().path()))
        .collect()
}

#[test]
fn each_script_meets_its_expectations() {
    let filter = std::env::var("WALK_FILTER").unwrap_or_default();
    let mut paths = files(Path::new(DIRECTORY));
    paths.retain(|path| {
        path.extension()
            .is_some_and(|extension| extension == "walk")
            && path.to_string_lossy().contains(&filter)
    });
    paths.sort();
    assert!(!paths.is_empty(), "no file in {DIRECTORY} matches");

    let mut report = String::new();
    for path in paths {
        for (line, reason) in failures(&std::fs::read_to_string(&path).unwrap()) {
            report += &format!("\n{}:{line}\n{reason}\n", path.display());
        }
    }
    assert!(report.is_empty(), "{report}");
}

#[test]
fn an_unmet_expectation_is_a_failure() {
    let passing = "print 1 # expect: 1";
    for failing in [
        "print 1 # expect: 2",
        "print 1\nprint 2 # expect: 1",
        "print 1 # expect nothing",
        "print 1 / 0 # expect nothing",
        "let unused = 1; print 1 # expect: 1",
        "assert true # expect error: type",
        "print 1 / 0 # expect report: absent\n# expect error: divide-by-zero",
        "assert true # expect eror: type",
        "assert true",
    ] {
        let failures = failures(&[passing, failing].join(SEPARATOR));
        let lines: Vec<usize> = failures.iter().map(|(line, _)| *line).collect();
        assert_eq!(lines, [3], "{failing}");
    }
}
