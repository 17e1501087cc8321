//! How long a loop goes on, for a fast path that runs many rounds without asking.

use crate::eval::compile::{Operand, Test};
use crate::eval::footprint::{Effects, Footprint};
use crate::eval::machine::{Flow, Machine};

pub(super) trait Rounds {
    fn goes_on(&self, m: &mut Machine) -> Flow<bool>;

    /// The loop goes on. How many rounds are sure to come, if each changes `steps` and the counters
    /// by at most `pace` in all?
    fn sure(&self, m: &mut Machine, pace: u64) -> Flow<u64>;

    fn pass(&mut self, _rounds: u64) {}
}

/// The rounds that are left of a `repeat` or a `for`.
impl Rounds for u64 {
    #[inline]
    fn goes_on(&self, _: &mut Machine) -> Flow<bool> {
        Ok(*self > 0)
    }

    fn sure(&self, _: &mut Machine, _: u64) -> Flow<u64> {
        Ok(*self)
    }

    #[inline]
    fn pass(&mut self, rounds: u64) {
        *self -= rounds;
    }
}

/// The condition of a loop such as `while i < n` or `while steps != n`.
pub(in crate::eval) struct Bound {
    pub test: Test,
    /// Of the sides that are more than `steps` or a bare variable.
    pub rest: Footprint,
}

impl Bound {
    /// Whether each side is `steps`, is only counted with by `body`, or stays as it is.
    pub fn suits(&self, body: &Footprint) -> bool {
        let is_counter = |side: &Operand| side.slot().is_none_or(|slot| body.only_counts(slot) || !body.changes(slot));
        self.rest.only(Effects::INPUT)
            && !self.rest.has_calls()
            && !self.rest.reads.iter().any(|&slot| body.changes(slot))
            && is_counter(&self.test.left)
            && is_counter(&self.test.right)
    }
}

impl Rounds for &Bound {
    #[inline]
    fn goes_on(&self, m: &mut Machine) -> Flow<bool> {
        self.test.holds(m)
    }

    /// The answer cannot change before the sides meet.
    fn sure(&self, m: &mut Machine, pace: u64) -> Flow<u64> {
        use crate::eval::value::Value::Number;
        Ok(match (self.test.left.value(m)?, self.test.right.value(m)?) {
            (Number(left), Number(right)) => (left.abs_diff(right) / pace).max(1),
            _ => 1,
        })
    }
}
