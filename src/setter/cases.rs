//! Complete test routes: for each way that one entry of a world's table can be wrong, a route whose
//! answer shows it.
//!
//! As in the W-method, each route is a shortest path to an entry, a command that uses the entry, and
//! a suffix that tells the true state from a wrong one. That is exact if the answer shows each cell
//! and the commands are stateless. In other worlds, the entries nearest to the start also get routes
//! that were found by comparing whole answers.

use super::automaton::{Automaton, Fault, Mutant};
use super::targets::{Target, Targets};
use super::witness::{Comparison, Origin, Witness, WitnessSearch};
use super::{Alphabet, MemoryBudget, ShowProgress, answer, fraction, problem, shortest_first};
use crate::eval::Evaluator;
use crate::report::diagnostic::{Fallible, with_separators};
use crate::route::{Move, NodeId, Route};
use crate::world::SideOf;

const MAX_CELLS: usize = 100_000;
/// A cell has a fault for each pair of its sides. One with more pairs than this counts as several.
const SIDE_PAIRS_PER_CELL: usize = 64;

/// The complete test routes of the evaluator's world, shortest first.
pub(crate) fn complete_routes(
    evaluator: &mut Evaluator,
    alphabet: &Alphabet,
    show_progress: ShowProgress,
) -> Fallible<Vec<String>> {
    check_size(evaluator)?;
    let mut routes = evaluator.then_restore(|it| cover_world(it, alphabet, show_progress))?;
    // Each command ran without an error, but one can also come from the answer, or from the state
    // that earlier commands left.
    if !evaluator.has_stateless_commands() || evaluator.world_shapes_answer() {
        let count = routes.len();
        for (done, route) in std::mem::take(&mut routes).into_iter().enumerate() {
            show_progress(&|| fraction(done, count, "routes checked"))?;
            routes.extend(answer(evaluator, &route).is_ok().then_some(route));
        }
    }
    if routes.is_empty() {
        // Every route that was tried fails, so show why.
        routes.extend(alphabet.write(&alphabet.commands[..1]));
        answer(evaluator, &routes.concat())?;
    }
    Ok(routes)
}

fn check_size(evaluator: &Evaluator) -> Fallible {
    let (map, mut cells) = (evaluator.map(), 0);
    if map.topology().is_infinite() {
        return Ok(());
    }
    for cell in map.open_cells() {
        let sides = map.sides(cell) as usize;
        cells += sides.saturating_mul(sides).div_ceil(SIDE_PAIRS_PER_CELL);
        if cells > MAX_CELLS {
            let (world, limit) = (evaluator.current_walk_scene().name, MAX_CELLS as u64);
            return Err(problem::too_many_cells(None, world, with_separators(limit)));
        }
    }
    Ok(())
}

fn cover_world(
    evaluator: &mut Evaluator,
    alphabet: &Alphabet,
    show_progress: ShowProgress,
) -> Fallible<Vec<String>> {
    let mut memory = MemoryBudget::of(evaluator);
    let mut automaton = Automaton::new(evaluator)?;
    let mut routes = cover_commands(&mut automaton, alphabet);
    if let Some(start) = automaton.start {
        let targets = Targets::find(&mut automaton, alphabet, start, &mut memory, show_progress)?;
        let mut search = WitnessSearch::new(automaton, alphabet);
        for (done, target) in targets.list.iter().enumerate() {
            show_progress(&|| fraction(done, targets.list.len(), "sides covered"))?;
            for route in cover_entry(&mut search, alphabet, &targets, target) {
                memory.spend_on(&route)?;
                routes.push(route);
            }
        }
    }
    Ok(shortest_first(routes))
}

/// A route for each command, with a step after it that shows what it did. A command that has a
/// synonym would otherwise never be used.
fn cover_commands(automaton: &mut Automaton, alphabet: &Alphabet) -> Vec<String> {
    let route_for = |&command| {
        let first = automaton.transition(automaton.start, command, None)?;
        let commands = alphabet.commands.iter();
        let mut next = commands.filter_map(|&it| automaton.transition(first.to, it, None));
        let step = next.find(|it| it.made.steps > 0).map(|it| it.made);
        alphabet.write_runs(&Route::default().then([first.made]).then(step))
    };
    alphabet.commands.iter().filter_map(route_for).collect()
}

