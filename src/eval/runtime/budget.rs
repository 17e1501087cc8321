//! The limit on work.

/// The most work between two looks at the limits, the clock and Ctrl-C.
const CHECK_INTERVAL: u64 = 4096;
/// How far a world may grow between two looks.
const MAX_GROWTH: usize = 4 << 20;

#[derive(Clone, Copy)]
pub(crate) struct Budget {
    /// What is left of the current slice; below zero once it is overdrawn.
    fuel: i64,
    /// All work up to the end of the current slice.
    granted: u64,
    pub limit: u64,
    /// The limit was passed, and no loop has been blamed yet.
    needs_blame: bool,
}

impl Budget {
    pub fn new(limit: Option<u64>) -> Budget {
        let limit = limit.unwrap_or(u64::MAX);
        Budget {
            fuel: limit.min(CHECK_INTERVAL) as i64,
            granted: limit.min(CHECK_INTERVAL),
            limit,
            needs_blame: false,
        }
    }

    pub fn spent(&self) -> u64 {
        self.granted.saturating_add_signed(-self.fuel)
    }

    /// How much can be spent before the next look at the limits.
    pub fn remaining_fuel(&self) -> i64 {
        self.fuel
    }

    /// The one place where work is counted. Says whether the slice had so much left.
    pub fn spend(&mut self, work: u64) -> bool {
        self.fuel -= work.min(1 << 62) as i64;
        self.fuel >= 0
    }

    pub fn has(&self, work: u32) -> Option<()> {
        (self.fuel >= work.into()).then_some(())
    }

    /// Spends `work` only if it is at hand.
    pub fn try_spend(&mut self, work: u32) -> Option<()> {
        self.has(work).map(|()| _ = self.spend(work.into()))
    }

    /// Begins the next slice, and says whether the limit allows one.
    pub fn refuel(&mut self) -> bool {
        let spent = self.spent();
        let Some(left) = self.limit.checked_sub(spent) else {
            self.needs_blame = true;
            return false;
        };
        self.fuel = left.min(CHECK_INTERVAL) as i64;
        self.granted = spent + left.min(CHECK_INTERVAL);
        true
    }

    /// Ends the slice early, if a step can add `growth` bytes to the world.
    pub fn limit_for_growth(&mut self, growth: usize) {
        let max = (MAX_GROWTH / growth.max(1)) as i64;
        if self.fuel > max {
            self.granted -= (self.fuel - max) as u64;
            self.fuel = max;
        }
    }

    /// Whether a loop that `began` after so much work is the one to blame for passing the limit.
    pub fn blames(&mut self, start_work: u64) -> bool {
        let is_blamed = self.needs_blame && start_work <= self.limit / 2;
        self.needs_blame &= !is_blamed;
        is_blamed
    }
}
