//! The world and the walkers.

use super::selection::Selection;
use super::walkers::Walkers;
use crate::value::Epoch;
use crate::walker::{Ground, Search};
use std::rc::Rc;

/// What a script can change of its surroundings. Undoing is putting back a clone of it.
#[derive(Clone)]
pub(crate) struct Surroundings {
    pub walkers: Walkers,
    pub ground: Ground,
    pub epoch: Epoch,
    pub selection: Rc<Selection>,
    /// The last search of any walker.
    pub search: Option<Rc<Search>>,
}

impl Surroundings {
    /// Takes back all that has happened since the world was selected.
    pub fn reset(&mut self) {
        self.ground.reset();
        self.walkers.dismiss();
        self.search = None;
    }

    /// The memory that a copy takes.
    pub fn copied_bytes(&self) -> usize {
        self.walkers.bytes() + self.ground.written_bytes()
    }

    pub fn shared_bytes(&self) -> usize {
        self.ground.bytes() - self.ground.written_bytes()
            + self.search.as_ref().map_or(0, |search| search.bytes())
    }
}
