//! Remembers the long suffixes that tell two states apart.
//!
//! In a corridor, a mirrored walker is only revealed at the next bend. Searching for that bend
//! again from each cell would take quadratic time.

use super::automaton::Pair;
use crate::route::{Move, Route, Run};
use crate::world::SideOf;
use rustc_hash::FxHashMap;

/// A suffix as a linked list, whose tail is the suffix of another pair.
#[derive(Clone, Copy)]
struct Suffix {
    first: Run,
    rest: Option<Pair>,
    commands: usize,
}

#[derive(Default)]
pub(super) struct Suffixes {
    by_pair: FxHashMap<Pair, Suffix>,
    /// For each entry, the length of the shortest suffix whose first command looks it up.
    shortest_using: FxHashMap<SideOf, usize>,
}

impl Suffixes {
    pub fn contains(&self, pair: Pair) -> bool {
        self.by_pair.contains_key(&pair)
    }

    /// A route that tells the states of `pair` apart. From the second, it does not look up `entry`.
    pub fn avoiding(&self, pair: Pair, entry: SideOf) -> Option<Route> {
        let suffix = self.by_pair.get(&pair)?;
        // Each later command begins a shorter suffix.
        let may_use = |&length: &usize| length <= suffix.commands;
        if self.shortest_using.get(&entry).is_some_and(may_use) {
            return None;
        }
        let parts = std::iter::successors(Some(suffix), |it| self.by_pair.get(&it.rest?));
        Some(Route(parts.map(|it| it.first).collect()))
    }

    /// Records that `made` looks up `entries`, and then either has told the states of `pair` apart
    /// or leads to `next`, which must have a suffix already.
    pub fn add(&mut self, pair: Pair, made: Move, entries: &[SideOf], next: Option<Pair>) {
        let (first, tail) = (Run::from(made), next.map(|next| self.by_pair[&next]));
        let (first, rest) = match tail {
            Some(tail) if let Some(joined) = first.joined(tail.first) => (joined, tail.rest),
            _ => (first, next),
        };
        let commands = 1 + tail.map_or(0, |tail| tail.commands);
        self.by_pair.entry(pair).or_insert(Suffix {
            first,
            rest,
            commands,
        });
        for &entry in entries {
            let shortest = self.shortest_using.entry(entry).or_insert(commands);
            *shortest = commands.min(*shortest);
        }
    }
}
