//! The limit on work.

/// Work between two looks at the limits, the clock and Ctrl-C.
const SLICE: u64 = 4096;

#[derive(Clone, Copy, Default)]
pub(super) struct Budget {
    /// What is left of the current slice; below zero once it is overdrawn.
    pub fuel: i64,
    /// All work up to the end of the current slice.
    pub granted: u64,
    pub limit: u64,
    /// The limit was passed, and no loop has been blamed yet.
    pub is_unblamed: bool,
}

impl Budget {
    pub fn new(limit: Option<u64>) -> Budget {
        let limit = limit.unwrap_or(u64::MAX);
        Budget {
            fuel: limit.min(SLICE) as i64,
            granted: limit.min(SLICE),
            limit,
            is_unblamed: false,
        }
    }

    #[inline]
    pub fn spent(&self) -> u64 {
        self.granted.saturating_add_signed(-self.fuel)
    }

    /// Begins the next slice, and says whether the limit allows one.
    pub fn refuel(&mut self) -> bool {
        let spent = self.spent();
        let Some(left) = self.limit.checked_sub(spent) else {
            self.is_unblamed = true;
            return false;
        };
        self.fuel = left.min(SLICE) as i64;
        self.granted = spent + left.min(SLICE);
        true
    }

    /// Whether a loop that `began` after so much work is the one to blame for passing the limit.
    pub fn blames(&mut self, began: u64) -> bool {
        let is_blamed = self.is_unblamed && began <= self.limit / 2;
        self.is_unblamed &= !is_blamed;
        is_blamed
    }
}
