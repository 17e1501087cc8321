//! Searches for a *witness*: a route whose output under a mutant differs from the true one.
//!
//! A route may use the wrong entry more than once and so undo its effect. The search therefore runs
//! over pairs of states, one under the true table and one under the mutant.

use super::Alphabet;
use super::automaton::{Automaton, Mutant, Pair, State, Transition};
use super::suffixes::Suffixes;
use super::table::EntryResult;
use crate::route::{Command, Move, Route, RouteSearch};
use crate::walker::Pose;
use crate::world::SideOf;
use rustc_hash::FxHashSet;

/// The most pairs in a search that might not end by itself.
const MAX_PAIRS: usize = 1000;
/// The most work for all the searches that compare whole answers.
const MAX_REPLAY_WORK: u64 = 1_000_000;
/// A suffix of fewer commands is cheaper to find again than to remember.
const MIN_REMEMBERED_COMMANDS: usize = 8;

type Transitions = [Option<Transition>; 2];

/// A place from which to look for a witness: a state, and a command that uses the wrong entry there.
#[derive(Clone, Copy)]
pub(super) struct Origin<'o> {
    /// Gives the route from the start to `state`. It is often not needed.
    pub path: &'o dyn Fn() -> Route,
    pub state: State,
    pub command: Command,
}

impl Origin<'_> {
    /// The whole route: the path to this origin, and then `suffix`.
    pub fn route_with(&self, suffix: &Route) -> Route {
        (self.path)().then(suffix.0.iter().copied())
    }
}

pub(super) struct Witness {
    /// The commands after the path of its origin.
    pub suffix: Route,
    /// The whole route, from the start.
    pub text: String,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Comparison {
    /// Compare the output of each command. This is fast, but assumes stateless commands.
    Commands,
    /// Replay whole routes, and compare their answers.
    Answers,
}

pub(super) struct WitnessSearch<'s> {
    pub automaton: Automaton<'s>,
    alphabet: &'s Alphabet,
    /// Pairs that no route tells apart under the true table. Without this, each wrong mirror flag
    /// that the commands cannot reveal would cost a search of the whole world.
    equivalent: FxHashSet<Pair>,
    suffixes: Suffixes,
}

/// Whether a command that is valid under the true table has another output, or fails, under a
/// mutant.
fn differ([right, wrong]: Transitions) -> bool {
    right.is_some_and(|right| wrong.is_none_or(|wrong| wrong.output != right.output))
}

/// The pair after a command, unless its output told the states apart or it failed.
fn next_pair([right, wrong]: Transitions) -> Option<Pair> {
    let (right, wrong) = (right?, wrong?);
    (right.output == wrong.output).then_some([right.to, wrong.to])
}

/// The command as a part of a route, which must not join it to the next if either walker bumped.
fn shared_move([right, wrong]: Transitions) -> Option<Move> {
    let mut made = right?.made;
    made.has_bumped |= wrong.is_some_and(|wrong| wrong.made.has_bumped);
    Some(made)
}

