//! Short cuts that give the same result as walking step by step. Each says when it applies.

pub(crate) mod lines;
mod probe;
mod race;
pub(super) mod reflex;
mod rounds;
pub(super) mod skip;

pub(super) use probe::Probe;
pub(super) use rounds::{Bound, Rounds};

use super::footprint::LoopFootprint;
use super::machine::{Flow, Machine, Op};
use crate::syntax::source::Span;

/// Runs `body` so many times, in the quickest way that applies.
#[inline]
pub(super) fn repeat(m: &mut Machine, rounds: u64, body: &Op, footprint: &LoopFootprint, at: Span) -> Flow {
    let round = |m: &mut Machine| m.spend(at).and_then(|()| body(m));
    if let Some(drifts) = skip::applies_to_rounds(m, rounds, footprint) {
        return skip::run(m, rounds, drifts, at, &|m| round(m).map(|()| true));
    }
    if let Some(footprint) = reflex::applies(m, rounds, footprint) {
        return reflex::run(m, rounds, body, &footprint, at);
    }
    (0..rounds).try_for_each(|_| round(m))
}

/// Runs `body` while `bound` holds. Once it has run for a while, it is worth trying as a reflex.
#[inline]
pub(super) fn within(m: &mut Machine, bound: &Bound, body: &Op, footprint: &LoopFootprint, at: Span) -> Flow {
    let mut rounds = 0;
    while bound.goes_on(m)? {
        m.spend(at).and_then(|()| body(m))?;
        rounds += 1;
        if rounds == reflex::FEWEST_ROUNDS
            && let Some(footprint) = reflex::applies(m, rounds, footprint).filter(|footprint| bound.suits(footprint))
        {
            return reflex::run(m, bound, body, &footprint, at);
        }
    }
    Ok(())
}
