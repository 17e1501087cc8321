//! The record of a REPL session, for `:undo` and `:save`.

use super::entry::without_hoisting;
use crate::eval::{Evaluator, Snapshot};
use crate::report::diagnostic::{Diagnostics, Fallible};
use crate::report::source::Span;
use crate::value;
use rustc_hash::FxHashSet;
use std::collections::VecDeque;

/// The oldest undo states are dropped when together they use more than this.
const MAX_BYTES: usize = 256 << 20;
/// If all values use less than this, it does not matter which of them only undo states refer to.
const NEGLIGIBLE_BYTES: usize = MAX_BYTES / 16;

pub(crate) struct Entry {
    /// Code that has the same effect in a script.
    pub code: String,
    /// Whether the entry changes anything. One that only prints is saved, but is not a step for
    /// `:undo`.
    pub changes: bool,
    pub moves: bool,
    /// Whether it does the same wherever the walk has got to, and does not affect the walk.
    pub is_independent: bool,
}

impl Entry {
    pub fn change(code: String, is_independent: bool) -> Entry {
        Entry {
            code,
            changes: true,
            moves: false,
            is_independent,
        }
    }
}

struct UndoPoint {
    /// The index of the entry in the journal.
    index: usize,
    before: Snapshot,
    bytes: usize,
}

pub(crate) struct Journal {
    opening: String,
    entries: Vec<Entry>,
    steps: VecDeque<UndoPoint>,
    bytes: usize,
}

impl Journal {
    pub fn new(opening: String) -> Journal {
        Journal {
            opening,
            entries: Vec::new(),
            steps: VecDeque::new(),
            bytes: 0,
        }
    }

    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// Takes a snapshot before an entry. While the entry runs, the memory of undo states does not
    /// count against it.
    pub fn begin(evaluator: &mut Evaluator) -> Snapshot {
        evaluator.exempt_existing_values();
        evaluator.snapshot()
    }

    /// Records the entry that started in the state `before`, or restores that state if it failed.
    pub fn finish(
        &mut self,
        evaluator: &mut Evaluator,
        before: Snapshot,
        entry: Result<Option<Entry>, Diagnostics>,
        at: Span,
    ) -> Result<(), Diagnostics> {
        let counted =
            |entry| -> Fallible<_> { Ok((entry, evaluator.count_values(NEGLIGIBLE_BYTES, at)?)) };
        match entry.and_then(|entry| Ok(entry.map(counted).transpose()?)) {
            Ok(Some((entry, undo_only_bytes))) => {
                if entry.changes {
                    let bytes = before.bytes(evaluator);
                    self.bytes += bytes;
                    self.steps.push_back(UndoPoint {
                        index: self.entries.len(),
                        before,
                        bytes,
                    });
                }
                self.entries.push(entry);
                self.trim(undo_only_bytes);
            }
            Ok(None) => {}
            Err(errors) => {
                evaluator.restore(before);
                return Err(errors);
            }
        }
        Ok(())
    }

    fn trim(&mut self, undo_only_bytes: usize) {
        let own_values = value::allocated_bytes().saturating_sub(undo_only_bytes);
        while self.bytes + value::allocated_bytes().saturating_sub(own_values) > MAX_BYTES
            && self.steps.len() > 1
        {
            self.bytes -= self.steps.pop_front().map_or(0, |oldest| oldest.bytes);
        }
    }

    /// Undoes the last change, and returns its code.
    pub fn undo(&mut self, evaluator: &mut Evaluator) -> Option<String> {
        let step = self.steps.pop_back()?;
        self.bytes -= step.bytes;
        evaluator.restore(step.before);
        evaluator.exempt_existing_values();
        Some(self.entries.drain(step.index..).next()?.code)
    }

    pub fn script(&self) -> String {
        let (mut script, mut words) = (String::new(), FxHashSet::default());
        let entries = self.entries.iter().map(|entry| &entry.code);
        for code in std::iter::once(&self.opening).chain(entries) {
            script.push_str(&without_hoisting(code, |name| words.contains(name)));
            script.push('\n');
            // Words in strings count too, because interpolations are code.
            words.extend(code.split(|c: char| !c.is_alphanumeric()));
        }
        script
    }
}
