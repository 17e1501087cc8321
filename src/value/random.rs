//! The random number generator, and the built-ins `random` and `shuffle`.
//!
//! A seed must give the same results on every platform and in every later release. The manual
//! states these algorithms, so none of them may change.

use super::indexing::{item, length};
use super::library::collect_like;
use super::{OpContext, Value, problem};
use crate::report::diagnostic::Fallible;

/// A SplitMix64 generator.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Generator(u64);

impl Generator {
    pub fn from_seed(seed: u64) -> Generator {
        Generator(seed)
    }

    fn next_word(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    /// A number in `0..bound`, by Lemire's method. `bound` must be positive.
    pub fn below(&mut self, bound: u64) -> u64 {
        loop {
            let product = u128::from(self.next_word()) * u128::from(bound);
            // Rejecting the lowest `2^64 % bound` remainders leaves equally many words for each
            // result. The first test only saves the division.
            let remainder = product as u64;
            if remainder >= bound || remainder >= bound.wrapping_neg() % bound {
                return (product >> 64) as u64;
            }
        }
    }
}

pub(crate) fn random(
    context: &mut OpContext,
    generator: &mut Generator,
    of: &Value,
) -> Fallible<Value> {
    let count = match *of {
        Value::Int(bound @ 1..) => return Ok(Value::Int(generator.below(bound as u64) as i64)),
        Value::Int(bound) => return Err(problem::random_bound(context.at, bound)),
        _ => length(context, of)?,
    };
    if count == 0 {
        return Err(problem::nothing_to_draw(context.at, context.preview(of)));
    }
    let index = generator.below(count);
    match of {
        Value::Table(table) if table.is_contiguous() => Ok(table.key_at(index as usize).clone()),
        Value::Table(_) => Ok(context.items(of)?.at(index)),
        _ => Ok(item(of, index)),
    }
}

/// The Fisher-Yates shuffle, from the last item down.
pub(crate) fn shuffle(
    context: &mut OpContext,
    generator: &mut Generator,
    sequence: &Value,
) -> Fallible<Value> {
    let items = context.items(sequence)?;
    context.reserve(items.bytes())?;
    context.charge(items.len() / 8)?;
    let mut items: Vec<Value> = items.iter().collect();
    for last in (1..items.len()).rev() {
        items.swap(last, generator.below(last as u64 + 1) as usize);
    }
    Ok(collect_like(sequence, items.into_iter()))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The values are the published test vector of SplitMix64.
    #[test]
    fn the_generator_is_splitmix64() {
        let mut generator = Generator::from_seed(1234567);
        let words = [(); 3].map(|()| generator.next_word());
        let published = [
            6457827717110365317,
            3203168211198807973,
            9817491932198370423,
        ];
        assert_eq!(words, published);
    }

    /// Without rejection, the multiples of 3 would take half of all draws under this bound.
    #[test]
    fn a_large_bound_has_no_bias() {
        let mut generator = Generator::from_seed(0);
        let draws = (0..3000).map(|_| generator.below(3 << 62));
        let multiples = draws.filter(|draw| draw % 3 == 0).count();
        assert!((900..1100).contains(&multiples), "{multiples}");
    }
}
