//! The top-level names that have been declared so far, and the sources of the built-in worlds.

use super::{FunctionId, VariableId, WorldId, problem};
use crate::report::diagnostic::{Problem, closest};
use rustc_hash::FxHashMap;

/// Each is a world file whose first line is a comment that describes it.
pub(crate) const BUILT_IN_WORLDS: [(&str, &str); 6] = [
    ("warped", include_str!("worlds/warped.walk")),
    ("pentagon", include_str!("worlds/pentagon.walk")),
    ("plane", include_str!("worlds/plane.walk")),
    ("hex", include_str!("worlds/hex.walk")),
    ("triangle", include_str!("worlds/triangle.walk")),
    ("cairo", include_str!("worlds/cairo.walk")),
];
pub(crate) const DEFAULT_WORLD: &str = BUILT_IN_WORLDS[0].0;

pub(crate) fn unknown_built_in(name: &str) -> Problem {
    let names = BUILT_IN_WORLDS.map(|(name, _)| name);
    problem::unknown_world(None, name, names.join(", ")).suggest(None, closest(name, names))
}

/// The names of one kind. Restoring a checkpoint takes time proportional to the changes since.
pub(crate) struct Namespace<T> {
    bindings: FxHashMap<String, T>,
    /// An undo log: each name that was bound, with its previous binding.
    changes: Vec<(String, Option<T>)>,
}

impl<T> Default for Namespace<T> {
    fn default() -> Self {
        Self {
            bindings: FxHashMap::default(),
            changes: Vec::new(),
        }
    }
}

impl<T: Copy> Namespace<T> {
    pub fn get(&self, name: &str) -> Option<T> {
        self.bindings.get(name).copied()
    }

    pub fn all(&self) -> impl Iterator<Item = &str> {
        self.bindings.keys().map(String::as_str)
    }

    pub fn entries(&self) -> impl Iterator<Item = (&str, T)> {
        self.bindings
            .iter()
            .map(|(name, binding)| (name.as_str(), *binding))
    }

    pub(super) fn bind(&mut self, name: &str, binding: T) {
        let before = self.bindings.insert(name.into(), binding);
        self.changes.push((name.into(), before));
    }

    fn restore(&mut self, changes: usize) {
        for (name, before) in self.changes.drain(changes..).rev() {
            match before {
                Some(binding) => self.bindings.insert(name, binding),
                None => self.bindings.remove(&name),
            };
        }
    }
}

#[derive(Default)]
pub(crate) struct Names {
    pub variables: Namespace<VariableId>,
    pub functions: Namespace<FunctionId>,
    pub worlds: Namespace<WorldId>,
    /// In the REPL, the variables reserved for built-in names that a later `let` may shadow.
    pub(super) future_shadows: Namespace<VariableId>,
}

#[derive(Clone, Copy)]
pub(crate) struct NamesCheckpoint([usize; 4]);

impl Names {
    pub fn checkpoint(&self) -> NamesCheckpoint {
        NamesCheckpoint([
            self.variables.changes.len(),
            self.functions.changes.len(),
            self.worlds.changes.len(),
            self.future_shadows.changes.len(),
        ])
    }

    pub fn restore(
        &mut self,
        NamesCheckpoint([variables, functions, worlds, awaited]): NamesCheckpoint,
    ) {
        self.variables.restore(variables);
        self.functions.restore(functions);
        self.worlds.restore(worlds);
        self.future_shadows.restore(awaited);
    }

    pub fn all_worlds(&self) -> impl Iterator<Item = &str> {
        self.worlds
            .all()
            .chain(BUILT_IN_WORLDS.map(|(name, _)| name))
    }
}
