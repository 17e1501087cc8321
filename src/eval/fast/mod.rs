//! Short cuts that give the same result as walking step by step. Each says when it applies.

pub(crate) mod lines;
pub(super) mod reflex;
pub(super) mod skip;

pub(super) use reflex::Probe;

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
