//! The priority queue for Dijkstra's algorithm: a radix heap that breaks ties in insertion order. A
//! pushed cost must not be lower than the last one popped.

use super::StateId;

pub(super) struct Queue {
    cost: u64,
    /// The states with the current cost. `taken` of them have been popped.
    current: Vec<StateId>,
    taken: usize,
    /// The other states, by the highest bit in which their cost differs from the current one.
    buckets: [Vec<(u64, StateId)>; 64],
    /// A bit for each bucket that is not empty.
    filled: u64,
}

impl Default for Queue {
    fn default() -> Queue {
        Queue {
            cost: 0,
            current: Vec::new(),
            taken: 0,
            buckets: [const { Vec::new() }; 64],
            filled: 0,
        }
    }
}

impl Queue {
    pub fn push(&mut self, cost: u64, state: StateId) {
        match (cost ^ self.cost).checked_ilog2() {
            None => self.current.push(state),
            Some(bit) => {
                self.buckets[bit as usize].push((cost, state));
                self.filled |= 1 << bit;
            }
        }
    }

    pub fn pop(&mut self) -> Option<(u64, StateId)> {
        if self.taken == self.current.len() {
            self.advance()?;
        }
        self.taken += 1;
        Some((self.cost, self.current[self.taken - 1]))
    }

    #[inline(never)]
    fn advance(&mut self) -> Option<()> {
        let bit = self.filled.trailing_zeros() as usize;
        let mut nearest = std::mem::take(self.buckets.get_mut(bit)?);
        self.filled &= !(1 << bit);
        self.cost = nearest.iter().map(|&(cost, _)| cost).min()?;
        self.current.clear();
        self.taken = 0;
        for (cost, state) in nearest.drain(..) {
            self.push(cost, state);
        }
        self.buckets[bit] = nearest;
        Some(())
    }

    pub fn bytes(&self) -> usize {
        let later: usize = self.buckets.iter().map(Vec::capacity).sum();
        size_of_val(&self.current[..]) + later * size_of::<(u64, StateId)>()
    }
}