impl<'s> WitnessSearch<'s> {
    pub fn new(automaton: Automaton<'s>, alphabet: &'s Alphabet) -> WitnessSearch<'s> {
        WitnessSearch {
            automaton,
            alphabet,
            equivalent: FxHashSet::default(),
            suffixes: Suffixes::default(),
        }
    }

    pub fn can_compare_answers(&self) -> bool {
        self.automaton.replay_work < MAX_REPLAY_WORK
    }

    /// The second state runs last, so [`Automaton::entries_used`] then refers to it.
    fn transitions(&mut self, pair: Pair, command: Command, mutant: Option<Mutant>) -> Transitions {
        [(pair[0], None), (pair[1], mutant)]
            .map(|(state, mutant)| self.automaton.transition(state, command, mutant))
    }

    fn replays(&mut self, route: &Route, mutant: Mutant) -> Transitions {
        [None, Some(mutant)].map(|mutant| self.automaton.replay(route, mutant))
    }

    /// Whether the outputs of `route`, from `state`, first differ at its last command. After an
    /// earlier difference the trails could become equal again, since a bump adds nothing.
    pub fn reveals(&mut self, state: State, route: &Route, mutant: Mutant) -> bool {
        let (mut pair, mut commands) = ([state; 2], route.commands());
        while let Some(command) = commands.next() {
            let transitions = self.transitions(pair, command, Some(mutant));
            match next_pair(transitions) {
                Some(next) => pair = next,
                None => return differ(transitions) && commands.next().is_none(),
            }
        }
        false
    }

    /// Whether `route`, from the start, has another answer under `mutant`.
    pub fn changes_answer(&mut self, route: &Route, mutant: Mutant) -> bool {
        differ(self.replays(route, mutant))
    }

    /// A short witness from `origin`.
    pub fn find(
        &mut self,
        origin: Origin,
        mutant: Mutant,
        comparison: Comparison,
    ) -> Option<Witness> {
        let by_commands = comparison == Comparison::Commands;
        let is_exhaustive = by_commands && self.automaton.is_finite;
        let witness = |alphabet: &Alphabet, suffix: Route| {
            let text = alphabet.write_runs(&origin.route_with(&suffix))?;
            Some(Witness { suffix, text })
        };
        // The state `None` is the origin, where only its own command is tried.
        let mut search: RouteSearch<Option<Pair>> = RouteSearch::new(None);
        while let Some((node, pair)) = search.next_state() {
            let is_affordable = by_commands || self.can_compare_answers();
            if !is_affordable || !is_exhaustive && search.states().len() > MAX_PAIRS {
                return None;
            }
            if let Some(pair) = pair.filter(|_| by_commands)
                && let Some(rest) = self.suffixes.avoiding(pair, mutant.entry)
                && let Some(found) = witness(self.alphabet, search.route_to(node).then(rest.0))
            {
                self.remember(origin, &search.route_to(node), mutant);
                return Some(found);
            }
            let first = [origin.command];
            for &command in pair.map_or(&first[..], |_| &self.alphabet.commands) {
                let transitions = if by_commands {
                    self.transitions(pair.unwrap_or([origin.state; 2]), command, Some(mutant))
                } else {
                    let route = origin.route_with(&search.route_to(node));
                    self.replays(&route.then([Move::without_steps(command)]), mutant)
                };
                let Some(made) = shared_move(transitions) else {
                    continue;
                };
                if differ(transitions)
                    && let Some(found) = witness(self.alphabet, search.route_to(node).then([made]))
                {
                    if by_commands {
                        self.remember(origin, &found.suffix, mutant);
                    }
                    return Some(found);
                }
                if let [Some(right), Some(wrong)] = transitions
                    && !self.is_equivalent([right.to, wrong.to])
                {
                    search.add(node, made, Some([right.to, wrong.to]));
                }
            }
        }
        if is_exhaustive {
            self.note_if_equivalent(search.states().flatten().collect());
        }
        None
    }

    /// The shortest path that reaches `entry` without entering the cell behind it, with its last pose
    /// and the command that then uses the entry. Only stateful commands can need one.
    pub fn detour(&mut self, entry: SideOf) -> Option<(Route, Pose, Command)> {
        let automaton = &mut self.automaton;
        let can_help = automaton.is_finite && !automaton.evaluator.has_stateless_commands();
        let (true, EntryResult::Step(behind)) = (can_help, automaton.true_result(entry)) else {
            return None;
        };
        let mut search = RouteSearch::new(automaton.start?);
        while let Some((node, pose)) = search.next_state().filter(|_| self.can_compare_answers()) {
            for &command in &self.alphabet.commands {
                let transition = self.automaton.transition(Some(pose), command, None);
                self.automaton.replay_work += 1 + self.automaton.evaluator.work_spent();
                let Some(Transition { made, to, .. }) = transition else {
                    continue;
                };
                if self.automaton.entries_used().contains(&entry) {
                    return Some((search.route_to(node), pose, command));
                }
                if let Some(to) = to.filter(|to| to.cell != behind.cell) {
                    search.add(node, made, to);
                }
            }
        }
        None
    }

    /// Remembers a long suffix for the pairs along it, if it works without `mutant` after its first
    /// command. It must end by telling its pair apart, or at a pair that has a suffix already.
    fn remember(&mut self, origin: Origin, suffix: &Route, mutant: Mutant) {
        if suffix.commands().nth(MIN_REMEMBERED_COMMANDS).is_none() {
            return;
        }
        let first = self.transitions([origin.state; 2], origin.command, Some(mutant));
        let mut next = next_pair(first);
        let mut moves = Vec::new();
        for command in suffix.commands().skip(1) {
            let Some(pair) = next else {
                return;
            };
            let transitions = self.transitions(pair, command, None);
            let Some(made) = shared_move(transitions) else {
                return;
            };
            next = next_pair(transitions);
            moves.push((pair, made, self.automaton.entries_used(), next));
        }
        if next.is_none_or(|pair| self.suffixes.contains(pair)) {
            for (pair, made, entries, next) in moves.into_iter().rev() {
                self.suffixes.add(pair, made, &entries, next);
            }
        }
    }

    fn is_equivalent(&self, pair: Pair) -> bool {
        pair[0] == pair[1] || self.equivalent.contains(&pair)
    }

    /// Remembers these pairs, and all that they lead to, if the true table tells none of them apart.
    fn note_if_equivalent(&mut self, mut pending: Vec<Pair>) {
        let mut reached: FxHashSet<Pair> = pending.iter().copied().collect();
        while let Some(pair) = pending.pop() {
            for &command in &self.alphabet.commands {
                let transitions = self.transitions(pair, command, None);
                if differ(transitions) {
                    return;
                }
                let next = next_pair(transitions);
                pending.extend(next.filter(|&it| !self.is_equivalent(it) && reached.insert(it)));
            }
        }
        self.equivalent.extend(reached);
    }
}
