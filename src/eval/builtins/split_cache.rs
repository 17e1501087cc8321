//! Caches the result of splitting a long string, so that `lines(s)[i]` in a loop takes linear time.

use crate::eval::runtime::{CachedSplit, Runtime};
use crate::report::diagnostic::Fallible;
use crate::report::source::Span;
use crate::value::library::PureFunction;
use crate::value::{Value, indexing};

/// A shorter string or list is faster to split again than to look up.
const MIN_CACHED_LENGTH: u64 = 256;

pub(crate) fn split(
    runtime: &mut Runtime,
    function: PureFunction,
    arguments: &[Value],
    at: Span,
) -> Fallible<Value> {
    if indexing::length(&mut runtime.context(at), &arguments[0])? < MIN_CACHED_LENGTH {
        return function(&mut runtime.context(at), arguments);
    }
    let is_same = |last: &&CachedSplit| {
        last.arguments
            .iter()
            .zip(arguments)
            .all(|(a, b)| a.is_identical(b))
    };
    let last = runtime.caches.splits.get(&at).filter(is_same);
    if let Some(result) = last.and_then(|last| last.result.clone()) {
        runtime.optimisations.splits += 1;
        return Ok(result);
    }
    let is_repeated = last.is_some();
    let result = function(&mut runtime.context(at), arguments)?;
    let split = CachedSplit {
        arguments: arguments.to_vec(),
        result: is_repeated.then(|| result.clone()),
    };
    runtime.caches.splits.insert(at, split);
    Ok(result)
}
