//! A radix heap: the cheapest first, and of one cost the earliest. No cost may be below the last
//! one taken.

use super::StateId;

pub(super) struct Queue {
    cost: u64,
    /// The states of that cost, and how many of them have been taken.
    due: Vec<StateId>,
    taken: usize,
    /// By the highest bit in which their cost differs from it.
    later: [Vec<(u64, StateId)>; 64],
    /// A bit for each of those that is not empty.
    filled: u64,
}

impl Default for Queue {
    fn default() -> Queue {
        Queue {
            cost: 0,
            due: Vec::new(),
            taken: 0,
            later: [const { Vec::new() }; 64],
            filled: 0,
        }
    }
}

impl Queue {
    pub fn push(&mut self, cost: u64, state: StateId) {
        match (cost ^ self.cost).checked_ilog2() {
            None => self.due.push(state),
            Some(bit) => {
                self.later[bit as usize].push((cost, state));
                self.filled |= 1 << bit;
            }
        }
    }

    pub fn pop(&mut self) -> Option<(u64, StateId)> {
        if self.taken == self.due.len() {
            self.move_on()?;
        }
        self.taken += 1;
        Some((self.cost, self.due[self.taken - 1]))
    }

    #[inline(never)]
    fn move_on(&mut self) -> Option<()> {
        let bit = self.filled.trailing_zeros() as usize;
        let mut nearest = std::mem::take(self.later.get_mut(bit)?);
        self.filled &= !(1 << bit);
        self.cost = nearest.iter().map(|&(cost, _)| cost).min()?;
        self.due.clear();
        self.taken = 0;
        for (cost, state) in nearest.drain(..) {
            self.push(cost, state);
        }
        self.later[bit] = nearest;
        Some(())
    }

    pub fn bytes(&self) -> usize {
        let later: usize = self.later.iter().map(Vec::capacity).sum();
        size_of_val(&self.due[..]) + later * size_of::<(u64, StateId)>()
    }
}
