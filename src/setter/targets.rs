//! Chooses the table entries that test routes must cover, and finds the shortest way to each.

use super::automaton::{Automaton, Transition};
use super::table::plain_period;
use super::{Alphabet, MemoryBudget, ShowProgress};
use crate::report::diagnostic::{Fallible, with_separators};
use crate::route::{Move, NodeId, RouteSearch};
use crate::walker::Pose;
use crate::world::{CellId, SideOf};
use rustc_hash::{FxHashMap, FxHashSet};

/// How many entries are covered in an infinite world that does not repeat.
const NEARBY_ENTRIES: usize = 1000;
/// How many states are searched for each entry of a period, which the commands may never reach.
const STATES_PER_PERIOD_ENTRY: usize = 256;

/// An entry of the table, with each reachable state and command that looks it up, closest first.
pub(super) struct Target {
    pub entry: SideOf,
    pub uses: Vec<(NodeId, Move)>,
}

pub(super) struct Targets {
    pub paths: RouteSearch<Pose>,
    /// The closest come first.
    pub list: Vec<Target>,
    /// Whether the world is a plain periodic tiling, of which one period is covered.
    pub is_periodic: bool,
}

impl Targets {
    pub fn find(
        automaton: &mut Automaton,
        alphabet: &Alphabet,
        start: Pose,
        memory: &mut MemoryBudget,
        show_progress: ShowProgress,
    ) -> Fallible<Targets> {
        let map = automaton.evaluator.map();
        let place = map.topology().place(start.cell);
        let period = place.and_then(|place| plain_period(map, place));
        let sides = |&cell: &CellId| map.sides_of(cell);
        let mut missing: Vec<SideOf> = period.iter().flatten().flat_map(sides).collect();
        let (max_entries, max_states) = match period {
            Some(_) => (usize::MAX, STATES_PER_PERIOD_ENTRY * missing.len()),
            None if map.topology().is_infinite() => (NEARBY_ENTRIES, 16 * NEARBY_ENTRIES),
            None => (usize::MAX, usize::MAX),
        };

        let (mut paths, mut list) = (RouteSearch::new(start), Vec::new());
        let mut indexes: FxHashMap<SideOf, usize> = FxHashMap::default();
        for done in 0..max_states {
            while missing.pop_if(|it| indexes.contains_key(it)).is_some() {}
            let is_done = list.len() >= max_entries || period.is_some() && missing.is_empty();
            let Some((node, pose)) = paths.next_state().filter(|_| !is_done) else {
                break;
            };
            show_progress(&|| format!("{} states found", with_separators(done as u64)))?;
            for &command in &alphabet.commands {
                let transition = automaton.transition(Some(pose), command, None);
                let Some(Transition { made, to, .. }) = transition else {
                    continue;
                };
                let entries = automaton.entries_used();
                for &entry in &entries {
                    let index = *indexes.entry(entry).or_insert(list.len());
                    if index == list.len() {
                        let uses = Vec::new();
                        list.push(Target { entry, uses });
                    }
                    list[index].uses.push((node, made));
                }
                memory.spend(entries.len() * size_of::<(NodeId, Move)>())?;
                if let Some(to) = to {
                    paths.add(node, made, to);
                }
            }
        }

        if let Some(cells) = &period {
            // Keep the entries of the period. For one that was not reached, the closest copy in
            // another period stands in.
            let topology = automaton.evaluator.map().topology();
            let tile = |cell| topology.place(cell).map_or(0, |place| place.tile as usize);
            list.sort_by_cached_key(|Target { entry, .. }| cells[tile(entry.0)] != entry.0);
            let mut covered = FxHashSet::default();
            list.retain(|Target { entry, .. }| covered.insert((tile(entry.0), entry.1)));
        }
        Ok(Targets {
            paths,
            list,
            is_periodic: period.is_some(),
        })
    }
}
