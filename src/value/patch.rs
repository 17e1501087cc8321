//! A change that was made to a value in place, in a form that can be made again to a copy.

use super::operators::Operator;
use super::{OpContext, Value, indexing};
use crate::report::diagnostic::Fallible;

#[derive(Clone)]
pub(crate) enum Patch {
    /// Replaces the item at an index, or under a key.
    Set(Value, Value),
    /// Applies an operator with this right operand.
    Operate(Operator, Value),
}

impl Patch {
    pub fn apply(self, context: &mut OpContext, to: &mut Value) -> Fallible {
        match self {
            Patch::Set(key, item) => *indexing::index_mut(context, to, &key, true)? = item,
            Patch::Operate(operator, right) => operator(context, to, right)?,
        }
        Ok(())
    }
}
