//! The top-level names that scripts have declared so far, and the worlds that are built in.

use super::definition::Definition;
use super::machine::{FunctionId, Slot};
use super::problem;
use crate::report::diagnostic::{Problem, did_you_mean};
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// Each is a world file whose first line says what it is.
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
    problem::unknown_world(None, name, names.join(", ")).or_help(did_you_mean(name, names))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct WorldId(pub usize);

#[derive(Clone, Default)]
pub(crate) struct Names {
    pub variables: FxHashMap<String, Slot>,
    pub functions: FxHashMap<String, FunctionId>,
    pub worlds: FxHashMap<String, WorldId>,
    /// Built-in worlds are compiled when they are first named.
    pub(super) built_in: FxHashMap<&'static str, WorldId>,
    pub(super) definitions: Vec<Rc<Definition>>,
}

impl Names {
    pub(super) fn definition(&self, id: WorldId) -> &Rc<Definition> {
        &self.definitions[id.0]
    }

    pub fn all_worlds(&self) -> impl Iterator<Item = &str> {
        self.worlds.keys().map(String::as_str).chain(BUILT_IN_WORLDS.map(|(name, _)| name))
    }
}