/// The routes that reveal the faults of one entry.
fn cover_entry(
    search: &mut WitnessSearch,
    alphabet: &Alphabet,
    targets: &Targets,
    &Target { entry, ref uses }: &Target,
) -> Vec<String> {
    let (node, last) = uses[0];
    let path = targets.paths.route_to(node);
    let origin = Origin {
        path: &|| path.clone(),
        state: Some(targets.paths.state(node)),
        command: last.command,
    };
    let faults = Fault::all(search.automaton.true_result(entry));
    let mutants = |is_periodic| {
        faults.iter().map(move |&fault| Mutant {
            entry,
            fault,
            is_periodic,
        })
    };

    // The first witness ends on the entry, and so reveals any wrong cell.
    let suffix = Route::default().then([last]);
    let direct = alphabet.write_runs(&origin.route_with(&suffix));
    let mut witnesses = Vec::from_iter(direct.map(|text| Witness { suffix, text }));
    let mut routes = Vec::new();
    for mutant in mutants(false) {
        let reveals = |it: &Witness| search.reveals(origin.state, &it.suffix, mutant);
        if !witnesses.iter().any(reveals) {
            match search.find(origin, mutant, Comparison::Commands) {
                Some(witness) => witnesses.push(witness),
                None => routes.extend(try_later_uses(search, targets, &uses[1..], mutant)),
            }
        }
    }

    let automaton = &search.automaton;
    let is_exact = automaton.shows_cells && automaton.evaluator.has_stateless_commands();
    if !is_exact {
        let mutants = mutants(targets.is_periodic);
        let hidden = reveal_in_answers(search, origin, mutants, &mut witnesses);
        routes.extend(try_detour(search, entry, hidden));
    }
    routes.extend(witnesses.into_iter().map(|witness| witness.text));
    routes
}

/// Adds witnesses from `origin` until each mutant changes the answer of one, or the budget for
/// comparing answers runs out. Returns the mutants for which the search found none.
fn reveal_in_answers(
    search: &mut WitnessSearch,
    origin: Origin,
    mutants: impl IntoIterator<Item = Mutant>,
    witnesses: &mut Vec<Witness>,
) -> Vec<Mutant> {
    let mut hidden = Vec::new();
    for mutant in mutants {
        if !search.can_compare_answers() {
            break;
        }
        let changes_answer =
            |it: &Witness| search.changes_answer(&origin.route_with(&it.suffix), mutant);
        if !witnesses.iter().any(changes_answer) {
            match search.find(origin, mutant, Comparison::Answers) {
                Some(witness) => witnesses.push(witness),
                None => hidden.push(mutant),
            }
        }
    }
    hidden
}

/// Looks for faults that the shortest path hides because it has already been in the cell behind
/// `entry`. A rule may end the walk on its return there.
fn try_detour(search: &mut WitnessSearch, entry: SideOf, mutants: Vec<Mutant>) -> Vec<String> {
    let mut witnesses = Vec::new();
    if !mutants.is_empty()
        && let Some((path, pose, command)) = search.detour(entry)
    {
        let origin = Origin {
            path: &|| path.clone(),
            state: Some(pose),
            command,
        };
        reveal_in_answers(search, origin, mutants, &mut witnesses);
    }
    witnesses.into_iter().map(|witness| witness.text).collect()
}

/// Looks for a fault that the first use of its entry cannot reveal. One key may hide the facing
/// after a step, for example, where another keeps it.
fn try_later_uses(
    search: &mut WitnessSearch,
    targets: &Targets,
    uses: &[(NodeId, Move)],
    mutant: Mutant,
) -> Option<String> {
    uses.iter().find_map(|&(node, made)| {
        let origin = Origin {
            path: &|| targets.paths.route_to(node),
            state: Some(targets.paths.state(node)),
            command: made.command,
        };
        let Witness { suffix, text } = search.find(origin, mutant, Comparison::Commands)?;
        // This path may itself use the entry, so check the whole route.
        let (start, route) = (search.automaton.start, origin.route_with(&suffix));
        search.reveals(start, &route, mutant).then_some(text)
    })
}
