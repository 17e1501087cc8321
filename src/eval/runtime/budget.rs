//! Counts work against the `--max-steps` limit. Work is granted in slices, so that the fast path is
//! one subtraction.

/// The most work between checks of the limits, the clock and Ctrl-C.
const CHECK_INTERVAL: u64 = 4096;
/// The most that a world may grow between checks.
const MAX_GROWTH: usize = 4 << 20;

#[derive(Clone, Copy)]
pub(crate) struct Budget {
    /// The work left in the current slice. Negative once the slice is overdrawn.
    fuel: i64,
    /// The total work up to the end of the current slice.
    granted: u64,
    pub limit: u64,
    /// Whether the limit was exceeded and no loop has been blamed for it yet.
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

    /// How much work can be done before the next check of the limits.
    pub fn remaining_fuel(&self) -> i64 {
        self.fuel
    }

    /// Charges `work`, and returns whether it fitted in the current slice. All work is counted
    /// here.
    pub fn spend(&mut self, work: u64) -> bool {
        self.fuel -= work.min(1 << 62) as i64;
        self.fuel >= 0
    }

    pub fn has(&self, work: u32) -> Option<()> {
        (self.fuel >= work.into()).then_some(())
    }

    /// Charges `work` only if it fits in the current slice.
    pub fn try_spend(&mut self, work: u32) -> Option<()> {
        self.has(work).map(|()| _ = self.spend(work.into()))
    }

    /// Starts the next slice. Returns false if the limit has been exceeded.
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

    /// Shortens the slice, if each step can add `growth` bytes to the world.
    pub fn limit_for_growth(&mut self, growth: usize) {
        let max = (MAX_GROWTH / growth.max(1)) as i64;
        if self.fuel > max {
            self.granted -= (self.fuel - max) as u64;
            self.fuel = max;
        }
    }

    /// Whether the loop that started at `start_work` should be blamed for exceeding the limit.
    pub fn blames(&mut self, start_work: u64) -> bool {
        let is_blamed = self.needs_blame && start_work <= self.limit / 2;
        self.needs_blame &= !is_blamed;
        is_blamed
    }
}
