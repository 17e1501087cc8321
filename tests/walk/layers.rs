//! Folders import one way.

use crate::harness::project;
use std::path::{Path, PathBuf};

/// Each layer, and those that it may import.
const LAYERS: [(&str, &[&str]); 11] = [
    ("report", &[]),
    ("world", &["report"]),
    ("syntax", &["report"]),
    ("route", &["report"]),
    ("walker", &["world", "route"]),
    ("value", &["report", "world"]),
    ("check", &["report", "syntax", "route", "world", "value"]),
    ("draw", &["report", "world", "walker"]),
    (
        "eval",
        &[
            "report", "syntax", "route", "world", "walker", "value", "check",
        ],
    ),
    (
        "session",
        &[
            "report", "syntax", "route", "world", "walker", "value", "check", "draw", "eval",
        ],
    ),
    (
        "cli",
        &[
            "report", "syntax", "route", "walker", "value", "check", "draw", "eval", "session",
        ],
    ),
];

fn files(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    entries
        .flat_map(|path| {
            if path.is_dir() {
                files(&path)
            } else {
                vec![path]
            }
        })
        .collect()
}

/// The first name of each path that starts at `crate::`.
fn imports(source: &str) -> Vec<&str> {
    let paths = source
        .split("crate::")
        .skip(1)
        .flat_map(|rest| match rest.strip_prefix('{') {
            Some(group) => group.split(';').next().unwrap().split(',').collect(),
            None => vec![rest],
        });
    paths
        .filter_map(|path| path.trim_start().split(|c: char| !c.is_alphabetic()).next())
        .collect()
}

#[test]
fn each_folder_imports_only_the_layers_below_it() {
    let folders = std::fs::read_dir(project("src"))
        .unwrap()
        .filter(|entry| entry.as_ref().unwrap().path().is_dir());
    assert_eq!(folders.count(), LAYERS.len());
    for (layer, below) in LAYERS {
        for file in files(&project(&format!("src/{layer}"))) {
            for import in imports(&std::fs::read_to_string(&file).unwrap()) {
                assert!(
                    import == layer || below.contains(&import),
                    "{file:?} imports {import}"
                );
            }
        }
    }
}

#[test]
fn the_machine_has_its_methods_in_five_files_at_most() {
    let has_methods = |file: &PathBuf| {
        let source = std::fs::read_to_string(file).unwrap();
        source
            .lines()
            .any(|line| line.starts_with("impl") && line.contains(" Machine<"))
    };
    let count = files(&project("src"))
        .into_iter()
        .filter(has_methods)
        .count();
    assert!((1..=5).contains(&count), "{count} files");
}
