//! Checks that the modules of `src` have no circular imports.

use crate::harness::project;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// Each layer, and those that it may import.
const LAYERS: [(&str, &[&str]); 18] = [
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
        "setter",
        &["report", "route", "world", "walker", "value", "eval"],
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
        &[
            "report", "world", "walker", "value", "check", "draw", "eval",
        ],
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
            "session", "timeline", "assist", "repl", "lsp",
        ],
    ),
    (
        "cli",
        &[
            "report", "syntax", "route", "walker", "value", "check", "draw", "eval", "session",
            "setter", "timeline", "format", "assist", "repl", "lsp",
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
        .filter_map(|path| {
            path.trim_start()
                .split(|c: char| !c.is_alphanumeric() && c != '_')
                .next()
        })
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

/// The folders whose own modules must not import each other in a circle.
const ACYCLIC_FOLDERS: [&str; 14] = [
    "assist",
    "check",
    "cli",
    "cli/repl",
    "draw",
    "draw/text",
    "eval",
    "lsp",
    "page",
    "repl",
    "report",
    "route",
    "setter",
    "timeline",
];

/// For each module directly in `folder`, the others that it imports. A name that `mod.rs`
/// re-exports counts as an import of the module that defines it.
fn import_graph(folder: &str) -> BTreeMap<String, BTreeSet<String>> {
    let root = project(&format!("src/{folder}"));
    let parent = std::fs::read_to_string(root.join("mod.rs")).unwrap();
    let entries = std::fs::read_dir(&root)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let modules: BTreeMap<String, PathBuf> = entries
        .filter(|path| !path.ends_with("mod.rs"))
        .map(|path| (path.file_stem().unwrap().to_string_lossy().into(), path))
        .collect();
    let owner = |name: &str| {
        let defines = |module: &&String| {
            *module == name || imports(&parent, &format!("use {module}::")).contains(&name)
        };
        modules.keys().find(defines).cloned()
    };
    let absolute = format!("crate::{}::", folder.replace('/', "::"));
    let mut graph = BTreeMap::new();
    for (module, path) in &modules {
        let mut imported = BTreeSet::new();
        for file in files(path) {
            let source = std::fs::read_to_string(&file).unwrap();
            let depth = file.strip_prefix(&root).unwrap().components().count()
                - usize::from(file.ends_with("mod.rs"));
            let relative = format!(" {}", "super::".repeat(depth));
            let names = [imports(&source, &absolute), imports(&source, &relative)].concat();
            imported.extend(names.into_iter().filter_map(owner));
        }
        imported.remove(module);
        graph.insert(module.clone(), imported);
    }
    graph
}

#[test]
fn the_modules_of_a_folder_have_no_circular_imports() {
    for folder in ACYCLIC_FOLDERS {
        let mut graph = import_graph(folder);
        assert!(
            graph.values().any(|imported| !imported.is_empty()),
            "found no import in {folder}"
        );
        // Remove modules that import nothing that is left. Only a circle can stop that.
        while !graph.is_empty() {
            let left: BTreeSet<String> = graph.keys().cloned().collect();
            graph.retain(|_, imported| !imported.is_disjoint(&left));
            assert!(graph.len() < left.len(), "a circle in {folder}: {graph:#?}");
        }
    }
}

/// Modules of a folder in a fixed order: none may import one that comes after it.
const IN_ORDER: [(&str, &[&str]); 2] = [
    (
        "eval",
        &[
            "problem",
            "opcodes",
            "code",
            "generate",
            "runtime",
            "builtins",
            "build",
            "vm",
            "evaluator",
        ],
    ),
    ("cli", &["status", "app", "repl", "dispatch"]),
];

#[test]
fn ordered_modules_import_only_earlier_ones() {
    for (folder, modules) in IN_ORDER {
        let graph = import_graph(folder);
        for (index, &module) in modules.iter().enumerate() {
            for &later in &modules[index + 1..] {
                assert!(
                    !graph[module].contains(later),
                    "{folder}/{module} imports {later}"
                );
            }
        }
    }
}
