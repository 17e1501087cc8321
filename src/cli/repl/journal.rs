//! What has been entered, for `:undo` and `:save`.

use crate::eval::Snapshot;

/// The oldest states are given up when all together take more than this.
const MOST_BYTES: usize = 256 << 20;

pub(super) struct Entry {
    /// Does in a script what the entry did.
    pub code: String,
    /// An entry that only prints is saved, but is no step for `:undo`.
    pub changes: bool,
}

impl Entry {
    pub fn change(code: String) -> Entry {
        Entry { code, changes: true }
    }
}

pub(super) struct Journal {
    code: Vec<String>,
    /// For each change, its place in `code` and the state before it.
    steps: std::collections::VecDeque<(usize, Snapshot)>,
    bytes: usize,
}

impl Journal {
    pub fn new(opening: String) -> Journal {
        Journal { code: vec![opening], steps: Default::default(), bytes: 0 }
    }

    pub fn add(&mut self, entry: Entry, before: Snapshot) {
        if entry.changes {
            self.bytes += before.bytes;
            self.steps.push_back((self.code.len(), before));
        }
        self.code.push(entry.code);
        while self.bytes > MOST_BYTES && self.steps.len() > 1 {
            self.bytes -= self.steps.pop_front().map_or(0, |(_, oldest)| oldest.bytes);
        }
    }

    /// Forgets the last change, and gives its code and the state before it.
    pub fn undo(&mut self) -> Option<(String, Snapshot)> {
        let (place, before) = self.steps.pop_back()?;
        self.bytes -= before.bytes;
        Some((self.code.drain(place..).next()?, before))
    }

    pub fn script(&self) -> String {
        self.code.join("\n") + "\n"
    }
}
