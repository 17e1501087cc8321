//! Checks that the modules of `src` have no circular imports.

use crate::harness::project;
use std::path::{Path, PathBuf};

/// Each layer, and those that it may import.
const LAYERS: [(&str, &[&str]); 17] = [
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
    ("format", &["report", "syntax"]),
    (
        "assist",
        &[
            "report", "syntax", "walker", "value", "check", "draw", "eval", "session",
        ],
    ),
    ("lsp", &["report", "check", "format", "assist"]),
    (
        "timeline",
        &["report", "world", "walker", "value", "check", "eval"],
    ),
    (
        "repl",
        &[
            "report", "syntax", "walker", "check", "eval", "session", "assist",
        ],
    ),
    (
        "page",
        &[
            "report", "syntax", "route", "world", "walker", "value", "check", "draw", "eval",
            "session", "timeline", "repl", "lsp",
        ],
    ),
    (
        "cli",
        &[
            "report", "syntax", "route", "walker", "value", "check", "draw", "eval", "session",
            "format", "assist", "repl", "lsp",
        ],
    ),
];

fn files(path: &Path) -> Vec<PathBuf> {
    if path.is_file() {
        return vec![path.to_owned()];
    }
    let entries = std::fs::read_dir(path).unwrap();
    entries
        .flat_map(|entry| files(&entry.unwrap().path()))
        .collect()
}

/// Returns the first segment after `root` of each path in `source`.
fn imports<'s>(source: &'s str, root: &str) -> Vec<&'s str> {
    let paths = source
        .split(root)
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
            for import in imports(&std::fs::read_to_string(&file).unwrap(), "crate::") {
                assert!(
                    import == layer || below.contains(&import),
                    "{file:?} imports {import}"
                );
            }
        }
    }
}

/// The parts of a layer, in order: each may import only those before it.
const IN_ORDER: [(&str, &[&str]); 2] = [
    (
        "eval",
        &[
            "problem.rs",
            "opcodes.rs",
            "code",
            "generate",
            "runtime",
            "builtins",
            "build",
            "vm",
            "evaluator",
        ],
    ),
    ("cli", &["status.rs", "app.rs", "repl", "dispatch.rs"]),
];

#[test]
fn the_parts_of_a_layer_import_one_way() {
    for (layer, parts) in IN_ORDER {
        for (index, part) in parts.iter().enumerate() {
            for file in files(&project(&format!("src/{layer}/{part}"))) {
                let source = std::fs::read_to_string(&file).unwrap();
                let imports = [
                    imports(&source, &format!("crate::{layer}::")),
                    imports(&source, "super::"),
                ]
                .concat();
                for later in &parts[index + 1..] {
                    assert!(
                        !imports.contains(&later.trim_end_matches(".rs")),
                        "{file:?} imports {later}"
                    );
                }
            }
        }
    }
}
