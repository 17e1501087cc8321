//! A call that splits the same long text again gets the same list, so `lines(t)[i]` in a loop is
//! linear.

use crate::eval::runtime::{Runtime, Split};
use crate::report::diagnostic::Fallible;
use crate::report::source::Span;
use crate::value::library::PureFunction;
use crate::value::{Value, indexing};

/// A shorter text or list is quicker split again than looked up.
const LONG: u64 = 256;

pub(crate) fn split(
    runtime: &mut Runtime,
    function: PureFunction,
    arguments: &[Value],
    at: Span,
) -> Fallible<Value> {
    if indexing::length(&mut runtime.site(at), &arguments[0])? < LONG {
        return function(&mut runtime.site(at), arguments);
    }
    let is_same = |last: &&Split| {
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
    let comes_again = last.is_some();
    let result = function(&mut runtime.site(at), arguments)?;
    let split = Split {
        arguments: arguments.to_vec(),
        result: comes_again.then(|| result.clone()),
    };
    runtime.caches.splits.insert(at, split);
    Ok(result)
}
