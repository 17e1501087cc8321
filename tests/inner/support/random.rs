//! The source of random choices for generators. It reads numbers that proptest generates, so
//! failing cases shrink.

use proptest::collection::vec;
use proptest::test_runner::{Config, RngSeed, TestRunner};

/// A sequence of random choices. When the numbers run out every choice is the first option, so a
/// generator's first option must not recurse.
pub struct Random(std::vec::IntoIter<u16>);

impl Random {
    pub fn below(&mut self, count: usize) -> usize {
        self.0
            .next()
            .map_or(0, |number| usize::from(number) % count)
    }

    pub fn between(&mut self, min: i64, max: i64) -> i64 {
        min + self.below((max - min + 1) as usize) as i64
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == count - 1
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    pub fn several(
        &mut self,
        max: usize,
        between: &str,
        mut one: impl FnMut(&mut Random) -> String,
    ) -> String {
        (0..=self.below(max))
            .map(|_| one(self))
            .collect::<Vec<_>>()
            .join(between)
    }
}

/// Checks `property` on `cases` random cases. The environment variables `WALK_CASES` and
/// `WALK_SEED` override the count and the seed.
pub fn for_all(cases: u32, property: impl Fn(&mut Random)) {
    let setting = |name| {
        std::env::var(name)
            .ok()
            .and_then(|value| value.parse::<u32>().ok())
    };
    let config = Config {
        cases: setting("WALK_CASES").unwrap_or(cases),
        rng_seed: RngSeed::Fixed(setting("WALK_SEED").unwrap_or(1).into()),
        max_shrink_iters: 2000,
        failure_persistence: None,
        ..Config::default()
    };
    let result = stacker::grow(64 << 20, || {
        TestRunner::new(config).run(&vec(0..=u16::MAX, 20..400), |numbers| {
            property(&mut Random(numbers.into_iter()));
            Ok(())
        })
    });
    if let Err(
        proptest::test_runner::TestError::Fail(why, _)
        | proptest::test_runner::TestError::Abort(why),
    ) = result
    {
        panic!("{why}");
    }
}
