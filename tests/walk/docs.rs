//! Runs the code blocks of the README and the manual, and checks the output that they show.
//!
//! - `console`: each line that starts with `$ ` is run, and the lines after it are its output.
//! - `walk NAME` or `text NAME`: a file for the blocks below. A `walk` block without a name must
//!   pass `walk check`.
//! - `repl`: the text after each prompt is entered, and the other lines are the output.

#![cfg(unix)]

use crate::harness::{Sandbox, project, script};
use std::path::{Path, PathBuf};

/// Returns the info string and the text of each fenced block.
pub fn blocks(page: &str) -> impl Iterator<Item = (&str, &str)> {
    page.split("\n```")
        .skip(1)
        .step_by(2)
        .map(|block| block.split_once('\n').unwrap_or((block, "")))
}

/// Removes trailing spaces from each line, because editors strip them from the page.
fn trimmed(text: &str) -> String {
    text.trim_end()
        .lines()
        .map(str::trim_end)
        .collect::<Vec<_>>()
        .join("\n")
}

fn strip_prompt(line: &str) -> Option<&str> {
    let (prompt, rest) = line.trim_start().split_once(' ')?;
    (prompt == "..."
        || prompt
            .strip_suffix('>')
            .is_some_and(|world| world.chars().all(char::is_alphanumeric)))
    .then_some(rest)
}

fn check_page(name: &str, page: &str) -> Sandbox {
    let mut folder = Sandbox::new();
    std::os::unix::fs::symlink(project("examples"), folder.path("examples")).unwrap();
    std::fs::create_dir_all(folder.path("docs/pictures")).unwrap();
    for (kind, text) in blocks(page) {
        match kind.split_once(' ').unwrap_or((kind, "")) {
            ("console", _) => {
                for call in format!("\n{text}").split("\n$ ").skip(1) {
                    let (line, shown) = call.split_once('\n').unwrap_or((call, ""));
                    assert_eq!(
                        trimmed(&folder.shell(&format!("exec 2>&1; {line}")).out),
                        trimmed(shown),
                        "{name}: {line}"
                    );
                }
            }
            ("repl", _) => {
                let shown: Vec<_> = text
                    .lines()
                    .filter(|line| strip_prompt(line).is_none())
                    .collect();
                folder = folder.with(
                    "typed",
                    text.lines()
                        .filter_map(strip_prompt)
                        .collect::<Vec<_>>()
                        .join("\n"),
                );
                assert_eq!(
                    trimmed(&folder.shell("walk repl < typed 2>&1").out),
                    trimmed(&shown.join("\n")),
                    "{name}"
                );
            }
            ("walk", "") => {
                folder = folder.with("block.walk", text);
                folder.walk(&["check", "block.walk"], "").assert_prints("");
            }
            ("walk" | "text", file) if !file.is_empty() => folder = folder.with(file, text),
            (kind, _) => {
                assert!(
                    ["sh", "text", "rust", "lua"].contains(&kind),
                    "{name} has a block of the unknown kind {kind:?}"
                )
            }
        }
    }
    folder
}

/// The manual, and the Markdown files at the root of the project.
fn pages() -> Vec<PathBuf> {
    let entries = ["docs", ""]
        .into_iter()
        .flat_map(|folder| std::fs::read_dir(project(folder)).unwrap());
    let paths = entries.map(|entry| entry.unwrap().path());
    paths
        .filter(|path| path.extension().is_some_and(|extension| extension == "md"))
        .collect()
}

#[test]
fn the_blocks_give_the_output_and_the_pictures_that_are_shown() {
    for path in pages() {
        let page = std::fs::read_to_string(&path).unwrap();
        let folder = check_page(&path.to_string_lossy(), &page);
        for drawn in std::fs::read_dir(folder.path("docs/pictures")).unwrap() {
            let name = format!("docs/pictures/{}", drawn.unwrap().file_name().display());
            assert!(
                folder.read(&name) == std::fs::read_to_string(project(&name)).unwrap(),
                "{name} is out of date"
            );
        }
    }
}

/// Returns the text of a page without its code blocks.
fn prose(path: &Path) -> String {
    let page = std::fs::read_to_string(path).unwrap();
    page.split("\n```").step_by(2).collect()
}

/// Returns the anchors of a page's headings, as GitHub derives them.
fn anchors(path: &Path) -> Vec<String> {
    let anchor = |line: &str| {
        let heading = line
            .strip_prefix('#')?
            .trim_start_matches('#')
            .trim()
            .to_lowercase();
        let kept = heading
            .chars()
            .filter(|&c| c.is_alphanumeric() || " -_".contains(c));
        Some(kept.collect::<String>().replace(' ', "-"))
    };
    prose(path).lines().filter_map(anchor).collect()
}

fn is_valid_link(page: &Path, link: &str) -> bool {
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    let target = if file.is_empty() {
        page.into()
    } else {
        page.with_file_name(file)
    };
    target.exists() && (anchor.is_empty() || anchors(&target).iter().any(|known| known == anchor))
}

#[test]
fn each_link_leads_to_a_file_and_a_heading() {
    for page in pages() {
        for rest in prose(&page).split("](").skip(1) {
            let link = rest.split(')').next().unwrap();
            assert!(
                link.starts_with("https:") || is_valid_link(&page, link),
                "{link} in {page:?}"
            );
        }
    }
    for broken in ["docs/absent.md", "docs/language.md#absent", "#absent"] {
        assert!(!is_valid_link(&project("README.md"), broken), "{broken}");
    }
}

#[test]
fn each_example_of_an_error_gives_its_code() {
    let page = std::fs::read_to_string(project("docs/errors.md")).unwrap();
    let rows = page
        .lines()
        .filter_map(|row| row.strip_prefix("| `"))
        .filter(|row| !row.starts_with("interrupted`"));
    assert!(rows.clone().count() > 50);
    for row in rows {
        let (code, example) = (
            row.split('`').next().unwrap(),
            row.rsplit('`').nth(1).unwrap(),
        );
        let ran = match example.strip_prefix("$ ") {
            Some(line) => Sandbox::new().shell(&line.replace("\\|", "|")),
            None => script(example),
        };
        assert!(
            ran.err
                .lines()
                .next()
                .is_some_and(|first| first.contains(&format!("[{code}]: "))),
            "{row}\n{ran:?}"
        );
    }
}
