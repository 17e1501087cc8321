//! Short cuts that give the same result as walking step by step. Each says when it applies.

pub(crate) mod lines;
mod probe;
mod race;
mod reflex;
mod rounds;
mod skip;

pub(super) use probe::Probe;
pub(super) use rounds::Bound;

use super::footprint::LoopFootprint;
use super::machine::{Exit, Flow, Machine, Op};
use super::motion::Way;
use super::walk::Watch;
use crate::report::source::Span;
use rounds::Rounds;

/// A shorter move is quicker walked than thought about.
pub(super) const LONG_MOVE: u64 = 128;

/// Runs `body` so many times, in the quickest way that applies.
#[inline]
pub(super) fn repeat(m: &mut Machine, rounds: u64, body: &Op, footprint: &LoopFootprint, at: Span) -> Flow {
    let round = |m: &mut Machine| m.spend(at).and_then(|()| body(m));
    if let Some(drifts) = skip::applies_to_rounds(m, rounds, footprint) {
        return skip::run(m, rounds, drifts, at, &|m| round(m).map(|()| true));
    }
    if reflex::applies(m, rounds, footprint) {
        return reflex::run(m, rounds, &round, footprint, at);
    }
    (0..rounds).try_for_each(|_| round(m))
}

/// Takes many steps, up to a bump or the end of the walk, in the quickest way that applies.
#[inline(never)]
pub(super) fn travel(m: &mut Machine, way: Way, steps: u64, at: Span) -> Flow {
    if skip::applies_to_steps(m) {
        return skip::run(m, steps, true, at, &|m| m.step(way, at));
    }
    let step = |m: &mut Machine| if m.step(way, at)? { Ok(()) } else { Err(Exit::Break) };
    let footprint = m.long_moves.clone();
    let flow = match m.state.walk.watch.contains(Watch::RULES) && reflex::applies(m, steps, &footprint) {
        true => reflex::run(m, steps, &step, &footprint, at),
        false => (0..steps).try_for_each(|_| step(m)),
    };
    if flow == Err(Exit::Break) { Ok(()) } else { flow }
}

/// Runs `body` while `bound` holds. Once it has run for a while, it is worth trying as a reflex.
#[inline]
pub(super) fn within(m: &mut Machine, bound: &Bound, body: &Op, footprint: &LoopFootprint, at: Span) -> Flow {
    let round = |m: &mut Machine| m.spend(at).and_then(|()| body(m));
    let (mut rounds, enough) = (0, reflex::fewest_rounds(footprint));
    while bound.goes_on(m)? {
        round(m)?;
        rounds += 1;
        if rounds == enough && reflex::applies(m, rounds, footprint) && bound.suits(&footprint.get(m)) {
            return reflex::run(m, bound, &round, footprint, at);
        }
    }
    Ok(())
}
