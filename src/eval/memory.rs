//! A count of the bytes that texts and lists hold, for the limit on memory.

use std::cell::Cell;

thread_local! {
    // Values are dropped where no machine is at hand, and never leave their thread.
    static HELD: Cell<usize> = const { Cell::new(0) };
}

/// Bytes that count as held for as long as this lives.
#[derive(Default)]
pub(super) struct Claim(usize);

impl Claim {
    pub fn new(bytes: usize) -> Claim {
        let mut claim = Claim(0);
        claim.grow(bytes);
        claim
    }

    pub fn grow(&mut self, bytes: usize) {
        self.0 += bytes;
        HELD.set(HELD.get() + bytes);
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        HELD.set(HELD.get() - self.0);
    }
}

pub(super) fn held() -> usize {
    HELD.get()
}

/// A size as people write it: `64 MiB`.
pub(crate) fn describe_bytes(bytes: usize) -> String {
    let unit = [(30, "GiB"), (20, "MiB"), (10, "KiB")].into_iter().find(|(shift, _)| bytes.trailing_zeros() >= *shift);
    unit.map_or(format!("{bytes} bytes"), |(shift, name)| format!("{} {name}", bytes >> shift))
}
